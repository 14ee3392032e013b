//! The row of tabs, and the one that is open.

use std::cell::Cell;

use leptos::{ev, prelude::*};

use super::element::{button, html};
use super::live;
use super::schedule::ScheduleTab;
use super::{State, focus, lazy};
use crate::core::forms::view::{self, VIEWS, View};

#[component]
pub fn Tabs() -> AnyView {
    let state = expect_context::<State>();
    let open = move || {
        VIEWS
            .iter()
            .position(|view| view.2 == state.view.get())
            .unwrap_or(0)
    };
    let select = move |index: usize| {
        let edits = view::opening(index, &state.inputs.read_untracked());
        state.edit(edits);
    };
    let id = |index: usize| format!("tab-{}", VIEWS[index].0);

    let follow_keys = move |event: ev::KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => open() + 1,
            "ArrowLeft" => open() + VIEWS.len() - 1,
            "Home" => 0,
            "End" => VIEWS.len() - 1,
            _ => return,
        } % VIEWS.len();
        event.prevent_default();
        select(next);
        focus::on(&format!("#{}", id(next)));
    };
    let tab = move |index: usize| {
        let when_open = move |yes: &'static str, no: &'static str| {
            move || String::from(if open() == index { yes } else { no })
        };
        button(VIEWS[index].1)
            .attr("role", "tab")
            .attr("id", id(index))
            .attr("aria-controls", "panel")
            .live_attr("aria-selected", when_open("true", "false"))
            .live_attr("tabindex", when_open("0", "-1"))
            .on(ev::keydown, follow_keys)
            .on(ev::click, move |_| {
                select(index);
                request_animation_frame(reveal);
            })
    };
    // Whatever opens another tab, such as a link or a button, is meant to show it.
    let shown = Cell::new(View::Schedule);
    let reveal_if_new = move |_: &web_sys::Element| {
        if shown.replace(state.view.get()) != state.view.get() {
            request_animation_frame(reveal);
        }
    };
    let panel = move || match state.view.get() {
        View::Schedule => ScheduleTab().into_any(),
        other => lazy::view(move |extras| (extras.tab)(other)),
    };
    live::all([
        html("div")
            .class("tabs")
            .attr("role", "tablist")
            .attr("aria-label", "Views")
            .children((0..VIEWS.len()).map(tab)),
        html("div")
            .attr("id", "panel")
            .attr("role", "tabpanel")
            .live_attr("aria-labelledby", move || id(open()))
            .effect(reveal_if_new)
            .live_child(panel),
    ])
}

/// Brings the open tab's panel into view, which on a phone is below the policy's fields.
pub fn reveal() {
    let height = window()
        .inner_height()
        .ok()
        .and_then(|height| height.as_f64())
        .unwrap_or(0.0);
    let is_out_of_view = |panel: &web_sys::Element| {
        !(0.0..height / 2.0).contains(&panel.get_bounding_client_rect().top())
    };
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
