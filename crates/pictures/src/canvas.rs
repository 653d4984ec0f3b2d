//! The marks that all pictures are made of, on a plotters bitmap, at fractional pixel positions.

use plotters::prelude::{BitMapBackend, Color, DrawingBackend, FontTransform, IntoFont};

use crate::Picture;
use crate::colour::Colour;
use crate::geometry::{Pixel, Rect, distance_to_segment, length};
use crate::svg::Mark;
use crate::text::{BASELINE, FAMILY, Piece, lay_out, text_width};

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub(crate) fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    /// The length of a dash, and of a gap.
    pub(crate) fn dash(self) -> f64 {
        2.0 * self.width + 4.0
    }
}

/// Which part of a text lies at its position. Vertically, that is always its middle.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

/// A picture being drawn on. Drawing into memory cannot fail, so plotters' results are dropped.
pub(crate) struct Canvas<'a> {
    backend: BitMapBackend<'a>,
    marks: &'a mut Option<Vec<Mark>>,
    whole: Rect,
    /// Lines, discs and polygons stay inside this.
    clip: Rect,
    /// Of lines, discs and polygons.
    opacity: f64,
    /// How much of each pixel the stroke in hand covers, so that it is inked once where the stroke meets itself.
    coverage: Vec<u8>,
    covered: Vec<(i32, i32)>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(picture: &'a mut Picture) -> Self {
        let whole = Rect::new(0.0, 0.0, f64::from(picture.width), f64::from(picture.height));
        let coverage = vec![0; picture.rgb.len() / 3];
        let backend = BitMapBackend::with_buffer(&mut picture.rgb, (picture.width, picture.height));
        Self { backend, marks: &mut picture.marks, whole, clip: whole, opacity: 1.0, coverage, covered: Vec::new() }
    }

    pub(crate) fn area(&self) -> Rect {
        self.whole
    }

    /// Draws with the marks kept inside `clip`.
    pub(crate) fn within(&mut self, clip: Rect, draw: impl FnOnce(&mut Self)) {
        self.clip = clip.meet(self.whole);
        self.record(|| Mark::Clip(clip));
        draw(self);
        self.record(|| Mark::Unclip);
        self.clip = self.whole;
    }

    /// Draws faintly.
    pub(crate) fn faded(&mut self, opacity: f64, draw: impl FnOnce(&mut Self)) {
        self.opacity = opacity;
        draw(self);
        self.opacity = 1.0;
    }

    fn record(&mut self, mark: impl FnOnce() -> Mark) {
        if let Some(marks) = self.marks {
            marks.push(mark());
        }
    }

    pub(crate) fn fill(&mut self, rect: Rect, colour: Colour) {
        let corner = |x: f64, y: f64| (x.round() as i32, y.round() as i32);
        let rect = rect.meet(self.clip);
        let (first, last) = (corner(rect.left, rect.top), corner(rect.right, rect.bottom));
        if first.0 < last.0 && first.1 < last.1 {
            let _ = self.backend.draw_rect(first, last, &colour.to_backend_color(), true);
            self.record(|| Mark::Polygon { corners: rect.corners().into(), colour, opacity: 1.0 });
        }
    }

    pub(crate) fn outline(&mut self, rect: Rect, pen: Pen) {
        let [a, b, c, d] = rect.corners();
        self.line(&[a, b, c, d, a], pen);
    }

    /// Colours single pixels. A picture that has any is no longer made of marks alone.
    pub(crate) fn pixels(&mut self, pixels: impl Iterator<Item = ((i32, i32), Colour)>, opacity: f64) {
        pixels.for_each(|(pixel, colour)| {
            *self.marks = None;
            let _ = self.backend.draw_pixel(pixel, colour.mix(opacity).to_backend_color());
        });
    }

    /// Fills a polygon that does not cross itself.
    pub(crate) fn polygon(&mut self, corners: &[Pixel], colour: Colour, opacity: f64) {
        let (corners, opacity) = (self.clip.cut_polygon(corners), opacity * self.opacity);
        let whole = corners.iter().map(|&[x, y]| (x as i32, y as i32));
        let _ = self.backend.fill_polygon(whole, &colour.mix(opacity).to_backend_color());
        if corners.len() > 2 && corners.iter().all(|&corner| length(corner).is_finite()) {
            self.record(|| Mark::Polygon { corners, colour, opacity });
        }
    }

    pub(crate) fn disc(&mut self, centre: Pixel, radius: f64, colour: Colour) {
        self.line(&[centre, centre], Pen::solid(colour, 2.0 * radius));
    }

    /// A smooth line with round joints, broken at points that are not finite. Plotters' own wide lines are jagged.
    pub(crate) fn line(&mut self, points: &[Pixel], pen: Pen) {
        let (reach, opacity) = (self.clip.grown(pen.width), self.opacity);
        let segments = Vec::from_iter(points.windows(2).filter_map(|pair| reach.cut_segment(pair[0], pair[1])));
        self.stroke(&segments, pen);
        if !segments.is_empty() {
            self.record(|| Mark::Line { segments, pen, opacity });
        }
    }

    fn stroke(&mut self, segments: &[[Pixel; 2]], pen: Pen) {
        let mut travelled = 0.0;
        for &[from, to] in segments {
            if pen.dashed {
                travelled = self.cover_dashes(from, to, pen, travelled);
            } else {
                self.cover(from, to, pen.width / 2.0);
            }
        }
        let stride = self.whole.right as usize;
        for (x, y) in self.covered.drain(..) {
            let coverage = std::mem::take(&mut self.coverage[y as usize * stride + x as usize]);
            let opacity = self.opacity * f64::from(coverage) / 255.0;
            let _ = self.backend.draw_pixel((x, y), pen.colour.mix(opacity).to_backend_color());
        }
    }

    /// Returns how far along the line `to` is.
    fn cover_dashes(&mut self, from: Pixel, to: Pixel, pen: Pen, start: f64) -> f64 {
        let (dash, period) = (pen.dash(), 2.0 * pen.dash());
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let at = |distance: f64| [0, 1].map(|i| from[i] + (to[i] - from[i]) * distance / length);
        let mut begin = -(start % period);
        while begin < length {
            let (first, last) = (begin.max(0.0), (begin + dash).min(length));
            if first < last {
                self.cover(at(first), at(last), pen.width / 2.0);
            }
            begin += period;
        }
        start + length
    }

    fn cover(&mut self, from: Pixel, to: Pixel, radius: f64) {
        let reach = radius + 0.5;
        let stride = self.whole.right as usize;
        let span = |low: f64, high: f64, least: f64, most: f64| {
            (low - reach).max(least).round() as i32..(high + reach).min(most).round() as i32
        };
        let rise = to[1] - from[1];
        let x_at = |y: f64| from[0] + (to[0] - from[0]) * ((y - from[1]) / rise).clamp(0.0, 1.0);
        for y in span(from[1].min(to[1]), from[1].max(to[1]), self.clip.top, self.clip.bottom) {
            let middle = f64::from(y) + 0.5;
            let (a, b) = if rise == 0.0 { (from[0], to[0]) } else { (x_at(middle - reach), x_at(middle + reach)) };
            for x in span(a.min(b), a.max(b), self.clip.left, self.clip.right) {
                let cell = &mut self.coverage[y as usize * stride + x as usize];
                if *cell == u8::MAX {
                    continue;
                }
                let coverage = ((reach - distance_to_segment([f64::from(x) + 0.5, middle], from, to)) * 255.0) as u8;
                if *cell == 0 && coverage > 0 {
                    self.covered.push((x, y));
                }
                *cell = coverage.max(*cell);
            }
        }
    }

    pub(crate) fn text(&mut self, text: &str, at: Pixel, size: f64, align: Align, colour: Colour) {
        let width = text_width(text, size);
        let left = match align {
            Align::Left => at[0],
            Align::Centre => at[0] - width / 2.0,
            Align::Right => at[0] - width,
        };
        self.glyphs(text, size, colour, FontTransform::None, |[along, down]| [left + along, at[1] + down]);
        if width > 0.0 && length(at).is_finite() {
            self.record(|| Mark::Text { text: text.into(), at, size, align, colour, is_upright: false });
        }
    }

    /// Text that reads upwards, centred on `at`.
    pub(crate) fn upright_text(&mut self, text: &str, at: Pixel, size: f64, colour: Colour) {
        let bottom = at[1] + text_width(text, size) / 2.0;
        self.glyphs(text, size, colour, FontTransform::Rotate270, |[along, down]| [at[0] + down, bottom - along]);
        if !text.is_empty() && length(at).is_finite() {
            self.record(|| Mark::Text { text: text.into(), at, size, align: Align::Centre, colour, is_upright: true });
        }
    }

    /// Places the glyphs one by one, since plotters leaves out their side bearings and so spaces them unevenly.
    /// `place` is given how far along the text a point is, and how far below its middle.
    fn glyphs(&mut self, text: &str, size: f64, colour: Colour, turn: FontTransform, place: impl Fn(Pixel) -> Pixel) {
        let baseline = BASELINE * size;
        lay_out(text, size, |piece| match piece {
            Piece::Letter { letter, size, at: [along, down] } => {
                // Plotters puts the baseline half the size below the position.
                let [x, y] = place([along, baseline + down - 0.5 * size]).map(|part| part.round() as i32);
                let style = (FAMILY, size).into_font().transform(turn.clone()).color(&colour);
                let _ = self.backend.draw_text(letter.encode_utf8(&mut [0; 4]), &style, (x, y));
            }
            Piece::Dot { radius, at: [along, down] } => {
                let centre = self.whole.cut_segment(place([along, baseline + down]), place([along, baseline + down]));
                self.stroke(centre.as_slice(), Pen::solid(colour, 2.0 * radius));
            }
        });
    }
}
