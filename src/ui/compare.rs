//! The Compare tab: up to three policies side by side.

use leptos::prelude::*;

use super::State;
use super::card::Card;
use super::download::{Download, Source};
use crate::core::form::{Reading, compare};
use crate::core::job::Job;

#[component]
pub fn CompareTab() -> impl IntoView {
    let state = expect_context::<State>();
    let disabled = move || {
        state.is_stale()
            || Reading::of(&state.inputs.read(), compare::read)
                .value
                .is_none()
    };
    view! {
        <Card title="How does it compare?" reader=|form| _ = compare::read(form) job=Job::Compare>
            <div class="toolbar">
                <Download
                    label="Download CSV"
                    file_name="backoff-comparison.csv"
                    source=Source::Worker(Job::CompareCsv)
                    disabled=Signal::derive(disabled)
                />
            </div>
        </Card>
    }
}
