//! A server's Retry-After, taken to come with every failure, and what the client does with it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RetryAfter {
    pub seconds: f64,
    pub rule: HintRule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HintRule {
    Ignore,
    /// The hint is the wait, whatever the cap.
    Replace,
    /// The larger of the hint and the wait.
    Larger,
    /// The larger of the hint and the delay, which is then jittered.
    LargerThenJitter,
    /// The larger of the two, but the hint adds at most so many seconds.
    LargerBy(f64),
    /// The hint is the wait if it is under so many seconds or under the delay.
    ReplaceUnder(f64),
}
