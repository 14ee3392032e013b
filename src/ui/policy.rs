//! The panel that holds the policy's fields.

use leptos::prelude::*;

use super::fields::Fields;
use super::live;
use super::ways_in::WaysIn;
use super::{State, lazy};
use crate::core::forms::picker;
use crate::core::forms::view::View;
use crate::core::job::Job;

#[component]
pub fn PolicyPanel() -> impl IntoView {
    let state = expect_context::<State>();
    let fields = move |of_picker: bool| {
        Signal::derive(move || {
            let mut fields = state.form.read().fields.clone();
            fields.retain(|field| (field.key == picker::KEY) == of_picker);
            // The Deadline tab shows this one itself, beside the question that it bears on.
            fields.retain(|field| field.key != "timeout" || state.view.get() != View::Deadline);
            fields
        })
    };
    let has_library = Memo::new(move |_| state.inputs.read().get(picker::KEY).is_some());
    let about = move || {
        if has_library.get() {
            lazy::view(|extras| (extras.report)(Job::Library))
        } else {
            ().into_any()
        }
    };
    view! {
        <section class="policy card" aria-labelledby="policy-title">
            <h2 id="policy-title">"Policy"</h2>
            <div class="picker">
                <Fields fields=fields(true) />
            </div>
            <Fields fields=fields(false) />
            {live::part(about)}
            <WaysIn />
        </section>
    }
}
