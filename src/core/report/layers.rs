//! What a stack of retrying callers sends to the service at its bottom.

use super::outage::on_timeout;
use super::proviso::{append_overruns, if_no_overrun};
use super::{Block, Lane, Lanes, Tone};
use crate::core::analysis::layers::{Budget, Caller, Outwaited, Stack};
use crate::core::analysis::missing_header::slowest_mix;
use crate::core::fleet::{GuardKind, Layer};
use crate::core::float::at_most;
use crate::core::forms::fleet::{Followed, following};
use crate::core::forms::layers::Layers;
use crate::core::forms::{Edit, view};
use crate::core::policy::{Overrun, Policy};
use crate::core::text::readable::{capitalised, chance, duration, large, listed, percent};

/// More blocks than this run together.
const MOST_BLOCKS: f64 = 150.0;
const METHOD: &str = "These figures are calculated, not simulated. They assume that attempts fail independently, and the counts assume that they fail at once. If errors depend on load, or always hit the same request, expect a count nearer the worst case. A budget’s figures are for steady traffic, once any saved tokens are spent. The last row assumes large token buckets, since a small one can run out by chance.";

pub fn report(asked: &Layers) -> Vec<Block> {
    let (layers, stack) = (&asked.stack, arithmetic(&asked.stack));
    let mut blocks = vec![answer(layers, &stack, asked.failure)];
    blocks.extend(
        stack
            .outwaited()
            .iter()
            .map(|one| warning(layers, &stack, one)),
    );
    blocks.extend([
        Block::Lanes(fan_out(layers, &stack)),
        table(asked, &stack),
        Block::Action(
            "Simulate this stack in Fleet".into(),
            vec![following(Followed::Stack), Edit::set(view::KEY, "fleet")],
        ),
        Block::note(METHOD),
    ]);
    blocks.extend(layers.iter().any(|layer| layer.policy.heeds_retry_after()).then(|| {
        Block::note("Any failure can come with the Retry-After or without it. The counts and times are for the worst mix.")
    }));
    blocks
}

/// The stack as far as arithmetic covers it, which leaves breakers out.
pub fn arithmetic(layers: &[Layer]) -> Stack {
    let caller = |Layer {
                      policy,
                      guard,
                      is_given_deadline,
                      ..
                  }: &Layer| Caller {
        policy: slowest_mix(policy),
        budget: match guard.kind {
            GuardKind::BucketPerRequest => Some(Budget::PerRequest(guard.ratio)),
            GuardKind::BucketPerSuccess => Some(Budget::PerSuccess(guard.ratio)),
            GuardKind::Share => Some(Budget::ShareOfAttempts(guard.ratio)),
            GuardKind::None | GuardKind::RetryBreaker | GuardKind::Breaker => None,
        },
        is_given_deadline: *is_given_deadline,
    };
    Stack(layers.iter().map(caller).collect())
}

fn answer(layers: &[Layer], stack: &Stack, failure: f64) -> Block {
    let (attempts, cut_short) = (stack.attempts(), stack.cut_short());
    let most: f64 = attempts.iter().product();
    let headline = match attempts.iter().position(|attempts| attempts.is_infinite()) {
        Some(layer) => format!(
            "There is no limit to the requests at the bottom, since {} has no limit on attempts.",
            layers[layer].name
        ),
        None if cut_short.is_some() => format!(
            "One user action sends at most {} to the bottom.",
            requests(most)
        ),
        None => format!("One user action can send {} to the bottom.", requests(most)),
    };
    let mut detail = String::new();
    if most.is_finite() {
        let factors: Vec<String> = attempts
            .iter()
            .map(|&attempts| amount(attempts, 9))
            .collect();
        detail += &format!("That is {} attempts. ", factors.join(" × "));
        detail.extend(cut_short.map(|layer| why_fewer(layers, stack, layer)));
    }
    let kept_up = stack.most_kept_up(failure);
    if !at_most(most, kept_up) {
        detail += &format!(
            "Once any saved tokens are spent, the budgets hold a steady stream to at most {} for each action. ",
            amount(kept_up, 3)
        );
    }
    let has_breaker = layers.iter().any(|layer| layer.guard.is_breaker());
    detail += &format!(
        "If {} of them fail{}, it sends {} on average. {}",
        percent(failure),
        if has_breaker {
            " and no breaker trips"
        } else {
            ""
        },
        expected(stack, failure, has_budget(stack)),
        how_long(stack)
    );
    detail += &overruns(layers, stack);
    Block::answer(Tone::Plain, headline, detail)
}

/// Why the real clients can take longer, unless a layer above ends the user's wait all the same.
fn overruns(layers: &[Layer], stack: &Stack) -> String {
    if sure_elapsed(stack).is_some_and(|sure| at_most(sure, stack.worst_elapsed())) {
        return String::new();
    }
    let causes = |layer: &Layer| {
        let mut causes = String::new();
        append_overruns(&mut causes, &layer.policy);
        causes
    };
    let alike = layers.chunk_by(|a, b| causes(a) == causes(b));
    let sentences = alike
        .filter(|alike| !causes(&alike[0]).is_empty())
        .map(|alike| {
            let names: Vec<&str> = alike.iter().map(|layer| &*layer.name).collect();
            format!(" At {}: {}", listed(&names, "and"), causes(&alike[0]))
        });
    sentences.collect()
}

/// The longest that the user waits, whatever the service does, if that is known.
fn sure_elapsed(stack: &Stack) -> Option<f64> {
    let mut causes = stack.policies().flat_map(Policy::overruns);
    Some(stack.loosened().worst_elapsed())
        .filter(|sure| sure.is_finite() && causes.all(Overrun::is_of_timeout))
}

fn has_budget(stack: &Stack) -> bool {
    stack.0.iter().any(|caller| caller.budget.is_some())
}

/// `has_real_budget` is for one that can run dry by chance, as a small bucket does.
fn expected(stack: &Stack, failure: f64, has_real_budget: bool) -> String {
    let requests = stack.load(failure).requests;
    // Lost successes add requests, and retries that are never made take some away.
    let (side, requests) = match (
        stack.losing_retries().is_some(),
        has_real_budget || stack.can_run_out_of_time(),
    ) {
        _ if requests.is_infinite() || failure == 0.0 => ("", requests),
        (true, true) => ("at most ", stack.most_kept_up(failure)),
        (true, false) => ("at least ", requests),
        (false, true) => ("at most ", requests),
        (false, false) => ("", requests),
    };
    match requests {
        f64::INFINITY if failure < 1.0 && !side.is_empty() => "an unknown number".into(),
        _ => format!("{side}{}", amount(requests, 3)),
    }
}

fn warning(
    layers: &[Layer],
    stack: &Stack,
    &Outwaited {
        layer,
        needs,
        gets,
        stops,
    }: &Outwaited,
) -> Block {
    let takes = if needs.is_finite() {
        format!("It can take {}, and", duration(needs))
    } else {
        "It can take for ever, and it".into()
    };
    let (upper, lower) = (&layers[layer - 1].name, &layers[layer].name);
    if stops {
        let headline = format!("{} stops when {upper} leaves.", capitalised(lower));
        return Block::answer(
            Tone::Plain,
            headline,
            format!(
                "{takes} gets {}. It makes no attempt after that.",
                duration(gets)
            ),
        );
    }
    let caller = &stack.0[layer - 1].policy;
    let retries_then =
        caller.timeout.is_some() && caller.retries_timeouts && stack.attempts()[layer - 1] > 1.0;
    let overlap = if retries_then {
        ", and overlaps the caller’s retry"
    } else {
        ""
    };
    Block::answer(
        Tone::Bad,
        format!("{} gives up before {lower} can finish.", capitalised(upper)),
        format!(
            "{takes} gets {}. What it does after that is wasted{overlap}.",
            duration(gets)
        ),
    )
}

fn table(
    Layers {
        stack: layers,
        failure,
        budget,
    }: &Layers,
    stack: &Stack,
) -> Block {
    let row = |name: String, stack: Stack, has_real_budget: bool| {
        let has_budget = has_budget(&stack);
        let sure = Some(stack.loosened().worst_elapsed()).filter(|sure| sure.is_finite());
        // Success is certain only if nothing fails, or something never gives up.
        let is_certain =
            *failure == 0.0 || !has_budget && stack.policies().any(Policy::never_gives_up);
        let success = stack
            .load(*failure)
            .success
            .min(if is_certain { 1.0 } else { 0.9999 });
        vec![
            name,
            amount(stack.most_kept_up(*failure), if has_budget { 3 } else { 9 }),
            expected(&stack, *failure, has_real_budget),
            match stack.losing_retries().filter(|_| *failure > 0.0) {
                Some(one) if one.stops => "cannot tell: a deadline cuts retries short".into(),
                Some(_) => "cannot tell: retries come too late".into(),
                None if *failure > 0.0 && stack.can_run_out_of_time() => {
                    "cannot tell: time cuts retries short".into()
                }
                None if *failure > 0.0 && has_real_budget => format!("{} at best", chance(success)),
                None => chance(success),
            },
            time(stack.worst_if_instant()),
            time(sure.unwrap_or_else(|| stack.worst_elapsed())),
        ]
    };
    let rate = percent(*failure);
    let head = vec![
        "Retries".into(),
        "Most requests".into(),
        format!("Mean requests if {rate} fail"),
        format!("Success rate if {rate} fail"),
        "Waits alone".into(),
        "Worst elapsed".into(),
    ];
    let mut rows = vec![
        head,
        row("At every layer".into(), stack.clone(), has_budget(stack)),
    ];
    let several = layers.iter().enumerate().filter(|_| layers.len() > 1);
    rows.extend(several.map(|(index, layer)| {
        row(
            format!("Only at {}", layer.name),
            stack.retrying_only(index),
            stack.0[index].budget.is_some(),
        )
    }));
    rows.push(row(
        format!("Within a {} budget at each", percent(*budget)),
        stack.with_budgets(Some(Budget::PerRequest(*budget))),
        false,
    ));
    let has_breaker = layers.iter().any(|layer| layer.guard.is_breaker());
    let caption = if has_breaker {
        "The same stack with fewer retries, while no breaker trips"
    } else {
        "The same stack with fewer retries"
    };
    Block::Table(caption.into(), rows)
}

/// Why the layer with this index may not make all of its attempts.
fn why_fewer(layers: &[Layer], stack: &Stack, layer: usize) -> String {
    let (caller, name) = (&stack.0[layer].policy, &layers[layer].name);
    let outwaited = |index: usize| stack.outwaited().into_iter().find(|one| one.layer == index);
    let why = if outwaited(layer).is_some_and(|one| one.stops) {
        format!("{name} stops at its caller’s deadline")
    } else if caller.gives_up_on_timeout() && outwaited(layer + 1).is_some() {
        format!(
            "{name} can time out while {} is still retrying, and it {}",
            layers[layer + 1].name,
            on_timeout(caller)
        )
    } else {
        format!("the waits below {name} use up its time limit")
    };
    format!("It may send fewer: {why}. ")
}

fn how_long(stack: &Stack) -> String {
    let (sure, condition) = (sure_elapsed(stack), if_no_overrun(stack.policies()));
    match (stack.worst_elapsed(), stack.worst_if_instant()) {
        (worst, _) if let Some(sure) = sure.filter(|&sure| !at_most(sure, worst)) => format!(
            "The user waits up to {}, or up to {}{condition}.",
            duration(sure),
            duration(worst)
        ),
        (worst, _) if sure.is_some() => format!("The user waits up to {}.", duration(worst)),
        (worst, _) if worst.is_finite() => {
            format!("The user waits up to {}{condition}.", duration(worst))
        }
        (_, waits) if waits.is_finite() && !stack.policies().any(Policy::bounds_attempts) => {
            format!(
                "The user’s wait is unbounded, since no attempt has a timeout. The waits alone take up to {}.",
                duration(waits)
            )
        }
        _ if stack.policies().any(Policy::has_unknown_end) => {
            "How long the user waits is not known, since a layer’s waits are not.".into()
        }
        _ => "The user’s wait is unbounded.".into(),
    }
}

fn fan_out(layers: &[Layer], stack: &Stack) -> Lanes {
    let (attempts, cut_short) = (stack.attempts(), stack.cut_short());
    let lane = |label: String, count: f64| {
        let blocks = if count <= MOST_BLOCKS { count } else { 1.0 };
        let gap = if blocks > 1.0 {
            0.01_f64.min(0.2 / blocks)
        } else {
            0.0
        };
        Lane::new(
            label,
            0.0,
            (0..blocks as u32)
                .map(|k| (f64::from(k) / blocks + gap, f64::from(k + 1) / blocks - gap)),
        )
    };
    let sent = attempts.iter().scan(1.0, |sent, attempts| {
        *sent *= attempts;
        Some(*sent)
    });
    let lanes = sent.enumerate().map(|(layer, sent): (usize, f64)| {
        let is_bound = sent.is_finite() && cut_short.is_some_and(|index| layer >= index);
        let side = if is_bound { "at most " } else { "" };
        lane(
            format!(
                "{} sends {side}{}",
                capitalised(&layers[layer].name),
                requests(sent)
            ),
            sent,
        )
    });
    Lanes {
        title: "The fan-out when everything fails".into(),
        key: "Each block is a request, under the one that caused it.".into(),
        lanes: [lane("One user action".into(), 1.0)]
            .into_iter()
            .chain(lanes)
            .collect(),
        ticks: Vec::new(),
        limit: None,
    }
}

fn amount(count: f64, digits: usize) -> String {
    if count.is_finite() {
        large(count, digits)
    } else {
        "no limit".into()
    }
}

fn requests(count: f64) -> String {
    match count {
        1.0 => "1 request".into(),
        f64::INFINITY => "requests without end".into(),
        _ => format!("{} requests", large(count, 9)),
    }
}

fn time(seconds: f64) -> String {
    if seconds.is_finite() {
        duration(seconds)
    } else {
        "no known bound".into()
    }
}
