//! Why a recommendation has each of its numbers.

use super::Recommended;
use crate::core::analysis::change::Change;

use crate::core::analysis::recommend::{
    MANY_RETRIES, Need, Problem, Waits, is_little_jitter, jitter_of,
};
use crate::core::float::{at_most, significant};
use crate::core::policy::{Policy, TimeLimit};
use crate::core::report::outcome::one_in;
use crate::core::schedule::{Bounds, Range, Row, Rows};
use crate::core::text::duration::MINUTE;
use crate::core::text::readable::{self, digits, duration, duration_range, percent};

/// The search does not try every value, so it cannot call a fault forced.
const NOT_AVOIDED: &str = "The search tries mostly round numbers. Each way that it found to avoid this had a worse drawback, or needed a time limit.";
const UNSTEADY: &str = "The delay follows the library’s own curve, with no steady factor. No doubling delay was found that does as well.";
/// The most waits that are looked at.
const MOST_ROWS: u64 = 1000;

/// As in "3 retries and a timeout of 2 s".
pub(super) fn in_short(one: &Recommended) -> String {
    let policy = &one.policy;
    let own = unasked(policy);
    let ending = match (own.retries, own.time_limit) {
        (Some(0), _) => "no retries".into(),
        (Some(retries), _) if !own.outlives_count() => readable::retries(retries),
        (_, Some(limit)) => format!("a time limit of {}", duration(limit.seconds)),
        _ => "no limit on retries".into(),
    };
    let waits = rows(&own)
        .into_iter()
        .find(|row| row.delay > 0.0)
        .map(|row| {
            format!(
                ", a first delay of {}",
                duration(row.delay.max(row.wait.min))
            )
        });
    let timeout = policy
        .timeout
        .map(|timeout| format!(" and a timeout of {}", duration(timeout)));
    let limit = policy
        .time_limit
        .filter(|_| one.relies_on_limit() && own.retries.is_some() && !own.outlives_count())
        .map(|limit| {
            let how = if limit.rule.interrupts() {
                "all cut off at"
            } else {
                "under a time limit of"
            };
            format!(", {how} {}", duration(limit.seconds))
        });
    [
        ending,
        waits.unwrap_or_default(),
        timeout.unwrap_or_default(),
        limit.unwrap_or_default(),
    ]
    .concat()
}

pub(super) fn of(problem: &Problem, one: &Recommended) -> Vec<(String, String)> {
    let own = unasked(&one.policy);
    let rows = rows(&own);
    let mut reasons = vec![
        ("Timeout", timeout(problem, one)),
        ("Retries", count(problem, one, &own)),
    ];
    match (&one.waits, &rows[..]) {
        (_, []) => {}
        (Waits::List(waits), _) => reasons.extend([
            ("Waits", list(problem, waits)),
            ("Jitter", jitter(&rows).unwrap_or("None is added, so that each attempt comes when the table says. Add some if many deliveries can fail at the same moment.".into())),
        ]),
        (Waits::Curve(_), [first, later @ ..]) => {
            reasons.push(("First wait", opening(problem, first, later.first())));
            reasons.extend(growth(one, &rows).map(|why| ("Growth", why)));
            reasons.extend(cap(&own, later.last().unwrap_or(first)).map(|why| ("Cap", why)));
            reasons.push(("Jitter", jitter_of_curve(&own, &rows)));
        }
    }
    reasons.extend(
        one.policy
            .time_limit
            .filter(|_| one.relies_on_limit() && problem.needs.deadline.is_some())
            .map(|limit| ("Time limit", time_limit(limit))),
    );
    let asked = one
        .policy
        .waits()
        .next()
        .filter(|_| one.policy.heeds_retry_after() && one.policy.counts(1));
    reasons.extend(asked.map(|wait| ("Retry-After", format!("The waits above are for failures that bring none. After one that does, the first wait is {}.", duration_range(wait.min(), wait.max())))));
    reasons
        .into_iter()
        .map(|(name, why)| (name.into(), why))
        .collect()
}

pub(super) fn unasked(policy: &Policy) -> Policy {
    policy
        .without_retry_after()
        .unwrap_or_else(|| policy.clone())
}

pub(super) fn rows(policy: &Policy) -> Vec<Row> {
    let retries = Bounds::with_attempts(policy, Range::ZERO)
        .most_retries
        .unwrap_or(MOST_ROWS);
    Rows::without_means(policy)
        .take(retries.min(MOST_ROWS) as usize)
        .collect()
}

fn timeout(Problem { call, .. }: &Problem, one: &Recommended) -> String {
    let timeout = one.policy.longest_attempt();
    let (own, p99, cut) = (
        duration(timeout),
        duration(call.p99),
        one_in(call.share_over(timeout)),
    );
    match () {
        () if call.is_constant() => {
            format!("{own} ends a call that hangs, and cuts off none that takes the usual {p99}.")
        }
        () if at_most(call.p99, timeout) => format!(
            "{own} ends a call that hangs. It covers the p99 of {p99}, so the share of healthy calls that it cuts off is {cut}."
        ),
        () => format!(
            "{own} is under the p99 of {p99}, to leave room for the other needs. The share of healthy calls that it cuts off is {cut}."
        ),
    }
}

fn time_limit(limit: TimeLimit) -> String {
    let how = match limit.rule.interrupts() {
        true => "by cutting off the wait or the attempt that is under way",
        false => "by ending the retries in time for the last attempt",
    };
    format!("{} keeps the deadline, {how}.", duration(limit.seconds))
}

fn count(problem: &Problem, one: &Recommended, own: &Policy) -> String {
    let Some(retries) = own.retries.filter(|_| !own.outlives_count()) else {
        return match own.time_limit {
            Some(_) => "This library has no count, so its time limit ends the retrying.".into(),
            None => "This library has no count, and goes on until a call succeeds.".into(),
        };
    };
    let Some(fewer) = retries
        .checked_sub(1)
        .map(|fewer| Change::Retries(fewer).made_to(&one.policy))
    else {
        return match problem.needs.failure_rate {
            Some(_) => "None is needed: few enough calls fail as it is.".into(),
            None if problem.needs.most_attempts == Some(1) => {
                "None, since one attempt is the limit.".into()
            }
            None if one.policy.heeds_retry_after() => {
                "None, since the Retry-After and a second attempt that covers the p99 do not fit in the deadline.".into()
            }
            None => "None, since two attempts that each cover the p99 do not fit in the deadline.".into(),
        };
    };
    let counted = readable::retries_and_attempts(retries);
    match [Need::Outage, Need::FailureRate].map(|need| problem.is_met(need, &fewer)) {
        [false, _] if retries > MANY_RETRIES => format!(
            "{counted}. It takes that many to outlast the outage with these waits. Longer waits would take fewer."
        ),
        [false, _] => format!("{counted}. With one fewer, these waits do not outlast the outage."),
        [_, false] => format!("{counted}. With one fewer, too many requests fail."),
        _ if retries == 1 => format!(
            "{counted}. That covers a lone failure. Type an outage or a failure rate if you need more."
        ),
        _ => format!(
            "{counted}. One fewer would do, but the search keeps a margin on the chance, and some libraries take no lower count."
        ),
    }
}

fn opening(problem: &Problem, first: &Row, second: Option<&Row>) -> String {
    match second.filter(|_| first.wait.max == 0.0) {
        Some(second) => format!(
            "The first retry is immediate. The next wait of {}",
            first_wait(problem, second)
        ),
        None => first_wait(problem, first),
    }
}

fn first_wait(Problem { call, .. }: &Problem, first: &Row) -> String {
    let (range, p99) = (
        duration_range(first.wait.min, first.wait.max),
        duration(call.p99),
    );
    match at_most(first.wait.max, call.p99) {
        true => format!(
            "{range} is no longer than a slow call (the p99 of {p99}), so a lone failure costs little."
        ),
        false => {
            format!(
                "{range} can pass the p99 of {p99}, so a lone failure costs more. {NOT_AVOIDED}"
            )
        }
    }
}

fn growth(one: &Recommended, rows: &[Row]) -> Option<String> {
    let ratio = |pair: &[Row]| significant(pair[1].delay / pair[0].delay, 3);
    let mut pairs = rows.windows(2).filter(|pair| pair[0].delay > 0.0);
    let pair = pairs.next()?;
    let factor = ratio(pair);
    // A library rounds short delays, so only a clear change counts.
    let is_steady = pairs.all(|pair| pair[1].capped || (ratio(pair) / factor - 1.0).abs() < 0.1);
    Some(match factor {
        _ if pair[1].capped && factor < 2.0 => return None,
        _ if !is_steady => UNSTEADY.into(),
        2.0 => "The delay doubles, which eases off a struggling server without leaving long gaps."
            .into(),
        1.0 => format!("The delay does not grow. {NOT_AVOIDED}"),
        _ if one.concessions.steep => format!(
            "The delay grows {} times, which is steep. {NOT_AVOIDED}",
            digits(factor, 3)
        ),
        _ => format!(
            "The delay grows {} times at first. No doubling delay was found that does as well.",
            digits(factor, 3)
        ),
    })
}

fn cap(policy: &Policy, last: &Row) -> Option<String> {
    let cap = duration(policy.cap?);
    Some(match last.capped {
        true => format!(
            "{cap} bounds the longest delay, and so how long a client stays away once the service is back."
        ),
        false => {
            format!("{cap} shortens none of these waits. It limits them if you add retries.")
        }
    })
}

fn jitter_of_curve(policy: &Policy, rows: &[Row]) -> String {
    let spread = match jitter(rows) {
        Some(spread) => spread,
        None if policy.is_nominal => {
            return "The published waits show none, though the service may add its own.".into();
        }
        None => "There is none, so clients that fail together come back together.".into(),
    };
    match rows
        .iter()
        .any(|row| jitter_of(row.wait).is_some_and(is_little_jitter))
    {
        true => format!("{spread} At least ±20% on every wait would be better. {NOT_AVOIDED}"),
        false => spread,
    }
}

fn jitter(rows: &[Row]) -> Option<String> {
    let shares = || rows.iter().filter_map(|row| jitter_of(row.wait));
    let [least, most] = [
        shares().reduce(f64::min)?,
        shares().reduce(f64::max).filter(|&most| most > 0.0)?,
    ]
    .map(|share| percent(significant(share, 2)));
    let range = match () {
        () if least == "100%" => "from 0 up to their longest".into(),
        () if least == most => format!("by ±{most} around their middle"),
        () => format!("by ±{least} to ±{most} around their middle"),
    };
    Some(format!(
        "Waits vary {range}, which spreads out clients that fail together."
    ))
}

fn list(problem: &Problem, waits: &[f64]) -> String {
    let span = problem.needs.outage.map_or(0.0, |outage| outage.seconds);
    let opening = if at_most(waits[0], problem.call.p99.max(MINUTE)) {
        "They start short, since most failures pass soon, and"
    } else {
        "They"
    };
    let each: Vec<String> = waits.iter().copied().map(duration).collect();
    format!(
        "{}. {opening} add up to {}, which covers {}.",
        each.join(", "),
        duration(waits.iter().sum()),
        duration(span)
    )
}
