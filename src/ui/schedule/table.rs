//! The table of waits. Only the rows in view exist; spacers stand in for the rest.

use leptos::{ev, prelude::*};

use super::publish::MoreColumns;
use crate::core::report::schedule::{Columns, table_note};
use crate::core::schedule::Row;
use crate::core::text::readable;
use crate::ui::State;
use crate::ui::element::{Element, html};
use crate::ui::live;

/// The height of a row in `style/table.css`.
const ROW_REM: f64 = 2.0;
/// More than fit in the table's box, so that a little scrolling shows no gap.
const ROWS_DRAWN: usize = 16;
/// A table of up to so many is shown whole, with no box to scroll.
const SHORT: usize = 30;
const ROWS_ABOVE: usize = 2;
/// Paper cannot scroll, so it gets more.
const ROWS_PRINTED: usize = 500;

#[component]
pub fn ScheduleTable(more_columns: MoreColumns) -> AnyView {
    let plan = expect_context::<State>().plan;
    let columns = move || plan.with(|plan| Columns::of(&plan.policy, &plan.schedule));
    let row_count = Memo::new(move |_| plan.read().schedule.rows.len());

    let top_row = RwSignal::new(0_usize);
    let is_printing = RwSignal::new(false);
    let listeners = [
        window_event_listener_untyped("beforeprint", move |_| is_printing.set(true)),
        window_event_listener_untyped("afterprint", move |_| is_printing.set(false)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let drawn = Memo::new(move |_| {
        let count = row_count.get();
        if is_printing.get() || count <= SHORT {
            return 0..count.min(ROWS_PRINTED);
        }
        let start = top_row
            .get()
            .saturating_sub(ROWS_ABOVE)
            .min(count.saturating_sub(ROWS_DRAWN));
        start..count.min(start + ROWS_DRAWN)
    });
    let on_scroll = move |event: ev::Event| {
        let frame = event_target::<web_sys::Element>(&event);
        let share = f64::from(frame.scroll_top()) / f64::from(frame.scroll_height());
        top_row.set((share * row_count.get() as f64) as usize);
    };

    let spacer = |rows: usize| readable::plain(rows as f64 * ROW_REM) + "rem";
    let headings = move || {
        let more = more_columns.read();
        let headings = ["Retry"].into_iter().chain(columns().headings(&more));
        html("tr")
            .attr("aria-rowindex", "1")
            .children(headings.map(|text| html("th").attr("scope", "col").text(text)))
    };
    let rows = move || {
        let (columns, more) = (columns(), more_columns.read());
        let rows = &plan.read().schedule.rows[drawn.get()];
        live::all(
            rows.iter()
                .map(|row| table_row(row, columns.cells(row, &more))),
        )
    };
    let note = move || match row_count.get() {
        count if is_printing.get() && count > ROWS_PRINTED => Some(format!(
            "The first {ROWS_PRINTED} rows are printed. The CSV has them all."
        )),
        _ => plan.with(|plan| table_note(&plan.policy, &plan.schedule)),
    };
    let table = html("table")
        .attr("aria-label", "Schedule")
        .live_attr("aria-rowcount", move || (row_count.get() + 1).to_string())
        .child(html("thead").live_child(headings))
        .child(html("tbody").live_child(rows));
    let spaced = html("div")
        .live_style("padding-top", move || spacer(drawn.get().start))
        .live_style("padding-bottom", move || {
            spacer(row_count.get() - drawn.get().end)
        })
        .child(table);
    live::all([
        html("div")
            .class("scroller schedule")
            .class_if("short", move || row_count.get() <= SHORT)
            .attr("role", "region")
            .attr("aria-label", "Table of waits")
            .attr("tabindex", "0")
            .on(ev::scroll, on_scroll)
            .child(spaced),
        html("p")
            .class("note")
            .live_child(move || note().unwrap_or_default()),
    ])
}

fn table_row(row: &Row, cells: Vec<String>) -> Element {
    let tag = row
        .capped
        .then(|| html("span").class("tag").text(" capped"));
    let heading = html("th")
        .attr("scope", "row")
        .text(readable::count(row.retry.into()))
        .child(live::or_nothing(tag));
    html("tr")
        .attr("aria-rowindex", (row.retry + 1).to_string())
        .child(heading)
        .children(cells.into_iter().map(|text| html("td").text(text)))
}
