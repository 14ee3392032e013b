//! The API's count of what is left of its quota.

use super::Quota;
use crate::core::float::{at_most, significant};

pub(super) struct Limiter<'a> {
    quota: &'a Quota,
    left: f64,
    updated: f64,
}

impl<'a> Limiter<'a> {
    /// A bucket starts as it will be in the long run.
    pub fn new(quota: &'a Quota) -> Self {
        let is_drained = quota.is_bucket && !at_most(quota.paced_demand(), quota.allowed());
        Self {
            quota,
            left: if is_drained { 0.0 } else { quota.calls },
            updated: 0.0,
        }
    }

    pub fn allows(&mut self, now: f64) -> bool {
        let Quota {
            calls,
            window,
            is_bucket,
            ..
        } = *self.quota;
        if is_bucket {
            self.left = calls.min(self.left + (now - self.updated) * self.quota.allowed());
        } else if (now / window).floor() > (self.updated / window).floor() {
            self.left = calls;
        }
        self.updated = now;
        let has_room = at_most(1.0, self.left);
        self.left -= f64::from(has_room);
        has_room
    }

    /// The whole seconds until the API will accept a call.
    pub fn retry_after(&self, now: f64) -> f64 {
        let seconds = match self.quota.is_bucket {
            true => (1.0 - self.left) / self.quota.allowed(),
            false => self.quota.window - now % self.quota.window,
        };
        // A long one is rounded up to three digits, which bounds how many there are.
        if seconds < 1000.0 {
            seconds.ceil()
        } else {
            significant(1.005 * seconds, 3)
        }
    }
}
