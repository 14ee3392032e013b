//! Numbers and durations as code and configs write them. Each reads back as an option's text.

use crate::core::float::snap;
use crate::core::text::duration::{MAX_DURATION, MILLISECOND, NANOSECOND, SECOND};
use crate::core::text::readable::{as_filed, plain};

pub const MICROSECOND: f64 = 1e-6;

/// With a point, for languages in which `2` is an integer.
pub fn float(number: f64) -> String {
    let text = plain(number);
    if text.contains(['.', 'e']) {
        text
    } else {
        text + ".0"
    }
}

/// The nearest whole number of `unit`s that a field can hold.
pub fn whole(seconds: f64, unit: f64) -> f64 {
    (seconds.min(MAX_DURATION) / unit).round()
}

/// `0.25`
pub fn seconds(seconds: f64) -> String {
    plain(whole(seconds, NANOSECOND) * NANOSECOND)
}

/// `250`
pub fn millis(seconds: f64) -> String {
    plain(whole(seconds, MILLISECOND))
}

/// `0.25s`, the only form that protobuf's JSON takes.
pub fn proto(duration: f64) -> String {
    seconds(duration) + "s"
}

/// `250ms`: a whole number of the largest unit that allows one.
pub fn with_unit(seconds: f64) -> String {
    let seconds = as_filed(whole(seconds, NANOSECOND) * NANOSECOND);
    let units = [(SECOND, "s"), (MILLISECOND, "ms"), (MICROSECOND, "us")];
    let exact = units
        .into_iter()
        .find(|(unit, _)| snap(seconds / unit).fract() == 0.0);
    let (unit, name) = exact.unwrap_or((NANOSECOND, "ns"));
    plain(whole(seconds, unit)) + name
}

/// The nearest whole number of milliseconds, for an option that refuses 0 or reads it as unset.
pub fn some_millis(seconds: f64) -> f64 {
    whole(seconds, MILLISECOND).max(1.0) * MILLISECOND
}

/// The number in a text of [`with_unit`], and the one of `names` for its unit: s, ms, µs or ns.
pub fn split<'a>(text: &'a str, names: [&'a str; 4]) -> (&'a str, &'a str) {
    let number = text.trim_end_matches(char::is_alphabetic);
    let place = ["s", "ms", "us"]
        .iter()
        .position(|unit| *unit == &text[number.len()..]);
    (number, names[place.unwrap_or(3)])
}
