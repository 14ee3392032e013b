//! HashiCorp's HTTP client that retries.

pub(super) mod call;
mod usage;

use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "go-retryablehttp",
        name: "go-retryablehttp",
        language: Language::Go,
        packages: &["github.com/hashicorp/go-retryablehttp"],
        version: "v0.7.8",
        evidence: Evidence::Source,
        source: "hashicorp/go-retryablehttp, client.go",
        tested: &["0.7.1"],
        unconfirmed: "RateLimitLinearJitterBackoff came in v0.7.8, so it was read but not tested.",
    },
    policy,
};

choices!(Backoff { Doubling = "DefaultBackoff", Linear = "LinearJitterBackoff", RateLimitLinear = "RateLimitLinearJitterBackoff" });

const RETRY_MAX: Opt<u32> = Opt::retries("RetryMax", "4");
const RETRY_WAIT_MIN: Opt<f64> = Opt::new("RetryWaitMin", GO_DURATION, "1s")
    .role(Role::FirstDelay)
    .help("The first delay.");
const RETRY_WAIT_MAX: Opt<f64> = Opt::new("RetryWaitMax", GO_DURATION, "30s")
    .role(Role::Cap)
    .help("The cap.");
const BACKOFF: Opt<Backoff> = Opt::choice("Backoff", "DefaultBackoff")
    .role(Role::Style)
    .help("The default has no jitter. LinearJitterBackoff ignores Retry-After.");
const TIMEOUT: Opt<Option<f64>> = Opt::new("HTTPClient.Timeout", GO_DURATION, "")
    .role(Role::AttemptTimeout)
    .help("For one attempt.");

fn policy(o: &mut Options) -> Policy {
    let retries = o.get(&RETRY_MAX);
    let min = o.get(&RETRY_WAIT_MIN);
    let max = o.get(&RETRY_WAIT_MAX);
    let backoff = o.get(&BACKOFF);
    let timeout = o.unless_zero(&TIMEOUT);
    let policy = if backoff == Backoff::Doubling {
        Policy::exponential(min, 2.0).capped(max)
    } else {
        o.warn(
            max > min && retries > 1,
            Severity::Warning,
            "max_is_no_cap",
            "Here RetryWaitMax is not a cap: retry n waits n times a draw between the two.",
        );
        Policy::on(Curve::polynomial(min.max(max), 1.0))
            .jittered(Jitter::between(min / max, 1.0).when(max > min))
    };
    // It reads the header as a whole number, so one with a fraction is ignored.
    let retry_after = o
        .retry_after
        .filter(|seconds| backoff != Backoff::Linear && seconds.fract() == 0.0);
    policy
        .retrying(retries)
        .timing_out(timeout)
        .with_retry_after(retry_after, RetryAfterRule::Replace)
}
