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
mod element;
mod export;
mod extras;
mod fields;
mod fleet;
mod focus;
mod import;
mod layers;
mod lazy;
mod live;
mod picker;
mod picture;
mod policy;
mod recommend;
mod report;
mod schedule;
mod state;
mod tabs;
mod undo;
mod ways_in;
mod worker;

use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub use app::App;
pub use state::State;

/// Adds the calculator to `index.html`, and ties it to the address. `start.js` then removes what stood in for it.
pub fn mount() {
    let Some(host) = document().get_element_by_id("app") else {
        return;
    };

    let app = || {
        address::catch_up();
        let state = State::open(&address::fragment());
        address::keep_in_step(state);
        view! { <App state /> }
    };
    leptos::mount::mount_to(host.unchecked_into(), app).forget();
}
