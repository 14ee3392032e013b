//! The stack of callers that Layers and Fleet share. Layer 1 is nearest the user, and its keys start with `l1.`.

use super::{
    Choice, Edit, Field, Form, Inputs, Linked, Reading, Section, fleet, generic, library, picker,
    policy, view,
};
use crate::core::analysis::change::Change;
use crate::core::analysis::layers::most_attempts;
use crate::core::catalog::Situation;
use crate::core::error::ParseError;
use crate::core::fleet::Layer;
use crate::core::policy::{MAX_RETRIES, Policy};
use crate::core::text::{duration, means_none, number, readable, tidy};

pub const MAX_LAYERS: usize = 6;
pub const DEADLINE_KEY: &str = "caller_deadline";
const COUNT_KEY: &str = "layers";
const CALLS_KEY: &str = "calls";
const LONGEST_NAME: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    pub stack: Vec<Layer>,
    pub failure: f64,
    pub budget: f64,
}

/// The Layers tab. `own` is the page's policy.
pub fn read(form: &mut Form, own: &Policy) -> Layers {
    let stack = read_stack(form, own);
    let mut share = |key: &str, label: &str, default: &str, help: &str| {
        form.read(Field::new(key, label, default, help), |text| {
            number::share(text, 1.0)
        })
    };
    Layers {
        failure: share(
            "bottom_failure",
            "Failure rate",
            "50%",
            "The share of requests to the bottom service that fail.",
        ),
        budget: share(
            "layer_budget",
            "Budget",
            "10%",
            "10% allows one retry for every ten requests. Only the table’s last row uses it.",
        ),
        stack,
    }
}

pub fn read_stack(form: &mut Form, own: &Policy) -> Vec<Layer> {
    let layer = |index: usize, form: &mut Form| {
        form.under(&prefix(index), &unnamed(index), |form| {
            read_layer(form, own, index)
        })
    };
    (0..read_count(form))
        .map(|index| layer(index, form))
        .collect()
}

/// What a layer is called, from 0 at the top, until it is given a name.
pub fn unnamed(index: usize) -> String {
    format!("layer {}", index + 1)
}

/// The whole key of a layer's field.
pub fn key(index: usize, key: &str) -> String {
    prefix(index) + key
}

pub fn is_key_of_stack(key: &str) -> bool {
    key == COUNT_KEY || matches!(key.as_bytes(), [b'l', b'1'..=b'6', b'.', ..])
}

/// Whether anything has been typed of the stack.
pub fn is_typed(inputs: &Inputs) -> bool {
    inputs.pairs().any(|(key, _)| is_key_of_stack(key))
}

/// The edits with which a layer makes one attempt.
pub fn without_retries(inputs: &Inputs, index: usize, layer: &Layer) -> Vec<Edit> {
    if inputs.get(&key(index, picker::KEY)) != Some(policy::GENERIC) {
        return vec![Edit::set(&key(index, CALLS_KEY), "1 attempt")];
    }
    let limit = ["time_limit", "on_time_limit"]
        .into_iter()
        .filter(|_| layer.policy.outlives_count());
    let resets = limit
        .chain(["attempts"])
        .map(|own| Edit::Reset(key(index, own)));
    resets
        .chain([Edit::set(&key(index, "retries"), "0")])
        .collect()
}

/// A button's label, and the edits that put the policy of `alone` under the stack and show that.
/// A stack that nobody has typed is started afresh. `None` if it is full.
pub fn adding(inputs: &Inputs, alone: &Inputs) -> Option<(String, Vec<Edit>)> {
    let index = if is_typed(inputs) {
        Reading::of(inputs, read_count).value?
    } else {
        0
    };
    let start = [
        Edit::ResetAll(prefix(index)),
        Edit::Set(COUNT_KEY.into(), (index + 1).to_string()),
        Edit::set(&key(index, picker::KEY), policy::GENERIC),
        Edit::set(view::KEY, "layers"),
    ];
    let fields = Reading::of(alone, policy::read).fields.into_iter();
    let given =
        fields.filter(|field| field.linked != Linked::Never && alone.get(&field.key).is_some());
    let copied = given.map(|field| Edit::Set(key(index, &field.key), field.text));
    (index < MAX_LAYERS).then(|| {
        (
            format!("Add as {}", unnamed(index)),
            start.into_iter().chain(copied).collect(),
        )
    })
}

fn prefix(index: usize) -> String {
    format!("l{}.", index + 1)
}

fn read_count(form: &mut Form) -> usize {
    let counts = [
        ("1", "1", 1),
        ("2", "2", 2),
        ("3", "3", 3),
        ("4", "4", 4),
        ("5", "5", 5),
        ("6", "6", MAX_LAYERS),
    ];
    form.choose(
        Field::new(
            COUNT_KEY,
            "Layers of retries",
            "3",
            "Layer 1 is nearest the user.",
        ),
        &counts,
    )
}

fn read_layer(form: &mut Form, own: &Policy, index: usize) -> Layer {
    const GROUP: &str = "Guard and deadline";
    form.begin(Section::open("Caller"));
    let name = form.read(
        Field::new("name", "Name", "", "What the results call this layer.")
            .placeholder("Such as gateway"),
        read_name,
    );
    let policy = read_policy(form, own);
    let guard = fleet::read_guard(form, GROUP);
    form.begin(Section::folded(GROUP));
    let is_given_deadline = index > 0 && {
        let field = Field::new(
            DEADLINE_KEY,
            "Caller’s deadline",
            "unknown",
            "If it is passed down, this layer stops when its caller leaves.",
        );
        form.choose(
            field,
            &[
                ("unknown", "Not passed down", false),
                ("passed", "Passed down", true),
            ],
        )
    };
    Layer {
        name: if name.is_empty() {
            unnamed(index)
        } else {
            name
        },
        policy,
        guard,
        is_given_deadline,
    }
}

fn read_name(text: &str) -> Result<String, ParseError> {
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(name)
        .filter(|name| name.chars().count() <= LONGEST_NAME)
        .ok_or(ParseError::TooLong(LONGEST_NAME))
}

fn read_policy(form: &mut Form, own: &Policy) -> Policy {
    let choices = vec![
        Choice::new("mine", "The page’s policy"),
        Choice::new(policy::GENERIC, "A generic one"),
    ];
    let field = Field::new(
        picker::KEY,
        "Waits",
        "mine",
        "Pick a library, or add a policy from Import.",
    );
    if form.pick(field, choices) == 1 {
        return generic::read(form);
    }
    let policy = match form.picked_library() {
        Some(picked) => {
            form.begin(Section::folded("The library’s options"));
            let policy = library::read_options(picked, form, Situation::default()).policy;
            form.begin(Section::open("Caller"));
            policy
        }
        None => own.clone(),
    };
    let retries = form.read(
        Field::new(CALLS_KEY, "Count", "", "").placeholder("As in the policy"),
        read_retries,
    );
    let policy = match retries {
        Some(retries) => Change::Retries(retries).made_to(&policy),
        None => policy,
    };
    let most = most_attempts(&policy);
    let both = if most.is_finite() {
        readable::retries_and_attempts((most - 1.0) as u32)
    } else {
        "No limit".into()
    };
    form.remark(
        CALLS_KEY,
        &format!("{both}. Type “3 attempts” or “2 retries”; a bare number is attempts."),
    );
    let field = Field::new(
        "timeout",
        "Timeout",
        "",
        "For one attempt, which includes all retries of the layer below. It replaces the policy’s own timeout.",
    )
    .placeholder("As in the policy");
    policy.timed_by_caller(form.optional(field, duration::positive))
}

/// `None` is for the policy's own count.
fn read_retries(text: &str) -> Result<Option<u32>, ParseError> {
    let text = tidy(text);
    if text.is_empty() {
        return Ok(None);
    }
    if means_none(&text) || ["-1", "forever"].contains(&text.as_str()) {
        return Err(ParseError::rule(
            "Type a count, such as 3. For no limit, make this layer’s policy a generic one, with “unlimited” retries.",
        ));
    }
    let (digits, noun) = text.split_at(text.find(['r', 'a', 't', 'c']).unwrap_or(text.len()));
    let retries = match noun {
        "retry" | "retries" => number::count(digits, MAX_RETRIES),
        "" | "attempt" | "attempts" | "tries" | "calls" => number::count(digits, MAX_RETRIES + 1)?
            .checked_sub(1)
            .ok_or(ParseError::NotPositive),
        _ => Err(ParseError::rule(
            "Not a count. Type “3 attempts” or “2 retries”.",
        )),
    };
    retries.map(Some)
}
