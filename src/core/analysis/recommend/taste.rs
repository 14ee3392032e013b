//! What an experienced engineer would write, and what is given up where the needs rule that out.

use super::Problem;
use super::round::VERY_ROUND;
use crate::core::float::at_most;
use crate::core::schedule::Span;

/// As a share of a wait, either way from its middle.
const LEAST_JITTER: f64 = 0.2;
pub(super) const BEST_FACTOR: f64 = 2.0;
pub(super) const HIGHEST_FACTOR: f64 = 4.0;
/// More than so many count as two faults, since longer waits are the lesser evil.
pub const MANY_RETRIES: u32 = 50;
/// Waits that are rounded to milliseconds lose a little of their range.
const ROUNDING_SLACK: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Concessions {
    /// It is shorter than the p99.
    pub short_timeout: bool,
    /// It can be longer than the p99.
    pub long_first_wait: bool,
    pub little_jitter: bool,
    pub steep: bool,
    pub unround: bool,
    /// The mildest, which [`Concessions::count`] leaves out.
    pub other_factor: bool,
}

/// What a policy is judged by.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    /// The longest that it can be. An immediate retry does not count.
    pub first_wait: f64,
    /// The least of any wait, or that of the first if it fades.
    pub jitter: f64,
    pub jitter_fades: bool,
    pub factor: f64,
    pub timeout: f64,
    pub is_round: bool,
    pub retries: u32,
}

/// Lower is better, and each figure counts only where those before it tie.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Rank {
    /// How far the timeout falls short, the concessions, a factor other than 2 or jitter that fades, and how large the concessions are.
    pub given_up: [f64; 4],
    pub retries: u32,
    pub oddness: f64,
}

impl Concessions {
    fn all(self) -> [bool; 5] {
        [
            self.short_timeout,
            self.long_first_wait,
            self.little_jitter,
            self.steep,
            self.unround,
        ]
    }

    pub fn count(self) -> usize {
        self.all().into_iter().filter(|&is_made| is_made).count()
    }

    pub(super) fn are_all_in(self, other: Self) -> bool {
        self.all()
            .into_iter()
            .zip(other.all())
            .all(|(own, theirs)| !own || theirs)
    }
}

impl Traits {
    pub fn concessions(&self, problem: &Problem) -> Concessions {
        Concessions {
            short_timeout: !at_most(problem.call.p99, self.timeout),
            long_first_wait: !at_most(self.first_wait, problem.call.p99),
            little_jitter: is_little_jitter(self.jitter),
            steep: !at_most(self.factor, HIGHEST_FACTOR),
            unround: !self.is_round,
            other_factor: (self.factor - BEST_FACTOR).abs() > ROUNDING_SLACK,
        }
    }

    pub fn given_up(&self, problem: &Problem) -> [f64; 4] {
        let (made, p99) = (self.concessions(problem), problem.call.p99);
        let excess = |is_made: bool, ratio: f64| if is_made { libm::log2(ratio) } else { 0.0 };
        let size = 1.5 * excess(made.long_first_wait, self.first_wait / p99)
            + excess(made.steep, self.factor / BEST_FACTOR)
            + excess(
                made.little_jitter,
                2.0 * LEAST_JITTER / self.jitter.max(0.001),
            );
        [
            excess(made.short_timeout, p99 / self.timeout),
            made.count() as f64 + 2.0 * f64::from(self.retries > MANY_RETRIES),
            f64::from(made.other_factor) + f64::from(self.jitter_fades),
            // In whole doublings, so that a small gain does not cost a retry.
            size.ceil(),
        ]
    }

    /// Breaks ties: in favour of wide jitter, the roundest numbers, and no more waiting than is needed.
    pub fn oddness(&self, problem: &Problem, numbers: &[f64], longest_total: f64) -> f64 {
        let distance = |own: f64, best: f64| libm::log(own.max(1e-6) / best).abs();
        let waiting = match problem.needs.outage {
            Some(outage) => distance(longest_total, outage.seconds),
            None => distance(self.first_wait, problem.call.latency),
        };
        let plain = numbers
            .iter()
            .filter(|&&seconds| !VERY_ROUND.has(seconds))
            .count();
        waiting + 0.3 * distance(self.timeout, 2.0 * problem.call.p99) + 0.1 * plain as f64
            - 0.3 * self.jitter
    }
}

/// How far a wait can be from its middle, as a share of that. `None` for no wait.
pub fn jitter_of(wait: Span) -> Option<f64> {
    (wait.max > 0.0).then(|| (wait.max - wait.min) / (wait.max + wait.min))
}

/// Whether a [`jitter_of`] is too little to keep clients apart.
pub fn is_little_jitter(share: f64) -> bool {
    share < LEAST_JITTER - ROUNDING_SLACK
}
