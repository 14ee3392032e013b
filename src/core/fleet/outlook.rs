//! Whether the state that a run ends in will last.
//!
//! Guards can take far longer than a run to forget how they started, and a rare event can take
//! longer still. So both are tried apart, in runs that bring them on sooner.

use super::engine::run_within;
use super::guard::OUTCOMES_KEPT;
use super::{Arrivals, Discard, Doubt, Fate, Guard, Layer, MAX_EVENTS, Outcome, Runner, Setup};

const STRESS_REQUESTS: f64 = 300_000.0;
const STRESS_EVENTS: u64 = 3_000_000;
const REQUESTS_AFTER_A_BUNCH: f64 = 5000.0;
const BUNCHES_TRIED: u64 = 3;
const YEAR: f64 = 365.0 * 86_400.0;
/// A share is near the tipping point if so much more or less load changes how it ends.
const NEAR: f64 = 0.03;

/// A guard has forgotten its start well within so many requests, or so many lives.
const REQUESTS_TO_AGE: f64 = 2000.0;
const LIVES_TO_AGE: f64 = 20.0;
const FEWEST_REQUESTS: f64 = 40_000.0;
const MOST_REQUESTS: f64 = 200_000.0;
/// A larger bucket is tried at this size, with its instance's life cut to match.
const MOST_TOKENS: f64 = 200.0;
/// Cool-downs, in the requests that one blocks: the longest that a trial holds enough of, and one
/// that is soon over.
const LONG_COOL_DOWN: f64 = 500.0;
const SHORT_COOL_DOWN: f64 = 20.0;
const NEGLIGIBLE_SHARE: f64 = 0.005;

/// What becomes of a fleet once its guards have forgotten how they started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Settles(Lasting),
    /// Breakers can trip by chance, and block for so long that no run shows how much they cost.
    RareTrips,
    /// The trial was over a limit on work.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lasting {
    /// The share of requests that succeed, and the attempts that each costs.
    pub success: f64,
    pub cost: f64,
    /// The standard errors of those, and the requests that they rest on.
    errors: [f64; 2],
    requests: f64,
}

impl Lasting {
    /// Whether figures from so many requests are further from these than chance explains.
    pub fn differs_from(&self, success: f64, cost: f64, requests: f64) -> bool {
        let chance = 3.0 * (1.0 + self.requests / requests.max(1.0)).sqrt();
        (success - self.success).abs() > NEGLIGIBLE_SHARE + chance * self.errors[0]
            || (cost - self.cost).abs() > 0.02 * self.cost.max(1.0) + chance * self.errors[1]
    }
}

/// Whether chance could start an overload that lasts. It rests on neither the seed nor the length
/// of the run, so neither changes the answer.
pub(super) fn is_fragile(setup: &Setup) -> bool {
    setup.might_tip() && (falls_to_a_bunch(setup) || falls_to_more_load(setup))
}

/// Whether a share that ended so is near enough to the tipping point for the whole to end the other way.
pub(super) fn is_borderline(share: &Setup, fate: Fate, outcome: &Outcome) -> bool {
    let Some(capacity) = share.server.capacity else {
        return false;
    };
    let spare = capacity / share.least_demand() - 1.0;
    let fate_at = |times: f64| {
        let trial = Setup {
            may_be_thinned: false,
            ..share.loaded(times)
        };
        Runner::for_trial(&trial).settle(0, &mut |_| {}).fate
    };
    // Luck frees a short queue of this kind far sooner than a long one.
    let was_freed_by_luck = share.server.discard == Discard::Expired
        && !share.server.last_in_first_out
        && f64::from(outcome.timeline.most(|bin| bin.queue)) >= share.fatal_queue()
        && share.final_load() * share.most_attempts() >= capacity;
    match fate {
        Fate::Overloaded => spare > 0.0 && fate_at(1.0 - NEAR) != Fate::Overloaded,
        Fate::Recovers(_) => {
            was_freed_by_luck
                || matches!(
                    fate_at(1.0 + NEAR.min(spare / 2.0)),
                    Fate::Overloaded | Fate::Unsettled(Doubt::Strained)
                )
        }
        _ => false,
    }
}

/// Starts with the longest queue that chance makes in about a year.
fn falls_to_a_bunch(setup: &Setup) -> bool {
    let (load, cost) = (setup.final_load(), setup.healthy_cost());
    let bunch = setup.usual_queue(cost) * libm::log(load * YEAR).max(1.0);
    let bunch = (bunch + f64::from(setup.server.workers)).min(STRESS_REQUESTS);
    let instant = 1e-3 / load;
    let arrivals = Arrivals::Stream {
        rate: bunch / instant,
        change: Some((instant, load)),
    };
    let trial = Setup {
        arrivals,
        is_open_ended: true,
        may_be_thinned: false,
        ..undisturbed(setup, load, REQUESTS_AFTER_A_BUNCH / load)
    };
    (0..BUNCHES_TRIED).any(|seed| {
        let fate = Runner::for_trial(&trial).settle(seed, &mut |_| {}).fate;
        matches!(fate, Fate::Overloaded | Fate::Unsettled(Doubt::Strained))
    })
}

/// Trouble that builds up from many small bunches comes much sooner at a slightly higher load.
fn falls_to_more_load(setup: &Setup) -> bool {
    let (load, cost) = (setup.final_load(), setup.healthy_cost());
    let capacity = setup.server.capacity.unwrap_or(f64::INFINITY);
    let rate = load + (0.25 * (capacity / cost - load)).clamp(0.0, 0.1 * load);
    let trial = undisturbed(setup, rate, STRESS_REQUESTS / rate);
    let ledger = run_within(&trial, 0, STRESS_EVENTS, &mut |_| {}).ledger;
    let end = ledger.figures(trial.duration);
    end.offered > capacity && end.new_success < setup.healthy_share() / 2.0
}

/// `None` if the guards have no state that could change the figures of a run. `watched` is how
/// long the run went on after its last disturbance, which is long enough for the policy's waits.
pub(super) fn of_guards(setup: &Setup, watched: f64) -> Option<Outlook> {
    let (load, instances) = (setup.final_load(), f64::from(setup.instances));
    let has_turned_over = setup
        .life
        .is_some_and(|life| load * watched >= LIVES_TO_AGE * f64::from(life) * instances);
    let can_hold_back = setup.breaker().is_some() && setup.outage.is_some()
        || setup.guards().next().is_some() && setup.fails_in_normal_times();
    if !can_hold_back || has_turned_over {
        return None;
    }
    // What one tripped breaker blocks. It goes with its instance.
    let blocked = |breaker: &Guard| (breaker.cool_down * load / instances).min(lifetime(setup));
    let costly_breaker = setup
        .breaker()
        .filter(|breaker| trips_per_request(setup, breaker) * blocked(breaker) > NEGLIGIBLE_SHARE);
    let trial = aged(setup, watched, costly_breaker.is_some());
    let outcome = run_within(&trial, 0, MAX_EVENTS, &mut |_| {});
    if outcome.stop.is_some() {
        return Some(Outlook::Unknown);
    }
    let [_, late] = outcome.ledger.after_calm().halves();
    let ended = late.sum(|tick| tick.successes + tick.failures);
    let lasting = Lasting {
        success: late.sum(|tick| tick.successes) / ended.max(1.0),
        cost: late.per_request(|tick| tick.attempts),
        errors: [
            late.error(|tick| tick.successes),
            late.error(|tick| tick.attempts),
        ],
        requests: late.requests(),
    };
    // Breakers that trip at every chance leave no doubt, however long they block.
    let trips_rarely = |breaker: &Guard| {
        setup.server.failure < breaker.threshold && blocked(breaker) > LONG_COOL_DOWN
    };
    Some(match costly_breaker.is_some_and(trips_rarely) {
        true => Outlook::RareTrips,
        false => Outlook::Settles(lasting),
    })
}

/// The same load on the same server, from so few instances that each guard grows old. A guard's
/// times shrink with their number, so that they span as many of its requests as before.
fn aged(setup: &Setup, watched: f64, do_trips_matter: bool) -> Setup {
    let load = setup.final_load();
    // Only new instances bring saved tokens. Without them, a bucket's start makes no difference.
    let starts_full = |guard: &Guard| guard.starts_full && setup.life.is_some();
    let saving = setup
        .guards()
        .filter(|guard| guard.is_bucket() && starts_full(guard));
    let shrink = saving
        .map(|guard| MOST_TOKENS / guard.tokens)
        .fold(1.0, f64::min);
    let life = setup.life.map(|life| (f64::from(life) * shrink).ceil());
    let each = life.map_or(REQUESTS_TO_AGE, |life| LIVES_TO_AGE * life);
    let requests = if do_trips_matter {
        MOST_REQUESTS
    } else {
        (each * f64::from(setup.instances)).clamp(FEWEST_REQUESTS, MOST_REQUESTS)
    };
    let instances = ((requests / each) as u32).clamp(1, setup.instances);
    let pace = f64::from(instances) / f64::from(setup.instances);
    let longest_cool_down = if do_trips_matter {
        f64::INFINITY
    } else {
        SHORT_COOL_DOWN * f64::from(instances) / load
    };
    let aged_layer = |layer: &Layer| {
        let guard = layer.guard;
        let guard = Guard {
            starts_full: starts_full(&guard),
            tokens: (guard.tokens * shrink).max(guard.tokens.min(MOST_TOKENS)),
            window: guard.window.map(|window| window * pace),
            cool_down: (guard.cool_down * pace).min(longest_cool_down),
            ..guard
        };
        Layer {
            guard,
            ..layer.clone()
        }
    };
    Setup {
        instances,
        life: life.map(|life| life as u32),
        layers: setup.layers.iter().map(aged_layer).collect(),
        ..undisturbed(setup, load, watched.max(requests / load))
    }
}

/// A generous estimate for one breaker: from a run of bad luck in a full history, from a long
/// queue, or from the few samples of a new instance.
fn trips_per_request(setup: &Setup, breaker: &Guard) -> f64 {
    let bad_luck = |samples: u32| chance_over_threshold(setup, breaker, samples);
    let long_queue = libm::exp(-setup.rarity_of_trouble());
    let while_new: f64 = (breaker.least_samples..OUTCOMES_KEPT).map(bad_luck).sum();
    (bad_luck(OUTCOMES_KEPT) + long_queue) * setup.healthy_cost() + while_new / lifetime(setup)
}

/// The binomial chance that so many outcomes hold enough failures to trip a breaker.
fn chance_over_threshold(setup: &Setup, breaker: &Guard, samples: u32) -> f64 {
    let (all, failure) = (f64::from(samples), setup.server.failure);
    let chance_of = |failures: f64| {
        let ways = libm::lgamma(all + 1.0)
            - libm::lgamma(failures + 1.0)
            - libm::lgamma(all - failures + 1.0);
        libm::exp(ways) * libm::pow(failure, failures) * libm::pow(1.0 - failure, all - failures)
    };
    let fewest = (breaker.threshold * all - 1e-9).ceil() as u32;
    (fewest..=samples).map(f64::from).map(chance_of).sum()
}

fn lifetime(setup: &Setup) -> f64 {
    setup.life.map_or(f64::INFINITY, f64::from)
}

fn undisturbed(setup: &Setup, rate: f64, duration: f64) -> Setup {
    Setup {
        arrivals: Arrivals::Stream { rate, change: None },
        outage: None,
        duration,
        bin: duration,
        ..setup.clone()
    }
}
