//! How the kubelet restarts a container that keeps failing.

pub(super) mod call;
mod config;

use crate::core::catalog::prelude::*;

pub static LIBRARY: Library = Library {
    about: About {
        id: "k8s-crashloop",
        name: "Kubernetes CrashLoopBackOff",
        language: Language::Platform,
        packages: &["k8s", "kubelet", "pod"],
        version: "docs at commit 00aacfa",
        evidence: Evidence::Source,
        source: "pod-lifecycle.md, pkg/kubelet/kubelet.go and client-go’s flowcontrol/backoff.go",
        tested: &[],
        unconfirmed: "Whether the gate, which came in 1.33 as an alpha, is still off by default.",
    },
    policy,
};

const REDUCED: Opt<bool> =
    Opt::flag("ReduceDefaultCrashLoopBackOffDecay", false).help("A feature gate: 1 s up to 60 s.");
const MAX_RESTART_PERIOD: Opt<Option<f64>> = Opt::new("maxContainerRestartPeriod", GO_DURATION, "")
    .role(Role::Cap)
    .help("The node’s own cap.");

const FIRST: f64 = 10.0;
const CAP: f64 = 300.0;

fn policy(o: &mut Options) -> Policy {
    o.can_overrun(Overrun::LateStart);
    let is_reduced = o.get(&REDUCED);
    let (first, cap) = if is_reduced {
        (1.0, 60.0)
    } else {
        (FIRST, CAP)
    };
    let max = o.get(&MAX_RESTART_PERIOD);
    o.require(
        max.is_none_or(|max| (1.0..=CAP).contains(&max)),
        &MAX_RESTART_PERIOD,
        "The kubelet takes 1s to 300s.",
    );
    o.warn(
        true,
        Severity::Info,
        "first_restart_immediate",
        "The first restart is immediate, and the delay resets after ten healthy minutes.",
    );
    o.warn(is_reduced && max.is_none(), Severity::Info, "other_gate_keeps_cap", "Where the KubeletCrashLoopBackOffMax gate is on too, the cap stays 300 s unless maxContainerRestartPeriod is set.");
    restarts(first, max.unwrap_or(cap))
}

/// The restarts on a node that keeps the kubelet's defaults.
pub(super) fn default_restarts() -> Policy {
    restarts(FIRST, CAP)
}

fn restarts(first: f64, cap: f64) -> Policy {
    Policy {
        first_retry: FirstRetry::Immediate,
        ..Policy::exponential(first.min(cap), 2.0)
    }
    .capped(cap)
}
