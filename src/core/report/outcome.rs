//! What real traffic sees under a policy.

use super::chart::{Axis, Chart, Point, Series, Shape, Unit};
use super::{Block, Tone};

use crate::core::analysis::outcome::{
    Call, LEAST_RESOLVED, MOST_FOLLOWED, Outcome, Unknown, usual_retries,
};
use crate::core::analysis::solve::{self, Dial};
use crate::core::float::significant;
use crate::core::forms::Inputs;
use crate::core::forms::knob::Knob;
use crate::core::forms::policy::Origin;
use crate::core::policy::{MAX_RETRIES, Overrun, Policy};
use crate::core::text::readable::{self, count, digits, duration, large, percent};

/// One request in so many is slower than each point of the chart.
const TAIL: [f64; 12] = [
    2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1e3, 2e3, 5e3, 1e4,
];
const LINEAR_RANGE: f64 = 100.0;
/// A timeout at the p99 cuts off this share of calls.
const USUAL_CUT: f64 = 0.01;

/// A policy by its name, and what comes of it.
pub(super) struct Column {
    pub name: String,
    pub outcome: Result<Outcome, Unknown>,
}

pub fn report(
    policy: &Policy,
    inputs: &Inputs,
    call: Option<Call>,
    deadline: Option<f64>,
) -> Vec<Block> {
    let Some(call) = call else {
        return vec![Block::note(
            "Type the call’s typical time above, to see how many requests fail and how long they take.",
        )];
    };
    let outcome = match Outcome::of(policy, &call, deadline) {
        Ok(outcome) => outcome,
        Err(why) => {
            return vec![Block::answer(
                Tone::Plain,
                "Cannot tell what callers see.",
                why_unknown(why),
            )];
        }
    };
    let mut blocks = vec![verdict(policy, &call, &outcome)];
    blocks.extend(
        cut_off(policy, &call).map(|(headline, detail)| Block::answer(Tone::Bad, headline, detail)),
    );
    let mut columns = vec![Column {
        name: "Your policy".into(),
        outcome: Ok(outcome),
    }];
    columns.extend(
        neighbours(policy, inputs)
            .into_iter()
            .map(|(retries, policy)| Column {
                name: if retries == 0 {
                    "No retries".into()
                } else {
                    readable::retries(retries)
                },
                outcome: Outcome::of(&policy, &call, deadline),
            }),
    );
    blocks.extend([
        chart(&columns),
        table("With fewer or more retries", &columns),
        Block::note(assumptions(policy, &call, deadline)),
    ]);
    blocks
}

/// The same settings with no retries, one fewer and one more, as far as the form can have those.
fn neighbours(policy: &Policy, inputs: &Inputs) -> Vec<(u32, Policy)> {
    let origin = Origin::of(inputs).ok();
    let knob = origin
        .as_ref()
        .and_then(|origin| Knob::of(origin, solve::Unknown::Retries));
    let own = policy
        .retries
        .filter(|&retries| retries < MAX_RETRIES && !policy.outlives_count());
    let counts = own
        .into_iter()
        .flat_map(|own| [own.saturating_sub(1), own + 1]);
    let others = counts.filter(|&retries| retries > 0).filter_map(|retries| {
        let other = knob.as_ref()?.policy_at(retries.into())?;
        (other.retries == Some(retries)).then_some((retries, other))
    });
    let single = Policy::constant(0.0).retrying(0).timing_out(
        Some(policy.longest_attempt().min(policy.attempts_end())).filter(|cut| cut.is_finite()),
    );
    let none = (policy.retries != Some(0) || policy.heeds_retry_after()).then_some((0, single));
    none.into_iter().chain(others).collect()
}

fn verdict(policy: &Policy, call: &Call, outcome: &Outcome) -> Block {
    let about = if outcome.is_sampled { "About " } else { "" };
    let headline = match outcome.p_failure {
        _ if outcome.never_fails && call.error_rate > 0.0 => {
            "No request fails in the end, since it never gives up.".into()
        }
        _ if outcome.never_fails => "No request fails.".into(),
        ..LEAST_RESOLVED => format!(
            "Fewer than 1 request in {} fails in the end.",
            large(LEAST_RESOLVED.recip(), 1)
        ),
        ..0.1 => format!(
            "{about}1 request in {} fails in the end.",
            large(outcome.p_failure.recip(), 2)
        ),
        ..0.9995 => format!(
            "{about}{} of requests fail in the end.",
            one_in(outcome.p_failure)
        ),
        _ => "All requests fail in the end, or nearly all.".into(),
    };
    let [typical, slow] = [0.5, 0.99].map(|share| time(outcome.percentile(share)));
    let usual = usual_retries(policy, call).map_or(String::new(), |retries| {
        format!(
            " If every call fails after the typical time, its time limit leaves room for {}.",
            readable::retries(retries)
        )
    });
    let detail = format!(
        "That is if {} of calls fail, independently of each other. Half of the requests are over within {typical}, and 99 in 100 within {slow}.{usual}",
        percent(significant(call.error_rate, 6))
    );
    Block::answer(Tone::Plain, headline, detail)
}

/// Says so if the timeout ends more calls than one at the p99 would, or causes most of the failures.
fn cut_off(policy: &Policy, call: &Call) -> Option<(String, String)> {
    let timeout = policy.timeout?;
    let share = call.share_over(timeout);
    let is_harmful =
        share > 1.05 * USUAL_CUT || (share > call.error_rate && share > USUAL_CUT / 10.0);
    let (advice, least) = match call.is_constant() {
        true => ("the typical time", call.latency),
        false => ("twice the p99", 2.0 * call.p99),
    };
    is_harmful.then(|| {
        (
            format!("The timeout of {} cuts off healthy calls: {}.", duration(timeout), one_in(share)),
            format!("Each of those counts as a failure. A timeout of {advice}, {}, cuts off far fewer.", duration(least)),
        )
    }).filter(|_| timeout < least)
}

fn assumptions(policy: &Policy, call: &Call, deadline: Option<f64>) -> String {
    let sentences = [
        Some(
            "Real failures come in bursts, and then retries fail together. The outage that you want to outlast covers those.",
        ),
        Some(match call.is_constant() {
            true => "Every call takes the typical time, whether or not it fails.",
            false => "A call’s time is lognormal, whether or not it fails.",
        }),
        Some("The times are those of all requests, up to the answer or the giving up."),
        deadline.map(|_| "A request that is still going at the deadline has failed."),
        policy
            .overruns()
            .any(Overrun::is_of_timeout)
            .then_some("The timeout is taken to end the whole call."),
        policy
            .overruns()
            .any(|cause| cause == Overrun::LateStart)
            .then_some("The time that a retry takes to be picked up is not counted."),
    ];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn why_unknown(why: Unknown) -> String {
    match why {
        Unknown::Waits => "Some requests reach retries whose waits are not known.".into(),
        Unknown::TooManyRetries => format!(
            "Nearly every call fails, so requests go on past the {} retries that are followed here.",
            count(MOST_FOLLOWED.into())
        ),
    }
}

/// A share as `1 in 8,000`, or as a percentage where it is large.
pub(super) fn one_in(share: f64) -> String {
    match share {
        ..LEAST_RESOLVED => format!("under 1 in {}", large(LEAST_RESOLVED.recip(), 1)),
        ..0.1 => format!("1 in {}", large(share.recip(), 2)),
        ..0.9995 | 1.0 => percent(significant(share, 3)),
        _ => "nearly 100%".into(),
    }
}

pub(super) fn failing(outcome: &Outcome) -> String {
    if outcome.never_fails {
        "0%".into()
    } else {
        one_in(outcome.p_failure)
    }
}

fn time(seconds: f64) -> String {
    if seconds < 1e100 {
        duration(significant(seconds, 3))
    } else {
        "no end in sight".into()
    }
}

/// A row of a table: its label, and its cell for one outcome.
type Figure = (&'static str, fn(&Outcome) -> String);

pub(super) const FIGURES: [Figure; 5] = [
    ("Requests that fail", failing),
    ("Caller’s p50", |outcome| time(outcome.percentile(0.5))),
    ("Caller’s p99", |outcome| time(outcome.percentile(0.99))),
    ("Caller’s p99.9", |outcome| {
        time(outcome.percentile(0.999))
    }),
    ("Extra calls", |outcome| {
        match 100.0 * (outcome.mean_attempts - 1.0) {
            ..0.001 => "0%".into(),
            more => digits(more, 2 + usize::from(more >= 100.0)) + "%",
        }
    }),
];

pub(super) fn cell(outcome: &Result<Outcome, Unknown>, (_, read): Figure) -> String {
    match outcome
        .as_ref()
        .map(|outcome| (outcome.is_sampled, read(outcome)))
    {
        Ok((true, text)) if text.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("about {text}")
        }
        Ok((_, text)) => text,
        Err(_) => "unknown".into(),
    }
}

pub(super) fn table(caption: &str, columns: &[Column]) -> Block {
    Block::Table(caption.into(), rows(columns))
}

pub(super) fn rows(columns: &[Column]) -> Vec<Vec<String>> {
    let row = |label: &str, cell: &dyn Fn(&Column) -> String| -> Vec<String> {
        [label.into()]
            .into_iter()
            .chain(columns.iter().map(cell))
            .collect()
    };
    let figures = FIGURES.map(|figure| row(figure.0, &|column| cell(&column.outcome, figure)));
    [row("Figure", &|column| column.name.clone())]
        .into_iter()
        .chain(figures)
        .collect()
}

fn chart(columns: &[Column]) -> Block {
    let series = |(ink, column): (u8, &Column)| {
        let outcome = column.outcome.as_ref().ok()?;
        let points = TAIL.map(|one_in| Point::at(one_in, outcome.percentile(1.0 - one_in.recip())));
        Some(Series {
            label: column.name.clone(),
            shape: Shape::Line,
            ink,
            points: points
                .into_iter()
                .filter(|point| point.max < 1e100)
                .collect(),
        })
    };
    let series: Vec<Series> = (0..).zip(columns).filter_map(series).collect();
    let times = || {
        series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point.max)
    };
    let log = times().fold(0.0, f64::max) > LINEAR_RANGE * times().fold(f64::INFINITY, f64::min);
    Block::Chart(Chart {
        title: "How long the slowest requests take".into(),
        x: Axis {
            log: true,
            ..Axis::linear("The slowest 1 in this many requests", Unit::Number)
        },
        y: Axis {
            log,
            ..Axis::linear("Time", Unit::Duration)
        },
        series,
        marks: Vec::new(),
    })
}
