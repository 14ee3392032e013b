//! Numbers that a paste gives to a loop's settings in ways that stepping does not follow: an option
//! function, a builder, `init`, or a thread's arguments. The loop's default is then no answer.

use std::collections::{BTreeMap, BTreeSet};

use super::tree::{Argument, Kind, Node, Pattern, Program};
use super::words::POLICY_SETTING;
use super::{Doubt, Language, Outcome, Stepped};
use crate::core::text::normalised_key;

const SETTER_PREFIXES: [&str; 2] = ["with", "set"];

/// Where a number is written, and under which name.
type Numbers = BTreeMap<String, Vec<u32>>;

pub(super) fn decline_overridden(loops: &mut [Stepped], program: &Program, taken: &BTreeSet<u32>) {
    let paths = |one: &Stepped| match &one.outcome {
        Outcome::Retries(paths) => paths.clone(),
        _ => Vec::new(),
    };
    let mut taken = taken.clone();
    taken.extend(loops.iter().flat_map(paths).flat_map(|path| path.lines));
    let numbers = numbers_given(program);
    for one in loops {
        let own = one.span.line..=one.span.last_line;
        let settings = paths(one).into_iter().flat_map(|path| path.settings);
        let names = settings.chain(one.owner.last().map(|function| format!("{function}()")));
        let conflict = names.into_iter().find_map(|name| {
            let mut lines = numbers.get(&normalised_key(&name))?.iter();
            Some((
                *lines.find(|line| !taken.contains(line) && !own.contains(line))?,
                name,
            ))
        });
        if let Some((line, name)) = conflict.filter(|_| matches!(one.outcome, Outcome::Retries(_)))
        {
            let why = format!(
                "This gives {name} a number, and whether that reaches the loop on line {} cannot be determined.",
                one.span.line
            );
            one.outcome = Outcome::Doubts(vec![Doubt::Unclear(line, why)]);
        }
    }
}

fn numbers_given(program: &Program) -> Numbers {
    let mut numbers = Numbers::new();
    let mut note = |name: &str, value: &Node| {
        let items = value.children();
        let mut own = [value].into_iter().chain(
            items
                .into_iter()
                .filter(|_| matches!(value.kind, Kind::List(_) | Kind::Binary(..))),
        );
        if let Some(number) =
            own.find(|node| matches!(node.kind, Kind::Integer(1.0.., _) | Kind::Float(_)))
        {
            numbers
                .entry(normalised_key(name))
                .or_default()
                .push(number.span.line);
        }
    };
    let nodes = || program.body.iter().flat_map(Node::descendants);
    let globals: BTreeSet<&str> = program
        .body
        .iter()
        .filter_map(|node| match &node.kind {
            Kind::Let(pattern, ..) if program.language == Language::Go => pattern.last_name(),
            _ => None,
        })
        .collect();
    let functions: BTreeSet<&str> = nodes()
        .filter_map(|node| match &node.kind {
            Kind::Function(function) => function.name.as_deref(),
            _ => None,
        })
        .collect();
    for node in nodes() {
        match &node.kind {
            Kind::Assign(Pattern::Place(place), value) if !is_own_field(place) => {
                note(place.last_name().unwrap_or_default(), value)
            }
            Kind::Assign(Pattern::Name(name), value) if globals.contains(&**name) => {
                note(name, value)
            }
            Kind::Call(callee, arguments) => {
                let name = callee.last_name().unwrap_or_default();
                let key = normalised_key(name);
                let setting = SETTER_PREFIXES
                    .iter()
                    .find_map(|prefix| key.strip_prefix(prefix))
                    .unwrap_or(&key);
                if let ([only], true) = (
                    &arguments[..],
                    functions.contains(name)
                        && POLICY_SETTING.are_in(name)
                        && (setting != key || !matches!(callee.kind, Kind::Name(_))),
                ) {
                    note(setting, &only.value);
                }
                let handed = arguments.iter().find_map(|argument| {
                    function_named(argument).filter(|name| functions.contains(name))
                });
                let is_handing = handed.filter(|_| HANDING.contains(&name));
                for argument in arguments {
                    if let Some(function) = is_handing {
                        note(&format!("{function}()"), &argument.value);
                    }
                    let fields = match &argument.value.kind {
                        Kind::Record(fields) if name.starts_with(char::is_uppercase) => &fields[..],
                        _ if ["update", "merge!"].contains(&name) => std::slice::from_ref(argument),
                        _ => &[],
                    };
                    for field in fields {
                        note(field.name.as_deref().unwrap_or_default(), &field.value);
                    }
                }
            }
            _ => {}
        }
    }
    numbers
}

/// Calls that pass their other arguments on to a function.
const HANDING: [&str; 9] = [
    "Thread",
    "Process",
    "partial",
    "to_thread",
    "submit",
    "run_in_executor",
    "apply_async",
    "add_task",
    "enqueue",
];

fn function_named(argument: &Argument) -> Option<&str> {
    match &argument.value.kind {
        Kind::Name(name) | Kind::Member(_, name) => Some(name),
        _ => None,
    }
}

/// What a class sets on itself is followed.
fn is_own_field(place: &Node) -> bool {
    matches!(&place.kind, Kind::Member(on, _) if on.last_name() == Some("self"))
}
