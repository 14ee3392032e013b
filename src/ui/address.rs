//! Keeps the address bar and the fields in step, in both directions.

use std::time::Duration;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsValue;

use super::{State, lazy};
use crate::core::form::link;

/// Safari throws after 100 `replaceState` calls in 30 s. A burst of this many, and then one for
/// each refill, stays under that.
const BURST: u32 = 24;
const REFILL: Duration = Duration::from_millis(400);

pub const TOO_LONG: &str = "These settings need a link of over 16 kB, so the address no longer holds them. Shorten the longest field.";

pub fn fragment() -> String {
    location().hash().unwrap_or_default()
}

/// The whole address that reopens the fields as they stand, unless it would be too long.
pub fn current(state: State) -> Option<String> {
    let href = location().href().unwrap_or_default();
    let page = href.split('#').next().unwrap_or_default();
    let write = match untrack(lazy::loaded) {
        Some(extras) => extras.write_link,
        None => link::write_basic,
    };
    write(&state.inputs.read_untracked()).map(|fragment| format!("{page}#{fragment}"))
}

pub fn keep_in_step(state: State) {
    let writer = Writer {
        state,
        allowance: StoredValue::new(BURST),
        is_behind: StoredValue::new(false),
    };
    // The link that opened the page stays as it came until something is edited.
    Effect::watch(
        move || {
            state.inputs.track();
            // A library that arrives after it was picked brings fields of its own.
            state.form.with(|_| ());
            state.waiting_link.read().is_some()
        },
        move |_, was_waiting, _| {
            if was_waiting != Some(&true) {
                writer.write();
            }
        },
        false,
    );
    window_event_listener(ev::hashchange, move |_| state.reopen(&fragment()));
}

#[derive(Clone, Copy)]
struct Writer {
    state: State,
    allowance: StoredValue<u32>,
    is_behind: StoredValue<bool>,
}

impl Writer {
    fn write(self) {
        // The address holds the only copy of a link that has yet to be opened.
        if self.state.waiting_link.read_untracked().is_some() {
            return;
        }
        let allowance = self.allowance.get_value();
        self.is_behind.set_value(allowance == 0);
        if allowance == 0 {
            return;
        }
        if allowance == BURST {
            self.refill_later();
        }
        self.allowance.set_value(allowance - 1);

        let address = current(self.state);
        let problems = self.state.link_problems;
        if problems
            .read_untracked()
            .iter()
            .any(|problem| problem == TOO_LONG)
            == address.is_some()
        {
            problems.set(Vec::from_iter(address.is_none().then(|| TOO_LONG.into())));
        }
        if let (Some(address), Ok(history)) = (address, window().history()) {
            // A refusal leaves the address behind until the next edit, which is no reason to stop.
            let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address));
        }
    }

    fn refill_later(self) {
        let refill = move || {
            self.allowance.update_value(|allowance| *allowance += 1);
            if self.allowance.get_value() < BURST {
                self.refill_later();
            }
            if self.is_behind.get_value() {
                self.write();
            }
        };
        set_timeout(refill, REFILL);
    }
}
