//! The mean of decorrelated jitter, against arithmetic and against a plain simulation.

use rand::{Rng, SeedableRng};

use crate::support::{assert_all_near, assert_near, longest_waits, plan};

fn means(link: &str) -> Vec<f64> {
    let rows = plan(&format!("jitter=decorrelated&{link}")).schedule.rows;
    rows.iter().map(|row| row.wait.mean).collect()
}

#[test]
fn the_longest_path_triples() {
    let plan = plan("jitter=decorrelated&factor=9&retries=5");
    assert_eq!(longest_waits(&plan), [3.0, 9.0, 27.0, 60.0, 60.0]);
    assert!(
        plan.schedule
            .rows
            .iter()
            .all(|row| row.delay == row.wait.max && row.wait.min == 1.0)
    );
}

#[test]
fn means_are_exact_where_arithmetic_gives_them() {
    assert_all_near(&means("cap=&retries=4"), &[2.0, 3.5, 5.75, 9.125]);
    assert_all_near(&means("retries=4&immediate=yes"), &[0.0, 2.0, 3.5, 5.75]);
    assert_all_near(&means("first=0&retries=2"), &[0.0, 0.0]);
    assert_all_near(&means("first=5&cap=2&retries=2"), &[2.0, 2.0]);
    // Half of 1..3 has a mean of 1.5, and half is the cap.
    assert_all_near(&means("cap=2&retries=1"), &[1.75]);
}

#[test]
fn long_run_means_match_a_chain_of_20000_cells() {
    for (link, mean, share_at_cap) in [
        ("first=1&cap=30", 18.58, 0.3811),
        ("first=1&cap=60", 33.73, 0.3389),
        ("first=0.1&cap=20", 9.76, 0.2892),
    ] {
        let rows = plan(&format!("{link}&jitter=decorrelated&retries=10000"))
            .schedule
            .rows;
        assert_near(rows[9999].wait.mean, mean, 6e-4);
        assert_near(rows[9999].share_at_cap.unwrap(), share_at_cap, 3e-4);
    }
}

#[test]
fn every_mean_on_the_way_matches_a_simulation() {
    const PATHS: u32 = 1_000_000;
    for (first, cap, floor) in [
        (1.0, 1.2, 0.0),
        (1.0, 4.0, 0.0),
        (1.0, 60.0, 0.0),
        (0.001, 100.0, 0.0),
        (1.0, 60.0, 20.0),
        (1.0, f64::INFINITY, 5.0),
    ] {
        let retries = if cap.is_finite() { 40 } else { 8 };
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let mut moments = vec![(0.0, 0.0); retries];
        for _ in 0..PATHS {
            let mut wait: f64 = first;
            for (sum, squares) in &mut moments {
                wait = cap.min(first + random.random::<f64>() * (3.0 * wait - first));
                *sum += wait.max(floor);
                *squares += wait.max(floor).powi(2);
            }
        }
        let link = format!("first={first}&cap={cap}&retry_after={floor}&retries={retries}");
        for (mean, (sum, squares)) in means(&link).into_iter().zip(moments) {
            let paths = f64::from(PATHS);
            let error = ((squares / paths - (sum / paths).powi(2)).max(0.0) / paths).sqrt();
            assert!(
                (mean - sum / paths).abs() <= 4.0 * error + 1e-4 * mean,
                "{link}: {mean} against {}",
                sum / paths
            );
        }
    }
}
