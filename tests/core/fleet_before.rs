//! A pinned run beside the present one, and what a verdict depends on.

use backoff_planner::internals::forms::{Edit, link};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::chart::Chart;
use backoff_planner::internals::report::{Block, Tone};

use crate::fleet_verdicts::{verdict, verdict_after};
use crate::support::{
    after_clicking, assert_near, assert_says, field, inputs, report_of, words_of,
};

fn chart(link: &str) -> Chart {
    let chart = report_of(Job::Fleet, link)
        .into_iter()
        .find_map(|block| match block {
            Block::Chart(chart) => Some(chart),
            _ => None,
        });
    chart.unwrap()
}

/// The link after pinning, and then these edits.
fn pinned(link: &str, edits: &[(&str, &str)]) -> String {
    let edits = edits.iter().map(|(key, text)| Edit::set(key, text));
    link::write(&after_clicking("Pin as before", Job::Fleet, link).with(edits)).unwrap()
}

#[test]
fn both_runs_are_in_the_link_and_on_one_chart() {
    let before = "policy=mine&library=ky&o.retryOnTimeout=true&timeout=1&seeds=1";
    let link = pinned(before, &[("queue", "100"), ("timeout", "2")]);
    let words = words_of(Job::Fleet, &link);
    assert_says(
        &words,
        &format!("Before: {} Now: Recovers", verdict(before).1.headline),
    );
    assert_says(
        &words,
        "What changed: Attempt timeout from “1” to “2”; Queue limit from empty to “100”.",
    );
    let (both, alone) = (chart(&link), chart(before));
    let labels: Vec<&str> = both.series.iter().map(|series| &*series.label).collect();
    assert_eq!(
        labels,
        [
            "Attempts now",
            "Successes now",
            "Attempts before",
            "Successes before"
        ]
    );
    assert_eq!(both.series[2].points, alone.series[0].points);

    let unpinned = after_clicking("Unpin", Job::Fleet, &link);
    assert!(!link::write(&unpinned).unwrap().contains("before"));
}

#[test]
fn a_pin_keeps_its_own_policy_stack_and_scenario() {
    let before = "policy=layers&layers=2&retries=1&l2.library=openai&load=20&capacity=30&seeds=1";
    let link = pinned(before, &[("retries", "0"), ("layers", "1")]);
    let opened = inputs(&link);
    let switched = opened.with(field(&opened, "scenario").edits_for("quota"));
    for link in [link, link::write(&switched).unwrap()] {
        assert_says(
            &words_of(Job::Fleet, &link),
            &format!("Before: {}", verdict(before).1.headline),
        );
    }
    assert_says(
        &words_of(Job::Fleet, &pinned("", &[])),
        "This run is pinned",
    );
    assert_says(
        &words_of(Job::Fleet, "before.load=fast&seeds=1"),
        "The pinned settings cannot be run.",
    );
}

#[test]
fn runs_with_different_bins_are_drawn_in_the_wider() {
    let both = chart(&pinned("seeds=1&duration=100&bin=2s", &[("bin", "5s")]));
    for (now, before) in both.series[0]
        .points
        .iter()
        .zip(&both.series[2].points)
        .skip(7)
    {
        assert_eq!(now.x, before.x);
        assert_near(before.mean, now.mean, 0.05);
    }
    assert_eq!(both.series[2].points.len(), 20);
}

#[test]
fn it_says_when_the_verdict_depends_on_the_kind_of_outage() {
    // In the reference, this fleet survives an outage that rejects calls, and not one that holds them.
    let words = words_of(Job::Margins, "seeds=2");
    assert_says(&words, "The verdict depends on what happened to calls");
    assert_says(&words, "If they were rejected at once, it recovers");
    assert_says(&words, "depends on the timeout of 1 s");
    let words = words_of(
        Job::Margins,
        "seeds=1&load=28&capacity=30&policy=mine&retries=0&timeout=5",
    );
    assert_says(&words, "It ends the same way whatever happened to calls");
    assert!(!words.contains("depends on"), "{words}");
}

#[test]
fn the_most_load_is_near_the_capacity_over_the_attempts_and_does_recover() {
    for (settings, tipping) in [
        ("capacity=300", 150.0),
        (
            "capacity=5000&load=4k&policy=mine&retries=3&down_for=1min",
            1250.0,
        ),
        ("capacity=300&load=50", 150.0),
    ] {
        let words = words_of(Job::Margins, &format!("seeds=2&{settings}"));
        let most = words
            .split_once("Most load: With ")
            .expect(&words)
            .1
            .split(' ')
            .next()
            .unwrap()
            .replace(',', "");
        assert!(
            (0.85 * tipping..tipping).contains(&most.parse::<f64>().unwrap()),
            "{words}"
        );
        let at_most = inputs(&format!("seeds=2&{settings}")).with([Edit::set("load", &most)]);
        assert_eq!(verdict_after(&at_most).0, Tone::Good, "{words}");
    }
}

#[test]
fn the_chart_marks_each_runs_own_capacity_and_outage() {
    let marks = chart("capacity=1000&down_for=2min&seeds=1&before.seeds=1").marks;
    let marks: Vec<(&str, f64)> = marks.iter().map(|mark| (&*mark.label, mark.to)).collect();
    assert_eq!(
        marks,
        [
            ("Outage now", 140.0),
            ("Capacity 1,000 now", 1000.0),
            ("", 20.0),
            ("Outage ended before", 30.0),
            ("Capacity 300 before", 300.0)
        ]
    );
}
