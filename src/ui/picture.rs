//! Saves a chart as SVG or PNG.
//!
//! The PNG is painted on a canvas. Loading the SVG as an image would need a looser content policy.

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, Path2d};

use super::download::save;
use crate::core::report::picture::{BACKGROUND, FONT, Picture, UNITS_PER_PIXEL};

/// Sharp on a dense screen.
const PNG_SCALE: f64 = 2.0;

/// `file_name` gives only the format. It shows something only if saving fails.
pub fn save_as(picture: &Picture, file_name: &str) -> AnyView {
    let ending = file_name.rsplit('.').next().unwrap_or_default();
    let url = match ending {
        "png" => png_url(picture),
        _ => Ok(format!(
            "data:image/svg+xml,{}",
            js_sys::encode_uri_component(&picture.to_svg())
        )),
    };
    match url {
        Ok(url) => {
            save(&url, &picture.file_name(ending));
            ().into_any()
        }
        Err(_) => view! { <span role="alert">"The browser could not draw it."</span> }.into_any(),
    }
}

fn png_url(picture: &Picture) -> Result<String, JsValue> {
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    let scale = PNG_SCALE / UNITS_PER_PIXEL;
    canvas.set_width((picture.width * scale) as u32);
    canvas.set_height((picture.height * scale) as u32);
    let context: CanvasRenderingContext2d = canvas
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    context.scale(scale, scale)?;
    paint(picture, &context)?;
    canvas.to_data_url()
}

fn paint(picture: &Picture, context: &CanvasRenderingContext2d) -> Result<(), JsValue> {
    context.set_fill_style_str(BACKGROUND);
    context.fill_rect(0.0, 0.0, picture.width, picture.height);
    context.set_line_join("round");
    for path in &picture.paths {
        let outline = Path2d::new_with_path_string(&path.data)?;
        context.set_global_alpha(path.opacity);
        context.set_fill_style_str(path.colour);
        context.set_stroke_style_str(path.colour);
        let Some(pen) = &path.pen else {
            context.fill_with_path_2d(&outline);
            continue;
        };
        context.set_line_width(pen.width);
        context.set_line_cap(pen.cap);
        context.set_line_dash(
            &pen.dashes
                .iter()
                .copied()
                .map(JsValue::from)
                .collect::<Array>(),
        )?;
        context.stroke_with_path(&outline);
    }
    context.set_global_alpha(1.0);
    context.set_line_dash(&Array::new())?;
    context.set_stroke_style_str(BACKGROUND);
    for text in &picture.texts {
        context.set_font(&format!("{} {}px {FONT}", text.weight, text.size));
        context.set_text_align(["start", "center", "end"][text.anchor as usize]);
        context.set_line_width(text.outline());
        context.set_fill_style_str(text.colour);
        context.stroke_text(&text.words, text.x, text.y)?;
        context.fill_text(&text.words, text.x, text.y)?;
    }
    Ok(())
}
