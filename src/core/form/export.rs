//! What the Export tab writes the policy for.

use super::{Choice, Field, Form};
use crate::core::export::code::LISTINGS;
use crate::core::libraries::Listing;

pub const KEY: &str = "export";

/// The target's place in [`LISTINGS`].
pub fn read(form: &mut Form) -> usize {
    let listed = |listing: &Listing| Choice {
        group: listing.group,
        ..Choice::new(listing.id, listing.name)
    };
    let field = Field::new(KEY, "Export to", LISTINGS[0].id, "");
    form.choose_among(field, LISTINGS.iter().map(listed).collect())
}
