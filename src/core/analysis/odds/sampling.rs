//! Seeded paths through a policy, for waits that cannot simply be convolved.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Moment, PERCENTILES};
use crate::core::policy::{Jitter, MAX_RETRIES, Memory, Policy, Wait};
use crate::core::schedule::{Envelope, Head, Range, Step, Tail, uniform};

/// Makes half a point four standard errors of any chance.
const PATHS: usize = 160_000;
const FIRST_PATHS: usize = 40_000;
const MOST_PATHS: usize = 5_000_000;
/// About a second of work.
const MOST_DRAWS: usize = 200_000_000;
/// A draw that compounds, or that a time limit could refuse, takes as long as this many others.
const SLOW_DRAW_COST: usize = 8;
const WANTED_MARGIN: f64 = 0.006;
/// Longer paths than this take leaps.
const LONGEST_WALK: u32 = 300;
const ABREAST: usize = 250;
const LEAPS: usize = 40_000;
/// A time limit that the longest path meets within sight is met by any likely path within this.
const FURTHEST_RETRY: u32 = 10 * MAX_RETRIES;
/// Waits under this share of the time limit never add up to a digit that is shown.
const FADED: f64 = 1e-12;

/// What a sample is for, which decides how many paths it takes.
#[derive(Clone, Copy)]
pub enum Effort {
    Chances,
    Percentiles,
    /// One of a search's many trials, which takes fewer paths if they are long.
    Trial,
}

pub(super) struct Sample {
    walker: Walker,
    /// In ascending order.
    times: Vec<f64>,
}

struct Walker {
    policy: Policy,
    waits: Vec<Wait>,
    moment: Moment,
    head: Head,
    /// A path that has not ended by this retry is followed no further.
    furthest: u32,
    random: Pcg32,
    draws: usize,
    /// Decorrelated jitter starts afresh whenever it is on the cap. So stretches of `leap` waits
    /// from there are drawn once, as a sum and a final memory, and long paths reuse them.
    leaps: Vec<(f64, Memory)>,
    leap: u32,
}

impl Sample {
    /// `mean` is the exact one, if that is known.
    pub(super) fn of(policy: &Policy, moment: Moment, mean: Option<f64>, effort: Effort) -> Self {
        let listed = policy
            .waits_slept()
            .filter(|_| policy.time_limit.is_none())
            .unwrap_or(MAX_RETRIES);
        let waits: Vec<Wait> = policy.waits().take(listed as usize).collect();
        let faded = policy.time_limit.map_or(0.0, |limit| limit.seconds * FADED);
        let furthest = match waits.iter().rposition(|wait| wait.max() >= faded) {
            Some(last) if last + 1 < waits.len() && policy.curve.shrinks() => last as u32 + 1,
            _ => FURTHEST_RETRY,
        };
        let mut walker = Walker {
            policy: policy.clone(),
            waits,
            moment,
            head: Head::of(policy, moment.attempt()),
            furthest,
            random: Pcg32::seed_from_u64(0),
            draws: 0,
            leaps: Vec::new(),
            leap: 0,
        };
        let can_leap = policy.jitter == Jitter::Decorrelated
            && policy.cap.is_some()
            && policy.time_limit.is_none();
        if can_leap && listed > LONGEST_WALK {
            walker.prepare_leaps((10 * listed).isqrt());
        }
        let mut sample = Self {
            walker,
            times: Vec::new(),
        };
        match effort {
            Effort::Trial => sample.grow_to(PATHS, MOST_DRAWS / 16),
            Effort::Percentiles if sample.walker.leap == 0 => sample.pin_percentiles(),
            Effort::Percentiles | Effort::Chances => sample.grow_to(PATHS, MOST_DRAWS),
        }
        // Paths share their leaps, and so the leaps' error in the mean, which this takes out.
        if let Some(mean) = mean.filter(|_| sample.walker.leap > 0) {
            let error = sample.mean().0 - mean;
            sample.times.iter_mut().for_each(|time| *time -= error);
        }
        sample
    }

    fn pin_percentiles(&mut self) {
        self.grow_to(FIRST_PATHS, MOST_DRAWS);
        let margin = PERCENTILES
            .map(|share| self.margin(share))
            .into_iter()
            .fold(0.0, f64::max);
        if margin > WANTED_MARGIN {
            let needed = self.len() as f64 * (margin / WANTED_MARGIN) * (margin / WANTED_MARGIN);
            self.grow_to(MOST_PATHS.min(needed as usize), MOST_DRAWS);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.times.len()
    }

    pub(super) fn share_below(&self, seconds: f64) -> f64 {
        self.times.partition_point(|&time| time < seconds) as f64 / self.len() as f64
    }

    pub(super) fn quantile(&self, share: f64) -> f64 {
        self.times[((share * self.len() as f64) as usize).min(self.len() - 1)]
    }

    /// Three standard errors of a quantile, as a share of it.
    pub(super) fn margin(&self, share: f64) -> f64 {
        let slack = 3.0 * (share * (1.0 - share) / self.len() as f64).sqrt();
        let spread = self.quantile(share + slack) - self.quantile(share - slack);
        (spread / 2.0 / self.quantile(share).max(f64::MIN_POSITIVE)).min(1.0)
    }

    /// The mean, and three standard errors as a share of it.
    pub(super) fn mean(&self) -> (f64, f64) {
        let paths = self.len() as f64;
        let mean = self
            .times
            .iter()
            .map(|time| time / paths)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let squares: f64 = self
            .times
            .iter()
            .map(|time| (time / mean - 1.0) * (time / mean - 1.0))
            .sum();
        (mean, 3.0 * squares.sqrt() / paths)
    }

    fn grow_to(&mut self, paths: usize, most_draws: usize) {
        while self.len() < paths && self.walker.draws < most_draws {
            if self.walker.policy.time_limit.is_some() {
                self.times.push(self.walker.walk_to_limit());
            } else if self.walker.leap > 0 {
                self.times.push(self.walker.walk_in_leaps());
            } else {
                self.times.extend(self.walker.walk_abreast());
            }
        }
        // Times are never negative, so their bits sort as they do, and faster.
        self.times.sort_unstable_by_key(|time| time.to_bits());
    }
}

impl Walker {
    /// The moment of one client under a time limit.
    fn walk_to_limit(&mut self) -> f64 {
        let (policy, attempt) = (&self.policy, self.moment.attempt());
        let mut envelope = Envelope::new(policy, Range::up_to(attempt));
        let mut memory = Memory::default();
        let mut step = Step::drawn(self.head.retries, self.head.draw(&mut self.random), 0.0);
        let unhindered = policy.time_limit.map_or(0.0, |limit| limit.seconds) * (1.0 - 1e-9);
        let mut is_followed = self.head.retries == 0;
        for retry in self.head.retries + 1..=self.furthest {
            let wait = &self.waits[(retry as usize).min(self.waits.len()) - 1];
            let wait = policy.draw(retry, wait, &mut memory, uniform(&mut self.random));
            let (last, next) = (step, Step::drawn(retry, step.after.max, wait));
            step = next;
            let latest = step.after.max + f64::from(retry) * self.moment.attempt();
            // Until the count or the limit comes near, only the last step tells the envelope anything.
            if latest < unhindered && policy.counts(retry) {
                (self.draws, is_followed) = (self.draws + 1, false);
                continue;
            }
            if !std::mem::replace(&mut is_followed, true) {
                envelope.skip_to(&last);
            }
            self.draws += SLOW_DRAW_COST;
            if !envelope.follow(&step) {
                return self.moment.at_worst(&envelope.bounds);
            }
        }
        // Its waits have faded away, so only its attempts can still use up the limit.
        envelope.skip_to(&step);
        if matches!(self.moment, Moment::LatestEnd(attempt) if attempt > 0.0) {
            envelope.follow_tail(&Tail::without_waits(step));
        }
        match self.moment {
            Moment::LatestEnd(_) => envelope.bounds.elapsed.max,
            moment => moment.at_worst(&envelope.bounds).min(step.after.max),
        }
    }

    /// The moment of one client that makes every retry.
    fn walk_in_leaps(&mut self) -> f64 {
        let (mut retry, mut waited, mut memory) = (1, 0.0, Memory::default());
        let listed = self.waits.len() as u32;
        while retry <= listed {
            if retry + self.leap <= listed && Some(memory) == self.policy.cap.map(Memory::of_wait) {
                let (sum, after) = self.leaps[self.random.random_range(0..LEAPS as u32) as usize];
                (retry, waited, memory) = (retry + self.leap, waited + sum, after);
            } else {
                (retry, waited) = (retry + 1, waited + self.draw(retry, &mut memory));
            }
        }
        waited + self.worked()
    }

    /// Many clients that make every retry. No draw waits for the one before, which is faster.
    fn walk_abreast(&mut self) -> [f64; ABREAST] {
        let worked = self.worked();
        let mut clients = [(0.0, Memory::default()); ABREAST];
        let mut draws = [0.0; ABREAST];
        for (retry, wait) in (1..).zip(&self.waits) {
            draws.fill_with(|| uniform(&mut self.random));
            // The commonest case has a loop of its own, with no choice of jitter inside it.
            if self.policy.jitter == Jitter::Decorrelated && wait.min() < wait.max() {
                for ((waited, memory), &draw) in clients.iter_mut().zip(&draws) {
                    *waited += memory.draw_decorrelated(wait, draw);
                }
                continue;
            }
            for ((waited, memory), &draw) in clients.iter_mut().zip(&draws) {
                *waited += self.policy.draw(retry, wait, memory, draw);
            }
        }
        let is_slow = matches!(self.policy.jitter, Jitter::Compound { .. });
        self.draws += ABREAST * self.waits.len() * if is_slow { SLOW_DRAW_COST } else { 1 };
        clients.map(|(waited, _)| waited + worked)
    }

    /// What the attempts add for a client that makes every retry.
    fn worked(&self) -> f64 {
        self.moment
            .worked(self.waits.len() as u32 - u32::from(self.policy.sleeps_after_last))
    }

    fn prepare_leaps(&mut self, length: u32) {
        let on_cap = self.policy.cap.map(Memory::of_wait).unwrap_or_default();
        for _ in 0..LEAPS {
            let mut memory = on_cap;
            let sum = (0..length)
                .map(|_| self.draw(MAX_RETRIES, &mut memory))
                .sum();
            self.leaps.push((sum, memory));
        }
        // These draws are bounded by themselves, and must leave the paths their share.
        (self.leap, self.draws) = (length, 0);
    }

    #[inline]
    fn draw(&mut self, retry: u32, memory: &mut Memory) -> f64 {
        self.draws += 1;
        let wait = &self.waits[(retry as usize).min(self.waits.len()) - 1];
        self.policy
            .draw(retry, wait, memory, uniform(&mut self.random))
    }
}
