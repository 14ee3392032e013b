//! A chart that stands alone, as a list of shapes. It is written as SVG here, and the page paints
//! the same list on a canvas for PNG.
//!
//! It is dark on white whatever the page's theme, since it goes into documents.

mod layout;

use std::fmt::Write;

use crate::core::report::Lanes;
use crate::core::report::chart::Chart;

/// Places are whole numbers, in so many units to a pixel.
pub const UNITS_PER_PIXEL: f64 = 4.0;
pub const FONT: &str = "Helvetica, Arial, sans-serif";
pub const BACKGROUND: &str = "#ffffff";

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub title: String,
    pub width: f64,
    pub height: f64,
    /// From the back to the front. The texts come over all of them.
    pub paths: Vec<Path>,
    pub texts: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// SVG path data.
    pub data: String,
    pub colour: &'static str,
    pub opacity: f64,
    /// With none, it is filled.
    pub pen: Option<Pen>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pen {
    pub width: f64,
    pub dashes: Vec<f64>,
    /// As SVG and the canvas both name it.
    pub cap: &'static str,
}

/// It has an outline in the background's colour, so that it can be read over a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub words: String,
    pub x: f64,
    pub y: f64,
    pub anchor: Anchor,
    pub size: f64,
    pub weight: &'static str,
    pub colour: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl From<&Chart> for Picture {
    fn from(chart: &Chart) -> Self {
        layout::chart(chart)
    }
}

impl From<&Lanes> for Picture {
    fn from(lanes: &Lanes) -> Self {
        layout::lanes(lanes)
    }
}

impl Picture {
    /// As in `backoff-the-server-s-queue.svg`.
    pub fn file_name(&self, ending: &str) -> String {
        let title = self.title.to_ascii_lowercase();
        let words: Vec<&str> = title
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        format!("backoff-{}.{ending}", words.join("-"))
    }

    pub fn to_svg(&self) -> String {
        let Self { width, height, .. } = self;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" font-family=\"{FONT}\" stroke-linejoin=\"round\" role=\"img\">\n<title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"{BACKGROUND}\"/>\n",
            width / UNITS_PER_PIXEL,
            height / UNITS_PER_PIXEL,
            escaped(&self.title)
        );
        // Writing to a String cannot fail.
        for Path {
            data,
            colour,
            opacity,
            pen,
        } in &self.paths
        {
            let paint = match pen {
                Some(Pen { width, dashes, cap }) => {
                    let dashes: Vec<String> = dashes.iter().map(f64::to_string).collect();
                    let dashes = if dashes.is_empty() {
                        "none".into()
                    } else {
                        dashes.join(" ")
                    };
                    format!(
                        r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linecap="{cap}""#
                    )
                }
                None => format!(r#"fill="{colour}""#),
            };
            let _ = writeln!(svg, r#"<path d="{data}" {paint} opacity="{opacity}"/>"#);
        }
        for text @ Text {
            x,
            y,
            size,
            weight,
            colour,
            ..
        } in &self.texts
        {
            let anchor = ["start", "middle", "end"][text.anchor as usize];
            let _ = writeln!(
                svg,
                r#"<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{size}" font-weight="{weight}" fill="{colour}" stroke="{BACKGROUND}" stroke-width="{}" paint-order="stroke">{}</text>"#,
                text.outline(),
                escaped(&text.words)
            );
        }
        svg + "</svg>\n"
    }
}

impl Text {
    pub fn outline(&self) -> f64 {
        self.size / 4.0
    }
}

/// XML cannot hold most control characters in any form.
fn escaped(text: &str) -> String {
    let is_allowed = |c: &char| !c.is_control() && !matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let text: String = text.chars().filter(is_allowed).collect();
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
