//! The total wait of a policy, one retry after another, whichever failures bring a Retry-After.

use super::shortfall;
use crate::core::policy::{Policy, Waits};
use crate::core::schedule::{Row, Rows, Span};

#[derive(Clone, Copy, Default)]
pub(super) struct SoFar {
    pub min: f64,
    pub max: f64,
    /// Where no failure has brought a Retry-After.
    pub max_if_unasked: f64,
}

pub(super) struct Totals<'a> {
    policy: &'a Policy,
    rows: Rows<'a>,
    with_header: Option<Waits<'a>>,
    waits: Vec<Span>,
    /// The total before each attempt.
    so_far: Vec<SoFar>,
    /// The most that Retry-Afters can have added to the total, and taken from it.
    added: f64,
    taken: f64,
    pub last: Option<Row>,
}

impl<'a> Totals<'a> {
    /// `policy` is for failures that bring no Retry-After, and `asked` for those that do.
    pub fn new(policy: &'a Policy, asked: Option<&'a Policy>) -> Self {
        Self {
            policy,
            rows: Rows::without_means(policy),
            with_header: asked.map(Policy::waits),
            waits: Vec::new(),
            so_far: vec![SoFar::default()],
            added: 0.0,
            taken: 0.0,
            last: None,
        }
    }

    pub fn add_retry(&mut self) -> Option<Row> {
        let row = self.rows.next()?;
        if let Some(asked) = self.with_header.as_mut().and_then(Iterator::next) {
            self.added += (asked.max() - row.wait.max).max(0.0);
            self.taken += (row.wait.min - asked.min()).max(0.0);
        }
        self.waits.push(row.wait);
        self.last = Some(row);
        self.so_far.push(SoFar {
            min: self.shortest(),
            max: self.longest(),
            max_if_unasked: row.total.max,
        });
        self.last
    }

    pub fn so_far(&self) -> &[SoFar] {
        &self.so_far
    }

    pub fn shortest(&self) -> f64 {
        self.last.map_or(0.0, |row| row.total.min - self.taken)
    }

    pub fn longest(&self) -> f64 {
        self.last.map_or(0.0, |row| row.total.max + self.added)
    }

    /// The longest that it sleeps after its last attempt, if it gives up here.
    pub fn last_sleep(&self) -> f64 {
        let next = self
            .policy
            .sleeps_after_last
            .then(|| self.policy.waits().nth(self.waits.len()));
        next.flatten().map_or(0.0, |wait| wait.max())
    }

    /// Roughly the chance that the total is under this, where that is quick to tell.
    pub fn chance_under(&self, seconds: f64) -> Option<f64> {
        let is_plain = self.policy.jitter.is_independent() && self.taken == 0.0;
        is_plain.then(|| shortfall::chance(&self.waits, seconds))
    }
}
