//! Will it outlast an outage that begins with the first attempt?
//!
//! It does if an attempt starts at or after the outage's end. An attempt with no timeout is never
//! abandoned, so it is enough that one is still under way then. Attempts that fail at once are the
//! worst case, except under a time limit, which slow ones use up.

use super::change::{Change, all_made_to, tidied_up};
use super::odds::{Chance, Effort, Moment, Odds};
use crate::core::float::{at_most, first_where};
use crate::core::policy::{MAX_RETRIES, Policy, TimeLimit};
use crate::core::schedule::{Bounds, Range, Rows, Span, Step, Tail};
use crate::core::text::duration::MAX_DURATION;

/// Sampled chances differ a little between a search's trials and the verdict.
const MOST_RECOUNTS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlast {
    /// With the attempt lengths that are worst for each client. `None` if that cannot be determined.
    pub at_worst: Option<Chance>,
    /// With attempts that fail at once. It is never less.
    pub if_instant: Option<Chance>,
    /// No client's last try comes sooner. It is infinite if none ever gives up.
    pub soonest_last_try: f64,
}

impl Outlast {
    pub fn of(policy: &Policy, outage: f64) -> Self {
        let bounds = Bounds::of(policy);
        let at_worst = chance(policy, outage, policy.longest_attempt(), Effort::Chances);
        let is_settled = !bounds.is_limited || at_worst.is_some_and(|chance| chance.value == 1.0);
        Self {
            at_worst,
            if_instant: if is_settled {
                at_worst
            } else {
                chance(policy, outage, 0.0, Effort::Chances)
            },
            soonest_last_try: Moment::SoonestLastTry(policy.longest_attempt()).at_worst(&bounds),
        }
    }

    pub fn is_possible(&self) -> bool {
        self.at_worst.is_some_and(|chance| chance.value > 0.0)
    }

    pub fn meets(&self, wanted: f64) -> bool {
        is_enough(self.at_worst, wanted)
    }
}

fn is_enough(chance: Option<Chance>, wanted: f64) -> bool {
    chance.is_some_and(|chance| chance.value >= wanted - 1e-9)
}

/// Whether it outlasts the outage with at least the chance wanted.
pub fn is_met(policy: &Policy, outage: f64, wanted: f64) -> bool {
    let attempt = policy.longest_attempt();
    is_enough(chance(policy, outage, attempt, Effort::Chances), wanted)
}

pub fn soonest_last_try(policy: &Policy) -> f64 {
    Moment::SoonestLastTry(policy.longest_attempt()).at_worst(&Bounds::of(policy))
}

/// For attempts of up to `attempt`. Where the bounds settle it, nothing is sampled.
fn chance(policy: &Policy, outage: f64, attempt: f64, effort: Effort) -> Option<Chance> {
    let moment = Moment::SoonestLastTry(attempt);
    let bounds = Bounds::with_attempts(policy, Range::up_to(attempt));
    // With no time in attempts, waits that fade away never get anywhere.
    let can_stall = attempt == 0.0 && bounds.most_retries.is_none() && policy.curve.shrinks();
    if at_most(outage, moment.at_worst(&bounds)) && !can_stall {
        return Some(Chance::exactly(1.0));
    }
    let is_one_path = bounds.is_tight && !policy.is_random();
    let latest = Bounds::with_attempts(policy, Range::ZERO).last_start.max;
    if is_one_path || !at_most(outage, latest) {
        return Some(Chance::exactly(0.0));
    }
    let count = policy
        .retries
        .filter(|&retries| retries <= MAX_RETRIES && !policy.outlives_count());
    let eased = count.map(|retries| making(policy, retries, outage));
    let odds = Odds::of(eased.as_ref().unwrap_or(policy), moment, effort)?;
    Some(odds.chance(odds.reaches(outage)))
}

/// The fewest retries with which every client outlasts the outage. `None` if no count is enough,
/// or if the policy's time limit could stop a client first.
pub fn retries_needed(policy: &Policy, outage: f64) -> Option<u32> {
    let retries = first_to_reach(policy, outage, |total| total.min)?;
    let soonest = soonest_last_try(&Change::Retries(retries).made_to(policy));
    at_most(outage, soonest).then_some(retries)
}

/// Whether the shortest waits are still adding up where the search for a count has to stop.
pub fn may_need_more_than_searched(policy: &Policy, outage: f64) -> bool {
    let far = Rows::without_means(policy).nth(MAX_RETRIES as usize);
    far.is_some_and(|row| row.wait.min > 0.0 && row.total.min < outage)
}

/// The fewest retries, up to [`MAX_RETRIES`], that outlast the outage with at least this chance.
pub fn retries_for_chance(policy: &Policy, outage: f64, wanted: f64) -> Option<u32> {
    let attempt = policy.longest_attempt();
    let mut is_enough = |retries: u64| {
        let trial = making(policy, retries as u32, outage);
        is_enough(chance(&trial, outage, attempt, Effort::Trial), wanted)
    };
    let (least, most) = (
        first_to_reach(policy, outage, |total| total.max)?,
        u64::from(MAX_RETRIES),
    );
    if making(policy, MAX_RETRIES, outage).time_limit.is_some() && !is_enough(most) {
        return None;
    }
    // Galloping up from the least count that could do keeps the trial schedules short.
    let mut low = u64::from(least);
    loop {
        let high = most.min(2 * low);
        match first_where(low, high, &mut is_enough) {
            None if high < most => low = high + 1,
            found => return found.map(|retries| retries as u32),
        }
    }
}

/// The changes with which it outlasts the outage, which are checked: the count, and the time limit
/// if that stands in the way. `wanted` is the chance, where 1 is certainty, and `enough` is the
/// count that gives it within the time limit, if one does.
pub fn remedy(
    policy: &Policy,
    outage: f64,
    wanted: f64,
    enough: Option<u32>,
) -> Option<Vec<Change>> {
    let count_for = |policy: &Policy| match wanted {
        1.0 => retries_needed(policy, outage).filter(|&retries| retries <= MAX_RETRIES),
        _ => retries_for_chance(policy, outage, wanted),
    };
    let checked = |changes: &dyn Fn(u32) -> Vec<Change>, least: u32| {
        let counts = (0..MOST_RECOUNTS).map(|extra| least + extra * (1 + least / 200));
        let mut candidates = counts
            .filter(|&retries| retries <= MAX_RETRIES)
            .map(changes);
        candidates.find(|changes| is_met(&all_made_to(changes, policy), outage, wanted))
    };
    if let Some(retries) = enough {
        return checked(&|retries| vec![Change::Retries(retries)], retries);
    }

    policy.time_limit?;
    let unlimited = Policy {
        time_limit: None,
        ..policy.clone()
    };
    let retries = count_for(&unlimited);
    let lasts_already = policy
        .retries
        .is_none_or(|own| retries.is_some_and(|needed| own >= needed));
    let with_limit = |retries: Option<u32>| {
        let count = retries.filter(|_| !lasts_already).map(Change::Retries);
        let changed = count.map_or(policy.clone(), |count| count.made_to(policy));
        let limit = least_time_limit(&changed, outage).map(Change::TimeLimit);
        count.into_iter().chain(limit).collect()
    };
    match retries {
        Some(retries) => checked(&|retries| with_limit(Some(retries)), retries),
        None => checked(&|_| with_limit(None), 0),
    }
}

/// The shortest time limit that stops no client within the outage.
fn least_time_limit(policy: &Policy, outage: f64) -> Option<f64> {
    let endless = Policy {
        retries: None,
        ..policy.clone()
    };
    let seconds = |rank: u64| tidied_up(f64::from_bits(rank << 32));
    let [low, high] = [outage, MAX_DURATION / 2.0].map(|seconds| seconds.to_bits() >> 32);
    let rank = first_where(low, high, &mut |rank| {
        let limited = Change::TimeLimit(seconds(rank)).made_to(&endless);
        at_most(outage, soonest_last_try(&limited))
    });
    rank.map(seconds)
}

/// The policy with at most so many retries. Its time limit is dropped unless it could stop a client
/// within the outage, so that the odds can be computed rather than sampled.
fn making(policy: &Policy, retries: u32, outage: f64) -> Policy {
    let could_stop = |limit: &TimeLimit| {
        let mut waits = policy.waits().take(retries as usize);
        let room = limit.seconds - policy.timeout.unwrap_or(0.0);
        !policy.outlives_count() && waits.any(|wait| at_most(room, outage + wait.max()))
    };
    let time_limit = policy.time_limit.filter(could_stop);
    Policy {
        time_limit,
        ..policy.clone()
    }
    .retrying(retries)
}

/// The first retry whose total, as `pick` takes it, reaches the outage.
fn first_to_reach(policy: &Policy, outage: f64, pick: fn(Span) -> f64) -> Option<u32> {
    let mut last = Step::default();
    for (row, step) in Rows::without_means(policy)
        .steps()
        .take(MAX_RETRIES as usize + 1)
    {
        if at_most(outage, pick(row.total)) {
            return Some(row.retry);
        }
        last = step;
    }
    let tail = Tail::after(policy, last);
    let retry = first_where(tail.first_retry(), u32::MAX.into(), &mut |retry| {
        at_most(outage, tail.step(retry).after.min)
    });
    retry.filter(|_| tail.is_exact).map(|retry| retry as u32)
}
