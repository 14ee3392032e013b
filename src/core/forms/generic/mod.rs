//! The generic policy form: five fields, and the rest under "More options".

mod more;

pub use more::{
    Growth, LIMIT_RULES, RETRY_AFTER_KEY, TIMEOUT_KEY, read_retry_after_seconds, read_timeout,
};

use super::{Choice, Edit, Field, Form, Section};
use crate::core::error::ParseError;
use crate::core::policy::{Curve, Jitter, MAX_RETRIES, Policy, RetryAfterRule};
use crate::core::text::duration::MINUTE;
use crate::core::text::{duration, list, number, readable, tidy};

pub const MORE_OPTIONS: &str = "More options";
pub const UNLIMITED: &str = "unlimited";
const DEFAULT_RETRIES: usize = 8;
pub(super) const MAX_JITTER_MULTIPLE: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum JitterKind {
    Off,
    Full,
    Equal,
    Decorrelated,
    PlusMinus,
    Added,
    Range,
}

/// The generic form's values. Those that make the curve are kept apart, so that one can be changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub first: f64,
    pub factor: f64,
    pub growth: Growth,
    /// Whether the count was typed as attempts.
    pub counts_attempts: bool,
    /// It is chosen even while the server's field is empty.
    pub retry_after_rule: RetryAfterRule,
    /// All the rest. Its own curve is not used.
    pub rest: Policy,
}

impl Settings {
    pub fn policy(&self) -> Policy {
        let Self { first, factor, .. } = *self;
        let curve = match self.growth {
            _ if self.rest.jitter == Jitter::Decorrelated => {
                Curve::Exponential { first, factor: 1.0 }
            }
            Growth::Exponential => Curve::Exponential { first, factor },
            Growth::Constant => Curve::Exponential { first, factor: 1.0 },
            Growth::Linear { step } => Curve::linear(first, step.unwrap_or(first)),
            Growth::Polynomial { power } => Curve::polynomial(first, power),
            Growth::List(ref waits) => Curve::List(waits.clone()),
        };
        Policy {
            curve,
            ..self.rest.clone()
        }
    }
}

pub fn read(form: &mut Form) -> Policy {
    read_settings(form).policy()
}

pub fn read_settings(form: &mut Form) -> Settings {
    // A typed list brings its own length, and is not cut by a cap that nobody typed.
    let listed = form
        .typed("waits")
        .filter(|_| {
            form.typed("growth")
                .is_some_and(|g| g.eq_ignore_ascii_case("list"))
        })
        .map(|waits| list::durations(waits).unwrap_or_default());
    let needs_no_cap = listed.iter().flatten().any(|&wait| wait > MINUTE);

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
    let cap = form.optional(
        Field::new(
            "cap",
            "Cap",
            if needs_no_cap { "" } else { "60s" },
            "The longest delay. Empty means no cap.",
        )
        .placeholder("No cap")
        .always_linked(),
        read_cap,
    );
    let retries = read_count(form, listed.map(|waits| waits.len()));
    let jitter = read_jitter(form);

    form.begin(Section::folded(MORE_OPTIONS));
    choose_count_unit(form, retries);
    let growth = more::read_growth(form, factor, jitter == Jitter::Decorrelated);
    if let (Growth::List(waits), Some(cap)) = (&growth, cap)
        && waits.iter().any(|&wait| wait > cap)
    {
        let cap = readable::duration(cap);
        form.remark("waits", &format!(
            "The cap of {cap} shortens some of the listed waits. Empty the cap to keep them whole."
        ));
    }
    let mut rest = Policy {
        first_retry: more::read_first_retry(form),
        cap_at: more::read_cap_at(form, &jitter),
        floor: more::read_floor(form),
        timeout: read_timeout(form),
        time_limit: more::read_time_limit(form),
        ..Policy::constant(first)
            .capped(cap)
            .jittered(jitter)
            .retrying(retries)
    };
    // Under a time limit, the rule at the limit says how the loop ends.
    rest.sleeps_after_last =
        retries.is_some() && rest.time_limit.is_none() && more::read_last_sleep(form);
    let (asked, retry_after_rule) = more::read_retry_after(form);
    let rest = rest.with_retry_after(asked, retry_after_rule);
    Settings {
        first,
        factor,
        growth,
        counts_attempts: counts_attempts(form),
        retry_after_rule,
        rest,
    }
}

fn read_cap(text: &str) -> Result<f64, ParseError> {
    match duration::seconds(text)? {
        0.0 => Err(ParseError::ZeroCap),
        cap => Ok(cap),
    }
}

fn counts_attempts(form: &Form) -> bool {
    form.typed("attempts").is_some()
}

/// `listed` is the length of the list of waits, if one is typed.
fn read_count(form: &mut Form, listed: Option<usize>) -> Option<u32> {
    let count = |text: &str, most: u32| match tidy(text).as_str() {
        UNLIMITED | "forever" => Ok(None),
        "-1" => Err(ParseError::rule(
            "Cannot be negative. For no limit, type “unlimited”.",
        )),
        word if number::is_infinity(word) => Err(ParseError::rule(
            "For no limit, type “unlimited”. Otherwise type a count, such as 8.",
        )),
        _ => number::count(text, most).map(Some),
    };
    let (key, retries) = if counts_attempts(form) {
        let field = Field::new("attempts", "Attempts", "9", "");
        let retries = form.read(field, |text| match count(text, MAX_RETRIES + 1)? {
            Some(0) => Err(ParseError::Rule(
                "The first call is an attempt too. Type 1 or more.".into(),
            )),
            attempts => Ok(attempts.map(|attempts| attempts - 1)),
        });
        ("attempts", retries)
    } else {
        let default = listed.unwrap_or(DEFAULT_RETRIES).to_string();
        let field = Field::new("retries", "Retries", &default, "");
        // Left out of the link, the count goes on following the list when that is edited.
        let field = if listed.is_some() {
            field
        } else {
            field.always_linked()
        };
        ("retries", form.read(field, |text| count(text, MAX_RETRIES)))
    };
    let remark = match retries {
        Some(retries) => readable::retries_and_attempts(retries) + " in all.",
        None => "There is no limit on attempts.".into(),
    };
    form.remark(key, &remark);
    retries
}

/// Not a key of the link: it swaps `retries` for `attempts`, keeping the policy as it is.
fn choose_count_unit(form: &mut Form, retries: Option<u32>) {
    let current = if counts_attempts(form) {
        "attempts"
    } else {
        "retries"
    };
    // Text that cannot be read cannot be converted either, so it moves across as it is.
    let in_error = form.asked(current).filter(|field| field.error.is_some());
    let unread = in_error.map(|field| field.text.clone());
    let swap = |from: &str, to: &'static str, label: &str, more: u32| {
        let converted = retries.map_or(UNLIMITED.into(), |retries| (retries + more).to_string());
        let count = unread.clone().unwrap_or(converted);
        let edits = vec![Edit::Reset(form.key(from)), Edit::Set(form.key(to), count)];
        Choice::new(to, label).doing(edits)
    };
    let choices = vec![
        swap("attempts", "retries", "Calls after the first", 0),
        swap("retries", "attempts", "All calls", 1),
    ];
    let help = "Libraries differ: some count retries, and some attempts.";
    form.show_choices(
        Field::new("count", "What is counted", current, help),
        choices,
    );
}

fn read_jitter(form: &mut Form) -> Jitter {
    use JitterKind::{Added, Decorrelated, Equal, Full, Off, PlusMinus, Range};
    let options = [
        (
            "none",
            "None",
            (Off, "Every client waits exactly the delay."),
        ),
        ("full", "Full", (Full, "A random wait from 0 to the delay.")),
        (
            "equal",
            "Equal",
            (Equal, "A random wait from half the delay to all of it."),
        ),
        (
            "decorrelated",
            "Decorrelated",
            (
                Decorrelated,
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
    let (kind, help) = form.choose(
        Field::new("jitter", "Jitter", "none", "").always_linked(),
        &options,
    );
    form.remark("jitter", help);
    match kind {
        Off => Jitter::NONE,
        Full => Jitter::FULL,
        Equal => Jitter::EQUAL,
        Decorrelated => Jitter::Decorrelated,
        PlusMinus => {
            let field = Field::new(
                "spread",
                "Share either way",
                "20%",
                "A share of the delay, such as 20% or 0.2.",
            );
            Jitter::plus_minus(form.read(field, |text| number::share(text, 1.0)))
        }
        Added => Jitter::added(form.duration(Field::new(
            "added",
            "Most added",
            "1s",
            "A random time from 0 up to this is added to each delay.",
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
