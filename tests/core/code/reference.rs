//! The reference cases: tidy loops and library calls, with their waits from running them.

use backoff_planner::Severity;
use backoff_planner::internals::report::review::Remark;
use serde_json::Value;

use super::support::{only, plan, reviews, reviews_given};
use crate::support::{assert_says, reference};

/// What each case points out, and the words of the finding that says so.
const FINDINGS: [(&str, &str); 13] = [
    ("XOR", "XOR"),
    (
        "milliseconds passed",
        "says milliseconds, but the sleep reads it as seconds",
    ),
    ("never incremented", "attempt is never incremented"),
    ("counts attempts", "5 attempts are 4 retries"),
    ("Math.max", "the cap acts as a floor"),
    ("32-bit shift", "From retry 23 on"),
    ("nanoseconds", "nanoseconds"),
    ("truncates the jitter", "truncated to 0"),
    ("sleeps after the last", "sleeps after the last attempt"),
    ("int product", "negative for retry 20"),
    ("no wait", "retries at once"),
    ("before the first", "before the first attempt"),
    ("40 s limit", "stops it after 6 retries"),
];

fn cases(kinds: &[&str]) -> Vec<Value> {
    let mut cases = reference("code.json");
    cases.retain(|case| kinds.contains(&case["kind"].as_str().unwrap()));
    assert!(!cases.is_empty());
    cases
}

#[test]
fn every_policy_has_its_count_waits_and_finding() {
    for case in cases(&["loop", "library"]) {
        let (id, code) = (&case["id"], case["text"].as_str().unwrap());
        let mut review = only(reviews(code), code);
        if case["retries"].is_null() {
            assert!(review.actions.is_empty(), "{id}");
            review = only(reviews_given(code, &[(&review.asks[0].name, "8")]), code);
        }
        let plan = plan(&review);
        let waits = case["waits_s"].as_array().unwrap();
        match case["retries"].as_u64() {
            Some(retries) => assert_eq!(plan.schedule.rows.len() as u64, retries, "{id}"),
            None => assert_eq!(
                plan.policy.never_gives_up(),
                case["retries"] == "unlimited",
                "{id}"
            ),
        }
        assert!(plan.schedule.rows.len() >= waits.len(), "{id}");
        for (row, ends) in plan.schedule.rows.iter().zip(waits) {
            for (got, end) in [(row.wait.min, &ends[0]), (row.wait.max, &ends[1])] {
                let end = end.as_f64().unwrap();
                assert!(
                    (got - end).abs() <= 2e-4 * end,
                    "{id}: retry {} waits {got}, not {end}",
                    row.retry
                );
            }
        }

        let found: Vec<&str> = review
            .findings
            .iter()
            .map(|finding| &*finding.what)
            .collect();
        match case["points_out"].as_str() {
            Some(fault) => {
                let (_, words) = FINDINGS
                    .iter()
                    .find(|(key, _)| fault.contains(key))
                    .unwrap();
                assert_says(&found.join(" "), words);
            }
            None => {
                let is_error = |finding: &&Remark| finding.severity == Severity::Error;
                assert_eq!(review.findings.iter().find(is_error), None, "{id}");
            }
        }
    }
}

#[test]
fn a_value_that_is_not_in_the_paste_is_asked_for() {
    for case in cases(&["missing"]) {
        let code = case["text"].as_str().unwrap();
        let review = only(reviews(code), code);
        let mut asked: Vec<&str> = review.asks.iter().map(|ask| &*ask.name).collect();
        asked.sort();
        assert_eq!(serde_json::json!(asked), case["asks_for"], "{code}");
        assert!(review.actions.is_empty(), "{code}");
    }
}

#[test]
fn a_look_alike_gives_no_policy() {
    for case in cases(&["none"]) {
        assert_eq!(
            reviews(case["text"].as_str().unwrap()),
            [],
            "{}",
            case["id"]
        );
    }
}
