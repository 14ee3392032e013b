//! The Fleet tab: what many clients do to one server, and what would fix it.

use leptos::prelude::*;

use super::card::{Shown, copy_markdown, fields_of};
use super::download::{Download, Source};
use super::report::Report;
use super::{State, tabs};
use crate::core::forms::{Edit, Form, Reading, fleet, setup};
use crate::core::job::Job;

fn read(form: &mut Form) {
    setup::with_own_policy(form, fleet::read);
}

#[component]
pub fn FleetTab() -> impl IntoView {
    let state = expect_context::<State>();
    let file_name = Memo::new(move |_| {
        let case = |form: &mut Form| setup::with_own_policy(form, fleet::read);
        let case = Reading::of(&state.inputs.read(), case).value;
        case.map(|case| case.timeline_file())
    });
    let disabled = Signal::derive(move || state.is_stale() || file_name.get().is_none());
    let file_name =
        Signal::derive(move || file_name.get().unwrap_or(fleet::TIMELINE_FILE).to_owned());
    let wants_fix =
        Memo::new(move |_| Reading::of(&state.inputs.read(), fleet::read_fix).value == Some(true));
    let toggle = move |_| {
        state.edit(vec![Edit::set(
            fleet::FIX_KEY,
            if wants_fix.get() { "no" } else { "yes" },
        )])
    };
    let all @ [verdict, margins, remedies] = [
        "What does a fleet of clients do to the server?",
        "What does that depend on?",
        "What would fix it?",
    ]
    .map(Shown::new);
    // A button far down the page changes the verdict at its top.
    Effect::new(move || {
        if state.overwritten.read().is_some() {
            request_animation_frame(tabs::reveal);
        }
    });
    let show_remedies = move || {
        remedies.is_settled.set(false);
        wants_fix.get().then(|| view! { <Report job=Job::Remedies blocks=remedies.blocks is_settled=remedies.is_settled /> })
    };
    view! {
        <section class="card">
            <h2>{verdict.title}</h2>
            <Report job=Job::Fleet blocks=verdict.blocks is_settled=verdict.is_settled keeps_picture=true>
                {fields_of(read)}
            </Report>
            <Report job=Job::Margins blocks=margins.blocks is_settled=margins.is_settled after=verdict.is_settled />
            <div class="toolbar">
                <button type="button" class="primary" aria-expanded=move || wants_fix.get().to_string() on:click=toggle>
                    {remedies.title}
                </button>
                <Download label="Download timeline" file_name source=Source::Worker(Job::Timeline) disabled />
                {copy_markdown(all.into(), 1, read)}
            </div>
            {show_remedies}
        </section>
    }
}
