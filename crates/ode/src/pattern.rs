//! The sparsity pattern of a Jacobian.

use std::ops::Range;

/// Where ∂f/∂y can differ from zero. It is held as dense blocks, each some rows that share their columns, so that
/// components which all depend on one another take little room. A row in no block is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// Each block's part of `rows` and of `columns`.
    blocks: Vec<[Range<usize>; 2]>,
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl Pattern {
    /// Removes every block.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.rows.clear();
        self.columns.clear();
    }

    /// Adds a block, whose rows must be in no other. Its columns must ascend, with none repeated.
    pub fn push(&mut self, rows: impl IntoIterator<Item = usize>, columns: &[usize]) {
        debug_assert!(columns.is_sorted_by(|a, b| a < b));
        let (first_row, first_column) = (self.rows.len(), self.columns.len());
        self.rows.extend(rows);
        match self.blocks.last_mut() {
            Some([rows, last]) if self.columns[last.clone()] == *columns => rows.end = self.rows.len(),
            _ => {
                self.columns.extend_from_slice(columns);
                self.blocks.push([first_row..self.rows.len(), first_column..self.columns.len()]);
            }
        }
    }

    /// The rows and the columns of each block.
    pub fn blocks(&self) -> impl Iterator<Item = (&[usize], &[usize])> {
        self.blocks.iter().map(|[rows, columns]| (&self.rows[rows.clone()], &self.columns[columns.clone()]))
    }

    pub(crate) fn entries(&self) -> usize {
        self.blocks().map(|(rows, columns)| rows.len() * columns.len()).sum()
    }
}
