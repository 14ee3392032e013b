//! How a Kubernetes Job replaces a pod that has failed.

pub(super) mod call;
mod config;

use super::k8s_crashloop;
use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "k8s-job",
        name: "Kubernetes Job",
        language: Language::Platform,
        packages: &["k8s", "CronJob", "backoffLimit"],
        version: "commit 21da0b6",
        evidence: Evidence::Source,
        source: "pkg/controller/job/backoff_utils.go",
        tested: &[],
        unconfirmed: "",
    },
    policy,
};

choices!(RestartPolicy { Never = "Never", OnFailure = "OnFailure" });

const BACKOFF_LIMIT: Opt<u32> = Opt::retries("backoffLimit", "6");
const RESTART_POLICY: Opt<RestartPolicy> =
    Opt::choice("restartPolicy", "Never").help("With OnFailure the kubelet restarts it.");
const ACTIVE_DEADLINE: Opt<Option<f64>> = Opt::new("activeDeadlineSeconds", WHOLE_SECONDS, "")
    .role(Role::TimeLimit)
    .help("It kills running pods, even if retries are left.");

fn policy(o: &mut Options) -> Policy {
    o.can_overrun(Overrun::LateStart);
    let retries = o.get(&BACKOFF_LIMIT);
    let in_place = o.get(&RESTART_POLICY) == RestartPolicy::OnFailure;
    let deadline = o.get(&ACTIVE_DEADLINE);
    o.warn(
        in_place,
        Severity::Info,
        "restarted_by_kubelet",
        "With OnFailure the waits are CrashLoopBackOff’s, not the Job controller’s.",
    );
    o.warn(in_place && retries > 0, Severity::Warning, "last_retry_killed", "With OnFailure the Job fails once the restarts reach backoffLimit, so the last retry is killed as it starts.");
    o.warn(
        !in_place && retries > 6,
        Severity::Info,
        "cap_of_ten_minutes",
        "The cap is ten minutes. Older releases, and their docs, have six.",
    );
    let policy = if in_place {
        k8s_crashloop::default_restarts()
    } else {
        Policy::exponential(10.0, 2.0).capped(600.0)
    };
    policy
        .retrying(retries)
        .limited(deadline, LimitRule::Interrupt)
}
