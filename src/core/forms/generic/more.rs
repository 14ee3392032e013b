//! The fields under "More options".

use crate::core::forms::{Field, Form};
use crate::core::policy::{CapAt, FirstRetry, Jitter, LimitRule, RetryAfterRule, TimeLimit};
use crate::core::text::{duration, list, number};

pub const RETRY_AFTER_KEY: &str = "retry_after";
pub const TIMEOUT_KEY: &str = "timeout";
pub const LIMIT_RULES: [(&str, &str, LimitRule); 13] = [
    limit_rule(LimitRule::RefusePassing, "Gives up rather than pass it"),
    limit_rule(LimitRule::RefuseReaching, "Gives up rather than reach it"),
    limit_rule(
        LimitRule::RefuseAfterWaiting,
        "Sleeps past it, and then gives up",
    ),
    limit_rule(LimitRule::WaitsOnly, "Counts only waits against it"),
    limit_rule(LimitRule::Interrupt, "Is cut off, even in an attempt"),
    limit_rule(
        LimitRule::RefuseAndInterrupt,
        "Gives up early, or cuts an attempt off",
    ),
    limit_rule(
        LimitRule::InterruptAttempts,
        "Cuts off an attempt, but not a wait",
    ),
    limit_rule(LimitRule::Truncate, "Shortens the last wait"),
    limit_rule(
        LimitRule::TruncateByStart,
        "Shortens it, by the attempt’s start",
    ),
    limit_rule(
        LimitRule::TruncateFromFailure,
        "Shortens it, timed from the first failure",
    ),
    limit_rule(LimitRule::Overshoot, "Gives up at the next failure"),
    limit_rule(
        LimitRule::OvershootFromFailure,
        "The same, timed from the first failure",
    ),
    limit_rule(LimitRule::AndCount, "Also uses up the count"),
];

const fn limit_rule(
    rule: LimitRule,
    label: &'static str,
) -> (&'static str, &'static str, LimitRule) {
    (rule.name(), label, rule)
}

const MAX_POWER: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Growth {
    Exponential,
    Constant,
    /// With no step of its own, it is the first delay.
    Linear {
        step: Option<f64>,
    },
    Polynomial {
        power: f64,
    },
    List(Vec<f64>),
}

#[derive(Clone, Copy, PartialEq)]
enum GrowthKind {
    Exponential,
    Constant,
    Linear,
    Polynomial,
    List,
}

pub(super) fn read_growth(form: &mut Form, factor: f64, is_decorrelated: bool) -> Growth {
    let growth = form.choose(
        Field::new(
            "growth",
            "Growth",
            "exponential",
            "How the delay changes from one retry to the next.",
        ),
        &[
            ("exponential", "Exponential", GrowthKind::Exponential),
            ("constant", "Constant", GrowthKind::Constant),
            ("linear", "Linear", GrowthKind::Linear),
            ("polynomial", "Polynomial", GrowthKind::Polynomial),
            ("list", "A list of waits", GrowthKind::List),
        ],
    );
    if is_decorrelated {
        let why = "Does not apply: decorrelated jitter grows from the previous wait.";
        form.disregard("factor", why);
        form.remark("growth", why);
        return if growth == GrowthKind::Constant {
            Growth::Constant
        } else {
            Growth::Exponential
        };
    }
    if growth != GrowthKind::Exponential {
        form.disregard(
            "factor",
            "Does not apply: the growth under More options is not exponential.",
        );
    } else if factor < 1.0 {
        form.remark(
            "factor",
            "Under 1, so each delay is shorter than the one before.",
        );
    }
    match growth {
        GrowthKind::Exponential => Growth::Exponential,
        GrowthKind::Constant => Growth::Constant,
        GrowthKind::Linear => {
            let field = Field::new("step", "Step", "", "Added at each retry.")
                .placeholder("Same as the first");
            Growth::Linear {
                step: form.optional(field, duration::seconds),
            }
        }
        GrowthKind::Polynomial => {
            let field = Field::new(
                "power",
                "Power",
                "2",
                "The delay of retry n is the first delay × n to this power.",
            );
            Growth::Polynomial {
                power: form.read(field, |text| number::up_to(text, MAX_POWER)),
            }
        }
        GrowthKind::List => {
            form.disregard(
                "first",
                "Does not apply: the list under More options gives every delay.",
            );
            let help = "With commas between them, or one on each line. The last one repeats.";
            let field = Field::new("waits", "List of waits", "1s, 5s, 30s", help).multiline();
            Growth::List(form.read(field, list::durations))
        }
    }
}

pub(super) fn read_first_retry(form: &mut Form) -> FirstRetry {
    form.choose(
        Field::new(
            "immediate",
            "Immediate first retry",
            "no",
            "Many faults are gone at once, so some clients do not wait at first.",
        ),
        &[
            ("no", "No: 1, 2, 4, 8", FirstRetry::OnCurve),
            (
                "yes",
                "Yes, then the delays: 0, 1, 2, 4",
                FirstRetry::Immediate,
            ),
            (
                "instead",
                "Yes, in place of one: 0, 2, 4, 8",
                FirstRetry::Skipped,
            ),
        ],
    )
}

pub(super) fn read_cap_at(form: &mut Form, jitter: &Jitter) -> CapAt {
    let help = match *jitter {
        Jitter::NONE => "Makes no difference without jitter.",
        Jitter::Decorrelated => "Does not apply: decorrelated jitter is always capped afterwards.",
        _ => {
            "With the cap first, jitter can take a wait past it. With the cap last, many waits are exactly the cap."
        }
    };
    form.choose(
        Field::new("cap_at", "When it is capped", "before", help),
        &[
            ("before", "Before jitter", CapAt::Before),
            ("after", "After jitter", CapAt::After),
            ("both", "Before and after", CapAt::Both),
        ],
    )
}

pub(super) fn read_floor(form: &mut Form) -> f64 {
    let field = Field::new(
        "floor",
        "Floor",
        "",
        "No wait is shorter, unless it is an immediate retry.",
    );
    form.optional(field.placeholder("None"), duration::seconds)
        .unwrap_or(0.0)
}

pub(super) fn read_last_sleep(form: &mut Form) -> bool {
    let help = "Many loops do, though no retry follows.";
    form.choose(
        Field::new("last_sleep", "Sleeps after the last attempt", "no", help),
        &[("no", "No", false), ("yes", "Yes", true)],
    )
}

pub(super) fn read_time_limit(form: &mut Form) -> Option<TimeLimit> {
    let help = "The loop gives up after this long in all. With a time limit, the count can be “unlimited”.";
    let field = Field::new("time_limit", "Time limit", "", help).placeholder("None");
    let seconds = form.optional(field, duration::seconds)?;
    let field = Field::new(
        "on_time_limit",
        "At the limit, the loop",
        "refuse",
        "Libraries differ in this.",
    );
    Some(TimeLimit {
        seconds,
        rule: form.choose(field, &LIMIT_RULES),
    })
}

pub fn read_timeout(form: &mut Form) -> Option<f64> {
    let help = "The longest that one call may take. Empty means that it can take for ever.";
    let field = Field::new(TIMEOUT_KEY, "Attempt timeout", "", help).placeholder("None");
    form.optional(field, duration::seconds)
        .filter(|&timeout| timeout > 0.0)
}

pub fn read_retry_after_seconds(form: &mut Form) -> Option<f64> {
    let help = "The wait that the server asks for. The table assumes that every failure brings it.";
    let field = Field::new(RETRY_AFTER_KEY, "Server’s Retry-After", "", help).placeholder("None");
    form.optional(field, duration::seconds)
}

pub(super) fn read_retry_after(form: &mut Form) -> (Option<f64>, RetryAfterRule) {
    let seconds = read_retry_after_seconds(form);
    let rule = form.choose(
        Field::new(
            "on_retry_after",
            "What the client does with it",
            "larger",
            "A Retry-After that is obeyed is not capped.",
        ),
        &[
            ("larger", "Takes the larger", RetryAfterRule::Larger),
            (
                "replace",
                "Takes it in place of the wait",
                RetryAfterRule::Replace,
            ),
            ("ignore", "Ignores it", RetryAfterRule::Ignore),
        ],
    );
    (seconds, rule)
}
