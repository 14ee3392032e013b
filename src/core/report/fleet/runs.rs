//! One set-up under several seeds. Near a tipping point a single seed misleads.

use crate::core::fleet::{self, Outcome, Setup, Stop};
use crate::core::form::fleet::Case;
use crate::core::job::Progress;

/// No further seed is started once a set-up has taken this many events.
const EVENTS_FOR_SEEDS: u64 = 12_000_000;

pub(super) struct Runs<'a> {
    pub setup: &'a Setup,
    seed: u64,
    pub outcomes: Vec<Outcome>,
}

impl<'a> Runs<'a> {
    pub(super) fn first(setup: &'a Setup, seed: u64, progress: &mut Progress) -> Self {
        let mut runs = Self {
            setup,
            seed,
            outcomes: Vec::new(),
        };
        runs.extend_to(1, progress);
        runs
    }

    pub(super) fn all(setup: &'a Setup, case: &Case, progress: &mut Progress) -> Self {
        let mut runs = Self::first(setup, case.seed, progress);
        runs.extend_to(case.runs, progress);
        runs
    }

    pub(super) fn extend_to(&mut self, seeds: u32, progress: &mut Progress) {
        for seed in self.seed + self.outcomes.len() as u64..self.seed + u64::from(seeds) {
            let events: u64 = self.outcomes.iter().map(|outcome| outcome.events).sum();
            if events + self.outcomes.last().map_or(0, |outcome| outcome.events) <= EVENTS_FOR_SEEDS
            {
                self.outcomes
                    .push(fleet::run(self.setup, seed, &mut |share| {
                        progress.within_step(share)
                    }));
            }
            progress.step();
        }
    }

    pub(super) fn mean(&self, measure: impl Fn(&Outcome) -> f64) -> f64 {
        self.outcomes.iter().map(measure).sum::<f64>() / self.outcomes.len() as f64
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        self.outcomes.iter().find_map(|outcome| outcome.stop)
    }

    /// How many seeds recovered, and the median time that those took.
    pub(super) fn recovery(&self) -> (usize, Option<f64>) {
        let mut times: Vec<f64> = self
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.recovery(self.setup))
            .collect();
        times.sort_by(f64::total_cmp);
        (times.len(), times.get(times.len() / 2).copied())
    }

    pub(super) fn recovered_share(&self) -> f64 {
        self.recovery().0 as f64 / self.outcomes.len() as f64
    }

    pub(super) fn peak_retries(&self) -> u64 {
        self.mean(|outcome| outcome.timeline.most(|bin| bin.retries).into())
            .round() as u64
    }

    pub(super) fn tripped_share(&self) -> f64 {
        self.mean(|outcome| outcome.instances_tripped as f64 / outcome.instances.max(1) as f64)
    }
}
