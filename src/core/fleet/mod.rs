//! What a whole fleet of clients does to a server: a seeded discrete-event simulation.
//!
//! `docs/fleet.md` states the model. A [`Setup`] and a seed give the same [`Outcome`] everywhere.

pub mod contention;
mod engine;
mod events;
mod guard;
mod outcome;
pub mod scenarios;
mod server;
mod setup;
pub mod variants;

pub use engine::{MAX_EVENTS, MAX_IN_FLIGHT, run};
pub use outcome::{Bin, Outcome, Stop, Timeline};
pub use setup::{Arrivals, Discard, Guard, GuardKind, Outage, OutageMode, Server, Setup};
