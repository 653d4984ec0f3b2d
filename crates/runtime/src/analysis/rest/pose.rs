//! The balance of forces at one pose, and its derivative, in the motions that the constraints allow.

use dalembert_system::{Bound, Kernel, Outcome, SwitchKind};
use nalgebra::{DMatrix, DVector};

use crate::analysis::point::{Direction, Point, Row, Terms, each};
use crate::analysis::subspaces::{RANK_TOLERANCE, Subspaces, all_finite, largest};

/// The rounding of a sum, relative to its terms.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Why a pose cannot be used.
pub(super) enum Obstacle {
    /// The constraints cannot be met near it, or the equations have no value.
    Invalid,
    /// It is past this one of the model's limits.
    Limit(usize),
}

/// The unknowns are the allowed displacements, then the states; "whole" vectors have every displacement instead.
pub(super) struct Pose<'a> {
    pub(super) point: Point<'a>,
    /// Every row of the model.
    pub(super) rows: Vec<Row<'a>>,
    pub(super) terms: Terms,
    /// From the unknowns to a whole vector. Its columns are orthonormal.
    pub(super) basis: DMatrix<f64>,
    /// How many of the unknowns are displacements.
    pub(super) free: usize,
    /// The force on each unknown but for contacts and friction; for a state, its rate.
    pub(super) load: DVector<f64>,
    /// Minus the derivative of that, with the turning of the rows' forces.
    pub(super) stiffness: DMatrix<f64>,
    /// For each elastic cable that is slack: by how much, and the gradient of that.
    pub(super) slacks: Vec<(f64, DVector<f64>)>,
    /// The size of the forces in play, but for those of rows, in each whole entry.
    pub(super) forces: DVector<f64>,
    /// The size of each whole entry, at least 1.
    pub(super) sizes: DVector<f64>,
    pub(super) resting: Resting,
}

/// Which states must come to rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resting {
    /// All that could act anywhere: one that drives a saturated actuator has no effect here, but must still unwind.
    Acting,
    /// Only those that have an effect at this pose.
    Effective,
}

impl<'a> Pose<'a> {
    /// Puts the point on the constraints first. `multipliers` estimates the forces of contacts and friction, by row.
    pub(super) fn new(mut point: Point<'a>, multipliers: &[f64], resting: Resting) -> Result<Self, Obstacle> {
        project(&mut point)?;
        let layout = point.layout();
        let bound = [point.constraint_rows(true), point.constraint_rows(false)].concat();
        let matrix = point.matrix(&point.rows(&bound, None));
        let spaces = Subspaces::of_rows(&matrix);
        let inverse = spaces.inverse(&matrix);

        // Nothing moves, but for what a constraint drives.
        let rates = -(&inverse * each(&point.rows(&bound, None), |row| row.offset));
        point.inputs[layout.rate_range()].copy_from_slice(rates.as_slice());
        let guards = settle_switches(&mut point);
        check_limits(&point, &guards)?;
        let accelerations = -(&inverse * each(&point.rows(&bound, None), |row| row.bias));
        point.inputs[layout.acceleration_range()].copy_from_slice(accelerations.as_slice());
        let memory = point.call(Kernel::Remember, None);
        point.inputs[layout.memory_range()][..memory.len()].copy_from_slice(&memory);

        let (terms, rows) = (point.terms(None), point.rows(&Vec::from_iter(0..multipliers.len()), None));
        let mut multipliers = multipliers.to_vec();
        let mut force = terms.excess.clone();
        rows.iter().zip(&multipliers).for_each(|(row, &multiplier)| row.push(multiplier, &mut force));
        bound.iter().zip(&inverse.tr_mul(&force)).for_each(|(&row, reaction)| multipliers[row] = -reaction);

        let (free, states) = (spaces.null.ncols(), layout.states);
        let mut basis = DMatrix::zeros(layout.rates + states, free + states);
        basis.view_mut((0, 0), (layout.rates, free)).copy_from(&spaces.null);
        basis.view_mut((layout.rates, free), (states, states)).fill_with_identity();
        let mut pose = Self {
            load: basis.tr_mul(&terms.whole()),
            stiffness: stiffness(&point, &basis, &multipliers),
            slacks: slacks(&point, &basis, &guards),
            forces: forces_in_play(&point, &terms),
            sizes: sizes(&point),
            point,
            rows,
            terms,
            basis,
            free,
            resting,
        };
        pose.leave_accumulators();
        let rows_finite = pose.rows.iter().all(|row| row.value.is_finite());
        if rows_finite && all_finite(&pose.load) && all_finite(&pose.stiffness) {
            Ok(pose)
        } else {
            Err(Obstacle::Invalid)
        }
    }

    /// A state that nothing depends on, such as a clock or a meter, need not come to rest; nor need one that feeds
    /// only such states, or only filters that the motion does not feel.
    fn leave_accumulators(&mut self) {
        let states = &self.point.description().states;
        let mut open: Vec<usize> = (self.free..self.load.len()).collect();
        loop {
            let is_idle = |&state: &usize| {
                let acts = states[state - self.free].acts;
                let is_unused = largest(self.stiffness.column(state).iter()) == 0.0;
                match self.resting {
                    Resting::Acting => !acts && is_unused,
                    Resting::Effective => is_unused || (!acts && self.stiffness[(state, state)] == 0.0),
                }
            };
            let Some(place) = open.iter().position(is_idle) else { return };
            let state = open.swap_remove(place);
            self.stiffness.row_mut(state).fill(0.0);
            self.load[state] = 0.0;
        }
    }

    /// A row's gradient in the unknowns.
    pub(super) fn reduced(&self, row: usize) -> DVector<f64> {
        let mut gradient = DVector::zeros(self.load.len());
        for (rate, entry) in self.rows[row].entries() {
            gradient.axpy(entry, &self.basis.row(rate).transpose(), 1.0);
        }
        gradient
    }

    /// What is left of the load under these forces of contacts and friction.
    pub(super) fn imbalance(&self, multipliers: &[f64]) -> DVector<f64> {
        let mut force = DVector::zeros(self.basis.nrows());
        let acting = self.rows.iter().zip(multipliers).filter(|pair| *pair.1 != 0.0);
        acting.for_each(|(row, &multiplier)| row.push(multiplier, &mut force));
        &self.load + self.basis.tr_mul(&force)
    }

    /// The worst imbalance, or error of a gap, in units of its rounding.
    pub(super) fn misfit(&self, multipliers: &[f64]) -> f64 {
        let (imbalance, spread) = (self.imbalance(multipliers), self.basis.abs());
        let mut forces = self.forces.clone();
        for (row, multiplier) in self.rows.iter().zip(multipliers).filter(|pair| *pair.1 != 0.0) {
            row.entries().for_each(|(rate, entry)| forces[rate] += (entry * multiplier).abs());
        }
        // Beside a huge stiffness or a wedge, a body's whole weight is within the rounding, and must not pass for it.
        let most = spread.tr_mul(&self.forces).add_scalar(1e-6 * largest(&self.forces)) * 1e-5;
        let noise =
            ((self.stiffness.abs() * spread.tr_mul(&self.sizes) + spread.tr_mul(&forces)) * ROUNDING).inf(&most);
        let of_forces = imbalance.iter().zip(&noise).map(|(force, noise)| force.abs() / (noise + f64::MIN_POSITIVE));
        let of_gaps = self.point.description().contacts.iter().map(|contact| {
            let row = &self.rows[contact.row];
            let size: f64 = row.entries().map(|(rate, entry)| entry.abs() * self.sizes[rate]).sum();
            (if multipliers[contact.row] > 0.0 { row.value.abs() } else { -row.value }) / (ROUNDING * size.max(1e-3))
        });
        of_forces.chain(of_gaps).map(|misfit| if misfit.is_nan() { f64::INFINITY } else { misfit }).fold(0.0, f64::max)
    }

    /// The greatest force of a friction: at rest, or if a drive makes it slide, at that speed.
    pub(super) fn friction_bound(&self, friction: usize, sliding: bool, multipliers: &[f64]) -> f64 {
        let description = self.point.description();
        match description.frictions[friction].bound {
            Bound::Coulomb { contact, coefficient } => {
                self.point.constants[coefficient] * multipliers[description.contacts[contact].row]
            }
            Bound::Given => self.terms.bounds[self.point.bound_index(friction) + usize::from(sliding)],
        }
    }

    /// The point after a whole step.
    pub(super) fn moved(&self, step: &DVector<f64>) -> Point<'a> {
        let (mut point, layout) = (self.point.clone(), self.point.layout());
        point.displace(step.as_slice());
        point.inputs[layout.state_range()]
            .iter_mut()
            .zip(&step.as_slice()[layout.rates..])
            .for_each(|(z, dz)| *z += dz);
        point
    }
}

fn stiffness(point: &Point, basis: &DMatrix<f64>, multipliers: &[f64]) -> DMatrix<f64> {
    let acting: Vec<usize> = (0..multipliers.len()).filter(|&row| multipliers[row] != 0.0).collect();
    let mut slopes = DMatrix::zeros(basis.nrows(), basis.ncols());
    for (unknown, step) in basis.column_iter().enumerate() {
        let direction = along(point, step.as_slice());
        let mut slope = point.terms(Some(&direction)).whole();
        let turned = point.rows(&acting, Some(&direction));
        turned.iter().zip(&acting).for_each(|(row, &index)| row.push(multipliers[index], &mut slope));
        // A slope that is infinite, as of √x at 0, tells the search nothing.
        slopes.set_column(unknown, &slope.map(|slope| if slope.is_finite() { -slope } else { 0.0 }));
    }
    basis.transpose() * slopes
}

fn slacks(point: &Point, basis: &DMatrix<f64>, guards: &[f64]) -> Vec<(f64, DVector<f64>)> {
    let cables = point.description().switches.iter().filter(|switch| switch.kind == SwitchKind::Cable);
    let slack: Vec<usize> = cables.map(|switch| switch.guard).filter(|&guard| guards[guard] < 0.0).collect();
    let steps = basis.column_iter().filter(|_| !slack.is_empty());
    let slopes: Vec<_> = steps.map(|step| point.call(Kernel::Guards, Some(&along(point, step.as_slice())))).collect();
    let gradient = |guard: usize| DVector::from_fn(slopes.len(), |unknown, _| -slopes[unknown][guard]);
    slack.into_iter().map(|guard| (-guards[guard], gradient(guard))).collect()
}

/// The direction of a whole step.
fn along(point: &Point, step: &[f64]) -> Direction {
    let (layout, mut direction) = (point.layout(), point.no_direction());
    point.aim(step, &mut direction);
    direction.inputs[layout.state_range()].copy_from_slice(&step[layout.rates..]);
    direction
}

/// Forces that cancel inside a kernel cannot be seen, so a few times each inertia's weight stands in for them.
fn forces_in_play(point: &Point, terms: &Terms) -> DVector<f64> {
    let mass = point.mass(terms);
    let mut forces = terms.whole().abs();
    for (index, force) in forces.iter_mut().enumerate() {
        *force += 30.0 * if index < mass.nrows() { mass[(index, index)].abs() } else { 1.0 };
    }
    forces
}

fn sizes(point: &Point) -> DVector<f64> {
    let layout = point.layout();
    let mut sizes = vec![0.0; layout.rates];
    point.seats().for_each(|seat| sizes[seat.rate] = point.inputs[seat.position]);
    sizes.extend(&point.inputs[layout.state_range()]);
    DVector::from(sizes).map(|size| size.abs() + 1.0)
}

/// Gauss–Newton onto the constraints on positions. Off them, redundant rows part by about the error, so a difference
/// of that size between rows is overlooked.
fn project(point: &mut Point) -> Result<(), Obstacle> {
    let binding = point.constraint_rows(true);
    let mut previous = f64::INFINITY;
    for _ in 0..30 {
        settle_switches(point);
        let rows = point.rows(&binding, None);
        let (matrix, errors) = (point.matrix(&rows), each(&rows, |row| row.value));
        if !all_finite(&matrix) || !all_finite(&errors) {
            break;
        }
        let (slope, size) = (largest(&matrix).max(1e-4), largest(&sizes(point).as_slice()[..matrix.ncols()]));
        let error = largest(&errors) / slope;
        if error <= 0.25 * f64::EPSILON || (error > 0.5 * previous && error < 1e-11 * size) {
            return Ok(());
        }
        let spaces = Subspaces::new(&matrix, slope * (10.0 * error).clamp(RANK_TOLERANCE, 1e-3));
        point.displace((-(spaces.inverse(&matrix) * errors)).as_slice());
        previous = error;
    }
    Err(Obstacle::Invalid)
}

/// Gives each switch its guard's sign and each lookup its argument's piece, and returns the guards.
fn settle_switches(point: &mut Point) -> Vec<f64> {
    let (description, layout) = (point.description(), point.layout());
    let mut guards = Vec::new();
    // A guard may depend on earlier switches, so each round settles at least one more.
    for _ in 0..=layout.switches + layout.pieces {
        guards = point.call(Kernel::Guards, None);
        let sign = |guard: f64| f64::from(i8::from(guard > 0.0) - i8::from(guard < 0.0));
        let signs = description.switches.iter().map(|switch| sign(guards[switch.guard]));
        let frozen: Vec<f64> = signs.chain(description.lookups.iter().map(|lookup| guards[lookup.guard])).collect();
        let slots = &mut point.inputs[layout.switch_range().start..layout.piece_range().end];
        if *slots == frozen[..] {
            break;
        }
        slots.copy_from_slice(&frozen);
    }
    guards
}

fn check_limits(point: &Point, guards: &[f64]) -> Result<(), Obstacle> {
    let limits = point.description().limits.iter().enumerate();
    let mut passed = limits.filter(|(_, limit)| guards[limit.guard] < 0.0);
    match passed.find(|(_, limit)| matches!(limit.outcome, Outcome::Fail | Outcome::Remember)) {
        Some((index, _)) => Err(Obstacle::Limit(index)),
        None => Ok(()),
    }
}
