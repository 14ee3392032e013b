//! The policies that a pasted config holds.

use super::schedule::{answer, how_many};
use super::{Answer, Block, Tone};
use crate::core::catalog;
use crate::core::forms::library::OPTION_PREFIX;
use crate::core::forms::view::KEY as VIEW;
use crate::core::forms::{self, Edit, Field, Inputs, Reading, generic, imported};
use crate::core::import::{self, Findings, Found, MAX_LISTED, Place, Unread};
use crate::core::policy::Policy;
use crate::core::schedule::Plan;
use crate::core::text::readable::counted;

/// The steps of a path that are shown, from its end.
const STEPS_SHOWN: usize = 6;

/// `inputs` are the page's, of which using a policy keeps what the user typed.
pub fn report(text: &str, inputs: &Inputs) -> Vec<Block> {
    if text.trim().is_empty() {
        return vec![Block::note(format!(
            "It looks for {}.",
            import::looked_for()
        ))];
    }
    let findings = match import::read(text) {
        Ok(findings) => findings,
        Err(failure) => {
            return vec![Block::answer(
                Tone::Bad,
                "This config could not be read.",
                failure.to_string(),
            )];
        }
    };
    let mut blocks = vec![lead(&findings)];
    blocks.extend(findings.passed_over.into_iter().map(Block::Note));
    blocks.extend(
        findings
            .policies
            .into_iter()
            .flat_map(|found| offer(found, inputs)),
    );
    blocks.extend(findings.unread.into_iter().map(|Unread { place, why }| {
        Block::note(format!("Not read, {}. {why}", where_it_is(&place)))
    }));
    blocks
}

fn lead(findings: &Findings) -> Block {
    let found = findings.policies.len() + findings.unlisted;
    let unread = findings.unread.len() + findings.unread_unlisted;
    match (found, unread) {
        (0, 0) => Block::answer(
            Tone::Bad,
            "No retry policy found.",
            format!(
                "It looked for {}. Lines that are commented out do not count.",
                import::looked_for()
            ),
        ),
        (0, _) => Block::answer(
            Tone::Bad,
            "No retry policy found that Import can read.",
            "What these keys mean depends on the code that reads them, so no schedule is shown. Pick that library or Generic, and type the values in. If this is a piece of a config, paste more of the file.",
        ),
        _ => {
            let policies = counted(found as u64, "retry policy", "retry policies");
            let (tone, headline) = if unread == 0 {
                let is_certain = findings
                    .policies
                    .iter()
                    .all(|found| found.assumptions.is_empty());
                (
                    if is_certain { Tone::Good } else { Tone::Plain },
                    format!("Found {policies}."),
                )
            } else {
                let blocks = counted(unread as u64, "other block was", "other blocks were");
                (Tone::Plain, format!("Found {policies}. {blocks} not read."))
            };
            let detail = if findings.unlisted + findings.unread_unlisted == 0 {
                "Using one puts only its retry options in the link.".into()
            } else {
                format!("The first {MAX_LISTED} are listed. Paste a part to see the others.")
            };
            Block::answer(tone, headline, detail)
        }
    }
}

fn where_it_is(Place { path, line }: &Place) -> String {
    let skipped = path.len().saturating_sub(STEPS_SHOWN);
    let ellipsis = if skipped > 0 { "… › " } else { "" };
    let colon = if path.is_empty() { "" } else { ": " };
    format!(
        "line {line}{colon}{ellipsis}{}",
        path[skipped..].join(" › ")
    )
}

/// A policy with its button, and a button for each other way to read it.
pub(super) fn offer(found: Found, inputs: &Inputs) -> Vec<Block> {
    let library = found.library.and_then(catalog::find);
    let name = library.map_or("Generic", |library| library.about.name);
    let headline = format!("{name}, {}", where_it_is(&found.place));

    let brought = found.attempt_timeout.as_deref();
    let timeout = brought.map(|text| Edit::set(generic::TIMEOUT_KEY, text));
    let mut edits = loading(found.library, found.options, inputs);
    let alone = Inputs::default().with(edits.iter().cloned().chain(timeout));
    let reading = Reading::of(&alone, forms::policy::read);
    let mut sentences = found.assumptions;
    sentences.extend(summary(&reading, &found.remarks));
    sentences.extend(defaults_in_force(&reading.fields, &found.left_out));
    sentences.extend(found.remarks);

    let limits = Limits {
        deadline: found.deadline.as_deref(),
        attempt_timeout: brought,
        has_timeout_option: reading.value.is_some_and(|policy| policy.timeout.is_some()),
    };
    edits.extend(limits.edits(inputs));
    sentences.extend(limits.note(inputs));
    let detail = sentences.join(" ");
    let mut blocks = vec![Block::Offer(
        Answer { headline, detail },
        "Use this policy".into(),
        edits,
    )];
    for other in found.other_readings {
        let mut edits = loading(found.library, other.options, inputs);
        let attempt_timeout = other.attempt_timeout.as_deref();
        edits.extend(
            Limits {
                attempt_timeout,
                ..limits
            }
            .edits(inputs),
        );
        blocks.push(Block::Action(format!("Use it {}", other.how), edits));
    }
    blocks.extend(
        forms::layers::adding(inputs, &alone).map(|(label, edits)| Block::Action(label, edits)),
    );
    blocks
}

/// The edits that pick a library, or else Generic, with these options and the rest at their defaults.
fn loading(library: Option<&str>, options: Vec<(&str, String)>, inputs: &Inputs) -> Vec<Edit> {
    if let Some(library) = library {
        return forms::policy::picking_with(library, options);
    }
    let mut edits = forms::policy::picking(forms::policy::GENERIC);
    let fields = Reading::of(&inputs.with(edits.clone()), generic::read).fields;
    let is_of_policy =
        |key: &String| ![generic::TIMEOUT_KEY, generic::RETRY_AFTER_KEY].contains(&&**key);
    let keys = fields.into_iter().map(|field| field.key);
    edits.extend(keys.filter(is_of_policy).map(Edit::Reset));
    edits.extend(options.iter().map(|(key, text)| Edit::set(key, text)));
    edits
}

/// The time limits that come with an imported policy.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub deadline: Option<&'a str>,
    /// One that its library has no option for.
    pub attempt_timeout: Option<&'a str>,
    /// Whether its options give it an attempt timeout.
    pub has_timeout_option: bool,
}

impl Limits<'_> {
    /// The edits that follow the policy's own: the page's deadline and timeout, and the first tab.
    pub(super) fn edits(self, inputs: &Inputs) -> Vec<Edit> {
        let mut edits = imported::deadline_edits(inputs, self.deadline);
        edits.extend(match self.has_timeout() {
            true => imported::setting_typed_timeout_aside(inputs, self.attempt_timeout),
            false => imported::keeping_typed_timeout(inputs),
        });
        edits.push(Edit::Reset(VIEW.into()));
        edits
    }

    /// What becomes of the attempt timeout that the user typed, if it is set aside.
    pub(super) fn note(self, inputs: &Inputs) -> Option<String> {
        let typed = imported::typed_timeout(inputs).filter(|_| self.has_timeout())?;
        Some(format!(
            "It has its own attempt timeout. Your {typed} comes back when you use a policy with none."
        ))
    }

    fn has_timeout(self) -> bool {
        self.attempt_timeout.is_some() || self.has_timeout_option
    }
}

/// The schedule and the library's warnings, or else what stands in the way.
fn summary(reading: &Reading<Policy>, remarks: &[String]) -> Vec<String> {
    match reading.accepted().and_then(Plan::of) {
        Ok(Plan { policy, schedule }) => {
            let headline = answer(&policy, &schedule).headline;
            let warnings = reading.warnings.iter().map(|warning| warning.what.clone());
            [headline, how_many(&policy, &schedule)]
                .into_iter()
                .chain(warnings)
                .collect()
        }
        Err(why) => {
            let is_explained = |field: &Field| {
                let placeholder = format!("{} is the placeholder", field.label);
                remarks
                    .iter()
                    .any(|remark| remark.starts_with(&placeholder))
            };
            let unexplained = reading.fields.iter().filter(|field| !is_explained(field));
            let errors = unexplained
                .filter_map(|field| Some(format!("{}: {}", field.label, field.error.as_ref()?)));
            errors
                .chain(reading.value.is_some().then(|| why.to_string()))
                .collect()
        }
    }
}

fn defaults_in_force(fields: &[Field], left_out: &[&str]) -> Option<String> {
    let with_default = |field: &Field| {
        let option = field.key.strip_prefix(OPTION_PREFIX)?;
        (left_out.contains(&option) && !field.default.is_empty())
            .then(|| format!("{option} {}", field.default))
    };
    let defaults: Vec<String> = fields.iter().filter_map(with_default).collect();
    (!defaults.is_empty()).then(|| format!("Left out, so at the default: {}.", defaults.join(", ")))
}
