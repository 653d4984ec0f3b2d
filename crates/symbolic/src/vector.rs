//! Vectors and matrices of expressions, in three dimensions.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Div, Index, Mul, Neg, Sub};

use dalembert_expr::Expr;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vec3(pub(crate) [Expr; 3]);

impl Vec3 {
    pub(crate) const ZERO: Self = Self([Expr::ZERO; 3]);

    pub(crate) fn unit(axis: usize) -> Self {
        Self(from_fn(|i| if i == axis { Expr::ONE } else { Expr::ZERO }))
    }

    pub(crate) fn map(self, function: impl FnMut(Expr) -> Expr) -> Self {
        Self(self.0.map(function))
    }

    pub(crate) fn dot(self, other: Self) -> Expr {
        (0..3).map(|i| self[i] * other[i]).sum()
    }

    pub(crate) fn cross(self, other: Self) -> Self {
        Self(from_fn(|i| self[(i + 1) % 3] * other[(i + 2) % 3] - self[(i + 2) % 3] * other[(i + 1) % 3]))
    }

    pub(crate) fn squared(self) -> Expr {
        self.dot(self)
    }

    /// The length. Where it is zero, so are its derivatives.
    pub(crate) fn norm(self) -> Expr {
        let squared = self.squared();
        Expr::select(-squared, Expr::ZERO, squared.sqrt())
    }

    /// One over the length, or 0 where the vector has no direction.
    pub(crate) fn reciprocal_norm(self) -> Expr {
        Expr::select(-self.squared(), Expr::ZERO, self.squared().sqrt().recip())
    }

    pub(crate) fn is_zero(self) -> bool {
        self == Self::ZERO
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.0.iter().all(|component| component.is_fixed())
    }
}

impl Index<usize> for Vec3 {
    type Output = Expr;
    fn index(&self, axis: usize) -> &Expr {
        &self.0[axis]
    }
}

impl Add for Vec3 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(from_fn(|i| self[i] + other[i]))
    }
}

impl AddAssign for Vec3 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec3 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|i| self[i] - other[i]))
    }
}

impl Neg for Vec3 {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Mul<Expr> for Vec3 {
    type Output = Self;
    fn mul(self, factor: Expr) -> Self {
        self.map(|component| component * factor)
    }
}

impl Div<Expr> for Vec3 {
    type Output = Self;
    fn div(self, divisor: Expr) -> Self {
        self.map(|component| component / divisor)
    }
}

/// Three rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mat3(pub(crate) [Vec3; 3]);

impl Mat3 {
    pub(crate) fn from_fn(mut entry: impl FnMut(usize, usize) -> Expr) -> Self {
        Self(from_fn(|i| Vec3(from_fn(|j| entry(i, j)))))
    }

    /// The matrix whose entries on and above the diagonal are given.
    pub(crate) fn symmetric(mut entry: impl FnMut(usize, usize) -> Expr) -> Self {
        Self::from_fn(|i, j| entry(i.min(j), i.max(j)))
    }

    pub(crate) fn identity() -> Self {
        Self(from_fn(Vec3::unit))
    }

    /// The rotation by an angle about a coordinate axis.
    pub(crate) fn about_axis(axis: usize, angle: Expr) -> Self {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let (sin, cos) = (angle.sin(), angle.cos());
        let mut rows = Self::identity().0;
        (rows[next].0[next], rows[next].0[last]) = (cos, -sin);
        (rows[last].0[next], rows[last].0[last]) = (sin, cos);
        Self(rows)
    }

    /// The rotation by an angle about a unit vector u: cos·1 + sin·[u]× + (1 − cos)·u·uᵀ.
    pub(crate) fn about(u: Vec3, angle: Expr) -> Self {
        let (sin, cos) = (angle.sin(), angle.cos());
        Self::from_fn(|i, j| {
            let turned = if i == j { cos } else { u.cross(Vec3::unit(j))[i] * sin };
            turned + u[i] * u[j] * (1.0 - cos)
        })
    }

    /// The rotation of a unit quaternion (w, x, y, z).
    pub(crate) fn of_quaternion([w, x, y, z]: [Expr; 4]) -> Self {
        let v = Vec3([x, y, z]);
        let twice = v + v;
        Self::from_fn(|i, j| {
            if i == j {
                1.0 - (0..3).filter(|&k| k != i).map(|k| twice[k] * v[k]).sum::<Expr>()
            } else {
                twice[i.min(j)] * v[i.max(j)] + twice.cross(Vec3::unit(j))[i] * w
            }
        })
    }

    pub(crate) fn transposed(self) -> Self {
        Self::from_fn(|i, j| self[j][i])
    }

    pub(crate) fn column(self, j: usize) -> Vec3 {
        Vec3(self.0.map(|row| row[j]))
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = Expr> {
        self.0.into_iter().flat_map(|row| row.0)
    }
}

impl Index<usize> for Mat3 {
    type Output = Vec3;
    fn index(&self, row: usize) -> &Vec3 {
        &self.0[row]
    }
}

impl Mul<Vec3> for Mat3 {
    type Output = Vec3;
    fn mul(self, vector: Vec3) -> Vec3 {
        Vec3(self.0.map(|row| row.dot(vector)))
    }
}

impl Mul for Mat3 {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::from_fn(|i, j| self[i].dot(other.column(j)))
    }
}

/// The product of two quaternions (w, x, y, z).
pub(crate) fn quaternion_product([a, ax, ay, az]: [Expr; 4], [b, bx, by, bz]: [Expr; 4]) -> [Expr; 4] {
    let (u, v) = (Vec3([ax, ay, az]), Vec3([bx, by, bz]));
    let Vec3([x, y, z]) = v * a + u * b + u.cross(v);
    [a * b - u.dot(v), x, y, z]
}
