//! The Schedule tab: the chart, the table and the files.

pub mod publish;
mod table;

use leptos::{ev, prelude::*};

use super::State;
use super::answer::findings_of;
use super::chart::ChartView;
use super::clipboard::CopyButton;
use super::download::{Download, Source};
use super::element::{Element, html};
use super::extras::Extras;
use super::{address, lazy};
use crate::core::export::csv;
use crate::core::forms::questions::START_KEY;
use crate::core::job::Job;
use crate::core::report;
use crate::core::report::markdown;
use crate::ui::live;
use publish::MoreColumns;
use table::ScheduleTable;

#[component]
pub fn ScheduleTab() -> Element {
    let state = expect_context::<State>();
    let plan = state.plan;
    let chart =
        Memo::new(move |_| plan.with(|plan| report::schedule::chart(&plan.policy, &plan.schedule)));
    let disabled = Signal::derive(move || state.is_stale() || state.questions.read().is_err());
    let elsewhere = move || match &*state.questions.read() {
        Err(why) => format!(
            "To download, first correct a field on another tab. {}",
            why.headline
        ),
        Ok(_) => String::new(),
    };
    let has_odds = Memo::new(move |_| {
        plan.read()
            .schedule
            .total
            .is_some_and(|total| total.min < total.max)
    });
    let has_start = Memo::new(move |_| {
        state
            .inputs
            .read()
            .get(START_KEY)
            .is_some_and(|text| !text.is_empty())
    });
    let plain_csv = Callback::new(move |()| csv::schedule(&plan.read().schedule));
    let csv = Source::WorkerIf(has_start, Job::TimedCsv, plain_csv);
    let csv_name = Signal::derive(move || csv::schedule_name(&plan.read().schedule));
    let more_columns = RwSignal::new(Vec::new());
    let markdown = move || {
        let text = markdown::schedule(
            &plan.read(),
            &state.form.read().fields,
            &findings_of(state),
            &more_columns.read(),
        );
        Some(markdown::linked(&text, address::of(&state.inputs.read())))
    };
    let folds = [
        fold(
            "Clock times, and a table to publish",
            has_start.into(),
            |extras, columns| (extras.publish)(columns),
            more_columns,
        ),
        fold(
            "Risks",
            false.into(),
            |extras, _| (extras.report)(Job::Risks),
            more_columns,
        ),
    ];
    let odds = || lazy::view(|extras| (extras.report)(Job::Odds));
    let json = Source::Worker(Job::Json);
    let toolbar = html("div").class("toolbar").children([
        view! { <Download label="Download CSV" file_name=csv_name source=csv disabled /> },
        view! { <Download label="Download JSON" file_name="backoff-plan.json" source=json disabled /> },
        view! { <CopyButton label="Copy Markdown" text=markdown disabled /> },
    ]);
    html("div")
        .class("card")
        .class_if("stale", move || state.is_stale())
        .child(view! { <ChartView chart /> })
        .live_child(move || live::or_nothing(has_odds.get().then(odds)))
        .child(toolbar)
        .child(html("p").class("note").live_child(elsewhere))
        .child(view! { <ScheduleTable more_columns /> })
        .children(folds)
}

/// A part that is loaded when it is first opened or needed, and then stays.
fn fold(
    title: &'static str,
    is_needed: Signal<bool>,
    show: fn(&Extras, MoreColumns) -> AnyView,
    columns: MoreColumns,
) -> Element {
    let was_opened = RwSignal::new(false);
    let content = move || match was_opened.get() {
        true => lazy::view(move |extras| show(extras, columns)),
        false => live::nothing(),
    };
    let is_open = Memo::new(move |was_open| was_open == Some(&true) || is_needed.get());
    let open = move |_| was_opened.maybe_update(|opened| !std::mem::replace(opened, true));
    html("details")
        .flag_if("open", move || is_open.get())
        .on(ev::toggle, open)
        .child(html("summary").text(title))
        .live_child(content)
}
