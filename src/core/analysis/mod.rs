//! The questions that people bring to a schedule.

pub mod deadline;
pub mod difference;
pub mod findings;
pub mod layers;
pub mod odds;
pub mod outage;
pub mod solve;

/// The first whole number in `low..=high` for which `holds`, given that it holds for all after it.
pub(crate) fn first_where(
    mut low: u64,
    high: u64,
    mut holds: impl FnMut(u64) -> bool,
) -> Option<u64> {
    if low > high || !holds(high) {
        return None;
    }
    let mut high = high;
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(high)
}
