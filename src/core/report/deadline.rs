//! Whether a policy fits a deadline.

use super::chart::{Axis, Scale, Tick, Unit};
use super::odds::read_chance;
use super::{Block, Lane, Lanes, Tone};
use crate::core::analysis::deadline::{Fit, Stage, timeline};
use crate::core::float::ties;
use crate::core::plan::Plan;
use crate::core::policy::{MAX_RETRIES, Policy};
use crate::core::schedule::Span;
use crate::core::text::readable::{self, count, counted, duration};

pub fn report(plan: &Plan, deadline: Option<f64>) -> Vec<Block> {
    let Some(deadline) = deadline else {
        return vec![Block::note(
            "Type a deadline or pick a platform, to see whether the worst case fits.",
        )];
    };
    let fit = Fit::of(&plan.policy, deadline);
    let limit = duration(deadline);
    let headline = match fit.worst_elapsed {
        Some(worst) if ties(worst, deadline) => format!("Fits {limit} exactly."),
        Some(worst) if fit.fits => {
            format!("Fits {limit}, with {} to spare.", margin(worst, deadline))
        }
        Some(worst) => format!(
            "Does not fit {limit}: the worst case is {} over.",
            margin(worst, deadline)
        ),
        None if plan.policy.never_gives_up() => format!("Does not fit {limit}: it never gives up."),
        None if fit.cut_off.is_some() => format!("Does not fit {limit}."),
        None => format!(
            "Cannot tell: it is still retrying after {}.",
            readable::retries(MAX_RETRIES)
        ),
    };
    let cut_off = fit.cut_off.map_or(String::new(), |stage| {
        let during = match stage {
            Stage::Attempt(attempt) => format!("attempt {}", count(attempt.into())),
            Stage::Wait(retry) => format!("the wait before retry {}", count(retry.into())),
        };
        let started = counted(stage.attempts_started(), "attempt", "attempts");
        format!("It is cut off during {during}, with {started} started. ")
    });
    let (room, most) = match fit.max_retries {
        None => ("Not even the first attempt fits.".into(), "none".into()),
        Some(MAX_RETRIES) => (
            "Any count up to 10,000 fits.".into(),
            "10,000 or more".into(),
        ),
        Some(0) => ("There is no room for a retry.".into(), "0".into()),
        Some(most) => (
            format!(
                "There is room for {}.",
                readable::retries_and_attempts(most)
            ),
            count(most.into()),
        ),
    };
    let own_limit = match plan.policy.interruption() {
        limit if fit.fits && fit.worst_elapsed == Some(limit) => {
            "That is only because its own time limit cuts it off. "
        }
        _ => "",
    };
    let assumption = match plan.policy.timeout {
        Some(timeout) => format!("Every attempt is taken to use its whole timeout of {}.", duration(timeout)),
        None => "Every attempt is taken to use its whole timeout. None is set, so attempts take no time here.".into(),
    };
    vec![
        Block::answer(Tone::of(fit.fits), headline, cut_off + own_limit + &room),
        Block::Lanes(lanes(plan, deadline, fit.worst_elapsed)),
        Block::figures([
            (
                "Worst case, elapsed",
                fit.worst_elapsed.map_or("no end in sight".into(), duration),
            ),
            ("Most retries that fit", most),
            (
                "Chance of fitting",
                fit.chance.map_or("unknown".into(), |chance| {
                    read_chance(chance, fit.is_sampled)
                }),
            ),
        ]),
        Block::note(assumption + " Ending exactly on the deadline counts as fitting."),
    ]
}

fn margin(worst: f64, deadline: f64) -> String {
    duration((worst - deadline).abs())
}

fn lanes(plan: &Plan, deadline: f64, worst: Option<f64>) -> Lanes {
    // Far past the deadline there is nothing more to learn.
    let end = worst
        .unwrap_or(f64::INFINITY)
        .clamp(deadline, 3.0 * deadline);
    let scale = Scale::fitting(&Axis::linear("Elapsed", Unit::Duration), &[end]);
    let lane = |name: &str, pick: fn(Span) -> f64| lane(&plan.policy, scale, deadline, name, pick);
    let lanes = if plan.schedule.is_random() {
        vec![
            lane("Longest waits", |span| span.max),
            lane("Mean waits", |span| span.mean),
            lane("Shortest waits", |span| span.min),
        ]
    } else {
        vec![lane("Every attempt fails", |span| span.max)]
    };
    Lanes {
        title: "Attempts and waits against the deadline".into(),
        key: "Blocks are attempts, and the line between them is waiting.".into(),
        lanes,
        ticks: scale.ticks(),
        limit: Some(Tick {
            at: scale.place(deadline),
            label: format!("Deadline {}", duration(deadline)),
        }),
    }
}

fn lane(policy: &Policy, scale: Scale, deadline: f64, name: &str, pick: fn(Span) -> f64) -> Lane {
    let (mut now, mut attempts) = (0.0, Vec::new());
    for (stage, end) in timeline(policy, pick) {
        if matches!(stage, Stage::Attempt(_)) {
            attempts.push((now, end));
        }
        now = end;
    }
    let in_time = attempts
        .iter()
        .filter(|&&(_, end)| end <= deadline || ties(end, deadline))
        .count();
    let label = format!(
        "{name}: {} in time",
        counted(in_time as u64, "attempt", "attempts")
    );
    let placed = attempts
        .iter()
        .map(|&(from, to)| (scale.place(from), scale.place(to)));
    Lane::new(
        label,
        scale.place(now),
        placed.filter(|&(from, _)| from < 1.0),
    )
}
