//! The parts of a config that a template fills in later.

use std::cell::{Cell, RefCell};

/// Surrounds the number of a masked placeholder. It is a private-use character.
pub const MASK: char = '\u{E000}';

/// The template placeholders of a text, each replaced there by a word that YAML can read.
/// They are added to while the paste is walked, since a string in it can hold a config.
#[derive(Default)]
pub struct Placeholders {
    originals: RefCell<Vec<String>>,
    /// Whether a line held nothing but a placeholder, such as Helm's `{{- if }}`, and was blanked.
    has_directives: Cell<bool>,
}

impl Placeholders {
    /// Keeps a placeholder, and returns the word that stands in for it.
    pub fn mask(&self, original: String) -> String {
        let mut originals = self.originals.borrow_mut();
        originals.push(original);
        format!("{MASK}{}{MASK}", originals.len() - 1)
    }

    pub fn note_directive(&self) {
        self.has_directives.set(true);
    }

    pub fn are_in(&self, text: &str) -> bool {
        text.contains(MASK)
    }

    pub fn restore(&self, text: &str) -> String {
        let originals = self.originals.borrow();
        let original = |number: &str| {
            originals
                .get(number.parse::<usize>().ok()?)
                .map(String::as_str)
        };
        let parts = text.split(MASK).enumerate();
        parts
            .map(|(place, part)| {
                if place % 2 == 1 {
                    original(part).unwrap_or("")
                } else {
                    part
                }
            })
            .collect()
    }

    pub fn directives_note(&self) -> Option<String> {
        let note = "Template lines such as {{ if }} were skipped, so every branch is listed and what they would insert is missing.";
        self.has_directives.get().then(|| note.into())
    }
}

pub fn is_placeholder(text: &str) -> bool {
    text.starts_with('!') || text.contains("${") || text.contains("{{")
}

/// The name and the fallback of Spring's `${NAME:3}`, or of a shell's `${NAME:-3}`.
pub fn fallback_of(text: &str) -> Option<(&str, &str)> {
    let (name, fallback) = text
        .strip_prefix("${")?
        .strip_suffix('}')?
        .split_once(':')?;
    let fallback = fallback.strip_prefix('-').unwrap_or(fallback);
    // Spring reads `${NAME:-1}` as minus one, and a shell as one.
    let is_plain = !fallback.is_empty() && !is_placeholder(fallback) && !text.ends_with(":-1}");
    is_plain.then_some((name, fallback))
}
