//! What a run gives.

use super::ledger::Ledger;
use crate::core::float::snap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bin {
    /// New requests.
    pub requests: u32,
    /// Attempts sent to the server.
    pub attempts: u32,
    /// Requests that got their answer in time.
    pub successes: u32,
    /// What waits at the server at the bin's end.
    pub queue: u32,
    /// Those attempts that were not their request's first.
    pub retries: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub width: f64,
    pub bins: Vec<Bin>,
    pub length: f64,
    /// Each count stands for so many times as much.
    pub stands_for: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub timeline: Timeline,
    pub(super) ledger: Ledger,
    pub requests: u64,
    pub attempts: u64,
    pub successes: u64,
    pub gave_up: u64,
    /// Attempts that timed out, under a policy that does not retry those.
    pub final_timeouts: u64,
    /// Requests still under way when the run ended.
    pub unfinished: u64,
    /// Those of them that wait for ever, with no timeout, on an attempt that was lost.
    pub hanging: u64,
    /// Requests of lower layers that were still going on then, though their callers had left.
    pub orphans: u64,
    pub last_success: Option<f64>,
    /// When the last request ended, in any way.
    pub last_end: f64,
    /// The same, or when the last such orphan did.
    pub last_activity: f64,
    pub instances: u64,
    pub instances_tripped: u64,
    pub events: u64,
    /// Set if the run ended early. The timeline then stops there too.
    pub stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub time: f64,
    pub limit: Limit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Events,
    Memory,
    /// Clients are refused at once and retry at once, for ever, so no time passes.
    Standstill,
    /// The server has collapsed, and nothing can free it.
    Collapse,
}

impl Timeline {
    pub fn new(duration: f64, width: f64) -> Self {
        Self {
            width,
            length: duration,
            stands_for: 1,
            bins: vec![Bin::default(); snap(duration / width).ceil().max(1.0) as usize],
        }
    }

    /// The index of the bin that holds this time. An event on an edge belongs to the later bin.
    pub fn index_at(&self, time: f64) -> usize {
        ((time / self.width + 1e-9) as usize).min(self.bins.len() - 1)
    }

    /// Without a last one that the run covers only in part, unless that is the only one.
    pub fn whole_bins(&self) -> &[Bin] {
        let whole = snap(self.length / self.width) as usize;
        &self.bins[..whole.clamp(1, self.bins.len())]
    }

    pub fn most(&self, count: fn(&Bin) -> u32) -> u32 {
        self.bins.iter().map(count).max().unwrap_or(0)
    }
}

impl Outcome {
    pub fn attempts_per_request(&self) -> f64 {
        self.attempts as f64 / self.requests.max(1) as f64
    }

    pub fn success_share(&self) -> f64 {
        self.successes as f64 / self.requests.max(1) as f64
    }
}
