//! The simulator's laws, and what the Fleet tab says.

use backoff_planner::internals::fleet::{Limit, Outcome, Setup, run};
use backoff_planner::internals::forms::fleet::{Model, read};
use backoff_planner::internals::forms::setup::with_own_policy;
use backoff_planner::internals::forms::{Reading, link};
use backoff_planner::internals::job::{Job, Reply, Request};
use backoff_planner::internals::report::Progress;
use backoff_planner::internals::report::{Block, Tone, fleet::report};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{
    any_policy_link, assert_says, field, file_of, inputs, plan, seeded, words_of,
};

pub fn setup(link: &str) -> Setup {
    match Reading::of(&inputs(link), |form| with_own_policy(form, read))
        .accepted()
        .expect(link)
        .model
    {
        Model::Queue(setup) => *setup,
        _ => panic!("{link} has no queue"),
    }
}

pub fn outcome(link: &str) -> Outcome {
    run(&setup(link), 1, &mut |_| {})
}

#[test]
fn a_verdict_follows_from_the_runs() {
    let cases = [
        (
            "",
            "Never recovers: 560 attempts a second against a capacity of 300. This is the scenario’s example policy, not yours",
        ),
        ("load=100", "Recovers after about 1"),
        ("capacity=1000/s", "It recovered in 5 of 5 runs"),
        (
            "guard=bucket&ratio=5%25&duration=200",
            "Too short to tell: after 3 min 20 s it is still working off its backlog.",
        ),
        ("down_for=1&duration=100&seeds=10", "On a knife edge"),
        (
            "down_for=&load=400&duration=60",
            "Cannot keep up: 800 attempts a second against a capacity of 300.",
        ),
        (
            "scenario=waves",
            "Every one of 1,000 clients succeeds, the last after about 31 s.",
        ),
        (
            "scenario=waves",
            "They send 6,000 attempts, with up to 1,000 retries in 100 ms.",
        ),
        (
            "scenario=budget",
            "A 10% budget, earned per request: 1.1× the load",
        ),
        ("scenario=breaker", "of instances trip"),
        (
            "scenario=contention",
            "With 100 clients, “Full” makes the fewest calls",
        ),
        (
            "scenario=contention&clients=10&trials=1000",
            "“Decorrelated” makes the fewest calls",
        ),
        (
            "scenario=contention&policy=mine&library=tenacity",
            "no strategy makes fewer calls than another",
        ),
        (
            "scenario=contention&policy=mine&first=10ms&cap=2&jitter=full",
            "“Full” and “Yours, as it is” tie for the fewest calls",
        ),
        (
            "scenario=contention&clients=1",
            "no strategy makes fewer calls than another: each makes about 1.",
        ),
        (
            "scenario=reconnect",
            "a cut-off that fails every client’s first attempt",
        ),
        (
            "scenario=reconnect&policy=mine&library=ky",
            "This is your policy.",
        ),
    ];
    for (link, sentence) in cases {
        assert_says(&words_of(Job::Fleet, link), sentence);
    }
}

#[test]
fn a_timeout_ends_the_request_if_the_policy_does_not_retry_it() {
    let without_retried_timeouts = |link: &str| {
        let mut case = Reading::of(&inputs(link), |form| with_own_policy(form, read))
            .accepted()
            .unwrap();
        let Model::Queue(setup) = &mut case.model else {
            panic!("{link}");
        };
        (
            case.policy.retries_timeouts,
            setup.layers[0].policy.retries_timeouts,
        ) = (false, false);
        (run(setup, 1, &mut |_| {}), case)
    };
    let burst = "scenario=waves&policy=mine&down_for=20s";
    for timeout in ["timeout=10s", "client_timeout=10s"] {
        let link = format!("{burst}&{timeout}&down_mode=lose");
        let (lost, case) = without_retried_timeouts(&link);
        assert_eq!((lost.attempts, lost.successes), (1000, 0), "{link}");
        let blocks = report(&case, &inputs(&link), &mut Progress::new(&mut |_| {}));
        let Block::Answer(Tone::Bad, answer) = &blocks[0] else {
            panic!("{:?}", blocks[0]);
        };
        assert_says(
            &answer.headline,
            "0 of 1,000 clients succeed, and 1,000 give up at a timeout",
        );
        assert_says(&answer.detail, "does not retry a call that times out");
        // The generic policy that jitter is tried on does retry them, which must not pass for jitter's work.
        assert_says(&answer.detail, "Full jitter, and retrying timeouts:");

        // Refusals are still retried: after 1, 3, 7, 15 and 31 s.
        let (refused, _) = without_retried_timeouts(&format!("{burst}&{timeout}&down_mode=reject"));
        assert_eq!((refused.attempts, refused.successes), (6000, 1000));
    }
}

#[test]
fn the_timeline_counts_each_bin() {
    // Three clients fail at 0 and 1 s, and succeed at 3 s, a second apart.
    let csv = file_of(
        Job::Timeline,
        "scenario=waves&clients=3&down_for=2&duration=7&bin=1&capacity=1",
    );
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(
        lines,
        [
            "time_s,requests,attempts,successes,queue",
            "0,3,3,0,0",
            "1,0,3,0,0",
            "2,0,0,0,0",
            "3,0,3,0,2",
            "4,0,0,1,1",
            "5,0,0,1,0",
            "6,0,0,1,0"
        ]
    );
}

#[test]
fn the_first_seed_is_drawn_before_the_others_are_run() {
    let mut replies = Vec::new();
    Request {
        job: Job::Fleet,
        inputs: inputs("duration=50"),
    }
    .run(&mut |reply| replies.push(reply));
    let draft = replies
        .iter()
        .position(|reply| matches!(reply, Reply::Draft(_)))
        .unwrap();
    assert_eq!(
        (&replies[draft - 1], replies.last()),
        (&Reply::Progress(0.2), Some(&Reply::Progress(1.0)))
    );
}

#[test]
fn too_much_work_is_refused_or_stopped_and_marked() {
    assert_says(
        &field(&inputs("load=1e6&simulate=all"), "load")
            .error
            .unwrap()
            .to_string(),
        "over 20 million requests",
    );
    // A bare @retry never waits, so the clock never reaches the outage's end.
    let spinning = "scenario=metastable&down_mode=reject&load=1&policy=mine&library=tenacity";
    assert_says(
        &words_of(Job::Fleet, spinning),
        "Cannot tell: clients are refused at once and retry at once",
    );
    let layered = inputs("scenario=reconnect&clients=2000000&depth=6&instances=100000&guard=share");
    assert_says(
        &field(&layered, "clients").error.unwrap().to_string(),
        "over the limit of 2 million",
    );
    // Inside that limit, but each of 600,000 guards keeps a window.
    let guarded =
        "scenario=reconnect&clients=333333&depth=6&instances=100000&guard=share&down_mode=hold";
    let stopped = outcome(guarded);
    assert_eq!(stopped.stop.map(|stop| stop.limit), Some(Limit::Memory));
    assert!(stopped.requests < 333_333, "{}", stopped.requests);
}

#[test]
fn another_scenario_starts_from_its_own_settings() {
    let edited = inputs("load=5&policy=mine&retries=1");
    let link = link::write(&edited.with(field(&edited, "scenario").edits_for("budget"))).unwrap();
    assert!(
        link.ends_with("&retries=1&jitter=none&scenario=budget&policy=mine"),
        "{link}"
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_request_is_accounted_for_and_successes_stay_within_capacity(
        policy in any_policy_link(4),
        arrivals in select(&["arrivals=burst&clients=300", "load=40", "load=150"][..]),
        guard in select(&["none", "bucket", "success-bucket", "share", "retry-breaker", "breaker"][..]),
        server in select(&["queue=0", "queue=20&order=lifo", "drop=hopeless", "drop=expired&failure=0.3", "depth=2", "life=3&instances=4"][..]),
        mode in select(&["reject", "lose", "hold"][..]),
    ) {
        let link = format!("{policy}&policy=mine&{arrivals}&guard={guard}&{server}&down_mode={mode}&capacity=50&down_at=2&down_for=3&duration=20&bin=1");
        let outcome = outcome(&link);
        prop_assert_eq!(outcome.requests, outcome.successes + outcome.gave_up + outcome.unfinished);
        let bins = &outcome.timeline.bins;
        prop_assert_eq!(bins.iter().map(|bin| u64::from(bin.attempts)).sum::<u64>(), outcome.attempts);
        prop_assert!(bins.iter().all(|bin| bin.successes <= 50));
        prop_assert_eq!(&outcome, &self::outcome(&link));
    }

    #[test]
    fn one_client_alone_waits_within_the_schedule(policy in any_policy_link(10), seed: u64) {
        let rows = plan(&policy).schedule.rows;
        for row in rows.iter().filter(|row| row.total.min > 0.0 && row.total.max < 1e8) {
            // It succeeds at its first retry after the outage, if that is one that it is sure to make.
            let link = format!("{policy}&policy=mine&scenario=waves&clients=1&down_for={:e}&duration=2e9", row.total.min * 0.999);
            let time = run(&setup(&link), seed, &mut |_| {}).last_success.unwrap();
            let fits = |row: &backoff_planner::internals::schedule::Row| row.total.min * (1.0 - 1e-9) <= time && time <= row.total.max * (1.0 + 1e-9);
            prop_assert!(rows[..row.retry as usize].iter().any(fits), "{link}: {time}");
        }
    }
}
