//! The percentiles of the total wait.

use super::Block;
use crate::core::analysis::odds::{Chance, Estimate, Odds, PERCENTILES};
use crate::core::schedule::Plan;
use crate::core::text::readable::{self, chance, count};

pub fn report(plan: &Plan) -> Vec<Block> {
    let Some(odds) = Odds::for_percentiles(&plan.policy) else {
        return Vec::new();
    };
    let estimates = PERCENTILES.map(|share| odds.percentile(share));
    let labels = ["Median total wait", "90th percentile", "99th percentile"];
    let figures = labels.into_iter().zip(estimates.map(read_estimate));
    let mut blocks = vec![Block::figures(
        [("Mean total wait", read_estimate(odds.mean()))]
            .into_iter()
            .chain(figures),
    )];
    let margins = estimates.iter().filter_map(|estimate| estimate.margin);
    let sampling = odds.paths().map(|paths| {
        let accuracy = match margins.fold(0.001, f64::max) {
            margin @ ..0.5 => format!("good to about {}%", readable::digits(margin * 100.0, 1)),
            _ => "only rough, since a few more clients could move one a long way".into(),
        };
        let paths = count(paths as u64);
        format!("Percentiles are from {paths} simulated clients, and {accuracy}.")
    });
    let notes: Vec<String> = [sampling, stay_at_cap(plan)]
        .into_iter()
        .flatten()
        .collect();
    blocks.extend((!notes.is_empty()).then(|| Block::note(notes.join(" "))));
    blocks
}

pub(super) fn read_estimate(estimate: Estimate) -> String {
    match estimate.margin {
        Some(_) => readable::about(estimate.seconds, estimate.digits()),
        None => readable::duration(estimate.seconds),
    }
}

/// How much decorrelated jitter dwells on the cap.
fn stay_at_cap(Plan { policy, schedule }: &Plan) -> Option<String> {
    let last = schedule.rows.last()?;
    let (share, cap) = (last.share_at_cap.filter(|&share| share > 0.0)?, policy.cap?);
    let again = 2.0 * cap / (3.0 * cap - policy.curve.first());
    Some(format!(
        "At retry {}, {} of waits are exactly the cap. After a capped wait, the next is capped too {} of the time.",
        count(last.retry.into()),
        chance(share),
        chance(again)
    ))
}

/// A chance, to the digits that its method earns.
pub(super) fn read_chance(known: Option<Chance>) -> String {
    let Some(Chance { value, is_sampled }) = known else {
        return "unknown".into();
    };
    match value {
        _ if !is_sampled || value == 0.0 || value == 1.0 => chance(value),
        _ => readable::sampled_chance(value),
    }
}
