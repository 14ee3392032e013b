//! The components, mounted in a real browser.
#![cfg(all(target_arch = "wasm32", feature = "page"))]

use backoff_planner::ui::{App, State};
use leptos::{prelude::*, task::tick};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Element, Event, EventInit, HtmlInputElement};

wasm_bindgen_test_configure!(run_in_browser);

/// The app, opened by a link, in an element of its own.
struct Page(Element);

impl Page {
    async fn open(fragment: &'static str) -> Self {
        let host = document().create_element("div").unwrap();
        document().body().unwrap().append_child(&host).unwrap();
        let app = move || view! { <App state=State::open(fragment) /> };
        leptos::mount::mount_to(host.clone().unchecked_into(), app).forget();
        tick().await;
        Self(host)
    }

    fn find(&self, selector: &str) -> Element {
        self.0.query_selector(selector).unwrap().expect(selector)
    }

    fn text(&self, selector: &str) -> String {
        self.find(selector).text_content().unwrap()
    }

    fn count(&self, selector: &str) -> u32 {
        self.0.query_selector_all(selector).unwrap().length()
    }

    async fn enter(&self, key: &str, text: &str) -> HtmlInputElement {
        let input: HtmlInputElement = self.find(&format!("[id='field-{key}']")).unchecked_into();
        input.set_value(text);
        let bubbling = EventInit::new();
        bubbling.set_bubbles(true);
        let event = Event::new_with_event_init_dict("input", &bubbling).unwrap();
        input.dispatch_event(&event).unwrap();
        tick().await;
        input
    }
}

#[wasm_bindgen_test]
async fn typing_updates_the_answer_and_the_table() {
    let page = Page::open("").await;
    assert_eq!(
        page.text(".headline .lead"),
        "Gives up after 3 min 3 s of waiting."
    );
    assert_eq!(
        (page.count(".schedule tbody tr"), page.count(".tag")),
        (8, 2)
    );

    page.enter("retries", "3").await;
    assert_eq!(
        page.text(".headline .lead"),
        "Gives up after 7 s of waiting."
    );
    assert_eq!(
        (page.count(".schedule tbody tr"), page.count(".tag")),
        (3, 0)
    );
}

#[wasm_bindgen_test]
async fn a_field_in_error_keeps_its_text_and_blocks_the_files() {
    let page = Page::open("").await;
    let input = page.enter("first", "1,000").await;
    assert_eq!(input.value(), "1,000");
    assert_eq!(input.get_attribute("aria-invalid").unwrap(), "true");
    let message = page.text(&format!(
        "#{}",
        input.get_attribute("aria-describedby").unwrap()
    ));
    assert!(message.starts_with("Could be 1 or 1000"));
    assert_eq!(page.count(".toolbar a[download][href]"), 0);

    page.enter("first", "1").await;
    assert_eq!(
        (
            page.count("[aria-invalid]"),
            page.count(".toolbar a[download][href]")
        ),
        (0, 2)
    );
}

#[wasm_bindgen_test]
async fn a_long_table_draws_only_a_window() {
    let page = Page::open("retries=10000").await;
    assert_eq!(
        page.find(".schedule table")
            .get_attribute("aria-rowcount")
            .unwrap(),
        "10001"
    );
    assert!(page.count(".schedule tbody tr") < 40);
}

#[wasm_bindgen_test]
async fn text_from_a_link_stays_text() {
    let page = Page::open("jitter=<b>bold</b>&<i>key</i>=1").await;
    assert!(page.text(".notice").contains("<i>key</i>"));
    assert!(page.text("#field-jitter").contains("<b>bold</b>"));
    assert_eq!(page.count("b, i"), 0);
}

#[wasm_bindgen_test]
async fn an_edit_keeps_the_nodes_whose_shape_stays() {
    let page = Page::open("retries=3").await;
    let (row, field) = (page.find(".schedule tbody tr"), page.find("#field-cap"));
    page.enter("first", "5s").await;
    assert!(row.is_connected());
    assert_eq!(row.text_content().unwrap(), "15 s5 s");

    // A timeout adds a column, and a time limit adds a field.
    page.enter("timeout", "2s").await;
    assert_eq!(page.text(".schedule tbody tr"), "15 s5 s9 s");
    assert_eq!(page.count(".schedule tbody tr"), 3);
    page.enter("time_limit", "1h").await;
    assert_eq!(page.count("#field-on_time_limit"), 1);
    assert!(field.is_connected());
}
