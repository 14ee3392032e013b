//! The review of one policy in pasted code.

use std::collections::BTreeSet;

use super::comment;
use super::loading::{Loaded, load};
use super::remarks::remarks;
use super::waits::{WAITS_NAMED, first_waits, waits_sentence};
use crate::core::code::{Doubt, Language};
use crate::core::forms::library::OPTION_PREFIX;
use crate::core::forms::{Edit, Field, Inputs, compare, generic, layers, view};
use crate::core::import::Paste;
use crate::core::import::code::{CodeFindings, Entry, Read};
use crate::core::policy::{MAX_RETRIES, Policy};
use crate::core::report::Answer;
use crate::core::report::import::Limits;
use crate::core::report::review::{Ask, Review};
use crate::core::report::schedule::{answer, how_many};
use crate::core::text::normalised_key;
use crate::core::text::number;

const LONGEST_SOURCE_LINE: usize = 160;
const MOST_SOURCE_LINES: usize = 12;

pub(super) struct Context<'a> {
    pub paste: &'a Paste,
    pub lines: &'a [&'a str],
    pub findings: &'a CodeFindings,
    /// The page's, of which using a policy keeps what the user typed.
    pub inputs: &'a Inputs,
}

pub(super) fn review(entry: &Entry, context: &Context) -> Review {
    let mut review = Review {
        title: title(entry),
        asks: asks(entry, context),
        sources: sources(entry, context.lines),
        ..Review::default()
    };
    let has_errors = review.asks.iter().any(|ask| ask.error.is_some());
    let loaded = match &entry.read {
        Ok(_) if has_errors => Err(Answer {
            headline: "Check what you typed below.".into(),
            detail: String::new(),
        }),
        Ok(Read::Delays(policy)) if policy.retries.is_none() => {
            counted(policy, entry, context, &mut review)
        }
        Ok(read) => load(read),
        Err(doubts) => Err(doubted(entry, doubts)),
    };
    match loaded {
        Ok(loaded) => complete(&mut review, entry, loaded, context),
        Err(answer) => review.answer = answer,
    }
    review
}

fn title(entry: &Entry) -> String {
    let Entry {
        owner, kind, line, ..
    } = entry;
    let name = owner[owner.len().saturating_sub(2)..].join(".");
    let when = entry
        .condition
        .as_ref()
        .map_or(String::new(), |condition| format!(", when {condition}"));
    match name.is_empty() {
        true => format!("Line {line}: {kind}{when}"),
        false => format!("{name}, line {line}: {kind}{when}"),
    }
}

fn asks(entry: &Entry, context: &Context) -> Vec<Ask> {
    let help = match context.findings.language {
        Some(Language::Python | Language::JavaScript | Language::Ruby) => {
            "The number that the code would have."
        }
        _ => "The number that the code would have, or for a duration, one such as 500ms.",
    };
    let missing = entry.asks.iter().map(|name| Ask {
        name: name.clone(),
        help: help.into(),
        error: context.findings.given.get(name).cloned().flatten(),
    });
    let assumed = entry.assumptions.iter().map(|assumption| Ask {
        name: assumption.name.clone(),
        help: format!(
            "The value comes from the calling code. The page assumes {}.",
            assumption.taken
        ),
        error: assumption.error.clone(),
    });
    missing.chain(assumed).collect()
}

fn sources(entry: &Entry, lines: &[&str]) -> Vec<(u32, String)> {
    let doubted = entry
        .read
        .as_ref()
        .err()
        .into_iter()
        .flatten()
        .map(|doubt| match doubt {
            Doubt::Unclear(line, _) => *line,
            Doubt::Missing(_) => entry.line,
        });
    let numbers: BTreeSet<u32> = entry.lines.iter().copied().chain(doubted.take(1)).collect();
    let source = |number: u32| {
        let line = lines.get((number as usize).checked_sub(1)?)?.trim();
        Some((
            number,
            line[..line.floor_char_boundary(LONGEST_SOURCE_LINE)].to_owned(),
        ))
    };
    numbers
        .into_iter()
        .filter_map(source)
        .take(MOST_SOURCE_LINES)
        .collect()
}

fn doubted(entry: &Entry, doubts: &[Doubt]) -> Answer {
    let unclear = doubts.iter().find_map(|doubt| match doubt {
        Doubt::Unclear(line, why) => Some(format!("Line {line}: {why}")),
        Doubt::Missing(_) => None,
    });
    let is_missing = |name: &&String| {
        doubts.iter().any(|doubt| matches!(doubt, Doubt::Missing(names) if names.iter().any(|own| **own == ***name)))
    };
    let missing: Vec<&str> = entry
        .asks
        .iter()
        .filter(is_missing)
        .map(String::as_str)
        .collect();
    let (headline, detail) = match (unclear, &missing[..]) {
        (Some(why), _) => ("Not understood, so no schedule is shown.".into(), why),
        (None, [one]) => (
            format!("It needs {one}, whose value is not in the paste."),
            String::new(),
        ),
        (None, several) => (
            format!(
                "It needs values that are not in the paste: {}.",
                several.join(", ")
            ),
            String::new(),
        ),
    };
    Answer { headline, detail }
}

/// A delay function has no count until the user gives one.
fn counted(
    policy: &Policy,
    entry: &Entry,
    context: &Context,
    review: &mut Review,
) -> Result<Loaded, Answer> {
    let name = format!(
        "Retries with {}",
        entry.owner.last().map_or("it", String::as_str)
    );
    let typed = context
        .paste
        .given
        .iter()
        .find(|(own, text)| *own == name && !text.trim().is_empty());
    let count = typed.map(
        |(_, text)| match text.trim().eq_ignore_ascii_case(generic::UNLIMITED) {
            true => Ok(None),
            false => number::count(text, MAX_RETRIES).map(Some),
        },
    );
    let error = count
        .as_ref()
        .and_then(|count| count.as_ref().err())
        .map(ToString::to_string);
    let help = "The calls after the first, or “unlimited”.".into();
    review.asks.insert(0, Ask { name, help, error });
    match count {
        Some(Ok(retries)) => load(&Read::Generic(policy.clone().retrying(retries))),
        _ => Err(Answer {
            headline: "It needs the number of retries, which is not in the paste.".into(),
            detail: first_waits(policy, 8),
        }),
    }
}

fn complete(review: &mut Review, entry: &Entry, loaded: Loaded, context: &Context) {
    let Loaded {
        edits,
        alone,
        reading,
        plan,
    } = &loaded;
    let limits = Limits {
        deadline: None,
        attempt_timeout: alone.get(generic::TIMEOUT_KEY),
        has_timeout_option: plan.policy.timeout.is_some(),
    };
    let rows = plan.schedule.rows.iter().take(WAITS_NAMED + 1);
    let waits: Vec<(f64, f64)> = rows.map(|row| (row.wait.min, row.wait.max)).collect();
    let mut sentences = vec![
        how_many(&plan.policy, &plan.schedule),
        waits_sentence(&waits, WAITS_NAMED),
    ];
    sentences.extend(
        plan.policy
            .sleeps_after_last
            .then(|| "The total includes one more sleep after the last attempt.".into()),
    );
    sentences.extend(defaults_in_force(&reading.fields, alone, entry));
    sentences.extend(
        entry
            .remarks
            .iter()
            .cloned()
            .chain(limits.note(context.inputs)),
    );
    sentences.retain(|sentence| !sentence.is_empty());
    review.answer = Answer {
        headline: answer(&plan.policy, &plan.schedule).headline,
        detail: sentences.join(" "),
    };
    review.findings = remarks(entry, &loaded, context.findings.language);

    let using: Vec<Edit> = edits
        .iter()
        .cloned()
        .chain(limits.edits(context.inputs))
        .collect();
    let comparing = old_side(entry, context.findings)
        .filter(|old| old.plan != *plan)
        .map(|old| {
            let as_b = compare::adding_copy(&old.alone, 0)
                .map(|(_, edits)| edits)
                .unwrap_or_default();
            let edits = using
                .iter()
                .cloned()
                .chain(as_b)
                .chain([Edit::set(view::KEY, "compare")]);
            (
                "Compare with the code before the diff".into(),
                edits.collect(),
            )
        });
    review.actions = [("Use this policy".into(), using)]
        .into_iter()
        .chain(comparing)
        .chain(layers::adding(context.inputs, alone))
        .collect();
    review.comment = Some(comment::of(review, plan, alone, &context.findings.notes));
}

/// The same policy on a diff's old side.
fn old_side(entry: &Entry, findings: &CodeFindings) -> Option<Loaded> {
    let namesakes = findings
        .before
        .iter()
        .filter(|old| old.owner == entry.owner);
    let old = namesakes.min_by_key(|old| {
        (
            old.condition != entry.condition,
            old.line.abs_diff(entry.line),
        )
    })?;
    load(
        old.read
            .as_ref()
            .ok()
            .filter(|read| !matches!(read, Read::Delays(_)))?,
    )
    .ok()
}

fn defaults_in_force(fields: &[Field], alone: &Inputs, entry: &Entry) -> Option<String> {
    let with_default = |field: &Field| {
        let option = field.key.strip_prefix(OPTION_PREFIX)?;
        // Every client names its service, and the default only stands for all that are alike.
        let is_stand_in = option == "service" && field.default == "sqs";
        let is_option = |name: &String| normalised_key(name) == normalised_key(option);
        let is_telling = !["", "false", "none", "0"].contains(&&*field.default);
        (alone.get(&field.key).is_none()
            && is_telling
            && !is_stand_in
            && !entry.mentioned.iter().any(is_option))
        .then(|| format!("{option} {}", field.default))
    };
    let defaults: Vec<String> = fields.iter().filter_map(with_default).collect();
    (!defaults.is_empty()).then(|| {
        format!(
            "The code does not set these, so their defaults are assumed: {}.",
            defaults.join(", ")
        )
    })
}
