//! The Export tab. `scripts/conformance` runs the snippets; these tests read them.

use backoff_planner::core::export::code::LISTINGS;
use backoff_planner::core::form::Control;
use backoff_planner::core::job::Job;
use backoff_planner::core::libraries;
use backoff_planner::core::report::Block;
use proptest::prelude::*;

use crate::support::{any_policy_link, assert_says, field, inputs, report_of, seeded, words_of};

const SAME: &str = "The exported schedule is exactly the same.";
const DIFFERS: &str = "The exported schedule differs.";
const LOOPS: [&str; 4] = ["typescript", "python", "go", "rust"];

#[track_caller]
fn check(target: &str, link: &str, parts: &[&str]) {
    let words = words_of(Job::Export, &format!("{link}&export={target}"));
    for part in parts {
        assert_says(&words, part);
    }
}

fn code(target: &str, link: &str) -> String {
    match &report_of(Job::Export, &format!("{link}&export={target}"))[..] {
        [Block::Answer(..), Block::Code(code), ..] => code.clone(),
        other => panic!("{link} to {target}: {other:?}"),
    }
}

#[test]
fn the_default_is_a_typescript_loop() {
    let field = field(&inputs(""), "export");
    assert_eq!((&*field.label, &*field.text), ("Export to", "typescript"));
    assert!(matches!(field.control, Control::Select(choices) if choices.len() == 18));
    assert_says(
        &words_of(Job::Export, ""),
        "      if (!(error instanceof TransientError)) {
        throw error;
      }
      if (attempt > RETRIES) {
        throw error;
      }
      let wait = Math.min(FIRST_DELAY * FACTOR ** (attempt - 1), MAX_DELAY);
      const asked = secondsAsked(error.retryAfter);
      if (asked !== undefined) {
        wait = Math.max(wait, asked);
      }
      await sleep(wait);",
    );
}

#[test]
fn counts_and_units_are_converted() {
    let link = "first=2s&factor=2&cap=60s&retries=4";
    check(
        "tenacity",
        link,
        &[
            SAME,
            "wait_exponential(multiplier=2, exp_base=2, max=60)",
            "stop_after_attempt(5)",
        ],
    );
    check(
        "p-retry",
        link,
        &[
            SAME,
            "retries: 4,",
            "minTimeout: 2000,",
            "maxTimeout: 60000,",
        ],
    );
    check(
        "backon",
        link,
        &[
            SAME,
            "with_min_delay(Duration::from_secs(2))",
            "with_max_times(4)",
        ],
    );
    check(
        "resilience4j",
        link,
        &[SAME, ".maxAttempts(5)", "*/ 2000L,", "*/ 60000L)"],
    );
    check(
        "polly",
        link,
        &[
            SAME,
            "MaxRetryAttempts = 4,",
            "Exponential",
            "Delay = TimeSpan.FromSeconds(2),",
        ],
    );
    check(
        "cenkalti-backoff",
        link,
        &[SAME, "WithMaxRetries(b, 4)", "b.RandomizationFactor = 0\n"],
    );
    check(
        "step-functions",
        link,
        &[SAME, "\"IntervalSeconds\": 2,", "\"MaxAttempts\": 4,"],
    );
    check(
        "temporal",
        link,
        &[SAME, "initialInterval: \"2s\",", "maximumAttempts: 5,"],
    );
    check(
        "vercel-workflows",
        link,
        &[SAME, "callService.maxRetries = 4;"],
    );
    check(
        "grpc",
        "first=250ms&retries=4&jitter=plus-minus",
        &[
            SAME,
            "\"maxAttempts\": 5,",
            "\"initialBackoff\": \"0.25s\",",
        ],
    );
    check(
        "urllib3",
        "first=2s&retries=4&immediate=yes",
        &[SAME, "total=4,", "backoff_factor=1,"],
    );
}

#[test]
fn jitter_is_matched_by_scaling_the_delays() {
    check(
        "backon",
        "jitter=equal",
        &[
            SAME,
            "from_millis(500)",
            "from_secs(30)",
            "with_jitter()",
            "0.5 times",
        ],
    );
    check(
        "cenkalti-backoff",
        "jitter=full",
        &[
            SAME,
            "= 500 * time.Millisecond",
            "b.RandomizationFactor = 1\n",
        ],
    );
    check(
        "tenacity",
        "jitter=full",
        &[
            SAME,
            "wait_random_exponential(multiplier=1, exp_base=2, max=60)",
        ],
    );
    check(
        "tenacity",
        "jitter=added&added=3&cap_at=after",
        &[SAME, "max=60, jitter=3)"],
    );
    check("step-functions", "jitter=equal", &[DIFFERS, "\"FULL\""]);
}

#[test]
fn other_curves_use_what_the_target_has() {
    check(
        "tenacity",
        "growth=linear&step=5",
        &[SAME, "wait_incrementing(start=1, increment=5, max=60)"],
    );
    check("polly", "growth=linear", &[SAME, "DelayBackoffType.Linear"]);
    check(
        "temporal",
        "growth=list&waits=1,3,9&retries=6",
        &[SAME, "backoffCoefficient: 3,", "maximumInterval: \"9s\","],
    );
}

#[test]
fn a_library_exports_to_itself_unchanged() {
    for (id, options) in [
        (
            "tenacity",
            "o.wait=wait_random_exponential&o.min=4&o.max=50&o.stop_after_delay=200",
        ),
        (
            "urllib3",
            "o.backoff_factor=0.3&o.backoff_jitter=0.2&o.backoff_max=20",
        ),
        (
            "p-retry",
            "o.randomize=true&o.factor=1.5&o.maxTimeout=9000&o.maxRetryTime=30000",
        ),
        ("backon", "o.jitter=true&o.max_times=9&o.total_delay=100"),
        (
            "resilience4j",
            "o.maxAttempts=9&o.randomizationFactor=0.3&o.maxIntervalMillis=4000",
        ),
        (
            "polly",
            "o.BackoffType=Exponential&o.UseJitter=true&o.MaxDelay=10s",
        ),
        ("polly", "o.BackoffType=Linear&o.UseJitter=true"),
        ("cenkalti-backoff", "o.InitialInterval=90s"),
        ("grpc", "o.maxAttempts=4&o.timeout=2.5s"),
        ("envoy", "o.num_retries=6&o.per_try_timeout=2s"),
        (
            "step-functions",
            "o.JitterStrategy=FULL&o.MaxDelaySeconds=3",
        ),
        ("temporal", "o.scheduleToCloseTimeout=1h"),
        ("otel-collector", ""),
    ] {
        check(id, &format!("library={id}&{options}"), &[SAME]);
    }
}

#[test]
fn a_targets_own_defaults_are_overridden() {
    let link = "cap=&retries=10";
    check("backon", link, &[SAME, ".without_max_delay()"]);
    check("temporal", link, &[SAME, "maximumInterval: \"512s\","]);
    check(
        "cenkalti-backoff",
        link,
        &[
            SAME,
            "b.MaxInterval = 512 * time.Second",
            "b.MaxElapsedTime = 0 ",
        ],
    );
    check(
        "urllib3",
        &format!("{link}&immediate=instead"),
        &[SAME, "backoff_max=512,"],
    );
    check("envoy", link, &["timeout: 0s\n", "max_interval: 512s\n"]);
    check(
        "p-retry",
        "retries=unlimited",
        &[SAME, "retries: Infinity,"],
    );
    check(
        "otel-collector",
        "retries=unlimited",
        &[SAME, "max_elapsed_time: 0s\n"],
    );
}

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
        &[
            "only while attempts fail at once",
            "The attempt timeout of 5 s is not in the export",
        ],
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
        &["stands in for the count", "ends an attempt after 5 s"],
    );
    check(
        "polly",
        "growth=linear&first=10m&cap=2d&retries=unlimited",
        &[DIFFERS, "differ from retry 145 on"],
    );
}

#[test]
fn grpc_js_is_given_every_digit_of_a_deadline() {
    check("grpc", "time_limit=1.5", &["\"timeout\": \"1.500000000s\""]);
}

#[test]
fn backon_is_given_room_for_its_rounding_only_at_a_tie() {
    let link = "factor=1&retries=20&on_time_limit=waits-only&time_limit=1";
    check(
        "backon",
        &format!("{link}&first=0.1"),
        &[SAME, "Some(Duration::from_micros(1000010))"],
    );
    check(
        "backon",
        &format!("{link}&first=0.3"),
        &[SAME, "Some(Duration::from_secs(1))"],
    );
}

#[test]
fn a_loop_has_only_the_lines_that_it_needs() {
    for target in LOOPS {
        let bare = code(target, "growth=constant&cap=&on_retry_after=ignore").to_lowercase();
        for word in ["rand", "factor", "asked", "start", "max_delay", "maxdelay"] {
            assert!(!bare.contains(word), "{word} in:\n{bare}");
        }
    }
    check(
        "python",
        "retries=2000",
        &["FACTOR ** min(attempt - 1, 600.0)"],
    );
    check("go", "on_retry_after=replace", &["\t\t\twait = asked\n"]);
}

#[test]
fn a_servers_hint_does_not_take_the_curve_out_of_the_code() {
    check(
        "typescript",
        "library=envoy&o.rate_limited_retry_back_off=true&retry_after=5",
        &["FIRST_DELAY = 0.025;"],
    );
    check(
        "python",
        "library=urllib3&retry_after=7h",
        &[DIFFERS, "Retry 1 | 6 h | 7 h"],
    );
}

#[test]
fn a_loop_stops_growing_before_its_timer_would_overflow() {
    check(
        "go",
        "cap=&retries=40",
        &[DIFFERS, "starting with retry 33", "maxDelay = 3155760000.0"],
    );
}

#[test]
fn a_workflows_step_waits_whole_seconds() {
    check(
        "vercel-workflows",
        "first=400ms&retries=4",
        &[
            DIFFERS,
            "Retry 1 | 400 ms | 1 s",
            "Retry 3 | 1.6 s | 2 s",
            "Retry 4 | 3.2 s | 3 s",
        ],
    );
    check(
        "vercel-workflows",
        "immediate=yes",
        &["1 wait differs", "Retry 1 | 0 s | 1 s"],
    );
}

#[test]
fn max_duration_covers_the_worst_case() {
    let target = "vercel-max-duration";
    // 183 s of waits, and 9 attempts.
    check(
        target,
        "timeout=10",
        &["maxDuration = 274;", "at most 4 min 33 s", "every plan"],
    );
    check(target, "timeout=30", &["maxDuration = 454;", "needs Pro"]);
    // A fast failure can start an attempt just inside the limit.
    check(target, "timeout=30&time_limit=20", &["maxDuration = 51;"]);
    // 63 s for six retries, and then 60 s each.
    check(
        target,
        "retries=unlimited",
        &["maxDuration = 800;", "does not fit", "hold 18 retries"],
    );
}

fn assert_readable_everywhere(link: &str) {
    for listing in LISTINGS {
        let words = words_of(Job::Export, &format!("{link}&export={}", listing.id));
        // The TypeScript reads a date with the help of NaN.
        let words = words.replace(": NaN;", "").replace("isNaN", "");
        let mut tokens = words.split(|c: char| !c.is_alphabetic());
        let broken = tokens.find(|token| ["NaN", "inf", "infs", "infL"].contains(token));
        assert_eq!(broken, None, "{link} to {}:\n{words}", listing.id);
        if ["grpc", "step-functions"].contains(&listing.id) {
            serde_json::from_str::<serde_json::Value>(&code(listing.id, link)).unwrap();
        }
    }
}

#[test]
fn every_library_at_its_defaults_exports_to_every_target() {
    for library in libraries::LISTINGS {
        assert_readable_everywhere(&format!("library={}", library.id));
        assert_readable_everywhere(&format!("library={}&retry_after=90", library.id));
    }
}

#[test]
fn extreme_policies_export_to_every_target() {
    for link in [
        "first=1ns&cap=3ns",
        "first=100y&cap=100y&jitter=range&low=5&high=10",
        "first=100y&factor=1000000&cap=&retries=30",
        "factor=1e-12&cap=&retries=unlimited",
        "cap=&retries=unlimited&jitter=decorrelated",
        "cap=&retries=10000&growth=linear",
        "cap=&retries=5000&retry_after=1&on_retry_after=replace",
        "growth=polynomial&power=100&retries=10000&jitter=full&cap_at=after",
        "growth=list&waits=0,0,5,0&jitter=added",
        "jitter=range&low=0&high=0",
        "first=0&retries=unlimited&time_limit=0",
        "first=0&retries=unlimited&time_limit=1&on_time_limit=and-count&timeout=1ns",
    ] {
        assert_readable_everywhere(link);
    }
}

fn any_extras() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &[
            "",
            "&floor=2.5",
            "&timeout=0.4ms",
            "&time_limit=45",
            "&time_limit=45&on_time_limit=truncate",
            "&time_limit=45&on_time_limit=interrupt&timeout=3",
            "&time_limit=0.5&on_time_limit=and-count",
            "&time_limit=45&on_time_limit=waits-only&floor=1",
        ][..],
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_generic_policy_exports_to_every_target(link in any_policy_link(30), extras in any_extras()) {
        assert_readable_everywhere(&format!("{link}{extras}"));
    }

    #[test]
    fn the_loops_hold_the_whole_generic_form(link in any_policy_link(3), extras in any_extras()) {
        for target in LOOPS {
            check(target, &format!("{link}{extras}"), &[SAME]);
        }
    }
}
