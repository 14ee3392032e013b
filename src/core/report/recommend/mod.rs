//! A recommended policy, its alternatives, or why there is none.

mod conflict;
mod reasons;
mod trade;

use super::outcome::{self, Column};
use super::proviso::{self, allowing_for_nominal};
use super::{Answer, Block, Tone, outage};
use crate::core::analysis::outcome::Outcome;
use crate::core::analysis::overrun::{is_sure_to_fit, sure_elapsed};
use crate::core::analysis::recommend::{Need, Problem, Recommendation, Space};
use crate::core::analysis::{deadline, outage::Outlast};
use crate::core::export::code::{Export, Target};
use crate::core::float::{at_most, significant};
use crate::core::forms::policy::Origin;
use crate::core::forms::recommend::{GenericSpace, LibrarySpace, Wish};
use crate::core::forms::{self, Edit, Inputs, change};
use crate::core::policy::{Overrun, Policy, RetryAfter, RetryAfterRule};
use crate::core::text::readable::{self, chance, duration};

const USE: &str = "Use this policy";
const ALTERNATIVES: [&str; 2] = ["Alternative 1", "Alternative 2"];

type Recommended = Recommendation<Vec<Edit>>;

/// What the parts of the report share.
struct Context<'a> {
    problem: Problem,
    inputs: &'a Inputs,
    own: &'a Policy,
}

pub fn report(
    own: &Policy,
    inputs: &Inputs,
    Wish {
        call,
        needs,
        wants_list,
    }: Wish,
) -> Vec<Block> {
    let Some(call) = call else {
        return vec![Block::note(
            "Type the call’s typical time and what you need, or pick a starting point. Any need may be left empty.",
        )];
    };
    if wants_list && needs.outage.is_none() {
        return vec![Block::note(
            "Type the time that the list should cover as the outage, such as 3d.",
        )];
    }
    let context = Context {
        problem: Problem { call, needs },
        inputs,
        own,
    };
    let Ok(Origin::Library(configured)) = Origin::of(inputs) else {
        let space = GenericSpace {
            retry_after: own.retry_after,
        };
        return context
            .found(&space, wants_list)
            .unwrap_or_else(|| conflict::among_needs(&context, &space));
    };
    let space = LibrarySpace::new(&configured);
    let retry_after = configured.situation.retry_after.map(|seconds| RetryAfter {
        seconds,
        rule: RetryAfterRule::Larger,
    });
    let generic = GenericSpace { retry_after };
    // Some libraries can be set in no other way than by a list.
    let found = context
        .found(&space, wants_list)
        .or_else(|| space.takes_list().then(|| context.found(&space, true))?);
    found.unwrap_or_else(|| match context.problem.curves(&generic).first() {
        Some(fallback) => {
            conflict::with_library(&context, &space, configured.settings.library, fallback)
        }
        None => conflict::among_needs(&context, &generic),
    })
}

impl Context<'_> {
    fn found<S: Space<Settings = Vec<Edit>>>(
        &self,
        space: &S,
        wants_list: bool,
    ) -> Option<Vec<Block>> {
        let lists = self.as_typed(if wants_list {
            self.problem.lists(space)
        } else {
            Vec::new()
        });
        let lacks_list = wants_list && lists.is_empty();
        let all = if lists.is_empty() {
            self.as_typed(self.problem.curves(space))
        } else {
            lists
        };
        let (best, others) = all.split_first()?;
        let own_covers_p99 = self
            .own
            .timeout
            .is_none_or(|timeout| at_most(self.problem.call.p99, timeout));
        if best.concessions.short_timeout && own_covers_p99 && self.problem.is_all_met(self.own) {
            return Some(vec![
                conflict::keep_your_own("policy"),
                self.offer("With a shorter timeout", best, self.settings(best)),
            ]);
        }
        let traded = |other| Some((other, trade::of(&self.problem, best, other)?));
        let others: Vec<(&Recommended, String)> = others.iter().filter_map(traded).collect();
        let mut blocks =
            allowing_for_nominal(vec![self.verdict(best)], std::iter::once(&best.policy));
        blocks.extend(lacks_list.then(|| {
            Block::note("No round list was found for these needs, so these waits follow a rule.")
        }));
        let answer = Answer {
            headline: "Recommended".into(),
            detail: self.settings(best),
        };
        blocks.push(Block::Offer(answer, USE.into(), best.settings.clone()));
        blocks.push(Block::Reasons(reasons::of(&self.problem, best)));
        blocks.extend(
            best.concessions
                .short_timeout
                .then(|| conflict::longer_deadline(&self.problem, space, "the policy"))
                .flatten(),
        );
        blocks.extend(self.code(best));
        for (name, (other, trade)) in ALTERNATIVES.into_iter().zip(&others) {
            blocks.push(self.offer(name, other, format!("{trade} {}", self.settings(other))));
        }
        let shown = [best]
            .into_iter()
            .chain(others.iter().map(|(other, _)| *other));
        blocks.push(self.table(shown));
        Some(blocks)
    }

    /// Each as the form reads it once its edits are made, if it then still meets the needs.
    fn as_typed(&self, all: Vec<Recommended>) -> Vec<Recommended> {
        let reread = |one: Recommended| {
            let policy = change::read(&self.inputs.with(one.settings.clone()))?;
            let is_met = policy == one.policy || self.problem.is_all_met(&policy);
            is_met.then_some(Recommended { policy, ..one })
        };
        all.into_iter().filter_map(reread).collect()
    }

    fn verdict(&self, one: &Recommended) -> Block {
        let Recommended {
            policy,
            concessions,
            ..
        } = one;
        let Problem { call, needs } = self.problem;
        let fits = needs.deadline.map(|limit| {
            let (worst, condition) = if is_sure_to_fit(policy, limit) {
                (sure_elapsed(policy), String::new())
            } else {
                (
                    deadline::worst_elapsed(policy),
                    proviso::if_no_overrun([policy]),
                )
            };
            format!(
                "fits {} with a worst case of {}{condition}",
                duration(limit),
                duration(worst)
            )
        });
        let outlasts = needs.outage.map(|down| {
            let odds = Outlast::of(policy, down.seconds)
                .at_worst
                .filter(|odds| odds.value < 1.0);
            let odds = odds.map_or(String::new(), |odds| {
                format!(" for {} of clients", chance(odds.value))
            });
            format!(
                "outlasts an outage of {}{odds}{}",
                duration(down.seconds),
                outage::proviso(policy, down.seconds, down.wanted_chance)
            )
        });
        let fails = Outcome::of(policy, &call, needs.deadline)
            .ok()
            .map(|outcome| {
                format!(
                    " With {} of calls failing, the share of requests that fail is {}.",
                    readable::percent(significant(call.error_rate, 6)),
                    outcome::failing(&outcome)
                )
            });
        let met: Vec<String> = fits
            .into_iter()
            .chain(outlasts)
            .map(|claim| format!("It {claim}."))
            .collect();
        // Retries that start late use a time limit up sooner.
        let can_end_early = policy.is_ended_by_hangs()
            || (policy.time_limit.is_some()
                && policy.overruns().any(|cause| cause == Overrun::LateStart));
        let is_sure = needs
            .deadline
            .is_none_or(|limit| is_sure_to_fit(policy, limit))
            && (needs.outage.is_none() || !can_end_early);
        let has_needs = Need::ALL.iter().any(|&need| needs.get(need).is_some());
        let headline = match concessions.short_timeout {
            true => format!(
                "Use {}. That timeout is under the p99: no policy was found that meets the needs with one that covers it.",
                reasons::in_short(one)
            ),
            false => format!("Use {}.", reasons::in_short(one)),
        };
        let tone = if is_sure && has_needs && !concessions.short_timeout {
            Tone::Good
        } else {
            Tone::Plain
        };
        Block::answer(
            tone,
            headline,
            (met.join(" ") + &fails.unwrap_or_default()).trim(),
        )
    }

    fn offer(&self, name: &str, one: &Recommended, detail: String) -> Block {
        let headline = format!("{name}: {}.", reasons::in_short(one));
        Block::Offer(
            Answer { headline, detail },
            USE.into(),
            one.settings.clone(),
        )
    }

    /// What to type, in the words of the form.
    fn settings(&self, one: &Recommended) -> String {
        let edited = self.inputs.with(one.settings.clone());
        let is_set = |key: &str| {
            one.settings
                .iter()
                .any(|edit| matches!(edit, Edit::Set(own, _) if own == key))
        };
        let is_option =
            |key: &str| key.starts_with(forms::library::OPTION_PREFIX) && edited.get(key).is_some();
        let fields = forms::Reading::of(&edited, forms::policy::read).fields;
        let shown = fields.iter().filter(|field| {
            (is_set(&field.key) || is_option(&field.key)) && !field.text.is_empty()
        });
        let pairs: Vec<String> = shown
            .map(|field| format!("{}: {}", field.label, field.shown_choice()))
            .collect();
        pairs.join(" · ")
    }

    fn code(&self, best: &Recommended) -> Vec<Block> {
        let edited = self.inputs.with(best.settings.clone());
        let Some(library) = forms::policy::picked(&edited) else {
            return Vec::new();
        };
        let export = forms::export::source(&edited)
            .and_then(|source| Target::Library(library).export(&source));
        let own_timeout = edited.get(forms::generic::TIMEOUT_KEY).and(best.policy.timeout).map(|timeout| {
            Block::note(format!("Your own code has to end each whole attempt after {}, wherever this code does not. The Export tab says what its timeout covers.", duration(timeout)))
        });
        let blocks = |export: Export| {
            [
                Block::Code(export.code),
                Block::note(export.notes.join(" ")),
            ]
        };
        export
            .into_iter()
            .flat_map(blocks)
            .chain(own_timeout)
            .collect()
    }

    fn table<'a>(&self, all: impl Iterator<Item = &'a Recommended>) -> Block {
        let Problem { call, needs } = self.problem;
        let names = ["Recommended"].into_iter().chain(ALTERNATIVES);
        let policies: Vec<(&str, &Policy)> = names
            .zip(all.map(|one| &one.policy))
            .chain([("Your policy", self.own)])
            .collect();
        let column = |&(name, policy): &(&str, &Policy)| Column {
            name: name.into(),
            outcome: Outcome::of(policy, &call, needs.deadline),
        };
        let mut rows = outcome::rows(&policies.iter().map(column).collect::<Vec<_>>());
        let mut add = |label: String, cell: &dyn Fn(&Policy) -> String| {
            rows.push(
                [label]
                    .into_iter()
                    .chain(policies.iter().map(|(_, policy)| cell(policy)))
                    .collect(),
            );
        };
        add(
            "Worst case".into(),
            &|policy| match deadline::worst_elapsed(policy) {
                f64::INFINITY => "no known bound".into(),
                worst if is_sure_to_fit(policy, worst) => duration(worst),
                worst => duration(worst) + &proviso::if_no_overrun([policy]),
            },
        );
        if let Some(down) = needs.outage {
            add(format!("Outlasts {}", duration(down.seconds)), &|policy| {
                let odds = Outlast::of(policy, down.seconds);
                let condition = odds
                    .is_possible()
                    .then(|| outage::proviso(policy, down.seconds, down.wanted_chance));
                super::odds::read_chance(odds.at_worst) + &condition.unwrap_or_default()
            });
        }
        Block::Table("Beside your policy".into(), rows)
    }
}
