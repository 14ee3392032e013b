//! Each slip in words, with its fix.

use crate::core::analysis::findings::Severity::{Error, Info, Warning};
use crate::core::code::{Language, Slip};
use crate::core::report::review::Remark;
use crate::core::text::readable::{duration, retries};

pub(super) fn remark(slip: &Slip, language: Option<Language>) -> Remark {
    let (severity, what, fix): (_, String, &str) = match slip {
        Slip::Xor(line) => (
            Error,
            format!("The wait on line {line} is worked out with ^, which is XOR and not a power."),
            power_in(language),
        ),
        Slip::WrongUnit { line, named, taken } => {
            let taken = taken.map_or("another unit", unit_name);
            (
                Error,
                format!(
                    "The name of the wait on line {line} says {}, but the sleep reads it as {taken}.",
                    unit_name(*named)
                ),
                "Convert it, or rename it.",
            )
        }
        Slip::BareNanoseconds(line) => (
            Error,
            format!("Line {line} sleeps for a bare number, which Go reads as nanoseconds."),
            "Multiply it by a unit, such as time.Millisecond.",
        ),
        Slip::JitterLost(line) => (
            Error,
            format!(
                "The jitter of the wait on line {line} is truncated to 0, or is otherwise lost, so every client waits the same."
            ),
            "Multiply before you divide, or work in floating point.",
        ),
        Slip::Overflow {
            line,
            retry,
            throws: true,
        } => (
            Error,
            format!(
                "The wait on line {line} overflows before the cap applies. It turns negative for retry {retry}, so the sleep throws and ends the loop."
            ),
            "Cap the exponent, or use a wider type.",
        ),
        Slip::Overflow {
            line,
            retry,
            throws: false,
        } => (
            Error,
            format!(
                "The wait on line {line} overflows before any cap applies. From retry {retry} on the real waits are wrong, and can be 0."
            ),
            "Cap the exponent, and not only the result.",
        ),
        Slip::NegativeSleep(line) => (
            Error,
            format!(
                "The wait on line {line} turns negative, so the sleep throws and ends the loop."
            ),
            "Keep it at 0 or more.",
        ),
        Slip::MaxForMin(line) => (
            Error,
            format!(
                "The wait on line {line} takes max of the delay and its cap, so the cap acts as a floor."
            ),
            "Use min.",
        ),
        Slip::StuckCounter(line, name) => (
            Error,
            format!(
                "{name} is never incremented after this kind of failure, or is reset, so the test on line {line} never ends the loop."
            ),
            "Count each failed attempt.",
        ),
        Slip::Unawaited(line) => (
            Error,
            format!("Nothing awaits the sleep on line {line}, so the retry does not wait for it."),
            "Await it.",
        ),
        Slip::Nested(line, name) => (
            Warning,
            format!(
                "One retrying call is inside another: {name}, on line {line}, has retries of its own, so the attempts multiply. Its waits are not in these totals."
            ),
            "Retry in one place. Layers works out the product.",
        ),
        Slip::SkipsTheWait(when) => (
            Warning,
            format!(
                "When {when}, it retries with no wait. The schedule here is for the other failures."
            ),
            "Sleep before every retry, whatever the failure.",
        ),
        Slip::SleepsAfterLast(line) => (
            Warning,
            format!("Line {line} sleeps after the last attempt, where no retry follows."),
            "Give up before the sleep when no attempt is left.",
        ),
        Slip::SleepsBeforeFirst(line, seconds) => (
            Warning,
            format!(
                "Line {line} also sleeps before the first attempt, for {}, which the totals leave out.",
                duration(*seconds)
            ),
            "Sleep only after a failure.",
        ),
        Slip::CountsAttempts(line, name, attempts) => (
            Info,
            format!(
                "{name}, on line {line}, counts attempts and not retries: {attempts} attempts are {}.",
                retries(attempts - 1)
            ),
            "Rename it to say attempts, or allow one more.",
        ),
    };
    Remark {
        severity,
        what,
        fix: fix.into(),
    }
}

fn unit_name(seconds: f64) -> &'static str {
    match seconds {
        ..1e-6 => "nanoseconds",
        ..0.5 => "milliseconds",
        ..30.0 => "seconds",
        _ => "minutes",
    }
}

fn power_in(language: Option<Language>) -> &'static str {
    match language {
        Some(Language::Python | Language::JavaScript | Language::Ruby) => "Use ** for a power.",
        _ => "For a power of 2, use 1 << n.",
    }
}
