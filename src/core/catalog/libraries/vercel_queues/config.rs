//! A consumer's trigger in `vercel.json`.

use super::*;
use crate::core::catalog::config::setting::plain;
use crate::core::catalog::config::{Draft, Format, Site};

pub static FORMATS: [Format; 1] = [Format {
    known_as: "Vercel Queues",
    precedence: 26,
    recognised_by: Some(|site| {
        site.key() == "experimentaltriggers[]" && site.node.text_at("type") == Some("queue/v2beta")
    }),
    settings: &[plain(&RETRY_AFTER_SECONDS)],
    other_keys: "type topic initialDelaySeconds maxConcurrency",
    keys_in_strings: "experimentaltriggers",
    beside: &[plain(&MAX_DURATION)],
    complete,
    ..Format::of(&LIBRARY)
}];

fn complete(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    if site.node.get("maxdeliveries").is_some() {
        return Err(
            "Its maxDeliveries limits the count, which the page’s Vercel Queues has no option for."
                .into(),
        );
    }
    draft.read_settings_beside(site)?;
    draft.assume("This assumes that the sender leaves retentionSeconds at its default.");
    Ok(vec![draft])
}
