//! What a client can do about a quota, best first.

use super::{Tallies, headings, heeds_retry_after, is_over_quota, verdict};
use crate::core::analysis::change::tidied_up;
use crate::core::fleet::quota::Quota;
use crate::core::float::{significant, snap};
use crate::core::forms::fleet::Model;
use crate::core::policy::Jitter;
use crate::core::report::fleet::variants::{AS_IT_IS, Base, Change};
use crate::core::report::{Block, Progress, Tone};
use crate::core::text::readable::{counted, duration, plain, typed_duration};

const RULE: &str = "Best first: by fewest jobs that give up, then by most jobs done (98% of what is possible counts as all), then by fewest wasted calls";
const NEARLY_ALL: f64 = 0.98;

struct Row {
    name: String,
    change: Change,
    tallies: Tallies,
    tone: Tone,
}

pub fn report(base: Base, quota: &Quota, progress: &mut Progress) -> Vec<Block> {
    let changes = changes(base, quota);
    progress.expect(changes.len() * base.case.runs as usize);
    let run = |(name, change): (String, Change)| {
        let (case, inputs) = (base.after(&change)?, base.inputs.with(base.edits(&change)));
        let after = Base {
            case: &case,
            inputs: &inputs,
        };
        let Model::Quota(changed) = &case.model else {
            return None;
        };
        let tallies = (name == AS_IT_IS || **changed != *quota)
            .then(|| Tallies::of(after, changed, progress))??;
        Some(Row {
            tone: verdict(after, changed, &tallies).0,
            name,
            change,
            tallies,
        })
    };
    let mut rows: Vec<Row> = changes.into_iter().filter_map(run).collect();
    let most = NEARLY_ALL * quota.allowed().min(quota.demand());
    let standing = |Row { tallies, .. }: &Row| {
        [
            significant(tallies.gave_up(), 2),
            -significant(tallies.throughput().min(most) * quota.window, 3),
            significant(tallies.wasted(), 2),
        ]
    };
    // The sort is stable, so a remedy that only ties with the case as it is comes after it.
    rows.sort_by(|a, b| {
        standing(a)
            .partial_cmp(&standing(b))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let Some(best) = rows.first() else {
        return Vec::new();
    };

    let outcome = best.tallies.outcome(base);
    let is_remedy = best.name != AS_IT_IS;
    let headline = if is_remedy {
        format!("{} does best.", best.name)
    } else {
        "No remedy does better.".into()
    };
    let limit = if is_over_quota(quota) {
        " No remedy can get more done than the quota allows."
    } else {
        ""
    };
    let mut blocks = vec![Block::answer(
        best.tone,
        headline,
        format!("{outcome}.{limit}"),
    )];
    blocks.extend(is_remedy.then(|| base.offer(&best.name, &best.change, &format!("{outcome}."))));
    let head = ["Case".into()].into_iter().chain(headings(base)).collect();
    let cells = rows.iter().map(|row| {
        [row.name.clone()]
            .into_iter()
            .chain(row.tallies.cells(base))
            .collect()
    });
    blocks.extend(base.choices(
        RULE,
        [head].into_iter().chain(cells).collect(),
        rows.iter().map(|row| &row.change),
    ));
    blocks
}

fn changes(base: Base, quota: &Quota) -> Vec<(String, Change)> {
    let each = quota.calls / f64::from(quota.workers);
    // Within a fixed window a worker makes whole calls, so a part of one would be rounded up now and then.
    let pace = tidied_up(
        quota.window
            / if quota.is_bucket || each < 1.0 {
                each
            } else {
                each.floor()
            },
    );
    let whole_quota = format!("{}/{}", plain(quota.calls), typed_duration(quota.window));
    let mut changes = vec![
        (AS_IT_IS.into(), Change::default()),
        (
            format!("Pacing each worker to one call every {}", duration(pace)),
            Change::of_fleet("pace", &typed_duration(pace)),
        ),
        (
            format!(
                "A shared limiter of {}",
                base.case.period.rate(quota.allowed(), 9, "calls")
            ),
            Change::of_fleet("shared_limit", &whole_quota),
        ),
    ];
    let heeds = heeds_retry_after(base, quota);
    changes.extend((quota.sends_retry_after && !heeds).then(|| {
        (
            "Obeying Retry-After".into(),
            Change::of_fleet("obeys", "yes"),
        )
    }));
    if quota.policy.jitter != Jitter::FULL && quota.policy.counts(1) {
        // A generic policy would otherwise start to obey.
        let change = base
            .jittered("full", Jitter::FULL)
            .and("obeys", if heeds { "yes" } else { "no" });
        changes.push(("Full jitter".into(), change));
    }
    let fewer = (snap(quota.allowed() * quota.call_time) as u32).max(1);
    changes.extend((fewer < quota.workers).then(|| {
        (
            format!("Only {}", counted(fewer, "worker", "workers")),
            Change::of_fleet("clients", &fewer.to_string()),
        )
    }));
    changes
}
