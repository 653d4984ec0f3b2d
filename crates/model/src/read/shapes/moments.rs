//! How much of each shape there is, and how that is spread in space.

use std::{
    array::from_fn,
    f64::consts::{PI, SQRT_2, TAU},
};

use super::term::{ONE, Tape, Term, Vector, ZERO, along, between, cross, dot, norm};
use crate::{Expr, Geometry, Shape};

type Matrix<'t> = [Vector<'t>; 3];

/// The moments of a shape up to the second.
#[derive(Clone, Copy)]
pub(super) struct Moments<'t> {
    /// Its volume, area or length.
    pub(super) measure: Term<'t>,
    pub(super) centroid: Vector<'t>,
    /// The mean of (x − centroid)(x − centroid)ᵀ.
    covariance: Matrix<'t>,
}

impl<'t> Moments<'t> {
    /// Those of a shape, in its frame.
    pub(super) fn of(shape: &Shape, tape: &'t Tape) -> Self {
        let (hollow, plane) = (shape.hollow, shape.plane);
        let in_plane = |points: &[[Expr; 2]]| -> Vec<Vector> {
            points.iter().map(|point| tape.terms(point)).map(|[x, y]| [x, y, ZERO]).collect()
        };
        let own = match &shape.geometry {
            Geometry::Circle(radius) | Geometry::Sphere(radius) => ball(tape.term(radius), plane, hollow),
            Geometry::Ellipsoid(radii) if hollow => ellipsoidal_shell(tape.terms(radii)),
            Geometry::Ellipsoid(radii) => {
                let [a, b, c] = tape.terms(radii);
                centred(a * b * c * (4.0 / 3.0 * PI), [a, b, c].map(|radius| radius.squared() / 5.0))
            }
            Geometry::Box(sizes) => cuboid(tape.terms(sizes), plane, hollow),
            Geometry::Capsule { radius, ends } => {
                capsule(tape.term(radius), ends.each_ref().map(|end| tape.terms(end)), plane, hollow)
            }
            Geometry::Cylinder { radius, ends } => {
                cylinder(tape.term(radius), ends.each_ref().map(|end| tape.terms(end)), hollow)
            }
            Geometry::Polygon(corners) => polygon(&in_plane(corners), hollow),
            Geometry::Profile { points, .. } => profile(&in_plane(&points[1..]), hollow),
            Geometry::Hull { points, faces } => {
                let points: Vec<Vector> = points.iter().map(|point| tape.terms(point)).collect();
                polyhedron(|index| points[index], faces, hollow)
            }
            Geometry::Mesh { mesh, scale, .. } => {
                let (unscaled, scale) = (
                    polyhedron(|index| mesh.vertices[index].map(Term::Number), &mesh.triangles, hollow),
                    tape.term(scale),
                );
                let measure = unscaled.measure * scale.squared() * if hollow { ONE } else { scale };
                Self { measure, ..unscaled.placed([ZERO; 3], diagonal([scale; 3])) }
            }
        };
        own.placed(tape.terms(&shape.origin), shape.axes.each_ref().map(|axis| tape.terms(axis)))
    }

    /// Those of several parts together. A part may have a negative measure, which takes it away.
    pub(super) fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = parts.into_iter().peekable();
        let first = parts.next().unwrap_or(centred(ZERO, [ZERO; 3]));
        if parts.peek().is_none() {
            return first;
        }
        // Sums about a point of the shape lose no digits when it is far from the origin.
        let (mut measure, mut offset, mut spread) = (ZERO, [ZERO; 3], [[ZERO; 3]; 3]);
        for part in [first].into_iter().chain(parts) {
            let away = between(first.centroid, part.centroid);
            measure = measure + part.measure;
            offset = from_fn(|i| offset[i] + part.measure * away[i]);
            spread = symmetric(|i, j| spread[i][j] + part.measure * (part.covariance[i][j] + away[i] * away[j]));
        }
        let mean = offset.map(|sum| sum / measure);
        Self {
            measure,
            centroid: from_fn(|i| first.centroid[i] + mean[i]),
            covariance: symmetric(|i, j| spread[i][j] / measure - mean[i] * mean[j]),
        }
    }

    /// The entries xx, yy, zz, xy, xz and yz of the inertia tensor about the centroid.
    pub(super) fn inertia(&self, mass: Term<'t>) -> [Term<'t>; 6] {
        let [[xx, xy, xz], [_, yy, yz], [_, _, zz]] = self.covariance;
        [yy + zz, xx + zz, xx + yy, -xy, -xz, -yz].map(|entry| mass * entry)
    }

    fn placed(self, origin: Vector<'t>, axes: Matrix<'t>) -> Self {
        let (offset, turned) = (along(axes, self.centroid), self.covariance.map(|row| along(axes, row)));
        Self {
            measure: self.measure,
            centroid: from_fn(|i| origin[i] + offset[i]),
            covariance: symmetric(|i, j| (0..3).map(|k| axes[k][i] * turned[k][j]).sum()),
        }
    }

    /// A boundary that runs the other way round gives a negative measure, and the same means.
    fn unsigned(self) -> Self {
        Self { measure: self.measure.abs(), ..self }
    }
}

fn symmetric<'t>(entry: impl Fn(usize, usize) -> Term<'t>) -> Matrix<'t> {
    let [xx, xy, xz, yy, yz, zz] = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)].map(|(i, j)| entry(i, j));
    [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]
}

fn diagonal(entries: Vector) -> Matrix {
    symmetric(|i, j| if i == j { entries[i] } else { ZERO })
}

fn centred<'t>(measure: Term<'t>, variances: Vector<'t>) -> Moments<'t> {
    Moments { measure, centroid: [ZERO; 3], covariance: diagonal(variances) }
}

fn ball(radius: Term, plane: bool, hollow: bool) -> Moments {
    let squared = radius.squared();
    let (measure, variance) = match (plane, hollow) {
        (true, true) => (radius * TAU, squared / 2.0),
        (true, false) => (squared * PI, squared / 4.0),
        (false, true) => (squared * (4.0 * PI), squared / 3.0),
        (false, false) => (squared * radius * (4.0 / 3.0 * PI), squared / 5.0),
    };
    centred(measure, [variance, variance, if plane { ZERO } else { variance }])
}

/// The area over the direction u of the unit sphere is √q, with q = Σ Aᵢuᵢ² and A = (bc)², (ca)², (ab)². Writing
/// √q = ∫ q·exp(−tq)/√(πt) dt and averaging over a Gaussian u leaves, with pᵢ = 1/(1 + 2tAᵢ),
///
///   ∮ uᵢ² √q dΩ = π/√8 ∫ √(p₀p₁p₂)·pᵢ·(2Aᵢpᵢ + Σ Aₖpₖ) dt/√t.
///
/// The trapezoidal rule in ln t gives that to 10 digits, however flat or long the ellipsoid is.
fn ellipsoidal_shell(radii: Vector) -> Moments {
    const STEP: f64 = 0.6;
    let areas: Vector = from_fn(|i| (radii[(i + 1) % 3] * radii[(i + 2) % 3]).squared());
    let total: Term = areas.into_iter().sum();
    let shares = areas.map(|area| area / total);
    let mut integrals = [ZERO; 3];
    for t in (-84..=44).map(|step| (STEP * f64::from(step)).exp()) {
        let p = shares.map(|share| ONE / (share * (2.0 * t) + 1.0));
        let (weight, sum) = ((p[0] * p[1] * p[2] * t).sqrt(), dot(shares, p));
        integrals = from_fn(|i| integrals[i] + weight * p[i] * (shares[i] * p[i] * 2.0 + sum));
    }
    let whole: Term = integrals.into_iter().sum();
    let area = whole * total.sqrt() * (STEP * PI / (2.0 * SQRT_2));
    centred(area, from_fn(|i| radii[i].squared() * integrals[i] / whole))
}

fn cuboid(sizes: Vector, plane: bool, hollow: bool) -> Moments {
    let [w, h, d] = sizes;
    let variances = [w, h, if plane { ZERO } else { d }].map(|size| size.squared() / 12.0);
    if !hollow {
        return centred(w * h * if plane { ONE } else { d }, variances);
    }
    // The two sides across an axis have three times the variance along it that the others have.
    let sides = if plane { [h, w, ZERO] } else { [h * d, w * d, w * h] };
    let half: Term = sides.into_iter().sum();
    centred(half * 2.0, from_fn(|i| variances[i] * (sides[i] * 2.0 / half + 1.0)))
}

/// Of a shape that is symmetric about the line between the ends and about its middle, from the variances along that
/// line and across it.
fn axial<'t>(measure: Term<'t>, ends: [Vector<'t>; 2], [along, across]: [Term<'t>; 2], plane: bool) -> Moments<'t> {
    let (line, own) = (between(ends[0], ends[1]), diagonal([across, across, if plane { ZERO } else { across }]));
    let excess = (along - across) / dot(line, line);
    Moments {
        measure,
        centroid: from_fn(|i| (ends[0][i] + ends[1][i]) / 2.0),
        covariance: symmetric(|i, j| own[i][j] + excess * line[i] * line[j]),
    }
}

fn cylinder<'t>(radius: Term<'t>, ends: [Vector<'t>; 2], hollow: bool) -> Moments<'t> {
    let (line, squared) = (between(ends[0], ends[1]), radius.squared());
    let length = norm(line);
    if !hollow {
        return axial(squared * length * PI, ends, [dot(line, line) / 12.0, squared / 4.0], false);
    }
    // The areas of the tube and of its two lids are as the length to the radius.
    let mean = |tube: f64, lids: f64| (length * tube + radius * lids) / (length + radius);
    let variances = [dot(line, line) * mean(1.0 / 12.0, 0.25), squared * mean(0.5, 0.25)];
    axial(radius * (length + radius) * TAU, ends, variances, false)
}

fn capsule<'t>(radius: Term<'t>, ends: [Vector<'t>; 2], plane: bool, hollow: bool) -> Moments<'t> {
    let (length, squared) = (norm(between(ends[0], ends[1])), radius.squared());
    // The shaft's section and its variance; the length of shaft that equals both caps; and a cap's centroid.
    let (section, shaft, caps, centroid) = match (plane, hollow) {
        (true, true) => (ONE * 2.0, squared, radius * PI, radius * (2.0 / PI)),
        (true, false) => (radius * 2.0, squared / 3.0, radius * (PI / 2.0), radius * (4.0 / (3.0 * PI))),
        (false, true) => (radius * TAU, squared / 2.0, radius * 2.0, radius / 2.0),
        (false, false) => (squared * PI, squared / 4.0, radius * (4.0 / 3.0), radius * (3.0 / 8.0)),
    };
    let round = ball(radius, plane, hollow).covariance[0][0];
    let mean = |of_shaft: Term<'t>, of_caps: Term<'t>| (length * of_shaft + caps * of_caps) / (length + caps);
    let along = mean(length.squared() / 12.0, length.squared() / 4.0 + length * centroid + round);
    axial(section * (length + caps), ends, [along, mean(shaft, round)], plane)
}

/// A line, a triangle or a tetrahedron.
fn simplex<'t, const N: usize>(measure: Term<'t>, corners: [Vector<'t>; N]) -> Moments<'t> {
    let centroid = from_fn(|i| corners.iter().map(|corner| corner[i]).sum::<Term>() / N as f64);
    let arms = corners.map(|corner| between(centroid, corner));
    let covariance = symmetric(|i, j| arms.iter().map(|arm| arm[i] * arm[j]).sum::<Term>() / (N * (N + 1)) as f64);
    Moments { measure, centroid, covariance }
}

fn polygon<'t>(corners: &[Vector<'t>], hollow: bool) -> Moments<'t> {
    let apex = corners[0];
    if hollow {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        return Moments::union(edges.map(|(&a, &b)| simplex(norm(between(a, b)), [a, b])));
    }
    let triangle = |edge: &[Vector<'t>]| {
        simplex(cross(between(apex, edge[0]), between(apex, edge[1]))[2] / 2.0, [apex, edge[0], edge[1]])
    };
    Moments::union(corners[1..].windows(2).map(triangle)).unsigned()
}

/// By the trapezoidal rule, which converges faster than any power on a smooth closed curve. The tangents are central
/// differences of the eighth order.
fn profile<'t>(points: &[Vector<'t>], hollow: bool) -> Moments<'t> {
    const STENCIL: [f64; 4] = [4.0 / 5.0, -1.0 / 5.0, 4.0 / 105.0, -1.0 / 280.0];
    let (count, apex) = (points.len(), points[0]);
    let piece = |(index, &point): (usize, &Vector<'t>)| {
        let chord =
            |reach: usize, i: usize| points[(index + reach) % count][i] - points[(index + count - reach) % count][i];
        let step: Vector = from_fn(|i| (1..).zip(STENCIL).map(|(reach, weight)| chord(reach, i) * weight).sum());
        if hollow {
            return simplex(norm(step), [point]);
        }
        // A thin sector from the apex.
        let ray = between(apex, point);
        Moments {
            measure: cross(ray, step)[2] / 2.0,
            centroid: from_fn(|i| apex[i] + ray[i] * (2.0 / 3.0)),
            covariance: symmetric(|i, j| ray[i] * ray[j] / 18.0),
        }
    };
    Moments::union(points.iter().enumerate().map(piece)).unsigned()
}

/// Unless it is hollow, the faces must enclose it and all run the same way round.
fn polyhedron<'t>(vertex: impl Fn(usize) -> Vector<'t>, faces: &[[usize; 3]], hollow: bool) -> Moments<'t> {
    let apex = vertex(faces[0][0]);
    let piece = |face: &[usize; 3]| {
        let [a, b, c] = face.map(&vertex);
        let normal = cross(between(a, b), between(a, c));
        match hollow {
            true => simplex(norm(normal) / 2.0, [a, b, c]),
            false => simplex(dot(normal, between(apex, a)) / 6.0, [apex, a, b, c]),
        }
    };
    Moments::union(faces.iter().map(piece)).unsigned()
}
