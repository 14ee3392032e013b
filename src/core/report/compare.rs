//! Several policies side by side.

use super::chart::{Axis, Chart, Point, Series, Shape, Unit};
use super::odds::{read_chance, read_estimate};
use super::outage::proviso;
use super::proviso::if_no_overrun;
use super::schedule::{how_many, thinned};
use super::{Answer, Block, Tone, outcome};
use crate::core::analysis::Questions;
use crate::core::analysis::deadline::Fit;
use crate::core::analysis::difference::Difference;
use crate::core::analysis::findings;
use crate::core::analysis::odds::{Estimate, Odds};
use crate::core::analysis::outage::Outlast;
use crate::core::analysis::outcome::{Outcome, Unknown};
use crate::core::analysis::overrun::{best_known_elapsed, is_sure_to_fit, sure_elapsed};

use crate::core::forms::Inputs;
use crate::core::forms::compare::{Rivals, adding_copy, comparing_jitters, warnings};
use crate::core::policy::Policy;
use crate::core::report::Progress;
use crate::core::schedule::Plan;
use crate::core::schedule::{Row, Span};
use crate::core::text::readable::{count, duration};

const LINEAR_RANGE: f64 = 300.0;
/// An endless policy is drawn at least this far, and no further than the others go.
const ENDLESS_RETRIES_DRAWN: usize = 20;

/// Every policy in the comparison, with its name.
pub fn entrants(plan: &Plan, rivals: &Rivals) -> Result<Vec<(&'static str, Plan)>, Answer> {
    let planned =
        |(name, policy): (&'static str, Policy)| match Plan::of(policy).map_err(Answer::from) {
            Ok(plan) => Ok((name, plan)),
            Err(why) => Err(Answer {
                headline: format!("{name}: {}", why.headline),
                ..why
            }),
        };
    rivals
        .beside(&plan.policy)
        .into_iter()
        .map(planned)
        .collect()
}

pub fn report(
    entrants: &[(&str, Plan)],
    rivals: &Rivals,
    inputs: &Inputs,
    questions: Questions,
    progress: &mut Progress,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    if entrants.len() > 1 {
        progress.expect(entrants.len() * Figures::STEPS);
        let figures: Vec<Figures> = entrants
            .iter()
            .map(|(name, plan)| Figures::of(name, plan, questions, progress))
            .collect();
        blocks.push(verdict(&figures, rivals));
        if let Rivals::Policies(_) = rivals {
            blocks.extend(cautions(&entrants[1..], inputs, questions));
        }
        blocks.extend([
            chart("The total wait so far", entrants, |row| row.total),
            chart("Each wait", entrants, |row| row.wait),
        ]);
        blocks.extend(parts_drawn(entrants).map(Block::Note));
        blocks.push(table(&figures, questions));
        let mut note = String::from(
            "Totals are of the waits alone, with attempts that fail at once. The longest elapsed time and the chances allow for attempts of any length up to their timeout.",
        );
        if entrants
            .iter()
            .any(|(_, plan)| plan.policy.heeds_retry_after())
        {
            note += " The longest elapsed time and the chance of fitting also cover failures that bring no Retry-After.";
        }
        blocks.push(Block::Note(note));
    } else {
        blocks.push(Block::note(
            "Compare this policy with another one, or with itself under each kind of jitter.",
        ));
    }
    if let Rivals::Policies(others) = rivals {
        blocks.push(Block::Action(
            "Compare jitter styles".into(),
            comparing_jitters(),
        ));
        let adding = adding_copy(inputs, others.len());
        blocks.extend(
            adding.map(|(name, edits)| Block::Action(format!("Add a copy of A as {name}"), edits)),
        );
    }
    blocks
}

/// The jitters' short names read badly as the subject of a sentence.
fn in_a_sentence(name: &str) -> &str {
    match name {
        "None" => "“No jitter”",
        "Full" => "“Full jitter”",
        "Equal" => "“Equal jitter”",
        "Decorrelated" => "“Decorrelated jitter”",
        name => name,
    }
}

/// All that is worked out for one policy.
struct Figures<'a> {
    heading: &'a str,
    /// As a sentence has it.
    name: &'a str,
    plan: &'a Plan,
    odds: Option<Odds>,
    /// Infinite if nothing bounds it.
    longest_elapsed: f64,
    fit: Option<Fit>,
    outlast: Option<Outlast>,
    outcome: Option<Result<Outcome, Unknown>>,
}

impl<'a> Figures<'a> {
    const STEPS: usize = 3;

    fn of(name: &'a str, plan: &'a Plan, questions: Questions, progress: &mut Progress) -> Self {
        let policy = &plan.policy;
        let odds = Odds::for_percentiles(policy);
        progress.step();
        let fit = questions.deadline.map(|deadline| Fit::of(policy, deadline));
        progress.step();
        let outlast = questions
            .outage
            .map(|outage| Outlast::of(policy, outage.seconds));
        progress.step();
        Self {
            heading: name,
            name: in_a_sentence(name),
            plan,
            odds,
            longest_elapsed: best_known_elapsed(policy),
            fit,
            outlast,
            outcome: questions
                .call
                .map(|call| Outcome::of(policy, &call, questions.deadline)),
        }
    }

    /// The longest elapsed time, with the condition that it needs.
    fn longest(&self) -> String {
        let policy = &self.plan.policy;
        let condition = sure_elapsed(policy)
            .is_infinite()
            .then(|| if_no_overrun([policy]));
        duration(self.longest_elapsed) + &condition.unwrap_or_default()
    }

    fn has_unknown_end(&self) -> bool {
        self.plan.policy.has_unknown_end()
    }
}

fn verdict(figures: &[Figures], rivals: &Rivals) -> Block {
    let first = &figures[0];
    let on_time = |policy: &Policy| (policy.timeout, policy.time_limit);
    let parting = |Figures { name, plan, .. }: &Figures| {
        let difference = Difference::between(&first.plan.schedule, &plan.schedule);
        let is_unknown = |plan: &Plan| plan.policy.unknown_after().is_some();
        match difference.waits.first() {
            Some((retry, ..)) => format!(
                "{name} first differs from {} at retry {}.",
                first.name,
                count((*retry).into())
            ),
            None if (is_unknown(first.plan) || is_unknown(plan))
                && first.plan.policy != plan.policy =>
            {
                format!("Whether {name} waits as {} does is not known.", first.name)
            }
            None if difference.ends_differently => {
                format!("{name} waits as {} does, but ends differently.", first.name)
            }
            None if on_time(&first.plan.policy) != on_time(&plan.policy) => {
                format!(
                    "{name} waits as {} does, but has another timeout or time limit.",
                    first.name
                )
            }
            None => format!("{name} has the same schedule as {}.", first.name),
        }
    };
    let mut sentences = vec![by_waiting(figures)];
    if figures.iter().any(|one| one.longest_elapsed.is_finite()) {
        // Jitter styles share their attempts, so there the waits are what differs.
        let index = usize::from(*rivals == Rivals::Jitters);
        sentences.insert(index, by_elapsed(figures));
    }
    sentences.extend(figures[1..].iter().map(parting));
    let headline = sentences.remove(0);
    Block::answer(Tone::Plain, headline, sentences.join(" "))
}

fn by_waiting(figures: &[Figures]) -> String {
    let mean = |one: &Figures| one.odds.as_ref().map(Odds::mean);
    let mut means: Vec<_> = figures.iter().map(|one| (one.name, mean(one))).collect();
    let rank = |mean: &Option<Estimate>| mean.map_or(f64::INFINITY, |mean| mean.seconds);
    means.sort_by(|a, b| rank(&a.1).total_cmp(&rank(&b.1)));
    let ((shortest, least), (longest, most)) = (means[0], means[means.len() - 1]);
    // Sampled means that lie within each other's error, or their last digit, have no order.
    let error = |mean: Estimate| {
        mean.margin
            .map_or(0.0, |margin| (margin + 5e-4) * mean.seconds)
    };
    let is_tie = |(a, b): (Estimate, Estimate)| b.seconds - a.seconds <= error(a) + error(b);
    let most = most
        .filter(|&most| !least.is_some_and(|least| is_tie((least, most))))
        .or(most.and(least));
    match (least.map(read_estimate), most.map(read_estimate)) {
        (None, _) => "None of them has a mean total wait that can be worked out.".into(),
        (Some(least), None) => {
            let ends = |one: &Figures| {
                one.name == longest && (one.plan.schedule.total.is_some() || one.has_unknown_end())
            };
            let other = if figures.iter().any(ends) {
                "has a mean that cannot be worked out"
            } else {
                "has no end in sight"
            };
            format!("{shortest} waits {least} in all on average, while {longest} {other}.")
        }
        (Some(least), Some(most)) if least == most => {
            format!("On average they all wait as long before giving up: {least}.")
        }
        (Some(least), Some(most)) => format!(
            "On average {shortest} waits least before giving up, {least}, and {longest} most, {most}."
        ),
    }
}

fn by_elapsed(figures: &[Figures]) -> String {
    let takes = |one: &Figures| match one.longest_elapsed {
        f64::INFINITY if one.has_unknown_end() => format!("{} has no known bound", one.name),
        f64::INFINITY => format!("{} has no bound", one.name),
        _ => format!("{} takes up to {}", one.name, one.longest()),
    };
    let mut parts: Vec<String> = figures.iter().map(takes).collect();
    let last = parts.pop().unwrap_or_default();
    let has_condition = |one: &Figures| one.plan.policy.can_overrun().is_some();
    let comma = if figures.iter().any(has_condition) {
        "; "
    } else {
        ", "
    };
    format!("Attempts included, {}{comma}and {last}.", parts.join(comma))
}

/// The findings and library warnings of the other policies. Those of A stand above the tabs.
fn cautions(others: &[(&str, Plan)], inputs: &Inputs, questions: Questions) -> Vec<Block> {
    let caution = |(index, (name, plan)): (usize, &(&str, Plan))| {
        let findings = findings::with_warnings(
            findings::of(&plan.policy, questions.deadline),
            &warnings(inputs, index),
        );
        let sentences: Vec<String> = findings.into_iter().map(|finding| finding.what).collect();
        let headline = format!("Take care with {name}.");
        (!sentences.is_empty()).then(|| Block::answer(Tone::Bad, headline, sentences.join(" ")))
    };
    others.iter().enumerate().filter_map(caution).collect()
}

/// How many retries the charts show of a policy that has no end in sight.
fn retries_drawn(entrants: &[(&str, Plan)]) -> usize {
    let ending = entrants
        .iter()
        .filter(|(_, plan)| plan.schedule.total.is_some());
    let listed = ending.map(|(_, plan)| plan.schedule.rows.len());
    listed.fold(ENDLESS_RETRIES_DRAWN, usize::max)
}

fn parts_drawn(entrants: &[(&str, Plan)]) -> Option<String> {
    let partial = entrants
        .iter()
        .filter(|(_, plan)| !plan.schedule.is_complete());
    let part = |(name, plan): &(&str, Plan)| {
        let drawn = retries_drawn(entrants).min(plan.schedule.rows.len());
        match drawn {
            0 => format!("nothing of {name}"),
            _ => format!("only the first {} retries of {name}", count(drawn as u64)),
        }
    };
    let parts: Vec<String> = partial.map(part).collect();
    (!parts.is_empty()).then(|| format!("The charts show {}.", parts.join(", and ")))
}

fn chart(title: &str, entrants: &[(&str, Plan)], pick: fn(&Row) -> Span) -> Block {
    let drawn = retries_drawn(entrants);
    let series = |(ink, (name, plan)): (u8, &(&str, Plan))| {
        let rows = &plan.schedule.rows[..drawn.min(plan.schedule.rows.len())];
        let points = thinned(rows)
            .into_iter()
            .map(|row| Point::spanning(row.retry.into(), pick(row)));
        Series {
            label: (*name).into(),
            shape: Shape::Line,
            ink,
            points: points.collect(),
        }
    };
    let series: Vec<Series> = (0..).zip(entrants).map(series).collect();
    let tops = || {
        series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point.max)
            .filter(|&top| top > 0.0)
    };
    let log = tops().fold(0.0, f64::max) > LINEAR_RANGE * tops().fold(f64::INFINITY, f64::min);
    Block::Chart(Chart {
        title: title.into(),
        x: Axis::linear("Retry", Unit::Ordinal),
        y: Axis {
            log,
            ..Axis::linear("Time", Unit::Duration)
        },
        series,
        marks: Vec::new(),
    })
}

fn table(figures: &[Figures], questions: Questions) -> Block {
    let mut rows = Vec::new();
    let mut add = |label: &str, cell: &dyn Fn(&Figures) -> Option<String>| {
        let cell = |one: &Figures| {
            let ends = one.plan.schedule.total.is_some() || one.has_unknown_end();
            let missing = if ends { "unknown" } else { "no end in sight" };
            cell(one).unwrap_or(missing.into())
        };
        rows.push(
            [label.into()]
                .into_iter()
                .chain(figures.iter().map(cell))
                .collect(),
        );
    };
    add("Figure", &|one| Some(one.heading.into()));
    add("Retries", &|Figures { plan, .. }| {
        let sentence = how_many(&plan.policy, &plan.schedule);
        Some(sentence.trim_end_matches('.').into())
    });
    add("Shortest total", &|one| {
        Some(duration(one.plan.schedule.total?.min))
    });
    add("Mean total", &|one| {
        Some(read_estimate(one.odds.as_ref()?.mean()))
    });
    for (label, share) in [
        ("Median", 0.5),
        ("90th percentile", 0.9),
        ("99th percentile", 0.99),
    ] {
        add(label, &|one| {
            Some(read_estimate(one.odds.as_ref()?.percentile(share)))
        });
    }
    add("Longest total", &|one| {
        Some(duration(one.plan.schedule.total?.max))
    });
    add("Longest elapsed", &|one| {
        Some(match one.longest_elapsed {
            f64::INFINITY if one.has_unknown_end() => "unknown".into(),
            f64::INFINITY => "unbounded".into(),
            _ => one.longest(),
        })
    });
    if let Some(deadline) = questions.deadline {
        add(&format!("Fits {}", duration(deadline)), &|one| {
            let fit = one.fit.as_ref()?;
            let policy = &one.plan.policy;
            Some(match read_chance(fit.chance) {
                chance if fit.is_hopeless() || is_sure_to_fit(policy, deadline) => chance,
                chance if !fit.attempts_unbounded => chance + &if_no_overrun([policy]),
                _ if fit.fits => "cannot tell: no attempt timeout".into(),
                chance => format!("{chance}, for the waits alone"),
            })
        });
    }
    if let Some(outage) = questions.outage {
        add(&format!("Outlasts {}", duration(outage.seconds)), &|one| {
            let proviso = if one.outlast?.is_possible() {
                // Whatever chance is shown must hold without the header too.
                let shown = one.outlast?.at_worst.map_or(1.0, |chance| chance.value);
                proviso(&one.plan.policy, outage.seconds, shown)
            } else {
                String::new()
            };
            Some(read_chance(one.outlast?.at_worst) + &proviso)
        });
    }
    for figure in outcome::FIGURES
        .into_iter()
        .filter(|_| questions.call.is_some())
    {
        add(figure.0, &|one| {
            Some(outcome::cell(one.outcome.as_ref()?, figure))
        });
    }
    Block::Table("Totals and odds".into(), rows)
}
