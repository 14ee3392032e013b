//! A policy's findings: its slips, its library's warnings and its risks.

use super::loading::Loaded;
use super::slips;
use crate::core::analysis::findings::{self, Severity, risks};
use crate::core::code::Language;
use crate::core::import::code::{Entry, LOOP};
use crate::core::report::review::Remark;

pub(super) fn remarks(entry: &Entry, loaded: &Loaded, language: Option<Language>) -> Vec<Remark> {
    let mut remarks: Vec<Remark> = entry
        .slips
        .iter()
        .map(|slip| slips::remark(slip, language))
        .collect();
    let mut general = findings::with_warnings(
        findings::of(&loaded.plan.policy, None),
        &loaded.reading.warnings,
    );
    // These guess at how the code holds its numbers, which stepping has seen for itself.
    general.retain(|finding| match finding.id {
        "integer_overflow" | "float_overflow" => finding.retry.is_none(),
        "timer_overflow" => finding.retry.is_none() || language == Some(Language::JavaScript),
        _ => true,
    });
    remarks.extend(general.into_iter().map(|finding| Remark {
        severity: finding.severity,
        fix: finding.advice.map(|(_, advice)| advice).unwrap_or_default(),
        what: finding.what,
    }));
    remarks.extend(risks::of(&loaded.plan).into_iter().filter(|risk| risk.id != risks::LAST_SLEEP || entry.kind != LOOP).map(|risk| match entry.timeout_line {
        Some(line) if risk.id == risks::NO_ATTEMPT_TIMEOUT => Remark {
            severity: Severity::Info,
            what: format!("Line {line} seems to set a timeout, but it is unclear what that covers, so it is left out of this policy."),
            fix: "Type it as the attempt timeout to check a deadline.".into(),
        },
        _ => Remark { severity: risk.severity, what: risk.what, fix: risk.fix.into() },
    }));
    remarks.sort_by_key(|remark| remark.severity);
    remarks
}
