//! Roots that depend on two poses, with their derivatives.
//!
//! A root is found in plain numbers. Each further step with the exact Jacobian then makes one more derivative right.

use crate::{
    scalar::{Dual, Scalar},
    vector::{Pose, Vector},
};

/// A step that is this short leaves an error of about its square.
const LAST_STEP: f64 = 1e-11;
const LONGEST_STEP: f64 = 0.4;

/// N equations in N angles.
pub(super) trait Equations<const N: usize> {
    fn residuals<T: Scalar>(&self, poses: &[Pose<T>; 2], unknowns: [T; N]) -> [T; N];
}

fn constant<T: Scalar>(poses: &[Pose<T>; 2]) -> [Pose<Dual<f64>>; 2] {
    let lift = |vector: Vector<T>| Vector::of(vector.value().0);
    poses.map(|pose| Pose { origin: lift(pose.origin), rows: pose.rows.map(lift) })
}

/// The root at which a function rises, and its slope there. If the range holds none, an end of that.
pub(super) fn rising<T: Scalar>(
    equation: &impl Equations<1>,
    poses: &[Pose<T>; 2],
    start: f64,
    range: [f64; 2],
) -> (T, f64) {
    if range[0] == range[1] {
        return (T::of(start), 0.0);
    }
    let fixed = constant(poses);
    let ([mut low, mut high], mut root, mut slope) = (range, start, 0.0);
    for _ in 0..80 {
        let [residual] = equation.residuals(&fixed, [Dual { value: root, slope: 1.0 }]);
        slope = residual.slope;
        *(if residual.value > 0.0 { &mut high } else { &mut low }) = root;
        let newton = root - residual.value / slope;
        let next = if slope > 0.0 && (low..=high).contains(&newton) { newton } else { (low + high) / 2.0 };
        let step = (next - root).clamp(-LONGEST_STEP, LONGEST_STEP);
        root += step;
        if step.abs() < LAST_STEP {
            break;
        }
    }
    let mut root = T::of(root);
    for _ in (0..T::ORDER).filter(|_| slope > 0.0) {
        let [residual] = equation.residuals(poses, [root]);
        root = root - (residual - T::of(residual.value())) * T::of(1.0 / slope);
    }
    (root, slope)
}

/// The root near a start, and the determinant of the Jacobian there; that is 0 if none was found.
pub(super) fn pair<T: Scalar>(equations: &impl Equations<2>, poses: &[Pose<T>; 2], start: [f64; 2]) -> ([T; 2], f64) {
    let fixed = constant(poses);
    let mut root = start;
    for _ in 0..40 {
        let [first, second] = [[1.0, 0.0], [0.0, 1.0]]
            .map(|slopes| equations.residuals(&fixed, [0, 1].map(|i| Dual { value: root[i], slope: slopes[i] })));
        let determinant = first[0].slope * second[1].slope - second[0].slope * first[1].slope;
        let inverse = [[second[1].slope, -second[0].slope], [-first[1].slope, first[0].slope]];
        let inverse = inverse.map(|row| row.map(|entry| entry / determinant));
        let step = inverse.map(|[a, b]| a * first[0].value + b * first[1].value);
        let length = step[0].hypot(step[1]);
        if !length.is_finite() {
            break;
        }
        root = [0, 1].map(|i| root[i] - step[i] * (LONGEST_STEP / length).min(1.0));
        if length < LAST_STEP {
            let mut root = root.map(T::of);
            for _ in 0..T::ORDER {
                let [x, y] = equations.residuals(poses, root).map(|residual| residual - T::of(residual.value()));
                root = [0, 1].map(|i| root[i] - x * T::of(inverse[i][0]) - y * T::of(inverse[i][1]));
            }
            return (root, determinant);
        }
    }
    (start.map(T::of), 0.0)
}
