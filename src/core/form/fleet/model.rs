//! The fields that describe the clients, the server and the run.

use super::Model;
use super::fields::{Fields, at_least_one};
use crate::core::fleet::{
    Arrivals, Discard, Guard, GuardKind, Outage, OutageMode, Server, Setup, contention,
};
use crate::core::policy::Policy;
use crate::core::text::{Refusal, duration, number, readable, tidy};

const MAX_CLIENTS: u32 = 2_000_000;
const MAX_RATE: f64 = 1e7;
const MAX_REQUESTS: f64 = 2e7;
const MAX_BINS: f64 = 2000.0;
const USUAL_BINS: f64 = 400.0;
const MAX_CONTENTION_CALLS: f64 = 3e8;

impl Fields<'_, '_> {
    pub(super) fn setup(&mut self, mut policy: Policy) -> Setup {
        let arrivals = self.arrivals();
        let server = self.server();
        let start = self.get(
            "down_at",
            "Outage starts at",
            "0s",
            "Time in the run.",
            duration::seconds,
        );
        let length = self.maybe(
            "down_for",
            "Outage lasts",
            "",
            "Empty means no outage.",
            duration::seconds,
        );
        let modes = [
            ("reject", "Rejected at once", OutageMode::Reject),
            ("lose", "Lost in silence", OutageMode::Lose),
            ("hold", "Held to its end", OutageMode::Hold),
        ];
        let mode = self.choose(
            "down_mode",
            "Calls in the outage are",
            "The kind of outage changes the outcome.",
            &modes,
        );
        let hint = "For a policy with no attempt timeout of its own.";
        policy.timeout = policy.timeout.or(self.maybe(
            "client_timeout",
            "Client timeout",
            "",
            hint,
            duration::positive,
        ));

        let guard = self.guard();
        let instances = self.count(
            "instances",
            "Instances",
            "1",
            "Each has a guard of its own.",
            100_000,
        );
        let life = self.maybe(
            "life",
            "Instance lifetime",
            "",
            "In requests. Empty means for ever.",
            |text| at_least_one(text, u32::MAX),
        );
        let layers = self.count(
            "depth",
            "Layers of callers",
            "1",
            "Each follows the same policy.",
            6,
        );
        let duration = self.get(
            "duration",
            "Length of the run",
            "60s",
            "Simulated time.",
            duration::positive,
        );
        let bin = self.maybe(
            "bin",
            "Time bin",
            "",
            "Keep it well under the first delay. Empty picks one.",
            duration::positive,
        );
        let usual = readable::round_step(duration / USUAL_BINS);
        // A scenario's own bin gives way to a longer run, but a typed one is not overruled.
        let bin = bin
            .filter(|&bin| duration / bin <= MAX_BINS || self.form.typed("bin").is_some())
            .unwrap_or(usual);
        if duration / bin > MAX_BINS {
            self.form.refuse(
                "bin",
                "That makes over 2,000 bins. Widen it, or leave it empty.",
            );
        }

        let outage = length.filter(|&length| length > 0.0).map(|length| Outage {
            start,
            end: start + length,
            mode,
        });
        let setup = Setup {
            arrivals,
            policy,
            layers,
            guard,
            instances,
            life,
            server,
            outage,
            duration,
            bin,
        };
        if setup.expected_requests() > MAX_REQUESTS {
            self.form.refuse(
                "load",
                "That makes over 20 million requests, the limit. Lower it, or shorten the run.",
            );
        }
        setup
    }

    fn arrivals(&mut self) -> Arrivals {
        if self.choose(
            "arrivals",
            "Arrivals",
            "A stream is Poisson.",
            &[
                ("stream", "A steady stream", false),
                ("burst", "All at once", true),
            ],
        ) {
            return Arrivals::Burst(self.count(
                "clients",
                "Clients",
                "1000",
                "Each makes one request, at time 0.",
                MAX_CLIENTS,
            ));
        }
        let load = self.get("load", "Load", "100", "New requests a second.", rate);
        let at = self.maybe(
            "change_at",
            "Load changes at",
            "",
            "Time in the run.",
            duration::seconds,
        );
        let change = at.map(|at| {
            (
                at,
                self.get(
                    "load_after",
                    "Load after that",
                    "100",
                    "New requests a second.",
                    rate,
                ),
            )
        });
        Arrivals::Stream { rate: load, change }
    }

    fn server(&mut self) -> Server {
        let capacity = |text: &str| {
            Some(rate(text)?)
                .filter(|&rate| rate > 0.0)
                .ok_or(Refusal::NotPositive)
        };
        let discards = [
            ("nothing", "Nothing", Discard::Nothing),
            ("expired", "Expired work", Discard::Expired),
            ("hopeless", "Hopeless work", Discard::Hopeless),
        ];
        Server {
            capacity: self.maybe(
                "capacity",
                "Capacity",
                "",
                "Attempts served a second. Empty means no limit.",
                capacity,
            ),
            failure: self.get(
                "failure",
                "Failure rate",
                "0%",
                "The chance that any one attempt fails.",
                share,
            ),
            workers: self.count(
                "workers",
                "Workers",
                "1",
                "They share the capacity, so more are each slower.",
                100_000,
            ),
            varies: self.choose(
                "service",
                "Service time",
                "For one attempt.",
                &[
                    ("fixed", "Fixed", false),
                    ("exponential", "Exponential", true),
                ],
            ),
            queue_limit: self.maybe(
                "queue",
                "Queue limit",
                "",
                "Past it, attempts are rejected at no cost.",
                |text| number::count(text, u32::MAX),
            ),
            last_in_first_out: self.choose(
                "order",
                "Served first",
                "From the queue.",
                &[("fifo", "The oldest", false), ("lifo", "The newest", true)],
            ),
            discard: self.choose(
                "drop",
                "Server drops",
                "Hopeless work cannot finish before its client gives up.",
                &discards,
            ),
        }
    }

    fn guard(&mut self) -> Guard {
        let kinds = [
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
        Guard {
            kind: self.choose(
                "guard",
                "Guard",
                "What an instance consults before it retries.",
                &kinds,
            ),
            ratio: self.get(
                "ratio",
                "Budget",
                "10%",
                "Tokens earned each time, or the share of retries.",
                share,
            ),
            tokens: self
                .count(
                    "tokens",
                    "Bucket size",
                    "10",
                    "A retry costs one token.",
                    1_000_000,
                )
                .into(),
            starts_full: self.choose(
                "bucket_starts",
                "Bucket starts",
                "On a new instance.",
                &[("full", "Full", true), ("empty", "Empty", false)],
            ),
            window: self.maybe(
                "window",
                "Share’s window",
                "10s",
                "Empty means the instance’s whole life.",
                duration::positive,
            ),
            threshold: self.get(
                "threshold",
                "Breaker trips at",
                "50%",
                "Of failures among the last 100 outcomes.",
                share,
            ),
            least_samples: self.count(
                "samples",
                "Least samples",
                "2",
                "A breaker does not trip on fewer.",
                100,
            ),
            cool_down: self.get(
                "cool_down",
                "Cool-down",
                "5s",
                "How long a tripped breaker blocks everything.",
                duration::seconds,
            ),
        }
    }

    pub(super) fn contention(&mut self, policy: Policy) -> (Model, u32) {
        let clients = self.count(
            "clients",
            "Clients",
            "100",
            "All start together.",
            contention::MAX_CLIENTS,
        );
        let trials = self.count(
            "trials",
            "Trials",
            "100",
            "The figures are their means.",
            10_000,
        );
        // Without backoff each strategy makes about a quarter of clients² calls, at several sizes.
        if f64::from(clients).powi(2) * f64::from(trials) > MAX_CONTENTION_CALLS {
            self.form.refuse(
                "trials",
                "Trials × clients² is over the limit of 300 million. Lower one of them.",
            );
        }
        (
            Model::Contention {
                policy: Box::new(policy),
                clients,
            },
            trials,
        )
    }
}

fn rate(text: &str) -> Result<f64, Refusal> {
    let text = tidy(text);
    let bare = ["/s", "/sec", "rps", "qps", "per second"]
        .iter()
        .find_map(|unit| text.strip_suffix(unit));
    number::up_to(bare.unwrap_or(&text), MAX_RATE)
}

fn share(text: &str) -> Result<f64, Refusal> {
    number::share(text, 1.0)
}
