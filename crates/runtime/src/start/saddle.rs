//! Minimises ½·xᵀ·H·x − f·x where J·x = b, in time that is about linear in the size of a long mechanism.
//!
//! The saddle-point matrix is put in a narrow band and factored whole, so H may be singular and J is never squared.
//! Each row has a compliance ε, which lets rows be redundant or conflict. With H = I it is Levenberg's damping.
//!
//! ```text
//! ⎡H  Jᵀ⎤ ⎡x⎤   ⎡f⎤
//! ⎣J  −ε⎦ ⎣y⎦ = ⎣b⎦
//! ```

use crate::linear::{Envelope, Incidence, Lu, Ordering, add_scaled};

/// The entries of a row of J, as (unknown, entry).
pub(super) type SparseRow = Vec<(usize, f64)>;

pub(super) struct Saddle {
    unknowns: usize,
    /// The place in the band of each unknown, then of each row.
    places: Vec<usize>,
    /// One of each pair of entries, by their places.
    entries: Vec<(usize, usize, f64)>,
    envelope: Envelope,
    factors: Lu,
}

impl Saddle {
    /// `hessian` has one of each pair of H's entries. It must be factored before it is solved.
    pub(super) fn new(unknowns: usize, hessian: impl Iterator<Item = (usize, usize, f64)>, rows: &[SparseRow]) -> Self {
        let of_rows = rows.iter().zip(unknowns..).flat_map(|(row, i)| row.iter().map(move |&(j, entry)| (i, j, entry)));
        let mut entries: Vec<_> = hessian.chain(of_rows).filter(|entry| entry.2 != 0.0).collect();
        let (size, [mut pairs, mut pairs_of]) = (unknowns + rows.len(), <[Incidence; 2]>::default());
        entries.iter().for_each(|&(i, j, _)| pairs.push([i, j]));
        pairs_of.transpose(&pairs, size);
        let (mut ordering, mut places, mut ends) = (Ordering::default(), vec![0; size], vec![0; size]);
        ordering.arrange(&pairs_of, entries.len());
        ordering.order().iter().enumerate().for_each(|(place, &node)| places[node] = place);
        for (i, j, _) in &mut entries {
            (*i, *j) = (places[*i].min(places[*j]), places[*i].max(places[*j]));
            ends[*i] = ends[*i].max(*j + 1);
        }
        let mut envelope = Envelope::default();
        envelope.set(ends);
        Self { unknowns, places, entries, envelope, factors: Lu::default() }
    }

    pub(super) fn factor(&mut self, compliance: f64) {
        let Self { factors, envelope, .. } = self;
        factors.reset(envelope);
        let compliances = self.places[self.unknowns..].iter().map(|&place| (place, place, -compliance));
        for (i, j, entry) in self.entries.iter().copied().chain(compliances) {
            factors.row_mut(i)[j - envelope.columns(i).start] = entry;
            factors.row_mut(j)[i - envelope.columns(j).start] = entry;
        }
        factors.factor();
    }

    /// Gives x. Each pass after the first takes back most of what the compliance gave.
    pub(super) fn solve(&self, force: &[f64], targets: &[f64], passes: usize) -> Vec<f64> {
        let [mut right, mut solution] = [(); 2].map(|()| vec![0.0; self.places.len()]);
        force.iter().chain(targets).zip(&self.places).for_each(|(&value, &place)| right[place] = value);
        for _ in 0..passes {
            let mut left = right.clone();
            for &(i, j, entry) in &self.entries {
                left[i] -= entry * solution[j];
                left[j] -= if i == j { 0.0 } else { entry * solution[i] };
            }
            self.factors.solve(&mut left);
            add_scaled(&mut solution, 1.0, &left);
        }
        self.places[..self.unknowns].iter().map(|&place| solution[place]).collect()
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DVector;

    use super::*;
    use crate::linear::testing::local_rows;
    use crate::subspaces::Subspaces;

    #[test]
    fn agrees_with_a_dense_projection_on_redundant_rows() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..100 {
            let (count, unknowns, width) = (random.usize(1..30), random.usize(1..30), random.usize(2..5));
            let matrix = local_rows(&mut random, count, unknowns, width);
            let matrix = matrix.select_rows(&Vec::from_iter((0..count).chain([0, count / 2])));
            let [force, reached] = [(); 2].map(|()| DVector::from_fn(unknowns, |_, _| random.f64()));
            let rows: Vec<SparseRow> = matrix.row_iter().map(|row| row.iter().copied().enumerate().collect()).collect();
            let mut saddle = Saddle::new(unknowns, (0..unknowns).map(|index| (index, index, 1.0)), &rows);
            saddle.factor(1e-12);
            let found = DVector::from(saddle.solve(force.as_slice(), (&matrix * &reached).as_slice(), 3));
            let span = Subspaces::of_rows(&matrix).span;
            let expected = &force + &span * span.tr_mul(&(reached - &force));
            assert!((found - expected).amax() < 1e-7);
        }
    }
}
