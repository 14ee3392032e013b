//! A call whose result is thrown away, which for a sleep can mean that nothing waits.

use super::{Eval, Machine};
use crate::core::code::Value;
use crate::core::code::trace::Event;
use crate::core::code::tree::Node;
use crate::core::code::value::Awaiting;

impl Machine<'_> {
    /// A call whose result is not used.
    pub(super) fn call_statement(&mut self, node: &Node) -> Eval {
        let events = self.events_so_far();
        let value = self.evaluate(node)?;
        match &value {
            Value::Outside(call) if self.run.is_none() => self.note_setters(call, node.span),
            Value::Pause(pause) => match pause.awaiting {
                Awaiting::Optional => self.wait_for(pause)?,
                Awaiting::Needed => self.note_unawaited(node.span.line),
                Awaiting::Unknown => self.unclear(
                    node.span.line,
                    "This sleep is not awaited, and whether it blocks cannot be determined.",
                ),
            },
            _ if self.is_async_helper(node) => {
                let later = self
                    .trace()
                    .map(|trace| trace.events.split_off(events))
                    .unwrap_or_default();
                if later.iter().any(|event| matches!(event, Event::Sleep(_))) {
                    self.note_unawaited(node.span.line);
                }
                later
                    .into_iter()
                    .filter(|event| !matches!(event, Event::Sleep(_)))
                    .for_each(|event| self.note(event));
            }
            _ => {}
        }
        Ok(value)
    }

    /// Whether this calls one of the paste's async functions, and not one that leads to a retry.
    pub(super) fn is_async_helper(&self, call: &Node) -> bool {
        let Some(run) = &self.run else { return false };
        let this = self.find("self").and_then(|(_, this)| match this {
            Value::Record(this) => Self::field(&this, call.last_name()?),
            _ => None,
        });
        let function = this.or_else(|| Some(self.find(call.last_name()?)?.1));
        matches!(function, Some(Value::Function(closure)) if closure.function.is_async && run.entry.is_none())
    }

    pub(super) fn note_unawaited(&mut self, line: u32) {
        if let Some(run) = &mut self.run {
            run.open_pauses.pop();
            run.trace.unawaited = Some(line);
        }
    }
}
