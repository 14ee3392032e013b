//! The attempt timeout for a count of retries and the time that their waits take.

use std::collections::BTreeMap;

use super::Problem;
use super::round::ROUND;
use crate::core::analysis::change::tidied_down;
use crate::core::analysis::outcome;
use crate::core::float::at_most;
use crate::core::policy::Policy;

/// In times the p99: the usual timeout, and the longest that is used to save a retry.
pub(super) const USUAL: f64 = 2.0;
pub(super) const LONGEST: f64 = 10.0;

pub(super) enum Timeout {
    /// With whether it is round.
    Of(f64, bool),
    /// Too many requests fail, whatever timeout fits.
    NeedsMoreRetries,
    /// Not even the typical call fits, and more retries would only leave less room.
    NoRoom,
}

/// For policies that differ only in their waits.
pub(super) struct Timeouts<'a> {
    problem: &'a Problem,
    /// Says which failures are retried.
    policy: Policy,
    /// The share of requests that fail, by the retries and the timeout's bits.
    known: BTreeMap<(u32, u64), f64>,
}

impl<'a> Timeouts<'a> {
    pub fn new(problem: &'a Problem, policy: &Policy) -> Self {
        Self {
            problem,
            policy: policy.clone(),
            known: BTreeMap::new(),
        }
    }

    pub fn pick(&mut self, retries: u32, longest_total: f64) -> Timeout {
        let Problem { call, needs } = *self.problem;
        let left = needs
            .deadline
            .map_or(f64::INFINITY, |deadline| deadline - longest_total);
        let room = (left / f64::from(retries + 1)).min(ROUND.up(LONGEST * call.p99));
        if !at_most(call.latency, room) {
            return Timeout::NoRoom;
        }
        // The user's own figures count as round.
        let own = [call.latency, call.p99]
            .into_iter()
            .filter(|&own| at_most(own, room) && own > ROUND.down(room));
        let usual = own
            .fold(ROUND.down(room), f64::max)
            .min(ROUND.up(USUAL * call.p99));
        let longer = ROUND
            .between(usual, room)
            .iter()
            .map(|&seconds| (seconds, true));
        if !self.is_enough(retries, ROUND.up(room)) {
            return Timeout::NeedsMoreRetries;
        }
        let mut all = [(usual, true)]
            .into_iter()
            .chain(longer)
            .chain(std::iter::once_with(|| (tidied_down(room), false)));
        all.find(|&(seconds, _)| self.is_enough(retries, seconds))
            .map_or(Timeout::NeedsMoreRetries, |(seconds, is_round)| {
                Timeout::Of(seconds, is_round)
            })
    }

    fn is_enough(&mut self, retries: u32, timeout: f64) -> bool {
        let most = self.problem.needs.failure_rate;
        most.is_none_or(|most| at_most(self.failing(retries, timeout), most))
    }

    /// The share of requests that run out of retries.
    pub fn failing(&mut self, retries: u32, timeout: f64) -> f64 {
        *self
            .known
            .entry((retries, timeout.to_bits()))
            .or_insert_with(|| {
                let counted = |policy: &Policy| Policy {
                    retries: Some(policy.retries.map_or(retries, |own| own.min(retries))),
                    timeout: Some(timeout),
                    time_limit: None,
                    ..policy.clone()
                };
                let policy = Policy {
                    unasked: self.policy.unasked.as_deref().map(counted).map(Box::new),
                    ..counted(&self.policy)
                };
                outcome::p_failure(&policy, &self.problem.call, None).unwrap_or(1.0)
            })
    }
}
