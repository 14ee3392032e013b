//! Remedies for a stack: a change at one layer, and the same at all of them.

use super::variants::{Change, NO_RETRIES};
use crate::core::analysis::layers::most_attempts;
use crate::core::fleet::{GuardKind, Layer};
use crate::core::forms::layers::{DEADLINE_KEY, key, without_retries};
use crate::core::forms::{Edit, Inputs};
use crate::core::text::readable::percent;

/// Some may come to the same, or change nothing.
pub(super) fn of(inputs: &Inputs, layers: &[Layer]) -> Vec<(String, Change)> {
    let those = |is_so: &dyn Fn(usize, &Layer) -> bool| -> Vec<usize> {
        (0..layers.len())
            .filter(|&index| is_so(index, &layers[index]))
            .collect()
    };
    let retrying = those(&|_, layer| most_attempts(&layer.policy) > 1.0);
    let unguarded =
        those(&|index, layer| retrying.contains(&index) && layer.guard.kind == GuardKind::None);
    let can_leave = |caller: &Layer| caller.policy.bounds_attempts();
    let untold =
        those(&|index, layer| !layer.is_given_deadline && layers[..index].iter().any(can_leave));

    let no_retries = |index: usize| without_retries(inputs, index, &layers[index]);
    // This kind stops retries altogether while nothing succeeds.
    let budget = |index: usize| vec![Edit::set(&key(index, "guard"), "success-bucket")];
    let deadline = |index: usize| vec![Edit::set(&key(index, DEADLINE_KEY), "passed")];
    let name = |index: usize| &layers[index].name;
    let budget_name = |index: usize| {
        format!(
            "A {} budget, earned per success, at {}",
            percent(layers[index].guard.ratio),
            name(index)
        )
    };

    let mut remedies = Vec::new();
    let mut add = |name: String, edits: &dyn Fn(usize) -> Vec<Edit>, indices: &[usize]| {
        remedies.push((
            name,
            Change::of_edits(indices.iter().flat_map(|&index| edits(index)).collect()),
        ));
    };
    add(NO_RETRIES.into(), &no_retries, &retrying);
    for &index in &retrying {
        let others: Vec<usize> = retrying
            .iter()
            .copied()
            .filter(|&other| other != index)
            .collect();
        add(
            format!("Retries only at {}", name(index)),
            &no_retries,
            &others,
        );
    }
    for &index in &retrying {
        add(
            format!("No retries at {}", name(index)),
            &no_retries,
            &[index],
        );
    }
    for &index in &unguarded {
        add(budget_name(index), &budget, &[index]);
    }
    add(
        "A budget, earned per success, at each layer with no guard".into(),
        &budget,
        &unguarded,
    );
    for &index in untold
        .iter()
        .filter(|&&index| can_leave(&layers[index - 1]))
    {
        add(
            format!("The deadline passed down to {}", name(index)),
            &deadline,
            &[index],
        );
    }
    add(
        "The deadline passed all the way down".into(),
        &deadline,
        &untold,
    );
    remedies
}
