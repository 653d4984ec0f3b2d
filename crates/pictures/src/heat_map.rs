//! A value over a grid of two others.

use crate::Picture;
use crate::axis::{self, Axis, FOOT, Plot, TEXT, TITLE};
use crate::canvas::{Align, Canvas, Pen};
use crate::colour::{GREY, INK, gradient, tint};
use crate::geometry::{Rect, extremes};
use crate::text::fitted;

/// Evenly spaced values along one side of a [`HeatMap`].
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Written along the axis.
    pub label: String,
    /// The first value.
    pub from: f64,
    /// The last value, which may be less than the first.
    pub to: f64,
    /// How many values there are.
    pub count: usize,
}

impl Grid {
    /// The boundary before cell `index`.
    fn edge(&self, index: usize) -> f64 {
        let spacing = (self.to - self.from) / (self.count.max(2) - 1) as f64;
        let spacing = if spacing == 0.0 { 0.1 * self.from.abs().max(1e-9) } else { spacing };
        self.from + (index as f64 - 0.5) * spacing
    }

    fn axis(&self, ticks: f64) -> Axis {
        Axis::new(extremes([self.edge(0), self.edge(self.count)]), 0.0, ticks)
    }
}

/// A coloured cell for each point of a grid.
#[derive(Clone, Debug, Default)]
pub struct HeatMap {
    /// Written above it.
    pub title: String,
    /// The horizontal side.
    pub x: Grid,
    /// The vertical side.
    pub y: Grid,
    /// Written along the colour bar.
    pub value_label: String,
    /// The value of cell (i, j) is at `i * y.count + j`. One that is not finite is drawn grey.
    pub values: Vec<f64>,
}

impl HeatMap {
    /// Draws it.
    pub fn draw(&self) -> Picture {
        let mut picture = Picture::blank(1400.0, 1100.0);
        let mut canvas = Canvas::new(&mut picture);
        let area = canvas.area();
        let (y, scale) = (self.y.axis(10.0), Axis::new(extremes(self.values.iter().copied()), 0.0, 10.0));
        let (left, right) = (2.4 * TEXT + y.width(0.9 * TEXT), area.right - 5.0 * TEXT - scale.width(0.9 * TEXT));
        let rect = Rect::new(left.round(), TITLE + 0.5 * TEXT, right.round(), area.bottom - FOOT);
        let plot = Plot { rect, x: self.x.axis(9.0), y, text: TEXT };
        axis::title(&mut canvas, &self.title, area, TEXT);
        for (index, &value) in self.values.iter().enumerate().take(self.x.count * self.y.count) {
            let (i, j) = (index / self.y.count, index % self.y.count);
            let [a, b] = [0, 1].map(|next| plot.pixel([self.x.edge(i + next), self.y.edge(j + next)]));
            let colour = if value.is_finite() { gradient(scale.fraction(value)) } else { tint(GREY, 0.5) };
            canvas.fill(Rect::new(a[0].min(b[0]), a[1].min(b[1]), a[0].max(b[0]), a[1].max(b[1])), colour);
        }
        plot.side(&mut canvas, &self.y.label, 1.1 * TEXT);
        plot.foot(&mut canvas, &self.x.label);
        self.draw_bar(&mut canvas, Rect { left: rect.right + TEXT, right: rect.right + 2.2 * TEXT, ..rect }, &scale);
        drop(canvas);
        picture
    }

    fn draw_bar(&self, canvas: &mut Canvas, bar: Rect, scale: &Axis) {
        for row in (0..bar.height() as u32).map(f64::from) {
            let stripe = Rect { top: bar.bottom - row - 1.0, bottom: bar.bottom - row, ..bar };
            canvas.fill(stripe, gradient(row / bar.height()));
        }
        let (pen, right) = (Pen::solid(GREY, 1.5), canvas.area().right);
        canvas.outline(bar, pen);
        for (value, label) in &scale.ticks {
            let y = bar.bottom - scale.fraction(*value) * bar.height();
            canvas.line(&[[bar.right, y], [bar.right + 0.25 * TEXT, y]], pen);
            canvas.text(label, [bar.right + 0.45 * TEXT, y], 0.9 * TEXT, Align::Left, INK);
        }
        canvas.text(scale.note(), [right - TEXT, bar.top - 0.8 * TEXT], 0.85 * TEXT, Align::Right, INK);
        let label = fitted(&self.value_label, TEXT, bar.height());
        canvas.upright_text(&label, [right - 1.1 * TEXT, bar.centre()[1]], TEXT, INK);
        if !self.values.iter().all(|value| value.is_finite()) {
            let y = bar.bottom + 2.3 * TEXT;
            canvas.fill(Rect { top: y - 0.4 * TEXT, bottom: y + 0.4 * TEXT, ..bar }, tint(GREY, 0.5));
            canvas.text("none", [bar.right + 0.45 * TEXT, y], 0.9 * TEXT, Align::Left, INK);
        }
    }
}
