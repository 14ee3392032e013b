//! What a run gives, and the measures taken from it.

use super::{Arrivals, Setup};
use crate::core::float::snap;

/// Recovery is judged over windows this long, against this share of what can succeed at all.
const RECOVERY_WINDOW: f64 = 10.0;
const RECOVERED_SHARE: f64 = 0.9;
/// "At the end" means over so many seconds, or a quarter of a shorter run.
const TAIL: f64 = 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bin {
    /// New requests.
    pub requests: u32,
    /// Attempts sent to the server.
    pub attempts: u32,
    /// Requests that got their answer in time.
    pub successes: u32,
    /// What waits at the server at the bin's end.
    pub queue: u32,
    /// Those attempts that were not their request's first.
    pub retries: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub width: f64,
    pub bins: Vec<Bin>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub timeline: Timeline,
    pub requests: u64,
    pub attempts: u64,
    pub successes: u64,
    pub gave_up: u64,
    /// Requests still under way when the run ended.
    pub unfinished: u64,
    pub last_success: Option<f64>,
    pub instances: u64,
    pub instances_tripped: u64,
    pub events: u64,
    /// Set if a limit ended the run early. The timeline then stops there too.
    pub stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub time: f64,
    pub for_memory: bool,
}

impl Timeline {
    pub fn new(duration: f64, width: f64) -> Self {
        Self {
            width,
            bins: vec![Bin::default(); snap(duration / width).ceil().max(1.0) as usize],
        }
    }

    /// The place of the bin that holds this time. An event on an edge belongs to the later bin.
    pub fn place(&self, time: f64) -> usize {
        ((time / self.width + 1e-9) as usize).min(self.bins.len() - 1)
    }

    pub fn most(&self, count: fn(&Bin) -> u32) -> u32 {
        self.bins.iter().map(count).max().unwrap_or(0)
    }

    /// The mean count a second at the end of the run.
    pub fn final_rate(&self, count: fn(&Bin) -> u32) -> f64 {
        // The last bin may be only partly run.
        let whole = &self.bins[..self.bins.len().saturating_sub(1).max(1)];
        let length = ((TAIL / self.width) as usize).clamp(1, whole.len().div_ceil(4));
        let sum: f64 = whole[whole.len() - length..]
            .iter()
            .map(|bin| f64::from(count(bin)))
            .sum();
        sum / (length as f64 * self.width)
    }
}

impl Outcome {
    pub fn attempts_per_request(&self) -> f64 {
        self.attempts as f64 / self.requests.max(1) as f64
    }

    pub fn success_share(&self) -> f64 {
        self.successes as f64 / self.requests.max(1) as f64
    }

    /// How long after the last disturbance things are well again, if they are by the run's end. A
    /// stream is well from when every window has successes for 90% of the requests that can
    /// succeed. A burst is well once every client has succeeded.
    pub fn recovery(&self, setup: &Setup) -> Option<f64> {
        let calm = setup.calm_from().unwrap_or(0.0);
        if self.stop.is_some() || calm >= setup.duration {
            return None;
        }
        if let Arrivals::Burst(_) = setup.arrivals {
            let last = self
                .last_success
                .filter(|_| self.successes == self.requests)?;
            return Some((last - calm).max(0.0));
        }
        let Timeline { width, bins } = &self.timeline;
        let after = &bins[self.timeline.place(calm)..];
        let length = ((RECOVERY_WINDOW / width).round() as usize).clamp(1, after.len());
        let is_unwell = |window: &[Bin]| {
            let sum = |count: fn(&Bin) -> u32| {
                window.iter().map(|bin| f64::from(count(bin))).sum::<f64>()
            };
            let (can_succeed, failure) = (
                sum(|bin| bin.requests) * (1.0 - setup.server.failure),
                setup.server.failure,
            );
            // At a low rate, chance alone must not pass for a relapse.
            let noise = 1.0 + 3.0 * (can_succeed * failure).sqrt();
            sum(|bin| bin.successes) < (RECOVERED_SHARE * can_succeed).min(can_succeed - noise)
        };
        match after.windows(length).rposition(is_unwell) {
            None => Some(0.0),
            Some(last) if last + length == after.len() => None,
            Some(last) => Some((last + 1) as f64 * width),
        }
    }
}
