//! The blocks of a report. A review keeps its element from one report to the next, and so its
//! fields keep the focus.

use leptos::prelude::*;

use super::blocks::block_view;
use super::review::review_view;
use crate::core::report::Block;
use crate::ui::State;

#[derive(Clone, Copy)]
pub enum Part {
    Lead,
    /// The chart that stays in view while the fields are edited.
    Picture,
    Rest,
}

/// A review's title, if it is one, and how many blocks of that title come before it.
type Key = (Option<String>, usize);

pub fn list(
    blocks: RwSignal<Vec<Block>>,
    part: Part,
    keeps_picture: bool,
    is_busy: RwSignal<bool>,
) -> impl IntoView {
    let state = expect_context::<State>();
    let keyed = Memo::new(move |_| keyed(&blocks.read(), part, keeps_picture));
    let keys = move || {
        keyed
            .read()
            .iter()
            .map(|(key, _)| key.clone())
            .collect::<Vec<_>>()
    };
    let item = move |key: Key| {
        let is_review = key.0.is_some();
        let block = Memo::new(move |_| {
            let keyed = keyed.read();
            let (_, block) = keyed.iter().find(|(own, _)| *own == key)?;
            Some(block.clone())
        });
        if is_review {
            let review = Memo::new(move |_| match block.get() {
                Some(Block::Review(review)) => *review,
                _ => Default::default(),
            });
            review_view(review, state, is_busy)
        } else {
            (move || block.get().map(|block| block_view(block, state, is_busy))).into_any()
        }
    };
    view! { <For each=keys key=Key::clone children=item /> }
}

fn keyed(blocks: &[Block], part: Part, keeps_picture: bool) -> Vec<(Key, Block)> {
    let drawn: Vec<&Block> = blocks
        .iter()
        .filter(|block| !matches!(block, Block::Pasted(..) | Block::Columns(_)))
        .collect();
    // A review never leads, or a block that came in before it would take the focus from its fields.
    let has_lead = drawn.first().is_some_and(|block| title(block).is_none());
    let picture = drawn
        .iter()
        .position(|block| keeps_picture && matches!(block, Block::Chart(_)));
    let (lead, rest) = drawn.split_at(picture.unwrap_or(has_lead.into()));
    let (picture, rest) = rest.split_at(picture.is_some().into());
    let own = match part {
        Part::Lead => lead,
        Part::Picture => picture,
        Part::Rest => rest,
    };
    let entry = |(index, &block): (usize, &&Block)| {
        let namesakes = own[..index]
            .iter()
            .filter(|other| title(other) == title(block));
        ((title(block).cloned(), namesakes.count()), block.clone())
    };
    own.iter().enumerate().map(entry).collect()
}

fn title(block: &Block) -> Option<&String> {
    match block {
        Block::Review(review) => Some(&review.title),
        _ => None,
    }
}
