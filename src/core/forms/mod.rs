//! From typed text to validated values.
//!
//! A reader asks a [`Form`] for each value it needs, and the form notes the [`Field`] that was
//! asked for. So the code that reads the fields also decides which are shown and which go in the
//! link, and the three cannot drift apart.

pub mod carry;
pub mod change;
pub mod compare;
pub mod export;
mod field;
pub mod fleet;
pub mod generic;
pub mod imported;
mod inputs;
pub mod knob;
pub mod layers;
pub mod library;
pub mod link;
pub mod picker;
pub mod policy;
pub mod questions;
pub mod recommend;
pub mod setup;
pub mod view;

pub use field::{Choice, Control, Field, Linked, Section};
pub use inputs::{Edit, Inputs, Switch};

use super::analysis::findings::Finding;
use super::error::{Error, FieldError, ParseError};
use super::text::{self, duration};

pub struct Form<'a> {
    inputs: &'a Inputs,
    prefix: String,
    /// Tells this policy's labels from another's.
    suffix: String,
    section: Section,
    fields: Vec<Field>,
    warnings: Vec<Finding>,
}

/// The fields that a reader asked for, and its value if none of them is in error.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<T> {
    pub fields: Vec<Field>,
    /// What a library warns of in these settings.
    pub warnings: Vec<Finding>,
    pub value: Option<T>,
}

impl<T> Reading<T> {
    pub fn of(inputs: &Inputs, read: impl FnOnce(&mut Form) -> T) -> Self {
        let mut form = Form {
            inputs,
            prefix: String::new(),
            section: Section::MAIN,
            suffix: String::new(),
            fields: Vec::new(),
            warnings: Vec::new(),
        };
        let value = read(&mut form);
        let is_valid = form.fields.iter().all(|field| field.error.is_none());
        Self {
            fields: form.fields,
            warnings: form.warnings,
            value: is_valid.then_some(value),
        }
    }
}

impl<T: Clone> Reading<T> {
    /// The value, or the fields in error.
    pub fn accepted(&self) -> Result<T, Error> {
        let error = |field: &Field| {
            Some(FieldError {
                label: field.label.clone(),
                cause: field.error.clone()?,
            })
        };
        self.value
            .clone()
            .ok_or_else(|| Error::Fields(self.fields.iter().filter_map(error).collect()))
    }
}

impl Form<'_> {
    /// Reads a field. If it is refused, the default's value stands in, so that reading goes on and
    /// every field in error is reported at once.
    pub fn read<T: Default>(
        &mut self,
        field: Field,
        parse: impl Fn(&str) -> Result<T, ParseError>,
    ) -> T {
        let field = self.ask(field);
        parse(&field.text).unwrap_or_else(|error| {
            field.error = Some(error);
            parse(&field.default).unwrap_or_default()
        })
    }

    /// Reads a field that may be left empty, or say "none".
    pub fn optional<T>(
        &mut self,
        field: Field,
        parse: impl Fn(&str) -> Result<T, ParseError>,
    ) -> Option<T> {
        self.read(field, |typed| {
            if text::means_none(typed) {
                Ok(None)
            } else {
                parse(typed).map(Some)
            }
        })
    }

    pub fn duration(&mut self, field: Field) -> f64 {
        self.read(field, duration::seconds)
    }

    /// Reads a choice among `(value in the link, label, meaning)`.
    pub fn choose<T: Copy>(&mut self, field: Field, options: &[(&'static str, &str, T)]) -> T {
        let choices = options
            .iter()
            .map(|(value, label, _)| Choice::new(value, label));
        options[self.choose_among(field, choices.collect())].2
    }

    /// Reads a choice, and returns its index among `choices`.
    pub fn choose_among(&mut self, field: Field, choices: Vec<Choice>) -> usize {
        let field = self.ask(field);
        let chosen = Choice::index_among(&choices, &field.text);
        match chosen {
            Some(index) => field.text = choices[index].value.into(),
            None => field.error = Some(ParseError::NotAChoice),
        }
        let chosen = chosen
            .or_else(|| Choice::index_among(&choices, &field.default))
            .unwrap_or(0);
        field.control = Control::Select(choices);
        chosen
    }

    /// Shows a list whose choices edit other keys. It has no text of its own to read.
    pub fn show_choices(&mut self, field: Field, choices: Vec<Choice>) {
        let field = self.ask(field);
        field.text = field.default.clone();
        field.control = Control::Select(choices);
        field.linked = Linked::Never;
    }

    /// Puts the fields asked for from here on in a section, such as "More options".
    pub fn begin(&mut self, section: Section) {
        let title = format!("{}{}", section.title, self.suffix).into();
        self.section = Section { title, ..section };
    }

    /// Reads one of several policies, with `prefix` before its keys and `name` after its labels.
    pub fn under<T>(&mut self, prefix: &str, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        (self.prefix, self.suffix) = (prefix.into(), format!(" ({name})"));
        let value = read(self);
        (self.prefix, self.suffix, self.section) = (String::new(), String::new(), Section::MAIN);
        value
    }

    /// The whole key, as it stands in the link.
    pub fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    /// What was typed for a key, without asking for its field.
    pub fn typed(&self, key: &str) -> Option<&str> {
        self.inputs.get(&self.key(key))
    }

    /// Whether anything was typed under a key that starts so.
    pub fn has_any(&self, prefix: &str) -> bool {
        self.inputs.pairs().any(|(key, _)| key.starts_with(prefix))
    }

    /// A field that was already asked for, to be amended in the light of later ones.
    pub fn asked(&mut self, key: &str) -> Option<&mut Field> {
        let key = self.key(key);
        self.fields.iter_mut().find(|field| field.key == key)
    }

    /// Gives each choice of this list its own text for the later fields whose key `is_owned`.
    pub fn switch_on_choosing(&mut self, key: &str, is_owned: impl Fn(&str) -> bool) {
        let later = self
            .fields
            .iter()
            .skip_while(|field| field.key != key)
            .skip(1);
        let keys = later.map(|field| field.key.clone());
        let owned: Vec<String> = keys.filter(|key| is_owned(key)).collect();
        let Some(Field {
            default,
            control: Control::Select(choices),
            ..
        }) = self.asked(key)
        else {
            return;
        };
        for choice in choices {
            choice.edits = Some(vec![Edit::Switch(Switch {
                key: key.into(),
                default: default.clone(),
                to: choice.value.into(),
                owned: owned.clone(),
            })]);
        }
    }

    /// Refuses a field for a rule of its own, unless it is in error already.
    pub fn refuse(&mut self, key: &str, sentence: &str) {
        if let Some(field) = self.asked(key) {
            field.error.get_or_insert(ParseError::Rule(sentence.into()));
        }
    }

    /// Says why a field has no effect. Whatever is typed there then stands in nobody's way.
    pub fn disregard(&mut self, key: &str, why: &str) {
        if let Some(field) = self.asked(key) {
            (field.help, field.error) = (why.into(), None);
        }
    }

    /// Replaces a field's help text.
    pub fn remark(&mut self, key: &str, help: &str) {
        if let Some(field) = self.asked(key) {
            field.help = help.into();
        }
    }

    fn ask(&mut self, mut field: Field) -> &mut Field {
        field.text = self.typed(&field.key).unwrap_or(&field.default).into();
        field.key = self.key(&field.key);
        field.label.push_str(&self.suffix);
        field.section = self.section.clone();
        self.fields.push_mut(field)
    }
}
