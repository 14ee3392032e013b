//! The JSON download. `docs/formats.md` lists its names.

mod policy;
mod questions;

use serde::Serialize;
use serde_json::Value;

pub use policy::Typed;

use crate::core::analysis::Questions;
use crate::core::analysis::findings::{self, Finding, Severity};
use crate::core::analysis::odds::{Odds, PERCENTILES};
use crate::core::policy::{MAX_RETRIES, Policy};
use crate::core::schedule::clock::Clock;
use crate::core::schedule::{Ending, Plan, Row, Total};
use crate::core::text::readable::rounded_for_export;
use policy::PolicyEntry;
use questions::{DeadlineEntry, OutageEntry, OutcomeEntry};

#[derive(Serialize)]
struct Document<'a> {
    policy: PolicyEntry<'a>,
    retries: Option<u32>,
    attempts: Option<u64>,
    total_wait_s: Option<TotalEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retries_range: Option<(u32, Option<u32>)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unbounded: bool,
    rows_complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<DeadlineEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outage: Option<OutageEntry>,
    /// `null` where a latency is set and the outcome cannot be determined.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Option<OutcomeEntry>>,
    findings: Vec<FindingEntry>,
    rows: Vec<RowEntry>,
}

#[derive(Serialize)]
struct TotalEntry {
    min: f64,
    mean: Option<f64>,
    max: f64,
    p50: Option<f64>,
    p90: Option<f64>,
    p99: Option<f64>,
}

#[derive(Serialize)]
struct FindingEntry {
    kind: &'static str,
    id: &'static str,
    severity: Severity,
    retry: Option<u32>,
    message: String,
}

#[derive(Serialize)]
struct RowEntry {
    retry: u32,
    delay_s: f64,
    min_wait_s: f64,
    mean_wait_s: f64,
    max_wait_s: f64,
    min_total_s: f64,
    mean_total_s: f64,
    max_total_s: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    p_reach: Option<f64>,
    capped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_elapsed_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    earliest_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    latest_at: Option<String>,
}

/// `warnings` are those of the policy's library.
pub fn plan(
    plan: &Plan,
    typed: &Typed,
    warnings: &[Finding],
    questions: Questions,
    clock: Option<&Clock>,
) -> String {
    let Plan { policy, schedule } = plan;
    let findings = findings::with_warnings(findings::of(policy, questions.deadline), warnings);
    // Its count is known even where its waits are not.
    let counted = policy
        .retries
        .filter(|_| policy.has_unknown_end() && policy.time_limit.is_none());
    let retries = schedule.retries().or(counted);
    let document = Document {
        policy: PolicyEntry::of(policy, typed),
        retries,
        attempts: retries.map(|retries| u64::from(retries) + 1),
        total_wait_s: schedule.total.map(|total| TotalEntry::of(total, policy)),
        retries_range: match schedule.ending {
            Ending::TimeLimit { fewest, most } => Some((fewest, most)),
            Ending::OutOfSight if policy.has_unknown_end() => None,
            Ending::OutOfSight => Some((MAX_RETRIES + 1, policy.retries)),
            Ending::Count(_) | Ending::Never => None,
        },
        unbounded: schedule.ending == Ending::Never,
        rows_complete: schedule.is_complete(),
        deadline: questions
            .deadline
            .map(|deadline| DeadlineEntry::of(policy, deadline)),
        outage: questions
            .outage
            .map(|outage| OutageEntry::of(policy, outage)),
        outcome: questions
            .call
            .map(|call| OutcomeEntry::of(policy, &call, questions.deadline)),
        findings: findings.iter().map(FindingEntry::of).collect(),
        rows: schedule
            .rows
            .iter()
            .map(|row| RowEntry::of(row, plan, clock))
            .collect(),
    };
    let mut document = serde_json::to_value(document).expect("every key is a string");
    round_numbers(&mut document);
    format!("{document:#}\n")
}

impl TotalEntry {
    fn of(Total { min, max, .. }: Total, policy: &Policy) -> Self {
        let odds = Odds::for_percentiles(policy);
        let [p50, p90, p99] =
            PERCENTILES.map(|share| Some(odds.as_ref()?.percentile(share).seconds));
        Self {
            min,
            mean: odds.map(|odds| odds.mean().seconds),
            max,
            p50,
            p90,
            p99,
        }
    }
}

impl FindingEntry {
    fn of(finding: &Finding) -> Self {
        Self {
            kind: if finding.retry.is_some() {
                finding.id
            } else {
                "library_warning"
            },
            id: finding.id,
            severity: finding.severity,
            retry: finding.retry,
            message: finding.message(),
        }
    }
}

impl RowEntry {
    fn of(row: &Row, Plan { policy, schedule }: &Plan, clock: Option<&Clock>) -> Self {
        let (earliest_at, latest_at) = clock.map(|clock| clock.in_files(row).into()).unzip();
        let timeout = policy.timeout.filter(|_| policy.time_limit.is_none());
        Self {
            retry: row.retry,
            delay_s: row.delay,
            min_wait_s: row.wait.min,
            mean_wait_s: row.wait.mean,
            max_wait_s: row.wait.max,
            min_total_s: row.total.min,
            mean_total_s: row.total.mean,
            max_total_s: row.total.max,
            p_reach: schedule.has_chances().then_some(row.chance),
            capped: row.capped,
            max_elapsed_s: timeout.map(|timeout| row.max_elapsed(timeout)),
            earliest_at,
            latest_at,
        }
    }
}

/// Gives every number the digits that it has in the CSV, and whole numbers no point.
fn round_numbers(value: &mut Value) {
    const EXACT_INTEGERS: f64 = 9e15;
    match value {
        Value::Number(number) => {
            let rounded = rounded_for_export(number.as_f64().unwrap_or_default());
            let is_whole = rounded.fract() == 0.0 && rounded.abs() < EXACT_INTEGERS;
            *value = if is_whole {
                (rounded as i64).into()
            } else {
                rounded.into()
            };
        }
        Value::Array(items) => items.iter_mut().for_each(round_numbers),
        Value::Object(entries) => entries.values_mut().for_each(round_numbers),
        _ => {}
    }
}
