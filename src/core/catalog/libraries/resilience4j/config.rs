//! An instance or a config under `resilience4j.retry`, with what it takes from its base configs.
//! The rules are those of `CommonRetryConfigurationProperties.createRetryConfig`.

use super::properties::*;
use super::*;
use crate::core::catalog::Spec;
use crate::core::catalog::config::keys::listed;
use crate::core::catalog::config::setting::{Setting, plain};
use crate::core::catalog::config::{Draft, Format, Keys, Node, Site};
use crate::core::text::normalised_key;

pub static FORMATS: [Format; 1] = [Format {
    known_as: "resilience4j",
    precedence: 18,
    recognised_by: Some(is_retry),
    has_relaxed_keys: true,
    settings: &[
        plain(&MAX_ATTEMPTS),
        plain(&WAIT),
        plain(&GROWS),
        plain(&BACKOFF_MULTIPLIER),
        plain(&MAX_WAIT),
        plain(&IS_RANDOM),
        plain(&WAIT_FACTOR),
    ],
    other_keys: "baseConfig retryExceptions ignoreExceptions retryExceptionPredicate resultPredicate consumeResultBeforeRetryAttempt failAfterMaxAttempts eventConsumerBufferSize",
    keys_in_strings: "resilience4j resilience4j.retry resilience4j.retry. waitduration",
    reads_elsewhere: |site| configs(site).map_or(0, |configs| configs.size * MOST_BASES),
    complete,
    ..Format::of(&LIBRARY)
}];

const DEFAULT: &str = "default";
/// A longer chain of base configs is taken for a circle.
const MOST_BASES: usize = 8;

/// What a config hands down key by key. `randomizedWaitFactor` is not among them.
const HANDED_DOWN: [Setting; 4] = [
    plain(&GROWS),
    plain(&BACKOFF_MULTIPLIER),
    plain(&MAX_WAIT),
    plain(&IS_RANDOM),
];

fn is_retry(site: &Site) -> bool {
    let has = |key| site.node.get(key).is_some();
    let list = site
        .holder()
        .filter(|holder| matches!(&*holder.key(), "instances" | "configs" | "backends"));
    match list.map(|list| list.holder_key()).as_deref() {
        _ if site.node.entries().is_empty() => false,
        Some("retry") if site.is_within("resilience4j") => true,
        Some("retry" | "") => has("waitduration") || has("maxattempts") && has("baseconfig"),
        _ => {
            has("waitduration")
                && site
                    .node
                    .has_any("enableExponentialBackoff enableRandomizedWait retryExceptions")
        }
    }
}

fn complete(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    let (names, bases): (Vec<String>, Vec<Keys>) = bases(site)?.into_iter().unzip();
    let mut layers = vec![Keys::of(site, draft.format)];
    layers.extend(bases);
    let inherit = |draft: &mut Draft, setting: &Setting, layers: &[Keys]| {
        if let Some(option) = setting.option() {
            draft.take(option);
            if let Some(text) = layers.iter().find_map(|layer| layer.get(setting)) {
                draft.set(option, text);
            }
        }
    };
    inherit(&mut draft, &plain(&MAX_ATTEMPTS), &layers);

    // The waits are made where waitDuration is written, so nearer keys come too late for them.
    let source = layers
        .iter()
        .position(|layer| layer.get(&plain(&WAIT)).is_some());
    let (nearer, layers) = layers.split_at(source.unwrap_or(0));
    let mut shaping = HANDED_DOWN.to_vec();
    shaping.push(plain(&WAIT_FACTOR));
    shaping.retain(|setting| nearer.iter().any(|layer| layer.get(setting).is_some()));
    let too_late: Vec<String> = shaping
        .iter()
        .filter_map(Setting::option)
        .map(|option: &Spec| option.name.into())
        .collect();
    if !too_late.is_empty() {
        draft.remark(&format!("resilience4j ignores its {}, since waitDuration is only in a base config. Add waitDuration beside it.", listed(&too_late)));
    }
    for setting in HANDED_DOWN.iter().chain([&plain(&WAIT)]) {
        inherit(&mut draft, setting, layers);
    }
    inherit(&mut draft, &plain(&WAIT_FACTOR), &layers[..1]);

    if !names.is_empty() {
        draft.remark(&format!(
            "What it leaves out comes from the config {}.",
            names.join(", and then ")
        ));
    }
    for spelling in ["baseConfig", "base-config"] {
        draft.mark_used(spelling);
    }
    draft.use_fallbacks();
    drop_what_is_switched_off(&mut draft);
    Ok(vec![draft])
}

fn configs<'a>(site: &Site<'a>) -> Option<&'a Node> {
    site.holder()?.holder()?.node.get("configs")
}

/// The configs that a block builds on, from the nearest, each with its name.
fn bases(site: &Site) -> Result<Vec<(String, Keys)>, String> {
    let configs = configs(site);
    let (mut name, mut node) = (site.label().unwrap_or_default(), site.node);
    let mut bases = Vec::new();
    while bases.len() < MOST_BASES {
        let named = node
            .get("baseconfig")
            .filter(|base| !base.is_null())
            .and_then(Node::text);
        if named.is_none() && name == DEFAULT {
            return Ok(bases);
        }
        name = named.unwrap_or(DEFAULT);
        node = match configs.and_then(|configs| configs.get(&normalised_key(name))) {
            Some(base) => base,
            None if named.is_none() => return Ok(bases),
            None => {
                return Err(format!(
                    "Its baseConfig, {}, is not in the paste. Paste resilience4j.retry.configs with it.",
                    site.name(name)
                ));
            }
        };
        let keys = Keys::of(&Site { node, ..*site }, &FORMATS[0]);
        if let Some(why) = keys.objection() {
            return Err(format!(
                "It builds on the config {}. {why}",
                site.name(name)
            ));
        }
        bases.push((site.name(name), keys));
    }
    Err("Its base configs go round in a circle.".into())
}

fn drop_what_is_switched_off(draft: &mut Draft) {
    let is_off = |draft: &Draft, switch: &Spec| {
        draft
            .get(switch)
            .is_none_or(|text| text.eq_ignore_ascii_case("false"))
    };
    if is_off(draft, &GROWS) {
        draft.drop_options(
            &[&BACKOFF_MULTIPLIER, &MAX_WAIT],
            "enableExponentialBackoff is not true",
        );
    }
    if is_off(draft, &IS_RANDOM) {
        draft.drop_options(&[&WAIT_FACTOR], "enableRandomizedWait is not true");
    }
}
