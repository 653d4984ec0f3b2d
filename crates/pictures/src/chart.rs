//! Line charts: panels stacked on one horizontal axis.

use crate::Picture;
use crate::axis::{self, Axis, FOOT, Plot, TEXT, TITLE};
use crate::canvas::{Canvas, Pen};
use crate::colour::{self, Colour, GREY, HIGHLIGHT, SERIES, tint};
use crate::geometry::{Pixel, Rect, extremes, length};
use crate::legend::{self, Key, Style};

const WIDTH: f64 = 1500.0;
const GAP: f64 = 40.0;

/// Panels that share a horizontal axis.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// Written above it.
    pub title: String,
    /// Written below it.
    pub x_label: String,
    /// From top to bottom.
    pub panels: Vec<Panel>,
    /// Events, marked on every panel.
    pub marks: Vec<Marks>,
}

/// Series that share a vertical axis.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// Written beside it.
    pub y_label: String,
    /// Later ones are drawn on top.
    pub series: Vec<Series>,
    /// A shaded range of the horizontal axis.
    pub highlight: Option<Highlight>,
}

/// A line, or a set of points.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Its name in the legend; if empty, it is not listed.
    pub label: String,
    /// A point that is not finite breaks the line.
    pub points: Vec<[f64; 2]>,
    /// How to draw them.
    pub style: Style,
    /// Which colour of the palette; by default, its place in the panel.
    pub colour: Option<usize>,
}

/// Events of one kind.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Their name in the legend.
    pub label: String,
    /// Where they lie on the horizontal axis.
    pub at: Vec<f64>,
}

/// A shaded range.
#[derive(Clone, Debug, Default)]
pub struct Highlight {
    /// Its name in the legend.
    pub label: String,
    /// Its ends.
    pub range: [f64; 2],
}

/// How values are laid along the axes.
#[derive(Clone, Copy)]
enum Scale<'a> {
    Plain,
    /// One scale for both.
    Equal,
    /// The points hold logarithms: along the horizontal axis, and along the vertical one in these panels.
    Logarithmic(&'a [usize]),
}

impl Series {
    /// A solid line.
    pub fn line(label: impl Into<String>, points: Vec<[f64; 2]>) -> Self {
        Self { label: label.into(), points, ..Self::default() }
    }

    /// A dashed line.
    pub fn dashed(label: impl Into<String>, points: Vec<[f64; 2]>) -> Self {
        Self { style: Style::Dashed, ..Self::line(label, points) }
    }

    /// Separate points.
    pub fn points(label: impl Into<String>, points: Vec<[f64; 2]>) -> Self {
        Self { style: Style::Dots, ..Self::line(label, points) }
    }

    /// Takes this colour of the palette.
    #[must_use]
    pub fn colour(self, index: usize) -> Self {
        Self { colour: Some(index), ..self }
    }

    fn pixels(&self, plot: &Plot) -> Vec<Pixel> {
        self.points.iter().map(|&point| plot.pixel(point)).collect()
    }

    fn draw(&self, canvas: &mut Canvas, plot: &Plot, colour: Colour, thin: bool) {
        let pixels = self.pixels(plot);
        let style = if self.style == Style::Line && thin { Style::Thin } else { self.style };
        style.draw(canvas, &pixels, colour, plot.text);
        let blank = |index: usize| pixels.get(index).is_none_or(|&pixel| !length(pixel).is_finite());
        for index in (0..pixels.len()).filter(|&index| blank(index.wrapping_sub(1)) && blank(index + 1)) {
            Style::Dots.draw(canvas, &pixels[index..=index], colour, plot.text);
        }
    }
}

impl Panel {
    fn colours(&self) -> impl Iterator<Item = (&Series, Colour)> {
        let index = |place: usize| self.series[place].colour.unwrap_or(place);
        let count = (0..self.series.len()).map(index).max().map_or(0, |last| last + 1);
        self.series.iter().enumerate().map(move |(place, series)| (series, colour::series(index(place), count)))
    }

    fn keys(&self) -> Vec<Key> {
        let series = self.colours().map(|(series, colour)| (&series.label, colour, series.style));
        let highlight = self.highlight.iter().map(|highlight| (&highlight.label, HIGHLIGHT, Style::Broad));
        let named = series.chain(highlight).filter(|key| !key.0.is_empty());
        named.map(|(label, colour, style)| Key { label: label.clone(), colour, style }).collect()
    }

    fn values(&self, axis: usize) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| &series.points).map(move |point| point[axis])
    }
}

impl Chart {
    /// Draws it.
    pub fn draw(&self) -> Picture {
        self.draw_scaled(Scale::Plain)
    }

    /// Draws it with one scale for both axes, unless that would flatten it to a sliver.
    pub fn draw_to_scale(&self) -> Picture {
        self.draw_scaled(if self.panels.len() == 1 { Scale::Equal } else { Scale::Plain })
    }

    /// Draws it with a logarithmic horizontal axis, and such a vertical one in the panels of these numbers. On those,
    /// a value that is not above zero breaks the line.
    pub fn draw_logarithmic(&self, panels: &[usize]) -> Picture {
        let mut chart = self.clone();
        for (index, panel) in chart.panels.iter_mut().enumerate() {
            for [x, y] in panel.series.iter_mut().flat_map(|series| &mut series.points) {
                (*x, *y) = (x.log10(), if panels.contains(&index) { y.log10() } else { *y });
            }
        }
        let ends = chart.panels.iter_mut().flat_map(|panel| &mut panel.highlight).flat_map(|it| &mut it.range);
        ends.chain(chart.marks.iter_mut().flat_map(|marks| &mut marks.at)).for_each(|x| *x = x.log10());
        chart.draw_scaled(Scale::Logarithmic(panels))
    }

    fn draw_scaled(&self, scale: Scale) -> Picture {
        let count = self.panels.len().max(1) as f64;
        let mut picture = Picture::blank(WIDTH, TITLE + FOOT + count * (270.0 + 410.0 / count + GAP) - GAP);
        let mut canvas = Canvas::new(&mut picture);
        let area = canvas.area();
        axis::title(&mut canvas, &self.title, area, TEXT);
        self.draw_panels(&mut canvas, Rect { top: TITLE, ..area }, TEXT, scale);
        drop(canvas);
        picture
    }

    /// Draws charts side by side, in rows of `columns`, under one title.
    pub fn draw_sheet(title: &str, charts: &[Self], columns: usize) -> Picture {
        let (width, height, text) = (900.0, 470.0, 0.95 * TEXT);
        let mut picture =
            Picture::blank(width * columns as f64, TITLE + height * charts.len().div_ceil(columns) as f64);
        let mut canvas = Canvas::new(&mut picture);
        let area = canvas.area();
        axis::title(&mut canvas, title, area, 1.1 * TEXT);
        for (index, chart) in charts.iter().enumerate() {
            let (left, top) = ((index % columns) as f64 * width, TITLE + (index / columns) as f64 * height);
            let cell = Rect::new(left, top, left + width, top + height);
            axis::title(&mut canvas, &chart.title, cell, 0.85 * text);
            chart.draw_panels(&mut canvas, Rect { top: top + 2.0 * text, ..cell }, text, Scale::Plain);
        }
        drop(canvas);
        picture
    }

    fn draw_panels(&self, canvas: &mut Canvas, area: Rect, text: f64, scale: Scale) {
        let count = self.panels.len() as f64;
        let height = (area.height() - FOOT + GAP) / count - GAP;
        let sides = self.panels.iter().map(|panel| Axis::new(extremes(panel.values(1)), 0.06, height / (2.0 * text)));
        let side = |(index, side): (usize, Axis)| match scale {
            Scale::Logarithmic(panels) if panels.contains(&index) => side.logarithmic(height / (2.0 * text)),
            _ => side,
        };
        let sides: Vec<Axis> = sides.enumerate().map(side).collect();
        let mut keys: Vec<Vec<Key>> = self.panels.iter().map(Panel::keys).collect();
        if let Some(shortest) = keys.iter_mut().min_by_key(|keys| keys.len()) {
            shortest.extend(self.mark_keys());
        }
        // Where every line is alone in its panel and named by its axis, a legend would say nothing.
        let named =
            |(keys, panel): (&Vec<Key>, &Panel)| matches!(&keys[..], [key] if panel.y_label.starts_with(&key.label));
        if keys.iter().zip(&self.panels).all(named) {
            keys.iter_mut().for_each(Vec::clear);
        }
        let left = area.left + 2.4 * text + sides.iter().map(|side| side.width(0.9 * text)).fold(0.0, f64::max);
        let right = area.right - keys.iter().map(|keys| legend::width(keys, text)).fold(0.0, f64::max);
        let ticks = (right - left) / (4.2 * text);
        let x = self.x_axis(ticks);
        let x = if matches!(scale, Scale::Logarithmic(_)) { x.logarithmic(ticks) } else { x };
        for (index, ((panel, y), keys)) in self.panels.iter().zip(sides).zip(keys).enumerate() {
            let top = (area.top + index as f64 * (height + GAP)).round();
            let rect = Rect::new(left.round(), top, right.round(), top + height.round());
            let mut plot = Plot { rect, x: x.clone(), y, text };
            if matches!(scale, Scale::Equal) {
                plot.equalise();
            }
            canvas.within(rect, |canvas| self.draw_data(canvas, &plot, panel));
            plot.side(canvas, &panel.y_label, area.left + 1.1 * text);
            legend::draw(canvas, &keys, rect, text);
            if index + 1 == self.panels.len() {
                plot.foot(canvas, &self.x_label);
            }
        }
    }

    /// Lines that run from left to right fill the width; anything else gets a margin.
    fn x_axis(&self, ticks: f64) -> Axis {
        let mut series = self.panels.iter().flat_map(|panel| &panel.series);
        let filling = series.all(|series| {
            series.style != Style::Dots && series.points.is_sorted_by(|a, b| a[0] <= b[0] + 1e-12 * b[0].abs())
        });
        let highlights = self.panels.iter().flat_map(|panel| &panel.highlight).flat_map(|highlight| highlight.range);
        let range = extremes(self.panels.iter().flat_map(|panel| panel.values(0)).chain(highlights));
        Axis::new(range, if filling { 0.0 } else { 0.04 }, ticks)
    }

    fn mark_keys(&self) -> impl Iterator<Item = Key> {
        let key = |(index, marks): (usize, &Marks)| Key {
            label: marks.label.clone(),
            colour: mark_colour(index),
            style: Style::Dashed,
        };
        self.marks.iter().enumerate().map(key)
    }

    fn draw_data(&self, canvas: &mut Canvas, plot: &Plot, panel: &Panel) {
        let (Rect { top, bottom, .. }, column) = (plot.rect, |x: f64| plot.pixel([x, 0.0])[0]);
        if let Some(Highlight { range: [from, to], .. }) = panel.highlight {
            canvas.fill(Rect::new(column(from) - 1.5, top, column(to) + 1.5, bottom), HIGHLIGHT);
        }
        plot.grid(canvas);
        for (index, marks) in self.marks.iter().enumerate() {
            let (colour, row) = (mark_colour(index), top + 10.0 * index as f64);
            for x in marks.at.iter().map(|&x| column(x).floor() + 0.5) {
                // Many full lines would bury the data, so then only the ticks along the top remain.
                if marks.at.len() * self.marks.len() <= 60 {
                    canvas.line(&[[x, top], [x, bottom]], Pen { colour: tint(colour, 0.7), width: 1.0, dashed: true });
                }
                canvas.line(&[[x, row], [x, row + 9.0]], Pen::solid(colour, 2.0));
            }
        }
        // One width for all, or the thin lines would seem to matter less.
        let busy = |series: &Series| Style::for_line(&series.pixels(plot), plot.rect) == Style::Thin;
        let thin = panel.series.iter().filter(|series| series.style == Style::Line).any(busy);
        panel.colours().for_each(|(series, colour)| series.draw(canvas, plot, colour, thin));
    }
}

/// From the end of the palette, which series reach last.
fn mark_colour(index: usize) -> Colour {
    if index == 0 { GREY } else { SERIES[(2 * SERIES.len() - 2 - index % SERIES.len()) % SERIES.len()] }
}
