//! Legends, which stand beside the plot and so hide nothing.

use crate::canvas::{Align, Canvas, Pen, fitted, text_width};
use crate::colour::{Colour, INK, PAPER};
use crate::geometry::{Pixel, Rect, between, length};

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
    /// A small ring at each point.
    Rings,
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
            Self::Rings => points.iter().for_each(|&point| {
                canvas.disc(point, 0.24 * text, colour);
                canvas.disc(point, 0.15 * text, PAPER);
            }),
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

/// Lists the keys beside `plot`; if there is no room for all, evenly spaced ones from the first to the last.
pub(crate) fn draw(canvas: &mut Canvas, keys: &[Key], plot: Rect, text: f64) {
    let (left, pitch) = (plot.right + 0.7 * text, 1.2 * text);
    let room = ((plot.height() / pitch) as usize).max(3);
    let shown = if keys.len() <= room { keys.len() } else { room - 1 };
    let middle = |row: usize| plot.top + (row as f64 + 0.5) * pitch;
    for row in 0..shown {
        let (key, y) = (&keys[row * (keys.len() - 1) / (shown - 1).max(1)], middle(row));
        let sample = match key.style {
            Style::Dots | Style::Rings => vec![[left + SAMPLE * text / 2.0, y]],
            _ => vec![[left, y], [left + SAMPLE * text, y]],
        };
        key.style.draw(canvas, &sample, key.colour, text);
        let label = fitted(&key.label, 0.9 * text, LONGEST_LABEL * text);
        canvas.text(&label, [left + (SAMPLE + 0.45) * text, y], 0.9 * text, Align::Left, INK);
    }
    if shown < keys.len() {
        canvas.text(&format!("({} in all)", keys.len()), [left, middle(shown)], 0.9 * text, Align::Left, INK);
    }
}
