//! Envoy Gateway's BackendTrafficPolicy, and the Gateway API's HTTPRoute as Envoy Gateway runs it.
//! The defaults and the order of the timeouts are those of its `internal/xds/translator/route.go`.

use std::collections::BTreeSet;

use super::config::ROUTE_TIMEOUT;
use super::*;
use crate::core::catalog::config::setting::{duration, duration_key, list, plain};
use crate::core::catalog::config::{Draft, Format, Node, Site, value_at};

pub(super) const TRAFFIC_POLICY: Format = Format {
    known_as: "Envoy Gateway",
    precedence: 9,
    recognised_by: Some(is_traffic_policy),
    settings: &[
        plain(&NUM_RETRIES).at("numRetries"),
        list(&RETRY_ON).at("retryOn.triggers"),
        list(&RETRIABLE_STATUS_CODES).at("retryOn.httpStatusCodes"),
        duration(&PER_TRY_TIMEOUT).at("perRetry.timeout"),
        duration(&BASE_INTERVAL).at("perRetry.backOff.baseInterval"),
        duration(&MAX_INTERVAL).at("perRetry.backOff.maxInterval"),
    ],
    other_keys: "numAttemptsPerPriority",
    keys_in_strings: "perretry numretries",
    beside: &[duration(&TIMEOUT).at("timeout.http.requestTimeout")],
    deadline: Some(&TIMEOUT),
    reads_elsewhere: |site| site.documents.iter().map(|document| document.size).sum(),
    complete: complete_traffic_policy,
    ..Format::of(&LIBRARY)
};

pub(super) const HTTP_ROUTE: Format = Format {
    known_as: "the Gateway API",
    precedence: 10,
    recognised_by: Some(is_http_route),
    settings: &[
        plain(&NUM_RETRIES).at("attempts"),
        list(&RETRIABLE_STATUS_CODES).at("codes"),
        duration(&BASE_INTERVAL).at("backoff"),
    ],
    keys_in_strings: "backendrefs",
    beside: &[
        duration(&TIMEOUT).at("timeouts.request"),
        duration(&PER_TRY_TIMEOUT).at("timeouts.backendRequest"),
    ],
    deadline: Some(&TIMEOUT),
    complete: complete_http_route,
    ..Format::of(&LIBRARY)
};

const DEFAULT_RETRY_ON: &str =
    "connect-failure,refused-stream,unavailable,cancelled,retriable-status-codes";

fn is_traffic_policy(site: &Site) -> bool {
    site.ends_in("retry")
        && (site.kind() == Some("BackendTrafficPolicy")
            || site
                .node
                .has_any("perRetry retryOn.triggers retryOn.httpStatusCodes"))
}

fn is_http_route(site: &Site) -> bool {
    site.ends_in("retry") && (site.kind() == Some("HTTPRoute") || site.is_beside("backendrefs"))
}

fn complete_http_route(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    draft.read_settings_beside(site)?;
    draft.assume("The Gateway API leaves the waits and the defaults to each gateway, so this holds only for Envoy Gateway. It takes backoff for the base of its jitter, where the API means the shortest wait.");
    if draft.get(&TIMEOUT).is_none() {
        draft.assume("This assumes that no BackendTrafficPolicy sets a requestTimeout.");
    }
    apply_defaults(&mut draft, false);
    Ok(vec![draft])
}

fn complete_traffic_policy(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    if site.holder_key() == "backendsettings" {
        return Err("These retries are for a call of Envoy Gateway’s own, whose defaults and time limit Import does not know.".into());
    }
    draft.read_settings_beside(site)?;
    if draft.get(&MAX_INTERVAL).is_some() {
        draft.require(&[&BASE_INTERVAL]);
    }
    apply_defaults(&mut draft, site.node.get("retryon").is_some());
    let spec = site.holder().map(|holder| holder.node);
    let mut rules: Vec<Option<&Node>> = targeted_rules(site, spec).map(Some).collect();
    if rules.is_empty() {
        draft.assume("This assumes that its routes have no timeouts or retries of their own, which would override these.");
        rules.push(None);
    }
    let (mut drafts, mut seen) = (Vec::new(), BTreeSet::new());
    for rule in rules {
        let own = under_rule(site, spec, rule, draft.clone())?;
        if seen.insert(own.get(&TIMEOUT).map(String::from)) {
            drafts.push(own);
        }
    }
    Ok(drafts)
}

/// The rules of the pasted HTTPRoutes that the policy serves.
fn targeted_rules<'a>(site: &Site<'a>, spec: Option<&'a Node>) -> impl Iterator<Item = &'a Node> {
    let several = spec
        .and_then(|spec| spec.get("targetrefs"))
        .map_or(&[][..], Node::items);
    let targets = several
        .iter()
        .map(|target| &**target)
        .chain(spec.and_then(|spec| spec.get("targetref")));
    let targets: BTreeSet<_> = targets
        .map(|target| (target.text_at("kind"), target.text_at("name")))
        .collect();
    let is_targeted = move |route: &Node| {
        let parents = route.at("spec.parentRefs").map_or(&[][..], Node::items);
        targets.contains(&(Some("HTTPRoute"), route.text_at("metadata.name")))
            || parents
                .iter()
                .any(|parent| targets.contains(&(Some("Gateway"), parent.text_at("name"))))
    };
    let routes = site.documents.iter().filter(move |route| {
        route.get("kind").and_then(Node::text) == Some("HTTPRoute") && is_targeted(route)
    });
    let rules = routes
        .filter_map(|route| route.at("spec.rules"))
        .flat_map(Node::items);
    rules
        .map(|rule| &**rule)
        .filter(|rule| rule.get("retry").is_none())
}

/// Where a rule has no retry of its own, either of its timeouts is one for all attempts.
fn under_rule(
    site: &Site,
    spec: Option<&Node>,
    rule: Option<&Node>,
    mut draft: Draft,
) -> Result<Draft, String> {
    for key in ["timeouts.request", "timeouts.backendRequest"] {
        if let Some(limit) = value_at(site, rule, duration_key(key))? {
            draft.set(&TIMEOUT, &limit);
            draft.applies_to = Some(format!("for the rules with {key} {limit}"));
        }
    }
    for key in [
        "timeout.http.maxStreamDuration",
        "timeout.http.streamIdleTimeout",
    ] {
        if let Some(limit) = value_at(site, spec, duration_key(key))? {
            draft.set_default(&TIMEOUT, ROUTE_TIMEOUT);
            draft.shorten(&TIMEOUT, key, &limit);
        }
    }
    draft.in_seconds(&[&TIMEOUT]);
    Ok(draft)
}

/// A `retryOn` block replaces the default status, even if it lists none.
fn apply_defaults(draft: &mut Draft, has_retry_on: bool) {
    if draft.set_default(&NUM_RETRIES, "2") {
        draft.remark("Envoy Gateway makes 2 retries by default.");
    }
    if draft.get(&RETRY_ON).is_none_or(str::is_empty) {
        draft.set(&RETRY_ON, DEFAULT_RETRY_ON);
    }
    draft.set_default(
        &RETRIABLE_STATUS_CODES,
        if has_retry_on { "" } else { "503" },
    );
    draft.in_seconds(&[&BASE_INTERVAL, &MAX_INTERVAL, &PER_TRY_TIMEOUT, &TIMEOUT]);
}
