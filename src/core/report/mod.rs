//! Results in words, tables and pictures, as plain data. Every sentence on the page is made here,
//! where it can be tested without a browser; the components only lay it out.

pub mod chart;
pub mod schedule;

use serde::{Deserialize, Serialize};

/// What a view leads with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub headline: String,
    pub detail: String,
}
