//! Python's retry libraries.

use super::curves::{falling, geometric};
use super::options::{
    COUNT, COUNTS_ATTEMPTS, COUNTS_RETRIES, FACTOR_OR_ZERO, Kind, SECONDS, as_retries,
    count_or_flag, signed,
};
use super::{Evidence, Library, PYTHON, listing};
use crate::core::policy::{
    CapAt, Curve, FirstRetry, HintRule, Jitter, LimitRule, Policy, Rounding,
};
use crate::core::text::tidy;

pub const TENACITY: Library = Library {
    listing: listing("tenacity", "tenacity", PYTHON),
    version: "9.2.1",
    evidence: Evidence::Ran,
    source: "tenacity/wait.py and stop.py",
    unconfirmed: "",
    read: |o| {
        const MAX_WAIT: f64 = i64::MAX as f64 / 2.0;
        let waits = [
            "wait_none",
            "wait_fixed",
            "wait_incrementing",
            "wait_exponential",
            "wait_random_exponential",
            "wait_exponential_jitter",
        ];
        let implied = o.implied(
            &[
                ("wait_exponential_jitter", &["jitter", "initial"]),
                ("wait_incrementing", &["start", "increment"]),
                (
                    "wait_exponential",
                    &["multiplier", "exp_base", "min", "max"],
                ),
                ("wait_fixed", &["wait_fixed"]),
            ],
            "wait_none",
        );
        let policy = match o.pick("wait", &waits, implied, "The wait strategy.") {
            "wait_none" => Policy::constant(0.0),
            "wait_fixed" => Policy::constant(o.get("wait_fixed", SECONDS, "1", "Seconds.")),
            "wait_incrementing" => {
                let start = o.get("start", SECONDS, "0", "The first wait, in seconds.");
                let step = o.get(
                    "increment",
                    |text| signed(text, SECONDS),
                    "100",
                    "Seconds added at each retry.",
                );
                let curve = if step < 0.0 {
                    falling((0..).map(|n| start + step * f64::from(n)))
                } else {
                    Curve::linear(start, step)
                };
                Policy::on(curve).capped(o.maybe("max", SECONDS, "", "The cap, in seconds."))
            }
            wait => {
                let mut first = o.get("multiplier", SECONDS, "1", "The first delay, in seconds.");
                if wait == "wait_exponential_jitter" && o.has(&["initial"]) {
                    let old = o.get("initial", SECONDS, "1", "The old name of multiplier.");
                    o.require(
                        old == 1.0 || first == 1.0,
                        "initial",
                        "tenacity refuses both initial and multiplier.",
                    );
                    first *= old;
                }
                let factor = o.get("exp_base", FACTOR_OR_ZERO, "2", "The growth factor.");
                let min = o.get("min", SECONDS, "0", "A floor under every wait, in seconds.");
                let max = o.maybe("max", SECONDS, "", "The cap, in seconds.");
                o.trap(
                    min > first,
                    "min is a floor, not the first wait: the curve still starts at multiplier.",
                );
                o.trap(
                    max.is_some_and(|max| min > max),
                    "min is above max, and wins.",
                );
                let policy = Policy {
                    floor: min,
                    ..geometric(first, factor).capped(max)
                };
                match wait {
                    "wait_exponential" => policy,
                    "wait_random_exponential" => policy.jittered(Jitter::from_fixed(min)),
                    _ => policy
                        .jittered(Jitter::added(o.get(
                            "jitter",
                            SECONDS,
                            "1",
                            "The most seconds added.",
                        )))
                        .capping(CapAt::After),
                }
            }
        };
        let retries = as_retries(o.maybe("stop_after_attempt", COUNT, "", COUNTS_ATTEMPTS));
        let after = o.maybe(
            "stop_after_delay",
            SECONDS,
            "",
            "Stops at the first failure after this many seconds.",
        );
        let before = o.maybe(
            "stop_before_delay",
            SECONDS,
            "",
            "Stops rather than wait past this many seconds.",
        );
        o.require(
            after
                .zip(before)
                .is_none_or(|(after, before)| after >= before),
            "stop_before_delay",
            "The page follows one time limit. Clear one of the two.",
        );
        let policy = policy
            .retrying(retries)
            .limited(after, LimitRule::Overshoot)
            .limited(before, LimitRule::RefuseReaching);
        o.trap(
            policy.never_gives_up() && policy.curve == Policy::constant(0.0).curve,
            "With no stop and no wait, as in a bare @retry, it spins forever.",
        );
        o.trap(
            after.is_some() && before.is_none(),
            "stop_after_delay is tested only after a failure, so the last wait can overshoot it.",
        );
        if policy.never_gives_up() {
            policy
        } else {
            o.saturate(policy, MAX_WAIT)
        }
    },
};

pub const BACKOFF: Library = Library {
    listing: listing("backoff", "backoff", PYTHON),
    version: "2.2.1",
    evidence: Evidence::Ran,
    source: "backoff/_wait_gen.py, _jitter.py and _sync.py",
    unconfirmed: "It reads the clock before each attempt, so slow attempts take it further past max_time than shown.",
    read: |o| {
        let policy = if o.pick(
            "wait_gen",
            &["expo", "constant"],
            "expo",
            "The wait generator.",
        ) == "expo"
        {
            let first = o.get(
                "factor",
                SECONDS,
                "1",
                "The first delay, in seconds. Not the growth.",
            );
            let factor = o.get("base", FACTOR_OR_ZERO, "2", "The growth factor.");
            o.trap(
                first != 1.0,
                "factor is the first delay. The growth factor is base.",
            );
            let max = o.maybe("max_value", SECONDS, "", "The cap, in seconds.");
            // Once on the cap it stays there, even with a base under 1.
            let is_stuck = factor < 1.0 && max.is_some_and(|max| first >= max);
            geometric(first, if is_stuck { 1.0 } else { factor }).capped(max)
        } else {
            Policy::constant(o.get("interval", SECONDS, "1", "Seconds."))
        };
        let jitter = match o.pick(
            "jitter",
            &["full_jitter", "random_jitter", "None"],
            "full_jitter",
            "random_jitter adds up to 1 s.",
        ) {
            "full_jitter" => Jitter::FULL,
            "random_jitter" => Jitter::added(1.0),
            _ => Jitter::NONE,
        };
        let tries = o.maybe("max_tries", COUNT, "", COUNTS_ATTEMPTS);
        o.trap(
            tries == Some(0),
            "max_tries of 0 is never met, so it does not stop the retries.",
        );
        let max_time = o.maybe(
            "max_time",
            SECONDS,
            "",
            "Seconds. The last wait is cut short to end on it.",
        );
        policy
            .jittered(jitter)
            .retrying(as_retries(tries.filter(|&tries| tries > 0)))
            .limited(max_time, LimitRule::Truncate)
    },
};

pub const URLLIB3: Library = Library {
    listing: listing("urllib3", "urllib3", PYTHON),
    version: "2.8.1",
    evidence: Evidence::Ran,
    source: "urllib3/util/retry.py",
    unconfirmed: "",
    read: |o| {
        let total = o.get(
            "total",
            |text| count_or_flag(text, Some(1)),
            "10",
            "Counts retries. A pool that is given no Retry uses 3.",
        );
        let factor = o.get(
            "backoff_factor",
            SECONDS,
            "0",
            "Seconds. Retry 2 waits twice this.",
        );
        let max = o.get("backoff_max", SECONDS, "120", "The cap, in seconds.");
        let jitter = o.get("backoff_jitter", SECONDS, "0", "The most seconds added.");
        let obeys = o.flag(
            "respect_retry_after_header",
            true,
            "Obeyed on 413, 429 and 503, whatever the cap.",
        );
        let longest_hint = o.get(
            "retry_after_max",
            SECONDS,
            "21600",
            "A longer Retry-After is cut to this.",
        );
        let hint = o
            .hint
            .map(|hint| hint.min(longest_hint))
            .filter(|&hint| obeys && hint > 0.0);
        let is_on_curve = hint.is_none() && total != Some(0);
        o.trap(
            is_on_curve && factor == 0.0 && jitter == 0.0,
            "With backoff_factor at 0, it never waits.",
        );
        o.trap(
            is_on_curve && factor > 0.0,
            "The first retry is immediate, and the second waits twice backoff_factor.",
        );
        Policy {
            first_retry: FirstRetry::Skipped,
            ..Policy::exponential(factor, 2.0)
        }
        .capped(max)
        .capping(CapAt::After)
        .jittered(Jitter::added(jitter))
        .retrying(total)
        .hinted(hint, HintRule::Replace)
    },
};

pub const CELERY: Library = Library {
    listing: listing("celery", "Celery", PYTHON),
    version: "5.7.0",
    evidence: Evidence::Ran,
    source: "celery/app/autoretry.py and utils/time.py, with autoretry_for",
    unconfirmed: "",
    read: |o| {
        const SECONDS_OR_FLAG: Kind<f64> = |text| match tidy(text).as_str() {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            _ => SECONDS(text),
        };
        let retries = o.maybe("max_retries", COUNT, "3", COUNTS_RETRIES);
        let backoff = o.get(
            "retry_backoff",
            SECONDS_OR_FLAG,
            "False",
            "False, True, or the first delay in seconds.",
        );
        if backoff == 0.0 {
            o.trap(
                retries != Some(0),
                "retry_backoff is off, so every wait is default_retry_delay.",
            );
            return Policy::constant(o.get("default_retry_delay", SECONDS, "180", "Seconds."))
                .retrying(retries);
        }
        let max = o.get("retry_backoff_max", SECONDS, "600", "The cap, in seconds.");
        let policy = Policy::exponential(backoff.floor().max(1.0), 2.0)
            .capped(max.floor())
            .retrying(retries);
        o.trap(
            backoff.fract() > 0.0,
            "retry_backoff is cut to whole seconds, and is at least 1.",
        );
        o.trap(
            max.fract() > 0.0,
            "retry_backoff_max is cut to whole seconds.",
        );
        if !o.flag("retry_jitter", true, "Whole seconds from 0 to the delay.") {
            return policy;
        }
        o.trap(
            backoff < 2.0 && max >= 1.0 && retries != Some(0),
            "Waits are whole seconds, so half of all first retries are immediate.",
        );
        policy
            .jittered(Jitter::FULL.reaching_further(1.0))
            .rounded(Rounding::DOWN_TO_SECONDS)
    },
};

pub const STAMINA: Library = Library {
    listing: listing("stamina", "stamina", PYTHON),
    version: "26.2.0",
    evidence: Evidence::Ran,
    source: "stamina/_core.py",
    unconfirmed: "",
    read: |o| {
        let retries = as_retries(o.maybe("attempts", COUNT, "10", COUNTS_ATTEMPTS));
        let timeout = o.maybe(
            "timeout",
            SECONDS,
            "45",
            "Seconds in all. It stops rather than wait past this.",
        );
        let first = o.get(
            "wait_initial",
            SECONDS,
            "0.1",
            "The first delay, in seconds.",
        );
        let factor = o.get("wait_exp_base", FACTOR_OR_ZERO, "2", "The growth factor.");
        let max = o.get("wait_max", SECONDS, "5", "The cap, in seconds.");
        let jitter = o.get("wait_jitter", SECONDS, "1", "The most seconds added.");
        o.trap(
            jitter > 2.0 * first,
            "wait_jitter dwarfs wait_initial, so the first waits are mostly jitter.",
        );
        o.trap(
            timeout == Some(0.0),
            "A timeout of 0 means no retries. None turns it off.",
        );
        geometric(first, factor)
            .capped(max)
            .capping(CapAt::After)
            .jittered(Jitter::added(jitter))
            .retrying(retries)
            .limited(timeout, LimitRule::RefuseReaching)
    },
};
