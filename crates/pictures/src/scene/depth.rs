//! A depth buffer: for each pixel, the nearest surface and its colour.
//!
//! Its points are in pixels, with the third part towards the viewer.

use std::ops::Range;

use super::Point;
use crate::colour::{Colour, PAPER};
use crate::geometry::{Rect, between, cross, extremes, offset, unit};

/// A line is tested for being hidden in pieces of this many pixels.
const PIECE: f64 = 3.0;
/// A line this many pixels behind a surface counts as lying on it.
const SLACK: f64 = 2.0;
/// Of two surfaces in one plane the later is seen, whatever the rounding.
const TIE: f32 = 0.02;

#[derive(Default)]
pub(super) struct DepthBuffer {
    spans: [Range<i32>; 2],
    pixels: Vec<(f32, Colour)>,
}

/// The pixels of a span whose centres lie between two positions.
fn covered([low, high]: [f64; 2], span: &Range<i32>) -> Range<i32> {
    (low.round() as i32).max(span.start)..(high.round() as i32).min(span.end)
}

/// Where the side from `p` to `q` crosses the row `y`.
fn crossing(p: Point, q: Point, y: f64) -> Option<f64> {
    ((p[1] < y) != (q[1] < y)).then(|| p[0] + (q[0] - p[0]) * (y - p[1]) / (q[1] - p[1]))
}

impl DepthBuffer {
    /// An empty one, over the part of `room` that the points take up.
    pub(super) fn around(points: impl Iterator<Item = Point> + Clone, room: Rect) -> Self {
        let room = [room.left as i32..room.right as i32, room.top as i32..room.bottom as i32];
        let span = |i: usize| covered(extremes(points.clone().map(|point| point[i])).unwrap_or_default(), &room[i]);
        let spans = [span(0), span(1)];
        Self { pixels: vec![(f32::NEG_INFINITY, PAPER); spans[0].len() * spans[1].len()], spans }
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y - self.spans[1].start) as usize * self.spans[0].len() + (x - self.spans[0].start) as usize
    }

    /// The depth of the nearest surface at a pixel; −∞ if there is none.
    pub(super) fn depth(&self, x: i32, y: i32) -> f32 {
        let is_inside = self.spans[0].contains(&x) && self.spans[1].contains(&y);
        if is_inside { self.pixels[self.index(x, y)].0 } else { f32::NEG_INFINITY }
    }

    /// Each pixel that has a surface, with its depth and colour.
    pub(super) fn surfaces(&self) -> impl Iterator<Item = ((i32, i32), f32, Colour)> {
        let rows = self.spans[1].clone().zip(self.pixels.chunks(self.spans[0].len().max(1)));
        let all = rows.flat_map(|(y, row)| self.spans[0].clone().zip(row).map(move |(x, it)| ((x, y), it.0, it.1)));
        all.filter(|pixel| pixel.1.is_finite())
    }

    /// Covers part of a row. `depth` and `colour` are functions of the x of a pixel's centre.
    fn span(&mut self, row: i32, ends: [f64; 2], depth: impl Fn(f64) -> f64, colour: impl Fn(f64) -> Colour) {
        for column in covered(ends, &self.spans[0]) {
            let (x, index) = (f64::from(column) + 0.5, self.index(column, row));
            let depth = depth(x) as f32;
            if depth + TIE > self.pixels[index].0 {
                self.pixels[index] = (depth, colour(x));
            }
        }
    }

    /// The light at its corners is interpolated, and `colour` gives the colour in that light.
    pub(super) fn add_triangle(&mut self, [a, b, c]: [Point; 3], light: [f64; 3], colour: impl Fn(f64) -> Colour) {
        let (ab, ac) = (between(a, b), between(a, c));
        let area = cross(ab, ac)[2];
        let Some(rows) = extremes([a[1], b[1], c[1]]).filter(|_| area.abs() > 1e-9) else { return };
        let gradient =
            |to_b: f64, to_c: f64| [to_b * ac[1] - to_c * ab[1], to_c * ab[0] - to_b * ac[0]].map(|it| it / area);
        let (slope, fade) = (gradient(ab[2], ac[2]), gradient(light[1] - light[0], light[2] - light[0]));
        for row in covered(rows, &self.spans[1]) {
            let y = f64::from(row) + 0.5;
            let ends = extremes([(a, b), (b, c), (c, a)].into_iter().filter_map(|(p, q)| crossing(p, q, y)));
            let (depth, lit) = (a[2] + slope[1] * (y - a[1]), light[0] + fade[1] * (y - a[1]));
            let ends = ends.unwrap_or_default();
            self.span(row, ends, |x| depth + slope[0] * (x - a[0]), |x| colour(lit + fade[0] * (x - a[0])));
        }
    }

    /// A flat polygon with this normal, which need not be convex.
    pub(super) fn add_polygon(&mut self, corners: &[Point], normal: Point, colour: Colour) {
        let Some(rows) = extremes(corners.iter().map(|it| it[1])).filter(|_| normal[2].abs() > 1e-9) else { return };
        let (a, mut crossings) = (corners[0], Vec::new());
        for row in covered(rows, &self.spans[1]) {
            let y = f64::from(row) + 0.5;
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            crossings.clear();
            crossings.extend(sides.filter_map(|(&p, &q)| crossing(p, q, y)));
            crossings.sort_by(f64::total_cmp);
            for &ends in crossings.as_chunks().0 {
                self.span(
                    row,
                    ends,
                    |x| a[2] - (normal[0] * (x - a[0]) + normal[1] * (y - a[1])) / normal[2],
                    |_| colour,
                );
            }
        }
    }

    /// `colour` is a function of the unit normal.
    pub(super) fn add_sphere(&mut self, centre: Point, radius: f64, colour: impl Fn(Point) -> Colour) {
        for row in covered([centre[1] - radius, centre[1] + radius], &self.spans[1]) {
            let y = f64::from(row) + 0.5 - centre[1];
            let half = (radius * radius - y * y).max(0.0).sqrt();
            let rise = |x: f64| (half * half - (x - centre[0]).powi(2)).max(0.0).sqrt();
            let ends = [centre[0] - half, centre[0] + half];
            self.span(row, ends, |x| centre[2] + rise(x), |x| colour(unit([x - centre[0], y, rise(x)])));
        }
    }

    /// Whether a point is in view, or less than `slack` behind a surface. On a steep slope only some of the pixels near
    /// it say so.
    pub(super) fn shows(&self, [x, y, depth]: Point, slack: f64) -> bool {
        [(0.0, 0.0), (1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .into_iter()
            .any(|(right, down)| f64::from(self.depth((x + right) as i32, (y + down) as i32)) <= depth + slack)
    }

    /// The parts of a line that are in view, and those that are hidden. Points that are not finite break each.
    pub(super) fn split(&self, line: &[Point]) -> [Vec<Point>; 2] {
        let mut parts = [Vec::new(), Vec::new()];
        if self.pixels.is_empty() {
            return [line.to_vec(), Vec::new()];
        }
        for pair in line.windows(2).filter(|pair| pair.as_flattened().iter().all(|part| part.is_finite())) {
            let along = between(pair[0], pair[1]);
            let pieces = (along[0].hypot(along[1]) / PIECE).ceil().clamp(1.0, 600.0);
            let at = |piece: f64| if piece == pieces { pair[1] } else { offset(pair[0], along, piece / pieces) };
            let mut before = None;
            for piece in (0..pieces as u32).map(f64::from) {
                let side = usize::from(!self.shows(at(piece + 0.5), SLACK));
                let part = &mut parts[side];
                if before.replace(side) == Some(side) {
                    part.pop();
                } else if part.last() != Some(&at(piece)) {
                    part.extend([[f64::NAN; 3], at(piece)]);
                }
                part.push(at(piece + 1.0));
            }
        }
        parts
    }
}
