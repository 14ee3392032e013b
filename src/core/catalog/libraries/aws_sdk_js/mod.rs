//! Version 3 of AWS's SDK for JavaScript. It changed its waits and its quota in 2026.

pub(super) mod call;
mod usage;

use super::botocore::{CAP, RETRY_AFTER_RULE, timeouts_within_quota, within_quota};
use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "aws-sdk-js",
        name: "AWS SDK for JavaScript",
        language: Language::JavaScript,
        packages: &["@smithy/core", "@aws-sdk", "@smithy/util-retry", "amazon"],
        version: "@smithy/util-retry 4.6.2",
        evidence: Evidence::Source,
        source: "StandardRetryStrategy in @smithy/core 3.44.0",
        tested: &["3.44.0", "3.39.0"],
        unconfirmed: "DynamoDB’s current client has defaults of its own. For it, set maxAttempts to 4 and baseDelay to 25.",
    },
    policy,
};

choices!(Failure { Transient = "TRANSIENT", Throttling = "THROTTLING" });
choices!(Handler { Node = "NodeHttpHandler", Fetch = "FetchHttpHandler" });

const VERSION: Opt<Version> = Opt::version(&[
    since("3.40"),
    since("3.23.14"),
    since("3.16").linked_as("3.23.13"),
    older("3.15"),
])
.help("Of @smithy/core, not of the client package. See npm ls @smithy/core.");
const MAX_ATTEMPTS: Opt<u32> = Opt::attempts("maxAttempts", "3");
const BASE_DELAY: Opt<f64> = Opt::new("baseDelay", MILLIS, "50")
    .role(Role::FirstDelay)
    .help("The first delay in ms, unless throttled.");
const OLD_BASE_DELAY: Opt<f64> = BASE_DELAY.default("100");
const FIXED_BASE_DELAY: Opt<f64> = Opt::new("baseDelay", MILLIS, "100")
    .help("The first delay in ms, unless throttled. It can be set only from 3.23.14.");
const ERROR: Opt<Failure> = Opt::choice("error", "TRANSIENT")
    .help("Throttling has its own first delay: 1 s, or 500 ms before 3.40.");
const REQUEST_HANDLER: Opt<Handler> =
    Opt::choice("requestHandler", "NodeHttpHandler").help("The second is the default in browsers.");
const REQUEST_TIMEOUT: Opt<Option<f64>> = Opt::new("requestTimeout", MILLIS, "")
    .role(Role::AttemptTimeout)
    .help("In ms, for one attempt, until its headers arrive.");
const OLD_REQUEST_TIMEOUT: Opt<Option<f64>> = REQUEST_TIMEOUT
    .help("In ms with no data, not for the whole call: a reply that trickles in takes longer.");
const THROW_ON_REQUEST_TIMEOUT: Opt<bool> = Opt::flag("throwOnRequestTimeout", false)
    .help("Without it, requestTimeout only logs a warning.");

fn policy(o: &mut Options) -> Policy {
    let version = o.get(&VERSION);
    let is_old = version.is_before("3.40");
    o.warn(
        !is_old,
        Severity::Info,
        "new_waits",
        "These waits hold only from @smithy/core 3.40. Earlier releases start at 100 ms, or at 500 ms when throttled. Set version to the one that you run.",
    );
    let retries = o.get(&MAX_ATTEMPTS).saturating_sub(1);
    let base = base_delay(o, version);
    let (first, cost) = match (is_old, o.get(&ERROR)) {
        (false, Failure::Transient) => (base, 14),
        (false, Failure::Throttling) => (1.0, 5),
        (true, Failure::Transient) => (base, 10),
        (true, Failure::Throttling) => (0.5, 5),
    };
    let mut policy = Policy::exponential(first, 2.0)
        .timing_out(timeout(o, version.is_before("3.16")))
        .capped(CAP)
        .jittered(Jitter::FULL)
        .rounded(Rounding::DOWN_TO_MS)
        .retrying(within_quota(o, retries, cost));
    policy.most_timeouts = policy
        .retries
        .and_then(|retries| timeouts_within_quota(retries, is_old));
    if version.is_before("3.23.14") {
        let retry_after = o.retry_after.map(|asked| asked.min(CAP));
        policy
            .capping(CapAt::After)
            .with_retry_after(retry_after, RetryAfterRule::Larger)
    } else {
        policy.with_retry_after(o.retry_after, RETRY_AFTER_RULE)
    }
}

fn base_delay(o: &mut Options, version: Version) -> f64 {
    if !version.is_before("3.23.14") {
        return o.get(if version.is_before("3.40") {
            &OLD_BASE_DELAY
        } else {
            &BASE_DELAY
        });
    }
    let base = o.get(&FIXED_BASE_DELAY);
    o.require(
        base == 0.1,
        &FIXED_BASE_DELAY,
        "Before 3.23.14 there is no such option, and it is always 100.",
    );
    base
}

/// Node's handler stopped ending a request at `requestTimeout` in its 4.4, which came with
/// @smithy/core 3.16.
fn timeout(o: &mut Options, is_old: bool) -> Option<f64> {
    let is_node = o.get(&REQUEST_HANDLER) == Handler::Node;
    let timeout = o.unless_zero(if is_node && is_old {
        &OLD_REQUEST_TIMEOUT
    } else {
        &REQUEST_TIMEOUT
    });
    o.can_overrun(if is_node && is_old {
        Overrun::TricklingReply
    } else {
        Overrun::StalledBody
    });
    let throws = !is_node || is_old || o.get(&THROW_ON_REQUEST_TIMEOUT);
    o.warn(
        timeout.is_some() && !throws,
        Severity::Error,
        "timeout_only_logs",
        "requestTimeout ends no attempt unless throwOnRequestTimeout is set.",
    );
    timeout.filter(|_| throws)
}
