use backoff_planner::internals::analysis::layers::{Budget, Stack};
use backoff_planner::internals::job::Job;
use backoff_planner::internals::policy::Policy;

use crate::fleet::outcome;
use crate::support::{assert_near, assert_says, field, inputs, reference, words_of};

#[test]
fn the_nested_questions_are_answered() {
    let cases = reference("questions.json");
    let nested: Vec<_> = cases
        .iter()
        .filter(|case| case["kind"] == "nested")
        .collect();
    assert_eq!(nested.len(), 3);
    for case in nested {
        let layers = case["input"]["layers"].as_array().unwrap();
        let count = |(index, layer): (usize, &serde_json::Value)| {
            let (noun, count) = layer.as_object().unwrap().iter().next().unwrap();
            format!("&l{index}.calls={count} {noun}")
        };
        let link = format!(
            "layers={}{}",
            layers.len(),
            (1..).zip(layers).map(count).collect::<String>()
        );
        for (name, count) in case["expected"].as_object().unwrap() {
            let (link, words) = match name.as_str() {
                "requests" => (link.clone(), format!("can send {count} requests")),
                "without_inner_layer" => (link.clone(), format!("Only at layer 1 | {count} |")),
                _ => (
                    link.replace("5 retries", "5 attempts"),
                    format!("can send {count} requests"),
                ),
            };
            assert_says(&words_of(Job::Layers, &link), &words);
        }
    }
}

#[test]
fn the_answer_has_the_most_the_expected_and_the_worst_time() {
    // Each layer waits 1 + 2 + 4 s around four attempts: 7, 35 and 147 s.
    let words = words_of(Job::Layers, "attempts=4");
    assert_says(
        &words,
        "One user action can send 64 requests to the bottom. That is 4 × 4 × 4 attempts. If 50% of them fail, it sends 2 on average. The user’s wait is unbounded, since no attempt has a timeout. The waits alone take up to 2 min 27 s.",
    );
    assert_says(&words, "Only at layer 3 | 4 | 1.88 | 93.8% | 7 s");
    assert_says(&words, "Within a 10% budget at each | 1.33 | 1.33 | 66.6%");

    assert_says(
        &words_of(
            Job::Layers,
            "layers=2&l1.library=generic&l1.retries=1&l2.library=openai",
        ),
        "2 × 3 attempts",
    );
    assert_says(
        &words_of(Job::Layers, "l2.library=temporal"),
        "layer 2 has no limit on attempts",
    );
}

#[test]
fn a_caller_that_gives_up_too_soon_is_named() {
    // Layer 2 takes 4 × 2 + 7 s.
    let words = words_of(
        Job::Layers,
        "attempts=4&layers=2&l1.timeout=10&l2.timeout=2",
    );
    assert_says(
        &words,
        "Layer 1 gives up before layer 2 can finish. It can take 15 s, and gets 10 s.",
    );
    assert_says(&words, "The user waits up to 47 s.");
    assert!(
        !words_of(
            Job::Layers,
            "attempts=4&layers=2&l1.timeout=15&l2.timeout=2"
        )
        .contains("gives up before")
    );
}

#[test]
fn the_arithmetic_agrees_with_the_simulator() {
    for (failure, budget) in [
        (1.0, None),
        (0.9, None),
        (0.4, None),
        (1.0, Some(0.1)),
        (0.6, Some(0.1)),
    ] {
        let load = Stack(vec![Policy::constant(0.01).retrying(2).into(); 3])
            .with_budgets(budget.map(Budget::PerRequest))
            .load(failure);
        let guard = budget.map_or("none", |_| "bucket");
        let simulated = outcome(&format!(
            "scenario=budget&depth=3&failure={failure}&guard={guard}&change_at=30&load_after=0&duration=60"
        ));
        assert_near(simulated.attempts_per_request(), load.requests, 0.02);
        assert_near(simulated.success_share(), load.success, 0.02);
    }
}

#[test]
fn a_layer_keeps_its_time_limit() {
    // Layer 2 would take 7 s, but is cut off at 5 s whether or not layer 1 retries.
    let link = "attempts=4&layers=2&l1.library=generic&l1.time_limit=5&l1.on_time_limit=interrupt";
    assert_says(
        &words_of(Job::Layers, link),
        "Only at layer 2 | 4 | at least 1.88 | cannot tell: retries come too late | 5 s | 5 s",
    );

    // Short draws leave room for any number of attempts, but it does give up.
    let link = "layers=1&l1.library=generic&l1.jitter=full&l1.time_limit=5";
    for ending in [
        "l1.retries=unlimited",
        "l1.retries=2&l1.on_time_limit=and-count",
    ] {
        let words = words_of(Job::Layers, &format!("{link}&{ending}"));
        assert_says(
            &words,
            "At every layer | no limit | at most 2 | cannot tell: time cuts retries short",
        );
    }
}

#[test]
fn a_figure_that_is_only_a_bound_says_so() {
    for (link, words) in [
        // Only two rounds of the layer below fit in 10 s, which make 5.7 requests and not 8.15.
        (
            "layers=2&l1.library=generic&l1.time_limit=10&l2.calls=4&bottom_failure=0.9",
            "| at most 8.15 | cannot tell",
        ),
        // A bucket of one token is often empty.
        (
            "layers=1&l1.calls=3&l1.guard=bucket&l1.tokens=1&bottom_failure=0.1",
            "| at most 1.1 | 99% at best |",
        ),
        // Successes pay for the most retries where a sixth of attempts fail: 1 / (1 − 0.2 × 5/6).
        (
            "layers=1&l1.calls=9&l1.guard=success-bucket&l1.ratio=0.2",
            "At every layer | 1.2 | at most 1.11 |",
        ),
    ] {
        assert_says(&words_of(Job::Layers, link), words);
    }
}

#[test]
fn a_count_that_means_no_limit_is_not_taken_for_the_policys_own() {
    for text in ["unlimited", "∞", "-1", "forever", "none"] {
        let message = field(&inputs(&format!("view=layers&l1.calls={text}")), "l1.calls").message();
        assert_says(
            &message,
            "For no limit, make this layer’s policy a generic one",
        );
    }
}

#[test]
fn a_mean_that_timeouts_change_both_ways_is_given_only_as_a_bound() {
    // ky gives up at its timeout of 10 s, so the layer below makes its 6 attempts just once.
    let words = words_of(
        Job::Layers,
        "layers=2&l1.library=ky&l2.calls=6&bottom_failure=0.9",
    );
    assert_says(&words, "it sends at most 18 on average");
}

#[test]
fn a_timeout_that_a_reply_can_outlast_is_named_only_where_the_user_can_wait_longer() {
    let words = |top: &str| {
        words_of(
            Job::Layers,
            &format!("layers=2&l1.calls=1&l2.library=botocore{top}"),
        )
    };
    assert_says(&words(""), "At layer 2: Its timeout starts again");
    assert!(!words("&l1.timeout=5s").contains("Its timeout starts again"));
}
