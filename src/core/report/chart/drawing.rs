//! A chart as SVG geometry. It is drawn in a square that the browser stretches to fit, so nothing
//! needs measuring.

use std::fmt::Write;

use super::{Chart, Point, Scale, Series, Shape, Unit};

const SIDE: f64 = 2000.0;
pub const VIEW_BOX: &str = "0 0 2000 2000";

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub x: Scale,
    pub y: Scale,
    pub strokes: Vec<Stroke>,
    pub marks: Vec<PlacedMark>,
}

/// An SVG path and the CSS classes that paint it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub class: String,
    pub path: String,
}

/// Where a mark's label goes, from 0 to 1 rightwards and upwards.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedMark {
    pub label: String,
    pub x: f64,
    pub y: f64,
}

impl Drawing {
    pub fn of(chart: &Chart) -> Self {
        let (mut xs, mut ys) = (Vec::new(), Vec::new());
        for point in chart.series.iter().flat_map(|series| &series.points) {
            xs.push(point.x);
            ys.extend([point.min, point.mean, point.max]);
        }
        for mark in &chart.marks {
            if mark.is_level { &mut ys } else { &mut xs }.push(mark.to);
        }
        let mut drawing = Self {
            x: Scale::fitting(&chart.x, &xs),
            y: Scale::fitting(&chart.y, &ys),
            strokes: Vec::new(),
            marks: Vec::new(),
        };

        for mark in &chart.marks {
            let (class, [left, right], [bottom, top]) = if mark.is_level {
                ("level", [0.0, 1.0], [drawing.y.place(mark.to); 2])
            } else {
                (
                    "stretch",
                    [mark.from, mark.to].map(|x| drawing.x.place(x)),
                    [0.0, 1.0],
                )
            };
            let corners = [(left, bottom), (right, top)];
            let outline = [(left, bottom), (left, top), (right, top), (right, bottom)];
            let is_line = left == right || bottom == top;
            let (class, path) = if is_line {
                ("level", path(corners))
            } else {
                (class, path(outline))
            };
            drawing.strokes.push(Stroke {
                class: class.into(),
                path,
            });
            // Growth and outages crowd the left of a chart over time, so a level is named at its right.
            let x = if mark.is_level && chart.x.unit == Unit::Duration {
                right
            } else {
                left
            };
            drawing.marks.push(PlacedMark {
                label: mark.label.clone(),
                x,
                y: top,
            });
        }
        for series in &chart.series {
            drawing.add(series);
        }
        drawing
    }

    fn add(&mut self, series: &Series) {
        let placed = |y: fn(&Point) -> f64| {
            let place = |point: &Point| (self.x.place(point.x), self.y.place(y(point)));
            series.points.iter().map(place).collect::<Vec<_>>()
        };
        let (least, means, most) = (placed(|p| p.min), placed(|p| p.mean), placed(|p| p.max));
        let bars = |from: &[(f64, f64)], to: &[(f64, f64)]| -> String {
            from.iter()
                .zip(to)
                .map(|(&from, &to)| path([from, to]))
                .collect()
        };
        let size = if means.len() > 30 { "fine" } else { "bold" };
        let parts = match series.shape {
            Shape::Line if means.len() > 1 => {
                let outline = most.iter().chain(least.iter().rev()).copied();
                let band = if least == most {
                    String::new()
                } else {
                    path(outline)
                };
                [("band", band), ("line", path(means))]
            }
            _ => [
                ("bars", bars(&least, &most)),
                ("dots", bars(&means, &means)),
            ],
        };
        self.strokes.extend(parts.map(|(class, path)| Stroke {
            class: format!("{class} {size} ink-{}", series.ink),
            path,
        }));
    }
}

/// An SVG path through points that run from 0 to 1, rightwards and upwards.
pub fn path(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    let mut path = String::new();
    for (x, y) in points {
        let command = if path.is_empty() { 'M' } else { 'L' };
        let [x, y] = [x, 1.0 - y].map(|share| (share * SIDE).round() as u32);
        // Writing to a String cannot fail.
        let _ = write!(path, "{command}{x} {y}");
    }
    path
}
