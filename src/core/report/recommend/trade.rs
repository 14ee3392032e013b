//! What an alternative gains over the best policy, and what it gives up.

use super::Recommended;
use super::reasons::{rows, unasked};
use crate::core::analysis::outcome::p_failure;
use crate::core::analysis::recommend::{Problem, Waits};
use crate::core::text::readable::listed;

/// How to tell that a policy has a fault, and the words for not having it and for having it.
type Fault = (fn(&Recommended) -> bool, &'static str, &'static str);

/// A smaller gain in the share that fails could be an error of the calculation.
const CLEARLY_FEWER: f64 = 0.95;

const FAULTS: [Fault; 6] = [
    (
        |one| one.concessions.short_timeout,
        "a timeout that covers the p99",
        "a timeout under the p99",
    ),
    (
        |one| one.concessions.long_first_wait,
        "a first wait within the p99",
        "a first wait over the p99",
    ),
    (
        |one| one.concessions.little_jitter,
        "jitter of at least ±20%",
        "jitter under ±20%",
    ),
    (
        |one| one.concessions.steep,
        "a factor of at most 4",
        "a factor over 4",
    ),
    (
        |one| one.concessions.unround,
        "round numbers",
        "numbers that are not round",
    ),
    (
        Recommended::relies_on_limit,
        "no need of a time limit",
        "a time limit that has to keep the deadline",
    ),
];

/// `None` if it gains nothing.
pub(super) fn of(problem: &Problem, best: &Recommended, other: &Recommended) -> Option<String> {
    let [best_retries, other_retries] = [best, other].map(|one| rows(&unasked(&one.policy)).len());
    let [best_failing, other_failing] =
        [best, other].map(|one| p_failure(&one.policy, &problem.call, problem.needs.deadline));
    let (mut gains, mut losses) = (Vec::new(), Vec::new());
    gains.extend((other_retries < best_retries).then_some("fewer attempts"));
    gains.extend(
        (other_failing < best_failing.map(|share| CLEARLY_FEWER * share))
            .then_some("fewer requests that fail"),
    );
    losses.extend((other_retries > best_retries).then_some("more attempts"));
    for (is_in, without, with) in FAULTS {
        match (is_in(best), is_in(other)) {
            (true, false) => gains.push(without),
            (false, true) => losses.push(with),
            _ => {}
        }
    }
    let (was, is) = (best.concessions, other.concessions);
    let is_shorter = was.short_timeout && other.policy.timeout < best.policy.timeout;
    losses.extend(is_shorter.then_some("a shorter timeout still"));
    let is_curve = matches!(other.waits, Waits::Curve(_));
    losses.extend(
        (is_curve && is.other_factor && !was.other_factor && !is.steep)
            .then_some("a factor other than 2"),
    );
    let gained = format!("It has {}.", listed(&gains, "and"));
    match () {
        () if gains.is_empty() => None,
        () if losses.is_empty() => Some(gained),
        () => Some(format!(
            "{gained} In exchange, it has {}.",
            listed(&losses, "and")
        )),
    }
}
