//! A library's form: a field for each option that its mapping reads.

use super::{Choice, Control, Field, Form, Section, generic};
use crate::core::catalog::{Configured, Library, Role, Situation, Used, Value};
use crate::core::error::ParseError;
use crate::core::text::{duration, readable};

/// Before an option's name in the link.
pub const OPTION_PREFIX: &str = "o.";

pub fn key(option: &str) -> String {
    format!("{OPTION_PREFIX}{option}")
}

pub fn read(library: &'static Library, form: &mut Form) -> Configured {
    // Their fields come last, but the mapping needs their values.
    let [retry_after, timeout] = [generic::RETRY_AFTER_KEY, generic::TIMEOUT_KEY]
        .map(|key| duration::seconds(form.typed(key)?).ok());
    let situation = Situation {
        retry_after,
        timeout: timeout.filter(|&timeout| timeout > 0.0),
    };
    let configured = read_options(library, form, situation);
    form.warnings.extend_from_slice(&configured.warnings);

    form.begin(Section::folded(generic::MORE_OPTIONS));
    generic::read_timeout(form);
    if let Some(own) = configured.own_timeout.map(readable::duration) {
        form.remark(
            generic::TIMEOUT_KEY,
            &format!("Empty means the library’s own {own}."),
        );
    }
    generic::read_retry_after_seconds(form);
    configured
}

/// A field for each of its options, and no other.
pub fn read_options(
    library: &'static Library,
    form: &mut Form,
    situation: Situation,
) -> Configured {
    let configured = library.read(&|option| form.typed(&key(option)), situation);
    let is_overruled = situation.timeout.is_some() && situation.timeout != configured.own_timeout;
    for used in &configured.used {
        let field = show(used, form);
        if is_overruled && used.spec.role == Some(Role::AttemptTimeout) {
            field.help = "Not used while “Attempt timeout”, under More options, is set.".into();
        }
    }
    configured
}

fn show<'f>(Used { spec, value, error }: &Used, form: &'f mut Form) -> &'f mut Field {
    let field = Field::new(&key(spec.name), spec.name, spec.default, spec.help);
    // A link with no version would change its meaning when a newer one is added.
    let field = if spec.is_version() {
        field.always_linked()
    } else {
        field
    };
    let field = form.ask(field.placeholder(if spec.is_optional { "None" } else { "" }));
    field.error = error.clone();
    let choices = spec.choices.labelled();
    if !choices.is_empty() {
        field.control = Control::Select(
            choices
                .iter()
                .map(|(value, label)| Choice::new(value, label))
                .collect(),
        );
        if let (Value::Word(word), false) = (value, *error == Some(ParseError::NotAChoice)) {
            field.text = (*word).into();
        }
    }
    field
}
