//! The JSON download. `docs/formats.md` lists its names.

use serde_json::{Map, Value, json};

use super::csv::{COLUMNS, figures};
use crate::core::analysis::deadline::{Fit, Stage};
use crate::core::analysis::findings::{self, Finding};
use crate::core::analysis::odds::{Odds, PERCENTILES};
use crate::core::analysis::outage;
use crate::core::form::questions::{Outage, Questions};
use crate::core::plan::Plan;
use crate::core::policy::{CapAt, Curve, FirstRetry, HintRule, Jitter, MAX_RETRIES, Policy};
use crate::core::schedule::{Ending, Row};
use crate::core::text::readable::as_filed;

pub fn plan(plan: &Plan, questions: Questions) -> String {
    let Plan { policy, schedule } = plan;
    let odds = Odds::for_percentiles(policy);
    let total = schedule.total.zip(odds.as_ref()).map(|(total, odds)| {
        let [p50, p90, p99] = PERCENTILES.map(|share| odds.percentile(share).seconds);
        json!({ "min": total.min, "mean": odds.mean().seconds, "max": total.max, "p50": p50, "p90": p90, "p99": p99 })
    });
    let mut document = json!({
        "policy": describe(policy),
        "retries": schedule.retries(),
        "attempts": schedule.retries().map(|retries| retries + 1),
        "total_wait_s": total,
    });
    match schedule.ending {
        Ending::Count(_) => {}
        Ending::TimeLimit { fewest, most } => document["retries_range"] = json!([fewest, most]),
        Ending::Never => document["unbounded"] = true.into(),
        Ending::OutOfSight => document["retries_range"] = json!([MAX_RETRIES + 1, policy.retries]),
    }
    document["rows_complete"] = schedule.is_complete().into();
    if let Some(deadline) = questions.deadline {
        let fit = Fit::of(policy, deadline);
        document["deadline"] = json!({
            "deadline_s": deadline,
            "fits": fit.fits,
            "worst_elapsed_s": fit.worst_elapsed,
            "max_retries": fit.max_retries,
            "p_within": fit.chance,
            "cut_off": fit.cut_off.map(|stage| json!({
                "during": if matches!(stage, Stage::Wait(_)) { "wait" } else { "attempt" },
                "attempts_started": stage.attempts_started(),
            })),
        });
    }
    if let Some(Outage {
        seconds,
        wanted_chance,
    }) = questions.outage
    {
        document["outage"] = json!({
            "outage_s": seconds,
            "p_outlasts": outage::chance(policy, Odds::of_total_wait(policy).as_ref(), seconds),
            "retries_needed": outage::retries_needed(policy, seconds),
            "chance_wanted": wanted_chance,
            "retries_for_chance": outage::retries_for_chance(policy, seconds, wanted_chance),
        });
    }
    let finding = |Finding {
                       kind,
                       retry,
                       message,
                   }| json!({ "kind": kind, "retry": retry, "message": message });
    document["findings"] = findings::of(plan, questions.deadline)
        .into_iter()
        .map(finding)
        .collect();
    document["rows"] = schedule.rows.iter().map(|one| row(one, policy)).collect();
    round_numbers(&mut document);
    format!("{document:#}\n")
}

fn row(row: &Row, policy: &Policy) -> Value {
    let named = COLUMNS.iter().zip(figures(row));
    let mut entries: Map<String, Value> = named
        .map(|(&name, figure)| (name.into(), figure.into()))
        .collect();
    entries.insert("capped".into(), row.capped.into());
    if let Some(timeout) = policy.timeout.filter(|_| policy.time_limit.is_none()) {
        entries.insert("max_elapsed_s".into(), row.max_elapsed(timeout).into());
    }
    entries.into()
}

fn describe(policy: &Policy) -> Value {
    let mut described = describe_curve(&policy.curve);
    let rest = json!({
        "cap_s": policy.cap,
        "retries": policy.retries,
        "cap_at": match policy.cap_at {
            CapAt::Before => "before",
            CapAt::After => "after",
            CapAt::Both => "both",
        },
        "first_retry": match policy.first_retry {
            FirstRetry::OnCurve => "on_curve",
            FirstRetry::Immediate => "immediate",
            FirstRetry::Skipped => "instead",
            FirstRetry::Uncapped => "uncapped",
        },
        "floor_s": policy.floor,
        "rounded_to_s": policy.rounding.map(|rounding| rounding.unit),
        "timeout_s": policy.timeout,
        "time_limit_s": policy.time_limit.map(|limit| limit.seconds),
        "retry_after": policy.retry_after.map(|hint| json!({
            "seconds": hint.seconds,
            "rule": match hint.rule {
                HintRule::Ignore => "ignore",
                HintRule::Replace => "replace",
                HintRule::Larger => "larger",
                HintRule::LargerThenJitter => "larger_then_jitter",
                HintRule::LargerBy(_) => "larger_within_limit",
                HintRule::ReplaceUnder(_) => "replace_if_short",
            },
        })),
    });
    extend(&mut described, describe_jitter(policy.jitter));
    extend(&mut described, rest);
    described
}

fn describe_curve(curve: &Curve) -> Value {
    let mut described = json!({ "first_s": curve.first() });
    let shape = match *curve {
        Curve::Exponential { factor, .. } => json!({ "growth": "exponential", "factor": factor }),
        Curve::Stepwise { factor, .. } => json!({ "growth": "stepwise", "factor": factor }),
        Curve::Polynomial {
            scale,
            power,
            shift,
            offset,
        } => json!({
            "growth": "polynomial", "scale_s": scale, "power": power, "shift": shift, "offset_s": offset,
        }),
        Curve::List(ref waits) => json!({ "growth": "list", "waits_s": waits }),
        Curve::DoublingThenLinear { doublings, .. } => {
            json!({ "growth": "doubling_then_linear", "doublings": doublings })
        }
    };
    extend(&mut described, shape);
    described
}

fn describe_jitter(jitter: Jitter) -> Value {
    let name = match jitter {
        Jitter::NONE => "none",
        Jitter::FULL => "full",
        Jitter::EQUAL => "equal",
        Jitter::Decorrelated => "decorrelated",
        Jitter::Polly => "polly_v2",
        Jitter::Slots { .. } => "sidekiq",
        Jitter::Uniform {
            low,
            low_add,
            high,
            high_add,
        } => {
            let range =
                json!({ "low": low, "low_add_s": low_add, "high": high, "high_add_s": high_add });
            return json!({ "jitter": "range", "jitter_range": range });
        }
    };
    json!({ "jitter": name })
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

/// Gives every number the digits that it has in the CSV, and whole numbers no point.
fn round_numbers(value: &mut Value) {
    const EXACT_INTEGERS: f64 = 9e15;
    match value {
        Value::Number(number) => {
            let filed = as_filed(number.as_f64().unwrap_or_default());
            let is_whole = filed.fract() == 0.0 && filed.abs() < EXACT_INTEGERS;
            *value = if is_whole {
                (filed as i64).into()
            } else {
                filed.into()
            };
        }
        Value::Array(items) => items.iter_mut().for_each(round_numbers),
        Value::Object(entries) => entries.values_mut().for_each(round_numbers),
        _ => {}
    }
}
