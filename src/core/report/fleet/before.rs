//! A pinned run beside the present one: what changed, and both on one chart.

use super::runs::Runs;
use super::variants::Base;
use super::{charts, premises, quota, verdict};
use crate::core::fleet::{Layer, Timeline};
use crate::core::forms::fleet::{Case, Model, before};
use crate::core::forms::layers::unnamed;
use crate::core::forms::{Field, Inputs};
use crate::core::report::chart::{Chart, Mark, Point, Series};
use crate::core::report::{Answer, Block, Progress};

const MOST_CHANGES_NAMED: usize = 8;
/// For the pinned run's attempts and successes.
const INKS: [u8; 2] = [1, 4];

/// What the pinned state came to.
pub(super) struct Pinned {
    headline: String,
    /// `None` if it could not be run.
    run: Option<Run>,
    changes: Vec<String>,
}

struct Run {
    timeline: Timeline,
    marks: Vec<Mark>,
}

impl Pinned {
    pub(super) fn of(Base { case: now, inputs }: Base) -> Option<Self> {
        let pinned = before::pinned(inputs)?;
        let reading = before::reading(&pinned);
        let run = |base: Base| {
            let mut ignore = |_| {};
            match &base.case.model {
                _ if premises::unknown_waits(base).is_some() => None,
                Model::Queue(setup) => {
                    let runs = Runs::of(setup, base.case, &mut Progress::new(&mut ignore));
                    let timeline = runs.timeline_drawn_out();
                    let marks = [
                        charts::outage_mark(setup, timeline.length),
                        charts::capacity_mark(setup, now.period),
                    ];
                    Some((
                        verdict::of(&runs).headline,
                        Run {
                            timeline,
                            marks: marks.into_iter().flatten().collect(),
                        },
                    ))
                }
                Model::Quota(own) => quota::in_brief(base, own).map(|(headline, timeline)| {
                    (
                        headline,
                        Run {
                            timeline,
                            marks: vec![charts::quota_mark(own, now.period)],
                        },
                    )
                }),
                Model::Contention { .. } => None,
            }
        };
        let (headline, run) = reading
            .value
            .as_ref()
            .and_then(|case| {
                run(Base {
                    case,
                    inputs: &pinned,
                })
            })
            .unzip();
        Some(Self {
            headline: headline.unwrap_or("The pinned settings cannot be run.".into()),
            run,
            changes: changes(&reading.fields, &before::reading(inputs).fields, now),
        })
    }
}

/// Adds the pinned run to the chart of the present one, whose first two lines are its attempts and successes.
pub(super) fn drawn_on(
    mut chart: Chart,
    pinned: Option<&Pinned>,
    headline: &str,
    base: Base,
) -> Chart {
    let Some(Pinned {
        run: Some(Run { timeline, marks }),
        headline: earlier_headline,
        ..
    }) = pinned
    else {
        return chart;
    };
    chart.series.truncate(INKS.len());
    chart
        .series
        .iter_mut()
        .for_each(|series| series.label += " now");
    let earlier = charts::attempts_and_successes(timeline, base.case.period)
        .into_iter()
        .zip(INKS);
    chart.series.extend(earlier.map(|(series, ink)| Series {
        label: series.label.clone() + " before",
        ink,
        ..series
    }));
    let step = |series: &Series| series.points.get(1).map_or(0.0, |second| second.x);
    let widest = chart.series.iter().map(step).fold(0.0, f64::max);
    for series in &mut chart.series {
        series.points = averaged(&series.points, step(series), widest);
    }
    charts::make_room_for(timeline, &mut chart);
    chart.marks = merged(&chart.marks, marks);
    let title = charts::titled("Before and after", "Before: ", earlier_headline);
    chart.title = charts::titled(&title, "Now: ", headline);
    chart
}

/// A mark that only one run has says which. The pinned run's outage is drawn as its two ends, so that the shading is the present one's.
fn merged(now: &[Mark], before: &[Mark]) -> Vec<Mark> {
    let named = |mark: &Mark, when: &str| Mark {
        label: format!("{} {when}", mark.label),
        ..mark.clone()
    };
    let present = now.iter().map(|mark| {
        if before.contains(mark) {
            mark.clone()
        } else {
            named(mark, "now")
        }
    });
    let earlier = before
        .iter()
        .filter(|mark| !now.contains(mark))
        .flat_map(|mark| match mark.is_level {
            true => vec![named(mark, "before")],
            false => vec![
                Mark::stretch(String::new(), mark.from, mark.from),
                Mark {
                    from: mark.to,
                    ..named(mark, "ended before")
                },
            ],
        });
    present.chain(earlier).collect()
}

/// The sentence on what changed, and the buttons that pin and unpin.
pub(super) fn blocks(pinned: Option<&Pinned>, headline: &str, inputs: &Inputs) -> Vec<Block> {
    let pin = |label: &str| Block::Action(label.into(), before::pinning(inputs));
    let Some(Pinned {
        headline: earlier,
        changes,
        ..
    }) = pinned
    else {
        return vec![pin("Pin as before")];
    };
    if changes.is_empty() {
        let answer = Answer {
            headline: "This run is pinned as “before”.".into(),
            detail: "Change a setting or apply a remedy, and both runs are drawn on the chart."
                .into(),
        };
        return vec![Block::Offer(answer, "Unpin".into(), before::unpinning())];
    }
    let rest = match changes.len().saturating_sub(MOST_CHANGES_NAMED) {
        0 => String::new(),
        rest => format!("; and {rest} more"),
    };
    let answer = Answer {
        headline: format!("Before: {earlier} Now: {headline}"),
        detail: format!(
            "What changed: {}{rest}.",
            changes[..changes.len().min(MOST_CHANGES_NAMED)].join("; ")
        ),
    };
    vec![
        Block::Offer(answer, "Unpin".into(), before::unpinning()),
        pin("Pin this run as before"),
    ]
}

/// A field that only one side has counts if it is not at its default.
fn changes(before: &[Field], now: &[Field], case: &Case) -> Vec<String> {
    let layers = match &case.model {
        Model::Queue(setup) => &setup.layers[..],
        _ => &[],
    };
    let label = |field: &Field| {
        let named = |(index, layer): (usize, &Layer)| {
            Some(format!(
                "{} ({})",
                field
                    .label
                    .strip_suffix(&format!(" ({})", unnamed(index)))?,
                layer.name
            ))
        };
        layers
            .iter()
            .enumerate()
            .find_map(named)
            .unwrap_or_else(|| field.label.clone())
    };
    let shown = |field: &Field| match field.shown_choice().trim() {
        "" => "empty".to_owned(),
        text => format!("“{text}”"),
    };
    let changed = |field: &Field| match before.iter().find(|old| old.key == field.key) {
        Some(old) => (old.text != field.text)
            .then(|| format!("{} from {} to {}", label(field), shown(old), shown(field))),
        None => (field.text != field.default)
            .then(|| format!("{} is now {}", label(field), shown(field))),
    };
    let is_gone =
        |old: &&Field| old.text != old.default && now.iter().all(|field| field.key != old.key);
    let gone = before
        .iter()
        .filter(is_gone)
        .map(|old| format!("{} was {}", label(old), shown(old)));
    now.iter().filter_map(changed).chain(gone).collect()
}

/// Points a `step` apart, as means over whole stretches of `width`. Spikes in narrow bins would
/// otherwise look taller than the same spikes in wide ones.
fn averaged(points: &[Point], step: f64, width: f64) -> Vec<Point> {
    if step == 0.0 || step == width {
        return points.into();
    }
    let mean = |place: usize| {
        let (from, to) = (place as f64 * width, (place + 1) as f64 * width);
        let within = points[(from / step) as usize..]
            .iter()
            .take_while(|point| point.x < to);
        let area: f64 = within
            .map(|point| point.mean * ((point.x + step).min(to) - point.x.max(from)))
            .sum();
        Point::at(from, area / width)
    };
    (0..(points.len() as f64 * step / width) as usize)
        .map(mean)
        .collect()
}
