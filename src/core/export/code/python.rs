//! Exports to Python's retry libraries.

use super::literal::seconds;
use super::settings::Settings;
use super::shape::{self, Shape};
use super::{LIBRARIES, Source, Target, Writer};
use crate::core::policy::{Curve, Jitter, LimitRule};
use crate::core::text::readable::plain;

pub const TENACITY: Target = Target::new(
    "tenacity",
    "tenacity",
    LIBRARIES,
    Writer::Library(tenacity, print_tenacity),
);

fn tenacity(source: &Source) -> Vec<Settings> {
    let policy = &source.policy;
    let curve = |wait: &str, shape: Shape, max: Option<f64>, min: f64| {
        Settings::of(&shape)
            .with("wait", wait)
            .with("multiplier", seconds(shape.first))
            .with("exp_base", plain(shape.factor))
            .with("min", seconds(min.max(0.0)))
            .maybe("max", max.map(seconds))
    };
    let mut waits = Vec::new();
    for shape in shape::all(source) {
        let flat = shape.unjittered();
        if flat.factor == 1.0 {
            let wait = seconds(flat.under_cap().first);
            waits.push(
                Settings::of(&flat)
                    .with("wait", "wait_fixed")
                    .with("wait_fixed", wait),
            );
        }
        waits.push(curve("wait_exponential", flat, flat.cap, policy.floor));
        if shape.is_random() {
            let (full, width) = (shape.reaching(1.0), seconds(shape.width()));
            let low_end = match policy.jitter {
                Jitter::Uniform { low_add, .. } => low_add,
                _ => policy.curve.first(),
            };
            for min in [policy.floor, low_end] {
                waits.push(curve("wait_random_exponential", full, full.cap, min));
            }
            waits.push(
                curve("wait_exponential_jitter", flat, flat.ceiling, policy.floor)
                    .with("jitter", width),
            );
        }
        if let Curve::Polynomial {
            scale, power: 1.0, ..
        } = policy.curve
        {
            waits.push(
                Settings::of(&flat)
                    .with("wait", "wait_incrementing")
                    .with("start", seconds(policy.curve.first() * flat.scale))
                    .with("increment", seconds(scale * flat.scale))
                    .maybe("max", flat.cap.map(seconds)),
            );
        }
    }
    let (retries, limit) = source.count_and_limit();
    let stop = match policy.time_limit.map(|limit| limit.rule) {
        Some(LimitRule::Overshoot) => "stop_after_delay",
        _ => "stop_before_delay",
    };
    let attempts = retries.map(|retries| retries.saturating_add(1));
    let stopping = |wait: Settings| {
        wait.maybe("stop_after_attempt", attempts)
            .maybe(stop, limit.map(seconds))
    };
    waits.into_iter().map(stopping).collect()
}

fn print_tenacity(o: &Settings) -> String {
    const STOPS: [&str; 3] = [
        "stop_after_attempt",
        "stop_after_delay",
        "stop_before_delay",
    ];
    let names = [
        "start",
        "increment",
        "multiplier",
        "exp_base",
        "min",
        "max",
        "jitter",
    ];
    let arguments = match o.get("wait_fixed") {
        Some(wait) => wait.into(),
        None => {
            let mut arguments = o.each(&names, |name, text| format!("{name}={text}"));
            arguments.retain(|argument| argument != "min=0");
            arguments.join(", ")
        }
    };
    let stop = match o.each(&STOPS, |name, text| format!("tenacity.{name}({text})")) {
        stops if stops.is_empty() => "tenacity.stop_never".into(),
        stops => stops.join(" | "),
    };
    let wait = &o["wait"];
    format!(
        "import tenacity


@tenacity.retry(
    # List only the errors that may pass by themselves.
    retry=tenacity.retry_if_exception_type((ConnectionError, TimeoutError)),
    wait=tenacity.{wait}({arguments}),
    stop={stop},
    reraise=True,
)
def call():
    ...
"
    )
}

pub const URLLIB3: Target = Target::new(
    "urllib3",
    "urllib3",
    LIBRARIES,
    Writer::Library(urllib3, print_urllib3),
);

fn urllib3(source: &Source) -> Vec<Settings> {
    let total = source.count_alone();
    let settings = |shape: Shape| {
        let flat = shape.unjittered();
        let max = flat.ceiling.unwrap_or(flat.needed_cap() + shape.width());
        Settings::of(&flat)
            .with("total", total.map_or("None".into(), |total| total.to_string()))
            .with("backoff_factor", seconds(flat.first))
            .with("backoff_max", seconds(max))
            .with("backoff_jitter", seconds(shape.width()))
            .with("respect_retry_after_header", if source.obeys_hints() { "True" } else { "False" })
            .noting_cap(source, "backoff_max")
            .noting(true, "urllib3 makes its first retry at once, counts redirects against total, and retries a POST only if it failed to connect.")
            .noting(total.is_none_or(|total| total > 900), "urllib3 goes one call deeper at each retry, so at Python’s default limit it ends in a RecursionError before retry 1,000.")
            .noting(source.obeys_hints(), "urllib3 cuts a Retry-After to 6 hours.")
    };
    shape::doubling(source).into_iter().map(settings).collect()
}

fn print_urllib3(o: &Settings) -> String {
    let names = [
        "total",
        "backoff_factor",
        "backoff_max",
        "backoff_jitter",
        "respect_retry_after_header",
    ];
    let arguments = o
        .each(&names, |name, text| format!("    {name}={text},\n"))
        .concat();
    format!(
        "import urllib3

retries = urllib3.Retry(
{arguments}    status_forcelist=[429, 502, 503, 504],
)
http = urllib3.PoolManager(retries=retries)
"
    )
}
