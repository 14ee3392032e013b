//! Tries the round numbers for one kind of curve and jitter, and keeps the best.

use super::cut_off::CutOff;
use super::round::ROUND;
use super::search::{Draft, Search};
use super::taste::{BEST_FACTOR, Rank, Traits, jitter_of};
use super::timeout::{Timeout, Timeouts};
use super::totals::Totals;
use super::{Problem, Shape, Space, Style, Waits};
use crate::core::analysis::change::tidied_up;
use crate::core::float::at_most;
use crate::core::policy::{CapAt, Policy};
use crate::core::schedule::{Row, Rows};
use crate::core::text::duration::MILLISECOND;

const FACTORS: [f64; 9] = [BEST_FACTOR, 3.0, 4.0, 1.5, 2.5, 1.0, 5.0, 6.0, 10.0];
/// With no outage to outlast, the delay stops growing at about so many times the first.
const USUAL_GROWTH: f64 = 30.0;
const MOST_CAPS: usize = 12;
/// So many of the best are kept, in case the first fail their check.
const KEPT: usize = 8;
/// Allows for the error of the estimated chance.
const CHANCE_MARGIN: f64 = 0.9;

/// The search of one style.
pub(super) struct Pass<'a, S> {
    pub search: Search<'a>,
    pub problem: &'a Problem,
    pub space: &'a S,
    pub style: Style,
    pub most_retries: u32,
    pub timeouts: Timeouts<'a>,
    pub cut_off: Option<&'a mut CutOff>,
    /// The best first.
    pub drafts: &'a mut Vec<Draft>,
}

/// What came of one shape.
#[derive(PartialEq)]
enum Tried {
    Found,
    Missed,
    /// It needs more retries than are any use, and so would a lower cap.
    TooSlow,
}

impl<S: Space> Pass<'_, S> {
    pub fn run(&mut self, style: usize) {
        let factors = &FACTORS[..if self.style.has_factor {
            FACTORS.len()
        } else {
            1
        }];
        let firsts = self.firsts();
        for &factor in factors {
            for &first in &firsts {
                if self.search.is_hasty && !self.drafts.is_empty() {
                    return;
                }
                self.try_caps(Shape {
                    style,
                    first,
                    factor,
                    cap: None,
                });
            }
        }
    }

    /// Those up to the p99 come first, since what they find rules most of the others out.
    fn firsts(&self) -> Vec<f64> {
        let Problem { call, needs } = self.problem;
        if !self.style.has_first {
            return vec![1.0];
        }
        let span = needs.outage.map_or(0.0, |outage| outage.seconds);
        let short = ROUND.between(0.0, call.p99.max(MILLISECOND)).iter().rev();
        let long = ROUND.between(call.p99, ROUND.up(4.0 * span).max(1.0));
        // Equal waits that just cover the outage leave the most room, and so settle whether anything fits.
        let exact = (1..=self.most_retries.min(12))
            .filter(|_| span > 0.0)
            .map(|retries| tidied_up(span / f64::from(retries)));
        let exact = exact
            .chain((span > 0.0).then_some(span))
            .filter(|&first| !ROUND.has(first));
        short.chain(long).copied().chain(exact).collect()
    }

    fn try_caps(&mut self, shape: Shape) {
        let Some(uncapped) = self.space.with_waits(&shape, self.most_retries) else {
            return;
        };
        let unasked = uncapped.without_retry_after();
        let opening: Vec<Row> = Rows::without_means(unasked.as_ref().unwrap_or(&uncapped))
            .take(3)
            .collect();
        let [first, second, third] = opening[..] else {
            return;
        };
        let traits = Traits {
            first_wait: if first.wait.max > 0.0 {
                first.wait.max
            } else {
                second.wait.max
            },
            jitter: jitter_of(first.wait)
                .or(jitter_of(second.wait))
                .unwrap_or(0.0),
            factor: if self.style.has_factor {
                shape.factor
            } else {
                third.delay / second.delay.max(f64::MIN_POSITIVE)
            },
            timeout: self.problem.call.p99,
            is_round: ROUND.has(shape.first),
            retries: 0,
            jitter_fades: self.style.jitter_fades,
        };
        if self
            .drafts
            .first()
            .is_some_and(|best| traits.given_up(self.problem) > best.rank.given_up)
        {
            return;
        }
        if !self.style.has_cap {
            self.try_shape(shape, &uncapped, traits);
            return;
        }
        let outage = self.problem.needs.outage.map(|outage| outage.seconds);
        let least = first.delay.max(shape.first);
        // A time limit has to allow for one longest wait after the outage's end.
        let share = if self.style.has_count { 2.0 } else { 0.25 };
        let highest =
            ROUND.up(outage.map_or(USUAL_GROWTH * least, |seconds| (share * seconds).max(least)));
        let lowest = outage.map_or(least, |seconds| {
            least.max(seconds / f64::from(self.most_retries.max(1)))
        });
        let caps = ROUND.between(lowest, highest);
        let lower = caps
            .iter()
            .rev()
            .step_by(caps.len().div_ceil(MOST_CAPS).max(1))
            .skip(1);
        for cap in [highest].into_iter().chain(lower.copied()) {
            let capped = Shape {
                cap: Some(cap),
                ..shape
            };
            let Some(policy) = self.space.with_waits(&capped, self.most_retries) else {
                continue;
            };
            let tried = self.try_shape(capped, &policy, traits);
            if tried == Tried::TooSlow
                || (tried == Tried::Found && outage.is_none())
                || traits.factor == 1.0
            {
                return;
            }
        }
    }

    /// Adds retries until the needs are met, or cannot be.
    fn try_shape(&mut self, shape: Shape, policy: &Policy, mut traits: Traits) -> Tried {
        let unasked = policy.without_retry_after();
        let own = unasked.as_ref().unwrap_or(policy);
        let mut totals = Totals::new(own, unasked.as_ref().map(|_| policy));
        if let Some(cut_off) = &mut self.cut_off {
            cut_off.forget_waits();
        }
        let mut found = None::<f64>;
        let known = own.known_retries.into_iter().chain(own.retries);
        for retries in 0..=known.fold(self.most_retries, u32::min) {
            if retries > 0 {
                let Some(row) = totals.add_retry() else { break };
                // Holding jitter that fades to a share of every wait would only stop the waits from growing.
                let jitter =
                    jitter_of(row.wait).filter(|&share| !self.style.jitter_fades || share == 0.0);
                traits.jitter = jitter.map_or(traits.jitter, |share| share.min(traits.jitter));
            }
            traits.retries = retries;
            let longest = totals.longest();
            let given_up = traits.given_up(self.problem);
            if self
                .drafts
                .first()
                .is_some_and(|best| (given_up, retries) > (best.rank.given_up, best.rank.retries))
            {
                return Tried::TooSlow;
            }
            let deadline = self
                .problem
                .needs
                .deadline
                .filter(|_| self.cut_off.is_none());
            if deadline.is_some_and(|deadline| longest > deadline) {
                return Tried::Missed;
            }
            if retries < self.search.fewest_retries.max(self.style.fewest_retries)
                || !self.may_outlast(longest)
            {
                continue;
            }
            let (timeout, is_round) = match self.timeout(retries, &totals, found) {
                Timeout::NoRoom => return Tried::Missed,
                Timeout::Of(timeout, is_round) if self.outlasts(&totals) => (timeout, is_round),
                _ => continue,
            };
            let traits = Traits {
                timeout,
                is_round: traits.is_round && is_round,
                ..traits
            };
            let shape = totals
                .last
                .map_or(shape, |last| with_cap_in_sight(shape, own, &last));
            self.keep(shape, traits, longest);
            // Under a limit, a longer timeout may need only another retry.
            if self.cut_off.is_none() || at_most(self.problem.call.p99, timeout) {
                return Tried::Found;
            }
            found = Some(timeout);
        }
        Tried::TooSlow
    }

    /// `found` is one that these waits have met the needs with already.
    fn timeout(&mut self, retries: u32, totals: &Totals, found: Option<f64>) -> Timeout {
        let Some(cut_off) = &mut self.cut_off else {
            return self
                .timeouts
                .pick(retries, totals.longest() + totals.last_sleep());
        };
        let to_beat = self
            .drafts
            .first()
            .map_or(0.0, |best| best.timeout.min(self.problem.call.p99));
        cut_off.pick(
            totals,
            &mut self.timeouts,
            to_beat
                .max(self.search.shortest_timeout)
                .max(found.map_or(0.0, |found| 1.001 * found)),
        )
    }

    fn may_outlast(&self, longest_total: f64) -> bool {
        self.problem
            .needs
            .outage
            .is_none_or(|outage| at_most(outage.seconds, longest_total))
    }

    fn outlasts(&self, totals: &Totals) -> bool {
        self.problem.needs.outage.is_none_or(|outage| {
            let allowed = CHANCE_MARGIN * (1.0 - outage.wanted_chance);
            let is_likely = || {
                totals
                    .chance_under(outage.seconds)
                    .is_some_and(|chance| chance <= allowed)
            };
            at_most(outage.seconds, totals.shortest())
                || !self.style.has_count
                || (!self.search.needs_certainty && is_likely())
        })
    }

    fn keep(&mut self, shape: Shape, traits: Traits, longest_total: f64) {
        let retries = traits.retries;
        let numbers = [
            shape.first,
            shape.cap.unwrap_or(shape.first),
            traits.timeout,
        ];
        let draft = Draft {
            waits: Waits::Curve(shape),
            retries,
            timeout: traits.timeout,
            concessions: traits.concessions(self.problem),
            rank: Rank {
                given_up: traits.given_up(self.problem),
                retries,
                oddness: traits.oddness(self.problem, &numbers, longest_total),
            },
        };
        if (self.search.is_wanted)(&draft)
            && self
                .drafts
                .iter()
                .all(|known| (&known.waits, known.timeout) != (&draft.waits, draft.timeout))
        {
            let place = self
                .drafts
                .partition_point(|known| known.rank <= draft.rank);
            self.drafts.insert(place, draft);
            self.drafts.truncate(KEPT);
        }
    }
}

/// A cap that is never reached comes down to just above the last wait.
fn with_cap_in_sight(shape: Shape, policy: &Policy, last: &Row) -> Shape {
    let is_before_jitter = policy.cap_at == CapAt::Before && policy.jitter.is_independent();
    let needed = if is_before_jitter {
        last.delay
    } else {
        last.wait.max.max(last.delay)
    };
    let lowered = |cap: f64| {
        if last.capped {
            cap
        } else {
            cap.min(ROUND.up(needed.max(shape.first)))
        }
    };
    Shape {
        cap: shape.cap.map(lowered),
        ..shape
    }
}
