//! Looks for a count or a wait that is decided outside the paste.

use super::Subject;
use crate::core::code::machine::{Machine, shortened};
use crate::core::code::trace::{Call, Decision, Ending, Event, Sign, Trace};
use crate::core::code::tree::Span;
use crate::core::code::words::{CANCELLING, ERROR, HELPING, TELLING, THROWING, TIME};
use crate::core::code::{Doubt, Language};

/// Refuses a loop whose count or waits may be decided by code that is not in the paste.
pub(super) fn check_nothing_hidden(
    machine: &Machine,
    subject: &Subject,
    whole: &Trace,
    attempt: &Call,
) -> Result<(), Doubt> {
    let is_endless = whole.ending == Ending::Open;
    let may_limit = |test: &&Decision| {
        let code = machine.text_of(test.span);
        let is_of_attempt = test.is_of_error
            || test.origins.contains(&attempt.key)
            || test.origins.is_empty() && test.sign == Sign::Route;
        let is_counted = test.varies_by.is_some_and(|by| {
            by != attempt.key
                && !whole
                    .calls()
                    .take_while(|call| call.span != attempt.span)
                    .any(|call| call.key == by)
        });
        let is_own_call = !is_of_attempt
            && !test.origins.is_empty()
            && test.sign != Sign::Cancellation
            && test.sign != Sign::Success;
        is_counted
            || (is_own_call && (is_endless || HELPING.are_in(code) || TIME.are_in(code)))
            || (is_endless
                && !is_of_attempt
                && (TIME.are_in(code)
                    || test.sign == Sign::Unknown
                        && subject.test.is_some_and(|own| own.contains(test.span))))
    };
    if let Some(test) = whole.decisions.iter().find(may_limit) {
        let why = format!(
            "Whether it goes on depends on {}, which cannot be worked out from the paste.",
            shortened(machine.text_of(test.span))
        );
        return Err(Doubt::Unclear(test.span.line, why));
    }
    if let Some(line) = outer_timeout(machine, subject, true).filter(|_| {
        is_endless
            && !whole
                .events
                .iter()
                .any(|event| matches!(event, Event::Look(_)))
    }) {
        return Err(Doubt::Unclear(line, "This timeout may end the loop, and whether it also cuts an attempt off cannot be determined.".into()));
    }
    check_awaited(machine, whole, attempt)?;
    if is_endless
        && attempt.retries_too
        && subject.span.contains(attempt.span)
        && attempt.span.line < attempt.span.last_line
    {
        return Err(Doubt::Unclear(
            attempt.span.line,
            "This inner loop decides whether the outer one goes on, which is not followed.".into(),
        ));
    }
    // Any call may throw, and so end a loop that seems to have no end, if the count has a say in it.
    let made_early: Vec<Span> = whole
        .calls()
        .take_while(|call| call.round <= 2)
        .map(|call| call.span)
        .collect();
    let may_end = |call: &&Call| {
        is_endless
            && call.span != attempt.span
            && !TELLING.are_in(&call.name)
            && (!made_early.contains(&call.span)
                || THROWING.are_in(&call.name) && !CANCELLING.are_in(&call.name)
                || call.is_varying && !call.only_inspects)
    };
    let ender = whole
        .calls()
        .skip_while(|call| call.span != attempt.span)
        .find(may_end);
    let has_no_wait = whole.sleeps().next().is_none();
    let mut after_attempt = whole.calls().skip_while(|call| call.span != attempt.span);
    let may_decide = |call: &&Call| {
        call.span != attempt.span
            && !call.only_inspects
            && (has_no_wait || is_endless)
            && (call.is_varying
                || HELPING.are_in(&call.name)
                    && !call.name.to_ascii_lowercase().contains("retryable"))
    };
    let sleeper = whole
        .calls()
        .find(|call| call.may_sleep && call.span != attempt.span && !call.retries_too);
    match sleeper.or(ender).or_else(|| {
        after_attempt
            .find(may_decide)
            .filter(|call| has_no_wait || HELPING.are_in(&call.name) || ERROR.are_in(&call.name))
    }) {
        Some(call) => Err(Doubt::Unclear(
            call.span.line,
            format!(
                "{} may wait or end the loop, and what it does cannot be determined from the paste.",
                shortened(machine.text_of(call.span))
            ),
        )),
        None => Ok(()),
    }
}

/// The line of a timeout that is set in the loop's function, or on a call of it, but not in the loop.
/// Unless any will do, it must be one that encloses the loop, or of a context that the loop may use.
pub(super) fn outer_timeout(machine: &Machine, subject: &Subject, takes_any: bool) -> Option<u32> {
    const TIMEOUTS: [&str; 8] = [
        "time.after(",
        "timeout(",
        "withdeadline(",
        "timeout_at(",
        "wait_for(",
        "cancelafter(",
        "cancellationtokensource(",
        "alarm(",
    ];
    let name = machine.owner().last().map(|name| format!("{name}("));
    let function = machine
        .frames()
        .first()
        .map(|frame| frame.function.span)
        .filter(|_| !subject.is_recursion);
    let (text, own) = (
        &machine.program.text,
        subject.span.start as usize..subject.span.end as usize,
    );
    let lower = text.to_ascii_lowercase();
    let mut found = TIMEOUTS.iter().flat_map(|call| lower.match_indices(call));
    let (start, _) = found.find(|&(start, call)| {
        let rest = &text[start + call.len()..];
        let is_near = function.is_some_and(|function| {
            (function.start as usize..if call == "time.after(" {
                function.end as usize
            } else {
                own.start
            })
                .contains(&start)
        });
        let wraps_call = name
            .as_ref()
            .is_some_and(|name| rest.lines().next().is_some_and(|line| line.contains(name)));
        let line = lower[lower[..start].rfind('\n').map_or(0, |at| at + 1)..]
            .lines()
            .next()
            .unwrap_or_default()
            .trim_end();
        let governs = takes_any
            || [":", " do", "{"].iter().any(|end| line.ends_with(end))
            || ["context", "cancel", "signal"]
                .iter()
                .any(|word| line.contains(word));
        let is_socket =
            lower[..start].ends_with("set") && machine.language() != Language::JavaScript;
        !own.contains(&start)
            && !rest.starts_with(')')
            && !is_socket
            && (is_near && governs || wraps_call && !subject.is_recursion)
    })?;
    Some(text[..start].matches('\n').count() as u32 + 1)
}

/// In JavaScript a `try` does not see the failure of a promise that it only returns.
fn check_awaited(machine: &Machine, whole: &Trace, attempt: &Call) -> Result<(), Doubt> {
    let (text, name) = (&machine.program.text, &attempt.name);
    let before = machine.text_before(attempt.span);
    let declared = [
        format!("async function {name}("),
        format!("{name} = async"),
        format!("async {name}("),
    ];
    let is_async = || {
        machine.text_of(attempt.span).starts_with("fetch(")
            || declared
                .iter()
                .any(|declaration| text.contains(declaration))
    };
    let is_caught = whole
        .thrower
        .as_ref()
        .is_some_and(|call| call.span == attempt.span)
        && !whole.is_called_back;
    if machine.language() == Language::JavaScript
        && is_caught
        && before.trim_end().ends_with("return")
        && is_async()
    {
        let why = format!(
            "{name} is returned without await, so the catch never sees it fail, and nothing is retried. Await it."
        );
        return Err(Doubt::Unclear(attempt.span.line, why));
    }
    Ok(())
}
