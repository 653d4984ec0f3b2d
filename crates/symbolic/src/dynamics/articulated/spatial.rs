//! Vectors, turns and inertias, each written to take as few operations as is known.

use std::array::from_fn;

use dalembert_expr::Expr;

pub(super) type Vector = [Expr; 3];
pub(super) type Matrix = [Vector; 3];
/// An acceleration or a load at some point: the angular part, then the linear.
pub(super) type Spatial = [Expr; 6];

pub(super) const ZERO: Vector = [Expr::ZERO; 3];
pub(super) const IDENTITY: Matrix =
    [[Expr::ONE, Expr::ZERO, Expr::ZERO], [Expr::ZERO, Expr::ONE, Expr::ZERO], [Expr::ZERO, Expr::ZERO, Expr::ONE]];

pub(super) fn add<const N: usize>(a: [Expr; N], b: [Expr; N]) -> [Expr; N] {
    from_fn(|i| a[i] + b[i])
}

pub(super) fn sub<const N: usize>(a: [Expr; N], b: [Expr; N]) -> [Expr; N] {
    from_fn(|i| a[i] - b[i])
}

pub(super) fn scale<const N: usize>(factor: Expr, a: [Expr; N]) -> [Expr; N] {
    a.map(|entry| factor * entry)
}

/// start + a·b, summed so that every product fuses with an addition.
pub(super) fn plus_dot<const N: usize>(start: Expr, a: [Expr; N], b: [Expr; N]) -> Expr {
    (0..N).fold(start, |sum, i| sum + a[i] * b[i])
}

/// start + m·a
pub(super) fn plus_product<const N: usize>(start: [Expr; N], m: &[[Expr; N]; N], a: [Expr; N]) -> [Expr; N] {
    from_fn(|i| plus_dot(start[i], m[i], a))
}

/// start + a × b
pub(super) fn plus_cross(start: Vector, a: Vector, b: Vector) -> Vector {
    from_fn(|i| {
        let (j, k) = after(i);
        start[i] + a[j] * b[k] - a[k] * b[j]
    })
}

/// The two axes that follow one, in right-handed order.
pub(super) fn after(axis: usize) -> (usize, usize) {
    ((axis + 1) % 3, (axis + 2) % 3)
}

pub(super) fn transpose(m: &Matrix) -> Matrix {
    from_fn(|i| from_fn(|j| m[j][i]))
}

pub(super) fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let columns = transpose(b);
    a.map(|row| plus_product(ZERO, &columns, row))
}

/// The symmetric matrix whose upper triangle `entry` gives.
pub(super) fn symmetric<const N: usize>(mut entry: impl FnMut(usize, usize) -> Expr) -> [[Expr; N]; N] {
    let mut m = [[Expr::ZERO; N]; N];
    for (i, j) in (0..N).flat_map(|i| (i..N).map(move |j| (i, j))) {
        m[i][j] = entry(i, j);
        m[j][i] = m[i][j];
    }
    m
}

/// The matrix that takes r to a × (a × r).
pub(super) fn double_cross(a: Vector) -> Matrix {
    symmetric(|i, j| if i == j { -(a[after(i).0].square() + a[after(i).1].square()) } else { a[i] * a[j] })
}

pub(super) fn join(angular: Vector, linear: Vector) -> Spatial {
    from_fn(|i| if i < 3 { angular[i] } else { linear[i - 3] })
}

pub(super) fn split(both: Spatial) -> (Vector, Vector) {
    (from_fn(|i| both[i]), from_fn(|i| both[i + 3]))
}

/// The same rigid motion, at a point that is `offset` further on.
pub(super) fn motion_at(motion: Spatial, offset: Vector) -> Spatial {
    let (angular, linear) = split(motion);
    join(angular, plus_cross(linear, angular, offset))
}

/// A rotation from a child's axes to its parent's.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    About { axis: usize, angle: Expr },
    General(Matrix),
}

impl Turn {
    pub(super) fn to_parent(self, v: Vector) -> Vector {
        match self {
            Self::General(m) => plus_product(ZERO, &m, v),
            Self::About { axis, angle } => {
                let ((i, j), mut turned) = (after(axis), v);
                let (sin, cos) = (angle.sin(), angle.cos());
                (turned[i], turned[j]) = (cos * v[i] - sin * v[j], sin * v[i] + cos * v[j]);
                turned
            }
        }
    }

    pub(super) fn to_child(self, v: Vector) -> Vector {
        match self {
            Self::General(m) => Self::General(transpose(&m)).to_parent(v),
            Self::About { axis, angle } => Self::About { axis, angle: -angle }.to_parent(v),
        }
    }

    /// R·m·Rᵀ
    pub(super) fn tensor_to_parent(self, m: &Matrix) -> Matrix {
        let is_symmetric = *m == transpose(m);
        let (axis, angle) = match self {
            Self::About { axis, angle } => (axis, angle),
            Self::General(_) if *m == IDENTITY.map(|row| scale(m[0][0], row)) => return *m,
            Self::General(r) if is_symmetric => {
                let left = product(&r, m);
                return symmetric(|i, j| plus_dot(Expr::ZERO, left[i], r[j]));
            }
            Self::General(r) => return product(&product(&r, m), &transpose(&r)),
        };
        let ((i, j), mut turned) = (after(axis), *m);
        let (row, column) = (self.to_parent(m[axis]), self.to_parent(transpose(m)[axis]));
        for k in [i, j] {
            (turned[axis][k], turned[k][axis]) = (row[k], column[k]);
        }
        // In the plane of the turn, only the symmetric part without trace changes.
        let (sin, cos) = (angle.sin(), angle.cos());
        let (sin_sin, sin_cos, stretch) = (sin * sin, sin * cos, m[i][i] - m[j][j]);
        if [m[i][j], m[j][i], m[i][i]] == ZERO || [m[i][j], m[j][i], m[j][j]] == ZERO {
            let cos_cos = cos * cos;
            (turned[i][i], turned[j][j]) =
                (cos_cos * m[i][i] + sin_sin * m[j][j], sin_sin * m[i][i] + cos_cos * m[j][j]);
            (turned[i][j], turned[j][i]) = (stretch * sin_cos, stretch * sin_cos);
        } else if is_symmetric {
            let moved = stretch * sin_sin + m[i][j] * (2.0 * sin_cos);
            (turned[i][i], turned[j][j]) = (m[i][i] - moved, m[j][j] + moved);
            turned[i][j] = m[i][j] * (1.0 - 2.0 * sin_sin) + stretch * sin_cos;
            turned[j][i] = turned[i][j];
        } else {
            let shear = m[i][j] + m[j][i];
            let (moved, sheared) = (stretch * sin_sin + shear * sin_cos, stretch * sin_cos - shear * sin_sin);
            (turned[i][i], turned[j][j]) = (m[i][i] - moved, m[j][j] + moved);
            (turned[i][j], turned[j][i]) = (m[i][j] + sheared, m[j][i] + sheared);
        }
        turned
    }
}

/// The load that it takes to give a point of a body, with all that hangs on it, an acceleration a: inertia·a + bias.
#[derive(Clone, Copy, Default)]
pub(super) struct Resistance {
    pub(super) inertia: [Spatial; 6],
    pub(super) bias: Spatial,
}

impl Resistance {
    /// The blocks are torque by angular acceleration, torque by linear, and force by linear.
    pub(super) fn from_blocks([angular, coupling, linear]: [Matrix; 3], bias: Spatial) -> Self {
        let inertia = symmetric(|i, j| match (i < 3, j < 3) {
            (true, true) => angular[i][j],
            (true, false) => coupling[i][j - 3],
            _ => linear[i - 3][j - 3],
        });
        Self { inertia, bias }
    }

    fn blocks(&self) -> [Matrix; 3] {
        [(0, 0), (0, 3), (3, 3)].map(|(row, column)| from_fn(|i| from_fn(|j| self.inertia[row + i][column + j])))
    }

    pub(super) fn to_parent(self, turn: Turn) -> Self {
        let (torque, force) = split(self.bias);
        let blocks = self.blocks().map(|block| turn.tensor_to_parent(&block));
        Self::from_blocks(blocks, join(turn.to_parent(torque), turn.to_parent(force)))
    }

    /// This, plus `other`, whose point is `offset` further on.
    pub(super) fn plus(self, other: &Self, offset: Vector) -> Self {
        let ([angular, coupling, linear], (torque, force)) = (other.blocks(), split(other.bias));
        // With r× the offset's cross product: H′ = H + r×·M, and A′ = A + r×·Hᵀ − H′·r×.
        let moved = transpose(&from_fn(|j| plus_cross(transpose(&coupling)[j], offset, linear[j])));
        let own = self.blocks();
        let angular = symmetric(|i, j| {
            let ((k, l), (m, n)) = (after(i), after(j));
            let start = own[0][i][j] + angular[i][j] + offset[k] * coupling[j][l] - offset[l] * coupling[j][k];
            start + offset[m] * moved[i][n] - offset[n] * moved[i][m]
        });
        let blocks = [angular, from_fn(|i| add(own[1][i], moved[i])), symmetric(|i, j| own[2][i][j] + linear[i][j])];
        let (own_torque, own_force) = split(self.bias);
        Self::from_blocks(blocks, join(plus_cross(add(own_torque, torque), offset, force), add(own_force, force)))
    }

    /// The same load, as a function of the acceleration less `drift`.
    pub(super) fn after_drift(self, drift: Spatial) -> Self {
        Self { inertia: self.inertia, bias: plus_product(self.bias, &self.inertia, drift) }
    }
}
