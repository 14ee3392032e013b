//! From the ways in which a loop retries, to the few schedules that it has.

use super::beside::enclosing_callee;
use super::classify::{attempt, sleep_lines};
use super::measure::measure;
use super::{Act, Outcome, Path, Slip, Subject};
use crate::core::code::Doubt;
use crate::core::code::machine::{Machine, shortened};
use crate::core::code::trace::{Decision, Sign, Trace};

const MOST_TESTS_NAMED: usize = 3;
const MOST_PATHS: usize = 4;
const MOST_MEASURED: usize = 12;

pub(super) fn of<'p>(
    machine: &mut Machine<'p>,
    subject: &Subject,
    mut ways: Vec<Trace>,
    act: Act<'_, 'p>,
) -> Option<Outcome> {
    // What fails after a success, such as reading the reply, is the rarest of failures. And a
    // way that throws before it calls anything has made no attempt.
    let is_afterthought = |way: &Trace| {
        way.thrower.as_ref().is_some_and(|thrower| {
            let mut earlier = way.decisions.iter().take_while(|decision| {
                decision.span != thrower.span || decision.sign != Sign::Route
            });
            !way.is_called_back && earlier.any(|decision| decision.sign == Sign::Success)
        }) || way.doubts.is_empty() && attempt(way).is_none()
    };
    if !ways.iter().all(is_afterthought) {
        ways.retain(|way| !is_afterthought(way));
    }
    let unthrown: Vec<Trace> = ways
        .iter()
        .filter(|way| way.thrower.is_none())
        .cloned()
        .collect();
    ways.retain(|way| !throws_in_passing(way, &unthrown));
    let hinted = ways.iter().find_map(|way| way.server_hint);
    ways.retain(|way| way.server_hint.is_none());
    let is_only_hinted = hinted.filter(|_| ways.iter().all(|way| way.sleeps().next().is_none()));
    if let Some(line) = is_only_hinted {
        return Some(Outcome::Doubts(vec![Doubt::Unclear(
            line,
            "The server’s reply decides this wait.".into(),
        )]));
    }
    let mut doubts: Vec<Doubt> = ways.iter().flat_map(|way| way.doubts.clone()).collect();
    if doubts
        .iter()
        .any(|doubt| matches!(doubt, Doubt::Missing(_)))
    {
        // A value that is typed in would not help a way that is unclear as well.
        if ways.iter().any(|way| {
            way.doubts
                .iter()
                .all(|doubt| matches!(doubt, Doubt::Missing(_)))
        }) {
            doubts.retain(|doubt| matches!(doubt, Doubt::Missing(_)));
        }
        return Some(Outcome::Doubts(doubts));
    }

    // The plainest failure comes first: one that throws, best not in an argument, and then one that passes the fewest tests.
    let tests_passed = |way: &Trace| way.decisions.iter().filter(|one| one.held).count();
    ways.sort_by_key(|way| {
        (
            way.sleeps().next().is_none(),
            way.thrower.is_none(),
            way.thrower
                .as_ref()
                .is_some_and(|call| enclosing_callee(machine.text_before(call.span)).is_some()),
            tests_passed(way),
        )
    });
    ways.retain(|way| way.doubts.is_empty());
    let mut distinct: Vec<Trace> = Vec::new();
    for way in ways {
        if !distinct.iter().any(|other| are_alike(other, &way)) {
            distinct.push(way);
        }
    }
    let too_many = || {
        Some(Outcome::Doubts(vec![Doubt::Unclear(
            subject.span.line,
            "It has a schedule of its own for too many kinds of failure.".into(),
        )]))
    };
    if distinct.len() > MOST_MEASURED {
        return too_many();
    }
    let mut measured: Vec<(Trace, Path)> = Vec::new();
    for way in distinct {
        match measure(machine, subject, &way, act) {
            Ok(path) => measured.push((way, path)),
            Err(doubt) => doubts.push(doubt),
        }
    }
    let mut measured = without_repeats(measured);
    let waits = |(way, _): &(Trace, Path)| way.sleeps().next().is_some();
    let mut unwaited = Vec::new();
    if measured.iter().any(waits) {
        unwaited.extend(measured.extract_if(.., |one| !waits(one)));
    } else if subject.may_sleep
        && doubts.is_empty()
        && !measured.is_empty()
        && measured.iter().all(|(way, _)| way.unawaited.is_none())
    {
        let why = "It has a sleep or a timer, but no failure was found that leads to it.";
        return Some(Outcome::Doubts(vec![Doubt::Unclear(
            subject.span.line,
            why.into(),
        )]));
    } else if !doubts.is_empty() || measured.is_empty() {
        return (!doubts.is_empty()).then_some(Outcome::Doubts(doubts));
    }
    if measured.len() > MOST_PATHS {
        return too_many();
    }

    let mut paths: Vec<Path> = Vec::new();
    for (index, (way, path)) in measured.iter().enumerate() {
        let other = measured.get(usize::from(index == 0));
        let condition = other.map(|(other, _)| condition(machine, way, other));
        paths.push(Path {
            condition,
            ..path.clone()
        });
    }
    let (main_way, main) = (&measured[0].0, &mut paths[0]);
    main.slips.extend(
        unwaited
            .first()
            .map(|(way, _)| Slip::SkipsTheWait(condition(machine, way, main_way))),
    );
    if let Some(Doubt::Unclear(line, why)) = doubts.first() {
        main.remarks.push(format!("Some other failures take a path through the code that is not understood, at line {line}. {why}"));
    }
    Some(Outcome::Retries(paths))
}

/// Whether what throws only follows the failure and changes nothing, as closing a failed reply can.
fn throws_in_passing(way: &Trace, unthrown: &[Trace]) -> bool {
    way.thrower.as_ref().is_some_and(|thrower| {
        let is_before =
            |decision: &&Decision| decision.span != thrower.span || decision.sign != Sign::Route;
        let mut earlier = way.decisions.iter().take_while(is_before);
        !way.is_called_back
            && earlier.any(|decision| decision.sign == Sign::Failure)
            && unthrown.iter().any(|other| are_alike(other, way))
    })
}

/// Whether two ways will come to the same schedule.
fn are_alike(one: &Trace, other: &Trace) -> bool {
    let lengths = |way: &Trace| {
        way.sleeps()
            .map(|sleep| (sleep.line, sleep.length.value.to_bits()))
            .collect::<Vec<_>>()
    };
    let tests = |way: &Trace| {
        way.comparisons
            .values()
            .map(|one| (one.span, one.gap.to_bits()))
            .collect::<Vec<_>>()
    };
    (one.bodies, one.ending) == (other.bodies, other.ending)
        && lengths(one) == lengths(other)
        && tests(one) == tests(other)
}

/// Keeps one of each schedule. Where the same handler catches either of two calls, the attempt is
/// the one that the loop counts and backs off from.
fn without_repeats(measured: Vec<(Trace, Path)>) -> Vec<(Trace, Path)> {
    let care = |path: &Path| {
        let waits: Vec<f64> = path.policy.waits().take(3).map(|wait| wait.max()).collect();
        (
            path.policy.retries.is_some(),
            waits.first() < waits.last(),
            waits.iter().any(|&wait| wait > 0.0),
        )
    };
    let thrower = |way: &Trace| way.thrower.as_ref().map(|call| call.span);
    let mut kept: Vec<(Trace, Path)> = Vec::new();
    for (way, path) in &measured {
        let is_outdone = measured.iter().any(|(other, better)| {
            way.handler == other.handler
                && thrower(way)
                    .zip(thrower(other))
                    .is_some_and(|(a, b)| a != b)
                && care(better) > care(path)
        });
        match kept
            .iter_mut()
            .find(|(_, known)| is_same_schedule(known, path))
        {
            _ if is_outdone => {}
            // The worse of two endings stands for both.
            Some(known) if path.policy.sleeps_after_last && !known.1.policy.sleeps_after_last => {
                *known = (way.clone(), path.clone())
            }
            Some(_) => {}
            None => kept.push((way.clone(), path.clone())),
        }
    }
    kept
}

fn is_same_schedule(one: &Path, other: &Path) -> bool {
    let (a, b) = (&one.policy, &other.policy);
    let pairs = a
        .waits()
        .zip(b.waits())
        .take(a.retries.map_or(200, |retries| retries as usize));
    (a.retries, a.time_limit) == (b.retries, b.time_limit)
        && pairs
            .into_iter()
            .all(|(a, b)| (a.min(), a.max()) == (b.min(), b.max()))
}

/// What sets one way apart from another, in words that follow "when".
fn condition(machine: &Machine, way: &Trace, other: &Trace) -> String {
    let differs = |own: &&Decision| {
        other
            .decisions
            .iter()
            .all(|theirs| (theirs.key, theirs.answer) != (own.key, own.answer))
    };
    let tests = || {
        way.decisions
            .iter()
            .filter(differs)
            .filter(|own| own.sign != Sign::Route || own.is_of_error || !own.origins.is_empty())
    };
    let mut telling: Vec<&Decision> = tests()
        .filter(|own| own.held && own.sign != Sign::Success)
        .take(MOST_TESTS_NAMED)
        .collect();
    telling.extend(tests().next_back().filter(|_| telling.is_empty()));
    let says = |test: &&Decision| {
        format!(
            "{} on line {} {}",
            shortened(machine.text_of(test.span)),
            test.span.line,
            if test.held { "holds" } else { "does not hold" }
        )
    };
    let test =
        (!telling.is_empty()).then(|| telling.iter().map(says).collect::<Vec<_>>().join(" and "));
    let own_sleep = sleep_lines(way)
        .difference(&sleep_lines(other))
        .next()
        .copied();
    match (
        way.handler.filter(|_| way.handler != other.handler),
        test,
        own_sleep,
    ) {
        (Some(_), _, Some(line)) => format!("the attempt throws, and line {line} sleeps"),
        (Some(handler), ..) => format!("the attempt throws, and line {} handles it", handler.line),
        (None, Some(test), _) => test,
        (None, None, Some(line)) => format!("line {line} sleeps"),
        (None, None, None) => format!(
            "the call on line {} fails",
            way.thrower.as_ref().map_or(0, |call| call.span.line)
        ),
    }
}
