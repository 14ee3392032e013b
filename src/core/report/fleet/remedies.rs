//! "What would fix it?": the case rerun with each remedy, best first.

use super::runs::Runs;
use super::table;
use super::verdict::how_soon;
use crate::core::fleet::Setup;
use crate::core::fleet::variants::{self, AS_IT_IS, NO_RETRIES};
use crate::core::form::fleet::Case;
use crate::core::job::Progress;
use crate::core::report::{Block, Tone};
use crate::core::text::readable::chance;

/// Shares of success closer than this are taken to be alike.
const ALIKE: f64 = 0.005;

pub(super) fn report(case: &Case, setup: &Setup, progress: &mut Progress) -> Vec<Block> {
    let remedies = variants::remedies(setup);
    progress.expect(remedies.len() * case.runs as usize);
    let mut rows: Vec<(&str, Runs)> = remedies
        .iter()
        .map(|remedy| {
            (
                remedy.name.as_str(),
                Runs::all(&remedy.setup, case, progress),
            )
        })
        .collect();

    let has_recovery = setup.calm_from().is_some();
    let recovered = |runs: &Runs| {
        if has_recovery {
            runs.recovered_share()
        } else {
            1.0
        }
    };
    let successes = |runs: &Runs| runs.mean(|outcome| outcome.success_share());
    let rank = |runs: &Runs| {
        let time = runs.recovery().1.filter(|_| has_recovery).unwrap_or(0.0);
        [
            -recovered(runs),
            -(successes(runs) / ALIKE).round(),
            time,
            runs.mean(|outcome| outcome.attempts_per_request()),
        ]
    };
    rows.sort_by(|a, b| {
        rank(&a.1)
            .partial_cmp(&rank(&b.1))
            .unwrap_or(std::cmp::Ordering::Equal)
    });

    let named = |wanted: &str| {
        rows.iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, runs)| runs)
    };
    let (best_name, best) = &rows[0];
    let current = named(AS_IT_IS).unwrap_or(best);
    let beats = |one: &Runs, other: &Runs| {
        recovered(one) > recovered(other)
            || recovered(one) == recovered(other) && successes(one) > successes(other) + ALIKE
    };
    let outcome = |runs: &Runs| {
        let recovery = match runs.recovery().1.filter(|_| has_recovery) {
            Some(time) if recovered(runs) == 1.0 => format!("it recovers {}, and ", how_soon(time)),
            _ => String::new(),
        };
        format!("{recovery}{} of requests succeed", chance(successes(runs)))
    };
    let headline = if beats(best, current) {
        format!("{best_name} does best: {}.", outcome(best))
    } else {
        format!(
            "No remedy does better than it does as it is: {}.",
            outcome(current)
        )
    };
    let detail = match named(NO_RETRIES) {
        Some(none) if beats(none, current) => format!(
            "The retries make this worse. Without any, {}.",
            outcome(none)
        ),
        Some(none) if beats(current, none) => {
            format!("The retries help here. Without any, {}.", outcome(none))
        }
        Some(_) => "The retries make little difference here.".into(),
        None => String::new(),
    };
    vec![
        Block::answer(Tone::of(recovered(best) == 1.0), headline, detail),
        table(
            "Ranked by the seeds that recover, and then by successes",
            &rows,
        ),
        Block::note(
            "Each row changes one thing. Budgets, the queue and what is dropped can be set under All settings. Dropping hopeless work is flattered, since this server knows its service time exactly.",
        ),
    ]
}
