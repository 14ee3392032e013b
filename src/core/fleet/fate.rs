//! How a run ends, and whether it has gone on for long enough to know.
//!
//! A fate is given only on evidence that a longer run would not overturn. All else is a doubt.

use std::iter::successors;

use super::ledger::{Ledger, Stretch, Tick};
use super::{Arrivals, Layer, Outcome, Setup};

/// Attempts and successes are back to normal when they are within this share of where they settle.
const TOLERANCE: f64 = 0.1;
/// Health is judged on at least so many requests, and on ten seconds unless that holds very many.
const FEWEST_REQUESTS: f64 = 100.0;
const SHORTEST_WATCH: f64 = 10.0;
const PLENTY_OF_REQUESTS: f64 = 5000.0;
/// Where requests fail even in normal times, a short lucky spell proves nothing.
const REQUESTS_IF_NOISY: f64 = 2000.0;
/// A queue that is limited or thinned out can escape an overload by luck. It is watched for so
/// many attempts, and a lull that frees it must have a chance under e to the minus so many.
const ATTEMPTS_TO_RULE_OUT_LUCK: f64 = 20_000.0;
const UNHEARD_OF_LULL: f64 = 12.0;
/// A collapsed server still gets lucky with this share of requests.
const STRAY_SUCCESSES: f64 = 0.001;
/// Chance makes a queue of so many usual ones now and then.
const RARE_QUEUE: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// A stream is back to normal, or was never disturbed. In a burst, every client has succeeded.
    Recovers(Recovery),
    /// The server is sent more than it can do, for good.
    Overloaded,
    /// Too many requests fail for good, though not through overload.
    Fails,
    /// The stream has stopped, and every request has ended.
    Dries,
    Unsettled(Doubt),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recovery {
    /// From the last disturbance until all is normal: successes, attempts, backlog and queue.
    pub time: f64,
    /// Until successes and attempts alone are.
    pub serving_time: f64,
    /// The share of requests that succeed from then on, and the attempts that each costs.
    pub success: f64,
    pub cost: f64,
    /// The requests that those two figures rest on.
    pub requests: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// The outage, or the change of load, is not over.
    Disturbed,
    /// Too few requests have been seen since it ended, or since things got better.
    Brief,
    /// So many requests are still open, whose retries are yet to come.
    Pending(u64),
    Draining,
    /// The server is overloaded, with no sign of getting better or proof that it cannot.
    Strained,
    /// The share that succeeds is neither clearly healthy nor clearly and steadily poor.
    Wavering,
    /// It is back to normal, but close enough to the edge for chance to tip it over.
    Fragile,
}

pub(super) fn of(setup: &Setup, outcome: &Outcome) -> Fate {
    let calm = setup.calm_from().unwrap_or(0.0);
    let open = outcome.unfinished - outcome.hanging + outcome.orphans;
    match setup.arrivals {
        Arrivals::Burst(_) if setup.retries_in_vain() => Fate::Fails,
        Arrivals::Burst(_) if open > 0 || outcome.stop.is_some() => {
            Fate::Unsettled(Doubt::Pending(open))
        }
        Arrivals::Burst(_) if outcome.successes < outcome.requests => Fate::Fails,
        Arrivals::Burst(_) => {
            let time = (outcome.last_end - calm).max(0.0);
            Fate::Recovers(Recovery {
                time,
                serving_time: time,
                success: 1.0,
                cost: outcome.attempts_per_request(),
                requests: outcome.requests as f64,
            })
        }
        Arrivals::Stream { .. } => Stream::of(setup, outcome)
            .fate(open)
            .unwrap_or_else(Fate::Unsettled),
    }
}

/// Whether the server works only for clients that have left, and is sure to go on so.
/// The attempts go on climbing until the requests from after the calm are seen to end.
pub(super) fn is_collapse(setup: &Setup, outcome: &Outcome) -> bool {
    let stream = Stream::of(setup, outcome);
    stream.load > 0.0
        && stream.after.len() / 2 >= stream.watch().max(2)
        && stream.has_collapsed(stream.after.halves()[1])
        && stream.have_ended(stream.after.len() / 2).is_ok()
}

struct Stream<'a> {
    setup: &'a Setup,
    ledger: &'a Ledger,
    /// The run since the last disturbance.
    after: Stretch<'a>,
    load: f64,
    capacity: f64,
}

impl<'a> Stream<'a> {
    fn of(setup: &'a Setup, outcome: &'a Outcome) -> Self {
        Self {
            setup,
            ledger: &outcome.ledger,
            after: outcome.ledger.after_calm(),
            load: setup.final_load(),
            capacity: setup.server.capacity.unwrap_or(f64::INFINITY),
        }
    }

    /// The fewest ticks that health is judged on.
    fn watch(&self) -> usize {
        let seconds =
            SHORTEST_WATCH.clamp(FEWEST_REQUESTS / self.load, PLENTY_OF_REQUESTS / self.load);
        (seconds / self.ledger.width).ceil() as usize
    }

    fn fate(&self, open: u64) -> Result<Fate, Doubt> {
        let was_disturbed = self.setup.calm_from().is_some();
        if self.after.len() == 0 {
            return Err(if was_disturbed {
                Doubt::Disturbed
            } else {
                Doubt::Brief
            });
        }
        if self.load == 0.0 {
            return (open == 0)
                .then_some(Fate::Dries)
                .ok_or(Doubt::Pending(open));
        }
        if self.capacity.is_finite() && self.setup.least_demand() >= self.capacity {
            return Ok(Fate::Overloaded);
        }
        if was_disturbed && self.setup.server.failure >= 1.0 {
            return Ok(Fate::Fails);
        }
        let watch = self.watch();
        if self.after.len() / 2 < watch.max(2) {
            return Err(Doubt::Brief);
        }
        let [early, late] = self.after.halves();
        let turnover = self.have_ended(early.len());
        // A collapse may have begun late, so ever shorter ends of the run are tried.
        let mut ends = successors(Some(late), |end| {
            Some(end.halves()[1]).filter(|_| end.len() >= 4 * watch)
        });
        if ends.any(|end| self.has_collapsed(end)) || self.piles_up(late, turnover.is_ok()) {
            return Ok(Fate::Overloaded);
        }

        let shortest = self.after.last(watch.max(self.after.len() / 8));
        let is_noisy = self.is_noisy(shortest.per_request(|tick| tick.attempts));
        let needed = (REQUESTS_IF_NOISY / self.load / self.ledger.width) as usize;
        let noisy_end = needed.clamp(late.len() / 2, late.len()).max(watch);
        let end = if is_noisy {
            self.after.last(noisy_end)
        } else {
            shortest
        };
        let cost = end.per_request(|tick| tick.attempts);
        let most_cost = cost + self.clear() * end.error(|tick| tick.attempts);
        let is_draining = late.growth() + late.growth_of_orphans() < -late.clear_change();
        if !end.emptied() || self.load * most_cost >= self.capacity {
            if is_draining {
                return Err(Doubt::Draining);
            }
            return turnover.and(Err(Doubt::Strained));
        }
        turnover?;
        if is_noisy && end.len() < needed && (was_disturbed || self.capacity.is_finite()) {
            return Err(Doubt::Brief);
        }

        let ended = end.sum(|tick| tick.successes + tick.failures);
        let steady = Recovery {
            success: end.sum(|tick| tick.successes) / ended.max(1.0),
            cost,
            requests: end.requests(),
            ..Recovery::default()
        };
        if !was_disturbed {
            Ok(Fate::Recovers(steady))
        } else if self.is_healthy(end) {
            self.timed(steady, end).map(Fate::Recovers)
        } else if is_draining {
            Err(Doubt::Draining)
        } else if self.is_steadily_poor(late) {
            Ok(Fate::Fails)
        } else {
            Err(Doubt::Wavering)
        }
    }

    /// Whether the requests from before this tick have ended, but for too few to skew a figure or
    /// to trouble the server if they all came back at once.
    fn have_ended(&self, before: usize) -> Result<(), Doubt> {
        let old = self.ledger.up_to(before);
        let harmless = self.capacity * self.setup.patience().min(1.0) / 2.0;
        match old.still_open() {
            open if open <= harmless.min(0.005 * old.requests()) => Ok(()),
            open => Err(Doubt::Pending(open as u64)),
        }
    }

    /// What a request costs, if new requests alone clearly keep the server overloaded. The outage's
    /// own backlog passes, so its attempts are no evidence.
    fn overloading_cost(&self, stretch: Stretch) -> Option<f64> {
        let cost = stretch.halves()[0].per_request(|tick| tick.own_attempts);
        let cost = cost.min(self.setup.most_attempts());
        let seconds = self.seconds(stretch);
        let excess = (self.load * cost - self.capacity) * seconds;
        let chance = cost * (self.load * seconds).sqrt();
        (excess > 5.0 * chance && !stretch.emptied() && self.spans_cool_downs(stretch))
            .then_some(cost)
    }

    /// Whether the server works only for clients that have left, with no way out.
    fn has_collapsed(&self, end: Stretch) -> bool {
        if end.per_request(|tick| tick.successes) > STRAY_SUCCESSES {
            return false;
        }
        self.overloading_cost(end).is_some_and(|cost| {
            // A lull that shortens the queue by n has a chance of about e^(−decay × n).
            let decay = 2.0 * (1.0 - self.capacity / (self.load * cost)) / cost.min(2.0);
            // It is the whole stream that luck would have to free.
            let depth = self.setup.depth_of_collapse() * f64::from(self.setup.share.one_in);
            depth.is_infinite()
                || decay * depth >= UNHEARD_OF_LULL
                    && end.sum(|tick| tick.attempts) >= ATTEMPTS_TO_RULE_OUT_LUCK
        })
    }

    /// Whether some requests succeed, but work goes on piling up for good.
    fn piles_up(&self, late: Stretch, has_turned_over: bool) -> bool {
        let grows = |half: Stretch| {
            has_turned_over && half.growth() > half.clear_change()
                || self.setup.layers.iter().any(Layer::never_gives_up)
                    && half.growth_of_open() > half.clear_change()
        };
        // A breaker sheds the load once the queue is long enough to trip it.
        self.setup.breaker().is_none()
            && late.sum(|tick| tick.attempts) >= ATTEMPTS_TO_RULE_OUT_LUCK
            && late.halves().into_iter().all(grows)
            && self.overloading_cost(late).is_some()
    }

    /// Whether attempts fail even in normal times: by chance, at a breaker, or in a long queue.
    fn is_noisy(&self, cost: f64) -> bool {
        let server = self.setup.server;
        let limit = server.queue_limit.map_or(f64::INFINITY, f64::from);
        server.failure > 0.0
            || self.setup.breaker().is_some()
            || self.setup.fatal_queue().min(limit) < RARE_QUEUE * self.setup.usual_queue(cost)
    }

    fn is_healthy(&self, end: Stretch) -> bool {
        let (share, error) = success_share(end);
        share > 0.0 && share - self.clear() * error >= self.setup.healthy_share()
    }

    fn is_steadily_poor(&self, late: Stretch) -> bool {
        let [(first, first_error), (second, second_error)] = late.halves().map(success_share);
        let error = first_error.max(second_error);
        late.requests() >= REQUESTS_IF_NOISY
            && self.spans_cool_downs(late)
            && first.max(second) + self.clear() * error < self.setup.healthy_share()
            && late.halves()[0].emptied()
            // A late turn for the better widens the second half's own error, and would hide in it.
            && second - first <= 7.0 * first_error + STRAY_SUCCESSES
    }

    /// Finds when the steady state of the run's `end` began.
    fn timed(&self, steady: Recovery, end: Stretch) -> Result<Recovery, Doubt> {
        let Recovery { success, cost, .. } = steady;
        let errors = [
            end.error(|tick| tick.successes) / success,
            end.error(|tick| tick.attempts) / cost,
        ];
        if errors.iter().any(|&error| error > TOLERANCE / 4.0) {
            return Err(Doubt::Brief);
        }
        let missing = |tick: &Tick| {
            (1.0 - TOLERANCE) * f64::from(tick.requests) - f64::from(tick.successes) / success
        };
        let extra = |tick: &Tick| {
            f64::from(tick.attempts) / cost.max(1.0) - (1.0 + TOLERANCE) * f64::from(tick.requests)
        };
        let serving = self
            .end_of_trouble(missing, end, (1.0 - success) / success)
            .max(self.end_of_trouble(extra, end, (cost - 1.0).clamp(0.0, 1.0)));

        // Up to a second's worth of requests, or of queued work, is no backlog.
        let short_queue = self.capacity.max(2.0 * self.setup.usual_queue(cost));
        let is_clear = |tick: &Tick| {
            f64::from(tick.backlog) <= self.load && f64::from(tick.queue) <= short_queue
        };
        let clear = self.after.0[serving..].iter().position(is_clear);
        let normal = clear
            .map(|clear| serving + clear)
            .filter(|&normal| normal + end.len() <= self.after.len())
            .ok_or(Doubt::Brief)?;
        self.have_ended(normal)?;
        Ok(Recovery {
            time: normal as f64 * self.ledger.width,
            serving_time: serving as f64 * self.ledger.width,
            ..steady
        })
    }

    /// The tick after the last spell in which `trouble`, counted in requests, adds up to more than
    /// chance explains. A spell that starts with the calm needs less, since one is expected there.
    /// Chance is gauged by a `normal` stretch, and by the `variance` of one request's trouble.
    fn end_of_trouble(
        &self,
        trouble: impl Fn(&Tick) -> f64,
        normal: Stretch,
        variance: f64,
    ) -> usize {
        let spells = normal.0.iter().scan(0.0, |sum: &mut f64, tick| {
            *sum = (*sum + trouble(tick)).max(0.0);
            Some(*sum)
        });
        let chance = spells.fold(variance / TOLERANCE, f64::max);
        let relapse = self.load.max(FEWEST_REQUESTS).max(10.0 * chance);
        let (mut sum, mut end) = (0.0, self.after.len());
        for (index, tick) in self.after.0.iter().enumerate().rev() {
            sum += trouble(tick);
            if sum <= 0.0 {
                (sum, end) = (0.0, index);
            } else if sum > relapse {
                return end;
            }
        }
        if sum > 2.0 + 4.0 * chance { end } else { 0 }
    }

    /// A figure is clear of a threshold if it is so many standard errors from it. A run that ends
    /// as soon as it looks settled has many chances to be lucky, so it is held to more.
    fn clear(&self) -> f64 {
        if self.setup.is_open_ended { 7.0 } else { 4.0 }
    }

    /// A breaker's fleet goes in cycles, and a part of one says nothing of the rest. No cycle
    /// starts until the breakers have the samples that they need.
    fn spans_cool_downs(&self, stretch: Stretch) -> bool {
        self.setup.breaker().is_none_or(|guard| {
            let samples = f64::from(self.setup.instances) * f64::from(guard.least_samples);
            self.seconds(stretch) >= 4.0 * guard.cool_down
                && self.after.sum(|tick| tick.attempts) >= 2.0 * samples
        })
    }

    fn seconds(&self, stretch: Stretch) -> f64 {
        stretch.len() as f64 * self.ledger.width
    }
}

/// Successes for each request, and the standard error of that.
fn success_share(stretch: Stretch) -> (f64, f64) {
    let successes = |tick: &Tick| tick.successes;
    (
        stretch.per_request(successes).min(1.0),
        stretch.error(successes),
    )
}
