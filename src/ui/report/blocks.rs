//! Each kind of block in a report.

use leptos::prelude::*;

use super::lanes::lanes;
use crate::core::report::{Block, Tone};
use crate::ui::State;
use crate::ui::answer::sentences;
use crate::ui::chart::ChartView;

#[component]
pub fn Blocks(blocks: RwSignal<Vec<Block>>, is_busy: RwSignal<bool>) -> impl IntoView {
    let state = expect_context::<State>();
    move || {
        let views = blocks
            .get()
            .into_iter()
            .map(|block| block_view(block, state, is_busy));
        views.collect_view()
    }
}

fn block_view(block: Block, state: State, is_busy: RwSignal<bool>) -> AnyView {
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
        Block::Chart(chart) => {
            view! { <ChartView chart=Memo::new(move |_| chart.clone()) /> }.into_any()
        }
        Block::Lanes(data) => lanes(data).into_any(),
        Block::Action(label, edits) => {
            // While newer figures are on their way, these edits answer an older question.
            let apply = move |_| {
                if !is_busy.get_untracked() {
                    state.edit(edits.clone());
                }
            };
            view! { <button type="button" class="primary" aria-disabled=move || is_busy.get().to_string() on:click=apply>{label}</button> }.into_any()
        }
    }
}
