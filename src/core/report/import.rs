//! The policies that a pasted config holds.

use super::schedule::{answer, how_many};
use super::{Answer, Block, Tone};
use crate::core::form::view::KEY as VIEW;
use crate::core::form::{self, Edit, Inputs, Reading};
use crate::core::import::{self, Findings, Found, LOOKED_FOR, MAX_LISTED};
use crate::core::libraries;
use crate::core::plan::Plan;
use crate::core::text::readable::counted;

/// The steps of a path that are shown, from its end.
const STEPS_SHOWN: usize = 6;

pub fn report(text: &str) -> Vec<Block> {
    if text.trim().is_empty() {
        return vec![Block::note(format!("It looks for {LOOKED_FOR}."))];
    }
    let Findings {
        policies,
        unlisted,
        passed_over,
    } = match import::read(text) {
        Ok(findings) => findings,
        Err(failure) => {
            return vec![Block::answer(
                Tone::Bad,
                "This config could not be read.",
                failure.to_string(),
            )];
        }
    };
    let headline = format!(
        "Found {}.",
        counted(
            (policies.len() + unlisted) as u64,
            "retry policy",
            "retry policies"
        )
    );
    let lead = match unlisted {
        _ if policies.is_empty() => {
            let detail =
                format!("It looked for {LOOKED_FOR}. Lines that are commented out do not count.");
            Block::answer(Tone::Bad, "No retry policy found.", detail)
        }
        0 => Block::answer(
            Tone::Good,
            headline,
            "Using one puts only its retry options in the link.",
        ),
        _ => Block::answer(
            Tone::Good,
            headline,
            format!("The first {MAX_LISTED} are listed. Paste a part to see the others."),
        ),
    };
    let notes = passed_over.into_iter().map(Block::Note);
    [lead]
        .into_iter()
        .chain(notes)
        .chain(policies.into_iter().map(offer))
        .collect()
}

fn offer(
    Found {
        library,
        path,
        line,
        mut edits,
        remarks,
    }: Found,
) -> Block {
    let name = libraries::find(library).map_or(library, |library| library.listing.name);
    let skipped = if path.len() > STEPS_SHOWN {
        "… › "
    } else {
        ""
    };
    let place = path[path.len().saturating_sub(STEPS_SHOWN)..].join(" › ");
    let colon = if place.is_empty() { "" } else { ": " };
    let headline = format!("{name}, line {line}{colon}{skipped}{place}");

    let reading = Reading::of(&Inputs::default().with(edits.clone()), form::policy::read);
    let summary = match reading.accepted().and_then(Plan::of) {
        Ok(Plan { policy, schedule }) => {
            // With no retries, the library's own reason is the news.
            let reason = reading
                .notes
                .first()
                .filter(|_| schedule.retries() == Some(0));
            let counts = reason
                .cloned()
                .unwrap_or_else(|| how_many(&policy, &schedule));
            vec![answer(&policy, &schedule).headline, counts]
        }
        Err(why) => {
            let is_explained = |field: &&form::Field| {
                remarks
                    .iter()
                    .any(|remark| remark.starts_with(&field.label))
            };
            let refusals = reading.fields.iter().filter(|field| !is_explained(field));
            let refusals = refusals
                .filter_map(|field| Some(format!("{}: {}", field.label, field.refusal.as_ref()?)));
            refusals
                .chain(reading.value.is_some().then_some(why.detail))
                .collect()
        }
    };
    edits.push(Edit::Reset(VIEW.into()));
    Block::Offer(
        Answer {
            headline,
            detail: [summary, remarks].concat().join(" "),
        },
        "Use this policy".into(),
        edits,
    )
}
