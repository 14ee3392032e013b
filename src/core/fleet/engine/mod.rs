//! The event loop: arrivals, the server, and the limits on a run.

mod callers;
mod recorder;
mod request;
mod server;

use rand::{Rng, SeedableRng};
use rand_distr::Gamma;
use rand_pcg::Pcg32;

use super::events::Events;
use super::{
    Arrivals, GuardKind, Limit, MAX_EVENTS, MAX_OPEN_REQUESTS, OutageMode, Outcome, Setup, Stop,
    fate,
};
use crate::core::policy::WaitTable;
use callers::Instance;
use recorder::Recorder;
use request::Request;
use server::{ServerState, Ticket, Work};

/// Growing a list briefly takes up to three times its size, and the whole must stay under 500 MB.
const MAX_BYTES: u64 = 256_000_000;
const EVENTS_PER_CHECK: u64 = 1 << 13;
const EVENTS_PER_PROGRESS: u64 = 1 << 19;
/// A run of the whole stream is quick up to so many events, and is shown to its end.
const EVENTS_WORTH_A_STOP: u64 = 1_000_000;
/// The first look for a collapse comes so many seconds after the last disturbance.
const FIRST_LOOK: f64 = 30.0;

enum Event {
    Arrival,
    Retry(u32),
    /// The end of a sleep that no attempt follows.
    GiveUp(u32),
    Served(Ticket),
    Timeout(Ticket),
    OutageEnds,
}

struct Fleet<'a> {
    setup: &'a Setup,
    waits: Vec<WaitTable<'a>>,
    /// The time between requests, with a mean of 1, where only every so many of them is simulated.
    gaps: Option<Gamma<f64>>,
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
    /// When to look next whether the server has collapsed.
    next_look: f64,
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
        ..fleet.outcome(limit)
    }
}

impl<'a> Fleet<'a> {
    fn new(setup: &'a Setup, seed: u64) -> Self {
        let one_in = f64::from(setup.share.one_in);
        Self {
            setup,
            waits: setup
                .layers
                .iter()
                .map(|layer| WaitTable::new(&layer.policy))
                .collect(),
            gaps: Gamma::new(one_in, one_in.recip())
                .ok()
                .filter(|_| setup.share.is_even),
            random: Pcg32::seed_from_u64(seed),
            now: 0.0,
            // An event that only rounding keeps short of the end belongs after it, as with any bin.
            events: Events::until(setup.duration - 1e-9 * setup.bin, setup.expected_requests()),
            requests: Vec::new(),
            vacant: Vec::new(),
            instances: (0..setup.instances as usize * setup.layers.len())
                .map(|_| None)
                .collect(),
            server: ServerState::new(setup.server),
            held: Vec::new(),
            recorder: Recorder::new(setup),
            clock_moved: (0.0, 0),
            next_look: setup.calm_from().unwrap_or(0.0) + FIRST_LOOK,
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
        let open = clients.saturating_mul(self.setup.layers.len() as u32);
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
            self.now + self.gap() / rate
        } else {
            f64::INFINITY
        };
        // A Poisson stream has no memory, so it can start afresh at the change.
        if time >= change_at {
            time = self.now.max(change_at) + self.gap() / later_rate;
        }
        self.events.add(time, Event::Arrival);
    }

    fn arrive(&mut self) {
        let birth = self.recorder.note_request();
        let slot = self.random.random_range(0..self.setup.instances);
        self.begin_at_top(slot, birth);
    }

    /// Sends an attempt of the lowest layer. `false` if it is lost.
    fn send(&mut self, work: Work) -> bool {
        let outage = self
            .setup
            .outage
            .filter(|outage| (outage.start..outage.end).contains(&self.now));
        match outage.map(|outage| outage.mode) {
            Some(OutageMode::Reject) => self.answer(work.ticket, false),
            Some(OutageMode::Lose) => return false,
            Some(OutageMode::Hold) => self.held.push(work),
            None => self.deliver(work),
        }
        true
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

    fn outcome(&self, limit: Option<Limit>) -> Outcome {
        let is_top = |request: &&Request| request.caller.is_none();
        let vacant = self.vacant.iter().map(|&id| &self.requests[id as usize]);
        let unfinished =
            self.requests.iter().filter(is_top).count() - vacant.filter(is_top).count();
        let time = limit.map_or(self.setup.duration, |_| self.now);
        let stop = limit.map(|limit| Stop { time, limit });
        Outcome {
            unfinished: unfinished as u64,
            ..self
                .recorder
                .clone()
                .finish(time, self.server.waiting(), stop)
        }
    }

    fn limit_reached(&mut self, events: u64, most_events: u64) -> Option<Limit> {
        if self.now > self.clock_moved.0 {
            self.clock_moved = (self.now, events);
        }
        // Far more events at one instant than a wave of clients with a few immediate retries makes.
        let stands_still = self
            .setup
            .layers
            .iter()
            .any(|layer| layer.policy.retries.is_none())
            && events - self.clock_moved.1 > EVENTS_PER_PROGRESS + 32 * self.requests.len() as u64;
        let limits = [
            (self.is_full(), Limit::Memory),
            (stands_still, Limit::Standstill),
            (events >= most_events, Limit::Events),
            (self.has_collapsed(events), Limit::Collapse),
        ];
        limits
            .into_iter()
            .find_map(|(is_reached, limit)| is_reached.then_some(limit))
    }

    /// Each look comes twice as long after the calm as the one before.
    fn has_collapsed(&mut self, events: u64) -> bool {
        let is_heavy = events >= EVENTS_WORTH_A_STOP || self.setup.share.one_in > 1;
        if !(is_heavy && self.setup.is_open_ended && self.now >= self.next_look) {
            return false;
        }
        self.next_look = 2.0 * self.now - self.setup.calm_from().unwrap_or(0.0);
        fate::is_collapse(self.setup, &self.outcome(Some(Limit::Collapse)))
    }

    /// The sizes are fixed figures, so that a run stops at the same point on every platform.
    fn is_full(&self) -> bool {
        // A request keeps its guard alive after its instance has been replaced.
        let guards = self.instances.len() + self.setup.life.map_or(0, |_| self.requests.len());
        let guards = self.recorder.outcome.instances.min(guards as u64);
        let has_window = self
            .setup
            .guards()
            .any(|guard| guard.kind == GuardKind::Share);
        let bytes = 96 * self.requests.len() as u64
            + 32 * self.events.len() as u64
            + 16 * (self.server.reserved() + self.held.capacity()) as u64
            + guards * if has_window { 384 } else { 128 };
        bytes > MAX_BYTES || self.requests.len() > MAX_OPEN_REQUESTS as usize
    }

    fn gap(&mut self) -> f64 {
        match self.gaps {
            Some(gaps) => self.random.sample(gaps),
            None => self.exponential(),
        }
    }

    /// With a mean of 1, and never 0. libm gives the same bits everywhere.
    fn exponential(&mut self) -> f64 {
        -libm::log(self.random.sample(rand::distr::Open01))
    }
}
