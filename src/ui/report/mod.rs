//! A report from the worker, kept up to date with the fields.

mod blocks;
mod lanes;

use leptos::prelude::*;

use super::State;
use super::answer::sentences;
use super::worker::Channel;
use crate::core::form::Inputs;
use crate::core::job::{Job, Reply, Request};
use crate::core::report::{Answer, Block};
use blocks::Blocks;

#[component]
pub fn Report(#[prop(into)] job: Signal<Job>) -> impl IntoView {
    let state = expect_context::<State>();
    let reads_fields = !matches!(*job.read_untracked(), Job::Import(_));
    let is_stale = move || reads_fields && state.is_stale();
    let blocks = RwSignal::new(Vec::<Block>::new());
    let refusal = RwSignal::new(None::<Answer>);
    let is_busy = RwSignal::new(true);

    let channel = Channel::new(move |reply| {
        is_busy.set(false);
        match reply {
            Reply::Report(report) => {
                blocks.set(report);
                refusal.set(None);
            }
            Reply::Refused(why) => refusal.set(Some(why)),
            Reply::Ready | Reply::File(_) => {}
        }
    });
    Effect::new(move || {
        is_busy.set(true);
        let inputs = if reads_fields {
            state.inputs.get()
        } else {
            Inputs::default()
        };
        channel.send(Request {
            job: job.get(),
            inputs,
        });
    });

    // The policy's own errors are named once, in the headline.
    let obstacle = move || refusal.get().filter(|_| !is_stale()).map(sentences);
    view! {
        <div class="report stack" aria-busy=move || is_busy.get().to_string()>
            <div class="blocks" class:withheld=move || is_stale() || refusal.read().is_some()>
                <Blocks blocks is_busy />
            </div>
            <div class="obstacle" role="status">{obstacle}</div>
            <p class="working">"Working…"</p>
        </div>
    }
}
