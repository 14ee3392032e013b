//! Spring Retry, the project that came before the retry in Spring Framework itself.

pub(super) mod call;
pub(super) mod config;
mod usage;

use crate::core::catalog::prelude::*;
use crate::core::text::duration::MILLISECOND;

pub static LIBRARY: Library = Library {
    about: About {
        id: "spring-retry",
        name: "Spring Retry",
        language: Language::Jvm,
        packages: &[
            "org.springframework.retry:spring-retry",
            "@Retryable",
            "@Backoff",
        ],
        version: "commit c8977dd",
        evidence: Evidence::Source,
        source: "backoff/BackOffPolicyBuilder.java and ExponentialBackOffPolicy.java",
        tested: &[],
        unconfirmed: "The retry built into Spring Framework 7 is different, and has its own entry in the list.",
    },
    policy,
};

choices!(Style { Annotation = "@Backoff", Class = "ExponentialBackOffPolicy" });

const MAX_ATTEMPTS: Opt<u32> = Opt::attempts("maxAttempts", "3");
const STYLE: Opt<Style> = Opt::choice("style", "@Backoff")
    .role(Role::Style)
    .help("The annotation, or the class.");
const DELAY: Opt<f64> = Opt::new("delay", WHOLE_MILLIS, "1000")
    .role(Role::FirstDelay)
    .help("The first delay, in ms.");
const MULTIPLIER: Opt<f64> = Opt::new("multiplier", NUMBER, "2")
    .role(Role::Factor)
    .help("The growth factor.");
const MULTIPLIER_OR_ZERO: Opt<f64> = MULTIPLIER
    .default("0")
    .help("The growth factor. 0 means no growth.");
const MAX_DELAY: Opt<f64> = Opt::new("maxDelay", WHOLE_MILLIS, "0")
    .role(Role::Cap)
    .help("The cap, in ms.");
const INITIAL_INTERVAL: Opt<f64> = Opt::new("initialInterval", WHOLE_MILLIS, "100")
    .role(Role::FirstDelay)
    .help("The first delay, in ms.");
const MAX_INTERVAL: Opt<f64> = Opt::new("maxInterval", WHOLE_MILLIS, "30000")
    .role(Role::Cap)
    .help("The cap, in ms.");
const RANDOM: Opt<bool> = Opt::flag("random", false)
    .role(Role::Style)
    .help("From the delay to multiplier times the delay.");

const DEFAULT_CAP: f64 = 30.0;

fn policy(o: &mut Options) -> Policy {
    let attempts = o.get(&MAX_ATTEMPTS);
    o.require(
        attempts <= i32::MAX as u32,
        &MAX_ATTEMPTS,
        "Spring Retry takes at most 2147483647.",
    );
    o.warn(
        attempts == 0,
        Severity::Warning,
        "no_first_call",
        "With maxAttempts at 0, even the first call is not made.",
    );
    let implied = if o.any_set(&[&INITIAL_INTERVAL, &MAX_INTERVAL]) {
        Style::Class
    } else {
        Style::Annotation
    };
    let waits = match o.get(&STYLE.default_choice(implied)) {
        Style::Annotation => annotation(o),
        Style::Class => {
            let (first, factor, max) = (
                o.get(&INITIAL_INTERVAL),
                o.get(&MULTIPLIER),
                o.get(&MAX_INTERVAL),
            );
            exponential(o, first, factor, max)
        }
    };
    waits
        .rounded(Rounding::DOWN_TO_MS)
        .retrying(attempts.saturating_sub(1))
}

fn annotation(o: &mut Options) -> Policy {
    let delay = o.get(&DELAY);
    o.warn(
        delay == 0.0,
        Severity::Error,
        "zero_delay",
        "A delay of 0 counts as unset, so it is the annotation’s value: 1000 ms by default.",
    );
    let first = if delay == 0.0 { 1.0 } else { delay };
    let factor = o.get(&MULTIPLIER_OR_ZERO);
    let max = o.get(&MAX_DELAY);
    o.warn(
        factor > 0.0 && max <= first,
        Severity::Info,
        "default_cap",
        "Unless maxDelay is above delay, the cap is 30 s.",
    );
    o.warn(
        factor == 0.0 && max > first,
        Severity::Info,
        "uniform_waits",
        "With maxDelay and no multiplier, each wait is a draw between delay and maxDelay.",
    );
    if factor == 0.0 {
        return Policy::constant(first).jittered(Jitter::added((max - first).max(0.0)));
    }
    exponential(
        o,
        first,
        factor,
        if max > first { max } else { DEFAULT_CAP },
    )
}

fn exponential(o: &mut Options, first: f64, factor: f64, max: f64) -> Policy {
    o.warn(
        first < MILLISECOND || factor < 1.0 || max < MILLISECOND,
        Severity::Error,
        "raised_to_one",
        "Values under 1 are raised to 1, not refused.",
    );
    let (first, factor) = (first.max(MILLISECOND), factor.max(1.0));
    let top = if o.get(&RANDOM) { factor } else { 1.0 };
    Policy::on(Curve::Stepwise { first, factor })
        .capped(max.max(MILLISECOND))
        .capping(CapAt::Both)
        .jittered(Jitter::between(1.0, top).closed())
}
