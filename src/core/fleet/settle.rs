//! Runs a set-up for as long as it takes to know its fate.
//!
//! A seed gives the same events whatever the length of the run, so a run that is too short is
//! simply made again, longer. That costs at most twice the last run, and keeps the event loop plain.

use super::engine::run_within;
use super::length::{first_length, longer_stream};
use super::{
    Arrivals, Doubt, Fate, Figures, Limit, MAX_EVENTS, Outcome, Outlook, Setup, Timeline, fate,
    outlook,
};
use crate::core::float::significant;
use crate::core::text::duration::MAX_DURATION;

/// A stream that has stopped costs little more to run for longer, but each run repeats all of it.
const EVENTS_IN_ALL_RUNS: u64 = 60_000_000;
/// A burst's clients are followed for so many events, and so many more for each of them.
const EVENTS_FOR_A_BURST: u64 = 4_000_000;
const EVENTS_FOR_A_CLIENT: u64 = 100;

/// A stream is thinned where a run would take more events than the first of these, down to the second.
const MOST_EVENTS_UNTHINNED: f64 = 4e6;
const EVENTS_FOR_A_SHARE: f64 = 1.5e6;
/// Where a share cannot tell, all of a stream of up to so many attempts is run after all.
const MOST_ATTEMPTS_IF_A_SHARE_FAILS: f64 = 3e6;

/// One seed's run, at the length that it ended up with.
#[derive(Clone, Debug, PartialEq)]
pub struct Settled {
    pub fate: Fate,
    /// What follows in the long run, where guards could change how it ended.
    pub outlook: Option<Outlook>,
    pub figures: Figures,
    pub outcome: Outcome,
    pub length: f64,
    /// Whether it is unsettled only because its length was fixed.
    pub is_too_short: bool,
    /// Whether it is a share, and so near the tipping point that the whole could end the other way.
    pub is_borderline: bool,
    /// So many layers from the top made no retries, since the full stack was too much to run.
    pub layers_spared: usize,
}

/// Runs one set-up under one seed after another. Each starts at the length that the last needed.
#[derive(Clone)]
pub struct Runner {
    whole: Setup,
    /// What is run: all of that, or a share.
    setup: Setup,
    compared_until: f64,
    /// The results of the trials, which hold for every seed. `None` until they are needed.
    is_fragile: Option<bool>,
    is_borderline: Option<bool>,
    outlook: Option<Option<Outlook>>,
    is_too_heavy: bool,
}

impl Runner {
    pub fn new(setup: &Setup) -> Self {
        let (length, calm) = (first_length(setup), setup.calm_from().unwrap_or(0.0));
        // A run settles only once the requests of its first half have ended.
        let has_later_requests = setup.final_load() > 0.0 && calm < length;
        let half = significant(calm.midpoint(length), 2).max(calm);
        let whole = setup.lengthened(length);
        Self {
            setup: affordable(&whole, likely_events(&whole)),
            whole,
            compared_until: if has_later_requests { half } else { length },
            is_fragile: None,
            is_borderline: None,
            outlook: None,
            is_too_heavy: false,
        }
    }

    /// The same, starting from one request in about so many.
    pub fn thinned(self, one_in: f64) -> Self {
        Self {
            setup: self.whole.thinned(one_in),
            ..self
        }
    }

    /// One that makes no trials of its own.
    pub(super) fn for_trial(setup: &Setup) -> Self {
        Self {
            is_fragile: Some(false),
            is_borderline: Some(false),
            outlook: Some(None),
            ..Self::new(setup)
        }
    }

    /// Shares of success are of the requests that arrive before this. It depends on neither the
    /// policy nor the server, so runs of different lengths can be set side by side.
    pub fn compared_until(&self) -> f64 {
        self.compared_until
    }

    /// `on_progress` is told, now and then, roughly what share of the work is done.
    pub fn settle(&mut self, seed: u64, on_progress: &mut dyn FnMut(f64)) -> Settled {
        if let Some(light) = self
            .is_too_heavy
            .then(|| self.collapse_if_lightened(seed))
            .flatten()
        {
            return light;
        }
        let mut settled = self.settle_as_it_is(seed, on_progress);
        let is_too_coarse = matches!(
            settled.fate,
            Fate::Unsettled(Doubt::Strained | Doubt::Wavering)
        ) && self.setup.share.one_in > 1;
        if is_too_coarse
            && settled.figures.offered * self.whole.duration <= MOST_ATTEMPTS_IF_A_SHARE_FAILS
        {
            self.whole.may_be_thinned = false;
            self.setup = self.whole.clone();
            settled = self.settle_as_it_is(seed, on_progress);
        }
        self.is_too_heavy =
            matches!(settled.fate, Fate::Unsettled(_)) && is_too_much(&settled.outcome);
        self.is_too_heavy
            .then(|| self.collapse_if_lightened(seed))
            .flatten()
            .unwrap_or(settled)
    }

    /// A run that goes on through a collapse, as far as that is quick.
    pub fn without_stopping(&self, seed: u64) -> Timeline {
        let setup = Setup {
            is_open_ended: false,
            ..self.setup.clone()
        };
        run_within(&setup, seed, MOST_EVENTS_UNTHINNED as u64, &mut |_| {}).timeline
    }

    fn collapse_if_lightened(&self, seed: u64) -> Option<Settled> {
        let (light, layers_spared) = self.whole.lightened()?;
        let mut runner = Self {
            compared_until: self.compared_until,
            ..Self::for_trial(&light)
        };
        let settled = runner.settle_as_it_is(seed, &mut |_| {});
        (settled.fate == Fate::Overloaded).then_some(Settled {
            layers_spared,
            ..settled
        })
    }

    fn settle_as_it_is(&mut self, seed: u64, on_progress: &mut dyn FnMut(f64)) -> Settled {
        // Nobody knows how many runs it will take, so each gets half of what is left.
        let (mut done, part) = (0.0, if self.setup.is_open_ended { 0.5 } else { 1.0 });
        let mut run = |setup: &Setup, most_events: u64| {
            let own = part * (1.0 - done);
            let outcome = run_within(setup, seed, most_events, &mut |share| {
                on_progress(done + own * share)
            });
            done += own;
            outcome
        };
        let (mut has_looked_ahead, mut events) = (false, 0);
        loop {
            let mut outcome = run(&self.setup, MAX_EVENTS);
            events += outcome.events;
            let (fate, outlook) = self.looking_ahead(fate::of(&self.setup, &outcome));
            let doubt = match fate {
                Fate::Unsettled(doubt) if outcome.stop.is_none() && events < EVENTS_IN_ALL_RUNS => {
                    Some(doubt)
                }
                _ => None,
            };
            let is_open_ended = self.setup.is_open_ended;
            let longer = doubt.and_then(|doubt| match self.setup.arrivals {
                Arrivals::Stream { .. } => {
                    let room_to_thin =
                        self.whole.coarsest_share() / f64::from(self.setup.share.one_in);
                    longer_stream(&self.setup, &outcome, doubt, room_to_thin)
                }
                Arrivals::Burst(_) if !is_open_ended => Some(MAX_DURATION),
                Arrivals::Burst(_) if std::mem::replace(&mut has_looked_ahead, true) => None,
                Arrivals::Burst(clients) => {
                    let most = EVENTS_FOR_A_BURST + EVENTS_FOR_A_CLIENT * u64::from(clients);
                    let endless = run(&self.setup.lengthened(MAX_DURATION), most.min(MAX_EVENTS));
                    let end = significant(1.1 * endless.last_activity, 2);
                    (endless.stop.is_none() && end > self.setup.duration).then_some(end)
                }
            });
            if let Some(next) = self.next_run(fate, &outcome, longer.filter(|_| is_open_ended)) {
                self.setup = next;
                continue;
            }
            let length = outcome.stop.map_or(self.setup.duration, |stop| stop.time);
            return Settled {
                fate: match fate {
                    Fate::Unsettled(Doubt::Pending(open)) => {
                        Fate::Unsettled(Doubt::Pending(open * u64::from(self.setup.share.one_in)))
                    }
                    fate => fate,
                },
                outlook,
                figures: self.figures(&mut outcome, length),
                length,
                is_too_short: longer.is_some() && doubt != Some(Doubt::Fragile),
                is_borderline: self.setup.share.one_in > 1
                    && *self
                        .is_borderline
                        .get_or_insert_with(|| outlook::is_borderline(&self.setup, fate, &outcome)),
                layers_spared: 0,
                outcome,
            };
        }
    }

    /// A longer run, or a smaller share, if either could settle what is still open.
    fn next_run(&self, fate: Fate, outcome: &Outcome, longer: Option<f64>) -> Option<Setup> {
        let (setup, one_in) = (&self.setup, f64::from(self.setup.share.one_in));
        if let Some(length) = longer {
            let events = outcome.events as f64 * length / setup.duration;
            return Some(match events > MOST_EVENTS_UNTHINNED {
                true => affordable(&self.whole.lengthened(length), events * one_in),
                false => setup.lengthened(length),
            });
        }
        let coarsest = self.whole.coarsest_share();
        (matches!(fate, Fate::Unsettled(_)) && is_too_much(outcome) && one_in < coarsest)
            .then(|| self.whole.lengthened(setup.duration).thinned(coarsest))
    }

    /// For the whole stream. The ledger is used up, since nothing else needs it.
    fn figures(&self, outcome: &mut Outcome, length: f64) -> Figures {
        let own = std::mem::take(&mut outcome.ledger).figures(self.compared_until);
        let one_in = f64::from(self.setup.share.one_in);
        // None of the requests after a collapse would have succeeded.
        let seen = |seconds: f64| self.setup.lengthened(seconds).expected_requests();
        let share_seen = match outcome.stop {
            Some(stop) if stop.limit == Limit::Collapse => {
                (seen(length) / seen(self.compared_until)).min(1.0)
            }
            _ => 1.0,
        };
        Figures {
            success: own.success * share_seen,
            offered: own.offered * one_in,
            queue: own.queue * one_in,
            ..own
        }
    }

    /// Checks how a run ended against what can come after it.
    fn looking_ahead(&mut self, fate: Fate) -> (Fate, Option<Outlook>) {
        let setup = &self.setup;
        if setup.final_load() == 0.0 || !matches!(fate, Fate::Recovers(_) | Fate::Fails) {
            return (fate, None);
        }
        let is_fragile = || outlook::is_fragile(&self.whole);
        if fate != Fate::Fails && *self.is_fragile.get_or_insert_with(is_fragile) {
            return (Fate::Unsettled(Doubt::Fragile), None);
        }
        let watched = setup.duration - setup.calm_from().unwrap_or(0.0);
        let of_guards = || outlook::of_guards(setup, watched);
        match *self.outlook.get_or_insert_with(of_guards) {
            // The guards hold requests back only for now.
            Some(Outlook::Settles(lasting))
                if fate == Fate::Fails && lasting.success > setup.healthy_share() =>
            {
                (Fate::Unsettled(Doubt::Brief), None)
            }
            outlook => (fate, outlook),
        }
    }
}

fn is_too_much(outcome: &Outcome) -> bool {
    outcome
        .stop
        .is_some_and(|stop| matches!(stop.limit, Limit::Events | Limit::Memory))
}

/// A guess from before any run, for a stream in which things go wrong.
fn likely_events(setup: &Setup) -> f64 {
    setup.expected_requests() * (2.0 + 3.0 * setup.most_attempts().min(30.0))
}

/// All of a stream that takes so many events, or a share of it if those are too many.
fn affordable(whole: &Setup, events: f64) -> Setup {
    whole.thinned(if events > MOST_EVENTS_UNTHINNED {
        events / EVENTS_FOR_A_SHARE
    } else {
        1.0
    })
}
