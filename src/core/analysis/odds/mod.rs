//! The distribution of the time until a client gives up. It is the same on every run and machine.
//!
//! A fixed number of independent waits is [`convolution`], computed. Where waits depend on each
//! other, or a time limit decides how many there are, it is [`sampling`], seeded.

mod convolution;
mod sampling;
mod series;

use crate::core::float::{at_most, significant};
use crate::core::policy::Policy;
use crate::core::schedule::{Ending, Schedule, Total};
use convolution::Convolution;
use sampling::{Effort, Sample};

pub const PERCENTILES: [f64; 3] = [0.5, 0.9, 0.99];

/// Chances are kept to this step, and this far from 0 and 1 unless they are exactly that.
const CHANCE_STEP: f64 = 1e-4;
/// Wider than the rounding in a sum of 10,000 waits, so that a limit on a pile of totals ties.
const TIE_MARGIN: f64 = 1e-12;
const COMPUTED_DIGITS: usize = 5;

pub struct Odds {
    min: f64,
    max: f64,
    mean: Option<f64>,
    method: Method,
}

enum Method {
    Certain,
    Computed(Convolution),
    Sampled(Box<Sample>),
}

/// A figure, with no more digits than are earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub seconds: f64,
    /// For a sampled figure, three standard errors as a share of it.
    pub margin: Option<f64>,
}

impl Odds {
    /// The odds of the total wait, when attempts fail at once. `None` if no end is in sight.
    pub fn of_total_wait(policy: &Policy) -> Option<Self> {
        Self::of(policy, None, Effort::Chances)
    }

    /// The same for its [`PERCENTILES`] and mean alone, which may need fewer paths or more.
    pub fn for_percentiles(policy: &Policy) -> Option<Self> {
        Self::of(policy, None, Effort::Percentiles)
    }

    /// The odds of the elapsed time, when every attempt uses its whole timeout.
    pub fn of_elapsed(policy: &Policy) -> Option<Self> {
        Self::of(policy, Some(policy.timeout.unwrap_or(0.0)), Effort::Chances)
    }

    /// For one of a search's many trials, which samples fewer paths if they are long. With the
    /// time of an `attempt` they are the odds of the elapsed time.
    pub(super) fn of_trial(policy: &Policy, attempt: Option<f64>) -> Option<Self> {
        Self::of(policy, attempt, Effort::Trial)
    }

    fn of(policy: &Policy, attempt: Option<f64>, effort: Effort) -> Option<Self> {
        let schedule = Schedule::with_attempts_taking(policy, attempt.unwrap_or(0.0)).ok()?;
        let Total {
            min,
            mean,
            max,
            min_elapsed,
            max_elapsed,
        } = schedule.total?;
        let (Ending::TimeLimit { fewest, .. } | Ending::Count(fewest)) = schedule.ending else {
            return None;
        };
        let worked = f64::from(fewest + 1) * attempt.unwrap_or(0.0);
        let (min, max, mean) = match attempt {
            None => (min, max, mean),
            Some(_) if max_elapsed < policy.interruption() => {
                (min_elapsed, max_elapsed, mean.map(|mean| mean + worked))
            }
            Some(_) => (min_elapsed, max_elapsed, None),
        };
        let method = if at_most(max, min) {
            Method::Certain
        } else if mean.is_some() && policy.jitter.is_independent() {
            Method::Computed(Convolution::of(policy.waits().take(schedule.rows.len())))
        } else {
            Method::Sampled(Box::new(Sample::of(policy, attempt, fewest, mean, effort)))
        };
        Some(Self {
            min,
            max,
            mean,
            method,
        })
    }

    /// How many paths were sampled, if any were.
    pub fn paths(&self) -> Option<usize> {
        match &self.method {
            Method::Sampled(sample) => Some(sample.len()),
            _ => None,
        }
    }

    /// The chance of taking no longer than `limit`.
    pub fn within(&self, limit: f64) -> f64 {
        if at_most(self.max, limit) {
            return 1.0;
        }
        let at_or_below = self.below(limit * (1.0 + TIE_MARGIN) + f64::MIN_POSITIVE);
        let can_be = !at_most(limit, self.min)
            || at_most(self.min, limit) && at_or_below > CHANCE_STEP / 2.0;
        if can_be { uncertain(at_or_below) } else { 0.0 }
    }

    /// The chance of taking at least `span`.
    pub fn reaches(&self, span: f64) -> f64 {
        if at_most(span, self.min) {
            return 1.0;
        }
        let at_or_above = 1.0 - self.below(span * (1.0 - TIE_MARGIN));
        let can_be =
            !at_most(self.max, span) || at_most(span, self.max) && at_or_above > CHANCE_STEP / 2.0;
        if can_be { uncertain(at_or_above) } else { 0.0 }
    }

    pub fn percentile(&self, share: f64) -> Estimate {
        match &self.method {
            Method::Certain => Estimate {
                seconds: self.min,
                margin: None,
            },
            Method::Computed(sum) => self.rounded(self.min + sum.quantile(share), None),
            Method::Sampled(sample) => {
                self.rounded(sample.quantile(share), Some(sample.margin(share)))
            }
        }
    }

    pub fn mean(&self) -> Estimate {
        match (&self.method, self.mean) {
            (Method::Sampled(sample), None) => {
                let (mean, margin) = sample.mean();
                self.rounded(mean, Some(margin))
            }
            (_, mean) => Estimate {
                seconds: mean.unwrap_or(self.min),
                margin: None,
            },
        }
    }

    fn below(&self, seconds: f64) -> f64 {
        match &self.method {
            Method::Certain => f64::from(self.min < seconds),
            Method::Computed(sum) => sum.share_below(seconds - self.min),
            Method::Sampled(sample) => sample.share_below(seconds),
        }
    }

    fn rounded(&self, seconds: f64, margin: Option<f64>) -> Estimate {
        let digits = Estimate { seconds, margin }.digits();
        Estimate {
            seconds: significant(seconds, digits).max(self.min).min(self.max),
            margin,
        }
    }
}

impl Estimate {
    pub fn digits(self) -> usize {
        match self.margin {
            None => COMPUTED_DIGITS,
            Some(..0.001) => 4,
            Some(..0.02) => 3,
            Some(..0.2) => 2,
            Some(_) => 1,
        }
    }
}

fn uncertain(chance: f64) -> f64 {
    let steps = (chance / CHANCE_STEP).round();
    steps.clamp(1.0, CHANCE_STEP.recip() - 1.0) / CHANCE_STEP.recip()
}
