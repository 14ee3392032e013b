//! Stripe's client for Node.

pub(super) mod call;
mod usage;

use super::stripe::{COUNT_HELP, FIRST_DELAY, obeyed, waits};
use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "stripe-node",
        name: "stripe (Node)",
        language: Language::JavaScript,
        packages: &["stripe", "stripe-node"],
        version: "23.4.0",
        evidence: Evidence::Source,
        source: "stripe/src/RequestSender.ts",
        tested: &["23.4.0", "22.5.0", "22.3.0", "18.0.0", "16.12.0", "12.18.0"],
        unconfirmed: "",
    },
    policy,
};

const VERSION: Opt<Version> = Opt::version(&[
    since("22.6"),
    since("22.3.1"),
    since("18.1"),
    since("17"),
    since("13"),
    older("12"),
])
.help("They differ in their waits, in obeying Retry-After, and in what the timeout covers.");
const MAX_NETWORK_RETRIES: Opt<u32> = Opt::retries("maxNetworkRetries", "2").help(COUNT_HELP);
const TIMEOUT: Opt<Option<f64>> = Opt::new("timeout", WHOLE_MILLIS, "80000")
    .role(Role::AttemptTimeout)
    .help("In ms with no data, not for the whole call: a reply that trickles in takes longer.");

fn policy(o: &mut Options) -> Policy {
    o.can_overrun(Overrun::TricklingReply);
    let version = o.get(&VERSION);
    // It counts retries from 0 in a formula that expects 1, so each curve starts a step early.
    let (delays, cap, usual) = if version.is_before("17") {
        let squares = [1.0, 0.0, 1.0, 4.0].map(|square| FIRST_DELAY * square);
        (
            Policy::on(Curve::List(squares.into())),
            2.0,
            if version.is_before("13") { "0" } else { "1" },
        )
    } else {
        (Policy::exponential(FIRST_DELAY / 2.0, 2.0), 5.0, "2")
    };
    let retries = o.get(&MAX_NETWORK_RETRIES.default(usual));
    o.warn(
        retries == 0,
        Severity::Info,
        "closed_connection_retried",
        "Even at 0 it retries once, after 500 ms, if the connection was closed (ECONNRESET or EPIPE).",
    );
    if version.is_before("22.6") {
        o.can_overrun(Overrun::StalledBody);
    }
    if retries == 0 {
        o.can_overrun(Overrun::OtherFailures);
    }
    let timeout = o.unless_zero(&TIMEOUT);
    o.require_timeout_fits(&TIMEOUT, timeout);
    // Before 18.1 it tests whether the header's text is an integer, which text never is.
    let reads_header = version.is_before("22.3.1") && !version.is_before("18.1");
    waits(delays, cap)
        .retrying(retries)
        .timing_out(timeout)
        .with_retry_after(obeyed(o).filter(|_| reads_header), RetryAfterRule::Larger)
}
