//! The sum of independent waits, measured from its least value.
//!
//! A Fourier [`Series`] gives the distribution, but cannot follow the jumps that appear when waits
//! pile up on a cap or a floor. So the case in which all of the widest such waits are on their
//! piles is taken out. What remains is smooth. The case taken out is a few exact offsets plus the
//! sum of the other waits, which gets the same treatment at its own, finer scale.

use super::series::{Series, Term};
use crate::core::policy::Wait;

/// A case less likely than this cannot move a chance that is shown.
const NEGLIGIBLE: f64 = 1e-7;
const BISECTIONS: usize = 52;

pub(super) struct Convolution {
    width: f64,
    smooth: Option<Series>,
    /// Each offset that the piles can add up to, with its chance.
    piles: Vec<(f64, f64)>,
    /// The sum of the waits that are not on those piles, if there are any.
    rest: Option<Box<Self>>,
}

impl Convolution {
    pub(super) fn of(waits: impl Iterator<Item = Wait>) -> Self {
        let random: Vec<Wait> = waits.filter(|wait| wait.min() < wait.max()).collect();
        let terms = random
            .chunk_by(|a, b| a == b)
            .map(|run| Term::new(&run[0], run.len() as u32));
        Self::of_terms(terms.collect(), 1.0)
    }

    /// `weight` is the chance that this sum is consulted at all.
    fn of_terms(terms: Vec<Term>, weight: f64) -> Self {
        let width = terms
            .iter()
            .map(|term| term.width * f64::from(term.count))
            .sum();
        let piling = terms.iter().filter(|term| term.piles().next().is_some());
        let widest = piling.map(|term| term.width).fold(0.0, f64::max);
        let (piled, others): (Vec<Term>, Vec<Term>) = terms
            .iter()
            .cloned()
            .partition(|term| term.piles().next().is_some() && term.width >= widest / 2.0);

        let on_piles: f64 = piled.iter().map(Term::chance_all_on_piles).product();
        if piled.is_empty() || weight * on_piles < NEGLIGIBLE {
            let smooth = Some(Series::of(&[], &terms));
            return Self {
                width,
                smooth,
                piles: Vec::new(),
                rest: None,
            };
        }
        Self {
            width,
            smooth: (on_piles < 1.0 - NEGLIGIBLE).then(|| Series::of(&piled, &others)),
            piles: add_up_piles(&piled),
            rest: (!others.is_empty()).then(|| Box::new(Self::of_terms(others, weight * on_piles))),
        }
    }

    pub(super) fn share_below(&self, seconds: f64) -> f64 {
        if seconds <= 0.0 || seconds > self.width {
            return f64::from(seconds > 0.0);
        }
        let rest_below = |left: f64| {
            self.rest
                .as_ref()
                .map_or(f64::from(left > 0.0), |rest| rest.share_below(left))
        };
        let piled: f64 = self
            .piles
            .iter()
            .map(|(offset, chance)| chance * rest_below(seconds - offset))
            .sum();
        piled
            + self
                .smooth
                .as_ref()
                .map_or(0.0, |series| series.share_below(seconds))
    }

    pub(super) fn quantile(&self, share: f64) -> f64 {
        let (mut low, mut high) = (0.0_f64, self.width);
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            // The slack keeps a median that sits exactly on the edge of a jump on its near side.
            if self.share_below(middle) >= share - 1e-9 {
                high = middle;
            } else {
                low = middle;
            }
        }
        if low == 0.0 { low } else { high }
    }
}

fn add_up_piles(terms: &[Term]) -> Vec<(f64, f64)> {
    let mut sums = vec![(0.0, 1.0)];
    for term in terms
        .iter()
        .flat_map(|term| std::iter::repeat_n(term, term.count as usize))
    {
        let added = |&(offset, chance): &(f64, f64)| {
            term.piles()
                .map(move |pile| (offset + pile.low, chance * pile.weight))
        };
        sums = sums.iter().flat_map(added).collect();
        sums.sort_by(|a, b| a.0.total_cmp(&b.0));
        sums.dedup_by(|next, kept| {
            let is_same = next.0 - kept.0 <= next.0 * 1e-12;
            kept.1 += if is_same { next.1 } else { 0.0 };
            is_same
        });
        sums.retain(|&(_, chance)| chance > NEGLIGIBLE * 1e-4);
    }
    sums
}
