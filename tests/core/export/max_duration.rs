//! The time that a Vercel Function needs.

use super::check;

#[test]
fn max_duration_covers_the_worst_case() {
    let target = "vercel-max-duration";
    // 183 s of waits, and 9 attempts.
    check(
        target,
        "timeout=10",
        &["maxDuration = 274;", "at most 4 min 33 s", "every plan"],
    );
    check(target, "timeout=30", &["maxDuration = 454;", "needs Pro"]);
    // A fast failure can start an attempt just inside the limit.
    check(target, "timeout=30&time_limit=20", &["maxDuration = 51;"]);
    check(
        target,
        "retries=unlimited",
        &["an attempt can take for ever"],
    );
}
