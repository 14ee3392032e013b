//! Downloads the [`Extras`] when they are first needed.
//!
//! Only `scripts/build` splits them off. In any other build they are there from the start.

use std::cell::Cell;

use leptos::{ev, prelude::*};

use super::element::{button, html};
use super::extras::{EXTRAS, Extras};
use super::live;

const FAILED: &str =
    "This part of the page could not be downloaded. Check your connection, or reload the page. ";

#[derive(Clone, Copy)]
enum Status {
    Absent,
    #[cfg_attr(not(feature = "split"), expect(dead_code))]
    Failed,
    Loaded(&'static Extras),
}

thread_local! {
    static STATUS: ArcRwSignal<Status> = ArcRwSignal::new(if cfg!(feature = "split") {
        Status::Absent
    } else {
        Status::Loaded(&EXTRAS)
    });
    static WAS_ASKED_FOR: Cell<bool> = const { Cell::new(false) };
}

/// The extras, if something else has needed them. Reactive.
pub fn loaded() -> Option<&'static Extras> {
    match status().get() {
        Status::Loaded(extras) => Some(extras),
        Status::Absent | Status::Failed => None,
    }
}

/// The extras, or `None` until the download that this starts has ended well. Reactive.
pub fn need() -> Option<&'static Extras> {
    let extras = loaded();
    if extras.is_none() && !WAS_ASKED_FOR.replace(true) {
        download();
    }
    extras
}

/// A view from the extras, with a [`notice`] in its place until they are here.
pub fn view(show: impl Fn(&'static Extras) -> AnyView + Send + 'static) -> AnyView {
    boxed_view(Box::new(show))
}

// Not generic, so that each use does not add a copy of the rendering code.
fn boxed_view(show: Box<dyn Fn(&'static Extras) -> AnyView + Send>) -> AnyView {
    live::part(move || need().map_or_else(notice, &show))
}

/// Says that the extras are on their way, or that they failed to come. Reactive.
pub fn notice() -> AnyView {
    let notice = match has_failed() {
        false => html("span")
            .class("pending muted")
            .attr("aria-busy", "true")
            .text("Loading…"),
        true => html("span")
            .class("pending")
            .attr("role", "alert")
            .text(FAILED)
            .child(button("Try again").on(ev::click, |_| retry())),
    };
    notice.into_any()
}

/// Reactive.
pub fn has_failed() -> bool {
    matches!(status().get(), Status::Failed)
}

/// Starts the download again, if it failed.
pub fn retry() {
    if has_failed() {
        status().set(Status::Absent);
        download();
    }
}

fn status() -> ArcRwSignal<Status> {
    STATUS.with(Clone::clone)
}

fn download() {
    #[cfg(feature = "split")]
    leptos::task::spawn_local(async {
        status().set(fetch().await.map_or(Status::Failed, Status::Loaded))
    });
}

#[cfg(feature = "split")]
#[wasm_split_helpers::wasm_split(extras, fallible)]
fn fetch() -> Result<&'static Extras, wasm_split_helpers::SplitLoaderError> {
    Ok(&EXTRAS)
}
