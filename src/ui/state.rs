//! The page's state: raw text in one signal, and memos of all that follows from it.

use std::sync::Arc;

use leptos::prelude::*;

use crate::core::form::questions::{self, Questions};
use crate::core::form::view::{self, View};
use crate::core::form::{self, Edit, Inputs, Reading, link};
use crate::core::plan::Plan;
use crate::core::policy::Policy;
use crate::core::report::Answer;

#[derive(Clone, Copy)]
pub struct State {
    pub inputs: RwSignal<Inputs>,
    /// What was wrong with the link that the page was opened by.
    pub link_problems: RwSignal<Vec<String>>,
    pub form: Memo<Reading<Policy>>,
    /// What keeps the fields from giving a plan, if anything does.
    pub obstacle: Memo<Option<Answer>>,
    /// The latest plan. Behind an obstacle it is stale, and serves only to hold the layout still.
    pub plan: Memo<Arc<Plan>>,
    pub view: Memo<View>,
    pub questions: Memo<Result<Questions, Answer>>,
}

impl State {
    pub fn open(fragment: &str) -> Self {
        let opened = link::open(fragment);
        let inputs = RwSignal::new(opened.inputs);
        let form = Memo::new(move |_| Reading::of(&inputs.read(), form::policy::read));
        let policy = Memo::new(move |_| form.read().accepted());
        let outcome = Memo::new(move |_| policy.get().and_then(Plan::of).map(Arc::new));
        let plan = Memo::new(move |latest: Option<&Arc<Plan>>| {
            let opening =
                || Arc::new(Plan::read(&Inputs::default()).expect("the defaults are valid"));
            outcome
                .get()
                .ok()
                .or_else(|| latest.cloned())
                .unwrap_or_else(opening)
        });
        Self {
            inputs,
            link_problems: RwSignal::new(opened.problems),
            form,
            obstacle: Memo::new(move |_| outcome.get().err()),
            plan,
            view: Memo::new(move |_| {
                Reading::of(&inputs.read(), view::read)
                    .value
                    .unwrap_or(View::Schedule)
            }),
            questions: Memo::new(move |_| Reading::of(&inputs.read(), questions::read).accepted()),
        }
    }

    pub fn reopen(self, fragment: &str) {
        let opened = link::open(fragment);
        self.inputs.set(opened.inputs);
        self.link_problems.set(opened.problems);
    }

    pub fn edit(self, edits: Vec<Edit>) {
        self.inputs.write().apply(edits);
    }

    pub fn is_stale(self) -> bool {
        self.obstacle.read().is_some()
    }
}
