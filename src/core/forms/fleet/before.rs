//! A pinned state of the Fleet tab, to set beside the present one. Its keys start with `before.`.

use super::{Case, Followed, SCENARIO_KEY};
use crate::core::forms::{Edit, Field, Form, Inputs, Linked, Reading, policy};

const PREFIX: &str = "before.";

/// The inputs as they were pinned, if any are.
pub fn pinned(inputs: &Inputs) -> Option<Inputs> {
    let own = inputs
        .pairs()
        .filter_map(|(key, text)| Some(Edit::set(key.strip_prefix(PREFIX)?, text)));
    Some(Inputs::default().with(own)).filter(|pinned| *pinned != Inputs::default())
}

/// The case that these inputs describe, with every field that has a say in it.
pub fn reading(inputs: &Inputs) -> Reading<Case> {
    let whole = |form: &mut Form| {
        let own = policy::read(form);
        let policy_fields = form.fields.len();
        let case = super::read(form, &own);
        if case.followed == Followed::Scenario {
            form.fields.drain(..policy_fields);
        }
        case
    };
    let mut reading = Reading::of(inputs, whole);
    reading.fields.retain(|field| field.linked != Linked::Never);
    reading
}

/// The pinned fields, for the link.
pub fn fields(inputs: &Inputs) -> Vec<Field> {
    let fields = pinned(inputs).map(|pinned| reading(&pinned).fields);
    let prefixed = |field: Field| Field {
        key: format!("{PREFIX}{}", field.key),
        ..field
    };
    fields.into_iter().flatten().map(prefixed).collect()
}

pub fn pinning(inputs: &Inputs) -> Vec<Edit> {
    let fields = reading(inputs).fields.into_iter();
    // The scenario is always there, so that even the defaults can be pinned.
    let given =
        fields.filter(|field| field.key == SCENARIO_KEY || inputs.get(&field.key).is_some());
    let copied = given.map(|field| Edit::Set(format!("{PREFIX}{}", field.key), field.text));
    unpinning().into_iter().chain(copied).collect()
}

pub fn unpinning() -> Vec<Edit> {
    vec![Edit::ResetAll(PREFIX.into())]
}
