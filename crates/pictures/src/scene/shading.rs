//! Draws a surface: shaded, see-through, and outlined more strongly where it does not hide itself.

use std::ops::Range;

use super::stage::Stage;
use super::{Point, Solid};
use crate::canvas::{Canvas, Pen};
use crate::colour::tint;
use crate::geometry::{Pixel, between, cross, dot, extremes, length, offset, unit};

/// Towards the light, in the picture's axes: from above, to the left and in front.
const LIGHT: Point = [-0.36, -0.6, 0.714];
/// Edges are tested for being hidden in pieces of this many pixels.
const PIECE: f64 = 5.0;

pub(super) fn draw(canvas: &mut Canvas, stage: &Stage, solid: &Solid, pen: Pen) {
    let surface = &solid.surface;
    let seen = |point: Point| {
        let [x, y] = stage.pixel(point);
        [x, y, dot(between(solid.at, point), stage.camera.out) * stage.scale]
    };
    let points: Vec<Point> = solid.vertices().map(seen).collect();
    let mut nearest = DepthBuffer::around(&points, stage);
    surface.triangles.iter().for_each(|triangle| nearest.add(triangle.map(|index| points[index])));
    nearest.paint(canvas, solid);

    let side = |[a, b]: [usize; 2], c: usize| cross(between(points[a], points[b]), between(points[a], points[c]))[2];
    let folds = surface.smooth.iter().filter(|&&(edge, [c, d])| side(edge, c) * side(edge, d) >= 0.0);
    let edges = surface.creases.iter().map(|&edge| (edge, true)).chain(folds.map(|&(edge, _)| (edge, false)));
    let (mut shown, mut hidden): (Vec<Pixel>, Vec<Pixel>) = Default::default();
    for ([a, b], is_crease) in edges {
        let along = between(points[a], points[b]);
        let pieces = (length([along[0], along[1]]) / PIECE).ceil().clamp(1.0, 400.0);
        let at = |piece: f64| offset(points[a], along, piece / pieces);
        for piece in (0..pieces as u32).map(f64::from) {
            let line = [at(piece), at(piece + 1.0), [f64::NAN; 3]].map(|[x, y, _]| [x, y]);
            if nearest.shows(at(piece + 0.5)) {
                shown.extend(line);
            } else if is_crease {
                hidden.extend(line);
            }
        }
    }
    canvas.line(&hidden, Pen::solid(tint(pen.colour, 0.5), 1.0));
    canvas.line(&shown, pen);
}

/// For each pixel of a rectangle, the nearest triangle's depth and how much light it gets.
struct DepthBuffer {
    spans: [Range<i32>; 2],
    pixels: Vec<(f32, f32)>,
}

/// The pixels of a span whose centres lie between two positions.
fn covered([low, high]: [f64; 2], span: &Range<i32>) -> Range<i32> {
    (low.round() as i32).max(span.start)..(high.round() as i32).min(span.end)
}

impl DepthBuffer {
    fn around(points: &[Point], stage: &Stage) -> Self {
        let room = [stage.rect.left as i32..stage.rect.right as i32, stage.rect.top as i32..stage.rect.bottom as i32];
        let span = |i: usize| covered(extremes(points.iter().map(|point| point[i])).unwrap_or_default(), &room[i]);
        let spans = [span(0), span(1)];
        Self { pixels: vec![(f32::NEG_INFINITY, 0.0); spans[0].len() * spans[1].len()], spans }
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y - self.spans[1].start) as usize * self.spans[0].len() + (x - self.spans[0].start) as usize
    }

    fn add(&mut self, [a, b, c]: [Point; 3]) {
        let normal = unit(cross(between(a, b), between(a, c)));
        let Some(rows) = extremes([a[1], b[1], c[1]]).filter(|_| normal[2].abs() > 1e-9) else { return };
        let light = (dot(normal, LIGHT) * normal[2].signum()).max(0.0) as f32;
        for row in covered(rows, &self.spans[1]) {
            let y = f64::from(row) + 0.5;
            let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| (p[1] < y) != (q[1] < y));
            let crossings = edges.map(|(p, q)| p[0] + (q[0] - p[0]) * (y - p[1]) / (q[1] - p[1]));
            for column in covered(extremes(crossings).unwrap_or_default(), &self.spans[0]) {
                let x = f64::from(column) + 0.5;
                let depth = (a[2] - (normal[0] * (x - a[0]) + normal[1] * (y - a[1])) / normal[2]) as f32;
                let index = self.index(column, row);
                if depth > self.pixels[index].0 {
                    self.pixels[index] = (depth, light);
                }
            }
        }
    }

    fn paint(&self, canvas: &mut Canvas, solid: &Solid) {
        for y in self.spans[1].clone() {
            for x in self.spans[0].clone() {
                let (depth, light) = self.pixels[self.index(x, y)];
                if depth.is_finite() {
                    let opacity = (0.42 - 0.3 * f64::from(light)) * if solid.faint { 0.4 } else { 1.0 };
                    canvas.blend((x, y), solid.colour, opacity);
                }
            }
        }
    }

    /// Whether a point on the surface is in view. On a steep slope only some of the pixels near it say so.
    fn shows(&self, [x, y, depth]: Point) -> bool {
        let is_open = |(x, y): (i32, i32)| {
            let is_inside = self.spans[0].contains(&x) && self.spans[1].contains(&y);
            !is_inside || f64::from(self.pixels[self.index(x, y)].0) <= depth + 2.0
        };
        [(0.0, 0.0), (1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .into_iter()
            .any(|(right, down)| is_open(((x + right) as i32, (y + down) as i32)))
    }
}
