//! The same case with one thing changed: what a scenario sets side by side, and the remedies.

use super::scenarios::Kind;
use super::{Discard, GuardKind, Setup};
use crate::core::policy::{Jitter, Policy};
use crate::core::text::readable::{self, count, percent};

pub struct Variant {
    pub name: String,
    pub setup: Setup,
}

/// A breaker that needs more samples than a short-lived instance ever sees.
const CAUTIOUS_SAMPLES: u32 = 20;

fn changed(base: &Setup, name: impl Into<String>, change: impl FnOnce(&mut Setup)) -> Variant {
    let mut setup = base.clone();
    change(&mut setup);
    Variant {
        name: name.into(),
        setup,
    }
}

fn jittered(base: &Setup, name: &str, jitter: Jitter) -> Variant {
    changed(base, name, |setup| {
        setup.policy = base.policy.rejittered(jitter);
    })
}

fn guarded(base: &Setup, name: impl Into<String>, kind: GuardKind) -> Variant {
    changed(base, name, |setup| setup.guard.kind = kind)
}

fn with_retries(base: &Setup, name: impl Into<String>, retries: u32) -> Variant {
    changed(base, name, |setup| {
        (setup.policy.retries, setup.policy.time_limit) = (Some(retries), None)
    })
}

fn budgets(base: &Setup) -> [Variant; 3] {
    let ratio = percent(base.guard.ratio);
    [
        guarded(
            base,
            format!("A {ratio} budget, earned per request"),
            GuardKind::BucketPerRequest,
        ),
        guarded(
            base,
            format!("A {ratio} budget, earned per success"),
            GuardKind::BucketPerSuccess,
        ),
        guarded(
            base,
            format!("Retries held to {ratio} of recent attempts"),
            GuardKind::Share,
        ),
    ]
}

/// What a scenario compares. Its verdict contrasts the first two.
pub fn side_by_side(kind: Kind, base: &Setup) -> Vec<Variant> {
    let jitters = [
        ("No jitter", Jitter::NONE),
        ("Full jitter", Jitter::FULL),
        ("Equal jitter", Jitter::EQUAL),
        ("Decorrelated jitter", Jitter::Decorrelated),
    ];
    let jitters = |count: usize| {
        jitters[..count]
            .iter()
            .map(|&(name, jitter)| jittered(base, name, jitter))
            .collect()
    };
    let unguarded = guarded(base, "No guard", GuardKind::None);
    match kind {
        Kind::Metastable | Kind::Contention => Vec::new(),
        Kind::Waves => jitters(4),
        Kind::Reconnect => jitters(2),
        Kind::Budget => [unguarded].into_iter().chain(budgets(base)).collect(),
        Kind::Breaker => {
            let samples = readable::counted(base.guard.least_samples, "sample", "samples");
            let breaker = guarded(
                base,
                format!("A breaker that needs {samples}"),
                GuardKind::Breaker,
            );
            let name = format!("A breaker that needs {CAUTIOUS_SAMPLES} samples");
            let cautious = changed(&breaker.setup, &name, |setup| {
                setup.guard.least_samples = CAUTIOUS_SAMPLES
            });
            let in_outage = changed(&cautious.setup, name + ", when everything fails", |setup| {
                setup.server.failure = 1.0
            });
            let [bucket, _, share] = budgets(base);
            let empty = changed(&bucket.setup, "That budget, starting empty", |setup| {
                setup.guard.starts_full = false
            });
            let shared = changed(
                &bucket.setup,
                "That budget, shared by the whole fleet",
                |setup| (setup.instances, setup.life) = (1, None),
            );
            vec![
                with_retries(&unguarded.setup, "No retries", 0),
                breaker,
                cautious,
                in_outage,
                unguarded,
                bucket,
                empty,
                shared,
                share,
            ]
        }
    }
}

pub const AS_IT_IS: &str = "As it is";
pub const NO_RETRIES: &str = "No retries";

/// The case as it is, and then each remedy that would change it.
pub fn remedies(base: &Setup) -> Vec<Variant> {
    let never_waits = base.policy.waits().take(3).all(|wait| wait.max() == 0.0);
    let mut remedies = vec![with_retries(base, NO_RETRIES, 0)];
    remedies.push(if never_waits {
        let Policy {
            retries,
            time_limit,
            timeout,
            ..
        } = base.policy;
        let backoff = Policy::exponential(1.0, 2.0)
            .capped(30.0)
            .jittered(Jitter::FULL);
        changed(base, "Backoff from 1 s, with full jitter", |setup| {
            setup.policy = Policy {
                retries,
                time_limit,
                timeout,
                ..backoff
            }
        })
    } else {
        jittered(base, "Full jitter", Jitter::FULL)
    });
    let fewer = base
        .policy
        .retries
        .filter(|_| base.policy.time_limit.is_none())
        .map_or(2, |retries| retries / 2);
    remedies.extend((fewer > 0).then(|| {
        with_retries(
            base,
            format!("Only {}", readable::retries_and_attempts(fewer)),
            fewer,
        )
    }));
    remedies.extend(budgets(base));
    if let Some(capacity) = base.server.capacity {
        // Half of what can be served before a client gives up, or within a second.
        let limit = (capacity * base.policy.timeout.unwrap_or(1.0) / 2.0) as u32;
        remedies.push(changed(
            base,
            format!("A queue limit of {}", count(limit.into())),
            |setup| setup.server.queue_limit = Some(limit),
        ));
        remedies.push(changed(base, "Last in, first out", |setup| {
            setup.server.last_in_first_out = true
        }));
        if base.policy.timeout.is_some() {
            remedies.push(changed(base, "Dropping hopeless work", |setup| {
                setup.server.discard = Discard::Hopeless
            }));
        }
    }
    remedies.retain(|remedy| remedy.setup != *base);
    remedies.insert(0, changed(base, AS_IT_IS, |_| {}));
    remedies
}
