//! The true mean of decorrelated jitter.
//!
//! Until the cap can be reached the mean obeys `m' = (first + 3m) / 2` exactly. After that it
//! depends on the whole distribution of the previous wait, which is a Markov chain. The chain is
//! followed on a geometric grid that hangs from the cap, so that three times a node is a node.
//! The grid's error falls with the square of its spacing, so two grids cancel most of it
//! (Richardson extrapolation). What is left is under 0.03%.

use crate::core::float::significant;
use crate::core::policy::Policy;

const COARSE_NODES_PER_TRIPLING: usize = 8;
const EARNED_DIGITS: usize = 6;
/// A mean that moves less than this, relatively, has reached its long-run value.
const SETTLED: f64 = 1e-9;

pub(super) struct Chain {
    first: f64,
    cap: f64,
    floor: f64,
    uncapped_mean: f64,
    grids: Option<[Grid; 2]>,
    steps: u32,
    last: Step,
    settled: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub mean: f64,
    pub share_at_cap: f64,
    unrounded_mean: f64,
}

impl Chain {
    pub(super) fn new(policy: &Policy) -> Self {
        let (first, cap) = (policy.curve.first(), policy.cap.unwrap_or(f64::INFINITY));
        let floor = policy.waits().nth(1).map_or(0.0, |wait| wait.min());
        // With no cap, a grid is needed only to see how often a floor is met. Paths that climb a
        // million times above the floor hardly ever fall back to it while it still matters.
        let top = if cap.is_finite() { cap } else { floor * 1e6 };
        let grids = (0.0 < first && first < top && (cap.is_finite() || floor > first)).then(|| {
            [1, 2].map(|finer| Grid::new(first, floor, top, finer * COARSE_NODES_PER_TRIPLING))
        });
        Self {
            first,
            cap,
            floor,
            uncapped_mean: first,
            grids,
            steps: 0,
            last: Step::default(),
            settled: false,
        }
    }

    /// Moves on to the wait at this place on the curve, from 1.
    pub(super) fn at(&mut self, place: u32) -> Step {
        while self.steps < place && !self.settled {
            self.advance();
        }
        self.last
    }

    fn advance(&mut self) {
        self.steps += 1;
        self.uncapped_mean = self.first / 2.0 + 1.5 * self.uncapped_mean;
        let [drawn, raised, share_at_cap] = self.grids.as_mut().map_or([0.0; 3], |grids| {
            let [coarse, fine] = grids.each_mut().map(Grid::step);
            [0, 1, 2].map(|i| fine[i] + (fine[i] - coarse[i]) / 3.0)
        });
        let meets_cap = self.first * libm::pow(3.0, self.steps.into()) > self.cap;
        let unrounded_mean = raised + if meets_cap { drawn } else { self.uncapped_mean };
        let is_exact = self.steps == 1 || (!meets_cap && self.floor <= self.first);
        self.settled =
            meets_cap && (unrounded_mean - self.last.unrounded_mean).abs() < SETTLED * drawn;
        self.last = Step {
            mean: if is_exact {
                unrounded_mean
            } else {
                significant(unrounded_mean, EARNED_DIGITS)
            },
            share_at_cap: if meets_cap {
                share_at_cap.clamp(0.0, 1.0)
            } else {
                0.0
            },
            unrounded_mean,
        };
    }
}

/// The distribution of the previous wait, as masses on nodes from the first delay up to the cap.
struct Grid {
    nodes: Vec<Node>,
    mass: Vec<f64>,
    per_tripling: usize,
}

struct Node {
    seconds: f64,
    /// Of the wait that follows this one: its mean, what a floor adds, and its share at the cap.
    next: [f64; 3],
    /// The density of the next draw.
    density: f64,
}

impl Grid {
    fn new(first: f64, floor: f64, cap: f64, per_tripling: usize) -> Self {
        let node = |seconds: f64| {
            let (width, over) = (3.0 * seconds - first, (3.0 * seconds - cap).max(0.0));
            let share_at_cap = over / width;
            let below_cap = first.midpoint(cap.min(3.0 * seconds));
            let drawn = share_at_cap * cap + (1.0 - share_at_cap) * below_cap;
            let raised = (floor - first).max(0.0);
            let under_floor = raised.min(width);
            Node {
                seconds,
                next: [
                    drawn,
                    under_floor / width * (raised - under_floor / 2.0),
                    share_at_cap,
                ],
                density: width.recip(),
            }
        };
        let from_cap = (0..).map(|k| cap * libm::pow(3.0, -f64::from(k) / per_tripling as f64));
        let above_first = from_cap.take_while(|&seconds| seconds > first);
        let mut nodes: Vec<Node> = above_first.chain([first]).map(node).collect();
        nodes.reverse();
        let mut mass = vec![0.0; nodes.len()];
        mass[0] = 1.0;
        Self {
            nodes,
            mass,
            per_tripling,
        }
    }

    /// Moves on by one wait, and returns that wait's [`Node::next`] figures.
    fn step(&mut self) -> [f64; 3] {
        let Self {
            nodes,
            mass,
            per_tripling,
        } = self;
        let top = nodes.len() - 1;
        let mut figures = [0.0; 3];
        for (node, mass) in nodes.iter().zip(mass.iter()) {
            figures = [0, 1, 2].map(|i| figures[i] + mass * node.next[i]);
        }

        // Each cell's new mass goes to its two ends, so as to keep its mean. A node's draws cover
        // the cells up to `per_tripling` above it; those of the first delay end within a cell.
        let mut next = vec![0.0; nodes.len()];
        next[top] = figures[2];
        let first_top = 3.0 * nodes[0].seconds;
        let (mut density, mut source) = (0.0, top);
        for cell in (0..top).rev() {
            while source > 0 && source + *per_tripling > cell {
                density += mass[source] * nodes[source].density;
                source -= 1;
            }
            let (start, width) = (
                nodes[cell].seconds,
                nodes[cell + 1].seconds - nodes[cell].seconds,
            );
            let covered = (first_top - start).clamp(0.0, width);
            let from_first = mass[0] * nodes[0].density * covered;
            let upper_share = covered / width / 2.0;
            next[cell] += density * width / 2.0 + from_first * (1.0 - upper_share);
            next[cell + 1] += density * width / 2.0 + from_first * upper_share;
        }
        *mass = next;
        figures
    }
}
