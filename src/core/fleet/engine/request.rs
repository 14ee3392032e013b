//! One request of one caller, from its first attempt to its last.

use std::cell::RefCell;
use std::rc::Rc;

use super::guard::GuardState;
use super::recorder::Birth;
use crate::core::policy::{Memory, Spent};

pub(super) struct Request {
    /// The request of the layer above, of which this is one attempt.
    pub parent: u32,
    /// Its index among the fleet's instances, which tells its layer too.
    pub slot: u32,
    pub birth: Birth,
    /// Moves on whenever an attempt ends, even across reuse of this record, to void its tickets.
    pub turn: u32,
    pub retries: u32,
    pub timeouts: u32,
    pub started: f64,
    pub first_attempt: f64,
    pub attempt_started: f64,
    pub waited: f64,
    pub memory: Memory,
    /// It stays with its instance even after that is replaced.
    pub guard: Rc<RefCell<GuardState>>,
}

impl Request {
    /// The time that it has used, given that an attempt has failed `now`.
    pub(super) fn spent(&self, now: f64) -> Spent {
        let last_attempt = now - self.attempt_started;
        Spent {
            waited: self.waited,
            worked: (now - self.started - self.waited).max(0.0),
            first_attempt: if self.retries == 0 {
                last_attempt
            } else {
                self.first_attempt
            },
            last_attempt,
        }
    }
}
