//! Rates as people type them: `4k`, `1,000`, `600/min`, `50 rps`, `100 requests per 10s`.
//!
//! A bare number is for a second. `1,000` is a thousand, since nobody gives a rate to three decimals
//! with a comma.

use super::duration::{self, DAY, HOUR, MINUTE, SECOND};
use super::number::{self, Expect};
use super::{ParseError, readable};
use crate::core::float::significant;

const MAX_PER_SECOND: f64 = 1e7;
const ABBREVIATIONS: [(&str, f64); 6] = [
    ("rps", SECOND),
    ("qps", SECOND),
    ("tps", SECOND),
    ("rpm", MINUTE),
    ("qpm", MINUTE),
    ("rph", HOUR),
];
const JOINTS: [&str; 5] = ["/", " per ", " every ", " an ", " a "];
const NOUNS: [&str; 8] = [
    "requests", "request", "reqs", "req", "calls", "call", "attempts", "r",
];
const MULTIPLES: [(&str, f64); 5] = [
    ("", 1.0),
    ("k", 1e3),
    ("thousand", 1e3),
    ("m", 1e6),
    ("million", 1e6),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate {
    pub amount: f64,
    /// In seconds, if one was typed.
    pub period: Option<f64>,
}

/// The time that rates are given for, in an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period(pub f64);

pub fn read(text: &str) -> Result<Rate, ParseError> {
    let value = super::value(text)?;
    let abbreviated = ABBREVIATIONS
        .iter()
        .find_map(|&(name, period)| Some((value.strip_suffix(name)?, period)));
    let (amount, period) = match (
        abbreviated,
        JOINTS.iter().find_map(|joint| value.split_once(joint)),
    ) {
        (Some((amount, period)), _) => (amount, Some(period)),
        (None, Some((amount, period))) => (amount, Some(read_period(period.trim())?)),
        (None, None) => (&*value, None),
    };
    let rate = Rate {
        amount: read_amount(amount.trim())?,
        period,
    };
    match rate.per_second() {
        high if high > MAX_PER_SECOND => Err(ParseError::Over("10 million a second".into())),
        _ => Ok(rate),
    }
}

/// One above 0.
pub fn positive(text: &str) -> Result<Rate, ParseError> {
    Some(read(text)?)
        .filter(|rate| rate.amount > 0.0)
        .ok_or(ParseError::NotPositive)
}

fn read_amount(text: &str) -> Result<f64, ParseError> {
    let (sign, text) = number::sign(text);
    let text = NOUNS
        .iter()
        .find_map(|noun| text.strip_suffix(noun))
        .unwrap_or(text)
        .trim_end();
    let is_plain = text.ends_with(|c: char| c.is_ascii_digit());
    let expect = if is_plain && text.contains(',') {
        Expect::Whole
    } else {
        Expect::Fraction
    };
    let (digits, word) = match number::leading(text, expect) {
        Err(ParseError::NotNumber) => return Err(not_a_rate()),
        other => other?,
    };
    let (_, multiple) = MULTIPLES
        .iter()
        .find(|(own, _)| *own == word)
        .ok_or_else(not_a_rate)?;
    match sign * digits < 0.0 {
        true => Err(ParseError::Negative),
        false => Ok(significant(digits * multiple, 15)),
    }
}

fn read_period(text: &str) -> Result<f64, ParseError> {
    let count = if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        "1 "
    } else {
        ""
    };
    duration::positive(&format!("{count}{text}")).map_err(|_| not_a_rate())
}

fn not_a_rate() -> ParseError {
    ParseError::rule("Not a rate. Type one such as 50, 4k or 600/min.")
}

impl Rate {
    pub fn per_second(self) -> f64 {
        self.amount / self.period.unwrap_or(SECOND)
    }
}

impl Period {
    pub const SECOND: Self = Self(SECOND);

    /// `a minute`, or `every 10 s`.
    pub fn words(self) -> String {
        match self.0 {
            SECOND => "a second".into(),
            MINUTE => "a minute".into(),
            HOUR => "an hour".into(),
            DAY => "a day".into(),
            seconds => format!("every {}", readable::duration(seconds)),
        }
    }

    /// How many come in this period, to so many digits.
    pub fn amount(self, per_second: f64, digits: usize) -> String {
        readable::large(per_second * self.0, digits)
    }

    /// `600 calls a minute`.
    pub fn rate(self, per_second: f64, digits: usize, noun: &str) -> String {
        let amount = self.amount(per_second, digits);
        let noun = noun
            .strip_suffix('s')
            .filter(|_| amount == "1")
            .unwrap_or(noun);
        format!("{amount} {noun} {}", self.words())
    }
}
