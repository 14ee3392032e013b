//! Follows one way through a loop to its end, and gives its policy.

use std::collections::BTreeSet;

use super::classify::attempt;
use super::hidden::{check_nothing_hidden, outer_timeout};
use super::sample::sample;
use super::{Act, Path, Slip, Subject, beside, limit, slips};
use crate::core::code::fit::Fit;
use crate::core::code::machine::{Machine, Plan};
use crate::core::code::trace::{Call, Comparison, Ending, Event, Trace};

use crate::core::code::{Doubt, Lines};

use crate::core::policy::{MAX_RETRIES, Policy};

/// The time slept around the attempts of one run.
#[derive(Default)]
pub(super) struct Waits {
    pub before_first: f64,
    pub between: Vec<f64>,
    pub after_last: f64,
}

pub(super) fn measure<'p>(
    machine: &mut Machine<'p>,
    subject: &Subject,
    way: &Trace,
    act: Act<'_, 'p>,
) -> Result<Path, Doubt> {
    let line = subject.span.line;
    let unclear = |why: &str| Doubt::Unclear(line, why.into());
    let (plan, whole) = follow(machine, way, act)?;
    let attempt =
        attempt(way).ok_or_else(|| unclear("Which call is the attempt cannot be determined."))?;
    let is_endless = whole.ending == Ending::Open;
    if is_endless && whole.comparisons.values().any(Comparison::is_closing) {
        return Err(unclear(
            "It is still counting after 10,000 retries, which is as far as a loop is followed.",
        ));
    }
    check_nothing_hidden(machine, subject, &whole, attempt)?;

    let has_leading = beside::has_leading_attempt(machine, subject, &whole, attempt);
    let has_trailing =
        beside::has_trailing_attempt(machine, subject, &whole, attempt).map_err(unclear)?;
    let waits_of = |trace: &Trace| Waits::of(trace, attempt, has_leading, has_trailing);

    let waits = waits_of(&whole);
    if waits.between.len() + 2 < whole.bodies as usize
        || waits.between.len() > MAX_RETRIES as usize && !is_endless
    {
        return Err(unclear(
            "Not every pass of the loop makes exactly one attempt.",
        ));
    }
    let is_work = |event: &Event| matches!(event, Event::Call(call) if !call.only_inspects && whole.handler.is_some());
    let is_attempt =
        |event: &&Event| matches!(event, Event::Call(call) if call.span == attempt.span);
    let mut opening = whole.events.iter().take_while(|event| !is_attempt(event));
    if waits.before_first > 0.0
        && opening.any(is_work)
        && opening.any(|event| matches!(event, Event::Sleep(_)))
    {
        return Err(unclear("It sleeps in the middle of an attempt."));
    }
    let time_limit = limit::of(&whole, attempt)
        .ok_or_else(|| unclear("How it keeps to its time limit is not understood."))?;
    let sleeps_after_last = !is_endless && waits.after_last > 0.0;
    let series = |trace: &Trace| {
        let Waits {
            mut between,
            after_last,
            ..
        } = waits_of(trace);
        between.extend(sleeps_after_last.then_some(after_last));
        between
    };
    let (
        Fit {
            policy,
            draws_whole_seconds,
        },
        overflow,
    ) = sample(machine, &plan, &whole, act, &series)?;
    let policy = Policy {
        retries: (!is_endless).then_some(waits.between.len() as u32),
        sleeps_after_last,
        timeout: subject.timeout.as_ref().map(|(_, seconds)| *seconds),
        time_limit,
        ..policy
    };
    if policy.time_limit.is_some()
        && machine
            .run(
                Plan {
                    is_time_up: true,
                    rounds: Some(4),
                    ..plan
                },
                act,
            )
            .goes_on()
    {
        return Err(unclear(
            "It looks at the clock, and then retries differently without giving up.",
        ));
    }
    let mut remarks = whole.remarks.clone();
    remarks.extend(draws_whole_seconds.then(|| {
        "The code draws whole seconds, where this policy draws any time in the same range.".into()
    }));
    remarks.extend(
        subject
            .timeout
            .as_ref()
            .map(|(name, _)| format!("{name} is assumed to be the attempt timeout.")),
    );
    remarks.extend(
        outer_timeout(machine, subject, false)
            .map(|line| format!("The timeout on line {line} may end it sooner, and is left out.")),
    );
    let mut slips = slips::of(&whole, &waits, &policy, attempt);
    slips.extend(overflow.map(|(line, retry)| Slip::Overflow {
        line,
        retry,
        throws: false,
    }));
    Ok(Path {
        policy,
        condition: None,
        lines: lines_of(&whole),
        settings: subject
            .setting_names
            .iter()
            .filter(|name| !whole.moved.contains(name.as_str()))
            .cloned()
            .collect(),
        slips,
        remarks,
    })
}

/// Runs a way to its end. A test that only comes up late gets the answer that goes on for longer.
fn follow<'p>(
    machine: &mut Machine<'p>,
    way: &Trace,
    act: Act<'_, 'p>,
) -> Result<(Plan, Trace), Doubt> {
    let mut plan = Plan::repeating(way);
    let mut whole = machine.run(plan.clone(), act);
    if whole.decisions.len() > way.decisions.len() {
        let other_plan = Plan {
            otherwise: true,
            ..plan.clone()
        };
        let other = machine.run(other_plan.clone(), act);
        if other.rounds > whole.rounds {
            (plan, whole) = (other_plan, other);
        }
    }
    match whole.doubts.first() {
        Some(doubt) => Err(doubt.clone()),
        None if whole.ending == Ending::TooMuch || whole.server_hint.is_some() => {
            let line = whole.calls().next().map_or(1, |call| call.span.line);
            Err(Doubt::Unclear(
                line,
                "Following it to its end takes more work than is allowed.".into(),
            ))
        }
        None => Ok((plan, whole)),
    }
}

fn lines_of(whole: &Trace) -> BTreeSet<u32> {
    let of_event = |event: &Event| match event {
        Event::Sleep(sleep) => sleep.length.lines.with(sleep.line),
        Event::Look(look) => look.lines,
        Event::Call(_) => Lines::default(),
    };
    let counting = whole.comparisons.values().filter(|one| one.has_moved);
    let counts = counting.map(|one| one.lines.with(one.span.line));
    whole
        .events
        .iter()
        .map(of_event)
        .chain(counts)
        .flat_map(Lines::iter)
        .collect()
}

impl Waits {
    /// An attempt may also be made before the loop, or after it.
    fn of(trace: &Trace, attempt: &Call, has_leading: bool, has_trailing: bool) -> Self {
        let (mut waits, mut slept, mut has_tried) = (Self::default(), 0.0, has_leading);
        for event in &trace.events {
            match event {
                Event::Sleep(sleep) => slept += sleep.length.seconds().unwrap_or(0.0),
                Event::Call(call) if call.span == attempt.span => {
                    let slept = std::mem::take(&mut slept);
                    if std::mem::replace(&mut has_tried, true) {
                        waits.between.push(slept);
                    } else {
                        waits.before_first = slept;
                    }
                }
                _ => {}
            }
        }
        if has_trailing {
            waits.between.push(slept);
        } else {
            waits.after_last = slept;
        }
        waits
    }
}
