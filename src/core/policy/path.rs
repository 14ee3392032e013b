//! From a policy to its waits, one retry after another.

use super::{
    CapAt, Curve, FirstRetry, Jitter, LimitRule, MAX_RETRIES, Policy, RetryAfterRule, Rounding,
    Spent, Spread, Wait, polly_curve, polly_end,
};
use crate::core::float::{TIE, at_most, significant};

/// Stands in for an overflowed delay that a later cap will cut, since 0 × ∞ is NaN.
const FAR_PAST_ANY_CAP: f64 = 1e250;

/// The endless waits of a policy, whatever its count. Where waits depend on each other, each
/// spans all that it can be, and [`Policy::draw`] narrows it to one client's path.
#[derive(Clone, Debug)]
pub struct Waits<'a> {
    policy: &'a Policy,
    retry: u32,
    uncapped: f64,
    /// The shortest and longest that the last wait can be, for jitter that compounds.
    previous: (f64, f64),
    /// The wait that repeats from here on, once the curve has passed the cap for good.
    settled: Option<Wait>,
}

/// What one client's jitter remembers of its previous wait.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory(Option<f64>);

impl Memory {
    /// The part of [`Policy::draw`] for a decorrelated wait that has a range to draw from.
    #[inline]
    pub fn draw_decorrelated(&mut self, wait: &Wait, draw: f64) -> f64 {
        let high = self.0.map_or(wait.high, |previous| 3.0 * previous);
        let drawn = wait.low + draw * (high - wait.low);
        // Neither is negative, so their bits compare as they do. Floats would branch, and often be mispredicted.
        let capped = f64::from_bits(drawn.to_bits().min(wait.ceiling.to_bits()));
        wait.bounded(*self.0.insert(capped))
    }

    /// What decorrelated jitter remembers after drawing this wait.
    pub fn of_wait(seconds: f64) -> Self {
        Self(Some(seconds))
    }
}

impl Policy {
    pub fn waits(&self) -> Waits<'_> {
        Waits {
            policy: self,
            retry: 0,
            uncapped: 0.0,
            previous: (0.0, 0.0),
            settled: None,
        }
    }

    /// The index on the curve of this retry, from 1, or 0 for an added immediate retry.
    pub fn index_on_curve(&self, retry: u32) -> u32 {
        // Decorrelated jitter grows from waits, so it has no first delay to skip.
        let starts_late = match self.first_retry {
            FirstRetry::Skipped => self.jitter == Jitter::Decorrelated,
            first_retry => first_retry == FirstRetry::Immediate,
        };
        retry - u32::from(starts_late)
    }

    /// One client's wait for a uniform `draw` from 0 up to 1. `wait` is the one that
    /// [`Policy::waits`] gives for this retry.
    #[inline]
    pub fn draw(&self, retry: u32, wait: &Wait, memory: &mut Memory, draw: f64) -> f64 {
        match self.jitter {
            Jitter::Decorrelated if wait.low < wait.high => memory.draw_decorrelated(wait, draw),
            Jitter::Polly if wait.low < wait.high => {
                let start = polly_end(retry) - 1.0;
                let before = memory.0.replace(draw).map_or(0.0, |u| start - 1.0 + u);
                let point = |t: f64| polly_curve(self.curve.factor(), t);
                wait.bounded(self.curve.first() * (point(start + draw) - point(before)))
            }
            Jitter::Compound { .. } => {
                let previous = memory.0.filter(|_| wait.min() < wait.max());
                let own = previous.map_or(*wait, |previous| self.compounded(retry, previous));
                *memory.0.insert(own.at(draw))
            }
            _ => wait.at(draw),
        }
    }

    /// Under jitter that compounds, the wait of a client whose last one was `previous`.
    pub fn compounded(&self, retry: u32, previous: f64) -> Wait {
        self.own_wait(retry, previous * self.curve.factor())
    }

    /// The share of one client's draws with which it makes this retry, if its attempts fail at once.
    /// They are the lowest draws.
    pub fn share_admitted(&self, retry: u32, wait: &Wait, memory: Memory, waited: f64) -> f64 {
        let limit = self.time_limit.filter(|limit| limit.rule.looks_ahead());
        let Some(limit) = limit.filter(|_| self.counts(retry)) else {
            return f64::from(self.admit(retry, 0.0, Spent::waiting(waited)).is_some());
        };
        let allows_tie = matches!(limit.rule, LimitRule::RefusePassing | LimitRule::WaitsOnly);
        let end = limit.seconds * (1.0 + if allows_tie { TIE } else { -TIE });
        self.narrowed(wait, memory).share_within(end - waited)
    }

    /// Whether any wait is left to chance.
    pub fn is_random(&self) -> bool {
        let mut waits = self.waits().take(MAX_RETRIES as usize);
        self.jitter != Jitter::NONE && waits.any(|wait| wait.min() < wait.max())
    }

    /// The range around the delay that comes nearest to its jitter, for a form or a loop that has
    /// no other kind. Where the range changes, it is that of the first random wait.
    pub fn nearest_spread(&self) -> Spread {
        if let Jitter::Uniform(spread)
        | Jitter::Banded(spread, _)
        | Jitter::Compound { spread, .. } = self.jitter
        {
            return spread;
        }
        let mut waits = self.waits().take(MAX_RETRIES as usize);
        let random = waits.find(|wait| wait.min() < wait.max() && wait.delay > 0.0);
        random.map_or(Spread::between(1.0, 1.0), |wait| {
            let share = |seconds: f64| significant(seconds / wait.delay, 3);
            Spread::between(share(wait.min()), share(wait.max()))
        })
    }

    /// No wait is longer than this, however far the curve grows.
    pub fn longest_wait_ever(&self) -> f64 {
        let grown = self.with_retry_after_applied(self.own_wait(u32::MAX, f64::INFINITY));
        match self.jitter {
            Jitter::Slots { .. } => f64::INFINITY,
            Jitter::Listed(ref ranges) if ranges.len() > MAX_RETRIES as usize => {
                grown.bounded(f64::INFINITY)
            }
            Jitter::Listed(ref ranges) => ranges
                .iter()
                .fold(grown.max(), |longest, range| longest.max(range.1)),
            _ => grown.max(),
        }
    }

    #[inline]
    fn narrowed(&self, wait: &Wait, memory: Memory) -> Wait {
        let previous = memory.0.filter(|_| self.jitter == Jitter::Decorrelated);
        let previous = previous.filter(|_| wait.low < wait.high);
        previous.map_or(*wait, |previous| wait.following(previous))
    }

    /// A Retry-After that is jittered like a delay, or else 0.
    fn jittered_retry_after(&self) -> f64 {
        let asked = self.retry_after;
        let asked = asked.filter(|asked| asked.rule == RetryAfterRule::LargerThenJitter);
        asked.map_or(0.0, |asked| asked.seconds)
    }

    /// The least that decorrelated jitter draws, and the previous wait that it starts with.
    fn decorrelated_base(&self) -> f64 {
        self.curve.first().max(self.jittered_retry_after())
    }

    /// The wait of a retry whose curve gives `uncapped`, before any Retry-After.
    fn own_wait(&self, retry: u32, uncapped: f64) -> Wait {
        let exempt = retry == 1 && self.first_retry == FirstRetry::Uncapped;
        let cap = self.cap.filter(|_| !exempt).unwrap_or(f64::INFINITY);
        let (cap, cap_at) = match self.jitter {
            Jitter::Decorrelated => (cap.max(self.jittered_retry_after()), CapAt::After),
            Jitter::Polly => (cap, CapAt::After),
            _ => (cap, self.cap_at),
        };
        let delay = match cap_at {
            CapAt::After if cap.is_finite() => uncapped.min(FAR_PAST_ANY_CAP),
            _ => uncapped.min(cap),
        };
        let delay = delay.max(self.jittered_retry_after());

        let n = f64::from(retry);
        let mut rounding = self.rounding.map(|rounding| rounding.for_delay(delay));
        let (low, high) = match self.jitter {
            Jitter::Decorrelated => (self.decorrelated_base(), delay),
            Jitter::Uniform(spread) | Jitter::Banded(spread, _) => spread.around(delay),
            Jitter::Listed(ref ranges) => {
                let range = ranges.get(self.index_on_curve(retry).saturating_sub(1) as usize);
                range.or(ranges.last()).copied().unwrap_or_default()
            }
            Jitter::Compound {
                jitters_first: false,
                ..
            } if retry == 1 => (delay, delay),
            Jitter::Compound { spread, .. } => {
                if let Some(rounding) = rounding
                    .as_mut()
                    .filter(|_| retry > 1 && self.curve.factor() > 0.0)
                {
                    rounding.unit *= self.curve.factor();
                }
                spread.around(delay)
            }
            _ if delay.is_infinite() => (delay, delay),
            Jitter::Polly => {
                let point = |t: f64| polly_curve(self.curve.factor(), t);
                let widest = point(polly_end(retry)) - point(polly_end(retry) - 2.0);
                (0.0, self.curve.first() * widest)
            }
            Jitter::Slots { slots, spaced } => {
                rounding = Some(Rounding::down(if spaced { n } else { 1.0 }, delay));
                (delay, delay + f64::from(slots) * n)
            }
        };
        let ceiling = if cap_at == CapAt::Before {
            f64::INFINITY
        } else {
            cap
        };
        Wait {
            delay: delay.min(cap),
            capped: cap.is_finite() && (at_most(cap, delay) || at_most(ceiling, high)),
            low: low.min(high),
            high,
            bands: match self.jitter {
                Jitter::Banded(_, bands) => bands,
                _ => &[],
            },
            rounding: rounding.filter(|rounding| rounding.unit > 0.0 && rounding.unit.is_finite()),
            ceiling,
            floor: self.floor,
            reach: f64::INFINITY,
        }
    }

    fn with_retry_after_applied(&self, wait: Wait) -> Wait {
        let Some(asked) = self.retry_after else {
            return wait;
        };
        let replaced = Wait::exactly(asked.seconds.max(self.floor));
        let raised = |reach: f64| Wait {
            floor: wait.floor.max(asked.seconds),
            reach,
            ..wait
        };
        match asked.rule {
            RetryAfterRule::Replace => replaced,
            RetryAfterRule::ReplaceUnder(limit) if asked.seconds < limit.max(wait.delay) => {
                replaced
            }
            RetryAfterRule::Larger => raised(f64::INFINITY),
            RetryAfterRule::LargerBy(reach) => raised(reach),
            RetryAfterRule::Ignore
            | RetryAfterRule::LargerThenJitter
            | RetryAfterRule::Own(_)
            | RetryAfterRule::ReplaceUnder(_) => wait,
        }
    }
}

/// A policy's waits, worked out once for all the clients that draw from them.
pub struct WaitTable<'a> {
    source: Waits<'a>,
    known: Vec<Wait>,
    /// For a policy that draws its waits ahead, the clients to pick from.
    sorted: Vec<Vec<f64>>,
}

impl<'a> WaitTable<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        Self {
            source: policy.waits(),
            known: Vec::new(),
            sorted: policy.sorted_clients(),
        }
    }

    /// As [`Policy::draw`]. Past [`MAX_RETRIES`] the curve stays where it is.
    #[inline]
    pub fn draw(&mut self, retry: u32, memory: &mut Memory, draw: f64) -> f64 {
        let retry = retry.min(MAX_RETRIES);
        if !self.sorted.is_empty() {
            let client =
                &self.sorted[(*memory.0.get_or_insert(draw) * self.sorted.len() as f64) as usize];
            return client[client.len().min(retry as usize) - 1];
        }
        while self.known.len() < retry as usize {
            self.known.extend(self.source.next());
        }
        self.source
            .policy
            .draw(retry, &self.known[retry as usize - 1], memory, draw)
    }
}

impl Iterator for Waits<'_> {
    type Item = Wait;

    fn next(&mut self) -> Option<Wait> {
        let policy = self.policy;
        self.retry = self.retry.checked_add(1)?;
        if policy.unknown_can_be_zero
            && policy.known_retries.is_some_and(|known| self.retry > known)
        {
            return Some(Wait {
                high: policy.longest_wait_ever(),
                ..Wait::ZERO
            });
        }
        if self.settled.is_some() {
            return self.settled;
        }
        let index = policy.index_on_curve(self.retry);
        self.uncapped = match policy.jitter {
            _ if index == 0 => 0.0,
            // The top of the range, along the longest path.
            Jitter::Decorrelated => Curve::Exponential {
                first: policy.decorrelated_base(),
                factor: 3.0,
            }
            .delay(index + 1, 0.0),
            _ => policy.curve.delay(index, self.uncapped),
        };
        let is_immediate = self.retry == 1
            && matches!(
                policy.first_retry,
                FirstRetry::Immediate | FirstRetry::Skipped
            );
        let own = if is_immediate {
            Wait::ZERO
        } else if matches!(policy.jitter, Jitter::Compound { .. }) && self.retry > 1 {
            let (shortest, longest) = self.previous;
            let span = Wait {
                low: policy.compounded(self.retry, shortest).low,
                ..policy.compounded(self.retry, longest)
            };
            Wait {
                delay: policy.own_wait(self.retry, self.uncapped).delay,
                ..span
            }
        } else {
            policy.own_wait(self.retry, self.uncapped)
        };
        if !policy.jitter.is_independent() {
            self.previous = (own.min(), own.max());
        }
        let wait = policy.with_retry_after_applied(own);

        let stays_capped = own.capped && policy.cap.is_some_and(|cap| self.uncapped >= cap);
        let repeats = match policy.jitter {
            Jitter::Uniform(_) | Jitter::Banded(..) if policy.cap_at == CapAt::After => {
                policy.curve.never_falls()
                    && (own.low >= own.ceiling || self.uncapped >= FAR_PAST_ANY_CAP)
            }
            Jitter::Uniform(_) | Jitter::Banded(..) => policy.curve.never_falls(),
            Jitter::Decorrelated => true,
            _ => false,
        };
        self.settled = (stays_capped && repeats).then_some(wait);
        Some(wait)
    }
}
