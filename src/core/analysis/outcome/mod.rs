//! What real traffic sees under a policy: how many requests fail in the end, and how long they take.
//!
//! Requests are followed attempt by attempt, as a distribution of the time at which each starts.
//! `docs/recommend.md` has the model.

mod call;
mod exact;
mod lateness;
mod ledger;
mod lumps;
mod sampled;

pub use call::Call;
pub(super) use call::above;
pub(super) use lateness::Lateness;

use super::deadline;
use super::timeline::{self, Stage};
use crate::core::float::{at_most, significant};
use crate::core::policy::{MAX_RETRIES, Policy};
use crate::core::schedule::{Bounds, Range};
use ledger::Ledger;
use lumps::Lump;

/// Requests are followed through this many retries at most.
pub const MOST_FOLLOWED: u32 = 400;
/// A share of failures that depends on time is not resolved below this.
pub const LEAST_RESOLVED: f64 = 1e-12;
/// So small a share of requests moves no percentile.
const NEGLIGIBLE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub p_failure: f64,
    /// Whether `p_failure` is 0 by the model, and not only too small to hold.
    pub never_fails: bool,
    pub mean_attempts: f64,
    /// Whether the times come from a sample of requests, and so does a `p_failure` that depends on them.
    pub is_sampled: bool,
    ends: Vec<Lump>,
    deadline: f64,
}

/// Why there is no [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unknown {
    /// Requests come to waits that are not known.
    Waits,
    /// Too many go on past [`MOST_FOLLOWED`] retries.
    TooManyRetries,
}

/// A policy as it meets a call.
struct Setting<'a> {
    call: &'a Call,
    /// What it does after a failure with no Retry-After, and after one with it, if that differs.
    plain: Policy,
    asked: Option<Policy>,
    /// Infinite if there is none, or if no request can come to it.
    deadline: f64,
}

/// Follows the requests that are still retrying.
trait Requests {
    /// When their next attempt starts.
    fn starts(&self) -> Vec<Lump>;
    /// Takes the failures of that attempt through the wait before `retry`.
    fn retry(&mut self, retry: u32, failures: ledger::Failures, ledger: &mut Ledger);
}

impl Outcome {
    pub fn of(policy: &Policy, call: &Call, deadline: Option<f64>) -> Result<Self, Unknown> {
        let setting = Setting::of(policy, call, deadline);
        let is_sampled = !exact::can_follow(&setting);
        let mut ledger = Ledger::new(&setting);
        let mut requests: Box<dyn Requests> = match is_sampled {
            true => Box::new(sampled::Sample::new(&setting, &ledger)),
            false => Box::new(exact::Distribution::new(&setting)),
        };
        for retry in 1.. {
            let starts = requests.starts();
            let left = lumps::mass(&starts);
            let is_resolved =
                !setting.has_clock() || left <= 1e-4 * ledger.failed.max(LEAST_RESOLVED);
            if left == 0.0 || (left < NEGLIGIBLE && is_resolved) {
                break;
            } else if policy
                .unknown_after()
                .is_some_and(|known| retry > known + 1)
            {
                return Err(Unknown::Waits);
            } else if retry > MOST_FOLLOWED + 1 {
                return Err(Unknown::TooManyRetries);
            }
            let failures = ledger.attempt(&starts);
            requests.retry(retry, failures, &mut ledger);
        }
        let p_failure = if setting.has_clock() {
            ledger.failed.min(1.0)
        } else {
            setting.failing_by_count()
        };
        let is_flawless = call.error_rate == 0.0
            && (call.is_constant() || !(setting.has_clock() || policy.bounds_attempts()));
        Ok(Self {
            p_failure,
            never_fails: p_failure == 0.0
                && (is_flawless
                    || (!setting.has_clock() && setting.policies().all(Policy::never_gives_up))),
            mean_attempts: ledger.attempts,
            is_sampled,
            ends: ledger.into_ends(),
            deadline: deadline.unwrap_or(f64::INFINITY),
        })
    }

    /// The time by which this share of all requests has its answer, or has given up.
    pub fn percentile(&self, share: f64) -> f64 {
        significant(lumps::quantile(&self.ends, share), 4).min(self.deadline)
    }
}

/// [`Outcome::p_failure`] alone, which is quick where time has no say in it.
pub fn p_failure(policy: &Policy, call: &Call, deadline: Option<f64>) -> Option<f64> {
    let setting = Setting::of(policy, call, deadline);
    match setting.has_clock() {
        true => Some(Outcome::of(policy, call, deadline).ok()?.p_failure),
        false => Some(setting.failing_by_count()),
    }
}

/// Under a time limit: the retries of a request whose calls all fail after the typical time, and
/// whose waits are the mean ones.
pub fn usual_retries(policy: &Policy, call: &Call) -> Option<u32> {
    policy
        .time_limit
        .filter(|_| policy.unknown_after().is_none())?;
    let is_cut = !at_most(call.latency, policy.longest_attempt());
    let stages = timeline::along(policy, call.latency.min(policy.longest_attempt()), |span| {
        span.mean
    });
    let attempts = stages
        .iter()
        .filter(|(stage, _)| matches!(stage, Stage::Attempt(_)));
    let retries = Some(attempts.count() as u32 - 1).filter(|&retries| retries < MAX_RETRIES)?;
    Some(
        policy
            .timeouts_retried()
            .filter(|_| is_cut)
            .map_or(retries, |most| most.min(retries)),
    )
}

impl<'a> Setting<'a> {
    fn of(policy: &Policy, call: &'a Call, deadline: Option<f64>) -> Self {
        let unasked = policy.without_retry_after();
        let has_header = unasked.is_some() && call.retry_after_share > 0.0;
        let mut setting = Self {
            call,
            plain: unasked.unwrap_or_else(|| policy.clone()),
            asked: has_header.then(|| policy.clone()),
            deadline: deadline
                .filter(|&limit| !deadline::is_met(policy, limit))
                .unwrap_or(f64::INFINITY),
        };
        let attempt = Range::up_to(policy.longest_attempt());
        if !has_header
            && policy.time_limit.is_some()
            && !Bounds::with_attempts(&setting.plain, attempt).is_limited
        {
            setting.plain.time_limit = None;
        }
        setting
    }

    fn policies(&self) -> impl Iterator<Item = &Policy> {
        std::iter::once(&self.plain).chain(&self.asked)
    }

    /// Whether time, and not only a count, can end a request.
    fn has_clock(&self) -> bool {
        self.deadline.is_finite() || self.policies().any(|policy| policy.time_limit.is_some())
    }

    /// The share of the errors that bring a Retry-After. A timeout never does.
    fn asked_share(&self) -> f64 {
        self.asked
            .as_ref()
            .map_or(0.0, |_| self.call.retry_after_share)
    }

    /// The share of requests that run out of retries.
    fn failing_by_count(&self) -> f64 {
        let timed_out = self.call.share_over(self.plain.longest_attempt());
        let erred = self.call.error_rate * (1.0 - timed_out);
        let asked = erred * self.asked_share();
        let most_timeouts = self.plain.timeouts_retried();
        // The requests that are still going, by how many timeouts they have had, where that matters.
        let mut going =
            vec![0.0; most_timeouts.map_or(1, |most| most.min(MAX_RETRIES) as usize + 1)];
        going[0] = 1.0;
        let mut failed = 0.0;
        for retry in 1..=MAX_RETRIES + 1 {
            let kept = |policy: &Policy, share: f64| if policy.counts(retry) { share } else { 0.0 };
            let after_plain = kept(&self.plain, erred - asked);
            let after_asked = self
                .asked
                .as_ref()
                .map_or(0.0, |policy| kept(policy, asked));
            let after_error = after_plain + after_asked;
            let after_timeout = kept(&self.plain, timed_out);
            let all: f64 = going.iter().sum();
            failed += all
                * ((erred - asked - after_plain)
                    + (asked - after_asked)
                    + (timed_out - after_timeout));
            let mut from_below = 0.0;
            for share in &mut going {
                let moved = *share * after_timeout;
                *share = *share * after_error + std::mem::replace(&mut from_below, moved);
            }
            match most_timeouts {
                Some(_) => failed += from_below,
                None => going[0] += from_below,
            }
            if all == 0.0 {
                break;
            }
        }
        failed
    }
}
