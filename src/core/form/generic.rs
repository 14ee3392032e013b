//! The generic policy form: five fields, and the rest under "More options".

use super::{Choice, Edit, Field, Form, Section};
use crate::core::policy::{
    CapAt, Curve, FirstRetry, HintRule, Jitter, LimitRule, MAX_RETRIES, Policy, RetryAfter,
    TimeLimit,
};
use crate::core::text::{Refusal, duration, list, number, readable, tidy};

pub const MORE_OPTIONS: &str = "More options";
pub const HINT_KEY: &str = "retry_after";
pub(super) const UNLIMITED: &str = "unlimited";
pub(super) const LIMIT_RULES: [(&str, &str, LimitRule); 7] = [
    (
        "refuse",
        "Gives up rather than pass it",
        LimitRule::RefusePassing,
    ),
    (
        "refuse-tie",
        "Gives up rather than reach it",
        LimitRule::RefuseReaching,
    ),
    (
        "waits-only",
        "Counts only waits against it",
        LimitRule::WaitsOnly,
    ),
    (
        "interrupt",
        "Is cut off, even in an attempt",
        LimitRule::Interrupt,
    ),
    ("truncate", "Shortens the last wait", LimitRule::Truncate),
    (
        "overshoot",
        "Gives up at the next failure",
        LimitRule::Overshoot,
    ),
    ("and-count", "Also uses up the count", LimitRule::AndCount),
];

const DEFAULT_RETRIES: u32 = 8;
const MAX_POWER: f64 = 100.0;
const MAX_JITTER_MULTIPLE: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum JitterKind {
    Fixed(Jitter),
    PlusMinus,
    Added,
    Range,
}

#[derive(Clone, Copy, PartialEq)]
enum Growth {
    Exponential,
    Constant,
    Linear,
    Polynomial,
    List,
}

pub fn read(form: &mut Form) -> Policy {
    // A typed list brings its own length, and should not be cut by a cap that nobody typed.
    let listed = form
        .typed("waits")
        .filter(|_| {
            form.typed("growth")
                .is_some_and(|g| g.eq_ignore_ascii_case("list"))
        })
        .map(|waits| list::durations(waits).map_or(0, |waits| waits.len()));

    let first = form.duration(
        Field::new(
            "first",
            "First delay",
            "1s",
            "In seconds, or with a unit: 250ms, 2m30s.",
        )
        .always_linked(),
    );
    let factor = form.read(
        Field::new(
            "factor",
            "Growth factor",
            "2",
            "Each delay is this many times the one before.",
        )
        .always_linked(),
        number::factor,
    );
    let default_cap = if listed.is_some() { "" } else { "60s" };
    let cap = form.optional(
        Field::new(
            "cap",
            "Cap",
            default_cap,
            "The longest delay. Empty means no cap.",
        )
        .placeholder("No cap")
        .always_linked(),
        read_cap,
    );
    let retries = read_count(form, listed.unwrap_or(DEFAULT_RETRIES as usize));
    let jitter = read_jitter(form);

    form.begin(Section::folded(MORE_OPTIONS));
    choose_count_unit(form, retries.unwrap_or(DEFAULT_RETRIES));
    let curve = read_curve(form, first, factor, jitter == Jitter::Decorrelated);
    Policy {
        first_retry: read_first_retry(form),
        cap_at: read_cap_at(form, jitter),
        floor: read_floor(form),
        timeout: read_timeout(form),
        time_limit: read_time_limit(form),
        retry_after: read_retry_after(form),
        ..Policy::on(curve)
            .capped(cap)
            .jittered(jitter)
            .retrying(retries)
    }
}

fn read_cap(text: &str) -> Result<f64, Refusal> {
    match duration::seconds(text)? {
        0.0 => Err(Refusal::ZeroCap),
        cap => Ok(cap),
    }
}

fn counts_attempts(form: &Form) -> bool {
    form.typed("attempts").is_some()
}

fn read_count(form: &mut Form, default: usize) -> Option<u32> {
    let (key, retries) = if counts_attempts(form) {
        let field = Field::new("attempts", "Attempts", "9", "");
        let attempts = form.read(field, |text| match number::count(text, MAX_RETRIES + 1)? {
            0 => Err(Refusal::Rule(
                "The first call is an attempt too. Type 1 or more.".into(),
            )),
            attempts => Ok(attempts),
        });
        ("attempts", Some(attempts - 1))
    } else {
        let field = Field::new("retries", "Retries", &default.to_string(), "").always_linked();
        (
            "retries",
            form.read(field, |text| match tidy(text).as_str() {
                UNLIMITED | "forever" => Ok(None),
                _ => number::count(text, MAX_RETRIES).map(Some),
            }),
        )
    };
    let both = retries.map_or("No limit".into(), readable::retries_and_attempts);
    form.remark(key, &format!("{both}. The first call is not a retry."));
    retries
}

/// Not a key of the link: it swaps `retries` for `attempts`, keeping the policy as it is.
fn choose_count_unit(form: &mut Form, retries: u32) {
    let swap = |from: &str, to: &'static str, label: &str, count: u32| {
        let edits = vec![
            Edit::Reset(form.key(from)),
            Edit::Set(form.key(to), count.to_string()),
        ];
        Choice::new(to, label).doing(edits)
    };
    let choices = vec![
        swap("attempts", "retries", "Calls after the first", retries),
        swap("retries", "attempts", "All calls", retries + 1),
    ];
    let current = if counts_attempts(form) {
        "attempts"
    } else {
        "retries"
    };
    let hint = "Libraries differ: some count retries, and some attempts.";
    form.show_choices(
        Field::new("count", "What is counted", current, hint),
        choices,
    );
}

fn read_jitter(form: &mut Form) -> Jitter {
    use JitterKind::{Added, Fixed, PlusMinus, Range};
    let options = [
        (
            "none",
            "None",
            (Fixed(Jitter::NONE), "Every client waits exactly the delay."),
        ),
        (
            "full",
            "Full",
            (Fixed(Jitter::FULL), "A random wait from 0 to the delay."),
        ),
        (
            "equal",
            "Equal",
            (
                Fixed(Jitter::EQUAL),
                "A random wait from half the delay to all of it.",
            ),
        ),
        (
            "decorrelated",
            "Decorrelated",
            (
                Fixed(Jitter::Decorrelated),
                "A random wait from the first delay to three times the previous wait.",
            ),
        ),
        (
            "plus-minus",
            "Plus or minus",
            (PlusMinus, "A random wait on either side of the delay."),
        ),
        (
            "added",
            "Added",
            (Added, "The delay and a random amount on top."),
        ),
        (
            "range",
            "A range",
            (Range, "A random wait between two multiples of the delay."),
        ),
    ];
    let (kind, hint) = form.choose(
        Field::new("jitter", "Jitter", "none", "").always_linked(),
        &options,
    );
    form.remark("jitter", hint);
    match kind {
        Fixed(jitter) => jitter,
        PlusMinus => {
            let field = Field::new(
                "spread",
                "Share either way",
                "20%",
                "Of the delay, as 20% or 0.2.",
            );
            Jitter::plus_minus(form.read(field, |text| number::share(text, 1.0)))
        }
        Added => Jitter::added(form.duration(Field::new(
            "added",
            "Most added",
            "1s",
            "From 0 up to this is added to each delay.",
        ))),
        Range => {
            let mut multiple = |key: &str, label: &str, default: &str| {
                let field = Field::new(key, label, default, "Times the delay.");
                form.read(field, |text| number::up_to(text, MAX_JITTER_MULTIPLE))
            };
            let (low, high) = (
                multiple("low", "Lowest multiple", "0.75"),
                multiple("high", "Highest multiple", "1"),
            );
            if high < low {
                form.refuse("high", "Must be no less than the lowest multiple.");
            }
            Jitter::between(low, high)
        }
    }
}

fn read_curve(form: &mut Form, first: f64, factor: f64, is_decorrelated: bool) -> Curve {
    let growth = form.choose(
        Field::new(
            "growth",
            "Growth",
            "exponential",
            "How the delay changes from one retry to the next.",
        ),
        &[
            ("exponential", "Exponential", Growth::Exponential),
            ("constant", "Constant", Growth::Constant),
            ("linear", "Linear", Growth::Linear),
            ("polynomial", "Polynomial", Growth::Polynomial),
            ("list", "A list of waits", Growth::List),
        ],
    );
    if is_decorrelated {
        let why = "Does not apply: decorrelated jitter grows from the previous wait.";
        form.remark("factor", why);
        form.remark("growth", why);
        return Curve::Exponential { first, factor: 1.0 };
    }
    if growth != Growth::Exponential {
        form.remark(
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
        Growth::Exponential => Curve::Exponential { first, factor },
        Growth::Constant => Curve::Exponential { first, factor: 1.0 },
        Growth::Linear => {
            let field = Field::new("step", "Step", "", "Added at each retry.")
                .placeholder("Same as the first");
            Curve::linear(
                first,
                form.optional(field, duration::seconds).unwrap_or(first),
            )
        }
        Growth::Polynomial => {
            let field = Field::new(
                "power",
                "Power",
                "2",
                "The delay of retry n is the first delay × n to this power.",
            );
            Curve::polynomial(
                first,
                form.read(field, |text| number::up_to(text, MAX_POWER)),
            )
        }
        Growth::List => {
            form.remark(
                "first",
                "Does not apply: the list under More options gives every delay.",
            );
            let hint = "With commas between them, or one on each line. The last one repeats.";
            let field = Field::new("waits", "List of waits", "1s, 5s, 30s", hint).multiline();
            Curve::List(form.read(field, list::durations))
        }
    }
}

fn read_first_retry(form: &mut Form) -> FirstRetry {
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

fn read_cap_at(form: &mut Form, jitter: Jitter) -> CapAt {
    let hint = match jitter {
        Jitter::NONE => "Makes no difference without jitter.",
        Jitter::Decorrelated => "Does not apply: decorrelated jitter is always capped afterwards.",
        _ => "Before, waits may pass the cap. After, they pile up on it.",
    };
    form.choose(
        Field::new("cap_at", "When it is capped", "before", hint),
        &[
            ("before", "Before jitter", CapAt::Before),
            ("after", "After jitter", CapAt::After),
            ("both", "Before and after", CapAt::Both),
        ],
    )
}

fn read_floor(form: &mut Form) -> f64 {
    let field = Field::new(
        "floor",
        "Floor",
        "",
        "No wait is shorter, unless it is an immediate retry.",
    );
    form.optional(field.placeholder("None"), duration::seconds)
        .unwrap_or(0.0)
}

fn read_time_limit(form: &mut Form) -> Option<TimeLimit> {
    let hint = "The loop’s own limit in all. With one, the count can be “unlimited”.";
    let field = Field::new("time_limit", "Time limit", "", hint).placeholder("None");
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
    let hint = "The longest that one call may take. Empty means that it fails at once.";
    let field = Field::new("timeout", "Attempt timeout", "", hint).placeholder("None");
    form.optional(field, duration::seconds)
        .filter(|&timeout| timeout > 0.0)
}

pub(crate) fn read_hint_seconds(form: &mut Form) -> Option<f64> {
    let hint = "What the server asks for, taken to come with every failure.";
    let field = Field::new(HINT_KEY, "Server’s Retry-After", "", hint).placeholder("None");
    form.optional(field, duration::seconds)
}

fn read_retry_after(form: &mut Form) -> Option<RetryAfter> {
    let seconds = read_hint_seconds(form);
    let rule = form.choose(
        Field::new(
            "on_retry_after",
            "What the client does with it",
            "larger",
            "A Retry-After that is obeyed is not capped.",
        ),
        &[
            ("larger", "Takes the larger", HintRule::Larger),
            (
                "replace",
                "Takes it in place of the wait",
                HintRule::Replace,
            ),
            ("ignore", "Ignores it", HintRule::Ignore),
        ],
    );
    seconds.map(|seconds| RetryAfter { seconds, rule })
}
