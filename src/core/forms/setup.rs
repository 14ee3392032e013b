//! Every form on the page, taken together.

use std::collections::BTreeSet;

use super::library::OPTION_PREFIX;
use super::{
    Field, Form, Inputs, Linked, Reading, compare, export, fleet, layers, policy, questions,
    recommend, view,
};
use crate::core::analysis::recommend::Needs;
use crate::core::policy::Policy;

/// Every field in use that a link can hold, in the order of the link.
pub fn fields(inputs: &Inputs) -> Vec<Field> {
    let mut fields = linked(inputs, read_all);
    // Layers and Fleet both ask for the stack.
    let mut seen = BTreeSet::new();
    fields.retain(|field| seen.insert(field.key.clone()));
    fields.extend(fleet::before::fields(inputs));
    fields
}

/// Those of the first screen alone, which the page reads without the code of the other forms.
pub(super) fn basic_fields(inputs: &Inputs) -> Vec<Field> {
    linked(inputs, read_basic)
}

/// Reads a form that builds on the page's policy, without asking for that policy's fields. While
/// those are in error nothing is worked out, so any policy can stand in.
pub fn with_own_policy<T>(form: &mut Form, read: fn(&mut Form, &Policy) -> T) -> T {
    let own = Reading::of(form.inputs, policy::read).value;
    read(form, &own.unwrap_or_else(|| Policy::constant(0.0)))
}

fn linked(inputs: &Inputs, read: fn(&mut Form)) -> Vec<Field> {
    let mut fields = Reading::of(inputs, read).fields;
    fields.retain(|field| field.linked != Linked::Never);
    fields
}

/// A key of a link as its field spells it.
pub(super) fn canonical_key(key: &str) -> String {
    // A library's options keep their own letter case.
    let own = key
        .find(OPTION_PREFIX)
        .map_or(key.len(), |at| at + OPTION_PREFIX.len());
    key[..own].to_ascii_lowercase() + &key[own..]
}

/// It must ask for every field that the first screen can edit, or that edit misses the link.
fn read_basic(form: &mut Form) {
    policy::read_basic(form);
    view::read(form);
}

fn read_all(form: &mut Form) {
    let own = policy::read(form);
    let asked = questions::read(form);
    recommend::read_rest(form, asked.call, Needs::default());
    questions::read_start(form);
    questions::read_goal(form);
    compare::read(form);
    layers::read(form, &own);
    fleet::read(form, &own);
    fleet::read_fix(form);
    export::read(form);
    view::read(form);
}
