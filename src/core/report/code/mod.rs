//! The review of pasted code.

mod comment;
mod entry;
mod loading;
mod remarks;
mod slips;
mod waits;

use super::{Block, Tone};
use crate::core::code::{LookAlike, Parse};
use crate::core::forms::Inputs;
use crate::core::import::code::{self, CodeFindings};
use crate::core::import::{self, Found, Paste};
use crate::core::text::readable::counted;

/// More policies than this are counted, and not reviewed. So are more loops that are no retries.
const MOST_REVIEWED: usize = 50;

pub fn report(paste: &Paste, parse: Parse, inputs: &Inputs) -> Vec<Block> {
    let findings = code::read(paste, parse);
    // A config can look like code, as a shell script or a file of properties does.
    let is_config = || import::read(&paste.text).is_ok_and(|config| !config.policies.is_empty());
    if findings.entries.is_empty() && paste.language.is_none() && is_config() {
        return super::import::report(&paste.text, inputs);
    }
    let embedded = findings
        .texts
        .iter()
        .map(|(line, text)| import::embedded(text, (*line as usize).saturating_sub(1)));
    let configs: Vec<Found> = embedded
        .flat_map(|config| config.policies)
        .take(MOST_REVIEWED)
        .collect();
    let text = paste.text.replace("\r\n", "\n");
    let lines: Vec<&str> = text.split(['\n', '\r']).collect();
    let context = entry::Context {
        paste,
        lines: &lines,
        findings: &findings,
        inputs,
    };
    let entries = findings.entries.iter().take(MOST_REVIEWED);
    let reviews: Vec<_> = entries
        .map(|entry| entry::review(entry, &context))
        .collect();

    let read = reviews
        .iter()
        .filter(|review| review.comment.is_some())
        .count();
    let asking = reviews
        .iter()
        .filter(|review| review.comment.is_none() && !review.asks.is_empty())
        .count();
    let mut blocks = vec![lead(
        &findings,
        read + asking + configs.len(),
        asking,
        reviews.len() - read - asking,
    )];
    let marked = reviews
        .iter()
        .flat_map(|review| review.sources.iter().map(|(line, _)| *line));
    blocks.extend(
        findings
            .language
            .map(|language| Block::Pasted(language, marked.collect())),
    );
    blocks.extend(findings.notes.iter().map(Block::note));
    blocks.extend(
        reviews
            .into_iter()
            .map(|review| Block::Review(review.into())),
    );
    blocks.extend(
        configs
            .into_iter()
            .flat_map(|found| super::import::offer(found, inputs)),
    );
    let look_alikes = findings.look_alikes.iter().take(MOST_REVIEWED);
    blocks.extend(look_alikes.map(|&(line, kind)| Block::note(look_alike(line, kind))));
    blocks
}

fn lead(findings: &CodeFindings, found: usize, asking: usize, unclear: usize) -> Block {
    let not_understood = |one: &str, many: &str| counted(unclear as u64, one, many);
    let mut headline = match (found, unclear) {
        (0, 0) => "No retry policy found.".into(),
        (0, _) => format!(
            "Found {} not understood.",
            not_understood("retry policy that is", "retry policies that are")
        ),
        _ => format!(
            "Found {}.",
            counted(found as u64, "retry policy", "retry policies")
        ),
    };
    if found > 0 && unclear > 0 {
        headline += &format!(
            " {} not understood.",
            not_understood("other is", "others are")
        );
    }
    let detail = match (found + unclear, asking) {
        _ if findings.entries.len() > MOST_REVIEWED => format!("Only the first {MOST_REVIEWED} were reviewed. Paste a part to see the others."),
        (0, _) => "It looked for retry loops, delay functions and calls of the libraries in the list. A client or a framework may still retry by default.".into(),
        (_, 0) => "The code was read, not run, with every attempt failing.".into(),
        _ => "Fill in the values that are not in the paste to see the waits.".into(),
    };
    Block::answer(
        if found == 0 { Tone::Bad } else { Tone::Plain },
        headline,
        detail,
    )
}

fn look_alike(line: u32, kind: LookAlike) -> String {
    let why = match kind {
        LookAlike::Poll => "it seems to wait for a state or go through pages",
        LookAlike::Repeats => "it seems to go on after a success too",
    };
    format!("The loop on line {line} is not counted as a retry policy, since {why}.")
}
