//! The spec of a Job, by itself or in a CronJob, as a manifest or in Terraform.

use super::*;
use crate::core::catalog::config::setting::{plain, plain_key};
use crate::core::catalog::config::{Draft, Format, Site, value_at};

pub static FORMATS: [Format; 1] = [Format {
    known_as: "Kubernetes",
    precedence: 14,
    recognised_by: Some(is_job_spec),
    shares_block: true,
    settings: &[plain(&BACKOFF_LIMIT), plain(&ACTIVE_DEADLINE)],
    keys_in_strings: "backofflimit",
    deadline: Some(&ACTIVE_DEADLINE),
    complete,
    ..Format::of(&LIBRARY)
}];

/// Operators have a `backoffLimit` too, and count it in ways of their own.
fn is_job_spec(site: &Site) -> bool {
    if site.node.get("backofflimit").is_none() {
        return false;
    }
    match (site.kind(), site.resource()) {
        (Some(kind), _) => matches!(kind, "Job" | "CronJob" | "ScaledJob"),
        (_, Some(resource)) => resource.starts_with("kubernetes") && resource.contains("job"),
        _ => {
            let key = site.key();
            let is_spelt_so = site
                .node
                .entries()
                .iter()
                .any(|entry| &*entry.key == BACKOFF_LIMIT.name);
            site.node.has_any("restartPolicy template.spec")
                || is_spelt_so && (matches!(&*key, "" | "spec") || key.contains("job"))
        }
    }
}

fn complete(site: &Site, mut draft: Draft) -> Result<Vec<Draft>, String> {
    let read = |path| value_at(site, Some(site.node), plain_key(path));
    let is_several = |count: Option<String>| count.is_some_and(|count| count != "1");
    if read("backoffLimitPerIndex")?.is_some() {
        return Err("With backoffLimitPerIndex each index has a count and waits of its own, which the page does not model.".into());
    }
    if is_several(read("parallelism")?) {
        return Err("Its pods run in parallel, and their failures count together against backoffLimit. The page does not model attempts that overlap.".into());
    }
    if is_several(read("completions")?) {
        draft.remark("The failures of all its completions count together.");
    }
    if site.node.get("podfailurepolicy").is_some() {
        draft.assume("This assumes that no rule of its podFailurePolicy matches.");
    }
    // The values of a Helm chart have it beside the limit.
    match read("template.spec.restartPolicy")?.or(read("restartPolicy")?) {
        Some(policy) => draft.set(&RESTART_POLICY, &policy),
        None => draft.assume("Its pod’s restartPolicy is not shown, and is taken to be Never. OnFailure has other waits."),
    }
    draft.attempt_timeout = read("template.spec.activeDeadlineSeconds")?;
    if draft.attempt_timeout.is_some() && draft.get(&RESTART_POLICY) == Some("OnFailure") {
        return Err("With OnFailure, the pod’s own activeDeadlineSeconds ends a run of restarts, and a new pod starts them again. The page does not model that.".into());
    }
    Ok(vec![draft])
}
