//! The settings of an exporter that come near any policy.

use super::*;
use crate::core::catalog::fit::shape::{self, Shape};
use crate::core::catalog::fit::{Candidate, Wanted};
use crate::core::float::significant;
use crate::core::policy::MAX_RETRIES;
use crate::core::schedule::Rows;
use crate::core::text::duration::{MAX_DURATION, MILLISECOND, NANOSECOND};

pub fn candidates(wanted: &Wanted) -> Vec<Candidate> {
    let (retries, limit) = wanted.count_and_limit();
    let is_on = wanted.count_alone() != Some(0);
    let candidate = |shape: Shape| {
        let spread = shape.spread();
        let shape = shape.centred(spread);
        // With no count to end them, waits of 0 would be a busy loop.
        let least = if shape.first > 0.0 {
            NANOSECOND
        } else {
            MILLISECOND
        };
        let (first, cap) = (shape.first.max(least), shape.needed_cap().max(least));
        let curve = Policy::exponential(first, shape.factor).capped(cap);
        let counted = retries.map(|retries| time_for(&curve, retries));
        let total = counted.into_iter().chain(limit).reduce(f64::min);
        let total = total.map(|total| total.clamp(NANOSECOND, MAX_DURATION));
        // The Collector refuses an interval above the limit.
        let interval = |seconds: f64| total.map_or(seconds, |total| total.min(seconds));
        Candidate::of(&LIBRARY, &shape)
            .with(&ENABLED, is_on)
            .with(&INITIAL_INTERVAL, interval(first))
            .with(&MULTIPLIER, shape.factor)
            .with(&MAX_INTERVAL, interval(cap))
            .with(&RANDOMIZATION_FACTOR, spread)
            .with(&MAX_ELAPSED_TIME, Some(total.unwrap_or(0.0)))
            .with(&TIMEOUT, wanted.policy.timeout)
            .noting(is_on && counted.is_some(), "The Collector has no retry count, so the export uses max_elapsed_time instead. Attempts use up that time too: slow ones mean fewer retries.")
    };
    shape::all(wanted).into_iter().map(candidate).collect()
}

/// A time limit that allows so many retries on this curve, and half of the next wait to spare.
fn time_for(curve: &Policy, retries: u32) -> f64 {
    let listed = retries.min(MAX_RETRIES);
    let next = Rows::of(curve).nth(listed as usize);
    next.map_or(MAX_DURATION, |next| {
        let time = next.total.max + next.delay * (f64::from(retries - listed) - 0.5);
        let is_near = |short: &f64| (short - time).abs() < next.delay / 4.0;
        (2..12)
            .map(|digits| significant(time, digits))
            .find(is_near)
            .unwrap_or(time)
    })
}
