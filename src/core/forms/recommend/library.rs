//! The settings of one library that can be recommended. Its own mapping says what each of them does.

use super::styles::{self, Dials};
use crate::core::analysis::recommend::round::ROUND;
use crate::core::analysis::recommend::{Needs, Shape, Space, Style, Waits};
use crate::core::catalog::{Configured, Role, Settings, Situation, Spec, Used, Value};
use crate::core::float::{significant, ties};
use crate::core::forms::generic::TIMEOUT_KEY;
use crate::core::forms::{Edit, library};
use crate::core::policy::Policy;
use crate::core::schedule::Bounds;
use crate::core::text::readable::typed_duration;

/// Counts that are tried in turn, where a library refuses a larger one.
const LOWER_COUNTS: [u32; 6] = [100, 50, 20, 10, 5, 3];
const MOST_LIMITS_TRIED: usize = 10;

pub struct LibrarySpace<'a> {
    own: &'a Configured,
    styles: Vec<Dials>,
}

impl<'a> LibrarySpace<'a> {
    pub fn new(own: &'a Configured) -> Self {
        Self {
            own,
            styles: styles::of(own),
        }
    }

    pub fn takes_list(&self) -> bool {
        self.styles.iter().any(|dials| dials.list.is_some())
    }

    /// The numbers for which it has no option, in any style.
    pub fn fixed(&self) -> Vec<Role> {
        let lacks = |dial: fn(&Dials) -> Option<Spec>| {
            self.styles.iter().all(|dials| dial(dials).is_none())
        };
        let all = [
            (Role::FirstDelay, lacks(|dials| dials.first)),
            (Role::Factor, lacks(|dials| dials.factor)),
            (Role::Cap, lacks(|dials| dials.cap)),
            (Role::Retries, lacks(|dials| dials.count)),
        ];
        all.into_iter()
            .filter_map(|(role, is_fixed)| is_fixed.then_some(role))
            .collect()
    }

    fn configured(&self, settings: &Settings, timeout: Option<f64>) -> Option<Configured> {
        settings
            .configure(Situation {
                timeout,
                ..self.own.situation
            })
            .checked()
            .ok()
    }

    fn shaped(&self, shape: &Shape) -> Settings {
        let dials = &self.styles[shape.style];
        let added = dials.added.map(|(spec, share)| (spec, share * shape.first));
        let numbers = [
            dials.first.zip(Some(shape.first)),
            dials.factor.zip(Some(shape.factor)),
            dials.cap.zip(shape.cap),
            added,
        ];
        numbers
            .into_iter()
            .flatten()
            .fold(dials.settings.clone(), |settings, (spec, number)| {
                with_number(settings, &spec, number)
            })
    }

    /// With the library's own timeouts, if it can take that one. Then with the caller's as well, which
    /// ends an attempt where those do not.
    fn timed(&self, settings: &Settings, timeout: f64) -> Vec<Configured> {
        let Some(wrapped) = self.configured(settings, Some(timeout)) else {
            return Vec::new();
        };
        let options = wrapped.with_roles(&[Role::AttemptTimeout]);
        let own = options.iter().fold(settings.clone(), |settings, used| {
            with_number(settings, &used.spec, timeout)
        });
        let is_taken = |Configured { policy, .. }: &Configured| {
            policy.timeout.is_some_and(|own| ties(own, timeout))
                && (policy.retries, policy.retries_timeouts)
                    == (wrapped.policy.retries, wrapped.policy.retries_timeouts)
        };
        match self.configured(&own, None).filter(is_taken) {
            Some(timed) => [timed]
                .into_iter()
                .chain(self.configured(&own, Some(timeout)))
                .collect(),
            None => vec![wrapped],
        }
    }

    /// The time limits to try. Beside a count, the limit must keep out of the way. With no count, it is what ends the retrying.
    fn limited(&self, timed: Configured, has_count: bool, needs: &Needs) -> Vec<Configured> {
        let limits: Vec<Spec> = timed
            .with_roles(&[Role::TimeLimit])
            .into_iter()
            .map(|used| used.spec)
            .collect();
        let with = |value: Value| {
            let set = |settings: Settings, spec: &Spec| settings.with_value(spec, value.clone());
            let chosen = &limits[..if value == Value::None {
                limits.len()
            } else {
                limits.len().min(1)
            }];
            self.configured(
                &chosen.iter().fold(timed.settings.clone(), set),
                timed.situation.timeout,
            )
        };
        if !has_count {
            let timeout = timed.policy.longest_attempt();
            let least = needs.outage.map_or(0.0, |outage| outage.seconds) + timeout;
            let limits = ROUND
                .between(least, needs.deadline.unwrap_or(f64::INFINITY))
                .iter()
                .take(MOST_LIMITS_TRIED);
            let mut all: Vec<Configured> = limits
                .filter_map(|&seconds| with(Value::Number(seconds)))
                .collect();
            all.dedup();
            return all;
        }
        if !Bounds::of(&timed.policy).is_limited {
            return vec![timed];
        }
        let needed = Bounds::of(&Policy {
            time_limit: None,
            ..timed.policy.clone()
        })
        .elapsed
        .max;
        let most = needs
            .deadline
            .filter(|&deadline| needed < deadline)
            .unwrap_or(f64::INFINITY);
        let raised = needed
            .is_finite()
            .then(|| Value::Number(ROUND.up(1.01 * needed).min(most)));
        let dropped = limits
            .iter()
            .all(|spec| spec.is_optional)
            .then_some(Value::None);
        let others: Vec<Configured> = raised.into_iter().chain(dropped).filter_map(with).collect();
        others.into_iter().chain([timed]).collect()
    }

    /// With a time limit that keeps the deadline: at it, or so much sooner that a last attempt fits.
    fn keeping(&self, timed: &Configured, deadline: f64) -> Vec<Configured> {
        let limits = timed.with_roles(&[Role::TimeLimit]);
        let with = |seconds: f64| {
            self.configured(
                &with_number(timed.settings.clone(), &limits.first()?.spec, seconds),
                timed.situation.timeout,
            )
        };
        let sooner = deadline - timed.policy.longest_attempt();
        let all = [deadline, ROUND.down(sooner), significant(sooner, 9)]
            .into_iter()
            .filter(|&seconds| seconds > 0.0);
        all.filter_map(with).collect()
    }

    /// The edits that take the form from the user's settings to these.
    pub fn edits(&self, to: &Configured) -> Vec<Edit> {
        let edit = |Used { spec, value, .. }: &Used| {
            let is_as_typed = self.own.is_set(spec)
                && self
                    .own
                    .used
                    .iter()
                    .any(|own| own.spec.name == spec.name && own.value == *value);
            match to.is_set(spec) {
                true if is_as_typed => None,
                true => Some(Edit::Set(library::key(spec.name), text_of(spec, value))),
                false => Some(Edit::Reset(library::key(spec.name))),
            }
        };
        let timeout = match to.situation.timeout {
            Some(seconds) => Edit::Set(TIMEOUT_KEY.into(), typed_duration(seconds)),
            None => Edit::Reset(TIMEOUT_KEY.into()),
        };
        to.used.iter().filter_map(edit).chain([timeout]).collect()
    }
}

impl Space for LibrarySpace<'_> {
    type Settings = Vec<Edit>;

    fn styles(&self) -> Vec<Style> {
        let style = |dials: &Dials| {
            let makes = |retries: u32| {
                let configured =
                    self.configured(&with_count(dials.settings.clone(), dials, retries), None);
                configured.is_some_and(|configured| own_count(&configured.policy) == Some(retries))
            };
            Style {
                has_first: dials.first.is_some(),
                has_factor: dials.factor.is_some(),
                has_cap: dials.cap.is_some(),
                has_count: dials.count.is_some(),
                jitter_fades: dials.jitter_fades(),
                fewest_retries: (0..5).find(|&retries| makes(retries)).unwrap_or(1),
            }
        };
        self.styles.iter().map(style).collect()
    }

    fn with_waits(&self, shape: &Shape, most: u32) -> Option<Policy> {
        let (dials, settings) = (&self.styles[shape.style], self.shaped(shape));
        let with_most = with_count(settings.clone(), dials, most);
        if let Some(configured) = self.configured(&with_most, None) {
            return Some(configured.policy);
        }
        // The style's own count is small, so this fails only where something else is refused.
        let small = self.configured(&settings, None)?;
        let mut lower = LOWER_COUNTS.into_iter().filter(|&count| count < most);
        let counted = lower
            .find_map(|count| self.configured(&with_count(settings.clone(), dials, count), None));
        Some(counted.unwrap_or(small).policy)
    }

    fn has_time_limit(&self) -> bool {
        !self.own.with_roles(&[Role::TimeLimit]).is_empty()
    }

    fn proposals(
        &self,
        waits: &Waits,
        retries: u32,
        timeout: f64,
        needs: &Needs,
    ) -> Vec<(Policy, Vec<Edit>)> {
        let listed = |waits: &[f64]| {
            self.styles.iter().rev().find_map(|dials| {
                Some((
                    dials,
                    dials
                        .settings
                        .clone()
                        .with_value(&dials.list?, Value::Numbers(waits.into())),
                ))
            })
        };
        let chosen = match *waits {
            // In some libraries a cap that is passed ends the retrying.
            Waits::Curve(shape) => [shape, Shape { cap: None, ..shape }]
                .map(|shape| (&self.styles[shape.style], self.shaped(&shape)))
                .into(),
            Waits::List(ref waits) => Vec::from_iter(listed(waits)),
        };
        let completed = |(dials, settings): (&Dials, Settings)| {
            let has_count =
                |timed: &Configured| dials.count.is_some() || timed.policy.retries.is_some();
            let timed = self.timed(&with_count(settings, dials, retries), timeout);
            timed
                .iter()
                .flat_map(|timed| self.limited(timed.clone(), has_count(timed), needs))
                .chain(
                    timed
                        .iter()
                        .filter_map(|timed| Some(self.keeping(timed, needs.deadline?)))
                        .flatten(),
                )
                .collect::<Vec<_>>()
        };
        let mut all: Vec<Configured> = chosen.into_iter().flat_map(completed).collect();
        all.dedup();
        all.iter()
            .map(|configured| (configured.policy.clone(), self.edits(configured)))
            .collect()
    }
}

fn with_number(settings: Settings, spec: &Spec, number: f64) -> Settings {
    settings.with_value(spec, Value::Number(number))
}

fn with_count(settings: Settings, dials: &Dials, retries: u32) -> Settings {
    match &dials.count {
        Some(spec) => with_number(
            settings,
            spec,
            f64::from(retries) + f64::from(spec.role == Some(Role::Attempts)),
        ),
        None => settings,
    }
}

/// A Retry-After that makes it give up says nothing of its count.
fn own_count(policy: &Policy) -> Option<u32> {
    policy
        .without_retry_after()
        .map_or(policy.retries, |unasked| unasked.retries)
}

fn text_of(spec: &Spec, value: &Value) -> String {
    match value {
        Value::None => String::new(),
        Value::Number(number) => spec.kind.typed(*number),
        Value::Numbers(numbers) => numbers
            .iter()
            .map(|&number| spec.kind.typed(number))
            .collect::<Vec<_>>()
            .join(", "),
        Value::Word(word) => (*word).into(),
        Value::Text(text) => text.clone(),
    }
}
