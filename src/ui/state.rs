//! The page's state: raw text in one signal, and memos of all that follows from it.

use std::sync::Arc;

use leptos::prelude::*;

use super::{address, lazy};
use crate::core::analysis::Questions;
use crate::core::forms::view::{self, View};
use crate::core::forms::{self, Edit, Form, Inputs, Reading, generic, link, picker};
use crate::core::import::Paste;
use crate::core::policy::Policy;
use crate::core::report::Answer;
use crate::core::schedule::Plan;
use crate::core::schedule::Schedule;

#[derive(Clone, Copy)]
pub struct State {
    pub inputs: RwSignal<Inputs>,
    /// What was wrong with the link that the page was opened by.
    pub link_problems: RwSignal<Vec<String>>,
    /// A link that cannot be opened until the extras are here. Meanwhile the inputs mean nothing.
    pub waiting_link: RwSignal<Option<String>>,
    pub form: Memo<Reading<Policy>>,
    /// What keeps the fields from giving a plan, if anything does.
    pub obstacle: Memo<Option<Answer>>,
    /// The latest plan. Behind an obstacle it is stale, and serves only to hold the layout still.
    pub plan: Memo<Arc<Plan>>,
    pub view: Memo<View>,
    /// What is on the Import tab. It may hold secrets, so it is kept apart from the inputs.
    pub pasted: RwSignal<Paste>,
    pub questions: Memo<Result<Questions, Answer>>,
    /// The inputs before the latest edit, if that overwrote some of them.
    pub overwritten: RwSignal<Option<Inputs>>,
}

impl State {
    pub fn open(fragment: &str) -> Self {
        let inputs = RwSignal::new(Inputs::default());
        let form = Memo::new(move |_| Reading::of(&inputs.read(), read_policy));
        let outcome = Memo::new(move |_| plan_of(&form.read()));
        let plan = Memo::new(move |latest: Option<&Arc<Plan>>| {
            // Unlike `expect`, this adds no formatting code to the first download.
            let opening = || {
                plan_of(&Reading::of(&Inputs::default(), generic::read))
                    .unwrap_or_else(|_| unreachable!("the defaults are valid"))
            };
            outcome
                .get()
                .ok()
                .or_else(|| latest.cloned())
                .unwrap_or_else(opening)
        });
        // No question can have been asked before the extras are here.
        let questions = Memo::new(move |_| match lazy::loaded() {
            Some(extras) => Reading::of(&inputs.read(), extras.read_questions)
                .accepted()
                .map_err(Answer::from),
            None => Ok(Questions {
                deadline: None,
                outage: None,
                call: None,
            }),
        });
        let state = Self {
            inputs,
            link_problems: RwSignal::new(Vec::new()),
            waiting_link: RwSignal::new(None),
            form,
            obstacle: Memo::new(move |_| outcome.get().err()),
            plan,
            view: Memo::new(move |_| {
                Reading::of(&inputs.read(), view::read)
                    .value
                    .unwrap_or(View::Schedule)
            }),
            pasted: RwSignal::default(),
            questions,
            overwritten: RwSignal::new(None),
        };
        untrack(|| state.reopen(fragment));
        Effect::new(move || {
            if let (Some(_), Some(fragment)) = (lazy::loaded(), state.waiting_link.get_untracked())
            {
                state.reopen(&fragment);
            }
        });
        state
    }

    pub fn reopen(self, fragment: &str) {
        let opened = match lazy::loaded() {
            Some(extras) => Some((extras.open_link)(fragment)),
            None => link::open_basic(fragment),
        };
        self.waiting_link
            .set(opened.is_none().then(|| fragment.into()));
        match opened {
            Some(opened) => {
                self.overwritten.set(None);
                self.inputs.set(address::saved().unwrap_or(opened.inputs));
                self.link_problems.set(opened.problems);
            }
            None => _ = lazy::need(),
        }
    }

    pub fn edit(self, edits: Vec<Edit>) {
        self.overwritten
            .maybe_update(|before| before.take().is_some());
        self.inputs.write().apply(edits);
    }

    /// Makes edits that the user did not type, so that Undo and Back can take them back.
    pub fn overwrite(self, edits: Vec<Edit>) {
        self.overwritten.set(Some(self.inputs.get_untracked()));
        self.inputs.write().apply(edits);
    }

    pub fn undo(self) {
        if let Some(before) = self.overwritten.try_update(Option::take).flatten() {
            self.inputs.set(before);
        }
    }

    pub fn is_stale(self) -> bool {
        self.obstacle.read().is_some()
    }
}

fn read_policy(form: &mut Form) -> Policy {
    let extras = if form.typed(picker::KEY).is_some() {
        lazy::need()
    } else {
        lazy::loaded()
    };
    match extras {
        Some(extras) => (extras.read_policy)(form),
        None => forms::policy::read_basic(form),
    }
}

fn plan_of(form: &Reading<Policy>) -> Result<Arc<Plan>, Answer> {
    let policy = form.accepted()?;
    let scheduler = if lazy::loaded().is_none() && policy.ends_by_count_alone() {
        Schedule::of_generic
    } else {
        let extras = lazy::need().ok_or_else(|| Answer {
            headline: "The part of the page that works out time limits has not downloaded yet."
                .into(),
            detail: "A policy with no time limit works without it.".into(),
        })?;
        extras.schedule
    };
    Ok(Arc::new(Plan::of_using(policy, scheduler)?))
}
