//! Envoy's `retry_policy` has other defaults, and another time limit, in each place where it stands.

use std::collections::BTreeSet;

use super::*;
use crate::core::catalog::Spec;
use crate::core::catalog::config::setting::{duration, duration_key, list, plain, words};
use crate::core::catalog::config::{
    Draft, Format, Node, Setting, Site, WithoutSchedule, multiplied, value_at,
};

pub static FORMATS: [Format; 4] = [
    ENVOY,
    gateway::TRAFFIC_POLICY,
    gateway::HTTP_ROUTE,
    contour::HTTP_PROXY,
];

const ENVOY: Format = Format {
    known_as: "Envoy",
    precedence: 2,
    block_keys: "retrypolicy",
    settings: &[
        words(&RETRY_ON),
        list(&RETRIABLE_STATUS_CODES),
        plain(&NUM_RETRIES),
        duration(&PER_TRY_TIMEOUT),
        duration(&BASE_INTERVAL).at("retry_back_off.base_interval"),
        duration(&MAX_INTERVAL).at("retry_back_off.max_interval"),
        duration(&RATE_LIMITED_MAX_INTERVAL).at("rate_limited_retry_back_off.max_interval"),
    ],
    other_keys: "per_try_idle_timeout retry_priority retry_host_predicate retry_options_predicates host_selection_retry_max_attempts retriable_headers retriable_request_headers rate_limited_retry_back_off.reset_headers",
    telling_keys: "retry_on num_retries retry_back_off rate_limited_retry_back_off retriable_status_codes",
    keys_in_strings: "retrypolicy retrybackoff",
    holders: "route virtualhosts[] remotejwks",
    neighbours: "cluster weightedclusters domains httpuri",
    without_schedule: &[RETRY_BUDGET],
    beside: &[duration(&TIMEOUT)],
    repeats_for: Some("routes"),
    deadline: Some(&TIMEOUT),
    complete,
    ..Format::of(&LIBRARY)
};

const RETRY_BUDGET: WithoutSchedule = WithoutSchedule {
    key: "retrybudget",
    inner_key: "minretryconcurrency",
    holder: "",
    is_read_beside: "",
    why: "This is a retry budget of Envoy or Istio. It limits the retries under way at once, and has no waits of its own.",
};

pub(super) const ROUTE_TIMEOUT: &str = "15s";

/// Limits on a whole request: a route's key, the connection manager's key that it overrides, and
/// that one's default.
const STREAM_LIMITS: [(&str, &str, &str); 2] = [
    (
        "max_stream_duration.max_stream_duration",
        "common_http_protocol_options.max_stream_duration",
        "0s",
    ),
    ("idle_timeout", "stream_idle_timeout", "300s"),
];

/// Keys that tell a connection manager from a mere list of routes.
const MANAGER_KEYS: [&str; 4] = [
    "statprefix",
    "httpfilters",
    "streamidletimeout",
    "commonhttpprotocoloptions",
];

/// A call that Envoy makes for itself. Its policy is a `config.core.v3.RetryPolicy`.
struct OwnCall {
    /// The conditions that Envoy retries there. `None` leaves them to the config.
    retry_on: Option<&'static str>,
    /// The timeouts beside the policy. Of two for one option, the later counts.
    timeouts: &'static [Setting],
}

const ANY_FAILURE: Option<&str> = Some("5xx,gateway-error,connect-failure,reset");

/// The policy for each time limit that it runs under.
fn complete(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    if site.node.get("retrybackoff").is_some() {
        draft.require(&[&BASE_INTERVAL]);
    }
    let holder = site.holder().map(|holder| holder.node);
    if let Some(call) = own_call(site) {
        return complete_own_call(site, holder, &call, draft).map(|draft| vec![draft]);
    }

    let holder_key = site.holder_key();
    let is_virtual_host = holder_key == "virtualhosts[]" || site.is_beside("domains routes");
    let is_route = matches!(&*holder_key, "" | "route")
        || !site.is_within("typedconfig") && site.is_beside("cluster weightedclusters");
    if !is_virtual_host && !is_route {
        return Err("It has Envoy’s keys, but Import does not know the defaults and time limit for this part of the config. If it is for a route, paste the block alone.".into());
    }
    if site.node.get("ratelimitedretrybackoff").is_some() {
        draft.choose(&RATE_LIMITED, true);
    }
    if site.is_within("patch") {
        draft.remark("This is a patch. What it leaves out comes from the route that it is merged into, which is not shown, so Envoy’s defaults stand in.");
    } else if site.is_within("virtualhosts") {
        draft.require(&[&RETRY_ON]);
    }
    match draft.get(&RETRY_ON) {
        None => draft.remark("It has no retry_on. That is taken to come from elsewhere, since without one nothing is retried."),
        Some("") => draft.remark("It has no retry_on, so only a request with an x-envoy-retry-on header is retried."),
        Some(_) => {}
    }
    if is_virtual_host {
        return for_each_route(site, holder, draft);
    }
    read_route(site, holder, &mut draft)?;
    Ok(vec![draft])
}

/// Reads the route's timeout, and whatever else ends a request sooner. No data reaches the client
/// between attempts, so an idle timeout runs through all of them.
fn read_route(site: &Site, action: Option<&Node>, draft: &mut Draft) -> Result<(), String> {
    draft.read_beside(site, action, &[duration(&TIMEOUT)])?;
    let read = |map, path| value_at(site, map, duration_key(path));
    if let Some(limit) = read(Some(site.node), "per_try_idle_timeout")? {
        draft.shorten(&PER_TRY_TIMEOUT, "per_try_idle_timeout", &limit);
    }
    let mut hedges = action
        .into_iter()
        .chain(site.enclosing())
        .filter_map(|map| map.get("hedgepolicy"));
    let hedges = hedges
        .next()
        .and_then(|policy| policy.get("hedgeonpertrytimeout")?.text());
    if hedges.is_some_and(|text| !text.eq_ignore_ascii_case("false"))
        && draft.get(&PER_TRY_TIMEOUT).is_some()
    {
        return Err("With hedge_on_per_try_timeout, a slow attempt goes on while the next one starts. The page does not model attempts that overlap.".into());
    }

    let is_default = draft.set_default(&TIMEOUT, ROUTE_TIMEOUT);
    let manager = site.enclosing().find(|map| {
        map.get("routeconfig").is_some() && MANAGER_KEYS.iter().any(|key| map.get(key).is_some())
    });
    for (of_route, of_manager, default) in STREAM_LIMITS {
        let name = |path: &'static str| path.rsplit('.').next().unwrap_or(path);
        if let Some(limit) = read(action, of_route)? {
            draft.shorten(&TIMEOUT, name(of_route), &limit);
        } else if let Some(limit) = read(manager, of_manager)? {
            draft.shorten(
                &TIMEOUT,
                &format!("The connection manager’s {}", name(of_manager)),
                &limit,
            );
        } else if manager.is_some() {
            draft.shorten(
                &TIMEOUT,
                &format!("The connection manager’s default {}", name(of_manager)),
                default,
            );
        }
    }
    if is_default && draft.get(&TIMEOUT) == Some(ROUTE_TIMEOUT) {
        draft.take(&TIMEOUT);
    }
    if let Some(limit) = read(action, "max_grpc_timeout")? {
        draft.remark(&format!("The schedule is not for gRPC requests. They run under their own grpc-timeout, up to a max_grpc_timeout of {limit}."));
    }
    Ok(())
}

/// A virtual host's policy serves each route that has none of its own, under that route's timeout.
fn for_each_route(
    site: &Site,
    host: Option<&Node>,
    mut draft: Draft,
) -> Result<Vec<Draft>, String> {
    draft.read_beside(site, host, &[])?;
    let routes = host
        .and_then(|host| host.get("routes"))
        .map_or(&[][..], Node::items);
    if routes.is_empty() {
        draft.remark("The timeout is each route’s own, and no routes are shown.");
        read_route(site, None, &mut draft)?;
        return Ok(vec![draft]);
    }
    let (mut drafts, mut seen) = (Vec::new(), BTreeSet::new());
    for (index, route) in routes.iter().enumerate() {
        let action = route.get("route");
        let is_answered_at_once = route
            .get("redirect")
            .or(route.get("directresponse"))
            .is_some();
        if is_answered_at_once || action.is_some_and(|action| action.get("retrypolicy").is_some()) {
            continue;
        }
        let mut own = draft.clone();
        read_route(site, action, &mut own)?;
        if seen.insert(own.content()) {
            let name = site.name_or_number(route.get("name").and_then(Node::text), index);
            own.applies_to = Some(format!("for route {name}"));
            drafts.push(own);
        }
    }
    if drafts.is_empty() {
        return Err(
            "No route of this virtual host uses it. A route’s own retry_policy replaces it whole."
                .into(),
        );
    }
    Ok(drafts)
}

fn own_call(site: &Site) -> Option<OwnCall> {
    const FETCH: &[Setting] = &[
        duration(&TIMEOUT).at("http_uri.timeout"),
        duration(&TIMEOUT),
    ];
    const DOWNLOAD: &[Setting] = &[duration(&PER_TRY_TIMEOUT).at("http_uri.timeout")];
    const TOKEN: &[Setting] = &[duration(&TIMEOUT).at("token_endpoint.timeout")];
    const CALL_TIMEOUT: &[Setting] = &[duration(&TIMEOUT)];
    let holder = site.holder_key();
    let (retry_on, timeouts) = if site.key() == "grpcstreamretrypolicy" {
        (Some("connect-failure"), &[][..])
    } else if site.is_beside("sha256") {
        (ANY_FAILURE, DOWNLOAD)
    } else if holder == "remotejwks" || site.is_beside("httpuri") {
        (ANY_FAILURE, FETCH)
    } else if site.is_beside("tokenendpoint") {
        (ANY_FAILURE, TOKEN)
    } else if site.is_beside("envoygrpc") {
        (None, CALL_TIMEOUT)
    } else {
        return None;
    };
    Some(OwnCall { retry_on, timeouts })
}

fn complete_own_call(
    site: &Site,
    holder: Option<&Node>,
    call: &OwnCall,
    mut draft: Draft,
) -> Result<Draft, String> {
    let of_routes: [&Spec; 3] = [
        &PER_TRY_TIMEOUT,
        &RETRIABLE_STATUS_CODES,
        &RATE_LIMITED_MAX_INTERVAL,
    ];
    draft.drop_options(&of_routes, "only a route’s policy has it");
    if let Some(conditions) = call.retry_on {
        draft.drop_options(&[&RETRY_ON], "Envoy sets it here");
        draft.set(&RETRY_ON, conditions);
    }
    draft.require(&[&RETRY_ON]);
    draft.read_beside(site, holder, call.timeouts)?;
    draft.remark("This is a call of Envoy’s own, with no route.");
    if draft.set_default(&BASE_INTERVAL, "1s") {
        draft.remark("Here base_interval is 1s by default.");
    }
    let cap = match draft.get(&MAX_INTERVAL) {
        Some(cap) => cap.into(),
        None => multiplied(draft.get(&BASE_INTERVAL).unwrap_or_default(), "10"),
    };
    if draft.set_default(&PER_TRY_TIMEOUT, &cap) {
        draft.remark("Envoy also takes max_interval as the timeout of each attempt.");
    }
    if draft.set_default(&TIMEOUT, "0s") {
        draft.remark("It has no time limit for all attempts next to it, so none is loaded. Its filter may have one.");
    }
    Ok(draft)
}
