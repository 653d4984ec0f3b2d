//! The solve of a [`SaddlePoint`] as one program: a sparse LDLᵀ factorisation with no loop and no index.

use dalembert_expr::Program;
use dalembert_system::SaddlePoint;

use crate::builder::{Builder, Term};

/// Longer code is fetched from memory more slowly than a loop works.
const MOST_STEPS: usize = 60_000;

/// The program of [`Solver::solve`](dalembert_system::Solver::solve). None if it would be too long.
pub(crate) fn solver(pattern: &SaddlePoint) -> Option<Program> {
    let (mut builder, size) = (Builder::default(), pattern.rows.len());
    // The columns of L, as far as the present row, and the pivots' reciprocals.
    let (mut columns, mut reciprocals) = (vec![Vec::<(usize, Term)>::new(); size], Vec::new());
    let (mut pivots, mut row) = (Vec::new(), vec![Term::ZERO; size + 1]);

    // The right-hand side is eliminated as one more row.
    for index in 0..=size {
        let mut first = 0;
        if let Some(entries) = pattern.rows.get(index) {
            first = entries.iter().map(|entry| entry.column).min().unwrap_or(index);
            entries.iter().for_each(|entry| row[entry.column] = builder.read(entry.array, entry.index));
        } else {
            (0..size).for_each(|column| row[column] = builder.read(SaddlePoint::RIGHT, column));
        }
        for column in first..index {
            let entry = std::mem::take(&mut row[column]);
            if entry.is_zero() {
                continue;
            }
            let multiplier = builder.mul(entry, reciprocals[column]);
            columns[column].push((index, multiplier));
            for &(later, below) in columns[column].iter().filter(|it| it.0 < size) {
                row[later] = builder.mul_add(-entry, below, row[later]);
            }
        }
        if index < size {
            let pivot = std::mem::take(&mut row[index]);
            pivots.push(builder.plain(pivot));
            reciprocals.push(builder.reciprocal(pivot));
        }
        if builder.len() > MOST_STEPS {
            return None;
        }
    }

    let mut solution = vec![Term::ZERO; size];
    for (index, column) in columns.iter().enumerate().rev() {
        let (&(_, right), below) = column.split_last().expect("the right-hand side has every entry");
        solution[index] = below.iter().rfold(right, |sum, &(row, entry)| builder.mul_add(-entry, solution[row], sum));
    }
    let outputs = solution.into_iter().map(|term| builder.plain(term)).chain(pivots).collect();
    Some(builder.finish(outputs))
}
