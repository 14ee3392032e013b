//! A run over time, in the traffic and the units that were asked about.

use super::runs::{Row, Runs};
use crate::core::fleet::quota::Quota;
use crate::core::fleet::{Arrivals, Bin, Setup, Timeline};
use crate::core::report::Block;
use crate::core::report::chart::{Axis, Chart, Mark, Point, Series, Shape, Unit};
use crate::core::text::rate::Period;
use crate::core::text::readable::duration;

/// Past so many times the requests, attempts would flatten every other line.
const TALL: f64 = 12.0;
/// The axis goes so many times as high as the lines, so that the outage's label covers none of them.
const ROOM_FOR_A_LABEL: f64 = 1.25;
const LONGEST_IN_TITLE: usize = 45;

/// The load and the successes. Its title ends in the verdict's first words, since it is often seen alone.
pub(super) fn load(runs: &Runs, headline: &str) -> Chart {
    let (timeline, period) = (runs.timeline(), runs.period);
    let title = titled("Offered load and successes", "", headline);
    let mut lines = attempts_and_successes(timeline, period);
    if let Arrivals::Stream { .. } = runs.setup.arrivals {
        lines.push(rate(timeline, period, "New requests", 2, |bin| {
            bin.requests
        }));
    }
    let mut chart = chart(runs, &title, rate_axis(period), lines);
    if !runs.is_burst() {
        make_room_for(timeline, &mut chart);
    }
    chart.marks.extend(capacity_mark(runs.setup, period));
    chart
}

/// A title, and then `lead` and the first words of a verdict, if those are few.
pub(super) fn titled(title: &str, lead: &str, headline: &str) -> String {
    let in_brief = headline
        .split_once(": ")
        .map_or(headline, |(opening, _)| opening)
        .trim_end_matches('.');
    match in_brief.len() <= LONGEST_IN_TITLE {
        true => format!("{title} · {lead}{in_brief}"),
        false => title.into(),
    }
}

pub(super) fn capacity_mark(setup: &Setup, period: Period) -> Option<Mark> {
    let capacity = setup.server.capacity?;
    Some(Mark::level(
        format!("Capacity {}", period.amount(capacity, 6)),
        capacity * period.0,
    ))
}

pub(super) fn quota_mark(quota: &Quota, period: Period) -> Mark {
    Mark::level(
        format!("Quota {}", period.amount(quota.allowed(), 6)),
        quota.allowed() * period.0,
    )
}

pub(super) fn outage_mark(setup: &Setup, length: f64) -> Option<Mark> {
    let outage = setup.outage.filter(|outage| outage.start < length)?;
    Some(Mark::stretch(
        "Outage".into(),
        outage.start,
        outage.end.min(length),
    ))
}

/// `None` if nothing ever waits.
pub(super) fn queue(runs: &Runs) -> Option<Chart> {
    let line = || vec![line(runs.timeline(), "Queue", 1, 1.0, |bin| bin.queue)];
    (runs.timeline().most(|bin| bin.queue) > 0).then(|| {
        chart(
            runs,
            "The server’s queue",
            Axis::linear("Waiting", Unit::Number),
            line(),
        )
    })
}

/// Each variant's retries, on one scale.
pub(super) fn waves(variants: &[Row]) -> Block {
    let top = variants
        .iter()
        .map(|row| row.runs.timeline().most(|bin| bin.retries))
        .max();
    let one = |Row { variant, runs }: &Row| {
        let label = format!("Retries in each {}", duration(runs.timeline().width));
        let y = Axis {
            reach: top.unwrap_or(0).into(),
            ..Axis::linear(&label, Unit::Number)
        };
        chart(
            runs,
            &variant.name,
            y,
            vec![line(runs.timeline(), "Retries", 0, 1.0, |bin| bin.retries)],
        )
    };
    Block::Charts(variants.iter().map(one).collect())
}

pub(super) fn attempts_and_successes(timeline: &Timeline, period: Period) -> Vec<Series> {
    vec![
        rate(timeline, period, "Attempts", 0, |bin| bin.attempts),
        rate(timeline, period, "Successes", 3, |bin| bin.successes),
    ]
}

/// Changes to a log scale if the attempts call for one.
pub(super) fn make_room_for(timeline: &Timeline, chart: &mut Chart) {
    let is_tall = f64::from(timeline.most(|bin| bin.attempts))
        > TALL * f64::from(timeline.most(|bin| bin.requests));
    if is_tall && !chart.y.log {
        chart.y.log = true;
        chart.y.label += ", with 0 drawn at the bottom";
    }
}

pub(super) fn rate_axis(period: Period) -> Axis {
    Axis::linear(&format!("How many {}", period.words()), Unit::Number)
}

pub(super) fn over_time(title: &str, y: Axis, series: Vec<Series>) -> Chart {
    Chart {
        title: title.into(),
        x: Axis::linear("Time", Unit::Duration),
        y,
        series,
        marks: Vec::new(),
    }
}

fn rate(
    timeline: &Timeline,
    period: Period,
    label: &str,
    ink: u8,
    count: fn(&Bin) -> u32,
) -> Series {
    line(timeline, label, ink, period.0 / timeline.width, count)
}

fn line(timeline: &Timeline, label: &str, ink: u8, scale: f64, count: fn(&Bin) -> u32) -> Series {
    let scale = scale * f64::from(timeline.stands_for);
    let point = |(place, bin): (usize, &Bin)| {
        Point::at(place as f64 * timeline.width, scale * f64::from(count(bin)))
    };
    Series {
        label: label.into(),
        shape: Shape::Line,
        ink,
        points: timeline
            .whole_bins()
            .iter()
            .enumerate()
            .map(point)
            .collect(),
    }
}

fn chart(runs: &Runs, title: &str, y: Axis, series: Vec<Series>) -> Chart {
    let outage = outage_mark(runs.setup, runs.all[0].length);
    let top = series
        .iter()
        .flat_map(|series| &series.points)
        .map(|point| point.max)
        .fold(y.reach, f64::max);
    let reach = if outage.is_some() {
        ROOM_FOR_A_LABEL * top
    } else {
        y.reach
    };
    Chart {
        marks: Vec::from_iter(outage),
        ..over_time(title, Axis { reach, ..y }, series)
    }
}
