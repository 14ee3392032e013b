//! Why a fleet's runs give no verdict.

use super::runs::Runs;
use super::verdict::{Verdict, ending, load, run_count};
use crate::core::fleet::{Doubt, Limit, MAX_EVENTS, Settled};
use crate::core::float::significant;
use crate::core::forms::fleet::RUN_GROUP;
use crate::core::report::Tone;
use crate::core::text::readable::{count, counted, duration};

/// `lost` is how many runs ended badly.
pub(super) fn unsettled(runs: &Runs, doubt: Doubt, run: &Settled, lost: usize) -> Verdict {
    let after = format!("after {}", duration(significant(run.length, 3)));
    let why = match (run.outcome.stop.map(|stop| stop.limit), doubt) {
        (Some(Limit::Standstill), _) => {
            "clients are refused at once and retry at once, without end".into()
        }
        (Some(_), _) => format!("the run had to be stopped {after}"),
        (_, Doubt::Disturbed) => "the run ends before the outage or change of load does".into(),
        (_, Doubt::Brief) => format!("{after} there is too little to show that it has settled"),
        (_, Doubt::Pending(open)) => {
            let open = counted(open, "earlier request is", "earlier requests are");
            format!("{after}, {open} still waiting for an answer or a retry")
        }
        (_, Doubt::Draining) => format!("{after} it is still working off its backlog"),
        (_, Doubt::Strained) => format!("{after} it is still overloaded, at {}", load(runs)),
        (_, Doubt::Wavering) => format!("{after} the share that succeeds has not settled"),
        (_, Doubt::Fragile) => {
            format!(
                "it is still healthy {after}, but a random spike of requests could overload it for good"
            )
        }
    };
    let limit = match run.outcome.stop.map(|stop| stop.limit) {
        Some(Limit::Standstill) => {
            "With no network delay in the model, no time passes. Give the policy a wait or a count.".into()
        }
        Some(Limit::Memory) => {
            "It ran out of room for pending requests. Use fewer clients or retries, or a shorter outage.".into()
        }
        Some(Limit::Events) => format!(
            "It reached the limit of {} events. Use fewer clients or retries, or a shorter outage.",
            count(MAX_EVENTS)
        ),
        _ if run.is_too_short => format!("Its length is set under “{RUN_GROUP}”."),
        _ if doubt == Doubt::Fragile => {
            "In a trial with no outage it collapses, after a rare spike of requests or with up to 10% more load.".into()
        }
        _ if matches!(doubt, Doubt::Strained | Doubt::Wavering) => {
            "That may go on for good, or it may get better too slowly for a run to show.".into()
        }
        _ => "A run long enough to decide it would take more work than the simulator allows.".to_owned(),
    };
    let lead = if run.is_too_short {
        "Too short to tell"
    } else {
        "Cannot tell"
    };
    let tally = match (lost, runs.well()) {
        (0, 0) => String::new(),
        (0, well) => format!(" It ended well in {well} of {}.", run_count(runs)),
        _ => format!(" It ended badly in {lost} of {}.", run_count(runs)),
    };
    let end = if runs.is_burst() {
        String::new()
    } else {
        format!(" {}", ending(runs))
    };
    Verdict {
        tone: if lost > 0 || doubt == Doubt::Strained {
            Tone::Bad
        } else {
            Tone::Plain
        },
        headline: format!("{lead}: {why}."),
        evidence: format!("{limit}{tally}{end}"),
    }
}
