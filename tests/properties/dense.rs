//! The banded solvers agree with plain dense algebra, on random masses under random, redundant constraints.

use dalembert::{Options, Simulation};
use fastrand::Rng;
use nalgebra::{DMatrix, DVector};

use crate::model;

/// (coordinates, independent constraints, redundant ones). The last has enough for the load to be shared by a filter.
const SIZES: [(usize, usize, usize); 5] = [(4, 2, 0), (9, 6, 0), (6, 3, 2), (14, 11, 9), (16, 12, 70)];

/// T = vᵀ·M·v/2 and V = xᵀ·K·x/2 − f·x, with the constraints G·x + xᵀ·H·x/2 = 0, about x = 0.
struct Problem {
    mass: DMatrix<f64>,
    stiffness: DMatrix<f64>,
    force: DVector<f64>,
    gradients: DMatrix<f64>,
    hessians: Vec<DMatrix<f64>>,
}

fn centred(random: &mut Rng) -> f64 {
    random.f64() - 0.5
}

fn linear_form(entries: impl Iterator<Item = f64>) -> String {
    entries.enumerate().filter(|it| it.1 != 0.0).map(|(i, entry)| format!(" + ({entry})*x{i}")).collect()
}

fn quadratic_form(matrix: &DMatrix<f64>, of: &str) -> String {
    let pairs = (0..matrix.nrows()).flat_map(|i| (0..matrix.nrows()).map(move |j| (i, j)));
    let term = |(i, j)| format!(" + ({})*{of}(x{i})*{of}(x{j})/2", matrix[(i, j)]);
    pairs.filter(|&pair| matrix[pair] != 0.0).map(term).collect()
}

impl Problem {
    fn new(random: &mut Rng, (size, rank, redundant): (usize, usize, usize)) -> Self {
        // The masses fall into blocks of uneven sizes.
        let [mass, stiffness] = [(); 2].map(|()| {
            let half = DMatrix::from_fn(size, size, |i, j| match j.wrapping_sub(i) {
                0 => 0.5 + random.f64(),
                1 if random.bool() => centred(random),
                _ => 0.0,
            });
            &half + half.transpose()
        });
        let basis = DMatrix::from_fn(rank, size, |row, i| match i.wrapping_sub(row) {
            0 => 1.0,
            1 | 2 => 0.9 * centred(random),
            _ => 0.0,
        });
        let mut mix = DMatrix::identity(rank + redundant, rank);
        for row in rank..rank + redundant {
            let first = random.usize(..rank - 1);
            (mix[(row, first)], mix[(row, first + 1)]) = (1.0 + centred(random), 2.0 * centred(random));
        }
        let curvatures = Vec::from_iter((0..rank).map(|_| 2.0 * centred(random)));
        let hessian =
            |row: usize| {
                let half = DMatrix::from_fn(size, size, |i, j| {
                    if i < rank && j == i + 2 { mix[(row, i)] * curvatures[i] } else { 0.0 }
                });
                &half + half.transpose()
            };
        let (hessians, force) =
            ((0..rank + redundant).map(hessian).collect(), DVector::from_fn(size, |_, _| centred(random)));
        Self { mass, stiffness, force, gradients: mix * basis, hessians }
    }

    fn start(&self, rates: &DVector<f64>) -> Simulation {
        let mut text = "coordinates:\n".to_owned();
        text.extend(rates.iter().enumerate().map(|(i, rate)| format!("  x{i}: {{initial: 0, rate: {rate}}}\n")));
        let (kinetic, elastic) = (quadratic_form(&self.mass, "der"), quadratic_form(&self.stiffness, ""));
        let of_load = linear_form(self.force.iter().map(|force| -force));
        text += &format!("kinetic_energy: 0{kinetic}\npotential_energy: 0{elastic}{of_load}\nconstraints:\n");
        for (row, (gradient, hessian)) in self.gradients.row_iter().zip(&self.hessians).enumerate() {
            text +=
                &format!("  c{row}: 0{}{} = 0\n", linear_form(gradient.iter().copied()), quadratic_form(hessian, ""));
        }
        model(&text).start(&Options::new()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// An orthonormal basis of the motions that the constraints allow.
    fn freedoms(&self) -> DMatrix<f64> {
        let eigen = (self.gradients.transpose() * &self.gradients).symmetric_eigen();
        eigen
            .eigenvectors
            .select_columns(&Vec::from_iter((0..self.force.len()).filter(|&i| eigen.eigenvalues[i] < 1e-9)))
    }
}

fn problems() -> impl Iterator<Item = (String, Problem, Rng)> {
    SIZES.into_iter().flat_map(|sizes| {
        (0..4).map(move |seed| {
            let mut random = Rng::with_seed(seed);
            (format!("{sizes:?}, seed {seed}"), Problem::new(&mut random, sizes), random)
        })
    })
}

#[test]
fn accelerations_and_the_forces_of_least_norm() {
    for (name, problem, mut random) in problems() {
        let (freedoms, rows) = (problem.freedoms(), &problem.gradients);
        let rates = &freedoms * DVector::from_fn(freedoms.ncols(), |_, _| 4.0 * centred(&mut random));
        let bias = DVector::from_iterator(rows.nrows(), problem.hessians.iter().map(|it| rates.dot(&(it * &rates))));
        let inverse = problem.mass.clone().try_inverse().unwrap();
        let delassus = (rows * &inverse * rows.transpose()).symmetric_eigen();
        let reciprocals = delassus.eigenvalues.map(|value| if value > 1e-9 { value.recip() } else { 0.0 });
        let misses = delassus.eigenvectors.tr_mul(&(rows * &inverse * &problem.force + bias));
        let forces = -&delassus.eigenvectors * misses.component_mul(&reciprocals);
        let accelerations = inverse * (&problem.force + rows.tr_mul(&forces));

        let simulation = problem.start(&rates);
        let error = (DVector::from(simulation.accelerations()) - accelerations).amax();
        assert!(error < 1e-12, "{name}: the accelerations are off by {error:e}");
        let found = DVector::from_fn(rows.nrows(), |row, _| simulation.get(&format!("c{row}.force")).unwrap());
        let error = (found - &forces).amax() / forces.amax();
        // The filter keeps half the digits.
        assert!(error < if rows.nrows() > 64 { 1e-6 } else { 1e-11 }, "{name}: the forces are off by {error:e}");
    }
}

/// Under a load that the constraints carry, their curvature adds to the stiffness.
#[test]
fn the_tangent_gives_the_modes_of_the_dense_problem() {
    for (name, mut problem, mut random) in problems() {
        let forces = DVector::from_fn(problem.hessians.len(), |_, _| centred(&mut random));
        problem.force = -problem.gradients.tr_mul(&forces);
        let loaded =
            problem.hessians.iter().zip(&forces).fold(problem.stiffness.clone(), |sum, (it, &by)| sum - it * by);
        let freedoms = problem.freedoms();
        let root = freedoms.tr_mul(&(&problem.mass * &freedoms)).cholesky().unwrap().l().try_inverse().unwrap();
        let squares = (&root * freedoms.tr_mul(&(loaded * &freedoms)) * root.transpose()).symmetric_eigenvalues();
        let mut expected = Vec::from_iter(squares.iter().flat_map(|&square| [square; 2]));

        let linear = problem.start(&DVector::zeros(problem.force.len())).linearize(&[], &[]).unwrap();
        let mut found =
            Vec::from_iter(linear.eigenvalues.iter().map(|[real, imaginary]| imaginary.powi(2) - real.powi(2)));
        expected.sort_by(f64::total_cmp);
        found.sort_by(f64::total_cmp);
        let agree = found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-10);
        assert!(agree, "{name}: {found:?} {expected:?}");
    }
}
