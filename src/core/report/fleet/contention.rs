//! Calls and completion time for each jitter, as clients are added.

use super::variants::{Base, Change};
use super::{premises, sentences};
use crate::core::fleet::Timeline;
use crate::core::fleet::contention::{self, Means};
use crate::core::forms::fleet::{Case, Followed};
use crate::core::policy::{Jitter, Policy};
use crate::core::report::Progress;
use crate::core::report::chart::{Axis, Chart, Point, Series, Shape, Unit};
use crate::core::report::{Block, Tone};
use crate::core::text::readable::{about, count, counted, round_step, typed_duration};

const SIZES: u32 = 5;
/// Means within so many standard errors of each other are a tie.
const TIE: f64 = 2.0;
const YOURS: &str = "Yours, as it is";

/// The first is no backoff. Of those that tie exactly, the last gives the timeline.
fn strategies(case: &Case) -> Vec<(&'static str, Policy)> {
    let own = (case.followed == Followed::Own).then(|| (YOURS, case.policy.clone()));
    contention::strategies(&case.policy)
        .into_iter()
        .chain(own)
        .collect()
}

pub(super) fn report(base: Base, clients: u32, progress: &mut Progress) -> Vec<Block> {
    let case = base.case;
    let strategies = strategies(case);
    let mut sizes: Vec<u32> = (1..=SIZES)
        .map(|part| (clients * part).div_ceil(SIZES))
        .collect();
    sizes.dedup();
    progress.expect(strategies.len() * sizes.len());
    let mut curve = |(name, policy): &(&'static str, Policy)| {
        let at = |&size: &u32| {
            progress.step();
            contention::run(policy, size, case.runs, case.seed, |_, _| {})
        };
        (*name, sizes.iter().map(at).collect::<Vec<Means>>())
    };
    let curves: Vec<(&str, Vec<Means>)> = strategies.iter().map(&mut curve).collect();
    let full_size: Vec<(&str, Means)> = curves
        .iter()
        .map(|(name, means)| (*name, means[sizes.len() - 1]))
        .collect();

    let calls = |means: Means| shown_calls(means.calls);
    let (fewest, fewest_names) = least(
        &full_size,
        |means| (means.calls, means.calls_error),
        shown_calls,
    );
    let (soonest, soonest_names) = least(
        &full_size,
        |means| (means.seconds, means.seconds_error),
        shown_time,
    );
    let (no_backoff, all) = (full_size[0], full_size.len());
    let against = if fewest_names.contains(&no_backoff.0) {
        String::new()
    } else {
        format!(", against {} with no backoff", calls(no_backoff.1))
    };
    let who = match fewest_names.len() {
        1 => format!("“{}” makes the fewest calls:", fewest.0),
        tied if tied == all => {
            "no strategy makes fewer calls than another: each makes about".into()
        }
        _ => format!("{} tie for the fewest calls: about", listed(&fewest_names)),
    };
    let headline = format!(
        "With {}, {who} {}{against}.",
        counted(clients, "client", "clients"),
        calls(fewest.1)
    );
    let who = match soonest_names.len() {
        1 => format!("“{}” finishes soonest,", soonest.0),
        tied if tied == all => "They all finish".into(),
        _ => format!("{} finish soonest,", listed(&soonest_names)),
    };
    let never_waits = case.policy.waits().take(3).all(|wait| wait.max() == 0.0);
    let why = if never_waits {
        "The policy never waits, so jitter has nothing to spread. "
    } else {
        ""
    };
    let detail = format!(
        "{why}{who} in {}. These are means of {}.",
        shown_time(soonest.1.seconds),
        counted(case.runs, "trial", "trials")
    );

    let chart = |title: &str, y: Axis, measure: fn(&Means) -> f64| {
        let series = |(ink, (name, means)): (u8, &(&str, Vec<Means>))| {
            let points = sizes
                .iter()
                .zip(means)
                .map(|(&size, means)| Point::at(size.into(), measure(means)));
            Series {
                label: (*name).into(),
                shape: Shape::Line,
                ink,
                points: points.collect(),
            }
        };
        let series = (0..).zip(&curves).map(series).collect();
        Block::Chart(Chart {
            title: title.into(),
            x: Axis::linear("Clients", Unit::Number),
            y,
            series,
            marks: Vec::new(),
        })
    };
    let head = ["Strategy", "Calls", "Completion time"]
        .map(String::from)
        .to_vec();
    let rows = full_size
        .iter()
        .map(|&(name, means)| vec![name.into(), calls(means), about(means.seconds, 3)]);
    let detail = sentences([premises::whose_policy(case), detail]);
    let mut blocks = vec![Block::answer(Tone::Plain, headline, detail)];
    blocks.extend(premises::other_policies(base));
    let is_a_gain = !fewest_names.contains(&YOURS) && fewest_names.len() < all;
    let fewest_calls = strategies
        .iter()
        .find(|(name, _)| is_a_gain && *name == fewest.0);
    blocks.extend(fewest_calls.and_then(|(name, policy)| offer(base, name, policy, clients)));
    blocks.extend([
        chart("Calls", Axis::linear("Writes", Unit::Number), |means| means.calls),
        chart("Completion time", Axis { log: true, ..Axis::linear("Time", Unit::Duration) }, |means| means.seconds),
        Block::Table("Calls and completion time".into(), [head].into_iter().chain(rows).collect()),
        Block::note("After AWS’s “Exponential Backoff and Jitter”. Clients never give up, each message takes about 10 ms, and the server cannot be overloaded, which makes retrying with no backoff look better than it is. As in that article, decorrelated waits start at half the first delay. The ranking changes with the number of clients."),
        Block::note(format!("The timeline is one trial of “{}”. No other strategy makes fewer calls.", fewest.0)),
    ]);
    blocks
}

/// The strategy with the least of a measure, and the names of all that tie for it, itself included.
/// `measure` gives a mean and its standard error.
fn least<'a>(
    strategies: &[(&'a str, Means)],
    measure: fn(&Means) -> (f64, f64),
    shown: fn(f64) -> String,
) -> ((&'a str, Means), Vec<&'a str>) {
    let best = *strategies
        .iter()
        .rev()
        .min_by(|a, b| measure(&a.1).0.total_cmp(&measure(&b.1).0))
        .unwrap_or(&strategies[0]);
    let (least, least_error) = measure(&best.1);
    let ties = |(_, means): &&(&str, Means)| {
        let (mean, error) = measure(means);
        shown(mean) == shown(least) || mean - least <= TIE * libm::hypot(error, least_error)
    };
    (
        best,
        strategies.iter().filter(ties).map(|tied| tied.0).collect(),
    )
}

fn shown_calls(calls: f64) -> String {
    count(calls.round() as u64)
}

fn shown_time(seconds: f64) -> String {
    about(seconds, 3)
}

/// `“Full”, “Equal” and “Decorrelated”`, of two names or more.
fn listed(names: &[&str]) -> String {
    let (first, last) = names.split_at(names.len() - 1);
    format!("“{}” and “{}”", first.join("”, “"), last[0])
}

/// A button that makes a strategy the user's policy, with the calls that the result makes.
fn offer(base: Base, name: &str, strategy: &Policy, clients: u32) -> Option<Block> {
    let first = typed_duration(strategy.curve.first());
    let change = match strategy.jitter {
        _ if *strategy == Policy::constant(0.0) => Change::of_policy(&[
            ("first", "0s"),
            ("jitter", "none"),
        ])
        .resetting(&["growth", "floor", "retry_after"]),
        Jitter::Decorrelated => Change::of_policy(&[("first", &first), ("jitter", "decorrelated")]),
        Jitter::FULL => Change::of_policy(&[("jitter", "full")]),
        Jitter::EQUAL => Change::of_policy(&[("jitter", "equal")]),
        _ => Change::of_policy(&[("jitter", "none")]),
    };
    let change = change.resetting(&["cap_at"]);
    let after = base.after(&change)?;
    let calls = contention::run(&after.policy, clients, after.runs, after.seed, |_, _| {}).calls;
    let promise = format!(
        "With this, your policy makes {} calls.",
        count(calls.round() as u64)
    );
    Some(base.offer(name, &change, &promise))
}

/// One trial of the strategy that makes the fewest calls. Each write is an attempt, and nothing queues.
pub(super) fn timeline(case: &Case, clients: u32, progress: &mut Progress) -> Timeline {
    let (strategies, seed) = (strategies(case), case.seed);
    let (mut policy, mut fewest) = (&case.policy, f64::INFINITY);
    progress.expect(strategies.len());
    for (_, strategy) in strategies.iter().rev() {
        let means = contention::run_within(strategy, clients, case.runs, seed, fewest, |_, _| {});
        if means.calls < fewest {
            (policy, fewest) = (strategy, means.calls);
        }
        progress.step();
    }
    let length = contention::run(policy, clients, 1, seed, |_, _| {}).seconds;
    let mut timeline = Timeline::new(length, round_step(length / 400.0));
    timeline.bins[0].requests = clients;
    contention::run(policy, clients, 1, seed, |time, won| {
        let index = timeline.index_at(time);
        timeline.bins[index].attempts += 1;
        timeline.bins[index].successes += u32::from(won);
    });
    timeline
}
