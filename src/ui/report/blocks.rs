//! Each kind of block in a report.

use leptos::prelude::*;

use super::lanes::lanes;
use crate::core::forms::Edit;
use crate::core::report::{Block, Tone};
use crate::ui::answer::sentences;
use crate::ui::chart::ChartView;
use crate::ui::clipboard::CopyButton;
use crate::ui::{State, focus};

pub fn block_view(block: Block, state: State, is_busy: RwSignal<bool>) -> AnyView {
    match block {
        Block::Answer(tone, answer) => {
            let class = match tone {
                Tone::Plain => "verdict",
                Tone::Good => "verdict good",
                Tone::Bad => "verdict bad",
            };
            view! { <div class=class role="status">{sentences(answer)}</div> }.into_any()
        }
        Block::Note(text) => view! { <p class="note">{text}</p> }.into_any(),
        Block::Figures(figures) => {
            let figure = |(label, value): (String, String)| view! { <div><dt>{label}</dt><dd>{value}</dd></div> };
            view! { <dl class="figures">{figures.into_iter().map(figure).collect_view()}</dl> }
                .into_any()
        }
        Block::Table(caption, rows) => table(caption, rows, None).into_any(),
        Block::Choices(caption, rows, edits) => {
            let button = |(row, edits): (&Vec<String>, Vec<Edit>)| match edits.is_empty() {
                true => ().into_any(),
                false => action("Apply".into(), Some(format!("Apply: {}", row[0])), edits, state, is_busy),
            };
            let buttons = rows.iter().skip(1).zip(edits).map(button).collect();
            table(caption, rows, Some(buttons)).into_any()
        }
        Block::Code(code) => {
            let shown = code.clone();
            view! {
                <div class="code">
                    <CopyButton label="Copy code" text=move || Some(code.clone()) disabled=is_busy />
                    <pre tabindex="0"><code>{shown}</code></pre>
                </div>
            }
            .into_any()
        }
        Block::ForReaders(text) => {
            view! { <CopyButton label="Copy Markdown for readers" text=move || Some(text.clone()) disabled=is_busy /> }
                .into_any()
        }
        Block::Reasons(reasons) => {
            let reason = |(name, why): (String, String)| view! { <dt>{name}</dt><dd>{why}</dd> };
            view! { <dl class="reasons">{reasons.into_iter().map(reason).collect_view()}</dl> }
                .into_any()
        }
        Block::Chart(chart) => {
            view! { <ChartView chart=Memo::new(move |_| chart.clone()) /> }.into_any()
        }
        Block::Charts(charts) => {
            let one = |chart| block_view(Block::Chart(chart), state, is_busy);
            view! { <div class="multiples">{charts.into_iter().map(one).collect_view()}</div> }
                .into_any()
        }
        // These are drawn elsewhere: in the box that holds the paste, in a view that outlives the block, and in the table of waits.
        Block::Pasted(..) | Block::Review(_) | Block::Columns(_) => ().into_any(),
        Block::Lanes(data) => lanes(data).into_any(),
        Block::Offer(answer, label, edits) => {
            let name = answer.headline.clone();
            view! {
                <div class="offer" role="group" aria-label=name>
                    <div>{sentences(answer)}</div>
                    {block_view(Block::Action(label, edits), state, is_busy)}
                </div>
            }
            .into_any()
        }
        Block::Action(label, edits) => action(label, None, edits, state, is_busy),
}
}

/// One with a `name` of its own is one of many, and so is not drawn as the main thing to do.
fn action(
    label: String,
    name: Option<String>,
    edits: Vec<Edit>,
    state: State,
    is_busy: RwSignal<bool>,
) -> AnyView {
    // While newer figures are on their way, these edits answer an older question.
    let apply = move |_| {
        if !is_busy.get_untracked() {
            state.overwrite(edits.clone());
            request_animation_frame(focus::rescue);
        }
    };
    let is_primary = name.is_none();
    view! {
        <button type="button" class:primary=is_primary aria-label=name aria-disabled=move || is_busy.get().to_string() on:click=apply>
            {label}
        </button>
    }
    .into_any()
}

/// `buttons` has one for each row after the headings.
fn table(caption: String, rows: Vec<Vec<String>>, buttons: Option<Vec<AnyView>>) -> impl IntoView {
    let button_heading = buttons
        .is_some()
        .then(|| view! { <th scope="col">"Try it"</th> });
    let mut buttons = buttons.into_iter().flatten();
    let mut rows = rows.into_iter();
    let head = rows
        .next()
        .unwrap_or_default()
        .into_iter()
        .map(|text| view! { <th scope="col">{text}</th> });
    let row = |cells: Vec<String>| {
        let mut cells = cells.into_iter();
        view! {
            <tr>
                <th scope="row">{cells.next()}</th>
                {cells.map(|text| view! { <td>{text}</td> }).collect_view()}
                {buttons.next().map(|button| view! { <td>{button}</td> })}
            </tr>
        }
    };
    let label = caption.clone();
    view! {
        <div class="scroller" role="region" aria-label=label tabindex="0">
            <table>
                <caption>{caption}</caption>
                <thead><tr>{head.collect_view()} {button_heading}</tr></thead>
                <tbody>{rows.map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}
