//! The Export tab: the policy as code or config, and what is lost on the way.

use leptos::prelude::*;

use super::card::{Card, Shown};
use crate::core::forms::export;
use crate::core::job::Job;

#[component]
pub fn ExportTab() -> impl IntoView {
    view! { <Card shown=Shown::new("How do I write it?") reader=|form| _ = export::read(form) job=Job::Export /> }
}
