//! The settings that decide a verdict, in sentences to stand beside it.

use super::variants::Base;
use crate::core::analysis::layers::most_attempts;
use crate::core::fleet::{Arrivals, Discard, Guard, GuardKind, Layer, OutageMode, Setup};
use crate::core::forms::fleet::{Case, Followed, Model, following};
use crate::core::forms::layers;
use crate::core::report::schedule::not_known;
use crate::core::report::{Block, Tone, outage};
use crate::core::text::rate::Period;
use crate::core::text::readable::{chance, count, counted, duration, listed, percent};

/// An outage shorter than this only stands for a cut-off.
const INSTANT: f64 = 1e-6;
/// With fewer retries known than this, a run would rest mostly on guessed waits.
const FEWEST_KNOWN: u32 = 30;

pub(super) fn whose_policy(case: &Case) -> String {
    let whose = match (case.followed, &case.model) {
        (Followed::Scenario, _) => {
            return format!(
                "This is the scenario’s example policy, not yours: {}.",
                case.scenario.policy_in_words
            );
        }
        (Followed::Stack, Model::Queue(setup)) => {
            format!(
                "This is your stack: {}.",
                setup
                    .layers
                    .iter()
                    .map(layer)
                    .collect::<Vec<_>>()
                    .join("; ")
            )
        }
        _ => "This is your policy.".into(),
    };
    match fewest_known(case) {
        Some(known) => format!(
            "{whose} Its waits are {}, so the run is a guess for any client that gets further.",
            not_known(known)
        ),
        None => whose,
    }
}

fn fewest_known(case: &Case) -> Option<u32> {
    case.policies()
        .iter()
        .filter_map(|policy| policy.unknown_after())
        .min()
}

/// `gateway makes 3 attempts, with a timeout of 2 s`.
fn layer(
    Layer {
        name,
        policy,
        guard: own_guard,
        is_given_deadline,
    }: &Layer,
) -> String {
    let attempts = match most_attempts(policy) {
        f64::INFINITY => "has no limit on attempts".into(),
        most => format!(
            "makes up to {}",
            counted(most as u64, "attempt", "attempts")
        ),
    };
    let gives_up = if policy.gives_up_on_timeout() {
        format!(" (it {})", outage::on_timeout(policy))
    } else {
        String::new()
    };
    let parts = [
        policy
            .timeout
            .map(|timeout| format!("a timeout of {}{gives_up}", duration(timeout))),
        guard(own_guard),
        is_given_deadline.then(|| "its caller’s deadline".into()),
    ];
    match &parts.into_iter().flatten().collect::<Vec<String>>()[..] {
        [] => format!("{name} {attempts}"),
        parts => format!("{name} {attempts}, with {}", listed(parts, "and")),
    }
}

/// The whole report, for a policy with waits that are not known and that its clients come to soon.
pub(super) fn unknown_waits(base: Base) -> Option<Vec<Block>> {
    let known = fewest_known(base.case).filter(|&known| known < FEWEST_KNOWN)?;
    let (whose, remedy) = match base.case.followed {
        Followed::Stack => ("One layer’s", "give that layer a generic policy"),
        _ => ("Your policy’s", "choose “Edit as generic”"),
    };
    let detail = format!(
        "{whose} waits are {}, and a simulation needs them. To try waits of your own, {remedy}.",
        not_known(known)
    );
    let answer = Block::answer(
        Tone::Plain,
        "Cannot tell what a fleet of these would do.",
        detail,
    );
    Some([answer].into_iter().chain(other_policies(base)).collect())
}

/// Buttons that run what is not running now.
pub(super) fn other_policies(Base { case, inputs }: Base) -> Vec<Block> {
    let own = match case.followed {
        Followed::Own => ("Run the scenario’s policy", Followed::Scenario),
        _ => ("Run my policy", Followed::Own),
    };
    let has_stack =
        case.followed != Followed::Stack && case.scenario.has_layers() && layers::is_typed(inputs);
    let all = [own]
        .into_iter()
        .chain(has_stack.then_some(("Run my stack of layers", Followed::Stack)));
    all.map(|(label, followed)| Block::Action(label.into(), vec![following(followed)]))
        .collect()
}

pub(super) fn timeout(case: &Case, setup: &Setup) -> String {
    // An answer that comes at once is never late.
    let can_be_late = setup.server.capacity.is_some()
        || setup
            .outage
            .is_some_and(|outage| outage.mode != OutageMode::Reject);
    let policy = &setup.lowest().policy;
    let then = if policy.gives_up_on_timeout() {
        format!(" The policy {}.", outage::on_timeout(policy))
    } else {
        String::new()
    };
    match (case.policy.timeout, policy.timeout) {
        _ if case.followed == Followed::Stack && setup.patience().is_finite() => String::new(),
        _ if !can_be_late => String::new(),
        (Some(own), Some(_)) => format!(
            "Attempts end at the policy’s own timeout of {}.{then}",
            duration(own)
        ),
        (None, Some(field)) => format!(
            "Attempts end at the Client timeout of {}, as the policy sets none.{then}",
            duration(field)
        ),
        (_, None) => "Attempts have no timeout.".into(),
    }
}

/// Says so if even an idle server is often too slow for the timeout.
pub(super) fn slow_service(setup: &Setup) -> String {
    let late = setup.late_when_idle();
    if late < 0.01 {
        return String::new();
    }
    format!(
        "Serving one attempt takes {}{} (Workers ÷ Capacity) and clients wait {}, so {} of attempts time out even with no queue.",
        duration(setup.server.service_time()),
        if setup.server.varies {
            " on average"
        } else {
            ""
        },
        duration(setup.patience()),
        chance(late)
    )
}

/// The load, the server, the outage and the guard.
pub(super) fn circumstances(case: &Case, setup: &Setup) -> String {
    let (period, is_stack) = (case.period, case.followed == Followed::Stack);
    let arrivals = match setup.arrivals {
        Arrivals::Burst(clients) => counted(clients, "client", "clients") + " at once",
        Arrivals::Stream { rate, change } => {
            let later = change.map_or(String::new(), |(at, later)| {
                format!(" ({} from {} on)", period.amount(later, 6), duration(at))
            });
            period.rate(rate, 6, "new requests") + &later
        }
    };
    let failure = setup.server.failure;
    let outage = setup.outage.map(|outage| {
        let is_burst = matches!(setup.arrivals, Arrivals::Burst(_));
        if is_burst
            && outage.mode == OutageMode::Reject
            && outage.start == 0.0
            && outage.end < INSTANT
        {
            return "a cut-off that fails every client’s first attempt".into();
        }
        let verb = match outage.mode {
            OutageMode::Reject => "rejects",
            OutageMode::Lose => "loses",
            OutageMode::Hold => "holds",
        };
        format!(
            "an outage that {verb} calls for {}",
            duration(outage.end - outage.start)
        )
    });
    let parts = [
        Some(arrivals),
        (setup.layers.len() > 1 && !is_stack)
            .then(|| format!("{} layers of callers", setup.layers.len())),
        Some(server(setup, period)),
        (failure > 0.0).then(|| format!("{} of attempts failing", percent(failure))),
        outage,
        match is_stack {
            true => setup
                .guards()
                .next()
                .map(|_| format!("each guard on {}", instances(setup))),
            false => guard(&setup.lowest().guard)
                .map(|guard| format!("{guard}, on {}", instances(setup))),
        },
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    format!("It assumes {}.", parts.join("; "))
}

fn server(Setup { server, .. }: &Setup, period: Period) -> String {
    let Some(capacity) = server.capacity else {
        return "no limit on capacity".into();
    };
    let limit = server
        .queue_limit
        .map_or("an unlimited queue".into(), |limit| {
            format!("a queue of up to {}", count(limit.into()))
        });
    let unit = if period == Period::SECOND {
        String::new()
    } else {
        format!(" {}", period.words())
    };
    let order = if server.last_in_first_out {
        ", newest first"
    } else {
        ""
    };
    let discard = match server.discard {
        Discard::Nothing => "",
        Discard::Expired => ", dropping what has timed out",
        Discard::Hopeless => ", dropping what would time out",
    };
    format!(
        "a capacity of {}{unit} with {limit}{order}{discard}",
        period.amount(capacity, 6)
    )
}

fn guard(guard: &Guard) -> Option<String> {
    let (ratio, threshold) = (percent(guard.ratio), percent(guard.threshold));
    let samples = counted(guard.least_samples, "sample", "samples");
    Some(match guard.kind {
        GuardKind::None => return None,
        GuardKind::BucketPerRequest => format!("a {ratio} budget, earned per request"),
        GuardKind::BucketPerSuccess => format!("a {ratio} budget, earned per success"),
        GuardKind::Share => format!("retries held to {ratio} of recent attempts"),
        GuardKind::RetryBreaker => {
            format!("a breaker on retries at {threshold} of {samples} or more")
        }
        GuardKind::Breaker => format!("a breaker at {threshold} of {samples} or more"),
    })
}

fn instances(setup: &Setup) -> String {
    let life = setup.life.map_or(String::new(), |life| {
        format!(" replaced after {}", counted(life, "request", "requests"))
    });
    counted(setup.instances, "instance", "instances") + &life
}
