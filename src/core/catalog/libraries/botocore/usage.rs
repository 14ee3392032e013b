//! A `Config` with `retries`.

use super::*;
use crate::core::catalog::usage::prelude::*;
use crate::core::code::{Assignment, Target};

pub static USAGES: [Usage; 1] = [Usage {
    language: Code::Python,
    read,
}];

const MODE_VARIABLE: &str = "AWS_RETRY_MODE";

fn read(call: &Rc<Outside>, r: &mut Reader) -> Option<()> {
    call.is_one_of(&["Config", "AioConfig", "BotoConfig", "BotocoreConfig"])
        .then_some(())?;
    let retries = call
        .named("retries")
        .filter(|retries| !matches!(retries, Passed::Nothing))?;
    let mut retries = Arguments::of_object(Some(retries));
    let has_shape = [MODE.name, MAX_ATTEMPTS.name, TOTAL_MAX_ATTEMPTS.name]
        .iter()
        .any(|key| retries.has(key));
    r.starts_from(call, &["botocore", "boto3", "aiobotocore"])
        .unwrap_or(has_shape)
        .then_some(())?;

    if !retries.has(MODE.name) {
        match environment(MODE_VARIABLE, call, r) {
            Some(mode) => r.set(&MODE, &mode),
            None => r.remark("It sets no mode. That is standard from botocore 1.44, and legacy before, unless the environment says otherwise."),
        }
    }
    r.set_all(&mut retries, &[&MODE, &MAX_ATTEMPTS, &TOTAL_MAX_ATTEMPTS]);
    r.close(retries, &[]);
    if let Some(attempts) = environment(AWS_MAX_ATTEMPTS.name, call, r) {
        r.set(&AWS_MAX_ATTEMPTS, &attempts);
    }
    read_service(call, r);
    let mut arguments = Arguments::bound_to(call, &[]);
    r.set_timeouts(&mut arguments, &[&CONNECT_TIMEOUT, &READ_TIMEOUT]);
    r.close(arguments, &["retries"]);
    Some(())
}

/// What the paste sets an environment variable to. A client reads that when it is made.
fn environment(name: &str, config: &Rc<Outside>, r: &mut Reader) -> Option<Passed> {
    let setters = r.calls_where(|one| {
        let key = one.call.positional().next().and_then(Passed::word);
        one.call.is_one_of(&[name])
            || one.call.is_one_of(&["setdefault", "setenv"]) && key == Some(name)
    });
    let clients = r.holders(config, &["config"]);
    let is_sure = |setter: &&Rc<Outside>| {
        setter.conditions() <= config.conditions()
            && setters.iter().all(|other| other.span == setter.span)
            && clients
                .iter()
                .all(|client| client.span.start > setter.span.start)
    };
    if let Some(setter) = setters.first().filter(is_sure) {
        r.claim(setter);
        return setter.positional().last().cloned();
    }
    let is_own = |one: &Assignment| one.name == name && !matches!(one.target, Target::Variable);
    if !setters.is_empty() || r.survey.assignments.iter().any(is_own) {
        r.decline(format!(
            "The paste sets {name}, and what it is when the client is made cannot be determined."
        ));
    }
    None
}

fn read_service(config: &Rc<Outside>, r: &mut Reader) {
    let clients = r.holders(config, &["config"]);
    let services: Vec<&str> = clients
        .iter()
        .filter_map(|client| client.argument(0, "service_name")?.word())
        .collect();
    let of_dynamodb = services
        .iter()
        .filter(|service| **service == "dynamodb")
        .count();
    if of_dynamodb > 0 && of_dynamodb == services.len() {
        r.choose(&SERVICE, Service::DynamoDb);
    } else if of_dynamodb > 0 || services.is_empty() {
        r.remark("These waits are for any service but DynamoDB, whose own are shorter.");
    }
}
