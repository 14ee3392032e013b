//! A button that copies text, and says whether it did.

use std::time::Duration;

use leptos::task::spawn_local;
use leptos::{ev, prelude::*};

use super::element::{Element, button, html};

const SHOWN_FOR: Duration = Duration::from_millis(2500);

/// `text` is asked for at the click, and gives `None` if there is nothing right to copy.
#[component]
pub fn CopyButton(
    label: &'static str,
    #[prop(into)] text: Callback<(), Option<String>>,
    #[prop(into, optional)] disabled: Signal<bool>,
) -> Element {
    let outcome = RwSignal::new(String::new());
    let report = move |message: &'static str| {
        outcome.try_set(message.into());
        set_timeout(move || _ = outcome.try_set(String::new()), SHOWN_FOR);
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
    html("span").class("with-status").children([
        button(label)
            .flag_if("disabled", move || disabled.get())
            .on(ev::click, copy),
        html("span")
            .attr("role", "status")
            .live_child(move || outcome.get()),
    ])
}
