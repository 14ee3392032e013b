//! A question: its title, its fields, and the worker's report on it.

use leptos::prelude::*;

use super::clipboard::CopyButton;
use super::fields::Fields;
use super::report::Report;
use super::{State, address};
use crate::core::forms::{Form, Reading};
use crate::core::job::Job;
use crate::core::report::{Block, markdown};

/// A report as the page shows it, for a button that copies it.
#[derive(Clone, Copy)]
pub struct Shown {
    pub title: &'static str,
    pub blocks: RwSignal<Vec<Block>>,
    pub is_settled: RwSignal<bool>,
}

impl Shown {
    pub fn new(title: &'static str) -> Self {
        Self {
            title,
            blocks: RwSignal::default(),
            is_settled: RwSignal::default(),
        }
    }
}

#[component]
pub fn Card(
    shown: Shown,
    reader: fn(&mut Form),
    job: Job,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let Shown {
        title,
        blocks,
        is_settled,
    } = shown;
    view! {
        <section class="card">
            <h2>{title}</h2>
            <Report job blocks is_settled>{fields_of(reader)}</Report>
            {children.map(|children| children())}
        </section>
    }
}

pub fn fields_of(reader: fn(&mut Form)) -> impl IntoView {
    let inputs = expect_context::<State>().inputs;
    view! { <Fields fields=Memo::new(move |_| Reading::of(&inputs.read(), reader).fields) /> }
}

/// Copies those of the reports that hold more than a note, and the settings of the policy and of `reader`.
/// It waits for the first `needed` reports.
pub fn copy_markdown(reports: Vec<Shown>, needed: usize, reader: fn(&mut Form)) -> impl IntoView {
    let state = expect_context::<State>();
    let reports = StoredValue::new(reports);
    let disabled = Signal::derive(move || {
        !reports.read_value()[..needed]
            .iter()
            .all(|shown| shown.is_settled.get())
    });
    let text = move || {
        let has_answer = |shown: &Shown| {
            shown.is_settled.get()
                && !shown
                    .blocks
                    .read()
                    .iter()
                    .all(|block| matches!(block, Block::Note(_)))
        };
        let parts = reports.get_value().into_iter().filter(has_answer);
        let mut parts: Vec<String> = parts
            .map(|shown| markdown::report(shown.title, &shown.blocks.read()))
            .collect();
        let fields = [
            state.form.get().fields,
            Reading::of(&state.inputs.read(), reader).fields,
        ]
        .concat();
        parts.push(markdown::settings(&fields));
        Some(markdown::linked(
            &parts.join("\n"),
            address::of(&state.inputs.read()),
        ))
    };
    view! { <CopyButton label="Copy Markdown" text disabled /> }
}
