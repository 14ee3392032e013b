//! A timeline or a fan-out.

use std::sync::Arc;

use leptos::prelude::*;

use crate::core::report::chart::{Frame, VIEW_BOX};
use crate::core::report::{Lane, Lanes};
use crate::ui::chart::{foot, percent, save_links};
use crate::ui::picture;

pub fn lanes(all: Lanes) -> impl IntoView {
    let copy = all.clone();
    let save = save_links(Arc::new(move |_, file_name| {
        picture::save_as(&(&copy).into(), file_name)
    }));
    let Lanes {
        title,
        key,
        lanes,
        ticks,
        limit,
    } = all;
    let lane = |lane: Lane| {
        let ((line, blocks), label) = (lane.paths(Frame::SQUARE), lane.label);
        view! {
            <p><span>{label}</span></p>
            <svg class="lane" viewBox=VIEW_BOX preserveAspectRatio="none" aria-hidden="true">
                <path class="thread ink-1" d=line />
                <path class="solid ink-0" d=blocks />
            </svg>
        }
    };
    let limit = limit.map(|limit| {
        let class = if limit.at > 0.5 {
            "limit before"
        } else {
            "limit"
        };
        view! { <div class=class style:left=percent(limit.at)><span>{limit.label}</span></div> }
    });
    view! {
        <figure class="chart">
            <figcaption>
                <span class="chart-title">{title}</span>
                <span class="muted">{key}</span>
            </figcaption>
            <div class="lanes">
                {limit}
                {lanes.into_iter().map(lane).collect_view()}
                <svg class="ruler" aria-hidden="true">{ticks.into_iter().map(foot).collect_view()}</svg>
            </div>
            {save}
        </figure>
    }
}
