//! "What would fix it?": the case rerun with each remedy, best first.

use std::cmp::Ordering;

use super::runs::{self, Row, Runs};

use super::variants::{AS_IT_IS, Base, DROPPING, NO_RETRIES};
use super::verdict::{self, how_soon};
use super::{later, premises, run_until_settled, sentences, table};
use crate::core::fleet::Setup;
use crate::core::forms::fleet::Followed;
use crate::core::report::Progress;
use crate::core::report::{Block, Tone};
use crate::core::text::readable::{chance, counted, digits};

const RULE: &str = "Best first: by how many runs end well, then by lasting successes, then by time to recover, then by fewest attempts";
/// Shares of success closer than this are called alike.
const ALIKE: f64 = 0.005;

pub(super) fn report(base: Base, setup: &Setup, progress: &mut Progress) -> Vec<Block> {
    let remedies = base.remedies(setup);
    let steps = remedies.len() * base.case.runs as usize;
    progress.expect(steps);
    let mut rows = runs::of_each(&remedies, None, base.case, steps, progress);
    // The sort is stable, so a remedy that only ties with the case as it is comes after it.
    rows.sort_by(|a, b| rank(&a.runs, &b.runs));

    let index = |name: &str| rows.iter().position(|row| row.variant.name == name);
    let (better, rest) = rows.split_at(index(AS_IT_IS).unwrap_or(0));
    let (best, current) = (&rows[0].runs, &rest[0].runs);
    let doubts = rows.iter().filter(|row| row.runs.doubt().is_some()).count();
    let is_too_short = rows.iter().any(|row| row.runs.is_too_short());
    let is_open = doubts > 0 && !best.are_all_well();
    let headline = match better.first() {
        _ if is_open && is_too_short => "Too short to tell which remedy does best.".into(),
        _ if is_open => "Cannot tell which remedy does best.".into(),
        Some(row) => format!("{} does best: {}.", row.variant.name, outcome(best)),
        None => format!("No remedy does better. As it is, {}.", outcome(current)),
    };
    let detail = sentences([
        match base.case.followed {
            Followed::Scenario => premises::whose_policy(base.case),
            _ => String::new(),
        },
        premises::slow_service(setup),
        index(NO_RETRIES).map_or(String::new(), |none| {
            worth_of_retries(current, &rows[none].runs)
        }),
        match doubts {
            0 => String::new(),
            _ => format!(
                "{} not settled.",
                counted(doubts as u64, "row is", "rows are")
            ),
        },
    ]);
    let tone = if is_open {
        Tone::Plain
    } else {
        verdict::of(best).tone
    };

    let offer =
        |row: &Row| base.offer_variant(row.variant, &format!("With this, {}.", outcome(&row.runs)));

    let mut blocks = vec![Block::answer(tone, headline, detail)];
    blocks.extend(is_too_short.then(run_until_settled));
    blocks.extend(better.first().filter(|_| !is_open).map(offer));
    blocks.extend(base.choices(
        RULE,
        table::cells(&rows),
        rows.iter().map(|row| &row.variant.change),
    ));
    let flattered = index(DROPPING).map_or("", |_| {
        " Dropping requests that would time out does better here than in practice, since this server knows exactly how long each will take."
    });
    blocks.push(Block::note(format!(
        "Each row changes only what it names.{flattered}"
    )));
    blocks
}

/// [`RULE`], on the figures as the table shows them.
fn rank(a: &Runs, b: &Runs) -> Ordering {
    let by = |measure: fn(&Runs) -> f64, shown: fn(f64) -> String| match (measure(a), measure(b)) {
        (a, b) if shown(a) == shown(b) => Ordering::Equal,
        (a, b) => a.total_cmp(&b),
    };
    let time = |runs: &Runs| runs.recovery().map_or(0.0, |recovery| recovery.time);
    well_share(b)
        .total_cmp(&well_share(a))
        .then(by(least_success, chance).reverse())
        .then(by(time, how_soon))
        .then(by(|runs| runs.cost(), |cost| digits(cost, 3)))
}

/// Successes that rest on saved tokens, say, earn no place in the ranking.
fn least_success(runs: &Runs) -> f64 {
    let lasting = later::lasting(runs).map_or(1.0, |lasting| lasting.success);
    if runs.falls_short() {
        0.0
    } else {
        runs.success().min(lasting)
    }
}

fn well_share(runs: &Runs) -> f64 {
    // Near the tipping point, the runs are no better than a toss of a coin.
    if runs.is_borderline() {
        0.5
    } else {
        runs.well() as f64 / runs.all.len() as f64
    }
}

/// For runs that are settled.
pub(super) fn outcome(runs: &Runs) -> String {
    let doubt = if runs.is_borderline() {
        ", though it is near the tipping point and could go either way"
    } else {
        ""
    };
    outcome_of_runs(runs) + &later::clause(runs) + doubt
}

fn outcome_of_runs(runs: &Runs) -> String {
    let succeed = format!("{} of requests succeed", chance(runs.success()));
    let (well, all) = (runs.well(), runs.all.len());
    match runs.recovery() {
        None if runs.falls_short() => "it ends badly".into(),
        Some(_) if well < all => format!("only {well} of {all} runs end well, and {succeed}"),
        Some(_) if runs.is_burst() => {
            format!("every client succeeds, {}", verdict::last_success(runs))
        }
        Some(_) if runs.has_recovery() => {
            format!("it recovers{}, and {succeed}", later::when(runs, " "))
        }
        _ if well == all || runs.is_burst() => {
            format!("{succeed}, at {} each", verdict::cost(runs))
        }
        _ if runs.has_recovery() => format!("it does not recover, and {succeed}"),
        _ => format!("it cannot keep up, and {succeed}"),
    }
}

fn worth_of_retries(with: &Runs, without: &Runs) -> String {
    let is_alike = well_share(with) == well_share(without)
        && (least_success(with) - least_success(without)).abs() <= ALIKE;
    match rank(with, without) {
        _ if with.doubt().or(without.doubt()).is_some() => String::new(),
        _ if is_alike => "The retries change little in how many requests succeed.".into(),
        Ordering::Less => format!("The retries help here. Without any, {}.", outcome(without)),
        _ => format!(
            "The retries make this worse. Without any, {}.",
            outcome(without)
        ),
    }
}
