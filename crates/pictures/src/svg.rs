//! The marks of a picture, written as SVG.

use std::fmt::{self, Write};

use crate::canvas::{Align, Pen};
use crate::colour::Colour;
use crate::geometry::{Pixel, Rect};
use crate::text::{BASELINE, SUBSCRIPT, em, letters};

/// At 240 pixels to the inch, as in the PNG.
const POINTS_PER_PIXEL: f64 = 0.3;

/// One thing that was drawn. All its numbers are finite.
#[derive(Clone)]
pub(crate) enum Mark {
    /// Later marks stay inside this, up to the next [`Self::Unclip`].
    Clip(Rect),
    Unclip,
    Line {
        segments: Vec<[Pixel; 2]>,
        pen: Pen,
        opacity: f64,
    },
    Polygon {
        corners: Vec<Pixel>,
        colour: Colour,
        opacity: f64,
    },
    /// If upright, it reads upwards.
    Text {
        text: String,
        at: Pixel,
        size: f64,
        align: Align,
        colour: Colour,
        is_upright: bool,
    },
}

pub(crate) fn write(out: &mut String, [width, height]: [u32; 2], marks: &[Mark], comment: &str) -> fmt::Result {
    let [wide, high] = [width, height].map(|side| Number(f64::from(side) * POINTS_PER_PIXEL));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<!-- {comment} -->")?;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}pt" height="{high}pt""#)?;
    write!(out, r#" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif""#)?;
    writeln!(out, r#" stroke-linecap="round" stroke-linejoin="round" xml:space="preserve">"#)?;
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="#ffffff"/>"##)?;
    for mark in marks {
        match mark {
            Mark::Clip(rect) => {
                // Named by its sides, so that several pictures in one page cannot take each other's.
                let [x, y, w, h] = [rect.left, rect.top, rect.width(), rect.height()].map(Number);
                let id = format!("clip-{x}-{y}-{w}-{h}");
                writeln!(out, r#"<clipPath id="{id}"><rect x="{x}" y="{y}" width="{w}" height="{h}"/></clipPath>"#)?;
                writeln!(out, r#"<g clip-path="url(#{id})">"#)?;
            }
            Mark::Unclip => writeln!(out, "</g>")?,
            Mark::Line { segments, pen, opacity } => line(out, segments, *pen, *opacity)?,
            Mark::Polygon { corners, colour, opacity } => {
                write!(out, r#"<polygon points=""#)?;
                corners.iter().try_for_each(|&[x, y]| write!(out, "{},{} ", Number(x), Number(y)))?;
                writeln!(out, r#"" {}/>"#, Paint("fill", *colour, *opacity))?;
            }
            Mark::Text { text, at, size, align, colour, is_upright } => {
                let [x, y] = at.map(Number);
                write!(
                    out,
                    r#"<text x="{x}" y="{}" font-size="{}""#,
                    Number(at[1] + BASELINE * size),
                    Number(em(*size))
                )?;
                match align {
                    Align::Left => {}
                    Align::Centre => write!(out, r#" text-anchor="middle""#)?,
                    Align::Right => write!(out, r#" text-anchor="end""#)?,
                }
                if *is_upright {
                    write!(out, r#" transform="rotate(-90 {x} {y})""#)?;
                }
                write!(out, " {}>", Paint("fill", *colour, 1.0))?;
                content(out, text, *size)?;
                writeln!(out, "</text>")?;
            }
        }
    }
    writeln!(out, "</svg>")
}

fn line(out: &mut String, segments: &[[Pixel; 2]], pen: Pen, opacity: f64) -> fmt::Result {
    if let [[from, to]] = segments
        && from == to
    {
        let ([x, y], radius) = (from.map(Number), Number(pen.width / 2.0));
        return writeln!(out, r#"<circle cx="{x}" cy="{y}" r="{radius}" {}/>"#, Paint("fill", pen.colour, opacity));
    }
    write!(out, r#"<path d=""#)?;
    let mut end = None;
    for &[from, to] in segments {
        if end.replace(to) != Some(from) {
            write!(out, "M{} {}", Number(from[0]), Number(from[1]))?;
        }
        write!(out, "L{} {}", Number(to[0]), Number(to[1]))?;
    }
    write!(out, r#"" fill="none" {} stroke-width="{}""#, Paint("stroke", pen.colour, opacity), Number(pen.width))?;
    if pen.dashed {
        write!(out, r#" stroke-dasharray="{}""#, Number(pen.dash()))?;
    }
    writeln!(out, "/>")
}

/// Subscripts are shifted with `dy`, since some viewers ignore `baseline-shift`.
fn content(out: &mut String, text: &str, size: f64) -> fmt::Result {
    let letters = Vec::from_iter(letters(text));
    for (index, run) in letters.chunk_by(|a, b| a.1 == b.1).enumerate() {
        let (is_lowered, drop) = (run[0].1, Number(SUBSCRIPT.1 * size));
        if is_lowered {
            write!(out, r#"<tspan dy="{drop}" font-size="{}">"#, Number(em(SUBSCRIPT.0 * size)))?;
        } else if index > 0 {
            write!(out, r#"<tspan dy="-{drop}">"#)?;
        }
        for &(letter, _) in run {
            match letter {
                '&' => out.push_str("&amp;"),
                '<' => out.push_str("&lt;"),
                '>' => out.push_str("&gt;"),
                _ => out.push(letter),
            }
        }
        if is_lowered || index > 0 {
            out.push_str("</tspan>");
        }
    }
    Ok(())
}

/// To a hundredth of a pixel.
#[derive(Clone, Copy)]
struct Number(f64);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", (100.0 * self.0).round() / 100.0)
    }
}

/// The attributes of a fill or a stroke, with its colour and opacity.
struct Paint(&'static str, Colour, f64);

impl fmt::Display for Paint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(what, colour, opacity) = *self;
        write!(out, r##"{what}="#{:02x}{:02x}{:02x}""##, colour.0, colour.1, colour.2)?;
        if opacity < 1.0 { write!(out, r#" {what}-opacity="{}""#, Number(opacity)) } else { Ok(()) }
    }
}
