//! What each layer does with a request: its attempts, timeouts and retries.

use std::cell::RefCell;
use std::rc::Rc;

use rand::Rng;

use super::recorder::Birth;
use super::request::Request;
use super::server::{Ticket, Work};
use super::{Event, Fleet};
use crate::core::fleet::Layer;
use crate::core::fleet::guard::GuardState;
use crate::core::policy::Memory;

pub(super) struct Instance {
    guard: Rc<RefCell<GuardState>>,
    requests: u32,
}

impl<'a> Fleet<'a> {
    pub(super) fn begin_at_top(&mut self, slot: u32, birth: Birth) {
        let request = self.new_request(0, slot, birth);
        self.begin(request);
    }

    fn new_request(&mut self, layer: u8, slot: u32, birth: Birth) -> Request {
        let guard = &self.setup.layers[usize::from(layer)].guard;
        let current =
            &mut self.instances[(u32::from(layer) * self.setup.instances + slot) as usize];
        current.take_if(|instance| Some(instance.requests) == self.setup.life);
        let instance = current.get_or_insert_with(|| {
            self.recorder.outcome.instances += 1;
            Instance {
                guard: Rc::new(RefCell::new(GuardState::new(guard))),
                requests: 0,
            }
        });
        instance.requests += 1;
        instance.guard.borrow_mut().note_request(guard, self.now);
        Request {
            caller: None,
            layer,
            slot,
            is_repeat: false,
            has_callee: false,
            deadline: f64::INFINITY,
            birth,
            turn: 0,
            retries: 0,
            timeouts: 0,
            started: self.now,
            first_attempt: 0.0,
            attempt_started: self.now,
            waited: 0.0,
            memory: Memory::default(),
            guard: instance.guard.clone(),
        }
    }

    fn begin(&mut self, request: Request) {
        let id = self.vacant.pop().unwrap_or(self.requests.len() as u32);
        match self.requests.get_mut(id as usize) {
            Some(old) => {
                *old = Request {
                    turn: old.turn,
                    ..request
                }
            }
            None => self.requests.push(request),
        }
        self.attempt(id);
    }

    pub(super) fn attempt(&mut self, id: u32) {
        let request = &self.requests[id as usize];
        // A retry that was granted goes out, even if the breaker has tripped since.
        if request.retries == 0 && !request.guard.borrow().lets_through(self.now) {
            return self.end(id, false);
        }
        let Request {
            layer, slot, birth, ..
        } = *request;
        let is_repeat = request.is_repeat || request.retries > 0;
        let ticket = Ticket {
            request: id,
            turn: request.turn,
        };
        let deadline = self.end_of_attempt(request);

        if let Some(below) = self.setup.layers.get(usize::from(layer) + 1) {
            self.requests[id as usize].has_callee = true;
            self.events.add(deadline, Event::Timeout(ticket));
            let callee = Request {
                caller: Some(ticket),
                is_repeat,
                deadline: if below.is_given_deadline {
                    deadline
                } else {
                    f64::INFINITY
                },
                ..self.new_request(layer + 1, slot, birth)
            };
            return self.begin(callee);
        }
        self.recorder.note_attempt(birth, is_repeat);
        let is_lost = !self.send(Work { ticket, deadline });
        if is_lost && deadline.is_infinite() {
            self.hang(id);
        } else if self.is_current(ticket) {
            self.events.add(deadline, Event::Timeout(ticket));
        }
    }

    /// When it stops waiting for the attempt that is under way, which may be never.
    fn end_of_attempt(&self, request: &Request) -> f64 {
        let policy = &self.layer_of(request).policy;
        let own = (request.attempt_started + policy.longest_attempt())
            .min(request.started + policy.attempts_end());
        own.min(request.deadline).max(self.now)
    }

    /// It waits for an answer that never comes, and so does each layer above it up to one with a timeout.
    fn hang(&mut self, id: u32) {
        let Request { caller, birth, .. } = self.requests[id as usize];
        let Some(caller) = caller else {
            return self.recorder.note_hanging(birth, self.now);
        };
        self.vacant.push(id);
        if !self.is_current(caller) {
            return self.recorder.note_orphan_ended(birth, self.now);
        }
        self.requests[caller.request as usize].has_callee = false;
        if self
            .end_of_attempt(&self.requests[caller.request as usize])
            .is_infinite()
        {
            self.hang(caller.request);
        }
    }

    /// A late answer is ignored, as is the timeout of an attempt that was answered.
    pub(super) fn answer(&mut self, ticket: Ticket, succeeded: bool) {
        if self.is_current(ticket) {
            self.conclude_attempt(ticket.request, succeeded, !succeeded);
        }
    }

    pub(super) fn time_out(&mut self, ticket: Ticket) {
        if !self.is_current(ticket) {
            return;
        }
        let policy = &self
            .layer_of(&self.requests[ticket.request as usize])
            .policy;
        let request = &mut self.requests[ticket.request as usize];
        if request.has_callee {
            self.recorder.note_orphan(request.birth);
        }
        request.timeouts += 1;
        let most = policy.timeout.and(policy.timeouts_retried());
        let gives_up = most.is_some_and(|most| request.timeouts > most);
        self.recorder.outcome.final_timeouts += u64::from(gives_up);
        self.conclude_attempt(ticket.request, false, !gives_up);
    }

    fn conclude_attempt(&mut self, id: u32, succeeded: bool, is_retryable: bool) {
        let (Layer { policy, guard, .. }, now) =
            (self.layer_of(&self.requests[id as usize]), self.now);
        let request = &mut self.requests[id as usize];
        (request.turn, request.has_callee) = (request.turn + 1, false);
        let spent = request.spent(now);
        request.first_attempt = spent.first_attempt;
        let mut state = request.guard.borrow_mut();
        let had_tripped = state.has_tripped;
        state.note_outcome(guard, now, succeeded);
        self.recorder.outcome.instances_tripped += u64::from(state.has_tripped && !had_tripped);

        let retry = request.retries + 1;
        let sleeps =
            policy.sleeps_in_vain(retry.into()) && now < request.started + policy.attempts_end();
        let may_wait = is_retryable
            && now < request.deadline
            && (policy.counts(retry) || policy.time_limit.is_some() || sleeps);
        let waits = &mut self.waits[usize::from(request.layer)];
        let drawn = may_wait.then(|| waits.draw(retry, &mut request.memory, self.random.random()));
        let admitted = drawn.and_then(|drawn| policy.admit(retry, drawn, spent));
        let wait = admitted.filter(|_| state.grants_retry(guard, now));
        drop(state);
        let last_sleep = drawn.filter(|_| sleeps && admitted.is_none());
        match (wait, wait.or(last_sleep)) {
            (Some(wait), _) if now + wait < request.deadline => {
                (request.retries, request.waited) = (retry, request.waited + wait);
                request.attempt_started = now + wait;
                self.events.add(now + wait, Event::Retry(id));
            }
            (_, Some(sleep)) => self
                .events
                .add((now + sleep).min(request.deadline), Event::GiveUp(id)),
            (_, None) => self.end(id, succeeded),
        }
    }

    pub(super) fn end(&mut self, id: u32, succeeded: bool) {
        self.vacant.push(id);
        let Request { caller, birth, .. } = self.requests[id as usize];
        match caller {
            None if succeeded => self.recorder.note_success(birth, self.now),
            None => self.recorder.note_giving_up(birth, self.now),
            Some(caller) if self.is_current(caller) => self.answer(caller, succeeded),
            Some(_) => self.recorder.note_orphan_ended(birth, self.now),
        }
    }

    fn is_current(&self, ticket: Ticket) -> bool {
        self.requests[ticket.request as usize].turn == ticket.turn
    }

    fn layer_of(&self, request: &Request) -> &'a Layer {
        &self.setup.layers[usize::from(request.layer)]
    }
}
