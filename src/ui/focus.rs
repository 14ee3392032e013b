//! Moves the keyboard's focus.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub fn on(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// After a button has taken itself off the page, puts the focus on the open tab.
pub fn rescue() {
    if document().active_element() == document().body().map(Into::into) {
        on("[role=tab][aria-selected=true]");
    }
}
