//! What a fleet does to its server. Every verdict here is read off the runs.

mod charts;
mod contention;
mod remedies;
mod runs;
mod verdict;

use super::Block;
use crate::core::export::csv;
use crate::core::fleet::{self, Arrivals, Setup, variants};
use crate::core::form::fleet::{Case, Model, following_own_policy};
use crate::core::job::{Progress, Reply};
use crate::core::text::readable::{chance, count, digits, duration};
use runs::Runs;

const ASSUMPTIONS: &str = "The model has no network delay, new requests come whatever happens to old ones, and the server works on abandoned requests unless it is set to drop them. The guide has the rest.";

pub fn report(case: &Case, progress: &mut Progress) -> Vec<Block> {
    match &case.model {
        Model::Contention { policy, clients } => {
            contention::report(case, policy, *clients, progress)
        }
        Model::Queue(setup) => queue_report(case, setup, progress),
    }
}

pub fn remedies(case: &Case, progress: &mut Progress) -> Vec<Block> {
    match &case.model {
        Model::Queue(setup) => remedies::report(case, setup, progress),
        Model::Contention { .. } => vec![Block::note(
            "This server cannot be overloaded, so the jitters above are the only remedies.",
        )],
    }
}

/// The first seed's run, as CSV.
pub fn timeline(case: &Case) -> String {
    csv::timeline(&match &case.model {
        Model::Queue(setup) => fleet::run(setup, case.seed, &mut |_| {}).timeline,
        Model::Contention { policy, clients } => contention::timeline(policy, *clients, case.seed),
    })
}

fn queue_report(case: &Case, setup: &Setup, progress: &mut Progress) -> Vec<Block> {
    let variants = variants::side_by_side(case.scenario.kind, setup);
    progress.expect(case.runs as usize * (1 + variants.len()));
    let mut own = Runs::first(setup, case.seed, progress);
    let describe = |own: &Runs, others: &[(&str, Runs)]| {
        let mut blocks = vec![verdict::of(own, others)];
        blocks.extend(which_policy(case));
        let are_waves = matches!(setup.arrivals, Arrivals::Burst(_));
        blocks.extend((are_waves && !others.is_empty()).then(|| charts::waves(others)));
        blocks.extend(charts::over_time(own));
        blocks.extend(
            (!others.is_empty()).then(|| table("Side by side, as means over the seeds", others)),
        );
        blocks.push(Block::note(format!(
            "The charts show seed {}. {ASSUMPTIONS}",
            case.seed
        )));
        blocks
    };
    if variants.is_empty() && case.runs > 1 {
        progress.send(Reply::Draft(describe(&own, &[])));
    }
    own.extend_to(case.runs, progress);
    let others: Vec<(&str, Runs)> = variants
        .iter()
        .map(|variant| {
            (
                variant.name.as_str(),
                Runs::all(&variant.setup, case, progress),
            )
        })
        .collect();
    describe(&own, &others)
}

fn which_policy(case: &Case) -> [Block; 2] {
    let (running, switch) = if case.is_own_policy {
        (
            "Running your policy, from the Policy panel.".into(),
            "Run the scenario’s policy",
        )
    } else {
        (
            format!(
                "Running the scenario’s policy, not yours: {}.",
                case.scenario.policy_in_words
            ),
            "Run my policy",
        )
    };
    [
        Block::Note(running),
        Block::Action(switch.into(), following_own_policy(!case.is_own_policy)),
    ]
}

/// The measures that tell these runs apart, a row for each.
fn table(caption: &str, rows: &[(&str, Runs)]) -> Block {
    type Cell = fn(&Runs) -> String;
    let setup = rows[0].1.setup;
    let is_burst = matches!(setup.arrivals, Arrivals::Burst(_));
    let any_trips = rows
        .iter()
        .any(|(_, runs)| runs.mean(|outcome| outcome.instances_tripped as f64) > 0.0);
    let peak = format!("Most retries in {}", duration(setup.bin));
    let columns: [(bool, &str, Cell); 5] = [
        (
            is_burst || setup.calm_from().is_some(),
            if is_burst {
                "All succeed after the outage"
            } else {
                "Recovers"
            },
            verdict::recovery_cell,
        ),
        (true, "Succeed", |runs| {
            chance(runs.mean(|outcome| outcome.success_share()))
        }),
        (true, "Attempts per request", |runs| {
            digits(runs.mean(|outcome| outcome.attempts_per_request()), 3)
        }),
        (is_burst, &peak, |runs| count(runs.peak_retries())),
        (any_trips, "Instances tripped", |runs| {
            chance(runs.tripped_share())
        }),
    ];
    let shown = || columns.iter().filter(|column| column.0);
    let head = ["Case"]
        .into_iter()
        .chain(shown().map(|column| column.1))
        .map(String::from)
        .collect();
    let row = |(name, runs): &(&str, Runs)| {
        let name = format!(
            "{name}{}",
            if runs.stop().is_some() {
                " (partial run)"
            } else {
                ""
            }
        );
        [name]
            .into_iter()
            .chain(shown().map(|column| column.2(runs)))
            .collect()
    };
    Block::Table(
        caption.into(),
        [head].into_iter().chain(rows.iter().map(row)).collect(),
    )
}
