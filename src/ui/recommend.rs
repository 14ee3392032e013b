//! The Recommend tab: a policy for the user's needs, and what the present one does to real traffic.

use leptos::prelude::*;

use super::State;
use super::card::{Card, Shown};
use super::fields::Fields;
use super::report::Report;
use crate::core::forms::{Reading, recommend};
use crate::core::job::Job;

#[component]
pub fn RecommendTab() -> impl IntoView {
    let state = expect_context::<State>();
    let points = move || recommend::starting_points(&state.inputs.read_untracked());
    let button = move |(index, (name, _))| {
        let start = move |_| state.overwrite(points().swap_remove(index).1);
        view! { <button type="button" on:click=start>{name}</button> }
    };
    let fields = Memo::new(move |_| Reading::of(&state.inputs.read(), recommend::read).fields);
    view! {
        <section class="card">
            <h2>"Which policy do I need?"</h2>
            <Report job=Job::Recommend>
                <fieldset>
                    <legend>"Start from an example"</legend>
                    <div class="toolbar">{points().into_iter().enumerate().map(button).collect_view()}</div>
                </fieldset>
                <Fields fields />
            </Report>
        </section>
        <Card shown=Shown::new("What do callers see with my policy?") reader=|_| {} job=Job::Outcome />
    }
}
