//! Reads a field with the scenario's default: among the first if the scenario features it, or else in its group.

use crate::core::error::ParseError;
use crate::core::fleet::scenarios::Scenario;
use crate::core::forms::{Field, Form, Section};
use crate::core::text::number;

pub(super) struct Fields<'f, 'a> {
    pub form: &'f mut Form<'a>,
    /// A layer's own fields have none.
    pub scenario: Option<&'static Scenario>,
    pub group: &'static str,
}

impl Fields<'_, '_> {
    pub(super) fn field(&mut self, key: &str, label: &str, default: &str, help: &str) -> Field {
        let (featured, defaults) = self.scenario.map_or((&[][..], &[][..]), |scenario| {
            (scenario.featured, scenario.defaults)
        });
        self.form.begin(if featured.contains(&key) {
            Section::MAIN
        } else {
            Section::folded(self.group)
        });
        let own = defaults.iter().find(|(own, _)| *own == key);
        Field::new(
            key,
            label,
            own.map_or(default, |(_, default)| default),
            help,
        )
    }

    pub(super) fn get<T: Default>(
        &mut self,
        key: &str,
        label: &str,
        default: &str,
        help: &str,
        parse: impl Fn(&str) -> Result<T, ParseError>,
    ) -> T {
        let field = self.field(key, label, default, help);
        self.form.read(field, parse)
    }

    pub(super) fn maybe<T>(
        &mut self,
        key: &str,
        label: &str,
        default: &str,
        help: &str,
        parse: impl Fn(&str) -> Result<T, ParseError>,
    ) -> Option<T> {
        let field = self.field(key, label, default, help).placeholder("None");
        self.form.optional(field, parse)
    }

    /// Reads a field that is shown only where it has an effect; `idle` says why it has none. One
    /// that was typed stays, with that reason, so that neither the page nor the link loses it.
    pub(super) fn unless<T>(
        &mut self,
        idle: Option<&str>,
        key: &str,
        read: impl FnOnce(&mut Self, &str) -> T,
    ) -> T {
        let value = read(self, key);
        match idle {
            Some(why) if self.form.typed(key).is_some() => self.form.remark(key, why),
            Some(_) => _ = self.form.fields.pop(),
            None => {}
        }
        value
    }

    pub(super) fn count(
        &mut self,
        key: &str,
        label: &str,
        default: &str,
        help: &str,
        limit: u32,
    ) -> u32 {
        self.get(key, label, default, help, |text| at_least_one(text, limit))
    }

    pub(super) fn choose<T: Copy>(
        &mut self,
        key: &str,
        label: &str,
        help: &str,
        options: &[(&'static str, &str, T)],
    ) -> T {
        let field = self.field(key, label, options[0].0, help);
        self.form.choose(field, options)
    }
}

pub(super) fn at_least_one(text: &str, limit: u32) -> Result<u32, ParseError> {
    Some(number::count(text, limit)?)
        .filter(|&count| count > 0)
        .ok_or(ParseError::NotPositive)
}
