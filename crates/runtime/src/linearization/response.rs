//! The transfer function of a linear model whose inputs may come with their time derivatives.

use nalgebra::{Complex, DMatrix};

/// Within this share of an eigenvalue, a frequency lies on it.
const ON_RESONANCE: f64 = 1e-9;

type Rows = [Vec<f64>];

/// C·(s − A)⁻¹·(B₀ + s·B₁ + s²·B₂) + D₀ + s·D₁ + s²·D₂.
pub struct Transfer {
    a: DMatrix<Complex<f64>>,
    b: [DMatrix<Complex<f64>>; 3],
    c: DMatrix<Complex<f64>>,
    d: [DMatrix<Complex<f64>>; 3],
    eigenvalues: Vec<Complex<f64>>,
}

impl Transfer {
    /// None unless the matrices fit together.
    pub fn new(a: &Rows, b: [&Rows; 3], c: &Rows, d: [&Rows; 3], eigenvalues: &[[f64; 2]]) -> Option<Self> {
        let (states, inputs, outputs) = (a.len(), d[0].first()?.len(), c.len());
        let matrix = |rows: &Rows, height: usize, width: usize| {
            let fits = rows.len() == height && rows.iter().all(|row| row.len() == width);
            fits.then(|| DMatrix::from_fn(height, width, |i, j| Complex::from(rows[i][j])))
        };
        let three = |all: [&Rows; 3], height| {
            let [value, rate, acceleration] = all.map(|rows| matrix(rows, height, inputs));
            Some([value?, rate?, acceleration?])
        };
        Some(Self {
            a: matrix(a, states, states)?,
            b: three(b, states)?,
            c: matrix(c, outputs, states)?,
            d: three(d, outputs)?,
            eigenvalues: eigenvalues.iter().map(|&[re, im]| Complex::new(re, im)).collect(),
        })
    }

    /// Whether an undamped mode has this angular frequency.
    pub fn resonates(&self, omega: f64) -> bool {
        self.eigenvalues.iter().any(|value| (value - Complex::new(0.0, omega)).norm() < ON_RESONANCE * omega)
    }

    /// `[re, im]` for each output, and within it for each input; None if it is past the range of numbers. A resonance
    /// is given a trace of damping.
    pub fn at(&self, omega: f64) -> Option<Vec<[f64; 2]>> {
        let s = Complex::new(if self.resonates(omega) { 2.0 * ON_RESONANCE * omega } else { 0.0 }, omega);
        let whole = |[value, rate, acceleration]: &[DMatrix<Complex<f64>>; 3]| value + (rate + acceleration * s) * s;
        let mut response = whole(&self.d);
        if !self.a.is_empty() {
            let shifted = DMatrix::from_diagonal_element(self.a.nrows(), self.a.nrows(), s) - &self.a;
            response += &self.c * shifted.lu().solve(&whole(&self.b))?;
        }
        let values = Vec::from_iter(response.transpose().iter().map(|value| [value.re + 0.0, value.im + 0.0]));
        values.iter().all(|[re, im]| re.hypot(*im).is_finite()).then_some(values)
    }
}
