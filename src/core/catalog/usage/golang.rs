//! What Go's libraries share: packages, struct fields and durations in nanoseconds.

use std::rc::Rc;

use super::{Arguments, Reader};
use crate::core::catalog::Spec;
use crate::core::code::tree::{Kind, Node, Pattern};
use crate::core::code::{Doubt, Outside, Value};
use crate::core::text::duration::NANOSECOND;

/// The functions that give a context its deadline.
pub const DEADLINES: &[&str] = &["WithTimeout", "WithDeadline"];

pub struct Package {
    pub name: &'static str,
    pub paths: &'static [&'static str],
}

impl Package {
    /// Whether this is one of its members. Without an import, the package's name has to tell.
    pub fn has(&self, member: &Rc<Outside>, reader: &Reader) -> bool {
        let owner = member.on.as_ref().and_then(Value::outside);
        let Some(owner) = owner.filter(|owner| owner.on.is_none() && owner.arguments.is_none())
        else {
            return false;
        };
        let is_named = || owner.name.to_lowercase().ends_with(self.name);
        reader.is_from(member, self.paths).unwrap_or_else(is_named)
    }

    /// A value, if it is one of its members or the result of one.
    pub fn member(&self, value: &Value, reader: &Reader) -> Option<Rc<Outside>> {
        let member = value.outside()?;
        self.has(member, reader).then(|| member.clone())
    }
}

/// The major version in the path of a call's import, which is 1 if the path has none.
pub fn major_version(call: &Rc<Outside>) -> Option<u32> {
    let last = call.imported_from()?.rsplit(['/', '.']).next()?;
    let major = last.strip_prefix('v').and_then(|major| major.parse().ok());
    Some(major.unwrap_or(1))
}

impl Reader<'_, '_> {
    /// Whether a call stands as a statement, so that nothing gets its result.
    pub fn is_discarded(&self, call: &Outside) -> bool {
        let body = &self.survey.program.body;
        let blocks = body
            .iter()
            .flat_map(Node::descendants)
            .filter_map(|node| match &node.kind {
                Kind::Block(statements) => Some(statements),
                _ => None,
            });
        blocks
            .chain([body])
            .flatten()
            .any(|statement| statement.span == call.span)
    }

    /// Sets each option from the field or function of its name.
    pub fn set_fields(&mut self, fields: &mut Arguments, options: &[&Spec]) {
        for option in options {
            if let Some(value) = fields.take(option.name) {
                self.set_in(option, &value, NANOSECOND);
            }
        }
    }

    /// The fields of a struct literal. Those that it leaves out are 0, whatever the usual defaults.
    pub fn struct_fields(&mut self, literal: &Rc<Outside>, options: &[&Spec]) -> Arguments {
        if literal.positional().next().is_some() {
            self.decline("Its fields have no names.");
        }
        for option in options {
            self.choose(option, 0);
        }
        self.fields_of(literal, options)
    }

    /// What is set on a struct. A field that seems to be set by another route is a doubt.
    pub fn fields_of(&mut self, made: &Rc<Outside>, options: &[&Spec]) -> Arguments {
        let fields = Arguments::keywords_of(made);
        let names = options.iter().map(|option| option.name);
        let unset: Vec<&str> = names.filter(|name| !fields.has(name)).collect();
        let nodes = self.survey.program.body.iter().flat_map(Node::descendants);
        let stray = nodes.filter_map(assigned_field).find(|(name, place)| {
            let is_this = |one: &Rc<Outside>| one.span == place.span && *one.name == **name;
            let mut made = self.survey.sightings.iter();
            unset.contains(name) && !made.any(|one| one.call.later.borrow().iter().any(is_this))
        });
        if let Some((name, place)) = stray {
            let why = format!("{name} is set on something that may be this policy.");
            self.doubt(Doubt::Unclear(place.span.line, why));
        }
        fields
    }

    /// What is set on a copy of a package's own struct, as after `b := retry.DefaultBackoff`.
    pub fn fields_of_copy(&mut self, original: &Outside) -> Arguments {
        let package = original.on.as_ref().and_then(Value::outside);
        let mut fields = package.map(Arguments::keywords_of).unwrap_or_default();
        let prefix = format!("{}.", original.name);
        fields.keep(|name| name.starts_with(&prefix));
        let nodes = self.survey.program.body.iter().flat_map(Node::descendants);
        let copies = nodes.filter(|node| node.last_name() == Some(&original.name));
        if !fields.settings.is_empty() && copies.count() > 1 {
            self.decline(format!(
                "{} is used more than once and changed, and which use is changed cannot be determined.",
                original.name
            ));
        }
        fields.without_prefix(&prefix)
    }
}

fn assigned_field(node: &Node) -> Option<(&str, &Node)> {
    match &node.kind {
        Kind::Assign(Pattern::Place(place), _) => Some((place.last_name()?, place)),
        _ => None,
    }
}
