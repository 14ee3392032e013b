//! A report from the worker, kept up to date with the fields.

mod blocks;
mod lanes;
mod list;
mod review;

use leptos::prelude::*;

use super::State;
use super::answer::sentences;
use super::worker::Channel;
use crate::core::job::{Job, Reply, Request};
use crate::core::report::{Answer, Block};
use list::{Part, list};

/// `children`, the fields that the report answers, stand between its lead and the rest of it.
/// `blocks` and `is_settled` are for a caller that wants to read the report too. One that comes
/// `after` another is worked out only once that is settled.
#[component]
pub fn Report(
    #[prop(into)] job: Signal<Job>,
    #[prop(optional)] blocks: RwSignal<Vec<Block>>,
    #[prop(optional)] is_settled: RwSignal<bool>,
    #[prop(optional)] after: Option<RwSignal<bool>>,
    #[prop(optional)] keeps_picture: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let state = expect_context::<State>();
    let reads_fields = !matches!(*job.read_untracked(), Job::Import(_));
    let is_stale = move || reads_fields && state.is_stale();
    let error = RwSignal::new(None::<Answer>);
    let is_busy = RwSignal::new(true);
    let progress = RwSignal::new(None::<f64>);
    let is_downloading = RwSignal::new(false);
    let can_rerun = RwSignal::new(false);

    let on_reply = move |reply: Reply| {
        if reply.is_last() {
            is_busy.set(false);
            progress.set(None);
        }
        is_downloading.set(matches!(reply, Reply::Downloading(_)));
        can_rerun.set(matches!(reply, Reply::Stopped(_)));
        match reply {
            Reply::Report(report) | Reply::Draft(report) => {
                blocks.set(report);
                error.set(None);
            }
            Reply::Progress(share) | Reply::Downloading(share) => progress.set(Some(share)),
            Reply::Refused(why) | Reply::Stopped(why) => error.set(Some(why)),
            Reply::Ready | Reply::Deferred | Reply::File(_) => {}
        }
    };
    let channel = Channel::new(on_reply);
    let run = move || {
        is_busy.set(true);
        // A download goes on through edits.
        if !is_downloading.get_untracked() {
            progress.set(None);
        }
        channel.send(Request {
            job: job.get(),
            inputs: state.inputs.get(),
        });
    };
    let is_waiting = move || after.is_some_and(|after| !after.get());
    Effect::new(move || match after {
        None => run(),
        Some(after) if after.get() => untrack(run),
        Some(_) => {
            channel.cancel();
            is_busy.set(false);
            error.set(None);
        }
    });
    let is_withheld = move || is_stale() || is_waiting() || error.read().is_some();
    Effect::new(move || is_settled.set(!is_busy.get() && !is_withheld()));

    // The policy's own errors are named once, in the headline.
    let obstacle = move || {
        let why = error.get().filter(|_| !is_stale())?;
        let rerun = can_rerun
            .get()
            .then(|| view! { <button type="button" on:click=move |_| run()>"Run again"</button> });
        Some((sentences(why), rerun))
    };
    // The style sheet holds these back for a moment, so that quick jobs never show them.
    let stop = move || {
        is_busy.get().then(|| {
            view! {
                <span class="stop" class:late=move || progress.read().is_none()>
                    <progress aria-label="Progress" value=progress></progress>
                    <button type="button" on:click=move |_| channel.stop()>"Stop"</button>
                </span>
            }
        })
    };
    let activity = move || {
        if is_downloading.get() {
            "Downloading the part that reads code…"
        } else {
            "Working…"
        }
    };
    let part = move |part: Part| {
        view! {
            <div
                class="blocks"
                class:withheld=is_withheld
                aria-busy=move || is_busy.get().to_string()
            >
                {list(blocks, part, keeps_picture, is_busy)}
            </div>
        }
    };
    let (has_fields, fields) = (children.is_some(), children.map(|children| children()));
    view! {
        <div class="report">
            <div class="stack" class:above-fields=has_fields>
                {part(Part::Lead)}
                <div class="obstacle" role="status">{obstacle}</div>
                <div class="working">{activity} {stop}</div>
            </div>
            {match keeps_picture {
                true => view! { <div class="in-view">{part(Part::Picture)} {fields}</div> }.into_any(),
                false => fields.into_any(),
            }}
            {part(Part::Rest)}
        </div>
    }
}
