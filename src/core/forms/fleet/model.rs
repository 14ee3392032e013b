//! The fields that describe the traffic, the server and the run.

use super::fields::Fields;
use super::{LENGTH_KEY, MODE_KEY, Model, RUN_GROUP, SIMULATE_KEY};
use crate::core::error::ParseError;
use crate::core::fleet::{
    Arrivals, Discard, GuardKind, MAX_BINS, MAX_OPEN_REQUESTS, MAX_REQUESTS, Outage, OutageMode,
    Server, Setup, Share, contention,
};

use crate::core::policy::Policy;
use crate::core::text::rate::{self, Period, Rate};
use crate::core::text::{duration, number, readable};

const USUAL_BINS: f64 = 400.0;
const MAX_CONTENTION_CALLS: f64 = 3e8;

impl Fields<'_, '_> {
    /// With the period that the load was typed for. The callers are the stack of Layers, or else follow `policy`.
    pub(super) fn setup(&mut self, policy: &Policy, is_stack: bool) -> (Setup, Period) {
        self.group = "Traffic";
        let (arrivals, period) = self.arrivals();
        self.group = "Server";
        let server = self.server();
        self.group = "Outage";
        let outage = self.outage();
        self.group = "Clients";
        let layers = if is_stack {
            self.stack(policy)
        } else {
            self.like_layers(policy)
        };
        let (instances, life) = self.instances(
            layers
                .iter()
                .any(|layer| layer.guard.kind != GuardKind::None),
        );
        self.group = RUN_GROUP;
        let (typed_length, duration, bin) = self.length_and_bin();
        let idle = matches!(arrivals, Arrivals::Burst(_))
            .then_some("Does not apply: a burst is always simulated whole.");
        let may_be_thinned = self.unless(idle, SIMULATE_KEY, |fields, key| {
            let choices = [
                ("share", "A share, if it is heavy", true),
                ("all", "All of it", false),
            ];
            fields.choose(
                key,
                "Traffic simulated",
                "Simulating all of a heavy load can take minutes.",
                &choices,
            )
        });
        let setup = Setup {
            arrivals,
            layers,
            instances,
            life,
            server,
            outage,
            duration,
            is_open_ended: !typed_length,
            bin,
            may_be_thinned,
            share: Share::WHOLE,
        };
        if !may_be_thinned && setup.expected_requests() > MAX_REQUESTS {
            self.form.refuse("load", "That makes over 20 million requests, the limit. Simulate a share of the traffic, or shorten the run.");
        }
        if matches!(arrivals, Arrivals::Burst(clients) if clients * setup.layers.len() as u32 > MAX_OPEN_REQUESTS)
        {
            self.form.refuse(
                "clients",
                "Clients × layers of callers is over the limit of 2 million. Lower one of them.",
            );
        }
        (setup, period)
    }

    fn outage(&mut self) -> Option<Outage> {
        let length = self.maybe(
            "down_for",
            "Outage lasts",
            "",
            "Empty means no outage.",
            duration::seconds,
        );
        let length = length.filter(|&length| length > 0.0);
        let idle = length
            .is_none()
            .then_some("Does not apply: there is no outage.");
        let start = self.unless(idle, "down_at", |fields, key| {
            fields.get(
                key,
                "Outage starts at",
                "0s",
                "Counted from the start of the run.",
                duration::seconds,
            )
        });
        let modes = [
            ("reject", "Rejected at once", OutageMode::Reject),
            ("lose", "Lost in silence", OutageMode::Lose),
            ("hold", "Held until it ends", OutageMode::Hold),
        ];
        let mode = self.unless(idle, MODE_KEY, |fields, key| {
            let help = "A rejected call fails at once, a lost one fails at its timeout, and a held one waits in the server’s queue.";
            fields.choose(key, "Calls in the outage are", help, &modes)
        });
        length.map(|length| Outage {
            start,
            end: start + length,
            mode,
        })
    }

    /// Whether a length was typed; that or the scenario's least length; and the width of a bin.
    fn length_and_bin(&mut self) -> (bool, f64, f64) {
        let help = "Simulated time. Empty runs until the outcome is settled.";
        let field = self.field(LENGTH_KEY, "Length of the run", "", help);
        let typed = self
            .form
            .optional(field.placeholder("Until settled"), duration::positive);
        let length = typed.unwrap_or(self.scenario.map_or(0.0, |scenario| scenario.least_length));
        let bin = self.maybe(
            "bin",
            "Time bin",
            "",
            "The time that each point of the charts covers. Keep it well under the first delay. A long run widens it, to stay within 2,000 points.",
            duration::positive,
        );
        // A scenario's own bin gives way to a typed length, but a typed one is not overruled.
        let bin = bin
            .filter(|&bin| length / bin <= MAX_BINS || self.form.typed("bin").is_some())
            .unwrap_or(readable::round_step(length / USUAL_BINS));
        if typed.is_some() && length / bin > MAX_BINS {
            self.form.refuse(
                "bin",
                "That makes over 2,000 bins. Widen it, or leave it empty.",
            );
        }
        (typed.is_some(), length, bin)
    }

    fn arrivals(&mut self) -> (Arrivals, Period) {
        if self.choose(
            "arrivals",
            "Arrivals",
            "In a stream, requests arrive at random, at a steady mean rate.",
            &[
                ("stream", "A steady stream", false),
                ("burst", "All at once", true),
            ],
        ) {
            let clients = self.count(
                "clients",
                "Clients",
                "1000",
                "Each makes one request, at time 0.",
                MAX_OPEN_REQUESTS,
            );
            return (Arrivals::Burst(clients), Period::SECOND);
        }
        let load = self.get(
            "load",
            "Load",
            "100",
            "New requests a second, or as in 4k or 600/min.",
            rate::read,
        );
        let at = self.maybe(
            "change_at",
            "Load changes at",
            "",
            "Counted from the start of the run.",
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
                    rate::read,
                )
                .per_second(),
            )
        });
        (
            Arrivals::Stream {
                rate: load.per_second(),
                change,
            },
            load.period.map_or(Period::SECOND, Period),
        )
    }

    fn server(&mut self) -> Server {
        let help = "Attempts served a second. Empty means no limit.";
        let capacity = self
            .maybe("capacity", "Capacity", "", help, rate::positive)
            .map(Rate::per_second);
        let help = "The chance that any one attempt fails.";
        let failure = self.get("failure", "Failure rate", "0%", help, share);
        let idle = capacity
            .is_none()
            .then_some("Does not apply: with no limit on capacity, every answer is instant.");
        let services = [
            ("fixed", "Fixed", false),
            ("exponential", "Exponential", true),
        ];
        let orders = [("fifo", "The oldest", false), ("lifo", "The newest", true)];
        let discards = [
            ("nothing", "Nothing", Discard::Nothing),
            ("expired", "Requests that have timed out", Discard::Expired),
            (
                "hopeless",
                "Requests that would time out anyway",
                Discard::Hopeless,
            ),
        ];
        Server {
            capacity,
            failure,
            workers: self.unless(idle, "workers", |fields, key| {
                let help =
                    "They share the capacity, so with more workers each attempt takes longer.";
                fields.count(key, "Workers", "1", help, 100_000)
            }),
            varies: self.unless(idle, "service", |fields, key| {
                fields.choose(key, "Service time", "For one attempt.", &services)
            }),
            queue_limit: self.unless(idle, "queue", |fields, key| {
                let help = "When the queue is full, attempts are rejected at once.";
                fields.maybe(key, "Queue limit", "", help, |text| {
                    number::count(text, u32::MAX)
                })
            }),
            last_in_first_out: self.unless(idle, "order", |fields, key| {
                fields.choose(
                    key,
                    "Served first",
                    "Which waiting request the server takes next.",
                    &orders,
                )
            }),
            discard: self.unless(idle, "drop", |fields, key| {
                let help = "It checks each as it leaves the queue. This needs a client timeout.";
                fields.choose(key, "Server drops", help, &discards)
            }),
        }
    }

    pub(super) fn contention(&mut self) -> (Model, u32) {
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
            "How many times the experiment is repeated. The figures are the means.",
            10_000,
        );
        // Without backoff each strategy makes about a quarter of clients² calls, at several sizes.
        if f64::from(clients).powi(2) * f64::from(trials) > MAX_CONTENTION_CALLS {
            self.form.refuse(
                "trials",
                "Trials × clients² is over the limit of 300 million. Lower one of them.",
            );
        }
        (Model::Contention { clients }, trials)
    }
}

pub(super) fn share(text: &str) -> Result<f64, ParseError> {
    number::share(text, 1.0)
}
