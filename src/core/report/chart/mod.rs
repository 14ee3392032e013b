//! A chart as data. [`Drawing`] turns it into geometry.

mod drawing;
mod scale;

use serde::{Deserialize, Serialize};

pub use drawing::{Drawing, Frame, Paint, PlacedMark, Stroke, VIEW_BOX};
pub use scale::{Scale, Tick};

use crate::core::schedule::Span;
use crate::core::text::readable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub label: String,
    pub unit: Unit,
    pub log: bool,
    /// It runs at least this far, so that several charts can share a scale.
    pub reach: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    /// 1st, 2nd, 3rd: there is nothing between them, and no 0.
    Ordinal,
    Number,
    Duration,
    Chance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub label: String,
    pub shape: Shape,
    /// Picks a colour and a dash pattern together, so that colour never stands alone.
    pub ink: u8,
    /// In ascending `x`.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A line through the means, in a band from the least to the most.
    Line,
    /// A dot at each mean, on a bar from the least to the most.
    Ranges,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub min: f64,
    pub mean: f64,
    pub max: f64,
}

/// A labelled level across the chart, or a stretch of the x axis, which may have no width.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub label: String,
    pub is_level: bool,
    pub from: f64,
    pub to: f64,
}

impl Chart {
    /// The places on the x axis that have values to read out.
    pub fn stops(&self) -> Vec<f64> {
        let longest = self.series.iter().max_by_key(|series| series.points.len());
        longest.map_or(Vec::new(), |series| {
            series.points.iter().map(|point| point.x).collect()
        })
    }

    /// The values of every series at one of the [`Chart::stops`].
    pub fn readout(&self, x: f64) -> String {
        let value = |series: &Series| {
            let point = series.points.iter().find(|point| point.x == x)?;
            let [min, mean, max] = [point.min, point.mean, point.max].map(|y| self.y.unit.read(y));
            Some(if min == max {
                format!("{}: {mean}", series.label)
            } else {
                format!("{}: {min} to {max}, mean {mean}", series.label)
            })
        };
        let place = format!("{} {}", self.x.label, self.x.unit.read(x));
        let parts: Vec<String> = [place]
            .into_iter()
            .chain(self.series.iter().filter_map(value))
            .collect();
        parts.join(" · ")
    }
}

impl Axis {
    pub fn linear(label: &str, unit: Unit) -> Self {
        Self {
            label: label.into(),
            unit,
            log: false,
            reach: 0.0,
        }
    }

    pub fn caption(&self) -> String {
        format!(
            "{}{}",
            self.label,
            if self.log { " (log scale)" } else { "" }
        )
    }
}

impl Unit {
    fn read(self, value: f64) -> String {
        match self {
            Self::Ordinal => readable::count(value as u64),
            Self::Number => readable::large(value, 4),
            Self::Duration => readable::duration(value),
            Self::Chance => readable::chance(value),
        }
    }
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self::spanning(x, Span::exactly(y))
    }

    pub fn spanning(x: f64, Span { min, mean, max }: Span) -> Self {
        Self { x, min, mean, max }
    }
}

impl Mark {
    pub fn level(label: String, y: f64) -> Self {
        Self {
            label,
            is_level: true,
            from: y,
            to: y,
        }
    }

    pub fn stretch(label: String, from: f64, to: f64) -> Self {
        Self {
            label,
            is_level: false,
            from,
            to,
        }
    }
}
