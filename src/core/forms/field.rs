//! A field as the page shows it.

use std::borrow::Cow;

use super::{Edit, picker};
use crate::core::error::ParseError;
use crate::core::text::names_choice;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name in the link.
    pub key: String,
    pub label: String,
    pub help: String,
    pub default: String,
    /// What it shows while empty.
    pub placeholder: &'static str,
    /// What was typed, or else the default.
    pub text: String,
    pub error: Option<ParseError>,
    pub control: Control,
    pub section: Section,
    pub linked: Linked,
}

/// When the link spells a field out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linked {
    Always,
    OnceEdited,
    Never,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Line,
    Lines,
    Select(Vec<Choice>),
    /// A searchable list: these choices, and then every library. Holds the label of what is picked.
    Picker(Vec<Choice>, String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub value: &'static str,
    pub label: String,
    /// The heading that it is listed under, if any.
    pub group: &'static str,
    /// What picking it does, where that is more than storing its value.
    pub edits: Option<Vec<Edit>>,
}

/// A run of fields under one title.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub title: Cow<'static, str>,
    /// Whether it starts closed.
    pub folded: bool,
}

impl Field {
    pub fn new(key: &str, label: &str, default: &str, help: &str) -> Self {
        Self {
            key: key.into(),
            label: label.into(),
            help: help.into(),
            default: default.into(),
            placeholder: "",
            text: String::new(),
            error: None,
            control: Control::Line,
            section: Section::MAIN,
            linked: Linked::OnceEdited,
        }
    }

    pub fn placeholder(self, placeholder: &'static str) -> Self {
        Self {
            placeholder,
            ..self
        }
    }

    pub fn always_linked(self) -> Self {
        Self {
            linked: Linked::Always,
            ..self
        }
    }

    pub fn multiline(self) -> Self {
        Self {
            control: Control::Lines,
            ..self
        }
    }

    /// What stands under it: its error, or else its help.
    pub fn message(&self) -> String {
        match &self.error {
            Some(ParseError::Missing) if !self.default.is_empty() => {
                format!("A value is needed, such as {}.", self.default)
            }
            Some(error) => error.to_string(),
            None => self.help.clone(),
        }
    }

    /// What its control shows, which for a picker is the label of what is picked.
    pub fn shown(&self) -> &str {
        match &self.control {
            Control::Picker(_, label) => label,
            _ => &self.text,
        }
    }

    /// The label of what is chosen in a list, or else its text.
    pub fn shown_choice(&self) -> &str {
        match &self.control {
            Control::Select(choices) => choices
                .iter()
                .find(|choice| choice.value == self.text)
                .map_or(&self.text, |choice| &choice.label),
            _ => self.shown(),
        }
    }

    /// The edits that put `text` in this field.
    pub fn edits_for(&self, text: &str) -> Vec<Edit> {
        let own = match &self.control {
            Control::Select(choices) => choices.iter().find(|choice| choice.value == text),
            Control::Picker(..) => return picker::picking(&self.key, &self.default, text),
            _ => None,
        };
        let edits = own.and_then(|choice| choice.edits.clone());
        edits.unwrap_or_else(|| vec![Edit::set(&self.key, text)])
    }
}

impl Choice {
    pub fn new(value: &'static str, label: &str) -> Self {
        Self {
            value,
            label: label.into(),
            group: "",
            edits: None,
        }
    }

    pub fn doing(self, edits: Vec<Edit>) -> Self {
        Self {
            edits: Some(edits),
            ..self
        }
    }

    /// The choice that has this value, or else this value or label in another spelling.
    pub fn index_among(choices: &[Self], typed: &str) -> Option<usize> {
        let resembles =
            |choice: &Self| names_choice(typed, choice.value) || names_choice(typed, &choice.label);
        let exact = choices.iter().position(|choice| choice.value == typed);
        exact.or_else(|| choices.iter().position(resembles))
    }
}

impl Section {
    pub const MAIN: Self = Self {
        title: Cow::Borrowed(""),
        folded: false,
    };

    pub fn open(title: impl Into<Cow<'static, str>>) -> Self {
        Self {
            title: title.into(),
            folded: false,
        }
    }

    pub fn folded(title: impl Into<Cow<'static, str>>) -> Self {
        Self {
            title: title.into(),
            folded: true,
        }
    }
}
