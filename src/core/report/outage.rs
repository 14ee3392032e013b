//! Whether a policy outlasts an outage.

use super::chart::{Axis, Chart, Mark, Point, Series, Shape, Unit};
use super::odds::read_chance;
use super::{Block, Tone};
use crate::core::analysis::odds::Odds;
use crate::core::analysis::outage::{chance, retries_for_chance, retries_needed};
use crate::core::form::questions::Outage;
use crate::core::plan::Plan;
use crate::core::policy::MAX_RETRIES;
use crate::core::text::readable::{self, count, duration, percent, retries_and_attempts};

const CURVE_POINTS: u32 = 100;

pub fn report(Plan { policy, schedule }: &Plan, outage: Option<Outage>) -> Vec<Block> {
    let Some(Outage {
        seconds,
        wanted_chance,
    }) = outage
    else {
        return vec![Block::note(
            "Type how long the service is down, to see whether a retry lands after it.",
        )];
    };
    let odds = Odds::of_total_wait(policy);
    let is_sampled = odds.as_ref().is_some_and(|odds| odds.paths().is_some());
    let outlasts = chance(policy, odds.as_ref(), seconds);
    let read = |chance: Option<f64>| {
        chance.map_or("unknown".into(), |chance| read_chance(chance, is_sampled))
    };

    let length = duration(seconds);
    let headline = match outlasts {
        Some(1.0) => format!("Outlasts an outage of {length}."),
        Some(0.0) => format!("Gives up before an outage of {length} ends."),
        Some(_) => format!(
            "The chance of outlasting an outage of {length} is {}.",
            read(outlasts)
        ),
        None => format!(
            "Cannot tell: it is still retrying after {}.",
            readable::retries(MAX_RETRIES)
        ),
    };
    let certain = retries_needed(policy, seconds);
    let is_random = policy
        .waits()
        .take(MAX_RETRIES as usize)
        .any(|wait| wait.min() < wait.max());
    let likely = is_random
        .then(|| retries_for_chance(policy, seconds, wanted_chance))
        .flatten();
    let wanted = percent(wanted_chance);
    let mut detail = match (certain, likely) {
        (Some(certain), _) => format!("It takes {}, to be certain.", retries_and_attempts(certain)),
        (None, Some(_)) => "No count is certain to.".into(),
        (None, None) if policy.time_limit.is_some() => {
            "No count is enough: its own time limit has to be longer.".into()
        }
        (None, None) => "No count up to 10,000 is enough. Lengthen the waits.".into(),
    };
    detail.extend(likely.map(|likely| {
        format!(
            " For a {wanted} chance it takes {}.",
            retries_and_attempts(likely)
        )
    }));

    let for_chance = format!("Retries for {wanted}");
    let mut figures = vec![
        ("Chance of outlasting", read(outlasts)),
        (
            "Chance of giving up first",
            read(outlasts.map(|chance| 1.0 - chance)),
        ),
        (
            "Retries to be certain",
            certain.map_or("none".into(), |retries| count(retries.into())),
        ),
    ];
    figures.extend(likely.map(|retries| (for_chance.as_str(), count(retries.into()))));

    let tone = Tone::of(outlasts.is_some_and(|chance| chance >= wanted_chance));
    let mut blocks = vec![Block::answer(tone, headline, detail)];
    blocks.extend(
        odds.zip(schedule.total)
            .map(|(odds, _)| Block::Chart(curve(&odds, seconds))),
    );
    blocks.push(Block::figures(figures));
    blocks.push(Block::note("Failures are taken to be instant, which is the worst case here. A retry that lands exactly on the end counts."));
    blocks
}

fn curve(odds: &Odds, outage: f64) -> Chart {
    let (median, far) = (odds.percentile(0.5).seconds, odds.percentile(0.999).seconds);
    let end = 1.15 * far.max(outage).min(f64::MAX / 2.0);
    let mut lengths: Vec<f64> = (0..=CURVE_POINTS)
        .map(|k| end * (f64::from(k) / f64::from(CURVE_POINTS)))
        .collect();
    // Without jitter the curve is one step, just after the median.
    lengths.extend([outage, median, median + end * 1e-4]);
    lengths.sort_by(f64::total_cmp);
    lengths.dedup();
    Chart {
        title: "The chance of outlasting an outage, by its length".into(),
        x: Axis::linear("Outage", Unit::Duration),
        y: Axis::linear("Chance", Unit::Chance),
        series: vec![Series {
            label: "Outlasts it".into(),
            shape: Shape::Line,
            ink: 0,
            points: lengths
                .into_iter()
                .map(|length| Point::at(length, odds.reaches(length)))
                .collect(),
        }],
        marks: vec![Mark::stretch(duration(outage), outage, outage)],
    }
}
