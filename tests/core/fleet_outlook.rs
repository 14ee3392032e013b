//! A figure that holds only for the start of a run says so, and says what follows.

use backoff_planner::internals::fleet::{Bin, Fate, Outlook, Runner, run};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::Tone;
use proptest::prelude::*;
use proptest::sample::select;

use crate::fleet::setup;
use crate::fleet_verdicts::{mine, verdict};
use crate::support::{assert_near, assert_says, seeded, words_of};

const OUTAGE: &str = "down_for=10s&down_mode=reject";

/// The number that follows some words.
fn number_after(text: &str, words: &str) -> f64 {
    let rest = text.split_once(words).expect(text).1;
    let end = rest.find([' ', '%']).expect(text);
    rest[..end].parse().expect(text)
}

#[test]
fn saved_tokens_are_not_taken_for_the_lasting_state() {
    // Half of all attempts fail, so a request wants 2 and a 10% budget pays for 1.1. Then 55%
    // succeed, and tokens go at 0.9 a request.
    for (settings, tokens, load) in [
        (format!("{OUTAGE}&instances=1000&tokens=100"), 1e5, 100.0),
        (format!("{OUTAGE}&instances=1000"), 1e4, 10.0),
        ("down_for=&tokens=500".into(), 500.0, 1.0),
    ] {
        let link = format!("policy=mine&failure=0.5&guard=bucket&load={load}&{settings}");
        let (tone, answer) = verdict(&link);
        assert_ne!(tone, Tone::Good, "{link}");
        let minutes = number_after(&answer.headline, "the saved tokens are spent, about ");
        assert_near(60.0 * minutes, tokens / (0.9 * load), 0.05);
        assert_near(number_after(&answer.headline, "Then about "), 55.0, 0.02);
    }
    let (_, answer) = verdict("scenario=budget&guard=bucket&instances=1000");
    assert_says(&answer.headline, "in the first 15 s");
    assert_says(&answer.headline, "at 1.1 attempts each");
}

#[test]
fn breakers_that_lack_samples_are_not_taken_for_the_lasting_state() {
    // Once they have enough they stay tripped, and only first attempts are made.
    let guard = "guard=retry-breaker&instances=1000&samples=50";
    let (tone, answer) = verdict(&mine(&format!("load=10&failure=0.7&{OUTAGE}&{guard}")));
    assert_ne!(tone, Tone::Good);
    assert_near(
        number_after(&answer.headline, "settled, about "),
        30.0,
        0.04,
    );
}

#[test]
fn guards_that_have_settled_get_no_proviso() {
    for guard in [
        "bucket",
        "success-bucket",
        "share",
        "retry-breaker",
        "breaker&samples=20",
        "breaker&samples=50&life=10000&cool_down=30s",
    ] {
        let (tone, answer) = verdict(&mine(&format!(
            "load=100&failure=0.05&{OUTAGE}&guard={guard}"
        )));
        assert_eq!(tone, Tone::Good, "{guard}: {answer:?}");
    }
    // Instances that live for five requests are new for good.
    assert!(!words_of(Job::Fleet, "scenario=breaker").contains("long run"));
}

#[test]
fn a_remedy_earns_no_rank_with_saved_tokens() {
    let link = mine(&format!("load=10&failure=0.5&{OUTAGE}&instances=1000"));
    let words = words_of(Job::Remedies, &link);
    // Five attempts give 97% for good, and the budget 55%.
    let index = |row: &str| words.find(row).expect(&words);
    assert!(index("Only 4 retries, 5 attempts |") < index("A 10% budget, earned per request |"));
}

#[test]
fn a_breaker_that_chance_can_trip_for_long_is_named_in_the_headline() {
    // 45 failures in 100 come about once in 100,000 tries at 25%, and never at 5%.
    let breaker = "load=100&guard=breaker&threshold=0.45&samples=100&cool_down=1h";
    let (_, answer) = verdict(&mine(&format!("{breaker}&failure=0.25&down_for=")));
    assert_says(&answer.headline, "in the first 3 min 20 s");
    assert_says(&answer.headline, "a breaker can trip by chance");
    for (failure, is_green) in [(0.25, false), (0.05, true)] {
        let link = mine(&format!(
            "{breaker}&failure={failure}&down_for=1ms&down_mode=reject"
        ));
        assert_eq!(verdict(&link).0 == Tone::Good, is_green, "{link}");
    }
}

#[test]
fn the_warning_of_a_chance_collapse_does_not_come_and_go() {
    for settings in [
        "client_timeout=0.17&duration=400",
        "client_timeout=0.2",
        "client_timeout=0.2&failure=0.01&duration=400",
        "client_timeout=0.2&failure=0.01&duration=1h",
    ] {
        let (_, answer) = verdict(&mine(&format!("load=270&down_for=&{settings}")));
        assert_says(&answer.headline, "it is still healthy after ");
        assert_says(&answer.headline, "could overload it for good");
    }
    // A queue of 300 is 60 times the usual one.
    let (_, answer) = verdict(&mine("load=270&down_for="));
    assert_says(&answer.headline, "100% succeed");
}

#[test]
fn a_server_too_slow_for_the_timeout_is_named_as_the_cause() {
    let (tone, answer) = verdict(&mine("load=10&capacity=20&workers=40&down_for=&retries=0"));
    assert_eq!(tone, Tone::Bad);
    assert_says(&answer.headline, "takes too long for the timeout");
    assert_says(
        &answer.detail,
        "takes 2 s (Workers ÷ Capacity) and clients wait 1 s",
    );
}

fn any_slow_guard() -> impl Strategy<Value = String> {
    let pick = |options: &'static [&'static str]| select(options);
    (
        pick(&["2", "10"]),
        pick(&["1", "3"]),
        pick(&["failure=0.05", "failure=0.3", "failure=0.6", "capacity=30&queue=0"]),
        pick(&["down_for=", OUTAGE]),
        pick(&[
            "bucket&tokens=100",
            "bucket&tokens=300&life=1000",
            "bucket&ratio=0.5&bucket_starts=empty",
            "success-bucket&tokens=30",
            "share&window=",
            "share&window=1h",
            "retry-breaker&samples=100",
            "breaker&samples=50&cool_down=1min",
        ]),
        pick(&["1", "10", "100"]),
    )
        .prop_map(|(load, retries, server, outage, guard, instances)| {
            mine(&format!("load={load}&retries={retries}&{server}&{outage}&guard={guard}&instances={instances}"))
        })
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 20, ..seeded(60) })]

    #[test]
    fn the_lasting_state_is_that_of_a_run_that_outlasts_the_guards_start(link in any_slow_guard()) {
        let setup = setup(&link);
        let settled = Runner::new(&setup).settle(1, &mut |_| {});
        prop_assume!(matches!(settled.fate, Fate::Recovers(_)) && settled.outlook != Some(Outlook::RareTrips));
        let (success, cost) = match (settled.outlook, settled.fate) {
            (Some(Outlook::Settles(lasting)), _) => (lasting.success, lasting.cost),
            (None, Fate::Recovers(recovery)) => (recovery.success, recovery.cost),
            other => panic!("{link}: {other:?}"),
        };
        // At least five times as long, and 4,000 requests for each instance.
        let length = (5.0 * settled.length).max(400_000.0 / setup.final_load());
        let bins = run(&setup.lengthened(length), 1, &mut |_| {}).timeline.bins;
        let sum = |count: fn(&Bin) -> u32| f64::from(bins[bins.len() / 2..].iter().map(count).sum::<u32>());
        let requests = sum(|bin| bin.requests);
        let (long_success, long_cost) = (sum(|bin| bin.successes) / requests, sum(|bin| bin.attempts) / requests);
        prop_assert!((success - long_success).abs() < 0.03, "{link}: {success}, {long_success}");
        prop_assert!((cost - long_cost).abs() < 0.06, "{link}: {cost}, {long_cost}");
    }
}
