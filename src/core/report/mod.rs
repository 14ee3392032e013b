//! Results in words, tables and pictures, as plain data. Every sentence on the page is made here,
//! where it can be tested without a browser; the components only lay it out.

pub mod advice;
pub mod chart;
pub mod code;
pub mod compare;
pub mod deadline;
mod deadline_lanes;
pub mod difference;
pub mod export;
pub mod fleet;
pub mod import;
pub mod json;
mod lanes;
pub mod layers;
pub mod library;
pub mod markdown;
mod max_duration;

pub mod odds;
pub mod outage;
pub mod outcome;
pub mod picture;
mod progress;
pub mod proviso;
pub mod publish;
pub mod recommend;
pub mod review;
pub mod risks;
pub mod schedule;
pub mod solve;

use serde::{Deserialize, Serialize};

pub use lanes::{Lane, Lanes};
pub use progress::{Progress, Update};

use super::code::Language;
use super::error::Error;
use super::forms::Edit;

/// One part of a report. A report leads with its answer, then a picture, then the figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Answer(Tone, Answer),
    Note(String),
    /// Labels and their values.
    Figures(Vec<(String, String)>),
    /// A caption, and rows of cells. The first row and the first column are headings.
    Table(String, Vec<Vec<String>>),
    /// A table, and for each row after the first the edits of its Apply button, if it has any.
    Choices(String, Vec<Vec<String>>, Vec<Vec<Edit>>),
    /// Text to paste, with a button that copies it.
    Code(String),
    /// Markdown for people who do not run the policy, behind a button that copies it.
    ForReaders(String),
    /// Names, each with a sentence or two.
    Reasons(Vec<(String, String)>),
    /// More columns for the table of waits: their headings, and then each row, with a tab before each cell.
    Columns(Vec<String>),
    Chart(chart::Chart),
    /// Small charts, side by side.
    Charts(Vec<chart::Chart>),
    Lanes(Lanes),
    /// A button's label, and what it does.
    Action(String, Vec<Edit>),
    /// One of several things on offer, with the label and edits of the button that takes it.
    Offer(Answer, String, Vec<Edit>),
    /// The language that pasted code was read as, and the lines to mark in it.
    Pasted(Language, Vec<u32>),
    Review(Box<review::Review>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub headline: String,
    pub detail: String,
}

/// What the page says in place of its results.
impl From<Error> for Answer {
    fn from(error: Error) -> Self {
        let (headline, detail) = match &error {
            Error::Fields(errors) => {
                let labels: Vec<&str> = errors.iter().map(|error| &*error.label).collect();
                (
                    format!("Check {}.", labels.join(", ")),
                    "The results come back as soon as every field can be read.".into(),
                )
            }
            Error::TooLarge { .. } => ("This schedule is too large.".into(), error.to_string()),
            _ => (
                "This policy cannot be worked out.".into(),
                error.to_string(),
            ),
        };
        Self { headline, detail }
    }
}

impl Block {
    pub fn answer(tone: Tone, headline: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::Answer(
            tone,
            Answer {
                headline: headline.into(),
                detail: detail.into(),
            },
        )
    }

    pub fn note(text: impl Into<String>) -> Self {
        Self::Note(text.into())
    }

    pub fn figures<'a>(figures: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        Self::Figures(
            figures
                .into_iter()
                .map(|(label, value)| (label.into(), value))
                .collect(),
        )
    }
}

impl Tone {
    pub fn of(is_good: bool) -> Self {
        if is_good { Self::Good } else { Self::Bad }
    }
}
