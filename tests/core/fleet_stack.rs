//! One stack of layers, in the arithmetic of Layers and in the simulator.

use backoff_planner::internals::forms::view::{VIEWS, View, opening};
use backoff_planner::internals::forms::{Inputs, layers, link};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::Tone;
use backoff_planner::internals::report::layers::arithmetic;
use proptest::prelude::*;
use proptest::sample::select;

use crate::fleet::{outcome, setup};
use crate::fleet_advice::applied_rows;
use crate::fleet_verdicts::{verdict, verdict_after};
use crate::support::{after_clicking, assert_says, field, inputs, seeded, words_of};

/// One request, and a service that fails every attempt at once.
const ONE: &str = "scenario=waves&policy=layers&clients=1&down_for=&failure=1&duration=1h";
/// The lower layer tries at 0, 2, 4, 6 and 8 s. The upper waits 3 s for it, and retries after 1 s.
const PAIR: &str = "layers=2&l1.name=gateway&l1.library=generic&l1.retries=1&l1.timeout=3&l2.name=SDK&l2.library=generic&l2.first=2&l2.factor=1&l2.retries=4";

#[test]
fn a_layer_goes_on_after_its_caller_has_left_unless_the_deadline_is_passed_down() {
    let passed = format!("{PAIR}&l2.caller_deadline=passed");
    for (stack, attempts, last) in [(PAIR, 10, 12.0), (&passed, 4, 7.0)] {
        let run = outcome(&format!("{ONE}&{stack}"));
        assert_eq!(
            (run.attempts, run.last_end, run.last_activity, run.orphans),
            (attempts, 7.0, last, 0)
        );
        assert_says(
            &words_of(Job::Layers, stack),
            &format!(" {attempts} requests to the bottom"),
        );
    }
    assert_says(
        &words_of(Job::Layers, PAIR),
        "Gateway gives up before SDK can finish.",
    );
    assert_says(
        &words_of(Job::Layers, &passed),
        "SDK stops when gateway leaves.",
    );
}

#[test]
fn a_deadline_goes_down_only_as_far_as_it_is_passed() {
    let stack = "layers=3&l1.calls=1&l1.timeout=3&l2.calls=1&l3.library=generic&l3.first=2&l3.factor=1&l3.retries=4&l3.caller_deadline=passed";
    for (middle, attempts) in [("", 5), ("&l2.caller_deadline=passed", 2)] {
        assert_eq!(
            outcome(&format!("{ONE}&{stack}{middle}")).attempts,
            attempts
        );
        assert_says(
            &words_of(Job::Layers, &format!("{stack}{middle}")),
            &format!(" {attempts} requests to the bottom"),
        );
    }
}

#[test]
fn a_lost_call_hangs_only_up_to_the_first_timeout_above_it() {
    let lost = "scenario=waves&policy=layers&clients=5&down_for=2&down_mode=lose&layers=3";
    let timed = outcome(&format!("{lost}&l1.timeout=3"));
    assert_eq!((timed.successes, timed.hanging, timed.orphans), (5, 0, 0));
    let untimed = outcome(lost);
    assert_eq!(
        (untimed.successes, untimed.hanging, untimed.unfinished),
        (0, 5, 5)
    );
}

#[test]
fn retries_that_outlive_their_callers_are_waited_for() {
    // The outage's callers leave within a second. Ten minutes later their retries bury the server.
    let (tone, answer) = verdict(
        "policy=layers&seeds=1&load=28&capacity=30&down_for=60&down_mode=reject&layers=2&l1.calls=1&l1.timeout=1&l2.library=generic&l2.first=10min&l2.cap=&l2.retries=1&duration=400",
    );
    assert_says(&answer.headline, "still waiting for an answer or a retry");
    assert_ne!(tone, Tone::Good);
}

#[test]
fn a_layer_takes_its_librarys_options() {
    let link = "layers=2&l1.library=openai&l1.o.max_retries=4&l2.library=ky";
    assert_says(&words_of(Job::Layers, link), "5 × 3 attempts");
    assert_eq!(outcome(&format!("{ONE}&{link}")).attempts, 15);
}

#[test]
fn a_policy_from_elsewhere_is_added_under_the_stack() {
    let mut stack = Inputs::default();
    for (policy, label) in [
        ("library=openai&o.max_retries=4", "Add as layer 1"),
        ("retries=1&timeout=2", "Add as layer 2"),
    ] {
        let (own, edits) = layers::adding(&stack, &inputs(policy)).unwrap();
        assert_eq!(own, label);
        stack.apply(edits);
    }
    assert_says(
        &words_of(Job::Layers, &link::write(&stack).unwrap()),
        "5 × 2 attempts",
    );
    assert_eq!(field(&stack, "l2.timeout").text, "2");
    assert_eq!(layers::adding(&inputs("layers=6"), &stack), None);
}

#[test]
fn the_stack_follows_the_user_to_fleet_and_through_its_scenarios() {
    let typed = inputs(&format!("{PAIR}&policy=mine&view=layers"));
    let fleet = VIEWS.iter().position(|view| view.2 == View::Fleet).unwrap();
    let by_button = after_clicking(
        "Simulate this stack in Fleet",
        Job::Layers,
        &format!("{PAIR}&view=layers"),
    );
    for opened in [typed.with(opening(fleet, &typed)), by_button] {
        let switched = opened.with(field(&opened, "scenario").edits_for("reconnect"));
        assert_says(
            &verdict_after(&switched).1.detail,
            "gateway makes up to 2 attempts, with a timeout of 3 s; SDK makes up to 5",
        );
        assert_eq!(link::write(&opened).unwrap().matches("l1.name").count(), 1);
    }
}

#[test]
fn retrying_only_at_the_gateway_can_be_tried() {
    // 9 attempts for each of 8 requests a second are over the capacity, and 3 are under it.
    let link = "policy=layers&seeds=1&load=8&capacity=30&retries=2&layers=2&l1.name=gateway&l1.timeout=20&l2.name=SDK&l2.timeout=1&down_for=30";
    assert_says(&verdict(link).1.headline, "Never recovers");
    let rows = applied_rows(link);
    let (_, applied) = rows
        .iter()
        .find(|(row, _)| row[0] == "Retries only at gateway")
        .unwrap();
    assert_eq!(verdict_after(applied).0, Tone::Good);
    assert_says(
        &words_of(Job::Layers, &link::write(applied).unwrap()),
        "3 × 1 attempts",
    );
    for name in [
        "A 10% budget, earned per success, at SDK",
        "The deadline passed down to SDK",
    ] {
        assert!(rows.iter().any(|(row, _)| row[0] == name), "{name}");
    }
}

fn any_layer(
    guards: &'static [&'static str],
    timeouts: &'static [&'static str],
) -> impl Strategy<Value = Vec<String>> {
    let policy = select(
        &[
            "library=generic&retries=2&first=0.1&jitter=full",
            "library=generic&retries=0",
            "library=generic&retries=3&first=0.31",
            "library=openai&o.max_retries=1",
            "library=ky",
            "calls=2",
        ][..],
    );
    (policy, select(guards), select(timeouts)).prop_map(|(policy, guard, timeout)| {
        let pairs = [policy, guard, timeout]
            .into_iter()
            .flat_map(|pairs| pairs.split('&'));
        let applies = |pair: &&str| !pair.starts_with("time_limit") || policy.contains("generic");
        pairs
            .filter(|pair| !pair.is_empty())
            .filter(applies)
            .map(String::from)
            .collect()
    })
}

fn stream_of(layers: &[Vec<String>], failure: f64) -> String {
    let keys = (1..)
        .zip(layers)
        .flat_map(|(layer, pairs)| pairs.iter().map(move |pair| format!("&l{layer}.{pair}")));
    let keys: String = keys
        .filter(|pair| pair != "&l1.caller_deadline=passed")
        .collect();
    format!(
        "scenario=budget&policy=layers&layers={}{keys}&failure={failure}&load=40&change_at=500&load_after=0&duration=1000",
        layers.len()
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn with_no_limit_on_capacity_the_simulator_agrees_with_the_arithmetic(
        layers in prop::collection::vec(any_layer(&["", "", "guard=bucket&tokens=30", "guard=success-bucket&tokens=30", "guard=share&window="], &["timeout=1h"]), 1..=4),
        failure in select(&[0.3, 0.6, 0.9, 1.0][..]),
    ) {
        let link = stream_of(&layers, failure);
        let (expected, run) = (arithmetic(&setup(&link).layers).load(failure), outcome(&link));
        prop_assert_eq!(run.unfinished, 0);
        prop_assert!((run.attempts_per_request() / expected.requests - 1.0).abs() < 0.03, "{}: {} against {:?}", link, run.attempts_per_request(), expected);
        prop_assert!((run.success_share() - expected.success).abs() < 0.015, "{}: {} against {:?}", link, run.success_share(), expected);
    }

    #[test]
    fn under_timeouts_and_deadlines_the_simulator_stays_within_the_arithmetics_bounds(
        layers in prop::collection::vec(any_layer(&["", "caller_deadline=passed"], &["", "timeout=0.45", "timeout=2", "time_limit=0.7"]), 2..=3),
        failure in select(&[0.6, 1.0][..]),
    ) {
        let link = stream_of(&layers, failure).replace("change_at=500", "change_at=100");
        let (stack, run) = (arithmetic(&setup(&link).layers), outcome(&link));
        prop_assert_eq!((run.unfinished, run.orphans), (0, 0));
        prop_assert!(run.attempts_per_request() <= stack.load(1.0).requests, "{}", link);
        prop_assert!(run.last_end <= 100.0 + stack.worst_if_instant(), "{}", link);
        prop_assert!(run.success_share() <= stack.load(failure).success + 0.03, "{}", link);
        if !stack.can_run_out_of_time() && stack.losing_retries().is_none() {
            prop_assert!((run.attempts_per_request() / stack.load(failure).requests - 1.0).abs() < 0.05, "{}", link);
        }
    }
}
