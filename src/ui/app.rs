//! The page's layout.

use leptos::prelude::*;

use super::answer::{Headline, LinkProblems};
use super::clipboard::CopyButton;
use super::fields::Fields;
use super::schedule::ScheduleTab;
use super::{State, address};

#[component]
pub fn App(state: State) -> impl IntoView {
    provide_context(state);
    view! {
        <div class="share">
            <CopyButton label="Copy link" text=move || address::current(state) />
        </div>
        <LinkProblems />
        <div class="planner">
            <Headline />
            <section class="policy card" aria-labelledby="policy-title">
                <h2 id="policy-title">"Policy"</h2>
                <Fields fields=Signal::derive(move || state.form.read().fields.clone()) />
            </section>
            <div class="results">
                <ScheduleTab />
            </div>
        </div>
    }
}
