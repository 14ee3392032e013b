//! The fields of the retry budget or circuit breaker, and of the instances that each have one.

use super::fields::{Fields, at_least_one};
use super::model::share;
use crate::core::fleet::scenarios::Kind;
use crate::core::fleet::{Guard, GuardKind};
use crate::core::text::duration;

const KINDS: [(&str, &str, GuardKind); 6] = [
    ("none", "None", GuardKind::None),
    (
        "bucket",
        "Tokens earned per request",
        GuardKind::BucketPerRequest,
    ),
    (
        "success-bucket",
        "Tokens earned per success",
        GuardKind::BucketPerSuccess,
    ),
    ("share", "A share of recent attempts", GuardKind::Share),
    (
        "retry-breaker",
        "A breaker on retries",
        GuardKind::RetryBreaker,
    ),
    ("breaker", "A breaker on everything", GuardKind::Breaker),
];

impl Fields<'_, '_> {
    pub(super) fn guard(&mut self) -> Guard {
        use GuardKind::{Breaker, BucketPerRequest, BucketPerSuccess, RetryBreaker, Share};
        let help =
            "A retry budget or circuit breaker, which an instance consults before it retries.";
        let kind = self.choose("guard", "Guard", help, &KINDS);
        let unless_for = |users: &[GuardKind]| {
            let why =
                "Does not apply to the chosen Guard, only to others that are tried as remedies.";
            (!users.contains(&kind)).then_some(why)
        };
        let budgets = unless_for(&[BucketPerRequest, BucketPerSuccess, Share]);
        let buckets = unless_for(&[BucketPerRequest, BucketPerSuccess]);
        let breakers = unless_for(&[RetryBreaker, Breaker]);
        Guard {
            kind,
            ratio: self.unless(budgets, "ratio", |fields, key| {
                let help = "At 10%, one retry is allowed for every ten requests, successes or attempts, as the Guard says.";
                fields.get(key, "Budget", "10%", help, share)
            }),
            tokens: self.unless(buckets, "tokens", |fields, key| {
                let help = "A retry costs one token.";
                fields
                    .count(key, "Bucket size", "10", help, 1_000_000)
                    .into()
            }),
            starts_full: self.unless(buckets, "bucket_starts", |fields, key| {
                let starts = [("full", "Full", true), ("empty", "Empty", false)];
                fields.choose(key, "Bucket starts", "The tokens that a new instance starts with.", &starts)
            }),
            window: self.unless(unless_for(&[Share]), "window", |fields, key| {
                let help = "Empty means the instance’s whole life.";
                fields.maybe(key, "Share’s window", "10s", help, duration::positive)
            }),
            threshold: self.unless(breakers, "threshold", |fields, key| {
                let help = "It trips at this share of failures among the last 100 calls.";
                fields.get(key, "Breaker trips at", "50%", help, share)
            }),
            least_samples: self.unless(breakers, "samples", |fields, key| {
                fields.count(
                    key,
                    "Least samples",
                    "2",
                    "A breaker does not trip until it has seen this many calls.",
                    100,
                )
            }),
            cool_down: self.unless(unless_for(&[Breaker]), "cool_down", |fields, key| {
                let help = "How long a tripped breaker blocks everything.";
                fields.get(key, "Cool-down", "5s", help, duration::seconds)
            }),
        }
    }

    /// The number of instances, and their life.
    pub(super) fn instances(&mut self, has_guard: bool) -> (u32, Option<u32>) {
        // That scenario is about its instances, and tries several guards on them.
        let is_in_use = has_guard
            || self
                .scenario
                .is_some_and(|scenario| scenario.kind == Kind::Breaker);
        let any = (!is_in_use)
            .then_some("Does not apply with no Guard, only to those that are tried as remedies.");
        let instances = self.unless(any, "instances", |fields, key| {
            fields.count(
                key,
                "Instances",
                "1",
                "Copies of the client, each with its own budget or breaker.",
                100_000,
            )
        });
        let life = self.unless(any, "life", |fields, key| {
            let help = "How many requests an instance makes before it is replaced. Empty means that it never is.";
            fields.maybe(key, "Instance lifetime", "", help, |text| {
                at_least_one(text, u32::MAX)
            })
        });
        (instances, life)
    }
}
