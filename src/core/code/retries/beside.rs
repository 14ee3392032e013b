//! Attempts that are made just before a loop or just after it.

use super::Subject;
use crate::core::code::machine::Machine;
use crate::core::code::trace::{Call, Decision, Ending, Event, Trace};
use crate::core::code::words::{ERROR_NAME, LOOKING, PROGRESS, RETRYING, TELLING, is_logger};

/// How soon after a loop the same call counts as its last attempt, in bytes.
const NEARBY: usize = 400;

const LIKE_ONE_MORE: &str = "A call like its own follows the loop, and whether that is one more attempt cannot be determined.";

pub(super) fn has_leading_attempt(
    machine: &Machine,
    subject: &Subject,
    whole: &Trace,
    attempt: &Call,
) -> bool {
    let first_event = whole.events.iter().find(|event| {
        !matches!(event, Event::Look(_))
            && !matches!(event, Event::Call(call) if call.span != attempt.span)
    });
    let sleeps_first = matches!(first_event, Some(Event::Sleep(_)));
    let opens_round = whole
        .calls()
        .next()
        .is_some_and(|call| call.span.contains(attempt.span) || attempt.span.contains(call.span));
    // Where other work comes first, a look before the loop only checks whether that is needed.
    let only_checks =
        !opens_round && (LOOKING.are_in(&attempt.name) || PROGRESS.are_in(&attempt.name));
    let code = squeezed(machine.text_of(attempt.span));
    let is_same = |&(key, span): &(_, _)| {
        key == attempt.key
            && (sleeps_first || !only_checks && squeezed(machine.text_of(span)) == code)
    };
    // A function that is called back with the outcome of an attempt starts after that attempt.
    let is_called_back = || {
        let callee = enclosing_callee(machine.text_before(subject.span));
        let tests_error = |test: &Decision| {
            test.origins.is_empty()
                && machine
                    .text_of(test.span)
                    .split(|c: char| !c.is_alphanumeric())
                    .any(|word| ERROR_NAME.is_all_of(word))
        };
        let first_test = whole.decisions.first();
        callee.is_some() && first_test.is_some_and(|test| test.origins.is_empty())
            || first_test.is_some_and(tests_error)
    };
    subject.calls_before.iter().any(is_same)
        || (subject.is_recursion
            && sleeps_first
            && (starts_with_retry(machine) || is_called_back()))
}

/// Fails with the reason where that cannot be determined.
pub(super) fn has_trailing_attempt(
    machine: &Machine,
    subject: &Subject,
    whole: &Trace,
    attempt: &Call,
) -> Result<bool, &'static str> {
    let (text, code) = (&machine.program.text, machine.text_of(attempt.span));
    let after = text
        .get(subject.span.end as usize..subject.function_end as usize)
        .unwrap_or_default();
    let callee = format!("{}(", code.split('(').next().unwrap_or_default());
    let near = &after[..after.floor_char_boundary(NEARBY + callee.len())];
    let same = squeezed(code);
    let is_same = |start: usize| {
        after[start..]
            .chars()
            .filter(|c| !is_layout(*c))
            .take(same.chars().count())
            .eq(same.chars())
    };
    let starts = || {
        near.match_indices(callee.trim_end_matches('('))
            .map(|(start, _)| start)
    };
    let Some(between) = starts()
        .find(|&start| is_same(start))
        .map(|start| &near[..start])
    else {
        let is_returned = ["return ", "return await "]
            .iter()
            .any(|word| near.contains(&format!("{word}{callee}")));
        return match is_returned && whole.ending == Ending::FellThrough && whole.handler.is_some() {
            true => Err(LIKE_ONE_MORE),
            false => Ok(false),
        };
    };
    if whole.ending != Ending::FellThrough || between.contains("for ") || between.contains("while ")
    {
        return Ok(false);
    }
    match enclosing_callee(between) {
        Some(callee) if callee.split('.').any(is_logger) || TELLING.are_in(callee) => {
            return Ok(false);
        }
        Some(callee)
            if callee != "Ok"
                && !machine
                    .text_of(subject.span)
                    .contains(&format!("{callee}(")) =>
        {
            return Err(LIKE_ONE_MORE);
        }
        _ => {}
    }
    // Go writes `if err := call(); err != nil`, which is no condition on the call.
    match between.rsplit_once('\n') {
        Some((lines, _)) if lines.contains("if ") => {
            Err("The same call follows the loop, under a condition that is not followed.")
        }
        _ => Ok(true),
    }
}

/// The function whose arguments are still open at the end of `text`, if any is.
pub(super) fn enclosing_callee(text: &str) -> Option<&str> {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(NEARBY))..];
    let mut depth = 0_usize;
    let (open, _) = near.rmatch_indices(['(', ')']).find(|&(_, bracket)| {
        let is_unclosed = bracket == "(" && depth == 0;
        depth = if bracket == ")" {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
        is_unclosed
    })?;
    let is_in_name = |c: char| c.is_alphanumeric() || "_.!".contains(c);
    let callee = near[..open].rsplit(|c| !is_in_name(c)).next()?;
    Some(callee).filter(|callee| !["", "!", "if", "while", "return", "await"].contains(callee))
}

/// The same call can be indented or wrapped differently outside the loop.
fn squeezed(code: &str) -> String {
    code.replace(is_layout, "")
}

fn is_layout(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// A function such as `scheduleReconnect` is called once an attempt has failed.
fn starts_with_retry(machine: &Machine) -> bool {
    machine
        .owner()
        .last()
        .is_some_and(|name| RETRYING.are_in(name) || name.to_ascii_lowercase().contains("schedule"))
}
