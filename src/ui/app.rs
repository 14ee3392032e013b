//! The page's layout.

use leptos::prelude::*;

use super::answer::{Findings, Headline, LinkProblems};
use super::clipboard::CopyButton;
use super::fields::Fields;
use super::tabs::Tabs;
use super::{State, address, lazy};
use crate::core::form::view::View;

#[component]
pub fn App(state: State) -> impl IntoView {
    provide_context(state);
    // Any figures shown before the link is opened would be those of another policy.
    let is_waiting = Memo::new(move |_| state.waiting_link.read().is_some());
    move || {
        if is_waiting.get() {
            waiting()
        } else {
            Planner().into_any()
        }
    }
}

fn waiting() -> AnyView {
    view! {
        <p>{lazy::notice()}</p>
        <p hidden=!lazy::has_failed()><a href="#">"Use the calculator without this link"</a></p>
    }
    .into_any()
}

#[component]
fn Planner() -> impl IntoView {
    let state = expect_context::<State>();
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
                {move || state.awaits_library().then(lazy::notice)}
            </section>
            <div class="results">
                <Findings />
                <Tabs />
            </div>
        </div>
    }
}
