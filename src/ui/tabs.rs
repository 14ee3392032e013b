//! The row of tabs, and the one that is open.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

use super::schedule::ScheduleTab;
use super::{State, lazy};
use crate::core::form::Edit;
use crate::core::form::view::{self, VIEWS, View};

#[component]
pub fn Tabs() -> impl IntoView {
    let state = expect_context::<State>();
    let open = Signal::derive(move || {
        VIEWS
            .iter()
            .position(|view| view.2 == state.view.get())
            .unwrap_or(0)
    });
    let select = move |place: usize| state.edit(vec![Edit::set(view::KEY, VIEWS[place].0)]);
    let id = |place: usize| format!("tab-{}", VIEWS[place].0);

    let follow_keys = move |event: ev::KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => open.get() + 1,
            "ArrowLeft" => open.get() + VIEWS.len() - 1,
            "Home" => 0,
            "End" => VIEWS.len() - 1,
            _ => return,
        } % VIEWS.len();
        event.prevent_default();
        select(next);
        if let Some(tab) = document().get_element_by_id(&id(next)) {
            let _ = tab.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    };
    let tab = move |place: usize| {
        view! {
            <button
                type="button"
                role="tab"
                id=id(place)
                aria-controls="panel"
                aria-selected=move || (open.get() == place).to_string()
                tabindex=move || if open.get() == place { "0" } else { "-1" }
                on:click=move |_| select(place)
                on:keydown=follow_keys
            >
                {VIEWS[place].1}
            </button>
        }
    };
    let panel = move || match state.view.get() {
        View::Schedule => ScheduleTab().into_any(),
        other => lazy::view(move |extras| (extras.tab)(other)),
    };
    view! {
        <div class="tabs" role="tablist" aria-label="Views">{(0..VIEWS.len()).map(tab).collect_view()}</div>
        <div id="panel" role="tabpanel" aria-labelledby=move || id(open.get())>{panel}</div>
    }
}
