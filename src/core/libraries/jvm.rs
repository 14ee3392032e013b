//! Retry libraries of the JVM and .NET.

use super::options::{FACTOR, FRACTION, MILLIS, NUMBER, SECONDS, WHOLE_MILLIS};
use super::{Evidence, JVM_NET_RUBY, Library, Options, listing};
use crate::core::policy::{CapAt, Curve, Jitter, LimitRule, Policy, Rounding};
use crate::core::text::duration::{DAY, MILLISECOND};

const LONGEST_MILLIS: f64 = i64::MAX as f64 * MILLISECOND;

pub const KAFKA: Library = Library {
    listing: listing("kafka", "Kafka Java client", JVM_NET_RUBY),
    version: "3.7 and later",
    evidence: Evidence::Read,
    source: "common/utils/ExponentialBackoff.java and ProducerConfig.java",
    unconfirmed: "Older clients, and librdkafka, were not checked.",
    read: |o| {
        let first = o.get(
            "retry.backoff.ms",
            WHOLE_MILLIS,
            "100",
            "The first delay, in ms.",
        );
        let max = o.get(
            "retry.backoff.max.ms",
            WHOLE_MILLIS,
            "1000",
            "The cap, in ms.",
        );
        let retries = o.retries("retries", "2147483647");
        let total = o.get(
            "delivery.timeout.ms",
            WHOLE_MILLIS,
            "120000",
            "In ms, for all attempts and waits.",
        );
        o.trap(
            first >= max,
            "With the first delay at or over the cap, every wait is the cap, with no jitter.",
        );
        let policy = if first >= max {
            Policy::constant(max)
        } else {
            let policy = Policy::exponential(first, 2.0)
                .capped(max)
                .capping(CapAt::Both);
            policy
                .jittered(Jitter::plus_minus(0.2).closed())
                .rounded(Rounding::DOWN_TO_MS)
        };
        policy
            .retrying(retries)
            .limited(Some(total), LimitRule::Interrupt)
    },
};

pub const RESILIENCE4J: Library = Library {
    listing: listing("resilience4j", "resilience4j", JVM_NET_RUBY),
    version: "commit af9e7c9",
    evidence: Evidence::Read,
    source: "IntervalFunction.java and CommonRetryConfigurationProperties.java",
    unconfirmed: "",
    read: |o| {
        let retries = o.attempts("maxAttempts", "3");
        o.require(
            !o.is_zero("maxAttempts"),
            "maxAttempts",
            "resilience4j needs at least 1.",
        );
        let implied = o.implied(
            &[
                ("ofExponentialRandomBackoff", &["randomizationFactor"]),
                (
                    "ofExponentialBackoff",
                    &["initialIntervalMillis", "multiplier", "maxIntervalMillis"],
                ),
            ],
            "properties",
        );
        let styles = [
            "properties",
            "ofExponentialBackoff",
            "ofExponentialRandomBackoff",
        ];
        let style = o.pick(
            "intervalFunction",
            &styles,
            implied,
            "Spring Boot properties, or a function in code.",
        );
        let (first, factor, spread, max) = if style == "properties" {
            resilience4j_properties(o)
        } else {
            let first = o.get(
                "initialIntervalMillis",
                WHOLE_MILLIS,
                "500",
                "The first delay, in ms.",
            );
            o.require(
                first >= MILLISECOND,
                "initialIntervalMillis",
                "resilience4j needs at least 1 ms.",
            );
            let factor = o.get("multiplier", FACTOR, "1.5", "The growth factor.");
            let is_random = style == "ofExponentialRandomBackoff";
            let spread = is_random.then(|| {
                o.get(
                    "randomizationFactor",
                    FRACTION,
                    "0.5",
                    "The share either way.",
                )
            });
            let max = o.maybe(
                "maxIntervalMillis",
                WHOLE_MILLIS,
                "",
                "The cap in ms, after jitter.",
            );
            o.require(
                max != Some(0.0),
                "maxIntervalMillis",
                "resilience4j needs at least 1 ms.",
            );
            (first, factor, spread, max)
        };
        o.trap(
            factor.fract() > 0.0,
            "Each delay is cut to whole milliseconds before the next is grown from it.",
        );
        let policy = Policy::on(Curve::Stepwise { first, factor })
            .capped(max)
            .capping(CapAt::After)
            .retrying(retries);
        let policy = match spread {
            Some(spread) => Policy {
                floor: MILLISECOND,
                ..policy
            }
            .jittered(Jitter::plus_minus(spread).reaching_further(MILLISECOND))
            .rounded(Rounding::DOWN_TO_MS),
            None => policy,
        };
        o.saturate(policy, LONGEST_MILLIS)
    },
};

/// The first delay, the factor, the spread and the cap.
fn resilience4j_properties(o: &mut Options) -> (f64, f64, Option<f64>, Option<f64>) {
    let first = o.get(
        "waitDuration",
        MILLIS,
        "500ms",
        "The first delay. A bare number is in ms.",
    );
    let grows = o.flag(
        "enableExponentialBackoff",
        false,
        "Without it, every delay is the same.",
    );
    let factor = grows
        .then(|| {
            o.maybe(
                "exponentialBackoffMultiplier",
                FACTOR,
                "",
                "The growth factor, 1.5 if left out.",
            )
        })
        .flatten();
    let max = grows
        .then(|| {
            o.maybe(
                "exponentialMaxWaitDuration",
                MILLIS,
                "",
                "The cap, after jitter.",
            )
        })
        .flatten();
    let is_random = o.flag("enableRandomizedWait", false, "Jitter, either way.");
    let spread = is_random
        .then(|| {
            o.maybe(
                "randomizedWaitFactor",
                FRACTION,
                "",
                "The share either way, 0.5 if left out.",
            )
        })
        .flatten();
    o.trap(
        grows || is_random,
        "These properties are ignored unless waitDuration is written out too.",
    );
    o.require(
        first >= MILLISECOND || !(grows || is_random),
        "waitDuration",
        "resilience4j needs at least 1 ms.",
    );
    let keeps_cap = factor.is_some() && (!is_random || spread.is_some());
    o.trap(
        max.is_some() && !keeps_cap,
        "The cap is ignored unless the multiplier is written out, and with jitter its factor too.",
    );
    let spread = spread.filter(|_| !grows || factor.is_some()).unwrap_or(0.5);
    (
        first,
        if grows { factor.unwrap_or(1.5) } else { 1.0 },
        is_random.then_some(spread),
        max.filter(|_| keeps_cap),
    )
}

pub const SPRING_RETRY: Library = Library {
    listing: listing("spring-retry", "Spring Retry", JVM_NET_RUBY),
    version: "commit c8977dd",
    evidence: Evidence::Read,
    source: "backoff/BackOffPolicyBuilder.java and ExponentialBackOffPolicy.java",
    unconfirmed: "The retry built into Spring Framework 7 is another, and was not checked.",
    read: |o| {
        const DEFAULT_CAP: f64 = 30.0;
        let retries = o.attempts("maxAttempts", "3");
        let implied = o.implied(
            &[(
                "ExponentialBackOffPolicy",
                &["initialInterval", "maxInterval"],
            )],
            "@Backoff",
        );
        let (first, factor, max);
        if o.pick(
            "style",
            &["@Backoff", "ExponentialBackOffPolicy"],
            implied,
            "The annotation, or the class.",
        ) == "@Backoff"
        {
            first = o.get("delay", WHOLE_MILLIS, "1000", "The first delay, in ms.");
            factor = o.get(
                "multiplier",
                NUMBER,
                "0",
                "The growth factor. 0 means no growth.",
            );
            let given = o.get("maxDelay", WHOLE_MILLIS, "0", "The cap, in ms.");
            o.trap(
                factor > 0.0 && given <= first,
                "Unless maxDelay is above delay, the cap is 30 s.",
            );
            o.trap(
                factor == 0.0 && given > first,
                "With maxDelay and no multiplier, each wait is a draw between delay and maxDelay.",
            );
            if factor == 0.0 {
                let least = first.max(MILLISECOND);
                let uniform = Jitter::added((given - least).max(0.0));
                return Policy::constant(least)
                    .jittered(uniform)
                    .rounded(Rounding::DOWN_TO_MS)
                    .retrying(retries);
            }
            max = if given > first { given } else { DEFAULT_CAP };
        } else {
            first = o.get(
                "initialInterval",
                WHOLE_MILLIS,
                "100",
                "The first delay, in ms.",
            );
            factor = o.get("multiplier", NUMBER, "2", "The growth factor.");
            max = o.get("maxInterval", WHOLE_MILLIS, "30000", "The cap, in ms.");
        }
        o.trap(
            first < MILLISECOND || factor < 1.0 || max < MILLISECOND,
            "Values under 1 are raised to 1, not refused.",
        );
        let (first, factor) = (first.max(MILLISECOND), factor.max(1.0));
        let top = if o.flag(
            "random",
            false,
            "From the delay to multiplier times the delay.",
        ) {
            factor
        } else {
            1.0
        };
        Policy::on(Curve::Stepwise { first, factor })
            .capped(max.max(MILLISECOND))
            .capping(CapAt::Both)
            .jittered(Jitter::between(1.0, top).closed())
            .rounded(Rounding::DOWN_TO_MS)
            .retrying(retries)
    },
};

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
