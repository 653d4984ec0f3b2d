//! A shape, and what can be wrong with it once its sizes have values.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::convex_hull;
use crate::{Diagnostic, Place, Slot};

/// A shape, placed in its frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// What it is, in its own axes.
    pub geometry: Geometry,
    /// Its origin, in the frame.
    pub origin: [Slot; 3],
    /// Its x, y and z axes, in the frame; they may be left-handed.
    pub axes: [[Slot; 3]; 3],
    /// Red, green and blue.
    pub colour: Option<[u8; 3]>,
    /// Whether it lies in its own xy plane.
    pub plane: bool,
    /// Whether it is only its surface or its outline.
    pub hollow: bool,
    /// Whether a body's mass is worked out from it.
    pub gives_mass: bool,
    /// What it is, to start a sentence: "the polygon of `plate`".
    pub subject: String,
    /// Where it is written.
    pub place: Place,
}

/// The kinds of shape, with their sizes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Geometry {
    /// A sphere, or in the plane a circle.
    Ball { radius: Slot },
    /// By its semi-axes.
    Ellipsoid { radii: [Slot; 3] },
    /// Centred on the origin.
    Box { size: [Slot; 3] },
    /// All that is within the radius of the line between the ends.
    Capsule { radius: Slot, ends: [[Slot; 3]; 2] },
    /// The ends are the centres of its flat faces.
    Cylinder { radius: Slot, ends: [[Slot; 3]; 2] },
    /// Its corners, in order.
    Polygon { corners: Vec<[Slot; 2]> },
    /// Points at equal steps along a curve, which should end where it starts.
    Profile { points: Vec<[Slot; 2]> },
    /// The convex hull of the points. If it gives mass, that was summed over these faces.
    Hull { points: Vec<[Slot; 3]>, faces: Vec<[usize; 3]> },
    /// The vertices are in units of the scale.
    Mesh { vertices: Vec<[f32; 3]>, triangles: Vec<[usize; 3]>, scale: Slot },
}

/// What is wrong, to follow the subject; what to do; and whether it is an error.
type Fault = (String, &'static str, bool);

fn error(cause: impl Into<String>, remedy: &'static str) -> Option<Fault> {
    Some((cause.into(), remedy, true))
}

impl Shape {
    /// Whether it needs more than the checks on its sizes.
    pub(super) fn can_be_faulty(&self) -> bool {
        match self.geometry {
            Geometry::Ball { .. } | Geometry::Ellipsoid { .. } | Geometry::Mesh { .. } => false,
            Geometry::Cylinder { .. } => false,
            Geometry::Box { .. } | Geometry::Capsule { .. } => self.plane,
            Geometry::Polygon { .. } | Geometry::Profile { .. } | Geometry::Hull { .. } => true,
        }
    }

    pub(super) fn fault(&self, constant: &dyn Fn(Slot) -> f64) -> Option<Diagnostic> {
        let undefined = || {
            error("has a point with no finite value", "look for a division by zero, or a function outside its domain")
        };
        let lifted = |heights: &[Slot]| {
            let is_lifted = self.plane && self.gives_mass && heights.iter().any(|&z| constant(z) != 0.0);
            let remedy = "to make it a solid, write its vectors with three numbers in the model file";
            error("is plane, but has been given a z", remedy).filter(|_| is_lifted)
        };
        let (cause, remedy, is_error) = match &self.geometry {
            Geometry::Box { size } => lifted(&size[2..]),
            Geometry::Capsule { ends, .. } => lifted(&ends.map(|end| end[2])),
            Geometry::Polygon { corners } => values(corners, constant).map_or_else(undefined, |it| polygon(&it)),
            Geometry::Profile { points } => values(points, constant).map_or_else(undefined, |it| self.profile(&it)),
            Geometry::Hull { points, faces } => {
                values(points, constant).map_or_else(undefined, |it| self.hull(&it, faces))
            }
            _ => None,
        }?;
        let message = format!("{} {cause}", self.subject);
        Some(
            if is_error { Diagnostic::error(message) } else { Diagnostic::warning(message) }
                .at(&self.place)
                .remedy(remedy),
        )
    }

    fn profile(&self, points: &[[f64; 2]]) -> Option<Fault> {
        let (last, around) = points.split_last()?;
        let count = around.len();
        let degrees = |index: usize| 360 * index / count;
        let step = points.windows(2).map(|pair| distance(pair[0], pair[1])).sum::<f64>() / count as f64;
        let gap = distance(*last, around[0]);
        if gap > 0.05 * step {
            let cause = format!("is not closed: it ends {gap:.3e} m from where it starts");
            return error(cause, "its variable goes from 0 to 2π; make both ends the same point");
        }
        if let Some([a, b]) = crossing(around) {
            let cause =
                format!("crosses or touches itself, where its variable is near {}° and {}°", degrees(a), degrees(b));
            return error(cause, "make it go round once, with no loop");
        }
        // The fourth difference of a curve that the points resolve is small beside the first.
        let roughness = |index: usize| {
            let weights = [1.0, -4.0, 6.0, -4.0, 1.0].into_iter().zip(index + count - 2..);
            distance([0.0; 2], from_fn(|i| weights.clone().map(|(weight, at)| weight * around[at % count][i]).sum()))
        };
        let rough = (0..count).find(|&index| self.gives_mass && roughness(index) > 0.5 * step).map(|index| {
            let cause =
                format!("has a corner or fine detail near {}°, so its mass is only approximate", degrees(index));
            (cause, "make it smooth, or write it as a `polygon`", false)
        });
        without_area(around).or(rough)
    }

    fn hull(&self, points: &[[f64; 3]], summed: &[[usize; 3]]) -> Option<Fault> {
        let Some(faces) = convex_hull(points) else {
            return error("is flat", "add a point off the plane, or use a `polygon`");
        };
        // A closed surface on the points lies within their hull, so it is the hull if it holds as much.
        let ([volume, area], [right_volume, right_area]) = (measures(points, summed), measures(points, &faces));
        // The hull is found on a grid, whose step bounds how well a thin one's volume is known.
        let slack = 1e-9 * right_volume + 1e-11 * right_area.powf(1.5);
        let has_changed =
            (volume - right_volume).abs() > slack || self.hollow && (area / right_area - 1.0).abs() > 1e-9;
        let cause = "has other faces with these values than those that its mass was worked out from";
        error(cause, "change the parameter in the model file").filter(|_| self.gives_mass && has_changed)
    }
}

/// None if one is not finite.
fn values<const N: usize>(points: &[[Slot; N]], constant: &dyn Fn(Slot) -> f64) -> Option<Vec<[f64; N]>> {
    let points: Vec<_> = points.iter().map(|point| point.map(constant)).collect();
    points.as_flattened().iter().all(|part| part.is_finite()).then_some(points)
}

fn polygon(corners: &[[f64; 2]]) -> Option<Fault> {
    let crossed = crossing(corners).and_then(|[a, b]| {
        let cause = format!("crosses or touches itself, on the edges from its corners {} and {}", a + 1, b + 1);
        error(cause, "list the corners in order round the outline")
    });
    crossed.or_else(|| without_area(corners))
}

fn without_area(corners: &[[f64; 2]]) -> Option<Fault> {
    let area: f64 = corners.windows(2).map(|pair| turn(corners[0], pair[0], pair[1])).sum();
    error("has no area", "its points must not all lie on one line")
        .filter(|_| area.abs() <= 1e-12 * extent(corners).powi(2))
}

/// The first corners of two edges of a closed outline that meet, though they are not neighbours.
fn crossing(corners: &[[f64; 2]]) -> Option<[usize; 2]> {
    let least = 1e-12 * extent(corners);
    let edge = |index: usize| (index, corners[index], corners[(index + 1) % corners.len()]);
    // A corner that is given twice in a row makes no edge.
    let edges = (0..corners.len()).map(edge).filter(|&(_, from, to)| distance(from, to) > least);
    let mut edges: Vec<_> = edges.enumerate().map(|(rank, (index, from, to))| (rank, index, [from, to])).collect();
    let (low, high) =
        (|[a, b]: [[f64; 2]; 2], i: usize| a[i].min(b[i]), |[a, b]: [[f64; 2]; 2], i: usize| a[i].max(b[i]));
    let straddles = |[a, b]: [[f64; 2]; 2], [c, d]: [[f64; 2]; 2]| turn(a, b, c) * turn(a, b, d) <= 0.0;
    edges.sort_by(|a, b| low(a.2, 0).total_cmp(&low(b.2, 0)));
    edges.iter().enumerate().find_map(|(at, &(rank, index, one))| {
        let mut near = edges[at + 1..].iter().take_while(|other| low(other.2, 0) <= high(one, 0));
        let (_, other, _) = near.find(|&&(other_rank, _, other)| {
            let are_neighbours = [1, edges.len() - 1].contains(&rank.abs_diff(other_rank));
            let are_level = low(other, 1) <= high(one, 1) && low(one, 1) <= high(other, 1);
            !are_neighbours && are_level && straddles(one, other) && straddles(other, one)
        })?;
        Some([index.min(*other), index.max(*other)])
    })
}

/// Twice the area of a triangle, positive if it runs anticlockwise.
fn turn(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn extent(corners: &[[f64; 2]]) -> f64 {
    corners.iter().map(|&corner| distance(corners[0], corner)).fold(0.0, f64::max)
}

/// The volume within a closed surface, and its area.
fn measures(points: &[[f64; 3]], faces: &[[usize; 3]]) -> [f64; 2] {
    let (mut volume, mut area) = (0.0, 0.0);
    for face in faces {
        let [a, b, c] = face.map(|index| points[index]);
        let normal: [f64; 3] = from_fn(|i| {
            let seen = |point: [f64; 3]| [point[(i + 1) % 3], point[(i + 2) % 3]];
            turn(seen(a), seen(b), seen(c))
        });
        volume += (0..3).map(|i| normal[i] * (a[i] - points[0][i])).sum::<f64>() / 6.0;
        area += normal[0].hypot(normal[1]).hypot(normal[2]) / 2.0;
    }
    [volume.abs(), area]
}
