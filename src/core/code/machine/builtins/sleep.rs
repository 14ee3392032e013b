//! Which calls sleep, and what their numbers count.

use std::rc::Rc;

use super::Site;
use super::time::unit_named;
use crate::core::code::machine::{Eval, Machine, shortened};
use crate::core::code::tree::{Argument, Kind};
use crate::core::code::value::{Awaiting, Pause, Start};
use crate::core::code::words::{CANCELLING, COUNTER, PLAIN_SLEEP, WAITING, unit_in};
use crate::core::code::{Language, Value};
use crate::core::text::duration::{MILLISECOND, NANOSECOND, SECOND};

/// A sleep from outside that is given less than this may well take seconds.
const TOO_FEW_MILLIS: f64 = 20.0;

impl Machine<'_> {
    pub(super) fn sleep(&mut self, site: &Site) -> Eval<Option<Value>> {
        let values = site.values();
        if let Some(Value::Pause(pause)) = site.on {
            return self.pause_method(pause, site).map(Some);
        }
        match (&**site.name, &values[..]) {
            ("NewTicker" | "Tick", [length]) if site.owner() == "time" => {
                let (length, line) = (length.clone(), site.span.line);
                let ticker = Pause {
                    length,
                    unit: Some(NANOSECOND),
                    line,
                    awaiting: Awaiting::Needed,
                    start: Start::EachTick,
                };
                return Ok(Some(Value::Pause(Rc::new(ticker))));
            }
            ("After" | "NewTimer", [length]) if site.owner() == "time" => {
                return Ok(Some(self.pause(
                    length,
                    Some(NANOSECOND),
                    Awaiting::Needed,
                    site,
                )));
            }
            _ if self.run.is_none() => return Ok(None),
            ("Sleep", _) if self.text_before(site.span).ends_with("go ") => {
                return Ok(Some(Value::Nothing));
            }
            ("Promise", [Value::Function(executor)]) => return self.promise(executor, site),
            ("block_on" | "run" | "run_until_complete", [Value::Pause(pause)]) => {
                return self.wait_for(pause).map(|()| Some(Value::Nothing));
            }
            ("setTimeout", [callback, length, ..])
                if self.run.as_ref().is_some_and(|run| run.is_scheduler) =>
            {
                return self.schedule_outside(callback, length, site.span).map(Some);
            }
            (
                "setTimeout" | "setImmediate",
                [
                    callback @ (Value::Function(_) | Value::Settle(_)),
                    rest @ ..,
                ],
            ) => {
                return Ok(Some(self.set_timer(callback, rest, site)));
            }
            ("AfterFunc" | "call_later" | "Timer", [length, Value::Function(callback), ..])
            | ("schedule" | "postDelayed", [Value::Function(callback), length, ..])
                if self.leads_to_retry(callback) =>
            {
                let stated = values.last().and_then(Value::word).and_then(unit_named);
                let usual = match self.language() {
                    Language::Go => NANOSECOND,
                    Language::Python => SECOND,
                    _ => MILLISECOND,
                };
                if values.len() == 2 || stated.is_some() {
                    let pause = self.pause(
                        length,
                        Some(stated.unwrap_or(usual)),
                        Awaiting::Needed,
                        site,
                    );
                    self.defer(Some(pause), callback, Vec::new());
                    return Ok(Some(Value::Record(
                        self.new_record(Default::default(), None),
                    )));
                }
            }
            _ => {}
        }
        let Some((length, unit, awaiting)) = self.sleep_call(site, &values) else {
            return Ok(None);
        };
        let pause = self.pause(&length, unit, awaiting.unwrap_or(Awaiting::Optional), site);
        match (&pause, awaiting) {
            // Ruby's gives the seconds slept, which is true.
            (Value::Pause(pause), None) if self.language() == Language::Ruby => {
                self.wait_for(pause).map(|()| Some(Value::Bool(true)))
            }
            (Value::Pause(pause), None) => self.wait_for(pause).map(|()| Some(Value::Nothing)),
            _ => Ok(Some(pause)),
        }
    }

    /// If a call sleeps: for how long, what a bare number counts, and whether it has to be awaited.
    fn sleep_call(
        &mut self,
        site: &Site,
        values: &[Value],
    ) -> Option<(Value, Option<f64>, Option<Awaiting>)> {
        use Language::*;
        let language = self.language();
        let owner = site
            .module
            .filter(|_| site.on.is_none())
            .unwrap_or(site.owner());
        let first = values.first()?.clone();
        let (unit, awaiting) = match (language, owner, &**site.name) {
            (Python, "asyncio" | "trio" | "anyio" | "workflow", "sleep") => {
                (Some(SECOND), Some(Awaiting::Needed))
            }
            (Python, "time" | "gevent" | "eventlet" | "", "sleep") | (Ruby, _, "sleep") => (
                Some(SECOND),
                Some(Awaiting::Optional).filter(|_| language == Python),
            ),
            (JavaScript, _, "setTimeout" | "timer" | "waitForTimeout")
                if matches!(first, Value::Number(_)) || values.len() == 1 =>
            {
                (Some(MILLISECOND), Some(Awaiting::Needed))
            }
            (Python, _, "wait_for_timeout") => (Some(MILLISECOND), Some(Awaiting::Optional)),
            (JavaScript, "Utilities", "sleep") => (Some(MILLISECOND), None),
            (Go, "time", "Sleep") => (Some(NANOSECOND), None),
            (Java, "Thread" | "SystemClock" | "currentThread", "sleep")
            | (CSharp, "Thread", "Sleep") => (Some(MILLISECOND), None),
            (Java, _, "sleep") if unit_named(owner).is_some() => (unit_named(owner), None),
            (Java, _, "parkNanos") => (Some(NANOSECOND), None),
            (CSharp, "Task" | "UniTask", "Delay") => (Some(MILLISECOND), Some(Awaiting::Needed)),
            (Rust, _, "sleep" | "delay_for") if owner.ends_with("thread") => (None, None),
            (Rust, _, "sleep" | "delay_for") => (
                None,
                Some(if owner.is_empty() {
                    Awaiting::Optional
                } else {
                    Awaiting::Needed
                }),
            ),
            _ => return self.sleep_by_name(site, values),
        };
        Some((first, unit, awaiting))
    }

    /// A function from outside that is called `sleep`, `delay` or the like, and is given one length.
    fn sleep_by_name(
        &mut self,
        site: &Site,
        values: &[Value],
    ) -> Option<(Value, Option<f64>, Option<Awaiting>)> {
        let language = self.language();
        let is_event = language == Language::Python
            && &**site.name == "wait"
            && site
                .on
                .and_then(Value::outside)
                .is_some_and(|on| on.is_named(CANCELLING) || on.label().contains("event"));
        let is_sleep = PLAIN_SLEEP.is_all_of(site.name)
            && WAITING.are_in(site.name)
            && (site.on.is_none()
                || site.name.to_ascii_lowercase().contains("sleep")
                || matches!(site.on, Some(Value::Record(_)))
                || is_event
                || site.owner().to_ascii_lowercase().contains("util"));
        let is_length = |value: &&Value| {
            value.number().is_some()
                || value
                    .outside()
                    .is_some_and(|one| !one.is_named(CANCELLING) && unit_named(&one.name).is_none())
        };
        let lengths: Vec<&Value> = values.iter().filter(is_length).collect();
        let is_counter = |argument: &Argument| matches!(&argument.value.kind, Kind::Name(name) if COUNTER.is_all_of(name));
        let (&[length], true) = (
            &lengths[..],
            is_sleep && !site.arguments.iter().any(is_counter),
        ) else {
            return None;
        };
        let stated = unit_in(site.name)
            .or_else(|| unit_named(values.last()?.word()?))
            .or_else(|| length.number()?.named_unit);
        let usual = match language {
            Language::Python | Language::Ruby => Some(SECOND),
            Language::Go | Language::Rust => None,
            _ => Some(MILLISECOND),
        };
        let is_tiny = length.number().is_some_and(|number| {
            !number.is_duration
                && number.draws == 0
                && number.value > 0.0
                && number.value < TOO_FEW_MILLIS
        });
        if is_tiny && stated.is_none() && usual == Some(MILLISECOND) {
            self.unclear(site.span.line, format!("{} is not in the paste, and whether it takes seconds or milliseconds cannot be determined.", site.name));
        }
        if !is_event {
            let takes = match (
                stated.or(usual),
                length.number().is_some_and(|number| number.is_duration),
            ) {
                (Some(SECOND), false) => " for so many seconds",
                (Some(MILLISECOND), false) => " for so many milliseconds",
                _ => "",
            };
            self.remark(format!(
                "{} is not in the paste, and is taken to sleep{takes}.",
                shortened(self.text_of(site.callee.span))
            ));
        }
        let is_async = language == Language::JavaScript && !site.name.contains("Sync");
        Some((
            length.clone(),
            stated.or(usual),
            Some(if is_async {
                Awaiting::Unknown
            } else {
                Awaiting::Optional
            })
            .filter(|_| {
                !is_event
                    && language != Language::Go
                    && language != Language::Java
                    && language != Language::Ruby
            }),
        ))
    }

    pub(super) fn pause(
        &mut self,
        length: &Value,
        unit: Option<f64>,
        awaiting: Awaiting,
        site: &Site,
    ) -> Value {
        let line = site.span.line;
        if let Some(run) = &mut self.run {
            run.open_pauses.push(line);
        }
        let length = if length.depth() < 100 {
            length.clone()
        } else {
            Value::Nothing
        };
        Value::Pause(Rc::new(Pause {
            length,
            unit,
            line,
            awaiting,
            start: if self.run.is_some() {
                Start::InLoop
            } else {
                Start::BeforeLoop
            },
        }))
    }
}
