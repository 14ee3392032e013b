//! The picture of attempts and waits against a deadline.

use super::chart::{Axis, Scale, Tick, Unit};
use super::{Lane, Lanes};
use crate::core::analysis::deadline::{Fit, counted_attempt};
use crate::core::analysis::timeline::{self, Stage, Timeline};
use crate::core::float::at_most;
use crate::core::policy::Policy;
use crate::core::schedule::Span;
use crate::core::text::readable::{counted, duration};

pub(super) fn lanes(policy: &Policy, fit: &Fit, deadline: f64) -> Lanes {
    // Far past the deadline there is nothing more to learn.
    let worst = fit.worst_elapsed.unwrap_or(f64::INFINITY);
    let end = worst.clamp(deadline, 3.0 * deadline);
    let scale = Scale::fitting(&Axis::linear("Elapsed", Unit::Duration), &[end]);
    let along = |name: &str, pick: fn(Span) -> f64| {
        let stages = timeline::along(policy, counted_attempt(policy), pick);
        lane(&stages, scale, deadline, name)
    };
    let worst = if fit.attempts_unbounded {
        "Longest waits"
    } else {
        "Worst case"
    };
    let mut lanes = vec![lane(&fit.worst, scale, deadline, worst)];
    if policy.unknown_after().is_some() && !fit.is_tight {
        lanes = vec![along("At the soonest", |span| span.min)];
    } else if policy.is_random() {
        lanes.push(along("Mean waits", |span| span.mean));
        lanes.push(along("Shortest waits", |span| span.min));
    } else if fit.is_limited && policy.timeout.is_some() {
        lanes.push(along("Every attempt times out", |span| span.max));
    }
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

fn lane(stages: &Timeline, scale: Scale, deadline: f64, name: &str) -> Lane {
    let (mut now, mut attempts) = (0.0, Vec::new());
    for &(stage, end) in stages {
        if matches!(stage, Stage::Attempt(_)) {
            attempts.push((now, end));
        }
        now = end;
    }
    let in_time = attempts.iter().filter(|&&(_, end)| at_most(end, deadline));
    let label = format!(
        "{name}: {} before the deadline",
        counted(in_time.count() as u64, "attempt", "attempts")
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
