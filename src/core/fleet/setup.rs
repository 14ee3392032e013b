//! All that a run depends on, but for its seed.

use super::Share;
use crate::core::policy::Policy;
use crate::core::text::readable::round_step;

pub const MAX_BINS: f64 = 2000.0;
pub const MAX_REQUESTS: f64 = 2e7;
/// A run stops past either of these. A request is open once at each layer that it has reached.
pub const MAX_EVENTS: u64 = 50_000_000;
pub const MAX_OPEN_REQUESTS: u32 = 2_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub arrivals: Arrivals,
    /// Callers one above another, from the top. An attempt at one is a request at the next.
    pub layers: Vec<Layer>,
    /// Each request picks one of so many client instances at random.
    pub instances: u32,
    /// An instance, with its guard, is replaced after so many requests.
    pub life: Option<u32>,
    pub server: Server,
    pub outage: Option<Outage>,
    pub duration: f64,
    /// Whether `duration` is only the least length, and the run goes on until its fate is known.
    pub is_open_ended: bool,
    /// The width of a bin of the timeline.
    pub bin: f64,
    /// Whether a share of a heavy stream may be simulated in its place.
    pub may_be_thinned: bool,
    /// Which share this is of the stream that was asked about.
    pub share: Share,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: String,
    /// Its timeout is how long it waits for an answer from below.
    pub policy: Policy,
    pub guard: Guard,
    /// Whether it is told when its caller will leave, and stops then.
    pub is_given_deadline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrivals {
    /// So many requests at time 0.
    Burst(u32),
    /// A Poisson stream of so many a second, which may change once, at a time, to another rate.
    Stream {
        rate: f64,
        change: Option<(f64, f64)>,
    },
}

/// What an instance consults before it retries. It keeps the settings of every kind, so that
/// another kind can be tried with the same ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guard {
    pub kind: GuardKind,
    /// Tokens earned each time, or the share of attempts that may be retries.
    pub ratio: f64,
    pub tokens: f64,
    pub starts_full: bool,
    /// How far back a share looks. `None` is the instance's whole life.
    pub window: Option<f64>,
    /// The share of failures, among the last 100 outcomes, at which a breaker trips.
    pub threshold: f64,
    pub least_samples: u32,
    pub cool_down: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuardKind {
    None,
    BucketPerRequest,
    BucketPerSuccess,
    Share,
    /// Blocks retries while it is tripped.
    RetryBreaker,
    /// Blocks everything for the cool-down, and then forgets all that it saw.
    Breaker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Server {
    /// Attempts a second. With `None` every answer is instant.
    pub capacity: Option<f64>,
    pub workers: u32,
    /// Whether service times are exponential rather than fixed.
    pub varies: bool,
    /// How many may wait. One more is rejected at once, at no cost.
    pub queue_limit: Option<u32>,
    pub last_in_first_out: bool,
    pub discard: Discard,
    /// The chance that an attempt fails, whatever else is going on.
    pub failure: f64,
}

/// What a server throws away as it takes work from its queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Discard {
    Nothing,
    /// Work whose client has stopped waiting.
    Expired,
    /// Work that cannot be finished before its client stops waiting.
    Hopeless,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outage {
    pub start: f64,
    pub end: f64,
    pub mode: OutageMode,
}

/// What becomes of an attempt that is sent during the outage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutageMode {
    Reject,
    Lose,
    /// It is delivered when the outage ends.
    Hold,
}

impl Guard {
    pub fn is_breaker(&self) -> bool {
        matches!(self.kind, GuardKind::RetryBreaker | GuardKind::Breaker)
    }

    pub fn is_bucket(&self) -> bool {
        matches!(
            self.kind,
            GuardKind::BucketPerRequest | GuardKind::BucketPerSuccess
        )
    }
}

impl Server {
    /// The mean time that one worker spends on one attempt.
    pub fn service_time(&self) -> f64 {
        self.capacity
            .map_or(0.0, |capacity| f64::from(self.workers) / capacity)
    }
}

impl Setup {
    /// The layer that calls the server.
    pub fn lowest(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    pub fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.layers
            .iter()
            .map(|layer| &layer.guard)
            .filter(|guard| guard.kind != GuardKind::None)
    }

    /// The breaker on everything that blocks for longest, if there is one.
    pub fn breaker(&self) -> Option<&Guard> {
        let breakers = self
            .guards()
            .filter(|guard| guard.kind == GuardKind::Breaker);
        breakers.max_by(|a, b| a.cool_down.total_cmp(&b.cool_down))
    }

    /// The same with every rate of arrival so many times as high.
    pub fn loaded(&self, times: f64) -> Self {
        let arrivals = match self.arrivals {
            Arrivals::Stream { rate, change } => Arrivals::Stream {
                rate: rate * times,
                change: change.map(|(at, later)| (at, later * times)),
            },
            burst => burst,
        };
        Self {
            arrivals,
            ..self.clone()
        }
    }

    /// How many requests are to be expected in all.
    pub fn expected_requests(&self) -> f64 {
        match self.arrivals {
            Arrivals::Burst(clients) => clients.into(),
            Arrivals::Stream { rate, change } => {
                let (at, later) = change.map_or((self.duration, 0.0), |(at, later)| {
                    (at.min(self.duration), later)
                });
                rate * at + later * (self.duration - at)
            }
        }
    }

    /// When the last disturbance ends: the outage, or a change of load after it.
    pub fn calm_from(&self) -> Option<f64> {
        let change = match self.arrivals {
            Arrivals::Stream { change, .. } => change.map(|(at, _)| at),
            Arrivals::Burst(_) => None,
        };
        let outage = self.outage.map(|outage| outage.end);
        outage.into_iter().chain(change).reduce(f64::max)
    }

    /// New requests a second, after any change.
    pub fn final_load(&self) -> f64 {
        match self.arrivals {
            Arrivals::Stream { rate, change } => change.map_or(rate, |(_, later)| later),
            Arrivals::Burst(_) => 0.0,
        }
    }

    /// The same over another length, with wider bins if there would be too many.
    pub fn lengthened(&self, duration: f64) -> Self {
        let has_room = duration / self.bin <= MAX_BINS;
        Self {
            duration,
            bin: if has_room {
                self.bin
            } else {
                round_step(duration / MAX_BINS)
            },
            ..self.clone()
        }
    }
}
