//! The server's workers and queue.

use std::collections::VecDeque;

use crate::core::fleet::{Discard, Server};

/// One attempt of one request. It is stale once that request has moved on.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub request: u32,
    pub turn: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Work {
    pub ticket: Ticket,
    /// When its client stops waiting.
    pub deadline: f64,
}

pub(super) struct ServerState {
    server: Server,
    idle_workers: u32,
    queue: VecDeque<Work>,
}

impl ServerState {
    pub(super) fn new(server: Server) -> Self {
        Self {
            server,
            idle_workers: server.workers,
            queue: VecDeque::new(),
        }
    }

    pub(super) fn waiting(&self) -> usize {
        self.queue.len()
    }

    /// The places that the queue has taken up in memory.
    pub(super) fn reserved(&self) -> usize {
        self.queue.capacity()
    }

    /// Takes the work in, unless there is no room for it.
    pub(super) fn accepts(&mut self, work: Work) -> bool {
        let has_room = self.idle_workers > 0
            || self
                .server
                .queue_limit
                .is_none_or(|limit| self.queue.len() < limit as usize);
        self.queue.extend(has_room.then_some(work));
        has_room
    }

    pub(super) fn free_worker(&mut self) {
        self.idle_workers += 1;
    }

    /// The next work that an idle worker starts on. Discarded work gets no answer.
    pub(super) fn start_next(&mut self, now: f64) -> Option<Ticket> {
        while self.idle_workers > 0 {
            let work = if self.server.last_in_first_out {
                self.queue.pop_back()
            } else {
                self.queue.pop_front()
            }?;
            let is_wanted = match self.server.discard {
                Discard::Nothing => true,
                Discard::Expired => now < work.deadline,
                Discard::Hopeless => now + self.server.service_time() <= work.deadline,
            };
            if is_wanted {
                self.idle_workers -= 1;
                return Some(work.ticket);
            }
        }
        None
    }
}
