//! Loops: the one that is being stepped through, those inside it, and those that a survey meets.

use std::rc::Rc;

use super::binding::Binding;
use super::{Eval, Flow, Machine, shortened};
use crate::core::code::number::{Mark, Number};
use crate::core::code::outside::key_of;
use crate::core::code::retries::{self, Subject};
use crate::core::code::trace::{Call, Event, Sign};
use crate::core::code::tree::{Kind, Loop, Node, Operator, Pattern};
use crate::core::code::words::{SIZE, SLEEPING, WAITING};
use crate::core::code::{Language, Value};

/// A loop inside the one that is stepped through may go round so often.
const MOST_INNER_ROUNDS: u32 = 2000;

impl Machine<'_> {
    pub(super) fn any_loop(&mut self, parts: &Loop, node: &Node) -> Eval {
        let over = match &parts.over {
            Some((_, items)) => Some(self.evaluate(items)?),
            None => None,
        };
        if self.run.is_some() {
            let stepped =
                self.try_as_helper(|machine| machine.step_loop(parts, over.as_ref(), node, false))?;
            return stepped.map_or_else(|| self.loop_as_one_call(node), Ok);
        }
        let is_over_waits = over.as_ref().is_some_and(|over| over.outside().is_some())
            && parts
                .over
                .as_ref()
                .and_then(|(_, items)| items.last_name())
                .is_some_and(|name| WAITING.are_in(name));
        if !self.is_silent && (over.as_ref().is_none_or(may_count_retries) || is_over_waits) {
            let subject = Subject::of_loop(self, node);
            retries::examine(self, &subject, &mut |machine| {
                machine.step_loop(parts, over.as_ref(), node, true)
            });
        }
        self.survey_aside(|machine| {
            machine.in_block(|machine| {
                if let Some((pattern, items)) = &parts.over {
                    let item = machine.worked_out("", &[], items.span);
                    machine.bind(pattern, item, Binding::Declare)?;
                }
                machine.evaluate_any(parts.before.as_ref())?;
                let result = machine.evaluate(&parts.body);
                machine.evaluate_any(parts.step.as_ref()).and(result)
            })
        })?;
        Ok(self.worked_out("", &[], node.span))
    }

    fn step_loop(
        &mut self,
        parts: &Loop,
        over: Option<&Value>,
        node: &Node,
        is_subject: bool,
    ) -> Eval {
        for round in 0.. {
            if is_subject {
                self.begin_round()?;
            } else if round > MOST_INNER_ROUNDS {
                self.unclear(
                    node.span.line,
                    "How long this inner loop takes cannot be determined.",
                );
                return Ok(Value::Nothing);
            } else if round > 1
                && self
                    .trace()
                    .is_some_and(|trace| !trace.doubts.is_empty() || trace.server_hint.is_some())
            {
                // Further rounds cannot make a way that is already unknown any clearer.
                return Ok(Value::Nothing);
            }
            let result = self.in_block(|machine| {
                if !machine.has_round(parts, over, round, node, is_subject)? {
                    return Ok(false);
                }
                if let Some(trace) = machine.trace().filter(|_| is_subject) {
                    trace.bodies += 1;
                }
                match machine.evaluate(&parts.body) {
                    Err(Flow::Continue(label)) if label == parts.label => {}
                    other => _ = other?,
                }
                machine.evaluate_any(parts.step.as_ref())?;
                parts
                    .after
                    .as_ref()
                    .map_or(Ok(true), |test| Ok(machine.truth(test)? == Some(true)))
            });
            match result {
                Ok(true) => {}
                Ok(false) => break,
                Err(Flow::Break(label, value)) if label == parts.label => return Ok(value),
                Err(flow) => return Err(flow),
            }
        }
        self.evaluate_any(parts.otherwise.as_ref())
    }

    fn has_round(
        &mut self,
        parts: &Loop,
        over: Option<&Value>,
        round: u32,
        node: &Node,
        is_subject: bool,
    ) -> Eval<bool> {
        if let (Some((pattern, items)), Some(over)) = (&parts.over, over) {
            if over.outside().is_some() && !is_subject {
                return Err(Flow::Abandon);
            }
            if let Value::Pause(ticker) = over {
                return self.wait_for(ticker).map(|()| true);
            }
            let Some(item) = self.item(over, round, items, node) else {
                return Ok(false);
            };
            let index = self.count(round.into()).marked(Mark::Moving).into();
            let item = match (self.language(), pattern) {
                (Language::Go, Pattern::Parts(_)) => Value::list(vec![index, item]),
                _ => item,
            };
            self.bind(pattern, item, Binding::Declare)?;
        }
        parts
            .before
            .as_ref()
            .map_or(Ok(true), |test| Ok(self.truth(test)? == Some(true)))
    }

    /// What a round takes from a list, a range or a count, if there is anything left.
    fn item(&mut self, over: &Value, round: u32, items: &Node, node: &Node) -> Option<Value> {
        let zero = Value::Number(self.count(0.0));
        let (from, to, step, includes_end) = match over {
            Value::List(list) => {
                let numbers =
                    [round.into(), list.items.len() as f64].map(|count| self.count(count));
                self.note_comparison(items.span, numbers, &[], false);
                return list.items.get(round as usize).cloned().map(moving);
            }
            Value::Range(range) => (&range.from, &range.to, range.step, range.includes_end),
            Value::Outside(_) if !is_count(over) => {
                self.unclear(
                    items.span.line,
                    format!(
                        "The waits come from {}, which cannot be worked out from the paste.",
                        shortened(self.text_of(items.span))
                    ),
                );
                return Some(self.worked_out("", &[], node.span));
            }
            count => (&zero, count, 1.0, false),
        };
        let offset = Number::whole(f64::from(round) * step).marked(Mark::Moving);
        let item = self.calculate(Operator::Add, from.clone(), offset.into(), items.span);
        let operator = match (step > 0.0, includes_end) {
            (true, true) => Operator::LessOrEqual,
            (true, false) => Operator::Less,
            (false, true) => Operator::GreaterOrEqual,
            (false, false) => Operator::Greater,
        };
        let limit = items
            .descendants()
            .filter(|inner| matches!(inner.kind, Kind::Name(_) | Kind::Member(..)))
            .last();
        let sides: Vec<&Node> = limit.map(|limit| vec![node, limit]).unwrap_or_default();
        // The name in `range(1, RETRIES + 1)` has a value of its own, which is not the range's end.
        let is_within = self.comparison(operator, &item, to, &[], items.span)?;
        if let (0, [_, limit]) = (round, &sides[..])
            && let Ok(Value::Number(own)) = self.evaluate(limit)
        {
            self.note_comparison(limit.span, [own, own], &[limit], true);
        }
        is_within.then_some(item)
    }

    /// An inner loop that does real work counts as one call, whose effects are unknown.
    fn loop_as_one_call(&mut self, node: &Node) -> Eval {
        let Some(run) = &self.run else {
            return Ok(Value::Nothing);
        };
        let round = run.trace.rounds;
        if run.trials > 0 {
            return Err(Flow::Abandon);
        }
        let sleeps = node.descendants().any(|inner| matches!(&inner.kind, Kind::Call(callee, _) if callee.last_name().is_some_and(|name| SLEEPING.are_in(name))));
        let catches = node
            .descendants()
            .any(|inner| matches!(inner.kind, Kind::Try(_)));
        let key = key_of(node.span.start);
        let call = Call {
            key,
            name: "loop".into(),
            span: node.span,
            is_varying: false,
            only_inspects: false,
            takes_error: false,
            origins: 1,
            round,
            may_sleep: sleeps,
            retries_too: sleeps && catches,
        };
        self.note(Event::Call(call.clone()));
        self.maybe_throw(call)?;
        let mut leaves = false;
        for inner in node.descendants() {
            self.spend(1)?;
            let place = match &inner.kind {
                Kind::Assign(pattern @ (Pattern::Name(_) | Pattern::Place(_)), _) => {
                    pattern.clone()
                }
                Kind::Postfix(place, _) => Pattern::Place(place.clone()),
                Kind::Break(label, _) | Kind::Continue(label) => {
                    leaves |= !node.descendants().any(|own| {
                        matches!(&own.kind, Kind::Loop(own) if own.label == *label)
                            || matches!(own.kind, Kind::Breakable(own, _) if own == *label)
                    });
                    continue;
                }
                kind => {
                    leaves |= matches!(kind, Kind::Return(_));
                    continue;
                }
            };
            let mut unknown = self.outside(
                &place.last_name().unwrap_or_default().into(),
                None,
                None,
                inner.span,
            );
            unknown.facts.origins.push(key);
            unknown.facts.is_outcome = true;
            unknown.facts.varies_by = Some(key);
            self.bind(&place, Value::Outside(Rc::new(unknown)), Binding::Assign)?;
        }
        if leaves && self.choose(key, Sign::Unknown, node.span) {
            return Err(Flow::Return(Value::Nothing));
        }
        Ok(Value::Nothing)
    }
}

/// Whether a loop over this may be counting attempts, and not going through things to do.
fn may_count_retries(over: &Value) -> bool {
    let is_wait = |item: &Value| item.number().is_some() || matches!(item, Value::Nothing);
    match over {
        Value::Number(_) | Value::Pause(_) => true,
        Value::Range(range) => range.to.outside().is_none_or(|end| {
            range.step.abs() == 1.0
                && (!end.is_named(SIZE) || end.labels().iter().any(|label| WAITING.are_in(label)))
        }),
        Value::List(list) => list
            .items
            .iter()
            .all(|item| is_wait(item) || item.items().is_some_and(|pair| pair.iter().all(is_wait))),
        Value::Outside(list) => is_count(over) || list.is_named(WAITING),
        _ => false,
    }
}

/// Go can range over a count, which may be missing from the paste.
fn is_count(over: &Value) -> bool {
    over.outside().is_some_and(|outside| {
        outside.arguments.is_none() == outside.facts.worked_from.is_none()
            && outside.labels().iter().any(|label| {
                crate::core::code::words::RETRYING.are_in(label) && !WAITING.are_in(label)
            })
    })
}

fn moving(value: Value) -> Value {
    match value {
        Value::Number(number) => number.marked(Mark::Moving).into(),
        Value::List(pair) if pair.depth == 1 => {
            Value::list(pair.items.iter().cloned().map(moving).collect())
        }
        other => other,
    }
}
