//! Plans a retry policy: every wait, the totals, and what they mean.
//!
//! With no feature enabled this crate is [`core`] alone, which needs neither Leptos nor a browser.
//!
//! ```
//! use backoff_planner::core::{policy::Policy, schedule::Schedule, text::readable};
//!
//! let policy = Policy::exponential(1.0, 2.0).capped(60.0).retrying(8);
//! let schedule = Schedule::of(&policy)?;
//!
//! let waits: Vec<f64> = schedule.rows.iter().map(|row| row.wait.max).collect();
//! assert_eq!(waits, [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0, 60.0]);
//! assert_eq!(readable::duration(schedule.total.unwrap().max), "3 min 3 s");
//! # Ok::<(), backoff_planner::core::schedule::TooLarge>(())
//! ```

pub mod core;
#[cfg(feature = "page")]
pub mod ui;
