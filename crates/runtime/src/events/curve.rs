//! The polynomial through seven samples of a guard, on −1 ≤ x ≤ 1.

const HALF_ROOT_3: f64 = 0.866_025_403_784_438_6;

/// Chebyshev's points. Their spacings are incommensurate, so no period can hide in all of them.
pub(super) const NODES: [f64; 7] = [-1.0, -HALF_ROOT_3, -0.5, 0.0, 0.5, HALF_ROOT_3, 1.0];

/// Coefficients of the Chebyshev polynomials T₀ … T₆.
#[derive(Clone, Copy)]
pub(super) struct Curve([f64; 7]);

/// What bounds a curve.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    pub(super) mean: f64,
    /// A bound on how far it strays from its mean.
    pub(super) swing: f64,
    /// The size of the last two terms: more than the error, if the samples resolve the guard.
    pub(super) tail: f64,
}

impl Curve {
    #[inline(always)]
    pub(super) fn through(v: &[f64; 7]) -> Self {
        let even = [(v[6] + v[0]) * 0.5, v[5] + v[1], v[4] + v[2]];
        let odd = [(v[6] - v[0]) * 0.5, (v[5] - v[1]) * HALF_ROOT_3, v[4] - v[2]];
        let (third, sixth) = (1.0 / 3.0, 1.0 / 6.0);
        Self([
            (even[0] + even[1] + even[2] + v[3]) * sixth,
            (odd[0] + odd[1] + odd[2] * 0.5) * third,
            (even[0] + (even[1] - even[2]) * 0.5 - v[3]) * third,
            (odd[0] - odd[2]) * third,
            (even[0] - (even[1] + even[2]) * 0.5 + v[3]) * third,
            (odd[0] - odd[1] + odd[2] * 0.5) * third,
            (even[0] - even[1] + even[2] - v[3]) * sixth,
        ])
    }

    #[inline(always)]
    pub(super) fn outline(&self) -> Outline {
        let [mean, c1, c2, c3, c4, c5, c6] = self.0;
        let tail = c5.abs() + c6.abs();
        Outline { mean, swing: (c1.abs() + c2.abs()) + (c3.abs() + c4.abs()) + tail, tail }
    }

    /// Calls `found(x, value)` for each minimum inside the interval, from left to right.
    pub(super) fn minima(&self, mut found: impl FnMut(f64, f64)) {
        let [c0, c1, c2, c3, c4, c5, c6] = self.0;
        // |Tₖ′| ≤ k², so a large enough linear term makes it monotonic.
        if c1.abs() > 4.0 * c2.abs() + 9.0 * c3.abs() + 16.0 * c4.abs() + 25.0 * c5.abs() + 36.0 * c6.abs() {
            return;
        }
        let p = [
            c0 - c2 + c4 - c6,
            c1 - 3.0 * c3 + 5.0 * c5,
            2.0 * c2 - 8.0 * c4 + 18.0 * c6,
            4.0 * c3 - 20.0 * c5,
            8.0 * c4 - 48.0 * c6,
            16.0 * c5,
            32.0 * c6,
        ];
        let slope =
            |x: f64| p[1] + x * (2.0 * p[2] + x * (3.0 * p[3] + x * (4.0 * p[4] + x * (5.0 * p[5] + x * 6.0 * p[6]))));
        let bend = |x: f64| 2.0 * p[2] + x * (6.0 * p[3] + x * (12.0 * p[4] + x * (20.0 * p[5] + x * 30.0 * p[6])));
        let grid: [f64; 17] = std::array::from_fn(|index| index as f64 / 8.0 - 1.0);
        let slopes: [f64; 17] = std::array::from_fn(|index| slope(grid[index]));
        for index in (0..16).filter(|&index| slopes[index] < 0.0 && slopes[index + 1] >= 0.0) {
            let (left, right) = (grid[index], grid[index + 1]);
            let mut x = left + (right - left) * slopes[index] / (slopes[index] - slopes[index + 1]);
            for _ in 0..3 {
                let bend = bend(x);
                if bend > 0.0 {
                    x = (x - slope(x) / bend).clamp(left, right);
                }
            }
            found(x, p.iter().rev().fold(0.0, |sum, term| sum * x + term));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_minima_of_a_sextic() {
        // 1 + T₆ touches zero at cos(π/6), 0 and −cos(π/6); the shift moves those off the nodes.
        let sextic = |x: f64| {
            let y = (x - 0.03) * 0.95;
            32.0 * y.powi(6) - 48.0 * y.powi(4) + 18.0 * y * y
        };
        let mut minima = Vec::new();
        Curve::through(&NODES.map(sextic)).minima(|x, value| minima.push((x, value)));
        assert_eq!(minima.len(), 3);
        for ((x, value), y) in minima.into_iter().zip([-HALF_ROOT_3, 0.0, HALF_ROOT_3]) {
            assert!((x - (y / 0.95 + 0.03)).abs() < 1e-7 && value.abs() < 1e-12, "{x} {value}");
        }
    }
}
