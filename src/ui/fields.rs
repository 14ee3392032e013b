//! Any form's fields, in their sections.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;

use super::live;
use super::{State, lazy};
use crate::core::forms::{Choice, Control, Field, Section};

/// The most characters that fit beside each other in half a row.
const SHORT_TEXT: usize = 15;

#[component]
pub fn Fields(fields: Signal<Vec<Field>>) -> impl IntoView {
    let fields = Memo::new(move |_| fields.get());
    let sections = move || {
        let mut sections: Vec<Section> = Vec::new();
        for field in fields.read().iter() {
            if !sections.contains(&field.section) {
                sections.push(field.section.clone());
            }
        }
        sections
    };
    view! {
        <For each=sections key=|section| section.title.to_string() let:section>
            <FieldSection fields section />
        </For>
    }
}

#[component]
fn FieldSection(fields: Memo<Vec<Field>>, section: Section) -> impl IntoView {
    let Section { title, folded } = section.clone();
    let own = Memo::new(move |_| {
        let mut own = fields.get();
        own.retain(|field| field.section == section);
        own
    });
    // A field that changes its kind of control is a new element.
    let identity =
        |field: &Field| format!("{}{}", field.key, matches!(field.control, Control::Line));
    let grid = view! {
        <div class="fields">
            <For each=move || own.get() key=identity let:field>
                <LabelledField fields=own field />
            </For>
        </div>
    };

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
        view! {
            <details open=live::flag(move || open.get())>
                <summary>{title.into_owned()} <span class="muted">{live::text(badge)}</span></summary>
                {grid}
            </details>
        }
        .into_any()
    } else if title.is_empty() {
        grid.into_any()
    } else {
        view! {
            <fieldset>
                <legend>{title.into_owned()}</legend>
                {grid}
            </fieldset>
        }
        .into_any()
    }
}

#[component]
fn LabelledField(fields: Memo<Vec<Field>>, field: Field) -> impl IntoView {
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
        if is_picker && key != "Tab" && key != "Shift" {
            last_key.maybe_update(|last| last.replace(key).is_none());
        }
    };
    let on_click = move |event: ev::MouseEvent| {
        // What is typed next then starts a search, even before the picker is here.
        if is_picker && last_key.read_untracked().is_none() {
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
    let common = view! {
        <{..}
            id=id.clone()
            aria-describedby=message_id.clone()
            aria-invalid=live::optional(move || is_invalid().then(|| "true".into()))
        />
    };
    let typing = view! {
        <{..}
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            placeholder=live::text(move || field.read().placeholder.into())
            prop:value=move || JsValue::from(field.read().shown())
            on:input=edit
        />
    };
    let control = match control {
        Control::Line | Control::Picker(..) => view! {
            <input
                type="text"
                on:click=on_click
                role=is_picker.then_some("combobox")
                aria-expanded=is_picker.then_some("false")
                on:keydown=move |event| note_use(event.key())
                {..common}
                {..typing}
            />
        }
        .into_any(),
        Control::Lines => view! { <textarea rows="3" {..common} {..typing}></textarea> }.into_any(),
        Control::Select(_) => {
            view! { <select {..common} on:change=edit>{live::part(move || options(&field.read()))}</select> }
                .into_any()
        }
    };
    let list = move || {
        if last_key.read().is_none() {
            return ().into_any();
        }
        lazy::view(move |extras| {
            (extras.picker)(field, last_key.get_untracked().unwrap_or_default())
        })
    };
    let message = move || field.read().message();
    view! {
        <div class="field" class:wide=is_wide class:invalid=live::flag(is_invalid)>
            <label for=id>{live::text(move || field.read().label.clone())}</label>
            {control}
            {live::part(list)}
            <p id=message_id class="message">{live::text(message)}</p>
        </div>
    }
}

fn options(field: &Field) -> Vec<AnyView> {
    let Control::Select(choices) = &field.control else {
        return Vec::new();
    };
    let option = |value: &str, label: &str| {
        let is_selected = value == field.text;
        view! { <option value=value.to_owned() prop:selected=is_selected>{label.to_owned()}</option> }.into_any()
    };
    let group = |choices: &[Choice]| {
        let options: Vec<AnyView> = choices
            .iter()
            .map(|choice| option(choice.value, &choice.label))
            .collect();
        match choices[0].group {
            "" => options,
            label => vec![view! { <optgroup label=label>{options}</optgroup> }.into_any()],
        }
    };
    let mut options: Vec<AnyView> = choices
        .chunk_by(|a, b| a.group == b.group)
        .flat_map(group)
        .collect();
    // A value from a link that is no choice stays in view, like any text in error.
    if choices.iter().all(|choice| choice.value != field.text) {
        options.push(option(&field.text, &field.text));
    }
    options
}
