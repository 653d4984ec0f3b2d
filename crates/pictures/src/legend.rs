//! Legends, which stand beside the plot and so hide nothing.

use crate::Glyph;
use crate::canvas::{Align, Canvas, Pen};
use crate::colour::{Colour, INK, PAPER};
use crate::geometry::{Pixel, Rect, between, length};
use crate::text::{fitted, text_width};

/// How a line, or a set of points, is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// A solid line.
    #[default]
    Line,
    /// A dashed line.
    Dashed,
    /// A thin line.
    Thin,
    /// A broad line.
    Broad,
    /// A dot at each point.
    Dots,
    /// A small dot at each of very many points.
    Specks,
    /// A small ring at each point.
    Rings,
    /// A sign at each point.
    Glyphs(Glyph),
}

impl Style {
    /// A line that runs to and fro over the whole plot shows more when it is thin.
    pub(crate) fn for_line(points: &[Pixel], plot: Rect) -> Self {
        let lengths = points.windows(2).map(|pair| length(between(pair[0], pair[1])));
        let ink: f64 = lengths.filter(|length| length.is_finite()).sum();
        if ink > plot.width() * plot.height() / 40.0 { Self::Thin } else { Self::Line }
    }

    /// Draws the points; `text` is the height of the picture's text, which sets the scale.
    pub(crate) fn draw(self, canvas: &mut Canvas, points: &[Pixel], colour: Colour, text: f64) {
        let line = |width: f64| Pen { colour, width: (width * text).max(1.0), dashed: self == Self::Dashed };
        match self {
            Self::Line | Self::Dashed => canvas.line(points, line(0.1)),
            Self::Thin => canvas.line(points, line(0.05)),
            Self::Broad => canvas.line(points, line(0.19)),
            Self::Dots => points.iter().for_each(|&point| canvas.disc(point, 0.19 * text, colour)),
            Self::Specks => points.iter().for_each(|&point| canvas.disc(point, 0.08 * text, colour)),
            Self::Rings => points.iter().for_each(|&point| {
                canvas.disc(point, 0.24 * text, colour);
                canvas.disc(point, 0.15 * text, PAPER);
            }),
            Self::Glyphs(glyph) => points.iter().for_each(|&at| glyph.draw(canvas, at, [1.0, 0.0], colour, 0.8 * text)),
        }
    }
}

/// One line of a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// What it stands for.
    pub label: String,
    /// The sample's colour.
    pub colour: Colour,
    /// The sample's style.
    pub style: Style,
}

const LONGEST_LABEL: f64 = 13.0;
const SAMPLE: f64 = 1.4;

/// The room that a legend needs to the right of its plot.
pub(crate) fn width(keys: &[Key], text: f64) -> f64 {
    let widest = keys.iter().map(|key| text_width(&key.label, 0.9 * text)).reduce(f64::max);
    widest.map_or(1.5 * text, |widest| widest.min(LONGEST_LABEL * text) + (SAMPLE + 1.9) * text)
}

/// Lists the keys beside `plot`.
pub(crate) fn draw(canvas: &mut Canvas, keys: &[Key], plot: Rect, text: f64) {
    let (left, pitch) = (plot.right + 0.7 * text, 1.2 * text);
    let middle = |row: usize| plot.top + (row as f64 + 0.5) * pitch;
    let shown = chosen(keys, (plot.height() / pitch) as usize);
    for (row, key) in shown.iter().enumerate() {
        let sample = match key.style {
            // This one hangs below its point.
            Style::Glyphs(Glyph::Support) => vec![[left + SAMPLE * text / 2.0, middle(row) - 0.45 * text]],
            Style::Dots | Style::Specks | Style::Rings | Style::Glyphs(_) => {
                vec![[left + SAMPLE * text / 2.0, middle(row)]]
            }
            _ => vec![[left, middle(row)], [left + SAMPLE * text, middle(row)]],
        };
        key.style.draw(canvas, &sample, key.colour, text);
        let label = fitted(&key.label, 0.9 * text, LONGEST_LABEL * text);
        canvas.text(&label, [left + (SAMPLE + 0.45) * text, middle(row)], 0.9 * text, Align::Left, INK);
    }
    if shown.len() < keys.len() {
        let note = format!("+ {} more", keys.len() - shown.len());
        canvas.text(&note, [left, middle(shown.len())], 0.9 * text, Align::Left, INK);
    }
}

/// All the keys, if they fit in `rows`. Otherwise the solid lines, which are the many, give way first.
fn chosen(keys: &[Key], rows: usize) -> Vec<&Key> {
    if keys.len() <= rows {
        return keys.iter().collect();
    }
    let (lines, others): (Vec<&Key>, Vec<&Key>) = keys.iter().partition(|key| key.style == Style::Line);
    let count = rows.saturating_sub(1 + others.len()).max(2).min(lines.len());
    let spaced = (0..count).map(|index| lines[index * (lines.len() - 1) / (count - 1).max(1)]);
    spaced.chain(others).take(rows.max(3) - 1).collect()
}
