//! Finds the retry policies in pasted code: its loops, its calls of libraries and its delay functions.

use std::collections::{BTreeMap, BTreeSet};

use super::Paste;
use crate::core::catalog::usage::{self, Reading};
use crate::core::catalog::{Library, Situation};
use crate::core::code::tree::{Program, Span};
use crate::core::code::{
    Assumption, DelayFunction, Doubt, Given, Language, LookAlike, Outcome, Parse, Path, Slip,
    Stepped, Survey, source,
};
use crate::core::policy::Policy;

#[derive(Default)]
pub struct CodeFindings {
    pub language: Option<Language>,
    /// In source order.
    pub entries: Vec<Entry>,
    /// Those of a diff's old side.
    pub before: Vec<Entry>,
    /// The loops that wait and are no retries, each with its line.
    pub look_alikes: Vec<(u32, LookAlike)>,
    /// The long strings, each with its first line.
    pub texts: Vec<(u32, String)>,
    /// What is wrong with each given value that was used, if anything.
    pub given: BTreeMap<String, Option<String>>,
    pub notes: Vec<String>,
}

/// One policy, or something that is one and could not be read.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The class and function that it is in.
    pub owner: Vec<String>,
    pub line: u32,
    /// A library's name, or what else it is.
    pub kind: &'static str,
    /// Which failures it is for, in words that follow "when", if its loop has other schedules too.
    pub condition: Option<String>,
    pub read: Result<Read, Vec<Doubt>>,
    /// The values that it needs and the paste lacks, be they given by now or not.
    pub asks: Vec<String>,
    pub assumptions: Vec<Assumption>,
    /// The lines that its numbers came from.
    pub lines: BTreeSet<u32>,
    pub slips: Vec<Slip>,
    pub remarks: Vec<String>,
    /// The options that the paste may set in a way that was not read.
    pub mentioned: Vec<String>,
    /// A line of its own code that speaks of a timeout.
    pub timeout_line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    /// The options that it sets, each with its text.
    Library(&'static Library, Vec<(&'static str, String)>),
    Generic(Policy),
    /// The waits of a delay function, whose caller has the count.
    Delays(Policy),
}

pub const LOOP: &str = "a retry loop";
pub const DELAY_FUNCTION: &str = "a delay function";

const SWALLOWED: &str =
    "Its function catches every error itself, so no error ever starts these retries.";

pub fn read(paste: &Paste, parse: Parse) -> CodeFindings {
    let source = source::read(&paste.text, paste.language, parse);
    let mut findings = CodeFindings {
        language: source
            .programs
            .first()
            .map(|program| program.language)
            .or(paste.language),
        notes: source.notes,
        ..CodeFindings::default()
    };
    for program in &source.programs {
        let mut entries = findings.survey(program, &paste.given);
        if !findings.given.is_empty() {
            let unaided = CodeFindings::default().survey(program, &[]);
            keep_asks(&mut entries, &unaided, &findings.given);
        }
        findings.entries.extend(entries);
    }
    for program in &source.before {
        findings
            .before
            .extend(CodeFindings::default().survey(program, &paste.given));
    }
    findings
}

impl CodeFindings {
    fn survey(&mut self, program: &Program, given: &Given) -> Vec<Entry> {
        let mut survey = Survey::of(program, given);
        let readings = one_of_each(usage::read(&mut survey));
        let mut entries = Vec::new();
        survey.decline_overridden(
            &readings
                .iter()
                .flat_map(|reading| reading.lines.iter().copied())
                .collect(),
        );
        for stepped in &survey.loops {
            // A library's own way to write a loop, as in `for attempt in Retrying(…)`, is read once.
            let is_of_library = readings
                .iter()
                .any(|reading| is_driven_by(stepped, reading));
            match stepped.outcome {
                _ if is_of_library => {}
                Outcome::LookAlike(kind) => self.look_alikes.push((stepped.span.line, kind)),
                _ => entries.extend(Entry::of_loop(stepped, program)),
            }
        }
        let loops = entries.len();
        for reading in readings {
            let wraps = |inner: &&Entry| {
                reading.sighting.is_decorator && inner.owner == reading.sighting.owner
            };
            let nested = entries[..loops]
                .iter()
                .find(wraps)
                .map(|inner| Slip::Nested(inner.line, "the loop".into()));
            let is_blind =
                reading.sighting.is_decorator && survey.swallows_errors(&reading.sighting.owner);
            let mut entry = Entry::of_library(reading);
            entry.remarks.extend(is_blind.then(|| SWALLOWED.into()));
            entry.slips.extend(nested);
            entries.push(entry);
        }
        entries.extend(
            survey
                .delay_functions()
                .into_iter()
                .map(Entry::of_delay_function),
        );
        entries.sort_by_key(|entry| entry.line);
        for entry in &mut entries {
            entry.remarks.extend(survey.overrides(&entry.lines));
        }
        if let Some((line, name)) = program
            .first_word_of_retries()
            .filter(|_| entries.is_empty() && self.look_alikes.is_empty())
        {
            self.notes.push(format!("Line {line} has {name}, which may be about retries, but in no form that is read here."));
        }

        self.notes.extend(program.first_broken_line().map(|line| {
            format!("Line {line} could not be parsed, so a policy near it may be missing.")
        }));
        if survey.is_cut_short() {
            self.notes.push("Part of this code takes more work to follow than is allowed, so a policy may be missing. Paste only the part that retries.".into());
        }
        self.texts.extend(
            survey
                .texts()
                .iter()
                .map(|(&line, text)| (line, text.to_string())),
        );
        self.given.extend(survey.given().clone());
        entries
    }
}

/// Whether a loop that was not understood takes its waits from a library that was.
fn is_driven_by(stepped: &Stepped, reading: &Reading) -> bool {
    !matches!(stepped.outcome, Outcome::Retries(_))
        && !stepped.is_recursion
        && stepped.owner == reading.sighting.owner
        && !reading.sighting.is_decorator
}

/// A call is met once in its own function, and again at each call of that. Those say what it gets.
fn one_of_each(mut readings: Vec<Reading>) -> Vec<Reading> {
    let start = |reading: &Reading| {
        (
            reading.sighting.call.span.start,
            reading.sighting.call.span.end,
        )
    };
    let called: BTreeSet<_> = readings
        .iter()
        .filter(|reading| reading.sighting.is_through_call)
        .map(start)
        .collect();
    readings
        .retain(|reading| reading.sighting.is_through_call || !called.contains(&start(reading)));
    let mut seen = BTreeSet::new();
    readings.retain(|reading| {
        let delays = reading.delays.as_ref().map(|delays| &delays.policy);
        seen.insert((
            start(reading),
            format!("{:?}", (&reading.options, delays, &reading.doubts)),
        ))
    });
    readings
}

/// A field stays once it is filled in, and so does one that only came up after that.
fn keep_asks(entries: &mut [Entry], unaided: &[Entry], given: &BTreeMap<String, Option<String>>) {
    let is_first_ask = |name: &String| unaided.iter().any(|entry| entry.asks.contains(name));
    for entry in entries {
        let same = unaided
            .iter()
            .filter(|other| (other.line, other.kind) == (entry.line, entry.kind));
        let mut asks: Vec<String> = same.flat_map(|other| other.asks.clone()).collect();
        if !asks.is_empty() {
            asks.extend(given.keys().filter(|name| !is_first_ask(name)).cloned());
        }
        asks.append(&mut entry.asks);
        entry.asks = without_repeats(asks);
    }
}

fn without_repeats(mut names: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

impl Entry {
    fn new(
        owner: &[String],
        line: u32,
        kind: &'static str,
        read: Result<Read, Vec<Doubt>>,
    ) -> Self {
        let missing = read
            .as_ref()
            .err()
            .into_iter()
            .flatten()
            .flat_map(|doubt| match doubt {
                Doubt::Missing(names) => names.iter().map(|name| name.to_string()).collect(),
                Doubt::Unclear(..) => Vec::new(),
            });
        Self {
            owner: owner.to_vec(),
            line,
            kind,
            condition: None,
            asks: without_repeats(missing.collect()),
            read,
            assumptions: Vec::new(),
            lines: BTreeSet::new(),
            slips: Vec::new(),
            remarks: Vec::new(),
            mentioned: Vec::new(),
            timeout_line: None,
        }
    }

    fn of_loop(stepped: &Stepped, program: &Program) -> Vec<Self> {
        let entry = |read| Self::new(&stepped.owner, stepped.span.line, LOOP, read);
        let paths = match &stepped.outcome {
            Outcome::Retries(paths) => paths,
            Outcome::Doubts(doubts) => return vec![entry(Err(doubts.clone()))],
            Outcome::LookAlike(_) => return Vec::new(),
        };
        let mentions = |words: &[&str]| line_mentioning(program, stepped.span, words);
        let retry_after = mentions(&["retry-after", "retry_after", "retryafter"]).map(|line| {
            format!(
                "Line {line} reads a Retry-After. This is the schedule when the server sends none."
            )
        });
        let of_path = |path: &Path| Self {
            condition: path.condition.clone(),
            lines: path.lines.clone(),
            slips: path.slips.clone(),
            remarks: path
                .remarks
                .iter()
                .cloned()
                .chain(retry_after.clone())
                .collect(),
            timeout_line: mentions(&[
                "timeout=",
                "timeout =",
                "timeout:",
                "timeout(",
                "withtimeout",
                "abortcontroller",
            ]),
            ..entry(Ok(Read::Generic(path.policy.clone())))
        };
        paths.iter().map(of_path).collect()
    }

    fn of_library(reading: Reading) -> Self {
        let Reading {
            library,
            name,
            sighting,
            options,
            delays,
            lines,
            mut remarks,
            condition,
            mentioned,
            doubts,
        } = reading;
        let read = match (library, delays) {
            _ if !doubts.is_empty() => Err(doubts),
            (Some(library), None) => Ok(Read::Library(library, options)),
            (Some(library), Some(delays)) => {
                let text_of = |option: &str| {
                    Some(options.iter().find(|(name, _)| *name == option)?.1.as_str())
                };
                let why = match delays.lines.iter().next() {
                    _ if delays.policy == Policy::constant(0.0) => "It has no backoff",
                    Some(_) => "The waits are the code’s own",
                    None => "The library’s fields on this page cannot hold this policy",
                };
                remarks.push(format!("{why}, so this opens as Generic, without the attempt timeout or any other rule of {name}."));
                match library.read(&text_of, Situation::default()).checked() {
                    Ok(configured) => Ok(Read::Generic(with_ending_of(
                        &configured.policy,
                        delays.policy,
                    ))),
                    Err(error) => Err(vec![Doubt::Unclear(
                        sighting.call.span.line,
                        error.to_string(),
                    )]),
                }
            }
            (None, Some(delays)) => Ok(Read::Generic(delays.policy)),
            (None, None) => Err(vec![Doubt::Unclear(
                sighting.call.span.line,
                "Its waits cannot be worked out.".into(),
            )]),
        };
        Self {
            lines,
            condition: condition.map(String::from),
            remarks,
            mentioned,
            ..Self::new(&sighting.owner, sighting.call.span.line, name, read)
        }
    }

    fn of_delay_function(
        DelayFunction {
            span,
            owner,
            delays,
            assumptions,
        }: DelayFunction,
    ) -> Self {
        let lines = delays
            .iter()
            .flat_map(|delays| delays.lines.iter())
            .collect();
        let read = delays
            .map(|delays| Read::Delays(delays.policy))
            .map_err(|doubt| vec![doubt]);
        Self {
            lines,
            assumptions,
            ..Self::new(&owner, span.line, DELAY_FUNCTION, read)
        }
    }
}

/// The code's own waits, under whichever of its own count and the library's comes first.
fn with_ending_of(library: &Policy, own: Policy) -> Policy {
    Policy {
        retries: [own.retries, library.retries].into_iter().flatten().min(),
        time_limit: own.time_limit.or(library.time_limit),
        ..own
    }
}

fn line_mentioning(program: &Program, span: Span, words: &[&str]) -> Option<u32> {
    let code = program
        .text_of(span)
        .to_ascii_lowercase()
        .replace("settimeout", "")
        .replace("cleartimeout", "");
    let index = code
        .lines()
        .position(|line| words.iter().any(|word| line.contains(word)))?;
    Some(span.line + index as u32)
}
