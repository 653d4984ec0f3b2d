//! Compiled solves against solutions that were chosen beforehand.

use dalembert_jit::{Backend, Jit};
use dalembert_system::{Kernels, MatrixEntry, SaddlePoint};
use fastrand::Rng;

use crate::available;

#[test]
fn random_sparse_systems_are_solved_with_the_inertia_of_a_saddle() {
    for (seed, backend) in (0..40).flat_map(|seed| available().map(move |backend| (seed, backend))) {
        let mut random = Rng::with_seed(seed);
        let free = random.usize(1..25);
        let size = free + random.usize(..free);
        let (known, mut right) = (Vec::from_iter((0..size).map(|_| random.f64() - 0.5)), vec![0.0; size]);
        let (mut pattern, mut arrays) = (SaddlePoint { rows: vec![Vec::new(); size] }, [Vec::new(), Vec::new()]);
        for (row, column) in (0..size).flat_map(|row| (0..free.min(row + 1)).map(move |column| (row, column))) {
            // Each row has one entry that outweighs the rest, so that none depends on the others.
            let is_own = column == row % free;
            if is_own || random.u8(..4) == 0 {
                let (value, array) = (if is_own { 20.0 } else { random.f64() - 0.5 }, row / free);
                pattern.rows[row].push(MatrixEntry { column, array: array as u8, index: arrays[array].len() });
                arrays[array].push(value);
                right[row] += value * known[column];
                right[column] += if row == column { 0.0 } else { value * known[row] };
            }
        }
        let solver = Jit::with_backend(Vec::new(), backend).solver(pattern);
        assert_eq!(solver.is_none(), backend == Backend::Interpreter);
        if let Some(solver) = solver {
            let mut outputs = vec![0.0; 2 * size];
            solver.solve([&arrays[0], &arrays[1]], &right, &mut outputs);
            assert!(outputs.iter().zip(&known).all(|(found, known)| (found - known).abs() < 1e-13), "seed {seed}");
            assert!(outputs[size..].iter().enumerate().all(|(row, &pivot)| (pivot > 0.0) == (row < free)));
        }
    }
}
