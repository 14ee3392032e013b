//! Events in order of time, and then of insertion, so that a tie always falls the same way.
//!
//! The run is cut into slots, and an event is only appended to its slot. A slot is sorted when its
//! turn comes. One heap of a million events would spend its time on cache misses.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

const REQUESTS_PER_SLOT: f64 = 32.0;
const MOST_SLOTS: usize = 65_536;

pub(super) struct Events<E> {
    end: f64,
    slots_per_second: f64,
    slots: Vec<Vec<Entry<E>>>,
    /// The slot whose turn it is, and its events, latest first.
    slot: usize,
    due: Vec<Entry<E>>,
    /// Those that were added to it after it was sorted.
    added: BinaryHeap<Reverse<Entry<E>>>,
    inserted: u32,
    len: usize,
}

struct Entry<E> {
    /// Times are never negative, so their bits sort as they do.
    time: u64,
    order: u32,
    event: E,
}

impl<E> Events<E> {
    /// Events at or after `end` never happen. The expected `requests` decide how fine the slots are.
    pub(super) fn until(end: f64, requests: f64) -> Self {
        let count = ((requests / REQUESTS_PER_SLOT) as usize).clamp(1, MOST_SLOTS);
        let slots = (0..=count).map(|_| Vec::new()).collect();
        Self {
            end,
            slots_per_second: count as f64 / end,
            slots,
            slot: 0,
            due: Vec::new(),
            added: BinaryHeap::new(),
            inserted: 0,
            len: 0,
        }
    }

    /// `time` is not before that of the last event taken.
    pub(super) fn add(&mut self, time: f64, event: E) {
        if time < self.end {
            (self.inserted, self.len) = (self.inserted + 1, self.len + 1);
            let entry = Entry {
                time: time.to_bits(),
                order: self.inserted,
                event,
            };
            match (time * self.slots_per_second) as usize {
                slot if slot == self.slot => self.added.push(Reverse(entry)),
                slot => self.slots[slot].push(entry),
            }
        }
    }

    pub(super) fn next(&mut self) -> Option<(f64, E)> {
        self.len = self.len.checked_sub(1)?;
        while self.due.is_empty() && self.added.is_empty() {
            self.slot += 1;
            self.due = std::mem::take(&mut self.slots[self.slot]);
            self.due.sort_unstable_by(|a, b| b.cmp(a));
        }
        let is_first =
            |entry: &mut Entry<E>| self.added.peek().is_none_or(|added| *entry < added.0);
        let entry = self
            .due
            .pop_if(is_first)
            .or_else(|| self.added.pop().map(|added| added.0))?;
        Some((f64::from_bits(entry.time), entry.event))
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }
}

impl<E> Ord for Entry<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.time, self.order).cmp(&(other.time, other.order))
    }
}

impl<E> PartialOrd for Entry<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<E> PartialEq for Entry<E> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<E> Eq for Entry<E> {}
