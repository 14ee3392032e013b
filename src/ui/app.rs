//! The page's layout.

use leptos::prelude::*;

use super::answer::{Findings, Headline, LinkProblems};
use super::clipboard::CopyButton;
use super::element::html;
use super::live;
use super::policy::PolicyPanel;
use super::tabs::Tabs;
use super::{State, address, lazy};

#[component]
pub fn App(state: State) -> AnyView {
    provide_context(state);
    // Any figures shown before the link is opened would be those of another policy.
    let is_waiting = Memo::new(move |_| state.waiting_link.read().is_some());
    live::part(move || {
        if is_waiting.get() {
            waiting()
        } else {
            untrack(|| planner(state))
        }
    })
}

fn waiting() -> AnyView {
    let way_out = html("a")
        .attr("href", "#")
        .text("Use the calculator without this link");
    live::all([
        html("p").child(lazy::notice()),
        html("p").children(lazy::has_failed().then_some(way_out)),
    ])
}

fn planner(state: State) -> AnyView {
    let link = move || address::of(&state.inputs.read_untracked());
    let share = html("div")
        .class("share")
        .child(view! { <CopyButton label="Copy link" text=link /> });
    // The buttons that can be undone come with the extras too.
    let undo = move || live::or_nothing(lazy::loaded().map(|extras| (extras.undo_notice)()));
    let planner = html("div").class("planner").children([
        Headline(),
        html("div").class("advice").child(Findings()),
        PolicyPanel(),
        html("div").class("results").child(Tabs()),
    ]);
    live::all([
        share.into_any(),
        live::part(undo),
        LinkProblems(),
        planner.into_any(),
    ])
}
