//! The answer to a backwards question.

use super::{Block, Tone, library};
use crate::core::analysis::solve::{Goal, Measure, Solution, Trial, Unknown};
use crate::core::form::{Inputs, carry};
use crate::core::plan::Plan;
use crate::core::text::readable::{self, duration};

pub fn report(plan: &Plan, inputs: &Inputs, goal: Option<Goal>) -> Vec<Block> {
    let Some(goal) = goal else {
        return vec![Block::note(
            "Type a target, to find the setting that meets it.",
        )];
    };
    let name = match goal.unknown {
        Unknown::Factor => "growth factor",
        Unknown::FirstDelay => "first delay",
        Unknown::Cap => "cap",
        Unknown::Retries => "retry count",
        Unknown::Timeout => "attempt timeout",
    };
    let measure = match goal.measure {
        Measure::Shortest => "shortest",
        Measure::Mean => "mean",
        Measure::Longest => "longest",
    };
    let has_timeout = plan.policy.timeout.is_some() || goal.unknown == Unknown::Timeout;
    let total = match goal.counts_attempts() {
        true if has_timeout => format!("{measure} elapsed time, timeouts included,"),
        // A wait that is cut off leads to no retry, so it is no part of the total wait.
        true if plan.policy.interruption().is_finite() => format!("{measure} elapsed time"),
        _ => format!("{measure} total wait"),
    };
    let amount = |seconds: f64| {
        if seconds.is_finite() {
            duration(seconds)
        } else {
            "endless".into()
        }
    };
    let setting = |trial: &Trial| match goal.unknown {
        Unknown::Retries => readable::retries_and_attempts(trial.value as u32),
        Unknown::Factor => readable::plain(trial.value),
        _ => readable::typed_duration(trial.value),
    };
    let target = duration(goal.target);

    // A library's options are not the solver's unknowns, so it works on the generic copy.
    let carried = library::picked(inputs)
        .map(|_| carry::as_generic(&plan.policy))
        .unwrap_or_default();
    let generic = inputs.with(carried.clone());
    let label = if carried.is_empty() {
        "Apply"
    } else {
        "Apply, as a generic policy"
    };
    let mut blocks = match goal.solve(&generic) {
        Solution::Found(trial) => {
            let edge = if goal.at_least { "smallest" } else { "largest" };
            let headline = format!("The {edge} {name} that meets it is {}.", setting(&trial));
            let detail = format!("The {total} is then {}.", amount(trial.total));
            vec![
                Block::answer(Tone::Good, headline, detail),
                Block::Action(label.into(), [carried, trial.edits].concat()),
            ]
        }
        Solution::Limited(trial) => {
            let why =
                "The time limit ends the retrying, so the total does not grow steadily with it.";
            match trial {
                Some(trial) => {
                    let headline = format!("One {name} that meets it is {}.", setting(&trial));
                    let detail = format!("The {total} is then {}. {why}", amount(trial.total));
                    vec![
                        Block::answer(Tone::Good, headline, detail),
                        Block::Action(label.into(), [carried, trial.edits].concat()),
                    ]
                }
                None => vec![Block::answer(
                    Tone::Plain,
                    format!("Cannot solve for the {name} here."),
                    format!("{why} Change the time limit, or solve for the retry count."),
                )],
            }
        }
        Solution::Any(closest) => {
            let side = if goal.at_least { "under" } else { "over" };
            let detail = format!(
                "Whatever it is, the {total} is never {side} {}.",
                amount(closest)
            );
            vec![Block::answer(
                Tone::Good,
                format!("Any {name} meets it."),
                detail,
            )]
        }
        Solution::NoEffect(seconds) => {
            let verdict = if goal.is_met_by(seconds) {
                "meets"
            } else {
                "misses"
            };
            let detail = format!(
                "With these settings the {total} is always {}, which {verdict} {target}. Solve for something else.",
                amount(seconds)
            );
            vec![Block::answer(
                Tone::Plain,
                format!("The {name} makes no difference."),
                detail,
            )]
        }
        Solution::Closest(trial) => {
            let why = match plan.policy.cap {
                _ if goal.at_least && goal.unknown == Unknown::Retries => {
                    match plan.policy.time_limit {
                        Some(_) => "The time limit and the waits hold the total down.".into(),
                        None => "The waits are too short for any count up to 10,000.".into(),
                    }
                }
                Some(cap) if goal.at_least && goal.unknown != Unknown::Cap => {
                    format!(
                        "The cap of {} and the count hold the total down.",
                        duration(cap)
                    )
                }
                _ if goal.at_least => "The other settings hold the total down.".into(),
                _ => "The other settings alone take longer.".into(),
            };
            let detail = format!(
                "{why} The closest is {}, where the {total} is {}.",
                setting(&trial),
                amount(trial.total)
            );
            vec![Block::answer(
                Tone::Bad,
                format!("No {name} meets {target}."),
                detail,
            )]
        }
    };
    blocks.extend(library::loss_as_generic(plan, &generic).map(Block::Note));
    blocks
}
