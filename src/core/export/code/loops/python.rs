//! The loop in Python.

use super::steps::Parts;
use super::syntax::Syntax;
use crate::core::policy::{HintRule, Policy};

const SYNTAX: Syntax = Syntax {
    indent: "    ",
    comment: "#",
    needs_point: true,
    power_raises: true,
    camel_case: false,
    min: "min($1, $2)",
    max: "max($1, $2)",
    power: "$1 ** $2",
    floor: "math.floor($1)",
    and: "$1 and $2",
    random: "random.random()",
    to_float: "$1",
    item: "$1[min($2, len($1) - 1)]",
    elapsed: "(time.monotonic() - start)",
    count: "$1 = $2",
    number: "$1 = $2",
    list: "$1 = [$2]",
    fixed: "$1 = $2",
    variable: "$1 = $2",
    statement: "$1",
    open: "if $1:",
    close: "",
    if_asked: "asked = seconds_asked(error.retry_after)\nif asked is not None:",
    give_up: "raise",
};

const WITH_HEADER: &str = "
    def __init__(self, message, retry_after=None):
        super().__init__(message)
        self.retry_after = retry_after
";

const SECONDS_ASKED: &str = r#"

def seconds_asked(header):
    """Reads a Retry-After header, in seconds or as an HTTP date, up to 100 years."""
    text = "" if header is None else str(header).strip()
    try:
        if text.isdecimal():
            seconds = float(text)
        else:
            seconds = email.utils.mktime_tz(email.utils.parsedate_tz(text)) - time.time()
    except (TypeError, ValueError, OverflowError):
        return None
    return min(max(seconds, 0.0), 3155760000.0)
"#;

pub fn print(policy: &Policy, rule: HintRule) -> String {
    let parts = Parts::of(policy, rule, &SYNTAX, [1, 3]);
    let Parts {
        constants,
        before,
        after,
        ..
    } = &parts;
    let modules = [
        ("email.utils", parts.reads_hint),
        ("itertools", parts.counts()),
        ("math", after.contains("math.")),
        ("random", after.contains("random.")),
        ("time", true),
    ];
    let used = modules.into_iter().filter(|(_, is_used)| *is_used);
    let imports: String = used.map(|(name, _)| format!("import {name}\n")).collect();
    let (class, reader, bound) = if parts.reads_hint {
        (WITH_HEADER, SECONDS_ASKED, " as error")
    } else {
        Default::default()
    };
    let start = if parts.reads_clock {
        "    start = time.monotonic()\n"
    } else {
        ""
    };
    let head = if parts.counts() {
        "for attempt in itertools.count(1)"
    } else {
        "while True"
    };
    let argument = parts
        .timeout
        .as_ref()
        .map_or(String::new(), |seconds| format!("timeout={seconds}"));
    format!(
        r#"{imports}
{constants}

class TransientError(Exception):
    """Raise this for a failure that may pass by itself: a 429, a 503, a timeout."""
{class}

def retry(call):
{start}{before}    {head}:
        try:
            return call({argument})
        except TransientError{bound}:
{after}        time.sleep(wait)
{reader}"#
    )
}
