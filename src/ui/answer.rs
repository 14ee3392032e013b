//! What stands above the tabs: the answer in a sentence, findings, and notices.

use leptos::prelude::*;

use super::live::{self, or_nothing};
use super::{State, lazy};
use crate::core::analysis::findings::{self, Finding, Severity};
use crate::core::job::Job;
use crate::core::report::{self, Answer};

#[component]
pub fn Headline() -> impl IntoView {
    let state = expect_context::<State>();
    let answer = move || {
        let plan = state.plan.read();
        sentences(report::schedule::answer(&plan.policy, &plan.schedule))
    };
    view! {
        <div class="headline stack" role="status">
            <div class:withheld=live::flag(move || state.is_stale())>{live::part(answer)}</div>
            <div class="obstacle">{live::part(move || or_nothing(state.obstacle.get().map(sentences)))}</div>
        </div>
    }
}

pub fn sentences(answer: Answer) -> impl IntoView {
    view! {
        <p class="lead">{answer.headline}</p>
        <p class="detail">{answer.detail}</p>
    }
}

#[component]
pub fn LinkProblems() -> impl IntoView {
    let problems = expect_context::<State>().link_problems;
    live::part(move || {
        let text = problems.read().join(" ");
        or_nothing((!text.is_empty()).then(|| {
            view! {
                <div class="notice" role="alert">
                    <p>{text}</p>
                    <button type="button" on:click=move |_| problems.set(Vec::new())>"Dismiss"</button>
                </div>
            }
        }))
    })
}

pub fn findings_of(state: State) -> Vec<Finding> {
    let deadline = state
        .questions
        .read()
        .as_ref()
        .ok()
        .and_then(|questions| questions.deadline);
    let general = findings::of(&state.plan.read().policy, deadline);
    findings::with_warnings(general, &state.form.read().warnings)
}

#[component]
pub fn Findings() -> impl IntoView {
    let state = expect_context::<State>();
    let findings = Memo::new(move |_| findings_of(state));
    let has_advice = Memo::new(move |_| {
        findings
            .read()
            .iter()
            .any(|finding| finding.remedy().is_some())
    });
    let items = move || {
        let item = |finding: &Finding| {
            let is_info = finding.severity == Severity::Info;
            view! { <li class:info=is_info>{finding.message()}</li> }
        };
        let items: Vec<_> = findings.read().iter().map(item).collect();
        or_nothing((!items.is_empty()).then(|| {
            view! {
                <ul class="findings" class:withheld=state.is_stale() aria-label="Findings">
                    {items}
                </ul>
            }
        }))
    };
    let buttons = move || {
        if has_advice.get() {
            lazy::view(|extras| (extras.report)(Job::Advice))
        } else {
            ().into_any()
        }
    };
    (live::part(items), live::part(buttons))
}
