//! The verdict on a Vercel Function’s maxDuration.

use super::deadline::offers_saying;
use super::proviso::if_no_overrun;
use super::{Block, Tone};
use crate::core::analysis::overrun::is_sure_to_fit;
use crate::core::export::code::{MaxDuration, VERCEL_DEFAULT, VERCEL_EXTENDED, VERCEL_MOST};
use crate::core::forms::Inputs;
use crate::core::policy::Policy;
use crate::core::text::readable::{count, duration};

/// Left at the end, so that the last error can still be returned.
const TIME_TO_REPLY: f64 = 1.0;

pub(super) fn verdict(allowed: MaxDuration, policy: &Policy, inputs: &Inputs) -> Vec<Block> {
    let MaxDuration { worst, seconds } = allowed;
    let whole = |seconds: f64| format!("{} s", count(seconds as u64));
    let takes = match worst {
        _ if !policy.bounds_attempts() => "An attempt with no timeout can take for ever.".into(),
        f64::INFINITY => "This policy has no end in sight.".into(),
        _ => format!("Waits and attempts take at most {}.", duration(worst)),
    };
    if allowed.is_enough() {
        let (tone, plans) = match seconds {
            ..=VERCEL_DEFAULT => (
                Tone::Good,
                "That is within the default of 300 s, on every plan.",
            ),
            ..=VERCEL_MOST => (
                Tone::Plain,
                "That needs Pro or Enterprise: Hobby stops at 300 s.",
            ),
            _ => (
                Tone::Plain,
                "Pro and Enterprise usually stop at 800 s. This needs their extended limit of 1,800 s, which is in beta.",
            ),
        };
        let is_sure = is_sure_to_fit(policy, seconds);
        let (tone, condition) = if is_sure {
            (tone, String::new())
        } else {
            (Tone::Plain, if_no_overrun([policy]))
        };
        let headline = format!("It needs a maxDuration of {}{condition}.", whole(seconds));
        return vec![Block::answer(tone, headline, format!("{takes} {plans}"))];
    }

    let answer = if policy.bounds_attempts() {
        Block::answer(
            Tone::Bad,
            format!(
                "It does not fit in a Function, even at the extended limit of {}.",
                whole(VERCEL_EXTENDED)
            ),
            format!(
                "{takes} The code has 800 s, the most without that extension. A Workflows step can wait for longer."
            ),
        )
    } else {
        Block::answer(
            Tone::Plain,
            "No maxDuration is sure to be enough: an attempt can take for ever.",
            format!("{takes} The code has Vercel’s default."),
        )
    };
    let gain = format!("it fits in {}", whole(seconds));
    let offers = offers_saying(policy, inputs, seconds - TIME_TO_REPLY, &gain);
    [vec![answer], offers].concat()
}
