//! Events in order of time, and then of insertion, so that a tie always falls the same way.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

pub(super) struct Events<E> {
    heap: BinaryHeap<Reverse<Entry<E>>>,
    inserted: u32,
}

struct Entry<E> {
    /// Times are never negative, so their bits sort as they do.
    time: u64,
    order: u32,
    event: E,
}

impl<E> Events<E> {
    pub(super) fn new() -> Self {
        Self {
            heap: BinaryHeap::new(),
            inserted: 0,
        }
    }

    pub(super) fn add(&mut self, time: f64, event: E) {
        self.inserted += 1;
        self.heap.push(Reverse(Entry {
            time: time.to_bits(),
            order: self.inserted,
            event,
        }));
    }

    pub(super) fn next(&mut self) -> Option<(f64, E)> {
        self.heap
            .pop()
            .map(|Reverse(entry)| (f64::from_bits(entry.time), entry.event))
    }

    pub(super) fn len(&self) -> usize {
        self.heap.len()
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
