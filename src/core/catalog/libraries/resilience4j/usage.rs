//! A `RetryConfig`, and its `IntervalFunction`.

use super::*;
use crate::core::catalog::Spec;
use crate::core::catalog::usage::builders::{as_call, builder, owner_of, values_of};
use crate::core::catalog::usage::prelude::*;
use crate::core::code::Number;

pub static USAGES: &[Usage] = &[Usage {
    language: Code::Java,
    read,
}];

const MODULES: &[&str] = &["io.github.resilience4j"];
const WAITS: [&str; 3] = ["waitDuration", "intervalFunction", "intervalBiFunction"];
const HARMLESS: &[&str] = &[
    "retryExceptions",
    "retryOnException",
    "retryOnResult",
    "ignoreExceptions",
    "failAfterMaxAttempts",
    "writableStackTraceEnabled",
    "consumeResultBeforeRetryAttempt",
];

fn read(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    if !reader.may_be_from(call, MODULES) {
        return None;
    }
    match (owner_of(call), &*call.name) {
        ("RetryConfig" | "Retry", "ofDefaults") => {}
        (_, "Retry") if reader.sighting().is_decorator && call.named("name").is_some() => {
            reader.decline("Its settings are in the application’s properties, under resilience4j.retry. Paste those.");
        }
        _ => return config(call, reader),
    }
    Some(())
}

fn config(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    let (start, mut options) = builder(call, is_start)?;
    if &*start.name == "from" {
        options = over_base(options, &start, reader);
    }
    reader.set_all(&mut options, &[&MAX_ATTEMPTS]);
    let waits = WAITS.map(|name| options.take(name));
    match waits {
        [None, None, None] => {}
        [Some(wait), None, None] => reader.set(&properties::WAIT, &wait),
        [None, Some(function), None] | [None, None, Some(function)] => intervals(&function, reader),
        _ => reader.decline("It sets its waits twice, and the result depends on the release."),
    }
    reader.close_strictly(options, HARMLESS);
    Some(())
}

fn is_start(link: &Outside) -> bool {
    owner_of(link) == "RetryConfig" && matches!(&*link.name, "custom" | "from")
}

/// `from` copies a config's count and waits. Which waits win over those has changed with releases.
fn over_base(own: Arguments, from: &Outside, reader: &mut Reader) -> Arguments {
    if own.has_any(&WAITS) {
        reader.decline("It sets waits on a copy of another RetryConfig, and the result depends on the release.");
    }
    let base = from.positional().next().and_then(as_call);
    let inherited = base.and_then(|base| match (owner_of(base), &*base.name) {
        ("RetryConfig", "ofDefaults") => Some(Arguments::default()),
        _ => builder(base, |link| is_start(link) && &*link.name == "custom")
            .map(|(_, options)| options),
    });
    let Some((base, inherited)) = base.zip(inherited) else {
        reader.decline("It starts from another RetryConfig, which is not followed.");
        return own;
    };
    reader.claim(base);
    if !from.span.contains(base.span) {
        reader.release(base);
    }
    own.over(inherited)
}

fn intervals(function: &Passed, reader: &mut Reader) {
    let Some(made) = as_call(function) else {
        let arguments = |retry: u32| vec![Some(Number::whole(retry.into()).into()), None];
        return reader.delays(function, &arguments, MILLISECOND);
    };
    let values = values_of(made);
    let (style, options): (Style, &[&Spec]) = match (&*made.name, &values[..]) {
        ("ofIntervalFunction", [inner]) => return intervals(inner, reader),
        ("ofDefaults", []) => return,
        ("of", [_]) => (Style::Properties, &[&properties::WAIT]),
        ("ofExponentialBackoff", _) => (
            Style::Exponential,
            &[&INITIAL_INTERVAL, &MULTIPLIER, &MAX_INTERVAL],
        ),
        // With three arguments, a last one that is a Duration is the cap.
        ("ofExponentialRandomBackoff", [_, _, Passed::Number(last)])
            if last.is_duration || last.value > 1.0 =>
        {
            (
                Style::Random,
                &[&INITIAL_INTERVAL, &MULTIPLIER, &MAX_INTERVAL],
            )
        }
        ("ofExponentialRandomBackoff", _) => (
            Style::Random,
            &[
                &INITIAL_INTERVAL,
                &MULTIPLIER,
                &RANDOMIZATION,
                &MAX_INTERVAL,
            ],
        ),
        ("ofRandomized", _) => {
            reader.choose(&MULTIPLIER, 1);
            (Style::Random, &[&INITIAL_INTERVAL, &RANDOMIZATION])
        }
        _ => return reader.cannot_see("IntervalFunction"),
    };
    reader.choose(&STYLE, style);
    reader.set_each(options, &values);
}
