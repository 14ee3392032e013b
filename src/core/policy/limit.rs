//! A policy's own limit on time. Libraries differ in how they keep to it.

use crate::core::float::at_most;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeLimit {
    pub seconds: f64,
    pub rule: LimitRule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitRule {
    /// Gives up rather than start a wait that would end past the limit.
    RefusePassing,
    /// The same, and also where the wait would end exactly on it.
    RefuseReaching,
    /// Like `RefusePassing`, but only waits count towards the limit.
    WaitsOnly,
    /// Cuts off whatever is under way at the limit, be it a wait or an attempt.
    Interrupt,
    /// Shortens the last wait to end on the limit.
    Truncate,
    /// Looks at the clock only after a failure, so the last wait may end well past the limit.
    Overshoot,
    /// Like `Overshoot`, but goes on until the count is used up too.
    AndCount,
}

impl TimeLimit {
    /// The limit as it bears on waits, once attempts have taken `worked`.
    pub fn left_for_waits(self, worked: f64) -> f64 {
        match self.rule {
            LimitRule::WaitsOnly => self.seconds,
            _ => self.seconds - worked,
        }
    }

    pub(super) fn admit(
        self,
        within_count: bool,
        wait: f64,
        waited: f64,
        worked: f64,
    ) -> Option<f64> {
        let elapsed = waited + worked;
        let has_time = !at_most(self.seconds, elapsed);
        let goes_on = match self.rule {
            LimitRule::AndCount => within_count || has_time,
            _ if !within_count => false,
            LimitRule::RefusePassing => at_most(elapsed + wait, self.seconds),
            LimitRule::WaitsOnly => at_most(waited + wait, self.seconds),
            LimitRule::RefuseReaching | LimitRule::Interrupt => {
                !at_most(self.seconds, elapsed + wait)
            }
            LimitRule::Truncate | LimitRule::Overshoot => has_time,
        };
        goes_on.then(|| match self.rule {
            LimitRule::Truncate if !at_most(elapsed + wait, self.seconds) => self.seconds - elapsed,
            _ => wait,
        })
    }
}
