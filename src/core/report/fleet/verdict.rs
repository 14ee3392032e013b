//! A fleet's runs in a sentence.

use super::runs::Runs;
use crate::core::fleet::{Arrivals, Bin, MAX_EVENTS, MAX_IN_FLIGHT, Outcome, Stop};
use crate::core::report::{Block, Tone};
use crate::core::text::readable::{about, chance, count, counted, digits, duration, large};

pub(super) fn of(own: &Runs, others: &[(&str, Runs)]) -> Block {
    let (tone, headline, detail) = match (own.stop(), own.setup.arrivals) {
        (Some(stop), _) => partial(stop),
        (None, Arrivals::Burst(clients)) => burst(own, clients),
        (None, Arrivals::Stream { .. }) => stream(own),
    };
    Block::answer(tone, headline, [detail, contrast(others)].concat())
}

fn partial(Stop { time, for_memory }: Stop) -> (Tone, String, String) {
    let limit = if for_memory {
        format!("{} things in flight", count(MAX_IN_FLIGHT as u64))
    } else {
        format!("{} events", count(MAX_EVENTS))
    };
    let detail = format!(
        "It reached the limit of {limit}, so there is no verdict. Use less load, a shorter run, or longer waits."
    );
    (
        Tone::Bad,
        format!("Partial: the run was stopped at {}.", duration(time)),
        detail,
    )
}

fn burst(runs: &Runs, clients: u32) -> (Tone, String, String) {
    let mean = |measure: fn(&Outcome) -> u64| {
        count(runs.mean(|outcome| measure(outcome) as f64).round() as u64)
    };
    let all_succeed = runs.recovered_share() == 1.0;
    let clients = counted(clients, "client", "clients");
    let headline = if all_succeed {
        format!(
            "Every one of {clients} succeeds, the last after {}.",
            about(runs.mean(|outcome| outcome.last_success.unwrap_or(0.0)), 3)
        )
    } else {
        let (successes, gave_up, unfinished) = (
            mean(|outcome| outcome.successes),
            mean(|outcome| outcome.gave_up),
            mean(|outcome| outcome.unfinished),
        );
        format!(
            "{successes} of {clients} succeed, {gave_up} give up, and {unfinished} are still trying at the end."
        )
    };
    let detail = format!(
        "They send {} attempts, with up to {} retries in {}. That is the mean of {}.",
        mean(|outcome| outcome.attempts),
        count(runs.peak_retries()),
        duration(runs.setup.bin),
        seeds(runs)
    );
    (Tone::of(all_succeed), headline, detail)
}

fn stream(runs: &Runs) -> (Tone, String, String) {
    let setup = runs.setup;
    let at_end = |count: fn(&Bin) -> u32| runs.mean(|outcome| outcome.timeline.final_rate(count));
    let offered = at_end(|bin| bin.attempts);
    // Two digits are earned, but a load just over the capacity must not read as equal to it.
    let is_close = setup
        .server
        .capacity
        .is_some_and(|capacity| (offered / capacity - 1.0).abs() < 0.1);
    let against = setup.server.capacity.map_or(String::new(), |capacity| {
        format!(" against a capacity of {}", large(capacity, 6))
    });
    let load = format!(
        "{} attempts a second{against}",
        large(offered, if is_close { 3 } else { 2 })
    );
    let is_overloaded = setup
        .server
        .capacity
        .is_some_and(|capacity| offered > capacity);
    let (recovered, time) = runs.recovery();
    let all = runs.outcomes.len();
    let cost = digits(runs.mean(|outcome| outcome.attempts_per_request()), 3);
    let share = chance(runs.mean(|outcome| outcome.success_share()));

    let headline = match (setup.calm_from(), time) {
        (None, _) if is_overloaded && recovered < all => format!("Cannot keep up: {load}."),
        (None, _) => {
            let headline = format!("Each request costs {cost} attempts, and {share} succeed.");
            return (
                Tone::Plain,
                headline,
                format!(
                    "The server meets {load}. That is the mean of {}.",
                    seeds(runs)
                ),
            );
        }
        (Some(calm), _) if calm >= setup.duration => {
            format!("The outage outlasts the run, which ends at {load}.")
        }
        (_, Some(time)) if recovered == all => format!("Recovers {}.", how_soon(time)),
        (_, Some(time)) => format!(
            "On a knife edge: {recovered} of {all} runs recover, {}.",
            how_soon(time)
        ),
        (_, None) if is_overloaded => format!("Never recovers: {load}."),
        (_, None) => format!("Has not recovered by the end of the run, at {load}."),
    };
    let detail = format!(
        "{recovered} of {} recovered. At the end, {} of {} new requests a second succeed. Over the whole run {share} do.",
        seeds(runs),
        large(at_end(|bin| bin.successes), 2),
        large(at_end(|bin| bin.requests), 2),
    );
    (Tone::of(recovered == all), headline, detail)
}

/// How the second of a scenario's variants differs from the first.
fn contrast(variants: &[(&str, Runs)]) -> String {
    let [(one_name, one), (other_name, other), ..] = variants else {
        return String::new();
    };
    let words = |runs: &Runs| {
        let share = chance(runs.mean(|outcome| outcome.success_share()));
        let load = match runs.setup.arrivals {
            Arrivals::Burst(_) => format!("a peak of {} retries", count(runs.peak_retries())),
            Arrivals::Stream { .. } => format!(
                "{}× the load",
                digits(runs.mean(|outcome| outcome.attempts_per_request()), 3)
            ),
        };
        let tripped = Some(runs.tripped_share()).filter(|&share| share > 0.0);
        let tripped = tripped.map_or(String::new(), |share| {
            format!(", as {} of instances trip", chance(share))
        });
        format!("{load}, and {share} succeed{tripped}")
    };
    format!(
        " {one_name}: {}. {other_name}: {}.",
        words(one),
        words(other)
    )
}

pub(super) fn recovery_cell(runs: &Runs) -> String {
    let (recovered, time) = runs.recovery();
    let when = time.map_or(String::new(), |time| format!(", {}", how_soon(time)));
    format!("{recovered} of {}{when}", runs.outcomes.len())
}

pub(super) fn how_soon(seconds: f64) -> String {
    if seconds == 0.0 {
        "at once".into()
    } else {
        format!("after {}", about(seconds, 2))
    }
}

fn seeds(runs: &Runs) -> String {
    counted(runs.outcomes.len() as u64, "seed", "seeds")
}
