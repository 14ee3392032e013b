//! The Import tab: a config to paste, drop or open, and the policies in it.

use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::{FileList, HtmlInputElement};

use super::State;
use super::report::Report;
use crate::core::import::{Failure, MAX_BYTES};
use crate::core::job::Job;

#[component]
pub fn ImportTab() -> impl IntoView {
    let pasted = expect_context::<State>().pasted;
    let problem = RwSignal::new(String::new());

    let open = move |files: Option<FileList>| {
        let Some(file) = files.and_then(|files| files.get(0)) else {
            return;
        };
        if file.size() > MAX_BYTES as f64 {
            return problem.set(format!(
                "{} was not opened. {}",
                file.name(),
                Failure::TooLarge
            ));
        }
        problem.set(String::new());
        spawn_local(async move {
            match file.text().await.ok().and_then(|text| text.as_string()) {
                Some(text) => pasted.set(text),
                None => _ = problem.try_set(format!("{} could not be read.", file.name())),
            }
        });
    };
    let on_drop = move |event: ev::DragEvent| {
        let files = event.data_transfer().and_then(|transfer| transfer.files());
        // Dragged text is left to the browser, which puts it in the field.
        if files.as_ref().is_some_and(|files| files.length() > 0) {
            event.prevent_default();
            open(files);
        }
    };
    let on_input = move |event: ev::Event| {
        problem.set(String::new());
        pasted.set(event_target_value(&event));
    };
    view! {
        <section class="card import" on:dragover=|event| event.prevent_default() on:drop=on_drop>
            <h2><label for="config">"Paste a config"</label></h2>
            <p class="note" id="config-help">
                "Or drop a file here: YAML or JSON, whole or a piece. It stays in this page, and is never stored."
            </p>
            <textarea
                id="config"
                rows="10"
                wrap="off"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-describedby="config-help"
                prop:value=move || pasted.get()
                on:input=on_input
            ></textarea>
            <input type="file" aria-label="Open a file" on:change=move |event| open(event_target::<HtmlInputElement>(&event).files()) />
            <p class="problem" role="alert">{problem}</p>
            <Report job=Signal::derive(move || Job::Import(pasted.get())) />
        </section>
    }
}
