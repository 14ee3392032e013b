//! The risks of the page's own policy.

use super::Block;
use crate::core::analysis::findings::risks::{self, Risk};
use crate::core::schedule::Plan;

pub fn report(plan: &Plan) -> Vec<Block> {
    let note = |Risk { what, fix, .. }| Block::Note(format!("{what} {fix}"));
    let mut notes: Vec<Block> = risks::of(plan).into_iter().map(note).collect();
    if notes.is_empty() {
        notes.push(Block::note("No risk was found. The page checks that the policy has jitter, an end, a wait and an attempt timeout, and that its time limit leaves room for its retries."));
    }
    notes
}
