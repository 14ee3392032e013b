//! What is known of the library that is picked, and the way back to the generic form.

use super::outage::on_timeout;
use super::{Block, difference};
use crate::core::catalog::About;
use crate::core::forms::policy::Origin;
use crate::core::forms::{Inputs, carry};
use crate::core::policy::Policy;
use crate::core::schedule::Plan;

pub fn report(plan: &Plan, inputs: &Inputs) -> Vec<Block> {
    let Some(configured) = Origin::of(inputs).ok().and_then(Origin::into_library) else {
        return Vec::new();
    };
    let About {
        source,
        unconfirmed,
        ..
    } = configured.settings.library.about;
    let evidence = configured.evidence();
    let mut blocks = vec![Block::note(match configured.older_version() {
        Some(_) => evidence,
        None => format!("{evidence} Source: {source}."),
    })];
    blocks.extend(
        (!unconfirmed.is_empty()).then(|| Block::note(format!("Unconfirmed: {unconfirmed}"))),
    );

    let edits = carry::as_generic(&plan.policy);
    let loss = loss_as_generic(plan, &inputs.with(edits.clone()));
    blocks.push(Block::Action("Edit as generic".into(), edits));
    blocks.extend(loss.map(Block::Note));
    blocks
}

/// What is lost where `generic` stands in for a library's `plan`, if anything is.
fn loss_as_generic(plan: &Plan, generic: &Inputs) -> Option<String> {
    let how = match Plan::read(generic) {
        Ok(copy) => {
            let timeouts = timeouts_differ(&plan.policy, &copy.policy, "The copy");
            let is_exact = !plan.policy.is_nominal && plan.policy.can_overrun().is_none();
            let promises = (!is_exact).then(|| "The generic copy keeps exactly to its waits and timeouts. The real client can take longer.".into());
            let parts = [difference::sentence(plan, &copy), timeouts, promises];
            parts
                .into_iter()
                .flatten()
                .reduce(|all, next| all + " " + &next)?
        }
        Err(why) => why.to_string(),
    };
    Some(format!(
        "The generic form cannot hold this policy exactly. {how}"
    ))
}

/// Says so if only one of the two retries an attempt that times out. `name` is the copy's.
pub(super) fn timeouts_differ(original: &Policy, copy: &Policy, name: &str) -> Option<String> {
    let matters = original.can_time_out() && original.retries != Some(0);
    let how = match (original.timeouts_retried(), copy.timeouts_retried()) {
        (own, other) if own == other || !matters => return None,
        (Some(0), None) => " retries an attempt that times out, where this policy gives up.".into(),
        (None, Some(0)) => {
            " gives up on an attempt that times out, where this policy retries.".into()
        }
        _ => format!(
            " {}, where this policy {}.",
            on_timeout(copy),
            on_timeout(original)
        ),
    };
    Some([name, &how].concat())
}
