//! Everything that needs no browser. Nothing here reads a clock or a source of entropy.
//!
//! Data flows one way: typed [`text`] is read by a [`form`] into a [`policy`], which gives a
//! [`schedule`], which a [`report`] puts into words and pictures and an [`export`] into files.
//! Every duration is an `f64` of seconds.

pub mod analysis;
pub mod export;
pub mod fleet;
pub mod float;
pub mod form;
pub mod import;
pub mod job;
pub mod libraries;
pub mod plan;
pub mod policy;
pub mod report;
pub mod schedule;
pub mod text;
