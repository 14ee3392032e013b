//! The table of waits. Only the rows in view exist; spacers stand in for the rest.

use leptos::{ev, prelude::*};

use super::publish::MoreColumns;
use crate::core::report::schedule::{Columns, table_note};
use crate::core::schedule::Row;
use crate::core::text::readable;
use crate::ui::State;
use crate::ui::live;

/// The height of a row in `style/table.css`.
const ROW_REM: f64 = 2.0;
/// More than fit in the table's box, so that a little scrolling shows no gap.
const ROWS_DRAWN: usize = 18;
/// A table of up to so many is shown whole, with no box to scroll.
const SHORT: usize = 30;
const ROWS_ABOVE: usize = 2;
/// Paper cannot scroll, so it gets more.
const ROWS_PRINTED: usize = 500;

#[component]
pub fn ScheduleTable(more_columns: MoreColumns) -> impl IntoView {
    let plan = expect_context::<State>().plan;
    let columns = Memo::new(move |_| plan.with(|plan| Columns::of(&plan.policy, &plan.schedule)));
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
        let headings = columns.get().headings(&more).into_iter();
        headings
            .map(|text| view! { <th scope="col">{text.to_owned()}</th> })
            .collect_view()
    };
    let rows = move || {
        let columns = columns.get();
        let plan = plan.read();
        plan.schedule.rows[drawn.get()]
            .iter()
            .map(|row| table_row(row, columns.cells(row, &more_columns.read())))
            .collect_view()
    };
    let note = move || match row_count.get() {
        count if is_printing.get() && count > ROWS_PRINTED => Some(format!(
            "The first {ROWS_PRINTED} rows are printed. The CSV has them all."
        )),
        _ => plan.with(|plan| table_note(&plan.policy, &plan.schedule)),
    };
    view! {
        <div
            class="scroller schedule"
            class:short=live::flag(move || row_count.get() <= SHORT)
            role="region"
            aria-label="Table of waits"
            tabindex="0"
            on:scroll=on_scroll
        >
            <div
                style:padding-top=live::text(move || spacer(drawn.get().start))
                style:padding-bottom=live::text(move || spacer(row_count.get() - drawn.get().end))
            >
                <table aria-label="Schedule" aria-rowcount=live::text(move || (row_count.get() + 1).to_string())>
                    <thead>
                        <tr aria-rowindex="1">
                            <th scope="col">"Retry"</th>
                            {live::part(headings)}
                        </tr>
                    </thead>
                    <tbody>{live::part(rows)}</tbody>
                </table>
            </div>
        </div>
        <p class="note">{live::text(move || note().unwrap_or_default())}</p>
    }
}

fn table_row(row: &Row, cells: Vec<String>) -> impl IntoView + use<> {
    let cells = cells.into_iter().map(|text| view! { <td>{text}</td> });
    view! {
        <tr aria-rowindex=(row.retry + 1).to_string()>
            <th scope="row">
                {readable::count(row.retry.into())}
                {row.capped.then(|| view! { <span class="tag">" capped"</span> })}
            </th>
            {cells.collect_view()}
        </tr>
    }
}
