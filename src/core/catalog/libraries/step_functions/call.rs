//! The fields of a Task state.

use super::*;
use crate::core::catalog::Configured;
use crate::core::catalog::call::literal::{float, seconds};
use crate::core::catalog::call::{Arguments, Call, Snippet};

pub static CALL: Call = Call::new(write)
    .read_from(&config::FORMATS)
    .fitted(fit::candidates);

fn write(c: &Configured) -> Snippet {
    let errors = match c.get(&ERROR_EQUALS) {
        Errors::All if c.is_set(&ERROR_EQUALS) => r#"["States.ALL"]"#,
        // The field's default is nobody's choice, and this list is easier to narrow.
        Errors::All | Errors::Timeout => r#"["States.TaskFailed", "States.Timeout"]"#,
        Errors::TaskFailed => r#"["States.TaskFailed"]"#,
        Errors::Other => r#"["YourError"]"#,
    };
    let retrier = Arguments::default()
        .with(ERROR_EQUALS.name, errors)
        .with(INTERVAL.name, seconds(c.get(&INTERVAL)))
        .with(BACKOFF_RATE.name, float(c.get(&BACKOFF_RATE)))
        .maybe(MAX_DELAY.name, c.get(&MAX_DELAY).map(seconds))
        .with(MAX_ATTEMPTS.name, c.get(&MAX_ATTEMPTS))
        .with(
            JITTER_STRATEGY.name,
            format!("\"{}\"", c.get(&JITTER_STRATEGY)),
        )
        .joined("      \"{name}\": {value}", ",\n");
    let state = Arguments::default()
        .maybe(TIMEOUT.name, c.get(&TIMEOUT).map(seconds))
        .with("Retry", format!("[\n    {{\n{retrier}\n    }}\n  ]"))
        .joined("  \"{name}\": {value}", ",\n");
    let (code, place) = match c.get(&MACHINE_TIMEOUT) {
        Some(timeout) => (
            machine(&state, timeout),
            "This is a whole definition, since the state machine has a timeout of its own.",
        ),
        None => (format!("{{\n{state}\n}}\n"), "This goes in a Task state."),
    };
    let naming = if errors.contains("States.TaskFailed") {
        "States.TaskFailed matches every error of the task but a timeout, so put the names of your task’s transient errors in its place."
    } else {
        "Put the names of your task’s transient errors in ErrorEquals."
    };
    Snippet::new(code).noting(true, &format!("{place} {naming} MaxAttempts counts retries, and an execution lasts at most a year, or 5 minutes if Express."))
}

/// A state machine with this one state.
fn machine(state: &str, timeout: f64) -> String {
    let (state, timeout) = (state.replace('\n', "\n    "), seconds(timeout));
    format!(
        r#"{{
  "TimeoutSeconds": {timeout},
  "StartAt": "Call",
  "States": {{
    "Call": {{
      "Type": "Task",
      "Resource": "arn:aws:lambda:REGION:ACCOUNT:function:NAME",
    {state},
      "End": true
    }}
  }}
}}
"#
    )
}
