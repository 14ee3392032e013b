//! Workers that share an API's quota. Each takes its next job when the last has ended.
//!
//! A job is one call. A call over the quota is answered with 429, and uses none of it.

mod backoff;
mod limiter;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::Timeline;
use crate::core::policy::{Memory, Policy};
use crate::core::text::readable::round_step;
use backoff::Backoff;
use limiter::Limiter;

pub const MAX_WORKERS: u32 = 100_000;
/// A run ends with the window in which it passes the first of these, and fails at the second.
const ENOUGH_CALLS: u64 = 1_000_000;
const MOST_CALLS: u64 = 20_000_000;
const FEWEST_WINDOWS: f64 = 20.0;
/// A call's time varies by this share either way, so that workers do not keep in step.
const VARIATION: f64 = 0.2;
/// A run is lengthened for the policy's waits up to so many seconds of them.
const LONGEST_WAITS: f64 = 3600.0;
/// Of a run, since twenty windows are too many to make out.
const SHARE_DRAWN: f64 = 0.25;
const BINS: f64 = 160.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Quota {
    pub workers: u32,
    /// So many calls are allowed in a window.
    pub calls: f64,
    pub window: f64,
    /// If so, that many tokens refill evenly over a window. If not, the count starts afresh with each.
    pub is_bucket: bool,
    pub sends_retry_after: bool,
    /// The mean time of a job that is let through, and of a 429.
    pub call_time: f64,
    pub reject_time: f64,
    /// For a 429 that brings no Retry-After, or whose Retry-After is ignored.
    pub policy: Policy,
    pub obedience: Obedience,
    /// The least time from one call of a worker to its next.
    pub pace: Option<f64>,
    /// The calls a second that a limiter in front of all workers lets out.
    pub shared_limit: Option<f64>,
}

/// What a worker does with a Retry-After.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obedience {
    Ignores,
    /// It waits at least that long.
    Obeys,
    AsPolicy,
}

/// What happened in whole windows, after a first one that is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub seconds: f64,
    pub calls: u64,
    pub gave_up: u64,
    /// The jobs that each worker finished.
    pub done: Vec<u32>,
    /// The first part of the run. A job is a request.
    pub timeline: Timeline,
}

#[derive(Clone, Default)]
struct Worker {
    retries: u32,
    started: f64,
    waited: f64,
    memory: Memory,
    /// Whether the shared limiter has given it the time of its next call.
    has_slot: bool,
}

impl Quota {
    /// Calls a second.
    pub fn allowed(&self) -> f64 {
        self.calls / self.window
    }

    /// The jobs a second that the workers would do with no quota and no pacing.
    pub fn demand(&self) -> f64 {
        f64::from(self.workers) / self.call_time
    }

    /// The same, as their pacing holds it back.
    pub fn paced_demand(&self) -> f64 {
        let paced = self
            .pace
            .map_or(f64::INFINITY, |pace| f64::from(self.workers) / pace);
        self.demand()
            .min(paced)
            .min(self.shared_limit.unwrap_or(f64::INFINITY))
    }

    pub fn longest_call(&self) -> f64 {
        (1.0 + VARIATION) * self.call_time
    }

    /// Long enough for many windows, jobs and rounds of waits.
    fn length(&self) -> f64 {
        let retries = self.policy.retries.unwrap_or(u32::MAX).min(10) as usize;
        let waits: f64 = self
            .policy
            .waits()
            .take(retries)
            .map(|wait| wait.max())
            .sum();
        let job = self
            .call_time
            .max(f64::from(self.workers) / self.paced_demand().min(self.allowed()));
        let seconds = (10.0 * waits.min(LONGEST_WAITS)).max(100.0 * job);
        self.window * (1.0 + (seconds / self.window).ceil().max(FEWEST_WINDOWS))
    }
}

impl Tally {
    pub fn jobs_done(&self) -> u64 {
        self.done.iter().copied().map(u64::from).sum()
    }
}

/// `given_retry_after` is the policy as it is under a Retry-After of so many seconds. `None` if even
/// two windows are over the limit on work.
pub fn run(quota: &Quota, seed: u64, given_retry_after: &dyn Fn(f64) -> Policy) -> Option<Tally> {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut end = quota.length();
    let drawn = end * SHARE_DRAWN;
    let mut tally = Tally {
        done: vec![0; quota.workers as usize],
        timeline: Timeline::new(drawn, round_step(drawn / BINS)),
        ..Tally::default()
    };
    let mut limiter = Limiter::new(quota);
    let mut backoff = Backoff::new(quota, given_retry_after);
    let mut workers = vec![Worker::default(); quota.workers as usize];
    // Times are never negative, so their bits sort as they do.
    let stagger = quota.call_time.max(quota.pace.unwrap_or(0.0));
    let mut ready: BinaryHeap<Reverse<(u64, usize)>> = (0..workers.len())
        .map(|index| Reverse(((stagger * random.random::<f64>()).to_bits(), index)))
        .collect();
    let (mut calls, mut next_slot) = (0, 0.0_f64);

    while let Some(Reverse((time, index))) = ready.pop()
        && f64::from_bits(time) < end
    {
        let (now, worker) = (f64::from_bits(time), &mut workers[index]);
        if let Some(limit) = quota.shared_limit
            && !std::mem::take(&mut worker.has_slot)
        {
            let slot = now.max(next_slot);
            (next_slot, worker.has_slot) = (slot + limit.recip(), true);
            ready.push(Reverse((slot.to_bits(), index)));
            continue;
        }
        calls += 1;
        match calls {
            ENOUGH_CALLS => end = end.min(quota.window * (now / quota.window).ceil().max(2.0)),
            MOST_CALLS => return None,
            _ => {}
        }
        let (is_counted, is_allowed) = (now >= quota.window, limiter.allows(now));
        if worker.retries == 0 {
            worker.started = now;
        }
        if now < drawn {
            let index = tally.timeline.index_at(now);
            let bin = &mut tally.timeline.bins[index];
            bin.requests += u32::from(worker.retries == 0);
            (bin.attempts, bin.successes) =
                (bin.attempts + 1, bin.successes + u32::from(is_allowed));
        }
        tally.calls += u64::from(is_counted);

        let mean = if is_allowed {
            quota.call_time
        } else {
            quota.reject_time
        };
        let answered = now + mean * random.random_range(1.0 - VARIATION..1.0 + VARIATION);
        let (retries, wait) = match is_allowed {
            true => (false, 0.0),
            false => backoff.after_429(worker, answered, limiter.retry_after(now), random.random()),
        };
        if !retries {
            *worker = Worker::default();
            tally.done[index] += u32::from(is_counted && is_allowed);
            tally.gave_up += u64::from(is_counted && !is_allowed);
        }
        let next = (answered + wait).max(now + quota.pace.unwrap_or(0.0));
        ready.push(Reverse((next.to_bits(), index)));
    }
    tally.timeline.length = drawn.min(end);
    tally.timeline.bins = tally.timeline.whole_bins().into();
    Some(Tally {
        seconds: end - quota.window,
        ..tally
    })
}
