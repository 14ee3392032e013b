//! What a worker does after a 429.

use std::collections::BTreeMap;

use super::{Obedience, Quota, Worker};
use crate::core::policy::{MAX_RETRIES, Policy, RetryAfterRule, Spent, Wait, WaitTable};

pub(super) struct Backoff<'a> {
    quota: &'a Quota,
    plain: WaitTable<'a>,
    given_retry_after: &'a dyn Fn(f64) -> Policy,
    /// By the bits of the Retry-After, with the waits that have been needed so far.
    asked: BTreeMap<u64, (Policy, Vec<Wait>)>,
}

impl<'a> Backoff<'a> {
    pub fn new(quota: &'a Quota, given_retry_after: &'a dyn Fn(f64) -> Policy) -> Self {
        Self {
            quota,
            plain: WaitTable::new(&quota.policy),
            given_retry_after,
            asked: BTreeMap::new(),
        }
    }

    /// Whether the worker retries, and how long it sleeps first or before its next job.
    pub fn after_429(
        &mut self,
        worker: &mut Worker,
        now: f64,
        retry_after: f64,
        draw: f64,
    ) -> (bool, f64) {
        let Quota {
            policy,
            obedience,
            sends_retry_after,
            ..
        } = self.quota;
        let retry = worker.retries + 1;
        let (policy, drawn) = if *sends_retry_after && *obedience != Obedience::Ignores {
            let (policy, waits) = self.asked.entry(retry_after.to_bits()).or_insert_with(|| {
                let policy = match obedience {
                    Obedience::AsPolicy => (self.given_retry_after)(retry_after),
                    _ => policy
                        .clone()
                        .with_retry_after(Some(retry_after), RetryAfterRule::Larger),
                };
                (policy, Vec::new())
            });
            let place = retry.min(MAX_RETRIES);
            if waits.len() < place as usize {
                *waits = policy.waits().take(2 * place as usize).collect();
            }
            (
                &*policy,
                policy.draw(place, &waits[place as usize - 1], &mut worker.memory, draw),
            )
        } else {
            (policy, self.plain.draw(retry, &mut worker.memory, draw))
        };
        let spent = Spent {
            waited: worker.waited,
            worked: (now - worker.started - worker.waited).max(0.0),
            first_attempt: self.quota.reject_time,
            last_attempt: self.quota.reject_time,
        };
        match policy.admit(retry, drawn, spent) {
            Some(wait) => {
                (worker.retries, worker.waited) = (retry, worker.waited + wait);
                (true, wait)
            }
            None if policy.sleeps_in_vain(retry.into()) => (false, drawn),
            None => (false, 0.0),
        }
    }
}
