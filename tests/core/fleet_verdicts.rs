//! A fleet's verdict is one that a longer run does not overturn, and it stands beside its premises.

use std::mem::discriminant;

use backoff_planner::internals::catalog::LIBRARIES;
use backoff_planner::internals::fleet::{Doubt, Fate, Runner, Setup};
use backoff_planner::internals::forms::{Inputs, link, setup::fields};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::{Answer, Block, Tone};
use proptest::prelude::*;
use proptest::sample::select;

use crate::fleet::setup;
use crate::support::{after_clicking, assert_near, assert_says, field, inputs, report_of, seeded};

pub fn verdict(link: &str) -> (Tone, Answer) {
    match report_of(Job::Fleet, link).swap_remove(0) {
        Block::Answer(tone, answer) => (tone, answer),
        other => panic!("{link}: {other:?}"),
    }
}

pub fn verdict_after(edited: &Inputs) -> (Tone, Answer) {
    verdict(&link::write(edited).unwrap())
}

pub fn mine(settings: &str) -> String {
    format!("policy=mine&seeds=1&{settings}")
}

fn fate(link: &str) -> Fate {
    Runner::new(&setup(link)).settle(1, &mut |_| {}).fate
}

#[test]
fn a_server_that_dies_late_or_quietly_never_recovers() {
    for settings in [
        // The load alone is over the capacity, though no attempt times out for ten minutes.
        "timeout=30s&retries=2&load=310&capacity=300",
        // No retry is sent for ten minutes.
        "first=10min&cap=&retries=3&down_for=60s&down_mode=reject",
        // 9 attempts for each of 0.2 requests a second, and whole minutes with few requests.
        "load=0.2&capacity=1&down_for=60s",
        "failure=100%25",
        "failure=100%25&retries=0",
        "failure=100%25&capacity=&load=5",
        // No answer comes in time, even from an idle server.
        "load=10&client_timeout=1ms",
        // The trouble starts after the scenario's own 400 s.
        "retries=1&load=20&capacity=30&down_at=1h",
        "retries=0&load=20&capacity=30&change_at=1h&load_after=31",
    ] {
        let (tone, answer) = verdict(&mine(settings));
        assert_says(&answer.headline, "Never recovers");
        assert_eq!(tone, Tone::Bad, "{settings}");
    }
}

#[test]
fn recovery_waits_for_the_backlog() {
    // An outage leaves 280 requests for each of its seconds, and 20 a second are to spare.
    for (settings, backlog) in [
        ("down_for=60s&client_timeout=60s", 60.0 * 280.0),
        (
            "down_for=60s&queue=150&retries=unlimited&jitter=full",
            60.0 * 280.0,
        ),
        ("down_for=60s&retries=0&order=lifo", 60.0 * 280.0),
        ("down_for=20s&timeout=600s", 20.0 * 280.0),
    ] {
        let Fate::Recovers(recovery) = fate(&mine(settings)) else {
            panic!("{settings}");
        };
        assert_near(recovery.time, backlog / 20.0, 0.15);
    }
    // The server is never in trouble, but the outage's requests come back only after ten minutes.
    let Fate::Recovers(late) = fate(&mine("load=20&first=10min&cap=&down_mode=reject")) else {
        panic!("it is never overloaded");
    };
    assert_near(late.time, 600.0, 0.01);
}

#[test]
fn a_backlog_that_clears_just_as_a_run_ends_is_a_recovery() {
    // Each second of the outage leaves 20 attempts, and 10 a second are to spare.
    for seconds in (240..900).step_by(20) {
        for clients in ["load=20&retries=0", "load=10&retries=1&first=0"] {
            let link = mine(&format!("{clients}&capacity=30&down_for={seconds}"));
            let Fate::Recovers(recovery) = fate(&link) else {
                panic!("{link}: {:?}", fate(&link));
            };
            assert_near(recovery.time, 2.0 * f64::from(seconds), 0.15);
        }
    }
}

#[test]
fn backlog_is_not_counted_as_new_requests() {
    // The server answers 300 a second throughout, but newcomers wait a minute for theirs.
    let (_, answer) = verdict(&mine("down_for=60s&timeout=600&duration=110"));
    assert_says(
        &answer.detail,
        "At the end, 0% of the latest requests have succeeded",
    );
}

#[test]
fn a_typed_length_that_is_too_short_says_so_and_offers_to_go_on() {
    for (settings, settled) in [
        (
            "first=10min&cap=&retries=3&down_for=60s&down_mode=reject&duration=400",
            "Never recovers",
        ),
        (
            "down_for=60s&client_timeout=60s&duration=400",
            "Recovers after about 1",
        ),
        (
            "load=10&retries=0&down_for=10min&duration=400&bin=200ms",
            "Recovers after",
        ),
        (
            "scenario=waves&duration=25",
            "Every one of 1,000 clients succeeds",
        ),
    ] {
        let link = mine(settings);
        let (tone, answer) = verdict(&link);
        assert_says(&answer.headline, "Too short to tell");
        assert_ne!(tone, Tone::Good);
        let longer = after_clicking("Run until it settles", Job::Fleet, &link);
        assert_says(&verdict_after(&longer).1.headline, settled);
    }
}

#[test]
fn what_cannot_be_settled_is_never_green() {
    for (settings, why) in [
        (
            "first=30d&cap=&down_mode=reject",
            "still waiting for an answer or a retry",
        ),
        ("down_for=30d", "the run ends before the outage"),
        // Two attempts each are exactly the capacity, so the queue neither grows nor drains.
        ("retries=1&load=150&down_for=60", "still overloaded"),
    ] {
        let (tone, answer) = verdict(&mine(settings));
        assert_says(&answer.headline, "Cannot tell");
        assert_says(&answer.headline, why);
        assert_ne!(tone, Tone::Good);
    }
}

#[test]
fn a_collapse_that_luck_can_end_is_not_called_final() {
    // In the reference, 3 of 20 runs escape within 400 s, so in time they all do.
    let setup = setup("queue=310&duration=400");
    for seed in 1..=5 {
        assert_ne!(
            Runner::new(&setup).settle(seed, &mut |_| {}).fate,
            Fate::Overloaded
        );
    }
}

#[test]
fn health_that_chance_can_end_is_not_called_recovery() {
    // Five requests close together time out, and nine attempts each are over the capacity.
    let link = mine("load=2&capacity=5&down_for=1ms&down_mode=reject");
    let over = |length: &str, seed| {
        let setup = setup(&format!("{link}&duration={length}"));
        Runner::new(&setup).settle(seed, &mut |_| {}).fate
    };
    let soon: Vec<Fate> = (1..=10).map(|seed| over("40min", seed)).collect();
    assert!(soon.contains(&Fate::Unsettled(Doubt::Fragile)), "{soon:?}");
    assert!(!soon.iter().any(|fate| matches!(fate, Fate::Recovers(_))));
    assert!((1..=3).any(|seed| over("1d", seed) == Fate::Overloaded));
}

#[test]
fn the_width_of_a_bin_does_not_change_the_verdict() {
    assert_eq!(fate("load=100&bin=200s"), fate("load=100&bin=250ms"));
}

#[test]
fn the_verdict_names_the_timeout_in_force_and_the_other_defaults() {
    let detail = |settings: &str| verdict(&mine(settings)).1.detail;
    let unset = detail("retries=1");
    assert_says(&unset, "the Client timeout of 1 s, as the policy sets none");
    assert_says(
        &unset,
        "280 new requests a second; a capacity of 300 with an unlimited queue; an outage that holds calls for 10 s",
    );
    assert_says(
        &detail("timeout=30s&client_timeout=2s"),
        "the policy’s own timeout of 30 s",
    );
    assert_says(&detail("client_timeout="), "Attempts have no timeout.");
}

#[test]
fn a_field_with_no_effect_is_hidden_unless_it_was_typed() {
    let is_shown =
        |link: &str, key: &str| fields(&inputs(link)).iter().any(|field| field.key == key);
    for (key, idle, in_use) in [
        ("client_timeout", "policy=mine&timeout=30s", "policy=mine"),
        ("ratio", "scenario=budget", "scenario=budget&guard=bucket"),
        ("cool_down", "guard=retry-breaker", "guard=breaker"),
        ("workers", "capacity=", ""),
        ("down_at", "down_for=", ""),
    ] {
        assert!(!is_shown(idle, key) && is_shown(in_use, key), "{key}");
        let typed = field(&inputs(&format!("{idle}&{key}=1")), key);
        assert_eq!(typed.text, "1");
        assert_says(&typed.help, "Does not apply");
    }
}

#[test]
fn every_library_gets_a_settled_verdict() {
    // A tenth of the opening load and capacity, to be quick.
    for library in LIBRARIES {
        for timeout in ["", "&timeout=600"] {
            let link = mine(&format!(
                "library={}&load=28&capacity=30{timeout}",
                library.about.id
            ));
            assert!(
                !matches!(fate(&link), Fate::Unsettled(_)),
                "{link}: {:?}",
                fate(&link)
            );
        }
    }
}

fn any_stream() -> impl Strategy<Value = String> {
    let pick = |options: &'static [&'static str]| select(options);
    let policy = (
        pick(&["0.1", "1", "5", "60", "10min&cap="]),
        pick(&["0", "1", "2", "3", "8"]),
        pick(&["none", "full", "decorrelated"]),
        pick(&["", "2", "5", "30", "600"]),
    );
    let fleet = (
        select(&[1.0, 2.0, 5.0, 10.0, 30.0][..]),
        select(&[0.05, 0.2, 0.3, 0.45, 0.6, 0.8, 1.05][..]),
        pick(&["", "2", "10", "60", "5min"]),
        pick(&["hold", "lose", "reject"]),
        pick(&[
            "",
            "",
            "",
            "&queue=50",
            "&order=lifo",
            "&drop=expired",
            "&drop=hopeless",
            "&failure=0.1",
        ]),
        pick(&[
            "none",
            "none",
            "none",
            "bucket",
            "success-bucket",
            "share",
            "retry-breaker",
            "bucket&instances=50&tokens=100",
            "success-bucket&instances=20&life=500",
            "share&instances=200&window=",
            "retry-breaker&instances=50&samples=50",
        ]),
    );
    (policy, fleet).prop_map(|((first, retries, jitter, timeout), (capacity, share, outage, mode, server, guard))| {
        let load = capacity * share;
        mine(&format!("first={first}&retries={retries}&jitter={jitter}&timeout={timeout}&capacity={capacity}&load={load}&down_for={outage}&down_mode={mode}&guard={guard}{server}"))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 20, ..seeded(80) })]

    #[test]
    fn a_verdict_equals_that_of_a_run_five_times_as_long(link in any_stream()) {
        let setup = setup(&link);
        let settled = Runner::new(&setup).settle(1, &mut |_| {});
        prop_assume!(!matches!(settled.fate, Fate::Unsettled(_)));
        let long = Setup { is_open_ended: false, ..setup.lengthened(5.0 * settled.length) };
        let long = Runner::new(&long).settle(1, &mut |_| {});
        prop_assert_eq!(discriminant(&settled.fate), discriminant(&long.fate), "{}: {:?}, {:?}", link, settled.fate, long.fate);

        // And by plain counting over the last four fifths, which the first run never saw.
        let bins = &long.outcome.timeline.bins;
        let later = &bins[bins.len() / 5..];
        let seconds = later.len() as f64 * long.outcome.timeline.width;
        let attempts: f64 = later.iter().map(|bin| f64::from(bin.attempts)).sum();
        let is_over_capacity = attempts / seconds > setup.server.capacity.unwrap();
        prop_assert_eq!(is_over_capacity, settled.fate == Fate::Overloaded, "{}", link);
        if matches!(settled.fate, Fate::Recovers(_)) && setup.outage.is_some() {
            let (requests, successes) = later.iter().fold((0, 0), |sums, bin| (sums.0 + bin.requests, sums.1 + bin.successes));
            prop_assert!(f64::from(successes) >= 0.9 * (1.0 - setup.server.failure) * f64::from(requests), "{}", link);
        }
    }
}
