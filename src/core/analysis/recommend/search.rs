//! A search for curves of round numbers, through each style on offer.

use super::cut_off::CutOff;
use super::pass::Pass;
use super::taste::{BEST_FACTOR, Concessions, Rank};
use super::timeout::Timeouts;
use super::{Problem, Shape, Space, Style, Waits};

/// More retries are tried only where the failure rate needs them, or no cap can be set.
const USUAL_MOST_RETRIES: u32 = 50;
pub const MOST_RETRIES: u32 = 1000;

/// A policy that seems to meet the needs.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub waits: Waits,
    pub retries: u32,
    pub timeout: f64,
    pub concessions: Concessions,
    pub rank: Rank,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub fewest_retries: u32,
    pub is_wanted: &'a dyn Fn(&Draft) -> bool,
    /// Whether only the styles at the two ends are tried, and any draft will do.
    pub is_hasty: bool,
    /// Whether every client must outlast the outage, whatever the chance wanted.
    pub needs_certainty: bool,
    /// Whether a time limit keeps the deadline, and not the sum of the waits and timeouts.
    pub cuts_off: bool,
    /// Under such a limit, no shorter timeout is of interest.
    pub shortest_timeout: f64,
    failed_style: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn from(fewest_retries: u32) -> Self {
        Self {
            fewest_retries,
            is_wanted: &|_| true,
            is_hasty: false,
            needs_certainty: false,
            cuts_off: false,
            shortest_timeout: 0.0,
            failed_style: None,
        }
    }

    pub fn such_that(self, is_wanted: &'a dyn Fn(&Draft) -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    pub fn hasty(self) -> Self {
        Self {
            is_hasty: true,
            ..self
        }
    }

    pub fn cutting_off(self, shortest_timeout: f64) -> Self {
        Self {
            cuts_off: true,
            shortest_timeout,
            ..self
        }
    }

    pub fn after_failure_of(self, waits: &Waits) -> Self {
        let failed_style = match waits {
            Waits::Curve(shape) if self.needs_certainty => Some(shape.style),
            _ => None,
        };
        Self {
            needs_certainty: true,
            failed_style,
            ..self
        }
    }

    /// The best drafts, in order.
    pub fn run(self, problem: &Problem, space: &impl Space) -> Vec<Draft> {
        let (styles, mut drafts) = (space.styles(), Vec::new());
        let mut order: Vec<usize> = (0..styles.len())
            .filter(|&index| Some(index) != self.failed_style)
            .collect();
        if self.is_hasty {
            order = order
                .last()
                .into_iter()
                .chain(order.first().filter(|_| order.len() > 1))
                .copied()
                .collect();
        }
        let mut cut_off = problem
            .needs
            .deadline
            .filter(|_| self.cuts_off)
            .map(|deadline| CutOff::new(*problem, deadline));
        for index in order {
            let (style, most) = (styles[index], most_retries(problem, styles[index]));
            let sample = Shape {
                style: index,
                first: 1.0,
                factor: BEST_FACTOR,
                cap: None,
            };
            let Some(policy) = space.with_waits(&sample, most) else {
                continue;
            };
            let timeouts = Timeouts::new(problem, &policy);
            Pass {
                search: self,
                problem,
                space,
                style,
                most_retries: most,
                timeouts,
                cut_off: cut_off.as_mut(),
                drafts: &mut drafts,
            }
            .run(index);
        }
        drafts
    }
}

fn most_retries(Problem { call, needs }: &Problem, style: Style) -> u32 {
    let failing = call.error_rate.midpoint(1.0);
    let for_rate = needs
        .failure_rate
        .map_or(0.0, |rate| libm::log(rate) / libm::log(failing));
    let most = match style.has_cap && style.has_first {
        true if for_rate.is_finite() => USUAL_MOST_RETRIES
            .max(for_rate.ceil() as u32)
            .min(MOST_RETRIES),
        true => USUAL_MOST_RETRIES,
        false => MOST_RETRIES,
    };
    needs
        .most_attempts
        .map_or(most, |attempts| most.min(attempts - 1))
}
