//! Any chart, with its values read out under the pointer or the arrow keys.

use std::sync::Arc;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

use super::download::{Download, Source};
use super::element::{Element, html, svg};
use super::extras::Extras;
use super::live;

use crate::core::report::chart::{Chart, Drawing, Frame, Series, Shape, Tick, VIEW_BOX};
use crate::core::text::readable;

#[component]
pub fn ChartView(chart: Memo<Chart>) -> Element {
    let drawing = move || Drawing::of(&chart.read(), Frame::SQUARE);
    let stop = RwSignal::new(None::<usize>);
    let stop_x = move || {
        stop.get()
            .and_then(|stop| chart.read().stops().get(stop).copied())
    };

    let follow_pointer = move |event: ev::PointerEvent| {
        let Some(area) = event.current_target() else {
            return;
        };
        let frame = area
            .unchecked_into::<web_sys::Element>()
            .get_bounding_client_rect();
        let pointer = (f64::from(event.client_x()) - frame.left()) / frame.width();
        let (scale, stops) = (drawing().x, chart.read().stops());
        let distance = |x: f64| (scale.place(x) - pointer).abs();
        stop.set(
            (0..stops.len()).min_by(|&a, &b| distance(stops[a]).total_cmp(&distance(stops[b]))),
        );
    };
    // A finger leaves as soon as it has tapped.
    let on_leave = move |event: ev::PointerEvent| {
        if event.pointer_type() != "touch" {
            stop.set(None);
        }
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
        let at = stop_x().map(|x| percent(drawing().x.place(x)));
        live::or_nothing(at.map(|x| line("cursor", [&x, "0"], [&x, "100%"])))
    };
    let legend = move || live::all(chart.read().series.iter().map(key));
    let caption = html("figcaption").children([
        html("span")
            .class("chart-title")
            .live_child(move || chart.read().title.clone()),
        html("span").class("legend").live_child(legend),
    ]);
    let plot = html("div")
        .class("plot")
        .attr("role", "img")
        .attr("tabindex", "0")
        .live_attr("aria-label", move || {
            format!("{}. Arrow keys read out the values.", chart.read().title)
        })
        .on(ev::pointermove, follow_pointer)
        .on(ev::pointerdown, follow_pointer)
        .on(ev::pointerleave, on_leave)
        .on(ev::focus, move |_| stop.set(stop.get().or(Some(0))))
        .on(ev::blur, move |_| stop.set(None))
        .on(ev::keydown, follow_keys)
        .child(
            decoration()
                .live_child(move || picture(&drawing()))
                .live_child(cursor),
        );
    html("figure").class("chart").children([
        caption,
        html("p")
            .class("axis-label")
            .live_child(move || chart.read().y.caption()),
        plot,
        html("p")
            .class("axis-label across")
            .live_child(move || chart.read().x.caption()),
        html("p")
            .class("readout")
            .attr("aria-live", "polite")
            .live_child(readout),
        save_links(Arc::new(move |extras, file_name| {
            (extras.save_chart)(chart, file_name)
        })),
    ])
}

/// It is given a file name, which tells the format.
type Save = dyn Fn(&Extras, &'static str) -> AnyView + Send + Sync;

pub fn save_links(save: Arc<Save>) -> Element {
    let link = |(label, file_name): (&'static str, &'static str)| {
        let save = save.clone();
        let source = Source::Extras(Arc::new(move |extras| save(extras, file_name)));
        view! { <Download label file_name source disabled=false /> }
    };
    let formats = [("Download SVG", "chart.svg"), ("Download PNG", "chart.png")];
    html("p").class("save").children(formats.map(link))
}

/// A picture that says nothing to a screen reader.
fn decoration() -> Element {
    svg("svg").attr("aria-hidden", "true")
}

fn key(series: &Series) -> Element {
    let (shape, path) = match series.shape {
        Shape::Line => ("line", "M0 6H24"),
        Shape::Ranges => ("dots bold", "M12 6h0"),
    };
    let sample = stroke(format!("{shape} ink-{}", series.ink), path);
    html("span")
        .child(decoration().child(sample))
        .text(&series.label)
}

fn picture(drawing: &Drawing) -> AnyView {
    let level = |tick: Tick| {
        let y = percent(1.0 - tick.at);
        let grid = line("grid", ["0", &y], ["100%", &y]);
        live::all([grid, label("tick-y", "0".into(), y, tick.label)])
    };
    let strokes = drawing
        .strokes
        .iter()
        .map(|one| stroke(one.class(), &one.path));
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
    live::all([
        svg("g").child(live::all(drawing.y.ticks().into_iter().map(level))),
        line("axis", ["0", "100%"], ["100%", "100%"]),
        svg("g").child(live::all(drawing.x.ticks().into_iter().map(foot))),
        svg("svg")
            .attr("viewBox", VIEW_BOX)
            .attr("preserveAspectRatio", "none")
            .children(strokes),
        svg("g").children(marks),
    ])
}

pub fn foot(tick: Tick) -> Element {
    label("tick-x", percent(tick.at), "100%".into(), tick.label)
}

fn label(class: &'static str, x: String, y: String, text: String) -> Element {
    svg("text")
        .class(class)
        .attr("x", x)
        .attr("y", y)
        .text(text)
}

fn line(class: &'static str, [x1, y1]: [&str; 2], [x2, y2]: [&str; 2]) -> Element {
    let ends = [("x1", x1), ("y1", y1), ("x2", x2), ("y2", y2)];
    ends.iter()
        .fold(svg("line").class(class), |line, &(name, at)| {
            line.attr(name, at.to_owned())
        })
}

fn stroke(class: String, path: &str) -> Element {
    svg("path").attr("class", class).attr("d", path.to_owned())
}

pub fn percent(share: f64) -> String {
    readable::percent((share * 10_000.0).round() / 10_000.0)
}
