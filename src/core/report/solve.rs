//! The answer to a backwards question.

use super::proviso::{LATER_WITHOUT_HEADER, SOONER_WITHOUT_HEADER, unless_it_overruns};
use super::schedule::not_known;
use super::{Block, Tone, advice, deadline, outage};
use crate::core::analysis::missing_header::{is_needed_to_outlast, slower_mix};
use crate::core::analysis::outage::soonest_last_try;
use crate::core::analysis::solve::{Dial, Goal, Measure, Solution, Trial, Unknown};
use crate::core::analysis::{
    deadline::{counted_attempt, fits_as_counted},
    outage::is_met,
};
use crate::core::float::ties;
use crate::core::forms::knob::Knob;
use crate::core::forms::policy::Origin;
use crate::core::forms::{Edit, Inputs, Reading, change, questions};
use crate::core::policy::Policy;
use crate::core::schedule::Plan;
use crate::core::text::readable::{self, duration};

pub fn report(plan: &Plan, inputs: &Inputs, goal: Option<Goal>) -> Vec<Block> {
    let Some(mut goal) = goal else {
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
        Unknown::TimeLimit => "time limit",
    };
    if let Some(known) = plan
        .policy
        .unknown_after()
        .filter(|_| plan.policy.has_unknown_end())
    {
        let why = format!("Its waits are {}.", not_known(known));
        return vec![Block::answer(
            Tone::Plain,
            format!("Cannot solve for the {name} here."),
            why,
        )];
    }
    let origin = Origin::of(inputs);
    let Some(knob) = origin
        .as_ref()
        .ok()
        .and_then(|origin| Knob::of(origin, goal.unknown))
    else {
        return vec![Block::answer(
            Tone::Plain,
            format!("With these settings, this library has no option for the {name}."),
            "Solve for something else, or choose “Edit as generic” to try a policy that it cannot run.",
        )];
    };
    // An option may only scale the first delay, so the answer goes by the option's own name.
    let option = knob.option_names();
    let name = option
        .as_deref()
        .filter(|_| !matches!(goal.unknown, Unknown::Retries | Unknown::Timeout))
        .unwrap_or(name);
    // Under a time limit, a last try is only as late as the slowest attempts allow.
    let is_about_attempts = goal.unknown == Unknown::Timeout || !plan.policy.is_random();
    if goal.at_least && plan.policy.time_limit.is_some() && is_about_attempts {
        goal.measure = Measure::Shortest;
    }
    let measure = match goal.measure {
        Measure::Shortest => "shortest",
        Measure::Mean => "mean",
        Measure::Longest => "longest",
    };
    let solution = goal.solve(&knob);
    // The value can switch a timeout on, as Istio's count does, so the total is named for its policy.
    let measured = match &solution {
        Solution::Found(trial)
        | Solution::Closest(trial)
        | Solution::Limited(Some(trial))
        | Solution::Unsteady(Some(trial)) => knob.policy_at(trial.value),
        Solution::Any(_) if goal.unknown == Unknown::Retries => knob.policy_at(1.0),
        _ => None,
    };
    let measured = measured.as_ref().unwrap_or(&plan.policy);
    let has_timeout = measured.timeout.is_some() || goal.unknown == Unknown::Timeout;
    let total = match (goal.at_least, measured.time_limit) {
        (false, _) if has_timeout => format!("{measure} elapsed time, timeouts included,"),
        (false, _) if measured.bounds_attempts() => format!("{measure} elapsed time"),
        (true, Some(_)) => format!("{measure} time to its last try"),
        (true, None) if plan.policy.sleeps_after_last => format!("{measure} time to its last try"),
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

    let met = |headline: String, trial: Trial, why: &str| {
        let how = option.as_ref().map_or(String::new(), |option| {
            format!(" Set {option} to {}.", knob.text(trial.value))
        });
        let after = knob.policy_at(trial.value).and_then(|after| after.retries);
        let count =
            after.filter(|_| goal.unknown != Unknown::Retries && after != plan.policy.retries);
        let count = count.map_or(String::new(), |retries| {
            format!(
                " It then makes {}.",
                readable::retries_and_attempts(retries)
            )
        });
        let detail = format!(
            "The {total} is then {}.{why}{how}{count}",
            amount(trial.total)
        );
        answer(
            &plan.policy,
            inputs,
            goal,
            headline,
            detail,
            knob.edits(trial.value),
        )
    };
    let as_it_is =
        |headline: String, detail: String| vec![Block::answer(Tone::Plain, headline, detail)];
    let solution = match solution {
        // An option that is left empty can give a total that none of its values gives.
        Solution::NoEffect(total)
            if option.is_some()
                && goal
                    .total_of(&plan.policy)
                    .is_some_and(|now| now != total && !ties(now, total)) =>
        {
            Solution::Unsteady(None)
        }
        solution => solution,
    };
    let why_no_edge = match solution {
        Solution::Limited(_) => {
            " At some values the time limit ends the retrying, so the total does not grow steadily."
        }
        _ => " By the library’s own rules, the total does not grow steadily with this option.",
    };
    match solution {
        Solution::Found(trial) => {
            let edge = if goal.needs_large() {
                "smallest"
            } else {
                "largest"
            };
            let headline = format!("The {edge} {name} that meets it is {}.", setting(&trial));
            met(headline, trial, "")
        }
        Solution::Limited(trial) | Solution::Unsteady(trial) => {
            let why = why_no_edge;
            match trial {
                Some(trial) => {
                    let headline = format!("One {name} that meets it is {}.", setting(&trial));
                    met(headline, trial, why)
                }
                None => {
                    let now = goal.total_of(&plan.policy).unwrap_or(f64::INFINITY);
                    let verdict = if goal.is_met_by(now) {
                        "meets"
                    } else {
                        "misses"
                    };
                    let detail = format!(
                        "As it is, the {total} is {}, which {verdict} {target}.{why} Try solving for something else.",
                        amount(now)
                    );
                    as_it_is(format!("Cannot solve for the {name} here."), detail)
                }
            }
        }
        Solution::Any(closest) => {
            let whatever = if option.is_some() {
                "the library lets it be"
            } else {
                "it is"
            };
            let side = if goal.at_least { "under" } else { "over" };
            let detail = format!(
                "Whatever {whatever}, the {total} is never {side} {}.",
                amount(closest)
            );
            let headline = format!("Any {name} meets it.");
            let mut blocks = answer(&plan.policy, inputs, goal, headline, detail, Vec::new());
            // With retries it may start late, though it has none now.
            if !goal.at_least {
                blocks[0] = unless_it_overruns(blocks[0].clone(), measured, goal.target);
            }
            blocks
        }
        Solution::NoEffect(seconds) => {
            let verdict = if goal.is_met_by(seconds) {
                "meets"
            } else {
                "misses"
            };
            let why = if goal.at_least && goal.unknown == Unknown::Timeout {
                "Attempts can fail at once, whatever their timeout. "
            } else {
                ""
            };
            let detail = format!(
                "{why}With these settings the {total} is always {}, which {verdict} {target}. Solve for something else.",
                amount(seconds)
            );
            as_it_is(format!("The {name} makes no difference."), detail)
        }
        Solution::Closest(trial) => {
            let why = match plan.policy.cap {
                _ if option.is_some() && goal.at_least => {
                    "The library’s limits and its other settings hold the total down.".into()
                }
                _ if goal.at_least && goal.unknown == Unknown::Retries => {
                    match plan.policy.time_limit {
                        Some(_) => "The time limit and the waits hold the total down.".into(),
                        None => "The waits are too short for any count up to 10,000.".into(),
                    }
                }
                _ if goal.at_least && goal.unknown == Unknown::Timeout => {
                    "Attempts can fail at once, whatever their timeout.".into()
                }
                Some(cap) if goal.at_least && goal.unknown != Unknown::Cap => {
                    format!(
                        "The cap of {} and the count hold the total down.",
                        duration(cap)
                    )
                }
                _ if goal.at_least => "The other settings hold the total down.".into(),
                _ if has_timeout && goal.unknown != Unknown::Timeout => {
                    "The attempts’ timeouts and the other settings alone take longer.".into()
                }
                _ => "The other settings alone take longer.".into(),
            };
            let closest = if goal.needs_large()
                || goal.unknown == Unknown::Retries
                || (option.is_some() && trial.value > 1e-6)
            {
                format!("The closest is {}, where", setting(&trial))
            } else {
                "Even with a value near 0,".into()
            };
            let detail = format!("{why} {closest} the {total} is {}.", amount(trial.total));
            vec![Block::answer(
                Tone::Bad,
                format!("No {name} meets {target}."),
                detail,
            )]
        }
    }
}

/// An answer that meets the target once `edits` are made. It is green only if every client then
/// does, and has its button only if the cards above then agree.
fn answer(
    own: &Policy,
    inputs: &Inputs,
    goal: Goal,
    headline: String,
    detail: String,
    edits: Vec<Edit>,
) -> Vec<Block> {
    let edited = inputs.with(edits.clone());
    let after = change::read(&edited).unwrap_or_else(|| own.clone());
    let needs_header = goal.at_least && is_needed_to_outlast(&after, goal.target, 1.0);
    let lacks_header = !goal.at_least
        && goal.measure == Measure::Longest
        && slower_mix(&after, counted_attempt(&after)).is_some();
    let is_guaranteed = goal.is_guaranteed_by(&after);
    let is_ended_by_hangs = goal.at_least && after.is_ended_by_hangs();
    let doubt = match (goal.at_least, goal.measure) {
        _ if is_guaranteed => None,
        (true, _) if is_ended_by_hangs && goal.is_met_by(soonest_last_try(&after)) => {
            Some("But a client whose call hangs can give up sooner than the target.")
        }
        (true, _) => Some("But some clients give up sooner than the target."),
        (false, _) if fits_as_counted(&after, goal.target) => {
            Some("But the attempts add to that, and with no timeout they can take for ever.")
        }
        (false, _) => Some("But some clients take longer than the target."),
    };
    let mut sentences: Vec<String> = [detail]
        .into_iter()
        .chain(doubt.map(String::from))
        .chain(is_ended_by_hangs.then(|| outage::on_hang(&after)))
        .chain(needs_header.then(|| SOONER_WITHOUT_HEADER.into()))
        .chain(lacks_header.then(|| LATER_WITHOUT_HEADER.into()))
        .collect();
    let buttons = match advice_for_same_question(own, inputs, goal, &after) {
        Some((sentence, offers)) => {
            sentences.push(sentence.into());
            offers
        }
        None if edits.is_empty() => Vec::new(),
        None => {
            sentences.extend(advice::side_effects(inputs, &after));
            vec![Block::Action("Apply".into(), edits)]
        }
    };
    let tone = if is_guaranteed && !needs_header {
        Tone::Good
    } else {
        Tone::Plain
    };
    let mut verdict = Block::answer(tone, headline, sentences.join(" "));
    if !goal.at_least {
        verdict = unless_it_overruns(verdict, &after, goal.target);
    }
    [vec![verdict], buttons].concat()
}

/// Where the target is the page's own outage or deadline, and `after` would not meet that: the
/// advice that does.
fn advice_for_same_question(
    own: &Policy,
    inputs: &Inputs,
    goal: Goal,
    after: &Policy,
) -> Option<(&'static str, Vec<Block>)> {
    if goal.at_least {
        let down = Reading::of(inputs, questions::read_outage).value??;
        let misses =
            ties(down.seconds, goal.target) && !is_met(after, down.seconds, down.wanted_chance);
        let sentence = "So that is not enough to outlast the outage.";
        misses.then(|| (sentence, outage::offers(own, inputs, down)))
    } else {
        let limit = Reading::of(inputs, questions::read_deadline).value??;
        let misses = ties(limit, goal.target) && !fits_as_counted(after, limit);
        let sentence = "So that is not enough to fit the deadline.";
        misses.then(|| (sentence, deadline::offers(own, inputs, limit)))
    }
}
