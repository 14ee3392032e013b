//! `RetryStrategyOptions`, and the pipeline that they are added to.

use super::strategy::Strategy;
use super::*;
use crate::core::catalog::usage::builders::as_call;
use crate::core::catalog::usage::callbacks::body;
use crate::core::catalog::usage::prelude::*;
use crate::core::code::Number;
use crate::core::code::tree::{Kind as Syntax, Node};

pub static USAGES: &[Usage] = &[Usage {
    language: Code::CSharp,
    read,
}];

const HTTP_OPTIONS: &str = "HttpRetryStrategyOptions";

fn read(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    let is_options =
        |made: &&Rc<Outside>| [HTTP_OPTIONS, "RetryStrategyOptions"].contains(&&*made.name);
    let made = if &*call.name == "AddRetry" {
        let passed = call.positional().next()?;
        let is_untyped = |made: &&Rc<Outside>| &*made.name == "new";
        match as_call(passed).filter(|made| is_options(made) || is_untyped(made)) {
            Some(made) => made,
            None => {
                return reader
                    .imports(&["Polly"])
                    .then(|| reader.cannot_see("RetryStrategyOptions"));
            }
        }
    } else {
        Some(call).filter(is_options)?
    };
    let mut options = Arguments::keywords_of(made);
    if &*made.name == HTTP_OPTIONS {
        reader.choose(&STRATEGY.backoff_type, "Exponential");
        reader.choose(&STRATEGY.use_jitter, true);
        options.take("ShouldRetryAfterHeader");
        reader.remark("These are the waits when the server sends no Retry-After.");
    }
    strategy(&STRATEGY, "", &mut options, reader);
    reader.close(options, &[]);
    // A timeout that is added before the retry is around it.
    let statements = call
        .chain()
        .last()
        .map(|builder| builder.later.borrow().clone());
    let mut steps = call.chain().chain(statements.iter().flatten());
    match steps.find(|step| &*step.name == "AddTimeout" && step.span.end < call.span.end) {
        Some(timeout) => time_limit(timeout, reader),
        None => reader.leave_out_timeout(&["AddTimeout"]),
    }
    Some(())
}

/// Takes the settings of a strategy, whose names start with `prefix`.
pub(in crate::core::catalog) fn strategy(
    of: &Strategy,
    prefix: &str,
    options: &mut Arguments,
    reader: &mut Reader,
) {
    reader.set_all(
        options,
        &[
            &of.retries,
            &of.delay,
            &of.backoff_type,
            &of.max_delay,
            &of.use_jitter,
        ],
    );
    if let Some(Passed::Function(test)) = options.take(&format!("{prefix}ShouldHandle"))
        && test
            .function
            .body
            .names()
            .any(|name| name == "AttemptNumber")
    {
        reader.decline("ShouldHandle counts the attempts too.");
    }
    reader.decline_if_sleeps("OnRetry", options.take(&format!("{prefix}OnRetry")));
    if let Some(generator) = options.take(&format!("{prefix}DelayGenerator")) {
        own_delays(&generator, reader);
    }
    reader.refuse(options, &[&format!("{prefix}Randomizer")]);
}

/// Its `AttemptNumber` counts from 0, and `MaxDelay` does not apply to what it gives.
fn own_delays(generator: &Passed, reader: &mut Reader) {
    let is_null =
        |node: &Node| matches!(node.kind, Syntax::Nothing) || node.last_name() == Some("default");
    if body(generator).is_none_or(|body| body.descendants().any(is_null)) {
        return reader.decline("Which waits come from DelayGenerator, and which from the other options, cannot be determined.");
    }
    let arguments = |retry: u32| {
        let attempt = Number::whole(f64::from(retry) - 1.0);
        vec![Some(Passed::object([("AttemptNumber", attempt.into())]))]
    };
    reader.delays(generator, &arguments, 1.0);
}

fn time_limit(timeout: &Outside, reader: &mut Reader) {
    let Some(passed) = timeout.positional().next() else {
        return;
    };
    let field = passed
        .outside()
        .and_then(|options| options.named("Timeout"));
    if let Some(seconds) = reader.seconds(field.unwrap_or(passed), 1.0) {
        reader.adjust(|policy| policy.limited(Some(seconds), LimitRule::Interrupt));
    }
}
