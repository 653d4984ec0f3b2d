//! What only a JIT can offer, since it is made for a tolerance or for a mode. The runtime does without it if it must.

/// The work in the series of a [Taylor step](crate::Kernels::taylor_step), in operations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SeriesCost {
    /// In one evaluation of the derivative.
    pub evaluation: f64,
    /// Those that are done again for each order.
    pub terms: f64,
    /// Those of them that are products of two series, and so take k + 1 operations at order k.
    pub products: f64,
}

/// The pattern of a symmetric system of equations that can be eliminated in the order of its rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SaddlePoint {
    /// The entries of each row, up to the diagonal.
    pub rows: Vec<Vec<MatrixEntry>>,
}

impl SaddlePoint {
    /// The array that holds the right-hand side.
    pub const RIGHT: u8 = 2;
}

/// An entry of a [`SaddlePoint`] that need not be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixEntry {
    /// Its column.
    pub column: usize,
    /// Which of the solver's two arrays of entries holds it.
    pub array: u8,
    /// Where in that array.
    pub index: usize,
}

/// Solves the systems of one [`SaddlePoint`].
pub trait Solver: Send + Sync {
    /// Writes the solution, and then the pivots, by which the caller must judge it.
    fn solve(&self, entries: [&[f64]; 2], right: &[f64], outputs: &mut [f64]);
}
