//! Takes the promise out of a report where the real client can differ from its policy.

use super::{Block, Tone};
use crate::core::analysis::overrun::is_sure_to_fit;
use crate::core::policy::{Overrun, Policy};

pub(super) const BY_PUBLISHED_WAITS: &str =
    " That is by the published waits, which the service keeps to only roughly.";
pub(super) const WITH_EVERY_RETRY_AFTER: &str = "That is if every failure brings the Retry-After.";

/// What follows a claim that needs the header.
pub(super) const IF_EVERY_RETRY_AFTER: &str = ", if every failure brings the Retry-After";
pub(super) const SOONER_WITHOUT_HEADER: &str = "A call that is refused or times out brings no Retry-After, and without one it can give up sooner.";
pub(super) const LATER_WITHOUT_HEADER: &str = "A call that is refused or times out brings no Retry-After, and the worst case allows for that.";

/// For any verdict, if one of its policies has only a service's published waits.
pub fn allowing_for_nominal<'a>(
    mut blocks: Vec<Block>,
    mut policies: impl Iterator<Item = &'a Policy>,
) -> Vec<Block> {
    if let Some(Block::Answer(tone, answer)) = blocks
        .first_mut()
        .filter(|_| policies.any(|policy| policy.is_nominal))
    {
        // A verdict that already cannot tell needs no such words.
        if !answer.headline.starts_with("Cannot") {
            answer.headline += BY_PUBLISHED_WAITS;
            *tone = not_green(*tone);
        }
    }
    blocks
}

/// For a verdict on how long a client can take: names each way in which it can take longer.
pub fn allowing_for_overrun<'a>(
    mut blocks: Vec<Block>,
    policies: impl Iterator<Item = &'a Policy>,
) -> Vec<Block> {
    if let Some(Block::Answer(_, answer)) = blocks.first_mut() {
        let causes: Vec<Overrun> = policies.flat_map(Policy::overruns).collect();
        append_causes(&mut answer.detail, &causes);
    }
    blocks
}

/// A green verdict on being done within `limit` stays so only if the real client is sure to be.
pub(super) fn unless_it_overruns(mut verdict: Block, policy: &Policy, limit: f64) -> Block {
    if let Block::Answer(tone @ Tone::Good, answer) = &mut verdict
        && !is_sure_to_fit(policy, limit)
    {
        *tone = Tone::Plain;
        add_condition(&mut answer.headline, policy);
    }
    verdict
}

pub(super) fn add_condition(claim: &mut String, policy: &Policy) {
    *claim = format!(
        "{}{}.",
        claim.trim_end_matches('.'),
        if_no_overrun([policy])
    );
}

/// What follows a claim about the worst case of these policies: its conditions, if it has any.
pub(super) fn if_no_overrun<'a>(policies: impl IntoIterator<Item = &'a Policy>) -> String {
    let mut causes: Vec<Overrun> = policies.into_iter().flat_map(Policy::overruns).collect();
    causes.sort_by_key(|&cause| (!cause.is_of_timeout(), cause.passes_limit(), cause));
    let mut conditions: Vec<&str> = causes.into_iter().map(condition).collect();
    conditions.dedup();
    match conditions[..] {
        [] => String::new(),
        _ => format!(", if {}", conditions.join(" and ")),
    }
}

fn condition(cause: Overrun) -> &'static str {
    match cause {
        Overrun::OtherFailures => "every failure is of the kind that is counted",
        Overrun::LateStart => "each retry starts on time",
        _ if cause.passes_limit() => "no reply runs past its time limit",
        _ => "no attempt outlasts its timeout",
    }
}

/// For a verdict on how long a client lasts. Late retries last longer than their waits, and use
/// up a time limit sooner.
pub fn allowing_for_late_start(mut blocks: Vec<Block>, policy: &Policy) -> Vec<Block> {
    let starts_late = policy.overruns().any(|cause| cause == Overrun::LateStart);
    if let Some(Block::Answer(tone, answer)) = blocks.first_mut()
        && starts_late
        && (*tone != Tone::Good || policy.time_limit.is_some())
    {
        append_causes(&mut answer.headline, &[Overrun::LateStart]);
        *tone = Tone::Plain;
    }
    blocks
}

/// Adds to `text` a sentence for each way in which the policy can take longer than its worst case.
pub(super) fn append_overruns(text: &mut String, policy: &Policy) {
    append_causes(text, &policy.overruns().collect::<Vec<_>>());
}

/// Says so if an export can overrun in a way that its policy cannot. A late start comes with the
/// choice of a scheduler and not with the settings, so [`late_start_note`] tells of it instead.
pub(super) fn export_overruns(original: &Policy, copy: &Policy) -> Option<String> {
    let is_new = |&cause: &Overrun| {
        cause != Overrun::LateStart && original.overruns().all(|own| own != cause)
    };
    let causes: Vec<Overrun> = copy.overruns().filter(is_new).collect();
    let mut text = "The export can take longer than this policy.".to_owned();
    append_causes(&mut text, &causes);
    (!causes.is_empty()).then_some(text)
}

pub(super) fn late_start_note(policy: &Policy) -> Option<Block> {
    let starts_late = policy.overruns().any(|cause| cause == Overrun::LateStart);
    starts_late.then(|| Block::note(sentence(Overrun::LateStart)))
}

fn append_causes(text: &mut String, causes: &[Overrun]) {
    let mut left = causes.to_vec();
    while let Some(most_serious) = left.iter().copied().max() {
        left.retain(|&cause| cause != most_serious);
        text.extend((!text.is_empty()).then_some(' '));
        text.push_str(sentence(most_serious));
    }
}

fn sentence(cause: Overrun) -> &'static str {
    match cause {
        Overrun::TricklingReply => {
            "Its timeout starts again whenever data arrives, so a reply that trickles in can outlast it."
        }
        Overrun::TricklingPastLimit => "Its time limit does not end a reply that trickles in.",
        Overrun::StalledUntilLimit => "Once a reply has started, only the time limit ends it.",
        Overrun::LateTimeout => {
            "Each timeout can fire a second late, and a long one about 1% more, which is not counted."
        }
        Overrun::StalledBody => {
            "A reply that stalls after its headers is not cut off by the timeout."
        }
        Overrun::StalledPastLimit => "Its time limit does not end a reply whose headers have come.",
        Overrun::OtherFailures => "Other kinds of failure, or a mix of them, can take longer.",
        Overrun::LateStart => "The time that each retry takes to be picked up is not counted.",
    }
}

fn not_green(tone: Tone) -> Tone {
    if tone == Tone::Good {
        Tone::Plain
    } else {
        tone
    }
}
