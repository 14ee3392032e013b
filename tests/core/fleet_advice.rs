//! The Fleet tab's remedies: their order, and that each button does what it says.

use std::collections::BTreeSet;

use backoff_planner::internals::forms::fleet::read;
use backoff_planner::internals::forms::setup::with_own_policy;
use backoff_planner::internals::forms::{Inputs, Reading, link};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::{Answer, Block, Tone};

use crate::fleet_verdicts::verdict_after;
use crate::support::{assert_near, assert_says, file_of, inputs, report_of, words_of};

/// Each offer, with the inputs after a click on its button.
fn offers(job: Job, link: &str) -> Vec<(Answer, Inputs)> {
    let offer = |block| match block {
        Block::Offer(answer, _, edits) => Some((answer, inputs(link).with(edits))),
        _ => None,
    };
    report_of(job, link).into_iter().filter_map(offer).collect()
}

/// Each row of the remedies that has a button, with the inputs after a click on it.
pub fn applied_rows(link: &str) -> Vec<(Vec<String>, Inputs)> {
    let rows = report_of(Job::Remedies, link)
        .into_iter()
        .find_map(|block| match block {
            Block::Choices(_, rows, edits) => Some(rows.into_iter().skip(1).zip(edits)),
            _ => None,
        });
    let with_button = rows.unwrap().filter(|(row, edits)| {
        assert_eq!(edits.is_empty(), row[0] == "As it is");
        !edits.is_empty()
    });
    with_button
        .map(|(row, edits)| (row, inputs(link).with(edits)))
        .collect()
}

fn table(blocks: &[Block]) -> &[Vec<String>] {
    let rows = blocks.iter().find_map(|block| match block {
        Block::Table(_, rows) | Block::Choices(_, rows, _) => Some(rows),
        _ => None,
    });
    rows.unwrap()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let rest = text.split_once(before).expect(text).1;
    rest.split_once(after).expect(text).0
}

#[test]
fn a_ten_percent_budget_is_no_rescue() {
    let words = words_of(Job::Remedies, "seeds=2");
    assert_says(&words, "does best: it recovers");
    assert_says(&words, "The retries make this worse.");
    let index = |row: &str| {
        words
            .find(row)
            .unwrap_or_else(|| panic!("{row} is not in {words}"))
    };
    assert!(index("A queue limit of 150 | 2 of 2, at once") < index("No retries | 2 of 2"));
    assert!(index("No retries | 2 of 2") < index("A 10% budget, earned per request | 0 of 2"));
}

#[test]
fn full_jitter_does_best_for_reconnects() {
    assert_says(
        &words_of(Job::Remedies, "scenario=reconnect"),
        "Full jitter does best",
    );
}

#[test]
fn the_footnote_speaks_only_of_rows_in_the_table() {
    for (link, mentions) in [("scenario=reconnect", 0), ("load=10&seeds=1", 1)] {
        let words = words_of(Job::Remedies, link);
        assert_eq!(words.matches("time out anyway |").count(), mentions);
        assert_eq!(
            words.matches("better here than in practice").count(),
            mentions
        );
    }
}

#[test]
fn remedies_are_followed_through_an_outage_longer_than_the_scenario() {
    // All that keep the attempts under the capacity, or the server off abandoned work.
    let link = "policy=mine&retries=2&load=11&capacity=30&down_for=10min&seeds=1";
    let blocks = report_of(Job::Remedies, link);
    let stuck = table(&blocks)[1..]
        .iter()
        .filter(|row| !row[1].starts_with("1 of 1"));
    let stuck: Vec<&str> = stuck.map(|row| row[0].as_str()).collect();
    assert_eq!(
        (table(&blocks).len(), stuck),
        (11, vec!["As it is", "Full jitter"])
    );
}

#[test]
fn order_and_headline_follow_the_stated_rule() {
    for link in [
        "load=28&capacity=30&seeds=2",
        "load=10&capacity=30&failure=0.3&policy=mine&retries=3&seeds=2",
        "scenario=breaker&seeds=2",
        "scenario=budget&seeds=1&load=100",
        "scenario=waves&policy=mine&jitter=equal&retries=5",
        "scenario=reconnect&policy=mine&retries=1",
    ] {
        let blocks = report_of(Job::Remedies, link);
        let (head, rows) = table(&blocks).split_first().unwrap();
        let successes = head
            .iter()
            .position(|name| name.starts_with("Success rate"))
            .unwrap();
        let standing = |row: &Vec<String>| {
            let well = if successes == 1 { "0" } else { &row[1][..1] };
            let share = row[successes]
                .replace("over 99.9", "99.95")
                .replace("under 0.1", "0.05");
            (
                well.to_owned(),
                share.trim_end_matches('%').parse::<f64>().unwrap(),
            )
        };
        assert!(
            rows.is_sorted_by(|a, b| standing(a) >= standing(b)),
            "{link}: {rows:#?}"
        );
        let names: BTreeSet<&String> = rows.iter().map(|row| &row[0]).collect();
        assert_eq!(names.len(), rows.len(), "{link}");
        let Block::Answer(_, answer) = &blocks[0] else {
            panic!("{link}");
        };
        match rows[0][0].as_str() {
            "As it is" => assert_says(&answer.headline, "No remedy does better"),
            best => assert_says(&answer.headline, &format!("{best} does best")),
        }
    }
}

#[test]
fn one_name_is_one_case_throughout_the_tab() {
    let link = "scenario=breaker&samples=20&seeds=1";
    let (compared, remedies) = (report_of(Job::Fleet, link), report_of(Job::Remedies, link));
    let names: BTreeSet<&String> = table(&compared).iter().map(|row| &row[0]).collect();
    assert_eq!(names.len(), table(&compared).len());
    for row in &table(&remedies)[1..] {
        let namesake = table(&compared).iter().find(|other| other[0] == row[0]);
        assert!(
            namesake.is_none_or(|other| other[1..3] == row[1..3]),
            "{row:?}"
        );
    }
}

#[test]
fn after_applying_a_remedy_the_verdict_is_the_one_promised() {
    for policy in [
        "",
        "&policy=mine&attempts=3",
        "&policy=mine&library=ky&o.retryOnTimeout=true",
        "&policy=layers&layers=2&l1.library=generic&l1.retries=1&l1.timeout=2&l2.library=openai&l2.timeout=1",
    ] {
        let link = format!("load=25&capacity=30&down_for=20&seeds=2{policy}");
        let rows = applied_rows(&link);
        assert!(rows.iter().any(|(row, _)| row[0] == "No retries"), "{link}");
        for (row, applied) in rows {
            let (tone, verdict) = verdict_after(&applied);
            match row[1].strip_prefix("2 of 2, ") {
                Some(when) => {
                    assert_eq!(tone, Tone::Good, "{link}: {row:?}");
                    assert_says(&verdict.headline, &format!("Recovers {when}"));
                    assert_says(&verdict.detail, &format!(", {} succeed.", row[2]));
                }
                None => assert_ne!(tone, Tone::Good, "{link}: {row:?}"),
            }
        }
    }
    let (offer, applied) = offers(Job::Remedies, "scenario=reconnect").swap_remove(0);
    let last = between(&offer.detail, "succeeds, ", " s.");
    assert_says(&verdict_after(&applied).1.headline, last);
}

#[test]
fn a_setting_that_a_verdict_contrasts_can_be_applied() {
    for link in [
        "scenario=waves",
        "scenario=reconnect",
        "scenario=budget&seeds=1",
        "scenario=breaker&seeds=1",
    ] {
        let (offer, applied) = offers(Job::Fleet, link).swap_remove(0);
        assert_says(&offer.detail, &verdict_after(&applied).1.headline);
    }
}

#[test]
fn the_best_strategy_for_contention_can_be_applied() {
    for link in [
        "scenario=contention&trials=20",
        "scenario=contention&clients=10&trials=300",
    ] {
        let (offer, applied) = offers(Job::Fleet, link).swap_remove(0);
        let calls = between(&offer.detail, "makes ", " calls");
        assert_says(
            &words_of(Job::Fleet, link),
            &format!("fewest calls: {calls},"),
        );
        let words = words_of(Job::Fleet, &link::write(&applied).unwrap());
        assert_says(&words, &format!("Yours, as it is | {calls} |"));
    }
}

#[test]
fn the_contention_timeline_is_one_trial_of_the_strategy_named() {
    let link = "scenario=contention";
    assert_says(&words_of(Job::Fleet, link), "one trial of “Full”");
    let csv = file_of(Job::Timeline, link);
    let calls = csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(2).unwrap().parse::<f64>().unwrap());
    // AWS's simulator: 796 calls with full jitter, and 1,855 with none.
    assert_near(calls.sum(), 795.7, 0.04);
    let case = Reading::of(&inputs(link), |form| with_own_policy(form, read));
    assert_says(
        case.value.unwrap().timeline_file(),
        "one-trial-of-fewest-calls",
    );
}
