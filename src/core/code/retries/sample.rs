//! Runs a loop again with its draws held at each end, for a policy to be fitted to.

use super::Act;
use crate::core::code::Doubt;
use crate::core::code::fit::{Fit, Samples, fit};
use crate::core::code::machine::{Draw, Machine, Plan};
use crate::core::code::number::Mark;
use crate::core::code::trace::{Ending, Trace};
use crate::core::text::readable::duration_range;

/// Fits a policy to the waits that `series` takes from a run. If an overflow breaks an endless
/// run's pattern, the fit is of the waits before it, and its line and retry come with it.
pub fn sample<'p>(
    machine: &mut Machine<'p>,
    plan: &Plan,
    whole: &Trace,
    act: Act<'_, 'p>,
    series: &dyn Fn(&Trace) -> Vec<f64>,
) -> Result<(Fit, Option<(u32, u32)>), Doubt> {
    let line = whole.sleeps().next().map_or(1, |sleep| sleep.line);
    let draws = whole
        .sleeps()
        .fold(0, |draws, sleep| draws | sleep.length.draws);
    if whole
        .sleeps()
        .any(|sleep| sleep.length.draws.count_ones() > 1)
    {
        return Err(Doubt::Unclear(line, "This wait is made of several random draws, or of one from before the loop, which this page cannot model.".into()));
    }
    let inside = series(whole);
    let branches_on_draw = whole.comparisons.values().any(|one| one.is_drawn);
    let rounds = (whole.ending == Ending::Open).then_some(whole.rounds);
    let mut at = |draw: Draw| {
        let run = (draws != 0 || branches_on_draw).then(|| {
            machine.run(
                Plan {
                    draw,
                    rounds,
                    ..plan.clone()
                },
                act,
            )
        });
        // A draw that picks another call to make, as of a replica, is no jitter.
        let is_same_way = |run: &Trace| draws != 0 || run.answers() == whole.answers();
        run.filter(is_same_way)
            .map_or_else(|| inside.clone(), |run| series(&run))
    };
    let mut samples = Samples {
        bottom: at(Draw::At(0.0)),
        top: at(Draw::At(Draw::TOP)),
        alternating: at(Draw::Alternating),
        inside: inside.clone(),
        is_complete: whole.ending != Ending::Open,
    };
    let overflowed = whole
        .sleeps()
        .position(|sleep| sleep.length.has(Mark::Overflowed));
    let first_drop = |waits: &Vec<f64>| {
        (overflowed?.saturating_sub(1).max(1)..waits.len())
            .find(|&index| waits[index] < waits[index - 1])
    };
    let drop = [&samples.inside, &samples.top]
        .into_iter()
        .filter_map(first_drop)
        .min();
    if let Some(drop) = drop.filter(|_| !samples.is_complete) {
        for waits in [
            &mut samples.bottom,
            &mut samples.inside,
            &mut samples.top,
            &mut samples.alternating,
        ] {
            waits.truncate(drop);
        }
    }
    let shown = shown(&samples);
    let fit = fit(samples).ok_or_else(|| {
        Doubt::Unclear(
            line,
            format!("Its waits start {shown}, and follow no rule that this page can model."),
        )
    })?;
    // An overflow that comes after centuries of waiting is none to speak of.
    let is_in_reach = |&drop: &usize| inside[..drop].iter().sum::<f64>() < 10.0 * 365.0 * 86_400.0;
    Ok((
        fit,
        drop.filter(is_in_reach).map(|drop| (line, drop as u32 + 1)),
    ))
}

pub(super) fn shown(samples: &Samples) -> String {
    let range = |(&a, &b): (&f64, &f64)| duration_range(a.min(b), a.max(b));
    samples
        .bottom
        .iter()
        .zip(&samples.top)
        .take(3)
        .map(range)
        .collect::<Vec<_>>()
        .join(", ")
}
