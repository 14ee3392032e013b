//! The fields of workers that share a quota.

use super::fields::Fields;
use crate::core::error::ParseError;
use crate::core::fleet::quota::{MAX_WORKERS, Obedience, Quota};
use crate::core::policy::Policy;
use crate::core::text::duration::{self, MILLISECOND};
use crate::core::text::rate::{self, Rate};

impl Fields<'_, '_> {
    pub(super) fn quota(&mut self, policy: &Policy, is_own_policy: bool) -> Quota {
        let workers = self.count(
            "clients",
            "Workers",
            "50",
            "Each takes its next job when the last has ended.",
            MAX_WORKERS,
        );
        let quota = self.get(
            "quota",
            "Quota",
            "600/min",
            "Calls in a window, as in 600/min or 100/10s.",
            read_quota,
        );
        let call_time = self.get(
            "call_time",
            "A job takes",
            "1s",
            "How long a successful call takes, with any work on its result.",
            read_time,
        );
        let limiters = [
            ("window", "A fixed window", false),
            ("bucket", "A token bucket", true),
        ];
        let is_bucket = self.choose(
            "limiter",
            "The API counts by",
            "A bucket holds one window’s calls, and refills evenly.",
            &limiters,
        );
        self.group = "Server";
        let reject_time = self.get(
            "reject_time",
            "A 429 takes",
            "50ms",
            "How long it takes to get a 429 back.",
            read_time,
        );
        let help = "It gives the whole seconds until the API will accept a call.";
        let sends_retry_after = self.choose(
            "sends_retry_after",
            "A 429 brings Retry-After",
            help,
            &[("yes", "Yes", true), ("no", "No", false)],
        );
        self.group = "Clients";
        let idle = (!sends_retry_after).then_some("Does not apply: no 429 brings one.");
        let obedience = self.unless(idle, "obeys", |fields, key| {
            let mut choices = [
                ("no", "Ignore it", Obedience::Ignores),
                ("yes", "Wait at least that long", Obedience::Obeys),
                ("policy", "Do as the policy does", Obedience::AsPolicy),
            ];
            // The first is the default.
            choices.rotate_right(is_own_policy.into());
            fields.choose(
                key,
                "Given a Retry-After, workers",
                "Libraries differ in this.",
                &choices,
            )
        });
        let pace = self.maybe(
            "pace",
            "Pace of each worker",
            "",
            "The least time from one of its calls to the next.",
            duration::positive,
        );
        let help = "What all workers may send together, as in 600/min.";
        let shared_limit = self
            .maybe("shared_limit", "Shared limiter", "", help, rate::positive)
            .map(Rate::per_second);
        Quota {
            workers,
            calls: quota.amount,
            window: quota.period.unwrap_or(1.0),
            is_bucket,
            sends_retry_after,
            call_time,
            reject_time,
            policy: policy
                .without_retry_after()
                .unwrap_or_else(|| policy.clone()),
            obedience,
            pace,
            shared_limit,
        }
    }
}

fn read_quota(text: &str) -> Result<Rate, ParseError> {
    let quota = rate::positive(text)?;
    match quota.period {
        None => Err(ParseError::rule(
            "Add its window, as in 600/min or 100/10s.",
        )),
        Some(_) if quota.amount.fract() != 0.0 => Err(ParseError::rule(
            "Type whole calls in a window, as in 1/2s.",
        )),
        Some(window) if window < MILLISECOND => Err(ParseError::Under("a window of 1 ms".into())),
        Some(_) => Ok(quota),
    }
}

fn read_time(text: &str) -> Result<f64, ParseError> {
    Some(duration::seconds(text)?)
        .filter(|&seconds| seconds >= MILLISECOND)
        .ok_or(ParseError::Under("1 ms".into()))
}
