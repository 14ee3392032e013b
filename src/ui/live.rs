//! Parts of the first screen that follow signals, or that have no element of their own.
//!
//! Leptos compiles its machinery afresh for each type of closure and view. These erase the types,
//! which keeps the first download small. See also [`super::element`].

use std::sync::Arc;

use leptos::prelude::*;

/// Drawn again whenever a signal that it reads changes.
pub fn part<V: IntoAny>(mut read: impl FnMut() -> V + Send + 'static) -> AnyView {
    let boxed: Box<dyn FnMut() -> AnyView + Send> = Box::new(move || read().into_any());
    boxed.into_any()
}

/// Several views, side by side.
pub fn all(views: impl IntoIterator<Item: IntoAny>) -> AnyView {
    Vec::from_iter(views.into_iter().map(IntoAny::into_any)).into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn or_nothing(view: Option<impl IntoAny>) -> AnyView {
    view.map_or_else(nothing, IntoAny::into_any)
}

/// A view for each key. It is drawn once, and keeps its place and its focus while the key stays.
pub fn keyed(
    keys: Box<dyn Fn() -> Vec<String> + Send>,
    show: Arc<dyn Fn(&str) -> AnyView + Send + Sync>,
) -> AnyView {
    view! { <For each=keys key=String::clone children=move |key| show(&key) /> }.into_any()
}
