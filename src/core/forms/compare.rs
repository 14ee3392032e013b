//! The policies of the Compare tab. The page's own is A; the others have `b.` and `c.` before
//! their keys.

use super::{Edit, Field, Form, Inputs, Linked, Reading, Section, policy};
use crate::core::analysis::findings::Finding;
use crate::core::policy::{Jitter, Policy};

const KEY: &str = "compare";
/// The prefix and name of each other policy.
const OTHERS: [(&str, &str); 2] = [("b.", "B"), ("c.", "C")];

#[derive(Clone, Debug, PartialEq)]
pub enum Rivals {
    /// The page's policy under each style of jitter.
    Jitters,
    Policies(Vec<(&'static str, Policy)>),
}

impl Rivals {
    /// Every policy in the comparison with its name, given the page's `own`.
    pub fn beside(&self, own: &Policy) -> Vec<(&'static str, Policy)> {
        let styles = [
            ("None", Jitter::NONE),
            ("Full", Jitter::FULL),
            ("Equal", Jitter::EQUAL),
            ("Decorrelated", Jitter::Decorrelated),
        ];
        match self {
            Self::Policies(others) => [vec![("A", own.clone())], others.clone()].concat(),
            Self::Jitters => styles
                .map(|(name, jitter)| (name, own.rejittered(jitter)))
                .into(),
        }
    }
}

pub fn read(form: &mut Form) -> Rivals {
    let implied = ["c.", "b."]
        .into_iter()
        .zip(["3", "2"])
        .find(|(prefix, _)| form.has_any(prefix));
    let field = Field::new(
        KEY,
        "Side by side",
        implied.map_or("1", |(_, count)| count),
        "A is the one in the Policy panel.",
    );
    let choices = [
        ("1", "Only A", Some(0)),
        ("2", "A and B", Some(1)),
        ("3", "A, B and C", Some(2)),
        ("jitter", "A’s jitter styles", None),
    ];
    let Some(count) = form.choose(field, &choices) else {
        return Rivals::Jitters;
    };
    let read_other = |&(prefix, name): &(&str, &'static str)| {
        let policy = form.under(prefix, name, |form| {
            form.begin(Section::open("Policy"));
            policy::read(form)
        });
        (name, policy)
    };
    Rivals::Policies(OTHERS[..count].iter().map(read_other).collect())
}

/// What the library of the other policy at this index, from 0 for B, warns of.
pub fn warnings(inputs: &Inputs, index: usize) -> Vec<Finding> {
    let (prefix, name) = OTHERS[index];
    Reading::of(inputs, |form| form.under(prefix, name, policy::read)).warnings
}

pub fn comparing_jitters() -> Vec<Edit> {
    vec![Edit::set(KEY, "jitter")]
}

/// The name of the next policy, and the edits that add it as a copy of A, if there is room.
pub fn adding_copy(inputs: &Inputs, others: usize) -> Option<(&'static str, Vec<Edit>)> {
    let (prefix, name) = OTHERS.get(others)?;
    let fields = Reading::of(inputs, policy::read).fields;
    let given = fields
        .iter()
        .filter(|field| field.linked != Linked::Never && inputs.get(&field.key).is_some());
    let copied = given.map(|field| Edit::Set(format!("{prefix}{}", field.key), field.text.clone()));
    let start = [
        Edit::ResetAll((*prefix).into()),
        Edit::Set(KEY.into(), (others + 2).to_string()),
    ];
    Some((name, start.into_iter().chain(copied).collect()))
}
