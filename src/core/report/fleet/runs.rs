//! One set-up under several seeds. Near a tipping point a single seed misleads.

use super::variants::Variant;
use crate::core::fleet::{
    Arrivals, Doubt, Fate, Limit, Recovery, Runner, Settled, Setup, Timeline,
};
use crate::core::forms::fleet::Case;
use crate::core::report::Progress;
use crate::core::text::rate::Period;

/// Once a seed has gone badly, no further one is started past this many events. Good news always
/// rests on every seed.
const EVENTS_FOR_SEEDS: u64 = 20_000_000;

#[derive(Clone)]
pub(super) struct Runs<'a> {
    pub setup: &'a Setup,
    runner: Runner,
    seed: u64,
    pub period: Period,
    pub all: Vec<Settled>,
}

/// A variant with its runs.
pub(super) struct Row<'a> {
    pub variant: &'a Variant,
    pub runs: Runs<'a>,
}

/// `steps` is what `progress` expects so far. `known` runs are not made again.
pub(super) fn of_each<'a>(
    variants: &'a [Variant],
    known: Option<&Runs<'a>>,
    case: &Case,
    steps: usize,
    progress: &mut Progress,
) -> Vec<Row<'a>> {
    let run = |variant: &'a Variant, setup: &Setup, progress: &mut Progress| {
        let mut runs = Runs::first(&variant.setup, Runner::new(setup), case, progress);
        runs.extend_to(case.runs, progress);
        Row { variant, runs }
    };
    let mut rows: Vec<Row> = variants
        .iter()
        .map(
            |variant| match known.filter(|known| *known.setup == variant.setup) {
                Some(known) => {
                    (0..case.runs).for_each(|_| progress.step());
                    Row {
                        variant,
                        runs: known.clone(),
                    }
                }
                None => run(variant, &variant.setup, progress),
            },
        )
        .collect();
    // Bursts are compared by their busiest bin, so all need bins of one width.
    let widths = rows.iter().map(|row| row.runs.timeline().width);
    let bin = widths.fold(0.0, f64::max);
    let is_narrow = |row: &Row| row.runs.is_burst() && row.runs.timeline().width < bin;
    let narrow = rows.iter().filter(|row| is_narrow(row)).count();
    progress.expect(steps + narrow * case.runs as usize);
    for row in rows.iter_mut().filter(|row| is_narrow(row)) {
        let setup = row.variant.setup.clone();
        *row = run(row.variant, &Setup { bin, ..setup }, progress);
    }
    rows
}

impl<'a> Runs<'a> {
    pub(super) fn first(
        setup: &'a Setup,
        runner: Runner,
        case: &Case,
        progress: &mut Progress,
    ) -> Self {
        let mut runs = Self {
            setup,
            runner,
            seed: case.seed,
            period: case.period,
            all: Vec::new(),
        };
        runs.extend_to(1, progress);
        runs
    }

    /// As many as a verdict rests on.
    pub(super) fn of(setup: &'a Setup, case: &Case, progress: &mut Progress) -> Self {
        let mut runs = Self::first(setup, Runner::new(setup), case, progress);
        runs.extend_to(case.runs, progress);
        runs
    }

    pub(super) fn extend_to(&mut self, seeds: u32, progress: &mut Progress) {
        for seed in self.seed + self.all.len() as u64..self.seed + u64::from(seeds) {
            let events = || self.all.iter().map(|run| run.outcome.events);
            let is_affordable =
                events().sum::<u64>() + events().max().unwrap_or(0) <= EVENTS_FOR_SEEDS;
            // One run that no length can settle leaves the verdict open, whatever the others do.
            let is_futile = self.doubt().is_some() && !self.is_too_short();
            if is_affordable && !is_futile || self.are_all_well() {
                let run = self
                    .runner
                    .settle(seed, &mut |share| progress.within_step(share));
                self.all.push(run);
            }
            progress.step();
        }
    }

    /// One request in so many was simulated, in the run with the fewest.
    pub(super) fn one_in(&self) -> u32 {
        self.all
            .iter()
            .map(|run| run.outcome.timeline.stands_for)
            .max()
            .unwrap_or(1)
    }

    pub(super) fn layers_spared(&self) -> usize {
        self.all
            .iter()
            .map(|run| run.layers_spared)
            .max()
            .unwrap_or(0)
    }

    pub(super) fn is_borderline(&self) -> bool {
        self.all.iter().any(|run| run.is_borderline)
    }

    /// Whether some run was stopped once its collapse was certain.
    pub(super) fn was_cut_short(&self) -> bool {
        self.all.iter().any(|run| {
            run.outcome
                .stop
                .is_some_and(|stop| stop.limit == Limit::Collapse)
        })
    }

    /// What stands before a count of attempts that leaves some out.
    pub(super) fn at_least(&self) -> &'static str {
        if self.was_cut_short() || self.layers_spared() > 0 {
            "at least "
        } else {
            ""
        }
    }

    /// Whether a limit stopped some run before the end of the period that runs are compared on.
    pub(super) fn falls_short(&self) -> bool {
        let is_short = |run: &Settled| {
            run.outcome.stop.is_some_and(|stop| {
                stop.limit != Limit::Collapse && stop.time < self.compared_until()
            })
        };
        self.all.iter().any(is_short)
    }

    pub(super) fn is_burst(&self) -> bool {
        matches!(self.setup.arrivals, Arrivals::Burst(_))
    }

    /// Whether there is anything to recover from.
    pub(super) fn has_recovery(&self) -> bool {
        self.is_burst() || self.setup.calm_from().is_some() && self.setup.final_load() > 0.0
    }

    /// The first seed's, which the charts show.
    pub(super) fn timeline(&self) -> &Timeline {
        &self.all[0].outcome.timeline
    }

    /// The same, but past the point where a collapse was certain, to stand beside another run.
    pub(super) fn timeline_drawn_out(&self) -> Timeline {
        let longer = (self.was_cut_short() && self.layers_spared() == 0)
            .then(|| self.runner.without_stopping(self.seed));
        longer
            .filter(|longer| longer.length > self.timeline().length)
            .unwrap_or_else(|| self.timeline().clone())
    }

    pub(super) fn compared_until(&self) -> f64 {
        self.runner.compared_until()
    }

    pub(super) fn mean(&self, measure: impl Fn(&Settled) -> f64) -> f64 {
        self.all.iter().map(measure).sum::<f64>() / self.all.len() as f64
    }

    pub(super) fn success(&self) -> f64 {
        self.mean(|run| run.figures.success)
    }

    pub(super) fn cost(&self) -> f64 {
        self.mean(|run| run.figures.cost)
    }

    pub(super) fn count(&self, is_wanted: fn(Fate) -> bool) -> usize {
        self.all.iter().filter(|run| is_wanted(run.fate)).count()
    }

    /// How many runs recover, or have nothing to recover from.
    pub(super) fn well(&self) -> usize {
        self.count(|fate| matches!(fate, Fate::Recovers(_) | Fate::Dries))
    }

    pub(super) fn are_all_well(&self) -> bool {
        self.well() == self.all.len()
    }

    /// The first run that is not settled.
    pub(super) fn doubt(&self) -> Option<(Doubt, &Settled)> {
        self.all.iter().find_map(|run| match run.fate {
            Fate::Unsettled(doubt) => Some((doubt, run)),
            _ => None,
        })
    }

    pub(super) fn is_too_short(&self) -> bool {
        self.doubt().is_some_and(|(_, run)| run.is_too_short)
    }

    /// That of the median run, among those that recover.
    pub(super) fn recovery(&self) -> Option<Recovery> {
        let recovery = |run: &Settled| match run.fate {
            Fate::Recovers(recovery) => Some(recovery),
            _ => None,
        };
        let mut all: Vec<Recovery> = self.all.iter().filter_map(recovery).collect();
        all.sort_by(|a, b| a.time.total_cmp(&b.time));
        all.get(all.len() / 2).copied()
    }

    /// The mean of the busiest bin, over the runs whose bins are those of the first.
    pub(super) fn peak_retries(&self) -> u64 {
        let timelines = self.all.iter().map(|run| &run.outcome.timeline);
        let peaks: Vec<f64> = timelines
            .filter(|timeline| timeline.width == self.timeline().width)
            .map(|timeline| timeline.most(|bin| bin.retries).into())
            .collect();
        (peaks.iter().sum::<f64>() / peaks.len() as f64).round() as u64
    }

    pub(super) fn tripped_share(&self) -> f64 {
        self.mean(|run| run.outcome.instances_tripped as f64 / run.outcome.instances.max(1) as f64)
    }
}
