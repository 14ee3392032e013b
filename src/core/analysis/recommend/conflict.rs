//! Which needs cannot be met together, and the least change to each that ends the conflict.

use super::round::TWO_DIGITS;
use super::search::{Draft, MOST_RETRIES, Search};
use super::{Needs, Problem, Space};
use crate::core::analysis::Outage;
use crate::core::float::{at_most, first_where, significant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Attempts,
    Deadline,
    FailureRate,
    Outage,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The fewest that cannot be met together. With none, nothing can be set at all.
    pub needs: Vec<Need>,
    /// For each of those, the nearest value that ends the conflict, if any does.
    pub changes: Vec<(Need, f64)>,
    /// Whether other needs conflict too, so that no one change is enough.
    pub has_more: bool,
}

impl Need {
    /// The quickest to check comes first.
    pub const ALL: [Self; 4] = [
        Self::Attempts,
        Self::Deadline,
        Self::FailureRate,
        Self::Outage,
    ];
}

impl Needs {
    pub fn get(&self, need: Need) -> Option<f64> {
        match need {
            Need::Attempts => self.most_attempts.map(f64::from),
            Need::Deadline => self.deadline,
            Need::FailureRate => self.failure_rate,
            Need::Outage => self.outage.map(|outage| outage.seconds),
        }
    }

    fn with(mut self, need: Need, value: Option<f64>) -> Self {
        match need {
            Need::Attempts => self.most_attempts = value.map(|attempts| attempts as u32),
            Need::Deadline => self.deadline = value,
            Need::FailureRate => self.failure_rate = value,
            Need::Outage => {
                self.outage = self
                    .outage
                    .zip(value)
                    .map(|(outage, seconds)| Outage { seconds, ..outage })
            }
        }
        self
    }

    fn only(self, kept: &[Need]) -> Self {
        let others = Need::ALL.into_iter().filter(|need| !kept.contains(need));
        others.fold(self, |needs, need| needs.with(need, None))
    }

    /// The values that ask less than this need does, the nearest first.
    fn easier(&self, need: Need) -> Vec<f64> {
        let own = self.get(need).unwrap_or_default();
        match need {
            Need::Attempts => (own as u32 + 1..=MOST_RETRIES + 1).map(f64::from).collect(),
            Need::Deadline => TWO_DIGITS.between(own, f64::INFINITY).to_vec(),
            Need::Outage => TWO_DIGITS.between(0.0, own).iter().rev().copied().collect(),
            // As "1 in" a number of two digits.
            Need::FailureRate => {
                let counts = (-1..15).flat_map(|power| {
                    (10..100).map(move |digits| {
                        significant(f64::from(digits) * libm::exp10(power.into()), 2)
                    })
                });
                counts
                    .rev()
                    .map(f64::recip)
                    .filter(|&rate| own < rate && rate < 1.0)
                    .collect()
            }
        }
    }
}

impl Conflict {
    /// Whether arithmetic rules out every policy, and not only those that the search tries.
    pub fn is_certain(&self, problem: &Problem) -> bool {
        let needs = problem.needs.only(&self.needs);
        let outlives_deadline = needs
            .outage
            .zip(needs.deadline)
            .is_some_and(|(outage, deadline)| outage.seconds > deadline);
        let lacks_attempts = needs.most_attempts.is_some_and(|attempts| {
            let failing = libm::pow(problem.call.error_rate, attempts.into());
            (attempts == 1 && needs.outage.is_some())
                || needs
                    .failure_rate
                    .is_some_and(|most| !at_most(failing, most))
        });
        outlives_deadline || lacks_attempts
    }

    /// For a problem that has no recommendation.
    pub fn of(problem: &Problem, space: &impl Space) -> Self {
        let set: Vec<Need> = Need::ALL
            .into_iter()
            .filter(|&need| problem.needs.get(need).is_some())
            .collect();
        let subset = |bits: u32| -> Vec<Need> {
            (0..)
                .zip(&set)
                .filter(|(index, _)| bits >> index & 1 == 1)
                .map(|(_, &need)| need)
                .collect()
        };
        let mut subsets: Vec<Vec<Need>> = (0..(1 << set.len()) - 1).map(subset).collect();
        subsets.sort_by_key(Vec::len);
        let within = |needs: &[Need]| Problem {
            needs: problem.needs.only(needs),
            ..*problem
        };
        let anything = Search::from(0).hasty();
        let needs = subsets
            .into_iter()
            .find(|needs| within(needs).best(space, anything).is_none())
            .unwrap_or(set.clone());

        let changes_to = |problem: &Problem| -> Vec<(Need, f64)> {
            needs
                .iter()
                .filter_map(|&need| Some((need, least_change(problem, space, need, anything)?)))
                .collect()
        };
        let changes = changes_to(problem);
        let partial = (changes.is_empty() && needs != set).then(|| changes_to(&within(&needs)));
        Self {
            has_more: partial.is_some(),
            changes: partial.unwrap_or(changes),
            needs,
        }
    }
}

/// Whether, with this value for one need, the timeout still has to be under the p99.
pub fn cuts_timeout(problem: &Problem, space: &impl Space, need: Need, value: f64) -> bool {
    let eased = Problem {
        needs: problem.needs.with(need, Some(value)),
        ..*problem
    };
    eased
        .best(space, Search::from(0).such_that(&covers_p99).hasty())
        .is_none()
}

fn covers_p99(draft: &Draft) -> bool {
    !draft.concessions.short_timeout
}

/// The shortest deadline with which the timeout need not be under the p99.
pub fn deadline_for_p99(problem: &Problem, space: &impl Space) -> Option<f64> {
    least_change(
        problem,
        space,
        Need::Deadline,
        Search::from(0).such_that(&covers_p99).hasty(),
    )
}

fn least_change(problem: &Problem, space: &impl Space, need: Need, search: Search) -> Option<f64> {
    let values = problem.needs.easier(need);
    let mut works = |index: u64| {
        let needs = problem.needs.with(need, Some(values[index as usize]));
        Problem { needs, ..*problem }.best(space, search).is_some()
    };
    let index = first_where(0, values.len().checked_sub(1)? as u64, &mut works)?;
    Some(values[index as usize])
}
