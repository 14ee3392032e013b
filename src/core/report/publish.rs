//! Clock times for a schedule, and a table of it for people who do not run it.

use super::Block;
use super::schedule::table_note;
use crate::core::error::Error;
use crate::core::forms::{Inputs, Reading, questions};
use crate::core::schedule::clock::{Clock, Quirk};
use crate::core::schedule::{Plan, Row, Span};
use crate::core::text::duration::{MILLISECOND, MINUTE, SECOND};
use crate::core::text::readable::{self, count, duration_range};

/// `None` if no start is typed.
pub fn clock(plan: &Plan, inputs: &Inputs) -> Result<Option<Clock>, Error> {
    let start = Reading::of(inputs, questions::read_start).accepted()?;
    Ok(start.and_then(|start| Clock::new(start, &plan.policy)))
}

pub fn report(plan: &Plan, inputs: &Inputs) -> Vec<Block> {
    // The field says what is wrong with it, and the table for readers does not need it.
    let start = Reading::of(inputs, questions::read_start).value.flatten();
    let Some(clock) = start.and_then(|start| Clock::new(start, &plan.policy)) else {
        return vec![Block::ForReaders(for_readers(plan, None))];
    };
    let zone = start
        .and_then(|start| start.zone)
        .filter(|_| !clock.has_date());
    let in_table = Times::of(plan, &clock, zone, Clock::offsets);
    let rows = plan
        .schedule
        .rows
        .iter()
        .map(|row| in_table.cells(Some(row)));
    let line = |cells: Vec<String>| format!("\t{}", cells.join("\t"));
    // Readers are told when each attempt is due, and that slow ones come on top.
    let due = Times::of(plan, &clock, zone, |_, row| [row.total.min, row.total.max]);
    vec![
        Block::note(explanation(plan, &clock, &due.cells(None)[0])),
        Block::ForReaders(for_readers(plan, Some(&due))),
        Block::Columns(
            [in_table.headings()]
                .into_iter()
                .chain(rows)
                .map(line)
                .collect(),
        ),
    ]
}

fn explanation(plan: &Plan, clock: &Clock, first: &str) -> String {
    let start = match clock.quirk {
        Some(Quirk::Skipped) => {
            format!("The clocks skip that time on that day, so the first attempt is at {first}.")
        }
        Some(Quirk::Repeated) => format!(
            "That time comes twice on that day. This is the first, {first}. Add an offset for the second."
        ),
        None if clock.has_date() => format!("The first attempt is at {first}."),
        None => "Add a date to allow for summer time.".into(),
    };
    start
        + match plan.policy.timeout {
            Some(_) => {
                " The earliest times are for attempts that fail at once, and the latest for those that use all of their timeout."
            }
            None => " The times are for attempts that fail at once. Slow attempts make them later.",
        }
}

/// The columns of clock times.
struct Times<'a> {
    clock: &'a Clock,
    /// For times that do not name it themselves.
    zone: Option<&'static str>,
    offsets: fn(&Clock, &Row) -> [f64; 2],
    is_ranged: bool,
    /// The finest that is shown.
    unit: f64,
}

impl<'a> Times<'a> {
    fn of(
        plan: &Plan,
        clock: &'a Clock,
        zone: Option<&'static str>,
        offsets: fn(&Clock, &Row) -> [f64; 2],
    ) -> Self {
        let pairs = || plan.schedule.rows.iter().map(|row| offsets(clock, row));
        let is_whole = |unit: f64| {
            pairs()
                .flatten()
                .all(|total| ((total / unit).round() * unit - total).abs() < 1e-6)
        };
        let is_brief = pairs().flatten().all(|total| total < MINUTE);
        let unit = match () {
            () if is_whole(MINUTE) => MINUTE,
            () if is_whole(SECOND) || !is_brief => SECOND,
            () => MILLISECOND,
        };
        Self {
            clock,
            zone,
            offsets,
            is_ranged: pairs().any(|[earliest, latest]| earliest < latest),
            unit,
        }
    }

    fn headings(&self) -> Vec<String> {
        let names: &[&str] = if self.is_ranged {
            &["Earliest time", "Latest time"]
        } else {
            &["Time"]
        };
        let zone = self
            .zone
            .map_or(String::new(), |zone| format!(" in {zone}"));
        names.iter().map(|name| format!("{name}{zone}")).collect()
    }

    /// With no row, those of the first attempt.
    fn cells(&self, row: Option<&Row>) -> Vec<String> {
        let ends = row.map_or([0.0; 2], |row| (self.offsets)(self.clock, row));
        let shown = ends.into_iter().take(1 + usize::from(self.is_ranged));
        shown
            .map(|seconds| self.clock.readable(seconds, self.unit))
            .collect()
    }
}

/// One row for each attempt, the first included.
fn for_readers(Plan { policy, schedule }: &Plan, times: Option<&Times>) -> String {
    let range = |span: Span| duration_range(span.min, span.max);
    let line = |attempt: &str, wait: &str, total: &str, clock: Vec<String>, chance: &str| {
        let mut cells = vec![attempt, wait];
        // With one retry the total is the wait again.
        cells.extend((schedule.rows.len() > 1).then_some(total));
        cells.extend(clock.iter().map(String::as_str));
        cells.extend(schedule.has_chances().then_some(chance));
        format!("| {} |\n", cells.join(" | "))
    };
    let clock = |row: Option<&Row>| times.map_or(Vec::new(), |times| times.cells(row));
    let headings = times.map_or(Vec::new(), Times::headings);
    let rules = vec!["--:".into(); headings.len()];
    let mut text = line(
        "Attempt",
        "Wait before it",
        "Time since the first",
        headings,
        "Chance that it is made",
    );
    text += &line("--:", "--:", "--:", rules, "--:");
    text += &line("1", "none", "0 s", clock(None), "100%");
    for row @ &Row {
        retry,
        wait,
        total,
        chance,
        ..
    } in &schedule.rows
    {
        text += &line(
            &count(u64::from(retry) + 1),
            &range(wait),
            &range(total),
            clock(Some(row)),
            &readable::chance(chance),
        );
    }
    let rest = table_note(policy, schedule).filter(|_| !schedule.is_complete());
    text.extend(rest.map(|note| format!("\n{note}\n")));
    text.extend(
        policy
            .heeds_retry_after()
            .then_some("\nThese are the waits if every failure brings the Retry-After.\n"),
    );
    text + "\nThe time that the attempts themselves take is extra.\n"
}
