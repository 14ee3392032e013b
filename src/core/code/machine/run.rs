//! One way through a loop, and the search for all of them.

use std::rc::Rc;

use super::{Eval, Flow, Machine};
use crate::core::code::Doubt;
use crate::core::code::number::Number;
use crate::core::code::outside::{Key, Passed};
use crate::core::code::trace::{Comparison, Ending, Event, Trace};
use crate::core::code::tree::{Function, Kind, Node, Operator, Span};
use crate::core::code::value::{Closure, Value};
use crate::core::policy::MAX_RETRIES;

/// Enough rounds to tell the ways through a loop apart.
const PROBE_ROUNDS: u32 = 5;
/// Enough for a 64-bit number that doubles to overflow.
const SETTLING_ROUNDS: u32 = 80;
const MOST_WAYS: usize = 400;
const FUEL_FOR_WAYS: usize = 200_000;
const FUEL_FOR_ONE_WAY: usize = 600_000;

#[derive(Clone, Default)]
pub struct Plan {
    /// The answers that unknown tests get.
    pub answers: Vec<(Key, bool)>,
    /// The answer for any other.
    pub otherwise: bool,
    pub draw: Draw,
    /// Whether every look at the clock finds that the time is up.
    pub is_time_up: bool,
    /// With none, it goes on until the loop ends or plainly never will.
    pub rounds: Option<u32>,
    /// It is cut short when the fuel is down to this.
    pub fuel_to_leave: usize,
}

/// Where in its range each random draw falls.
#[derive(Clone, Copy, Default)]
pub enum Draw {
    #[default]
    Inside,
    At(f64),
    /// At the two ends in turn, round by round.
    Alternating,
}

#[derive(Default)]
pub struct Run {
    pub(super) plan: Plan,
    pub(super) trace: Trace,
    /// The function that is being stepped through, if it retries by calling itself.
    pub(super) entry: Option<Rc<Function>>,
    /// Whether its last call of itself has been returned, so that nothing more follows it.
    pub(super) is_tail: bool,
    /// Whether that function only sets a timer, for an attempt that is not in the paste.
    pub(super) is_scheduler: bool,
    /// For each `try` that is under way, whether the next call may be the one that throws.
    pub(super) tries: Vec<bool>,
    /// What earlier answers say of each unknown number.
    pub(super) bounds: Vec<(Key, Operator, f64, bool)>,
    /// How many random numbers this round has drawn.
    pub(super) draws: u32,
    /// Callbacks that run once the code under way has returned, each after a sleep if it has one.
    pub(super) deferred: Vec<(Option<Value>, Rc<Closure>, Vec<Passed>)>,
    /// How many helpers are being tried, any of which a call to the outside would end.
    pub(super) trials: u32,
    /// The timer that the promise being made resolves on.
    pub(super) promised: Option<Value>,
    /// The lines of the sleeps that were set up and have not been awaited.
    pub(super) open_pauses: Vec<u32>,
}

impl Plan {
    pub fn repeating(trace: &Trace) -> Self {
        Self {
            answers: trace.answers(),
            ..Self::default()
        }
    }
}

impl Draw {
    /// No round share, so that a draw of whole numbers shows.
    pub const INSIDE: f64 = 0.618_033_988_7;
    pub const TOP: f64 = 1.0 - 1e-12;
}

impl Machine<'_> {
    /// Steps through something once, and undoes it.
    pub fn run(&mut self, mut plan: Plan, act: &mut dyn FnMut(&mut Self) -> Eval) -> Trace {
        plan.fuel_to_leave = plan
            .fuel_to_leave
            .max(self.fuel.saturating_sub(FUEL_FOR_ONE_WAY));
        let checkpoint = self.checkpoint();
        self.run = Some(Run {
            plan,
            ..Run::default()
        });
        let result = act(self);
        let Run {
            mut trace,
            open_pauses,
            ..
        } = self.run.take().unwrap_or_default();
        self.forget_since(checkpoint);
        trace.ending = match result {
            Ok(_) => Ending::FellThrough,
            Err(Flow::Enough) => Ending::Open,
            Err(Flow::TooMuch | Flow::Abandon) => Ending::TooMuch,
            Err(_) => Ending::Left,
        };
        if let Some(&line) = open_pauses.first().filter(|_| open_pauses.len() > 1) {
            trace.doubt(Doubt::Unclear(
                line,
                "Whether anything waits for this timer cannot be determined.".into(),
            ));
        }
        trace
    }

    /// The first rounds of every way through something, or `None` if there are too many.
    pub fn all_ways(&mut self, act: &mut dyn FnMut(&mut Self) -> Eval) -> Option<Vec<Trace>> {
        let fuel_to_leave = self.fuel.saturating_sub(FUEL_FOR_WAYS);
        let (mut ways, mut waiting) = (Vec::new(), vec![Vec::new()]);
        while let Some(answers) = waiting.pop() {
            let fixed = answers.len();
            let plan = Plan {
                answers,
                otherwise: true,
                rounds: Some(PROBE_ROUNDS),
                fuel_to_leave,
                ..Plan::default()
            };
            let trace = self.run(plan, act);
            if trace.ending == Ending::TooMuch || ways.len() == MOST_WAYS {
                return None;
            }
            let given = trace.answers();
            for index in fixed..given.len() {
                waiting.push([&given[..index], &[(given[index].0, false)]].concat());
            }
            ways.push(trace);
        }
        Some(ways)
    }

    /// Starts a round of the loop that is being stepped through.
    pub fn begin_round(&mut self) -> Eval<()> {
        let Some(Run {
            plan, trace, draws, ..
        }) = &mut self.run
        else {
            return Ok(());
        };
        *draws = 0;
        let is_settled = || !trace.comparisons.values().any(Comparison::is_closing);
        let is_enough = match plan.rounds {
            Some(rounds) => trace.rounds >= rounds,
            None => {
                trace.rounds > MAX_RETRIES + 1 || (trace.rounds >= SETTLING_ROUNDS && is_settled())
            }
        };
        if is_enough {
            return Err(Flow::Enough);
        }
        trace.rounds += 1;
        // A comparison that is no longer made cannot end the loop.
        for comparison in trace.comparisons.values_mut() {
            comparison.earlier_gap = comparison.gap;
        }
        Ok(())
    }

    pub(super) fn trace(&mut self) -> Option<&mut Trace> {
        self.run.as_mut().map(|run| &mut run.trace)
    }

    pub(super) fn note(&mut self, event: Event) {
        if let Some(trace) = self.trace() {
            trace.events.push(event);
        }
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        if let Some(trace) = self.trace() {
            trace.doubt(doubt);
        }
    }

    pub(super) fn unclear(&mut self, line: u32, why: impl Into<String>) {
        self.doubt(Doubt::Unclear(line, why.into()));
    }

    pub(super) fn remark(&mut self, sentence: String) {
        if let Some(trace) = self
            .trace()
            .filter(|trace| !trace.remarks.contains(&sentence))
        {
            trace.remarks.push(sentence);
        }
    }

    /// Notes that two known numbers were compared. `sides` are where they came from.
    pub(super) fn note_comparison(
        &mut self,
        span: Span,
        numbers: [Number; 2],
        sides: &[&Node],
        is_pick: bool,
    ) {
        let Some(trace) = self.trace() else { return };
        let [a, b] = numbers;
        let gap = (a.value - b.value).abs();
        let named = |(side, number): (&&Node, Number)| match &side.kind {
            Kind::Name(name) | Kind::Member(_, name) => Some((name.to_string(), number.value)),
            _ => None,
        };
        let comparison = trace
            .comparisons
            .entry(span.start ^ span.end.rotate_left(16));
        let comparison = comparison.or_insert_with(|| Comparison {
            span,
            lines: a.lines.and(b.lines),
            gap,
            earlier_gap: gap,
            has_moved: false,
            is_pick,
            is_drawn: a.draws | b.draws != 0,
            named: sides.iter().zip(numbers).filter_map(named).collect(),
        });
        comparison.has_moved |= comparison.gap != gap;
        comparison.gap = gap;
    }

    /// A share from 0 up to 1, drawn by the code at `span`.
    pub(super) fn draw(&mut self, span: Span) -> Number {
        let Some(run) = &mut self.run else {
            // A draw from before the loop holds for all of its rounds.
            return Number {
                draws: u32::MAX,
                ..Number::float(0.5)
            };
        };
        let index = run.draws;
        run.draws += 1;
        let share = match run.plan.draw {
            Draw::Inside => Draw::INSIDE,
            Draw::At(share) => share,
            Draw::Alternating => f64::from(run.trace.rounds % 2) * Draw::TOP,
        };
        Number {
            draws: 1 << index.min(31),
            ..Number::float(share).on_line(span.line)
        }
    }
}
