//! An object of options that is known by its keys, wherever it stands.

use std::rc::Rc;

use super::{field, is_of_package};
use crate::core::catalog::usage::{Arguments, Reader};
use crate::core::code::{OBJECT, Outside, Value};

/// How many of the calls that follow an object are searched for the one that takes it.
const MOST_SEARCHED: usize = 2000;
/// How deep in a call's arguments an object is looked for.
const MOST_NESTING: u32 = 3;
const MERGING: [&str; 5] = ["assign", "merge", "deepmerge", "defaults", "defaultsDeep"];

pub struct Object {
    pub value: Value,
    /// The object that it is a field of, and its key there.
    pub parent: Option<(Value, Rc<str>)>,
    /// The call that is given it, by itself or inside another object.
    pub taker: Option<Rc<Outside>>,
}

impl Object {
    /// The object that was sighted, if it has one of these keys. One that is only spread into
    /// others is passed over, since those are read.
    pub fn with_any(keys: &[&str], literal: &Rc<Outside>, reader: &mut Reader) -> Option<Self> {
        let value = literal
            .positional()
            .next()
            .filter(|_| &*literal.name == OBJECT)?;
        let mut object = Self {
            value: value.clone(),
            parent: None,
            taker: None,
        };
        if !object.has_any(keys) {
            return None;
        }
        let calls = reader.survey.sightings.iter().map(|one| &one.call);
        let later = calls.skip_while(|call| !Rc::ptr_eq(call, literal)).skip(1);
        for call in later.take(MOST_SEARCHED) {
            if &*call.name == OBJECT {
                object.parent = object
                    .parent
                    .or_else(|| place_in(call.positional().next()?, value));
            } else if call
                .positional()
                .any(|outer| holds(outer, value, MOST_NESTING))
            {
                let is_frozen = &*call.name == "freeze";
                object.taker = (!is_frozen).then(|| call.clone());
                break;
            }
        }
        if object.is_given_to(&MERGING) {
            reader.decline("Its options are merged with others, which is not followed.");
        }
        let is_spread = matches!(value, Value::Record(record) if record.is_spread.get());
        (object.taker.is_some() || !is_spread).then_some(object)
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| field(&self.value, key).is_some())
    }

    pub fn is_under(&self, keys: &[&str]) -> bool {
        (self.parent.as_ref()).is_some_and(|(_, key)| keys.contains(&&**key))
    }

    pub fn is_given_to(&self, names: &[&str]) -> bool {
        (self.taker.as_ref()).is_some_and(|taker| names.contains(&&*taker.name))
    }

    /// Whether its taker is of these packages. `None` if that cannot be determined.
    pub fn is_for(&self, packages: &[&str]) -> Option<bool> {
        is_of_package(self.taker.as_ref()?, packages)
    }

    pub fn arguments(&self) -> Arguments {
        Arguments::of_object(Some(&self.value))
    }
}

fn place_in(outer: &Value, inner: &Value) -> Option<(Value, Rc<str>)> {
    let Value::Record(record) = outer else {
        return None;
    };
    let mut fields = record.fields().into_iter();
    let (key, _) = fields.find(|(_, value)| holds(value, inner, 0))?;
    Some((outer.clone(), key))
}

fn holds(outer: &Value, inner: &Value, depth: u32) -> bool {
    if let Some(items) = outer.items().filter(|_| depth > 0) {
        return items.iter().any(|item| holds(item, inner, depth - 1));
    }
    let (Value::Record(outer), Value::Record(wanted)) = (outer, inner) else {
        return false;
    };
    Rc::ptr_eq(outer, wanted)
        || depth > 0
            && outer
                .fields()
                .iter()
                .any(|(_, value)| holds(value, inner, depth - 1))
}
