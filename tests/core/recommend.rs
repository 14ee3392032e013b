//! Recommendations, against the Deadline tab and a plain search over round values.

use backoff_planner::internals::catalog::LIBRARIES;
use backoff_planner::internals::forms::recommend::starting_points;
use backoff_planner::internals::forms::{Inputs, link};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::Tone;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{
    assert_says, buttons_of, inputs, json_of, longest_waits, plan, seeded, tone_of, words_of,
};

const CALL: &str = "latency=200ms&latency_p99=1s";

/// The link after each "Use this policy", the best first.
fn recommended(link: &str) -> Vec<String> {
    let before = inputs(link);
    let buttons = buttons_of(Job::Recommend, &before)
        .into_iter()
        .filter(|(label, _)| label == "Use this policy");
    buttons
        .map(|(_, edits)| link::write(&before.with(edits)).unwrap())
        .collect()
}

#[track_caller]
fn assert_meets_its_needs(link: &str) {
    let (document, typed) = (json_of(link), inputs(link));
    let number = |key: &str| typed.get(key).and_then(|text| text.parse::<f64>().ok());
    assert_ne!(document["deadline"]["fits"], false, "{link}");
    assert_ne!(document["deadline"]["attempts_unbounded"], true, "{link}");
    let outlasts = document["outage"]["p_outlasts_at_worst"].as_f64();
    assert!(outlasts.is_none_or(|chance| chance >= 0.99), "{link}");
    let failing = document["outcome"]["p_failure"].as_f64();
    assert!(
        number("failure_rate").is_none_or(|most| failing.unwrap() <= most * 1.001),
        "{link}"
    );
    assert!(
        number("most_attempts").is_none_or(|most| document["attempts"].as_f64().unwrap() <= most),
        "{link}"
    );
}

#[test]
fn a_deploy_fits_inside_a_callers_patience() {
    let all = recommended(&format!("{CALL}&deadline=10&outage=5"));
    assert!((2..=3).contains(&all.len()), "{all:?}");
    for link in &all {
        assert_eq!(
            [Job::Deadline, Job::Outage].map(|job| tone_of(job, &inputs(link))),
            [Tone::Good; 2],
            "{link}"
        );
        assert!(plan(link).policy.timeout >= Some(1.0), "{link}");
    }
    // No policy has both a short first wait and wide jitter here, so each is on offer.
    let first_waits: Vec<_> = all
        .iter()
        .map(|link| plan(link).schedule.rows[0].wait)
        .collect();
    assert!(first_waits[0].max <= 1.0 && first_waits[0].min < first_waits[0].max);
    assert!(first_waits[1].max >= 1.49 * first_waits[1].min);
}

#[test]
fn it_says_when_the_timeout_is_forced_under_the_p99() {
    // A wait of 5 s, an attempt of 1 s before it, and the typical 200 ms after it.
    let link = format!("{CALL}&deadline=6&outage=5");
    assert_says(
        &words_of(Job::Recommend, &link),
        "That timeout is under the p99",
    );
    assert_says(
        &words_of(Job::Recommend, &link),
        "With a deadline of 6.2 s, the policy can have a timeout that covers the p99",
    );
    assert_eq!(tone_of(Job::Recommend, &inputs(&link)), Tone::Plain);
}

#[test]
fn a_conflict_names_its_needs_and_the_least_change_to_each() {
    // The outage and two calls of 200 ms.
    let words = words_of(
        Job::Recommend,
        &format!("{CALL}&deadline=10&outage=30&most_attempts=9"),
    );
    for part in [
        "These needs conflict: a deadline of 10 s and an outage of 30 s.",
        "With a deadline of 31 s",
        "With an outage of 9.6 s",
    ] {
        assert_says(&words, part);
    }
    let words = words_of(
        Job::Recommend,
        "latency=1&error_rate=0.1&failure_rate=1 in 100000&most_attempts=3",
    );
    assert_says(&words, "With a limit of 5 attempts");
    assert_says(&words, "With a failure rate of 1 in 1,000,");
}

#[test]
fn three_days_in_sixteen_attempts_is_a_list_of_round_waits() {
    let waits = longest_waits(&plan(
        &recommended(&format!("{CALL}&outage=3d&most_attempts=16&waits_as=list"))[0],
    ));
    let is_round = |wait: &f64| {
        [1.0, 60.0, 3600.0, 86_400.0]
            .iter()
            .any(|unit| wait % unit == 0.0 && wait / unit <= 30.0)
    };
    assert!(
        waits.len() <= 15 && waits.is_sorted() && waits.iter().all(is_round),
        "{waits:?}"
    );
    assert!(
        (1.0..1.02).contains(&(waits.iter().sum::<f64>() / 259_200.0)),
        "{waits:?}"
    );
}

#[test]
fn every_starting_point_gives_a_green_recommendation_and_keeps_the_users_call() {
    for (name, edits) in starting_points(&Inputs::default()) {
        assert_eq!(
            tone_of(Job::Recommend, &Inputs::default().with(edits)),
            Tone::Good,
            "{name}"
        );
    }
    let own = inputs("latency=33ms");
    assert!(
        starting_points(&own)
            .into_iter()
            .all(|(_, edits)| own.with(edits).get("latency") == Some("33ms"))
    );
}

#[test]
fn each_library_gets_its_own_settings_or_a_reason() {
    let mut own = 0;
    for library in LIBRARIES {
        let picked = format!("library={}", library.about.id);
        let all = recommended(&format!(
            "{picked}&{CALL}&deadline=120&outage=10&failure_rate=0.001"
        ));
        all.iter().for_each(|link| assert_meets_its_needs(link));
        own += usize::from(all[0].starts_with(&picked));
    }
    assert!(own >= 75, "{own}");
    let words = words_of(
        Job::Recommend,
        &format!("library=openai&{CALL}&outage=1h&most_attempts=10"),
    );
    assert_says(
        &words,
        "It has no option for the first delay, the growth or the cap",
    );
    assert_says(
        &words_of(
            Job::Recommend,
            &format!("library=tenacity&{CALL}&outage=30"),
        ),
        "@tenacity.retry(",
    );
}

#[test]
fn a_library_gets_the_best_of_its_styles() {
    let best = |library: &str, needs: &str| {
        recommended(&format!("library={library}&{CALL}&{needs}")).remove(0)
    };
    for library in ["ky", "istio", "p-retry", "reqwest-retry", "tenacity"] {
        let link = best(library, "deadline=60&outage=15");
        let rows = plan(&link).schedule.rows;
        assert_eq!(tone_of(Job::Outage, &inputs(&link)), Tone::Good, "{link}");
        // The only jitter of these two that grows with the waits is full, which leaves little room here.
        let has_jitter = rows.iter().all(|row| row.wait.max >= 1.45 * row.wait.min);
        assert!(
            has_jitter || ["ky", "tenacity"].contains(&library),
            "{link}"
        );
        assert!(rows[1].delay > rows[0].delay, "{link}");
    }
    assert_says(
        &words_of(Job::Recommend, &format!("{CALL}&deadline=2")),
        "Alternative 1: 1 retry",
    );
}

#[test]
fn a_reason_names_what_is_really_in_the_way() {
    let cases = [
        ("deadline=10&retry_after=30", "None, since the Retry-After"),
        (
            "deadline=10&retry_after=30&failure_rate=0.0001",
            "wait out the Retry-After of 30 s",
        ),
        ("error_rate=1&failure_rate=0.01", "no number of attempts"),
        (
            "library=k8s-crashloop&outage=1h",
            "goes on until a call succeeds",
        ),
        ("library=sns", "the service may add its own"),
        (
            "library=svix&outage=1h&most_attempts=5",
            "8 attempts, Svix meets every need",
        ),
        // Only the route's timeout is sure to end the last attempt.
        (
            "library=envoy&outage=10&deadline=33",
            "with a worst case of 33 s",
        ),
        (
            "library=grpc&failure_rate=2e-9&error_rate=0.001&o.maxAttempts=5",
            "Keep your settings",
        ),
    ];
    for (link, reason) in cases {
        assert_says(&words_of(Job::Recommend, &format!("{CALL}&{link}")), reason);
    }
}

#[test]
fn a_limit_that_cuts_off_keeps_the_deadline_so_the_timeout_can_cover_the_p99() {
    for needs in [
        "library=envoy&outage=10&deadline=30",
        "library=grpc&deadline=10&failure_rate=0.000001",
        "library=grpc&deadline=8&outage=5",
        "deadline=3&failure_rate=0.00001",
        "deadline=1.5&error_rate=0.3&failure_rate=0.01",
        "deadline=2&retry_after=30&retry_after_share=0.01&error_rate=0.05&failure_rate=0.01",
        "library=failsafe&deadline=7&outage=5&error_rate=0.1&failure_rate=0.001",
        "deadline=3&error_rate=0.3&failure_rate=0.001",
    ] {
        let link = recommended(&format!("{needs}&{CALL}")).remove(0);
        assert_eq!(inputs(&link).get("library"), inputs(needs).get("library"));
        assert_meets_its_needs(&link);
        assert_eq!(tone_of(Job::Deadline, &inputs(&link)), Tone::Good, "{link}");
        assert!(plan(&link).policy.timeout >= Some(1.0), "{link}");
    }
}

#[test]
fn a_recommendation_once_used_is_not_called_out_of_reach() {
    let link = recommended(&format!("library=envoy&{CALL}&deadline=7&outage=5")).remove(0);
    assert!(plan(&link).policy.timeout >= Some(1.0), "{link}");
    assert_eq!(tone_of(Job::Recommend, &inputs(&link)), Tone::Good);
}

#[test]
fn a_reason_or_a_trade_claims_no_more_than_is_so() {
    for (link, claim) in [
        // Its delays are 0.5, 1, 1.5 and 2 s.
        (
            &*format!("{CALL}&library=polly&deadline=7&outage=5&error_rate=0.1&failure_rate=0.001"),
            "The delay doubles",
        ),
        // A fourth attempt cannot end in time.
        (
            "latency=0.5&deadline=1.8&error_rate=0.2&failure_rate=0.01",
            "fewer requests that fail",
        ),
        (
            &format!("{CALL}&library=grpc&deadline=7&outage=5&retry_after=2"),
            "gives up at a Retry-After",
        ),
    ] {
        let words = words_of(Job::Recommend, link);
        assert!(!words.contains(claim), "{words}");
    }
}

#[test]
fn a_limit_that_cuts_off_ends_a_conflict() {
    for picked in ["", "library=envoy&"] {
        let link = recommended(&format!("{picked}{CALL}&deadline=2&failure_rate=0.0001")).remove(0);
        assert!(link.starts_with(picked), "{link}");
        assert_meets_its_needs(&link);
    }
}

#[test]
fn a_conflict_is_called_certain_only_where_arithmetic_proves_it() {
    for (needs, opening) in [
        ("deadline=10&outage=11", "These needs conflict: "),
        (
            "error_rate=0.1&failure_rate=0.0001&most_attempts=3",
            "These needs conflict: ",
        ),
        ("deadline=5.3&outage=5", "in every policy that was tried"),
        (
            "deadline=2&failure_rate=0.000001",
            "in every policy that was tried",
        ),
    ] {
        assert_says(
            &words_of(Job::Recommend, &format!("{CALL}&{needs}")),
            opening,
        );
    }
}

#[test]
fn a_timeout_is_under_the_p99_only_if_no_plain_policy_with_a_limit_covers_it() {
    let mut covered = 0;
    for deadline in [1.5, 2.5, 3.0, 4.0, 7.5] {
        for (outage, rate) in [
            (0.0, 1e-3),
            (0.0, 1e-5),
            (0.0, 1e-7),
            (1.0, 1e-2),
            (2.0, 1e-4),
            (5.0, 1e-3),
        ] {
            let outage_text = if outage > 0.0 {
                format!("&outage={outage}")
            } else {
                String::new()
            };
            let needs = format!("{CALL}&deadline={deadline}&failure_rate={rate}{outage_text}");
            // Equal waits and a timeout of the p99, with the typical time left after the outage.
            let works = |wait: f64| {
                let policy = format!(
                    "first={wait}&factor=1&retries=30&timeout=1&time_limit={deadline}&on_time_limit=interrupt"
                );
                30.0 * wait >= outage
                    && outage + 1.0 + wait + 0.2 <= deadline
                    && json_of(&format!("{policy}&{needs}"))["outcome"]["p_failure"]
                        .as_f64()
                        .unwrap()
                        <= 0.95 * rate
            };
            if [0.001, 0.1, 0.2, 0.5].into_iter().any(works) {
                let link = recommended(&needs).remove(0);
                assert_meets_its_needs(&link);
                assert!(plan(&link).policy.timeout >= Some(1.0), "{link}");
                covered += 1;
            }
        }
    }
    assert!(covered >= 12, "{covered}");
}

#[test]
fn longer_waits_are_preferred_to_hundreds_of_retries() {
    let link = recommended(&format!("library=activejob&{CALL}&outage=10min")).remove(0);
    assert_meets_its_needs(&link);
    assert!(plan(&link).policy.retries <= Some(50), "{link}");
}

#[test]
fn an_alternative_that_gains_nothing_is_left_out() {
    assert_eq!(
        recommended(&format!("{CALL}&error_rate=1&deadline=10")).len(),
        1
    );
}

/// The fewest retries of a plain policy that is certain to meet the needs. With `is_choosy` it must
/// double, have ±20% of jitter, and keep its first wait and timeout to the p99.
fn plain_search(
    latency: f64,
    p99: f64,
    error_rate: f64,
    [deadline, outage, rate]: [Option<f64>; 3],
    is_choosy: bool,
) -> Option<u32> {
    let round: Vec<f64> = [0.001, 0.01, 0.1, 1.0, 10.0]
        .into_iter()
        .flat_map(|unit| [unit, 2.0 * unit, 5.0 * unit])
        .collect();
    let cut_off = |timeout: f64| {
        libm::erfc((timeout / latency).ln() / (p99 / latency).ln() * 2.326348 / 2_f64.sqrt()) / 2.0
    };
    let (jitter, factors, shortest): (f64, &[f64], f64) = if is_choosy {
        (0.2, &[2.0], p99)
    } else {
        (0.0, &[1.0, 2.0, 4.0], latency)
    };
    (0..=25).find(|&retries| {
        let firsts = round
            .iter()
            .filter(|&first| !is_choosy || first * 1.2 <= p99);
        let mut totals = firsts.flat_map(|first| {
            factors.iter().map(move |factor| {
                (0..retries)
                    .map(|n| first * factor.powi(n as i32))
                    .sum::<f64>()
            })
        });
        totals.any(|total| {
            outage.is_none_or(|outage| total * (1.0 - jitter) >= outage)
                && round
                    .iter()
                    .filter(|&&timeout| (shortest..=10.0 * p99).contains(&timeout))
                    .any(|&timeout| {
                        let failing = 1.0 - (1.0 - error_rate) * (1.0 - cut_off(timeout));
                        deadline.is_none_or(|deadline| {
                            total * (1.0 + jitter) + f64::from(retries + 1) * timeout <= deadline
                        }) && rate.is_none_or(|rate| failing.powi(retries as i32 + 1) <= rate)
                    })
        })
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_recommendation_meets_its_needs_and_no_plain_search_does_better(
        latency in select(&[0.02, 0.2, 1.0, 6.0][..]),
        tail in select(&[2.0, 5.0, 20.0][..]),
        error_rate in select(&[0.001, 0.02, 0.3][..]),
        deadline in prop::option::weighted(0.8, select(&[0.5, 3.0, 10.0, 29.0, 300.0][..])),
        outage in prop::option::of(select(&[1.0, 5.0, 20.0, 120.0][..])),
        rate in prop::option::of(select(&[0.01, 1e-4, 1e-7][..])),
    ) {
        let p99 = latency * tail;
        let text = |value: Option<f64>| value.map_or(String::new(), |value| value.to_string());
        let link = format!(
            "latency={latency}&latency_p99={p99}&error_rate={error_rate}&deadline={}&outage={}&failure_rate={}",
            text(deadline), text(outage), text(rate)
        );
        let search = |is_choosy: bool| plain_search(latency, p99, error_rate, [deadline, outage, rate], is_choosy);
        let all = recommended(&link);
        all.iter().for_each(|link| assert_meets_its_needs(link));
        let Some(best) = all.first().map(|link| plan(link)) else {
            prop_assert_eq!(search(false), None);
            let is_only_conflict = !words_of(Job::Recommend, &link).contains("other needs conflict too");
            for (label, edits) in buttons_of(Job::Recommend, &inputs(&link)).into_iter().filter(|_| is_only_conflict) {
                prop_assert!(!recommended(&link::write(&inputs(&link).with(edits)).unwrap()).is_empty(), "{}", label);
            }
            return Ok(());
        };
        if let Some(fewest) = search(true) {
            prop_assert!(best.policy.retries <= Some(fewest.max(1)) && best.policy.timeout >= Some(p99), "{}", all[0]);
            if let Some(first) = best.schedule.rows.first() {
                prop_assert!(first.wait.max <= p99 + 1e-9 && first.wait.max >= 1.49 * first.wait.min && best.policy.curve.factor() == 2.0, "{}", all[0]);
            }
        }
    }
}

#[test]
fn a_conflict_says_when_only_timeouts_cause_it_and_whose_remedy_it_offers() {
    for (link, says) in [
        // 0.1³ is 0.001 exactly.
        (
            "latency=200ms&latency_p99=1s&error_rate=0.1&failure_rate=0.001&most_attempts=3",
            "only just reach that rate",
        ),
        (
            "latency=1s&latency_p99=5s&deadline=10s&outage=20s&library=tenacity",
            "a generic policy can have a timeout that covers the p99",
        ),
    ] {
        assert_says(&words_of(Job::Recommend, link), says);
    }
}
