//! Any chart, with its values read out under the pointer or the arrow keys.

use std::sync::Arc;

use leptos::{ev, html, prelude::*};

use super::download::{Download, Source};
use super::extras::Extras;
use super::live;

use crate::core::report::chart::{Chart, Drawing, Frame, Series, Shape, Tick, VIEW_BOX};
use crate::core::text::readable;

#[component]
pub fn ChartView(chart: Memo<Chart>) -> impl IntoView {
    let drawing = Memo::new(move |_| Drawing::of(&chart.read(), Frame::SQUARE));
    let stop = RwSignal::new(None::<usize>);
    let stop_x = move || {
        stop.get()
            .and_then(|stop| chart.read().stops().get(stop).copied())
    };
    let area = NodeRef::<html::Div>::new();

    let follow_pointer = move |event: ev::PointerEvent| {
        let Some(area) = area.get() else { return };
        let frame = area.get_bounding_client_rect();
        let pointer = (f64::from(event.client_x()) - frame.left()) / frame.width();
        let distance = |x: f64| (drawing.read().x.place(x) - pointer).abs();
        let stops = chart.read().stops();
        stop.set(
            (0..stops.len()).min_by(|&a, &b| distance(stops[a]).total_cmp(&distance(stops[b]))),
        );
    };
    let follow_keys = move |event: ev::KeyboardEvent| {
        let (now, last) = (
            stop.get().unwrap_or(0),
            chart.read().stops().len().saturating_sub(1),
        );
        let next = match event.key().as_str() {
            "ArrowLeft" => now.saturating_sub(1),
            "ArrowRight" => now + 1,
            "PageDown" => now + 10,
            "PageUp" => now.saturating_sub(10),
            "Home" => 0,
            "End" => last,
            _ => return,
        };
        event.prevent_default();
        stop.set(Some(next.min(last)));
    };

    let readout = move || match stop_x() {
        Some(x) => chart.read().readout(x),
        None => String::new(),
    };
    let cursor = move || {
        let x = percent(drawing.read().x.place(stop_x()?));
        Some(view! { <line class="cursor" x1=x.clone() x2=x y1="0" y2="100%" /> })
    };
    view! {
        <figure class="chart">
            <figcaption>
                <span class="chart-title">{live::text(move || chart.read().title.clone())}</span>
                <span class="legend">{live::part(move || chart.read().series.iter().map(key).collect_view())}</span>
            </figcaption>
            <p class="axis-label">{live::text(move || chart.read().y.caption())}</p>
            <div
                class="plot"
                node_ref=area
                role="img"
                tabindex="0"
                aria-label=live::text(move || format!("{}. Arrow keys read out the values.", chart.read().title))
                on:pointermove=follow_pointer
                on:pointerdown=follow_pointer
                on:pointerleave=move |_| stop.set(None)
                on:focus=move |_| stop.set(stop.get().or(Some(0)))
                on:blur=move |_| stop.set(None)
                on:keydown=follow_keys
            >
                <svg aria-hidden="true">{live::part(move || picture(&drawing.read()))} {live::part(move || live::or_nothing(cursor()))}</svg>
            </div>
            <p class="axis-label across">{live::text(move || chart.read().x.caption())}</p>
            <p class="readout" aria-live="polite">{live::text(readout)}</p>
            {save_links(Arc::new(move |extras, file_name| (extras.save_chart)(chart, file_name)))}
        </figure>
    }
}

/// It is given a file name, which tells the format.
type Save = dyn Fn(&Extras, &'static str) -> AnyView + Send + Sync;

pub fn save_links(save: Arc<Save>) -> AnyView {
    let link = |label: &'static str, file_name: &'static str| {
        let save = save.clone();
        let source = Source::Extras(Arc::new(move |extras| save(extras, file_name)));
        view! { <Download label file_name source disabled=false /> }.into_any()
    };
    view! { <p class="save">{vec![link("Download SVG", "chart.svg"), link("Download PNG", "chart.png")]}</p> }.into_any()
}

fn key(series: &Series) -> impl IntoView + use<> {
    let (shape, path) = match series.shape {
        Shape::Line => ("line", "M0 6H24"),
        Shape::Ranges => ("dots bold", "M12 6h0"),
    };
    view! {
        <span>
            <svg aria-hidden="true">
                <path class=format!("{shape} ink-{}", series.ink) d=path />
            </svg>
            {series.label.clone()}
        </span>
    }
}

fn picture(drawing: &Drawing) -> impl IntoView + use<> {
    let level = |tick: Tick| {
        let y = percent(1.0 - tick.at);
        view! {
            <line class="grid" x1="0" x2="100%" y1=y.clone() y2=y.clone() />
            {label("tick-y", "0".into(), y, tick.label)}
        }
    };
    let strokes = drawing
        .strokes
        .iter()
        .map(|stroke| view! { <path class=stroke.class() d=stroke.path.clone() /> });
    let marks = drawing.marks.iter().map(|mark| {
        let class = match (mark.x > 0.7, mark.y > 0.9) {
            (true, true) => "mark below before",
            (true, _) => "mark before",
            (_, true) => "mark below",
            _ => "mark",
        };
        label(
            class,
            percent(mark.x),
            percent(1.0 - mark.y),
            mark.label.clone(),
        )
    });
    view! {
        <g>{drawing.y.ticks().into_iter().map(level).collect_view()}</g>
        <line class="axis" x1="0" x2="100%" y1="100%" y2="100%" />
        <g>{drawing.x.ticks().into_iter().map(foot).collect_view()}</g>
        <svg viewBox=VIEW_BOX preserveAspectRatio="none">{strokes.collect_view()}</svg>
        <g>{marks.collect_view()}</g>
    }
}

pub fn foot(tick: Tick) -> impl IntoView {
    label("tick-x", percent(tick.at), "100%".into(), tick.label)
}

fn label(class: &'static str, x: String, y: String, text: String) -> impl IntoView {
    view! { <text class=class x=x y=y>{text}</text> }
}

pub fn percent(share: f64) -> String {
    readable::percent((share * 10_000.0).round() / 10_000.0)
}
