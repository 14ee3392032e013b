//! How a Fluentd output retries a flush of its buffer.

pub(super) mod call;
mod config;

use crate::core::catalog::curves::{geometric, listed};
use crate::core::catalog::prelude::*;
use crate::core::text::{duration, number, readable, tidy};

pub static LIBRARY: Library = Library {
    about: About {
        id: "fluentd",
        name: "Fluentd",
        language: Language::Platform,
        packages: &["fluentd", "td-agent", "fluent-package"],
        version: "1.19.3",
        evidence: Evidence::Source,
        source: "lib/fluent/plugin_helper/retry_state.rb and lib/fluent/plugin/output.rb",
        tested: &[],
        unconfirmed: "Not modelled: a <secondary> output, which takes over late in the retries; and releases before 1.14.6, whose first wait comes twice.",
    },
    policy,
};

choices!(RetryType { Exponential = "exponential_backoff", Periodic = "periodic" });

const TIME: Kind = Kind {
    read: |text| time(text).map(Value::Number),
    ..SECONDS
};

const RETRY_TYPE: Opt<RetryType> = Opt::choice("retry_type", "exponential_backoff")
    .role(Role::Style)
    .help("With periodic, every delay is retry_wait.");
const RETRY_WAIT: Opt<f64> = Opt::new("retry_wait", TIME, "1")
    .role(Role::FirstDelay)
    .help("The first delay, in seconds.");
const BACKOFF_BASE: Opt<f64> = Opt::new("retry_exponential_backoff_base", FACTOR_OR_ZERO, "2")
    .role(Role::Factor)
    .help("The growth factor.");
const MAX_INTERVAL: Opt<Option<f64>> = Opt::new("retry_max_interval", TIME, "")
    .role(Role::Cap)
    .help("The cap, before jitter. It does not apply to the first wait.");
const RANDOMIZE: Opt<bool> = Opt::flag("retry_randomize", true)
    .role(Role::Style)
    .help("±12.5% on every wait but the first.");
const FOREVER: Opt<bool> = Opt::flag("retry_forever", false)
    .role(Role::Style)
    .help("It overrides retry_max_times and retry_timeout.");
const MAX_TIMES: Opt<Option<u32>> = Opt::retries("retry_max_times", "");
const RETRY_TIMEOUT: Opt<f64> = Opt::new("retry_timeout", TIME, "72h")
    .role(Role::TimeLimit)
    .help("From the first failure. The last wait is cut to end on it.");

const JITTER_SHARE: f64 = 0.125;

fn policy(o: &mut Options) -> Policy {
    o.can_overrun(Overrun::LateStart);
    let retry_type = o.get(&RETRY_TYPE);
    let first = o.get(&RETRY_WAIT);
    let policy = match retry_type {
        RetryType::Periodic => Policy::constant(first),
        RetryType::Exponential => {
            let (factor, max) = (o.get(&BACKOFF_BASE), o.get(&MAX_INTERVAL));
            let is_over_cap = max.is_some_and(|max| first > max);
            o.warn(
                is_over_cap,
                Severity::Warning,
                "first_wait_uncapped",
                "The first wait is retry_wait, even though that is above retry_max_interval.",
            );
            let first_retry = if is_over_cap {
                FirstRetry::Uncapped
            } else {
                FirstRetry::OnCurve
            };
            Policy {
                first_retry,
                ..geometric(first, factor)
            }
            .capped(max)
        }
    };
    let policy = if o.get(&RANDOMIZE) {
        jittered_after_first(policy)
    } else {
        policy
    };
    let is_endless = o.get(&FOREVER);
    let retries = o.get(&MAX_TIMES);
    let limit = o.get(&RETRY_TIMEOUT);
    if is_endless {
        let has_limits = retries.is_some() || o.any_set(&[&RETRY_TIMEOUT]);
        o.warn(
            has_limits,
            Severity::Error,
            "limits_ignored",
            "With retry_forever, retry_max_times and retry_timeout are ignored.",
        );
        return policy;
    }
    o.warn(true, Severity::Info, "drops_whole_queue", "When the retries end, Fluentd drops every chunk in the output’s queue, and not only the one that failed.");
    if first >= limit && retries != Some(0) {
        o.warn(true, Severity::Error, "first_wait_over_timeout", "The first wait is not cut to retry_timeout, and only the second retry finds that the time is up.");
        return Policy::on(Curve::List(vec![first, 0.0])).retrying(retries.unwrap_or(2).min(2));
    }
    policy
        .retrying(retries)
        .limited(Some(limit), LimitRule::TruncateFromFailure)
}

fn jittered_after_first(policy: Policy) -> Policy {
    let ranges = policy.waits().enumerate().map(|(index, wait)| {
        let share = if index == 0 { 0.0 } else { JITTER_SHARE };
        Spread::between(1.0 - share, 1.0 + share).around(wait.max())
    });
    let ranges = listed(ranges);
    policy.jittered(Jitter::Listed(ranges))
}

/// Fluentd takes any digits before an s, m, h or d, and passes over the rest. So it would read
/// `0.5s` as 5 seconds and `500ms` as 500 minutes.
fn time(text: &str) -> Result<f64, ParseError> {
    let seconds = duration::seconds(text)?;
    let tidied = tidy(text);
    let count = tidied.strip_suffix(['s', 'm', 'h', 'd']);
    if number::signed(text).is_ok()
        || count.is_some_and(|count| count.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return Ok(seconds);
    }
    Err(ParseError::Rule(format!(
        "Fluentd misreads all but bare seconds and a whole number of s, m, h or d. Write {}.",
        readable::plain(seconds)
    )))
}
