//! Does it fit a deadline, for attempts of any length up to their timeout? A tie fits.
//!
//! A call that is refused or times out brings no Retry-After, so every figure allows for that.

use super::change::{Change, all_made_to, tidied_down};
use super::missing_header::{can_be_slowest, slower_mix, slowest_mix};
use super::odds::{Chance, Effort, Moment, Odds};
use super::timeline::{self, Stage, Timeline};
use crate::core::float::{at_most, first_where};
use crate::core::policy::{LimitRule, MAX_RETRIES, Policy};
use crate::core::schedule::{Bounds, Range, Row, Rows};
use crate::core::text::duration::MILLISECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// Whether nothing ends an attempt that hangs. The other figures are then for attempts that
    /// take no time, and promise nothing about real ones.
    pub attempts_unbounded: bool,
    /// `None` if nothing known bounds it.
    pub worst_elapsed: Option<f64>,
    /// If not, that is a bound which no client may come near.
    pub is_tight: bool,
    pub fits: bool,
    /// Whether some client is known to overrun. Very long policies can be neither this nor fit.
    pub overruns: bool,
    /// Whether the policy's own time limit changes what any client does.
    pub is_limited: bool,
    /// Whether the worst case is one in which some failures bring no Retry-After.
    pub lacks_header: bool,
    /// The client that gives up latest.
    pub worst: Timeline,
    /// Where the deadline finds that client, if it is still under way.
    pub cut_off: Option<Stage>,
    /// The most retries whose worst case fits, whatever the policy's count and time limit, up to
    /// [`MAX_RETRIES`]. `None` if not even the first attempt fits.
    pub max_retries: Option<u32>,
    /// With the attempt lengths that are worst for each client. `None` if that cannot be determined.
    pub chance: Option<Chance>,
}

impl Fit {
    pub fn of(policy: &Policy, deadline: f64) -> Self {
        let max_retries = max_retries(policy, deadline);
        let fit = |policy: &Policy| Self::of_waits(policy, deadline, max_retries);
        let mix = slower_mix(policy, counted_attempt(policy));
        let Some((mix, unasked)) = mix.zip(policy.without_retry_after()) else {
            return fit(policy);
        };
        // The mix only spans the others. No client need be at its bounds, and it gives no chances.
        let (mixed, extremes) = (fit(&mix), [fit(policy), fit(&unasked)]);
        let is_reached = |extreme: &Self| {
            let worst = |fit: &Self| fit.worst_elapsed.unwrap_or(f64::INFINITY);
            extreme.is_tight && at_most(worst(&mixed), worst(extreme))
        };
        let is_tight = extremes.iter().any(is_reached)
            || (mixed.is_tight && !mixed.is_limited && can_be_slowest(policy));
        let is_hopeless = extremes.iter().any(Self::is_hopeless)
            || (is_tight && !policy.is_random() && !unasked.is_random());
        let overruns = !mixed.fits && (is_tight || extremes.iter().any(|fit| fit.overruns));
        Self {
            is_tight,
            overruns,
            lacks_header: true,
            cut_off: mixed.cut_off.filter(|_| overruns),
            chance: (mixed.fits || is_hopeless).then(|| Chance::exactly(mixed.fits.into())),
            ..mixed
        }
    }

    pub fn is_hopeless(&self) -> bool {
        self.chance.is_some_and(|chance| chance.value == 0.0)
    }

    /// For the policy's waits as they are listed.
    fn of_waits(policy: &Policy, deadline: f64, max_retries: Option<u32>) -> Self {
        let attempt = counted_attempt(policy);
        let bounds = Bounds::with_attempts(policy, Range::up_to(attempt));
        let fits = at_most(bounds.elapsed.max, deadline);
        let is_tight = bounds.is_tight;
        let worst = timeline::worst(policy, attempt, &bounds);
        let late = worst.iter().find(|(_, end)| !at_most(*end, deadline));
        let cut_off = late.map(|&(stage, _)| stage).filter(|_| !fits);

        let soonest = || {
            Bounds::with_attempts(policy, Range::exactly(attempt))
                .elapsed
                .min
        };
        let chance = if fits {
            Some(Chance::exactly(1.0))
        } else if !at_most(soonest(), deadline) {
            Some(Chance::exactly(0.0))
        } else {
            let odds = Odds::of(policy, Moment::LatestEnd(attempt), Effort::Chances);
            let is_one_path = is_tight && !policy.is_random();
            odds.map(|odds| odds.chance(odds.within(deadline)))
                .or(is_one_path.then_some(Chance::exactly(0.0)))
        };
        let is_hopeless = chance.is_some_and(|chance| chance.value == 0.0);
        Self {
            attempts_unbounded: !policy.bounds_attempts(),
            worst_elapsed: Some(bounds.elapsed.max).filter(|worst| worst.is_finite()),
            is_tight,
            fits,
            overruns: !fits && (is_tight || cut_off.is_some() || is_hopeless),
            is_limited: bounds.is_limited,
            worst,
            cut_off,
            lacks_header: false,
            max_retries,
            chance,
        }
    }
}

/// The latest that a client gives up, with attempts of up to `attempt`.
pub fn elapsed_with(policy: &Policy, attempt: f64) -> f64 {
    let mix = slower_mix(policy, attempt);
    Bounds::with_attempts(mix.as_ref().unwrap_or(policy), Range::up_to(attempt))
        .elapsed
        .max
}

/// The same for attempts of up to their timeout. Infinite if nothing bounds it.
pub fn worst_elapsed(policy: &Policy) -> f64 {
    elapsed_with(policy, policy.longest_attempt())
}

/// Whether every client is done by the deadline, however long its attempts take.
pub fn is_met(policy: &Policy, deadline: f64) -> bool {
    at_most(worst_elapsed(policy), deadline)
}

/// [`Fit::fits`] alone.
pub fn fits_as_counted(policy: &Policy, deadline: f64) -> bool {
    at_most(elapsed_with(policy, counted_attempt(policy)), deadline)
}

/// The longest that an attempt is taken to last: 0 if nothing bounds it.
pub fn counted_attempt(policy: &Policy) -> f64 {
    let longest = policy.longest_attempt().min(policy.attempts_end());
    if longest.is_finite() { longest } else { 0.0 }
}

/// [`Fit::max_retries`] alone.
pub fn max_retries(policy: &Policy, deadline: f64) -> Option<u32> {
    let own = room_for_retries(policy, deadline);
    if !policy.heeds_retry_after() {
        return own;
    }
    let mix = slowest_mix(&Change::Retries(MAX_RETRIES).made_to(policy));
    own.min(room_for_retries(&mix, deadline))
}

fn room_for_retries(policy: &Policy, deadline: f64) -> Option<u32> {
    let attempt = policy.timeout.unwrap_or(0.0);
    let known = policy.known_retries.unwrap_or(MAX_RETRIES);
    // A sleep after the last attempt is the wait of the retry that is not made.
    let last_sleeps = u32::from(policy.sleeps_after_last);
    let elapsed = |row: &Row| row.total.max + f64::from(row.retry + 1 - last_sleeps) * attempt;
    let rows = Rows::without_means(policy).take((known + last_sleeps) as usize);
    let fitting = rows
        .take_while(|row| at_most(elapsed(row), deadline))
        .count() as u32;
    fitting
        .checked_sub(last_sleeps)
        .filter(|_| at_most(attempt, deadline))
}

/// The longest attempt timeout with which the deadline is met, unless that is under 1 ms.
pub fn longest_timeout(policy: &Policy, deadline: f64) -> Option<f64> {
    // A longer timeout only adds to what can happen, so the worst case never falls as it grows.
    let overruns = |seconds: f64| !is_met(&Change::Timeout(seconds).made_to(policy), deadline);
    if overruns(MILLISECOND) {
        return None;
    }
    // Positive floats rank as their bits do, and the last 32 of those are far finer than needed.
    let [low, high] = [MILLISECOND, 2.0 * deadline].map(|seconds| seconds.to_bits() >> 32);
    let seconds = |rank: u64| f64::from_bits(rank << 32);
    let over = first_where(low, high, &mut |rank| overruns(seconds(rank))).unwrap_or(high);
    let candidates = [over, over - 1].map(|rank| tidied_down(seconds(rank).min(deadline)));
    candidates.into_iter().find(|&timeout| !overruns(timeout))
}

/// Ways to meet a deadline that is not met, each of which is checked. Those that change one setting
/// come first, and two are changed only if no one setting will do.
pub fn remedies(policy: &Policy, deadline: f64) -> Vec<Vec<Change>> {
    let with_timeout = |mut changes: Vec<Change>| {
        let timeout = longest_timeout(&all_made_to(&changes, policy), deadline)?;
        changes.push(Change::Timeout(timeout));
        Some(changes)
    };
    let fewer = |retries: u32| {
        // A limit that outlives the count would add the retries back.
        let rule = policy
            .outlives_count()
            .then_some(Change::LimitRule(LimitRule::RefusePassing));
        [Change::Retries(retries)].into_iter().chain(rule).collect()
    };
    let is_enough = |changes: &Vec<Change>| is_met(&all_made_to(changes, policy), deadline);

    let by_count = max_retries(policy, deadline).map(fewer).filter(is_enough);
    let mut remedies: Vec<Vec<Change>> = by_count.into_iter().collect();
    remedies.extend(with_timeout(Vec::new()));
    if remedies.is_empty() {
        let instant = Policy {
            timeout: None,
            ..policy.clone()
        };
        // Half of the deadline is left for the attempts, so that their timeout is of some use.
        let retries = max_retries(&instant, deadline / 2.0).unwrap_or(0);
        let retries = policy.retries.map_or(retries, |own| own.min(retries));
        remedies.extend(with_timeout(fewer(retries)));
    }
    remedies
}
