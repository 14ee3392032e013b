//! Why a typed value was refused.

use std::fmt;

use crate::core::float::grouped;

/// What is wrong with the text of one field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParseError {
    Missing,
    TooLong(usize),
    NotDuration,
    NotNumber,
    NotShare,
    NotWhole,
    Negative,
    NotPositive,
    ZeroCap,
    HasUnit,
    UnknownUnit(String),
    PartWithoutUnit,
    /// The two values that the text could mean, each written so that it cannot be misread.
    Ambiguous(String, String),
    /// The two parts of `1:30`.
    AmbiguousClock(u32, u32),
    /// The limit, as it should be read.
    Over(String),
    Under(String),
    NotAChoice,
    /// The number of an item in a list, from 1, and what is wrong there.
    InList(usize, Box<ParseError>),
    /// A rule of one field or library, in a whole sentence.
    Rule(String),
}

impl ParseError {
    pub(crate) fn rule(sentence: &str) -> Self {
        Self::Rule(sentence.into())
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("A value is needed."),
            Self::TooLong(limit) => {
                let limit = grouped(*limit as u64);
                write!(f, "Too long: the limit is {limit} characters.")
            }
            Self::NotDuration => f.write_str("Not a duration. Try 2, 250ms, 1.5s or 2m30s."),
            Self::NotNumber => f.write_str("Not a number. Type digits, such as 2."),
            Self::NotShare => f.write_str("Not a share. Try 0.5% or 0.005."),
            Self::NotWhole => f.write_str("Not a whole number. Leave out the decimals."),
            Self::Negative => f.write_str("Cannot be negative. Leave out the minus sign."),
            Self::NotPositive => f.write_str("Must be above 0."),
            Self::ZeroCap => f.write_str(
                "Some libraries mean no cap by 0. Leave the field empty for that, or type a duration.",
            ),
            Self::HasUnit => f.write_str("Leave out the unit. This setting has no unit, so type a plain number, such as 2."),
            Self::UnknownUnit(unit) => write!(f, "Unknown unit “{unit}”. Use ms, s, min, h or d."),
            Self::PartWithoutUnit => f.write_str("Each part needs its unit, as in 2m30s."),
            Self::Ambiguous(one, other) => {
                write!(f, "Could be {one} or {other}. Type the one you mean.")
            }
            Self::AmbiguousClock(a, b) => {
                write!(f, "Could be minutes or hours. Type {a}m{b}s or {a}h{b}m.")
            }
            Self::Over(limit) => write!(f, "Over the limit of {limit}. Type that or less."),
            Self::Under(limit) => write!(f, "Under the limit of {limit}. Type that or more."),
            Self::NotAChoice => f.write_str("Not one of the choices. Pick one from the list."),
            Self::InList(number, cause) => write!(f, "Item {number}: {cause}"),
            Self::Rule(sentence) => f.write_str(sentence),
        }
    }
}

impl std::error::Error for ParseError {}
