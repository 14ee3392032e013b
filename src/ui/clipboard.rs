//! A button that copies text, and says whether it did.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::live;

const SHOWN_FOR: Duration = Duration::from_millis(2500);

/// `text` is asked for at the click, and gives `None` if there is nothing right to copy.
#[component]
pub fn CopyButton(
    label: &'static str,
    #[prop(into)] text: Callback<(), Option<String>>,
    #[prop(into, optional)] disabled: Signal<bool>,
) -> impl IntoView {
    let outcome = RwSignal::new("");
    let report = move |message: &'static str| {
        outcome.try_set(message);
        set_timeout(move || _ = outcome.try_set(""), SHOWN_FOR);
    };
    let copy = move |_| {
        let Some(text) = text.run(()) else {
            return report("Too long to copy");
        };
        // Browsers give no clipboard to a page served over plain HTTP, other than from localhost.
        if !window().is_secure_context() {
            return report("Copying needs HTTPS");
        }
        let written = window().navigator().clipboard().write_text(&text);
        spawn_local(async move {
            report(
                written
                    .await
                    .map_or("The browser refused to copy", |_| "Copied"),
            );
        });
    };
    view! {
        <span class="with-status">
            <button type="button" disabled=live::flag(move || disabled.get()) on:click=copy>{label}</button>
            <span role="status">{live::text(move || outcome.get().into())}</span>
        </span>
    }
}
