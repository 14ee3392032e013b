//! Text in both directions: values as people type them, and figures as people read them.

pub mod duration;
pub mod list;
pub mod number;
pub mod rate;
pub mod readable;
pub(crate) mod start;
pub(crate) mod tidy;

pub(crate) use tidy::{MAX_VALUE_CHARS, means_none, names_choice, normalised_key, tidy, value};

use super::error::ParseError;
