//! A DAG's `default_args`, and an operator or a task that sets its own retries.

use super::*;
use crate::core::catalog::usage::prelude::*;
use crate::core::code::UNUSED;

pub static USAGES: [Usage; 1] = [Usage {
    language: Code::Python,
    read,
}];

const HARMLESS: [&str; 8] = [
    "email_on_retry",
    "on_retry_callback",
    "wait_for_downstream",
    "wait_for_completion",
    "wait_for_past_depends_before_skipping",
    "poke_interval",
    "poll_interval",
    "dagrun_timeout",
];

fn read(call: &Rc<Outside>, r: &mut Reader) -> Option<()> {
    let is_airflow = r.imports(&["airflow"]);
    let mut arguments = if let Some(defaults) = call.named("default_args") {
        let defaults = Arguments::of_object(Some(defaults));
        defaults.has(RETRIES.name).then_some(defaults)?
    } else if call.is_one_of(&[UNUSED]) {
        let is_named_so = r
            .sighting()
            .owner
            .iter()
            .any(|name| name.to_ascii_lowercase().ends_with("default_args"));
        let has_shape = is_named_so
            || call.has_any(&["depends_on_past", "email_on_retry"])
            || is_airflow && call.has_any(&["retry_delay"]);
        (has_shape && call.has_any(&[RETRIES.name])).then(|| Arguments::bound_to(call, &[]))?
    } else {
        is_task(call, r).then_some(())?;
        let defaults = defaults_for(call, r);
        let mut own = Arguments::bound_to(call, &["function"]).over(defaults);
        // An operator has many arguments of its own. A sensor's timeout ends its retries too.
        if own.take("timeout").is_some() && call.name.ends_with("Sensor") {
            r.remark("The sensor’s timeout can end it sooner.");
        }
        own.keep_only(|name| name.contains("retr") || name == EXECUTION_TIMEOUT.name);
        own
    };
    r.set_all(&mut arguments, &[&RETRIES, &MULTIPLIER]);
    for option in [&*RETRY_DELAY, &*MAX_RETRY_DELAY] {
        if let Some(delay) = arguments.take_given(option.name) {
            r.set_in(option, &delay, 1.0);
        }
    }
    r.set_timeouts(&mut arguments, &[&EXECUTION_TIMEOUT]);
    arguments.take("schedule_interval");
    r.close(arguments, &HARMLESS);
    Some(())
}

/// Prefect has a `@task(retries=…)` too, but no `retry_delay`. Huey’s has both.
fn is_task(call: &Rc<Outside>, r: &Reader) -> bool {
    let is_decorator =
        r.sighting().is_decorator && call.chain().any(|link| link.is_one_of(&["task"]));
    let may_be_airflows = r.starts_from(call, &["airflow"]).unwrap_or_else(|| {
        !r.imports(&["huey"])
            && call
                .chain()
                .last()
                .is_some_and(|root| root.is_one_of(&["task", "dag"]))
    });
    let has_shape = call.has_any(&["task_id"])
        || is_decorator && may_be_airflows && call.has_any(&["retry_delay"]);
    let is_own = has_shape || is_decorator && r.starts_from(call, &["airflow"]) == Some(true);
    is_own && call.has_any(&[RETRIES.name, RETRY_DELAY.name, MULTIPLIER.name])
}

fn defaults_for(task: &Outside, r: &mut Reader) -> Arguments {
    let dags = r.calls_where(|one| one.call.has_any(&["default_args"]));
    let is_complete = task.has_any(&[RETRIES.name]) && task.has_any(&[RETRY_DELAY.name]);
    match &dags[..] {
        [] if is_complete => {}
        [] if task.has_any(&[RETRIES.name]) => r.remark(
            "No default_args are in the paste, so what it leaves out has Airflow’s default.",
        ),
        [dag, others @ ..] if others.iter().all(|other| other.span == dag.span) => {
            return Arguments::of_object(dag.named("default_args"));
        }
        _ => r.decline("Which default_args apply to it cannot be determined."),
    }
    Arguments::default()
}
