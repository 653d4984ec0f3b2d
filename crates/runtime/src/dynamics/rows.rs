//! The values of the rows, evaluated a block at a time.

use std::ops::Range;
use std::sync::Arc;

use dalembert_system::{Kernel, System};

use crate::linear::{Mass, Span, largest};

/// A gradient smaller than this in every entry is a rounded zero.
const ROUNDED_ZERO: f64 = 1e-14;

/// The outputs of the row kernels, or their slopes along a direction.
#[derive(Clone)]
pub(crate) struct Rows {
    system: Arc<System>,
    outputs: Vec<f64>,
    /// Where each row's outputs start, and one more for the end.
    starts: Vec<usize>,
    block_of: Vec<usize>,
    /// For each block, the call in which it was last evaluated.
    evaluated_in: Vec<u64>,
    calls: u64,
    /// For a constraint's row, how steep it has lately been: a gradient can vanish by itself at a singular pose.
    peaks: Vec<f64>,
}

impl Rows {
    pub(crate) fn new(system: Arc<System>) -> Self {
        let description = &system.description;
        let mut starts = vec![0];
        for (index, row) in description.rows.iter().enumerate() {
            starts.push(starts[index] + 3 + row.rates.len());
        }
        let blocks = description.blocks.iter().enumerate();
        let block_of = blocks.flat_map(|(block, rows)| rows.clone().map(move |_| block)).collect();
        let outputs = vec![0.0; starts[description.rows.len()]];
        let peaks = vec![0.0; description.rows.len()];
        Self { peaks, evaluated_in: vec![0; description.blocks.len()], system, outputs, starts, block_of, calls: 0 }
    }

    /// Evaluates the blocks that hold these rows.
    pub(crate) fn load(&mut self, rows: &[usize], inputs: &[f64], constants: &[f64]) {
        self.fill(rows, |system, kernel, outputs| system.evaluate(kernel, inputs, constants, outputs));
    }

    /// Makes each of these rows' entries its slope along a direction.
    pub(crate) fn load_slopes(&mut self, rows: &[usize], inputs: (&[f64], &[f64]), constants: (&[f64], &[f64])) {
        self.fill(rows, |system, kernel, outputs| system.tangent(kernel, inputs, constants, outputs));
    }

    fn fill(&mut self, rows: &[usize], evaluate: impl Fn(&System, Kernel, &mut [f64])) {
        self.calls += 1;
        for &row in rows {
            let block = self.block_of[row];
            if std::mem::replace(&mut self.evaluated_in[block], self.calls) != self.calls {
                let Range { start, end } = self.system.description.blocks[block];
                evaluate(&self.system, Kernel::Rows(block), &mut self.outputs[self.starts[start]..self.starts[end]]);
            }
        }
    }

    pub(crate) fn value(&self, row: usize) -> f64 {
        self.outputs[self.starts[row]]
    }

    pub(crate) fn offset(&self, row: usize) -> f64 {
        self.outputs[self.starts[row] + 1]
    }

    pub(crate) fn bias(&self, row: usize) -> f64 {
        self.outputs[self.starts[row] + 2]
    }

    fn entries(&self, row: usize) -> &[f64] {
        &self.outputs[self.starts[row] + 3..self.starts[row + 1]]
    }

    /// The row of G, as (rate, entry).
    pub(crate) fn gradient(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.system.description.rows[row].rates.iter().copied().zip(self.entries(row).iter().copied())
    }

    /// G·motion
    pub(crate) fn along(&self, row: usize, motion: &[f64]) -> f64 {
        self.gradient(row).map(|(rate, entry)| entry * motion[rate]).sum()
    }

    pub(crate) fn speed(&self, row: usize, rates: &[f64]) -> f64 {
        self.along(row, rates) + self.offset(row)
    }

    /// The size of the terms that add up to the speed, which sets its rounding.
    pub(crate) fn speed_scale(&self, row: usize, rates: &[f64]) -> f64 {
        self.gradient(row).map(|(rate, entry)| (entry * rates[rate]).abs()).sum::<f64>() + self.offset(row).abs()
    }

    /// The largest entry of the gradient.
    pub(crate) fn steepness(&self, row: usize) -> f64 {
        largest(self.entries(row))
    }

    /// Updates the peaks of these loaded rows, which fade by a little at each step.
    pub(crate) fn note_peaks(&mut self, rows: &[usize]) {
        for &row in rows {
            let (now, peak) = (self.steepness(row), self.peaks[row]);
            // Steps grow short near a singular pose, and the peak must outlast them.
            self.peaks[row] = now.max(if now > 1e-2 * peak { 0.9 * peak } else { peak });
        }
    }

    /// How many times steeper than now these rows have lately been; at least 1.
    pub(crate) fn fading(&self, rows: &[usize]) -> f64 {
        let most = |size: &dyn Fn(usize) -> f64| rows.iter().map(|&row| size(row)).fold(0.0, f64::max);
        (most(&|row| self.peaks[row]) / most(&|row| self.steepness(row)).max(ROUNDED_ZERO)).max(1.0)
    }

    /// The speeds of a friction's rows; with one row the second is 0.
    pub(crate) fn slip(&self, rows: Range<usize>, rates: &[f64]) -> [f64; 2] {
        pair(rows, |row| self.speed(row, rates))
    }

    /// Adds λ·G to a generalised force.
    pub(crate) fn push(&self, row: usize, lambda: f64, force: &mut [f64]) {
        for (rate, entry) in self.gradient(row) {
            force[rate] += lambda * entry;
        }
    }

    /// Makes these rows, whitened, the columns of `span`.
    pub(crate) fn whiten_into(&self, rows: &[usize], element_of: &[usize], mass: &Mass, span: &mut Span) {
        span.reset(mass.size(), rows.len());
        let mut index = 0;
        for element in rows.chunk_by(|&a, &b| element_of[a] == element_of[b]) {
            for &row in element {
                if self.steepness(row) > ROUNDED_ZERO || self.steepness(row).is_nan() {
                    self.push(row, 1.0, span.column_mut(index));
                    mass.whiten(span.column_mut(index));
                }
                index += 1;
            }
            span.share_scale(index - element.len()..index, self.fading(element));
        }
    }
}

/// A value for each of one or two rows, padded with 0.
pub(crate) fn pair(rows: Range<usize>, value: impl Fn(usize) -> f64) -> [f64; 2] {
    [value(rows.start), if rows.len() > 1 { value(rows.start + 1) } else { 0.0 }]
}

/// The length of a slip or a friction force.
pub(crate) fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

/// The direction of a slip; that of the first row if it has none.
pub(crate) fn direction(slip: [f64; 2]) -> [f64; 2] {
    let size = slip[0].hypot(slip[1]);
    if size > 0.0 { slip.map(|part| part / size) } else { [1.0, 0.0] }
}
