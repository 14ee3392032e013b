//! What a verdict depends on: things that people seldom know, and the load.

use super::later;
use super::remedies::outcome;
use super::runs::Runs;
use super::variants::{Base, Change};
use crate::core::fleet::{Arrivals, Discard, Fate, Setup};
use crate::core::float::significant;
use crate::core::forms::fleet::{Case, MODE_KEY, Model, TIMEOUT_KEY};
use crate::core::report::{Block, Progress};
use crate::core::text::readable::{chance, duration, plain};

/// The search for the highest load ends once its two ends are within so many times each other.
const CLOSE: f64 = 1.06;
/// A load that one run passed is lowered so many times at most, until all runs do.
const MOST_RECHECKS: usize = 3;
const LONG_TIMEOUT: &str = "30s";

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Well,
    Badly,
    Unclear,
}

pub(super) fn report(base: Base, setup: &Setup, progress: &mut Progress) -> Vec<Block> {
    progress.expect(3);
    let own = run(setup, base.case);
    progress.step();
    // Each trial would take as long, and tell as little.
    if own
        .doubt()
        .is_some_and(|(_, run)| run.outcome.stop.is_some())
    {
        return Vec::new();
    }
    let mut reasons = Vec::from_iter(kind_of_outage(base, &own).map(|why| ("Kind of outage", why)));
    reasons.extend(unknown_settings(base, &own));
    progress.step();
    reasons.extend(most_load(base, &own).map(|why| ("Most load", why)));
    let reasons: Vec<(String, String)> = reasons
        .into_iter()
        .map(|(name, why)| (name.into(), why))
        .collect();
    Vec::from_iter((!reasons.is_empty()).then_some(Block::Reasons(reasons)))
}

fn run<'a>(setup: &'a Setup, case: &Case) -> Runs<'a> {
    Runs::of(setup, case, &mut Progress::new(&mut |_| {}))
}

fn ending(runs: &Runs) -> Ending {
    let lost = runs.count(|fate| matches!(fate, Fate::Overloaded | Fate::Fails));
    match () {
        () if runs.is_borderline() => Ending::Unclear,
        () if runs.are_all_well() => Ending::Well,
        () if lost == runs.all.len() => Ending::Badly,
        () => Ending::Unclear,
    }
}

/// How the case ends after a change, and that in words. `None` if it changes nothing.
fn tried(base: Base, own: &Runs, change: &Change) -> Option<(Ending, String)> {
    let Model::Queue(setup) = base.after(change)?.model else {
        return None;
    };
    let runs = (*setup != *own.setup).then(|| run(&setup, base.case))?;
    let words = runs
        .doubt()
        .map_or_else(|| outcome(&runs), |_| "the runs cannot tell".into());
    Some((ending(&runs), words))
}

fn kind_of_outage(base: Base, own: &Runs) -> Option<String> {
    own.setup.outage?;
    let modes = [
        ("reject", "rejected at once"),
        ("lose", "lost in silence"),
        ("hold", "held until it ended"),
    ];
    let try_mode = |(mode, name): (&str, &str)| {
        let (ending, words) = tried(base, own, &Change::of_fleet(MODE_KEY, mode))?;
        Some((ending, format!("If they were {name}, {words}.")))
    };
    let (endings, sentences): (Vec<Ending>, Vec<String>) =
        modes.into_iter().filter_map(try_mode).unzip();
    let own = ending(own);
    let differing: Vec<Ending> = endings.into_iter().filter(|&other| other != own).collect();
    let opening = match differing[..] {
        [] if own == Ending::Unclear => {
            "It is just as unclear whatever happened to calls during the outage."
        }
        [] => "It ends the same way whatever happened to calls during the outage.",
        _ if differing.iter().all(|&other| other == Ending::Unclear) => {
            "The verdict may depend on what happened to calls during the outage, so check that."
        }
        _ => "The verdict depends on what happened to calls during the outage, so check that.",
    };
    Some(format!("{opening} {}", sentences.join(" ")))
}

/// Defaults that nobody typed, where another likely value changes how it ends.
fn unknown_settings(base: Base, own: &Runs) -> Vec<(&'static str, String)> {
    let setup = own.setup;
    let can_drop = setup.server.capacity.is_some() && setup.server.discard == Discard::Nothing;
    let timeout = format!(
        "the timeout of {}, which is only an example value. With 30 s",
        duration(setup.patience().min(f64::MAX))
    );
    let doubts = [
        (
            "Client timeout",
            TIMEOUT_KEY,
            LONG_TIMEOUT,
            setup.patience().is_finite(),
            &*timeout,
        ),
        (
            "Abandoned work",
            "drop",
            "hopeless",
            can_drop,
            "the server working on requests whose clients have left. If it drops those that would time out",
        ),
    ];
    let flips = |(name, key, text, applies, what): (&'static str, &str, &str, bool, &str)| {
        let is_open = applies && base.inputs.get(key).is_none();
        let (other, words) = is_open.then(|| tried(base, own, &Change::of_fleet(key, text)))??;
        (other != ending(own) && other != Ending::Unclear)
            .then(|| (name, format!("The verdict depends on {what}, {words}.")))
    };
    doubts.into_iter().filter_map(flips).collect()
}

/// Halves the gap between a load that ends well and one that does not, in amounts of two digits.
fn most_load(base: Base, own: &Runs) -> Option<String> {
    let (setup, period) = (own.setup, base.case.period);
    let (Arrivals::Stream { rate, change: None }, Some(capacity)) =
        (setup.arrivals, setup.server.capacity)
    else {
        return None;
    };
    let (own_load, capacity) = (
        Some(rate * period.0).filter(|&load| load > 0.0)?,
        capacity * period.0,
    );
    let at = |load: f64, runs: u32| {
        let typed = format!("{}/{}s", plain(load), plain(period.0));
        let case = Case {
            runs,
            ..base.after(&Change::of_fleet("load", &typed))?
        };
        let Model::Queue(setup) = &case.model else {
            return None;
        };
        let runs = run(setup, &case);
        Some((ending(&runs), later::when(&runs, " ")))
    };
    let (verb, bare_verb) = if own.has_recovery() {
        ("recovers", "recover")
    } else {
        ("keeps up", "keep up")
    };
    let amount = |load: f64| period.rate(load / period.0, 6, "new requests");
    let (mut low, mut high, mut bad) = match ending(own) {
        Ending::Well => (own_load, capacity, None),
        own => (
            0.0,
            own_load.min(capacity),
            (own == Ending::Badly).then_some(own_load),
        ),
    };
    let floor = significant(high / 1000.0, 2);
    while high > CLOSE * low {
        let load = significant(
            if low > 0.0 {
                f64::sqrt(low * high)
            } else {
                (high / 3.0).max(floor)
            },
            2,
        );
        if load <= low || load >= high {
            break;
        }
        match at(load, 1)?.0 {
            Ending::Well => low = load,
            Ending::Badly => (high, bad) = (load, Some(load)),
            Ending::Unclear => high = load,
        }
    }
    let lower = std::iter::successors(Some(low), |load| {
        Some(significant(load / (CLOSE * CLOSE), 2))
    });
    let holds = |load: f64| {
        at(load, base.case.runs)
            .filter(|(ending, _)| *ending == Ending::Well)
            .map(|(_, when)| (load, when))
    };
    let own_if_well = (ending(own) == Ending::Well).then(|| (own_load, later::when(own, " ")));
    let least = own_if_well.as_ref().map_or(0.0, |(load, _)| *load);
    let mut above_own = lower.take(MOST_RECHECKS).take_while(|&load| load > least);
    let beyond = bad.map_or(String::new(), |bad| {
        format!(" At {} it did not.", period.amount(bad / period.0, 6))
    });
    match (above_own.find_map(holds).or(own_if_well), bad) {
        (Some((load, when)), _) => Some(format!(
            "With {}, which is {} of the capacity, it still {verb}{when}.{beyond}",
            amount(load),
            chance(significant(load / capacity, 2))
        )),
        (None, Some(bad)) if low == 0.0 => {
            Some(format!("It did not {bare_verb} even with {}.", amount(bad)))
        }
        _ => None,
    }
}
