//! The set-ups that the Fleet tab opens on. Each is a policy, and defaults for the tab's fields.

use crate::core::policy::{Jitter, Policy};

pub struct Scenario {
    pub kind: Kind,
    pub id: &'static str,
    pub name: &'static str,
    pub about: &'static str,
    pub policy: fn() -> Policy,
    pub policy_in_words: &'static str,
    /// Keys, and defaults that differ from the fields' own.
    pub defaults: &'static [(&'static str, &'static str)],
    /// A run lasts at least so many seconds, unless its length is typed.
    pub least_length: f64,
    /// The keys that matter most to it, which are shown first.
    pub featured: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Metastable,
    Waves,
    Reconnect,
    Budget,
    Breaker,
    Contention,
    Quota,
}

const QUICK: &str = "3 attempts, from 100 ms, doubling, with full jitter";

fn quick() -> Policy {
    Policy::exponential(0.1, 2.0)
        .jittered(Jitter::FULL)
        .retrying(2)
}

pub const SCENARIOS: [Scenario; 7] = [
    Scenario {
        kind: Kind::Metastable,
        id: "metastable",
        name: "Metastable overload",
        about: "A busy server stalls, and then meets its backlog.",
        policy: || Policy::constant(0.0).retrying(1),
        policy_in_words: "2 attempts, with no wait",
        defaults: &[
            ("load", "280"),
            ("capacity", "300"),
            ("client_timeout", "1s"),
            ("down_at", "20s"),
            ("down_for", "10s"),
            ("down_mode", "hold"),
        ],
        least_length: 400.0,
        featured: &[
            "load",
            "capacity",
            "down_for",
            "down_mode",
            "client_timeout",
        ],
    },
    Scenario {
        kind: Kind::Waves,
        id: "waves",
        name: "Waves of retries",
        about: "Many clients fail at the same moment.",
        policy: || Policy::exponential(1.0, 2.0).capped(30.0).retrying(5),
        policy_in_words: "6 attempts, from 1 s, doubling up to 30 s, with no jitter",
        defaults: &[
            ("arrivals", "burst"),
            ("clients", "1000"),
            ("down_for", "20s"),
            ("bin", "100ms"),
        ],
        least_length: 60.0,
        featured: &["clients", "down_for"],
    },
    Scenario {
        kind: Kind::Reconnect,
        id: "reconnect",
        name: "WebSocket reconnects",
        about: "A function reaches its time limit. The cut-off is each client’s first failure.",
        policy: || Policy::exponential(1.0, 2.0).capped(30.0),
        policy_in_words: "no limit on attempts, from 1 s, doubling up to 30 s, with no jitter",
        defaults: &[
            ("arrivals", "burst"),
            ("clients", "2000"),
            ("capacity", "200"),
            ("queue", "200"),
            ("down_for", "1ns"),
            ("bin", "200ms"),
        ],
        least_length: 200.0,
        featured: &["clients", "capacity", "queue"],
    },
    Scenario {
        kind: Kind::Budget,
        id: "budget",
        name: "A retry budget",
        about: "Most attempts fail, and long-lived clients retry them.",
        policy: quick,
        policy_in_words: QUICK,
        defaults: &[("load", "1000"), ("failure", "95%"), ("bin", "500ms")],
        least_length: 30.0,
        featured: &["failure", "guard", "ratio"],
    },
    Scenario {
        kind: Kind::Breaker,
        id: "breaker",
        name: "Circuit breakers",
        about: "Each instance sees a few requests, as a serverless function does.",
        policy: quick,
        policy_in_words: QUICK,
        defaults: &[
            ("load", "200"),
            ("failure", "20%"),
            ("instances", "100"),
            ("life", "5"),
            ("guard", "breaker"),
            ("bin", "1s"),
        ],
        least_length: 100.0,
        featured: &["failure", "life", "samples", "threshold"],
    },
    Scenario {
        kind: Kind::Contention,
        id: "contention",
        name: "Contention",
        about: "AWS’s experiment: every client needs one write to win.",
        policy: || Policy::exponential(0.01, 2.0).capped(2.0),
        policy_in_words: "no limit on attempts, from 10 ms, doubling up to 2 s",
        defaults: &[("clients", "100")],
        least_length: 0.0,
        featured: &["clients", "trials"],
    },
    Scenario {
        kind: Kind::Quota,
        id: "quota",
        name: "A shared quota",
        about: "Workers share an API’s limit, and get 429 when they pass it.",
        policy: || Policy::exponential(1.0, 2.0).capped(30.0).retrying(5),
        policy_in_words: "6 attempts, from 1 s, doubling up to 30 s, with no jitter",
        defaults: &[],
        least_length: 0.0,
        featured: &["clients", "quota", "call_time", "limiter"],
    },
];

impl Scenario {
    pub fn has_layers(&self) -> bool {
        !matches!(self.kind, Kind::Contention | Kind::Quota)
    }
}
