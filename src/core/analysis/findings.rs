//! What is likely to go wrong with a policy. A sound one has no findings.

use super::first_where;
use crate::core::float::{at_most, ties};
use crate::core::plan::Plan;
use crate::core::policy::{CapAt, Curve, HintRule, Jitter, Policy};
use crate::core::schedule::Row;
use crate::core::text::readable::{self, chance, duration};

/// JavaScript's `setTimeout` takes a signed 32-bit count of milliseconds.
pub const LONGEST_TIMER: f64 = i32::MAX as f64 / 1e3;
const LONGEST_NANOSECONDS: f64 = i64::MAX as f64 / 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its name in the JSON download.
    pub kind: &'static str,
    pub retry: u32,
    /// What happens, and then the remedy.
    pub message: String,
}

pub fn of(plan: &Plan, deadline: Option<f64>) -> Vec<Finding> {
    let found = [
        deadline.and_then(|deadline| no_room(plan, deadline)),
        hint_ignored(plan),
        cap_below_first(plan),
        jitter_passes_cap(plan),
        jitter_lost_at_cap(plan),
        timer_overflow(plan),
        integer_overflow(plan),
        float_overflow(plan),
    ];
    found.into_iter().flatten().collect()
}

fn finding(kind: &'static str, retry: u32, message: String) -> Option<Finding> {
    Some(Finding {
        kind,
        retry,
        message,
    })
}

fn nth(retry: u32) -> String {
    format!("retry {}", readable::count(retry.into()))
}

fn no_room(Plan { policy, schedule }: &Plan, deadline: f64) -> Option<Finding> {
    let wait = schedule.rows.first()?.wait.min;
    let attempt = policy.timeout.unwrap_or(0.0);
    // A retry that would start on the deadline has room only if it takes no time.
    let leaves_room = |wait: f64| {
        if attempt > 0.0 {
            !at_most(deadline, attempt + wait)
        } else {
            at_most(wait, deadline)
        }
    };
    let own_wait = Policy {
        retry_after: None,
        ..policy.clone()
    }
    .waits()
    .next()?
    .min();
    let limit = duration(deadline);
    let message = if leaves_room(wait) {
        return None;
    } else if leaves_room(own_wait) {
        let hint = duration(policy.retry_after?.seconds);
        format!(
            "The Retry-After of {hint} leaves no room for retry 1 within the deadline of {limit}. Lengthen the deadline, or fail at once and try again later."
        )
    } else if attempt > 0.0 && at_most(own_wait, deadline) {
        format!(
            "An attempt that uses its timeout of {} leaves no room for retry 1 within the deadline of {limit}. Shorten the attempt timeout.",
            duration(attempt)
        )
    } else {
        format!(
            "The first wait leaves no room for retry 1 within the deadline of {limit}. Shorten it."
        )
    };
    finding("no_room_for_retry", 1, message)
}

fn hint_ignored(Plan { policy, schedule }: &Plan) -> Option<Finding> {
    let hint = policy
        .retry_after
        .filter(|hint| hint.rule == HintRule::Ignore)?
        .seconds;
    let early = schedule
        .rows
        .iter()
        .take_while(|row| !at_most(hint, row.total.max))
        .last()?;
    let which = if Some(early.retry) == schedule.retries() {
        "no retry can land after it".into()
    } else {
        format!("nothing up to {} can land after it", nth(early.retry))
    };
    let message = format!(
        "The Retry-After of {} is ignored, and {which}. Wait for the larger of the two.",
        duration(hint)
    );
    finding("retry_after_ignored", 1, message)
}

fn cap_below_first(Plan { policy, schedule }: &Plan) -> Option<Finding> {
    let cap = policy
        .cap
        .filter(|&cap| !at_most(policy.curve.first(), cap))?;
    let mut from_first = schedule
        .rows
        .iter()
        .skip_while(|row| !row.capped)
        .peekable();
    let retry = from_first.peek()?.retry;
    let extent = if from_first.all(|row| row.capped) {
        "every delay is the cap"
    } else {
        "the first delays are the cap"
    };
    let uncapped = policy.clone().capped(None);
    let longest = uncapped
        .waits()
        .take(schedule.rows.len())
        .map(|wait| wait.delay)
        .fold(0.0, f64::max);
    let enough = if longest < LONGEST_TIMER {
        format!(": at {} it would cut no delay", duration(longest))
    } else {
        String::new()
    };
    let message = format!(
        "The cap of {} is below the first delay, so from {} {extent}. Check the units, or raise the cap{enough}.",
        duration(cap),
        nth(retry)
    );
    finding("cap_below_first_delay", retry, message)
}

fn jitter_passes_cap(Plan { policy, schedule }: &Plan) -> Option<Finding> {
    let (cap, Jitter::Uniform { high, high_add, .. }) = (policy.cap?, policy.jitter) else {
        return None;
    };
    let passes =
        |row: &&Row| row.wait.min < row.wait.max && row.delay <= cap && !at_most(row.wait.max, cap);
    let first = schedule.rows.iter().find(passes)?.retry;
    let worst = schedule
        .rows
        .iter()
        .filter(passes)
        .reduce(|a, b| if b.wait.max > a.wait.max { b } else { a })?;
    let share = policy
        .waits()
        .nth(worst.retry as usize - 1)?
        .share_above(cap);
    let remedy = match (cap - high_add) / high {
        lower if lower > 0.0 => format!(
            "For a true ceiling of {}, set the cap to {}.",
            duration(cap),
            duration(lower)
        ),
        _ => "Add less, or cap again after jitter.".into(),
    };
    let message = format!(
        "Jitter can pass the cap from {}. At {}, {} of waits are over it, up to {}. {remedy}",
        nth(first),
        nth(worst.retry),
        chance(share),
        duration(worst.wait.max)
    );
    finding("jitter_passes_cap", first, message)
}

fn jitter_lost_at_cap(Plan { policy, schedule }: &Plan) -> Option<Finding> {
    let caps_the_draw = policy.cap_at != CapAt::Before && policy.jitter.is_independent();
    let cap = policy
        .cap
        .filter(|_| caps_the_draw && policy.jitter != Jitter::NONE)?;
    let on_cap = |row: &&Row| row.capped && ties(row.wait.max, cap);
    let share = |row: &Row| {
        policy
            .waits()
            .nth(row.retry as usize - 1)
            .map_or(0.0, |wait| wait.share_at(cap))
    };
    // Below this, the cap is only the top of the range, or one of many rounded values.
    let is_pile = |row: &&Row| share(row) > 0.01;

    let last = schedule.rows.iter().rfind(on_cap).filter(is_pile)?;
    let pinned = schedule
        .rows
        .iter()
        .filter(on_cap)
        .find(|row| row.wait.min == row.wait.max);
    let (retry, what) = match pinned {
        Some(row) => (
            row.retry,
            format!(
                "Jitter vanishes at {}: 100% of waits are exactly the cap",
                nth(row.retry)
            ),
        ),
        None => {
            let first = schedule
                .rows
                .iter()
                .filter(on_cap)
                .take(3)
                .find(is_pile)
                .unwrap_or(last);
            let (from, to) = (chance(share(first)), chance(share(last)));
            let rise = if from == to {
                String::new()
            } else {
                format!(", and {to} by {}", nth(last.retry))
            };
            (
                first.retry,
                format!(
                    "Jitter piles up on the cap: at {}, {from} of waits are exactly the cap{rise}",
                    nth(first.retry)
                ),
            )
        }
    };
    let message =
        format!("{what}, so those clients stay in step. Cap before jitter, and jitter downwards.");
    finding("jitter_lost_at_cap", retry, message)
}

fn timer_overflow(Plan { schedule, .. }: &Plan) -> Option<Finding> {
    let retry = schedule
        .rows
        .iter()
        .find(|row| !at_most(row.wait.max, LONGEST_TIMER))?
        .retry;
    let message = format!(
        "At {} the wait can pass 24.8 days, more than a 32-bit millisecond timer holds, so JavaScript’s setTimeout fires at once. Set a cap below that.",
        nth(retry)
    );
    finding("timer_overflow", retry, message)
}

/// The first retry at which the first delay and `factor^(n−1)` are `too_large` for a plain loop.
fn first_overflow(
    Plan { policy, schedule }: &Plan,
    too_large: fn(f64, f64) -> bool,
) -> Option<u32> {
    let (&Curve::Exponential { first, factor }, false) = (&policy.curve, policy.guards_overflow)
    else {
        return None;
    };
    let power =
        |retry: u64| libm::pow(factor, f64::from(policy.place_on_curve(retry as u32)) - 1.0);
    let retries = schedule.rows.len() as u64;
    let retry = first_where(2, retries, |retry| {
        factor > 1.0 && too_large(first, power(retry))
    })?;
    Some(retry as u32)
}

fn integer_overflow(plan: &Plan) -> Option<Finding> {
    let retry = first_overflow(plan, |first, power| first * power > LONGEST_NANOSECONDS)?;
    let message = format!(
        "At {} the uncapped delay overflows 64-bit nanoseconds, so a loop that caps afterwards, as is usual in Go, may not wait at all. Stop multiplying at the cap.",
        nth(retry)
    );
    finding("integer_overflow", retry, message)
}

fn float_overflow(plan: &Plan) -> Option<Finding> {
    let retry = first_overflow(plan, |_, power| !power.is_finite())?;
    let message = format!(
        "At {} the uncapped power overflows a float, so a loop that caps afterwards raises an error in Python, and gets no number at all if the first delay is 0. Stop multiplying at the cap.",
        nth(retry)
    );
    finding("float_overflow", retry, message)
}
