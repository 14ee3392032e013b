//! .NET's retry library.

use super::options::SECONDS;
use super::{Evidence, JVM_NET_RUBY, Library, listing};
use crate::core::policy::{CapAt, Curve, Jitter, Policy};
use crate::core::text::duration::DAY;

pub const POLLY: Library = Library {
    listing: listing("polly", "Polly", JVM_NET_RUBY),
    version: "v8, commit 173d6d1",
    evidence: Evidence::Read,
    source: "Polly.Core/Retry/RetryHelper.cs",
    unconfirmed: "",
    read: |o| {
        const FOREVER: u32 = i32::MAX as u32;
        const LONGEST_TIME_SPAN: f64 = i64::MAX as f64 / 1e7;
        let retries = o.retries("MaxRetryAttempts", "3");
        o.require(
            (1..=FOREVER).contains(&retries),
            "MaxRetryAttempts",
            "Polly takes 1 to 2147483647, which means forever.",
        );
        let delay = o.get("Delay", SECONDS, "2s", "The first delay.");
        let kind = o.pick(
            "BackoffType",
            &["Constant", "Linear", "Exponential"],
            "Constant",
            "Exponential always doubles.",
        );
        let max = o.maybe("MaxDelay", SECONDS, "", "The cap, after jitter.");
        o.require(delay <= DAY, "Delay", "Polly refuses more than 1 day.");
        o.require(
            max.is_none_or(|max| max <= DAY),
            "MaxDelay",
            "Polly refuses more than 1 day.",
        );
        let jitter = match o.flag(
            "UseJitter",
            false,
            "±25%, or with Exponential, its decorrelated V2.",
        ) {
            false => Jitter::NONE,
            true if kind == "Exponential" => Jitter::Polly,
            true => Jitter::plus_minus(0.25),
        };
        o.trap(jitter == Jitter::Polly, "This is not AWS’s decorrelated jitter. Any one wait can be near 0, but then the next is long, so the totals are narrower than the waits suggest.");
        let curve = match kind {
            "Linear" => Curve::polynomial(delay, 1.0),
            _ => Curve::Exponential {
                first: delay,
                factor: if kind == "Constant" { 1.0 } else { 2.0 },
            },
        };
        let policy = Policy::on(curve)
            .capped(max)
            .capping(CapAt::After)
            .jittered(jitter);
        o.saturate(
            policy.retrying(Some(retries).filter(|&retries| retries != FOREVER)),
            LONGEST_TIME_SPAN,
        )
    },
};
