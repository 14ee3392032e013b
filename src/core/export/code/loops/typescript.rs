//! The loop in TypeScript.

use super::steps::Parts;
use super::syntax::Syntax;
use crate::core::policy::{HintRule, Policy};

pub const SYNTAX: Syntax = Syntax {
    indent: "  ",
    comment: "//",
    needs_point: false,
    power_raises: false,
    camel_case: false,
    min: "Math.min($1, $2)",
    max: "Math.max($1, $2)",
    power: "$1 ** $2",
    floor: "Math.floor($1)",
    and: "$1 && $2",
    random: "Math.random()",
    to_float: "$1",
    item: "$1[Math.min($2, $1.length - 1)]!",
    elapsed: "(performance.now() - start) / 1000",
    count: "const $1 = $2;",
    number: "const $1 = $2;",
    list: "const $1 = [$2];",
    fixed: "const $1 = $2;",
    variable: "let $1 = $2;",
    statement: "$1;",
    open: "if ($1) {",
    close: "}",
    if_asked: "const asked = secondsAsked(error.retryAfter);\nif (asked !== undefined) {",
    give_up: "throw error;",
};

pub const SECONDS_ASKED: &str = r#"
/** Reads a Retry-After header, in seconds or as an HTTP date, up to 100 years. */
function secondsAsked(header?: string | null): number | undefined {
  const text = header?.trim() ?? "";
  const isCount = /^\d+$/.test(text);
  if (!isCount && !(text.endsWith("GMT") && Number.isFinite(Date.parse(text)))) {
    return undefined;
  }
  const seconds = isCount ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return Math.min(Math.max(seconds, 0), 3155760000);
}
"#;

const WITH_HEADER: &str = "{
  retryAfter: string | null | undefined;

  constructor(message: string, retryAfter?: string | null) {
    super(message);
    this.retryAfter = retryAfter;
  }
}";

/// The signal that ends an attempt after so many seconds.
pub fn signal(seconds: &str) -> String {
    format!("AbortSignal.timeout(Math.min(Math.ceil({seconds} * 1000), 2 ** 31 - 1))")
}

pub fn print(policy: &Policy, rule: HintRule) -> String {
    let parts = Parts::of(policy, rule, &SYNTAX, [1, 3]);
    let Parts {
        constants,
        before,
        after,
        ..
    } = &parts;
    let (class, reader) = if parts.reads_hint {
        (WITH_HEADER, SECONDS_ASKED)
    } else {
        ("{}", "")
    };
    let start = if parts.reads_clock {
        "  const start = performance.now();\n"
    } else {
        ""
    };
    let head = if parts.counts() {
        "let attempt = 1; ; attempt++"
    } else {
        ";;"
    };
    let (parameter, timeout, argument) = match &parts.timeout {
        Some(name) if !name.contains(' ') => ("signal: AbortSignal", String::new(), signal(name)),
        Some(seconds) => (
            "signal: AbortSignal",
            format!("      const timeout = {seconds};\n"),
            signal("timeout"),
        ),
        None => Default::default(),
    };
    format!(
        "{constants}
/** Throw this for a failure that may pass by itself: a 429, a 503, a timeout, a lost connection. */
export class TransientError extends Error {class}

export async function retry<T>(call: ({parameter}) => Promise<T>): Promise<T> {{
{start}{before}  for ({head}) {{
    try {{
{timeout}      return await call({argument});
    }} catch (error) {{
      if (!(error instanceof TransientError)) {{
        throw error;
      }}
{after}      await sleep(wait);
    }}
  }}
}}
{reader}
/** setTimeout fires at once beyond 32 bits of milliseconds, so a long wait is taken in parts. */
async function sleep(seconds: number): Promise<void> {{
  let left = seconds * 1000;
  do {{
    const part = Math.min(left, 2 ** 31 - 1);
    await new Promise((resolve) => setTimeout(resolve, part));
    left -= part;
  }} while (left > 0);
}}
"
    )
}
