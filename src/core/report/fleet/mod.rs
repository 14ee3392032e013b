//! What a fleet does to its server. Every verdict here is read off the runs.

mod before;
mod charts;
mod contention;
mod doubt;
mod later;
mod layer_remedies;
mod margins;
mod premises;
mod quota;
mod remedies;
mod runs;
mod table;
mod variants;
mod verdict;

use super::{Answer, Block, Tone};
use crate::core::export::csv;
use crate::core::fleet::{Runner, Setup};
use crate::core::forms::fleet::{Case, LENGTH_KEY, Model};
use crate::core::forms::{Edit, Inputs};
use crate::core::report::Progress;
use crate::core::text::readable::{count, duration, listed};
use before::Pinned;
use runs::{Row, Runs};
use variants::Base;

/// A draft lacks a scenario's comparisons, so the page shifts when they come. That is worth it
/// only if they are slow to come.
const EVENTS_WORTH_A_DRAFT: u64 = 1_000_000;
const ASSUMPTIONS: &str = "The model has no network delay, and new requests keep coming at the same rate however slow the server is. The server works on requests whose clients have left, unless it is set to drop them. The guide lists the other assumptions.";

pub fn report(case: &Case, inputs: &Inputs, progress: &mut Progress) -> Vec<Block> {
    let base = Base { case, inputs };
    premises::unknown_waits(base).unwrap_or_else(|| match &case.model {
        Model::Contention { clients } => contention::report(base, *clients, progress),
        Model::Queue(setup) => queue_report(base, setup, progress),
        Model::Quota(quota) => quota::report(base, quota, progress),
    })
}

pub fn remedies(case: &Case, inputs: &Inputs, progress: &mut Progress) -> Vec<Block> {
    let base = Base { case, inputs };
    match &case.model {
        _ if premises::unknown_waits(base).is_some() => Vec::new(),
        Model::Queue(setup) => remedies::report(base, setup, progress),
        Model::Quota(quota) => quota::remedies(base, quota, progress),
        Model::Contention { .. } => vec![Block::note(
            "This server cannot be overloaded, so the jitters above are the only remedies.",
        )],
    }
}

pub fn margins(case: &Case, inputs: &Inputs, progress: &mut Progress) -> Vec<Block> {
    let base = Base { case, inputs };
    match &case.model {
        Model::Queue(setup) if premises::unknown_waits(base).is_none() => {
            margins::report(base, setup, progress)
        }
        _ => Vec::new(),
    }
}

/// The run that the charts show, as CSV.
pub fn timeline(case: &Case, inputs: &Inputs, progress: &mut Progress) -> Result<String, Answer> {
    Ok(csv::timeline(&match &case.model {
        Model::Queue(setup) => {
            Runner::new(setup)
                .settle(case.seed, &mut |share| progress.within_step(share))
                .outcome
                .timeline
        }
        Model::Contention { clients } => contention::timeline(case, *clients, progress),
        Model::Quota(quota) => quota::timeline(Base { case, inputs }, quota)?,
    }))
}

fn queue_report(base: Base, setup: &Setup, progress: &mut Progress) -> Vec<Block> {
    let case = base.case;
    let variants = base.side_by_side(setup);
    let steps = case.runs as usize * (1 + variants.len());
    progress.expect(steps);
    let mut own = Runs::first(setup, Runner::new(setup), case, progress);
    let is_slow = own.all[0].outcome.events > EVENTS_WORTH_A_DRAFT;
    let pinned = Pinned::of(base);
    if steps > 1 && (variants.is_empty() || is_slow) {
        let mut draft = describe(base, &own, &[], pinned.as_ref());
        // One run is too few to be shown as good.
        if let Block::Answer(tone @ Tone::Good, _) = &mut draft[0] {
            *tone = Tone::Plain;
        }
        progress.draft(draft);
    }
    own.extend_to(case.runs, progress);
    describe(
        base,
        &own,
        &runs::of_each(&variants, Some(&own), case, steps, progress),
        pinned.as_ref(),
    )
}

fn describe(base: Base, own: &Runs, others: &[Row], pinned: Option<&Pinned>) -> Vec<Block> {
    let (case, verdict) = (base.case, verdict::of(own));
    let contrasted = &others[..others.len().min(2)];
    let contrast = |row: &Row| format!("{}: {}.", row.variant.name, verdict::contrasted(row));
    let detail = sentences([
        premises::whose_policy(case),
        premises::timeout(case, own.setup),
        premises::slow_service(own.setup),
        verdict.evidence,
        sentences(contrasted.iter().map(contrast)),
        premises::circumstances(case, own.setup),
        share(own),
        spared(own),
    ]);
    let is_on_offer = |row: &&Row| row.variant.setup != *own.setup && row.runs.doubt().is_none();
    let offer = |row: &Row| base.offer_variant(row.variant, &verdict::of(&row.runs).headline);

    let mut blocks = vec![Block::answer(
        verdict.tone,
        verdict.headline.clone(),
        detail,
    )];
    blocks.extend(before::blocks(pinned, &verdict.headline, base.inputs));
    blocks.push(Block::Chart(before::drawn_on(
        charts::load(own, &verdict.headline),
        pinned,
        &verdict.headline,
        base,
    )));
    let is_too_short = own.is_too_short() || others.iter().any(|row| row.runs.is_too_short());
    blocks.extend(is_too_short.then(run_until_settled));
    blocks.extend(premises::other_policies(base));
    blocks.extend(contrasted.iter().filter(is_on_offer).map(offer));
    blocks.extend((own.is_burst() && !others.is_empty()).then(|| charts::waves(others)));
    blocks.extend(charts::queue(own).map(Block::Chart));
    blocks.extend((!others.is_empty()).then(|| {
        Block::Table(
            "Side by side, as means over the runs".into(),
            table::cells(others),
        )
    }));
    let stopped = if own.was_cut_short() {
        " It was stopped once the collapse was certain."
    } else {
        ""
    };
    let length = own.timeline().whole_bins().len() as f64 * own.timeline().width;
    blocks.push(Block::note(format!( "The charts and the timeline show the run of seed {}, over {} in bins of {}.{stopped} {ASSUMPTIONS}", case.seed, duration(length),
        duration(own.timeline().width)
    )));
    blocks
}

fn share(runs: &Runs) -> String {
    match runs.one_in() {
        1 => String::new(),
        one_in => format!(
            "One request in {} was simulated, on a server scaled down to match, and the figures are scaled back up.",
            count(one_in.into())
        ),
    }
}

fn spared(runs: &Runs) -> String {
    let names: Vec<&str> = runs.setup.layers[..runs.layers_spared()]
        .iter()
        .map(|layer| &*layer.name)
        .collect();
    match names[..] {
        [] => String::new(),
        _ => format!(
            "The whole stack is too much to simulate, so the figures and charts leave out the retries of {}. Those only add load.",
            listed(&names, "and")
        ),
    }
}

fn run_until_settled() -> Block {
    Block::Action(
        "Run until it settles".into(),
        vec![Edit::Reset(LENGTH_KEY.into())],
    )
}

/// Joins those that are not empty.
fn sentences(all: impl IntoIterator<Item = String>) -> String {
    let all: Vec<String> = all.into_iter().filter(|text| !text.is_empty()).collect();
    all.join(" ")
}
