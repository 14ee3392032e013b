//! Ruby's job queues.

use super::options::{COUNT, Kind, NUMBER, SECONDS, as_retries, count_or_flag};
use super::{Evidence, JVM_NET_RUBY, Library, listing};
use crate::core::policy::{Curve, Jitter, LimitRule, Policy};
use crate::core::text::tidy;

fn fourth_power(shift: f64, offset: f64) -> Policy {
    Policy::on(Curve::Polynomial {
        scale: 1.0,
        power: 4.0,
        shift,
        offset,
    })
}

pub const SIDEKIQ: Library = Library {
    listing: listing("sidekiq", "Sidekiq", JVM_NET_RUBY),
    version: "8, commit 1bb4aa0",
    evidence: Evidence::Read,
    source: "lib/sidekiq/job_retry.rb",
    unconfirmed: "The scheduler’s polling adds a few seconds to each wait, which is not modelled.",
    read: |o| {
        let retries = o.get(
            "retry",
            |text| count_or_flag(text, Some(25)),
            "25",
            "Counts retries, so there is one more attempt.",
        );
        let total = o.maybe(
            "retry_for",
            SECONDS,
            "",
            "Seconds since the first failure. It replaces the count.",
        );
        let jitter = match o.pick(
            "version",
            &["8", "7", "before-august-2021"],
            "8",
            "The jitter has changed twice.",
        ) {
            "8" => Jitter::Slots {
                slots: 10,
                spaced: false,
            },
            "7" => Jitter::Slots {
                slots: 10,
                spaced: true,
            },
            _ => Jitter::Slots {
                slots: 30,
                spaced: true,
            },
        };
        o.trap(
            total.is_some(),
            "retry_for is tested only after a failure, so the last wait overshoots it.",
        );
        o.trap(
            total.is_none() && retries > Some(20),
            "There is no cap: the last waits are days long, and 25 retries take about three weeks.",
        );
        let retries = retries.filter(|_| total.is_none());
        fourth_power(-1.0, 15.0)
            .jittered(jitter)
            .retrying(retries)
            .limited(total, LimitRule::Overshoot)
    },
};

pub const ACTIVEJOB: Library = Library {
    listing: listing("activejob", "Rails ActiveJob", JVM_NET_RUBY),
    version: "commit 0023a14",
    evidence: Evidence::Read,
    source: "activejob/lib/active_job/exceptions.rb",
    unconfirmed: "",
    read: |o| {
        const WAIT: Kind<Option<f64>> = |text| match tidy(text).trim_start_matches(':') {
            "polynomially_longer" | "exponentially_longer" => Ok(None),
            seconds => SECONDS(seconds).map(Some),
        };
        const ATTEMPTS: Kind<Option<u32>> = |text| match tidy(text).trim_start_matches(':') {
            "unlimited" => Ok(None),
            _ => COUNT(text).map(Some),
        };
        let wait = o.get("wait", WAIT, "3", "Seconds, or polynomially_longer.");
        let retries = as_retries(o.get(
            "attempts",
            ATTEMPTS,
            "5",
            "Counts attempts, or is unlimited.",
        ));
        let jitter = o.get(
            "jitter",
            NUMBER,
            "0.15",
            "The most added, as a share. It is 0 without load_defaults 6.1.",
        );
        o.trap(
            wait.is_some_and(|wait| wait.fract() > 0.0),
            "wait is cut to whole seconds.",
        );
        o.trap(retries.is_some(), "After the last attempt the error reaches the queue’s backend, which may retry it all again.");
        let longer = Jitter::between(1.0, 1.0 + jitter);
        match wait {
            Some(wait) => Policy::constant(wait.floor()).jittered(longer),
            // The 2 s that it adds are not jittered.
            None => fourth_power(0.0, 2.0).jittered(longer.reaching_further(-2.0 * jitter)),
        }
        .retrying(retries)
    },
};
