//! The row of tabs, and the one that is open.

use leptos::{ev, prelude::*};
use web_sys::Element;

use super::live;
use super::schedule::ScheduleTab;
use super::{State, focus, lazy};
use crate::core::forms::view::{self, VIEWS, View};

#[component]
pub fn Tabs() -> impl IntoView {
    let state = expect_context::<State>();
    let open = Signal::derive(move || {
        VIEWS
            .iter()
            .position(|view| view.2 == state.view.get())
            .unwrap_or(0)
    });
    let select = move |index: usize| {
        let edits = view::opening(index, &state.inputs.read_untracked());
        state.edit(edits);
    };
    let id = |index: usize| format!("tab-{}", VIEWS[index].0);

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
        focus::on(&format!("#{}", id(next)));
    };
    let tab = move |index: usize| {
        view! {
            <button
                type="button"
                role="tab"
                id=id(index)
                aria-controls="panel"
                aria-selected=live::text(move || (open.get() == index).to_string())
                tabindex=live::text(move || if open.get() == index { "0" } else { "-1" }.into())
                on:click=move |_| {
                    select(index);
                    request_animation_frame(reveal);
                }
                on:keydown=follow_keys
            >
                {VIEWS[index].1}
            </button>
        }
    };
    // A link to a tab is meant to show it.
    if state.view.get_untracked() != View::Schedule {
        request_animation_frame(reveal);
    }
    let panel = move || match state.view.get() {
        View::Schedule => ScheduleTab().into_any(),
        other => lazy::view(move |extras| (extras.tab)(other)),
    };
    view! {
        <div class="tabs" role="tablist" aria-label="Views">{(0..VIEWS.len()).map(tab).collect_view()}</div>
        <div id="panel" role="tabpanel" aria-labelledby=live::text(move || id(open.get()))>{live::part(panel)}</div>
    }
}

/// Brings the open tab's panel into view, which on a phone is below the policy's fields.
pub fn reveal() {
    let height = window()
        .inner_height()
        .ok()
        .and_then(|height| height.as_f64())
        .unwrap_or(0.0);
    let is_out_of_view =
        |panel: &Element| !(0.0..height / 2.0).contains(&panel.get_bounding_client_rect().top());
    if let Some(panel) = document().get_element_by_id("panel").filter(is_out_of_view) {
        panel.scroll_into_view();
    }
    // On a phone the row of tabs scrolls sideways.
    if let Ok(Some(tab)) = document().query_selector("[role=tab][aria-selected=true]")
        && let Some(row) = tab.parent_element()
    {
        row.set_scroll_left(
            row.scroll_left() + tab.get_bounding_client_rect().left() as i32
                - row.client_width() / 3,
        );
    }
}
