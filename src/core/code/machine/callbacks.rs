//! Code that retries by calling itself, be it directly, from a timer or from a callback.

use std::rc::Rc;

use super::{Eval, Flow, Machine};
use crate::core::code::Value;
use crate::core::code::number::Mark;
use crate::core::code::outside::{Outside, Passed, key_of};
use crate::core::code::trace::{Call, Event, Sign};
use crate::core::code::tree::{Kind, Name, Node, Span};
use crate::core::code::value::Closure;
use crate::core::code::words::{PLAIN_SLEEP, RETRYING, SCHEDULING, WAITING};
use crate::core::text::duration::MILLISECOND;

/// A callback for one of these events is called when the attempt has failed.
const FAILURES: [&str; 12] = [
    "catch",
    "error",
    "close",
    "disconnect",
    "disconnected",
    "end",
    "timeout",
    "connect_error",
    "fail",
    "failure",
    "exceptionally",
    "closed",
];

impl Machine<'_> {
    /// Steps through a function again and again, for as long as it goes on to call itself.
    pub(super) fn recurse(&mut self, closure: &Rc<Closure>, arguments: Option<&[Passed]>) -> Eval {
        if let Some(run) = &mut self.run {
            run.entry = Some(closure.function.clone());
            run.is_scheduler = self.outline.get(&closure.function).cycle.is_empty();
        }
        let (mut closure, mut arguments) = (closure.clone(), arguments.map(<[Passed]>::to_vec));
        loop {
            self.begin_round()?;
            if let Some(trace) = self.trace() {
                trace.bodies += 1;
            }
            let (events, checkpoint) = (self.events_so_far(), self.checkpoint());
            let result = self.enter(&closure, arguments.clone());
            let is_scheduled = self.run.as_ref().is_some_and(|run| run.is_scheduler)
                && self.has_slept_since(events);
            if is_scheduled && result.is_ok() {
                // A flag such as `isReconnecting` is for the attempt to clear.
                for (record, name, value) in self.undo_to(checkpoint).into_iter().rev() {
                    if value.number().is_some() {
                        self.write(&record, &name, value);
                    }
                }
                continue;
            }
            match self.run_deferred(result) {
                Err(Flow::Again(next, mut passed)) => {
                    mark_changes(&mut passed, arguments.as_deref().unwrap_or_default());
                    (closure, arguments) = (next, Some(passed));
                }
                other => return other,
            }
        }
    }

    /// The timer of a function such as `scheduleReconnect`, which each failure is taken to call.
    pub(super) fn schedule_outside(
        &mut self,
        callback: &Value,
        length: &Value,
        span: Span,
    ) -> Eval {
        self.sleep_for(length, Some(MILLISECOND), span.line)?;
        let call = Call {
            key: key_of(span.start),
            name: "setTimeout".into(),
            span,
            is_varying: false,
            may_sleep: false,
            only_inspects: false,
            takes_error: false,
            origins: 1,
            round: 0,
            retries_too: false,
        };
        let counts = |node: &Node| {
            matches!(&node.kind, Kind::Postfix(..) | Kind::Assign(..))
                && node.names().any(|name| {
                    RETRYING.are_in(name) && !SCHEDULING.are_in(name) || WAITING.are_in(name)
                })
        };
        if matches!(callback, Value::Function(callback) if callback.function.body.descendants().any(counts))
        {
            self.unclear(span.line, "The timer’s callback changes the count, and how it comes back here is not in the paste.");
        }
        self.remark("The attempt is not in the paste. It is taken to fail, and to call this function again.".into());
        self.note(Event::Call(call.clone()));
        if let Some(trace) = self.trace() {
            (trace.thrower, trace.handler, trace.is_called_back) = (Some(call), Some(span), true);
        }
        Ok(Value::Nothing)
    }

    /// Runs the callbacks and timers that a round has set up, until one starts the next round.
    fn run_deferred(&mut self, mut result: Eval) -> Eval {
        while let Some((sleep, callback, arguments)) =
            self.run.as_mut().and_then(|run| run.deferred.pop())
        {
            let span = callback.function.span;
            match result {
                Err(Flow::Again(..)) => {
                    self.unclear(span.line, "One failure can start more than one retry.");
                    break;
                }
                Err(Flow::Exit | Flow::Enough | Flow::TooMuch) => break,
                _ => {}
            }
            if let Some(Value::Pause(pause)) = sleep {
                self.wait_for(&pause)?;
            }
            result = self.call_function(&callback, arguments, span);
        }
        if let Some(run) = &mut self.run {
            run.deferred.clear();
        }
        result
    }

    /// The function that is being stepped through calls itself.
    pub(super) fn call_again(
        &mut self,
        closure: &Rc<Closure>,
        arguments: &[Passed],
        span: Span,
    ) -> Eval<Option<Value>> {
        let is_guarded = self.run.as_ref().is_some_and(|run| !run.tries.is_empty());
        let before = self
            .program
            .text
            .get(..span.start as usize)
            .unwrap_or_default();
        let is_waited_for = !closure.function.is_async || before.trim_end().ends_with("await");
        if is_guarded && is_waited_for {
            self.unclear(span.line, "It calls itself inside its own try, so each level can retry what the next has given up on.");
        }
        if let Some(run) = &mut self.run {
            run.is_tail = false;
        }
        Err(Flow::Again(closure.clone(), arguments.to_vec()))
    }

    pub(super) fn returning(&mut self, value: Option<&Node>) -> Eval {
        let result = self.evaluate_any(value);
        if let (Some(run), Err(Flow::Again(..))) = (&mut self.run, &result) {
            run.is_tail = true;
        }
        Err(Flow::Return(result?))
    }

    /// Stepping never comes back from a function's call of itself, so what follows must not matter.
    pub(super) fn check_after_recursion(&mut self, rest: &[Node]) {
        let Some(run) = self.run.as_mut().filter(|run| !run.is_tail) else {
            return;
        };
        let entry = run
            .entry
            .as_ref()
            .map_or("", |entry| &self.outline.get(entry).name);
        let end = rest
            .iter()
            .position(|node| matches!(node.kind, Kind::Return(_) | Kind::Throw(_)));
        run.is_tail = end.is_some();
        let matters = |node: &&Node| {
            node.names().any(|name| {
                name == entry
                    || PLAIN_SLEEP.is_all_of(name) && name.to_ascii_lowercase().contains("sleep")
            })
        };
        if let Some(line) = rest[..end.map_or(rest.len(), |end| end + 1)]
            .iter()
            .find(matters)
            .map(|node| node.span.line)
        {
            self.unclear(
                line,
                "It can sleep or try again after its call of itself has returned.",
            );
        }
    }

    pub(super) fn leads_to_retry(&self, callback: &Closure) -> bool {
        let entry = self.run.as_ref().and_then(|run| run.entry.as_ref());
        entry.is_some_and(|entry| self.outline.leads_to(&callback.function, entry))
    }

    pub(super) fn defer(
        &mut self,
        sleep: Option<Value>,
        callback: &Rc<Closure>,
        arguments: Vec<Passed>,
    ) {
        if let Some(run) = &mut self.run {
            run.deferred.push((sleep, callback.clone(), arguments));
        }
    }

    /// Lets each function that is handed to a call be called back.
    pub(super) fn offer_callbacks(&mut self, call: &Rc<Outside>) -> Eval<()> {
        let named = call.positional().next().and_then(|first| match first {
            Value::Text(event) => Some(event.clone()),
            _ => None,
        });
        for (index, value) in call.positional().enumerate() {
            if let Value::Function(callback) = value {
                let is_length = |value: &Value| {
                    value.number().is_some()
                        || value.outside().is_some_and(|one| one.is_named(WAITING))
                };
                let may_delay = SCHEDULING.are_in(&call.name) || call.positional().any(is_length);
                if may_delay && self.leads_to_retry(callback) {
                    self.unclear(
                        call.span.line,
                        format!("When {} calls the retry cannot be determined.", call.name),
                    );
                }
                let rejection = (&*call.name == "then" && index == 1).then(|| "catch".into());
                let event = rejection
                    .or(named.clone())
                    .unwrap_or_else(|| call.name.clone());
                self.offer_callback(callback, &event, call, call.span)?;
            }
        }
        Ok(())
    }

    /// Calls a callback on some ways and not on others, if it can retry or sleep.
    pub(super) fn offer_callback(
        &mut self,
        callback: &Rc<Closure>,
        event: &Name,
        source: &Rc<Outside>,
        span: Span,
    ) -> Eval<()> {
        let event = event.to_ascii_lowercase();
        let is_failure = FAILURES.contains(&event.strip_prefix("on").unwrap_or(&event));
        let retries = self.leads_to_retry(callback);
        let is_inline = ["catch", "then"].contains(&&*event) && !retries;
        let function = &callback.function;
        let matters = retries || (is_inline && self.outline.get(function).sleeps);
        // One failure is told to one handler.
        let handled = self.run.as_ref().and_then(|run| run.trace.handler);
        let is_another_handled = handled.is_some_and(|handler| handler != function.span);
        if !matters
            || is_another_handled
            || !self.choose(key_of(function.span.start), Sign::Route, span)
        {
            return Ok(());
        }
        let attempt = self.attempt_behind(source);
        if let Some(trace) = self.trace().filter(|_| is_failure) {
            trace.handler = Some(function.span);
            trace.is_called_back |= trace.thrower.is_none();
            trace.thrower = trace.thrower.take().or(attempt);
        }
        let mut arguments = Vec::new();
        for parameter in &function.parameters {
            let name = parameter.pattern.last_name().unwrap_or_default().into();
            let mut outcome = self.outside(&name, Some(Value::Outside(source.clone())), None, span);
            outcome.facts.is_of_error |= is_failure;
            arguments.push(Passed::unnamed(Value::Outside(Rc::new(outcome)), span.line));
        }
        if is_inline {
            self.enter(callback, Some(arguments))?;
        } else {
            self.defer(None, callback, arguments);
        }
        Ok(())
    }

    /// The first call of this run that something came from.
    pub(super) fn attempt_behind(&self, source: &Outside) -> Option<Call> {
        let mut calls = self.run.as_ref()?.trace.calls();
        calls
            .find(|call| source.facts.origins.contains(&call.key))
            .cloned()
    }
}

/// Marks the numbers that differ from those of the call before.
fn mark_changes(arguments: &mut [Passed], earlier: &[Passed]) {
    for (index, passed) in arguments.iter_mut().enumerate() {
        let is_same = earlier
            .get(index)
            .is_some_and(|old| old.value.equals(&passed.value) == Some(true));
        if let Value::Number(number) = &mut passed.value
            && !is_same
            && !earlier.is_empty()
        {
            *number = number.marked(Mark::Moving);
        }
    }
}
