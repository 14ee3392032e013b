//! Any form's fields, in their sections.

use std::sync::Arc;

use leptos::{ev, prelude::*};
use web_sys::HtmlInputElement;

use super::element::{Element, html};
use super::live;
use super::{State, lazy};
use crate::core::forms::{Choice, Control, Field, Section};

/// The most characters that fit beside each other in half a row.
const SHORT_TEXT: usize = 15;

#[component]
pub fn Fields(fields: Memo<Vec<Field>>) -> AnyView {
    let title = |field: &Field| field.section.title.to_string();
    for_each(fields, title, |fields, first| {
        section(fields, first.section)
    })
}

/// One view for each key, which is given the first field that has it.
fn for_each(
    fields: Memo<Vec<Field>>,
    key_of: fn(&Field) -> String,
    show: fn(Memo<Vec<Field>>, Field) -> Element,
) -> AnyView {
    let keys = move || {
        let mut keys = Vec::new();
        for key in fields.read().iter().map(key_of) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    };
    let show = move |key: &str| {
        let first = fields
            .read_untracked()
            .iter()
            .find(|field| key_of(field) == key)
            .cloned();
        live::or_nothing(first.map(|field| untrack(|| show(fields, field))))
    };
    live::keyed(Box::new(keys), Arc::new(show))
}

fn section(fields: Memo<Vec<Field>>, section: Section) -> Element {
    let Section { title, folded } = section.clone();
    let own = Memo::new(move |_| {
        let fields = fields.read();
        let own = fields.iter().filter(|field| field.section == section);
        own.cloned().collect()
    });
    // A field that changes its kind of control is a new element.
    let identity =
        |field: &Field| format!("{}{}", field.key, matches!(field.control, Control::Line));
    let grid = html("div")
        .class("fields")
        .child(for_each(own, identity, labelled_field));

    if folded {
        let changed = move || {
            own.read()
                .iter()
                .filter(|field| field.text != field.default)
                .count()
        };
        // It opens to show a setting that is in force, and never closes by itself.
        let open = Memo::new(move |was_open| was_open == Some(&true) || changed() > 0);
        let badge = move || {
            Some(changed())
                .filter(|&count| count > 0)
                .map_or(String::new(), |count| format!(" · {count} set"))
        };
        let summary = html("summary")
            .text(title)
            .child(html("span").class("muted").live_child(badge));
        html("details")
            .flag_if("open", move || open.get())
            .children([summary, grid])
    } else if title.is_empty() {
        grid
    } else {
        html("fieldset").children([html("legend").text(title), grid])
    }
}

fn labelled_field(fields: Memo<Vec<Field>>, field: Field) -> Element {
    let state = expect_context::<State>();
    let id = format!("field-{}", field.key);
    let message_id = format!("{id}-message");
    let control = field.control.clone();
    let is_wide = field.label.split(' ').any(|word| word.len() > SHORT_TEXT)
        || matches!(&control, Control::Select(choices) if choices.iter().any(|choice| choice.label.chars().count() > SHORT_TEXT + 3));
    let field = Memo::new(move |latest: Option<&Field>| {
        let current = fields
            .read()
            .iter()
            .find(|other| other.key == field.key)
            .cloned();
        current.unwrap_or_else(|| latest.unwrap_or(&field).clone())
    });

    let is_picker = matches!(control, Control::Picker(..));
    // Set at a picker's first use. It holds the last key, for the picker to act on once it is here.
    let last_key = RwSignal::new(None::<String>);
    let note_use = move |key: String| {
        if key != "Tab" && key != "Shift" {
            last_key.maybe_update(|last| last.replace(key).is_none());
        }
    };
    let on_click = move |event: ev::MouseEvent| {
        // What is typed next then starts a search, even before the picker is here.
        if last_key.read_untracked().is_none() {
            event_target::<HtmlInputElement>(&event).select();
        }
        note_use(String::new());
    };
    let edit = move |event: ev::Event| {
        if is_picker {
            return note_use(String::new());
        }
        let edits = field
            .read_untracked()
            .edits_for(&event_target_value(&event));
        state.edit(edits);
    };
    let is_invalid = move || field.read().error.is_some();
    let typed_in = |control: Element| {
        control
            .attr("autocapitalize", "off")
            .attr("spellcheck", "false")
            .live_attr("placeholder", move || field.read().placeholder.to_owned())
            .live_prop("value", move || field.read().shown().to_owned())
            .on(ev::input, edit)
    };
    let input = || typed_in(html("input").attr("type", "text"));
    let control = match control {
        Control::Line => input(),
        Control::Picker(..) => input()
            .attr("role", "combobox")
            .attr("aria-expanded", "false")
            .on(ev::click, on_click)
            .on(ev::keydown, move |event| note_use(event.key())),
        Control::Lines => typed_in(html("textarea").attr("rows", "3")),
        Control::Select(_) => html("select")
            .on(ev::change, edit)
            .live_child(move || live::all(options(&field.read()))),
    };
    let control = control
        .attr("id", id.clone())
        .attr("autocomplete", "off")
        .attr("aria-describedby", message_id.clone())
        .live_attr("aria-invalid", move || {
            is_invalid().then(|| "true".to_owned())
        });
    let list = move || {
        if last_key.read().is_none() {
            return live::nothing();
        }
        lazy::view(move |extras| {
            (extras.picker)(field, last_key.get_untracked().unwrap_or_default())
        })
    };
    html("div")
        .class(if is_wide { "field wide" } else { "field" })
        .class_if("invalid", is_invalid)
        .child(
            html("label")
                .attr("for", id)
                .live_child(move || field.read().label.clone()),
        )
        .child(control)
        .live_child(list)
        .child(
            html("p")
                .attr("id", message_id)
                .class("message")
                .live_child(move || field.read().message()),
        )
}

fn options(field: &Field) -> Vec<Element> {
    let Control::Select(choices) = &field.control else {
        return Vec::new();
    };
    let option = |value: &str, label: &str| {
        let is_selected = value == field.text;
        html("option")
            .attr("value", value.to_owned())
            .live_prop("selected", move || is_selected)
            .text(label)
    };
    let group = |choices: &[Choice]| {
        let options = choices
            .iter()
            .map(|choice| option(choice.value, &choice.label));
        match choices[0].group {
            "" => options.collect(),
            label => vec![html("optgroup").attr("label", label).children(options)],
        }
    };
    let mut options: Vec<Element> = choices
        .chunk_by(|a, b| a.group == b.group)
        .flat_map(group)
        .collect();
    // A value from a link that is no choice stays in view, like any text in error.
    if choices.iter().all(|choice| choice.value != field.text) {
        options.push(option(&field.text, &field.text));
    }
    options
}
