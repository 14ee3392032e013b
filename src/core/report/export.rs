//! The Export tab: the text to paste, and exactly how what it does differs from the policy.

use std::iter::once;

use super::proviso::{self, allowing_for_nominal, allowing_for_overrun};
use super::schedule::not_known;
use super::{Answer, Block, Tone, difference, library, max_duration};
use crate::core::analysis::difference::Difference;
use crate::core::catalog::fit::most_retries;
use crate::core::error::Error;
use crate::core::export::code::{Behaviour, Outcome, Source, Target};
use crate::core::forms::policy::picked;
use crate::core::forms::{self, Inputs};
use crate::core::policy::{LimitRule, Policy, RetryAfterRule, TimeLimit};
use crate::core::schedule::Plan;
use crate::core::schedule::{Ending, Row, Rows};
use crate::core::text::readable::{self, count, duration};

/// Two figures this close, relatively, differ only in how they were written down.
const SAME: f64 = 1e-9;
/// A time limit may also be moved by a hair, to allow for a library's own rounding.
const SAME_LIMIT: f64 = 2e-5;

/// Libraries whose export to themselves retries the very failures that the user's settings do.
const KEEP_THEIR_CONDITIONS: [&str; 2] = ["envoy", "otel-collector"];

pub fn report(plan: &Plan, inputs: &Inputs, target: Target) -> Result<Vec<Block>, Error> {
    let source = forms::export::source(inputs)?;
    let export = target.export(&source)?;
    let code = Block::Code(export.code);
    let mut blocks = match export.outcome {
        Outcome::Allows(allowed) => {
            let verdict = max_duration::verdict(allowed, &plan.policy, inputs);
            let verdict = allowing_for_overrun(verdict, once(&plan.policy));
            [
                allowing_for_nominal(verdict, once(&plan.policy)),
                vec![code],
            ]
            .concat()
        }
        Outcome::Runs(behaviour) => {
            let Behaviour {
                plan: copy,
                on_retry_after: rule,
                departures,
            } = *behaviour;
            // A policy whose waits are not known can be told to be the same only as itself.
            let unknown = plan
                .policy
                .unknown_after()
                .filter(|_| copy.policy != plan.policy);
            let unlisted = unlisted_difference(plan, &copy);
            // Near a time limit the rows' means are sampled, and differ even where the waits do not.
            let is_same = unlisted.is_none() && ends_alike(plan, &copy);
            let listed = difference::sentence(plan, &copy).filter(|_| !is_same);
            let names = ["This policy", target.name()];
            let table = (listed.is_some() && unknown != Some(0))
                .then(|| difference::table(names, plan, &copy));
            let differs = listed.or(unlisted);
            let losses = [departures, losses(&plan.policy, &copy.policy)].concat();
            let (mut tone, mut answer) = verdict(&copy, differs, &losses);
            let listed_differ = !Difference::between(&plan.schedule, &copy.schedule)
                .waits
                .is_empty();
            if let Some(known) = unknown.filter(|_| !listed_differ) {
                tone = Tone::Plain;
                answer.headline = "Cannot tell whether the export waits the same.".into();
                let why = format!(
                    "This policy’s waits are {}, so the export may wait less or more.",
                    not_known(known)
                );
                answer.detail = [vec![why], losses].concat().join(" ");
            }
            if has_own_conditions(inputs, target.id()) {
                answer.detail += " The page does not know which errors your own settings retry, so compare them with the export’s.";
            }
            // An export to the same service keeps to the waits just as roughly.
            let original = Some(&plan.policy).filter(|_| !copy.policy.is_nominal);
            let mut blocks = allowing_for_nominal(
                vec![Block::Answer(tone, answer), code],
                original.into_iter(),
            );
            blocks.extend(table);
            blocks.extend(proviso::late_start_note(&copy.policy));
            blocks.push(Block::Note(on_retry_after(&source, rule)));
            blocks
        }
    };
    blocks.extend(export.notes.into_iter().map(Block::Note));
    Ok(blocks)
}

fn verdict(copy: &Plan, differs: Option<String>, losses: &[String]) -> (Tone, Answer) {
    let losses = losses.join(" ");
    let (tone, headline, detail) = match differs {
        Some(how) => (
            Tone::Bad,
            "The exported schedule differs.",
            format!("{how} {losses}").trim_end().into(),
        ),
        None if losses.is_empty() => (
            Tone::Good,
            "The exported schedule is exactly the same.",
            super::schedule::how_many(&copy.policy, &copy.schedule),
        ),
        None => (
            Tone::Plain,
            "The waits are the same, but the export differs in other ways.",
            losses,
        ),
    };
    let headline = headline.into();
    (tone, Answer { headline, detail })
}

/// Whether the picked library may retry other failures than its export to `target` does.
fn has_own_conditions(inputs: &Inputs, target: &str) -> bool {
    picked(inputs).is_some_and(|library| {
        library.about.id != target || !KEEP_THEIR_CONDITIONS.contains(&target)
    })
}

/// A schedule may list only its first retries. This looks at all that a client can make.
fn unlisted_difference(original: &Plan, copy: &Plan) -> Option<String> {
    let differs = |(one, other): &(Row, Row)| {
        let (a, b) = (one.wait, other.wait);
        let gaps = [a.min - b.min, a.mean - b.mean, a.max - b.max];
        gaps.iter().any(|gap| gap.abs() > SAME * a.max)
    };
    let pairs = Rows::of(&original.policy).zip(Rows::of(&copy.policy));
    let first = pairs
        .take(most_retries(&original.policy) as usize)
        .find(differs);
    let later = first.map(|(row, _)| {
        format!(
            "The waits are the same at first, but differ from retry {} on.",
            count(row.retry.into())
        )
    });
    let counts = [original, copy].map(|plan| plan.policy.retries);
    let is_count_out_of_sight =
        original.schedule.ending == Ending::OutOfSight && counts[0] != counts[1];
    later.or_else(|| {
        let stop = counts[1].map_or("has no count".into(), |retries| {
            format!("stops after {}", readable::retries(retries))
        });
        is_count_out_of_sight.then(|| format!("The waits are the same, but the export {stop}."))
    })
}

/// Whether both have the same time limit, keep to it in the same way, and make as many retries.
fn ends_alike(original: &Plan, copy: &Plan) -> bool {
    let limits = original.policy.time_limit.zip(copy.policy.time_limit);
    limits.is_some_and(|(own, other)| {
        is_same_length(own, other) && at_limit(own.rule) == at_limit(other.rule)
    }) && original.schedule.ending == copy.schedule.ending
        && !Difference::between(&original.schedule, &copy.schedule).ends_differently
}

fn is_same_length(own: TimeLimit, other: TimeLimit) -> bool {
    (other.seconds - own.seconds).abs() <= SAME_LIMIT * own.seconds
}

/// What the rows cannot show, since they take every attempt to fail at once.
fn losses(original: &Policy, copy: &Policy) -> Vec<String> {
    let limit = original.time_limit.and_then(|own| {
        let limit = duration(own.seconds);
        match copy.time_limit {
            None if copy.retries.is_none() => None,
            None => Some(format!("The time limit of {limit} is lost: the export uses a retry count instead, however long the attempts take.")),
            Some(other) if !is_same_length(own, other) => {
                Some(format!("The time limit is {}.", contrasted(other.seconds, own.seconds)))
            }
            Some(other) => (at_limit(other.rule) != at_limit(own.rule)).then(|| {
                format!("At the time limit the export {}, where this policy {}.", at_limit(other.rule), at_limit(own.rule))
            }),
        }
    });
    let stand_in = copy
        .time_limit
        .filter(|_| original.time_limit.is_none())
        .map(|limit| {
            format!(
                "The export uses a time limit of {} instead of the retry count.",
                duration(limit.seconds)
            )
        });
    let timeout = match (original.timeout, copy.timeout) {
        (None, None) => None,
        (Some(own), None) => Some(format!(
            "The attempt timeout of {} is not in the export: set it on the call itself.",
            duration(own)
        )),
        (None, Some(other)) => Some(format!(
            "The export ends an attempt after {}, where this policy sets no timeout.",
            duration(other)
        )),
        (Some(own), Some(other)) => ((other - own).abs() > SAME * own)
            .then(|| format!("The attempt timeout is {}.", contrasted(other, own))),
    };
    let timed_out = library::timeouts_differ(original, copy, "The export");
    let last_sleep = (original.sleeps_after_last && !copy.sleeps_after_last)
        .then(|| "The export does not sleep after its last attempt.".into());
    let overrun = proviso::export_overruns(original, copy);
    [last_sleep, limit, stand_in, timeout, timed_out, overrun]
        .into_iter()
        .flatten()
        .collect()
}

/// "2 s, not 1.5 s", with as many digits as it takes to tell them apart.
fn contrasted(got: f64, wanted: f64) -> String {
    if duration(got) == duration(wanted) {
        format!(
            "{} s, not {} s",
            readable::plain(got),
            readable::plain(wanted)
        )
    } else {
        format!("{}, not {}", duration(got), duration(wanted))
    }
}

fn at_limit(rule: LimitRule) -> &'static str {
    match rule {
        // These two part only on an exact tie, which the rows show and a real clock never makes.
        LimitRule::RefusePassing | LimitRule::RefuseReaching => "gives up rather than wait past it",
        LimitRule::RefuseAfterWaiting => "sleeps past it, and then gives up",
        LimitRule::InterruptAttempts => "cuts an attempt off, but finishes a wait",
        LimitRule::WaitsOnly => "counts only its waits",
        LimitRule::Interrupt => "is cut off, even in an attempt",
        LimitRule::RefuseAndInterrupt => {
            "gives up rather than wait past it, and cuts an attempt off"
        }
        LimitRule::Truncate => "shortens its last wait",
        LimitRule::TruncateByStart => {
            "shortens its last wait, but leaves the latest attempt out of the time used"
        }
        LimitRule::TruncateFromFailure => "shortens its last wait, counting from the first failure",
        LimitRule::Overshoot => "gives up at the next failure",
        LimitRule::OvershootFromFailure => "gives up at the next failure, counting from the first",
        LimitRule::AndCount => "also uses up the count",
    }
}

fn on_retry_after(source: &Source, rule: RetryAfterRule) -> String {
    let does = |rule: RetryAfterRule| match rule {
        RetryAfterRule::Own(words) => words.into(),
        RetryAfterRule::Ignore => "ignores it".into(),
        RetryAfterRule::Replace => "takes it in place of the wait".into(),
        RetryAfterRule::Larger => "takes the larger of it and the wait".into(),
        RetryAfterRule::LargerThenJitter => "waits at least that long, with jitter on top".into(),
        RetryAfterRule::LargerBy(most) => {
            format!("lets it add up to {} to the wait", duration(most))
        }
        RetryAfterRule::ReplaceUnder(most) => format!(
            "takes it if it is under {} or under the wait",
            duration(most)
        ),
    };
    let own = if source.asked.is_some() && rule != source.retry_after_rule {
        format!(", where this policy {}", does(source.retry_after_rule))
    } else {
        String::new()
    };
    format!("Given a Retry-After, the export {}{own}.", does(rule))
}
