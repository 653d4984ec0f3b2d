//! The rounding in a constraint's value, which may come from constants that its gradient says nothing of.

use super::Sizes;
use crate::equations::RowBuffer;
use crate::linear::scatter;
use crate::state::State;

/// The positions are moved by this share of their magnitudes: enough to stir the rounding of a far larger constant, too
/// little to bend a value (Moré and Wild).
const STIR: f64 = 1e-11;

/// For each row, twice the largest third difference of its value along a line from the start; 0 for a contact's.
pub(super) fn of_constraints(start: &State, sizes: &Sizes) -> Vec<f64> {
    let (rows, mut noises) = (start.topology().constraint_rows(), vec![0.0; start.description().rows.len()]);
    if rows.is_empty() {
        return noises;
    }
    let (mut buffer, mut recent) = (RowBuffer::new(start.description()), vec![[f64::NAN; 4]; rows.len()]);
    let shift: Vec<f64> =
        sizes.magnitudes().iter().zip(1..).map(|(size, n)| STIR * size * (1.0 + scatter(n))).collect();
    let mut state = start.clone();
    for _ in 0..12 {
        state.displace(&shift);
        let values = buffer.at(&state, rows);
        for (&row, recent) in rows.iter().zip(&mut recent) {
            *recent = [recent[1], recent[2], recent[3], values.value(row)];
            let third = (recent[3] - recent[0]) - 3.0 * (recent[2] - recent[1]);
            if third.is_finite() {
                noises[row] = noises[row].max(2.0 * third.abs());
            }
        }
    }
    noises
}
