//! A typed list of durations.
//!
//! Items are parted by lines, and within a line by the first of these that it has: semicolons,
//! commas followed by a space, spaces, bare commas. So `0,5; 1,5` and `0,5 1,5` keep their decimal
//! commas, and `1,2,4` is three items. Brackets, blank lines and comments are passed over. A list
//! that could be read two ways is refused.

use super::{ParseError, duration, readable, tidy};

pub const MAX_LIST_CHARS: usize = 4000;

/// A list whose bare numbers are seconds.
pub fn durations(text: &str) -> Result<Vec<f64>, ParseError> {
    with_bare_unit(text, duration::SECOND)
}

/// A list whose bare numbers count `unit` seconds each.
pub fn with_bare_unit(text: &str, unit: f64) -> Result<Vec<f64>, ParseError> {
    if text.chars().count() > MAX_LIST_CHARS {
        return Err(ParseError::TooLong(MAX_LIST_CHARS));
    }
    let lines: Vec<String> = text
        .split(['\n', '\r'])
        .map(|line| tidy_line(&line.replace(['[', ']', '(', ')', '"', '“', '”'], "")))
        .filter(|line| !line.is_empty())
        .collect();
    let mut items = Vec::new();
    for line in &lines {
        items.extend(items_of(line, lines.len() > 1)?);
    }
    refuse_shared_unit(&items)?;
    let read = |(index, item): (usize, &String)| {
        duration::with_bare_unit(item, unit)
            .map_err(|cause| ParseError::InList(index + 1, Box::new(cause)))
    };
    let waits: Vec<f64> = items
        .iter()
        .enumerate()
        .map(read)
        .collect::<Result<_, _>>()?;
    if are_times_of_day(&items, &waits) {
        return Err(ParseError::Rule(
            "These look like times of day. Type the gaps between them, with units: 1s, 5s, 2h."
                .into(),
        ));
    }
    Ok(waits)
}

/// Waits written as clocks start small and grow. Times from a log start late, or lie close together.
fn are_times_of_day(items: &[String], seconds: &[f64]) -> bool {
    let &[first, .., last] = seconds else {
        return false;
    };
    let are_clocks = items.iter().all(|item| item.contains(':'));
    are_clocks && first != last && (first >= duration::HOUR || (first < last && last < 1.5 * first))
}

/// Also takes off the dash of a YAML or Markdown list.
fn tidy_line(line: &str) -> String {
    tidy(line.trim_start().strip_prefix("- ").unwrap_or(line))
}

fn items_of(line: &str, has_other_lines: bool) -> Result<Vec<String>, ParseError> {
    let split = |separator: &str| line.split(separator).map(tidy).collect();
    if line.contains(';') {
        return Ok(split(";"));
    }
    if line.contains(", ") {
        return Ok(split(", "));
    }
    let words = spaced_items(line);
    let is_decimal_or_two_items = line.matches(',').count() == 1 && has_comma_between_digits(line);
    if has_other_lines && (descends(&words) || words.len() == 1 && line.matches(',').count() < 2) {
        Ok(vec![line.to_owned()])
    } else if descends(&words) {
        Err(two_readings("1m 30s is one wait or two"))
    } else if words.iter().all(|word| duration::seconds(word).is_ok()) && words.len() > 1 {
        Ok(words)
    } else if is_decimal_or_two_items || has_commas_within_numbers(line) {
        Err(two_readings(
            "a comma is part of a number or separates two waits",
        ))
    } else if line.contains(',') {
        Ok(split(","))
    } else {
        Ok(words)
    }
}

/// Between bare commas, `1,2,4` is three waits. But `1,500,2,000` reads better as thousands, and
/// `0,5,1,5` as decimals, since the waits then grow and otherwise do not.
fn has_commas_within_numbers(line: &str) -> bool {
    let parts: Vec<&str> = line
        .trim_end_matches(|c: char| c.is_ascii_alphabetic())
        .split(',')
        .collect();
    let mut numbers: Vec<u32> = Vec::new();
    for part in &parts {
        let Ok(number) = part.parse() else {
            return false;
        };
        numbers.push(number);
    }
    let is_padded = |part: &&str| part.len() > 1 && part.starts_with('0');
    let is_group = |index: usize| parts[index].len() == 3 && numbers[index + 1] < numbers[index];
    let are_decimals = numbers.len().is_multiple_of(2)
        && numbers.iter().step_by(2).is_sorted()
        && !parts.iter().skip(1).step_by(2).any(|part| *part == "0");
    parts.iter().skip(1).any(is_padded)
        || (1..parts.len() - 1).any(is_group)
        || (are_decimals && !numbers.is_sorted())
}

fn has_comma_between_digits(line: &str) -> bool {
    let is_one = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    line.as_bytes().windows(3).any(is_one)
}

/// Splits at spaces, keeping a unit with the number before it.
fn spaced_items(line: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        match items.last_mut() {
            Some(item) if word.chars().all(|c| c.is_ascii_alphabetic()) => item.push_str(word),
            _ => items.push(word.to_owned()),
        }
    }
    items
}

fn unit_of(item: &str) -> Option<f64> {
    let name = item.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
    duration::named_unit(name).ok()
}

/// Whether a larger unit comes just before a smaller one, as in the parts of one duration.
fn descends(items: &[String]) -> bool {
    let units: Vec<Option<f64>> = items.iter().map(|item| unit_of(item)).collect();
    units
        .windows(2)
        .any(|pair| matches!(pair, [Some(a), Some(b)] if a > b))
}

/// In `100, 200, 400 ms` the bare numbers are probably not seconds.
fn refuse_shared_unit(items: &[String]) -> Result<(), ParseError> {
    let Some((last, others)) = items.split_last() else {
        return Err(ParseError::Missing);
    };
    let is_bare = |item: &String| !item.contains(|c: char| c.is_ascii_alphabetic() || c == ':');
    let others_are_bare = others.iter().all(is_bare) && others.iter().any(|item| item != "0");
    match unit_of(last) {
        Some(unit) if unit != duration::SECOND && others_are_bare => {
            Err(ParseError::Rule(format!(
                "Only the last of {} waits has a unit. Give each its own, as in 100ms, 200ms.",
                readable::count(items.len() as u64)
            )))
        }
        _ => Ok(()),
    }
}

fn two_readings(question: &str) -> ParseError {
    ParseError::Rule(format!(
        "Unclear whether {question}. Put a semicolon between waits."
    ))
}
