//! An application's own keys, offered as Generic with each assumption.

use backoff_planner::internals::forms::{Inputs, link};
use backoff_planner::internals::report::{self, Block, Tone};

use super::{assert_gives, offers, words};
use crate::support::assert_says;

#[test]
fn keys_are_read_by_their_words() {
    for (text, pairs) in [
        (
            r#"{"maxAttempts": 5, "initialDelayMs": 200, "maxDelayMs": 5000}"#,
            "attempts=5&first=200ms&factor=2&cap=5s&jitter=none",
        ),
        (
            "retry: {max_retries: 3, backoff_base_seconds: 0.5, multiplier: 3, jitter: true}",
            "retries=3&first=500ms&factor=3&cap=&jitter=full",
        ),
        (
            "retries: {attempts: 3, delay: 10s}",
            "attempts=3&first=10s&growth=constant",
        ),
        (
            "retry: {max-attempts: '${TRIES:4}', backoff: {initial: 1s, max: 9s, type: linear}}",
            "attempts=4&first=1s&cap=9s&growth=linear",
        ),
        (
            "[http.retry]\ncount = 4 # ours\nwait = \"250ms\"\njitter = 0.2",
            "retries=4&first=250ms&jitter=plus-minus&spread=0.2",
        ),
        (
            "retry: {initialInterval: 1s, maxElapsedTime: 2m, perTryTimeoutMs: 500, jitterMs: 100}",
            "retries=unlimited&time_limit=120s&timeout=500ms&added=100ms",
        ),
        // It has gRPC's name and one of its rare keys.
        (
            "retryPolicy: {maxAttempts: 5, baseDelayMs: 200, retryableStatusCodes: [503]}",
            "attempts=5&first=200ms",
        ),
    ] {
        assert_gives(text, &[pairs]);
    }
}

#[test]
fn each_subject_of_an_env_file_is_a_policy() {
    let text = "DB_URL=x\nDB_MAX_RETRIES=5\nDB_RETRY_DELAY_MS=200\nMAIL_RETRY_COUNT=2\nMAIL_RETRY_DELAY=10s\nPOLL_MAX_ATTEMPTS=30\nPOLL_INITIAL_DELAY=3s";
    assert_gives(text, &["retries=5&first=200ms", "retries=2&first=10s"]);
    assert_says(&words(text), "Generic, line 4: mail");
}

#[test]
fn each_assumption_is_said_and_the_unit_and_count_can_be_turned() {
    let (text, fresh) = ("retry: {maxAttempts: 3, delay: 1000}", Inputs::default());
    assert_says(
        &words(text),
        "the unit of delay is milliseconds, as none is given; maxAttempts counts all calls; the delays do not grow; there is no cap; there is no jitter.",
    );
    let blocks = report::import::report(text, &fresh);
    let [
        Block::Answer(Tone::Plain, _),
        Block::Offer(..),
        Block::Action(unit, in_seconds),
        Block::Action(count, as_retries),
        Block::Action(..),
    ] = &blocks[..]
    else {
        panic!("{blocks:?}");
    };
    assert_eq!(
        [unit, count],
        ["Use it with seconds", "Use it with 3 retries"]
    );
    assert_eq!(fresh.with(in_seconds.clone()).get("first"), Some("1000s"));
    assert_eq!(fresh.with(as_retries.clone()).get("retries"), Some("3"));
}

#[test]
fn nothing_is_left_of_the_policy_before() {
    let text = "retry: {retries: 2, baseDelay: 1s}";
    let link_from = |saved| {
        let page = Inputs::from_saved(saved);
        link::write(&page.with(offers(text, &page).remove(0).1))
    };
    for before in [
        "attempts=7&jitter=full&floor=3s&growth=linear&time_limit=5s",
        "library=envoy&o.num_retries=4&floor=3s",
    ] {
        assert_eq!(link_from(before), link_from(""));
    }
}

#[test]
fn what_is_no_retry_policy_or_is_unclear_is_not_offered() {
    for text in [
        "healthcheck: {interval: 10s, retries: 5, timeout: 5s}",
        "interval: 10s\nretries: 5",
        "livenessProbe: {initialDelaySeconds: 5, failureThreshold: 3}",
        "login: {maxAttempts: 5, initialDelay: 30s}",
        "polling: {maxAttempts: 30, initialDelayMs: 500}",
        "- {uri: x, retries: 5, delay: 10, until: ok}",
        "retry: {enabled: false, maxAttempts: 3, delay: 1s}",
        "retry: {maxAttempts: 3, delay: 1s, strategy: fibonacci}",
        "retry: {maxAttempts: 3, delay: 1s, window: 60s}",
        "retry: {maxAttempts: 3, delay: 1s, delays: [1s, 5s]}",
        "retry: {maxAttempts: 3, delay: 1s, backoffFactor: 0.5}",
        "retry: {enabled: false, http: {maxAttempts: 3, delay: 1s}}",
        "retry: {maxAttempts: -1, delay: 1s}",
        "kind: Trigger\nspec:\n  retry: {maxAttempts: 3, delay: 1s}",
    ] {
        assert_gives(text, &[]);
    }
}

#[test]
fn a_comment_gives_the_unit() {
    for (lines, pairs) in [
        ("wait: 500 # Seconds", "first=500s"),
        ("wait: 5 # between tries (ms)", "first=5ms"),
        ("# In minutes.\n  # Keep it low.\n  wait: 2", "first=120s"),
        ("# seconds\n  wait: 20 # ms, not seconds", "first=20ms"),
        ("wait: 300 # 5 minutes", "first=300s"),
        ("wait: 200 # secs\n  max_wait: 900", "first=200s&cap=900s"),
        ("wait_ms: 200 # seconds", "first=200ms"),
        ("wait: 500 # capped at 30 seconds", "first=500ms"),
        ("wait: 5 # up to 5 minutes", "first=5s"),
        ("wait: 500 # for the second try", "first=500ms"),
        ("# timeout_seconds: 9\n  wait: 500", "first=500ms"),
        ("# seconds\n\n  wait: 500", "first=500ms"),
    ] {
        assert_gives(&format!("retry:\n  count: 2\n  {lines}"), &[pairs]);
    }
    let text = "JOB_RETRIES=2\nJOB_RETRY_WAIT=250 # seconds";
    assert_says(&words(text), "is in seconds, as its comment says");
}

#[test]
fn a_number_that_is_round_on_a_clock_is_taken_for_seconds() {
    for (figure, first) in [
        (5, "5s"),
        (60, "60s"),
        (120, "120s"),
        (50, "50ms"),
        (100, "100ms"),
    ] {
        let text = format!("retry: {{count: 2, wait: {figure}}}");
        assert_gives(&text, &[&format!("first={first}")]);
        assert_says(&words(&text), "as none is given");
    }
}
