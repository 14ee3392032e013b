use backoff_planner::internals::report::chart::{Axis, Drawing, Frame, Scale, Unit};
use backoff_planner::internals::report::schedule::chart;
use proptest::prelude::*;

use crate::support::{any_policy_link, plan, seeded};

fn labels(unit: Unit, log: bool, values: &[f64]) -> Vec<String> {
    let scale = Scale::fitting(
        &Axis {
            log,
            ..Axis::linear("", unit)
        },
        values,
    );
    scale.ticks().into_iter().map(|tick| tick.label).collect()
}

#[test]
fn ticks_are_round_in_readable_units() {
    assert_eq!(
        labels(Unit::Duration, false, &[0.7]),
        ["0 ms", "200 ms", "400 ms", "600 ms"]
    );
    assert_eq!(
        labels(Unit::Duration, false, &[1023.0]),
        ["0 min", "5 min", "10 min", "15 min"]
    );
    assert_eq!(
        labels(Unit::Duration, true, &[1.0, 5000.0]),
        ["1 s", "10 s", "1 min", "10 min", "1 h"]
    );
    assert_eq!(labels(Unit::Ordinal, false, &[3.0]), ["1", "2", "3"]);
    assert_eq!(
        labels(Unit::Chance, false, &[0.3]),
        ["0%", "25%", "50%", "75%", "100%"]
    );
}

#[test]
fn a_long_schedule_is_thinned_but_keeps_both_ends() {
    let plan = plan("retries=10000&jitter=full");
    let chart = chart(&plan.policy, &plan.schedule);
    let stops = chart.stops();
    assert_eq!((stops.len(), stops[0], stops[59]), (60, 1.0, 10_000.0));
    assert_eq!(
        chart.readout(2.0),
        "Retry 2 · Wait: 0 s to 2 s, mean 1 s · Total wait: 0 s to 3 s, mean 1.5 s"
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_schedule_can_be_drawn(link in any_policy_link(150)) {
        let plan = plan(&link);
        let drawing = Drawing::of(&chart(&plan.policy, &plan.schedule), Frame::SQUARE);
        for scale in [drawing.x, drawing.y] {
            let ticks = scale.ticks();
            prop_assert!((1..=12).contains(&ticks.len()), "{ticks:?}");
            prop_assert!(ticks.iter().all(|tick| (0.0..=1.0).contains(&tick.at)));
            prop_assert!(ticks.windows(2).all(|pair| pair[0].label != pair[1].label));
        }
    }
}
