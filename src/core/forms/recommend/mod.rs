//! The fields of the Recommend tab, and the settings that a recommendation can choose among.

mod generic;
mod library;
mod starting_points;
mod styles;

pub use generic::GenericSpace;
pub use library::LibrarySpace;
pub use starting_points::starting_points;

use super::generic::RETRY_AFTER_KEY;
use super::{Edit, Field, Form, Section, questions};
use crate::core::analysis::outcome::Call;
use crate::core::analysis::recommend::{Need, Needs};
use crate::core::error::ParseError;
use crate::core::policy::MAX_RETRIES;
use crate::core::text::duration::{DAY, HOUR, MINUTE};
use crate::core::text::readable::{plain, typed_duration};
use crate::core::text::{self, duration, number};

const FAILURE_RATE_KEY: &str = "failure_rate";
const MOST_ATTEMPTS_KEY: &str = "most_attempts";
pub const WAITS_AS_KEY: &str = "waits_as";
/// The most times the typical time that the p99 can be.
const HEAVIEST_TAIL: f64 = 10_000.0;
const LOWEST_FAILURE_RATE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish {
    pub call: Option<Call>,
    pub needs: Needs,
    pub wants_list: bool,
}

pub fn read(form: &mut Form) -> Wish {
    form.begin(Section::open("The call"));
    let call = read_call(form);
    form.begin(Section::open("What you need"));
    let (deadline, outage) = (questions::read_deadline(form), questions::read_outage(form));
    read_rest(
        form,
        call,
        Needs {
            deadline,
            outage,
            ..Needs::default()
        },
    )
}

/// The fields that no other question has.
pub(super) fn read_rest(form: &mut Form, call: Option<Call>, needs: Needs) -> Wish {
    let field = Field::new(
        FAILURE_RATE_KEY,
        "Failure rate to reach",
        "",
        "The share of requests that may fail in the end.",
    );
    let failure_rate = form.optional(field.placeholder("Such as 1 in 10000"), |text| match rate(
        text,
    )? {
        0.0 => Err(ParseError::rule(
            "No policy promises that. Type a small share, such as 1 in 1000000.",
        )),
        rate if rate < 0.999 * LOWEST_FAILURE_RATE => Err(ParseError::Under("1e-12".into())),
        rate => Ok(rate),
    });
    let field = Field::new(
        MOST_ATTEMPTS_KEY,
        "Most attempts",
        "",
        "The first call included.",
    );
    let most_attempts = form.optional(field.placeholder("No limit"), |text| {
        match number::count(text, MAX_RETRIES + 1)? {
            0 => Err(ParseError::rule(
                "The first call is an attempt too. Type 1 or more.",
            )),
            attempts => Ok(attempts),
        }
    });
    let wants_list = form.choose(
        Field::new(
            WAITS_AS_KEY,
            "Give the waits as",
            "curve",
            "A list is for a schedule that you publish.",
        ),
        &[
            ("curve", "A growing delay", false),
            ("list", "A round list", true),
        ],
    );
    Wish {
        call,
        needs: Needs {
            failure_rate,
            most_attempts,
            ..needs
        },
        wants_list,
    }
}

pub fn read_call(form: &mut Form) -> Option<Call> {
    let field = Field::new(
        "latency",
        "Typical time",
        "",
        "The median time of one call: half are quicker.",
    );
    let latency = form.optional(field.placeholder("Such as 200ms"), duration::positive);
    let field = Field::new(
        "latency_p99",
        "p99 time",
        "",
        "1 call in 100 is slower. Empty means that all take the same.",
    );
    let p99 = form.optional(field.placeholder("Such as 1s"), duration::positive);
    match latency.zip(p99) {
        Some((latency, p99)) if p99 < latency => form.refuse(
            "latency_p99",
            "Cannot be under the typical time. A bare number is in seconds.",
        ),
        Some((latency, p99)) if p99 > HEAVIEST_TAIL * latency => form.refuse(
            "latency_p99",
            "Over the limit of 10,000 times the typical time. A bare number is in seconds.",
        ),
        _ => {}
    }
    let error_rate = form.read(
        Field::new(
            "error_rate",
            "Calls that fail",
            "1%",
            "As 1%, 0.01 or 1 in 100.",
        ),
        rate,
    );
    let has_header = form
        .typed(RETRY_AFTER_KEY)
        .is_some_and(|text| !text::means_none(text));
    let retry_after_share = match has_header {
        true => form.read(
            Field::new(
                "retry_after_share",
                "Failures with Retry-After",
                "100%",
                "A call that times out never brings one.",
            ),
            rate,
        ),
        false => 1.0,
    };
    latency.map(|latency| Call {
        latency,
        p99: p99.unwrap_or(latency),
        error_rate,
        retry_after_share,
    })
}

/// The edits that give a need this value.
pub fn setting(need: Need, value: f64) -> Vec<Edit> {
    let (key, text) = match need {
        Need::Attempts => (MOST_ATTEMPTS_KEY, plain(value)),
        Need::Deadline => ("deadline", typed_round(value)),
        Need::FailureRate => (FAILURE_RATE_KEY, format!("1 in {}", plain(value.recip()))),
        Need::Outage => ("outage", typed_round(value)),
    };
    vec![Edit::Set(key.into(), text)]
}

/// A share, as a percentage, a fraction, or "1 in 8,000".
fn rate(typed: &str) -> Result<f64, ParseError> {
    let tidy = text::tidy(typed);
    let Some((part, whole)) = tidy.split_once(" in ").or_else(|| tidy.split_once('/')) else {
        return number::share(typed, 1.0);
    };
    let amount = |text: &str| {
        let words = [
            ("thousand", 1e3),
            ("k", 1e3),
            ("million", 1e6),
            ("billion", 1e9),
        ];
        let scaled = words
            .iter()
            .find_map(|&(word, scale)| Some((text.trim().strip_suffix(word)?, scale)));
        let (digits, scale) = scaled.unwrap_or((text, 1.0));
        match digits.trim() {
            "a" | "one" => Ok(scale),
            digits => Ok(scale
                * number::count(digits, u32::MAX)
                    .map(f64::from)
                    .or_else(|_| number::up_to(digits, 1e18))?),
        }
    };
    match (amount(part)?, amount(whole)?) {
        (part, whole) if whole > 0.0 && part <= whole => Ok(part / whole),
        _ => Err(ParseError::Over("100%".into())),
    }
}

/// Like [`typed_duration`], in the largest unit that keeps it short: `30min`, not `1800s`.
fn typed_round(seconds: f64) -> String {
    let units = [(DAY, "d"), (HOUR, "h"), (MINUTE, "min")].into_iter();
    let mut texts = units
        .filter(|&(unit, _)| seconds >= unit)
        .map(|(unit, name)| (plain(seconds / unit), name));
    texts
        .find(|(number, _)| {
            number
                .split_once('.')
                .is_none_or(|(_, fraction)| fraction.len() == 1 && seconds > 2.0 * MINUTE)
        })
        .map_or_else(|| typed_duration(seconds), |(number, name)| number + name)
}
