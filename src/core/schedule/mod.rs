//! What a policy produces: the range of every wait, the running totals, and how it ends.

mod decorrelated;
mod ending;
mod polly;
mod rows;

use std::fmt;

pub use ending::{Ending, Total};
pub use rows::{Row, Rows, Span};

use super::policy::{MAX_RETRIES, Policy};
use super::text::readable;
use ending::Tracker;

/// How many retries are listed of a policy whose end is out of sight.
pub const PREFIX_RETRIES: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// The retries that are certain to be made in full, or the first few if there is no end.
    pub rows: Vec<Row>,
    pub ending: Ending,
    /// The total wait when the client gives up. `None` if it never does, or not within sight.
    pub total: Option<Total>,
}

/// The total wait at this retry is more than a float holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooLarge {
    pub retry: u32,
}

impl Schedule {
    /// The schedule when every attempt fails at once.
    pub fn of(policy: &Policy) -> Result<Self, TooLarge> {
        Self::with_attempts_taking(policy, 0.0)
    }

    /// The schedule when every attempt fails after `seconds`, which matters under a time limit.
    pub fn with_attempts_taking(policy: &Policy, seconds: f64) -> Result<Self, TooLarge> {
        let beyond_sight = match (policy.retries, policy.time_limit) {
            _ if policy.never_gives_up() => Some(Ending::Never),
            (Some(retries), None) if retries > MAX_RETRIES => Some(Ending::OutOfSight),
            _ => None,
        };
        if let Some(ending) = beyond_sight {
            return Ok(Self::prefix(Rows::of(policy), ending));
        }

        let mut tracker = Tracker::new(policy, seconds);
        let mut rows = Vec::with_capacity(policy.retries.unwrap_or(0).min(MAX_RETRIES) as usize);
        for row in Rows::of(policy).take(MAX_RETRIES as usize + 1) {
            rows.extend(tracker.follow(row));
            if tracker.has_ended() {
                break;
            }
            if tracker.has_overflowed() {
                return Err(TooLarge { retry: row.retry });
            }
        }
        Ok(match tracker.finish() {
            Some((ending, total)) => Self {
                rows,
                ending,
                total: Some(total),
            },
            None => Self::prefix(rows.into_iter(), Ending::OutOfSight),
        })
    }

    /// The number of retries, where it is the same on every path.
    pub fn retries(&self) -> Option<u32> {
        match self.ending {
            Ending::Count(retries) => Some(retries),
            Ending::TimeLimit { fewest, most } => most.filter(|&most| most == fewest),
            Ending::Never | Ending::OutOfSight => None,
        }
    }

    /// Whether the rows are all that there is.
    pub fn is_complete(&self) -> bool {
        self.retries() == Some(self.rows.len() as u32)
    }

    /// Whether any listed wait is left to chance.
    pub fn is_random(&self) -> bool {
        self.rows.iter().any(|row| row.wait.min < row.wait.max)
    }

    fn prefix(rows: impl Iterator<Item = Row>, ending: Ending) -> Self {
        let finite = rows.take_while(|row| row.total.max.is_finite());
        Self {
            rows: finite.take(PREFIX_RETRIES).collect(),
            ending,
            total: None,
        }
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "At retry {} the total wait is too large to represent. Set a cap, or use fewer retries.",
            readable::count(self.retry.into())
        )
    }
}

impl std::error::Error for TooLarge {}
