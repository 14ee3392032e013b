//! Which tab is open.

use super::{Edit, Field, Form, Inputs, layers};

pub const KEY: &str = "view";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Schedule,
    Deadline,
    Recommend,
    Compare,
    Layers,
    Fleet,
    Export,
    Import,
}

/// Each tab's name in the link and on the page.
pub const VIEWS: [(&str, &str, View); 8] = [
    ("schedule", "Schedule", View::Schedule),
    ("deadline", "Deadline", View::Deadline),
    ("recommend", "Recommend", View::Recommend),
    ("compare", "Compare", View::Compare),
    ("layers", "Layers", View::Layers),
    ("fleet", "Fleet", View::Fleet),
    ("export", "Export", View::Export),
    ("import", "Import", View::Import),
];

pub fn read(form: &mut Form) -> View {
    form.choose(Field::new(KEY, "Tab", "schedule", ""), &VIEWS)
}

/// The edits that open the tab at this index in [`VIEWS`].
pub fn opening(index: usize, inputs: &Inputs) -> Vec<Edit> {
    let (name, _, view) = VIEWS[index];
    // A link to Fleet may leave the policy to its scenario, but a click asks about the user's own.
    let is_untouched = ["policy", "scenario"]
        .iter()
        .all(|key| inputs.get(key).is_none());
    let brings_stack = inputs.get(KEY) == Some("layers") && layers::is_typed(inputs);
    let followed = if brings_stack {
        Some("layers")
    } else {
        is_untouched.then_some("mine")
    };
    let mut edits = vec![Edit::set(KEY, name)];
    edits.extend(
        followed
            .filter(|_| view == View::Fleet)
            .map(|followed| Edit::set("policy", followed)),
    );
    edits
}
