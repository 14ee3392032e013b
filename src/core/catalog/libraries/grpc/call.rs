//! A service config.

use super::*;
use crate::core::catalog::Configured;
use crate::core::catalog::call::literal::proto;
use crate::core::catalog::call::{Call, Snippet};
use crate::core::text::readable::plain;

pub static CALL: Call = Call::new(write)
    .read_from(&config::FORMATS)
    .fitted(fit::candidates);

const USUAL_LIMIT: u32 = 5;

fn write(c: &Configured) -> Snippet {
    let attempts = c.get(&MAX_ATTEMPTS);
    let deadline = c.get(&TIMEOUT).filter(|&seconds| seconds > 0.0);
    let mut members = vec![r#""name": [{}]"#.to_owned()];
    members
        .extend(deadline.map(|seconds| format!(r#""timeout": "{}""#, with_nanoseconds(seconds))));
    members.extend(attempts.map(|attempts| retry_policy(c, attempts)));
    let members = members.join(",\n      ");
    let throttling = c.get(&MAX_TOKENS).map_or(String::new(), |tokens| {
        format!(
            ",\n  \"retryThrottling\": {{ \"maxTokens\": {}, \"tokenRatio\": 0.1 }}",
            plain(tokens)
        )
    });
    let code = format!(
        "{{\n  \"methodConfig\": [\n    {{\n      {members}\n    }}\n  ]{throttling}\n}}\n"
    );

    let limit = c.get(&ATTEMPTS_LIMIT);
    let retries = attempts.is_some();
    let jitter = match c.get(&CLIENT) {
        Client::JavaWide => {
            "This client jitters from −60% to +20%, where a newer one jitters by ±20%."
        }
        Client::Before2024 | Client::JavaFull => {
            "This client uses full jitter, where a newer one jitters by ±20%."
        }
        _ => "gRPC always jitters by ±20%.",
    };
    Snippet::new(code)
        .noting(
            attempts.is_some_and(|attempts| attempts.min(limit) != attempts.min(USUAL_LIMIT)),
            &format!("A service config cannot set the client’s own limit on attempts. Set {} to {limit} in Node, or WithMaxCallAttempts in Go.", ATTEMPTS_LIMIT.name),
        )
        .noting(!throttling.is_empty(), "tokenRatio is a stand-in. It is the part of a token that each success gives back.")
        .noting(retries, &format!("{jitter} Its Retry-After is the trailer grpc-retry-pushback-ms, which also resets the delay."))
        .noting(retries && deadline.is_none(), "gRPC has no ceiling on that trailer. Only a deadline bounds the wait, so give each call one.")
        .noting(true, "The empty name stands for every method. Name only those that are safe to call twice.")
}

fn retry_policy(c: &Configured, attempts: u32) -> String {
    let (first, max) = (proto(c.get(&INITIAL_BACKOFF)), proto(c.get(&MAX_BACKOFF)));
    let factor = plain(c.get(&BACKOFF_MULTIPLIER));
    format!(
        r#""retryPolicy": {{
        "maxAttempts": {attempts},
        "initialBackoff": "{first}",
        "maxBackoff": "{max}",
        "backoffMultiplier": {factor},
        "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]
      }}"#
    )
}

/// grpc-js reads the digits after the point as nanoseconds, so that "1.5s" would be 1 s.
fn with_nanoseconds(seconds: f64) -> String {
    let text = proto(seconds);
    match text.trim_end_matches('s').split_once('.') {
        Some((whole, fraction)) => format!("{whole}.{fraction:0<9}s"),
        None => text,
    }
}
