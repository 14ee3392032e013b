//! The sleep itself, once its length is known or known to be missing.

use crate::core::code::machine::{Eval, Flow, Machine};
use crate::core::code::number::{Mark, Number};
use crate::core::code::trace::{Event, Sleep};
use crate::core::code::tree::{Kind, Node, Span};
use crate::core::code::value::{Pause, Start};
use crate::core::code::words::{SERVER_HINT, WAITING};
use crate::core::code::{Language, Value};
use crate::core::text::duration::NANOSECOND;

impl Machine<'_> {
    pub fn awaited(&mut self, inner: &Node) -> Eval {
        match self.evaluate(inner)? {
            Value::Pause(pause) => self.wait_for(&pause).map(|()| Value::Nothing),
            Value::Outside(channel) if self.language() == Language::Go => {
                self.unclear(
                    inner.span.line,
                    format!(
                        "It waits on {}, and for how long cannot be determined.",
                        channel.label()
                    ),
                );
                Ok(Value::Outside(channel))
            }
            Value::Outside(timer) if !timer.facts.is_outcome && timer.is_named(WAITING) => {
                self.unclear(
                    inner.span.line,
                    "This timer starts before the loop, so how much of it is left cannot be determined.",
                );
                Ok(Value::Outside(timer))
            }
            Value::Outside(promise) if matches!(inner.kind, Kind::Name(_)) => {
                if let Some(call) = self.attempt_behind(&promise) {
                    self.maybe_throw(call)?;
                }
                Ok(Value::Outside(promise))
            }
            value => Ok(value),
        }
    }

    pub fn wait_for(&mut self, pause: &Pause) -> Eval<()> {
        if let Some(run) = &mut self.run {
            run.open_pauses.pop();
        }
        match pause.start {
 Start::InLoop => {}
 Start::BeforeLoop => self.unclear(pause.line, "This timer starts before the loop, so how much of it is left cannot be determined."),
 Start::EachTick => self.remark("It waits for a ticker, so the time that an attempt takes comes out of the next wait.".into()),
}
        self.sleep_for(&pause.length, pause.unit, pause.line)
    }

    pub fn sleep_for(&mut self, length: &Value, unit: Option<f64>, line: u32) -> Eval<()> {
        let length = self.numeric(length);
        let bare = length.number().filter(|number| !number.is_duration);
        let known = match (&length, unit) {
            (Value::Number(number), _)
                if number.per_second != 0.0
                    || number.has(Mark::RawDraw)
                    || number.value.is_nan() =>
            {
                self.unclear(
                    line,
                    "This wait depends on the clock, or on a draw with no set range.",
                );
                None
            }
            (Value::Number(number), _)
                if number.has(Mark::Given)
                    && (bare.is_some() && unit.is_none_or(|unit| unit == NANOSECOND)
                        || number.is_duration && (1.0..1e5).contains(&number.value)) =>
            {
                self.unclear(
                    line,
                    "This wait is a duration. Type it with its unit, as in 500ms.",
                );
                None
            }
            (Value::Number(number), _) if number.is_duration => Some(*number),
            (Value::Number(number), Some(unit)) => Some(Number {
                named_unit: number.named_unit.filter(|&named| named != unit),
                ..number.in_units_of(unit)
            }),
            (Value::Outside(outside), _)
                if outside.facts.is_of_error
                    || outside
                        .labels()
                        .iter()
                        .any(|label| SERVER_HINT.are_in(label))
                        && outside.missing().is_empty() =>
            {
                if let Some(trace) = self.trace() {
                    trace.server_hint = Some(line);
                }
                None
            }
            (Value::Outside(outside), _) => {
                self.ask_for(
                    &[outside],
                    Span {
                        line,
                        ..outside.span
                    },
                );
                None
            }
            _ => {
                self.unclear(
                    line,
                    "The length of this wait is not a number that can be worked out.",
                );
                None
            }
        };
        let mut length = known.unwrap_or(Number::duration(0.0));
        if length.value < 0.0 && !matches!(self.language(), Language::JavaScript | Language::Go) {
            if let Some(trace) = self.trace() {
                trace.negative_sleep = Some((line, length.has(Mark::Overflowed)));
            }
            return Err(Flow::Throw(Value::Nothing));
        }
        length.value = length.value.max(0.0);
        self.note(Event::Sleep(Sleep {
            length,
            line,
            unit: unit.filter(|_| bare.is_some()),
        }));
        if let Some(run) = &mut self.run {
            run.tries.fill(true);
        }
        Ok(())
    }
}
