//! Histograms: how many values fall in each of some equal ranges.

use crate::Picture;
use crate::axis::{self, Axis, FOOT, Plot, TEXT, TITLE};
use crate::canvas::Canvas;
use crate::colour::SERIES;
use crate::geometry::{Rect, extremes};

const SIZE: [f64; 2] = [1500.0, 850.0];
const MOST_BARS: f64 = 80.0;
/// The vertical axis reaches at least this count, so that its ticks are whole numbers.
const COUNT_TICKS: usize = 7;

/// The spread of some values.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// Written above it.
    pub title: String,
    /// Written below it.
    pub x_label: String,
    /// What is counted.
    pub y_label: String,
    /// Those that are not finite are left out.
    pub values: Vec<f64>,
}

impl Histogram {
    /// Draws it.
    pub fn draw(&self) -> Picture {
        let mut picture = Picture::blank(SIZE[0], SIZE[1]);
        let mut canvas = Canvas::new(&mut picture);
        let area = canvas.area();
        axis::title(&mut canvas, &self.title, area, TEXT);

        let range = extremes(self.values.iter().copied());
        // An axis with no margin, since it gives a width even to values that are all the same.
        let span = Axis::new(range, 0.0, 0.0);
        let counts = self.counts(&span);
        let tallest = counts.iter().fold(COUNT_TICKS, |most, &count| most.max(count));
        let y = Axis::new(Some([0.0, 1.05 * tallest as f64]), 0.0, COUNT_TICKS as f64);
        let left = area.left + 2.4 * TEXT + y.width(0.9 * TEXT);
        let rect = Rect::new(left.round(), TITLE, (area.right - 1.5 * TEXT).round(), area.bottom - FOOT);
        let plot = Plot { rect, x: Axis::new(range, 0.04, rect.width() / (4.2 * TEXT)), y, text: TEXT };
        let edge = |index: usize| span.low + (span.high - span.low) * (index as f64 / counts.len() as f64);
        canvas.within(rect, |canvas| {
            plot.grid(canvas);
            for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
                let ([left, top], [right, _]) =
                    (plot.pixel([edge(index), count as f64]), plot.pixel([edge(index + 1), 0.0]));
                // A lone value in a tail must still show.
                canvas.fill(Rect::new(left + 1.0, top.min(rect.bottom - 3.0), right - 1.0, rect.bottom), SERIES[0]);
            }
        });
        plot.side(&mut canvas, &self.y_label, area.left + 1.1 * TEXT);
        plot.foot(&mut canvas, &self.x_label);
        drop(canvas);
        picture
    }

    /// By Rice's rule, made odd so that values that are all the same lie in the middle of a bar.
    fn counts(&self, span: &Axis) -> Vec<usize> {
        let bars = (2.0 * (self.values.len() as f64).cbrt()).min(MOST_BARS) as usize | 1;
        let mut counts = vec![0; bars];
        for &value in self.values.iter().filter(|value| value.is_finite()) {
            counts[((span.fraction(value) * bars as f64) as usize).min(bars - 1)] += 1;
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_finite_value_is_in_one_bar() {
        let counts = |values: Vec<f64>| {
            let span = Axis::new(extremes(values.iter().copied()), 0.0, 0.0);
            Histogram { values, ..Histogram::default() }.counts(&span)
        };
        assert_eq!(counts((0..10).map(f64::from).chain([f64::NAN]).collect()), [2; 5]);
        assert_eq!(counts(vec![3.0; 10]), [0, 0, 10, 0, 0]);
    }
}
