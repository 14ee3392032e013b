//! A backoff, the wrappers around it, and the function or loop that takes its waits.

use super::*;
use crate::core::catalog::Spec;
use crate::core::catalog::usage::builders::values_of;
use crate::core::catalog::usage::golang::{DEADLINES, Package, major_version};
use crate::core::catalog::usage::prelude::*;
use crate::core::code::tree::{Kind, Node, Span};
use crate::core::policy::MAX_RETRIES;

pub static USAGES: &[Usage] = &[Usage {
    language: Code::Go,
    read,
}];

const BACKOFF: Package = Package {
    name: "backoff",
    paths: &[
        "github.com/cenkalti/backoff",
        "github.com/cenk/backoff",
        "gopkg.in/cenkalti/backoff",
    ],
};
const MAKERS: &[&str] = &[
    "NewExponentialBackOff",
    "ExponentialBackOff",
    "NewConstantBackOff",
    "ConstantBackOff",
    "WithMaxRetries",
    "WithContext",
];
const OPTIONS_SINCE_V5: &[&str] = &[
    "WithBackOff",
    "WithMaxTries",
    "WithMaxElapsedTime",
    "WithNotify",
];

/// What a backoff's wrappers and fields say of its ending.
#[derive(Default)]
struct Ending {
    retries: Option<u32>,
    is_timed: bool,
}

fn read(call: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    if &*call.name == "NextBackOff" {
        return in_own_loop(call, reader);
    }
    if !BACKOFF.has(call, reader) {
        return None;
    }
    let (values, major) = (values_of(call), major_version(call));
    let is_newer = major.is_some_and(|major| major >= 5);
    let options = Arguments::default().with_options(values.iter().skip(2));
    match &*call.name {
        "Retry" if is_newer || options.has_any(OPTIONS_SINCE_V5) => since_v5(call, reader),
        name if name.starts_with("Retry") && name != "RetryAfter" => {
            unwrap(values.get(1)?, false, reader);
            reader.decline_if_gives_up(values.first(), &["Permanent"]);
            reader.decline_if_sleeps("Its notify function", values.get(2).cloned());
            remark_on_lost_count(values.get(1)?, reader);
        }
        "NewTicker" | "NewTickerWithTimer" => {
            unwrap(values.first()?, is_newer, reader);
            reader.decline("It drives a ticker, and when the loop over that ends is not followed.");
        }
        name if !MAKERS.contains(&name) => return None,
        _ if is_used_elsewhere(call, reader) => return None,
        // With no Retry beside it, a bare call is a fragment that is there to be read.
        _ if reader.is_discarded(call)
            && !reader
                .calls_named(&["Retry", "RetryNotify", "RetryWithData"])
                .is_empty() =>
        {
            return None;
        }
        _ => {
            let ending = unwrap(&Passed::Outside(call.clone()), is_newer, reader);
            if is_newer {
                reader
                    .decline("From v5 the limits are options of Retry, which is not in the paste.");
            } else if !reader.places_calling("NextBackOff").is_empty() {
                reader.decline("It may give its waits to a loop that is not understood.");
            } else if ending.retries.is_none()
                && !reader.calls_named(&["WithMaxRetries"]).is_empty()
            {
                reader.decline(
                    "Whether the paste’s WithMaxRetries applies to it cannot be determined.",
                );
            } else if ending.retries.is_none() {
                reader.remark("The code that uses this backoff may add a count of its own.");
            }
        }
    }
    if major.is_some_and(|major| major < 4) {
        reader.remark(
            "This is read as v4. Earlier releases can start one more wait before MaxElapsedTime.",
        );
    }
    reader.leave_out_timeout(DEADLINES);
    Some(())
}

/// `WithMaxRetries` gives a new backoff, and leaves the one that it is given as it was.
fn remark_on_lost_count(backoff: &Passed, reader: &mut Reader) {
    let is_lost = |call: &Rc<Outside>| {
        backoff.outside().is_some_and(|own| call.involves(own)) && reader.is_discarded(call)
    };
    if let Some(lost) = reader
        .calls_named(&["WithMaxRetries"])
        .into_iter()
        .find(is_lost)
    {
        reader.remark(format!(
            "The result of WithMaxRetries on line {} is not used, so it limits nothing.",
            lost.span.line
        ));
    }
}

/// Whether it is put in a field that another function retries with. That use speaks for both.
fn is_used_elsewhere(made: &Outside, reader: &Reader) -> bool {
    let calls = reader.survey.sightings.iter().map(|one| &one.call);
    let users =
        calls.filter(|call| call.name.starts_with("With") || call.name.starts_with("Retry"));
    let given = users
        .filter(|call| BACKOFF.has(call, reader))
        .flat_map(|call| call.positional());
    let mut makers = given.filter_map(|backoff| maker_of_field(backoff, reader));
    makers.any(|maker| maker.contains(made.span))
}

/// Where the paste makes a backoff for the field or variable that this unknown value is read from.
fn maker_of_field(backoff: &Passed, reader: &Reader) -> Option<Span> {
    let name = backoff.outside().and(backoff.word())?;
    let is_maker = |value: &&Node| value.last_name().is_some_and(|own| MAKERS.contains(&own));
    let mut nodes = reader
        .survey
        .program
        .body
        .iter()
        .flat_map(Node::descendants);
    nodes.find_map(|node| match &node.kind {
        Kind::Assign(place, value) if place.last_name() == Some(name) => {
            Some(&**value).filter(is_maker).map(|maker| maker.span)
        }
        _ => None,
    })
}

fn since_v5(call: &Rc<Outside>, reader: &mut Reader) {
    reader.choose(&VERSION, major_version(call).unwrap_or(5));
    let mut options = Arguments::keywords_of(call).with_options(call.positional().skip(2));
    if let Some(backoff) = options.take("WithBackOff") {
        unwrap(&backoff, true, reader);
    }
    let mut options = options.without_prefix("With");
    reader.set_fields(&mut options, &[&MAX_ELAPSED_TIME]);
    reader.set_from(&mut options, "MaxTries", &WITH_MAX_TRIES);
    if !reader.calls_named(&["RetryAfter"]).is_empty() {
        reader.choose(&RETRY_AFTER, true);
    }
    reader.decline_if_gives_up(call.positional().nth(1), &["Permanent"]);
    reader.decline_if_sleeps("WithNotify", options.take("Notify"));
    reader.close_strictly(options, &[]);
}

fn in_own_loop(next: &Rc<Outside>, reader: &mut Reader) -> Option<()> {
    let backoff = next.on.as_ref()?;
    let made = BACKOFF.member(backoff, reader)?;
    let is_newer = major_version(&made).is_some_and(|major| major >= 5);
    let ending = unwrap(backoff, is_newer, reader);
    if is_newer {
        reader.choose(&MAX_ELAPSED_TIME, 0);
    }
    let Some(own) = reader.loop_around(next.span, &[("backoff.Stop", "0s")]) else {
        return Some(());
    };
    if let Some(retries) = own.retries.into_iter().chain(ending.retries).min() {
        reader.choose(&WITH_MAX_RETRIES, retries);
    }
    let can_stop = ending.is_timed || ending.retries.is_some();
    if !can_stop || reader.survey.program.text_of(own.span).contains(".Stop") {
        return Some(());
    }
    if !own
        .retries
        .is_some_and(|retries| ends_first(retries, reader))
    {
        reader.decline("The loop does not test for backoff.Stop, so once the backoff ends it may retry with no wait.");
    } else if ending.is_timed {
        reader.choose(&MAX_ELAPSED_TIME, 0);
        reader.remark("The loop does not test for backoff.Stop. If slow attempts take it past MaxElapsedTime, its other retries have no wait.");
    }
    Some(())
}

/// Whether a loop's own count ends it before the backoff's count or time does.
fn ends_first(retries: u32, reader: &mut Reader) -> bool {
    reader.policy_so_far().is_some_and(|policy| {
        let longest = || {
            policy
                .waits()
                .take(retries as usize)
                .map(|wait| wait.max())
                .sum::<f64>()
        };
        policy.retries == Some(retries)
            && retries <= MAX_RETRIES
            && policy
                .time_limit
                .is_none_or(|limit| longest() < limit.seconds)
    })
}

/// Goes in through the wrappers to the backoff itself.
fn unwrap(backoff: &Passed, is_newer: bool, reader: &mut Reader) -> Ending {
    let (mut inner, mut ending) = (Some(backoff.clone()), Ending::default());
    while let Some(made) = inner
        .as_ref()
        .and_then(|inner| BACKOFF.member(inner, reader))
    {
        reader.claim(&made);
        match (&*made.name, &values_of(&made)[..]) {
            ("WithContext", _) => {}
            ("WithMaxRetries", [_, count]) => {
                let count = reader
                    .number(count)
                    .map_or(u32::MAX, |count| count.value as u32);
                if count == 0 && major_version(&made).is_some_and(|major| major < 4) {
                    reader.decline("Before v4, some releases take a count of 0 for no limit.");
                }
                let fewest = ending.retries.map_or(count, |outer| outer.min(count));
                reader.choose(&WITH_MAX_RETRIES, fewest);
                ending.retries = Some(fewest);
            }
            ("NewExponentialBackOff" | "ExponentialBackOff", _) => {
                ending.is_timed = exponential(&made, is_newer, reader);
                return ending;
            }
            ("NewConstantBackOff" | "ConstantBackOff" | "ZeroBackOff", _) => {
                constant(&made, is_newer, reader);
                return ending;
            }
            _ => break,
        }
        inner = made.positional().next().cloned();
    }
    match inner.and_then(|unknown| maker_of_field(&unknown, reader)) {
        Some(maker) => reader.decline(format!(
            "Its backoff is made on line {}, and is not followed from there to here.",
            maker.line
        )),
        None => reader.cannot_see("backoff"),
    }
    ending
}

/// Gives whether it has a time limit.
fn exponential(made: &Rc<Outside>, is_newer: bool, reader: &mut Reader) -> bool {
    let all: [&Spec; 5] = [
        &INITIAL_INTERVAL,
        &MULTIPLIER,
        &MAX_INTERVAL,
        &RANDOMIZATION_FACTOR,
        &MAX_ELAPSED_TIME,
    ];
    let options = if is_newer { &all[..4] } else { &all[..] };
    let is_literal = &*made.name == "ExponentialBackOff";
    let mut is_timed = !is_newer && !is_literal;
    let (functions, fields) = if is_literal {
        (Arguments::default(), reader.struct_fields(made, options))
    } else {
        let functions = Arguments::default().with_options(made.positional());
        (
            functions.without_prefix("With"),
            reader.fields_of(made, options),
        )
    };
    let lacks_stop = is_literal && !fields.has("Stop");
    for mut settings in [functions, fields] {
        // A literal may spell out the package's own defaults.
        for option in options {
            let Some(value) = settings.take(option.name) else {
                continue;
            };
            if value.word() == Some(&format!("Default{}", option.name)) {
                reader.choose(option, option.default);
            } else {
                reader.set_in(option, &value, NANOSECOND);
            }
            if option.name == MAX_ELAPSED_TIME.name {
                is_timed = value.number().is_none_or(|limit| limit.value != 0.0);
            }
        }
        if settings
            .take("Stop")
            .is_some_and(|stop| stop.word() != Some("Stop"))
        {
            reader.decline("Its Stop field is not backoff.Stop, so it may never end.");
        }
        reader.close_strictly(
            settings,
            &["Clock", "ClockProvider", "Reset", "NextBackOff"],
        );
    }
    if is_timed && lacks_stop && major_version(made).is_none_or(|major| major == 4) {
        reader.decline(
            "It has no Stop field, so in v4 it goes on with no wait after MaxElapsedTime.",
        );
    }
    is_timed
}

fn constant(made: &Rc<Outside>, is_newer: bool, reader: &mut Reader) {
    let mut fields = Arguments::keywords_of(made);
    let interval = fields
        .take("Interval")
        .or(made.positional().next().cloned());
    for option in [&INITIAL_INTERVAL, &MAX_INTERVAL] {
        match &interval {
            Some(interval) => reader.set_in(option, interval, NANOSECOND),
            None => reader.choose(option, 0),
        }
    }
    reader.choose(&MULTIPLIER, 1);
    reader.choose(&RANDOMIZATION_FACTOR, 0);
    if !is_newer {
        reader.choose(&MAX_ELAPSED_TIME, 0);
    }
    reader.close(fields, &["NextBackOff"]);
}
