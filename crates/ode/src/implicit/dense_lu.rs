//! Dense LU factors of I − σJ for real and complex σ, in storage that is reused.
//!
//! Real and imaginary parts lie in separate column-major arrays, so that the inner loops vectorise. Zero multipliers
//! are skipped: half of a mechanism's Jacobian is the identity.

/// The factors for a real σ, or with `COMPLEX` for a complex one.
#[derive(Clone, Debug, Default)]
pub(super) struct DenseLu<const COMPLEX: bool> {
    size: usize,
    /// L below the diagonal, U above, and on it the reciprocals of U's diagonal.
    real: Vec<f64>,
    /// Empty unless `COMPLEX`, as are all imaginary parts below.
    imaginary: Vec<f64>,
    pivots: Vec<usize>,
    /// Of the rows, in their present order.
    weights: Vec<f64>,
}

pub(super) type Complex = (f64, f64);

#[inline]
pub(super) fn times(a: Complex, b: Complex) -> Complex {
    (a.0 * b.0 - a.1 * b.1, a.0 * b.1 + a.1 * b.0)
}

impl<const COMPLEX: bool> DenseLu<COMPLEX> {
    /// Factors I − σJ with partial pivoting, on rows scaled by `weights` so that their units do not matter. False if it
    /// is singular.
    pub(super) fn factor(&mut self, sigma: Complex, jacobian: &[f64], weights: &[f64]) -> bool {
        let n = weights.len();
        self.size = n;
        self.pivots.resize(n, 0);
        self.weights.clear();
        self.weights.extend_from_slice(weights);
        self.real.clear();
        self.real.extend(jacobian.iter().map(|entry| -sigma.0 * entry));
        if COMPLEX {
            self.imaginary.clear();
            self.imaginary.extend(jacobian.iter().map(|entry| -sigma.1 * entry));
        }
        self.real.iter_mut().step_by(n + 1).for_each(|entry| *entry += 1.0);
        for k in 0..n {
            if !self.pivot(k) {
                return false;
            }
            let split = (k + 1) * n;
            let (done, rest) = self.real.split_at_mut(split);
            let (done_imaginary, rest_imaginary) = self.imaginary.split_at_mut(if COMPLEX { split } else { 0 });
            let below = k * n + k + 1..split;
            let lower = (&done[below.clone()], if COMPLEX { &done_imaginary[below] } else { &[][..] });
            for column in 0..n - k - 1 {
                let (top, end) = (column * n + k, (column + 1) * n);
                let factor = Self::get(rest, rest_imaginary, top);
                let imaginary = if COMPLEX { &mut rest_imaginary[top + 1..end] } else { &mut [][..] };
                Self::subtract(factor, lower, &mut rest[top + 1..end], imaginary);
            }
        }
        true
    }

    /// Brings the largest entry of column k to the diagonal, inverts it, and scales the column below.
    fn pivot(&mut self, k: usize) -> bool {
        let n = self.size;
        let (mut best, mut largest) = (k, 0.0);
        // A row with no weight cannot be compared with others, so it keeps its place.
        for row in k..if self.weights[k] > 0.0 { n } else { k } {
            let (real, imaginary) = Self::get(&self.real, &self.imaginary, k * n + row);
            let size = (real.abs() + imaginary.abs()) * self.weights[row];
            if size > largest {
                (best, largest) = (row, size);
            }
        }
        self.pivots[k] = best;
        if best != k {
            self.weights.swap(k, best);
            self.real.chunks_exact_mut(n).for_each(|column| column.swap(k, best));
            self.imaginary.chunks_exact_mut(n).for_each(|column| column.swap(k, best));
        }
        let (real, imaginary) = Self::get(&self.real, &self.imaginary, k * n + k);
        let scale = 1.0 / (real * real + imaginary * imaginary);
        let reciprocal = (real * scale, -imaginary * scale);
        Self::set(&mut self.real, &mut self.imaginary, k * n + k, reciprocal);
        for index in k * n + k + 1..(k + 1) * n {
            let scaled = times(Self::get(&self.real, &self.imaginary, index), reciprocal);
            Self::set(&mut self.real, &mut self.imaginary, index, scaled);
        }
        scale.is_finite() && scale > 0.0
    }

    /// Replaces b with (I − σJ)⁻¹b.
    pub(super) fn solve(&self, real: &mut [f64], imaginary: &mut [f64]) {
        let n = self.size;
        for (k, &pivot) in self.pivots.iter().enumerate() {
            real.swap(k, pivot);
            if COMPLEX {
                imaginary.swap(k, pivot);
            }
        }
        for k in 0..n {
            self.eliminate(k, k + 1..n, real, imaginary);
        }
        for k in (0..n).rev() {
            let value = times(Self::get(real, imaginary, k), Self::get(&self.real, &self.imaginary, k * n + k));
            Self::set(real, imaginary, k, value);
            self.eliminate(k, 0..k, real, imaginary);
        }
    }

    /// Takes bₖ times some rows of column k from the same rows of b.
    #[inline]
    fn eliminate(&self, k: usize, rows: std::ops::Range<usize>, real: &mut [f64], imaginary: &mut [f64]) {
        let factor = Self::get(real, imaginary, k);
        let entries = k * self.size + rows.start..k * self.size + rows.end;
        let column = (&self.real[entries.clone()], if COMPLEX { &self.imaginary[entries] } else { &[][..] });
        Self::subtract(factor, column, &mut real[rows.clone()], if COMPLEX { &mut imaginary[rows] } else { &mut [] });
    }

    #[inline]
    fn subtract(factor: Complex, column: (&[f64], &[f64]), real: &mut [f64], imaginary: &mut [f64]) {
        if factor == (0.0, 0.0) {
            return;
        }
        if COMPLEX {
            for ((real, imaginary), (&a, &b)) in real.iter_mut().zip(imaginary).zip(column.0.iter().zip(column.1)) {
                let product = times(factor, (a, b));
                *real -= product.0;
                *imaginary -= product.1;
            }
        } else {
            real.iter_mut().zip(column.0).for_each(|(real, a)| *real -= factor.0 * a);
        }
    }

    #[inline]
    fn get(real: &[f64], imaginary: &[f64], index: usize) -> Complex {
        (real[index], if COMPLEX { imaginary[index] } else { 0.0 })
    }

    #[inline]
    fn set(real: &mut [f64], imaginary: &mut [f64], index: usize, value: Complex) {
        real[index] = value.0;
        if COMPLEX {
            imaginary[index] = value.1;
        }
    }
}
