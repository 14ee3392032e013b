//! Exports for Vercel: a Workflows step, and the time that a Function needs.

use super::loops::steps::Parts;
use super::loops::syntax::Syntax;
use super::loops::{self, typescript};
use super::{Export, Outcome, Source, Target, VERCEL, Writer};
use crate::core::float::{at_most, snap};
use crate::core::plan::Plan;
use crate::core::policy::{
    CapAt, Curve, HintRule, Jitter, LimitRule, MAX_RETRIES, Policy, Rounding, Wait,
};
use crate::core::report::Answer;
use crate::core::schedule::{Ending, Rows, Schedule};

/// A Function's limit in seconds unless it asks for another, and the most on Hobby.
pub const VERCEL_DEFAULT: f64 = 300.0;
/// The most on Pro and Enterprise.
pub const VERCEL_MOST: f64 = 800.0;

pub const WORKFLOWS: Target = Target::new(
    "vercel-workflows",
    "Vercel Workflows step",
    VERCEL,
    Writer::Own(step),
);

fn step(source: &Source) -> Result<Export, Answer> {
    let retries = source.count_alone().unwrap_or(MAX_RETRIES);
    let mut policy = Policy {
        time_limit: None,
        ..source.policy.clone()
    }
    .retrying(retries);
    if policy.jitter == Jitter::Decorrelated {
        // A step remembers nothing of its last wait.
        let first = policy.curve.first();
        policy.curve = Curve::Exponential {
            first: 3.0 * first,
            factor: 2.0,
        };
        policy = policy
            .jittered(Jitter::from_fixed(first))
            .capping(CapAt::Before);
    }
    let (mut policy, rule) = loops::runnable(policy, source);
    // The platform rounds up. Whatever is not rounded to the nearest first must allow for that.
    let whole = |seconds: f64| snap(seconds).ceil();
    policy.floor = whole(policy.floor);
    if policy.cap_at != CapAt::Before {
        policy.cap = policy.cap.map(whole);
    }
    let is_whole = |wait: Wait| wait.min() == wait.max() && snap(wait.max()).fract() == 0.0;
    let has_slots = matches!(policy.jitter, Jitter::Slots { .. });
    if !has_slots
        && !policy
            .waits()
            .take(retries.min(MAX_RETRIES) as usize)
            .all(is_whole)
    {
        let is_down = policy.rounding == Some(Rounding::DOWN_TO_SECONDS);
        policy.rounding = Some(if is_down {
            Rounding::DOWN_TO_SECONDS
        } else {
            Rounding::NEAREST_SECOND
        });
    }
    let rule = match rule {
        HintRule::Ignore | HintRule::Replace => rule,
        _ => HintRule::Larger,
    };
    let code = print_step(&policy, rule, retries);

    // The least wait of 1 s holds even for an immediate retry, as only a server's hint does.
    let runs = match source.asked.filter(|_| rule != HintRule::Ignore) {
        Some(asked) => policy.hinted(Some(whole(asked).max(1.0)), rule),
        None => policy.hinted(Some(1.0), HintRule::Larger),
    };
    Ok(Export {
        code,
        outcome: Outcome::Runs(Box::new(Plan::of(runs)?), rule),
        notes: vec![
            "A step waits whole seconds, and at least 1. Unconfirmed: whether the queue’s bounds of 5 s and 900 s also hold for a step’s retries.".into(),
        ],
    })
}

fn print_step(policy: &Policy, rule: HintRule, retries: u32) -> String {
    let syntax = Syntax {
        if_asked: "const asked = secondsAsked(response?.headers.get(\"Retry-After\"));\nif (asked !== undefined) {",
        ..typescript::SYNTAX
    };
    // The platform keeps the count.
    let parts = Parts::of(&policy.clone().retrying(None), rule, &syntax, [1, 1]);
    let Parts {
        constants, after, ..
    } = &parts;
    let (import, attempt) = if parts.counts() {
        (
            ", getStepMetadata",
            "  const { attempt } = getStepMetadata();\n",
        )
    } else {
        ("", "")
    };
    let (signal, options) = match &parts.timeout {
        Some(seconds) => (
            format!("  const signal = {};\n", typescript::signal(seconds)),
            ", { signal }",
        ),
        None => Default::default(),
    };
    let reader = if parts.reads_hint {
        typescript::SECONDS_ASKED
    } else {
        ""
    };
    format!(
        r#"import {{ FatalError, RetryableError{import} }} from "workflow";

{constants}
export async function callService(url: string) {{
  "use step";
{signal}  const response = await fetch(url{options}).catch(() => undefined);
  if (response?.ok) {{
    return response.json();
  }}
  const message = response ? `HTTP ${{response.status}}` : "No response";
  if (response && ![408, 429, 500, 502, 503, 504].includes(response.status)) {{
    throw new FatalError(message);
  }}

{attempt}{after}  throw new RetryableError(message, {{ retryAfter: Math.max(Math.ceil(wait - 0.000001), 1) * 1000 }});
}}
callService.maxRetries = {retries};
{reader}"#
    )
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaxDuration {
    /// No run takes longer than this. `None` if the policy has no end in sight.
    pub worst: Option<f64>,
    /// The value in the snippet.
    pub seconds: f64,
    /// The retries whose worst case fits in that, or `None` if not even the first attempt does.
    pub fitting: Option<u32>,
}

impl MaxDuration {
    pub fn is_enough(&self) -> bool {
        self.worst.is_some_and(|worst| worst < self.seconds)
    }
}

pub const MAX_DURATION: Target = Target::new(
    "vercel-max-duration",
    "Vercel Function’s maxDuration",
    VERCEL,
    Writer::Own(max_duration),
);

fn max_duration(source: &Source) -> Result<Export, Answer> {
    let policy = &source.as_shown;
    let attempt = policy.timeout.unwrap_or(0.0);
    let worst = worst_elapsed(policy);
    // The next whole second up, so that the last error can still be returned.
    let seconds = worst.map_or(VERCEL_MOST, |worst| {
        (snap(worst).floor() + 1.0).min(VERCEL_MOST)
    });
    let rows = Rows::of(policy).take(MAX_RETRIES as usize);
    let fitting = rows
        .take_while(|row| policy.counts(row.retry) && !at_most(seconds, row.max_elapsed(attempt)));
    let notes = [
        Some("Add the time of whatever else the function does. The limits are from Vercel’s docs of December 2025."),
        policy.timeout.is_none().then_some("With no attempt timeout, the calls themselves are taken to need no time. Set one under More options."),
        (source.obeys_hints() && !policy.interruption().is_finite()).then_some("A longer Retry-After than the page assumes can make it longer."),
    ];
    Ok(Export {
        code: format!(
            "// In the function's own file, such as a Next.js route. In seconds.\nexport const maxDuration = {seconds};\n"
        ),
        outcome: Outcome::Allows(MaxDuration {
            worst,
            seconds,
            fitting: (attempt < seconds).then(|| fitting.count() as u32),
        }),
        notes: notes.into_iter().flatten().map(String::from).collect(),
    })
}

/// Under a time limit the slowest attempts are not the worst case, since faster ones leave room
/// for another retry. So this is a bound that holds however long each attempt takes.
fn worst_elapsed(policy: &Policy) -> Option<f64> {
    let attempt = policy.timeout.unwrap_or(0.0);
    let schedule = Schedule::of(policy).ok()?;
    let most = match schedule.ending {
        Ending::Count(retries) => Some(retries),
        Ending::TimeLimit { most, .. } => most,
        Ending::Never | Ending::OutOfSight => None,
    };
    let by_count = schedule
        .total
        .zip(most)
        .map(|(total, most)| total.max_elapsed + f64::from(most + 1) * attempt);
    let by_limit = policy.time_limit.and_then(|limit| match limit.rule {
        LimitRule::Interrupt => Some(limit.seconds),
        LimitRule::RefusePassing | LimitRule::RefuseReaching | LimitRule::Truncate => {
            Some(limit.seconds + attempt)
        }
        LimitRule::Overshoot => {
            let waits = policy.waits().take(most.unwrap_or(MAX_RETRIES) as usize);
            Some(limit.seconds + waits.map(|wait| wait.max()).fold(0.0, f64::max) + attempt)
        }
        LimitRule::WaitsOnly | LimitRule::AndCount => None,
    });
    by_count
        .into_iter()
        .chain(by_limit)
        .reduce(f64::min)
        .filter(|worst| worst.is_finite())
}
