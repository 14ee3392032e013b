//! Whether a policy outlasts an outage.

use super::chart::{Axis, Chart, Mark, Point, Series, Shape, Unit};
use super::odds::read_chance;
use super::proviso::WITH_EVERY_RETRY_AFTER;
use super::proviso::{IF_EVERY_RETRY_AFTER, SOONER_WITHOUT_HEADER};
use super::{Block, Tone, advice};
use crate::core::analysis::Outage;
use crate::core::analysis::change::{Change, all_made_to};
use crate::core::analysis::missing_header::{for_outage_advice, is_needed_to_outlast};
use crate::core::analysis::odds::{Chance, Effort, Moment, Odds};
use crate::core::analysis::outage::{self, Outlast, retries_for_chance, retries_needed};
use crate::core::forms::Inputs;
use crate::core::policy::{MAX_RETRIES, Policy};
use crate::core::text::readable::{self, count, duration, percent, retries_and_attempts};

const CURVE_POINTS: u32 = 100;

pub fn report(policy: &Policy, inputs: &Inputs, outage: Option<Outage>) -> Vec<Block> {
    let Some(outage) = outage else {
        return vec![Block::note(
            "Type how long the service is down, to see whether a retry lands after it.",
        )];
    };
    let Outage {
        seconds,
        wanted_chance,
    } = outage;
    let outlast = Outlast::of(policy, seconds);
    let is_met = outlast.meets(wanted_chance);
    let is_certain = outlast.meets(1.0);
    let (certain, likely) = counts_needed(policy, outage);

    let has_proviso = policy.is_ended_by_hangs() && outlast.is_possible();
    let needs_header = is_needed_to_outlast(policy, seconds, wanted_chance);
    let tone = match outlast.at_worst {
        Some(_) if !(is_met && (has_proviso || needs_header)) => Tone::of(is_met),
        _ => Tone::Plain,
    };
    let named = likely.or(certain).filter(|&retries| retries <= MAX_RETRIES);
    let is_out_of_reach = |retries: u32| !advice::is_in_reach(inputs, &[Change::Retries(retries)]);
    let is_known = outlast.at_worst.is_some() || certain.is_some();
    let unaided = for_outage_advice(policy);
    let basis = unaided.as_ref().unwrap_or(policy);
    let sure_counts = unaided
        .as_ref()
        .map_or((certain, likely), |unaided| counts_needed(unaided, outage));
    let sentences = [
        has_proviso.then(|| on_hang(policy)),
        needs_header.then(|| SOONER_WITHOUT_HEADER.into()),
        slow_attempts(policy, &outlast),
        is_known.then(|| what_it_takes(policy, outage, &outlast, certain, likely)),
        (is_known && sure_counts.0 != certain).then(|| WITH_EVERY_RETRY_AFTER.into()),
        (!is_met && named.is_some_and(is_out_of_reach)).then(|| why_out_of_reach(policy).into()),
    ];
    let detail: Vec<String> = sentences.into_iter().flatten().collect();
    let mut headline = headline(policy, &outlast, seconds);
    if has_proviso || needs_header {
        let proviso = proviso(policy, seconds, wanted_chance);
        headline = format!("{}{proviso}.", headline.trim_end_matches('.'));
    }
    let mut blocks = vec![Block::answer(tone, headline, detail.join(" "))];
    let (sure_certain, sure_likely) = sure_counts;
    if !is_met || needs_header {
        blocks.extend(offers_given(
            basis,
            inputs,
            outage,
            sure_certain,
            sure_likely,
        ));
    } else {
        // It names a smaller count that does as well, so that count can be taken.
        let (enough, wanted) = if is_certain {
            (sure_certain, 1.0)
        } else {
            (sure_likely, wanted_chance)
        };
        let fewer = enough.filter(|&retries| policy.retries > Some(retries));
        blocks.extend(fewer.and_then(|retries| {
            offer(policy, inputs, seconds, &[Change::Retries(retries)], wanted)
        }));
    }

    let moment = Moment::SoonestLastTry(policy.longest_attempt());
    let odds = Odds::of(policy, moment, Effort::Trial);
    blocks.extend(odds.map(|odds| Block::Chart(curve(&odds, seconds))));

    let gives_up = outlast.at_worst.map(|chance| Chance {
        value: 1.0 - chance.value,
        ..chance
    });
    let mut figures = vec![
        ("Chance of outlasting", read_chance(outlast.at_worst)),
        ("Chance of giving up first", read_chance(gives_up)),
    ];
    let instant = differing_instant_chance(&outlast);
    figures
        .extend(instant.map(|chance| ("Chance of outlasting, if attempts fail at once", chance)));
    let for_certain = match certain {
        Some(retries) => Some(count(retries.into())),
        None if is_certain => None,
        None if !is_known => Some("unknown".into()),
        None if outage::may_need_more_than_searched(policy, seconds) => {
            Some("no count up to 10,000".into())
        }
        None => Some("no count is enough".into()),
    };
    figures.extend(for_certain.map(|figure| ("Retries that guarantee it", figure)));
    let for_chance = format!("Retries for {}", percent(wanted_chance));
    figures.extend(likely.map(|retries| (for_chance.as_str(), count(retries.into()))));
    blocks.extend([Block::figures(figures), Block::note(assumption(policy))]);
    blocks
}

/// Ways to outlast an outage that is not outlasted, each with its button.
pub(super) fn offers(policy: &Policy, inputs: &Inputs, outage: Outage) -> Vec<Block> {
    let unaided = for_outage_advice(policy);
    let policy = unaided.as_ref().unwrap_or(policy);
    let (certain, likely) = counts_needed(policy, outage);
    offers_given(policy, inputs, outage, certain, likely)
}

/// The retries for certainty, and with jitter those for the chance wanted.
fn counts_needed(policy: &Policy, outage: Outage) -> (Option<u32>, Option<u32>) {
    let likely = || retries_for_chance(policy, outage.seconds, outage.wanted_chance);
    let likely = policy.is_random().then(likely).flatten();
    (retries_needed(policy, outage.seconds), likely)
}

fn offers_given(
    policy: &Policy,
    inputs: &Inputs,
    outage: Outage,
    certain: Option<u32>,
    likely: Option<u32>,
) -> Vec<Block> {
    let for_chance = policy.is_random().then_some((outage.wanted_chance, likely));
    let mut remedies: Vec<(Vec<Change>, f64)> = Vec::new();
    for (wanted, retries) in for_chance.into_iter().chain([(1.0, certain)]) {
        if let Some(changes) = outage::remedy(policy, outage.seconds, wanted, retries) {
            remedies.retain(|(known, _)| *known != changes);
            remedies.push((changes, wanted));
        }
    }
    let offer = |(changes, wanted): &(Vec<Change>, f64)| {
        offer(policy, inputs, outage.seconds, changes, *wanted)
    };
    remedies.iter().filter_map(offer).collect()
}

/// A generic copy could make retries that its library never would, so none is offered here.
fn offer(
    policy: &Policy,
    inputs: &Inputs,
    outage: f64,
    changes: &[Change],
    wanted: f64,
) -> Option<Block> {
    let gain = if wanted < 1.0 && policy.is_random() {
        format!("at least {} of clients outlast it", percent(wanted))
    } else {
        "every client outlasts it".into()
    };
    let gain = gain + unless_it_hangs(&all_made_to(changes, policy));
    let is_met = |policy: &Policy| {
        outage::is_met(policy, outage, wanted) && !is_needed_to_outlast(policy, outage, wanted)
    };
    advice::is_in_reach(inputs, changes).then(|| advice::offer(inputs, changes, &gain, &is_met))?
}

/// What follows a claim that it outlasts an outage with the chance `wanted`.
pub(super) fn proviso(policy: &Policy, outage: f64, wanted: f64) -> String {
    let header = if is_needed_to_outlast(policy, outage, wanted) {
        IF_EVERY_RETRY_AFTER
    } else {
        ""
    };
    [header, unless_it_hangs(policy)].concat()
}

fn unless_it_hangs(policy: &Policy) -> &'static str {
    if policy.gives_up_on_timeout() {
        ", unless a call times out"
    } else if policy.can_hang_to_its_limit() {
        ", unless a call hangs"
    } else {
        ""
    }
}

/// Why a call that hangs ends the retrying early.
pub(super) fn on_hang(policy: &Policy) -> String {
    if policy.can_hang_to_its_limit() {
        "With no attempt timeout, one call can use up the whole time limit.".into()
    } else {
        format!("With these settings, it {}.", on_timeout(policy))
    }
}

fn headline(policy: &Policy, outlast: &Outlast, outage: f64) -> String {
    let length = duration(outage);
    let value = |chance: Option<Chance>| chance.map(|chance| chance.value);
    match (value(outlast.at_worst), value(outlast.if_instant)) {
        (Some(1.0), _) => format!("Outlasts an outage of {length}."),
        (Some(0.0), Some(0.0)) => format!("Gives up before an outage of {length} ends."),
        (Some(0.0), Some(1.0) | None) => format!("Can give up before an outage of {length} ends."),
        (Some(_), _) => {
            let at_worst = read_chance(outlast.at_worst);
            let chance = match differing_instant_chance(outlast) {
                Some(instant) => {
                    format!("{instant} if attempts fail at once, and {at_worst} at worst")
                }
                None => at_worst,
            };
            format!("The chance of outlasting an outage of {length} is {chance}.")
        }
        (None, _) => match policy.known_retries {
            Some(known) => format!(
                "Cannot tell: its waits are {}.",
                super::schedule::not_known(known)
            ),
            None => format!(
                "Cannot tell: it is still retrying after {}.",
                readable::retries(MAX_RETRIES)
            ),
        },
    }
}

/// What a policy that gives up on timeouts does with them. It follows "it".
pub(super) fn on_timeout(policy: &Policy) -> String {
    match policy.timeouts_retried() {
        None => "retries a call that times out".into(),
        Some(0) => "does not retry a call that times out".into(),
        Some(most) => format!(
            "gives up once {} calls have timed out",
            count(u64::from(most) + 1)
        ),
    }
}

fn differing_instant_chance(outlast: &Outlast) -> Option<String> {
    Some(read_chance(outlast.if_instant))
        .filter(|instant| *instant != read_chance(outlast.at_worst))
}

fn slow_attempts(policy: &Policy, outlast: &Outlast) -> Option<String> {
    differing_instant_chance(outlast)?;
    let soonest = duration(outlast.soonest_last_try);
    Some(if policy.is_random() {
        "Slow attempts use up its time limit.".into()
    } else {
        format!(
            "Slow attempts use up its time limit, so its last try can come after only {soonest}."
        )
    })
}

fn what_it_takes(
    policy: &Policy,
    outage: Outage,
    outlast: &Outlast,
    certain: Option<u32>,
    likely: Option<u32>,
) -> String {
    let is_met = outlast.meets(outage.wanted_chance);
    let is_far = || outage::may_need_more_than_searched(policy, outage.seconds);
    let for_certain = match (certain, likely, policy.time_limit) {
        (Some(certain), ..) => {
            format!(
                "It takes {} to guarantee it.",
                retries_and_attempts(certain)
            )
        }
        (None, ..) if outlast.soonest_last_try.is_infinite() => "It never gives up.".into(),
        (None, _, Some(limit)) if is_met && policy.retries.is_none() => format!(
            "It keeps trying until its time limit of {}.",
            duration(limit.seconds)
        ),
        (None, Some(_), _) if is_far() => "No count up to 10,000 guarantees it.".into(),
        (None, Some(_), _) => "With this jitter, no number of retries guarantees it.".into(),
        (None, None, Some(_)) if is_met => "Its time limit keeps it trying.".into(),
        (None, None, Some(limit)) if limit.seconds < outage.seconds || !is_far() => format!(
            "No number of retries is enough within its time limit of {}.",
            duration(limit.seconds)
        ),
        (None, None, _) => "The waits are too short for any count up to 10,000.".into(),
    };
    let for_chance = likely.map_or(String::new(), |likely| {
        format!(
            " For a {} chance it takes {}.",
            percent(outage.wanted_chance),
            retries_and_attempts(likely)
        )
    });
    for_certain + &for_chance
}

fn assumption(policy: &Policy) -> String {
    let lengths = match (policy.time_limit, policy.timeout) {
        (None, _) => "The chances assume that attempts fail at once, which is the worst case here.".into(),
        (Some(_), Some(timeout)) => format!(
            "An attempt can take any time up to its timeout of {}, and the chances assume whatever time is worst for each client.",
            duration(timeout)
        ),
        (Some(_), None) => "The chances assume that each client’s attempts take whatever time is worst for it. An attempt with no timeout counts if it is still under way when the outage ends.".into(),
    };
    lengths + " A retry that starts exactly as the outage ends counts."
}

fn curve(odds: &Odds, outage: f64) -> Chart {
    let (median, far) = (odds.percentile(0.5).seconds, odds.percentile(0.999).seconds);
    let end = 1.15 * far.max(outage).min(f64::MAX / 2.0);
    let mut lengths: Vec<f64> = (0..=CURVE_POINTS)
        .map(|k| end * (f64::from(k) / f64::from(CURVE_POINTS)))
        .collect();
    // Without jitter the curve is one step, just after the median.
    lengths.extend([outage, median, median + end * 1e-4]);
    lengths.sort_by(f64::total_cmp);
    lengths.dedup();
    Chart {
        title: "The chance of outlasting an outage, by its length".into(),
        x: Axis::linear("Outage", Unit::Duration),
        y: Axis::linear("Chance", Unit::Chance),
        series: vec![Series {
            label: "Outlasts it, at worst".into(),
            shape: Shape::Line,
            ink: 0,
            points: lengths
                .into_iter()
                .map(|length| Point::at(length, odds.reaches(length)))
                .collect(),
        }],
        marks: vec![Mark::stretch(duration(outage), outage, outage)],
    }
}

fn why_out_of_reach(policy: &Policy) -> &'static str {
    let unasked = policy.without_retry_after();
    if policy.retries == Some(0) && unasked.is_some_and(|unasked| unasked.counts(1)) {
        "But it gives up at a Retry-After this long, whatever its count."
    } else {
        "But as things stand, this library cannot be set to make that many."
    }
}
