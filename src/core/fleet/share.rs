//! A smaller stream and server that behave as a heavy one does.
//!
//! Load, capacity and queue shrink alike, so every delay and every rate per request stays as it is.
//! Chance does not shrink alike, and the rules here keep it from deciding what it would not.

use super::arithmetic::UNHEARD_OF_QUEUE;
use super::{Arrivals, Discard, Guard, Layer, Server, Setup};
use crate::core::text::readable::round_step;

/// A queue that decides whether an attempt is in time keeps at least so many places.
const FEWEST_PLACES: f64 = 30.0;
/// More are kept where the share has more chance in it than the whole, up to so many.
const PLACES_AGAINST_CHANCE: f64 = 300.0;
/// Chance is taken never to fill more room than this.
const MOST_ROOM_FOR_CHANCE: f64 = 200.0;
/// A small queue limit, bucket or pool of workers smooths out chance, so it is not cut below this.
const LEAST_KEPT: f64 = 10.0;
/// Such a queue holds at most so many seconds of work, or this share of the outage's length.
const SECONDS_SOAKED: f64 = 0.05;
const SHARE_OF_OUTAGE_SOAKED: f64 = 0.003;
/// New requests a second. A breaker needs more, or its 100 outcomes would span too long.
const LEAST_LOAD: f64 = 1.0;
const LEAST_LOAD_FOR_BREAKERS: f64 = 200.0;
/// A server is swamped by so many times its capacity.
const SWAMPED: f64 = 100.0;
const LEAST_LOAD_IF_SWAMPED: f64 = 100.0;
/// The most attempts for each request of a stack that stands in for a heavier one.
const ATTEMPTS_IF_LIGHTENED: f64 = 100.0;
/// An outage of half a second or more keeps at least so many requests.
const FEWEST_IN_OUTAGE: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    /// One request in so many is simulated.
    pub one_in: u32,
    /// Whether it is every so-manyth, which leaves the stream as steady as the whole. If not, each
    /// is picked at random.
    pub is_even: bool,
}

impl Share {
    pub const WHOLE: Self = Self {
        one_in: 1,
        is_even: false,
    };
}

impl Setup {
    /// With about one request in `wanted`, or as few as still behave like the whole.
    pub(super) fn thinned(&self, wanted: f64) -> Self {
        let one_in = round_step(wanted.max(1.0)).min(self.coarsest_share());
        if one_in == 1.0 {
            return self.clone();
        }
        let is_even = !self.turns_on_chance();
        let shrunk = |count: f64, by: f64, least: f64| (count / by).round().max(count.min(least));
        let (least_workers, least_queue) = match is_even {
            true => (1.0, LEAST_KEPT),
            false if self.has_little_room() => (MOST_ROOM_FOR_CHANCE, MOST_ROOM_FOR_CHANCE),
            false => (LEAST_KEPT, LEAST_KEPT),
        };
        let server = Server {
            capacity: self.server.capacity.map(|capacity| capacity / one_in),
            workers: shrunk(self.server.workers.into(), one_in, least_workers) as u32,
            queue_limit: self
                .server
                .queue_limit
                .map(|limit| shrunk(limit.into(), one_in, least_queue) as u32),
            ..self.server
        };
        let instances = shrunk(self.instances.into(), one_in, 1.0);
        // How many times fewer requests each instance now sees. One that is replaced after a set
        // number of them only lives longer.
        let slower = self
            .life
            .map_or(one_in * instances / f64::from(self.instances), |_| 1.0);
        let layer = |layer: &Layer| {
            let tokens = shrunk(layer.guard.tokens, slower, LEAST_KEPT);
            Layer {
                guard: Guard {
                    tokens,
                    ..layer.guard
                },
                ..layer.clone()
            }
        };
        Self {
            layers: self.layers.iter().map(layer).collect(),
            instances: instances as u32,
            server,
            share: Share {
                one_in: one_in as u32,
                is_even,
            },
            ..self.loaded(one_in.recip())
        }
    }

    /// The same with no retries at so many layers from the top. It makes only some of this one's
    /// attempts, so if it collapses then this does too. `None` where more attempts could be a help.
    pub(super) fn lightened(&self) -> Option<(Self, usize)> {
        let Server {
            queue_limit,
            last_in_first_out,
            discard,
            ..
        } = self.server;
        let is_plain = queue_limit.is_none()
            && !last_in_first_out
            && discard == Discard::Nothing
            && self.guards().next().is_none();
        let mut light = self.clone();
        for spared in 1..self.layers.len() {
            let policy = &mut light.layers[spared - 1].policy;
            (policy.retries, policy.time_limit) = (
                Some(0),
                policy.time_limit.filter(|_| !policy.outlives_count()),
            );
            if light.most_attempts() <= ATTEMPTS_IF_LIGHTENED || spared + 1 == self.layers.len() {
                return is_plain.then_some((light, spared));
            }
        }
        None
    }

    /// The most requests that one may stand for: 1, 2 or 5 times a power of ten.
    pub(super) fn coarsest_share(&self) -> f64 {
        let Arrivals::Stream { rate, change } = self.arrivals else {
            return 1.0;
        };
        let load = change.map_or(rate, |(_, later)| match later.min(rate) {
            0.0 => later.max(rate),
            lower => lower,
        });
        let is_swamped = self
            .server
            .capacity
            .is_some_and(|capacity| load >= SWAMPED * capacity);
        let has_breaker = self.guards().any(Guard::is_breaker);
        let outage = self
            .outage
            .map_or(f64::INFINITY, |outage| outage.end - outage.start);
        let most = [
            load / if has_breaker {
                LEAST_LOAD_FOR_BREAKERS
            } else {
                LEAST_LOAD
            },
            load * outage.max(0.5) / FEWEST_IN_OUTAGE,
            // Hardly any request succeeds at such a server, however finely it is modelled.
            self.coarsest_for_server().max(if is_swamped {
                load / LEAST_LOAD_IF_SWAMPED
            } else {
                1.0
            }),
        ];
        let most = most.into_iter().fold(f64::INFINITY, f64::min);
        let steps = std::iter::successors(Some(1.0), |step| Some(round_step(1.5 * step)));
        steps
            .take_while(|&step| self.may_be_thinned && step <= most)
            .last()
            .unwrap_or(1.0)
    }

    fn coarsest_for_server(&self) -> f64 {
        let Some(capacity) = self.server.capacity else {
            return f64::INFINITY;
        };
        // The attempts that can be served before a client leaves. With no timeout, one place is then a second.
        let in_time = capacity
            * Some(self.patience())
                .filter(|time| time.is_finite())
                .unwrap_or(FEWEST_PLACES);
        // A queue that is kept longer than its share soaks up more of a wave than it should.
        let outage = self.outage.map_or(0.0, |outage| outage.end - outage.start);
        let soaked = capacity * (SHARE_OF_OUTAGE_SOAKED * outage).max(SECONDS_SOAKED);
        if self.has_little_room() {
            return (in_time / 2.0).min(soaked) / self.room();
        }
        let for_queue = self.room().max(soaked) / LEAST_KEPT;
        let workers = f64::from(self.server.workers);
        let slack = if self.server.varies {
            in_time / 2.0
        } else {
            (in_time - workers).abs()
        };
        let places = match self.server.discard {
            Discard::Expired => PLACES_AGAINST_CHANCE,
            _ if self.server.varies
                || self.server.failure > 0.0
                || self.guards().any(Guard::is_breaker) =>
            {
                self.chance_queue()
                    .clamp(FEWEST_PLACES, PLACES_AGAINST_CHANCE)
            }
            _ => FEWEST_PLACES,
        };
        // Whether a full queue is too long for the timeout must not hang on a few places.
        (slack / places)
            .min(2.0 * (self.room() - in_time).abs() / places)
            .min(for_queue)
    }

    /// Whether the whole stream's own chance has a say, so that a share needs just as much of it.
    fn turns_on_chance(&self) -> bool {
        // Chance picks the attempts that an overloaded server gets to, and the last outcomes that a breaker sees.
        self.guards().any(Guard::is_breaker)
            || self.server.capacity.is_some_and(|capacity| {
                self.has_little_room()
                    || self.server.discard == Discard::Expired
                    || self.least_demand() >= capacity
            })
    }

    fn has_little_room(&self) -> bool {
        self.room() < self.chance_queue().min(MOST_ROOM_FOR_CHANCE)
    }

    /// The attempts that the server can hold.
    fn room(&self) -> f64 {
        self.server.queue_limit.map_or(f64::INFINITY, f64::from) + f64::from(self.server.workers)
    }

    fn chance_queue(&self) -> f64 {
        UNHEARD_OF_QUEUE * self.usual_queue(self.healthy_cost())
    }
}
