//! What a policy takes from where it stands.

use super::{ENVOY, links, words};
use crate::support::{assert_all_near, assert_says, longest_waits, plan};

fn time_limit(link: &str) -> Option<f64> {
    plan(link).policy.time_limit.map(|limit| limit.seconds)
}

#[test]
fn a_virtual_hosts_policy_runs_under_each_routes_timeout() {
    let limits: Vec<_> = links(ENVOY).iter().map(|link| time_limit(link)).collect();
    assert_eq!(limits, [120.0, 15.0, 5.5, 40.0].map(Some));
    assert_says(&words(ENVOY), "shop › retry_policy › for route reports");
    assert_says(&words(ENVOY), "shop › retry_policy › for route rest");

    let unused = "domains: [a]\nretry_policy: {retry_on: 5xx}\nroutes: [{redirect: {}}]";
    assert_eq!(links(unused), [""; 0]);
    assert_says(&words(unused), "No route of this virtual host uses it.");
}

#[test]
fn envoy_discards_a_retry_after_over_the_configs_max_interval() {
    let first_wait = |retry_after: u32| {
        longest_waits(&plan(&format!(
            "{}&retry_after={retry_after}",
            links(ENVOY)[0]
        )))[0]
    };
    assert!(first_wait(10) > 10.0);
    assert!(first_wait(11) < 0.5);
}

#[test]
fn a_call_of_envoys_own_has_a_base_of_one_second_and_no_route() {
    let jwks = plan("library=envoy&o.num_retries=3&o.base_interval=1s&o.timeout=0s");
    assert_all_near(&longest_waits(&jwks), &[0.999, 1.999, 3.999]);
    for (text, limit, timeout) in [
        ("remote_jwks:\n  retry_policy: {num_retries: 3}", None, 10.0),
        (
            "http_uri: {timeout: 40s}\nretry_policy: {num_retries: 3}",
            Some(40.0),
            10.0,
        ),
        (
            "token_endpoint: {timeout: 50s}\nretry_policy: {num_retries: 3}",
            Some(50.0),
            10.0,
        ),
        ("grpc_stream_retry_policy: {num_retries: 3}", None, 10.0),
        (
            "envoy_grpc: {}\ntimeout: 60s\nretry_policy: {num_retries: 3, retry_on: unavailable}",
            Some(60.0),
            10.0,
        ),
        (
            "http_uri: {timeout: 3s}\nsha256: f\nretry_policy: {num_retries: 3}",
            None,
            3.0,
        ),
    ] {
        let link = &links(text)[0];
        assert_eq!(longest_waits(&plan(link)), longest_waits(&jwks), "{text}");
        assert_eq!(
            (time_limit(link), plan(link).policy.timeout),
            (limit, Some(timeout)),
            "{text}"
        );
    }
}

#[test]
fn envoys_keys_in_an_unknown_place_get_no_routes_defaults() {
    for holder in ["envoy_grpc", "http_service", "spec"] {
        let text = format!("{holder}:\n  retry_policy: {{retry_on: 5xx, num_retries: 3}}");
        assert_eq!(links(&text), [""; 0]);
        assert_says(
            &words(&text),
            "does not know the defaults and time limit for this part",
        );
    }
}

#[test]
fn a_whole_route_without_retry_on_does_not_retry() {
    let text = "virtual_hosts:\n- routes:\n  - route: {retry_policy: {num_retries: 3}}";
    assert_eq!(plan(&links(text)[0]).policy.retries, Some(0));
}

#[test]
fn istio_tells_of_a_fault_and_of_attempts_that_cannot_start() {
    let route = |rest: &str| {
        words(&format!(
            "http:\n- retries: {{attempts: 10, perTryTimeout: 5s}}\n  {rest}"
        ))
    };
    assert_says(
        &route("fault: {abort: {httpStatus: 503}}"),
        "An abort that Istio injects is never retried",
    );
    assert_says(&route("timeout: 6s"), "at most 2 of the 11 can start");
    assert_says(&route("timeout: 50s"), "at most 10 of the 11 can start");
    assert!(!route("timeout: 51s").contains("can start"));
}

#[test]
fn a_collector_exporter_has_its_own_timeout() {
    for (exporter, beside, timeout) in [
        ("otlphttp", "", Some(30.0)),
        ("otlp_http/backup", "", Some(30.0)),
        ("otlphttp", "timeout: 2s", Some(2.0)),
        ("otlp", "", Some(5.0)),
        ("splunk_hec", "", Some(10.0)),
        ("unheard_of", "", None),
    ] {
        let text = format!(
            "exporters:\n  {exporter}:\n    retry_on_failure: {{enabled: true}}\n    {beside}"
        );
        assert_eq!(plan(&links(&text)[0]).policy.timeout, timeout, "{text}");
    }
    assert_eq!(
        links("prometheusremotewrite:\n  retry_on_failure: {enabled: true}"),
        [""; 0]
    );
}
