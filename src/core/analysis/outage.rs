//! Will it outlast an outage? Failures are taken to be instant, and the outage to begin with the
//! first attempt, so a retry lands after it just when the total wait reaches it.

use super::first_where;
use super::odds::Odds;
use crate::core::float::at_most;
use crate::core::policy::{MAX_RETRIES, Policy, TimeLimit};
use crate::core::schedule::{Rows, Schedule, Span};

/// The chance that a retry lands at or after the outage's end, given the policy's `odds`.
/// `None` if that rests on more than [`MAX_RETRIES`].
pub fn chance(policy: &Policy, odds: Option<&Odds>, outage: f64) -> Option<f64> {
    match odds {
        Some(odds) => Some(odds.reaches(outage)),
        None if policy.never_gives_up() => Some(1.0),
        None => retries_needed(policy, outage).map(|_| 1.0),
    }
}

/// The fewest retries whose shortest total reaches the outage. `None` if no count is certain to,
/// or if the policy's time limit could stop it first.
pub fn retries_needed(policy: &Policy, outage: f64) -> Option<u32> {
    let retries = first_to_reach(policy, outage, |total| total.min)?;
    let schedule = Schedule::of(&making(policy, retries, outage));
    let total = schedule.ok().and_then(|schedule| schedule.total);
    total
        .is_none_or(|total| at_most(outage, total.min))
        .then_some(retries)
}

/// The fewest retries that outlast the outage with at least this chance.
pub fn retries_for_chance(policy: &Policy, outage: f64, wanted: f64) -> Option<u32> {
    let is_enough = |retries: u64| {
        let odds = Odds::of_trial(&making(policy, retries as u32, outage), None);
        odds.is_some_and(|odds| odds.reaches(outage) >= wanted - 1e-9)
    };
    // Galloping up from the least count that could do keeps the trial schedules short.
    let mut low = u64::from(first_to_reach(policy, outage, |total| total.max)?);
    let most = u64::from(MAX_RETRIES);
    loop {
        let high = most.min(2 * low);
        match first_where(low, high, is_enough) {
            None if high < most => low = high + 1,
            found => return found.map(|retries| retries as u32),
        }
    }
}

/// The policy with at most so many retries. Its time limit is dropped unless it could stop a client
/// within the outage, so that the odds can be computed rather than sampled.
fn making(policy: &Policy, retries: u32, outage: f64) -> Policy {
    let could_stop = |limit: &TimeLimit| {
        let mut waits = policy.waits().take(retries as usize);
        !policy.outlives_count() && waits.any(|wait| at_most(limit.seconds, outage + wait.max()))
    };
    let time_limit = policy.time_limit.filter(could_stop);
    Policy {
        time_limit,
        ..policy.clone()
    }
    .retrying(retries)
}

fn first_to_reach(policy: &Policy, outage: f64, pick: fn(Span) -> f64) -> Option<u32> {
    let mut rows = Rows::of(policy).take(MAX_RETRIES as usize);
    rows.find(|row| at_most(outage, pick(row.total)))
        .map(|row| row.retry)
}
