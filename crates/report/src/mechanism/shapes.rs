//! The shapes, as items in the axes of their frames.

use std::array::from_fn;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use dalembert_pictures::{Colour, Item, Point, Solid, Style, Surface, colour};
use dalembert_system::{Drawing, Geometry, Slot, convex_hull};

use super::pose::{Placement, Pose, between, distance, mean, offset, unit};

pub(crate) const AXES: [Point; 3] = Placement::UNMOVED.axes;
/// The sides of a box by its [`corners`], anticlockwise from outside.
const QUADS: [[usize; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
/// The meshes of a picture are thinned to about this many triangles together.
const TRIANGLES: usize = 120_000;
/// The least bend, in radians, that is drawn as an edge: of a mesh, which may stand for a curved surface, and of a hull.
const MESH_CREASE: f64 = 0.5;
const HULL_CREASE: f64 = 0.01;

/// A shape, ready to be moved to its frame.
pub(crate) struct Figure {
    pub frame: usize,
    pub items: Vec<Item>,
    /// How far it reaches from the frame's origin.
    pub reach: f64,
    /// The mean of its corners.
    pub centre: Point,
    /// The box around it: the centre and axes, and half of each side.
    bounds: (Placement, Point),
}

impl Figure {
    /// Whether a point of the frame is in the box around it.
    pub(super) fn holds(&self, point: Point) -> bool {
        let (local, half) = (self.bounds.0.local(point), self.bounds.1);
        (0..3).all(|i| local[i].abs() <= half[i] + 0.01 * distance([0.0; 3], half))
    }

    /// Makes it see-through.
    pub(super) fn hollow_out(&mut self) {
        for item in &mut self.items {
            if let Item::Solid(solid) = item {
                solid.faint = true;
            }
        }
    }
}

pub(super) fn figures(pose: &Pose, colours: &[Colour]) -> Vec<Figure> {
    let drawings = &pose.description().drawings;
    let is_mesh = |drawing: &&Drawing| matches!(drawing, Drawing::Shape { shape, .. } if matches!(shape.geometry, Geometry::Mesh { .. }));
    let triangles = (TRIANGLES / drawings.iter().filter(is_mesh).count().max(1)).max(500);
    let figure = |drawing: &Drawing| {
        let bare =
            |frame: usize, plane: bool| Sketch { pose, frame, colour: colours[frame], plane, hollow: false, triangles };
        Some(match *drawing {
            Drawing::Box { frame, size } => bare(frame, false).figure(&Geometry::Box { size }, Placement::UNMOVED),
            Drawing::Circle { frame, radius } => {
                bare(frame, true).figure(&Geometry::Ball { radius }, Placement::UNMOVED)
            }
            Drawing::Shape { frame, ref shape } => {
                let colour = shape.colour.map_or(colours[frame], colour::rgb);
                let placement =
                    Placement { origin: pose.vector(shape.origin), axes: shape.axes.map(|it| pose.vector(it)) };
                Sketch { colour, hollow: shape.hollow, ..bare(frame, shape.plane) }.figure(&shape.geometry, placement)
            }
            _ => return None,
        })
    };
    drawings.iter().filter_map(figure).collect()
}

/// How one shape is to be drawn.
struct Sketch<'a> {
    pose: &'a Pose<'a>,
    frame: usize,
    colour: Colour,
    plane: bool,
    hollow: bool,
    /// The most that a mesh may keep.
    triangles: usize,
}

impl Sketch<'_> {
    fn figure(&self, geometry: &Geometry, placement: Placement) -> Figure {
        let placement = match geometry {
            Geometry::Capsule { ends, .. } | Geometry::Cylinder { ends, .. } => {
                let [from, to] = ends.map(|end| self.pose.vector(end));
                let along = between(from, to);
                let Placement { origin, axes } = Placement::along(offset(from, along, 0.5), unit(along));
                Placement { origin: placement.point(origin), axes: axes.map(|axis| placement.direction(axis)) }
            }
            _ => placement,
        };
        let (items, extremes) = self.items(geometry);
        let [low, high]: [Point; 2] =
            [f64::min, f64::max].map(|most| from_fn(|i| extremes.iter().map(|it| it[i]).reduce(most).unwrap_or(0.0)));
        let half = between(low, high).map(|side| side / 2.0);
        Figure {
            frame: self.frame,
            items: items.into_iter().map(|item| placement.item(item)).collect(),
            reach: extremes.iter().map(|&point| distance([0.0; 3], placement.point(point))).fold(0.0, f64::max),
            centre: placement.point(mean(&extremes).unwrap_or_default()),
            bounds: (Placement { origin: placement.point(offset(low, half, 1.0)), ..placement }, half),
        }
    }

    /// The items in the shape's own axes, and points that include its outermost.
    fn items(&self, geometry: &Geometry) -> (Vec<Item>, Vec<Point>) {
        let pose = self.pose;
        let half_length = |ends: &[[Slot; 3]; 2]| distance(pose.vector(ends[0]), pose.vector(ends[1])) / 2.0;
        let tips = |radii: Point| {
            (0..6).map(|tip| AXES[tip / 2].map(|it| it * radii[tip / 2] * [1.0, -1.0][tip % 2])).collect()
        };
        match geometry {
            Geometry::Ball { radius } => {
                let radius = pose.constant(*radius);
                let ball = match self.plane {
                    true => self.face(arc(radius, 0.0, TAU, 72).map(|[x, y]| [x, y, 0.0]).collect()),
                    false => Item::Ball { centre: [0.0; 3], radius, colour: self.colour },
                };
                // The spoke shows how it has turned. It must follow the ball, whose picture takes its band from it.
                let spoke = self.thin(vec![[0.0; 3], [radius, 0.0, 0.0]]);
                (vec![ball, spoke], tips([radius, radius, if self.plane { 0.0 } else { radius }]))
            }
            Geometry::Ellipsoid { radii } => {
                let radii = pose.vector(*radii);
                let axes: [Point; 3] = from_fn(|i| AXES[i].map(|part| part * radii[i]));
                let sphere = Surface::revolved(&Vec::from_iter(arc(1.0, -PI / 2.0, PI, 20)), false);
                let ellipse = |i: usize| {
                    let point = |[a, b]: [f64; 2]| offset(axes[i].map(|part| part * a), axes[(i + 1) % 3], b);
                    self.thin(arc(1.0, 0.0, TAU, 72).map(point).collect())
                };
                (
                    vec![Item::Solid(Solid { axes, ..self.solid(sphere) }), ellipse(0), ellipse(1), ellipse(2)],
                    tips(radii),
                )
            }
            Geometry::Box { size } => {
                let size = pose.vector(*size);
                let corners = corners(size);
                let item = match size[2] {
                    0.0 => self.face(QUADS[0].map(|index| corners[index]).into()),
                    _ => Item::Solid(self.solid(cuboid(size))),
                };
                (vec![item], corners)
            }
            Geometry::Capsule { radius, ends } => {
                let (radius, half) = (pose.constant(*radius), half_length(ends));
                let steps = if self.plane { 18 } else { 10 };
                let cap = |start: f64, z: f64| arc(radius, start, PI / 2.0, steps).map(move |[r, rise]| [r, z + rise]);
                let side: Vec<[f64; 2]> = cap(-PI / 2.0, -half).chain(cap(0.0, half)).collect();
                let item = if self.plane {
                    let around = side.iter().copied().chain(side.iter().map(|[r, z]| [-r, -z]));
                    self.face(around.map(|[r, z]| [r, 0.0, z]).collect())
                } else {
                    Item::Solid(Solid { round: true, ..self.solid(Surface::revolved(&side, false)) })
                };
                (vec![item], tips([radius, radius, half + radius]))
            }
            Geometry::Cylinder { radius, ends } => {
                let (radius, half) = (pose.constant(*radius), half_length(ends));
                let side = [[0.0, -half], [radius, -half], [radius, half], [0.0, half]];
                // One that is as short as a wheel is likely to spin.
                let solid = self.solid(Surface::revolved(&side, half < 3.0 * radius));
                (vec![Item::Solid(Solid { round: true, ..solid })], tips([radius, radius, half]))
            }
            Geometry::Polygon { corners: points } | Geometry::Profile { points } => {
                let corners: Vec<Point> =
                    points.iter().map(|&[x, y]| [pose.constant(x), pose.constant(y), 0.0]).collect();
                (vec![self.face(corners.clone())], corners)
            }
            Geometry::Hull { points, .. } => {
                let points: Vec<Point> = points.iter().map(|&point| pose.vector(point)).collect();
                let faces = convex_hull(&points).unwrap_or_default();
                (vec![Item::Solid(self.solid(Surface::new(points.clone(), faces, HULL_CREASE)))], points)
            }
            Geometry::Mesh { vertices, triangles, scale } => {
                let scaled = |vertex: &[f32; 3]| vertex.map(|part| f64::from(part) * pose.constant(*scale));
                let vertices: Vec<Point> = vertices.iter().map(scaled).collect();
                let surface = Surface::thinned(vertices.clone(), triangles.clone(), MESH_CREASE, self.triangles);
                (vec![Item::Solid(self.solid(surface))], vertices)
            }
        }
    }

    fn face(&self, mut corners: Vec<Point>) -> Item {
        if !self.hollow {
            return Item::Face { corners, colour: self.colour };
        }
        corners.extend(corners.first().copied());
        Item::Line { points: corners, colour: self.colour, style: Style::Line }
    }

    fn thin(&self, points: Vec<Point>) -> Item {
        Item::Line { points, colour: self.colour, style: Style::Thin }
    }

    fn solid(&self, surface: Surface) -> Solid {
        Solid { faint: self.hollow, ..unmoved(surface, self.colour) }
    }
}

/// Of a box about the origin.
fn corners(size: Point) -> Vec<Point> {
    (0..8).map(|index| from_fn(|i| size[i] * if index >> i & 1 == 0 { -0.5 } else { 0.5 })).collect()
}

pub(crate) fn cuboid(size: Point) -> Surface {
    let triangles = QUADS.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Surface::new(corners(size), triangles, HULL_CREASE)
}

/// A faint convex solid.
pub(super) fn hull(points: Vec<Point>, faces: Vec<[usize; 3]>, colour: Colour) -> Item {
    Item::Solid(Solid { faint: true, ..unmoved(Surface::new(points, faces, HULL_CREASE), colour) })
}

fn unmoved(surface: Surface, colour: Colour) -> Solid {
    Solid { surface: Arc::new(surface), at: [0.0; 3], axes: AXES, colour, faint: false, round: false }
}

/// Both ends are included.
pub(crate) fn arc(radius: f64, start: f64, sweep: f64, steps: u32) -> impl Iterator<Item = [f64; 2]> {
    (0..=steps).map(move |step| {
        let (sin, cos) = (start + sweep * f64::from(step) / f64::from(steps)).sin_cos();
        [radius * cos, radius * sin]
    })
}
