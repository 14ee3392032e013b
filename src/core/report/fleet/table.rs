//! Variants in a table, with the measures that tell them apart.

use super::later;
use super::runs::{Row, Runs};

use crate::core::text::readable::{chance, count, digits, duration};

/// The headings, and then a row for each.
pub(super) fn cells(rows: &[Row]) -> Vec<Vec<String>> {
    type Cell = fn(&Runs) -> String;
    let first = &rows[0].runs;
    let any = |is_so: fn(&Runs) -> bool| rows.iter().any(|row| is_so(&row.runs));
    let period = duration(first.compared_until());
    let of_period = format!("Success rate in the first {period}");
    let (fate, success) = match (first.is_burst(), first.has_recovery()) {
        (true, _) => ("All succeed after the outage", "Success rate".into()),
        (false, true) => ("Recovers", of_period),
        (false, false) => ("Keeps up", of_period),
    };
    let peak = format!("Most retries in {}", duration(first.timeline().width));
    let columns: [(bool, &str, Cell); 6] = [
        (
            any(|runs| runs.has_recovery() || !runs.are_all_well()),
            fate,
            fate_cell,
        ),
        (true, &success, |runs| chance(runs.success())),
        (true, "Attempts per request", |runs| {
            format!("{}{}", runs.at_least(), digits(runs.cost(), 3))
        }),
        (first.is_burst(), &peak, |runs| count(runs.peak_retries())),
        (
            any(|runs| runs.tripped_share() > 0.0),
            "Instances tripped",
            |runs| chance(runs.tripped_share()),
        ),
        (
            any(|runs| later::change(runs).is_some()),
            "In the long run",
            |runs| match later::in_brief(runs) {
                Some(later) => later,
                None if runs.doubt().is_some() => "cannot tell".into(),
                None => "as the run ends".into(),
            },
        ),
    ];
    let shown = || columns.iter().filter(|column| column.0);
    let head = ["Case"].into_iter().chain(shown().map(|column| column.1));
    let row = |Row { variant, runs }: &Row| {
        // All but the first column need the whole period.
        let cell =
            |(index, column): (usize, &(bool, &str, Cell))| match index > 0 && runs.falls_short() {
                true => "cannot tell".into(),
                false => column.2(runs),
            };
        let cells = shown().enumerate().map(cell);
        [variant.name.clone()].into_iter().chain(cells).collect()
    };
    let head = head.map(String::from).collect();
    [head].into_iter().chain(rows.iter().map(row)).collect()
}

fn fate_cell(runs: &Runs) -> String {
    let when = later::when(runs, ", ");
    let tally = format!("{} of {}{when}", runs.well(), runs.all.len());
    let doubt = if runs.is_too_short() {
        "too short to tell"
    } else {
        "cannot tell"
    };
    match runs.doubt() {
        Some(_) => format!("{tally} so far; {doubt}"),
        None if runs.is_borderline() => format!("{tally}; could go either way"),
        None => tally,
    }
}
