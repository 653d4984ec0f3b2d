//! The algebra of the Lorentz cone x₀ ≥ |(x₁, x₂)|, in which a friction's bound and force lie (Alizadeh and Goldfarb).
//! A number that must not be negative is the special case (x₀, 0, 0).

use crate::linear::{dot, length};

pub(super) type Triple = [f64; 3];

fn reflect(x: Triple) -> Triple {
    [x[0], -x[1], -x[2]]
}

/// It is positive inside the cone.
fn determinant(x: Triple) -> f64 {
    let radial = length([x[1], x[2]]);
    (x[0] - radial) * (x[0] + radial)
}

/// The Jordan product. It is zero where two points of the cone are complementary.
pub(super) fn product(x: Triple, z: Triple) -> Triple {
    [dot(&x, &z), x[0] * z[1] + z[0] * x[1], x[0] * z[2] + z[0] * x[2]]
}

/// The point whose product with this one is (1, 0, 0).
pub(super) fn inverse(x: Triple) -> Triple {
    let determinant = determinant(x);
    reflect(x).map(|part| part / determinant)
}

/// How many times a step can be added to a point inside the cone before it leaves.
pub(super) fn reach(x: Triple, step: Triple) -> f64 {
    let (bend, slope, height) = (dot(&step, &reflect(step)), dot(&x, &reflect(step)), determinant(x));
    let fall = (slope * slope - bend * height).max(0.0).sqrt() - slope;
    if fall > 0.0 { height / fall } else { f64::INFINITY }
}

/// Nesterov and Todd's scaling: the symmetric map S of the cone onto itself with S·x = S⁻¹·z.
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    /// S is a Lorentz boost along this axis, times the gain.
    axis: Triple,
    gain: f64,
}

impl Scaling {
    pub(super) fn new(x: Triple, z: Triple) -> Self {
        let (of_x, of_z) = (determinant(x).sqrt(), determinant(z).sqrt());
        let (size, mirrored) = ((2.0 + 2.0 * dot(&x, &z) / (of_x * of_z)).sqrt(), reflect(x));
        Self { axis: std::array::from_fn(|i| (z[i] / of_z + mirrored[i] / of_x) / size), gain: (of_z / of_x).sqrt() }
    }

    /// S·x
    pub(super) fn apply(&self, x: Triple) -> Triple {
        let along = self.axis[1] * x[1] + self.axis[2] * x[2];
        let shift = x[0] + along / (1.0 + self.axis[0]);
        [self.axis[0] * x[0] + along, x[1] + shift * self.axis[1], x[2] + shift * self.axis[2]].map(|it| it * self.gain)
    }

    /// S⁻¹·z
    pub(super) fn undo(&self, z: Triple) -> Triple {
        reflect(self.apply(reflect(z))).map(|part| part / (self.gain * self.gain))
    }

    /// An entry of S².
    pub(super) fn squared(&self, row: usize, column: usize) -> f64 {
        let diagonal = if row == column { reflect([1.0; 3])[row] } else { 0.0 };
        self.gain * self.gain * (2.0 * self.axis[row] * self.axis[column] - diagonal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scaling_meets_its_definition_and_a_step_reaches_the_edge() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut point = |height: f64| [height + random.f64(), random.f64() - 0.5, random.f64() - 0.5];
        let is_near = |a: Triple, b: Triple| (0..3).all(|part| (a[part] - b[part]).abs() < 1e-12);
        for _ in 0..100 {
            let (x, z, step) = (point(0.8), point(0.8), point(-1.0));
            let scaling = Scaling::new(x, z);
            assert!(is_near(scaling.apply(x), scaling.undo(z)) && is_near(product(x, inverse(x)), [1.0, 0.0, 0.0]));
            assert!(is_near([0, 1, 2].map(|row| (0..3).map(|at| scaling.squared(row, at) * x[at]).sum()), z));
            let edge: Triple = std::array::from_fn(|part| x[part] + reach(x, step) * step[part]);
            assert!((edge[0] - edge[1].hypot(edge[2])).abs() < 1e-10);
        }
    }
}
