//! The panel that holds the policy's fields.

use leptos::prelude::*;

use super::element::{Element, html};
use super::fields::Fields;
use super::live;
use super::ways_in::WaysIn;
use super::{State, lazy};
use crate::core::forms::picker;
use crate::core::forms::view::View;
use crate::core::job::Job;

#[component]
pub fn PolicyPanel() -> Element {
    let state = expect_context::<State>();
    let fields = move |of_picker: bool| {
        Memo::new(move |_| {
            let mut fields = state.form.read().fields.clone();
            fields.retain(|field| (field.key == picker::KEY) == of_picker);
            // The Deadline tab shows this one itself, beside the question that it bears on.
            fields.retain(|field| field.key != "timeout" || state.view.get() != View::Deadline);
            fields
        })
    };
    let has_library = Memo::new(move |_| state.inputs.read().get(picker::KEY).is_some());
    let about = || lazy::view(|extras| (extras.report)(Job::Library));
    html("section")
        .class("policy card")
        .attr("aria-labelledby", "policy-title")
        .child(html("h2").attr("id", "policy-title").text("Policy"))
        .child(
            html("div")
                .class("picker")
                .child(view! { <Fields fields=fields(true) /> }),
        )
        .child(view! { <Fields fields=fields(false) /> })
        .live_child(move || live::or_nothing(has_library.get().then(about)))
        .child(WaysIn())
}
