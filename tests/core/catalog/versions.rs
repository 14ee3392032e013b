//! The version field. The waits of each release are among its library's cases.

use backoff_planner::internals::catalog::LIBRARIES;
use backoff_planner::internals::forms::{self, Control, Field, Reading, link};
use backoff_planner::internals::job::Job;

use super::page::linked_cases;
use crate::support::{assert_says, field, inputs, longest_waits, plan, warnings_of, words_of};

/// Each library that has a version field, with that field.
fn versioned() -> Vec<(&'static str, Field)> {
    let first_option = |id: &'static str| {
        let reading = Reading::of(&inputs(&format!("library={id}")), forms::policy::read);
        (id, reading.fields[1].clone())
    };
    let all = LIBRARIES
        .iter()
        .map(|library| first_option(library.about.id));
    all.filter(|(_, field)| field.key == "o.version").collect()
}

fn choices(field: &Field) -> Vec<&'static str> {
    let Control::Select(choices) = &field.control else {
        panic!("{field:?}");
    };
    choices.iter().map(|choice| choice.value).collect()
}

#[test]
fn a_link_without_a_version_keeps_its_meaning_and_is_written_with_one() {
    // These must never change, whatever is released later.
    let meanings = [
        ("anthropic", "1.6"),
        ("botocore", "1.44"),
        ("openai", "2.52"),
        ("stamina", "26.2"),
        ("tenacity", "9"),
        ("urllib3", "2.6.3"),
        ("ai-sdk", "5"),
        ("aws-sdk-js", "3.40"),
        ("axios-retry", "4.2"),
        ("p-retry", "7"),
        ("kafka", "4"),
        ("sidekiq", "8"),
    ];
    for (id, version) in meanings {
        let written = link::write(&inputs(&format!("library={id}"))).unwrap();
        assert_eq!(written, format!("library={id}&o.version={version}"));
    }
    for (link, key) in [("b.library", "b.o.version"), ("l2.library", "l2.o.version")] {
        let written = link::write(&inputs(&format!("{link}=botocore"))).unwrap();
        assert_says(&written, &format!("{key}=1.44"));
    }
}

#[test]
fn every_version_has_valid_defaults_and_a_case() {
    let (cases, mut missing) = (linked_cases(), Vec::new());
    for (id, version) in versioned() {
        let own = cases.iter().filter(|(library, ..)| library.about.id == id);
        let covered: Vec<String> = own
            .map(|(.., link)| field(&inputs(link), "o.version").text)
            .collect();
        for choice in choices(&version) {
            plan(&format!("library={id}&o.version={choice}"));
            missing.extend((!covered.contains(&choice.into())).then_some((id, choice)));
        }
    }
    assert_eq!(missing, []);
}

#[test]
fn releases_that_were_read_have_their_waits() {
    // KIP-580, and the docs of linger.ms.
    let kafka = |rest: &str| plan(&format!("library=kafka&o.retries=3&{rest}"));
    assert_eq!(longest_waits(&kafka("o.version=3.6")), [0.1; 3]);
    assert_eq!(
        longest_waits(&kafka("o.version=3.6&o.retry.backoff.ms=2000")),
        [2.0; 3]
    );
    assert!(longest_waits(&kafka("o.version=3.7"))[2] > 0.47);
    let limit = kafka("o.version=3.9&o.request.timeout.ms=200000")
        .policy
        .time_limit;
    assert_eq!(limit.unwrap().seconds, 200.0);

    // Sidekiq's job_retry.rb at each of these tags: the second wait, and whether retry_for counts.
    for (release, longest, has_limit) in [
        ("6.2.1", 16.0 + 29.0 * 2.0, false),
        ("6.5.12", 16.0 + 9.0 * 2.0, false),
        ("7.3.0", 16.0 + 9.0 * 2.0, true),
        ("8.0.0", 16.0 + 19.0, true),
        ("8.1.7", 16.0 + 19.0, true),
    ] {
        let plan = plan(&format!(
            "library=sidekiq&o.version={release}&o.retry_for=2d"
        ));
        let found = (longest_waits(&plan)[1], plan.policy.time_limit.is_some());
        assert_eq!(found, (longest, has_limit), "{release}");
    }
}

#[test]
fn a_link_may_name_the_very_release() {
    let read = |typed: &str| {
        let field = field(
            &inputs(&format!("library=botocore&o.version={typed}")),
            "o.version",
        );
        field.error.is_none().then_some(field.text)
    };
    for (typed, run) in [
        ("1.9", "1.43"),
        ("v1.43.127", "1.43"),
        ("1.44.0", "1.44"),
        ("1.100", "1.44"),
    ] {
        assert_eq!(read(typed).as_deref(), Some(run), "{typed}");
    }
    for typed in ["", "latest", "1.x", "1..2", "1.2.3.4", "-1"] {
        assert_eq!(read(typed), None, "{typed}");
    }
}

#[test]
fn botocore_says_that_earlier_releases_wait_longer() {
    assert_says(&warnings_of("library=botocore"), "only from botocore 1.44");
    let old = "library=botocore&o.version=1.43";
    assert_eq!(warnings_of(old), "");
    assert_eq!(plan(old).schedule.total.unwrap().max, 15.0);
    assert_says(
        &words_of(Job::Library, old),
        "Tested against botocore 1.43.127.",
    );
}

#[test]
fn a_layer_has_its_own_version_until_its_library_changes() {
    let old = inputs("layers=1&l1.library=botocore&l1.o.version=1.35.99");
    let layers = Reading::of(&old, |form| {
        forms::setup::with_own_policy(form, forms::layers::read)
    });
    assert_eq!(layers.value.unwrap().stack[0].policy.retries, Some(4));
    assert_eq!(field(&old, "l1.o.version").text, "1.43");

    let changed = old.with(field(&old, "l1.library").edits_for("openai"));
    assert_eq!(field(&changed, "l1.o.version").text, "2.52");
}

/// The `retry` package's timeouts(), which p-retry used before 7.
#[test]
fn old_p_retry_refuses_what_it_cannot_run() {
    for (settings, key) in [
        ("o.retries=Infinity", "o.retries"),
        ("o.maxTimeout=500", "o.maxTimeout"),
        ("o.retries=30", "o.maxTimeout"),
        ("o.factor=0.5", "o.factor"),
    ] {
        let link = format!("library=p-retry&{settings}");
        plan(&link);
        let error = field(&inputs(&format!("{link}&o.version=6")), key).error;
        assert_says(&error.expect(settings).to_string(), "Before 7");
    }
}
