use backoff_planner::internals::forms::{Edit, Inputs};
use backoff_planner::internals::policy::Curve;
use backoff_planner::internals::schedule::Plan;
use backoff_planner::internals::text::{duration, list, number, readable};
use proptest::prelude::*;

use crate::support::{assert_says, field, inputs, plan, reference, seeded};

/// What the form makes of `text` in the field with this key: its value, or its message.
fn typed(key: &str, text: &str) -> Result<Option<f64>, String> {
    let inputs = Inputs::default().with([Edit::set(key, text)]);
    let field = field(&inputs, key);
    assert_eq!(field.text, text, "a field keeps its text");
    if let Some(error) = field.error {
        assert!(Plan::read(&inputs).is_err());
        return Err(error.to_string());
    }
    let policy = Plan::read(&inputs).unwrap().policy;
    let Curve::Exponential { first, factor } = policy.curve else {
        panic!()
    };
    Ok(match key {
        "first" => Some(first),
        "factor" => Some(factor),
        "cap" => policy.cap,
        _ => policy.retries.map(f64::from),
    })
}

#[test]
fn every_reference_row_holds() {
    for row in reference("typed-input.json") {
        let key = match row["field"].as_str().unwrap() {
            "First delay" => "first",
            "Growth factor" => "factor",
            "Cap" => "cap",
            _ => "retries",
        };
        let read = typed(key, row["text"].as_str().unwrap());
        match row["refused"].as_str() {
            None => assert_eq!(read, Ok(row["value"].as_f64()), "{row}"),
            Some(cause) => {
                let cause = cause.split(';').next().unwrap();
                let message = read.unwrap_err().to_lowercase();
                assert!(message.contains(cause), "{row}: {message}");
            }
        }
    }
}

#[test]
fn relatives_of_the_reference_rows_are_read() {
    let cases = [
        ("first", "350ms", 0.35),
        ("first", "1,5 s", 1.5),
        ("first", "0,5S", 0.5),
        ("first", "1.000,5", 1000.5),
        ("first", "1,000,000 ms", 1000.0),
        ("first", "1'500ms", 1.5),
        ("first", "1\u{202f}500\u{a0}ms", 1.5),
        ("first", "1234,567", 1234.567),
        ("first", "1.500", 1.5),
        ("first", "100μs", 0.0001),
        ("first", "100 US", 0.0001),
        ("first", "250 milliseconds", 0.25),
        ("first", "1E3MS", 1.0),
        ("first", "+2", 2.0),
        ("first", "-0", 0.0),
        ("first", "１．５", 1.5),
        ("first", "1 hour, 5 minutes and 3 seconds", 3903.0),
        ("first", "5 min.", 300.0),
        ("first", "1m.5s", 60.5),
        ("first", "pt0.5s", 0.5),
        ("first", "P1DT2H", 93_600.0),
        ("first", "P1W", 604_800.0),
        ("first", "1:00:00.5", 3600.5),
        ("first", "“30s”", 30.0),
        ("first", "'30s',", 30.0),
        ("first", "\u{feff}30s  # the default\r\n", 30.0),
        ("first", "100 years", 3_155_760_000.0),
        ("factor", "x 1,5", 1.5),
        ("factor", "2×", 2.0),
        ("factor", "1e6", 1e6),
        ("retries", "10 000", 10_000.0),
        ("retries", "1_000", 1000.0),
        ("retries", "1e3", 1000.0),
        ("retries", "8,0", 8.0),
    ];
    for (key, text, value) in cases {
        assert_eq!(typed(key, text), Ok(Some(value)), "{text}");
    }
    for text in [" ", "None", "NO CAP", "Infinity", "inf", "null", "\"\""] {
        assert_eq!(typed("cap", text), Ok(None), "{text}");
    }
}

#[test]
fn an_error_says_what_is_wrong_and_what_would_work() {
    let cases = [
        (
            "first",
            "1,500ms",
            "Could be 1.5 or 1500. Type the one you mean.",
        ),
        (
            "first",
            "10:05",
            "Could be minutes or hours. Type 10m5s or 10h5m.",
        ),
        (
            "first",
            "00:90:00",
            "Write a clock as 00:01:30, each part under 60.",
        ),
        ("first", "2m30", "Each part needs its unit, as in 2m30s."),
        (
            "first",
            "1 5",
            "Not a duration. Try 2, 250ms, 1.5s or 2m30s.",
        ),
        (
            "first",
            "1.2.3",
            "Not a duration. Try 2, 250ms, 1.5s or 2m30s.",
        ),
        (
            "first",
            "1-2s",
            "Not a duration. Try 2, 250ms, 1.5s or 2m30s.",
        ),
        (
            "first",
            "PT",
            "Not a duration. Try 2, 250ms, 1.5s or 2m30s.",
        ),
        (
            "first",
            "−1ms",
            "Cannot be negative. Leave out the minus sign.",
        ),
        (
            "first",
            "5 Parsecs",
            "Unknown unit “parsecs”. Use ms, s, min, h or d.",
        ),
        (
            "first",
            "101y",
            "Over the limit of 100 years. Type that or less.",
        ),
        (
            "first",
            "∞",
            "Over the limit of 100 years. Type that or less.",
        ),
        (
            "first",
            "1e-999",
            "Under the limit of 1 ns. Type that or more.",
        ),
        (
            "cap",
            "0ms",
            "Some libraries mean no cap by 0. Leave the field empty for that, or type a duration.",
        ),
        (
            "factor",
            "1,250",
            "Could be 1.25 or 1250. Type the one you mean.",
        ),
        (
            "factor",
            "1000001",
            "Over the limit of 1,000,000. Type that or less.",
        ),
        ("factor", "-2", "Cannot be negative. It must be above 0."),
        (
            "factor",
            "150%",
            "Leave out the unit. This setting has no unit, so type a plain number, such as 2.",
        ),
        ("factor", "NaN", "Not a number. Type digits, such as 2."),
        (
            "retries",
            "1.000",
            "Could be 1 or 1000. Type the one you mean.",
        ),
        (
            "retries",
            "2,5",
            "Not a whole number. Leave out the decimals.",
        ),
        (
            "retries",
            "99999999999999999999",
            "Over the limit of 10,000. Type that or less.",
        ),
    ];
    for (key, text, message) in cases {
        assert_eq!(typed(key, text), Err(message.into()), "{text}");
    }
    assert_eq!(
        typed("first", &"1".repeat(201)),
        Err("Too long: the limit is 200 characters.".into())
    );
}

#[test]
fn a_share_is_a_fraction_or_a_percentage() {
    for text in ["25%", "0.25", "0,25", "25", "±25 %", "+/-25%"] {
        assert_eq!(number::share(text, 1.0), Ok(0.25), "{text}");
    }
    let message = |text| number::share(text, 1.0).unwrap_err().to_string();
    assert_eq!(
        message("1.5"),
        "Without a percent sign this is a fraction, and is over the limit. If you mean 1.5%, type the percent sign."
    );
    assert_eq!(
        message("120%"),
        "Over the limit of 100%. Type that or less."
    );
}

#[test]
fn a_list_is_read_however_it_is_parted() {
    for text in [
        "0.5, 2, 90",
        "0.5,2,90",
        "0.5 2 90",
        "0,5; 2; 90",
        "0,5 2 90",
        "0,5, 2, 1m 30s",
        "[0.5, 2, 90]",
        "500 ms 2 s 90 s",
        "\"500ms\", \"2s\", \"90s\",",
        "0,5\r\n\r\n2 # then longer\r\n1m 30s\r\n",
        "- 500ms\n- 2s\n- 90s",
    ] {
        assert_eq!(list::durations(text), Ok(vec![0.5, 2.0, 90.0]), "{text}");
    }
    assert_eq!(list::durations("00:00:01, 00:01:00"), Ok(vec![1.0, 60.0]));
    for several in ["1s, 2s", "1s 2s", "500ms, 1s"] {
        assert!(
            typed("first", several)
                .unwrap_err()
                .contains("several durations")
        );
    }
    assert_eq!(list::durations("1s,2s"), Ok(vec![1.0, 2.0]));
    for (text, cause) in [
        ("1,5", "Unclear whether a comma"),
        ("1,500,2,000", "Unclear whether a comma"),
        ("0,5,1,5", "Unclear whether a comma"),
        (
            "12:00:01, 12:00:03, 12:00:07",
            "These look like times of day",
        ),
        ("00:10:01\n00:10:03", "These look like times of day"),
        ("1m 30s", "Unclear whether 1m 30s"),
        ("100, 200, 400 ms", "Only the last"),
        ("1, x, 3", "Item 2: Not a duration"),
        ("1, -2", "Item 2: Cannot be negative"),
        (" \n", "A value is needed"),
    ] {
        let message = list::durations(text).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_read_or_refused(text in "\\PC{0,12}|[-+0-9.,_' :eptmshdµ%x\n]{0,12}") {
        if let Ok(seconds) = duration::seconds(&text) {
            prop_assert!((0.0..=duration::MAX_DURATION).contains(&seconds) && seconds.is_sign_positive());
        }
        if let Ok(factor) = number::factor(&text) {
            prop_assert!(factor > 0.0 && factor <= 1e6);
        }
        prop_assert!(number::count(&text, 10).unwrap_or(0) <= 10);
        prop_assert!(list::durations(&text).map_or(true, |waits| !waits.is_empty()));
    }

    #[test]
    fn a_duration_that_the_page_writes_reads_back(mantissa in 1u32..1_000_000, exponent in -9i32..3) {
        let seconds: f64 = format!("{mantissa}e{exponent}").parse().unwrap();
        let read = duration::seconds(&readable::typed_duration(seconds)).unwrap();
        prop_assert!((read - seconds).abs() <= seconds * 1e-15);
    }
}

#[test]
fn a_fields_message_leads_to_something_that_it_takes() {
    for (link, key, message) in [
        ("factor=2s", "factor", "Leave out the unit."),
        ("retries=∞", "retries", "type “unlimited”"),
        ("retries=-1", "retries", "type “unlimited”"),
        ("first=", "first", "A value is needed, such as 1s."),
        (
            "jitter=plus-minus&spread=1.5",
            "spread",
            "If you mean 1.5%, type the percent sign.",
        ),
        (
            "jitter=decorrelated&factor=fast",
            "factor",
            "Does not apply",
        ),
    ] {
        assert_says(&field(&inputs(link), key).message(), message);
    }
    assert_eq!(
        plan("jitter=decorrelated&factor=fast").policy,
        plan("jitter=decorrelated").policy
    );
}
