//! Traffic of any size: a share of it behaves as the whole does.

use std::mem::discriminant;

use backoff_planner::internals::fleet::{Bin, Fate, Runner, Settled};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::{Block, Tone};
use backoff_planner::internals::text::rate;
use proptest::prelude::*;
use proptest::sample::select;

use crate::fleet::setup;
use crate::fleet_verdicts::verdict;
use crate::support::{assert_near, assert_says, file_of, report_of, seeded};

const STACK: &str =
    "policy=layers&first=0.1&retries=2&jitter=full&l1.timeout=20&l2.timeout=4&l3.timeout=1";

#[test]
fn rates_are_read_as_people_write_them() {
    for (text, per_second) in [
        ("4k", 4000.0),
        ("1,000", 1000.0),
        ("1,500", 1500.0),
        ("1,5", 1.5),
        ("1.500", 1.5),
        ("0.01", 0.01),
        ("1 000 000", 1e6),
        ("1.25M", 1.25e6),
        ("600/min", 10.0),
        ("600 / m", 10.0),
        ("50 rps", 50.0),
        ("50RPS", 50.0),
        ("120 rpm", 2.0),
        ("4K req/s", 4000.0),
        ("7,200 requests per hour", 2.0),
        ("100/10s", 10.0),
        ("864k a day", 10.0),
        ("2 million per second", 2e6),
        ("30 per second", 30.0),
        ("1e3/sec", 1000.0),
    ] {
        assert_eq!(
            rate::read(text).map(|rate| rate.per_second()),
            Ok(per_second),
            "{text}"
        );
    }
    for (text, why) in [
        ("fast", "Not a rate"),
        ("5ms", "Not a rate"),
        ("5/0s", "Not a rate"),
        ("-5", "negative"),
        ("11M", "10 million a second"),
        ("1,500k", "1500"),
    ] {
        assert_says(&rate::read(text).unwrap_err().to_string(), why);
    }
}

#[test]
fn a_verdict_is_in_the_users_own_traffic_and_units() {
    for (traffic, load, rest) in [
        (
            "load=4k&capacity=5000",
            4000.0,
            "attempts a second against a capacity of 5,000.",
        ),
        (
            "load=1M&capacity=1.25M",
            1e6,
            "attempts a second against a capacity of 1,250,000.",
        ),
        (
            "load=1M&capacity=300",
            1e6,
            "attempts a second against a capacity of 300.",
        ),
        (
            "load=240k/min&capacity=5000",
            240_000.0,
            "attempts a minute against a capacity of 300,000.",
        ),
    ] {
        let (_, answer) = verdict(&format!("{STACK}&{traffic}&down_for=2min&seeds=1"));
        let (attempts, words) = answer
            .headline
            .strip_prefix("Never recovers: ")
            .unwrap()
            .split_once(' ')
            .unwrap();
        assert_eq!(words, rest);
        // Every request makes 3 × 3 × 3 attempts.
        assert_near(
            attempts.replace(',', "").parse().unwrap(),
            27.0 * load,
            0.05,
        );
        assert_says(&answer.detail, "was simulated");
    }
    // An outage leaves 120 s of requests, and a quarter of the load is to spare.
    let (tone, answer) =
        verdict("policy=mine&retries=0&load=1M&capacity=1.25M&down_for=2min&seeds=1");
    assert_eq!(tone, Tone::Good);
    assert!(
        ["7 min 55 s", "8 min"]
            .iter()
            .any(|time| answer.headline.contains(time)),
        "{answer:?}"
    );
    assert_eq!(verdict("load=0.01&depth=6").0, Tone::Good);
}

#[test]
fn a_run_is_not_stopped_while_its_attempts_still_climb() {
    let stack = "policy=layers&retries=2&l1.timeout=30&l2.timeout=10&l3.timeout=2";
    let (_, answer) = verdict(&format!(
        "{stack}&load=4k&capacity=5k&down_for=2min&down_mode=reject&seeds=1"
    ));
    // 27 attempts for each of 4,000 requests.
    assert_says(&answer.headline, "Never recovers: 110,000 attempts");
}

#[test]
fn an_answer_that_takes_exactly_the_timeout_is_in_time() {
    for drop in ["nothing", "hopeless"] {
        let (_, answer) = verdict(&format!("load=0.01&capacity=1&drop={drop}"));
        assert_says(&answer.headline, "Recovers");
        assert!(
            !answer.detail.contains("time out even with no queue"),
            "{answer:?}"
        );
    }
}

#[test]
fn an_overload_that_ebbs_for_hours_is_not_called_final() {
    // Retries for callers that have left keep it overloaded. A run of three hours shows them falling all the while.
    let (_, answer) =
        verdict("policy=layers&l1.timeout=10&load=4k&capacity=5k&down_for=2min&queue=2500&seeds=1");
    assert_says(&answer.headline, "Cannot tell");
    assert_says(&answer.headline, "still working off its backlog");
}

#[test]
fn a_stack_that_is_too_heavy_is_judged_by_a_part_that_already_collapses() {
    let timeouts =
        "l1.timeout=30&l2.timeout=10&l3.timeout=5&l4.timeout=3&l5.timeout=2&l6.timeout=1";
    let (_, answer) = verdict(&format!(
        "policy=layers&layers=6&{timeouts}&load=4k&capacity=5k&down_for=2min&seeds=2"
    ));
    assert_says(&answer.headline, "Never recovers: at least ");
    assert_says(
        &answer.detail,
        "leave out the retries of layer 1, layer 2, layer 3 and layer 4",
    );
}

#[test]
fn near_the_tipping_point_it_could_go_either_way() {
    // Two attempts for each request tip it at half the capacity.
    for (load, is_near) in [
        ("450k", false),
        ("495k", true),
        ("505k", true),
        ("550k", false),
    ] {
        let (tone, answer) = verdict(&format!("load={load}&capacity=1M&seeds=1"));
        assert_eq!(
            answer.headline.contains("could go either way"),
            is_near,
            "{answer:?}"
        );
        assert_eq!(tone == Tone::Good, load == "450k");
    }
}

#[test]
fn a_run_that_ends_within_a_bin_draws_no_fall() {
    for link in [
        "load=4k&capacity=5k&down_for=2min&bin=7s",
        "duration=100&bin=30s",
    ] {
        let chart = report_of(Job::Fleet, &format!("{link}&seeds=1"))
            .into_iter()
            .find_map(|block| match block {
                Block::Chart(chart) => Some(chart),
                _ => None,
            });
        let (load, last) = (
            setup(link).final_load(),
            *chart.unwrap().series[0].points.last().unwrap(),
        );
        assert_near(last.mean, 2.0 * load, 0.05);
    }
    let timeline = file_of(Job::Timeline, "load=4k&capacity=5k&down_for=2min&bin=7s");
    assert_near(
        timeline
            .lines()
            .last()
            .unwrap()
            .split(',')
            .nth(1)
            .unwrap()
            .parse()
            .unwrap(),
        28_000.0,
        0.02,
    );
}

/// A second, over the first minute.
fn early_rate(run: &Settled, count: fn(&Bin) -> u32) -> f64 {
    let timeline = &run.outcome.timeline;
    let bins = &timeline.bins[..(60.0 / timeline.width) as usize];
    bins.iter().map(|bin| f64::from(count(bin))).sum::<f64>() * f64::from(timeline.stands_for)
        / 60.0
}

fn any_heavy_stream() -> impl Strategy<Value = String> {
    let pick = |options: &'static [&'static str]| select(options);
    (
        pick(&["policy=mine&retries=0", "policy=scenario", "policy=mine&retries=2&jitter=full", "policy=mine&retries=4&first=0.1&timeout=3", "policy=layers&layers=2&retries=1&jitter=full&l1.timeout=2&l2.timeout=1&l2.caller_deadline=passed"]),
        pick(&["400", "1200", "1600"]),
        pick(&["hold", "lose", "reject"]),
        pick(&["", "", "&queue=10", "&queue=1000", "&queue=5000", "&order=lifo", "&drop=hopeless", "&failure=0.1", "&workers=200", "&workers=200&service=exponential", "&workers=20&queue=0"]),
        pick(&["", "", "", "&guard=bucket", "&guard=success-bucket&instances=100", "&guard=share&instances=10", "&guard=retry-breaker"]),
    )
        .prop_map(|(policy, load, mode, server, guard)| {
            let guard = if policy.contains("layers") { guard.replace("guard", "l2.guard") } else { guard.into() };
            format!("{policy}&load={load}&capacity=2000&down_for=10&down_mode={mode}{server}{guard}")
        })
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 8, ..seeded(30) })]

    #[test]
    fn the_smallest_share_gives_the_verdict_of_the_whole_and_its_rates(link in any_heavy_stream()) {
        let runner = |simulate: &str| Runner::new(&setup(&format!("{link}&simulate={simulate}")).lengthened(140.0));
        let [share, whole] = [runner("share").thinned(1e9), runner("all")].map(|mut runner| runner.settle(1, &mut |_| {}));
prop_assume!(share.outcome.timeline.stands_for > 1 && !share.is_borderline && !matches!(whole.fate, Fate::Unsettled(_)));
        prop_assert_eq!(discriminant(&share.fate), discriminant(&whole.fate), "{}: {:?}, {:?}", link, share.fate, whole.fate);
        let rates = |run: &Settled| [early_rate(run, |bin| bin.attempts), early_rate(run, |bin| bin.successes), run.figures.offered];
        for (own, true_rate) in rates(&share).into_iter().zip(rates(&whole)) {
            prop_assert!((own / true_rate - 1.0).abs() < 0.05, "{}: {:?}, {:?}", link, rates(&share), rates(&whole));
        }
    }
}
