//! A fleet's runs in a sentence.

use super::doubt::unsettled;
use super::runs::{Row, Runs};
use super::{later, sentences};
use crate::core::fleet::{Arrivals, Fate, Outcome, Recovery};
use crate::core::float::significant;

use crate::core::report::Tone;
use crate::core::text::readable::{about, chance, count, counted, digits, duration, large};

/// A recovery that leaves fewer requests than this succeeding is not shown as good.
const GOOD_SUCCESS: f64 = 2.0 / 3.0;
/// Below this, the headline says how many succeed.
const FULL_SUCCESS: f64 = 0.99;
const AT_ONCE: f64 = 1.0;

pub(super) struct Verdict {
    pub tone: Tone,
    pub headline: String,
    /// What the runs showed.
    pub evidence: String,
}

pub(super) fn of(runs: &Runs) -> Verdict {
    let lost = runs.count(|fate| matches!(fate, Fate::Overloaded | Fate::Fails));
    let is_mixed = lost > 0 && runs.well() > 0;
    match (runs.doubt(), runs.setup.arrivals) {
        (Some((doubt, run)), _) if !is_mixed => unsettled(runs, doubt, run, lost),
        (_, Arrivals::Burst(clients)) => burst(runs, clients),
        (_, Arrivals::Stream { .. }) if runs.is_borderline() && !is_mixed => {
            borderline(stream(runs))
        }
        (_, Arrivals::Stream { .. }) => stream(runs),
    }
}

fn borderline(
    Verdict {
        tone,
        headline,
        evidence,
    }: Verdict,
) -> Verdict {
    Verdict {
        tone: if tone == Tone::Good {
            Tone::Plain
        } else {
            tone
        },
        headline: "Near the tipping point: it could go either way.".into(),
        evidence: format!(
            "A few percent more or less load would decide it, and simulating only a share of the traffic is not that exact. This is what the runs showed. {headline} {evidence}"
        ),
    }
}

fn burst(runs: &Runs, clients: u32) -> Verdict {
    let mean =
        |measure: fn(&Outcome) -> u64| runs.mean(|run| measure(&run.outcome) as f64).round() as u64;
    let clients = counted(clients, "client", "clients");
    let headline = if runs.are_all_well() {
        format!("Every one of {clients} succeeds, {}.", last_success(runs))
    } else if runs.well() > 0 {
        format!(
            "Every client succeeds in only {} of {}.",
            runs.well(),
            run_count(runs)
        )
    } else {
        let rest = match (
            mean(|outcome| outcome.hanging),
            mean(|outcome| outcome.unfinished),
        ) {
            (0, 0) => {
                let gave_up = mean(|outcome| outcome.gave_up);
                let is_alone = runs
                    .setup
                    .layers
                    .iter()
                    .filter(|layer| layer.policy.timeout.is_some())
                    .count()
                    == 1;
                let why = if is_alone && mean(|outcome| outcome.final_timeouts) >= gave_up {
                    " at a timeout, which this policy does not retry"
                } else {
                    ""
                };
                format!("and {} give up{why}", count(gave_up))
            }
            (0, _) => "and they retry for ever".into(),
            (hanging, _) => format!("and {} wait for ever for a lost answer", count(hanging)),
        };
        format!(
            "{} of {clients} succeed, {rest}.",
            count(mean(|outcome| outcome.successes))
        )
    };
    let evidence = format!(
        "They send {} attempts, with up to {} retries in {}. That is the mean of {}.",
        count(mean(|outcome| outcome.attempts)),
        count(runs.peak_retries()),
        duration(runs.timeline().width),
        run_count(runs)
    );
    Verdict {
        tone: Tone::of(runs.are_all_well()),
        headline,
        evidence,
    }
}

fn stream(runs: &Runs) -> Verdict {
    let (well, all) = (runs.well(), run_count(runs));
    if runs.are_all_well() && !runs.has_recovery() {
        return steady(runs);
    }
    let is_overloaded = runs.count(|fate| fate == Fate::Overloaded) > 0;
    let (tone, headline) = match (runs.recovery(), runs.has_recovery()) {
        (Some(recovery), _) if runs.are_all_well() => return recovered(runs, recovery),
        (Some(recovery), true) => {
            let when = how_soon(recovery.time);
            (
                Tone::Bad,
                format!(
                    "On a knife edge, so it could go either way: {well} of {all} recover, {when}."
                ),
            )
        }
        (Some(_), false) => (
            Tone::Bad,
            format!("On a knife edge, so it could go either way: {well} of {all} keep up."),
        ),
        (None, false) => (Tone::Bad, format!("Cannot keep up: {}.", load(runs))),
        (None, true) if is_overloaded => (Tone::Bad, format!("Never recovers: {}.", load(runs))),
        (None, true) => {
            let share = chance(runs.mean(|run| run.figures.new_success));
            (
                Tone::Bad,
                format!("Never recovers: {share} of new requests succeed."),
            )
        }
    };
    let tally = if runs.has_recovery() {
        format!("It recovered in {well} of {all}.")
    } else {
        format!("It kept up in {well} of {all}.")
    };
    let demand = runs.setup.least_demand();
    let cause = match runs.setup.server.capacity {
        Some(capacity) if demand >= capacity && demand.is_finite() => format!(
            " Even with no outage or timeout, clients send at least {}, which leaves nothing to spare.",
            runs.period.rate(demand, 3, "attempts")
        ),
        _ => String::new(),
    };
    Verdict {
        tone,
        headline,
        evidence: format!("{tally}{cause} {}", ending(runs)),
    }
}

fn steady(runs: &Runs) -> Verdict {
    let (cost, share) = (cost(runs), chance(runs.success()));
    let has_requests = runs.mean(|run| run.outcome.requests as f64) > 0.0;
    let headline = if has_requests {
        let stretch = duration(runs.compared_until());
        sentences([
            format!("Each request costs {cost}, and {share} succeed, in the first {stretch}."),
            why_poor(runs),
            later::sentence(runs),
        ])
    } else {
        "No requests arrive.".into()
    };
    let met = if runs.setup.final_load() > 0.0 {
        format!("At the end of the run, the server meets {}. ", load(runs))
    } else {
        String::new()
    };
    let evidence = format!("{met}That is the mean of {}.", run_count(runs));
    Verdict {
        tone: if has_requests && is_poor(runs, runs.success()) {
            Tone::Bad
        } else {
            Tone::Plain
        },
        headline,
        evidence,
    }
}

/// Whether too few succeed in the long run, given the share that the runs show.
fn is_poor(runs: &Runs, success: f64) -> bool {
    let success = later::lasting(runs).map_or(success, |lasting| lasting.success);
    success == 0.0 || success < runs.setup.healthy_share()
}

/// Why fewer succeed than the failure rate explains, with no outage to blame.
fn why_poor(runs: &Runs) -> String {
    let setup = runs.setup;
    if runs.success() >= setup.healthy_share() || setup.calm_from().is_some() {
        return String::new();
    }
    let why = if setup.late_when_idle() > 0.1 {
        "The server takes too long for the timeout."
    } else if setup.breaker().is_some() && runs.tripped_share() > 0.0 {
        "Tripped breakers turn requests away."
    } else if setup.server.capacity.is_some() {
        "Attempts time out in the queue, or find it full."
    } else {
        ""
    };
    why.into()
}

fn recovered(runs: &Runs, recovery: Recovery) -> Verdict {
    let success = runs.mean(|run| match run.fate {
        Fate::Recovers(recovery) => recovery.success,
        _ => 0.0,
    });
    let when = later::when(runs, " ");
    let change = later::sentence(runs);
    let headline = if !change.is_empty() {
        let (share, end) = (chance(success), runs.mean(|run| run.length));
        let end = duration(significant(end, 2));
        format!(
            "Recovers{when}, and {share} of requests succeed at the end of a run of {end}. {change}"
        )
    } else if success < FULL_SUCCESS {
        format!(
            "Recovers{when}, to {} of requests succeeding.",
            chance(success)
        )
    } else {
        format!("Recovers{when}.")
    };
    let sooner = if !when.is_empty() && recovery.time > 2.0 * recovery.serving_time.max(AT_ONCE) {
        let when = how_soon(recovery.serving_time);
        format!(" Successes and attempts are normal {when}, but the backlog takes longer to clear.")
    } else {
        String::new()
    };
    let hanging = match runs
        .mean(|run| run.outcome.hanging as f64 * f64::from(run.outcome.timeline.stands_for))
        .round() as u64
    {
        0 => String::new(),
        hanging => format!(
            " With no timeout, {} lost calls wait for ever.",
            count(hanging)
        ),
    };
    let evidence = format!(
        "It recovered in {} of {}.{sooner} Of the requests in the first {}, {} succeed.{hanging}",
        runs.well(),
        run_count(runs),
        duration(runs.compared_until()),
        chance(runs.success())
    );
    let tone = if is_poor(runs, success) {
        Tone::Bad
    } else if success >= GOOD_SUCCESS && change.is_empty() {
        Tone::Good
    } else {
        Tone::Plain
    };
    Verdict {
        tone,
        headline,
        evidence,
    }
}

/// How a stream stands when its runs end. Answers to older requests are not counted.
pub(super) fn ending(runs: &Runs) -> String {
    let queue = match runs.mean(|run| run.figures.queue).round() {
        0.0 => String::new(),
        queue => format!(", and the queue holds {}", large(queue, 2)),
    };
    let share = chance(runs.mean(|run| run.figures.new_success));
    format!("At the end, {share} of the latest requests have succeeded{queue}.")
}

/// `560 attempts a second against a capacity of 300`.
pub(super) fn load(runs: &Runs) -> String {
    let offered = runs.mean(|run| run.figures.offered);
    let Some(capacity) = runs.setup.server.capacity else {
        return runs.period.rate(offered, 2, "attempts");
    };
    // Two digits are earned, but a load just over the capacity must not read as equal to it.
    let is_close = (offered / capacity - 1.0).abs() < 0.1;
    let offered = runs
        .period
        .rate(offered, if is_close { 3 } else { 2 }, "attempts");
    let side = if runs.layers_spared() > 0 {
        "at least "
    } else {
        ""
    };
    format!(
        "{side}{offered} against a capacity of {}",
        runs.period.amount(capacity, 6)
    )
}

/// What a scenario's variant does, to be set against another.
pub(super) fn contrasted(Row { runs, .. }: &Row) -> String {
    if runs.doubt().is_some() {
        return "cannot tell".into();
    }
    let load = if runs.is_burst() {
        format!("a peak of {} retries", count(runs.peak_retries()))
    } else {
        format!("{}{}× the load", runs.at_least(), digits(runs.cost(), 3))
    };
    let tripped = Some(runs.tripped_share()).filter(|&share| share > 0.0);
    let tripped = tripped.map_or(String::new(), |share| {
        format!(", as {} of instances trip", chance(share))
    });
    let (share, later) = (chance(runs.success()), later::clause(runs));
    format!("{load}, and {share} succeed{tripped}{later}")
}

/// In the median run, from its start.
pub(super) fn last_success(runs: &Runs) -> String {
    let mut times: Vec<f64> = runs.all.iter().map(|run| run.outcome.last_end).collect();
    times.sort_by(f64::total_cmp);
    format!("the last after {}", about(times[times.len() / 2], 2))
}

/// The attempts that a request makes: `1 attempt`, `2.85 attempts`.
pub(super) fn cost(runs: &Runs) -> String {
    attempts(runs.cost())
}

pub(super) fn attempts(cost: f64) -> String {
    match digits(cost, 3) {
        one if one == "1" => "1 attempt".into(),
        cost => cost + " attempts",
    }
}

pub(super) fn how_soon(seconds: f64) -> String {
    if seconds <= AT_ONCE {
        "at once".into()
    } else {
        format!("after {}", about(seconds, 2))
    }
}

pub(super) fn run_count(runs: &Runs) -> String {
    counted(runs.all.len() as u64, "run", "runs")
}
