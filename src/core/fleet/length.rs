//! How long a stream is run at first, and how much longer if that does not settle it.

use super::{Arrivals, Doubt, MAX_REQUESTS, Outcome, Setup};
use crate::core::float::significant;
use crate::core::text::duration::MAX_DURATION;

/// A run is lengthened up to so many events while it is getting somewhere, and while it is not.
const EVENTS_WHILE_HOPEFUL: f64 = 25e6;
const EVENTS_WHILE_STALLED: f64 = 2e6;
/// A quiet stream's first run is long enough for so many requests after the last disturbance.
const FIRST_REQUESTS: f64 = 300.0;

/// Long enough to see the outage out, and as long again, if the limit on requests allows.
pub(super) fn first_length(setup: &Setup) -> f64 {
    if !setup.is_open_ended || matches!(setup.arrivals, Arrivals::Burst(_)) {
        return setup.duration;
    }
    let outage = setup.outage.map_or(0.0, |outage| outage.end - outage.start);
    let for_requests = Some(FIRST_REQUESTS / setup.final_load()).filter(|time| time.is_finite());
    let after = outage
        .max(setup.duration / 2.0)
        .max(for_requests.unwrap_or(0.0));
    let calm = setup.calm_from().unwrap_or(0.0);
    let wanted = rounded_after(calm, after).min(MAX_DURATION);
    if setup.lengthened(wanted).expected_requests() > MAX_REQUESTS * setup.coarsest_share() {
        setup.duration
    } else {
        wanted.max(setup.duration)
    }
}

/// Twice as long after the calm, or as much of that as the limits on work allow. `room_to_thin` is
/// how many times smaller a share could be run.
pub(super) fn longer_stream(
    setup: &Setup,
    outcome: &Outcome,
    doubt: Doubt,
    room_to_thin: f64,
) -> Option<f64> {
    let (length, calm) = (setup.duration, setup.calm_from().unwrap_or(0.0));
    let events = match doubt {
        Doubt::Strained | Doubt::Wavering | Doubt::Fragile => EVENTS_WHILE_STALLED,
        _ => EVENTS_WHILE_HOPEFUL,
    };
    let reach = if setup.final_load() > 0.0 {
        (length * events * room_to_thin / outcome.events.max(1) as f64).min(MAX_DURATION)
    } else {
        MAX_DURATION
    };
    let first_wait = setup
        .lowest()
        .policy
        .waits()
        .next()
        .map_or(0.0, |wait| wait.min());
    match doubt {
        // A first length already sees the outage out, unless that is too much work.
        Doubt::Disturbed if calm >= length => (!setup.is_open_ended).then_some(calm),
        Doubt::Pending(_) if first_wait > reach => None,
        _ => {
            let after = (2.0 * (length - calm)).min(reach - calm);
            (after > 1.25 * (length - calm)).then(|| rounded_after(calm, after))
        }
    }
}

/// About `calm + after`, in as few digits as leave `after` within 5%.
fn rounded_after(calm: f64, after: f64) -> f64 {
    let mut rounded = (2..12).map(|digits| significant(calm + after, digits));
    rounded
        .find(|length| (length - calm - after).abs() <= 0.05 * after)
        .unwrap_or(calm + after)
}
