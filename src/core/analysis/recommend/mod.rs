//! Finds a policy that meets every need, and is as near as it can be to what an engineer would write.
//!
//! A quick search ranks policies made of round numbers. The best of them are then checked by the very
//! functions behind the Deadline tab. `docs/recommend.md` has the order of preference.

mod conflict;
mod cut_off;
mod list;
mod pass;
pub mod round;
mod search;
mod shortfall;
mod taste;
mod timeout;
mod totals;

pub use conflict::{Conflict, Need, cuts_timeout, deadline_for_p99};
pub use taste::{Concessions, MANY_RETRIES, is_little_jitter, jitter_of};

use super::missing_header::is_needed_to_outlast;
use super::outcome::{self, Call};
use super::overrun::is_sure_to_fit;
use super::{Outage, deadline, outage};
use crate::core::float::at_most;
use crate::core::policy::{Overrun, Policy};
use crate::core::schedule::Bounds;
use search::{Draft, Search};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Needs {
    pub deadline: Option<f64>,
    pub outage: Option<Outage>,
    /// The share of requests that may fail in the end.
    pub failure_rate: Option<f64>,
    pub most_attempts: Option<u32>,
}

/// The policies that can be set: those of the generic form, or of one library.
pub trait Space {
    /// All that it takes to put one of them in the form.
    type Settings: Clone;

    /// The kinds of curve and jitter on offer, with the least jitter last.
    fn styles(&self) -> Vec<Style>;
    /// The policy with these waits and as many retries as it can have, up to `most`.
    fn with_waits(&self, curve: &Shape, most: u32) -> Option<Policy>;
    /// Whether it has a time limit that could keep the deadline.
    fn has_time_limit(&self) -> bool;
    /// The ways to set all of this, the best first. Each is checked, and need not be exact.
    fn proposals(
        &self,
        waits: &Waits,
        retries: u32,
        timeout: f64,
        needs: &Needs,
    ) -> Vec<(Policy, Self::Settings)>;
}

/// Which numbers of a kind of curve can be chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub has_first: bool,
    pub has_factor: bool,
    pub has_cap: bool,
    /// If not, a time limit ends the retrying, and any waits that reach the outage's end will do.
    pub has_count: bool,
    /// Whether its jitter is a set number of seconds, and so counts for less as the waits grow.
    pub jitter_fades: bool,
    pub fewest_retries: u32,
}

/// A number that its style does not have is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// An index into [`Space::styles`].
    pub style: usize,
    pub first: f64,
    pub factor: f64,
    /// With none, the cap is as far out of the way as it can be.
    pub cap: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Waits {
    Curve(Shape),
    List(Vec<f64>),
}

#[derive(Clone, Debug)]
pub struct Recommendation<S> {
    pub policy: Policy,
    pub settings: S,
    pub waits: Waits,
    pub concessions: Concessions,
}

impl<S> Recommendation<S> {
    /// Whether its time limit can end a client that its count would let go on.
    pub fn relies_on_limit(&self) -> bool {
        let unlimited = Policy {
            time_limit: None,
            ..self.policy.clone()
        };
        self.policy.time_limit.is_some()
            && !at_most(
                deadline::worst_elapsed(&unlimited).min(f64::MAX),
                deadline::worst_elapsed(&self.policy),
            )
    }
}

type Found<S> = (Draft, Recommendation<<S as Space>::Settings>);

/// A call, and what is needed of the policy for it.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub call: Call,
    pub needs: Needs,
}

impl Problem {
    /// Whether the policy meets this need, as the page's verdicts have it. One that is not set is met.
    pub fn is_met(&self, need: Need, policy: &Policy) -> bool {
        let Needs {
            deadline,
            outage,
            failure_rate,
            most_attempts,
        } = self.needs;
        match need {
            // No setting makes a queue start on time, so there "fits" keeps its condition.
            Need::Deadline => {
                deadline.is_none_or(
                    |limit| match policy.overruns().any(Overrun::is_of_timeout) {
                        true => is_sure_to_fit(policy, limit),
                        false => deadline::is_met(policy, limit),
                    },
                )
            }
            Need::Outage => outage.is_none_or(
                |Outage {
                     seconds,
                     wanted_chance,
                 }| {
                    outage::is_met(policy, seconds, wanted_chance)
                        && !is_needed_to_outlast(policy, seconds, wanted_chance)
                },
            ),
            Need::FailureRate => failure_rate.is_none_or(|most| {
                outcome::p_failure(policy, &self.call, deadline)
                    .is_some_and(|share| at_most(share, most))
            }),
            Need::Attempts => most_attempts.is_none_or(|most| {
                let retries = |policy: &Policy| Bounds::of(policy).most_retries.unwrap_or(u64::MAX);
                policy
                    .without_retry_after()
                    .iter()
                    .chain([policy])
                    .all(|policy| retries(policy) < u64::from(most))
            }),
        }
    }

    pub fn is_all_met(&self, policy: &Policy) -> bool {
        Need::ALL.iter().all(|&need| self.is_met(need, policy))
    }

    /// The best policy with a curve of waits, and then up to two that make another trade.
    pub fn curves<S: Space>(&self, space: &S) -> Vec<Recommendation<S::Settings>> {
        // With nothing that calls for retries, one still covers a lone failure.
        let wants_one = self.needs.outage.is_none() && self.needs.failure_rate.is_none();
        let with_one = || {
            self.best(
                space,
                Search::from(1).such_that(&|draft| !draft.concessions.short_timeout),
            )
        };
        let Some((draft, best)) = wants_one
            .then(with_one)
            .flatten()
            .or_else(|| self.best(space, Search::from(0)))
        else {
            return Vec::new();
        };
        let (retries, own) = (draft.retries, draft.concessions);
        let is_other_trade = |other: &Draft| match own.count() {
            0 => other.retries < retries && other.concessions.count() == 0,
            _ => {
                !own.are_all_in(other.concessions)
                    && other.rank.given_up[0] <= draft.rank.given_up[0]
            }
        };
        let is_as_good = |other: &Draft| {
            other
                .rank
                .given_up
                .iter()
                .zip(draft.rank.given_up)
                .all(|(theirs, own)| *theirs <= own)
        };
        let is_dearer = |other: &Draft| retries == 0 || is_as_good(other);
        let other_trade = self.best(
            space,
            Search::from(retries.min(1)).such_that(&is_other_trade),
        );
        let is_flawless = |other: &Draft| other.concessions.count() == 0;
        let other_ending = match best.relies_on_limit() {
            true => self.best_checked(space, Search::from(0)),
            false if own.count() > 0 && retries > 0 => self.best_cut_off(
                space,
                Search::from(1).such_that(&is_flawless),
                self.call.p99,
            ),
            false => None,
        };
        let last = other_ending
            .or_else(|| self.best(space, Search::from(retries + 1).such_that(&is_dearer)));
        let mut all = vec![best];
        for (_, other) in other_trade.into_iter().chain(last) {
            if all.iter().all(|known| known.policy != other.policy) {
                all.push(other);
            }
        }
        // A search ranks by an estimate, so another can come upon a timeout that covers the p99.
        if let Some(better) = all.iter().position(|one| !one.concessions.short_timeout) {
            all.swap(0, better);
        }
        all
    }

    /// A list of round waits that covers the outage, and then one with fewer attempts.
    pub fn lists<S: Space>(&self, space: &S) -> Vec<Recommendation<S::Settings>> {
        let mut found = list::drafts(self)
            .filter_map(|draft| Some((draft.retries, self.checked(space, &draft)?)));
        let Some((retries, best)) = found.next() else {
            return Vec::new();
        };
        let shorter = found
            .find(|(own, _)| 3 * own <= 2 * retries)
            .map(|(_, list)| list);
        [best].into_iter().chain(shorter).collect()
    }

    /// A time limit comes in only where the timeout would otherwise cut off healthy calls.
    fn best<S: Space>(&self, space: &S, search: Search) -> Option<Found<S>> {
        let Some(plain) = self.best_checked(space, search) else {
            return self.best_cut_off(space, search, 0.0);
        };
        if !plain.0.concessions.short_timeout {
            return Some(plain);
        }
        let failing =
            |(_, one): &Found<S>| outcome::p_failure(&one.policy, &self.call, self.needs.deadline);
        let is_better = |found: &Found<S>| {
            !found.0.concessions.short_timeout || failing(found) < failing(&plain)
        };
        let limited = self
            .best_cut_off(space, search, plain.0.timeout)
            .filter(is_better);
        limited.or(Some(plain))
    }

    fn best_cut_off<S: Space>(
        &self,
        space: &S,
        search: Search,
        shortest_timeout: f64,
    ) -> Option<Found<S>> {
        let calls_for_retries = self.needs.outage.is_some() || self.needs.failure_rate.is_some();
        let outage = self.needs.outage.map_or(0.0, |outage| outage.seconds);
        let has_room =
            |deadline: f64| at_most(outage + self.call.latency, deadline) && space.has_time_limit();
        (calls_for_retries && self.needs.deadline.is_some_and(has_room))
            .then(|| self.best_checked(space, search.cutting_off(shortest_timeout)))?
    }

    fn best_checked<S: Space>(&self, space: &S, search: Search) -> Option<Found<S>> {
        let mut search = search;
        // The ranking can be wrong about a chance, or about what a library's style allows.
        for _ in 0..3 {
            let drafts = search.run(self, space);
            let failed = drafts.first()?.waits.clone();
            let mut checked = drafts
                .into_iter()
                .filter_map(|draft| Some((self.checked(space, &draft)?, draft)));
            if let Some((recommendation, draft)) = checked.next() {
                return Some((draft, recommendation));
            }
            search = search.after_failure_of(&failed);
        }
        None
    }

    fn checked<S: Space>(&self, space: &S, draft: &Draft) -> Option<Recommendation<S::Settings>> {
        let mut proposals = space
            .proposals(&draft.waits, draft.retries, draft.timeout, &self.needs)
            .into_iter();
        let (policy, settings) = proposals.find(|(policy, _)| self.is_all_met(policy))?;
        Some(Recommendation {
            policy,
            settings,
            waits: draft.waits.clone(),
            concessions: draft.concessions,
        })
    }
}
