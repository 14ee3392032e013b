//! Several policies side by side.

use super::chart::{Axis, Chart, Point, Series, Shape, Unit};
use super::odds::{read_chance, read_estimate};
use super::schedule::{how_many, thinned};
use super::{Answer, Block, Tone};
use crate::core::analysis::deadline::Fit;
use crate::core::analysis::difference::Difference;
use crate::core::analysis::odds::{Estimate, Odds};
use crate::core::analysis::outage;
use crate::core::form::Inputs;
use crate::core::form::compare::{Rivals, adding_copy, comparing_jitters};
use crate::core::form::questions::Questions;
use crate::core::plan::Plan;
use crate::core::policy::{Jitter, Policy};
use crate::core::schedule::{Row, Span};
use crate::core::text::readable::{count, duration};

const LINEAR_RANGE: f64 = 300.0;
/// An endless policy is drawn at least this far, and no further than the others go.
const ENDLESS_RETRIES_DRAWN: usize = 20;

/// Every policy in the comparison, with its name.
pub fn entrants(plan: &Plan, rivals: &Rivals) -> Result<Vec<(&'static str, Plan)>, Answer> {
    let policies = match rivals {
        Rivals::Policies(others) => [vec![("A", plan.policy.clone())], others.clone()].concat(),
        Rivals::Jitters => {
            let styles = [
                ("None", Jitter::NONE),
                ("Full", Jitter::FULL),
                ("Equal", Jitter::EQUAL),
                ("Decorrelated", Jitter::Decorrelated),
            ];

            styles
                .map(|(name, jitter)| (name, plan.policy.rejittered(jitter)))
                .into()
        }
    };
    let planned = |(name, policy): (&'static str, Policy)| match Plan::of(policy) {
        Ok(plan) => Ok((name, plan)),
        Err(why) => Err(Answer {
            headline: format!("{name}: {}", why.headline),
            ..why
        }),
    };
    policies.into_iter().map(planned).collect()
}

pub fn report(
    entrants: &[(&str, Plan)],
    rivals: &Rivals,
    inputs: &Inputs,
    questions: Questions,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    if entrants.len() > 1 {
        let odds: Vec<Option<Odds>> = entrants
            .iter()
            .map(|(_, plan)| Odds::for_percentiles(&plan.policy))
            .collect();
        blocks.extend([
            verdict(entrants, &odds),
            chart("The total wait so far", entrants, |row| row.total),
            chart("Each wait", entrants, |row| row.wait),
            table(entrants, &odds, questions),
        ]);
    } else {
        blocks.push(Block::note("Set this policy beside another, generic or a library’s, or beside itself under other jitter."));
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

fn verdict(entrants: &[(&str, Plan)], odds: &[Option<Odds>]) -> Block {
    let (first_name, first) = &entrants[0];
    let parting = |(name, plan): &(&str, Plan)| {
        let difference = Difference::between(&first.schedule, &plan.schedule);
        match difference.waits.first() {
            Some((retry, ..)) => format!(
                "{name} parts from {first_name} at retry {}.",
                count((*retry).into())
            ),
            None if difference.ends_differently => {
                format!("{name} waits as {first_name} does, but ends differently.")
            }
            None => format!("{name} has the same schedule as {first_name}."),
        }
    };
    let means = entrants
        .iter()
        .zip(odds)
        .map(|((name, _), odds)| (*name, odds.as_ref().map(Odds::mean)));
    let mut means: Vec<_> = means.collect();
    let rank = |mean: &Option<Estimate>| mean.map_or(f64::INFINITY, |mean| mean.seconds);
    means.sort_by(|a, b| rank(&a.1).total_cmp(&rank(&b.1)));
    let ((soonest, least), (latest, most)) = (means[0], means[means.len() - 1]);
    let headline = match (least.map(read_estimate), most.map(read_estimate)) {
        (None, _) => "None of them has an end in sight.".into(),
        (Some(least), None) => format!(
            "{soonest} gives up after {least} on average, while {latest} has no end in sight."
        ),
        (Some(least), Some(most)) if least == most => {
            format!("On average they all give up after {least}.")
        }
        (Some(least), Some(most)) => format!(
            "On average {soonest} gives up soonest, after {least}, and {latest} latest, after {most}."
        ),
    };
    Block::answer(
        Tone::Plain,
        headline,
        entrants[1..]
            .iter()
            .map(parting)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn chart(title: &str, entrants: &[(&str, Plan)], pick: fn(&Row) -> Span) -> Block {
    let ending = entrants
        .iter()
        .filter(|(_, plan)| plan.schedule.total.is_some());
    let drawn = ending
        .map(|(_, plan)| plan.schedule.rows.len())
        .fold(ENDLESS_RETRIES_DRAWN, usize::max);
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

fn table(entrants: &[(&str, Plan)], odds: &[Option<Odds>], questions: Questions) -> Block {
    let mut rows = vec![
        ["Figure"]
            .into_iter()
            .chain(entrants.iter().map(|(name, _)| *name))
            .map(String::from)
            .collect(),
    ];
    let mut add = |label: String, cell: &dyn Fn(&Plan, Option<&Odds>) -> Option<String>| {
        let cells = entrants
            .iter()
            .zip(odds)
            .map(|((_, plan), odds)| cell(plan, odds.as_ref()).unwrap_or("no end in sight".into()));
        rows.push([label].into_iter().chain(cells).collect());
    };
    add("Retries".into(), &|plan, _| {
        Some(
            how_many(&plan.policy, &plan.schedule)
                .trim_end_matches('.')
                .into(),
        )
    });
    add("Shortest total".into(), &|plan, _| {
        Some(duration(plan.schedule.total?.min))
    });
    add("Mean total".into(), &|_, odds| {
        Some(read_estimate(odds?.mean()))
    });
    for (label, share) in [
        ("Median", 0.5),
        ("90th percentile", 0.9),
        ("99th percentile", 0.99),
    ] {
        add(label.into(), &|_, odds| {
            Some(read_estimate(odds?.percentile(share)))
        });
    }
    add("Longest total".into(), &|plan, _| {
        Some(duration(plan.schedule.total?.max))
    });
    if let Some(deadline) = questions.deadline {
        add(format!("Fits {}", duration(deadline)), &|plan, _| {
            let fit = Fit::of(&plan.policy, deadline);
            Some(read_chance(fit.chance?, fit.is_sampled))
        });
    }
    if let Some(outage) = questions.outage {
        add(
            format!("Outlasts {}", duration(outage.seconds)),
            &|plan, _| {
                let odds = Odds::of_total_wait(&plan.policy);
                let odds = odds.as_ref();
                let is_sampled = odds.is_some_and(|odds| odds.paths().is_some());
                Some(read_chance(
                    outage::chance(&plan.policy, odds, outage.seconds)?,
                    is_sampled,
                ))
            },
        );
    }
    Block::Table("Totals and odds".into(), rows)
}
