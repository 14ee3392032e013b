//! What the tab says of how an export differs from the policy.

use super::{DIFFERS, LOOPS, PARTLY, SAME, check, code};

#[test]
fn a_value_that_would_be_refused_is_moved_and_the_difference_shown() {
    check(
        "step-functions",
        "first=100ms&retries=1",
        &[DIFFERS, "\"IntervalSeconds\": 1,", "Retry 1 | 100 ms | 1 s"],
    );
    check(
        "polly",
        "retries=0",
        &[DIFFERS, "MaxRetryAttempts = 1,", "1 retry, 2 attempts"],
    );
    check(
        "grpc",
        "jitter=plus-minus",
        &[
            DIFFERS,
            "\"maxAttempts\": 5,",
            "It ends differently: 4 retries, 5 attempts.",
        ],
    );
    check(
        "temporal",
        "factor=0.5&retries=2",
        &[DIFFERS, "backoffCoefficient: 1,", "Retry 2 | 500 ms | 1 s"],
    );
    check(
        "urllib3",
        "",
        &[
            "1 wait differs, starting with retry 1, by up to 1 s.",
            "Retry 1 | 1 s | 0 s",
        ],
    );
    check(
        "envoy",
        "jitter=full&retries=1",
        &[DIFFERS, "0 s to 999 ms"],
    );
    assert!(!code("grpc", "retries=0").contains("retryPolicy"));
    assert!(code("otel-collector", "retries=0").ends_with("enabled: false\n"));
}

#[test]
fn what_the_rows_do_not_show_is_said() {
    check(
        "tenacity",
        "timeout=5s",
        &[PARTLY, "The attempt timeout of 5 s is not in the export"],
    );
    // 1 + 2 + 4 + 8 fits in 20 s, and 16 more does not.
    check(
        "polly",
        "retries=unlimited&time_limit=20",
        &["MaxRetryAttempts = 4,", "The time limit of 20 s is lost"],
    );
    check(
        "backon",
        "time_limit=1h",
        &["the export counts only its waits"],
    );
    check(
        "p-retry",
        "retry_after=30",
        &[DIFFERS, "ignores it, where this policy takes the larger"],
    );
    check(
        "otel-collector",
        "",
        &["instead of the retry count", "the exporter keeps its own"],
    );
    check(
        "polly",
        "growth=linear&first=10m&cap=2d&retries=unlimited",
        &[DIFFERS, "differ from retry 145 on"],
    );
}

#[test]
fn an_attempt_timeout_is_written_wherever_the_target_has_a_place_for_it() {
    for (target, text) in [
        ("typescript", "ATTEMPT_TIMEOUT = 7;"),
        ("vercel-workflows", "ATTEMPT_TIMEOUT = 7;"),
        ("p-retry", "AbortSignal.timeout(7000)"),
        ("polly", ".AddTimeout(TimeSpan.FromSeconds(7))"),
        ("cenkalti-backoff", "WithTimeout(ctx, 7*time.Second)"),
        ("step-functions", "\"TimeoutSeconds\": 7,"),
        ("temporal", "startToCloseTimeout: \"7s\""),
    ] {
        check(target, "timeout=7", &[SAME, text]);
    }
    for target in ["tenacity", "backon", "resilience4j"] {
        check(target, "timeout=7", &[PARTLY, "7 s is not in the export"]);
    }
    check(
        "urllib3",
        "timeout=7&immediate=yes",
        &[PARTLY, "Timeout(total=7)", "trickles in"],
    );
}

#[test]
fn another_attempt_timeout_is_never_exactly_the_same() {
    check("temporal", "", &[PARTLY, "ends an attempt after 1 h"]);
    check(
        "typescript",
        "timeout=0.4ms",
        &[PARTLY, "timeout is 1 ms, not"],
    );
    check(
        "typescript",
        "timeout=100.0004",
        &[PARTLY, "100 s, not 100.0004 s"],
    );
    check("step-functions", "timeout=2.4", &[PARTLY, "2 s, not 2.4 s"]);
    check("polly", "timeout=1ms", &[PARTLY, "10 ms, not 1 ms"]);
}

#[test]
fn the_collector_gets_no_timeout_that_the_policy_does_not_have() {
    let target = "otel-collector";
    assert!(!code(target, "retries=unlimited").contains("timeout:"));
    assert!(!code(target, "library=otel-collector&o.timeout=").contains("timeout:"));
    check(target, "retries=unlimited", &[PARTLY, "30 s for otlphttp"]);
    check(
        target,
        "library=otel-collector&o.timeout=30s",
        &[SAME, "timeout: 30s\n"],
    );
    check(
        target,
        "library=otel-collector&o.timeout=0s",
        &[SAME, "timeout: 0s\n"],
    );
}

#[test]
fn a_loop_says_that_it_does_not_sleep_into_an_interruption() {
    for target in LOOPS {
        check(
            target,
            "time_limit=20&on_time_limit=interrupt",
            &["the export gives up rather than wait past it, and cuts an attempt off"],
        );
    }
}

/// tenacity also refuses a wait that ends exactly on the limit, which a random wait never does.
#[test]
fn sampled_means_near_a_time_limit_are_not_taken_for_a_difference() {
    check("tenacity", "retries=20&time_limit=2m&jitter=full", &[SAME]);
    // 1 + 2 + 4 ends on it.
    check(
        "tenacity",
        "time_limit=7",
        &[DIFFERS, "2 retries, 3 attempts"],
    );
}
