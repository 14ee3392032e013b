//! The policies of the generic form that can be recommended.

use super::typed_round;
use crate::core::analysis::deadline;
use crate::core::analysis::recommend::{Needs, Shape, Space, Style, Waits};
use crate::core::forms::Edit;
use crate::core::forms::policy::{GENERIC, picking};
use crate::core::policy::{Curve, Jitter, LimitRule, Policy, RetryAfter};
use crate::core::text::readable::plain;

/// Each with its name in the form, and its share either way if it takes one.
const JITTERS: [(Jitter, &str, &str); 6] = [
    (Jitter::FULL, "full", ""),
    (Jitter::EQUAL, "equal", ""),
    (Jitter::plus_minus(0.2), "plus-minus", "20%"),
    (Jitter::plus_minus(0.1), "plus-minus", "10%"),
    (Jitter::plus_minus(0.05), "plus-minus", "5%"),
    (Jitter::NONE, "none", ""),
];
/// What else the form can hold of a policy, which a recommendation has no use for.
const UNUSED_KEYS: [&str; 7] = [
    "attempts",
    "growth",
    "immediate",
    "cap_at",
    "floor",
    "last_sleep",
    "time_limit",
];

pub struct GenericSpace {
    /// What the server asks for, and what the user's loop does with that.
    pub retry_after: Option<RetryAfter>,
}

impl Space for GenericSpace {
    type Settings = Vec<Edit>;

    fn styles(&self) -> Vec<Style> {
        vec![
            Style {
                has_first: true,
                has_factor: true,
                has_cap: true,
                has_count: true,
                jitter_fades: false,
                fewest_retries: 0
            };
            JITTERS.len()
        ]
    }

    fn with_waits(&self, shape: &Shape, most: u32) -> Option<Policy> {
        let policy = Policy::exponential(shape.first, shape.factor)
            .capped(shape.cap)
            .jittered(JITTERS[shape.style].0.clone());
        Some(Policy {
            retry_after: self.retry_after,
            ..policy.retrying(most)
        })
    }

    fn has_time_limit(&self) -> bool {
        true
    }

    fn proposals(
        &self,
        waits: &Waits,
        retries: u32,
        timeout: f64,
        needs: &Needs,
    ) -> Vec<(Policy, Vec<Edit>)> {
        let mut texts = vec![
            ("retries", retries.to_string()),
            ("timeout", typed_round(timeout)),
        ];
        let policy = match waits {
            Waits::Curve(shape) => {
                let (_, jitter, spread) = JITTERS[shape.style];
                texts.extend([
                    ("first", typed_round(shape.first)),
                    ("factor", plain(shape.factor)),
                    ("cap", shape.cap.map(typed_round).unwrap_or_default()),
                    ("jitter", jitter.into()),
                ]);
                texts.extend((!spread.is_empty()).then(|| ("spread", spread.into())));
                self.with_waits(shape, retries)
            }
            Waits::List(waits) => {
                let list: Vec<String> = waits.iter().copied().map(typed_round).collect();
                texts.extend([
                    ("growth", "list".into()),
                    ("waits", list.join(", ")),
                    ("cap", String::new()),
                    ("jitter", "none".into()),
                ]);
                Some(Policy {
                    retry_after: self.retry_after,
                    ..Policy::on(Curve::List(waits.clone())).retrying(retries)
                })
            }
        };
        let Some(mut policy) = policy.map(|policy| policy.timing_out(Some(timeout))) else {
            return Vec::new();
        };
        if let Some(limit) = needs
            .deadline
            .filter(|&limit| !deadline::is_met(&policy, limit))
        {
            texts.extend([
                ("time_limit", typed_round(limit)),
                ("on_time_limit", LimitRule::Interrupt.name().into()),
            ]);
            policy = policy.limited(Some(limit), LimitRule::Interrupt);
        }
        let resets = UNUSED_KEYS.into_iter().map(|key| Edit::Reset(key.into()));
        let sets = texts
            .into_iter()
            .map(|(key, text)| Edit::Set(key.into(), text));
        let edits = picking(GENERIC)
            .into_iter()
            .chain(resets)
            .chain(sets)
            .collect();
        vec![(policy, edits)]
    }
}
