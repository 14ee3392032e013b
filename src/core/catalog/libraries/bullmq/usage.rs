//! A job's options, which Bull spells in the same way.

use super::*;
use crate::core::catalog::usage::javascript::prelude::*;
use crate::core::code::OBJECT;

pub static USAGES: [Usage; 1] = [in_javascript(read)];

const DEFAULTS: &str = "defaultJobOptions";
const QUEUES: &[&str] = &["Queue", "Bull", "bull"];
const TAKERS: [&str; 6] = [
    "add",
    "Queue",
    "Bull",
    "bull",
    "addBulk",
    "upsertJobScheduler",
];

fn read(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    let job = job(call, reader)?;
    let is_bull = is_bull(&job, reader);
    if is_bull == Some(true) {
        return None;
    }
    let (options, mut backoff) = read_job(&job, reader);
    if is_bull.is_none() {
        reader.remark("This assumes BullMQ. Bull takes the same options, but its exponential waits are 1, 3, 7 and 15 times delay.");
    }
    reader.set_defined(&mut backoff, &[&JITTER]);
    reader.close(backoff, &[]);
    // BullMQ has no timeout, and ignores Bull's.
    reader.close(options, &["delay", "timeout"]);
    Some(())
}

pub fn job(call: &Rc<Outside>, reader: &mut Reader) -> Option<Object> {
    let job = Object::with_any(&[ATTEMPTS.name, "backoff"], call, reader)?;
    let is_in_bulk = job.is_under(&["opts"]) && reader.has_word("addbulk");
    if !job.has_any(&[ATTEMPTS.name]) {
        let is_added =
            is_last_argument(&job) && job.is_given_to(&["add"]) && reader.has_word("queue");
        return (is_added || is_in_bulk).then_some(job);
    }
    let backoff = field(&job.value, "backoff");
    let is_typed = backoff.is_some_and(|backoff| field(&backoff, TYPE.name).is_some());
    let is_in_place = job.is_under(&[DEFAULTS])
        || job.has_any(&["removeOnComplete", "removeOnFail"])
        || is_last_argument(&job) && (job.has_any(&["backoff"]) || reader.has_word("queue"));
    let is_announced = job.taker.is_none()
        && reader.has_word("joboptions")
        && reader.has_word("bull")
        && reader
            .sighting()
            .owner
            .last()
            .is_some_and(|name| name.ends_with("Options"));
    (is_typed || is_in_place || is_in_bulk || is_announced).then_some(job)
}

/// A job's data comes before its options, and can have a field called `attempts` too.
fn is_last_argument(job: &Object) -> bool {
    let last = job
        .taker
        .as_ref()
        .and_then(|taker| taker.positional().skip(1).last());
    let is_job = |last: &Passed| matches!((last, &job.value), (Passed::Record(a), Passed::Record(b)) if Rc::ptr_eq(a, b));
    let is_data = job.taker.as_ref().is_some_and(|taker| {
        let arguments: Vec<&Passed> = taker.positional().collect();
        matches!(arguments[..], [Passed::Text(_), _])
    });
    job.is_given_to(&TAKERS) && last.is_some_and(is_job) && !is_data
}

/// `None` if the paste does not tell which of the two it is for.
pub fn is_bull(job: &Object, reader: &Reader) -> Option<bool> {
    let has_sibling = |key: &str| {
        job.parent
            .as_ref()
            .is_some_and(|(parent, _)| field(parent, key).is_some())
    };
    let imports_bull = reader.imports(&["bull", "@nestjs/bull"]);
    if reader.imports(&["bullmq", "@nestjs/bullmq"]) {
        (!imports_bull).then_some(false)
    } else if imports_bull || has_sibling("redis") || job.is_given_to(&["Bull"]) {
        Some(true)
    } else if has_sibling("connection") || reader.has_word("bullmq") {
        Some(false)
    } else {
        reader.has_word(" bull ").then_some(true)
    }
}

/// Reads what both libraries have, and gives what is left of the options and of the backoff.
pub fn read_job(job: &Object, reader: &mut Reader) -> (Arguments, Arguments) {
    let defaults = queue_defaults(job, reader);
    let layers: Vec<Passed> = defaults.into_iter().chain([job.value.clone()]).collect();
    let mut options = Arguments::of_layers(&layers);
    if !options.has(ATTEMPTS.name) && own_queue(job).is_none() {
        let attempts = reader.survey.asked_for(ATTEMPTS.name);
        reader.set(&ATTEMPTS, &attempts);
    }
    reader.set_defined(&mut options, &[&ATTEMPTS]);
    let mut backoff = Arguments::default();
    match options.take("backoff") {
        Some(delay @ Passed::Number(_)) => reader.set(&DELAY, &delay),
        None if layers.len() == 1 && !job.is_under(&[DEFAULTS]) => {
            reader.remark("This assumes that the queue’s defaultJobOptions has no backoff.");
        }
        None => {}
        given => {
            backoff = Arguments::of_object(given.as_ref());
            read_backoff(&mut backoff, reader);
        }
    }
    (options, backoff)
}

/// The call that made the queue to which a job is added.
fn own_queue(job: &Object) -> Option<&Rc<Outside>> {
    let mut receivers = job.taker.as_ref()?.chain().skip(1);
    receivers.find(|link| link.arguments.is_some() && link.is_one_of(QUEUES))
}

/// Those of the job's own queue. One that is injected has to be the only queue in the paste.
fn queue_defaults(job: &Object, reader: &mut Reader) -> Option<Passed> {
    let defaults_in = |call: &Rc<Outside>| call.positional().find_map(|own| field(own, DEFAULTS));
    let receivers = job.taker.iter().flat_map(|taker| taker.chain().skip(1));
    let own = receivers.filter_map(defaults_in).next();
    let is_complete = job.has_any(&[ATTEMPTS.name]) && job.has_any(&["backoff"]);
    if own.is_some() || own_queue(job).is_some() || is_complete || job.is_under(&[DEFAULTS]) {
        return own;
    }
    let mut holders =
        reader.calls_where(|one| &*one.call.name == OBJECT && defaults_in(&one.call).is_some());
    holders.dedup_by_key(|holder| holder.span);
    let holder = holders.first()?;
    let mut queues = reader.calls_where(|one| {
        one.call.is_one_of(QUEUES) || one.call.name.starts_with("registerQueue")
    });
    queues.dedup_by_key(|queue| queue.span);
    let is_several =
        |queue: &Rc<Outside>| !queue.is_one_of(QUEUES) && queue.positional().count() > 1;
    let is_shared = reader
        .calls_named(&["forRoot", "forRootAsync"])
        .iter()
        .any(|root| root.span.contains(holder.span));
    if holders.len() > 1 || !is_shared && (queues.len() > 1 || queues.iter().any(is_several)) {
        reader.decline("Which of the paste’s queues the job goes to, and so its defaultJobOptions, cannot be determined.");
    }
    reader.remark(format!(
        "This assumes that the job’s queue has the defaultJobOptions of the object on line {}.",
        holder.span.line
    ));
    defaults_in(holder)
}

fn read_backoff(backoff: &mut Arguments, reader: &mut Reader) {
    let kind = backoff.take(TYPE.name);
    match kind.as_ref().and_then(Passed::word) {
        _ if backoff.is_partial() => {}
        Some(kind @ ("fixed" | "exponential")) if backoff.has(DELAY.name) => reader.choose(&TYPE, kind),
        _ => reader.decline("Its backoff is not fixed or exponential with a delay, so the worker decides the waits."),
    }
    reader.set_defined(backoff, &[&DELAY]);
}
