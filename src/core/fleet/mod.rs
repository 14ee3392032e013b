//! What a whole fleet of clients does to a server: a seeded discrete-event simulation.
//!
//! `docs/fleet.md` states the model. A [`Setup`] and a seed give the same [`Outcome`] everywhere.

mod arithmetic;
pub mod contention;
mod engine;
mod events;
mod fate;
mod guard;
mod ledger;
mod length;
mod outcome;
mod outlook;
pub mod quota;
pub mod scenarios;

mod settle;
mod setup;
mod share;

pub use engine::run;
pub use fate::{Doubt, Fate, Recovery};
pub use ledger::Figures;
pub use outcome::{Bin, Limit, Outcome, Stop, Timeline};
pub use outlook::{Lasting, Outlook};
pub use settle::{Runner, Settled};
pub use setup::{
    Arrivals, Discard, Guard, GuardKind, Layer, MAX_BINS, MAX_EVENTS, MAX_OPEN_REQUESTS,
    MAX_REQUESTS, Outage, OutageMode, Server, Setup,
};
pub use share::Share;
