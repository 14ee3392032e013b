//! Counts what happens in a run, for its timeline and its ledger.

use crate::core::fleet::ledger::Ledger;
use crate::core::fleet::{Outcome, Setup, Stop, Timeline};

#[derive(Clone)]
pub(super) struct Recorder {
    pub outcome: Outcome,
    bin: usize,
    tick: usize,
    /// No time before this is in a later bin or tick.
    next_edge: f64,
    backlog: u32,
}

/// The tick in which a request arrived.
#[derive(Clone, Copy)]
pub(super) struct Birth(u32);

impl Recorder {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            outcome: Outcome {
                timeline: Timeline {
                    stands_for: setup.share.one_in,
                    ..Timeline::new(setup.duration, setup.bin)
                },
                ledger: Ledger::new(setup),
                ..Outcome::default()
            },
            bin: 0,
            tick: 0,
            next_edge: 0.0,
            backlog: 0,
        }
    }

    /// `queue` is what has waited at the server since the last event.
    #[inline]
    pub(super) fn advance_to(&mut self, time: f64, queue: usize) {
        if time >= self.next_edge {
            self.cross_edges(time, queue as u32);
        }
    }

    pub(super) fn note_request(&mut self) -> Birth {
        let Outcome { ledger, .. } = &mut self.outcome;
        ledger.ticks[self.tick].requests += 1;
        self.backlog += u32::from(self.tick < ledger.calm);
        self.outcome.timeline.bins[self.bin].requests += 1;
        self.outcome.requests += 1;
        Birth(self.tick as u32)
    }

    pub(super) fn note_attempt(&mut self, birth: Birth, is_retry: bool) {
        let (bin, ticks) = (
            &mut self.outcome.timeline.bins[self.bin],
            &mut self.outcome.ledger.ticks,
        );
        bin.attempts += 1;
        bin.retries += u32::from(is_retry);
        ticks[self.tick].attempts += 1;
        ticks[birth.0 as usize].own_attempts += 1;
        self.outcome.attempts += 1;
    }

    pub(super) fn note_success(&mut self, birth: Birth, now: f64) {
        let ticks = &mut self.outcome.ledger.ticks;
        ticks[self.tick].successes += 1;
        ticks[birth.0 as usize].own_successes += 1;
        self.outcome.timeline.bins[self.bin].successes += 1;
        self.outcome.successes += 1;
        self.outcome.last_success = Some(now);
        self.note_end(birth, now);
    }

    pub(super) fn note_giving_up(&mut self, birth: Birth, now: f64) {
        self.outcome.gave_up += 1;
        self.note_failure(birth, now);
    }

    /// A request whose attempt was lost, and that has no timeout. Nothing more will come of it.
    pub(super) fn note_hanging(&mut self, birth: Birth, now: f64) {
        self.outcome.hanging += 1;
        self.note_failure(birth, now);
    }

    /// A request whose caller has left, and which goes on regardless.
    pub(super) fn note_orphan(&mut self, birth: Birth) {
        self.outcome.ledger.ticks[birth.0 as usize].own_orphans += 1;
        self.outcome.orphans += 1;
        self.backlog += u32::from(self.is_from_before_calm(birth));
    }

    pub(super) fn note_orphan_ended(&mut self, birth: Birth, now: f64) {
        self.outcome.ledger.ticks[birth.0 as usize].own_orphans -= 1;
        self.outcome.orphans -= 1;
        self.backlog -= u32::from(self.is_from_before_calm(birth));
        self.outcome.last_activity = now;
    }

    pub(super) fn note_empty_queue(&mut self) {
        self.outcome.ledger.ticks[self.tick].emptied = true;
    }

    pub(super) fn finish(mut self, end: f64, queue: usize, stop: Option<Stop>) -> Outcome {
        self.cross_edges(end, queue as u32);
        self.close_tick(queue as u32);
        let mut outcome = self.outcome;
        outcome.timeline.bins[self.bin].queue = queue as u32;
        // The bin that a stop cuts short would show a fall that never was.
        let bins = if stop.is_some() {
            self.bin.max(1)
        } else {
            self.bin + 1
        };
        outcome.timeline.bins.truncate(bins);
        outcome.timeline.length = end;
        outcome.ledger.ticks.truncate(self.tick + 1);
        Outcome { stop, ..outcome }
    }

    fn note_failure(&mut self, birth: Birth, now: f64) {
        let ticks = &mut self.outcome.ledger.ticks;
        ticks[self.tick].failures += 1;
        ticks[birth.0 as usize].own_failures += 1;
        self.note_end(birth, now);
    }

    fn note_end(&mut self, birth: Birth, now: f64) {
        self.backlog -= u32::from(self.is_from_before_calm(birth));
        (self.outcome.last_end, self.outcome.last_activity) = (now, now);
    }

    fn is_from_before_calm(&self, birth: Birth) -> bool {
        (birth.0 as usize) < self.outcome.ledger.calm
    }

    fn cross_edges(&mut self, time: f64, queue: u32) {
        while self.bin < self.outcome.timeline.index_at(time) {
            self.outcome.timeline.bins[self.bin].queue = queue;
            self.bin += 1;
        }
        while self.tick < self.outcome.ledger.index_at(time) {
            self.close_tick(queue);
            self.tick += 1;
        }
        // A little early, since `index_at` allows for rounding.
        let edge = |index: usize, width: f64| (index as f64 + 1.0 - 1e-6) * width;
        self.next_edge = edge(self.bin, self.outcome.timeline.width)
            .min(edge(self.tick, self.outcome.ledger.width));
    }

    fn close_tick(&mut self, queue: u32) {
        let tick = &mut self.outcome.ledger.ticks[self.tick];
        (tick.queue, tick.backlog) = (queue, self.backlog);
        tick.orphans = self.outcome.orphans as u32;
        tick.emptied |= queue == 0;
    }
}
