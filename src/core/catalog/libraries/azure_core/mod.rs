//! `RetryPolicy`, which most of Azure's clients for Python use.

pub(super) mod call;
mod usage;

use crate::core::catalog::overflow::before_overflow;
use crate::core::catalog::prelude::*;
use crate::core::catalog::retry_after::NO_RESPONSE;

pub static LIBRARY: Library = Library {
    about: About {
        id: "azure-core",
        name: "azure-core",
        language: Language::Python,
        packages: &[
            "azure-core",
            "azure.core.pipeline.policies.RetryPolicy",
            "azure sdk",
            "microsoft",
        ],
        version: "1.41.0",
        evidence: Evidence::Source,
        source: "azure/core/pipeline/policies/_retry.py",
        tested: &["1.41.0"],
        unconfirmed: "Some clients bring a retry policy or defaults of their own, which are not modelled.",
    },
    policy,
};

choices!(Mode { Exponential = "exponential", Fixed = "fixed" });
choices!(Failure { Status = "status", Connect = "connect", Read = "read" });

const ERROR: Opt<Failure> = Opt::choice("error", "status")
    .help("How attempts fail. A POST or PATCH is not retried after a connect or read error.");
const RETRY_TOTAL: Opt<u32> = Opt::retries("retry_total", "10")
    .help("Retries of all kinds together. Each kind has its own count too.");
const RETRY_STATUS: Opt<u32> =
    Opt::retries("retry_status", "3").help("Retries after a status such as 429 or 503.");
const RETRY_CONNECT: Opt<u32> = Opt::retries("retry_connect", "3")
    .help("Retries after a failure to connect, or a timeout in doing so.");
const RETRY_READ: Opt<u32> = Opt::retries("retry_read", "3")
    .help("Retries after a request was sent and its reply was lost or timed out.");
const RETRY_MODE: Opt<Mode> = Opt::choice("retry_mode", "exponential")
    .role(Role::Style)
    .help("In both modes the first retry has no wait.");
const RETRY_BACKOFF_FACTOR: Opt<f64> = Opt::new("retry_backoff_factor", SECONDS, "0.8")
    .role(Role::FirstDelay)
    .help("Seconds. The second wait is twice this, or in fixed mode just this.");
const RETRY_BACKOFF_MAX: Opt<f64> = Opt::new("retry_backoff_max", SECONDS, "120")
    .role(Role::Cap)
    .help("The cap, in seconds.");
const TIMEOUT: Opt<f64> = Opt::new("timeout", POSITIVE_SECONDS, "604800")
    .role(Role::TimeLimit)
    .help(
        "Seconds in all. It is tested after each wait. It cuts off connecting, but never a read.",
    );
const CONNECTION_TIMEOUT: Opt<f64> = Opt::new("connection_timeout", POSITIVE_SECONDS, "300")
    .role(Role::AttemptTimeout)
    .help("Seconds. Unless error is connect, the longer of this and read_timeout ends an attempt.");
const READ_TIMEOUT: Opt<f64> = Opt::new("read_timeout", POSITIVE_SECONDS, "300")
    .role(Role::AttemptTimeout)
    .help("Seconds for each read, not the whole call: a reply that trickles in takes longer.");

fn policy(o: &mut Options) -> Policy {
    o.can_overrun(Overrun::TricklingReply);
    let error = o.get(&ERROR);
    let retries = retries(o, error);
    let most_timeouts = most_timeouts(o, error);
    let mode = o.get(&RETRY_MODE);
    let factor = o.get(&RETRY_BACKOFF_FACTOR);
    let max = o.get(&RETRY_BACKOFF_MAX);
    let limit = o.get(&TIMEOUT);
    let to_connect = o.get(&CONNECTION_TIMEOUT).min(limit);
    let to_read = o.get(&READ_TIMEOUT);
    // Each attempt's timeout for connecting is lowered to the time that is left.
    let (timeout, rule) = match error {
        Failure::Connect => (to_connect, LimitRule::InterruptAttempts),
        _ => (to_connect.max(to_read), LimitRule::RefuseAfterWaiting),
    };
    o.warn(
        error == Failure::Connect,
        Severity::Info,
        "never_connects",
        "These times are for attempts that never connect. One that connects can hang for read_timeout, whatever timeout says.",
    );
    let asked = o.retry_after.filter(|&asked| asked > 0.0);
    let is_answered = error == Failure::Status;
    let retry_after = asked.filter(|_| is_answered);
    o.warn(
        retry_after.is_some_and(|asked| asked > max),
        Severity::Warning,
        "retry_after_passes_cap",
        "It waits for a Retry-After of any length, whatever retry_backoff_max says.",
    );
    let doubles = mode == Mode::Exponential;
    let retries = if doubles && retry_after.is_none() {
        before_overflow(o, retries)
    } else {
        retries
    };
    Policy {
        first_retry: FirstRetry::Skipped,
        most_timeouts,
        ..Policy::exponential(factor, if doubles { 2.0 } else { 1.0 })
    }
    .capped(max)
    .retrying(retries)
    .timing_out(Some(timeout))
    .with_retry_after(
        asked,
        if is_answered {
            RetryAfterRule::Replace
        } else {
            NO_RESPONSE
        },
    )
    .limited(Some(limit), rule)
}

/// The total, or the count for this kind of failure, whichever runs out first.
fn retries(o: &mut Options, error: Failure) -> u32 {
    let is_total_set = o.any_set(&[&RETRY_TOTAL]);
    let option = count_for(error);
    let of_kind = o.get(option);
    let total = o.get(&RETRY_TOTAL);
    let what = format!(
        "{} ends the retries before retry_total does. Raise both.",
        option.name
    );
    o.warn(
        of_kind < total && is_total_set,
        Severity::Error,
        "total_not_reached",
        &what,
    );
    if of_kind < total || error == Failure::Connect {
        o.can_overrun(Overrun::OtherFailures);
    }
    total.min(of_kind)
}

/// A timeout spends the count for connecting or that for reading. The chosen error's is already
/// the policy's own, and an attempt that never connects has no read to time out.
fn most_timeouts(o: &mut Options, error: Failure) -> Option<u32> {
    match error {
        Failure::Status => Some(o.get(&RETRY_CONNECT).min(o.get(&RETRY_READ))),
        Failure::Read => Some(o.get(&RETRY_CONNECT)),
        Failure::Connect => None,
    }
}

fn count_for(error: Failure) -> &'static Opt<u32> {
    match error {
        Failure::Status => &RETRY_STATUS,
        Failure::Connect => &RETRY_CONNECT,
        Failure::Read => &RETRY_READ,
    }
}
