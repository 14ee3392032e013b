//! How an attempt fails: by throwing, or with a result that is passed on.

use std::rc::Rc;

use super::binding::Binding;
use super::{Eval, Flow, Machine};
use crate::core::code::outside::key_of;
use crate::core::code::trace::{Call, Sign};
use crate::core::code::tree::{Catch, Kind, Name, Node, Pattern, Span, Try};
use crate::core::code::words::CANCELLING;
use crate::core::code::{Language, Value};

const CATCH_ALLS: [&str; 5] = [
    "Exception",
    "BaseException",
    "Throwable",
    "StandardError",
    "Error",
];

/// These are thrown when the caller gives up, and not when an attempt fails.
const CANCELLATIONS: [&str; 8] = [
    "InterruptedException",
    "ThreadInterruptedException",
    "OperationCanceledException",
    "CancellationException",
    "CancelledError",
    "KeyboardInterrupt",
    "Interrupt",
    "SystemExit",
];
/// A handler for another type does not catch these. Any other error may be of its subclass.
const BASE_ERRORS: [&str; 8] = [
    "Exception",
    "RuntimeError",
    "RuntimeException",
    "ValueError",
    "IllegalStateException",
    "IllegalArgumentException",
    "InvalidOperationException",
    "StandardError",
];

/// Well-known errors, each with some of its subclasses.
const FAMILIES: [(&str, &[&str]); 2] = [
    (
        "RequestException",
        &["Timeout", "ReadTimeout", "ConnectTimeout", "HTTPError"],
    ),
    (
        "OSError",
        &["ConnectionError", "ConnectionResetError", "TimeoutError"],
    ),
];

impl Machine<'_> {
    pub(super) fn attempt(&mut self, parts: &Try) -> Eval {
        let result = match self.run {
            Some(_) => self.step_try(parts),
            None => self.survey_try(parts),
        };
        if let Some(finally) = &parts.finally
            && !matches!(result, Err(Flow::Enough | Flow::TooMuch | Flow::Abandon))
        {
            self.evaluate(finally)?;
        }
        result
    }

    fn step_try(&mut self, parts: &Try) -> Eval {
        let is_for_failures =
            |catch: &&Catch| catch.types.is_empty() || !catch.types.iter().all(is_cancellation);
        let mut catches: Vec<&Catch> = Vec::new();
        for catch in parts.catches.iter().filter(is_for_failures) {
            if !catches.iter().any(|earlier| hides(earlier, catch)) {
                catches.push(catch);
            }
        }
        let depth = self.run.as_ref().map_or(0, |run| run.tries.len());
        if let Some(run) = self.run.as_mut().filter(|_| !catches.is_empty()) {
            run.tries.push(true);
        }
        let result = self.evaluate(&parts.body);
        if let Some(run) = &mut self.run {
            run.tries.truncate(depth);
        }
        let error = match (result, &parts.otherwise) {
            (Err(Flow::Throw(error)), _) => error,
            (Ok(_), Some(otherwise)) => return self.evaluate(otherwise),
            (result, _) => return result,
        };
        let thrown_type = error
            .outside()
            .filter(|error| error.facts.is_made)
            .map(|error| error.name.clone());
        for (index, catch) in catches.iter().enumerate() {
            let is_named = thrown_type
                .as_ref()
                .is_some_and(|name| catch.types.contains(name));
            let is_sure = is_named
                || catch.types.iter().all(|name| CATCH_ALLS.contains(&&**name))
                || index + 1 == catches.len();
            let catches_all = catch.types.is_empty()
                || catch
                    .types
                    .iter()
                    .any(|name| CATCH_ALLS.contains(&&**name) || &**name == "RuntimeException");
            let is_unrelated = matches!(error, Value::Text(_))
                || thrown_type
                    .as_ref()
                    .is_some_and(|name| BASE_ERRORS.contains(&&**name));
            let is_passed_over =
                !is_named && !catches_all && (is_unrelated || !is_sure && thrown_type.is_some());
            let span = catch.body.span;
            if is_passed_over
                || !(is_sure || self.choose(key_of(("catch", span.start)), Sign::Route, span))
            {
                continue;
            }
            if let Some(result) = self.in_block(|machine| machine.handle(catch)).transpose() {
                return result;
            }
        }
        Err(Flow::Throw(error))
    }

    /// Gives `None` if the handler's filter passes the error on.
    fn handle(&mut self, catch: &Catch) -> Eval<Option<Value>> {
        self.bind_error(catch)?;
        if let Some(filter) = &catch.filter
            && self.truth(filter)? == Some(false)
        {
            return Ok(None);
        }
        if let Some(trace) = self.trace() {
            trace.handler.get_or_insert(catch.body.span);
        }
        self.evaluate(&catch.body).map(Some)
    }

    fn bind_error(&mut self, catch: &Catch) -> Eval<()> {
        let Some(name) = &catch.name else {
            return Ok(());
        };
        let error = self.caught(name, catch.body.span);
        self.bind(&Pattern::Name(name.clone()), error, Binding::Declare)
    }

    /// An error of which nothing is known.
    pub fn caught(&self, name: &Name, span: Span) -> Value {
        let mut error = self.outside(name, None, None, span);
        error.facts.is_of_error = true;
        error.facts.is_outcome = true;
        error.facts.is_made = true;
        Value::Outside(Rc::new(error))
    }

    fn survey_try(&mut self, parts: &Try) -> Eval {
        let result = match (self.evaluate(&parts.body), &parts.otherwise) {
            (Ok(_), Some(otherwise)) => self.evaluate(otherwise),
            (Err(Flow::Throw(_)), _) => Ok(Value::Nothing),
            (result, _) => result,
        };
        let mut is_resumed = false;
        for catch in &parts.catches {
            is_resumed |= self.survey_aside(|machine| {
                machine.in_block(|machine| {
                    machine.bind_error(catch)?;
                    machine.evaluate(&catch.body)
                })
            })?;
        }
        match (result, self.frames.last_mut()) {
            // What follows the `try` is reached by way of a handler.
            (Err(Flow::Return(value)), Some(frame)) if is_resumed => {
                frame.early_returns.push((value, true));
                Ok(Value::Nothing)
            }
            (result, _) => result,
        }
    }

    /// On some ways, has this call throw. Only the first call of a `try` is tried, and the first
    /// after a count or a sleep, since any other fails to the same effect.
    pub(super) fn maybe_throw(&mut self, call: Call) -> Eval<()> {
        if self.is_caught_inline(call.span) {
            return Ok(());
        }
        let Some(run) = &mut self.run else {
            return Ok(());
        };
        let Some(is_due) = run.tries.last_mut().map(std::mem::take) else {
            return Ok(());
        };
        let throws = match &run.trace.thrower {
            Some(thrower) => thrower.span == call.span && !run.trace.is_called_back,
            None => {
                is_due
                    && self.choose(
                        key_of(("throws", call.span.start, call.span.end)),
                        Sign::Route,
                        call.span,
                    )
            }
        };
        if let Some(trace) = self.trace().filter(|_| throws) {
            trace.thrower = Some(call);
            return Err(Flow::Throw(Value::Nothing));
        }
        Ok(())
    }

    /// Whether it is a promise whose own `.catch` takes the error and throws none, or is that `.catch`.
    fn is_caught_inline(&self, call: Span) -> bool {
        let rest = self
            .program
            .text
            .get(call.end as usize..)
            .unwrap_or_default();
        let handler = match rest.strip_prefix(".catch(") {
            Some(rest) => rest
                .lines()
                .next()
                .filter(|line| !line.trim_end().ends_with('{')),
            None => self
                .text_of(call)
                .rsplit_once(".catch(")
                .map(|(_, handler)| handler),
        };
        self.language() == Language::JavaScript
            && handler.is_some_and(|handler| {
                handler.contains("=>")
                    && !["throw", "reject"]
                        .iter()
                        .any(|word| handler.contains(word))
            })
    }

    pub(super) fn throw(&mut self, error: Option<&Node>) -> Eval {
        let value = match error {
            // Making the error is no attempt, whatever it is called.
            Some(Node {
                kind: Kind::Call(callee, _),
                span,
            }) if self.run.is_some() && !self.is_own_function(callee) => {
                let mut made = self.outside(
                    &callee.last_name().unwrap_or_default().into(),
                    None,
                    None,
                    *span,
                );
                made.facts.is_made = true;
                Value::Outside(Rc::new(made))
            }
            other => self.evaluate_any(other)?,
        };
        Err(match self.language() {
            Language::Go | Language::Rust => Flow::Exit,
            _ => Flow::Throw(value),
        })
    }

    fn is_own_function(&self, callee: &Node) -> bool {
        matches!(&callee.kind, Kind::Name(name) if matches!(self.find(name), Some((_, Value::Function(_)))))
    }

    /// Rust's `?`.
    pub(super) fn propagate(&mut self, inner: &Node) -> Eval {
        let value = self.evaluate(inner)?;
        match self
            .run
            .is_some()
            .then(|| self.is_variant(&value, "Ok", inner.span))
            .flatten()
        {
            Some(false) => Err(Flow::Return(value)),
            _ => Ok(value),
        }
    }

    /// Takes the arm that waits, or else the one that does not block.
    pub(super) fn select(&mut self, arms: &[(Option<Node>, Node)], span: Span) -> Eval {
        if self.run.is_none() {
            for (awaited, body) in arms {
                self.survey_aside(|machine| {
                    machine
                        .evaluate_any(awaited.as_ref())
                        .and_then(|_| machine.evaluate(body))
                })?;
            }
            return Ok(Value::Nothing);
        }
        let is_cancelling = |awaited: &Node| {
            awaited
                .names()
                .any(|name| CANCELLING.are_in(name) || name.eq_ignore_ascii_case("done"))
        };
        if let Some(limit) = arms
            .iter()
            .flat_map(|(awaited, _)| awaited)
            .find(|awaited| is_cancelling(awaited))
        {
            self.doubt_any_limit(limit);
        }
        let live: Vec<&(Option<Node>, Node)> = arms
            .iter()
            .filter(|(awaited, _)| !awaited.as_ref().is_some_and(is_cancelling))
            .collect();
        if live.len() > 1 {
            self.unclear(
                span.line,
                "It waits for the first of several things, and which that is cannot be determined.",
            );
        }
        for (index, (awaited, body)) in live.iter().enumerate() {
            if index + 1 == live.len()
                || self.choose(key_of(("arm", body.span.start)), Sign::Route, body.span)
            {
                return self.in_block(|machine| {
                    if let Value::Pause(pause) = machine.evaluate_any(awaited.as_ref())? {
                        machine.wait_for(&pause)?;
                    }
                    machine.evaluate(body)
                });
            }
        }
        Err(Flow::Exit)
    }

    /// A context or signal that the paste gives a timeout before the loop is a limit on the loop.
    pub(super) fn doubt_any_limit(&mut self, test: &Node) {
        const LIMITS: [&str; 4] = [
            "WithTimeout",
            "WithDeadline",
            "timeout",
            "CancellationTokenSource",
        ];
        let is_limited = |name: &str| match self.find(name) {
            Some((_, Value::Outside(own))) => own.chain().any(|link| {
                LIMITS.contains(&&*link.name)
                    && link.positional().next().is_some()
                    && !link.facts.is_outcome
            }),
            _ => false,
        };
        if test.names().any(is_limited) {
            self.unclear(test.span.line, "A timeout from before the loop can end it, and whether that also cuts an attempt off cannot be determined.");
        }
    }
}

fn is_cancellation(name: &Name) -> bool {
    CANCELLATIONS.contains(&&**name)
}

/// Whether the earlier handler takes all that the later one is for.
fn hides(earlier: &Catch, later: &Catch) -> bool {
    let is_taken = |kind: &Name| {
        FAMILIES.iter().any(|(base, kinds)| {
            kinds.contains(&&**kind) && earlier.types.iter().any(|own| **own == **base)
        })
    };
    earlier.filter.is_none() && !later.types.is_empty() && later.types.iter().all(is_taken)
}
