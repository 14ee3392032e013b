//! What a policy leaves to luck. Each may be a sound choice, so none is a fault.

use super::Severity;
use crate::core::policy::Policy;
use crate::core::schedule::{Ending, Plan};
use crate::core::text::readable::{duration, retries};

/// A wait shorter than this gives a server no time to recover.
const NO_WAIT: f64 = 1e-3;
const WAITS_LOOKED_AT: u32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Risk {
    pub id: &'static str,
    pub severity: Severity,
    pub what: String,
    pub fix: &'static str,
}

pub const LAST_SLEEP: &str = "last_sleep";
pub const NO_ATTEMPT_TIMEOUT: &str = "no_attempt_timeout";

/// The most severe comes first.
pub fn of(Plan { policy, schedule }: &Plan) -> Vec<Risk> {
    let is_retried = policy.counts(1) && policy.known_retries.is_none();
    let mut waits = (1..=WAITS_LOOKED_AT)
        .zip(policy.waits())
        .take_while(|&(retry, _)| policy.counts(retry));
    let has_no_wait = is_retried && waits.all(|(_, wait)| wait.max() < NO_WAIT);
    let risk = |applies: bool, id, severity, what: &str, fix| {
        applies.then(|| Risk {
            id,
            severity,
            what: what.into(),
            fix,
        })
    };
    [
        risk(
            policy.never_gives_up(),
            "no_end",
            Severity::Warning,
            "It never gives up, so a permanent failure is retried for ever.",
            "Give it a count or a time limit, unless it is meant to keep a connection up.",
        ),
        risk(
            has_no_wait,
            "no_wait",
            Severity::Warning,
            "It retries at once, so the retries come before a brief fault has cleared.",
            "Wait before each retry, and longer each time.",
        ),
        unused_retries(policy, schedule.ending),
        risk(
            policy.sleeps_after_last,
            LAST_SLEEP,
            Severity::Warning,
            "It sleeps after its last attempt, where no retry follows.",
            "Give up before that sleep, if the code is yours.",
        ),
        risk(
            is_retried && !has_no_wait && !policy.is_random() && !policy.is_nominal,
            "no_jitter",
            Severity::Info,
            "It has no jitter, so clients that fail together come back together.",
            "Make each wait a random share of its delay.",
        ),
        risk(
            !policy.bounds_attempts(),
            NO_ATTEMPT_TIMEOUT,
            Severity::Info,
            "It sets no attempt timeout, so a call that hangs is never retried.",
            "Give each call a timeout, unless its client has one.",
        ),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn unused_retries(policy: &Policy, ending: Ending) -> Option<Risk> {
    let Ending::TimeLimit {
        most: Some(most), ..
    } = ending
    else {
        return None;
    };
    let counted = policy.retries.filter(|&counted| most < counted)?;
    Some(Risk {
        id: "retries_out_of_reach",
        severity: Severity::Warning,
        what: format!(
            "Its count allows {}, but its time limit of {} stops it after {} at most.",
            retries(counted),
            duration(policy.time_limit?.seconds),
            retries(most)
        ),
        fix: "Lower the count to match, or raise the limit.",
    })
}
