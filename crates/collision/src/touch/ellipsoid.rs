//! The normal between an ellipsoid and a point, a line or another ellipsoid.
//!
//! It is the unit vector n that makes the separation f(n) = n·w − Σ h(n) greatest, where w is the offset between the
//! centres and h is an ellipsoid's support function, h(n) = |A·n|. For a line, n must also be at right angles to it.

use super::direction;
use crate::{scalar::Scalar, vector::Vector};

#[derive(Clone, Copy)]
pub(super) struct Ellipsoid<T = f64> {
    pub centre: Vector<T>,
    /// The semi-axes, which are the rows of A.
    pub axes: [Vector<T>; 3],
}

impl<T: Scalar> Ellipsoid<T> {
    fn scaled(&self, direction: Vector<T>) -> Vector<T> {
        Vector(self.axes.map(|axis| axis.dot(direction)))
    }

    /// From the centre to the point that is farthest in a direction.
    fn radius(&self, direction: Vector<T>) -> Vector<T> {
        let [x, y, z] = self.scaled(direction).unit().0;
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    pub(super) fn support(&self, direction: Vector<T>) -> Vector<T> {
        self.centre + self.radius(direction)
    }

    /// For one or two ellipsoids. It points the way of the offset.
    pub(super) fn normal(ellipsoids: &[Self], offset: Vector<T>, line: Option<Vector<T>>) -> Vector<T> {
        let value = |it: &Self| Ellipsoid { centre: it.centre.value(), axes: it.axes.map(Vector::value) };
        let values = [value(&ellipsoids[0]), value(&ellipsoids[ellipsoids.len() - 1])];
        let problem =
            Problem { ellipsoids: &values[..ellipsoids.len()], offset: offset.value(), line: line.map(Vector::value) };
        let found = problem.solve();

        // Each step with the exact Hessian makes one more derivative right.
        let mut normal = direction(Vector::of(found.0), line);
        if T::ORDER > 0 {
            let steps = problem.steps(found);
            for _ in 0..T::ORDER {
                let rest = ellipsoids.iter().fold(offset, |rest, it| rest - it.radius(normal)).across(normal);
                let rest = line.map_or(rest, |line| rest.across(line));
                let rest = rest - Vector::of(rest.value().0);
                let step = |(tangent, step): (Vector, Vector)| Vector::of(step.0) * rest.dot(Vector::of(tangent.0));
                normal = direction(normal + step(steps[0]) + step(steps[1]), line);
            }
        }
        normal
    }
}

struct Problem<'a> {
    ellipsoids: &'a [Ellipsoid],
    offset: Vector,
    line: Option<Vector>,
}

impl Problem<'_> {
    fn separation(&self, normal: Vector) -> f64 {
        normal.dot(self.offset) - self.ellipsoids.iter().map(|it| it.scaled(normal).length()).sum::<f64>()
    }

    fn solve(&self) -> Vector {
        let mut normal = self.off_saddle(self.start());
        let rounding = 8.0 * f64::EPSILON * (self.offset.length() + self.separation(normal).abs());
        for _ in 0..60 {
            let rest = self.ellipsoids.iter().fold(self.offset, |rest, it| rest - it.radius(normal));
            let [one, two] = self.steps(normal).map(|(tangent, step)| step * rest.dot(tangent));
            let (mut step, before) = (one + two, self.separation(normal));
            step = step * (0.5 / step.length()).min(1.0);
            let is_last = step.length() < 1e-10;
            while step.length() > 1e-10 && self.separation((normal + step).unit()) < before - rounding {
                step = step * 0.5;
            }
            normal = direction(normal + step, self.line);
            if is_last {
                break;
            }
        }
        normal
    }

    /// The normal at which they would touch if the ellipsoids were scaled. It separates them if anything does, and
    /// from there the only maximum within reach is the greatest.
    fn start(&self) -> Vector {
        let line = self.line.unwrap_or_default();
        let mut normal = direction(self.offset, self.line);
        for _ in 0..if self.ellipsoids.len() == 1 { 1 } else { 50 } {
            // Solve Σ AᵀA/h · n = w, across the line.
            let mut columns = [Vector::ZERO; 3];
            let mut add =
                |axis: Vector, weight: f64| (0..3).for_each(|i| columns[i] = columns[i] + axis * (axis.0[i] * weight));
            for ellipsoid in self.ellipsoids {
                let reach = ellipsoid.scaled(normal).length();
                ellipsoid.axes.iter().for_each(|axis| add(axis.across(line), 1.0 / reach));
                add(line, reach);
            }
            let scale = 1.0 / columns.iter().map(|column| column.length()).sum::<f64>();
            let ([a, b, c], offset) = (columns.map(|column| column * scale), self.offset.across(line) * scale);
            let next = direction(Vector([b.cross(c), c.cross(a), a.cross(b)].map(|row| row.dot(offset))), self.line);
            let change = (next - std::mem::replace(&mut normal, next)).length();
            if change < 1e-4 || self.separation(normal) > 0.0 {
                break;
            }
        }
        normal
    }

    /// A point in a plane of symmetry, deeper than the tightest curve, may be nearest to two points out of that plane.
    /// No step would leave it, so the start leans towards the shortest axis.
    fn off_saddle(&self, normal: Vector) -> Vector {
        let ([ellipsoid], None) = (self.ellipsoids, self.line) else { return normal };
        let mut axes = ellipsoid.axes;
        axes.sort_by(|a, b| a.dot(*a).total_cmp(&b.dot(*b)));
        if self.separation(normal) > -axes[0].dot(axes[0]) / axes[2].length() {
            return normal;
        }
        (normal + axes[0].unit() * 0.1_f64.copysign(axes[0].dot(normal))).unit()
    }

    /// Two tangents, each with Newton's step for a unit slope of f along it.
    fn steps(&self, normal: Vector) -> [(Vector, Vector); 2] {
        let one = self.line.map_or_else(|| normal.perpendicular(), |line| line.cross(normal));
        let two = normal.cross(one);
        let hessian = |a: Vector, b: Vector| {
            let term = |it: &Ellipsoid| {
                let scaled = it.scaled(normal);
                it.scaled(a).across(scaled.unit()).dot(it.scaled(b)) / scaled.length()
            };
            self.ellipsoids.iter().map(term).sum::<f64>()
        };
        let (a, b, c) = (hessian(one, one), hessian(one, two), hessian(two, two));
        let least = if self.line.is_some() { a } else { (a + c) / 2.0 - ((a - c) / 2.0).hypot(b) };
        // Deep inside, f may curve the wrong way.
        let shift = self.separation(normal).max(-0.999 * least);
        let (a, c) = (a + shift, c + shift);
        if self.line.is_some() {
            return [(one, one * (1.0 / a)), (two, Vector::ZERO)];
        }
        let inverse = 1.0 / (a * c - b * b);
        [(one, (one * c - two * b) * inverse), (two, (two * a - one * b) * inverse)]
    }
}
