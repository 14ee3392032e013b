//! The event loop: clients, their retries, and what the server makes of them.

use std::cell::RefCell;
use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::events::Events;
use super::guard::GuardState;
use super::recorder::{Birth, Recorder};
use super::request::Request;
use super::server::{ServerState, Ticket, Work};
use super::{
    Arrivals, GuardKind, Limit, MAX_EVENTS, MAX_OPEN_REQUESTS, OutageMode, Outcome, Setup, Stop,
};
use crate::core::policy::{Memory, WaitTable};

/// Growing a list briefly takes up to three times its size, and the whole must stay under 500 MB.
const MAX_BYTES: u64 = 256_000_000;
const EVENTS_PER_CHECK: u64 = 1 << 13;
const EVENTS_PER_PROGRESS: u64 = 1 << 19;
const NO_PARENT: u32 = u32::MAX;

enum Event {
    Arrival,
    Retry(u32),
    /// The end of a sleep that no attempt follows.
    GiveUp(u32),
    Served(Ticket),
    Timeout(Ticket),
    OutageEnds,
}

struct Instance {
    guard: Rc<RefCell<GuardState>>,
    requests: u32,
}

struct Fleet<'a> {
    setup: &'a Setup,
    waits: WaitTable<'a>,
    random: Pcg32,
    now: f64,
    events: Events<Event>,
    requests: Vec<Request>,
    vacant: Vec<u32>,
    /// One for each slot of each layer, made at first use.
    instances: Vec<Option<Instance>>,
    server: ServerState,
    held: Vec<Work>,
    recorder: Recorder,
    /// The time at the last check, and the events up to the first check at that time.
    clock_moved: (f64, u64),
}

/// `on_progress` is told, now and then, the share of the run that is done.
pub fn run(setup: &Setup, seed: u64, on_progress: &mut dyn FnMut(f64)) -> Outcome {
    run_within(setup, seed, MAX_EVENTS, on_progress)
}

pub(super) fn run_within(
    setup: &Setup,
    seed: u64,
    most_events: u64,
    on_progress: &mut dyn FnMut(f64),
) -> Outcome {
    let mut fleet = Fleet::new(setup, seed);
    let (mut limit, mut events) = (fleet.start(), 0_u64);
    while limit.is_none()
        && let Some((time, event)) = fleet.events.next()
    {
        fleet.now = time;
        fleet.recorder.advance_to(time, fleet.server.waiting());
        fleet.handle(event);
        events += 1;
        if events.is_multiple_of(EVENTS_PER_CHECK) {
            limit = fleet.limit_reached(events, most_events);
            if events.is_multiple_of(EVENTS_PER_PROGRESS) {
                on_progress((time / setup.duration).max(events as f64 / most_events as f64));
            }
        }
    }
    Outcome {
        events,
        ..fleet.finish(limit)
    }
}

impl<'a> Fleet<'a> {
    fn new(setup: &'a Setup, seed: u64) -> Self {
        Self {
            setup,
            waits: WaitTable::new(&setup.policy),
            random: Pcg32::seed_from_u64(seed),
            now: 0.0,
            // An event that only rounding keeps short of the end belongs after it, as with any bin.
            events: Events::until(setup.duration - 1e-9 * setup.bin, setup.expected_requests()),
            requests: Vec::new(),
            vacant: Vec::new(),
            instances: (0..setup.instances * setup.layers).map(|_| None).collect(),
            server: ServerState::new(setup.server),
            held: Vec::new(),
            recorder: Recorder::new(setup),
            clock_moved: (0.0, 0),
        }
    }

    fn start(&mut self) -> Option<Limit> {
        if let Some(outage) = self.setup.outage {
            self.events.add(outage.end, Event::OutageEnds);
        }
        let Arrivals::Burst(clients) = self.setup.arrivals else {
            self.plan_arrival();
            return None;
        };
        let open = clients.saturating_mul(self.setup.layers);
        self.requests.reserve(open.min(MAX_OPEN_REQUESTS) as usize);
        (1..=u64::from(clients)).find_map(|client| {
            self.arrive();
            (client.is_multiple_of(EVENTS_PER_CHECK) && self.is_full()).then_some(Limit::Memory)
        })
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Arrival => {
                self.plan_arrival();
                self.arrive();
            }
            Event::Retry(request) => self.attempt(request),
            Event::GiveUp(request) => self.end(request, false),
            Event::Timeout(ticket) => self.time_out(ticket),
            Event::Served(ticket) => {
                self.server.free_worker();
                self.start_work();
                if self.server.waiting() == 0 {
                    self.recorder.note_empty_queue();
                }
                self.serve(ticket);
            }
            Event::OutageEnds => std::mem::take(&mut self.held)
                .into_iter()
                .for_each(|work| self.deliver(work)),
        }
    }

    fn plan_arrival(&mut self) {
        let Arrivals::Stream { rate, change } = self.setup.arrivals else {
            return;
        };
        let (change_at, later_rate) = change.unwrap_or((f64::INFINITY, rate));
        let mut time = if self.now < change_at {
            self.now + self.exponential() / rate
        } else {
            f64::INFINITY
        };
        // A Poisson stream has no memory, so it can start afresh at the change.
        if time >= change_at {
            time = self.now.max(change_at) + self.exponential() / later_rate;
        }
        self.events.add(time, Event::Arrival);
    }

    fn arrive(&mut self) {
        let birth = self.recorder.note_request();
        let slot = self.random.random_range(0..self.setup.instances);
        self.begin(NO_PARENT, slot, birth);
    }

    fn begin(&mut self, parent: u32, slot: u32, birth: Birth) {
        let Setup { guard, life, .. } = self.setup;
        let current = &mut self.instances[slot as usize];
        current.take_if(|instance| Some(instance.requests) == *life);
        let instance = current.get_or_insert_with(|| {
            self.recorder.outcome.instances += 1;
            Instance {
                guard: Rc::new(RefCell::new(GuardState::new(guard))),
                requests: 0,
            }
        });
        instance.requests += 1;
        instance.guard.borrow_mut().note_request(guard, self.now);

        let (started, guard) = (self.now, instance.guard.clone());
        let mut request = Request {
            parent,
            slot,
            birth,
            turn: 0,
            retries: 0,
            timeouts: 0,
            started,
            first_attempt: 0.0,
            attempt_started: started,
            waited: 0.0,
            memory: Memory::default(),
            guard,
        };
        let id = self.vacant.pop().unwrap_or(self.requests.len() as u32);
        match self.requests.get_mut(id as usize) {
            Some(old) => {
                request.turn = old.turn;
                *old = request;
            }
            None => self.requests.push(request),
        }
        self.attempt(id);
    }

    fn attempt(&mut self, id: u32) {
        let request = &self.requests[id as usize];
        // A retry that was granted goes out, even if the breaker has tripped since.
        if request.retries == 0 && !request.guard.borrow().lets_through(self.now) {
            return self.end(id, false);
        }
        let (below, birth) = (request.slot + self.setup.instances, request.birth);
        if (below as usize) < self.instances.len() {
            return self.begin(id, below, birth);
        }

        let policy = &self.setup.policy;
        let timeout = self.now + policy.timeout.unwrap_or(f64::INFINITY);
        let deadline = timeout.min(request.started + policy.attempts_end());
        let work = Work {
            ticket: Ticket {
                request: id,
                turn: request.turn,
            },
            deadline,
        };
        self.recorder.note_attempt(birth, self.is_retry(id));

        let outage = self
            .setup
            .outage
            .filter(|outage| (outage.start..outage.end).contains(&self.now));
        match outage.map(|outage| outage.mode) {
            Some(OutageMode::Reject) => self.answer(work.ticket, false),
            Some(OutageMode::Lose) if deadline.is_finite() => {}
            Some(OutageMode::Lose) => self.recorder.note_hanging(birth, self.now),
            Some(OutageMode::Hold) => self.held.push(work),
            None => self.deliver(work),
        }
        if deadline.is_finite() && self.is_current(work.ticket) {
            self.events
                .add(deadline.max(self.now), Event::Timeout(work.ticket));
        }
    }

    fn deliver(&mut self, work: Work) {
        if self.setup.server.capacity.is_none() {
            self.serve(work.ticket);
        } else if self.server.accepts(work) {
            self.start_work();
        } else {
            self.answer(work.ticket, false);
        }
    }

    fn start_work(&mut self) {
        if let Some(ticket) = self.server.start_next(self.now) {
            let stretch = if self.setup.server.varies {
                self.exponential()
            } else {
                1.0
            };
            self.events.add(
                self.now + stretch * self.setup.server.service_time(),
                Event::Served(ticket),
            );
        }
    }

    fn serve(&mut self, ticket: Ticket) {
        let failure = self.setup.server.failure;
        let fails = failure > 0.0 && self.random.random::<f64>() < failure;
        self.answer(ticket, !fails);
    }

    /// A late answer is ignored, as is the timeout of an attempt that was answered.
    fn answer(&mut self, ticket: Ticket, succeeded: bool) {
        if self.is_current(ticket) {
            self.conclude_attempt(ticket.request, succeeded, !succeeded);
        }
    }

    fn time_out(&mut self, ticket: Ticket) {
        if self.is_current(ticket) {
            let (policy, request) = (
                &self.setup.policy,
                &mut self.requests[ticket.request as usize],
            );
            request.timeouts += 1;
            let most = policy.timeout.and(policy.timeouts_retried());
            let gives_up = most.is_some_and(|most| request.timeouts > most);
            self.recorder.outcome.final_timeouts += u64::from(gives_up);
            self.conclude_attempt(ticket.request, false, !gives_up);
        }
    }

    fn conclude_attempt(&mut self, id: u32, succeeded: bool, is_retryable: bool) {
        let (Setup { policy, guard, .. }, now) = (self.setup, self.now);
        let request = &mut self.requests[id as usize];
        request.turn += 1;
        let spent = request.spent(now);
        request.first_attempt = spent.first_attempt;
        let mut state = request.guard.borrow_mut();
        let had_tripped = state.has_tripped;
        state.note_outcome(guard, now, succeeded);
        self.recorder.outcome.instances_tripped += u64::from(state.has_tripped && !had_tripped);

        let retry = request.retries + 1;
        let sleeps =
            policy.sleeps_in_vain(retry.into()) && now < request.started + policy.attempts_end();
        let may_wait =
            is_retryable && (policy.counts(retry) || policy.time_limit.is_some() || sleeps);
        let drawn = may_wait.then(|| {
            self.waits
                .draw(retry, &mut request.memory, self.random.random())
        });
        let admitted = drawn.and_then(|drawn| policy.admit(retry, drawn, spent));
        let wait = admitted.filter(|_| state.grants_retry(guard, now));
        drop(state);
        match wait {
            Some(wait) => {
                (request.retries, request.waited) = (retry, request.waited + wait);
                request.attempt_started = now + wait;
                self.events.add(now + wait, Event::Retry(id));
            }
            None => match drawn.filter(|_| sleeps && admitted.is_none()) {
                Some(last_sleep) => self.events.add(now + last_sleep, Event::GiveUp(id)),
                None => self.end(id, succeeded),
            },
        }
    }

    fn end(&mut self, id: u32, succeeded: bool) {
        self.vacant.push(id);
        let Request { parent, birth, .. } = self.requests[id as usize];
        match parent {
            NO_PARENT if succeeded => self.recorder.note_success(birth, self.now),
            NO_PARENT => self.recorder.note_giving_up(birth, self.now),
            parent => self.conclude_attempt(parent, succeeded, !succeeded),
        }
    }

    fn finish(self, limit: Option<Limit>) -> Outcome {
        let is_top = |request: &&Request| request.parent == NO_PARENT;
        let vacant = self.vacant.iter().map(|&id| &self.requests[id as usize]);
        let unfinished =
            self.requests.iter().filter(is_top).count() - vacant.filter(is_top).count();
        let time = limit.map_or(self.setup.duration, |_| self.now);
        let stop = limit.map(|limit| Stop { time, limit });
        Outcome {
            unfinished: unfinished as u64,
            ..self.recorder.finish(time, self.server.waiting(), stop)
        }
    }

    fn is_current(&self, ticket: Ticket) -> bool {
        self.requests[ticket.request as usize].turn == ticket.turn
    }

    fn is_retry(&self, id: u32) -> bool {
        let request = &self.requests[id as usize];
        request.retries > 0 || request.parent != NO_PARENT && self.is_retry(request.parent)
    }

    fn limit_reached(&mut self, events: u64, most_events: u64) -> Option<Limit> {
        if self.now > self.clock_moved.0 {
            self.clock_moved = (self.now, events);
        }
        // Far more events at one instant than a wave of clients with a few immediate retries makes.
        let stands_still = self.setup.policy.retries.is_none()
            && events - self.clock_moved.1 > EVENTS_PER_PROGRESS + 32 * self.requests.len() as u64;
        let limits = [
            (self.is_full(), Limit::Memory),
            (stands_still, Limit::Standstill),
            (events >= most_events, Limit::Events),
        ];
        limits
            .into_iter()
            .find_map(|(is_reached, limit)| is_reached.then_some(limit))
    }

    /// The sizes are fixed figures, so that a run stops at the same point on every platform.
    fn is_full(&self) -> bool {
        // A request keeps its guard alive after its instance has been replaced.
        let guards = self.instances.len() + self.setup.life.map_or(0, |_| self.requests.len());
        let guards = self.recorder.outcome.instances.min(guards as u64);
        let has_window = self.setup.guard.kind == GuardKind::Share;
        let bytes = 72 * self.requests.len() as u64
            + 32 * self.events.len() as u64
            + 16 * (self.server.reserved() + self.held.capacity()) as u64
            + guards * if has_window { 384 } else { 128 };
        bytes > MAX_BYTES || self.requests.len() > MAX_OPEN_REQUESTS as usize
    }

    /// With a mean of 1, and never 0. libm gives the same bits everywhere.
    fn exponential(&mut self) -> f64 {
        -libm::log(self.random.sample(rand::distr::Open01))
    }
}
