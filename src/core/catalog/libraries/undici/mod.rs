//! undici's `RetryAgent`. Its retry interceptor takes the same options.

pub(super) mod call;
mod usage;

use crate::core::catalog::curves::geometric;
use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "undici",
        name: "undici",
        language: Language::JavaScript,
        packages: &["undici", "RetryAgent"],
        version: "8.14.1",
        evidence: Evidence::Source,
        source: "lib/handler/retry-handler.js",
        tested: &["8.14.1", "8.10.0", "7.30.5", "6.29.2"],
        unconfirmed: "",
    },
    policy,
};

choices!(ErrorCodes { Default = "default", AlsoTimeouts = "also-timeouts" });

const VERSION: Opt<Version> = Opt::version(&[since("8.10.1"), since("8.8"), older("7")])
    .help("Before 8.10.1 retryAfter cannot be off. Before 8.8 a Retry-After of 0 is ignored.");
const MAX_RETRIES: Opt<u32> = Opt::retries("maxRetries", "5");
const MIN_TIMEOUT: Opt<f64> = Opt::new("minTimeout", MILLIS, "500")
    .role(Role::FirstDelay)
    .help("The first wait, in ms. It is not a timeout.");
const TIMEOUT_FACTOR: Opt<f64> = Opt::new("timeoutFactor", FACTOR_OR_ZERO, "2")
    .role(Role::Factor)
    .help("The growth factor.");
const MAX_TIMEOUT: Opt<Option<f64>> = Opt::new("maxTimeout", MILLIS, "30000")
    .role(Role::Cap)
    .help("The cap on each wait, in ms, and on a Retry-After too.");
const RETRY_AFTER: Opt<bool> =
    Opt::flag("retryAfter", true).help("Whether a Retry-After takes the place of the wait.");
const HEADERS_TIMEOUT: Opt<Option<f64>> = Opt::new("headersTimeout", WHOLE_MILLIS, "300000")
    .role(Role::AttemptTimeout)
    .help("Of the Agent: ms that an attempt waits for the headers. 0 means no limit.");
const CONNECT_TIMEOUT: Opt<Option<f64>> = Opt::new("connectTimeout", WHOLE_MILLIS, "10000")
    .role(Role::AttemptTimeout)
    .help(
        "Of the Agent: ms to connect. The longest of the three is taken as the attempt’s timeout.",
    );
const BODY_TIMEOUT: Opt<Option<f64>> = Opt::new("bodyTimeout", WHOLE_MILLIS, "300000")
    .role(Role::AttemptTimeout)
    .help("Of the Agent: ms with no data from the body, so a body that trickles in takes longer.");
const ERROR_CODES: Opt<ErrorCodes> = Opt::choice("errorCodes", "default")
    .help("A timeout is retried only if you add its code to this list.");

fn policy(o: &mut Options) -> Policy {
    let version = o.get(&VERSION);
    let retries = o.get(&MAX_RETRIES);
    let first = o.get(&MIN_TIMEOUT);
    let factor = o.get(&TIMEOUT_FACTOR);
    let max = o.get(&MAX_TIMEOUT);
    let wants_header = o.get(&RETRY_AFTER);
    let (timeout, has_partial_timeout) = timeout(o);
    let retries_timeouts = o.get(&ERROR_CODES) == ErrorCodes::AlsoTimeouts;

    let is_switch_ignored = !wants_header && version.is_before("8.10.1");
    let asked = o
        .retry_after
        .filter(|_| wants_header || is_switch_ignored)
        .filter(|&asked| asked > 0.0 || !version.is_before("8.8"));
    let granted = asked.map(|asked| max.map_or(asked, |max| asked.min(max)));
    o.warn(
        is_switch_ignored,
        Severity::Error,
        "retry_after_always_on",
        "This version takes retryAfter: false, but still obeys a Retry-After.",
    );
    o.warn(retries > 0 && granted != asked, Severity::Warning, "retry_after_cut", "The Retry-After is cut down to maxTimeout, so each retry comes sooner than the server asks.");

    let policy = Policy {
        timeout,
        has_partial_timeout,
        retries_timeouts,
        ..geometric(first, factor)
    }
    .capped(max)
    .retrying(retries)
    .with_retry_after(granted, RetryAfterRule::Replace);
    o.require_timer(&policy, &MAX_TIMEOUT);
    policy
}

/// An attempt can hang while it connects, before the headers or in the body. Gives the longest
/// that it can, and whether only some of the three have a timeout.
fn timeout(o: &mut Options) -> (Option<f64>, bool) {
    // Its timers share one clock, which ticks twice a second.
    o.can_overrun(Overrun::LateTimeout);
    o.can_overrun(Overrun::TricklingReply);
    let [headers, connect, body] =
        [&HEADERS_TIMEOUT, &CONNECT_TIMEOUT, &BODY_TIMEOUT].map(|option| o.unless_zero(option));
    let longest = headers
        .zip(connect)
        .zip(body)
        .map(|((headers, connect), body)| headers.max(connect).max(body));
    o.warn(
        longest != headers && o.callers_timeout.is_none(),
        Severity::Info,
        "outlasts_headers_timeout",
        "headersTimeout covers neither connecting nor the body, so an attempt can hang for longer. Set connectTimeout and bodyTimeout too.",
    );
    let is_partial = longest.is_none() && headers.or(connect).or(body).is_some();
    (longest, is_partial)
}
