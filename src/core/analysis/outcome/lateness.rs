//! A quick estimate of the requests that a deadline ends just before they would have succeeded.
//!
//! The time spent in attempts does not depend on the waits. So one table serves every policy with the
//! same timeout, which lets a search try thousands of them. Its errors are on the side of too many.

use super::Call;

/// A timeout is so many cells of the grid.
const CELLS_OF_A_TIMEOUT: usize = 32;
/// Any more time than so many cells counts as too late.
const MOST_CELLS: usize = 1024;

pub struct Lateness {
    cell: f64,
    /// The time of one attempt that fails, and of one that succeeds, as a mass for each cell.
    failure: Vec<f64>,
    success: Vec<f64>,
    /// The time of as many failures in a row as there are rows in `tails`.
    failures: Vec<f64>,
    /// By the failures before a success: the share of requests with at least each cell of time.
    tails: Vec<Vec<f64>>,
    cells: usize,
}

impl Lateness {
    pub fn new(call: &Call, timeout: f64, deadline: f64) -> Self {
        let cell = timeout / CELLS_OF_A_TIMEOUT as f64;
        let mut in_time = vec![0.0; CELLS_OF_A_TIMEOUT + 1];
        for slice in call.slices(timeout, false) {
            let place = slice.mean / cell;
            let below = (place as usize).min(CELLS_OF_A_TIMEOUT - 1);
            let above = (place - below as f64).min(1.0);
            in_time[below] += slice.mass * (1.0 - above);
            in_time[below + 1] += slice.mass * above;
        }
        let scaled = |share: f64| -> Vec<f64> { in_time.iter().map(|mass| mass * share).collect() };
        let mut failure = scaled(call.error_rate);
        failure[CELLS_OF_A_TIMEOUT] += call.share_over(timeout);
        Self {
            cell,
            failure,
            success: scaled(1.0 - call.error_rate),
            failures: vec![1.0],
            tails: Vec::new(),
            cells: ((deadline / cell) as usize).min(MOST_CELLS) + 3,
        }
    }

    /// The share of requests that succeed after so many failures, but need over `seconds` for those attempts.
    pub fn share(&mut self, failures: usize, seconds: f64) -> f64 {
        while self.tails.len() <= failures {
            let mut tail = self.followed_by(&self.success);
            for index in (1..tail.len()).rev() {
                tail[index - 1] += tail[index];
            }
            self.tails.push(tail);
            self.failures = self.followed_by(&self.failure);
        }
        // A cell's mass lies on both sides of it.
        let place = (seconds / self.cell + 0.5)
            .max(0.0)
            .min((self.cells - 1) as f64);
        let at = |index: usize| self.tails[failures].get(index).copied().unwrap_or(0.0);
        let (below, above) = (place as usize, place.fract());
        at(below) * (1.0 - above) + at(below + 1) * above
    }

    fn followed_by(&self, attempt: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.failures.len() + attempt.len() - 1];
        for (start, mass) in self.failures.iter().enumerate() {
            for (sum, own) in sums[start..].iter_mut().zip(attempt) {
                *sum += mass * own;
            }
        }
        if sums.len() > self.cells {
            let late: f64 = sums.drain(self.cells..).sum();
            sums[self.cells - 1] += late;
        }
        sums
    }
}
