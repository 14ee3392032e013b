//! Rows of marks along one axis, already placed: a timeline, or a fan-out.

use serde::{Deserialize, Serialize};

use super::chart::{Frame, Tick};

const TOO_CLOSE_TO_SEE: f64 = 0.0005;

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
    /// It is a thin line from 0 to here, with solid blocks on it. All places run from 0 to 1.
    end: f64,
    blocks: Vec<(f64, f64)>,
}

impl Lane {
    pub fn new(label: String, end: f64, blocks: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut blocks: Vec<(f64, f64)> = blocks.collect();
        blocks.dedup_by(|a, b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < TOO_CLOSE_TO_SEE);
        Self { label, end, blocks }
    }

    /// SVG paths of the line, and of the blocks.
    pub fn paths(&self, frame: Frame) -> (String, String) {
        let outline = |&(from, to): &(f64, f64)| {
            frame.path(&[(from, 0.0), (from, 1.0), (to, 1.0), (to, 0.0), (from, 0.0)])
        };
        (
            frame.path(&[(0.0, 0.5), (self.end, 0.5)]),
            self.blocks.iter().map(outline).collect(),
        )
    }
}
