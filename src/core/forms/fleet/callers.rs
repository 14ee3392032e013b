//! The fields of the callers: layers on one policy, or the stack that Layers shares.

use super::TIMEOUT_KEY;
use super::fields::Fields;
use crate::core::fleet::Layer;
use crate::core::forms::layers::{self, MAX_LAYERS};
use crate::core::forms::{Reading, Section};
use crate::core::policy::Policy;
use crate::core::text::{duration, readable};

impl Fields<'_, '_> {
    /// One or more layers on the same policy.
    pub(super) fn like_layers(&mut self, policy: &Policy) -> Vec<Layer> {
        let overruled = policy.timeout.map(|own| {
            format!(
                "Does not apply: your policy’s own attempt timeout of {} is in force.",
                readable::duration(own)
            )
        });
        let timeout = policy.timeout.or(self.client_timeout(overruled.as_deref()));
        let guard = self.guard();
        let help = "Each follows the same policy, and only the lowest has a timeout. For layers that differ, build a stack on the Layers tab.";
        let depth = self.count("depth", "Layers of callers", "1", help, MAX_LAYERS as u32) as usize;
        let layer = |index: usize| Layer {
            name: layers::unnamed(index),
            policy: policy
                .clone()
                .timing_out(timeout.filter(|_| index + 1 == depth)),
            guard,
            is_given_deadline: false,
        };
        (0..depth).map(layer).collect()
    }

    /// The client timeout goes to the lowest layer, if no layer has one.
    pub(super) fn stack(&mut self, own: &Policy) -> Vec<Layer> {
        let is_timed = Reading::of(self.form.inputs, |form| layers::read_stack(form, own))
            .value
            .is_some_and(|stack| stack.iter().any(|layer| layer.policy.timeout.is_some()));
        let timeout = self.client_timeout(
            is_timed.then_some("Does not apply: the layers’ own timeouts are in force."),
        );
        self.form.begin(Section::folded(self.group));
        let mut stack = layers::read_stack(self.form, own);
        if let Some(lowest) = stack.last_mut().filter(|_| !is_timed) {
            lowest.policy.timeout = timeout;
        }
        stack
    }

    fn client_timeout(&mut self, overruled: Option<&str>) -> Option<f64> {
        self.unless(overruled, TIMEOUT_KEY, |fields, key| {
        let help = "How long a client waits for the server’s answer. The policy itself sets no timeout.";
        fields.maybe(key, "Client timeout", "", help, duration::positive)
    })
    }
}
