//! What the topics share. A case is written as the link that a user would open.

use backoff_planner::internals::forms::generic::LIMIT_RULES;
use backoff_planner::internals::forms::{self, Edit, Field, Inputs, Reading, link};
use backoff_planner::internals::job::{Job, Reply, Request};
use backoff_planner::internals::report::{Block, Tone};
use backoff_planner::internals::schedule::Plan;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

pub fn inputs(fragment: &str) -> Inputs {
    let opened = link::open(fragment);
    assert_eq!(opened.problems, [""; 0], "{fragment}");
    opened.inputs
}

pub fn plan(fragment: &str) -> Plan {
    Plan::read(&inputs(fragment)).unwrap_or_else(|why| panic!("{fragment}: {why:?}"))
}

pub fn field(inputs: &Inputs, key: &str) -> Field {
    let mut fields = forms::setup::fields(inputs).into_iter();
    fields
        .find(|field| field.key == key)
        .unwrap_or_else(|| panic!("no field {key}"))
}

pub fn longest_waits(plan: &Plan) -> Vec<f64> {
    plan.schedule.rows.iter().map(|row| row.wait.max).collect()
}

pub fn reference(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, relative: f64) {
    let is_near = (actual - expected).abs() <= relative * expected.abs();
    assert!(is_near, "{actual} is not within {relative} of {expected}");
}

#[track_caller]
pub fn assert_all_near(actual: &[f64], expected: &[f64]) {
    assert_eq!(
        actual.len(),
        expected.len(),
        "{actual:?} against {expected:?}"
    );
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_near(actual, expected, 1e-12);
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Links to generic policies of every shape, with up to `most_retries`.
pub fn any_policy_link(most_retries: u32) -> impl Strategy<Value = String> {
    let pick = |options: &'static [&'static str]| prop::sample::select(options);
    (
        pick(&["0", "1ms", "0.1", "0.35", "1", "7", "2h"]),
        pick(&["0.5", "1", "1.1", "1.5", "2", "3", "50"]),
        pick(&["", "50ms", "1", "30", "60", "1d"]),
        0..=most_retries,
        pick(&[
            "none", "full", "equal", "decorrelated", "plus-minus&spread=25%25", "added&added=2",
            "range&low=1&high=2",
        ]),
        pick(&["", "", "&growth=constant", "&growth=linear", "&growth=polynomial"]),
        pick(&["", "&cap_at=after", "&cap_at=both"]),
        pick(&["", "", "&immediate=yes", "&immediate=instead"]),
        pick(&["", "", "&retry_after=3", "&retry_after=3&on_retry_after=replace"]),
    )
        .prop_map(|(first, factor, cap, retries, jitter, growth, cap_at, immediate, retry_after)| {
            format!("first={first}&factor={factor}&cap={cap}&retries={retries}&jitter={jitter}{growth}{cap_at}{immediate}{retry_after}")
        })
}

/// Links to generic policies under every rule for a time limit, with an attempt timeout.
pub fn any_limited_link(most_retries: u32) -> impl Strategy<Value = String> {
    let pick = |options: &'static [&'static str]| prop::sample::select(options);
    (
        pick(&["0.3", "1", "2", "7"]),
        pick(&["0.5", "1", "1.5", "2", "3"]),
        pick(&["", "5", "20"]),
        0..=most_retries,
        pick(&["none", "none", "full", "equal", "decorrelated", "added&added=2"]),
        pick(&["", "", "&cap_at=after", "&immediate=yes", "&floor=1.5", "&retry_after=3"]),
        prop::sample::select(LIMIT_RULES.map(|rule| rule.0).to_vec()),
        pick(&["0.93", "4.17", "10.31", "30.77", "65.19"]),
        pick(&["0.5", "2", "9", "30"]),
    )
        .prop_map(|(first, factor, cap, retries, jitter, more, rule, limit, timeout)| {
            format!("first={first}&factor={factor}&cap={cap}&retries={retries}&jitter={jitter}{more}&time_limit={limit}&on_time_limit={rule}&timeout={timeout}")
        })
        .prop_filter("its waits overflow", |link| Plan::read(&inputs(link)).is_ok())
}

/// The tone of a report's first answer.
pub fn tone_of(job: Job, inputs: &Inputs) -> Tone {
    let tone = |block: Block| match block {
        Block::Answer(tone, _) => Some(tone),
        _ => None,
    };
    report_on(job, inputs).into_iter().find_map(tone).unwrap()
}

/// The label and edits of each button in a report.
pub fn buttons_of(job: Job, inputs: &Inputs) -> Vec<(String, Vec<Edit>)> {
    let button = |block: Block| match block {
        Block::Action(label, edits) | Block::Offer(_, label, edits) => Some((label, edits)),
        _ => None,
    };
    report_on(job, inputs)
        .into_iter()
        .filter_map(button)
        .collect()
}

/// The JSON download of a link.
pub fn json_of(fragment: &str) -> Value {
    serde_json::from_str(&file_of(Job::Json, fragment)).unwrap()
}

/// Every sentence and figure of a report, a line each.
pub fn words_of(job: Job, fragment: &str) -> String {
    let line = |block: &Block| match block {
        Block::Answer(_, answer) | Block::Offer(answer, ..) => {
            format!("{} {}", answer.headline, answer.detail)
        }
        Block::Note(text) => text.clone(),
        Block::Figures(figures) | Block::Reasons(figures) => {
            let lines: Vec<String> = figures
                .iter()
                .map(|(label, value)| format!("{label}: {value}"))
                .collect();
            lines.join("\n")
        }
        Block::Table(_, rows) | Block::Choices(_, rows, _) => rows
            .iter()
            .map(|row| row.join(" | "))
            .collect::<Vec<_>>()
            .join("\n"),
        Block::Code(code) => code.clone(),
        _ => String::new(),
    };
    report_of(job, fragment)
        .iter()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn report_of(job: Job, fragment: &str) -> Vec<Block> {
    report_on(job, &inputs(fragment))
}

pub fn report_on(job: Job, inputs: &Inputs) -> Vec<Block> {
    let inputs = inputs.clone();
    let request = Request { job, inputs };
    match request.run(&mut |_| {}) {
        Reply::Report(blocks) => blocks,
        other => panic!("{request:?}: {other:?}"),
    }
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "“{part}” is not in:\n{text}");
}

/// The inputs of a link after a click on the first button with this label in a report.
pub fn after_clicking(label: &str, job: Job, fragment: &str) -> Inputs {
    let inputs = inputs(fragment);
    let buttons = buttons_of(job, &inputs);
    let button = buttons.iter().find(|(own, _)| own == label);
    inputs.with(
        button
            .unwrap_or_else(|| panic!("no button {label} in {buttons:?}"))
            .1
            .clone(),
    )
}

pub fn file_of(job: Job, fragment: &str) -> String {
    match (Request {
        job,
        inputs: inputs(fragment),
    })
    .run(&mut |_| {})
    {
        Reply::File(text) => text,
        other => panic!("{fragment}: {other:?}"),
    }
}

/// What the picked library warns of, as one text.
pub fn warnings_of(fragment: &str) -> String {
    let warnings = Reading::of(&inputs(fragment), forms::policy::read).warnings;
    let sentences: Vec<&str> = warnings.iter().map(|warning| &*warning.what).collect();
    sentences.join(" ")
}
