//! A queue of Google Cloud Tasks, set up through its API or through App Engine's queue.yaml.

pub(super) mod call;
mod config;

use crate::core::catalog::prelude::*;
use crate::core::text::duration::{DAY, HOUR};

pub static LIBRARY: Library = Library {
    about: About {
        id: "cloud-tasks",
        name: "Google Cloud Tasks",
        language: Language::Platform,
        packages: &["google-cloud-tasks", "gcp", "queue.yaml", "App Engine"],
        version: "API v2, commit 203740c",
        evidence: Evidence::Docs,
        source: "google/cloud/tasks/v2/queue.proto, the Task and queue.yaml references, and the page of quotas",
        tested: &[],
        unconfirmed: "That there is no jitter; whether waits are cut to whole seconds; the last retry at the age limit; and that the API refuses a maxBackoff below minBackoff.",
    },
    policy,
};

choices!(Format { QueueYaml = "queue.yaml", Api = "API" });

const FORMAT: Opt<Format> =
    Opt::choice("format", "queue.yaml").help("The two name and count differently.");

const MAX_ATTEMPTS: Opt<Value> = Opt::attempts("maxAttempts", "100")
    .words(&[("-1", Value::None)])
    .help("Counts attempts. −1 means no limit.");
const MAX_RETRY_DURATION: Opt<Option<f64>> = Opt::new("maxRetryDuration", PROTO_DURATION, "0s")
    .role(Role::TimeLimit)
    .help("Since the first attempt. 0s means no limit.");
const MIN_BACKOFF: Opt<f64> = Opt::new("minBackoff", PROTO_DURATION, "0.100s")
    .role(Role::FirstDelay)
    .help("The first delay.");
const MAX_BACKOFF: Opt<f64> = Opt::new("maxBackoff", PROTO_DURATION, "3600s")
    .role(Role::Cap)
    .help("The cap.");
const MAX_DOUBLINGS: Opt<u32> =
    Opt::new("maxDoublings", COUNT, "16").help("After this many, growth is linear.");

const TASK_RETRY_LIMIT: Opt<Option<u32>> = Opt::retries("task_retry_limit", "");
const TASK_AGE_LIMIT: Opt<Option<f64>> = Opt::new("task_age_limit", SECONDS, "")
    .role(Role::TimeLimit)
    .help("Since the first attempt, such as 2d.");
const MIN_BACKOFF_SECONDS: Opt<f64> = Opt::new("min_backoff_seconds", SECONDS, "0.1")
    .role(Role::FirstDelay)
    .help("The first delay, in seconds.");
const MAX_BACKOFF_SECONDS: Opt<Option<f64>> = Opt::new("max_backoff_seconds", SECONDS, "")
    .role(Role::Cap)
    .help("The cap, in seconds: 3600 if left out.");
const YAML_MAX_DOUBLINGS: Opt<u32> =
    Opt::new("max_doublings", COUNT, "16").help("After this many, growth is linear.");

const DISPATCH_DEADLINE: Opt<Option<f64>> = Opt::new("dispatchDeadline", PROTO_DURATION, "600s")
    .role(Role::AttemptTimeout)
    .help("The task’s, for one attempt. App Engine without automatic scaling allows more.");

pub(super) const LONGEST_HTTP_DEADLINE: f64 = 1800.0;

/// What both formats set.
struct RetryConfig {
    retries: Option<u32>,
    age: Option<f64>,
    first: f64,
    max: f64,
    doublings: u32,
}

fn policy(o: &mut Options) -> Policy {
    o.can_overrun(Overrun::LateStart);
    let is_api = o.any_set(&[
        &MAX_ATTEMPTS,
        &MIN_BACKOFF,
        &MAX_BACKOFF,
        &MAX_DOUBLINGS,
        &MAX_RETRY_DURATION,
    ]);
    let implied = if is_api {
        Format::Api
    } else {
        Format::QueueYaml
    };
    let RetryConfig {
        retries,
        age,
        first,
        max,
        doublings,
    } = match o.get(&FORMAT.default_choice(implied)) {
        Format::Api => from_api(o),
        Format::QueueYaml => from_queue_yaml(o),
    };
    let timeout = o.unless_zero(&DISPATCH_DEADLINE);
    o.require(
        timeout.is_some_and(|timeout| (15.0..=DAY + 15.0).contains(&timeout)),
        &DISPATCH_DEADLINE,
        "Cloud Tasks takes 15s to 1800s, or up to 86415s for App Engine.",
    );
    o.warn(timeout > Some(LONGEST_HTTP_DEADLINE), Severity::Warning, "deadline_needs_app_engine", "An HTTP task takes a dispatchDeadline of at most 1800s. Only an App Engine task takes more.");
    let needs_both = retries.is_some() && age.is_some();
    o.warn(
        needs_both,
        Severity::Warning,
        "needs_both_limits",
        "A task is dropped only when the count and the age are both used up.",
    );

    let policy = Policy::on(Curve::DoublingThenLinear { first, doublings })
        .timing_out(timeout)
        .capped(max)
        .retrying(retries)
        .limited(
            age,
            if needs_both {
                LimitRule::AndCount
            } else {
                LimitRule::Overshoot
            },
        );
    warn_of_linear_growth(o, &policy, first, doublings);
    let policy = within_retention(o, policy);
    let is_on = retries != Some(0) || age.is_some();
    let is_asked_for_more = o.retry_after.is_some_and(|asked| asked > first);
    o.warn(is_on && is_asked_for_more, Severity::Info, "retry_after_unpublished", "Cloud Tasks takes a Retry-After into account, by a rule that Google has not published. So the waits are not known.");
    Policy {
        known_retries: is_asked_for_more.then_some(0),
        ..policy
    }
    .with_retry_after(o.retry_after, RetryAfterRule::UNPUBLISHED)
}

fn from_api(o: &mut Options) -> RetryConfig {
    let retries = match o.get(&MAX_ATTEMPTS) {
        // The API takes 0 for unset, and so for its default of 100.
        Value::Number(attempts) => Some((attempts as u32).checked_sub(1).unwrap_or(99)),
        _ => None,
    };
    let config = RetryConfig {
        retries,
        age: o.unless_zero(&MAX_RETRY_DURATION),
        first: o.get(&MIN_BACKOFF),
        max: o.get(&MAX_BACKOFF),
        doublings: o.get(&MAX_DOUBLINGS),
    };
    o.require(
        config.max >= config.first,
        &MAX_BACKOFF,
        "Cloud Tasks refuses one below minBackoff.",
    );
    config
}

fn from_queue_yaml(o: &mut Options) -> RetryConfig {
    let retries = o.get(&TASK_RETRY_LIMIT);
    let age = o.get(&TASK_AGE_LIMIT);
    let low = o.get(&MIN_BACKOFF_SECONDS);
    let high = o.get(&MAX_BACKOFF_SECONDS);
    let doublings = o.get(&YAML_MAX_DOUBLINGS);
    // A bound that was left out gives way to the one that was given.
    let max = high.unwrap_or(low.max(HOUR));
    let first = if o.any_set(&[&MIN_BACKOFF_SECONDS]) {
        low
    } else {
        low.min(max)
    };
    o.require(
        age != Some(0.0),
        &TASK_AGE_LIMIT,
        "It must be above 0, or left out.",
    );
    o.require(
        max >= first,
        &MAX_BACKOFF_SECONDS,
        "It cannot be below min_backoff_seconds.",
    );
    o.warn(
        doublings == 0,
        Severity::Warning,
        "zero_doublings",
        "An older gcloud read max_doublings: 0 as unset, and sent 16.",
    );
    RetryConfig {
        retries,
        age,
        first,
        max,
        doublings,
    }
}

pub(super) fn warn_of_linear_growth(o: &mut Options, policy: &Policy, first: f64, doublings: u32) {
    o.warn(
        can_wait_over(policy, first * libm::exp2(doublings.into())),
        Severity::Info,
        "grows_after_doublings",
        "max_doublings is not a cap: after them the delay still grows, by equal steps.",
    );
}

/// A policy holds one time limit, so a task's retention replaces an age limit only if it comes first.
fn within_retention(o: &mut Options, policy: Policy) -> Policy {
    const RETENTION: f64 = 31.0 * DAY;
    let is_reached = policy.never_gives_up() || can_last(&policy, RETENTION);
    o.warn(
        is_reached,
        Severity::Info,
        "deleted_after_31_days",
        "Whatever these settings say, a task is deleted after 31 days.",
    );
    let policy = match policy.time_limit {
        None => policy,
        Some(_) if is_reached => policy.retrying(None),
        Some(_) => return policy,
    };
    policy.limited(Some(RETENTION), LimitRule::Interrupt)
}
