//! What to say where the figures of a run will not last, or may not.

use super::runs::Runs;
use super::verdict::{attempts, how_soon};
use crate::core::fleet::{Fate, Lasting, Outlook, Recovery};
use crate::core::float::significant;
use crate::core::text::readable::{about, chance, duration};

/// The outlook, unless it only confirms what the runs show.
pub(super) fn change(runs: &Runs) -> Option<Outlook> {
    let outlook = runs.all[0].outlook.filter(|_| runs.are_all_well())?;
    let (success, cost, requests) = shown(runs);
    match outlook {
        Outlook::Settles(lasting) if !lasting.differs_from(success, cost, requests) => None,
        outlook => Some(outlook),
    }
}

/// The lasting state, if it is known and is not what the runs show.
pub(super) fn lasting(runs: &Runs) -> Option<Lasting> {
    match change(runs)? {
        Outlook::Settles(lasting) => Some(lasting),
        Outlook::RareTrips | Outlook::Unknown => None,
    }
}

/// How soon the runs recover, after `lead`. It is measured against where they settle, so it is left
/// out while they still drift.
pub(super) fn when(runs: &Runs, lead: &str) -> String {
    let recovery = runs
        .recovery()
        .filter(|_| runs.has_recovery() && lasting(runs).is_none());
    recovery.map_or(String::new(), |recovery| {
        format!("{lead}{}", how_soon(recovery.time))
    })
}

/// For a headline, after the figures that it qualifies.
pub(super) fn sentence(runs: &Runs) -> String {
    let lasting = match change(runs) {
        None => return String::new(),
        Some(Outlook::Settles(lasting)) => lasting,
        Some(Outlook::RareTrips) => {
            return format!(
                "The long run may differ: a breaker can trip by chance, and then blocks everything for {}.",
                duration(
                    runs.setup
                        .breaker()
                        .map_or(0.0, |breaker| breaker.cool_down)
                )
            );
        }
        Some(Outlook::Unknown) => {
            return "The long run may differ: the budgets and breakers have not settled.".into();
        }
    };
    let why = match runs.setup.tokens_last(shown(runs).1, lasting.cost) {
        Some(time) => format!(
            "That holds only until the saved tokens are spent, {} into the run{}. Then",
            about(time, 2),
            runs.setup.outage.map_or("", |_| " or sooner")
        ),
        None => "That does not last. Once the budgets and breakers have settled,".into(),
    };
    format!("{why} {}.", figures(lasting))
}

/// For a table's cell, or the end of a sentence about a variant.
pub(super) fn in_brief(runs: &Runs) -> Option<String> {
    change(runs).map(|outlook| match outlook {
        Outlook::Settles(lasting) => figures(lasting),
        Outlook::RareTrips => "a breaker may trip by chance".into(),
        Outlook::Unknown => "it may differ".into(),
    })
}

/// [`in_brief`], to follow a variant's figures.
pub(super) fn clause(runs: &Runs) -> String {
    in_brief(runs).map_or(String::new(), |later| {
        format!(" at first, but in the long run {later}")
    })
}

fn figures(Lasting { success, cost, .. }: Lasting) -> String {
    // Two digits are earned, unless they would round a share to all or none.
    let share = if (0.01..0.99).contains(&success) {
        format!("about {}", chance(significant(success, 2)))
    } else {
        chance(success)
    };
    format!("{share} succeed, at {} each", attempts(cost))
}

/// The success and the cost that the headline quotes, and the requests that they rest on.
fn shown(runs: &Runs) -> (f64, f64, f64) {
    let all = runs.all.len() as f64;
    if !runs.has_recovery() {
        let requests = runs.setup.final_load() * runs.compared_until() / f64::from(runs.one_in());
        return (runs.success(), runs.cost(), all * requests);
    }
    let mean = |measure: fn(Recovery) -> f64| {
        runs.mean(|run| match run.fate {
            Fate::Recovers(recovery) => measure(recovery),
            _ => 0.0,
        })
    };
    (
        mean(|recovery| recovery.success),
        mean(|recovery| recovery.cost),
        all * mean(|recovery| recovery.requests),
    )
}
