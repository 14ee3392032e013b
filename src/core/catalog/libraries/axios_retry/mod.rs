//! axios-retry, an interceptor for axios.

pub(super) mod call;
mod usage;

use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "axios-retry",
        name: "axios-retry",
        language: Language::JavaScript,
        packages: &["axios-retry", "axios"],
        version: "4.5.0",
        evidence: Evidence::Source,
        source: "axios-retry/src/index.ts",
        tested: &["4.5.0", "4.4.1", "4.1.0", "3.9.1"],
        unconfirmed: "",
    },
    policy,
};

choices!(Delay { None = "noDelay", Exponential = "exponentialDelay", Linear = "linearDelay" });
choices!(Condition { Default = "default", AlsoTimeouts = "also-timeouts" });

/// Links have long said `4.2` for the newest releases.
const VERSION: Opt<Version> = Opt::version(&[
    since("4.4.2").linked_as("4.2"),
    since("4.2").linked_as("4.4.1"),
    since("4").linked_as("4.1"),
    older("3"),
])
.help("Before 4.2 it ignores Retry-After. From 4.0 to 4.4.1 it miscounts axios’s timeout.");
const RETRIES: Opt<Option<u32>> = Opt::retries("retries", "3");
const RETRY_DELAY: Opt<Delay> = Opt::choice("retryDelay", "noDelay")
    .role(Role::Style)
    .help("The delay function.");
const DELAY_FACTOR: Opt<f64> = Opt::new("delayFactor", MILLIS, "100")
    .role(Role::FirstDelay)
    .help("In ms.");
const SHOULD_RESET_TIMEOUT: Opt<bool> = Opt::flag("shouldResetTimeout", false)
    .role(Role::Style)
    .help("Whether each attempt gets the whole of axios’s timeout.");
const TOTAL_TIMEOUT: Opt<Option<f64>> = Opt::new("axios_timeout", MILLIS, "")
    .role(Role::TimeLimit)
    .help(
        "axios’s own timeout, in ms. In Node it starts again whenever a part of the body arrives.",
    );
const ATTEMPT_TIMEOUT: Opt<Option<f64>> = TOTAL_TIMEOUT.role(Role::AttemptTimeout);
const RETRY_CONDITION: Opt<Condition> = Opt::choice("retryCondition", "default")
    .role(Role::Style)
    .help("The default does not retry a timeout, whose code is ECONNABORTED.");

fn policy(o: &mut Options) -> Policy {
    let version = o.get(&VERSION);
    let retry_after = o.retry_after.filter(|_| !version.is_before("4.2"));
    let retries = o.get(&RETRIES);
    let implied = if o.any_set(&[&DELAY_FACTOR]) {
        Delay::Exponential
    } else {
        Delay::None
    };
    let delay = o.get(&RETRY_DELAY.default_choice(implied));
    let policy = match delay {
        Delay::None => Policy::constant(0.0).with_retry_after(retry_after, RetryAfterRule::Larger),
        Delay::Linear => Policy::on(Curve::polynomial(o.get(&DELAY_FACTOR), 1.0)).with_retry_after(
            retry_after.filter(|_| has_linear_delay(version)),
            RetryAfterRule::Larger,
        ),
        Delay::Exponential => Policy::exponential(2.0 * o.get(&DELAY_FACTOR), 2.0)
            .jittered(Jitter::between(1.0, 1.2))
            .with_retry_after(retry_after, RetryAfterRule::LargerThenJitter),
    };
    let (timeout, total) = if o.get(&SHOULD_RESET_TIMEOUT) {
        (o.unless_zero(&ATTEMPT_TIMEOUT), None)
    } else {
        (None, o.unless_zero(&TOTAL_TIMEOUT))
    };
    o.can_overrun(match total {
        Some(_) => Overrun::TricklingPastLimit,
        None => Overrun::TricklingReply,
    });
    let miscounts = !version.is_before("4") && version.is_before("4.4.2");
    o.require(
        !miscounts || total.is_none() || retries.is_some_and(|retries| retries <= 1),
        &TOTAL_TIMEOUT,
        "From 4.0 to 4.4.1 each retry takes all earlier time off this again, so it gives up sooner than the page can show. Upgrade, or set shouldResetTimeout.",
    );
    let retries_timeouts = o.get(&RETRY_CONDITION) == Condition::AlsoTimeouts;
    o.warn(
        delay == Delay::None && retry_after.is_none() && retries != Some(0),
        Severity::Warning,
        "no_delay",
        "By default it does not wait at all.",
    );
    o.warn(
        delay == Delay::Exponential,
        Severity::Info,
        "first_wait_doubled",
        "The first wait is twice delayFactor, and there is no cap.",
    );
    o.warn(
        total.is_some(),
        Severity::Info,
        "timeout_spans_attempts",
        "axios’s timeout spans all attempts, unless shouldResetTimeout is set.",
    );
    let policy = Policy {
        timeout,
        retries_timeouts,
        ..policy
    }
    .retrying(retries)
    .limited(total, LimitRule::RefuseAndInterrupt);
    o.warn_if_timer_overflows(&policy);
    policy
}

/// It came in 4.5. Older releases take a function of one’s own, which ignores Retry-After.
fn has_linear_delay(version: Version) -> bool {
    !version.is_before("4.4.2")
}
