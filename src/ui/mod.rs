//! The Leptos components. They lay out what [`crate::core`] works out, and decide nothing.

mod address;
mod answer;
mod app;
mod card;
mod chart;
mod clipboard;
mod compare;
mod deadline;
mod download;
mod export;
mod extras;
mod fields;
mod fleet;
mod focus;
mod import;
mod layers;
mod lazy;
mod picker;
mod picture;
mod policy;
mod recommend;
mod report;
mod schedule;
mod state;
mod tabs;
mod undo;
mod worker;

use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub use app::App;
pub use state::State;

/// Replaces the loading notice of `index.html` with the calculator, and ties it to the address.
pub fn mount() {
    let Some(host) = document().get_element_by_id("app") else {
        return;
    };
    host.set_text_content(None);
    let app = || {
        address::catch_up();
        let state = State::open(&address::fragment());
        address::keep_in_step(state);
        view! { <App state /> }
    };
    leptos::mount::mount_to(host.unchecked_into(), app).forget();
}
