//! CSV files, to RFC 4180. Every field is a number or a name of ours, so none needs quoting. The
//! csv crate would add 16 kB to the first download, since it links std's float parser.

use crate::core::fleet::{Bin, Timeline};
use crate::core::plan::Plan;
use crate::core::schedule::{Row, Schedule};
use crate::core::text::readable::plain;

/// The names of a row's figures, in CSV and JSON alike.
pub const COLUMNS: [&str; 8] = [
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

pub fn schedule(schedule: &Schedule) -> String {
    write(
        &COLUMNS,
        schedule
            .rows
            .iter()
            .map(|row| figures(row).map(plain).into()),
    )
}

/// The schedules one after another, with a first column that names the policy.
pub fn comparison(entrants: &[(&str, Plan)]) -> String {
    let records = entrants.iter().flat_map(|(name, plan)| {
        let record = |row: &Row| {
            [(*name).into()]
                .into_iter()
                .chain(figures(row).map(plain))
                .collect()
        };
        plan.schedule.rows.iter().map(record)
    });
    write(&[&["policy"][..], &COLUMNS].concat(), records)
}

/// Counts in each bin, with the time at its start and the queue at its end.
pub fn timeline(Timeline { width, bins }: &Timeline) -> String {
    let record = |(place, bin): (usize, &Bin)| {
        let counts =
            [bin.requests, bin.attempts, bin.successes, bin.queue].map(|count| count.to_string());
        [plain(place as f64 * width)]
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
