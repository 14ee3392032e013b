//! A chart as SVG geometry. For the page it is drawn in a square that the browser stretches to fit, so nothing
//! needs measuring.

use std::fmt::Write;

use super::{Chart, Point, Scale, Series, Shape, Unit};

/// As a share of the plot's height, with room for a label that stands above its place.
const LINE_OF_TEXT: f64 = 0.25;
pub const VIEW_BOX: &str = "0 0 2000 2000";

/// The rectangle that paths are drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub x: Scale,
    pub y: Scale,
    pub strokes: Vec<Stroke>,
    pub marks: Vec<PlacedMark>,
}

/// An SVG path, and how it is painted.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub paint: Paint,
    pub ink: u8,
    /// Whether there are so many dots or bars that they have to be thin.
    pub is_fine: bool,
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    Level,
    Stretch,
    Band,
    Line,
    Bars,
    Dots,
}

/// Where a mark's label goes, from 0 to 1 rightwards and upwards.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedMark {
    pub label: String,
    pub x: f64,
    pub y: f64,
}

impl Drawing {
    pub fn of(chart: &Chart, frame: Frame) -> Self {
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
            let (paint, [left, right], [bottom, top]) = if mark.is_level {
                (Paint::Level, [0.0, 1.0], [drawing.y.place(mark.to); 2])
            } else {
                (
                    Paint::Stretch,
                    [mark.from, mark.to].map(|x| drawing.x.place(x)),
                    [0.0, 1.0],
                )
            };
            let corners = [(left, bottom), (right, top)];
            let outline = [(left, bottom), (left, top), (right, top), (right, bottom)];
            let is_line = left == right || bottom == top;
            let (paint, points) = if is_line {
                (Paint::Level, &corners[..])
            } else {
                (paint, &outline[..])
            };
            drawing.strokes.push(Stroke {
                paint,
                ink: 0,
                is_fine: false,
                path: frame.path(points),
            });
            // Growth and outages crowd the left of a chart over time, so a level is named at its right.
            let x = if mark.is_level && chart.x.unit == Unit::Duration {
                right
            } else {
                left
            };
            let is_top_taken = drawing
                .marks
                .iter()
                .any(|other| other.y == 1.0 && !other.label.is_empty());
            drawing.marks.push(PlacedMark {
                label: mark.label.clone(),
                x,
                // A second label along the top goes under the first.
                y: top
                    - if is_top_taken && !mark.is_level {
                        LINE_OF_TEXT
                    } else {
                        0.0
                    },
            });
        }
        for series in &chart.series {
            drawing.add(series, frame);
        }
        drawing
    }

    fn add(&mut self, series: &Series, frame: Frame) {
        let placed = |y: fn(&Point) -> f64| {
            let place = |point: &Point| (self.x.place(point.x), self.y.place(y(point)));
            series.points.iter().map(place).collect::<Vec<_>>()
        };
        let (least, means, most) = (placed(|p| p.min), placed(|p| p.mean), placed(|p| p.max));
        let bars = |from: &[(f64, f64)], to: &[(f64, f64)]| -> String {
            from.iter()
                .zip(to)
                .map(|(&from, &to)| frame.path(&[from, to]))
                .collect()
        };

        let parts = match series.shape {
            Shape::Line if means.len() > 1 => {
                let outline: Vec<(f64, f64)> =
                    most.iter().chain(least.iter().rev()).copied().collect();
                let band = if least == most {
                    String::new()
                } else {
                    frame.path(&outline)
                };
                [(Paint::Band, band), (Paint::Line, frame.path(&means))]
            }
            _ => [
                (Paint::Bars, bars(&least, &most)),
                (Paint::Dots, bars(&means, &means)),
            ],
        };
        self.strokes.extend(parts.map(|(paint, path)| Stroke {
            paint,
            ink: series.ink,
            is_fine: means.len() > 30,
            path,
        }));
    }
}

impl Stroke {
    /// The CSS classes that paint it in the page.
    pub fn class(&self) -> String {
        let paint = ["level", "stretch", "band", "line", "bars", "dots"][self.paint as usize];
        format!(
            "{paint} {} ink-{}",
            if self.is_fine { "fine" } else { "bold" },
            self.ink
        )
    }
}

impl Frame {
    /// That of [`VIEW_BOX`].
    pub const SQUARE: Self = Self {
        left: 0.0,
        top: 0.0,
        width: 2000.0,
        height: 2000.0,
    };

    /// For a point that runs from 0 to 1, rightwards and upwards.
    pub fn place(self, (x, y): (f64, f64)) -> (f64, f64) {
        (
            self.left + x * self.width,
            self.top + (1.0 - y) * self.height,
        )
    }

    /// An SVG path through such points.
    pub fn path(self, points: &[(f64, f64)]) -> String {
        let mut path = String::new();
        for &point in points {
            let command = if path.is_empty() { 'M' } else { 'L' };
            let (x, y) = self.place(point);
            // Writing to a String cannot fail.
            let _ = write!(path, "{command}{} {}", x.round() as u32, y.round() as u32);
        }
        path
    }
}
