//! A subscription, in the API, Config Connector and Terraform.

use super::*;
use crate::core::catalog::config::setting::{duration, plain};
use crate::core::catalog::config::{Draft, Format, Site};

pub static FORMATS: [Format; 1] = [Format {
    known_as: "Pub/Sub",
    precedence: 16,
    recognised_by: Some(is_subscription),
    shares_block: true,
    settings: &[
        duration(&MINIMUM_BACKOFF).at("retryPolicy.minimumBackoff"),
        duration(&MAXIMUM_BACKOFF).at("retryPolicy.maximumBackoff"),
        plain(&MAX_DELIVERY_ATTEMPTS).at("deadLetterPolicy.maxDeliveryAttempts"),
        duration(&RETENTION),
        plain(&ACK_DEADLINE),
    ],
    keys_in_strings: "minimumbackoff maximumbackoff deadletterpolicy",
    complete,
    ..Format::of(&LIBRARY)
}];

const DEFAULT_ATTEMPTS: &str = "5";

fn is_subscription(site: &Site) -> bool {
    let (node, is_at_top) = (site.node, site.path.is_empty());
    let has = |key| node.get(key).is_some();
    if !has("retrypolicy") && !has("deadletterpolicy") {
        // A topic has a retention too, but it also has a name.
        let is_own = |key: &str| {
            matches!(
                key,
                "messageretentionduration" | "pushconfig" | "ackdeadlineseconds"
            )
        };
        return is_at_top
            && has("messageretentionduration")
            && node
                .entries()
                .iter()
                .all(|entry| is_own(&entry.normalised_key));
    }
    let is_declared = site.resource() == Some("googlepubsubsubscription")
        || site.kind() == Some("PubSubSubscription");
    let has_bounds = node.has_any("retryPolicy.minimumBackoff retryPolicy.maximumBackoff");
    is_declared
        || node.has_any("deadLetterPolicy.maxDeliveryAttempts")
        || has_bounds
            && (site.key().is_empty() || node.has_any("topic ackDeadlineSeconds pushConfig"))
}

fn complete(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    let block = |key| site.node.get(key).filter(|block| !block.is_null());
    if block("bigqueryconfig")
        .or(block("cloudstorageconfig"))
        .is_some()
    {
        return Err("This subscription writes to BigQuery or Cloud Storage. The page models only pull and push.".into());
    }
    for (key, own_keys) in [
        ("retrypolicy", &["minimumbackoff", "maximumbackoff"][..]),
        (
            "deadletterpolicy",
            &[
                "maxdeliveryattempts",
                "deadlettertopic",
                "deadlettertopicref",
            ],
        ),
    ] {
        let mut entries = block(key).into_iter().flat_map(|block| block.entries());
        if let Some(foreign) = entries.find(|entry| !own_keys.contains(&&*entry.normalised_key)) {
            return Err(format!(
                "It looks like a Pub/Sub subscription, but Pub/Sub has no {}.",
                site.name(&foreign.key)
            ));
        }
    }
    if block("retrypolicy").is_some() {
        draft.choose(&RETRY_POLICY, RetryPolicy::Exponential);
    }
    if block("deadletterpolicy").is_some()
        && draft.set_default(&MAX_DELIVERY_ATTEMPTS, DEFAULT_ATTEMPTS)
    {
        draft.remark("A dead-letter policy allows 5 attempts by default.");
    }
    if block("pushconfig").is_some_and(|push| push.text().is_some()) {
        draft.assume(
            "Its pushConfig is an expression. This assumes that it makes a push subscription.",
        );
    }
    // The API gives a pull subscription an empty pushConfig.
    match site.value_in(site.node, "pushConfig.pushEndpoint") {
        Some(endpoint) if !endpoint.is_null() => draft.choose(&DELIVERY, Delivery::Push),
        _ => draft.drop_options(
            &[&ACK_DEADLINE],
            "the clients of a pull subscription extend it",
        ),
    }
    Ok(vec![draft])
}
