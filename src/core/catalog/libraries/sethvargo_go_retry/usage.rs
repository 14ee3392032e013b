//! A backoff inside its wrappers.

use super::*;
use crate::core::catalog::Spec;
use crate::core::catalog::usage::builders::values_of;
use crate::core::catalog::usage::golang::{DEADLINES, Package};
use crate::core::catalog::usage::prelude::*;
use crate::core::text::duration::NANOSECOND;

pub static USAGES: &[Usage] = &[Usage {
    language: Code::Go,
    read,
}];

const RETRY: Package = Package {
    name: "retry",
    paths: &["github.com/sethvargo/go-retry"],
};
const CURVES: &[&str] = &["NewExponential", "NewFibonacci", "NewConstant"];

fn wrapper_named(name: &str) -> Option<Spec> {
    let all = [
        *WITH_MAX_RETRIES,
        *WITH_CAPPED_DURATION,
        *WITH_MAX_DURATION,
        *WITH_JITTER,
        *WITH_JITTER_PERCENT,
        *WITH_FULL_JITTER,
    ];
    all.into_iter().find(|wrapper| wrapper.name == name)
}

fn read(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    if !RETRY.has(call, reader) {
        return None;
    }
    let is_imported = call.imported_from().is_some();
    // Other packages have wrappers of the same names, which take no backoff.
    let is_backoff = |made: &Outside| {
        let count = made.positional().count();
        (CURVES.contains(&&*made.name) && count == 1)
            || (wrapper_named(&made.name).is_some() && (count == 2 || is_imported))
    };
    match (&*call.name, &values_of(call)[..]) {
        ("Do" | "DoValue", [_, backoff, _])
            if is_imported || backoff.outside().is_some_and(|made| is_backoff(made)) =>
        {
            unwrap(backoff, reader);
        }
        ("Exponential" | "Fibonacci" | "Constant", [_, base, _]) if is_imported => {
            reader.choose(&BACKOFF, format!("New{}", call.name));
            reader.set_in(&BASE, base, NANOSECOND);
        }
        (name, _)
            if CURVES.contains(&name)
                && is_backoff(call)
                && !reader.calls_named(&[WITH_MAX_RETRIES.name]).is_empty() =>
        {
            reader
                .decline("Whether the paste’s WithMaxRetries applies to it cannot be determined.");
        }
        _ if is_backoff(call) => unwrap(&Passed::Outside(call.clone()), reader),
        _ => return None,
    }
    reader.decline_if_gives_up(call.positional().nth(2), &[]);
    reader.leave_out_timeout(DEADLINES);
    Some(())
}

fn unwrap(backoff: &Passed, reader: &mut Reader) {
    let mut outer: Vec<&str> = Vec::new();
    let mut inner = Some(backoff.clone());
    while let Some(made) = inner.and_then(|inner| RETRY.member(&inner, reader)) {
        reader.claim(&made);
        let values = values_of(&made);
        if let (true, [base]) = (CURVES.contains(&&*made.name), &values[..]) {
            reader.choose(&BACKOFF, &made.name);
            return reader.set_in(&BASE, base, NANOSECOND);
        }
        let Some(wrapper) = wrapper_named(&made.name) else {
            break;
        };
        match &values[..] {
            [value, _] => reader.set_in(&wrapper, value, NANOSECOND),
            _ => reader.choose(&wrapper, true),
        }
        if wrapper.name.contains("Jitter") && outer.contains(&WITH_CAPPED_DURATION.name) {
            reader.choose(&ORDER, Order::JitterFirst);
        }
        let is_jittered = outer.iter().any(|name| name.contains("Jitter"));
        if outer.contains(&wrapper.name) || (wrapper.name == WITH_MAX_DURATION.name && is_jittered)
        {
            reader.decline(format!(
                "{} is not modelled inside these other wrappers.",
                wrapper.name
            ));
        }
        outer.push(wrapper.name);
        inner = values.last().cloned();
    }
    reader.cannot_see("backoff");
}
