//! Whether a policy fits a deadline.

use super::deadline_lanes::lanes;
use super::odds::read_chance;
use super::schedule::not_known;
use super::{Block, Tone, advice, proviso};
use crate::core::analysis::change::Change;
use crate::core::analysis::deadline::{self, Fit, longest_timeout};
use crate::core::analysis::overrun::{self, is_sure_to_fit, sure_elapsed};
use crate::core::analysis::solve::{Dial, Unknown};
use crate::core::analysis::timeline::Stage;
use crate::core::float::{at_most, ties};
use crate::core::forms::knob::Knob;
use crate::core::forms::policy::{Origin, picked};
use crate::core::forms::{Inputs, carry, change};
use crate::core::policy::{MAX_RETRIES, Overrun, Policy};
use crate::core::schedule::Plan;

use crate::core::text::readable::{self, count, counted, duration};

pub fn report(plan: &Plan, inputs: &Inputs, deadline: Option<f64>) -> Vec<Block> {
    let Some(deadline) = deadline else {
        return vec![Block::note(
            "Type a deadline or pick a platform, to see whether the worst case fits.",
        )];
    };
    let policy = &plan.policy;
    let fit = Fit::of(policy, deadline);
    let room = room(policy, inputs, &fit, deadline);
    let verdict = match fit.worst_elapsed {
        Some(waits) if fit.fits && fit.attempts_unbounded => waits_fit(plan, waits, deadline),
        _ => verdict(policy, &fit, room, deadline),
    };
    let mut blocks = vec![proviso::unless_it_overruns(verdict, policy, deadline)];
    blocks.extend(offers(policy, inputs, deadline));
    if fit.fits && !fit.attempts_unbounded && !fit.is_limited {
        let more = fit.max_retries.filter(|&most| Some(most) > policy.retries);
        blocks.extend(more.and_then(|most| {
            let is_met = |after: &Policy| is_sure_to_fit(after, deadline);
            advice::offer(inputs, &[Change::Retries(most)], "it still fits", &is_met)
        }));
    }
    blocks.extend([
        Block::Lanes(lanes(policy, &fit, deadline)),
        figures(policy, &fit, room, deadline),
        Block::note(
            assumption(policy, &fit) + " Ending exactly on the deadline counts as fitting.",
        ),
    ]);
    blocks
}

/// What can be said of the most retries that fit.
#[derive(Clone, Copy, PartialEq)]
enum Room {
    AsCounted,
    /// The count leaves out the policy's own time limit, which can let more retries fit.
    WithoutLimit,
    /// The library's waits change with its count or are not known, or it stops short of that count.
    Unknown,
}

fn room(policy: &Policy, inputs: &Inputs, fit: &Fit, deadline: f64) -> Room {
    let origin = Origin::of(inputs).ok();
    let knob = origin
        .as_ref()
        .and_then(|origin| Knob::of(origin, Unknown::Retries));
    let with_count = |retries: u32| knob.as_ref()?.policy_at(retries.into());
    let stops_sooner = |retries: u32| {
        with_count(retries)
            .and_then(|other| other.retries)
            .is_some_and(|made| made < retries)
    };
    let changes_waits = |retries: u32| {
        let other = with_count(retries).filter(|other| other.retries == Some(retries));
        other.is_some_and(|other| {
            deadline::max_retries(&other, deadline).map(|most| most.min(retries))
                != fit.max_retries.map(|most| most.min(retries))
        })
    };
    match fit.max_retries {
        Some(0) if policy.known_retries == Some(0) => Room::Unknown,
        Some(most) if stops_sooner(most) || changes_waits(most) || changes_waits(most + 1) => {
            Room::Unknown
        }
        _ if fit.is_limited => Room::WithoutLimit,
        _ => Room::AsCounted,
    }
}

/// Ways to meet the deadline, each with its button. There are none if it is sure to be met.
pub(super) fn offers(policy: &Policy, inputs: &Inputs, deadline: f64) -> Vec<Block> {
    if is_sure_to_fit(policy, deadline) {
        return Vec::new();
    }
    offers_saying(
        policy,
        inputs,
        deadline,
        &format!("it fits {}", duration(deadline)),
    )
}

/// The same for a deadline that is known not to be met. `gain` is as for [`advice::offer`].
pub(super) fn offers_saying(
    policy: &Policy,
    inputs: &Inputs,
    deadline: f64,
    gain: &str,
) -> Vec<Block> {
    let offer = |changes: &Vec<Change>| offer(inputs, changes, gain, deadline);
    let for_policy = |policy: &Policy| -> Vec<Block> {
        overrun::remedies(policy, deadline)
            .iter()
            .filter_map(offer)
            .collect()
    };
    match for_policy(policy) {
        // A change that the library cannot make goes to its generic copy, whose waits may differ.
        none if none.is_empty()
            && picked(inputs).is_some()
            && !policy.is_nominal
            && !deadline::is_met(policy, deadline) =>
        {
            change::read(&inputs.with(carry::as_generic(policy)))
                .map_or(none, |copy| for_policy(&copy))
        }
        offers => offers,
    }
}

/// [`advice::offer`], with the condition that it then needs.
fn offer(inputs: &Inputs, changes: &[Change], gain: &str, deadline: f64) -> Option<Block> {
    let is_met = |policy: &Policy| deadline::is_met(policy, deadline);
    let mut block = advice::offer(inputs, changes, gain, &is_met)?;
    if let Block::Offer(answer, _, edits) = &mut block {
        let after = change::read(&inputs.with(edits.clone()))?;
        if !is_sure_to_fit(&after, deadline) {
            proviso::add_condition(&mut answer.headline, &after);
        }
    }
    Some(block)
}

/// The waits fit, but nothing bounds the attempts between them.
fn waits_fit(Plan { policy, schedule }: &Plan, waits: f64, deadline: f64) -> Block {
    let (limit, waits_take) = (duration(deadline), duration(waits));
    let Some(each) = longest_timeout(policy, deadline) else {
        let why = match schedule.ending.most_retries() {
            Some(_) => "it leaves no time for the attempts",
            None => "it can make too many attempts",
        };
        return Block::answer(
            Tone::Bad,
            format!("Does not fit {limit}: {why}."),
            format!("The waits alone take up to {waits_take}, and the attempts have no timeout."),
        );
    };
    let left = match schedule.retries().filter(|_| policy.time_limit.is_none()) {
        Some(retries) => format!(
            ", which leaves {} for {}",
            duration(deadline - waits),
            counted(retries + 1, "attempt", "attempts")
        ),
        None => String::new(),
    };
    Block::answer(
        Tone::Plain,
        format!("Cannot tell whether it fits {limit}: an attempt can take for ever."),
        format!(
            "The waits take up to {waits_take}{left}. It fits if no attempt takes over {}.",
            duration(each)
        ),
    )
}

fn verdict(policy: &Policy, fit: &Fit, room: Room, deadline: f64) -> Block {
    let limit = duration(deadline);
    let margin = |worst: f64| duration((worst - deadline).abs());
    let sure = Some(sure_elapsed(policy)).filter(|&sure| at_most(sure, deadline));
    let headline = match sure.or(fit.worst_elapsed) {
        Some(worst) if ties(worst, deadline) => format!("Fits {limit} exactly."),
        Some(worst) if fit.fits => format!("Fits {limit}, with {} to spare.", margin(worst)),
        _ if policy.never_gives_up() => format!("Does not fit {limit}: it never gives up."),
        _ if !fit.overruns => {
            let why = match policy.known_retries {
                Some(known) => format!("Its waits are {}.", not_known(known)),
                None if fit.lacks_header => {
                    "That depends on which failures bring the Retry-After.".into()
                }
                None => format!(
                    "It is still retrying after {}.",
                    readable::retries(MAX_RETRIES)
                ),
            };
            let headline = format!("Cannot tell whether it fits {limit}.");
            return Block::answer(Tone::Plain, headline, why);
        }
        Some(worst) if fit.is_tight && fit.attempts_unbounded => format!(
            "Does not fit {limit}: the waits alone can be {} over.",
            margin(worst)
        ),
        Some(worst) if fit.is_tight => format!(
            "Does not fit {limit}: the worst case is {} over.",
            margin(worst)
        ),
        _ => format!("Does not fit {limit}."),
    };
    let is_known = |stage: &Stage| {
        policy
            .known_retries
            .is_none_or(|known| stage.attempts_started() <= known)
    };
    let cut_off = fit.cut_off.filter(is_known).map(|stage| {
        let during = match stage {
            Stage::Attempt(attempt) => format!("attempt {}", count(attempt.into())),
            Stage::Wait(retry) if !policy.counts(retry) && policy.sleeps_after_last => {
                "the sleep after its last attempt".into()
            }
            Stage::Wait(retry) => format!("the wait before retry {}", count(retry.into())),
        };
        let started = counted(stage.attempts_started(), "attempt", "attempts");
        format!("It is cut off during {during}, with {started} started.")
    });
    let passes_limit = policy.overruns().any(Overrun::passes_limit);
    let is_limit_alone = sure.is_some_and(|sure| !at_most(sure, fit.worst_elapsed.unwrap_or(sure)));
    let room = match (fit.max_retries, policy.timeout) {
        _ if fit.fits && fit.is_limited && (sure.is_none() || passes_limit) => {
            "Its own time limit ends the retrying.".into()
        }
        _ if fit.fits && (fit.is_limited || is_limit_alone) && !passes_limit => {
            "Its own time limit keeps it within the deadline.".into()
        }
        (_, None) => "The attempts have no timeout.".into(),
        (Some(_), _) if room == Room::Unknown => String::new(),
        (None, Some(_)) if policy.sleeps_after_last => {
            "Not even one attempt and the sleep after it fit.".into()
        }
        (None, Some(timeout)) => format!(
            "Not even the first attempt fits, with its timeout of {}.",
            duration(timeout)
        ),
        (Some(MAX_RETRIES), _) => "Any count up to 10,000 fits.".into(),
        (Some(most), _) if policy.known_retries == Some(most) => {
            format!("Its waits are {}.", not_known(most))
        }
        (Some(most), _) if room == Room::WithoutLimit => {
            format!(
                "If its own time limit is left aside, there is room for {}.",
                readable::retries_and_attempts(most)
            )
        }
        (Some(0), _) => "There is no room for a retry.".into(),
        (Some(most), _) => format!(
            "There is room for {}.",
            readable::retries_and_attempts(most)
        ),
    };
    let header = fit
        .lacks_header
        .then(|| proviso::LATER_WITHOUT_HEADER.into());
    let mut detail: Vec<String> = header.into_iter().chain(cut_off).chain([room]).collect();
    detail.retain(|sentence| !sentence.is_empty());
    Block::answer(Tone::of(fit.fits), headline, detail.join(" "))
}

fn figures(policy: &Policy, fit: &Fit, room: Room, deadline: f64) -> Block {
    let endless = if policy.has_unknown_end() {
        "unknown"
    } else {
        "no end in sight"
    };
    let worst = fit.worst_elapsed.map_or(endless.into(), |worst| {
        let bound = if fit.is_tight { "" } else { "at most " };
        format!("{bound}{}", duration(worst))
    });
    let most = match fit.max_retries {
        None => "none".into(),
        Some(_) if room == Room::Unknown => "unknown".into(),
        Some(most) if most == policy.known_retries.unwrap_or(MAX_RETRIES) => {
            format!("{} or more", count(most.into()))
        }
        Some(most) => count(most.into()),
    };
    let label = match (policy.timeout, room) {
        (Some(_), Room::WithoutLimit) => "Most retries that fit without its time limit",
        (Some(_), _) => "Most retries that fit",
        (None, _) => "Most retries whose waits fit",
    };
    let most = (label, most);
    if !fit.attempts_unbounded {
        let chance = read_chance(fit.chance);
        let condition = proviso::if_no_overrun([policy]);
        if condition.is_empty() {
            return Block::figures([
                ("Worst case, elapsed", worst),
                most,
                ("Chance of fitting", chance),
            ]);
        }
        let sure = sure_elapsed(policy);
        let is_sure = fit.is_hopeless() || at_most(sure, deadline);
        let sure = Some(sure).filter(|sure| sure.is_finite());
        return Block::figures([
            (
                "Worst case, elapsed",
                sure.map_or("no known bound".into(), duration),
            ),
            (&format!("Worst case{condition}"), worst),
            (&format!("{}, on that condition", most.0), most.1),
            (
                if is_sure {
                    "Chance of fitting"
                } else {
                    "Chance of fitting, on that condition"
                },
                chance,
            ),
        ]);
    }
    let mut figures = vec![
        ("Worst case, elapsed", "unbounded".into()),
        ("Worst case, waits alone", worst),
        most,
    ];
    figures.extend((!fit.fits).then(|| ("Chance that the waits fit", read_chance(fit.chance))));
    Block::figures(figures)
}

fn assumption(policy: &Policy, fit: &Fit) -> String {
    let Some(timeout) = policy.timeout.map(duration) else {
        return if fit.attempts_unbounded {
            "An attempt with no timeout can take for ever. The picture shows the waits alone."
        } else {
            "An attempt with no timeout can last until the policy’s own time limit cuts it off."
        }
        .into();
    };
    let chance = if fit.is_limited {
        "Under a time limit, quicker attempts can be worse, since they leave room for another retry. The chance assumes that each client’s attempts take whatever time is worst for it."
    } else {
        "The worst case and the chance assume that every attempt takes that long."
    };
    format!("An attempt can take any time up to its timeout of {timeout}. {chance}")
}
