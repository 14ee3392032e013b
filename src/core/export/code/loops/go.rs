//! The loop in Go, 1.22 or later.

use super::steps::Parts;
use super::syntax::Syntax;
use crate::core::policy::{HintRule, Policy};

const SYNTAX: Syntax = Syntax {
    indent: "\t",
    comment: "//",
    needs_point: true,
    power_raises: false,
    camel_case: true,
    min: "min($1, $2)",
    max: "max($1, $2)",
    power: "math.Pow($1, $2)",
    floor: "math.Floor($1)",
    and: "$1 && $2",
    random: "rand.Float64()",
    to_float: "float64($1)",
    item: "$1[min($2, len($1)-1)]",
    elapsed: "time.Since(start).Seconds()",
    count: "const $1 = $2",
    number: "const $1 = $2",
    list: "var $1 = []float64{$2}",
    fixed: "$1 := $2",
    variable: "$1 := $2",
    statement: "$1",
    open: "if $1 {",
    close: "}",
    if_asked: "if asked, ok := secondsAsked(transient.RetryAfter); ok {",
    give_up: "return err",
};

const SECONDS_ASKED: &str = "
// secondsAsked reads a Retry-After header, in seconds or as an HTTP date, up to 100 years.
func secondsAsked(header string) (float64, bool) {
\tif seconds, err := strconv.ParseUint(header, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
\t\treturn min(float64(seconds), 3155760000), true
\t}
\tdate, err := http.ParseTime(header)
\treturn min(max(time.Until(date).Seconds(), 0), 3155760000), err == nil
}
";

pub fn print(policy: &Policy, rule: HintRule) -> String {
    let parts = Parts::of(policy, rule, &SYNTAX, [1, 2]);
    let Parts {
        constants,
        before,
        after,
        ..
    } = &parts;
    let packages = [
        ("context", true),
        ("errors", true),
        ("math", after.contains("math.")),
        ("math/rand/v2", after.contains("rand.")),
        ("net/http", parts.reads_hint),
        ("strconv", parts.reads_hint),
        ("time", true),
    ];
    let used = packages.into_iter().filter(|(_, is_used)| *is_used);
    let imports: String = used.map(|(name, _)| format!("\t\"{name}\"\n")).collect();
    let (fields, reader) = if parts.reads_hint {
        (
            "\tErr        error\n\tRetryAfter string // The header, if one came.\n",
            SECONDS_ASKED,
        )
    } else {
        ("\tErr error\n", "")
    };
    let start = if parts.reads_clock {
        "\tstart := time.Now()\n"
    } else {
        ""
    };
    let head = if parts.counts() {
        "for attempt := 1; ; attempt++"
    } else {
        "for"
    };
    let call = parts.timeout.as_ref().map_or("err := call(ctx)".into(), |seconds| {
        format!("attemptCtx, cancel := context.WithTimeout(ctx, duration({seconds}))\n\t\terr := call(attemptCtx)\n\t\tcancel()")
    });
    format!(
        "package retry

import (
{imports})

{constants}
// TransientError wraps a failure that may pass by itself: a 429, a 503, a timeout.
type TransientError struct {{
{fields}}}

func (e *TransientError) Error() string {{ return e.Err.Error() }}
func (e *TransientError) Unwrap() error {{ return e.Err }}

// Do makes the call again for as long as it returns a *TransientError and the policy allows.
func Do(ctx context.Context, call func(context.Context) error) error {{
{start}{before}\t{head} {{
\t\t{call}
\t\tvar transient *TransientError
\t\tif !errors.As(err, &transient) {{
\t\t\treturn err
\t\t}}
{after}\t\tselect {{
\t\tcase <-ctx.Done():
\t\t\treturn errors.Join(ctx.Err(), err)
\t\tcase <-time.After(duration(wait)):
\t\t}}
\t}}
}}

func duration(seconds float64) time.Duration {{
\treturn time.Duration(seconds*1e9 + 0.5)
}}
{reader}"
    )
}
