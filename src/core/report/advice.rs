//! Advice with a button. It is offered only if the goal is met once its edits are made.

use super::{Answer, Block};
use crate::core::analysis::change::Change;
use crate::core::analysis::{deadline, findings, outage, overrun};
use crate::core::forms::generic::TIMEOUT_KEY;
use crate::core::forms::{self, Edit, Inputs, Reading, change, questions};
use crate::core::policy::Policy;
use crate::core::text::readable::{self, duration, plain};

const OUT_OF_REACH: &str =
    "The library has no option for just that, so this switches to a generic copy of the policy.";

const CALLERS_TIMEOUT: &str = "That timeout is set in your own code, not in the library’s options.";

/// `gain` completes "With 20 retries, …".
pub(super) fn offer(
    inputs: &Inputs,
    changes: &[Change],
    gain: &str,
    is_met: &dyn Fn(&Policy) -> bool,
) -> Option<Block> {
    let typed = change::typed(inputs, changes).filter(|typed| !typed.edits.is_empty())?;
    let after = change::read(&inputs.with(typed.edits.clone())).filter(is_met)?;
    let settings: Vec<String> = changes.iter().map(|&change| setting(change)).collect();
    let settings = settings.join(" and ");
    let mut sentences = side_effects(inputs, &after);
    let is_own_timeout = |edit: &Edit| matches!(edit, Edit::Set(key, _) if key == TIMEOUT_KEY);
    let is_callers = forms::policy::picked(inputs).is_some()
        && !typed.leaves_library
        && typed.edits.iter().any(is_own_timeout);
    sentences.extend(is_callers.then(|| CALLERS_TIMEOUT.into()));
    sentences.extend(typed.leaves_library.then(|| OUT_OF_REACH.into()));
    let answer = Answer {
        headline: format!("With {settings}, {gain}."),
        detail: sentences.join(" "),
    };
    let label = label(&settings, typed.leaves_library);
    Some(Block::Offer(answer, label, typed.edits))
}

/// A button for each finding whose advice the form can follow, with what else it would change.
pub fn for_findings(policy: &Policy, inputs: &Inputs) -> Vec<Block> {
    let deadline = deadline_of(inputs);
    let mut blocks = Vec::new();
    let warnings = Reading::of(inputs, forms::policy::read).warnings;
    for change in findings::with_warnings(findings::of(policy, deadline), &warnings)
        .into_iter()
        .filter_map(|finding| finding.remedy())
    {
        let Some(typed) = change::typed(inputs, &[change]) else {
            continue;
        };
        let after = change::read(&inputs.with(typed.edits.clone()));
        let button = Block::Action(label(&setting(change), typed.leaves_library), typed.edits);
        if !blocks.contains(&button) {
            let effects = after.map_or(Vec::new(), |after| side_effects(inputs, &after));
            blocks.push(button);
            blocks.extend((!effects.is_empty()).then(|| Block::note(effects.join(" "))));
        }
    }
    blocks
}

/// Whether the page's own form can make these changes, rather than a generic copy of a library.
pub(super) fn is_in_reach(inputs: &Inputs, changes: &[Change]) -> bool {
    change::typed(inputs, changes).is_some_and(|typed| !typed.leaves_library)
}

fn deadline_of(inputs: &Inputs) -> Option<f64> {
    Reading::of(inputs, questions::read_deadline)
        .value
        .flatten()
}

/// What the page's policy meets now, and would not meet as `after`.
pub(super) fn side_effects(inputs: &Inputs, after: &Policy) -> Vec<String> {
    let Some(before) = change::read(inputs) else {
        return Vec::new();
    };
    let is_lost = |is_met: &dyn Fn(&Policy) -> bool| !is_met(after) && is_met(&before);
    let limit = deadline_of(inputs);
    let late = limit.filter(|&limit| {
        is_lost(&|policy| deadline::fits_as_counted(policy, limit))
            || is_lost(&|policy| deadline::is_met(policy, limit))
            || is_lost(&|policy| overrun::is_sure_to_fit(policy, limit))
    });
    let down = Reading::of(inputs, questions::read_outage).value.flatten();
    let gives_up = down
        .filter(|down| is_lost(&|policy| outage::is_met(policy, down.seconds, down.wanted_chance)));
    let sentences = [
        late.map(|limit| format!("fit the deadline of {}", duration(limit))),
        gives_up.map(|down| format!("outlast the outage of {}", duration(down.seconds))),
    ];
    let sentences = sentences.into_iter().flatten();
    sentences
        .map(|lost| format!("But it then does not {lost}."))
        .collect()
}

fn label(settings: &str, leaves_library: bool) -> String {
    let how = if leaves_library {
        ", as a generic policy"
    } else {
        ""
    };
    format!("Apply {settings}{how}")
}

fn setting(change: Change) -> String {
    match change {
        Change::Retries(retries) => readable::retries(retries),
        Change::Timeout(seconds) => format!("an attempt timeout of {}", duration(seconds)),
        Change::WholeTimeout(seconds) => format!(
            "a timeout of {} around each whole attempt",
            duration(seconds)
        ),
        Change::TimeLimit(seconds) => format!("a time limit of {}", duration(seconds)),
        Change::LimitRule(_) => "a rule to give up before the time limit".into(),
        Change::FirstDelay(seconds) => format!("a first delay of {}", duration(seconds)),
        Change::Cap(seconds) => format!("a cap of {}", duration(seconds)),
        Change::JitterDownwards(low) => format!("jitter from {} to 1", plain(low)),
        Change::ObeyRetryAfter => "a rule to obey the Retry-After".into(),
    }
}
