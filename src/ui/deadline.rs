//! The Deadline tab: does it fit, will it outlast, and what should be set.

use leptos::prelude::*;

use super::card::{Card, Shown, copy_markdown};
use crate::core::forms::{generic, questions};
use crate::core::job::Job;

#[component]
pub fn DeadlineTab() -> impl IntoView {
    let all @ [fits, outlasts, solved] = [
        "Does it fit a deadline?",
        "Will it outlast an outage?",
        "What should I set?",
    ]
    .map(Shown::new);
    view! {
        <Card
            shown=fits
            reader=|form| {
                questions::read_deadline(form);
                generic::read_timeout(form);
            }
            job=Job::Deadline
        />
        <Card shown=outlasts reader=|form| _ = questions::read_outage(form) job=Job::Outage />
        <Card shown=solved reader=|form| _ = questions::read_goal(form) job=Job::Solve />
        <div class="toolbar">{copy_markdown(all.into(), all.len(), |form| _ = questions::read(form))}</div>
    }
}
