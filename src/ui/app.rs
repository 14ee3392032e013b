//! The page's layout.

use leptos::prelude::*;

use super::answer::{Findings, Headline, LinkProblems};
use super::clipboard::CopyButton;
use super::live;
use super::policy::PolicyPanel;
use super::tabs::Tabs;
use super::{State, address, lazy};

#[component]
pub fn App(state: State) -> impl IntoView {
    provide_context(state);
    // Any figures shown before the link is opened would be those of another policy.
    let is_waiting = Memo::new(move |_| state.waiting_link.read().is_some());
    live::part(move || {
        if is_waiting.get() {
            waiting()
        } else {
            Planner().into_any()
        }
    })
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
    // The buttons that can be undone come with the extras too.
    let undo =
        move || lazy::loaded().map_or_else(|| ().into_any(), |extras| (extras.undo_notice)());
    view! {
        <div class="share">
            <CopyButton label="Copy link" text=move || address::of(&state.inputs.read_untracked()) />
        </div>
        {live::part(undo)}
        <LinkProblems />
        <div class="planner">
            <Headline />
            <div class="advice">
                <Findings />
            </div>
            <PolicyPanel />
            <div class="results">
                <Tabs />
            </div>
        </div>
    }
}
