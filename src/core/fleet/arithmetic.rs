//! What follows from a set-up without running it.

use super::{Discard, GuardKind, Layer, Setup};

/// A healthy fleet has successes for this share of the requests whose first attempt can succeed.
const HEALTHY_SHARE: f64 = 0.9;
/// Chance practically never makes a queue of so many usual ones.
pub(super) const UNHEARD_OF_QUEUE: f64 = 25.0;

impl Setup {
    /// The attempts a second that the stream sends even to a server that is never late. It is a
    /// lower bound: a guard or a limit on time is taken to stop every retry of its layer.
    pub fn least_demand(&self) -> f64 {
        let is_unchecked = |&(index, layer): &(usize, &Layer)| {
            // The waits below can make an upper layer time out.
            let can_time_out = index + 1 < self.layers.len() && layer.policy.gives_up_on_timeout();
            layer.guard.kind == GuardKind::None
                && layer.policy.time_limit.is_none()
                && !layer.is_given_deadline
                && !can_time_out
        };
        let unchecked = self.layers.iter().enumerate().filter(is_unchecked);
        match self.final_load() {
            0.0 => 0.0,
            load => {
                load * self.cost_of(
                    unchecked
                        .map(|(_, layer)| layer.counted_attempts())
                        .product(),
                )
            }
        }
    }

    /// The least share of requests that succeed in a healthy fleet.
    pub fn healthy_share(&self) -> f64 {
        HEALTHY_SHARE * (1.0 - self.server.failure)
    }

    /// The share of attempts that time out even at an idle server.
    pub fn late_when_idle(&self) -> f64 {
        let service_time = self.server.service_time();
        if self.server.varies {
            libm::exp(-self.patience() / service_time)
        } else {
            f64::from(service_time > self.patience())
        }
    }

    /// About how long full buckets pay for requests that were seen to cost `cost` attempts, and
    /// cost `lasting_cost` in the long run. An outage only spends them sooner.
    pub fn tokens_last(&self, cost: f64, lasting_cost: f64) -> Option<f64> {
        let buckets = || self.guards().filter(|guard| guard.is_bucket());
        let tokens: f64 = buckets()
            .filter(|guard| guard.starts_full)
            .map(|guard| guard.tokens)
            .sum();
        let is_timed = |layer: &Layer| layer.policy.time_limit.is_some() || layer.is_given_deadline;
        let unguarded = Some(self.unguarded_cost()).filter(|_| !self.layers.iter().any(is_timed));
        let wanted = unguarded.filter(|cost| cost.is_finite()).unwrap_or(cost);
        let saved = tokens * f64::from(self.instances);
        // In the long run new instances may bring tokens too, but those are not earned.
        let earned = lasting_cost.min(buckets().map(|guard| 1.0 + guard.ratio).product());
        // Where only some layers have buckets, a token pays for more than one attempt.
        let is_spending =
            saved > 0.0 && cost > lasting_cost && buckets().count() == self.layers.len();
        is_spending.then(|| saved / (self.final_load() * (wanted.max(cost) - earned)))
    }

    /// The attempts that a request makes at a server that is never late, if nothing holds it back.
    fn unguarded_cost(&self) -> f64 {
        self.cost_of(self.layers.iter().map(Layer::counted_attempts).product())
    }

    /// The same for a request that may make up to so many.
    fn cost_of(&self, attempts: f64) -> f64 {
        let failure = self.server.failure;
        if failure < 1.0 {
            (1.0 - libm::pow(failure, attempts)) / (1.0 - failure)
        } else {
            attempts
        }
    }

    /// The most that a request costs in the long run, at a server that is never late.
    pub(super) fn healthy_cost(&self) -> f64 {
        self.unguarded_cost().min(self.most_attempts())
    }

    /// Whether a chance queue can cause timeouts, and retries can then keep the server overloaded.
    pub(super) fn might_tip(&self) -> bool {
        let capacity = self.server.capacity.unwrap_or(f64::INFINITY);
        capacity.is_finite()
            && self.final_load() * self.most_attempts() >= capacity
            && self.fatal_queue() < UNHEARD_OF_QUEUE * self.usual_queue(self.healthy_cost())
    }

    /// How many usual queues it takes for an attempt to time out or be turned away.
    pub(super) fn rarity_of_trouble(&self) -> f64 {
        let limit = self.server.queue_limit.map_or(f64::INFINITY, f64::from);
        match self.fatal_queue().min(limit) {
            f64::INFINITY => f64::INFINITY,
            queue => queue.max(0.0) / self.usual_queue(self.healthy_cost()),
        }
    }

    pub(super) fn fails_in_normal_times(&self) -> bool {
        self.server.failure > 0.0 || self.rarity_of_trouble() < UNHEARD_OF_QUEUE
    }

    /// The most attempts for each request that clients can keep up while everything fails, once
    /// their guards have spent what they had saved.
    pub(super) fn most_attempts(&self) -> f64 {
        self.layers
            .iter()
            .map(|layer| self.most_attempts_at(layer))
            .product()
    }

    fn most_attempts_at(&self, layer: &Layer) -> f64 {
        let guard = layer.guard;
        let fresh_instances = self.life.map_or(0.0, |life| f64::from(life).recip());
        let fresh_tokens = fresh_instances * f64::from(guard.starts_full) * guard.tokens;
        let allowed = match guard.kind {
            GuardKind::None | GuardKind::Breaker => f64::INFINITY,
            GuardKind::BucketPerRequest => 1.0 + guard.ratio + fresh_tokens,
            GuardKind::BucketPerSuccess => 1.0 + fresh_tokens,
            GuardKind::RetryBreaker => 1.0 + fresh_instances * f64::from(guard.least_samples),
            GuardKind::Share => {
                // An instance with no retry in its window is always granted one.
                let fresh_windows = guard.window.map_or(0.0, |window| {
                    f64::from(self.instances) / (self.final_load() * window)
                });
                (1.0 - guard.ratio).recip() + fresh_instances + fresh_windows
            }
        };
        allowed.min(layer.counted_attempts())
    }

    /// The usual length of a healthy queue, where each request costs so many attempts. The chance
    /// of a queue n times as long is about e⁻ⁿ (Kingman's bound).
    pub(super) fn usual_queue(&self, cost: f64) -> f64 {
        let Some(capacity) = self.server.capacity else {
            return 0.0;
        };
        let spare = 1.0 - self.final_load() * cost / capacity;
        // Retries come in bunches, which makes arrivals vary more than a Poisson stream does.
        let variation = 2.0 * cost.max(1.0) - 1.0 + f64::from(self.server.varies);
        variation / (2.0 * spare.max(0.0))
    }

    /// The length of queue behind which an attempt times out.
    pub(super) fn fatal_queue(&self) -> f64 {
        let slow_service = if self.server.varies { 3.0 } else { 1.0 };
        self.server.capacity.map_or(f64::INFINITY, |capacity| {
            capacity * self.patience() - slow_service * f64::from(self.server.workers)
        })
    }

    /// By how many attempts the queue of a collapsed server must shrink for one to be in time.
    pub(super) fn depth_of_collapse(&self) -> f64 {
        let server = self.server;
        let in_time = server.capacity.unwrap_or(0.0) * self.patience();
        let workers = f64::from(server.workers);
        let longest = server.queue_limit.map_or(f64::INFINITY, f64::from);
        match server.discard {
            // Not even an idle server answers in time.
            _ if in_time < workers && !server.varies => f64::INFINITY,
            _ if server.last_in_first_out => 0.0,
            Discard::Nothing => longest + workers - in_time,
            Discard::Expired => longest.min(in_time) + workers - in_time,
            Discard::Hopeless => 0.0,
        }
    }

    /// Whether every attempt fails, and nothing ever stops the retries.
    pub(super) fn retries_in_vain(&self) -> bool {
        let is_endless =
            |layer: &Layer| layer.guard.kind == GuardKind::None && layer.never_gives_up();
        self.server.failure >= 1.0 && self.layers.iter().any(is_endless)
    }

    /// The longest that the server may take for its answer to get to the top.
    pub fn patience(&self) -> f64 {
        let own =
            |Layer { policy, .. }: &Layer| policy.longest_attempt().min(policy.attempts_end());
        self.layers.iter().map(own).fold(f64::INFINITY, f64::min)
    }
}

impl Layer {
    pub(super) fn never_gives_up(&self) -> bool {
        self.policy.never_gives_up() && !self.is_given_deadline
    }

    fn counted_attempts(&self) -> f64 {
        let retries = self
            .policy
            .retries
            .filter(|_| !self.policy.outlives_count());
        retries.map_or(f64::INFINITY, |retries| f64::from(retries) + 1.0)
    }
}
