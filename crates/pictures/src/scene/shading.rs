//! How surfaces are lit and outlined, and the see-through drawing of one.

use std::array::from_fn;

use super::depth::DepthBuffer;
use super::stage::Stage;
use super::{Point, Solid};
use crate::canvas::{Canvas, Pen};
use crate::colour::{Colour, rgb, tint};
use crate::geometry::{Pixel, between, cross, dot, offset, unit};

/// Towards the light, in the picture's axes: from above, to the left and in front.
const LIGHT: Point = [-0.36, -0.6, 0.714];
const SHADES: usize = 48;

/// How much light a surface gets, from 0 to 1, whose unit normal in the picture's axes is this. It fades past the
/// terminator too, so that the far side keeps its form.
pub(super) fn light(normal: Point) -> f64 {
    (dot(normal, LIGHT) + 0.3) / 1.3
}

/// The shades of one colour.
pub(super) struct Shades([Colour; SHADES]);

impl Shades {
    pub(super) fn new(colour: Colour) -> Self {
        Self(from_fn(|index| {
            let light = index as f64 / (SHADES - 1) as f64;
            dimmed(tint(colour, 0.72 - 0.27 * light * light), 0.62 + 0.38 * light)
        }))
    }

    pub(super) fn at(&self, light: f64) -> Colour {
        self.0[((light * SHADES as f64) as usize).min(SHADES - 1)]
    }
}

pub(super) fn dimmed(colour: Colour, brightness: f64) -> Colour {
    rgb([colour.0, colour.1, colour.2].map(|part| (f64::from(part) * brightness) as u8))
}

/// A solid in the picture's axes.
pub(super) struct Projected<'a> {
    pub solid: &'a Solid,
    pub points: Vec<Point>,
}

impl<'a> Projected<'a> {
    pub(super) fn new(solid: &'a Solid, stage: &Stage) -> Self {
        Self { solid, points: solid.vertices().map(|vertex| stage.seen(vertex)).collect() }
    }

    pub(super) fn add_to(&self, buffer: &mut DepthBuffer, stage: &Stage) {
        let (surface, shades) = (&self.solid.surface, Shades::new(self.solid.colour));
        // Normals transform by the cofactors, since the axes may stretch or mirror.
        let axes = self.solid.axes.map(|axis| stage.turned(axis));
        let cofactors: [Point; 3] = from_fn(|i| cross(axes[(i + 1) % 3], axes[(i + 2) % 3]));
        for (triangle, normals) in surface.triangles.iter().zip(&surface.normals) {
            let corners @ [a, b, c] = triangle.map(|index| self.points[index]);
            let facing = cross(between(a, b), between(a, c))[2].signum();
            let seen = |normal: Point| (0..3).fold([0.0; 3], |sum, i| offset(sum, cofactors[i], facing * normal[i]));
            buffer.add_triangle(corners, normals.map(|normal| light(unit(seen(normal)))), |light| shades.at(light));
        }
    }

    /// Its creases, and the rest of its outline: each a line that is broken between its edges.
    pub(super) fn edges(&self) -> [Vec<Point>; 2] {
        let (surface, points) = (&self.solid.surface, &self.points);
        let side = |[a, b]: [usize; 2], c| cross(between(points[a], points[b]), between(points[a], points[c]))[2];
        let folds = surface.smooth.iter().filter(|&&(edge, [c, d])| side(edge, c) * side(edge, d) >= 0.0);
        let line = |&[a, b]: &[usize; 2]| [points[a], points[b], [f64::NAN; 3]];
        [surface.creases.iter().flat_map(line).collect(), folds.map(|fold| &fold.0).flat_map(line).collect()]
    }

    /// Tints what lies behind it, and outlines it more strongly where it does not hide itself. It is hidden by `opaque`.
    pub(super) fn draw_see_through(&self, canvas: &mut Canvas, stage: &Stage, opaque: &DepthBuffer, pen: Pen) {
        let mut own = DepthBuffer::around(self.points.iter().copied(), stage.rect);
        self.add_to(&mut own, stage);
        let opacity = if self.solid.faint || stage.camera.plane.is_none() { 0.15 } else { 0.4 };
        let in_front = own.surfaces().filter(|&((x, y), depth, _)| depth >= opaque.depth(x, y));
        canvas.pixels(in_front.map(|(pixel, _, colour)| (pixel, colour)), opacity);
        let [[creases, behind], [folds, _]] = self.edges().map(|line| own.split(&line));
        let in_view = |line: &[Point]| flattened(&opaque.split(line)[0]);
        canvas.line(&in_view(&behind), Pen::solid(tint(pen.colour, 0.5), 1.0));
        canvas.line(&in_view(&[creases, folds].concat()), pen);
    }
}

pub(super) fn flattened(points: &[Point]) -> Vec<Pixel> {
    points.iter().map(|&[x, y, _]| [x, y]).collect()
}
