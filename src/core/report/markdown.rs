//! A schedule or a report as Markdown, for a pull request or a runbook.

use crate::core::analysis::findings::Finding;
use crate::core::forms::library::OPTION_PREFIX;
use crate::core::forms::{Field, Linked, picker, policy::GENERIC};
use crate::core::policy::Policy;
use crate::core::report::Block;
use crate::core::report::schedule::{Columns, answer, table_note};
use crate::core::schedule::{Plan, Schedule};

/// `fields` are those of the policy's form, and `more` is as in [`super::Block::Columns`].
pub fn schedule(
    Plan { policy, schedule }: &Plan,
    fields: &[Field],
    findings: &[Finding],
    more: &[String],
) -> String {
    let answer = answer(policy, schedule);
    let mut text = format!("**{}** {}\n", answer.headline, answer.detail);
    let is_library = |field: &&Field| field.key == picker::KEY && field.text != GENERIC;
    if let Some(library) = fields.iter().find(is_library) {
        text += &format!("\nLibrary: {}", escaped(&library.text));
        for field in fields
            .iter()
            .filter(|field| field.key.starts_with(OPTION_PREFIX) && !field.text.is_empty())
        {
            text += &format!("; {} = {}", escaped(&field.label), escaped(&field.text));
        }
        text.push('\n');
    }
    text += &table(policy, schedule, more);
    text.extend((!findings.is_empty()).then_some('\n'));
    for finding in findings {
        text += &format!("- {}\n", escaped(&finding.message()));
    }
    text
}

/// The policy's main fields, and every other that is not at its default.
pub fn settings(fields: &[Field]) -> String {
    let is_told = |field: &&Field| field.linked == Linked::Always || field.text != field.default;
    let pair = |field: &Field| match field.shown_choice() {
        "" => format!("{} = none", escaped(&field.label)),
        text => format!("{} = {}", escaped(&field.label), escaped(text)),
    };
    format!(
        "Settings: {}\n",
        fields
            .iter()
            .filter(is_told)
            .map(pair)
            .collect::<Vec<String>>()
            .join("; ")
    )
}

/// The sentences and figures of a report. Its pictures and buttons are left out.
pub fn report(title: &str, blocks: &[Block]) -> String {
    let row = |cells: &Vec<String>| {
        format!(
            "| {} |\n",
            cells
                .iter()
                .map(|cell| escaped(cell))
                .collect::<Vec<_>>()
                .join(" | ")
        )
    };
    let part = |block: &Block| match block {
        Block::Answer(_, answer) | Block::Offer(answer, ..) => Some(
            format!(
                "**{}** {}",
                escaped(&answer.headline),
                escaped(&answer.detail)
            )
            .trim_end()
            .to_owned()
                + "\n",
        ),
        Block::Note(text) if !text.is_empty() => Some(escaped(text) + "\n"),
        Block::Figures(pairs) | Block::Reasons(pairs) => Some(
            pairs
                .iter()
                .map(|(name, value)| format!("- {}: {}\n", escaped(name), escaped(value)))
                .collect(),
        ),
        Block::Table(caption, rows) | Block::Choices(caption, rows, _) => {
            let (head, body) = rows.split_first()?;
            let rule = format!("| :-- |{}\n", " --: |".repeat(head.len() - 1));
            Some(format!(
                "{}:\n\n{}{rule}{}",
                escaped(caption),
                row(head),
                body.iter().map(row).collect::<String>()
            ))
        }
        _ => None,
    };
    let parts = [format!("### {title}\n")]
        .into_iter()
        .chain(blocks.iter().filter_map(part));
    parts.collect::<Vec<String>>().join("\n")
}

/// Ends a text with the page's `address`, unless the link would be too long.
pub fn linked(text: &str, address: Option<String>) -> String {
    match address {
        Some(address) => format!("{text}\n[Open in Backoff Planner](<{address}>)\n"),
        None => text.into(),
    }
}

/// It starts with a blank line, unless it is empty.
pub(super) fn table(policy: &Policy, schedule: &Schedule, more: &[String]) -> String {
    let mut text = String::new();
    if !schedule.rows.is_empty() {
        let columns = Columns::of(policy, schedule);
        let more = if more.len() > schedule.rows.len() {
            more
        } else {
            &[]
        };
        let headings = columns.headings(more);
        text += &format!("\n| Retry | {} | Capped |\n", headings.join(" | "));
        text += &format!("|{} :-- |\n", " --: |".repeat(headings.len() + 1));
        for row in &schedule.rows {
            let capped = if row.capped { "yes" } else { "no" };
            text += &format!(
                "| {} | {} | {capped} |\n",
                row.retry,
                columns.cells(row, more).join(" | ")
            );
        }
    }
    text.extend(table_note(policy, schedule).map(|note| format!("\n{note}\n")));
    text
}

/// Text that stays text: it makes no link, mention, tag or emphasis.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            // GitHub finds mentions, references and addresses even after a backslash.
            '@' | '#' => safe.extend([c, '\u{200B}']),
            '/' if safe.ends_with(':') => safe.extend(['\u{200B}', c]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '!' => {
                safe.extend(['\\', c])
            }
            '\n' | '\r' => safe.push(' '),
            _ => safe.push(c),
        }
    }
    safe
}
