//! Finds the retry policies in a pasted config.
//!
//! The text is made readable as YAML ([`source`]), parsed within limits ([`tree`]), and walked for
//! maps that one of the [`formats`] knows. Only retry options come out, since configs hold secrets.

mod formats;
mod source;
mod tree;

use std::fmt;

pub use formats::LOOKED_FOR;

use super::form::Edit;
use source::Placeholders;
use tree::{Node, Value};

pub const MAX_BYTES: usize = 2 * 1024 * 1024;
pub const MAX_DEPTH: usize = 100;
/// The most values that aliases may stand for, in all.
pub const MAX_ALIASED: usize = 500_000;
/// More policies than this are counted, but not listed.
pub const MAX_LISTED: usize = 500;
/// How many times a config may be a string within another.
const MAX_EMBEDDING: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub policies: Vec<Found>,
    pub unlisted: usize,
    /// Parts of the text that were passed over, a sentence each.
    pub passed_over: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub library: &'static str,
    /// The keys and names that lead to it.
    pub path: Vec<String>,
    pub line: usize,
    /// What loads it into the page.
    pub edits: Vec<Edit>,
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    TooLarge,
    TooDeep { line: usize },
    TooManyAliased { line: usize },
    Syntax { line: usize, what: String },
}

/// One step on the way to a node.
struct Step<'a> {
    /// The key that was followed, in [`letters`](crate::core::form::letters). Empty in a list.
    key: &'a str,
    label: String,
    parent: &'a Node,
}

struct Walk {
    placeholders: Placeholders,
    findings: Findings,
    /// The path to the embedded config being walked, and the line before its first.
    outer: (Vec<String>, usize),
    embedding: usize,
}

pub fn read(text: &str) -> Result<Findings, Failure> {
    if text.len() > MAX_BYTES {
        return Err(Failure::TooLarge);
    }
    let (text, placeholders) = source::mask_placeholders(text);
    let mut walk = Walk {
        placeholders,
        findings: Findings::default(),
        outer: (Vec::new(), 0),
        embedding: 0,
    };
    walk.findings
        .passed_over
        .extend(walk.placeholders.directives_note());
    walk.documents(&text)?;
    Ok(walk.findings)
}

impl Walk {
    fn documents(&mut self, text: &str) -> Result<(), Failure> {
        for document in source::parse(text)? {
            self.visit(&document, &mut Vec::new())?;
        }
        Ok(())
    }

    fn visit<'a>(&mut self, node: &'a Node, path: &mut Vec<Step<'a>>) -> Result<(), Failure> {
        if let Some(format) = formats::recognise(node, path) {
            self.list(format, node, path);
            return Ok(());
        }
        let mut descend = |walk: &mut Self, key: &'a str, label: String, child: &'a Node| {
            path.push(Step {
                key,
                label,
                parent: node,
            });
            let outcome = walk.visit(child, path);
            path.pop();
            outcome
        };
        match &node.value {
            Value::Map(entries) => entries.iter().try_for_each(|entry| {
                descend(self, &entry.letters, short(&entry.key), &entry.node)
            }),
            Value::List(items) => items.iter().enumerate().try_for_each(|(place, item)| {
                let name = item.get("name").and_then(Node::text).map(short);
                descend(
                    self,
                    "",
                    name.unwrap_or_else(|| format!("#{}", place + 1)),
                    item,
                )
            }),
            Value::Text(text)
                if formats::is_mentioned_in(text) && self.embedding < MAX_EMBEDDING =>
            {
                self.embedded(text, node.line, path)
            }
            Value::Text(_) => Ok(()),
        }
    }

    /// A string that holds a config of its own, as in a ConfigMap.
    fn embedded(&mut self, text: &str, line: usize, path: &[Step]) -> Result<(), Failure> {
        let before = self.outer.1 + line - 1;
        let inner = (self.labels(path), before);
        let outer = std::mem::replace(&mut self.outer, inner);
        self.embedding += 1;
        let outcome = self.documents(text);
        self.embedding -= 1;
        self.outer = outer;
        match outcome {
            Err(Failure::Syntax { line, what }) => {
                if self.findings.passed_over.len() < 5 {
                    let note = format!(
                        "A string that seems to hold a config could not be read, at line {}: {what}.",
                        before + line
                    );
                    self.findings.passed_over.push(note);
                }
                Ok(())
            }
            other => other,
        }
    }

    fn list(&mut self, format: formats::Format, node: &Node, path: &[Step]) {
        if self.findings.policies.len() == MAX_LISTED {
            self.findings.unlisted += 1;
            return;
        }
        let (library, edits, remarks) = formats::extract(format, node, path, &self.placeholders);
        let found = Found {
            library,
            path: self.labels(path),
            line: self.outer.1 + node.line,
            edits,
            remarks,
        };
        self.findings.policies.push(found);
    }

    fn labels(&self, path: &[Step]) -> Vec<String> {
        let own = path
            .iter()
            .filter(|step| step.key != source::PIECE_KEY)
            .map(|step| self.placeholders.restore(&step.label));
        self.outer.0.iter().cloned().chain(own).collect()
    }
}

fn short(label: &str) -> String {
    label.chars().take(60).collect()
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str(
                "It is over the limit of 2 MB. Paste only the part with the retry policy.",
            ),
            Self::TooDeep { line } => write!(
                f,
                "At line {line} it nests deeper than the limit of {MAX_DEPTH} levels."
            ),
            Self::TooManyAliased { line } => write!(
                f,
                "At line {line} its aliases expand past the limit of 500,000 values."
            ),
            Self::Syntax { line, what } => write!(f, "Syntax error at line {line}: {what}."),
        }
    }
}

impl std::error::Error for Failure {}
