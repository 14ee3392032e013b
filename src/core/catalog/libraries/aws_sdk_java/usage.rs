//! A retry strategy, and the timeouts of the client that has it.

use super::backoff::{BASE_DELAY, DELAY, MAX_DELAY, STRATEGY, THROTTLING_STRATEGY};
use super::*;
use crate::core::catalog::usage::builders::{as_call, builder, owner_of, values_of};
use crate::core::catalog::usage::prelude::*;

pub static USAGES: &[Usage] = &[Usage {
    language: Code::Java,
    read,
}];

const MODULES: &[&str] = &["software.amazon.awssdk"];
const HARMLESS: &[&str] = &[
    "toBuilder",
    "retryOnException",
    "retryOnExceptionInstanceOf",
    "retryOnExceptionOrCause",
    "retryOnExceptionOrCauseInstanceOf",
    "treatAsThrottling",
];

fn read(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    if !reader.may_be_from(call, MODULES) {
        return None;
    }
    match (&*call.name, &values_of(call)[..]) {
        ("numRetries", _) if builder(call, |link| owner_of(link) == "RetryPolicy").is_some() => {
            reader
                .decline("The deprecated RetryPolicy is not modelled, only the retry strategies.");
        }
        ("retryStrategy", [function @ Passed::Function(_)]) => {
            let own = reader.survey.configured_by(function)?;
            if reader.survey.program.text.contains("DynamoDb") {
                reader.choose(&SERVICE, Service::DynamoDb);
            } else {
                reader.remark("This is for any service but DynamoDB, which has other defaults.");
            }
            strategy(Arguments::keywords_of(&own), reader);
        }
        _ => {
            let (start, options) = builder(call, |link| {
                owner_of(link) == "AwsRetryStrategy" && link.name.ends_with("RetryStrategy")
            })?;
            match start.name.trim_end_matches("RetryStrategy") {
                "default" => {}
                mode @ ("standard" | "legacy") => reader.choose(&MODE, mode),
                _ => reader.decline("Adaptive mode is not modelled."),
            }
            strategy(options, reader);
        }
    }
    Some(())
}

fn strategy(mut options: Arguments, reader: &mut Reader) {
    reader.set_all(&mut options, &[&MAX_ATTEMPTS, &CIRCUIT_BREAKER]);
    match (
        options.take(STRATEGY.name),
        options.take(THROTTLING_STRATEGY.name),
    ) {
        (Some(usual), throttled) => {
            waits(&STRATEGY, &usual, reader);
            if throttled.is_some() {
                reader.remark("These are the waits after a transient error. throttlingBackoffStrategy is left out here.");
            }
        }
        (None, Some(throttled)) => {
            reader.choose(&FAILURE, Failure::Throttling);
            reader.remark("These are the waits after throttling.");
            waits(&THROTTLING_STRATEGY, &throttled, reader);
        }
        (None, None) => {}
    }
    reader.close_strictly(options, HARMLESS);
    timeouts(reader);
}

fn waits(option: &Opt<Method>, strategy: &Passed, reader: &mut Reader) {
    let Some(made) = as_call(strategy).filter(|made| option.read(&made.name).is_ok()) else {
        return reader.cannot_see(option.name);
    };
    reader.choose(option, &made.name);
    match &values_of(made)[..] {
        [delay] => reader.set(&DELAY, delay),
        values => reader.set_each(&[&BASE_DELAY, &MAX_DELAY], values),
    }
}

/// They are set on other builders, so they count only where the paste has one of each.
fn timeouts(reader: &mut Reader) {
    let all = [
        (&ATTEMPT_TIMEOUT, ATTEMPT_TIMEOUT.name),
        (&CALL_TIMEOUT, CALL_TIMEOUT.name),
        (&SOCKET_TIMEOUT, SOCKET_TIMEOUT.name),
        (&SOCKET_TIMEOUT, "readTimeout"),
    ];
    for (option, name) in all {
        let calls = reader.calls_named(&[name]);
        let Some(last) = calls.last() else { continue };
        if calls.iter().all(|call| call.span == last.span) {
            reader.set_each(&[option], &values_of(last));
        } else {
            reader.decline(format!(
                "{name} is set more than once, and which goes with this strategy cannot be determined."
            ));
        }
    }
}
