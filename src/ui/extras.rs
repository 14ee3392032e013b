//! All that the first screen does not need.
//!
//! Code that is reached only through this table is left out of the first download. A call to it
//! from anywhere else still works, but brings it back in. [`super::lazy`] hands the table out.

use leptos::prelude::*;

use super::compare::CompareTab;
use super::deadline::DeadlineTab;
use super::download;
use super::export::ExportTab;
use super::fleet::FleetTab;
use super::import::ImportTab;
use super::layers::LayersTab;
use super::picker;
use super::picture;
use super::recommend::RecommendTab;
use super::report::Report;
use super::schedule::publish::{self, MoreColumns};
use super::undo;
use crate::core::analysis::Questions;
use crate::core::forms::link::{self, Opened};
use crate::core::forms::questions;
use crate::core::forms::view::View;
use crate::core::forms::{self, Field, Form, Inputs};
use crate::core::job::Job;
use crate::core::policy::Policy;
use crate::core::report::chart::Chart;
use crate::core::schedule::Schedule;
use crate::core::schedule::plan::Scheduler;

pub struct Extras {
    pub tab: fn(View) -> AnyView,
    pub picker: fn(Memo<Field>, String) -> AnyView,
    pub report: fn(Job) -> AnyView,
    pub publish: fn(MoreColumns) -> AnyView,
    pub undo_notice: fn() -> AnyView,
    pub file_from_worker: fn(download::Order) -> AnyView,
    pub save_chart: fn(Memo<Chart>, &str) -> AnyView,
    pub open_link: fn(&str) -> Opened,
    pub write_link: fn(&Inputs) -> Option<String>,
    pub read_policy: fn(&mut Form) -> Policy,
    pub schedule: Scheduler,
    pub read_questions: fn(&mut Form) -> Questions,
}

pub static EXTRAS: Extras = Extras {
    tab,
    picker: picker::take_over,
    report: |job| view! { <Report job /> }.into_any(),
    publish: publish::view,
    undo_notice: undo::notice,
    file_from_worker: download::from_worker,
    save_chart: |chart, file_name| picture::save_as(&(&*chart.read_untracked()).into(), file_name),
    open_link: link::open,
    write_link: link::write,
    read_policy: forms::policy::read,
    schedule: Schedule::of,
    read_questions: questions::read,
};

fn tab(view: View) -> AnyView {
    match view {
        View::Schedule => unreachable!("it is part of the first screen"),
        View::Deadline => DeadlineTab().into_any(),
        View::Recommend => RecommendTab().into_any(),
        View::Compare => CompareTab().into_any(),
        View::Layers => LayersTab().into_any(),
        View::Fleet => FleetTab().into_any(),
        View::Export => ExportTab().into_any(),
        View::Import => ImportTab().into_any(),
    }
}
