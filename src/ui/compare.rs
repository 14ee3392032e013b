//! The Compare tab: up to three policies side by side.

use leptos::prelude::*;

use super::State;
use super::card::{Card, Shown};
use super::download::{Download, Source};
use crate::core::export::csv;
use crate::core::forms::{Reading, compare};
use crate::core::job::Job;

#[component]
pub fn CompareTab() -> impl IntoView {
    let state = expect_context::<State>();
    let rivals = Memo::new(move |_| Reading::of(&state.inputs.read(), compare::read).value);
    let disabled = move || state.is_stale() || rivals.read().is_none();
    let file_name = Memo::new(move |_| {
        let policies = rivals
            .get()
            .map(|rivals| rivals.beside(&state.plan.read().policy));
        csv::comparison_name(&policies.unwrap_or_default())
    });
    view! {
        <Card shown=Shown::new("How does it compare?") reader=|form| _ = compare::read(form) job=Job::Compare>
            <div class="toolbar">
                <Download
                    label="Download CSV"
                    file_name
                    source=Source::Worker(Job::CompareCsv)
                    disabled=Signal::derive(disabled)
                />
            </div>
        </Card>
    }
}
