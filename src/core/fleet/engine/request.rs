//! One request of one caller, from its first attempt to its last.

use std::cell::RefCell;
use std::rc::Rc;

use super::recorder::Birth;
use super::server::Ticket;
use crate::core::fleet::guard::GuardState;
use crate::core::policy::{Memory, Spent};

pub(super) struct Request {
    /// The attempt of the layer above that this is, unless it is at the top.
    pub caller: Option<Ticket>,
    pub layer: u8,
    /// Which of its layer's instances it runs on.
    pub slot: u32,
    /// Whether some layer above it is on a retry.
    pub is_repeat: bool,
    /// Whether the layer below is working on its attempt.
    pub has_callee: bool,
    /// When its caller leaves, if it was told.
    pub deadline: f64,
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
