//! Figures as people and spreadsheets read them.

use std::borrow::Borrow;

use super::duration::{DAY, HOUR, MINUTE, YEAR};
pub use crate::core::float::grouped as count;
use crate::core::float::{leading_digits, significant};

/// The digits that files carry: enough for any timer, and too few to show binary rounding.
const FILE_DIGITS: usize = 12;

/// A number for a file or a field: 12 significant digits, a point, no trailing zeros. Beyond
/// 10^21 or below 10^-9 it takes an exponent.
pub fn plain(number: f64) -> String {
    digits(number, FILE_DIGITS)
}

/// The number that [`plain`] writes.
pub fn rounded_for_export(number: f64) -> f64 {
    significant(number, FILE_DIGITS)
}

/// Like [`plain`], to `count` significant digits.
pub fn digits(number: f64, count: usize) -> String {
    let Some((figures, exponent)) = scientific(number, count) else {
        let word = if number == 0.0 {
            "0"
        } else if number.is_nan() {
            "NaN"
        } else {
            "inf"
        };
        return word.into();
    };
    let sign = if number < 0.0 { "-" } else { "" };
    let whole = exponent.unsigned_abs() as usize + 1;
    match exponent {
        -9..0 => format!("{sign}0.{}{figures}", "0".repeat(whole - 2)),
        0..21 if figures.len() > whole => format!("{sign}{}", with_point(&figures, whole)),
        0..21 => format!("{sign}{figures}{}", "0".repeat(whole - figures.len())),
        _ => format!("{sign}{}e{exponent}", with_point(&figures, 1)),
    }
}

/// A number's first `count` digits, with no zeros at their end, and the first one's power of ten.
fn scientific(number: f64, count: usize) -> Option<(String, i32)> {
    let (whole, power) = leading_digits(number, count)?;
    let figures = whole.to_string();
    Some((
        figures.trim_end_matches('0').into(),
        power + figures.len() as i32 - 1,
    ))
}

/// With a point after so many of the digits, unless none follows it.
fn with_point(figures: &str, whole: usize) -> String {
    match figures.split_at(whole) {
        (whole, "") => whole.into(),
        (whole, fraction) => [whole, ".", fraction].concat(),
    }
}

/// A count with its noun: `1 retry`, `8 retries`.
pub fn counted(count: impl Into<u64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!(
        "{} {}",
        self::count(count),
        if count == 1 { one } else { many }
    )
}

pub fn retries(retries: u32) -> String {
    counted(retries, "retry", "retries")
}

/// `8 retries, 9 attempts`: the two are mistaken for each other so often that both are shown.
pub fn retries_and_attempts(retries: u32) -> String {
    let attempts = counted(u64::from(retries) + 1, "attempt", "attempts");
    format!("{}, {attempts}", self::retries(retries))
}

/// An exact share as a percentage: `12.5%`.
pub fn percent(share: f64) -> String {
    plain(share * 100.0) + "%"
}

/// A chance to a tenth of a point. It reads 0% or 100% only if it is.
pub fn chance(chance: f64) -> String {
    match chance {
        ..=0.0 => "0%".into(),
        1.0.. => "100%".into(),
        ..0.001 => "under 0.1%".into(),
        ..=0.999 => percent((chance * 1000.0).round() / 1000.0),
        _ => "over 99.9%".into(),
    }
}

/// A chance that was sampled, and is known to be neither 0 nor 1.
pub fn sampled_chance(chance: f64) -> String {
    match chance {
        ..0.01 => "under 1%".into(),
        ..=0.99 => format!("about {}%", (chance * 100.0).round() as u32),
        _ => "over 99%".into(),
    }
}

/// A duration in the units that suit its size: `250 ms`, `3 min 3 s`, `4.02 × 10²² years`.
pub fn duration(seconds: f64) -> String {
    const LONG_UNITS: [(f64, &str); 3] = [(DAY, "d"), (HOUR, "h"), (MINUTE, "min")];
    // Rounding comes first, so that 59.9996 s carries into "1 min".
    let rounded = match seconds {
        ..1.0 => significant(seconds, 4),
        ..MINUTE => (seconds * 1000.0).round() / 1000.0,
        ..HOUR => (seconds * 100.0).round() / 100.0,
        ..DAY => seconds.round(),
        ..YEAR => (seconds / MINUTE).round() * MINUTE,
        _ => seconds,
    };
    match rounded {
        0.0 => "0 s".into(),
        ..1e-6 => large(rounded * 1e9, 4) + " ns",
        ..1e-3 => digits(rounded * 1e6, 4) + " µs",
        ..1.0 => digits(rounded * 1e3, 4) + " ms",
        ..YEAR => {
            let mut rest = rounded;
            let mut parts = Vec::new();
            for (unit, name) in LONG_UNITS {
                if rest >= unit {
                    parts.push(format!("{} {name}", (rest / unit) as u32));
                    rest %= unit;
                }
            }
            if rest > 0.0 {
                parts.push(digits(rest, 5) + " s");
            }
            parts.join(" ")
        }
        _ => match large(rounded / YEAR, 3) {
            one if one == "1" => "1 year".into(),
            years => years + " years",
        },
    }
}

/// `2 s`, or `1 s to 2 s` where the ends read differently.
pub fn duration_range(min: f64, max: f64) -> String {
    match (duration(min), duration(max)) {
        (min, max) if min == max => min,
        (min, max) => format!("{min} to {max}"),
    }
}

/// A number of any size, to `count` significant digits: `1.5`, `31,700`, `4.02 × 10²²`.
pub fn large(number: f64, count: usize) -> String {
    const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    match significant(number, count) {
        0.0 => "0".into(),
        rounded @ 1e-4..1e3 => digits(rounded, count),
        rounded @ 1e3..1e9 => self::count(rounded.round() as u64),
        rounded => {
            let Some((figures, exponent)) = scientific(rounded, count) else {
                return digits(rounded, count);
            };
            let mantissa = with_point(&figures, 1);
            let raised = |c: char| c.to_digit(10).map_or('⁻', |d| SUPERSCRIPTS[d as usize]);
            let power: String = exponent.to_string().chars().map(raised).collect();
            match &*mantissa {
                "1" => format!("10{power}"),
                _ => format!("{mantissa} × 10{power}"),
            }
        }
    }
}

/// A duration as one would type it, which reads back to the same 12 digits: `250ms`, `90s`, `2h`.
pub fn typed_duration(seconds: f64) -> String {
    let is_several = |unit: f64| seconds > unit && (seconds / unit).fract() == 0.0;
    match [(DAY, "d"), (HOUR, "h")]
        .into_iter()
        .find(|(unit, _)| is_several(*unit))
    {
        Some((unit, name)) => plain(seconds / unit) + name,
        None if seconds > 0.0 && seconds < 1.0 => plain(seconds * 1000.0) + "ms",
        None => plain(seconds) + "s",
    }
}

/// A sampled duration that is good to about `count` digits, in the form of any other: `about 2 min 10 s`.
pub fn about(seconds: f64, count: usize) -> String {
    const STEPS: [f64; 10] = [
        1.0,
        5.0,
        10.0,
        MINUTE,
        5.0 * MINUTE,
        10.0 * MINUTE,
        HOUR,
        3.0 * HOUR,
        DAY,
        10.0 * DAY,
    ];
    let Some(unit) = [YEAR, DAY, HOUR, MINUTE]
        .into_iter()
        .find(|unit| seconds >= 2.0 * unit)
    else {
        return format!("about {}", duration(significant(seconds, count)));
    };
    if unit == YEAR {
        return format!("about {} years", large(seconds / YEAR, count));
    }
    let last_digit = unit * libm::exp10(libm::log10(seconds / unit).floor() + 1.0 - count as f64);
    let step = STEPS
        .into_iter()
        .find(|&step| step >= 0.8 * last_digit)
        .unwrap_or(last_digit);
    format!("about {}", duration((seconds / step).round() * step))
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0].map(|multiple| multiple * decade);
    steps
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade)
}

/// To start a sentence with. A name that has capitals of its own, such as `iOS`, stays as it is.
pub fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    let has_capitals = text
        .split(' ')
        .next()
        .is_some_and(|word| word.contains(char::is_uppercase));
    if let Some(first) = text.get_mut(..1).filter(|_| !has_capitals) {
        first.make_ascii_uppercase();
    }
    text
}

/// `a, b and c`, with `and` or another word as the last joint.
pub fn listed(parts: &[impl Borrow<str>], last_joint: &str) -> String {
    match parts {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {last_joint} {}", most.join(", "), last.borrow())
        }
        _ => parts.concat(),
    }
}
