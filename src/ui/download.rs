//! Links that download a file. The file is made when it is asked for, from the fields as they
//! stand then, so typing never pays for it and it cannot be out of date.

use std::sync::Arc;

use leptos::{ev, prelude::*};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use super::element::{Element, html};
use super::extras::Extras;
use super::live;
use super::worker::Channel;
use super::{State, lazy};
use crate::core::job::{Job, Reply, Request};

const MIDDLE_BUTTON: i16 = 1;

#[derive(Clone)]
pub enum Source {
    /// Made on the spot, so that it needs nothing but the page.
    Page(Callback<(), String>),
    Worker(Job),
    /// Saved by code that is not in the first download. What it gives is shown beside the link.
    Extras(Arc<dyn Fn(&Extras) -> AnyView + Send + Sync>),
    /// By the worker while the memo holds, and otherwise on the spot.
    WorkerIf(Memo<bool>, Job, Callback<(), String>),
}

/// A link's standing order for a file from the worker.
#[derive(Clone)]
pub struct Order {
    job: Job,
    file_name: Signal<String>,
    url: StoredValue<String>,
    clicks: RwSignal<usize>,
}

#[component]
pub fn Download(
    label: &'static str,
    #[prop(into)] file_name: Signal<String>,
    source: Source,
    #[prop(into)] disabled: Signal<bool>,
) -> Element {
    let state = expect_context::<State>();
    let url = StoredValue::new(String::new());
    let clicks = RwSignal::new(0);
    let was_clicked = Memo::new(move |_| clicks.get() > 0);

    let stored = StoredValue::new(source);
    let source = move || match stored.get_value() {
        Source::WorkerIf(is_needed, job, _) if is_needed.get() => Source::Worker(job),
        Source::WorkerIf(.., text) => Source::Page(text),
        source => source,
    };
    let refresh = move |event: &ev::MouseEvent| {
        if let (Source::Page(text), false) = (source(), disabled.get()) {
            let address = publish(&text.run(()), &file_name.get(), url);
            event_target::<HtmlAnchorElement>(event).set_href(&address);
        }
    };
    // A context menu or a middle click follows the link with no click event, so the file must be there already.
    let before_following = move |event: ev::MouseEvent| match source() {
        Source::Page(_) => refresh(&event),
        _ => {
            event.prevent_default();
            if event.button() == MIDDLE_BUTTON && !disabled.get() {
                *clicks.write() += 1;
            }
        }
    };
    let on_click = move |event: ev::MouseEvent| match source() {
        _ if disabled.get() => event.prevent_default(),
        Source::Worker(_) | Source::Extras(_) => {
            event.prevent_default();
            lazy::retry();
            *clicks.write() += 1;
        }
        _ => refresh(&event),
    };
    let status = move || match source() {
        Source::Worker(job) if was_clicked.get() => {
            let order = Order {
                job,
                file_name,
                url,
                clicks,
            };
            lazy::view(move |extras| (extras.file_from_worker)(order.clone()))
        }
        // Each click draws this afresh, and so saves again.
        Source::Extras(save) if clicks.get() > 0 => lazy::view(move |extras| save(extras)),
        _ => live::nothing(),
    };
    // An edit makes the last file stale, so its address stops working.
    Effect::new(move || {
        state.inputs.track();
        // An old click must not start a download when the worker is next needed.
        if matches!(source(), Source::Page(_)) {
            clicks.set(0);
        }

        let _ = Url::revoke_object_url(&url.get_value());
    });
    let when_disabled = move |value: &'static str| move || disabled.get().then(|| value.to_owned());
    let link = html("a")
        .class("button")
        .live_attr("role", when_disabled("link"))
        .live_attr("aria-disabled", when_disabled("true"))
        .live_attr("href", move || (!disabled.get()).then(|| file_name.get()))
        .live_attr("download", move || file_name.get())
        .on(ev::click, on_click)
        .on(ev::contextmenu, before_following)
        .on(ev::auxclick, before_following)
        .text(label);
    html("span")
        .class("with-status")
        .children([link, html("span").attr("role", "status").live_child(status)])
}

/// Saves the file now and at each further click, and says how that is going.
pub fn from_worker(order: Order) -> AnyView {
    let Order {
        job,
        file_name,
        url,
        clicks,
    } = order;
    let inputs = expect_context::<State>().inputs;
    let status = RwSignal::new(String::new());
    let is_busy = RwSignal::new(false);
    let channel = Channel::new(move |reply| {
        status.set(String::new());
        is_busy.set(!reply.is_last());
        match reply {
            Reply::File(text) => {
                let file_name = file_name.get_untracked();
                save(&publish(&text, &file_name, url), &file_name);
            }
            Reply::Progress(share) => status.set(format!("Preparing… {}%", (share * 100.0) as u32)),
            Reply::Refused(why) | Reply::Stopped(why) => status.set(why.headline),
            _ => {}
        }
    });
    Effect::new(move || {
        clicks.track();
        status.set("Preparing…".into());
        is_busy.set(true);
        channel.send(Request {
            job: job.clone(),
            inputs: inputs.get_untracked(),
        });
    });
    let stop = move || {
        is_busy.get().then(|| view! { <button type="button" class="late" on:click=move |_| channel.stop()>"Stop"</button> })
    };
    view! { {status} " " {stop} }.into_any()
}

/// Only the latest file is kept in memory.
fn publish(text: &str, file_name: &str, url: StoredValue<String>) -> String {
    let _ = Url::revoke_object_url(&url.get_value());
    url.set_value(object_url(text, file_name).unwrap_or_default());
    url.get_value()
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

pub fn save(url: &str, file_name: &str) {
    if let Ok(element) = document().create_element("a") {
        let link: HtmlAnchorElement = element.unchecked_into();
        link.set_href(url);
        link.set_download(file_name);
        link.click();
    }
}
