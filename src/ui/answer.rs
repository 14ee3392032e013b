//! What stands above the tabs: the answer in a sentence, findings, and notices.

use leptos::{ev, prelude::*};

use super::element::{Element, button, html};
use super::live::{self, or_nothing};
use super::{State, lazy};
use crate::core::analysis::findings::{self, Finding, Severity};
use crate::core::job::Job;
use crate::core::report::{self, Answer};

#[component]
pub fn Headline() -> Element {
    let state = expect_context::<State>();
    let answer = move || {
        let plan = state.plan.read();
        sentences(report::schedule::answer(&plan.policy, &plan.schedule))
    };
    let obstacle = move || or_nothing(state.obstacle.get().map(sentences));
    html("div")
        .class("headline stack")
        .attr("role", "status")
        .children([
            html("div")
                .class_if("withheld", move || state.is_stale())
                .live_child(answer),
            html("div").class("obstacle").live_child(obstacle),
        ])
}

pub fn sentences(answer: Answer) -> AnyView {
    live::all([
        html("p").class("lead").text(answer.headline),
        html("p").class("detail").text(answer.detail),
    ])
}

#[component]
pub fn LinkProblems() -> AnyView {
    let problems = expect_context::<State>().link_problems;
    live::part(move || {
        let text = problems.read().join(" ");
        or_nothing((!text.is_empty()).then(|| {
            html("div").class("notice").attr("role", "alert").children([
                html("p").text(text),
                button("Dismiss").on(ev::click, move |_| problems.set(Vec::new())),
            ])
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
pub fn Findings() -> AnyView {
    let state = expect_context::<State>();
    let findings = Memo::new(move |_| findings_of(state));
    let has_advice = Memo::new(move |_| {
        findings
            .read()
            .iter()
            .any(|finding| finding.remedy().is_some())
    });
    let item = |finding: &Finding| {
        let is_info = finding.severity == Severity::Info;
        html("li")
            .class(if is_info { "info" } else { "" })
            .text(finding.message())
    };
    let list = move || {
        let findings = findings.read();
        or_nothing((!findings.is_empty()).then(|| {
            html("ul")
                .class(if state.is_stale() {
                    "findings withheld"
                } else {
                    "findings"
                })
                .attr("aria-label", "Findings")
                .children(findings.iter().map(item))
        }))
    };
    let advice = || lazy::view(|extras| (extras.report)(Job::Advice));
    let buttons = move || or_nothing(has_advice.get().then(advice));
    live::all([live::part(list), live::part(buttons)])
}
