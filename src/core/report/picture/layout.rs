//! Where the parts of a picture go. Figures here are in pixels.

use super::{Anchor, Path, Pen, Picture, Text, UNITS_PER_PIXEL};
use crate::core::report::Lanes;
use crate::core::report::chart::{Chart, Drawing, Frame, Paint, Series, Shape, Stroke, Tick};

const WIDTH: f64 = 800.0;
const MARGIN: f64 = 20.0;
const LINE: f64 = 20.0;
const PLOT_LEFT: f64 = 90.0;
const PLOT_HEIGHT: f64 = 300.0;
const LANE_HEIGHT: f64 = 18.0;
const KEY_WIDTH: f64 = 30.0;
/// Text cannot be measured here, so this errs on the wide side.
const CHARACTER_WIDTH: f64 = 6.8;

// The page's light theme, as in `style/tokens.css` and `style/chart.css`.
const TEXT: &str = "#171b24";
const MUTED: &str = "#565f70";
const GRID: &str = "#dadee6";
const AXIS: &str = "#858d9c";
const BAD: &str = "#b8211a";
const INKS: [(&str, &[f64]); 6] = [
    ("#1f57d6", &[]),
    ("#4a5466", &[7.0, 3.0]),
    ("#b4530a", &[2.0, 2.0]),
    ("#0d7c73", &[10.0, 3.0, 2.0, 3.0]),
    ("#8b3fb8", &[4.0, 6.0]),
    (TEXT, &[1.0, 4.0]),
];

/// A picture that is filled from the top down.
struct Sheet {
    picture: Picture,
    /// How far down it is filled.
    y: f64,
}

pub(super) fn chart(chart: &Chart) -> Picture {
    let mut sheet = Sheet::titled(&chart.title);
    sheet.legend(&chart.series);
    sheet.line_of_text(&chart.y.caption());
    let frame = frame(
        PLOT_LEFT,
        sheet.y + 12.0,
        WIDTH - PLOT_LEFT - 1.5 * MARGIN,
        PLOT_HEIGHT,
    );
    let drawing = Drawing::of(chart, frame);
    for Tick { at, label } in drawing.y.ticks() {
        sheet.stroke(frame.path(&[(0.0, at), (1.0, at)]), GRID, 1.0, &[]);
        sheet.label(&label, frame, (0.0, at), (-6.0, 4.0), Anchor::End, MUTED);
    }
    sheet.foot(frame, &drawing.x.ticks());
    drawing
        .strokes
        .into_iter()
        .for_each(|stroke| sheet.paint(stroke));
    for mark in drawing.marks {
        let (across, anchor) = if mark.x > 0.7 {
            (-5.0, Anchor::End)
        } else {
            (5.0, Anchor::Start)
        };
        let down = if mark.y > 0.9 { 14.0 } else { -5.0 };
        sheet.label(
            &mark.label,
            frame,
            (mark.x, mark.y),
            (across, down),
            anchor,
            TEXT,
        );
    }
    sheet.label(
        &chart.x.caption(),
        frame,
        (0.5, 0.0),
        (0.0, 2.0 * LINE),
        Anchor::Middle,
        MUTED,
    );
    sheet.y += 12.0 + PLOT_HEIGHT + 2.0 * LINE;
    sheet.finished()
}

pub(super) fn lanes(lanes: &Lanes) -> Picture {
    let mut sheet = Sheet::titled(&lanes.title);
    sheet.line_of_text(&lanes.key);
    let (top, width) = (sheet.y + 10.0, WIDTH - 2.5 * MARGIN);
    sheet.y += LINE;
    for lane in &lanes.lanes {
        sheet.line_of_text(&lane.label);
        let (line, blocks) = lane.paths(frame(MARGIN, sheet.y + 6.0, width, LANE_HEIGHT));
        sheet.stroke(line, INKS[1].0, 1.5, &[]);
        sheet.fill(blocks.clone(), INKS[0].0, 0.55);
        sheet.stroke(blocks, INKS[0].0, 1.5, &[]);
        sheet.y += 8.0 + LANE_HEIGHT;
    }
    let all = frame(MARGIN, top, width, sheet.y + 8.0 - top);
    if let Some(Tick { at, label }) = &lanes.limit {
        let (across, anchor) = if *at > 0.5 {
            (-5.0, Anchor::End)
        } else {
            (5.0, Anchor::Start)
        };
        sheet.stroke(all.path(&[(*at, 0.0), (*at, 1.0)]), BAD, 2.0, &[6.0, 4.0]);
        sheet.label(label, all, (*at, 1.0), (across, 12.0), anchor, BAD);
    }
    if !lanes.ticks.is_empty() {
        sheet.foot(all, &lanes.ticks);
        sheet.y += 1.5 * LINE;
    }
    sheet.finished()
}

fn frame(left: f64, top: f64, width: f64, height: f64) -> Frame {
    let [left, top, width, height] = [left, top, width, height].map(units);
    Frame {
        left,
        top,
        width,
        height,
    }
}

fn units(pixels: f64) -> f64 {
    (pixels * UNITS_PER_PIXEL).round()
}

impl Sheet {
    fn titled(title: &str) -> Self {
        let y = MARGIN + 14.0;
        let heading = Text {
            words: title.into(),
            x: units(MARGIN),
            y: units(y),
            anchor: Anchor::Start,
            size: units(16.0),
            weight: "bold",
            colour: TEXT,
        };
        let picture = Picture {
            title: title.into(),
            width: units(WIDTH),
            height: 0.0,
            paths: Vec::new(),
            texts: vec![heading],
        };
        Self {
            picture,
            y: y + 4.0,
        }
    }

    fn finished(self) -> Picture {
        Picture {
            height: units((self.y + MARGIN).round()),
            ..self.picture
        }
    }

    fn legend(&mut self, all: &[Series]) {
        let mut x = WIDTH;
        for series in all {
            let width = KEY_WIDTH + CHARACTER_WIDTH * series.label.chars().count() as f64 + 16.0;
            if x + width > WIDTH {
                (x, self.y) = (MARGIN, self.y + LINE);
            }
            let key = frame(x, self.y - 4.0, KEY_WIDTH - 6.0, 0.0);
            let (paint, ends) = match series.shape {
                Shape::Line => (Paint::Line, [(0.0, 0.0), (1.0, 0.0)]),
                Shape::Ranges => (Paint::Dots, [(0.5, 0.0); 2]),
            };
            self.paint(Stroke {
                paint,
                ink: series.ink,
                is_fine: false,
                path: key.path(&ends),
            });
            self.label(
                &series.label,
                key,
                (1.0, 0.0),
                (6.0, 4.0),
                Anchor::Start,
                TEXT,
            );
            x += width;
        }
    }

    fn line_of_text(&mut self, words: &str) {
        self.y += LINE;
        self.label(
            words,
            frame(MARGIN, self.y, 0.0, 0.0),
            (0.0, 0.0),
            (0.0, 0.0),
            Anchor::Start,
            MUTED,
        );
    }

    /// The axis along the bottom of a frame.
    fn foot(&mut self, frame: Frame, ticks: &[Tick]) {
        self.stroke(frame.path(&[(0.0, 0.0), (1.0, 0.0)]), AXIS, 1.0, &[]);
        for Tick { at, label } in ticks {
            self.label(label, frame, (*at, 0.0), (0.0, 17.0), Anchor::Middle, MUTED);
        }
    }

    /// At a point of a frame, moved rightwards and downwards.
    fn label(
        &mut self,
        words: &str,
        frame: Frame,
        point: (f64, f64),
        shift: (f64, f64),
        anchor: Anchor,
        colour: &'static str,
    ) {
        let (x, y) = frame.place(point);
        let (x, y) = (x.round() + units(shift.0), y.round() + units(shift.1));
        self.picture.texts.push(Text {
            words: words.into(),
            x,
            y,
            anchor,
            size: units(12.0),
            weight: "normal",
            colour,
        });
    }

    fn paint(
        &mut self,
        Stroke {
            paint,
            ink,
            is_fine,
            path,
        }: Stroke,
    ) {
        let (colour, dashes) = INKS[usize::from(ink) % INKS.len()];
        let thick = |opacity: f64, cap: &'static str| Path {
            data: path.clone(),
            colour,
            opacity,
            pen: Some(Pen {
                width: units(if is_fine { 4.0 } else { 8.0 }),
                dashes: Vec::new(),
                cap,
            }),
        };
        match paint {
            _ if path.is_empty() => {}
            Paint::Level => self.stroke(path, TEXT, 1.0, &[2.0, 4.0]),
            Paint::Stretch => self.fill(path, BAD, 0.12),
            Paint::Band => self.fill(path, colour, 0.13),
            Paint::Line => self.stroke(path, colour, 2.0, dashes),
            Paint::Bars => self.picture.paths.push(thick(0.4, "butt")),
            // A canvas drops a line of no length, where SVG draws its round ends.
            Paint::Dots => self.picture.paths.push(Path {
                data: path.replace('L', "l0.1 0L"),
                ..thick(1.0, "round")
            }),
        }
    }

    fn stroke(&mut self, data: String, colour: &'static str, width: f64, dashes: &[f64]) {
        let pen = Pen {
            width: units(width),
            dashes: dashes.iter().copied().map(units).collect(),
            cap: "butt",
        };
        self.picture.paths.push(Path {
            data,
            colour,
            opacity: 1.0,
            pen: Some(pen),
        });
    }

    fn fill(&mut self, data: String, colour: &'static str, opacity: f64) {
        self.picture.paths.push(Path {
            data,
            colour,
            opacity,
            pen: None,
        });
    }
}
