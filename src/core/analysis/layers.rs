//! Callers one above another, each retrying. One attempt of a layer is a whole request of the next.
//!
//! A layer goes on retrying after its caller has given up, unless it was given that caller's
//! deadline. Failures at the bottom are independent.

use super::overrun::loosened;
use crate::core::float::at_most;
use crate::core::policy::{LimitRule, Policy};
use crate::core::schedule::{Bounds, Range};

/// From the top, nearest the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Stack(pub Vec<Caller>);

#[derive(Clone, Debug, PartialEq)]
pub struct Caller {
    pub policy: Policy,
    pub budget: Option<Budget>,
    pub is_given_deadline: bool,
}

/// How many retries a layer may make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    PerRequest(f64),
    PerSuccess(f64),
    ShareOfAttempts(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    /// Requests at the bottom, for one user action.
    pub requests: f64,
    pub success: f64,
}

/// A layer whose caller gives up before it can finish.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outwaited {
    /// From 0 at the top.
    pub layer: usize,
    pub needs: f64,
    pub gets: f64,
    /// Whether it stops when its caller leaves.
    pub stops: bool,
}

/// The most attempts that a policy makes: infinite if nothing known bounds them.
pub fn most_attempts(policy: &Policy) -> f64 {
    let retries = match policy.time_limit {
        Some(_) => Bounds::with_attempts(policy, Range::ZERO).most_retries,
        None => policy.retries.map(u64::from),
    };
    retries.map_or(f64::INFINITY, |retries| retries as f64 + 1.0)
}

impl From<Policy> for Caller {
    fn from(policy: Policy) -> Self {
        Self {
            policy,
            budget: None,
            is_given_deadline: false,
        }
    }
}

impl Budget {
    /// The most attempts for each request that can be kept up, where each succeeds with this chance.
    fn most_attempts(self, success: f64) -> f64 {
        match self {
            Self::PerRequest(share) => 1.0 + share,
            Self::PerSuccess(share) => (1.0 - share * success).recip(),
            Self::ShareOfAttempts(share) => (1.0 - share).recip(),
        }
    }
}

impl Stack {
    pub fn policies(&self) -> impl DoubleEndedIterator<Item = &Policy> + Clone {
        self.0.iter().map(|caller| &caller.policy)
    }

    /// The same stack where only this layer retries.
    pub fn retrying_only(&self, layer: usize) -> Self {
        self.changed(|index, Caller { policy, .. }| {
            if index != layer {
                // Other limits stay, since one may cut a slow attempt off.
                policy.time_limit = policy.time_limit.filter(|_| !policy.outlives_count());
                policy.retries = Some(0);
            }
        })
    }

    pub fn with_budgets(&self, budget: Option<Budget>) -> Self {
        self.changed(|_, caller| caller.budget = budget)
    }

    /// The same stack without the timeouts that a reply can get past.
    pub fn loosened(&self) -> Self {
        self.changed(|_, caller| caller.policy = loosened(&caller.policy))
    }

    fn changed(&self, change: impl Fn(usize, &mut Caller)) -> Self {
        let mut stack = self.clone();
        stack
            .0
            .iter_mut()
            .enumerate()
            .for_each(|(index, caller)| change(index, caller));
        stack
    }

    /// The most attempts that each layer makes for one request.
    pub fn attempts(&self) -> Vec<f64> {
        let within = |(policy, deadline): (&Policy, f64)| {
            let uncounted = policy
                .clone()
                .retrying(policy.retries.filter(|_| !policy.outlives_count()));
            let in_time = deadline
                .is_finite()
                .then(|| most_attempts(&uncounted.limited(Some(deadline), LimitRule::Interrupt)));
            most_attempts(policy).min(in_time.unwrap_or(f64::INFINITY))
        };
        self.policies().zip(self.deadlines()).map(within).collect()
    }

    /// What is to be expected when each request at the bottom fails with this chance. At 1 it is
    /// the most there can be; under a budget, the most that can be kept up.
    pub fn load(&self, failure: f64) -> Load {
        let one_up = |below: Load, (caller, most): (&Caller, f64)| {
            // The sum of a geometric series, in a form that keeps its digits when success is rare.
            let attempts = match below.success {
                0.0 => most,
                success => -libm::expm1(most * libm::log1p(-success)) / success,
            };
            let attempts = caller.budget.map_or(attempts, |budget| {
                attempts.min(budget.most_attempts(below.success))
            });
            let success = if below.success == 0.0 {
                0.0
            } else {
                (below.success * attempts).min(1.0)
            };
            Load {
                requests: below.requests * attempts,
                success,
            }
        };
        self.0.iter().zip(self.attempts()).rfold(
            Load {
                requests: 1.0,
                success: 1.0 - failure,
            },
            one_up,
        )
    }

    /// The most requests for each user action that a steady stream keeps up. A budget that is earned
    /// per success allows the most where only some fail, so every percent is tried, and `failure`.
    pub fn most_kept_up(&self, failure: f64) -> f64 {
        let has_budget = self
            .0
            .iter()
            .any(|caller| matches!(caller.budget, Some(Budget::PerSuccess(_))));
        let others = (0..100)
            .filter(|_| has_budget)
            .map(|percent| f64::from(percent) / 100.0);
        others
            .chain([failure, 1.0])
            .map(|failure| self.load(failure).requests)
            .fold(0.0, f64::max)
    }

    /// Whether time can end some request before it has made the attempts that [`Self::load`] counts.
    pub fn can_run_out_of_time(&self) -> bool {
        let varies = |policy: &Policy| {
            policy.time_limit.is_some()
                && policy.is_random()
                && Bounds::with_attempts(policy, Range::ZERO).is_limited
        };
        self.cut_short().is_some() || self.policies().any(varies)
    }

    /// The longest that the user waits. Infinite if nothing bounds it.
    pub fn worst_elapsed(&self) -> f64 {
        self.needs(f64::INFINITY)[0]
    }

    /// The same if the service at the bottom fails at once.
    pub fn worst_if_instant(&self) -> f64 {
        self.needs(0.0)[0]
    }

    /// The longest that each layer takes unless it is stopped, where the service at the bottom takes up to `service`.
    fn needs(&self, service: f64) -> Vec<f64> {
        let mut below = service;
        let worst = |policy: &Policy| {
            let attempt = Range::up_to(below.min(policy.longest_attempt()));
            below = Bounds::with_attempts(policy, attempt).elapsed.max;
            below
        };
        let mut elapsed: Vec<f64> = self.policies().rev().map(worst).collect();
        elapsed.reverse();
        elapsed
    }

    /// The longest that each layer's caller waits for it. A deadline that the caller was given counts too.
    fn gets(&self) -> Vec<f64> {
        let mut gets = vec![f64::INFINITY];
        for (
            index,
            Caller {
                policy,
                is_given_deadline,
                ..
            },
        ) in self.0.iter().enumerate()
        {
            let given = if *is_given_deadline {
                gets[index]
            } else {
                f64::INFINITY
            };
            gets.push(
                policy
                    .longest_attempt()
                    .min(policy.attempts_end())
                    .min(given),
            );
        }
        gets
    }

    /// When each layer stops because its caller has left, if it ever does.
    fn deadlines(&self) -> impl Iterator<Item = f64> {
        let deadline = |(caller, gets): (&Caller, f64)| {
            if caller.is_given_deadline {
                gets
            } else {
                f64::INFINITY
            }
        };
        self.0.iter().zip(self.gets()).map(deadline)
    }

    /// The layers whose caller can give up first, whether or not they then stop.
    pub fn outwaited(&self) -> Vec<Outwaited> {
        self.outwaited_given(f64::INFINITY)
    }

    /// The first layer whose waits alone outlast its caller. Its late retries are then never made or reach
    /// no one, so [`Self::load`] gives only the most successes.
    pub fn losing_retries(&self) -> Option<Outwaited> {
        self.outwaited_given(0.0).first().copied()
    }

    /// The first layer that may not make all of its attempts even if the bottom fails at once, since
    /// the waits take too long. [`Self::load`] then counts attempts that may never be made.
    pub fn cut_short(&self) -> Option<usize> {
        let (needs, deadlines) = (self.needs(0.0), self.deadlines().collect::<Vec<f64>>());
        let is_cut_short = |(index, caller): (usize, &Policy)| {
            let below = needs.get(index + 1).copied().unwrap_or(0.0);
            let times_out =
                caller.gives_up_on_timeout() && !at_most(below, caller.longest_attempt());
            let runs_out = caller.time_limit.is_some() && {
                let slowed = Range::up_to(below.min(caller.longest_attempt()));
                below > 0.0 && Bounds::with_attempts(caller, slowed).is_limited
            };
            let is_stopped = !at_most(needs[index], deadlines[index]);
            most_attempts(caller) > 1.0 && (times_out || runs_out || is_stopped)
        };
        self.policies().enumerate().position(is_cut_short)
    }

    fn outwaited_given(&self, service: f64) -> Vec<Outwaited> {
        let each = self
            .0
            .iter()
            .zip(self.needs(service))
            .zip(self.gets())
            .enumerate();
        let all = each.map(|(layer, ((caller, needs), gets))| Outwaited {
            layer,
            needs,
            gets,
            stops: caller.is_given_deadline,
        });
        all.filter(|one| one.gets.is_finite() && !at_most(one.needs, one.gets))
            .collect()
    }
}
