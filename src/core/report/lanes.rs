//! Rows of marks along one axis, already placed: a timeline, or a fan-out.

use serde::{Deserialize, Serialize};

use super::chart::Tick;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lanes {
    pub title: String,
    /// What the two kinds of mark stand for.
    pub key: String,
    pub lanes: Vec<Lane>,
    pub ticks: Vec<Tick>,
    /// A line down through all lanes.
    pub limit: Option<Tick>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// Says in words what the lane shows.
    pub label: String,
    /// SVG paths in [`super::chart::VIEW_BOX`]: the thin line, and the solid blocks on it.
    pub line: String,
    pub blocks: String,
}

impl Lane {
    /// A line from 0 to `end`, with `blocks` on it. All places run from 0 to 1.
    pub fn new(label: String, end: f64, blocks: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut outlines: Vec<String> = blocks
            .map(|(from, to)| {
                super::chart::path([(from, 0.0), (from, 1.0), (to, 1.0), (to, 0.0), (from, 0.0)])
            })
            .collect();
        outlines.dedup();
        Self {
            label,
            line: super::chart::path([(0.0, 0.5), (end, 0.5)]),
            blocks: outlines.concat(),
        }
    }
}
