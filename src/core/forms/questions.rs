//! The fields of the Deadline tab, and the start of a schedule.

use super::{Choice, Edit, Field, Form, Switch};
use crate::core::analysis::solve::{Goal, Measure, Unknown};
use crate::core::analysis::{Outage, Questions};
use crate::core::error::ParseError;
use crate::core::text::start::{self, Start};
use crate::core::text::{duration, number};

/// Chances are good to a tenth of a point, so none closer to certainty can be promised.
const HIGHEST_CHANCE: f64 = 0.999;

/// `(id, name, limit, where and when it was read)`. Limits move, so each can be edited.
const PLATFORMS: [(&str, &str, &str, &str); 11] = [
    (
        "",
        "None",
        "",
        "Or pick a platform, and edit its limit if yours differs.",
    ),
    (
        "vercel",
        "Vercel, default: 300 s",
        "300s",
        "Also the most on Hobby. Vercel’s docs, December 2025.",
    ),
    (
        "vercel-pro",
        "Vercel Pro, most: 800 s",
        "800s",
        "Pro and Enterprise. Vercel’s docs, December 2025.",
    ),
    (
        "vercel-extended",
        "Vercel Pro, beta: 1,800 s",
        "1800s",
        "In beta since June 2026, by a second-hand account.",
    ),
    (
        "lambda",
        "Lambda, most: 900 s",
        "900s",
        "AWS’s guide, noted December 2026. Its API model allows 1,800 s.",
    ),
    (
        "lambda-default",
        "Lambda, default: 3 s",
        "3s",
        "AWS’s guide, noted December 2026.",
    ),
    (
        "api-gateway",
        "API Gateway REST: 29 s",
        "29s",
        "AWS’s API model, noted December 2026. Regional APIs can raise it.",
    ),
    (
        "api-gateway-http",
        "API Gateway HTTP: 30 s",
        "30s",
        "AWS’s API model, noted December 2026.",
    ),
    (
        "cloud-run",
        "Cloud Run, default: 300 s",
        "300s",
        "It can be raised to 3,600 s. Google’s docs, noted December 2026.",
    ),
    (
        "cloudflare",
        "Cloudflare proxy: 125 s",
        "125s",
        "Then error 524. Cloudflare’s docs, noted December 2026.",
    ),
    (
        "cloudflare-cron",
        "Cloudflare cron: 15 min",
        "900s",
        "Also queue consumers. Cloudflare’s docs, noted December 2026.",
    ),
];

pub fn read(form: &mut Form) -> Questions {
    Questions {
        deadline: read_deadline(form),
        outage: read_outage(form),
        call: super::recommend::read_call(form),
    }
}

pub fn read_deadline(form: &mut Form) -> Option<f64> {
    let choice = |&(id, name, ..): &(&'static str, &str, &str, &str)| {
        Choice::new(id, name).doing(vec![Edit::Switch(Switch {
            key: "platform".into(),
            default: String::new(),
            to: id.into(),
            owned: vec!["deadline".into()],
        })])
    };
    let picked = form.choose_among(
        Field::new("platform", "Platform", "", ""),
        PLATFORMS.iter().map(choice).collect(),
    );
    let (_, _, limit, source) = PLATFORMS[picked];
    form.remark("platform", source);

    let field = Field::new(
        "deadline",
        "Deadline",
        limit,
        "The most that all attempts and waits may take.",
    )
    .placeholder("Such as 30s");
    // A link keeps its figure when a platform's limit is brought up to date.
    let field = if limit.is_empty() {
        field
    } else {
        field.always_linked()
    };
    form.optional(field, duration::positive)
}

pub fn read_outage(form: &mut Form) -> Option<Outage> {
    let field = Field::new(
        "outage",
        "Outage",
        "",
        "How long the service is down, from the first attempt.",
    );
    let seconds = form.optional(field.placeholder("Such as 5min"), duration::positive);
    let field = Field::new(
        "chance",
        "Chance wanted",
        "99%",
        "With jitter, the page counts the retries that it takes to outlast the outage with this chance.",
    );
    let wanted_chance = form.read(field, |text| match number::share(text, 1.0)? {
        0.0 => Err(ParseError::NotPositive),
        chance if chance > HIGHEST_CHANCE + 1e-9 => Err(ParseError::Over("99.9%".into())),
        chance => Ok(chance),
    });
    seconds.map(|seconds| Outage {
        seconds,
        wanted_chance,
    })
}

pub const START_KEY: &str = "start";

pub fn read_start(form: &mut Form) -> Option<Start> {
    let field = Field::new(
        START_KEY,
        "Start of the first attempt",
        "",
        "A time, or a date and time with its time zone.",
    );
    form.optional(
        field.placeholder("2027-03-27 09:00 Europe/Berlin"),
        start::parse,
    )
}

pub fn read_goal(form: &mut Form) -> Option<Goal> {
    let unknown = form.choose(
        Field::new(
            "solve",
            "Solve for",
            "retries",
            "All other settings stay as they are.",
        ),
        &[
            ("retries", "The retry count", Unknown::Retries),
            ("factor", "The factor", Unknown::Factor),
            ("first", "The first delay", Unknown::FirstDelay),
            ("cap", "The cap", Unknown::Cap),
            ("timeout", "The attempt timeout", Unknown::Timeout),
        ],
    );
    let measure = form.choose(
        Field::new(
            "measure",
            "So that",
            "longest",
            "Without jitter or a Retry-After, the shortest, mean and longest totals are equal.",
        ),
        &[
            ("longest", "The longest total", Measure::Longest),
            ("mean", "The mean total", Measure::Mean),
            ("shortest", "The shortest total", Measure::Shortest),
        ],
    );
    let at_least = form.choose(
        Field::new(
            "goal",
            "Is",
            "at-most",
            "At most, to fit a deadline. At least, to outlast an outage.",
        ),
        &[
            ("at-most", "At most", false),
            ("at-least", "At least", true),
        ],
    );
    let field = Field::new("target", "Target", "", "The total to meet.").placeholder("Such as 1h");
    let target = form.optional(field, duration::positive);
    target.map(|target| Goal {
        unknown,
        measure,
        at_least,
        target,
    })
}
