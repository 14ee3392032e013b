//! The Layers tab: what a stack of retrying callers sends to the bottom.

use leptos::prelude::*;

use super::card::{Card, Shown, copy_markdown};
use crate::core::forms::{Form, layers, setup};
use crate::core::job::Job;

#[component]
pub fn LayersTab() -> impl IntoView {
    let shown = Shown::new("What if every layer retries?");
    let reader: fn(&mut Form) = |form| _ = setup::with_own_policy(form, layers::read);
    view! {
        <Card shown reader job=Job::Layers>
            <div class="toolbar">{copy_markdown(vec![shown], 1, reader)}</div>
        </Card>
    }
}
