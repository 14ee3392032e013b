//! The core's behaviour, by topic. One binary, so that it links once.

mod chart;
mod decorrelated;
mod files;
mod link;
mod readable;
mod schedule;
mod support;
mod typed_input;
