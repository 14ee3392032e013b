//! The page's layout.

use leptos::prelude::*;

use super::answer::{Findings, Headline, LinkProblems};
use super::clipboard::CopyButton;
use super::fields::Fields;
use super::tabs::Tabs;
use super::{State, address};
use crate::core::form::view::View;

#[component]
pub fn App(state: State) -> impl IntoView {
    provide_context(state);
    let fields = Signal::derive(move || {
        let mut fields = state.form.read().fields.clone();
        // The Deadline tab shows this one itself, beside the question that it bears on.
        fields.retain(|field| field.key != "timeout" || state.view.get() != View::Deadline);
        fields
    });
    view! {
        <div class="share">
            <CopyButton label="Copy link" text=move || address::current(state) />
        </div>
        <LinkProblems />
        <div class="planner">
            <Headline />
            <section class="policy card" aria-labelledby="policy-title">
                <h2 id="policy-title">"Policy"</h2>
                <Fields fields />
            </section>
            <div class="results">
                <Findings />
                <Tabs />
            </div>
        </div>
    }
}
