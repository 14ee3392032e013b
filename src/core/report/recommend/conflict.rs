//! Why there is no recommendation, and what would bring one about.

use super::{Context, Recommended};
use crate::core::analysis::recommend::{
    Conflict, Need, Problem, Space, cuts_timeout, deadline_for_p99,
};
use crate::core::catalog::{Library, Role};
use crate::core::forms::policy;
use crate::core::forms::recommend::{GenericSpace, LibrarySpace, setting};
use crate::core::report::{Answer, Block, Tone};
use crate::core::text::readable::{counted, duration, large, listed, percent};

const MAY_HAVE_MISSED: &str =
    "The search tries only some values of its options, so it may have missed settings that do.";

pub(super) fn among_needs(context: &Context, space: &GenericSpace) -> Vec<Block> {
    if context.problem.is_all_met(context.own) {
        return vec![keep_your_own("policy")];
    }
    let Problem { call, needs } = &context.problem;
    let conflict = Conflict::of(&context.problem, space);
    let named = named(&context.problem, &conflict);
    let headline = match conflict.needs[..] {
        [_] => format!("No policy was found that meets {named}."),
        _ if conflict.is_certain(&context.problem) => format!("These needs conflict: {named}."),
        _ => format!("These needs conflict in every policy that was tried: {named}."),
    };
    let has = |need: Need| conflict.needs.contains(&need);
    let asked = space
        .retry_after
        .filter(|_| has(Need::Deadline) && conflict.needs.len() > 1);
    let why = match asked {
        _ if has(Need::FailureRate) && call.error_rate == 1.0 => {
            "Every call fails, so no number of attempts reaches that rate.".into()
        }
        Some(asked) => format!(
            "Each retry may first have to wait out the Retry-After of {}, and the deadline has to hold those waits and the attempts.",
            duration(asked.seconds)
        ),
        None if has(Need::Deadline) && has(Need::Outage) => format!(
            "The deadline has to hold the outage, an attempt that hangs just before its end, and one more attempt. A timeout under the typical {} would cut off most calls, so none is tried.",
            duration(call.latency)
        ),
        None if has(Need::Deadline) && has(Need::FailureRate) => format!(
            "With {} of calls failing, that rate takes more attempts than the deadline holds. A shorter timeout fits more of them in, but cuts off healthy calls.",
            percent(call.error_rate)
        ),
        None if has(Need::Deadline) => {
            format!("The typical call alone takes {}.", duration(call.latency))
        }
        None if has(Need::FailureRate)
            && has(Need::Attempts)
            && !conflict.is_certain(&context.problem) =>
        {
            format!(
                "With {} of calls failing, those attempts only just reach that rate, and the few calls that time out take it over. No timeout over 10 times the p99 is tried.",
                percent(call.error_rate)
            )
        }
        None if has(Need::FailureRate) => format!(
            "With {} of calls failing, that rate takes more attempts.",
            percent(call.error_rate)
        ),
        None if needs.most_attempts == Some(1) => "It takes a retry to outlast an outage.".into(),
        None => String::new(),
    };
    let mut blocks = vec![Block::answer(Tone::Bad, headline, why)];
    blocks.extend(changes(
        &context.problem,
        space,
        &conflict,
        if policy::picked(context.inputs).is_some() {
            "a generic policy"
        } else {
            "a policy"
        },
    ));
    blocks
}

/// `fallback` is what the generic form can do.
pub(super) fn with_library(
    context: &Context,
    space: &LibrarySpace,
    library: &Library,
    fallback: &Recommended,
) -> Vec<Block> {
    let name = library.about.name;
    let generic = context.offer("As a generic policy", fallback, context.settings(fallback));
    if context.problem.is_all_met(context.own) {
        return vec![keep_your_own(&format!("settings of {name}")), generic];
    }
    let conflict = Conflict::of(&context.problem, space);
    let headline = match conflict.needs[..] {
        [] => format!("No settings of {name} were found to recommend."),
        _ => format!(
            "No settings of {name} were found that meet {}.",
            named(&context.problem, &conflict)
        ),
    };
    let fixed: Vec<&str> = space
        .fixed()
        .into_iter()
        .map(|role| match role {
            Role::FirstDelay => "the first delay",
            Role::Factor => "the growth",
            Role::Cap => "the cap",
            _ => "the count",
        })
        .collect();

    let why = match () {
        () if context.own.unknown_after().is_some() => "Its waits are not all known.".into(),
        () if context.own.retries == Some(0)
            && context
                .own
                .without_retry_after()
                .is_some_and(|unasked| unasked.counts(1)) =>
        {
            "It gives up at a Retry-After this long.".into()
        }
        () if fixed.is_empty() => MAY_HAVE_MISSED.into(),
        () => format!(
            "It has no option for {}. {MAY_HAVE_MISSED}",
            listed(&fixed, "or")
        ),
    };
    let mut blocks = vec![Block::answer(
        Tone::Bad,
        headline,
        why + " A loop of your own can meet the needs.",
    )];
    blocks.push(generic);
    blocks.extend(changes(&context.problem, space, &conflict, name));
    blocks
}

pub(super) fn keep_your_own(what: &str) -> Block {
    Block::answer(
        Tone::Plain,
        format!("Keep your {what}."),
        "The search found nothing that meets the needs as well. The Deadline tab has the verdicts, with their conditions.",
    )
}

/// `who` is what would then meet the needs.
fn changes(problem: &Problem, space: &impl Space, conflict: &Conflict, who: &str) -> Vec<Block> {
    let gain = if conflict.has_more {
        "that conflict ends, though other needs conflict too"
    } else {
        &format!("{who} meets every need")
    };
    let (mut offers, mut is_any_cut) = (Vec::new(), false);
    for &(need, value) in &conflict.changes {
        let is_cut = !conflict.has_more && cuts_timeout(problem, space, need, value);
        let detail = if is_cut {
            "But its timeout is under the p99, and cuts off healthy calls."
        } else {
            ""
        };
        offers.push(change_offer(
            format!("With {}, {gain}.", phrase(need, value)),
            detail,
            need,
            value,
        ));
        is_any_cut |= is_cut;
    }
    offers.extend(
        is_any_cut
            .then(|| longer_deadline(problem, space, who))
            .flatten(),
    );
    offers
}

pub(super) fn longer_deadline(problem: &Problem, space: &impl Space, who: &str) -> Option<Block> {
    let deadline = deadline_for_p99(problem, space)?;
    let headline = format!(
        "With a deadline of {}, {who} can have a timeout that covers the p99.",
        duration(deadline)
    );
    Some(change_offer(headline, "", Need::Deadline, deadline))
}

fn change_offer(headline: String, detail: &str, need: Need, value: f64) -> Block {
    Block::Offer(
        Answer {
            headline,
            detail: detail.into(),
        },
        format!("Apply {}", phrase(need, value)),
        setting(need, value),
    )
}

fn named(problem: &Problem, conflict: &Conflict) -> String {
    let phrases: Vec<String> = conflict
        .needs
        .iter()
        .filter_map(|&need| Some(phrase(need, problem.needs.get(need)?)))
        .collect();
    listed(&phrases, "and")
}

fn phrase(need: Need, value: f64) -> String {
    match need {
        Need::Attempts => format!(
            "a limit of {}",
            counted(value as u64, "attempt", "attempts")
        ),
        Need::Deadline => format!("a deadline of {}", duration(value)),
        Need::FailureRate => format!("a failure rate of 1 in {}", large(value.recip(), 3)),
        Need::Outage => format!("an outage of {}", duration(value)),
    }
}
