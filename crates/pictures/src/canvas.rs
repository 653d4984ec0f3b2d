//! The marks that all pictures are made of, on a plotters bitmap, at fractional pixel positions.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use plotters::prelude::{BitMapBackend, Color, DrawingBackend, FontStyle, FontTransform, IntoFont};

use crate::Picture;
use crate::colour::Colour;
use crate::geometry::{Pixel, Rect, distance_to_segment};

const FAMILY: &str = "dalembert";

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    let bytes = dejavu::sans::regular();
    let registered = plotters::style::register_font(FAMILY, FontStyle::Normal, bytes);
    FontRef::try_from_slice(bytes).ok().filter(|_| registered.is_ok()).expect("the embedded font is valid")
});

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
    whole: Rect,
    /// Lines, discs and polygons stay inside this.
    clip: Rect,
    /// How much of each pixel the stroke in hand covers, so that it is inked once where the stroke meets itself.
    coverage: Vec<u8>,
    covered: Vec<(i32, i32)>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(picture: &'a mut Picture) -> Self {
        let whole = Rect::new(0.0, 0.0, f64::from(picture.width), f64::from(picture.height));
        let coverage = vec![0; picture.rgb.len() / 3];
        let backend = BitMapBackend::with_buffer(&mut picture.rgb, (picture.width, picture.height));
        Self { backend, whole, clip: whole, coverage, covered: Vec::new() }
    }

    pub(crate) fn area(&self) -> Rect {
        self.whole
    }

    /// Draws with the marks kept inside `clip`.
    pub(crate) fn within(&mut self, clip: Rect, draw: impl FnOnce(&mut Self)) {
        self.clip = clip.meet(self.whole);
        draw(self);
        self.clip = self.whole;
    }

    pub(crate) fn fill(&mut self, rect: Rect, colour: Colour) {
        let corner = |x: f64, y: f64| (x.round() as i32, y.round() as i32);
        let rect = rect.meet(self.clip);
        let (first, last) = (corner(rect.left, rect.top), corner(rect.right, rect.bottom));
        if first.0 < last.0 && first.1 < last.1 {
            let _ = self.backend.draw_rect(first, last, &colour.to_backend_color(), true);
        }
    }

    pub(crate) fn outline(&mut self, rect: Rect, pen: Pen) {
        let [a, b, c, d] = rect.corners();
        self.line(&[a, b, c, d, a], pen);
    }

    pub(crate) fn blend(&mut self, pixel: (i32, i32), colour: Colour, opacity: f64) {
        let _ = self.backend.draw_pixel(pixel, colour.mix(opacity).to_backend_color());
    }

    /// Fills a polygon that does not cross itself.
    pub(crate) fn polygon(&mut self, corners: &[Pixel], colour: Colour, opacity: f64) {
        let corners = self.clip.cut_polygon(corners).into_iter().map(|[x, y]| (x as i32, y as i32));
        let _ = self.backend.fill_polygon(corners, &colour.mix(opacity).to_backend_color());
    }

    pub(crate) fn disc(&mut self, centre: Pixel, radius: f64, colour: Colour) {
        self.line(&[centre, centre], Pen::solid(colour, 2.0 * radius));
    }

    /// A smooth line with round joints, broken at points that are not finite. Plotters' own wide lines are jagged.
    pub(crate) fn line(&mut self, points: &[Pixel], pen: Pen) {
        let reach = self.clip.grown(pen.width);
        let mut travelled = 0.0;
        for pair in points.windows(2) {
            let Some([from, to]) = reach.cut_segment(pair[0], pair[1]) else { continue };
            if pen.dashed {
                travelled = self.cover_dashes(from, to, pen.width, travelled);
            } else {
                self.cover(from, to, pen.width / 2.0);
            }
        }
        let stride = self.whole.right as usize;
        for (x, y) in self.covered.drain(..) {
            let coverage = std::mem::take(&mut self.coverage[y as usize * stride + x as usize]);
            let _ = self.backend.draw_pixel((x, y), pen.colour.mix(f64::from(coverage) / 255.0).to_backend_color());
        }
    }

    /// Returns how far along the line `to` is.
    fn cover_dashes(&mut self, from: Pixel, to: Pixel, width: f64, start: f64) -> f64 {
        let (dash, period) = (2.0 * width + 4.0, 4.0 * width + 8.0);
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let at = |distance: f64| [0, 1].map(|i| from[i] + (to[i] - from[i]) * distance / length);
        let mut begin = -(start % period);
        while begin < length {
            let (first, last) = (begin.max(0.0), (begin + dash).min(length));
            if first < last {
                self.cover(at(first), at(last), width / 2.0);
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
        self.glyphs(text, size, colour, FontTransform::None, |along| [left + along, at[1] - 0.2 * size]);
    }

    /// Text that reads upwards, centred on `at`.
    pub(crate) fn upright_text(&mut self, text: &str, at: Pixel, size: f64, colour: Colour) {
        let bottom = at[1] + text_width(text, size) / 2.0;
        self.glyphs(text, size, colour, FontTransform::Rotate270, |along| [at[0] - 0.2 * size, bottom - along]);
    }

    /// Places the glyphs one by one, since plotters leaves out their side bearings and so spaces them unevenly.
    fn glyphs(&mut self, text: &str, size: f64, colour: Colour, turn: FontTransform, place: impl Fn(f64) -> Pixel) {
        let font = FONT.as_scaled(size as f32);
        let style = (FAMILY, size).into_font().transform(turn).color(&colour);
        let mut along = 0.0;
        for letter in letters(text) {
            let glyph = font.glyph_id(letter);
            let [x, y] = place(along + f64::from(font.h_side_bearing(glyph)).floor());
            let _ =
                self.backend.draw_text(letter.encode_utf8(&mut [0; 4]), &style, (x.round() as i32, y.round() as i32));
            along += f64::from(font.h_advance(glyph));
        }
    }
}

/// A letter that the font lacks is written as its code point, since empty boxes would make unlike names look alike.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let shown = |letter: char| match letter {
        _ if letter.is_control() => vec![' '],
        _ if FONT.glyph_id(letter).0 == 0 => format!("⟨{:04X}⟩", u32::from(letter)).chars().collect(),
        _ => vec![letter],
    };
    text.chars().flat_map(shown)
}

pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    let font = FONT.as_scaled(size as f32);
    letters(text).map(|letter| f64::from(font.h_advance(font.glyph_id(letter)))).sum()
}

/// The text, with its middle left out if it is wider than `room`: names tend to differ at their ends.
pub(crate) fn fitted(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.to_owned();
    }
    let letters: Vec<char> = text.chars().collect();
    let shortened =
        |kept: usize| letters[..kept].iter().chain(&['…']).chain(&letters[letters.len() - kept..]).collect();
    let longest = (letters.len() / 2).min(200);
    (0..=longest).rev().map(shortened).find(|text: &String| text_width(text, size) <= room).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_letter_that_the_font_lacks_shows_its_code_point() {
        assert_eq!(String::from_iter(super::letters("θ₁ж角")), "θ₁ж⟨89D2⟩");
        assert_eq!(String::from_iter(super::letters("⟨⟩")), "⟨⟩");
    }
}
