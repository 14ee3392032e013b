//! The kinds of curve and jitter that a library offers, and the options that set each one's numbers.

use crate::core::analysis::recommend::{is_little_jitter, jitter_of};
use crate::core::catalog::{Configured, Role, Settings, Situation, Spec, Unit, Value};
use crate::core::policy::Policy;
use crate::core::schedule::Rows;
use crate::core::text::duration::{DAY, HOUR, MINUTE};

/// So many combinations of a library's switches are tried, and so many of them are searched.
const MOST_TRIED: usize = 100;
const MOST_SEARCHED: usize = 6;
/// A style with a fixed first delay is quick to search.
const MOST_SEARCHED_IF_FIXED: usize = 20;

const CAPS: [f64; 6] = [30.0 * DAY, DAY, HOUR, 10.0 * MINUTE, MINUTE, 20.0];

#[derive(Clone)]
pub(super) struct Dials {
    /// With the style chosen, and the cap as far out of the way as it goes.
    pub settings: Settings,
    /// An option for jitter in seconds, and its share of the first delay.
    pub added: Option<(Spec, f64)>,
    pub first: Option<Spec>,
    pub factor: Option<Spec>,
    pub cap: Option<Spec>,
    pub count: Option<Spec>,
    pub list: Option<Spec>,
}

/// What speaks against a style, the worst first, so that they sort by it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Faults {
    never_waits: bool,
    ends_at_timeout: bool,
    has_fixed_first: bool,
    hardly_grows: bool,
    has_little_jitter: bool,
}

struct Rated {
    dials: Dials,
    faults: Faults,
    jitter: f64,
}

/// Those that grow and have jitter come first, and the one with the least jitter is last.
pub(super) fn of(own: &Configured) -> Vec<Dials> {
    let mut all: Vec<Rated> = distinct(own)
        .into_iter()
        .map(|(dials, policy)| Rated::of(dials, &policy))
        .collect();
    all.sort_by_key(|rated| rated.faults);
    let Some(best) = all.first().map(|rated| rated.faults) else {
        return Vec::new();
    };
    all.retain(|rated| best.ends_at_timeout || !rated.faults.ends_at_timeout);
    let is_peer = |(_, Rated { faults, .. }): &(usize, &Rated)| {
        (faults.never_waits, faults.has_fixed_first) == (best.never_waits, best.has_fixed_first)
    };
    let peers = all.iter().enumerate().filter(is_peer);
    let steadiest = peers
        .min_by(|(_, a), (_, b)| a.jitter.total_cmp(&b.jitter))
        .map(|(index, _)| index);
    let listing = all
        .iter()
        .position(|rated| rated.dials.list.is_some() && !rated.faults.never_waits);
    let most = if best.has_fixed_first {
        MOST_SEARCHED_IF_FIXED
    } else {
        MOST_SEARCHED
    };
    let others = (0..all.len())
        .filter(|&index| (index < most || Some(index) == listing) && Some(index) != steadiest);
    others
        .chain(steadiest)
        .map(|index| all[index].dials.clone())
        .collect()
}

/// Each style that differs from those before it, with its policy at the sample values.
fn distinct(own: &Configured) -> Vec<(Dials, Policy)> {
    let (mut found, mut distinct) = (Vec::new(), Vec::<(Dials, Policy)>::new());
    let bare = Dials {
        settings: own.settings.clone(),
        added: None,
        first: None,
        factor: None,
        cap: None,
        count: None,
        list: None,
    };
    explore(bare, &[], &mut found);
    // Setting the first delay turns the growth off in some libraries, as in curl.
    for dials in found
        .into_iter()
        .flat_map(|dials| [dials.clone().completed(true), dials.completed(false)])
    {
        let is_new = |policy: &Policy| {
            distinct.iter().all(|(other, known)| {
                known != policy || other.list.is_some() != dials.list.is_some()
            })
        };
        if let Some(policy) = dials.sample().filter(is_new) {
            distinct.push((dials, policy));
        }
    }
    distinct
}

impl Rated {
    fn of(dials: Dials, policy: &Policy) -> Self {
        // The first retry is immediate in some libraries.
        let rows: Vec<_> = Rows::without_means(policy).skip(1).take(2).collect();
        let (second, third) = (rows[0], rows[1]);
        let jitter = jitter_of(second.wait).unwrap_or(0.0);
        let faults = Faults {
            never_waits: !policy.counts(1) || third.wait.max == 0.0,
            ends_at_timeout: !policy.retries_timeouts,
            has_fixed_first: dials.first.is_none(),
            hardly_grows: third.delay < 1.6 * second.delay,
            has_little_jitter: is_little_jitter(jitter),
        };
        Self {
            dials,
            faults,
            jitter,
        }
    }
}

/// Tries each value of the next switch, since one choice can bring further options into view.
fn explore(dials: Dials, settled: &[&str], found: &mut Vec<Dials>) {
    let used = dials
        .clone()
        .completed(true)
        .settings
        .configure(Situation::default())
        .used;
    let mut open = used
        .into_iter()
        .filter(|used| used.spec.role == Some(Role::Style) && !settled.contains(&used.spec.name));
    let Some(next) = open.next() else {
        return found.push(dials);
    };
    let with = |value: Value| Dials {
        settings: dials.settings.clone().with_value(&next.spec, value),
        ..dials.clone()
    };
    let numbers = |values: &[f64]| -> Vec<Dials> {
        values
            .iter()
            .map(|&value| with(Value::Number(value)))
            .collect()
    };
    // What the user has comes first, so that it wins a tie.
    let others = match (next.spec.choices.labelled(), next.spec.kind.unit) {
        _ if !next.spec.worth_trying.is_empty() => next
            .spec
            .worth_trying
            .iter()
            .filter_map(|text| next.spec.read(text).ok())
            .map(with)
            .collect(),
        (words, _) if !words.is_empty() => words
            .into_iter()
            .map(|(word, _)| with(Value::Word(word)))
            .collect(),
        (_, Unit::Plain) if next.spec.kind.step == 1.0 => numbers(&[20.0, 50.0, 10.0, 0.0]),
        (_, Unit::Plain) => numbers(&[0.2, 0.5, 1.0, 0.1, 0.0]),
        _ => [1.0, 0.5, 0.0]
            .map(|share| Dials {
                added: Some((next.spec, share)),
                ..with(Value::Number(share))
            })
            .into(),
    };
    let is_duration = others.iter().any(|other| {
        other
            .added
            .is_some_and(|(spec, _)| spec.name == next.spec.name)
    });
    for branch in (!is_duration)
        .then(|| dials.clone())
        .into_iter()
        .chain(others)
    {
        if found.len() < MOST_TRIED {
            explore(branch, &[settled, &[next.spec.name]].concat(), found);
        }
    }
}

impl Dials {
    /// Finds the option for each number. Setting one can bring the next into view.
    fn completed(mut self, sets_first: bool) -> Self {
        let used = self.settings.configure(Situation::default()).used;
        let list = used
            .iter()
            .find(|used| used.spec.role == Some(Role::Waits))
            .map(|used| used.spec);
        if let Some(list) = list.filter(|list| list.is_optional) {
            self.settings = self.settings.with_value(&list, Value::None);
        }
        self.list = list;
        self.count = self.find(&[Role::Retries, Role::Attempts], &[4.0, 3.0, 6.0, 7.0]);
        // The user's cap may be too low for the first delays that are tried.
        self.find(&[Role::Cap], &CAPS);
        self.first = sets_first
            .then(|| self.find(&[Role::FirstDelay], &[1.0, 2.0, 10.0, 20.0]))
            .flatten();
        self.factor = self.find(&[Role::Factor], &[2.0, 3.0]);
        self.cap = self.find(&[Role::Cap], &CAPS);
        self
    }

    /// The first option with one of these roles that has an effect. It is left at the first value that it takes.
    fn find(&mut self, roles: &[Role], values: &[f64]) -> Option<Spec> {
        let used = self.settings.configure(Situation::default()).used;
        let mut specs = used
            .into_iter()
            .map(|used| used.spec)
            .filter(|spec| spec.role.is_some_and(|role| roles.contains(&role)));
        let (spec, settings) = specs.find_map(|spec| {
            let mut valid = values.iter().filter_map(|&value| {
                let settings = self
                    .settings
                    .clone()
                    .with_value(&spec, Value::Number(value));
                let policy = settings
                    .configure(Situation::default())
                    .checked()
                    .ok()?
                    .policy;
                Some((settings, policy))
            });
            let (settings, policy) = valid.next()?;
            valid
                .any(|(_, other)| other != policy)
                .then_some((spec, settings))
        })?;
        self.settings = settings;
        Some(spec)
    }

    pub fn jitter_fades(&self) -> bool {
        let jitters = |policy: Policy| -> Vec<f64> {
            Rows::without_means(&policy)
                .take(3)
                .filter_map(|row| jitter_of(row.wait))
                .collect()
        };
        matches!(self.sample().map(jitters).as_deref(), Some([.., earlier, later]) if *later > 0.0 && *later < 0.8 * earlier)
    }

    fn sample(&self) -> Option<Policy> {
        Some(
            self.settings
                .configure(Situation::default())
                .checked()
                .ok()?
                .policy,
        )
    }
}
