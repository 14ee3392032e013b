//! The same case with one thing changed: what a scenario sets side by side, and the remedies.
//!
//! A variant is a list of edits, and what is run is the form as it reads after them. So its Apply
//! button gives exactly the figures that were promised.

use super::layer_remedies;
use crate::core::fleet::Setup;
use crate::core::fleet::scenarios::Kind;
use crate::core::forms::fleet::{self, Case, Followed, Model, following};
use crate::core::forms::picker;
use crate::core::forms::{Edit, Inputs, Reading, carry};
use crate::core::policy::Jitter;
use crate::core::report::{Answer, Block};
use crate::core::schedule::Plan;
use crate::core::text::readable::{self, count, percent};

pub(super) const AS_IT_IS: &str = "As it is";
pub(super) const NO_RETRIES: &str = "No retries";
pub(super) const DROPPING: &str = "Dropping requests that would time out anyway";
/// A breaker that needs more samples than a short-lived instance ever sees.
const CAUTIOUS_SAMPLES: u32 = 20;

pub(super) struct Variant {
    pub name: String,
    pub setup: Setup,
    pub change: Change,
}

/// New values for the policy's generic fields, and for the tab's own.
#[derive(Clone, Default)]
pub(super) struct Change {
    policy: Vec<Edit>,
    fleet: Vec<Edit>,
}

/// The case that the variants depart from.
#[derive(Clone, Copy)]
pub(super) struct Base<'a> {
    pub case: &'a Case,
    pub inputs: &'a Inputs,
}

impl Change {
    pub(super) fn of_policy(values: &[(&str, &str)]) -> Self {
        Self {
            policy: values
                .iter()
                .map(|(key, text)| Edit::set(key, text))
                .collect(),
            fleet: Vec::new(),
        }
    }

    pub(super) fn of_edits(fleet: Vec<Edit>) -> Self {
        Self {
            policy: Vec::new(),
            fleet,
        }
    }

    pub(super) fn of_fleet(key: &str, text: &str) -> Self {
        Self::default().and(key, text)
    }

    pub(super) fn and(mut self, key: &str, text: &str) -> Self {
        self.fleet.push(Edit::set(key, text));
        self
    }

    pub(super) fn resetting(mut self, keys: &[&str]) -> Self {
        self.policy
            .extend(keys.iter().map(|&key| Edit::Reset(key.into())));
        self
    }
}

impl Base<'_> {
    /// The case as it is, and then each remedy that would change it.
    pub(super) fn remedies(self, setup: &Setup) -> Vec<Variant> {
        let policy = &self.case.policy;
        let mut changes = vec![(AS_IT_IS.into(), Change::default())];
        if self.case.followed == Followed::Stack {
            changes.extend(layer_remedies::of(self.inputs, &setup.layers));
        } else if policy.retries != Some(0) || policy.outlives_count() {
            changes.push((NO_RETRIES.into(), self.retrying(0)));
            changes.push(if policy.waits().take(3).all(|wait| wait.max() == 0.0) {
                let backoff = [
                    ("first", "1s"),
                    ("factor", "2"),
                    ("cap", "30s"),
                    ("jitter", "full"),
                ];
                let change =
                    Change::of_policy(&backoff).resetting(&["growth", "immediate", "cap_at"]);
                ("Backoff from 1 s, with full jitter".into(), change)
            } else {
                ("Full jitter".into(), self.jittered("full", Jitter::FULL))
            });
            let fewer = policy.retries.filter(|_| policy.time_limit.is_none());
            let fewer = fewer.map_or(2, |retries| retries / 2);
            if fewer > 0 && (policy.counts(fewer + 1) || policy.outlives_count()) {
                let name = format!("Only {}", readable::retries_and_attempts(fewer));
                changes.push((name, self.retrying(fewer)));
            }
            changes.extend(budgets(setup));
        }
        if let Some(capacity) = setup.server.capacity {
            // Half of what can be served within a second, or before a client gives up if sooner.
            let limit = (capacity * setup.patience().min(1.0) / 2.0) as u32;
            let name = format!("A queue limit of {}", count(limit.into()));
            changes.push((name, Change::of_fleet("queue", &limit.to_string())));
            changes.push((
                "Serving the newest first".into(),
                Change::of_fleet("order", "lifo"),
            ));
            if setup
                .layers
                .iter()
                .any(|layer| layer.policy.timeout.is_some())
            {
                changes.push((DROPPING.into(), Change::of_fleet("drop", "hopeless")));
            }
        }
        let mut remedies: Vec<Variant> = Vec::new();
        for remedy in self.variants(changes) {
            if remedies.iter().all(|known| known.setup != remedy.setup) {
                remedies.push(remedy);
            }
        }
        remedies
    }

    /// What a scenario compares. Its verdict contrasts the first two.
    pub(super) fn side_by_side(self, setup: &Setup) -> Vec<Variant> {
        let jitters = [
            ("No jitter", "none", Jitter::NONE),
            ("Full jitter", "full", Jitter::FULL),
            ("Equal jitter", "equal", Jitter::EQUAL),
            ("Decorrelated jitter", "decorrelated", Jitter::Decorrelated),
        ];
        let jitters = jitters.map(|(name, id, jitter)| (name.into(), self.jittered(id, jitter)));
        let unguarded = ("No guard".into(), Change::of_fleet("guard", "none"));
        self.variants(match self.case.scenario.kind {
            _ if self.case.followed == Followed::Stack => Vec::new(),
            Kind::Metastable | Kind::Contention | Kind::Quota => Vec::new(),
            Kind::Waves => jitters.into(),
            Kind::Reconnect => jitters[..2].into(),
            Kind::Budget => [unguarded].into_iter().chain(budgets(setup)).collect(),
            Kind::Breaker => {
                let breaker = |samples: u32| {
                    let needed = readable::counted(samples, "sample", "samples");
                    let change =
                        Change::of_fleet("guard", "breaker").and("samples", &samples.to_string());
                    (format!("A breaker that needs {needed}"), change)
                };
                let (cautious, [bucket, _, share]) = (breaker(CAUTIOUS_SAMPLES), budgets(setup));
                let further = |name: &str, of: &(String, Change), key: &str, text: &str| {
                    (name.into(), of.1.clone().and(key, text))
                };
                let in_outage = format!("{}, when everything fails", cautious.0);
                let shared = further(
                    "That budget, shared by the whole fleet",
                    &bucket,
                    "instances",
                    "1",
                );
                vec![
                    (
                        "Neither retries nor a guard".into(),
                        self.retrying(0).and("guard", "none"),
                    ),
                    breaker(setup.lowest().guard.least_samples),
                    cautious.clone(),
                    further(&in_outage, &cautious, "failure", "100%"),
                    unguarded,
                    bucket.clone(),
                    further(
                        "That budget, starting empty",
                        &bucket,
                        "bucket_starts",
                        "empty",
                    ),
                    (shared.0, shared.1.and("life", "")),
                    share,
                ]
            }
        })
    }

    /// A variant with its Apply button. `promise` says what the click leads to.
    pub(super) fn offer_variant(self, variant: &Variant, promise: &str) -> Block {
        self.offer(&variant.name, &variant.change, promise)
    }

    pub(super) fn offer(self, name: &str, change: &Change, promise: &str) -> Block {
        let side_effect = self
            .side_effect(change)
            .map_or(String::new(), |effect| format!(" Applying it {effect}."));
        let answer = Answer {
            headline: name.into(),
            detail: format!("{promise}{side_effect}"),
        };
        Block::Offer(answer, "Apply".into(), self.edits(change))
    }

    /// What else a click on Apply does.
    pub(super) fn side_effect(self, change: &Change) -> Option<&'static str> {
        match self.case.followed {
            _ if change.policy.is_empty() => None,
            Followed::Scenario => {
                Some("replaces your policy with the example, changed in this way")
            }
            _ if self.is_generic() => None,
            _ => Some("turns your library’s settings into a generic policy"),
        }
    }

    /// The table of remedies with a button for each, and a note on what else some of those do.
    pub(super) fn choices<'c>(
        self,
        caption: &str,
        cells: Vec<Vec<String>>,
        changes: impl Iterator<Item = &'c Change> + Clone,
    ) -> Vec<Block> {
        let edits = changes.clone().map(|change| self.edits(change)).collect();
        let effect = changes.filter_map(|change| self.side_effect(change)).next();
        let note = effect.map(|effect| {
            Block::note(format!(
                "Applying a change to the waits or the count {effect}."
            ))
        });
        [Block::Choices(caption.into(), cells, edits)]
            .into_iter()
            .chain(note)
            .collect()
    }

    /// The case after a change, unless the page would refuse it.
    pub(super) fn after(self, change: &Change) -> Option<Case> {
        let inputs = self.inputs.with(self.edits(change));
        let own = if change.policy.is_empty() {
            self.case.policy.clone()
        } else {
            Plan::read(&inputs).ok()?.policy
        };
        Reading::of(&inputs, |form| fleet::read(form, &own)).value
    }

    pub(super) fn jittered(self, id: &str, jitter: Jitter) -> Change {
        if self.case.policy.jitter == jitter {
            return Change::default();
        }
        Change::of_policy(&[("jitter", id)]).resetting(&["cap_at"])
    }

    fn retrying(self, retries: u32) -> Change {
        let change =
            Change::of_policy(&[("retries", &retries.to_string())]).resetting(&["attempts"]);
        if self.case.policy.outlives_count() {
            change.resetting(&["time_limit", "on_time_limit"])
        } else {
            change
        }
    }

    pub(super) fn variants(self, changes: Vec<(String, Change)>) -> Vec<Variant> {
        let mut variants: Vec<Variant> = Vec::new();
        for (name, change) in changes {
            let is_new = self.case.followed == Followed::Stack
                || variants.iter().all(|variant| variant.name != name);
            if is_new && let Some(Model::Queue(setup)) = self.after(&change).map(|case| case.model)
            {
                // Moving a library's policy to the generic form can change more than was asked.
                let policy = &setup.lowest().policy;
                let gains_retries = !change.policy.is_empty()
                    && policy.timeouts_retried().is_none()
                    && self.case.policy.timeouts_retried().is_some()
                    && policy.timeout.is_some()
                    && policy.retries != Some(0);
                let also = if gains_retries {
                    ", and retrying timeouts"
                } else {
                    ""
                };
                variants.push(Variant {
                    name: name + also,
                    setup: *setup,
                    change,
                });
            }
        }
        variants
    }

    /// Only the generic form has a field for every change, so the policy is first moved there.
    pub(super) fn edits(self, Change { policy, fleet }: &Change) -> Vec<Edit> {
        let mut edits = Vec::new();
        if !(policy.is_empty() || self.case.followed != Followed::Scenario && self.is_generic()) {
            edits.extend(carry::as_generic(&self.case.policy));
            edits.push(following(Followed::Own));
        }
        [&edits[..], policy, fleet].concat()
    }

    fn is_generic(self) -> bool {
        self.inputs
            .get(picker::KEY)
            .is_none_or(|id| id == "generic")
    }
}

fn budgets(setup: &Setup) -> [(String, Change); 3] {
    let ratio = percent(setup.lowest().guard.ratio);
    [
        (format!("A {ratio} budget, earned per request"), "bucket"),
        (
            format!("A {ratio} budget, earned per success"),
            "success-bucket",
        ),
        (
            format!("Retries held to {ratio} of recent attempts"),
            "share",
        ),
    ]
    .map(|(name, guard)| (name, Change::of_fleet("guard", guard)))
}
