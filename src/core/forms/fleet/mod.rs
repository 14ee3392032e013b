//! The fields of the Fleet tab. The scenario gives their defaults, and says which come first.

pub mod before;
mod callers;
mod fields;
mod guard;
mod model;
mod quota;

use super::{Choice, Edit, Field, Form, Section, layers};
use crate::core::fleet::quota::Quota;
use crate::core::fleet::scenarios::{Kind, SCENARIOS, Scenario};
use crate::core::fleet::{Guard, Setup};
use crate::core::policy::Policy;
use crate::core::text::number;
use crate::core::text::rate::Period;
use fields::Fields;

pub const SCENARIO_KEY: &str = "scenario";
pub const POLICY_KEY: &str = "policy";
pub const FIX_KEY: &str = "fix";
pub const LENGTH_KEY: &str = "duration";
pub const MODE_KEY: &str = "down_mode";
pub const TIMEOUT_KEY: &str = "client_timeout";
pub const SIMULATE_KEY: &str = "simulate";
pub const RUN_GROUP: &str = "The run";
pub const TIMELINE_FILE: &str = "backoff-timeline.csv";

const MAX_SEEDS: u32 = 50;
const FOLLOWED: [(&str, &str, Followed); 3] = [
    ("scenario", "The scenario’s policy", Followed::Scenario),
    ("mine", "My policy", Followed::Own),
    ("layers", "My stack, from Layers", Followed::Stack),
];

#[derive(Clone)]
pub struct Case {
    pub scenario: &'static Scenario,
    pub followed: Followed,
    /// The scenario's policy or the page's, without the tab's client timeout.
    pub policy: Policy,
    pub seed: u64,
    /// How many seeds, or for contention trials, a verdict rests on.
    pub runs: u32,
    pub model: Model,
    /// What the load or the quota was typed for.
    pub period: Period,
}

/// Whose policy the clients follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Followed {
    Scenario,
    Own,
    Stack,
}

#[derive(Clone)]
pub enum Model {
    Queue(Box<Setup>),
    Contention { clients: u32 },
    Quota(Box<Quota>),
}

/// `own` is the page's policy.
pub fn read(form: &mut Form, own: &Policy) -> Case {
    let choices = SCENARIOS
        .iter()
        .map(|scenario| Choice::new(scenario.id, scenario.name))
        .collect();
    let scenario = &SCENARIOS[form.choose_among(
        Field::new(SCENARIO_KEY, "Scenario", "metastable", ""),
        choices,
    )];
    form.remark(SCENARIO_KEY, scenario.about);
    let followed = read_followed(form, scenario);
    let policy = if followed == Followed::Scenario {
        (scenario.policy)()
    } else {
        own.clone()
    };

    let mut fields = Fields {
        form,
        scenario: Some(scenario),
        group: RUN_GROUP,
    };
    let seeds = |fields: &mut Fields| {
        fields.group = RUN_GROUP;
        fields.count(
            "seeds",
            "Runs",
            "5",
            "How many times the simulation is repeated, each with other random draws.",
            MAX_SEEDS,
        )
    };
    let ((model, runs), period) = match scenario.kind {
        Kind::Contention => (fields.contention(), Period::SECOND),
        Kind::Quota => {
            let quota = fields.quota(&policy, followed == Followed::Own);
            let period = Period(quota.window);
            ((Model::Quota(Box::new(quota)), seeds(&mut fields)), period)
        }
        _ => {
            let (setup, period) = fields.setup(&policy, followed == Followed::Stack);
            ((Model::Queue(Box::new(setup)), seeds(&mut fields)), period)
        }
    };
    let seed = fields.get(
        "seed",
        "First seed",
        "1",
        "The same seed gives the same run, anywhere.",
        |text| number::count(text, u32::MAX),
    );
    form.begin(Section::MAIN);
    form.switch_on_choosing(SCENARIO_KEY, |key| {
        key != POLICY_KEY && !layers::is_key_of_stack(key)
    });
    Case {
        scenario,
        followed,
        policy,
        seed: seed.into(),
        runs,
        model,
        period,
    }
}

fn read_followed(form: &mut Form, scenario: &Scenario) -> Followed {
    let help = "My policy is the one in the Policy panel.";
    let followed = form.choose(
        Field::new(POLICY_KEY, "Clients follow", "scenario", help),
        &FOLLOWED,
    );
    if followed == Followed::Stack && !scenario.has_layers() {
        form.remark(
            POLICY_KEY,
            "This scenario has no layers, so the policy in the Policy panel runs.",
        );
        return Followed::Own;
    }
    followed
}

/// The guard of one layer, in a folded group.
pub(super) fn read_guard(form: &mut Form, group: &'static str) -> Guard {
    Fields {
        form,
        scenario: None,
        group,
    }
    .guard()
}

impl Case {
    /// The name of the timeline's file, which says what run it holds.
    pub fn timeline_file(&self) -> &'static str {
        match self.model {
            Model::Queue(_) | Model::Quota(_) => TIMELINE_FILE,
            Model::Contention { .. } => "backoff-timeline-contention-one-trial-of-fewest-calls.csv",
        }
    }

    /// Every policy that some client follows.
    pub fn policies(&self) -> Vec<&Policy> {
        match &self.model {
            Model::Queue(setup) => setup.layers.iter().map(|layer| &layer.policy).collect(),
            _ => vec![&self.policy],
        }
    }
}

/// Whether the remedies were asked for. It has a button, not a field.
pub fn read_fix(form: &mut Form) -> bool {
    form.choose(
        Field::new(FIX_KEY, "Remedies", "no", ""),
        &[("no", "No", false), ("yes", "Yes", true)],
    )
}

pub fn following(followed: Followed) -> Edit {
    Edit::set(POLICY_KEY, FOLLOWED[followed as usize].0)
}
