//! What workers get out of a quota that they share.

mod remedies;

pub(super) use remedies::report as remedies;

use super::before::{self, Pinned};
use super::variants::Base;
use super::{charts, premises, sentences};
use crate::core::fleet::Timeline;
use crate::core::fleet::quota::{self, Obedience, Quota, Tally};
use crate::core::float::at_most;
use crate::core::forms::fleet::Followed;
use crate::core::forms::{Edit, change, generic};
use crate::core::policy::Policy;
use crate::core::report::chart::{Axis, Chart, Point, Series, Shape, Unit};
use crate::core::report::{Answer, Block, Progress, Tone};
use crate::core::text::readable::{chance, count, counted, duration, large, typed_duration};

/// More waste than this is shown as bad.
const TOLERABLE_WASTE: f64 = 0.05;
/// Workers that get less than this share of what they could are held back too far to be shown as good.
const GOOD_USE: f64 = 0.9;
/// So many workers are drawn, evenly spread over the ranks.
const MOST_DRAWN: usize = 200;
const TOO_MUCH: &str =
    "Cannot tell: two windows of this quota take over 20 million calls, the limit.";

/// The runs of one set-up.
struct Tallies(Vec<Tally>);

pub(super) fn report(base: Base, quota: &Quota, progress: &mut Progress) -> Vec<Block> {
    progress.expect(base.case.runs as usize);
    let Some(tallies) = Tallies::of(base, quota, progress) else {
        let detail = sentences([
            demand(base, quota),
            "Scale the workers and the quota down together.".into(),
        ]);
        return vec![Block::answer(Tone::Plain, TOO_MUCH, detail)];
    };
    let (period, first) = (base.case.period, &tallies.0[0]);
    let (tone, headline) = verdict(base, quota, &tallies);
    let detail = sentences([
        demand(base, quota),
        premises::whose_policy(base.case),
        circumstances(base, quota),
    ]);
    let pinned = Pinned::of(base);
    let mut calls = charts::over_time(
        "Calls and finished jobs",
        charts::rate_axis(period),
        charts::attempts_and_successes(&first.timeline, period),
    );
    calls.marks.push(charts::quota_mark(quota, period));

    let mut blocks = vec![Block::answer(tone, headline.clone(), detail)];
    blocks.extend(before::blocks(pinned.as_ref(), &headline, base.inputs));
    blocks.push(Block::Chart(before::drawn_on(
        calls,
        pinned.as_ref(),
        &headline,
        base,
    )));
    blocks.push(Block::Figures(
        headings(base)
            .into_iter()
            .zip(tallies.cells(base))
            .collect(),
    ));
    blocks.extend(premises::other_policies(base));
    blocks.push(Block::Chart(fairness(first)));
    blocks.push(Block::note(format!(
        "The figures are means of {}, each over {} after a first window that is left out. The charts show the run of seed {}, and the timeline its start. Jobs never run out, calls never time out, and a 429 uses none of the quota.",
        counted(base.case.runs, "run", "runs"), duration(first.seconds), base.case.seed
    )));
    blocks
}

/// The headline, and the first run.
pub(super) fn in_brief(base: Base, quota: &Quota) -> Option<(String, Timeline)> {
    let mut tallies = Tallies::of(base, quota, &mut Progress::new(&mut |_| {}))?;
    Some((
        verdict(base, quota, &tallies).1,
        tallies.0.swap_remove(0).timeline,
    ))
}

pub(super) fn timeline(base: Base, quota: &Quota) -> Result<Timeline, Answer> {
    let tally = quota::run(quota, base.case.seed, &|seconds| {
        given_retry_after(base, quota, seconds)
    });
    tally.map(|tally| tally.timeline).ok_or_else(|| Answer {
        headline: TOO_MUCH.into(),
        detail: String::new(),
    })
}

/// The form says what a library makes of a Retry-After. The scenario's policy makes nothing of one.
fn given_retry_after(base: Base, quota: &Quota, seconds: f64) -> Policy {
    let asked = || {
        change::read(&base.inputs.with([Edit::Set(
            generic::RETRY_AFTER_KEY.into(),
            typed_duration(seconds),
        )]))
    };
    (base.case.followed != Followed::Scenario)
        .then(asked)
        .flatten()
        .unwrap_or_else(|| quota.policy.clone())
}

fn heeds_retry_after(base: Base, quota: &Quota) -> bool {
    match quota.obedience {
        Obedience::AsPolicy => {
            given_retry_after(base, quota, quota.window.ceil()).heeds_retry_after()
        }
        own => own == Obedience::Obeys,
    }
}

fn is_over_quota(quota: &Quota) -> bool {
    !at_most(quota.demand(), quota.allowed())
}

fn verdict(base: Base, quota: &Quota, tallies: &Tallies) -> (Tone, String) {
    let tone = match (tallies.wasted(), tallies.gave_up()) {
        (0.0, _) if tallies.throughput() >= GOOD_USE * quota.allowed().min(quota.demand()) => {
            Tone::Good
        }
        (wasted, 0.0) if wasted <= TOLERABLE_WASTE => Tone::Plain,
        _ => Tone::Bad,
    };
    let lead = match tone != Tone::Good && !at_most(quota.paced_demand(), quota.allowed()) {
        true => "The demand is over the quota, and no backoff can help with that. ",
        false => "",
    };
    let headline = format!("{lead}{}.", tallies.outcome(base));
    match Some(
        quota
            .policy
            .longest_attempt()
            .min(quota.policy.attempts_end()),
    )
    .filter(|&timeout| timeout < quota.longest_call())
    {
        Some(timeout) => (
            if tone == Tone::Good {
                Tone::Plain
            } else {
                tone
            },
            format!(
                "{headline} That holds only if no call reaches the policy’s timeout of {}, which is less than a job can take.",
                duration(timeout)
            ),
        ),
        None => (tone, headline),
    }
}

fn demand(base: Base, quota: &Quota) -> String {
    let period = base.case.period;
    let can_do = format!(
        "{} could do {}",
        counted(quota.workers, "worker", "workers"),
        period.rate(quota.demand(), 3, "jobs")
    );
    match is_over_quota(quota) {
        true => format!(
            "{can_do}, and the quota allows {}. Only a larger quota or less work closes that gap.",
            large(quota.calls, 9)
        ),
        false => format!(
            "{can_do}, which is within the quota of {}.",
            large(quota.calls, 9)
        ),
    }
}

fn circumstances(base: Base, quota: &Quota) -> String {
    let header = match (quota.sends_retry_after, heeds_retry_after(base, quota)) {
        (false, _) => "no Retry-After",
        (true, true) => "a Retry-After that workers obey",
        (true, false) => "a Retry-After that workers ignore",
    };
    let parts = [
        Some(
            if quota.is_bucket {
                "a token bucket"
            } else {
                "a fixed window"
            }
            .into(),
        ),
        Some(format!("jobs of {}", duration(quota.call_time))),
        Some(format!(
            "a 429 after {}, with {header}",
            duration(quota.reject_time)
        )),
        quota
            .pace
            .map(|pace| format!("one call every {} from each worker at most", duration(pace))),
        quota.shared_limit.map(|limit| {
            format!(
                "a shared limiter of {}",
                base.case.period.rate(limit, 6, "calls")
            )
        }),
    ];
    format!(
        "It assumes {}.",
        parts
            .into_iter()
            .flatten()
            .collect::<Vec<String>>()
            .join("; ")
    )
}

fn headings(base: Base) -> [String; 4] {
    [
        format!("Jobs done {}", base.case.period.words()),
        "Calls wasted on 429".into(),
        "Jobs that give up".into(),
        "Fewest and most jobs of a worker".into(),
    ]
}

fn fairness(tally: &Tally) -> Chart {
    let mut done = tally.done.clone();
    done.sort_unstable();
    let step = done.len().div_ceil(MOST_DRAWN);
    let drawn = (1..)
        .zip(&done)
        .filter(|&(rank, _): &(usize, _)| (rank - 1) % step == 0 || rank == done.len());
    let points = drawn
        .map(|(rank, &jobs)| Point::at(rank as f64, jobs.into()))
        .collect();
    Chart {
        title: "Fairness between workers".into(),
        x: Axis::linear("Worker, from the least served", Unit::Ordinal),
        y: Axis::linear(
            &format!("Jobs done in {}", duration(tally.seconds)),
            Unit::Number,
        ),
        series: vec![Series {
            label: "Jobs done".into(),
            shape: Shape::Line,
            ink: 0,
            points,
        }],
        marks: Vec::new(),
    }
}

impl Tallies {
    fn of(base: Base, quota: &Quota, progress: &mut Progress) -> Option<Self> {
        let run = |seed: u64| {
            progress.step();
            quota::run(quota, base.case.seed + seed, &|seconds| {
                given_retry_after(base, quota, seconds)
            })
        };
        (0..base.case.runs.into())
            .map(run)
            .collect::<Option<_>>()
            .map(Self)
    }

    fn mean(&self, measure: impl Fn(&Tally) -> f64) -> f64 {
        self.0.iter().map(measure).sum::<f64>() / self.0.len() as f64
    }

    /// Jobs a second.
    fn throughput(&self) -> f64 {
        self.mean(|tally| tally.jobs_done() as f64 / tally.seconds)
    }

    /// A share of calls.
    fn wasted(&self) -> f64 {
        self.mean(|tally| (tally.calls - tally.jobs_done()) as f64 / tally.calls.max(1) as f64)
    }

    /// A share of the jobs that ended.
    fn gave_up(&self) -> f64 {
        self.mean(|tally| tally.gave_up as f64 / (tally.gave_up + tally.jobs_done()).max(1) as f64)
    }

    /// Under [`headings`].
    fn cells(&self, base: Base) -> [String; 4] {
        let extreme = |pick: fn(u32, u32) -> u32| {
            count(
                self.mean(|tally| tally.done.iter().copied().reduce(pick).unwrap_or(0).into())
                    .round() as u64,
            )
        };
        [
            base.case.period.amount(self.throughput(), 3),
            chance(self.wasted()),
            chance(self.gave_up()),
            format!(
                "{} and {}, in {}",
                extreme(u32::min),
                extreme(u32::max),
                duration(self.0[0].seconds)
            ),
        ]
    }

    fn outcome(&self, base: Base) -> String {
        let done = format!(
            "Workers finish {}",
            base.case.period.rate(self.throughput(), 3, "jobs")
        );
        match (self.wasted(), self.gave_up()) {
            (0.0, _) => format!("{done}, and no call gets a 429"),
            (wasted, 0.0) => format!(
                "{done}; {} of calls get a 429, and no job gives up",
                chance(wasted)
            ),
            (wasted, gave_up) => format!(
                "{done}; {} of calls get a 429, and {} of jobs give up",
                chance(wasted),
                chance(gave_up)
            ),
        }
    }
}
