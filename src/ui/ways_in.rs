//! The ways to start other than by typing a policy.

use leptos::{ev, prelude::*};

use super::element::{Element, button, html};
use super::{State, focus, tabs};
use crate::core::forms::{Edit, view};

/// It looks sound, and its review has much to say.
const EXAMPLE: &str = "def get_order(url):
    for attempt in range(10):
        try:
            return requests.get(url).json()
        except Exception:
            time.sleep(2 ** attempt)
";

#[component]
pub fn WaysIn() -> Element {
    let state = expect_context::<State>();
    let open = move |tab: &str, pasted: Option<&str>| {
        if let Some(text) = pasted {
            state.pasted.set(text.into());
        }
        state.edit(vec![Edit::set(view::KEY, tab)]);
        request_animation_frame(tabs::reveal);
    };
    let listener = window_event_listener(ev::paste, move |event| {
        let field = event_target::<web_sys::Element>(&event).closest("input, textarea");
        let text = event
            .clipboard_data()
            .and_then(|data| data.get_data("text/plain").ok());
        if let (Ok(None), Some(text)) = (field, text.filter(|text| !text.trim().is_empty())) {
            open("import", Some(&text));
        }
    });
    on_cleanup(move || listener.remove());

    let way = move |id: &'static str,
                    label: &'static str,
                    tab: &'static str,
                    example: Option<&'static str>| {
        let follow = move |_| {
            open(tab, example);
            // If the box is not there yet, it takes the focus from this button when it comes.
            focus::on(&format!("#{id}"));
            if id == "way-in" {
                focus::on("#paste");
            }
        };
        button(label).attr("id", id).on(ev::click, follow)
    };
    // An example must not cost the user what they pasted.
    let has_own_text = move || !["", EXAMPLE.trim()].contains(&state.pasted.read().text.trim());
    let example = html("span")
        .flag_if("hidden", has_own_text)
        .text(" · ")
        .child(way(
            "way-to-example",
            "see an example",
            "import",
            Some(EXAMPLE),
        ));
    html("p")
        .class("note ways-in")
        .text("Or: ")
        .child(way("way-in", "paste your code", "import", None))
        .text(" · ")
        .child(way(
            "way-to-recommend",
            "get a recommendation",
            "recommend",
            None,
        ))
        .child(example)
}
