//! CSV files, to RFC 4180. Every field is a number, a time or a name of ours, so none needs quoting. The
//! csv crate would add 16 kB to the first download, since it links std's float parser.

use crate::core::fleet::{Bin, Timeline};
use crate::core::policy::Policy;
use crate::core::schedule::Plan;
use crate::core::schedule::clock::Clock;
use crate::core::schedule::{Row, Schedule};
use crate::core::text::readable::plain;

const COLUMNS: [&str; 8] = [
    "retry",
    "delay_s",
    "min_wait_s",
    "mean_wait_s",
    "max_wait_s",
    "min_total_s",
    "mean_total_s",
    "max_total_s",
];

pub fn figures(row: &Row) -> [f64; 8] {
    let Row {
        retry,
        delay,
        wait,
        total,
        ..
    } = *row;
    [
        retry.into(),
        delay,
        wait.min,
        wait.mean,
        wait.max,
        total.min,
        total.mean,
        total.max,
    ]
}

/// The last column, where only some clients make some retries.
const CHANCE_COLUMN: &str = "p_reach";

const CLOCK_COLUMNS: [&str; 2] = ["earliest_at", "latest_at"];

/// A file that holds only the first retries says so in its name.
pub fn schedule_name(schedule: &Schedule) -> String {
    if schedule.is_complete() {
        "backoff-schedule.csv".into()
    } else {
        format!("backoff-schedule-first-{}-retries.csv", schedule.rows.len())
    }
}

pub fn comparison_name(policies: &[(&str, Policy)]) -> String {
    let is_whole = policies
        .iter()
        .all(|(_, policy)| Schedule::can_list_all(policy));
    let part = if is_whole { "" } else { "-first-retries" };
    format!("backoff-comparison{part}.csv")
}

pub fn schedule(schedule: &Schedule) -> String {
    let has_chances = schedule.has_chances();
    let records = schedule.rows.iter().map(|row| record(row, has_chances));
    write(&header(has_chances), records)
}

/// The same, with the clock times of each retry last.
pub fn timed_schedule(schedule: &Schedule, clock: &Clock) -> String {
    let has_chances = schedule.has_chances();
    let records = schedule
        .rows
        .iter()
        .map(|row| [record(row, has_chances), clock.in_files(row).into()].concat());
    write(
        &[header(has_chances), CLOCK_COLUMNS.into()].concat(),
        records,
    )
}

/// The schedules one after another, with a first column that names the policy.
pub fn comparison(entrants: &[(&str, Plan)]) -> String {
    let has_chances = entrants.iter().any(|(_, plan)| plan.schedule.has_chances());
    let records = entrants.iter().flat_map(|(name, plan)| {
        let named = move |row: &Row| [vec![(*name).into()], record(row, has_chances)].concat();
        plan.schedule.rows.iter().map(named)
    });
    write(&[vec!["policy"], header(has_chances)].concat(), records)
}

fn header(has_chances: bool) -> Vec<&'static str> {
    let chance = has_chances.then_some(CHANCE_COLUMN);
    COLUMNS.into_iter().chain(chance).collect()
}

fn record(row: &Row, has_chances: bool) -> Vec<String> {
    let chance = has_chances.then_some(row.chance);
    figures(row).into_iter().chain(chance).map(plain).collect()
}

/// Counts in each bin, with the time at its start and the queue at its end.
pub fn timeline(
    Timeline {
        width,
        bins,
        stands_for,
        ..
    }: &Timeline,
) -> String {
    let record = |(index, bin): (usize, &Bin)| {
        let counts = [bin.requests, bin.attempts, bin.successes, bin.queue]
            .map(|count| (u64::from(count) * u64::from(*stands_for)).to_string());
        [plain(index as f64 * width)]
            .into_iter()
            .chain(counts)
            .collect()
    };
    write(
        &["time_s", "requests", "attempts", "successes", "queue"],
        bins.iter().enumerate().map(record),
    )
}

fn write(header: &[&str], records: impl Iterator<Item = Vec<String>>) -> String {
    let lines = records.map(|record| record.join(",") + "\r\n");
    std::iter::once(header.join(",") + "\r\n")
        .chain(lines)
        .collect()
}
