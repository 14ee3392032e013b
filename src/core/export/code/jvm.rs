//! Exports to the retry libraries of the JVM and .NET.

use super::literal::{self, float, millis, some_millis, whole, with_unit};
use super::settings::Settings;
use super::shape::{self, Shape};
use super::{LIBRARIES, Source, Target, Writer};
use crate::core::text::duration::{DAY, MILLISECOND};

const MOST_IN_AN_INT: u32 = i32::MAX as u32;

pub const RESILIENCE4J: Target = Target::new(
    "resilience4j",
    "resilience4j",
    LIBRARIES,
    Writer::Library(resilience4j, print_resilience4j),
);

fn resilience4j(source: &Source) -> Vec<Settings> {
    let retries = source.count_alone().unwrap_or(u32::MAX);
    let settings = |shape: Shape| {
        let (spread, is_random) = (shape.spread(), shape.is_random());
        let shape = shape.centred(spread);
        let function = if is_random {
            "ofExponentialRandomBackoff"
        } else {
            "ofExponentialBackoff"
        };
        Settings::of(&shape)
            .with("maxAttempts", retries.min(MOST_IN_AN_INT - 1) + 1)
            .with("intervalFunction", function)
            .with("initialIntervalMillis", millis(some_millis(shape.first)))
            .with("multiplier", float(shape.factor))
            .maybe("randomizationFactor", is_random.then(|| float(spread)))
            .maybe(
                "maxIntervalMillis",
                shape.ceiling.map(some_millis).map(millis),
            )
            .noting(
                spread == 1.0 || shape.factor < 1.0,
                "Older releases refuse a randomizationFactor of 1, and a multiplier under 1.",
            )
    };
    shape::all(source).into_iter().map(settings).collect()
}

fn print_resilience4j(o: &Settings) -> String {
    let names = [
        "initialIntervalMillis",
        "multiplier",
        "randomizationFactor",
        "maxIntervalMillis",
    ];
    let argument = |name: &str, text: &str| {
        let long = if name.ends_with("Millis") { "L" } else { "" };
        format!("\n        /* {name} */ {text}{long}")
    };
    let (attempts, function) = (&o["maxAttempts"], &o["intervalFunction"]);
    let arguments = o.each(&names, argument).join(",");
    format!(
        "import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.util.concurrent.TimeoutException;

RetryConfig config = RetryConfig.custom()
    // List only the errors that may pass by themselves.
    .retryExceptions(IOException.class, TimeoutException.class)
    .maxAttempts({attempts})
    .intervalFunction(IntervalFunction.{function}({arguments}))
    .build();
"
    )
}

pub const POLLY: Target = Target::new(
    "polly",
    "Polly",
    LIBRARIES,
    Writer::Library(polly, print_polly),
);

fn polly(source: &Source) -> Vec<Settings> {
    let retries = source.count_alone().unwrap_or(u32::MAX);
    let span = |seconds: f64| with_unit(whole(seconds.min(DAY), MILLISECOND) * MILLISECOND);
    let settings = |kind: &str, shape: Shape, jitter: bool| {
        Settings::of(&shape)
            .with("MaxRetryAttempts", retries.clamp(1, MOST_IN_AN_INT))
            .with("BackoffType", kind)
            .with("Delay", span(shape.first))
            .maybe("MaxDelay", shape.ceiling.map(span))
            .with("UseJitter", jitter)
            .noting(
                retries == 0,
                "Polly refuses 0 retries. To make none, leave out AddRetry.",
            )
    };
    let mut all = Vec::new();
    for shape in shape::all(source) {
        for kind in ["Constant", "Linear", "Exponential"] {
            all.push(settings(kind, shape.unjittered(), false));
            if shape.is_random() {
                all.push(settings(kind, shape.centred(0.25), true));
                all.push(settings(kind, shape, true));
            }
        }
    }
    all
}

fn print_polly(o: &Settings) -> String {
    let line = |name: &str, text: &str| match name {
        "BackoffType" => format!("        {name} = DelayBackoffType.{text},\n"),
        "Delay" | "MaxDelay" => {
            let units = ["Seconds", "Milliseconds", "Microseconds", "Nanoseconds"];
            let (number, unit) = literal::split(text, units);
            format!("        {name} = TimeSpan.From{unit}({number}),\n")
        }
        _ => format!("        {name} = {text},\n"),
    };
    let names = [
        "MaxRetryAttempts",
        "BackoffType",
        "Delay",
        "MaxDelay",
        "UseJitter",
    ];
    let options = o.each(&names, line).concat();
    format!(
        "using Polly;
using Polly.Retry;

ResiliencePipeline pipeline = new ResiliencePipelineBuilder()
    .AddRetry(new RetryStrategyOptions
    {{
        // List only the errors that may pass by themselves.
        ShouldHandle = new PredicateBuilder().Handle<HttpRequestException>().Handle<TimeoutException>(),
{options}    }})
    .Build();
"
    )
}
