//! A route's timeout and retry policy, in YAML.

use super::conditions::items;
use super::*;
use crate::core::catalog::Configured;
use crate::core::catalog::call::literal::proto;
use crate::core::catalog::call::{Arguments, Call, Snippet};
use crate::core::catalog::fit::Candidate;
use crate::core::text::readable;

pub static CALL: Call = Call::new(write)
    .read_from(&config::FORMATS)
    .fitted(fit::candidates)
    .adjusted(add_429);

const BY_STATUS: &str = "retriable-status-codes";

/// Whether it is set up to read Retry-After, but does not retry the status that most often has one.
fn misses_429(c: &Configured) -> bool {
    let retries_429 = items(&c.get(&RETRY_ON)).contains(&BY_STATUS)
        && items(&c.get(&RETRIABLE_STATUS_CODES)).contains(&"429");
    c.get(&RATE_LIMITED) && !retries_429
}

/// Only while `retry_on` is at the field's default, which is nobody's choice.
fn add_429(own: Candidate, c: &Configured) -> Candidate {
    if !misses_429(c) || c.is_set(&RETRY_ON) {
        return own;
    }
    let adding = |list: Option<String>, item: &'static str| {
        let mut items = items(&list);
        items.extend((!items.contains(&item)).then_some(item));
        Some(items.join(","))
    };
    own.with(&RETRY_ON, adding(c.get(&RETRY_ON), BY_STATUS))
        .with(&RETRIABLE_STATUS_CODES, adding(c.get(&RETRIABLE_STATUS_CODES), "429"))
        .departing(true, "The export also retries 429, which retry_on: 5xx does not, so that its Retry-After is obeyed.")
}

fn write(c: &Configured) -> Snippet {
    let total = c.get(&TIMEOUT).unwrap_or(0.0);
    let codes = c
        .get(&RETRIABLE_STATUS_CODES)
        .map(|codes| format!("[{}]", codes.replace(',', ", ")));
    let own = Arguments::default()
        .maybe(RETRY_ON.name, c.get(&RETRY_ON))
        .maybe(RETRIABLE_STATUS_CODES.name, codes)
        .with(NUM_RETRIES.name, c.get(&NUM_RETRIES))
        .maybe(PER_TRY_TIMEOUT.name, c.own_timeout.map(proto))
        .each("  {name}: {value}\n");
    let backoff = Arguments::default()
        .with(BASE_INTERVAL.name, proto(c.get(&BASE_INTERVAL)))
        .maybe(MAX_INTERVAL.name, c.get(&MAX_INTERVAL).map(proto))
        .each("    {name}: {value}\n");
    let longest_obeyed = c.get_used(&RATE_LIMITED_MAX_INTERVAL);
    let retry_after = longest_obeyed.map_or(String::new(), rate_limited);
    let code = format!(
        "# In a route's action, beside its cluster.
timeout: {}
retry_policy:
{own}  retry_back_off:
{backoff}{retry_after}",
        proto(total)
    );
    let longest = readable::duration(longest_obeyed.unwrap_or_default());
    Snippet::new(code)
        .departing(items(&c.get(&RETRY_ON)).contains(&"retriable-headers"), "The list retriable_headers is not in the export: copy it from your config.")
        .noting(misses_429(c), "Your retry_on does not retry a plain 429, whatever its Retry-After. To retry it, add retriable-status-codes, and 429 to retriable_status_codes.")
        .noting(true, "Envoy always doubles, with full jitter in whole milliseconds. By default a cluster allows only 3 retries at a time.")
        .noting(total == 0.0, "timeout: 0s turns off the route’s default limit of 15 s, which would cut the retries short.")
        .noting(longest_obeyed.is_some(), &format!("Envoy reads Retry-After only in seconds, and ignores one above {longest}."))
}

fn rate_limited(longest_obeyed: f64) -> String {
    format!(
        "  rate_limited_retry_back_off:
    reset_headers:
      - name: Retry-After
        format: SECONDS
    max_interval: {}
",
        proto(longest_obeyed)
    )
}
