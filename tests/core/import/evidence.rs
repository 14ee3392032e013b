//! A format is named only on evidence, and no key is dropped without a word.

use backoff_planner::internals::catalog::config::formats;
use backoff_planner::internals::forms::Inputs;
use backoff_planner::internals::policy::Policy;
use backoff_planner::internals::schedule::Plan;
use proptest::prelude::*;

use super::{ENVOY, GRPC, MANIFESTS, SERVICES, links, offers, words};
use crate::support::{assert_says, seeded};

#[test]
fn other_settings_get_no_schedule_and_their_keys_are_named() {
    let cases = [
        ("http:\n  retries: {attempts: 3}", "attempts"),
        // Cloud Tasks or Cloud Scheduler
        (
            "retryConfig: {maxRetryDuration: 60s, maxDoublings: 5}",
            "maxDoublings",
        ),
        // App Engine's cron
        ("retry_parameters: {job_retry_limit: 5}", "job_retry_limit"),
        (
            "cron:\n- retry_parameters: {min_backoff_seconds: 2}",
            "min_backoff_seconds",
        ),
        // Contour
        (
            "retryPolicy: {retryOn: [5xx], perTryTimeout: 2s}",
            "retryOn",
        ),
        // Gloo
        (
            "retries: {retryOn: 5xx, numRetries: 3, perTryTimeout: 5s}",
            "numRetries",
        ),
        // Azure's Durable Functions
        (
            "retryOptions: {backoffCoefficient: 2, firstRetryInterval: 5s}",
            "firstRetryInterval",
        ),
        // Typos
        (
            "retry_on_failure: {enable: false}",
            "Not understood: enable.",
        ),
        (
            "retry_policy: {retry_on: 5xx, num_retrie: 4}",
            "Not understood: num_retrie.",
        ),
        (
            "route:\n  timeout: {secs_: 5}\n  retry_policy: {retry_on: 5xx}",
            "Not understood: timeout.secs_.",
        ),
    ];
    for (text, keys) in cases {
        assert_eq!(links(text), [""; 0], "{text}");
        let words = words(text);
        assert_says(&words, "an application’s own settings, or a format");
        assert_says(&words, keys);
    }
}

#[test]
fn a_duration_without_its_unit_is_not_guessed() {
    let text = "retry: {initialInterval: 1000, backoffCoefficient: 2}";
    assert_eq!(links(text), [""; 0]);
    assert_says(&words(text), "No unit is given for initialInterval");
}

#[test]
fn no_default_stands_in_where_the_format_has_none() {
    for (text, option) in [
        (
            "retryPolicy: {maxAttempts: 3, retryableStatusCodes: [14]}",
            "initialBackoff",
        ),
        (
            "retry_policy: {retry_on: 5xx, retry_back_off: {max_interval: 1s}}",
            "base_interval",
        ),
    ] {
        assert_says(&words(text), &format!("{option}: A value is needed."));
        assert!(!words(text).contains("Gives up"));
    }
}

#[test]
fn unused_keys_and_defaults_are_listed() {
    let words = words(
        "route:\n  flush_timeout: 9s\n  retry_policy:\n    retry_on: 5xx\n    num_retries: 2\n    numRetries: 3\n    host_selection_retry_max_attempts: 1\n    owner: hunter2",
    );
    for sentence in [
        "3 retries, 4 attempts.",
        "Left out, so at the default: base_interval 0.025s, timeout 15s.",
        "Not used for the schedule: an earlier numRetries, host_selection_retry_max_attempts.",
        "Not used, as this format has no such key there: owner.",
        "Beside it, and not used: flush_timeout.",
    ] {
        assert_says(&words, sentence);
    }
    assert!(!words.contains("hunter2"));
}

#[test]
fn a_block_that_is_not_read_hides_no_policy_within_or_beside_it() {
    let text = "retry-demo:\n  port: 80\n  retries: {attempts: 2, perTryTimeout: 1s}\nmail:\n  retry: {times: 4}";
    assert_eq!(
        links(text),
        ["library=istio&o.attempts=2&o.perTryTimeout=1s"]
    );
    assert_says(
        &words(text),
        "Found 1 retry policy. 1 other block was not read.",
    );
    assert_says(&words(text), "Not read, line 5: mail › retry.");
}

/// Where each key of a sample starts and ends.
fn keys_of(text: &str) -> Vec<(usize, usize)> {
    let key_before = |(colon, _)| {
        let before: &str = &text[..colon];
        let end = before.trim_end_matches('"').len();
        let start =
            before[..end].trim_end_matches(|c: char| c.is_alphanumeric() || "_/.".contains(c));
        (start.len() < end).then_some((start.len(), end))
    };
    text.match_indices(':').filter_map(key_before).collect()
}

/// The line, policy and words of each offer that has a schedule.
fn schedules(text: &str) -> Vec<(String, Policy, String)> {
    let fresh = Inputs::default();
    let offers = offers(text, &fresh).into_iter();
    offers
        .filter_map(|(answer, edits)| {
            let line = answer.headline.split(':').next()?.to_owned();
            Some((
                line,
                Plan::read(&fresh.with(edits)).ok()?.policy,
                answer.detail,
            ))
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn renaming_any_one_key_never_changes_a_schedule_silently(word in "zq[a-z]{3}") {
        for sample in [GRPC, MANIFESTS, ENVOY, SERVICES] {
            let before = schedules(sample);
            let keys = keys_of(sample);
            prop_assert!(!before.is_empty() && keys.len() > 12);
            for (start, end) in keys {
                let key = &sample[start..end];
                for name in [word.clone(), format!("{key}{word}"), format!("{word}{}", &key[1..])] {
                    let text = [&sample[..start], &name, &sample[end..]].concat();
                    for (line, policy, said) in schedules(&text) {
                        let is_as_before = before.iter().any(|old| old.0 == line && old.1 == policy);
                        // A key that holds other blocks is not named, but what it leaves unknown is.
                        let is_told = said.contains(&name)
                            || words(&text).contains(&format!("› {name}. This looks like"))
                            || ["no routes are shown", "does not know the defaults", "no time limit for all attempts", "an application’s own"]
                                .iter()
                                .any(|remark| said.contains(remark));
                        prop_assert!(is_as_before || is_told, "{key} as {name}: {line}: {said}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_tie_between_formats_never_rests_on_the_order_of_libraries() {
    for pair in formats().windows(2) {
        assert!(
            pair[0].precedence < pair[1].precedence,
            "{:?} and {:?} need a precedence each",
            pair[0].known_as,
            pair[1].known_as
        );
    }
}
