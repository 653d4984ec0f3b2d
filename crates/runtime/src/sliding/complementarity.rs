//! Which surfaces hold the motion: a linear complementarity problem with bounds.
//!
//! With w = q + A·α the rate at which each guard moves towards its far side, each surface is in one of three states:
//!
//! ```text
//! near: α = 0, w ≤ 0        held: 0 ≤ α ≤ 1, w = 0        far: α = 1, w ≥ 0
//! ```
//!
//! Murty's least-index pivoting finds them, and ends if −A is a P-matrix. A surface is held only if its own pivot is
//! negative, so that it attracts; one that repels, or that the others make redundant, takes a side.

/// A rate below this share of what the switches can do to it is the rounding of a located event.
const NEGLIGIBLE: f64 = 1e-10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Near,
    Held,
    Far,
}

/// Changes the statuses, as little as it finds necessary, until they solve the problem, and returns α.
/// `matrix` is A, column by column.
pub(super) fn solve(matrix: &[f64], offsets: &[f64], statuses: &mut [Status]) -> Option<Vec<f64>> {
    let count = offsets.len();
    let reach: Vec<f64> = (0..count).map(|row| matrix[row..].iter().step_by(count).map(|it| it.abs()).sum()).collect();
    for _ in 0..20 + 4 * count * count {
        let tableau = Tableau::new(matrix, offsets, statuses);
        let values: Vec<f64> = (0..count).map(|row| tableau.value(row, statuses)).collect();
        if !values.iter().all(|value| value.is_finite()) {
            return None;
        }
        let change = |index: usize| {
            let (value, slack) = (values[index], NEGLIGIBLE * reach[index]);
            let freed_or = |other| if tableau.attracts(index) { Status::Held } else { other };
            match statuses[index] {
                Status::Held if value < 0.0 => Some((index, Status::Near)),
                Status::Held if value > 1.0 => Some((index, Status::Far)),
                Status::Near if value > slack => Some((index, freed_or(Status::Far))),
                Status::Far if value < -slack => Some((index, freed_or(Status::Near))),
                _ => None,
            }
        };
        let Some((index, status)) = (0..count).find_map(change) else {
            let weight =
                |(&status, value)| if status == Status::Held { value } else { f64::from(status == Status::Far) };
            return Some(statuses.iter().zip(values).map(weight).collect());
        };
        statuses[index] = status;
    }
    None
}

/// The equations w = q + A·α with α and w exchanged for the held surfaces.
struct Tableau {
    /// Each has its offset last.
    rows: Vec<Vec<f64>>,
    /// The largest that each diagonal entry has been, which its rounding is relative to.
    sizes: Vec<f64>,
}

impl Tableau {
    /// A held surface that no longer attracts is put on its near side.
    fn new(matrix: &[f64], offsets: &[f64], statuses: &mut [Status]) -> Self {
        let count = offsets.len();
        let row = |row: usize| matrix[row..].iter().step_by(count).chain([&offsets[row]]).copied().collect();
        let sizes = (0..count).map(|index| matrix[index * count + index].abs()).collect();
        let mut tableau = Self { rows: (0..count).map(row).collect(), sizes };
        // One surface may attract only once another is held.
        let mut waiting: Vec<usize> = (0..count).filter(|&index| statuses[index] == Status::Held).collect();
        while let Some(place) = waiting.iter().position(|&index| tableau.attracts(index)) {
            tableau.exchange(waiting.remove(place));
        }
        waiting.into_iter().for_each(|index| statuses[index] = Status::Near);
        tableau
    }

    fn attracts(&self, index: usize) -> bool {
        self.rows[index][index] < -NEGLIGIBLE * self.sizes[index]
    }

    fn exchange(&mut self, index: usize) {
        let mut pivot_row = std::mem::take(&mut self.rows[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], -1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= -pivot);
        for (other, row) in self.rows.iter_mut().enumerate().filter(|(other, row)| *other != index && row[index] != 0.0)
        {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, pivot_entry)| *entry += factor * pivot_entry);
            self.sizes[other] = self.sizes[other].max((factor * pivot_row[other]).abs());
        }
        self.rows[index] = pivot_row;
    }

    /// α for a held surface, and w for another.
    fn value(&self, row: usize, statuses: &[Status]) -> f64 {
        let far = self.rows[row].iter().zip(statuses).filter(|(_, status)| **status == Status::Far);
        self.rows[row][statuses.len()] + far.map(|(entry, _)| entry).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rates(matrix: &[f64], offsets: &[f64], weights: &[f64]) -> Vec<f64> {
        let count = offsets.len();
        let rate = |row: usize| offsets[row] + (0..count).map(|at| matrix[at * count + row] * weights[at]).sum::<f64>();
        (0..count).map(rate).collect()
    }

    /// −Gᵀ·G, as friction on `count` slips of a mechanism with `freedoms` gives, and the slips' free accelerations.
    fn friction_problem(random: &mut fastrand::Rng, count: usize, freedoms: usize) -> (Vec<f64>, Vec<f64>) {
        let mut vector = || Vec::from_iter((0..freedoms).map(|_| 2.0 * random.f64() - 1.0));
        let (slips, load): (Vec<_>, _) = ((0..count).map(|_| vector()).collect(), vector());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let matrix: Vec<f64> = slips.iter().flat_map(|a| slips.iter().map(|b| -dot(a, b))).collect();
        let centred = rates(&matrix, &vec![0.0; count], &vec![-0.5; count]);
        (matrix, slips.iter().zip(centred).map(|(slip, centred)| centred + dot(slip, &load)).collect())
    }

    #[test]
    fn agrees_with_projected_gauss_seidel_even_when_redundant() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (count, freedoms) = (random.usize(1..7), random.usize(1..7));
            let (matrix, offsets) = friction_problem(&mut random, count, freedoms);
            let mut slow = vec![0.5; count];
            for index in (0..count).cycle().take(20_000) {
                let step = rates(&matrix, &offsets, &slow)[index] / matrix[index * count + index];
                slow[index] = (slow[index] - step).clamp(0.0, 1.0);
            }
            let start = |_| [Status::Near, Status::Held, Status::Far][random.usize(..3)];
            let weights = solve(&matrix, &offsets, &mut Vec::from_iter((0..count).map(start))).unwrap();
            assert!(weights.iter().all(|weight| (0.0..=1.0).contains(weight)));
            // Redundant surfaces may share in many ways, but the motion is unique.
            for (ours, theirs) in rates(&matrix, &offsets, &weights).iter().zip(rates(&matrix, &offsets, &slow)) {
                assert!((ours - theirs).abs() < 1e-4, "{ours} against {theirs}");
            }
        }
    }

    #[test]
    fn a_surface_that_repels_is_never_held() {
        let mut statuses = [Status::Held];
        assert_eq!(solve(&[2.0], &[-1.0], &mut statuses), Some(vec![0.0]));
        assert_eq!(statuses, [Status::Near]);
    }
}
