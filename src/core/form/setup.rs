//! Every form on the page, taken together.

use super::{Field, Inputs, Linked, Reading, policy};

/// Every field in use that a link can hold, in the order of the link.
pub fn fields(inputs: &Inputs) -> Vec<Field> {
    let mut fields = Reading::of(inputs, policy::read).fields;
    fields.retain(|field| field.linked != Linked::Never);
    fields
}

/// A key of a link as its field spells it.
pub(super) fn canonical_key(key: &str) -> String {
    key.to_ascii_lowercase()
}
