//! The shapes of a scene in space, drawn solid: shaded, hiding each other, and with their shadows on the floor.

use std::f64::consts::TAU;

use super::depth::DepthBuffer;
use super::shading::{Projected, Shades, dimmed, flattened, light};
use super::stage::Stage;
use super::{Item, Point};
use crate::canvas::{Canvas, Pen};
use crate::colour::{Colour, INK};
use crate::geometry::{between, cross, dot, length, offset, unit};

/// A shape in the picture's axes.
enum Shape<'a> {
    Solid(Projected<'a>),
    Face(Vec<Point>),
    /// With the direction of its spoke, if it has one.
    Ball {
        centre: Point,
        radius: f64,
        spoke: Option<Point>,
    },
}

/// Whether an item hides what lies behind it.
pub(super) fn is_opaque(item: &Item) -> bool {
    match item {
        Item::Solid(solid) => !solid.faint,
        _ => matches!(item, Item::Face { .. } | Item::Ball { .. }),
    }
}

/// Draws those of the items that are opaque, with outlines of this width, and gives their depths. `walls` are each a
/// point and a normal.
pub(super) fn draw(
    canvas: &mut Canvas,
    stage: &Stage,
    items: &[Item],
    walls: &[(Point, Point)],
    width: f64,
) -> DepthBuffer {
    let shapes = items.iter().enumerate().filter(|(_, item)| is_opaque(item));
    let shapes = Vec::from_iter(shapes.filter_map(|(index, item)| Shape::new(item, items.get(index + 1), stage)));
    if let Some((at, normal)) = floor(stage, walls) {
        shadows(canvas, stage, &shapes, stage.seen(at), stage.turned(normal));
    }
    let corners = Vec::from_iter(shapes.iter().flat_map(|(shape, _)| shape.points([0.0, 0.0, 1.0])));
    let mut buffer = DepthBuffer::around(corners.iter().copied(), stage.rect);
    shapes.iter().for_each(|(shape, colour)| shape.add_to(&mut buffer, stage, *colour));
    canvas.pixels(buffer.surfaces().map(|(pixel, _, colour)| (pixel, colour)), 1.0);
    for (shape, colour) in &shapes {
        let [in_view, _] = buffer.split(&shape.outline());
        canvas.line(&flattened(&in_view), Pen::solid(dimmed(*colour, 0.55), width));
    }
    buffer
}

/// The lowest wall that is about level, if it is seen from above.
fn floor(stage: &Stage, walls: &[(Point, Point)]) -> Option<(Point, Point)> {
    let up = stage.camera.zenith;
    let level = walls.iter().filter(|wall| dot(wall.1, up) > 0.8 && dot(wall.1, stage.camera.out) > 0.05);
    level.min_by(|a, b| dot(a.0, up).total_cmp(&dot(b.0, up))).copied()
}

/// Shadows fall straight onto the floor, and so show what touches it.
fn shadows(canvas: &mut Canvas, stage: &Stage, shapes: &[(Shape, Colour)], at: Point, normal: Point) {
    let height = |point: Point| dot(between(at, point), normal);
    let cast = |(shape, _): &(Shape, Colour)| {
        let points = shape.points(normal);
        let is_above = points.iter().any(|&point| height(point) > 0.5);
        Vec::from_iter(points.into_iter().filter(|_| is_above).map(|point| offset(point, normal, -height(point))))
    };
    let cast = Vec::from_iter(shapes.iter().map(cast));
    let mut mask = DepthBuffer::around(cast.iter().flatten().copied(), stage.rect);
    for ((shape, _), points) in shapes.iter().zip(&cast).filter(|(_, points)| !points.is_empty()) {
        match shape {
            Shape::Solid(Projected { solid, .. }) => solid.surface.triangles.iter().for_each(|triangle| {
                mask.add_triangle(triangle.map(|index| points[index]), [0.0; 3], |_| INK);
            }),
            _ => mask.add_polygon(points, normal, INK),
        }
    }
    canvas.pixels(mask.surfaces().map(|(pixel, _, colour)| (pixel, colour)), 0.16);
}

impl<'a> Shape<'a> {
    /// A ball's spoke is the item that follows it, if that is a line from its centre to its surface.
    fn new(item: &'a Item, next: Option<&Item>, stage: &Stage) -> Option<(Self, Colour)> {
        Some(match *item {
            Item::Solid(ref solid) => (Self::Solid(Projected::new(solid, stage)), solid.colour),
            Item::Face { ref corners, colour } => {
                (Self::Face(corners.iter().map(|&it| stage.seen(it)).collect()), colour)
            }
            Item::Ball { centre, radius, colour } => {
                let spoke = match next {
                    Some(Item::Line { points, .. }) if points.len() == 2 && points[0] == centre => {
                        Some(between(centre, points[1])).filter(|&spoke| (length(spoke) / radius - 1.0).abs() < 1e-6)
                    }
                    _ => None,
                };
                let spoke = spoke.map(|spoke| stage.turned(unit(spoke)));
                (Self::Ball { centre: stage.seen(centre), radius: radius * stage.scale, spoke }, colour)
            }
            _ => return None,
        })
    }

    /// Its vertices or corners; or its rim, as seen along a unit vector.
    fn points(&self, along: Point) -> Vec<Point> {
        match *self {
            Self::Solid(ref projected) => projected.points.clone(),
            Self::Face(ref corners) => corners.clone(),
            Self::Ball { centre, radius, .. } => {
                let u = unit(cross(along, if along[0].abs() < 0.6 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] }));
                let (v, sides) = (cross(along, u), if radius < 20.0 { 24 } else { 72 });
                let turns = (0..sides).map(|side| (TAU * f64::from(side) / f64::from(sides)).sin_cos());
                turns.map(|(sin, cos)| offset(offset(centre, u, radius * cos), v, radius * sin)).collect()
            }
        }
    }

    fn outline(&self) -> Vec<Point> {
        if let Self::Solid(projected) = self {
            return projected.edges().concat();
        }
        // The surface of a ball is too steep at its rim for a test of depth, so the rim is brought forward.
        let forward = if let Self::Ball { radius, .. } = self { 2.0 * radius.sqrt() } else { 0.0 };
        let mut corners = self.points([0.0, 0.0, 1.0]);
        corners.extend(corners.first().copied());
        corners.into_iter().map(|[x, y, depth]| [x, y, depth + forward]).collect()
    }

    fn add_to(&self, buffer: &mut DepthBuffer, stage: &Stage, colour: Colour) {
        match *self {
            Self::Solid(ref projected) => projected.add_to(buffer, stage),
            Self::Face(ref corners) => {
                let area = |pair: &[Point]| cross(between(corners[0], pair[0]), between(corners[0], pair[1]));
                let normal = unit(corners.windows(2).fold([0.0; 3], |sum, pair| offset(sum, area(pair), 1.0)));
                buffer.add_polygon(
                    corners,
                    normal,
                    Shades::new(colour).at(light(normal.map(|it| it * normal[2].signum()))),
                );
            }
            Self::Ball { centre, radius, spoke } => {
                // The spoke is hidden, so a band round it and a spot at its end show how the ball has turned.
                let is_marked =
                    |normal| spoke.map(|spoke| dot(normal, spoke)).is_some_and(|it| it.abs() < 0.06 || it > 0.98);
                let shades = Shades::new(colour);
                buffer.add_sphere(centre, radius, |normal| {
                    let shade = shades.at(light(normal));
                    if is_marked(normal) { dimmed(shade, 0.72) } else { shade }
                });
            }
        }
    }
}
