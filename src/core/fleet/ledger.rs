//! The counts that a verdict is read from. They are kept apart from the timeline, so that no
//! verdict depends on the width of a chart's bins.

use super::Setup;
use crate::core::float::snap;
use crate::core::text::readable::round_step;

const FEWEST_TICKS: f64 = 40.0;
const MOST_TICKS: f64 = 100_000.0;
const PARTS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ledger {
    /// A second, unless the run is very short, very long or very quiet.
    pub width: f64,
    pub ticks: Vec<Tick>,
    /// The first tick that starts after the last disturbance.
    pub calm: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tick {
    pub requests: u32,
    pub attempts: u32,
    pub successes: u32,
    pub failures: u32,
    /// What waits at the server at the tick's end.
    pub queue: u32,
    /// The requests from before the calm that are still open at the tick's end.
    pub backlog: u32,
    /// The requests of lower layers that go on at the tick's end, though their callers have left.
    pub orphans: u32,
    /// Whether at some moment nothing waited at the server.
    pub emptied: bool,
    /// What became of the requests that arrived in this tick, whenever it happened.
    pub own_attempts: u32,
    pub own_successes: u32,
    pub own_failures: u32,
    /// What lower layers still have open of them, after their callers left.
    pub own_orphans: u32,
}

/// Some ticks in a row.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a>(pub &'a [Tick]);

/// What a verdict quotes from a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    /// Of the requests that are compared between runs: the share that succeed, and the attempts
    /// that each makes.
    pub success: f64,
    pub cost: f64,
    /// Attempts a second, at the end of the run.
    pub offered: f64,
    /// The share of the requests that arrived at the end of the run that have succeeded so far.
    pub new_success: f64,
    /// What waits at the server when the run ends.
    pub queue: f64,
}

impl Ledger {
    pub(super) fn new(setup: &Setup) -> Self {
        let duration = setup.duration;
        let wanted = (0.1 / setup.final_load()).max(1.0);
        let width = round_step(wanted.clamp(duration / MOST_TICKS, duration / FEWEST_TICKS));
        Self {
            width,
            ticks: vec![Tick::default(); snap(duration / width) as usize + 1],
            calm: snap(setup.calm_from().unwrap_or(0.0) / width).ceil() as usize,
        }
    }

    pub(super) fn index_at(&self, time: f64) -> usize {
        ((time / self.width + 1e-9) as usize).min(self.ticks.len() - 1)
    }

    /// The ticks since the calm, without the last, which was only partly run.
    pub(super) fn after_calm(&self) -> Stretch<'_> {
        let whole = &self.ticks[..self.ticks.len() - 1];
        Stretch(whole.get(self.calm..).unwrap_or_default())
    }

    /// The ticks up to so many after the calm.
    pub(super) fn up_to(&self, after_calm: usize) -> Stretch<'_> {
        Stretch(&self.ticks[..self.calm.saturating_add(after_calm).min(self.ticks.len())])
    }

    /// Requests are compared if they arrived before `compared_until`.
    pub(super) fn figures(&self, compared_until: f64) -> Figures {
        let compared = Stretch(&self.ticks[..=self.index_at(compared_until - self.width / 2.0)]);
        let recent = match self.after_calm() {
            Stretch([]) => Stretch(&self.ticks),
            after => after,
        };
        let end = recent.last(recent.len().div_ceil(4));
        Figures {
            success: compared.per_request(|tick| tick.own_successes),
            cost: compared.per_request(|tick| tick.own_attempts),
            offered: end.sum(|tick| tick.attempts) / (end.len() as f64 * self.width),
            new_success: end.per_request(|tick| tick.own_successes),
            queue: Stretch(&self.ticks).final_queue(),
        }
    }
}

impl Stretch<'_> {
    pub(super) fn len(self) -> usize {
        self.0.len()
    }

    pub(super) fn last(self, count: usize) -> Self {
        Self(&self.0[self.len() - count..])
    }

    pub(super) fn halves(self) -> [Self; 2] {
        let (first, second) = self.0.split_at(self.len() / 2);
        [Self(first), Self(second)]
    }

    pub(super) fn sum(self, count: fn(&Tick) -> u32) -> f64 {
        self.0.iter().map(|tick| f64::from(count(tick))).sum()
    }

    pub(super) fn requests(self) -> f64 {
        self.sum(|tick| tick.requests)
    }

    pub(super) fn per_request(self, count: fn(&Tick) -> u32) -> f64 {
        self.sum(count) / self.requests().max(1.0)
    }

    /// The standard error of [`Self::per_request`]. It is taken from how the stretch's parts
    /// differ, since troubles come in bunches and requests are not independent.
    pub(super) fn error(self, count: fn(&Tick) -> u32) -> f64 {
        let mean = self.per_request(count);
        let parts = self.0.chunks(self.len().div_ceil(PARTS).max(1)).map(Self);
        let misses = parts.map(|part| part.sum(count) - mean * part.requests());
        misses.map(|miss| miss * miss).sum::<f64>().sqrt() / self.requests().max(1.0)
    }

    /// The requests that arrived in it and had not ended by the end of the run.
    pub(super) fn still_open(self) -> f64 {
        self.requests() - self.sum(|tick| tick.own_successes + tick.own_failures)
            + self.sum(|tick| tick.own_orphans)
    }

    pub(super) fn emptied(self) -> bool {
        self.0.iter().any(|tick| tick.emptied)
    }

    /// By how much the number of open requests rose during it.
    pub(super) fn growth_of_open(self) -> f64 {
        self.requests() - self.sum(|tick| tick.successes + tick.failures)
    }

    /// By how much open requests and queued attempts rose together.
    pub(super) fn growth(self) -> f64 {
        let first_queue = self.0.first().map_or(0.0, |tick| tick.queue.into());
        self.growth_of_open() + self.final_queue() - first_queue
    }

    pub(super) fn growth_of_orphans(self) -> f64 {
        let [first, last] = [self.0.first(), self.0.last()]
            .map(|tick| tick.map_or(0.0, |tick| tick.orphans.into()));
        last - first
    }

    /// A change in [`Self::growth`] that is too large to be chance.
    pub(super) fn clear_change(self) -> f64 {
        3.0 * self.requests().sqrt()
    }

    fn final_queue(self) -> f64 {
        self.0.last().map_or(0.0, |tick| tick.queue.into())
    }
}
