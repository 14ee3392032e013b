//! Rust's retry crates.

use super::options::{COUNT, FACTOR, SECONDS};
use super::{Evidence, Library, RUST_AND_GO, listing};
use crate::core::float::at_most;
use crate::core::policy::{FirstRetry, Jitter, LimitRule, MAX_RETRIES, Policy};
use crate::core::schedule::Rows;
use crate::core::text::duration::MILLISECOND;
use crate::core::text::list;

const COUNTS_RETRIES: &str = "Counts retries, so there is one more attempt.";

pub const BACKON: Library = Library {
    listing: listing("backon", "backon", RUST_AND_GO),
    version: "1.7.1",
    evidence: Evidence::Ran,
    source: "backon/src/backoff/exponential.rs",
    unconfirmed: "It multiplies in 32-bit floats, so real waits differ by about a millionth.",
    read: |o| {
        let first = o.get("min_delay", SECONDS, "1s", "The first delay.");
        let factor = o.get("factor", FACTOR, "2", "The growth factor.");
        let max = o.maybe("max_delay", SECONDS, "60s", "The cap, before jitter.");
        let retries = o.maybe("max_times", COUNT, "3", COUNTS_RETRIES);
        let jitter = o.flag("jitter", false, "From the delay to twice the delay.");
        let total = o.maybe(
            "total_delay",
            SECONDS,
            "",
            "For the waits alone, not the attempts.",
        );
        o.trap(
            jitter && max.is_some(),
            "Jitter only lengthens, so a wait can reach twice max_delay.",
        );
        // At or over the cap it stops multiplying, even by a factor under 1.
        let factor = if max.is_some_and(|max| first >= max) {
            1.0
        } else {
            factor
        };
        Policy {
            first_retry: FirstRetry::Uncapped,
            ..Policy::exponential(first, factor)
        }
        .capped(max)
        .jittered(Jitter::between(1.0, if jitter { 2.0 } else { 1.0 }))
        .retrying(retries)
        .limited(total, LimitRule::WaitsOnly)
    },
};

pub const TOKIO_RETRY: Library = Library {
    listing: listing("tokio-retry", "tokio-retry", RUST_AND_GO),
    version: "0.3.2",
    evidence: Evidence::Ran,
    source: "tokio-retry/src/strategy/exponential_backoff.rs",
    unconfirmed: "",
    read: |o| {
        let base = f64::from(o.get(
            "from_millis",
            COUNT,
            "10",
            "The first delay in ms, and the growth factor too.",
        ));
        let factor = f64::from(o.get("factor", COUNT, "1", "Scales every delay. Not the growth."));
        let max = o.maybe("max_delay", SECONDS, "", "The cap.");
        let jitter = o.pick("map", &["none", "jitter"], "none", "jitter is full jitter.");
        let retries = o.maybe("take", COUNT, "", COUNTS_RETRIES);
        o.trap(base > 3.0, "from_millis is also the growth factor. To double, use from_millis(2), and half the first delay as factor.");
        let policy = Policy::exponential(base * factor * MILLISECOND, base)
            .capped(max)
            .jittered(if jitter == "jitter" {
                Jitter::FULL
            } else {
                Jitter::NONE
            })
            .retrying(retries);
        o.saturate(policy, u64::MAX as f64 * MILLISECOND)
    },
};

pub const REQWEST_RETRY: Library = Library {
    listing: listing("reqwest-retry", "reqwest-retry", RUST_AND_GO),
    version: "0.9.1, with retry-policies 0.5.2",
    evidence: Evidence::Ran,
    source: "retry-policies/src/policies/exponential_backoff.rs",
    unconfirmed: "The policy was run, but not the middleware around it.",
    read: |o| {
        const BY_TIME: &str = "build_with_total_retry_duration";
        const BY_DERIVED_COUNT: &str = "build_with_total_retry_duration_and_limit_retries";
        let bounds = o.get(
            "retry_bounds",
            list::durations,
            "1s, 30min",
            "The first delay and the cap.",
        );
        let (min, max) = (bounds[0], bounds[bounds.len() - 1]);
        o.require(
            bounds.len() == 2 && min <= max,
            "retry_bounds",
            "Give two durations, the smaller first.",
        );
        let base = f64::from(o.get("base", COUNT, "2", "The growth factor, a whole number."));
        let jitter = match o.pick(
            "jitter",
            &["Full", "Bounded", "None"],
            "Full",
            "Bounded starts at half the first delay.",
        ) {
            "Full" => Jitter::FULL,
            "Bounded" => Jitter::from_fixed(min / 2.0),
            _ => Jitter::NONE,
        };
        o.trap(
            jitter != Jitter::NONE,
            "The lower bound is not a floor: jitter goes under it.",
        );
        // The power saturates at 32 bits.
        let curve = Policy::exponential(min, base).capped(max.min(min * f64::from(u32::MAX)));

        let default = if o.has(&[BY_TIME, BY_DERIVED_COUNT]) {
            ""
        } else {
            "3"
        };
        let retries = o.maybe("build_with_max_retries", COUNT, default, COUNTS_RETRIES);
        let total = o.maybe(
            BY_TIME,
            SECONDS,
            "",
            "Tested after each failure, so the last wait overshoots.",
        );
        let budget = o.maybe(
            BY_DERIVED_COUNT,
            SECONDS,
            "",
            "Also counts the unjittered delays that fit in it.",
        );
        o.require(
            budget.is_none() || (retries, total) == (None, None),
            BY_DERIVED_COUNT,
            "This builder stands alone. Clear the other two.",
        );
        o.require(
            (retries, total, budget) != (None, None, None),
            "build_with_max_retries",
            "A count or a duration is required.",
        );
        let derived = budget.map(|budget| {
            let rows = Rows::of(&curve).take(MAX_RETRIES as usize + 1);
            rows.take_while(|row| !at_most(budget, row.total.max))
                .count() as u32
        });
        curve
            .jittered(jitter)
            .retrying(derived.or(retries))
            .limited(budget.or(total), LimitRule::Overshoot)
    },
};
