//! Real clients that can take longer than their waits and timeouts add up to.

use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::Tone;

use crate::support::{assert_says, inputs, json_of, tone_of, words_of};

const LATE_START: &str = "takes to be picked up is not counted";
const STALL: &str = "stalls after its headers";
const MIX: &str = "Other kinds of failure";
const TRICKLE: &str = "trickles in";

/// Each client but the queues was run against a loopback server, and took longer than the worst case.
const OVERRUNS: [(&str, &str); 14] = [
    ("ky&o.timeout=1000", STALL),
    (
        "celery&o.max_retries=1&o.default_retry_delay=1&timeout=1",
        LATE_START,
    ),
    ("bullmq&o.attempts=2&timeout=1", LATE_START),
    (
        "hangfire&o.DelaysInSeconds=1,5,10&o.Attempts=3&timeout=5",
        LATE_START,
    ),
    (
        "airflow&o.retries=3&o.retry_delay=10s&o.execution_timeout=5s",
        LATE_START,
    ),
    (
        "argo-workflows&o.limit=3&o.duration=2s&o.activeDeadlineSeconds=5",
        LATE_START,
    ),
    (
        "undici&o.maxRetries=3&o.headersTimeout=2000&o.connectTimeout=2000&o.bodyTimeout=2000",
        "a second late",
    ),
    ("openai-node&o.version=6.26&o.timeout=300", STALL),
    ("anthropic-node&o.version=0.125&o.timeout=1000", STALL),
    ("stripe-node&o.version=22.3.1&o.timeout=1000", STALL),
    ("stripe-node&o.maxNetworkRetries=0&o.timeout=300", MIX),
    ("azure-core&timeout=0.3&o.retry_backoff_factor=0.05", MIX),
    (
        "azure-core&o.read_timeout=0.3&o.connection_timeout=0.3&o.retry_status=1",
        MIX,
    ),
    (
        "urllib3&o.timeout=0.3&o.total=5&o.read=1&o.backoff_factor=0.1",
        MIX,
    ),
];

#[test]
fn no_bound_is_promised_that_the_real_client_can_pass() {
    for (library, why) in OVERRUNS {
        let link = format!("library={library}&deadline=100&target=100");
        for job in [Job::Deadline, Job::Solve] {
            assert_eq!(tone_of(job.clone(), &inputs(&link)), Tone::Plain, "{link}");
            assert_says(&words_of(job, &link), why);
        }
        assert!(
            json_of(&link)["policy"]["can_overrun"].is_string(),
            "{link}"
        );
    }
}

#[test]
fn a_timeout_around_the_whole_attempt_makes_it_a_promise() {
    for library in ["openai-node&o.version=6.26", "undici", "urllib3&o.total=3"] {
        let link = format!("library={library}&timeout=1&deadline=100");
        assert_eq!(tone_of(Job::Deadline, &inputs(&link)), Tone::Good, "{link}");
        assert!(json_of(&link)["policy"]["can_overrun"].is_null(), "{link}");
    }
}

#[test]
fn a_timeout_for_each_read_is_named_in_the_verdict() {
    let words = words_of(
        Job::Deadline,
        "library=urllib3&o.total=1&o.timeout=1&deadline=4",
    );
    assert_says(
        &words,
        "Fits 4 s, with 2 s to spare, if no attempt outlasts its timeout.",
    );
}

#[test]
fn an_export_says_where_its_timeout_is_weaker_than_the_callers() {
    for (library, why) in [
        ("axios-retry&o.retryCondition=also-timeouts", TRICKLE),
        ("undici", "a second late"),
        ("cockatiel", "Read a response’s body inside it"),
    ] {
        let link = format!("library={library}&timeout=2");
        assert_eq!(tone_of(Job::Export, &inputs(&link)), Tone::Plain, "{link}");
        assert_says(&words_of(Job::Export, &link), why);
    }
}

#[test]
fn a_copy_never_turns_published_waits_into_a_promise() {
    assert_says(
        &words_of(Job::Library, "library=sns"),
        "The real client can take longer",
    );
    assert_eq!(
        tone_of(Job::Export, &inputs("library=sns&export=python")),
        Tone::Plain
    );
    let words = words_of(Job::Deadline, "library=svix&deadline=60");
    assert!(!words.contains("generic"), "{words}");
}

#[test]
fn a_late_start_needs_a_retry_and_may_outlast_an_outage() {
    let none = "library=airflow&o.retries=0&o.execution_timeout=10&deadline=60";
    assert_eq!(tone_of(Job::Deadline, &inputs(none)), Tone::Good);
    let short = "library=argo-workflows&o.limit=3&outage=5";
    assert_eq!(tone_of(Job::Outage, &inputs(short)), Tone::Plain);
    assert_says(&words_of(Job::Outage, short), LATE_START);
}

#[test]
fn every_cause_is_named() {
    let link = "library=urllib3&o.timeout=5&o.total=10&o.status=2&deadline=60";
    for why in [MIX, TRICKLE] {
        assert_says(&words_of(Job::Deadline, link), why);
    }
}

#[test]
fn one_call_that_hangs_can_use_up_a_limit_that_cuts_attempts_off() {
    for library in [
        "axios-retry&o.axios_timeout=2000&o.retryDelay=linearDelay",
        "ky&o.timeout=false&o.totalTimeout=2000",
    ] {
        let link = format!("library={library}&outage=0.5");
        assert_eq!(tone_of(Job::Outage, &inputs(&link)), Tone::Plain, "{link}");
        assert_says(&words_of(Job::Outage, &link), "unless a call hangs");
        assert_eq!(json_of(&link)["outage"]["outlasts"], false, "{link}");
    }
}
