//! A verdict is a promise about every client, whatever its draws and the lengths of its attempts.

use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::Tone;
use backoff_planner::internals::report::schedule::{answer, table_note};
use backoff_planner::internals::schedule::Plan;
use serde_json::json;

use crate::support::{assert_says, inputs, json_of, plan, tone_of, words_of};

#[test]
fn attempts_quicker_than_their_timeout_can_be_the_worst_case() {
    let cases = [
        // The last attempt starts on the limit.
        ("time_limit=65s&timeout=2s&deadline=60s", 67),
        ("timeout=30&time_limit=60&deadline=70", 90),
        // A failure just short of the limit, a wait of 1 s, and a whole attempt.
        (
            "library=tenacity&o.wait=wait_fixed&o.wait_fixed=1&o.stop_after_delay=30&timeout=30&deadline=35",
            61,
        ),
        // It reads the clock before an attempt, so two whole attempts can follow the limit.
        ("library=backoff&o.max_time=60&timeout=10&deadline=70", 80),
    ];
    for (link, worst) in cases {
        let fit = &json_of(link)["deadline"];
        assert_eq!(
            json!([fit["fits"], fit["worst_elapsed_s"]]),
            json!([false, worst]),
            "{link}"
        );
        assert!(fit["p_within"].as_f64().unwrap() < 1.0, "{link}");
        assert_eq!(tone_of(Job::Deadline, &inputs(link)), Tone::Bad, "{link}");
    }
    // A real run of it took 70.8 s.
    let stamina = &json_of("library=stamina&timeout=30&deadline=65")["deadline"];
    assert!(stamina["worst_elapsed_s"].as_f64().unwrap() >= 70.8);
}

#[test]
fn slow_attempts_can_make_it_give_up_within_an_outage() {
    let link = "retries=10&time_limit=305s&timeout=2s&outage=5min";
    assert_eq!(json_of(link)["outage"]["p_outlasts"], 0);
    assert_eq!(tone_of(Job::Outage, &inputs(link)), Tone::Bad);
    assert_says(
        &words_of(Job::Outage, link),
        "Can give up before an outage of 5 min ends. Slow attempts use up its time limit, so its last try can come after only 4 min 3 s.",
    );

    let fading = json_of("jitter=full&factor=0.5&retries=unlimited&time_limit=1.5&outage=1.2");
    assert!((fading["outage"]["p_outlasts"].as_f64().unwrap() - 0.30).abs() < 0.01);
    assert_eq!(fading["outage"]["outlasts"], false);
}

#[test]
fn layers_and_compare_count_the_attempts() {
    assert_says(
        &words_of(
            Job::Layers,
            "layers=1&l1.library=mine&timeout=30&time_limit=30",
        ),
        "The user waits up to 1 min.",
    );
    assert_says(&words_of(Job::Layers, "attempts=5"), "5 × 5 × 5");
    assert_says(
        &words_of(Job::Layers, "layers=1&l1.library=urllib3"),
        "The user’s wait is unbounded",
    );
    assert_says(
        &words_of(
            Job::Compare,
            "first=1s&retries=3&timeout=30s&b.first=2s&b.retries=3&b.timeout=1s",
        ),
        "Attempts included, A takes up to 2 min 7 s, and B takes up to 18 s.",
    );
}

#[test]
fn a_longer_timeout_at_the_bottom_never_shortens_the_worst_case() {
    use backoff_planner::internals::analysis::layers::Stack;
    let worst = |timeout: f64| {
        let libraries = [
            "stamina".into(),
            "botocore".into(),
            format!("openai&timeout={timeout}"),
        ];
        let layers = libraries
            .map(|library: String| crate::support::plan(&format!("library={library}")).policy);
        Stack(layers.map(Into::into).into()).worst_elapsed()
    };
    let times: Vec<f64> = (1..100)
        .map(|tenths| worst(f64::from(tenths) / 10.0))
        .collect();
    assert!(times.is_sorted(), "{times:?}");
    assert!((89.25..105.0).contains(&worst(5.0)), "{}", worst(5.0));
}

#[test]
fn with_no_timeout_nothing_is_green() {
    let link = "first=2&retries=2&deadline=29";
    assert_eq!(tone_of(Job::Deadline, &inputs(link)), Tone::Plain);
    let words = words_of(Job::Deadline, link);
    assert_says(
        &words,
        "The waits take up to 6 s, which leaves 23 s for 3 attempts. It fits if no attempt takes over 7.66 s.",
    );
    assert!(!words.contains("100%"));
    let fit = &json_of(link)["deadline"];
    assert_eq!(
        json!([
            fit["fits"],
            fit["attempts_unbounded"],
            fit["worst_elapsed_s"]
        ]),
        json!([true, true, 6])
    );

    assert_eq!(tone_of(Job::Solve, &inputs("target=10")), Tone::Plain);
    assert_eq!(
        tone_of(Job::Export, &inputs("retries=2&export=vercel-max-duration")),
        Tone::Plain
    );
    assert_says(
        &words_of(Job::Compare, "retries=2&b.retries=1&b.timeout=1&deadline=9"),
        "Fits 9 s | cannot tell: no attempt timeout | 100%",
    );
    // A limit that cuts an attempt off bounds it as well as a timeout does.
    assert_eq!(
        tone_of(
            Job::Deadline,
            &inputs("time_limit=9&on_time_limit=interrupt&deadline=9")
        ),
        Tone::Good
    );
}

#[test]
fn what_arithmetic_settles_is_told_however_many_retries_it_takes() {
    let endless = "first=10ms&factor=1&retries=unlimited&outage=1h";
    assert_says(
        &words_of(Job::Outage, endless),
        "Outlasts an outage of 1 h. It takes 360,000 retries",
    );
    assert_eq!(
        tone_of(
            Job::Outage,
            &inputs("library=tenacity&o.stop_after_delay=60&outage=10")
        ),
        Tone::Good
    );
    assert_says(
        &words_of(
            Job::Deadline,
            "library=temporal&o.scheduleToCloseTimeout=30d&deadline=31d",
        ),
        "Fits 31 d, with 1 d to spare, if each retry starts on time.",
    );
    assert_says(
        &words_of(Job::Outage, "library=envoy&outage=1m"),
        "Gives up before",
    );
}

#[test]
fn another_policy_gets_the_warnings_that_the_first_would() {
    let own = json_of("library=grpc&o.maxAttempts=10")["findings"].clone();
    let warnings = own
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["kind"] == "library_warning");
    assert!(warnings.clone().count() > 0);
    let compared = words_of(Job::Compare, "b.library=grpc&b.o.maxAttempts=10");
    warnings.for_each(|warning| assert_says(&compared, warning["message"].as_str().unwrap()));
}

#[test]
fn no_figure_passes_for_more_than_it_is() {
    let cases = [
        // Layer 2 first retries after 5 s, and its caller leaves after 1 s.
        (
            Job::Layers,
            "layers=2&retries=2&timeout=1&l2.library=generic&l2.first=5&l2.retries=2",
            "At every layer | 9 | at least 2 | cannot tell",
        ),
        (
            Job::Deadline,
            "time_limit=40&on_time_limit=interrupt&deadline=30&retries=4",
            "Most retries whose waits fit: 4",
        ),
        (
            Job::Deadline,
            "library=vercel-queues&deadline=12h",
            "Most retries that fit without its time limit, on that condition: 31 or more",
        ),
        (
            Job::Outage,
            "library=vercel-queues&outage=23h",
            "Retries that guarantee it: unknown",
        ),
        (
            Job::Outage,
            "first=0&retries=unlimited&time_limit=10&on_time_limit=waits-only&outage=1h",
            "It never gives up.",
        ),
        (
            Job::Solve,
            "retries=2&time_limit=1h&timeout=2&solve=timeout&goal=at-least&target=10",
            "Attempts can fail at once",
        ),
        // The waits up to attempt 10 take 243 s, which leaves 62 s of the limit for nine attempts.
        (
            Job::Solve,
            "retries=10&time_limit=305&solve=timeout&goal=at-least&target=243",
            "The largest attempt timeout that meets it is 6.8888",
        ),
        (
            Job::Compare,
            "retries=3&b.retries=3&b.time_limit=8",
            "B waits as A does, but has another timeout or time limit.",
        ),
    ];
    for (job, link, words) in cases {
        assert_says(&words_of(job, link), words);
    }
}

#[test]
fn a_library_that_gives_up_on_a_timeout_is_green_on_no_tab() {
    let ky = "library=ky&outage=0.5&scenario=waves&policy=mine&down_mode=lose&down_for=20s";
    assert_says(&words_of(Job::Outage, ky), "unless a call times out");
    for job in [Job::Outage, Job::Fleet] {
        assert_ne!(tone_of(job.clone(), &inputs(ky)), Tone::Good);
        assert_eq!(
            tone_of(job, &inputs(&format!("{ky}&o.retryOnTimeout=true"))),
            Tone::Good
        );
    }
}

#[test]
fn what_is_not_worked_out_is_not_called_endless_or_impossible() {
    let cases = [
        // Its messages expire after a day.
        (
            Job::Compare,
            "b.library=vercel-queues",
            "B has a mean that cannot be worked out.",
        ),
        (
            Job::Deadline,
            "jitter=full&retries=unlimited&time_limit=10&on_time_limit=waits-only&deadline=1h",
            "it can make too many attempts.",
        ),
        // n(n + 1) / 2 ms is ten days at n = 41,569.
        (
            Job::Outage,
            "growth=linear&first=1ms&cap=&outage=10d",
            "Retries that guarantee it: no count up to 10,000",
        ),
        (
            Job::Outage,
            "growth=linear&first=1ms&cap=&time_limit=100d&outage=10d",
            "The waits are too short for any count up to 10,000.",
        ),
        // 10,000 waits take 25,000 s at the least and 37,500 s on average.
        (
            Job::Outage,
            "growth=linear&first=1ms&cap=&jitter=equal&outage=30000",
            "No count up to 10,000 guarantees it.",
        ),
    ];
    for (job, link, expected) in cases {
        assert_says(&words_of(job, link), expected);
    }
}

#[test]
fn a_schedule_under_a_time_limit_says_how_far_its_clients_get() {
    let cases = [
        // Waits of half a second on average use up 5 s long before they have shrunk.
        ("factor=0.999&time_limit=5", "Gives up after", "hardly any"),
        // They add up to 500 s on average, so about half of the clients go on.
        (
            "factor=0.999&time_limit=499",
            "Can go on past 10,000 retries.",
            "More follow",
        ),
        // 10,000 such waits take about 5,000 s.
        ("factor=1&time_limit=8000", "Gives up after", "More follow"),
    ];
    for (link, headline, note) in cases {
        let Plan { policy, schedule } = plan(&format!("jitter=full&retries=unlimited&{link}"));
        assert_says(&answer(&policy, &schedule).headline, headline);
        assert_says(&table_note(&policy, &schedule).unwrap(), note);
    }
}
