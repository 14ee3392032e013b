//! Parts of a view that follow signals, for the first screen.
//!
//! Leptos compiles its machinery afresh for each closure in a view. These box the closure, so that
//! there is one copy for each kind of value, which keeps the first download small.

use leptos::prelude::*;

pub type Live<T> = Box<dyn FnMut() -> T + Send>;

/// For a child or an attribute.
pub fn text(read: impl FnMut() -> String + Send + 'static) -> Live<String> {
    Box::new(read)
}

/// For an attribute that is sometimes left out.
pub fn optional(read: impl FnMut() -> Option<String> + Send + 'static) -> Live<Option<String>> {
    Box::new(read)
}

/// For a class, or an attribute with no value.
pub fn flag(read: impl FnMut() -> bool + Send + 'static) -> Live<bool> {
    Box::new(read)
}

/// For children of any shape.
pub fn part<V: IntoAny>(mut read: impl FnMut() -> V + Send + 'static) -> Live<AnyView> {
    Box::new(move || read().into_any())
}

/// Unlike an `Option`, this needs no code of its own for the view that may be missing.
pub fn or_nothing(view: Option<impl IntoAny>) -> AnyView {
    view.map_or_else(|| ().into_any(), IntoAny::into_any)
}
