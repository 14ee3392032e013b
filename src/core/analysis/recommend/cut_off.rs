//! The attempt timeout under a time limit that cuts off at the deadline.
//!
//! The attempts then need not all fit at their longest. But one must still start after the outage, and
//! a request that the limit ends has failed.

use super::Problem;
use super::round::ROUND;
use super::timeout::{LONGEST, Timeout, Timeouts, USUAL};
use super::totals::Totals;
use crate::core::analysis::outcome::Lateness;
use crate::core::float::at_most;

/// For policies that differ only in their waits.
pub(super) struct CutOff {
    problem: Problem,
    deadline: f64,
    /// The best first.
    candidates: Vec<Candidate>,
}

struct Candidate {
    timeout: f64,
    lateness: Option<Lateness>,
    /// For the waits at hand: the share of requests that the limit ends within so many attempts.
    ended: f64,
    attempts: usize,
}

impl CutOff {
    pub fn new(problem: Problem, deadline: f64) -> Self {
        let call = problem.call;
        let longest = ROUND.up(LONGEST * call.p99).min(deadline);
        let mut timeouts = ROUND.between(call.latency, longest).to_vec();
        timeouts.extend(
            [call.latency, call.p99]
                .into_iter()
                .filter(|&own| own <= longest && !ROUND.has(own)),
        );
        let usual = ROUND.up(USUAL * call.p99);
        let order = |timeout: f64| {
            (
                !at_most(call.p99, timeout),
                timeout > usual,
                (timeout - usual).abs().to_bits(),
            )
        };
        timeouts.sort_by_key(|&timeout| order(timeout));
        let candidate = |timeout: f64| Candidate {
            timeout,
            lateness: None,
            ended: 0.0,
            attempts: 0,
        };
        Self {
            problem,
            deadline,
            candidates: timeouts.into_iter().map(candidate).collect(),
        }
    }

    /// Call before the first [`Self::pick`] for other waits.
    pub fn forget_waits(&mut self) {
        for candidate in &mut self.candidates {
            (candidate.ended, candidate.attempts) = (0.0, 0);
        }
    }

    /// The best timeout that is at least `shortest`.
    pub fn pick(&mut self, totals: &Totals, by_count: &mut Timeouts, shortest: f64) -> Timeout {
        let Problem { call, needs } = self.problem;
        let (deadline, room) = (self.deadline, self.room(totals));
        let so_far = totals.so_far();
        let mut answer = Timeout::NoRoom;
        for candidate in &mut self.candidates {
            let timeout = candidate.timeout;
            if !at_most(timeout, room) || !at_most(shortest, timeout) {
                continue;
            }
            let Some(most) = needs.failure_rate else {
                return Timeout::Of(timeout, true);
            };
            if candidate.ended > most {
                continue;
            }
            answer = Timeout::NeedsMoreRetries;
            let out_of_retries = by_count.failing(so_far.len() as u32 - 1, timeout);
            if out_of_retries > most {
                continue;
            }
            let lateness = candidate
                .lateness
                .get_or_insert_with(|| Lateness::new(&call, timeout, deadline));
            let timed_out = call.share_over(timeout);
            let erred = call.error_rate * (1.0 - timed_out);
            let asked_share =
                call.retry_after_share * erred / (erred + timed_out).max(f64::MIN_POSITIVE);
            for (failures, total) in so_far.iter().enumerate().skip(candidate.attempts) {
                let unasked = libm::pow(1.0 - asked_share, failures as f64);
                candidate.ended += unasked
                    * lateness.share(failures, deadline - total.max_if_unasked)
                    + (1.0 - unasked) * lateness.share(failures, deadline - total.max);
            }
            candidate.attempts = so_far.len();
            if out_of_retries + candidate.ended <= most {
                return Timeout::Of(timeout, true);
            }
        }
        answer
    }

    /// The longest timeout with which the first attempt after the outage still has the typical time.
    fn room(&self, totals: &Totals) -> f64 {
        let Problem { call, needs } = self.problem;
        let end = self.deadline - call.latency;
        let Some(outage) = needs.outage else {
            // A retry that no request lives to make is of no use.
            return if totals.shortest() < end {
                self.deadline
            } else {
                0.0
            };
        };
        let within_outage = (1..)
            .zip(totals.so_far().windows(2))
            .take_while(|(_, pair)| !at_most(outage.seconds, pair[0].min));
        // The attempt before a wait starts just within the outage, or else as late as it can.
        let rooms = within_outage.map(|(attempts, pair)| {
            let wait = pair[1].max - pair[0].max;
            (end - wait - outage.seconds).max((end - pair[1].max) / f64::from(attempts))
        });
        rooms.fold(self.deadline, f64::min)
    }
}
