//! Tells whether a loop retries, and what its policy is.
//!
//! Every way through the loop is tried for a few rounds. Those that go on after a failure are
//! picked out ([`classify`]), followed to their end ([`measure`]), and checked for [`slips`].

mod absent_header;
mod beside;
mod classify;
mod hidden;
mod limit;
mod measure;
mod paths;
mod sample;
mod slips;

use std::collections::BTreeSet;

pub use classify::LookAlike;
pub(super) use sample::sample;
pub use slips::Slip;

use super::Doubt;
use super::Language;
use super::machine::{Eval, Machine};
use super::outside::{Key, Passed, key_of};
use super::tree::{Function, Kind, Node, Span};
use super::words::{ERROR, ERROR_NAME, POLICY_SETTING, POLLING, RETRYING, SLEEPING, SUCCESS};
use crate::core::policy::Policy;

/// Steps through the loop once.
pub(super) type Act<'a, 'p> = &'a mut dyn FnMut(&mut Machine<'p>) -> Eval;

/// A loop, or a function that calls itself, and what came of stepping through it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stepped {
    pub span: Span,
    /// The class and function that it is in.
    pub owner: Vec<String>,
    /// Whether its numbers are those of a call in the paste.
    pub is_through_call: bool,
    pub is_recursion: bool,
    /// The same for all functions that retry by calling each other.
    pub(super) family: u32,
    /// Where the function around a loop starts.
    pub(super) function: Option<u32>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// One path, or several where kinds of failure are treated differently. The main one is first.
    Retries(Vec<Path>),
    Doubts(Vec<Doubt>),
    LookAlike(LookAlike),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub policy: Policy,
    /// When it is taken, in words that follow "when", if there are others.
    pub condition: Option<String>,
    /// The lines that its numbers came from.
    pub lines: BTreeSet<u32>,
    /// The names of the fixed settings that it reads.
    pub(super) settings: Vec<String>,
    pub slips: Vec<Slip>,
    pub remarks: Vec<String>,
}

/// What is known of a loop before it is stepped through.
pub(super) struct Subject {
    span: Span,
    /// That of its `while`, if it has one.
    test: Option<Span>,
    /// Where the function around it ends.
    function_end: u32,
    family: u32,
    is_recursion: bool,
    is_through_call: bool,
    /// Whether it or its function has a name such as `attempt`.
    sounds_like_retry: bool,
    /// Whether it has such a name itself.
    counts_retries: bool,
    sounds_like_poll: bool,
    may_sleep: bool,
    catches: bool,
    /// Whether it tests for an error, or is followed by giving up.
    may_fail: bool,
    broken_line: Option<u32>,
    /// Why stepping would get it wrong, if it would.
    pitfall: Option<Doubt>,
    /// Its names that may be those of settings.
    setting_names: BTreeSet<String>,
    /// A constant that it names as the timeout of one attempt, and its seconds.
    timeout: Option<(String, f64)>,
    calls_before: Vec<(Key, Span)>,
    settings: Key,
}

impl Subject {
    pub fn of_loop(machine: &Machine, node: &Node) -> Self {
        let frames = machine.frames();
        let text_end = machine.program.text.len() as u32;
        Self {
            function_end: frames
                .last()
                .map_or(text_end, |frame| frame.function.span.end),
            is_through_call: frames.iter().any(|frame| frame.is_called),
            calls_before: machine.calls_before(),
            settings: machine.settings_key(),
            ..Self::of(machine, node, node.span)
        }
    }

    pub fn of_recursion(
        machine: &Machine,
        function: &Function,
        arguments: Option<&[Passed]>,
    ) -> Self {
        let summary = machine.outline.get(function);
        let keys: Option<Vec<Key>> = arguments.map(|all| {
            all.iter()
                .map(|passed| passed.value.settings_key())
                .collect()
        });
        let own = Self::of(machine, &function.body, function.span);
        Self {
            family: summary.cycle.first().copied().unwrap_or(own.family),
            is_recursion: true,
            is_through_call: arguments.is_some(),
            may_sleep: summary.sleeps,
            settings: key_of((keys, machine.settings_key())),
            ..own
        }
    }

    /// Most loops have none, and are not worth stepping through.
    fn has_any_sign(&self) -> bool {
        self.sounds_like_retry || self.may_sleep || self.catches || self.may_fail
    }

    fn of(machine: &Machine, node: &Node, span: Span) -> Self {
        let function = machine.owner().last().map_or("", String::as_str);
        let counts_retries = node
            .names()
            .any(|name| name != function && RETRYING.are_in(name));
        let broken = node
            .descendants()
            .find(|inner| matches!(inner.kind, Kind::Broken(_)));
        let is_sleep = |inner: &Node| {
            matches!(inner.kind, Kind::Call(..))
                && inner.last_name().is_some_and(|name| {
                    name != function && (SLEEPING.are_in(name) || machine.outline.is_sleeper(name))
                })
        };
        Self {
            span,
            test: match &node.kind {
                Kind::Loop(parts) => parts
                    .before
                    .as_ref()
                    .or(parts.after.as_ref())
                    .map(|test| test.span),
                _ => None,
            },
            catches: node
                .descendants()
                .any(|inner| matches!(inner.kind, Kind::Try(_))),
            may_fail: node.names().any(|name| {
                ERROR_NAME.is_all_of(name) && ERROR.are_in(name) && name != "e"
                    || SUCCESS.are_in(name)
                    || name.starts_with("is_")
            }) || machine.language() == Language::Rust
                && machine.text_of(span).contains("Err(")
                || gives_up_after(machine, span),
            setting_names: node
                .names()
                .filter(|name| POLICY_SETTING.are_in(name))
                .map(String::from)
                .collect(),
            function_end: span.end,
            family: span.start,
            is_recursion: false,
            is_through_call: false,
            sounds_like_retry: counts_retries || RETRYING.are_in(function),
            counts_retries,
            sounds_like_poll: POLLING.are_in(function) && !RETRYING.are_in(function),
            may_sleep: node.descendants().any(is_sleep),
            broken_line: broken.map(|inner| inner.span.line),
            pitfall: absent_header::mistaken(machine, node),
            timeout: node
                .names()
                .find_map(|name| Some((name.to_owned(), machine.attempt_timeout(name)?))),
            calls_before: Vec::new(),
            settings: 0,
        }
    }
}

pub(super) fn examine<'p>(machine: &mut Machine<'p>, subject: &Subject, act: Act<'_, 'p>) {
    let settings = key_of((
        subject.settings,
        subject.is_through_call,
        subject.is_recursion,
    ));
    if !subject.has_any_sign()
        || !machine
            .found
            .examined
            .insert((subject.span.start, settings))
    {
        return;
    }
    if let Some(outcome) = outcome(machine, subject, act) {
        machine.found.loops.push(Stepped {
            span: subject.span,
            owner: machine.owner().to_vec(),
            is_through_call: subject.is_through_call,
            is_recursion: subject.is_recursion,
            family: subject.family,
            function: machine
                .frames()
                .last()
                .filter(|_| !subject.is_recursion)
                .map(|frame| frame.function.span.start),
            outcome,
        });
    }
}

/// `None` for a loop that nobody would take for a retry.
fn outcome<'p>(machine: &mut Machine<'p>, subject: &Subject, act: Act<'_, 'p>) -> Option<Outcome> {
    let unclear = |line: u32, why: &str| {
        let is_likely = subject.may_sleep
            && (subject.sounds_like_retry || subject.catches && subject.broken_line.is_some());
        is_likely.then(|| Outcome::Doubts(vec![Doubt::Unclear(line, why.into())]))
    };
    let line = subject.span.line;
    if let Some(line) = subject.broken_line {
        return unclear(
            line,
            "This line could not be parsed. Check the language, or paste the whole function.",
        );
    }
    let Some(ways) = machine.all_ways(act) else {
        return unclear(
            line,
            "It has too many branches, or nests too deeply, to be followed.",
        );
    };
    if !ways.iter().any(|way| way.goes_on()) {
        return unclear(
            line,
            "No path through the code was found that makes a second attempt.",
        )
        .filter(|_| !subject.is_recursion);
    }
    machine.found.helpers.extend(
        ways.iter()
            .filter(|way| way.goes_on())
            .flat_map(|way| &way.helpers),
    );
    match classify::retrying(machine, subject, ways) {
        Ok(_) if subject.pitfall.is_some() => {
            Some(Outcome::Doubts(Vec::from_iter(subject.pitfall.clone())))
        }
        Ok(retrying) => paths::of(machine, subject, retrying, act),
        Err(look_alike) => {
            let could_be_mistaken = subject.may_sleep || subject.counts_retries && subject.catches;
            could_be_mistaken.then_some(Outcome::LookAlike(look_alike))
        }
    }
}

impl Outcome {
    /// Whether the two say the same, whatever lines their numbers came from.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Retries(own), Self::Retries(others)) => own
                .iter()
                .map(|path| &path.policy)
                .eq(others.iter().map(|path| &path.policy)),
            _ => self == other,
        }
    }
}

fn gives_up_after(machine: &Machine, span: Span) -> bool {
    let after = machine
        .program
        .text
        .get(span.end as usize..)
        .unwrap_or_default();
    let next = after.trim_start_matches([' ', '\t', '\n', ';']);
    ["throw", "raise", "return false"]
        .iter()
        .any(|word| next.starts_with(word))
}
