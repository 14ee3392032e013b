//! What Python's and Ruby's libraries have in common: options are the arguments of one call, and one
//! call's result is passed to another.

use std::rc::Rc;

use super::{Arguments, Reader};
use crate::core::catalog::Spec;
use crate::core::code::tree::{Kind, Node, Pattern};
use crate::core::code::{Assignment, Doubt, Outside, SPREAD, Sighting, Target, Value};

impl Arguments {
    /// A call's arguments, where `parameters` names those that can be given by position. An
    /// attribute of such a name that is set later counts too.
    pub fn bound_to(call: &Rc<Outside>, parameters: &[&str]) -> Self {
        let mut arguments = Self::keywords_of(call).with_positional(call, parameters);
        let is_parameter = |later: &Outside| parameters.contains(&&*later.name);
        let later = |one: &super::arguments::Setting| one.call.as_deref().map(is_parameter);
        arguments.settings.retain(|one| later(one) != Some(false));
        arguments.settings.sort_by_key(|one| one.call.is_some());
        arguments
            .calls
            .retain(|one| Rc::ptr_eq(one, call) || is_parameter(one));
        if let Some(extra) = call.positional().nth(parameters.len()) {
            arguments.push(SPREAD, extra, call.span.line);
        }
        arguments
    }

    /// A Ruby call's keywords, or the hash that it is given in their place. A block is passed over.
    pub fn with_hash(call: &Rc<Outside>) -> Self {
        let hash = call
            .positional()
            .find(|value| !matches!(value, Value::Function(_)));
        Self::bound_to(call, &["hash", "block"]).over(Self::of_object(hash))
    }

    /// The same after a list of other arguments, as in `retry_on *ERRORS, wait: 5`.
    pub fn after_list(call: &Rc<Outside>) -> Self {
        let mut arguments = Self::default();
        arguments.calls.push(call.clone());
        for passed in call.arguments.iter().flatten().skip(1) {
            match (&passed.name, &passed.value) {
                (Some(name), value) => arguments.push(name, value, passed.line),
                (None, hash @ Value::Record(_)) if hash.is_object() => {
                    arguments = Self::of(hash).over(arguments)
                }
                (None, _) => {}
            }
        }
        arguments
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty()
    }

    /// Drops the settings whose names fail this test. An unknown spread stays, as it may hold any.
    pub fn keep_only(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.settings
            .retain(|one| one.name == SPREAD || is_kept(&one.name));
    }

    /// The same as [`Self::take`], where `None` or `nil` leaves the default.
    pub fn take_given(&mut self, name: &str) -> Option<Value> {
        self.take(name)
            .filter(|value| !matches!(value, Value::Nothing))
    }

    /// Puts what `known` makes of a setting's value in its place, if anything.
    pub fn resolve(&mut self, name: &str, known: impl Fn(&Value) -> Option<Value>) {
        let mut resolved = Self::default();
        self.settings.retain(|one| {
            let value = one
                .values
                .first()
                .filter(|_| one.name == name)
                .and_then(&known);
            match &value {
                Some(object) if name == SPREAD => resolved
                    .settings
                    .extend(Self::of_object(Some(object)).settings),
                Some(value) => resolved.push(name, value, one.line),
                None => {}
            }
            value.is_none()
        });
        self.settings.append(&mut resolved.settings);
    }

    /// These on top of some defaults.
    pub fn over(mut self, mut defaults: Self) -> Self {
        defaults.settings.append(&mut self.settings);
        defaults.calls.append(&mut self.calls);
        defaults.taken.append(&mut self.taken);
        defaults
    }
}

impl Outside {
    pub(in crate::core::catalog) fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&&*self.name)
    }

    pub(in crate::core::catalog) fn has_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.named(keyword).is_some())
    }
}

impl Reader<'_, '_> {
    /// As [`Self::is_from`], where a fragment may also spell the module out, as in `backoff.expo`.
    pub fn starts_from(&self, call: &Rc<Outside>, modules: &[&str]) -> Option<bool> {
        let is_module = |root: &Rc<Outside>| root.arguments.is_none() && root.is_one_of(modules);
        let is_spelled_out = call.chain().last().is_some_and(is_module);
        self.is_from(call, modules)
            .or(is_spelled_out.then_some(true))
    }

    /// The calls of the paste that pass this test, in the order of evaluation.
    pub fn calls_where(&self, test: impl Fn(&Sighting) -> bool) -> Vec<Rc<Outside>> {
        let found = self.survey.sightings.iter().filter(|one| test(one));
        found.map(|one| one.call.clone()).collect()
    }

    /// The calls that are given this one's result under one of these keywords.
    pub fn holders(&self, call: &Rc<Outside>, keywords: &[&str]) -> Vec<Rc<Outside>> {
        self.calls_where(|one| {
            let given = keywords
                .iter()
                .filter_map(|keyword| one.call.named(keyword));
            given
                .filter_map(Value::maker)
                .any(|made| Rc::ptr_eq(&made, call))
        })
    }

    /// Whether the code of a function or a call has one of these names, or a name that ends in one.
    pub fn mentions(&self, value: &Value, names: &[&str]) -> bool {
        let is_wanted = |name: &str| names.iter().any(|wanted| name.ends_with(wanted));
        match value {
            Value::Function(closure) => closure.function.body.names().any(is_wanted),
            Value::List(list) => list.items.iter().any(|item| self.mentions(item, names)),
            Value::Outside(outside) => {
                let code = self.survey.program.text_of(outside.span);
                code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                    .any(is_wanted)
            }
            _ => false,
        }
    }

    /// Declines if the paste assigns to one of these members of something that passes this test.
    pub fn refuse_assignments(&mut self, names: &[&str], is_own: impl Fn(&Node) -> bool) {
        let changes = |one: &Assignment| {
            names.contains(&one.name) && matches!(one.target, Target::Member(on) if is_own(on))
        };
        if let Some(one) = self.survey.assignments.iter().copied().find(changes) {
            let why = format!(
                "This sets {} apart from the decorator, and which calls get that value cannot be determined.",
                one.name
            );
            self.doubt(Doubt::Unclear(one.span.line, why));
        }
    }

    /// Takes out these callbacks. One that sleeps is a doubt.
    pub fn pass_callbacks(&mut self, arguments: &mut Arguments, names: &[&str]) {
        for name in names {
            let Some(Value::Function(callback)) = arguments.take(name) else {
                continue;
            };
            if callback.function.body.descendants().any(changes_sleep) {
                self.decline(format!(
                    "Its {name} function sleeps too, or changes the wait."
                ));
            }
        }
    }

    /// Sets an attempt's timeout. No wait depends on that, so an unknown one is left out.
    pub fn set_timeout(&mut self, option: &Spec, value: &Value) {
        if matches!(value, Value::Number(_) | Value::Nothing) {
            return self.set(option, value);
        }
        let instead = if option.is_optional {
            self.choose(option, "");
            "none"
        } else {
            "the default"
        };
        self.remark(format!(
            "Its {} is not known, so {instead} is assumed.",
            option.name
        ));
    }

    /// The same for each of these options that has a setting of its name.
    pub fn set_timeouts(&mut self, arguments: &mut Arguments, options: &[&Spec]) {
        for option in options {
            if let Some(value) = arguments.take(option.name) {
                self.set_timeout(option, &value);
            }
        }
    }
}

/// `time.sleep(5)`, or `retry_state.next_action.sleep = 5`.
fn changes_sleep(node: &Node) -> bool {
    match &node.kind {
        Kind::Call(place, _) | Kind::Assign(Pattern::Place(place), _) => {
            matches!(place.last_name(), Some("sleep" | "upcoming_sleep"))
        }
        _ => false,
    }
}
