//! The retries built into vendors' client libraries.

use super::curves::geometric;
use super::options::{COUNT, FACTOR_OR_ZERO, MILLIS, SECONDS, as_retries, can_wait_over};
use super::{Evidence, JAVASCRIPT, Library, Options, PYTHON, listing};
use crate::core::policy::{HintRule, Jitter, LimitRule, Policy, Rounding};

const AWS_CAP: f64 = 20.0;
const AWS_ERROR: &str = "In standard mode throttling has its own curve, which starts at 1 s.";
const AWS_HINT: HintRule = HintRule::LargerBy(5.0);

/// A client's 500 tokens limit the retries of even one call.
fn within_aws_quota(o: &mut Options, retries: u32, is_throttled: bool) -> u32 {
    let most = 500 / if is_throttled { 5 } else { 14 };
    o.trap(retries > most, &format!("The client’s retry quota runs out after {most} retries, and sooner if other calls have drawn on it."));

    retries.min(most)
}

pub const BOTOCORE: Library = Library {
    listing: listing("botocore", "botocore (boto3)", PYTHON),
    version: "1.45.11",
    evidence: Evidence::Ran,
    source: "botocore/retries/standard.py, retryhandler.py and args.py",
    unconfirmed: "Adaptive mode also slows calls down by itself, which is not modelled.",
    read: |o| {
        let mode = o.pick(
            "mode",
            &["standard", "legacy", "adaptive"],
            "standard",
            "In 1.35 the default was legacy.",
        );
        let max = o.maybe(
            "max_attempts",
            COUNT,
            "",
            "In Config this counts retries, despite its name.",
        );
        let total = o.maybe(
            "total_max_attempts",
            COUNT,
            "",
            "Counts attempts, and outranks max_attempts.",
        );
        let from_env = o.maybe(
            "AWS_MAX_ATTEMPTS",
            COUNT,
            "",
            "Counts attempts, as in the config file.",
        );
        o.require(
            total != Some(0),
            "total_max_attempts",
            "botocore needs at least 1.",
        );
        o.trap(max.is_some() && total.is_none(), "In Config, max_attempts counts retries. In the environment and the config file it counts attempts.");
        let retries = as_retries(total).or(max).or(as_retries(from_env));
        let is_dynamodb = o.pick(
            "service",
            &["sqs", "dynamodb"],
            "sqs",
            "Every service but DynamoDB (and, unless legacy, its Streams) is like SQS.",
        ) == "dynamodb";
        let is_throttled = o.pick(
            "error",
            &["transient", "throttling"],
            "transient",
            AWS_ERROR,
        ) == "throttling";
        if mode == "legacy" {
            let policy = match is_dynamodb {
                true => Policy::exponential(0.05, 2.0).retrying(retries.unwrap_or(9)),
                false => Policy::exponential(1.0, 2.0)
                    .jittered(Jitter::FULL)
                    .retrying(retries.unwrap_or(4)),
            };
            o.trap(
                can_wait_over(&policy, AWS_CAP),
                "Legacy mode has no cap, so these waits can pass the 20 s of standard mode.",
            );
            return policy;
        }
        let header = o.pick(
            "header",
            &["Retry-After", "x-amz-retry-after"],
            "Retry-After",
            "Which one carries a server’s hint. Only the second is obeyed.",
        );
        let first = if is_throttled {
            1.0
        } else if is_dynamodb {
            0.025
        } else {
            0.05
        };
        let retries = within_aws_quota(
            o,
            retries.unwrap_or(if is_dynamodb { 3 } else { 2 }),
            is_throttled,
        );
        let hint = o.hint.filter(|_| header != "Retry-After");
        Policy::exponential(first, 2.0)
            .capped(AWS_CAP)
            .jittered(Jitter::FULL)
            .retrying(retries)
            .hinted(hint, AWS_HINT)
    },
};

pub const AWS_SDK_JS: Library = Library {
    listing: listing("aws-sdk-js", "AWS SDK for JavaScript", JAVASCRIPT),
    version: "@smithy/util-retry 4.6.2",
    evidence: Evidence::Ran,
    source: "StandardRetryStrategy in @smithy/core 3.44.0",
    unconfirmed: "",
    read: |o| {
        let retries = o.attempts("maxAttempts", "3");
        let base = o.get(
            "baseDelay",
            MILLIS,
            "50",
            "The first delay in ms, unless throttled.",
        );
        let is_throttled = o.pick(
            "error",
            &["TRANSIENT", "THROTTLING"],
            "TRANSIENT",
            AWS_ERROR,
        ) == "THROTTLING";
        Policy::exponential(if is_throttled { 1.0 } else { base }, 2.0)
            .capped(AWS_CAP)
            .jittered(Jitter::FULL)
            .rounded(Rounding::DOWN_TO_MS)
            .retrying(within_aws_quota(o, retries, is_throttled))
            .hinted(o.hint, AWS_HINT)
    },
};

pub const GOOGLE_API_CORE: Library = Library {
    listing: listing("google-api-core", "google-api-core", PYTHON),
    version: "2.46.2",
    evidence: Evidence::Ran,
    source: "google/api_core/retry/retry_base.py",
    unconfirmed: "",
    read: |o| {
        let first = o.get("initial", SECONDS, "1", "The first delay, in seconds.");
        let factor = o.get("multiplier", FACTOR_OR_ZERO, "2", "The growth factor.");
        let max = o.get("maximum", SECONDS, "60", "The cap, in seconds.");
        let timeout = o.maybe(
            "timeout",
            SECONDS,
            "120",
            "Seconds in all. It stops rather than wait past this.",
        );
        o.trap(
            timeout.is_some(),
            "There is no count, so how many retries are made is left to chance.",
        );
        // It grows the capped delay, which differs only if that shrinks.
        geometric(if factor < 1.0 { first.min(max) } else { first }, factor)
            .capped(max)
            .jittered(Jitter::FULL)
            .limited(timeout, LimitRule::RefusePassing)
    },
};

/// The curve that OpenAI's and Anthropic's clients share. Only the count is an option.
fn generated_client(o: &mut Options) -> Policy {
    let retries = o.retries("max_retries", "2");
    Policy::exponential(0.5, 2.0)
        .capped(8.0)
        .jittered(Jitter::between(0.75, 1.0))
        .retrying(retries)
}

pub const OPENAI: Library = Library {
    listing: listing("openai", "openai", PYTHON),
    version: "3.76.1",
    evidence: Evidence::Ran,
    source: "openai/_base_client.py",
    unconfirmed: "",
    read: |o| {
        let policy =
            generated_client(o).hinted(o.hint.filter(|&hint| hint > 0.0), HintRule::Replace);
        let gives_up = o.hint.is_some_and(|hint| hint > 120.0);
        o.trap(gives_up, "At a Retry-After of over 120 s it gives up.");
        if gives_up { policy.retrying(0) } else { policy }
    },
};

pub const ANTHROPIC: Library = Library {
    listing: listing("anthropic", "anthropic", PYTHON),
    version: "2.25.0",
    evidence: Evidence::Ran,
    source: "anthropic/_base_client.py",
    unconfirmed: "",
    read: |o| {
        const LONGEST_SLEEP: f64 = 4_294_967.0;
        o.trap(
            o.hint.is_some_and(|hint| hint > 60.0),
            "It sleeps out even a very long Retry-After.",
        );
        let hint = o
            .hint
            .filter(|&hint| hint > 0.0)
            .map(|hint| hint.min(LONGEST_SLEEP));
        generated_client(o).hinted(hint, HintRule::Replace)
    },
};

pub const AI_SDK: Library = Library {
    listing: listing("ai-sdk", "AI SDK", JAVASCRIPT),
    version: "ai 7.1.5",
    evidence: Evidence::Ran,
    source: "ai/src/util/retry-with-exponential-backoff.ts",
    unconfirmed: "",
    read: |o| {
        let retries = o.retries("maxRetries", "2");
        o.trap(
            retries > 2,
            "There is no cap and no jitter, and only the count is an option.",
        );
        o.trap(
            o.hint.is_some_and(|hint| hint >= 60.0),
            "A Retry-After of 60 s or more is ignored until the curve passes it.",
        );
        Policy::exponential(2.0, 2.0)
            .retrying(retries)
            .hinted(o.hint, HintRule::ReplaceUnder(60.0))
    },
};
