//! A job's `sidekiq_options` and its `sidekiq_retry_in`, and the defaults for all jobs.

use super::ancestry::Classes;
use super::*;
use crate::core::catalog::curves::listed;
use crate::core::catalog::usage::prelude::*;
use crate::core::code::tree::Span;
use crate::core::code::{Delays, Number, Sighting};
use crate::core::float::snap;
use crate::core::text::readable::plain;

pub static USAGES: [Usage; 1] = [Usage {
    language: Code::Ruby,
    read,
}];

const OPTIONS: &str = "sidekiq_options";
const DEFAULTS: [&str; 2] = ["default_job_options", "default_worker_options"];
const DEFAULT_COUNT: &str = "max_retries";
/// The most waits that are listed for a `sidekiq_retry_in`.
const MOST_LISTED: u32 = 150;

fn read(call: &Rc<Outside>, r: &mut Reader) -> Option<()> {
    let is_default = call.is_one_of(&DEFAULTS) || is_default_count(call, r);
    let mut settings = if is_default {
        Vec::new()
    } else {
        settings_of_job(call, r)?
    };
    let block = settings
        .extract_if(.., |call| call.is_one_of(&[RETRY_IN.name]))
        .last();
    let is_own =
        |own: &Rc<Outside>| Arguments::with_hash(own).has_any(&[RETRY.name, RETRY_FOR.name]);
    let sets_policy = block.is_some() || settings.iter().chain([call]).any(is_own);
    let has_own_count = settings
        .iter()
        .any(|own| Arguments::with_hash(own).has(RETRY.name));
    let defaults = r.calls_where(|one| one.call.is_one_of(&DEFAULTS) && is_own(&one.call));
    let defaults = if has_own_count {
        None
    } else {
        only(&defaults, r)
    };
    (sets_policy || call.is_one_of(&[DEFAULT_COUNT]) && defaults.is_none()).then_some(())?;

    let merged = |earlier, call| Arguments::with_hash(call).over(earlier);
    let mut arguments = defaults
        .iter()
        .chain(&settings)
        .fold(Arguments::default(), merged);
    let mut count = arguments.take(RETRY.name);
    if matches!(count, None | Some(Passed::Bool(true))) {
        let counts = r.calls_where(|one| is_default_count(&one.call, r));
        let setter = only(&counts, r);
        count = setter
            .and_then(|setter| setter.positional().next().cloned())
            .or(count);
    }
    if is_default {
        r.remark("This is for the jobs that set nothing of their own.");
    }
    point_out_overrides(r);

    match &count {
        Some(Passed::Nothing) => r.choose(&RETRY, false),
        Some(count) => r.set(&RETRY, count),
        None => r.remark("It sets no count, so this assumes Sidekiq’s default of 25."),
    }
    if let Some(block) = block {
        let count = count
            .as_ref()
            .and_then(Passed::number)
            .map_or(25, |count| count.value as u32);
        let count =
            Some(count).filter(|&count| count <= MOST_LISTED && !arguments.has(RETRY_FOR.name));
        read_retry_in(block.positional().last()?, count, r);
    }
    r.set_from(&mut arguments, RETRY_FOR.name, &RETRY_FOR);
    r.close(arguments, &["retry_queue", "lock_timeout"]);
    Some(())
}

/// The calls that set a job's options and waits, from the first to run.
fn settings_of_job(call: &Rc<Outside>, r: &mut Reader) -> Option<Vec<Rc<Outside>>> {
    let is_setting = |one: &Sighting| one.call.is_one_of(&[OPTIONS, RETRY_IN.name]);
    let is_inclusion = call.is_one_of(&["include", "prepend"]);
    (is_setting(r.sighting()) || is_inclusion && r.survey.lower_case.contains("sidekiq_"))
        .then_some(())?;
    let all = r.calls_where(is_setting);
    let classes = Classes::of(&r.survey.declarations);
    let Some(job) = classes.around(call.span) else {
        let mut loose = all;
        loose.retain(|one| classes.around(one.span).is_none());
        loose.iter().for_each(|one| r.claim(one));
        return Some(loose);
    };
    // Its settings are read with each job that includes it.
    (!classes.is_included(job.1)).then_some(())?;
    let ancestry = classes.ancestry(job);
    if ancestry.is_unclear {
        r.decline("Which of the classes in the paste it inherits from cannot be determined.");
    }
    if let Some(parent) = ancestry.missing {
        r.remark(format!(
            "{parent} is not in the paste. This assumes that it sets nothing about retries."
        ));
    }
    let is_of_job = |call: &Outside| {
        job.0.contains(call.span)
            && classes
                .around(call.span)
                .is_some_and(|(span, _)| span == job.0)
    };
    for own in r.calls_where(|one| {
        (is_setting(one) || one.call.is_one_of(&["include", "prepend"])) && is_of_job(&one.call)
    }) {
        r.claim(&own);
    }
    let within = |statement| {
        all.iter()
            .filter(move |one| Span::contains(statement, one.span))
    };
    let settings: Vec<_> = ancestry
        .statements
        .into_iter()
        .flat_map(within)
        .cloned()
        .collect();
    for inherited in settings.iter().filter(|one| !is_of_job(one)) {
        r.release(inherited);
    }
    Some(settings)
}

/// `config[:max_retries] = 5`, by any of the names that Sidekiq's settings have had.
fn is_default_count(call: &Rc<Outside>, r: &Reader) -> bool {
    let is_in_configure = |one: &Sighting| {
        one.call.is_one_of(&["configure_server"]) && one.call.span.contains(call.span)
    };
    call.is_one_of(&[DEFAULT_COUNT])
        && (call.chain().any(|link| link.is_one_of(&["Sidekiq"]))
            || r.survey.lower_case.contains("sidekiq.configure_server")
                && !r.calls_where(is_in_configure).is_empty())
}

/// The statement that sets a default, which keeps a reading of its own.
fn only(setters: &[Rc<Outside>], r: &mut Reader) -> Option<Rc<Outside>> {
    let first = setters.first()?;
    if setters
        .iter()
        .any(|one| one.span != first.span || one.conditions() > 0)
    {
        r.decline(format!(
            "{} is set more than once, or only under a condition.",
            first.name
        ));
    }
    if !Rc::ptr_eq(first, &r.sighting().call) {
        r.release(first);
    }
    Some(first.clone())
}

fn point_out_overrides(r: &mut Reader) {
    let owner = &r.sighting().owner;
    let overrides = r.calls_where(|one| {
        let is_of_job = || match one.call.on.as_ref().and_then(Passed::outside) {
            Some(job) => owner.contains(&job.name.to_string()),
            None => owner.last().is_some_and(|job| {
                one.owner.contains(job) || r.mentions(&Passed::Outside(one.call.clone()), &[job])
            }),
        };
        one.call.is_one_of(&["set"])
            && one.call.has_any(&[RETRY.name, RETRY_FOR.name])
            && is_of_job()
    });
    if let Some(set) = overrides.first() {
        r.remark(format!(
            "Line {} overrides this with set, for the job that it enqueues.",
            set.span.line
        ));
    }
}

/// Sidekiq adds its own jitter to what the block gives, so the waits go into an option.
fn read_retry_in(block: &Passed, count: Option<u32>, r: &mut Reader) {
    let arguments = |retry: u32| vec![Some(Number::whole((retry - 1).into()).into()), None, None];
    let Delays { policy, lines } = match r.survey.delays(block, &arguments, 1.0, count) {
        Ok(delays) => delays,
        Err(doubt) => return r.doubt(doubt),
    };
    r.mark(lines);
    if looks_at_error(block) {
        r.remark("These waits are for the errors for which sidekiq_retry_in gives seconds of its own. Any other has Sidekiq’s waits, or is not retried.");
    }
    if policy.jitter != Jitter::NONE {
        return r.decline("sidekiq_retry_in draws a random wait, and Sidekiq adds another. The page cannot show their sum.");
    }
    let wanted = count.unwrap_or(MOST_LISTED);
    let waits = listed(
        policy
            .waits()
            .take(wanted as usize)
            .map(|wait| snap(wait.max()).floor()),
    );
    if policy.retries.is_some_and(|given| given < wanted) || waits.contains(&0.0) {
        return r.decline("For some retries sidekiq_retry_in gives no wait of 1 s or more, and Sidekiq falls back on its own.");
    }
    if count.is_none() && waits.len() == MOST_LISTED as usize {
        return r.decline(
            "The waits of sidekiq_retry_in keep changing for longer than the page can list.",
        );
    }
    r.choose(
        &RETRY_IN,
        waits.into_iter().map(plain).collect::<Vec<_>>().join(", "),
    );
}

fn looks_at_error(block: &Passed) -> bool {
    let Passed::Function(closure) = block else {
        return false;
    };
    let error = closure
        .function
        .parameters
        .get(1)
        .and_then(|error| error.pattern.last_name());
    closure
        .function
        .body
        .names()
        .any(|name| Some(name) == error)
}
