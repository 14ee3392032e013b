//! Which tab is open.

use super::{Field, Form};

pub const KEY: &str = "view";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Schedule,
    Deadline,
    Compare,
    Layers,
    Fleet,
    Export,
    Import,
}

/// Each tab's name in the link and on the page.
pub const VIEWS: [(&str, &str, View); 7] = [
    ("schedule", "Schedule", View::Schedule),
    ("deadline", "Deadline", View::Deadline),
    ("compare", "Compare", View::Compare),
    ("layers", "Layers", View::Layers),
    ("fleet", "Fleet", View::Fleet),
    ("export", "Export", View::Export),
    ("import", "Import", View::Import),
];

pub fn read(form: &mut Form) -> View {
    form.choose(Field::new(KEY, "Tab", "schedule", ""), &VIEWS)
}
