//! Numbers as people type them.
//!
//! - A point or a comma marks the decimals: `1.5`, `1,5`, `.5`, `1.`, `1e-3`.
//! - Thousands may be grouped by a space, an apostrophe or the other mark: `1 500`, `1,000.5`,
//!   `1.000,5`. An underscore may stand between any two digits.
//! - `1,000` could be 1 or 1000, and is refused. In a count it can only be 1000; there it is
//!   `1.000` that is refused.

use super::{ParseError, readable};
use crate::core::float;

pub const MAX_FACTOR: f64 = 1e6;

/// What a lone mark before exactly three digits means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expect {
    Fraction,
    Whole,
}

/// Any number, of either sign.
pub fn signed(text: &str) -> Result<f64, ParseError> {
    bare(&super::value(text)?, Expect::Fraction)
}

/// A number from 0 to `limit`.
pub fn up_to(text: &str, limit: f64) -> Result<f64, ParseError> {
    within(signed(text)?, limit)
}

/// A growth factor: above 0, with an optional multiplication sign on either side.
pub fn factor(text: &str) -> Result<f64, ParseError> {
    let value = super::value(text)?;
    let digits = value
        .strip_prefix(['x', '*'])
        .or_else(|| value.strip_suffix(['x', '*']));
    match bare(digits.unwrap_or(&value).trim(), Expect::Fraction)? {
        0.0 => Err(ParseError::NotPositive),
        factor if factor < 0.0 => Err(ParseError::Rule(
            "Cannot be negative. It must be above 0.".into(),
        )),
        factor => within(factor, MAX_FACTOR),
    }
}

/// A whole number from 0 to `limit`.
pub fn count(text: &str, limit: u32) -> Result<u32, ParseError> {
    let count = within(bare(&super::value(text)?, Expect::Whole)?, limit.into())?;
    if count.fract() == 0.0 {
        Ok(count as u32)
    } else {
        Err(ParseError::NotWhole)
    }
}

/// A share from 0 to `limit`, as `25%` or `0.25`. A bare number too large to be a fraction, such
/// as `25`, is a percentage.
pub fn share(text: &str, limit: f64) -> Result<f64, ParseError> {
    let value = super::value(text)?;
    let value = ["±", "+/-", "+-"]
        .iter()
        .find_map(|sign| value.strip_prefix(sign))
        .unwrap_or(&value);
    let percent = value.strip_suffix('%');
    let number = match bare(percent.unwrap_or(value).trim(), Expect::Fraction) {
        Err(ParseError::NotNumber | ParseError::HasUnit) => return Err(ParseError::NotShare),
        other => other?,
    };
    let is_percent = percent.is_some() || number > limit;
    let share = if is_percent { number / 100.0 } else { number };
    if percent.is_none() && is_percent && number < 2.0 * limit {
        return Err(ParseError::Rule(format!(
            "Without a percent sign this is a fraction, and is over the limit. If you mean {}%, type the percent sign.",
            readable::plain(number)
        )));
    }
    match within(share, limit) {
        Err(ParseError::Over(_)) => Err(ParseError::Over(readable::percent(limit))),
        other => other,
    }
}

pub(crate) fn is_infinity(word: &str) -> bool {
    ["∞", "inf", "infinity", "infinite"].contains(&word.trim_start_matches('+'))
}

fn within(number: f64, limit: f64) -> Result<f64, ParseError> {
    if number < 0.0 {
        Err(ParseError::Negative)
    } else if number > limit {
        Err(ParseError::Over(readable::count(limit as u64)))
    } else {
        Ok(number.abs())
    }
}

/// Splits off a sign, as 1 or -1.
pub(super) fn sign(text: &str) -> (f64, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (-1.0, rest.trim_start()),
        None => (1.0, text.strip_prefix('+').unwrap_or(text).trim_start()),
    }
}

fn bare(text: &str, expect: Expect) -> Result<f64, ParseError> {
    let (sign, text) = sign(text);
    if is_infinity(text) {
        return Ok(sign * f64::INFINITY);
    }
    match leading(text, expect)? {
        (number, "") => Ok(sign * number),
        (_, rest) if rest.chars().all(|c| c.is_ascii_alphabetic() || c == '%') && rest != "e" => {
            Err(ParseError::HasUnit)
        }
        _ => Err(ParseError::NotNumber),
    }
}

/// Reads the unsigned number that `text` starts with, and returns the rest.
pub(super) fn leading(text: &str, expect: Expect) -> Result<(f64, &str), ParseError> {
    let in_mantissa = |c: char| c.is_ascii_digit() || ".,_' ".contains(c);
    let end = text.find(|c| !in_mantissa(c)).unwrap_or(text.len());
    let mantissa = text[..end].trim_end();
    let (exponent, rest) = text[mantissa.len()..].split_at(exponent_len(&text[mantissa.len()..]));

    let decimal = without_grouping(mantissa, expect)?;
    let number = float::parse(&format!("{decimal}{exponent}")).ok_or(ParseError::NotNumber)?;
    // A number too small for a float must not pass for a typed zero.
    let is_zero = !decimal.contains(|c| matches!(c, '1'..='9'));
    let number = if is_zero {
        0.0
    } else {
        number.max(f64::MIN_POSITIVE)
    };
    Ok((number, rest.trim_start()))
}

fn exponent_len(text: &str) -> usize {
    let Some(signed) = text.strip_prefix('e') else {
        return 0;
    };
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < digits.len() {
        text.len() - rest.len()
    } else {
        0
    }
}

/// Rewrites a mantissa with no grouping and with a point.
fn without_grouping(mantissa: &str, expect: Expect) -> Result<String, ParseError> {
    let joins_digits = |part: &str| !part.is_empty();
    if !mantissa.split('_').all(joins_digits) {
        return Err(ParseError::NotNumber);
    }
    let mantissa = mantissa.replace('_', "");
    let last_mark = mantissa.rfind(['.', ',']);
    let decimal_mark = last_mark.filter(|&at| !mantissa[..at].contains(&mantissa[at..=at]));
    let (whole, fraction) = match decimal_mark {
        Some(at) => (&mantissa[..at], &mantissa[at + 1..]),
        None => (mantissa.as_str(), ""),
    };

    let leads_groups = |group: &str| matches!(group.len(), 1..=3) && !group.starts_with('0');
    let groups: Vec<&str> = whole.split(['.', ',', '\'', ' ']).collect();
    let is_grouped = groups.len() > 1;
    if is_grouped && !(leads_groups(groups[0]) && groups[1..].iter().all(|g| g.len() == 3)) {
        return Err(ParseError::NotNumber);
    }

    let decimal = format!("{}.{fraction}", groups.concat());
    let could_be_thousands = !is_grouped
        && leads_groups(whole)
        && fraction.len() == 3
        && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let thousands = format!("{whole}{fraction}");
    match (could_be_thousands, mantissa.contains(','), expect) {
        (true, true, Expect::Whole) => Ok(thousands),
        (true, true, Expect::Fraction) | (true, false, Expect::Whole) => {
            let small = decimal.trim_end_matches('0').trim_end_matches('.');
            Err(ParseError::Ambiguous(small.into(), thousands))
        }
        _ => Ok(decimal),
    }
}
