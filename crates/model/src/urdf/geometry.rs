//! The little arithmetic that importing needs.

pub(super) type Triple = [f64; 3];
type Matrix = [Triple; 3];

/// A unit axis and an angle. A list of them is applied in order, about the moving axes.
pub(super) type Turn = (Triple, f64);

pub(super) const AXES: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

pub(super) fn dot(a: Triple, b: Triple) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Triple, b: Triple) -> Triple {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn unit(vector: Triple) -> Option<Triple> {
    let length = vector[0].hypot(vector[1]).hypot(vector[2]);
    (length > 0.0).then(|| vector.map(|component| component / length))
}

/// Two directions across `normal`, which make a right-handed set with it: x and y for z, y and z for x, z and x for y.
pub(super) fn across(normal: Triple) -> [Triple; 2] {
    let largest = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or(2);
    let second = unit(cross(normal, AXES[(largest + 1) % 3])).unwrap_or(AXES[1]);
    [cross(second, normal), second]
}

/// Roll, pitch and yaw about fixed axes are yaw, pitch and roll about moving ones.
pub(super) fn from_roll_pitch_yaw(angles: Triple) -> Vec<Turn> {
    AXES.into_iter().zip(angles).rev().filter(|&(_, angle)| angle != 0.0).collect()
}

pub(super) fn from_quaternion([x, y, z, w]: [f64; 4]) -> Vec<Turn> {
    unit([x, y, z]).map(|axis| (axis, 2.0 * x.hypot(y).hypot(z).atan2(w))).into_iter().collect()
}

/// Rodrigues' formula.
fn rotated(vector: Triple, (axis, angle): Turn) -> Triple {
    let ((sin, cos), side, along) = (angle.sin_cos(), cross(axis, vector), dot(axis, vector));
    [0, 1, 2].map(|i| vector[i] * cos + side[i] * sin + axis[i] * along * (1.0 - cos))
}

/// A vector that is given in the axes before the turns, in those after them.
pub(super) fn seen_after(vector: Triple, turns: &[Turn]) -> Triple {
    turns.iter().fold(vector, |vector, &(about, angle)| rotated(vector, (about, -angle)))
}

fn matrix([xx, yy, zz, xy, xz, yz]: [f64; 6]) -> Matrix {
    [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]
}

/// R·I·Rᵀ: a tensor that is given in turned axes, in the axes before the turns. What is only rounding error becomes 0.
pub(super) fn turned(tensor: [f64; 6], turns: &[Turn]) -> [f64; 6] {
    if turns.is_empty() {
        return tensor;
    }
    let rows = AXES.map(|axis| seen_after(axis, turns));
    let noise = 1e-15 * tensor.iter().fold(0.0, |size: f64, entry| size.max(entry.abs()));
    let entries = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)]
        .map(|(i, j)| dot(rows[i], matrix(tensor).map(|row| dot(row, rows[j]))));
    entries.map(|entry| if entry.abs() < noise { 0.0 } else { entry })
}

/// A CAD program finds an inertia as the difference of larger numbers, so it may write a moment of zero as −5e-20. If a
/// moment is negative, entries that are no larger than such errors become 0.
pub(super) fn without_noise(tensor: [f64; 6], mass: f64) -> [f64; 6] {
    // The larger numbers are taken to be the moments of this mass, or of a gram, at a metre.
    let noise = 1e-14 * tensor.iter().fold(mass.max(1e-3), |size, entry| size.max(entry.abs()));
    let is_noisy = tensor[..3].iter().any(|&moment| moment < 0.0);
    tensor.map(|entry| if is_noisy && entry.abs() < noise { 0.0 } else { entry })
}

/// Whether some distribution of mass has this inertia: its second moments, tr(I)/2 − I, must be positive semidefinite.
pub(super) fn is_physical([xx, yy, zz, xy, xz, yz]: [f64; 6]) -> bool {
    // Files round their figures, which may tip a flat plate over the edge.
    let half = (xx + yy + zz) / 2.0 * (1.0 + 1e-6);
    let [a, b, c] = matrix([half - xx, half - yy, half - zz, -xy, -xz, -yz]);
    let minors = cross(b, c)[0] + cross(c, a)[1] + cross(a, b)[2];
    half >= 0.0 && minors >= 0.0 && dot(a, cross(b, c)) >= 0.0
}
