//! Links that download a file. The file is made when it is asked for, from the fields as they
//! stand then, so typing never pays for it and it cannot be out of date.

use leptos::{ev, html, prelude::*};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use super::State;
use super::worker::Channel;
use crate::core::job::{Job, Reply, Request};

#[derive(Clone)]
pub enum Source {
    /// Made on the spot, so that it needs nothing but the page.
    Page(Callback<(), String>),
    Worker(Job),
}

#[component]
pub fn Download(
    label: &'static str,
    file_name: &'static str,
    source: Source,
    #[prop(into)] disabled: Signal<bool>,
) -> impl IntoView {
    let state = expect_context::<State>();
    let link = NodeRef::<html::A>::new();
    let status = RwSignal::new(String::new());
    let url = StoredValue::new(String::new());
    // Only the latest file is kept in memory.
    let publish = move |text: &str| {
        let _ = Url::revoke_object_url(&url.get_value());
        url.set_value(object_url(text, file_name).unwrap_or_default());
        url.get_value()
    };
    let channel = Channel::new(move |reply| {
        status.set(String::new());
        match reply {
            Reply::File(text) => save(&publish(&text), file_name),
            Reply::Refused(why) => status.set(why.headline),
            _ => {}
        }
    });

    let source = StoredValue::new(source);
    // Also before a context menu or a middle click, which follow the link without a click event.
    let refresh = move || {
        if let (Source::Page(text), Some(link), false) =
            (source.get_value(), link.get(), disabled.get())
        {
            link.set_href(&publish(&text.run(())));
        }
    };
    let on_click = move |event: ev::MouseEvent| match source.get_value() {
        _ if disabled.get() => event.prevent_default(),
        Source::Page(_) => refresh(),
        Source::Worker(job) => {
            event.prevent_default();
            status.set("Preparing…".into());
            channel.send(Request {
                job,
                inputs: state.inputs.get(),
            });
        }
    };
    // An edit makes the last file stale, so its address stops working.
    Effect::new(move || {
        state.inputs.track();
        let _ = Url::revoke_object_url(&url.get_value());
    });
    view! {
        <span class="with-status">
            <a
                class="button"
                node_ref=link
                role=move || disabled.get().then_some("link")
                href=move || (!disabled.get()).then_some(file_name)
                download=file_name
                aria-disabled=move || disabled.get().then_some("true")
                on:click=on_click
                on:contextmenu=move |_| refresh()
                on:auxclick=move |_| refresh()
            >
                {label}
            </a>
            <span role="status">{status}</span>
        </span>
    }
}

fn object_url(text: &str, file_name: &str) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(if file_name.ends_with(".csv") {
        "text/csv"
    } else {
        "application/json"
    });
    let parts = js_sys::Array::of1(&text.into());
    Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(&parts, &options)?)
}

fn save(url: &str, file_name: &str) {
    if let Ok(element) = document().create_element("a") {
        let link: HtmlAnchorElement = element.unchecked_into();
        link.set_href(url);
        link.set_download(file_name);
        link.click();
    }
}
