//! The values of the rows, evaluated a block at a time.

use std::ops::Range;

use dalembert_system::{Description, Kernel};

use crate::linear::{largest, pair};
use crate::state::State;

/// Room for the outputs of the row kernels, or for their derivatives along a direction.
#[derive(Clone, Default)]
pub(crate) struct RowBuffer {
    outputs: Vec<f64>,
    /// Where each row's outputs start, and one more for the end.
    starts: Vec<usize>,
    block_of: Vec<usize>,
    /// For each block, the call in which it was last evaluated.
    evaluated_in: Vec<u64>,
    calls: u64,
}

impl RowBuffer {
    pub(crate) fn new(description: &Description) -> Self {
        let mut starts = vec![0];
        for (index, row) in description.rows.iter().enumerate() {
            starts.push(starts[index] + 3 + row.rates.len());
        }
        let blocks = description.blocks.iter().enumerate();
        let block_of = blocks.flat_map(|(block, rows)| rows.clone().map(move |_| block)).collect();
        let outputs = vec![0.0; starts[description.rows.len()]];
        Self { evaluated_in: vec![0; description.blocks.len()], outputs, starts, block_of, calls: 0 }
    }

    /// Evaluates the blocks that hold these rows.
    pub(crate) fn at<'a>(&'a mut self, state: &'a State, rows: &[usize]) -> Rows<'a> {
        self.fill(state, rows, |kernel, outputs| state.evaluate_into(kernel, outputs))
    }

    /// The derivative of each of these rows' entries, along a direction of the inputs and one of the constants.
    pub(crate) fn along<'a>(
        &'a mut self,
        state: &'a State,
        rows: &[usize],
        inputs: &[f64],
        constants: &[f64],
    ) -> Rows<'a> {
        self.fill(state, rows, |kernel, outputs| state.tangent_into(kernel, inputs, constants, outputs))
    }

    fn fill<'a>(&'a mut self, state: &'a State, rows: &[usize], evaluate: impl Fn(Kernel, &mut [f64])) -> Rows<'a> {
        self.calls += 1;
        for &row in rows {
            let block = self.block_of[row];
            if std::mem::replace(&mut self.evaluated_in[block], self.calls) != self.calls {
                let Range { start, end } = state.description().blocks[block];
                evaluate(Kernel::Rows(block), &mut self.outputs[self.starts[start]..self.starts[end]]);
            }
        }
        Rows { state, buffer: self }
    }

    pub(super) fn latest<'a>(&'a self, state: &'a State) -> Rows<'a> {
        Rows { state, buffer: self }
    }
}

/// Some rows at one state. Each has a value, a speed G·v + offset, and an acceleration G·a + bias.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    state: &'a State,
    buffer: &'a RowBuffer,
}

impl<'a> Rows<'a> {
    pub(crate) fn state(&self) -> &'a State {
        self.state
    }

    #[inline(always)]
    fn outputs(&self, row: usize) -> &'a [f64] {
        let buffer = self.buffer;
        debug_assert_eq!(buffer.evaluated_in[buffer.block_of[row]], buffer.calls, "the row was not asked for");
        &buffer.outputs[buffer.starts[row]..buffer.starts[row + 1]]
    }

    #[inline]
    pub(crate) fn value(&self, row: usize) -> f64 {
        self.outputs(row)[0]
    }

    #[inline]
    pub(crate) fn offset(&self, row: usize) -> f64 {
        self.outputs(row)[1]
    }

    #[inline]
    pub(crate) fn bias(&self, row: usize) -> f64 {
        self.outputs(row)[2]
    }

    /// The entries of the gradient, in the order of the row's rates.
    #[inline(always)]
    pub(crate) fn entries(&self, row: usize) -> &'a [f64] {
        &self.outputs(row)[3..]
    }

    /// The row of G, as (rate, entry).
    #[inline(always)]
    pub(crate) fn gradient(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone + use<'a> {
        self.state.description().rows[row].rates.iter().copied().zip(self.entries(row).iter().copied())
    }

    /// G·motion
    #[inline]
    pub(crate) fn along(&self, row: usize, motion: &[f64]) -> f64 {
        let mut sum = 0.0;
        for (rate, entry) in self.gradient(row) {
            sum += entry * motion[rate];
        }
        sum
    }

    /// |G|·sizes: how much the row changes, at most, when each coordinate does by its size.
    #[inline]
    pub(crate) fn spread(&self, row: usize, sizes: &[f64]) -> f64 {
        self.spreads(row, [sizes])[0]
    }

    /// The same for several sets of sizes, in one pass.
    #[inline(always)]
    pub(crate) fn spreads<const N: usize>(&self, row: usize, sizes: [&[f64]; N]) -> [f64; N] {
        let mut sums = [0.0; N];
        for (rate, entry) in self.gradient(row) {
            for (sum, sizes) in sums.iter_mut().zip(sizes) {
                *sum += (entry * sizes[rate]).abs();
            }
        }
        sums
    }

    #[inline]
    pub(crate) fn speed(&self, row: usize) -> f64 {
        self.along(row, self.state.rates()) + self.offset(row)
    }

    /// The size of the terms that add up to the speed, which sets its rounding.
    pub(crate) fn speed_terms(&self, row: usize) -> f64 {
        self.spread(row, self.state.rates()) + self.offset(row).abs()
    }

    /// The largest entry of the gradient.
    pub(crate) fn steepness(&self, row: usize) -> f64 {
        largest(self.entries(row))
    }

    /// The speeds of a friction's rows; with one row the second is 0.
    pub(crate) fn slip(&self, friction: usize) -> [f64; 2] {
        pair(self.state.description().frictions[friction].rows.clone(), |row| self.speed(row))
    }

    /// Adds λ·G to a generalised force.
    #[inline]
    pub(crate) fn push(&self, row: usize, lambda: f64, force: &mut [f64]) {
        self.gradient(row).for_each(|(rate, entry)| force[rate] += lambda * entry);
    }
}
