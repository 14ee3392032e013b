//! Finding the settings of a library that come closest to any policy.

pub mod shape;
mod wanted;

pub use wanted::{Wanted, most_retries};

use super::option::Opt;
use super::value::OptionValue;
use super::{Library, Settings, Situation, Spec};
use crate::core::policy::Policy;
use crate::core::schedule::{Row, Rows};
use crate::core::text::readable::digits;
use shape::Shape;

const MOST_COMPARED: u32 = 300;
/// Jitter is there to keep clients apart, so a close wait without it is not as close as it looks.
const COST_OF_LOST_JITTER: f64 = 0.75;

/// Settings worth trying, with what a user should know of how they were chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub settings: Settings,
    pub(super) notes: Vec<String>,
    pub(super) departures: Vec<String>,
}

impl From<Settings> for Candidate {
    fn from(settings: Settings) -> Self {
        Self {
            settings,
            notes: Vec::new(),
            departures: Vec::new(),
        }
    }
}

impl Candidate {
    /// No options yet, but a word on any scaling, which would otherwise look like a mistake.
    pub fn of(library: &'static Library, shape: &Shape) -> Self {
        Self::from(Settings::defaults(library)).noting(
            shape.scale != 1.0 && shape.first > 0.0,
            &format!(
                "The delays are {} times this policy’s, since the library applies its jitter to another range.",
                digits(shape.scale, 4)
            ),
        )
    }

    pub fn with<T: OptionValue>(self, option: &Opt<T>, value: T) -> Self {
        Self {
            settings: self.settings.with(option, value),
            ..self
        }
    }

    pub fn noting(mut self, applies: bool, note: &str) -> Self {
        self.notes.extend(applies.then(|| note.into()));
        self
    }

    /// Says how it departs from the policy, in a way that the waits do not show.
    pub fn departing(mut self, applies: bool, how: &str) -> Self {
        self.departures.extend(applies.then(|| how.into()));
        self
    }

    /// Says so if this option holds a cap that the policy does not have.
    pub fn noting_cap(self, wanted: &Wanted, Spec { name, .. }: &Spec) -> Self {
        self.noting(
            wanted.policy.cap.is_none() && wanted.reach > 0,
            &format!("There is no way to say “no cap”, so {name} is set to suit these retries. Raise it if you add more."),
        )
    }
}

/// The library's candidates, with the one that its own mapping puts closest to the policy first.
pub fn closest_first(library: &Library, wanted: &Wanted) -> Vec<Candidate> {
    let rows: Vec<Row> = Rows::of(&wanted.policy)
        .take(wanted.reach.min(MOST_COMPARED) as usize)
        .collect();
    let mut candidates = library.call().fit.map_or(Vec::new(), |fit| fit(wanted));
    candidates.sort_by_cached_key(|candidate| {
        let configured = candidate.settings.configure(Situation::default()).checked();
        // In millionths, so that binary rounding does not break a tie.
        configured.map_or(u64::MAX, |configured| {
            (distance(&rows, &configured.policy) * 1e6).round() as u64
        })
    });
    candidates
}

/// The gaps between the shortest, mean and longest waits, each as a share of the longer wait.
fn distance(wanted: &[Row], policy: &Policy) -> f64 {
    let gap = |(one, other): (&Row, Row)| {
        let (a, b) = (one.wait, other.wait);
        let gaps = (a.min - b.min).abs() + (a.mean - b.mean).abs() + (a.max - b.max).abs();
        let has_lost_jitter = a.min < a.max && b.min == b.max;
        // `min` also drops the NaN of two waits that are both 0, or of one that is infinite.
        let share = if a == b {
            0.0
        } else {
            (gaps / a.max.max(b.max)).min(3.0)
        };
        share
            + if has_lost_jitter {
                COST_OF_LOST_JITTER
            } else {
                0.0
            }
    };
    let made = Rows::of(policy).take_while(|row| policy.counts(row.retry));
    wanted.iter().zip(made).map(gap).sum()
}
