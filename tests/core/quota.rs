//! Workers that share a quota, against cases that arithmetic settles.

use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::{Block, Tone};
use proptest::prelude::*;
use proptest::sample::select;

use crate::fleet_advice::applied_rows;
use crate::fleet_verdicts::{verdict, verdict_after};
use crate::support::{
    any_policy_link, assert_near, assert_says, field, inputs, report_of, seeded, words_of,
};

/// Jobs done in a window, the percentages of calls wasted and of jobs that give up, and the fewest and most jobs of a worker.
fn figures(settings: &str) -> [f64; 5] {
    let figures = report_of(Job::Fleet, &format!("scenario=quota&seeds=1&{settings}"))
        .into_iter()
        .find_map(|block| match block {
            Block::Figures(figures) => Some(figures),
            _ => None,
        });
    let texts: Vec<String> = figures.unwrap().into_iter().map(|(_, text)| text).collect();
    let words = texts.iter().flat_map(|text| text.split(' '));
    let numbers: Vec<f64> = words
        .filter_map(|word| word.replace([',', '%'], "").parse().ok())
        .collect();
    numbers[..5].try_into().unwrap()
}

#[test]
fn demand_within_the_quota_is_all_met() {
    for limiter in ["window", "bucket"] {
        let settings = format!("clients=8&limiter={limiter}");
        let [done, wasted, gave_up, ..] = figures(&settings);
        assert_near(done, 8.0 * 60.0, 0.01);
        assert_eq!((wasted, gave_up), (0.0, 0.0));
        assert_eq!(verdict(&format!("scenario=quota&{settings}")).0, Tone::Good);
    }
}

#[test]
fn workers_that_never_wait_waste_all_their_spare_time() {
    // Of 50 × 60 s, the 600 jobs take 600 s. The other 2,400 s hold 48,000 refusals of 50 ms.
    for limiter in ["window", "bucket"] {
        for (retries, gives_up) in [("0", true), ("unlimited", false)] {
            let [done, wasted, gave_up, ..] = figures(&format!(
                "policy=mine&first=0&retries={retries}&obeys=no&limiter={limiter}"
            ));
            assert_eq!(done, 600.0);
            assert_near(wasted, 100.0 * 48_000.0 / 48_600.0, 0.001);
            assert_eq!(gave_up, if gives_up { wasted } else { 0.0 });
        }
    }
    // With a wait of 950 ms they hold 2,400.
    assert_near(
        figures("policy=mine&first=950ms&factor=1&retries=unlimited&obeys=no")[1],
        80.0,
        0.003,
    );
}

#[test]
fn a_worker_that_obeys_wastes_one_call_in_each_window() {
    for settings in ["obeys=yes", "policy=mine", "policy=mine&library=openai"] {
        let [done, wasted, gave_up, ..] = figures(settings);
        assert_eq!((done, gave_up), (600.0, 0.0), "{settings}");
        assert_near(wasted, 100.0 * 50.0 / 650.0, 0.01);
    }
    // Nothing is gained where no header comes, or the library has no use for it.
    assert_eq!(
        figures("obeys=yes&sends_retry_after=no"),
        figures("obeys=no")
    );
    assert_eq!(
        figures("policy=mine&library=p-retry"),
        figures("policy=mine&library=p-retry&obeys=no")
    );
}

#[test]
fn pacing_uses_the_whole_quota_evenly_with_no_waste() {
    for limiter in ["window", "bucket"] {
        for pacing in ["pace=5s", "shared_limit=600/min"] {
            let [done, wasted, _, fewest, most] = figures(&format!("{pacing}&limiter={limiter}"));
            assert_eq!((done, wasted), (600.0, 0.0));
            // 12 a minute, for 20 minutes.
            assert!(fewest >= 238.0 && most <= 242.0, "{fewest} {most}");
        }
    }
    assert_eq!(figures("pace=10s")[0], 300.0);
    assert_eq!(verdict("scenario=quota&pace=10s").0, Tone::Plain);
}

#[test]
fn it_says_that_no_backoff_helps_and_each_remedy_does_what_its_row_says() {
    let (tone, answer) = verdict("scenario=quota");
    assert_eq!(tone, Tone::Bad);
    assert_says(
        &answer.headline,
        "The demand is over the quota, and no backoff can help",
    );
    assert_says(
        &answer.detail,
        "50 workers could do 3,000 jobs a minute, and the quota allows 600.",
    );
    assert_says(
        &words_of(Job::Remedies, "scenario=quota"),
        "Pacing each worker to one call every 5 s does best",
    );
    let rows = applied_rows("scenario=quota");
    assert_eq!(rows.len(), 5);
    for (row, applied) in rows {
        let waste = if row[2] == "0%" {
            "no call gets a 429".into()
        } else {
            format!("{} of calls get a 429", row[2])
        };
        let headline = verdict_after(&applied).1.headline;
        assert_says(&headline, &format!("finish {} jobs a minute", row[1]));
        assert_says(&headline, &waste);
    }
}

#[test]
fn a_quota_needs_its_window_and_too_much_work_is_refused() {
    assert_says(
        &field(&inputs("scenario=quota&quota=600"), "quota")
            .error
            .unwrap()
            .to_string(),
        "Add its window",
    );
    let (tone, answer) = verdict("scenario=quota&quota=1000/d&policy=mine&first=0&obeys=no");
    assert_eq!(tone, Tone::Plain);
    assert_says(&answer.headline, "Cannot tell");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_policy_gets_more_than_the_quota_or_the_demand(
        policy in any_policy_link(6),
        workers in select(&[1, 4, 30][..]),
        settings in select(&["", "limiter=bucket", "sends_retry_after=no", "limiter=bucket&obeys=no&pace=2"][..]),
    ) {
        let [done, wasted, gave_up, fewest, most] = figures(&format!("{policy}&policy=mine&quota=30/10s&reject_time=0.5&clients={workers}&{settings}"));
        prop_assert!(done <= 1.01 * f64::from(30.min(10 * workers)) && gave_up <= wasted && fewest <= most);
    }
}

#[test]
fn the_pace_on_offer_keeps_to_a_quota_that_does_not_divide_evenly() {
    let rows = applied_rows("scenario=quota&clients=7&quota=100/min");
    let (row, _) = rows
        .iter()
        .find(|(row, _)| row[0].starts_with("Pacing"))
        .unwrap();
    // 14 calls a minute is one every 4.29 s, rounded up, and 7 × 60 / 4.29 is 97.9.
    assert_eq!(row[1..3], ["97.9", "0%"]);
}

#[test]
fn jobs_that_can_outlast_the_policys_timeout_are_not_green() {
    let (tone, answer) = verdict("scenario=quota&policy=mine&timeout=100ms&clients=5");
    assert_eq!(tone, Tone::Plain);
    assert_says(&answer.headline, "timeout of 100 ms");
}
