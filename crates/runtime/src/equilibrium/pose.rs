//! The balance of forces at one pose, and its derivative, in the motions that the constraints allow. All is dimensionless.

use dalembert_collision::BroadPhase;
use dalembert_system::{Diagnostic, Kernel, Outcome, SwitchKind};
use nalgebra::{DMatrix, DVector};

use crate::equations::{RowBuffer, Terms};
use crate::linear::add_scaled;
use crate::proximity;
use crate::scaling::{HIDDEN_FORCE, Scaling, unbalanced};
use crate::state::{Mode, State, activity, branches};
use crate::subspaces::{RANK_TOLERANCE, Subspaces, all_finite, largest};

/// The rounding of a sum, relative to its terms.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Why a pose cannot be used.
pub(super) enum Obstacle {
    /// The constraints cannot be met near it, the equations have no value, or the way to it may lead through a shape.
    Invalid,
    /// It is past this one of the model's limits.
    Limit(usize),
    /// Its shapes meet in a way that is not supported.
    Shapes(Box<Diagnostic>),
}

/// One row of the model.
pub(super) struct Row {
    pub(super) value: f64,
    pub(super) speed: f64,
    /// Its gradient, as (rate, entry).
    pub(super) entries: Vec<(usize, f64)>,
}

impl Row {
    pub(super) fn is_vacant(&self) -> bool {
        self.value == 0.0 && self.entries.iter().all(|entry| entry.1 == 0.0)
    }

    pub(super) fn along(&self, step: &DVector<f64>) -> f64 {
        self.entries.iter().map(|&(rate, entry)| entry * step[rate]).sum()
    }
}

/// The unknowns are the allowed displacements, then the states; "whole" vectors have every displacement instead.
pub(super) struct Pose<'a> {
    pub(super) state: State,
    pub(super) scaling: &'a Scaling,
    /// Every row of the model.
    pub(super) rows: Vec<Row>,
    /// The outputs of [`Kernel::Terms`], if the model has it.
    pub(super) terms: Vec<f64>,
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
    /// Puts the state on the constraints first. `multipliers` estimates the forces of contacts and friction, by row.
    pub(super) fn new(
        mut state: State,
        scaling: &'a Scaling,
        multipliers: &[f64],
        resting: Resting,
    ) -> Result<Self, Obstacle> {
        let (layout, open, mut buffer) =
            (state.layout(), Mode::open(state.description()), RowBuffer::new(state.description()));
        project(&mut state, scaling, open.positional(), &mut buffer)?;
        let (bound, values) = (open.binding(), buffer.at(&state, open.binding()));
        let matrix = scaling.matrix(&values, bound);
        let spaces = Subspaces::of_rows(&matrix);
        let inverse = spaces.inverse(&matrix);

        // Nothing moves, but for what a constraint drives.
        let rates = scaling.restore((&inverse * scaling.by_row(bound, |row| -values.offset(row))).as_slice());
        state.rates_mut().copy_from_slice(&rates);
        branches::take(&mut state);
        let guards = state.evaluate(Kernel::Guards);
        check_limits(&state, &guards)?;
        let values = buffer.at(&state, bound);
        let accelerations = scaling.restore((&inverse * scaling.by_row(bound, |row| -values.bias(row))).as_slice());
        state.inputs_mut()[layout.acceleration_range()].copy_from_slice(&accelerations);
        state.remember(Kernel::Remember, &mut Vec::new());

        engage(&mut state, scaling, multipliers)?;

        let all = Vec::from_iter(0..state.description().rows.len());
        let values = buffer.at(&state, &all);
        let row = |&row: &usize| Row {
            value: values.value(row) / scaling.row_unit(row),
            speed: values.speed(row) / (scaling.row_unit(row) * scaling.pace),
            entries: scaling.gradient(&values, row).collect(),
        };
        let rows: Vec<Row> = all.iter().map(row).collect();
        let (whole, mut multipliers) = (unbalanced(&state, None).component_mul(&scaling.weights), multipliers.to_vec());
        multipliers.resize(rows.len(), 0.0);
        let force = whole.rows(0, layout.rates) + pushes(&rows, &multipliers, layout.rates);
        bound.iter().zip(&inverse.tr_mul(&force)).for_each(|(&row, reaction)| multipliers[row] = -reaction);

        let (free, states) = (spaces.null.ncols(), layout.states);
        let mut basis = DMatrix::zeros(layout.rates + states, free + states);
        basis.view_mut((0, 0), (layout.rates, free)).copy_from(&spaces.null);
        basis.view_mut((layout.rates, free), (states, states)).fill_with_identity();
        let mut pose = Self {
            load: basis.tr_mul(&whole),
            stiffness: stiffness(&state, scaling, &basis, &multipliers, &mut buffer),
            slacks: slacks(&state, scaling, &basis, &guards),
            forces: whole.abs() + &scaling.inertias * HIDDEN_FORCE,
            sizes: scaling.values(&state).abs().add_scalar(1.0),
            terms: state.evaluate(Kernel::Terms),
            state,
            scaling,
            rows,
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

    /// The pose after a whole step.
    pub(super) fn moved(&self, step: &DVector<f64>, multipliers: &[f64]) -> Result<Self, Obstacle> {
        let (mut state, layout, step) =
            (self.state.clone(), self.state.layout(), self.scaling.restore(step.as_slice()));
        state.displace(&step);
        add_scaled(&mut state.inputs_mut()[layout.state_range()], 1.0, &step[layout.rates..]);
        if may_have_crossed(&self.state, &state) {
            return Err(Obstacle::Invalid);
        }
        Self::new(state, self.scaling, multipliers, self.resting)
    }

    /// The displacement that leads here from another state.
    pub(super) fn displacement_from(&self, other: &State) -> DVector<f64> {
        self.scaling.step_between(other, &self.state).rows(0, other.layout().rates).into_owned()
    }

    /// A state that nothing depends on, such as a clock or a meter, need not come to rest; nor need one that feeds
    /// only such states, or only filters that the motion does not feel.
    fn leave_accumulators(&mut self) {
        let states = &self.state.description().states;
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

    /// The row of each contact that is rigid here.
    pub(super) fn contact_rows(&self) -> impl Iterator<Item = usize> {
        self.state.activity().rigid().map(|contact| self.state.description().contacts[contact].row)
    }

    /// A row's gradient in the unknowns.
    pub(super) fn reduced(&self, row: usize) -> DVector<f64> {
        let mut gradient = DVector::zeros(self.load.len());
        for &(rate, entry) in &self.rows[row].entries {
            gradient.axpy(entry, &self.basis.row(rate).transpose(), 1.0);
        }
        gradient
    }

    /// What is left of the load under these forces of contacts and friction.
    pub(super) fn imbalance(&self, multipliers: &[f64]) -> DVector<f64> {
        &self.load + self.basis.tr_mul(&pushes(&self.rows, multipliers, self.basis.nrows()))
    }

    /// The worst imbalance, or error of a gap, in units of its rounding.
    pub(super) fn misfit(&self, multipliers: &[f64]) -> f64 {
        let (imbalance, spread) = (self.imbalance(multipliers), self.basis.abs());
        let mut forces = self.forces.clone();
        for (row, multiplier) in self.rows.iter().zip(multipliers).filter(|pair| *pair.1 != 0.0) {
            row.entries.iter().for_each(|&(rate, entry)| forces[rate] += (entry * multiplier).abs());
        }
        // Beside a huge stiffness or a wedge, a body's whole weight is within the rounding, and must not pass for it.
        let most = spread.tr_mul(&self.forces).add_scalar(1e-6 * largest(&self.forces)) * 1e-5;
        let sizes = self.sizes.add_scalar(self.scaling.hidden_length - 1.0);
        let noise = ((self.stiffness.abs() * spread.tr_mul(&sizes) + spread.tr_mul(&forces)) * ROUNDING).inf(&most);
        let of_forces = imbalance.iter().zip(&noise).map(|(force, noise)| force.abs() / (noise + f64::MIN_POSITIVE));
        let of_gaps = self.contact_rows().map(|index| {
            let row = &self.rows[index];
            let size: f64 = row.entries.iter().map(|&(rate, entry)| entry.abs() * sizes[rate]).sum();
            (if multipliers[index] > 0.0 { row.value.abs() } else { -row.value }) / (ROUNDING * size.max(1e-3))
        });
        of_forces.chain(of_gaps).map(|misfit| if misfit.is_nan() { f64::INFINITY } else { misfit }).fold(0.0, f64::max)
    }

    /// The greatest force of a friction with a given bound: at rest, or if a drive makes it slide, at that speed.
    pub(super) fn given_bound(&self, friction: usize, is_sliding: bool) -> f64 {
        let (terms, row) =
            (Terms::new(&self.state, &self.terms), self.state.description().frictions[friction].rows.start);
        let bound = if is_sliding { terms.kinetic_friction(friction) } else { terms.static_friction(friction) };
        bound * self.scaling.row_unit(row) / self.scaling.energy
    }
}

/// Decides which contacts there are at this pose. Shapes that are within a unit of each other have their points, so
/// that a step knows what it may run into.
fn engage(state: &mut State, scaling: &Scaling, multipliers: &[f64]) -> Result<(), Obstacle> {
    proximity::take_gates(state);
    let within = scaling.row_unit(state.layout().forces);
    proximity::find_within(state, within, multipliers).map_err(|error| Obstacle::Shapes(error.into()))?;
    activity::follow_gaps(state, [&[], &[]], |_, _| 0.0);
    Ok(())
}

/// Whether shapes that act may have passed through each other on the way from one state to another.
fn may_have_crossed(from: &State, to: &State) -> bool {
    let Some(world) = from.world() else { return false };
    let ([before, after], mut near) = ([from, to].map(|state| state.evaluate(Kernel::Poses)), Vec::new());
    let swings = Vec::from_iter(before.iter().zip(&after).map(|(before, after)| (after - before).abs()));
    BroadPhase::default().near(world, &before, &swings, proximity::MARGIN, &mut near);
    near.into_iter().any(|it| from.activity().acts(world.pair(it)) && world.may_have_crossed(it, [&before, &after]))
}

/// Gᵀ·λ, with this many entries.
fn pushes(rows: &[Row], multipliers: &[f64], size: usize) -> DVector<f64> {
    let mut force = DVector::zeros(size);
    for (row, multiplier) in rows.iter().zip(multipliers).filter(|pair| *pair.1 != 0.0) {
        row.entries.iter().for_each(|&(rate, entry)| force[rate] += multiplier * entry);
    }
    force
}

fn stiffness(
    state: &State,
    scaling: &Scaling,
    basis: &DMatrix<f64>,
    multipliers: &[f64],
    buffer: &mut RowBuffer,
) -> DMatrix<f64> {
    let acting: Vec<usize> = (0..multipliers.len()).filter(|&row| multipliers[row] != 0.0).collect();
    let (mut slopes, fixed) = (DMatrix::zeros(basis.nrows(), basis.ncols()), vec![0.0; state.constants().len()]);
    for (unknown, step) in basis.column_iter().enumerate() {
        let direction = scaling.direction(state, step.as_slice());
        let mut slope = unbalanced(state, Some(&direction)).component_mul(&scaling.weights);
        let turned = buffer.along(state, &acting, &direction, &fixed);
        for &row in &acting {
            scaling.gradient(&turned, row).for_each(|(rate, entry)| slope[rate] += multipliers[row] * entry);
        }
        // A slope that is infinite, as of √x at 0, tells the search nothing.
        slopes.set_column(unknown, &slope.map(|slope| if slope.is_finite() { -slope } else { 0.0 }));
    }
    basis.transpose() * slopes
}

/// Each is measured in the length of its own gradient.
fn slacks(state: &State, scaling: &Scaling, basis: &DMatrix<f64>, guards: &[f64]) -> Vec<(f64, DVector<f64>)> {
    let cables = state.description().switches.iter().filter(|switch| switch.kind == SwitchKind::Cable);
    let slack: Vec<usize> = cables.map(|switch| switch.guard).filter(|&guard| guards[guard] < 0.0).collect();
    let steps = basis.column_iter().filter(|_| !slack.is_empty());
    let slopes: Vec<_> =
        steps.map(|step| state.tangent(Kernel::Guards, &scaling.direction(state, step.as_slice()))).collect();
    let scaled = |guard: usize| {
        let gradient = DVector::from_fn(slopes.len(), |unknown, _| -slopes[unknown][guard]);
        Some((-guards[guard] / gradient.norm(), gradient.try_normalize(0.0)?))
    };
    slack.into_iter().filter_map(scaled).collect()
}

/// Gauss–Newton onto the constraints on positions. Off them, redundant rows part by about the error, so a difference
/// of that size between rows is overlooked.
fn project(state: &mut State, scaling: &Scaling, binding: &[usize], buffer: &mut RowBuffer) -> Result<(), Obstacle> {
    let mut previous = f64::INFINITY;
    for _ in 0..30 {
        branches::take(state);
        let rows = buffer.at(state, binding);
        let (matrix, errors) = (scaling.matrix(&rows, binding), scaling.by_row(binding, |row| rows.value(row)));
        if !all_finite(&matrix) || !all_finite(&errors) {
            break;
        }
        let (slope, size) =
            (largest(&matrix).max(1e-4), 1.0 + largest(&scaling.values(state).as_slice()[..matrix.ncols()]));
        let error = largest(&errors) / slope;
        if error <= 0.25 * f64::EPSILON || (error > 0.5 * previous && error < 1e-11 * size) {
            return Ok(());
        }
        let spaces = Subspaces::new(&matrix, slope * (10.0 * error).clamp(RANK_TOLERANCE, 1e-3));
        state.displace(&scaling.restore((-(spaces.inverse(&matrix) * errors)).as_slice()));
        previous = error;
    }
    Err(Obstacle::Invalid)
}

fn check_limits(state: &State, guards: &[f64]) -> Result<(), Obstacle> {
    let limits = state.description().limits.iter().enumerate();
    let mut passed = limits.filter(|(_, limit)| guards[limit.guard] < 0.0);
    match passed.find(|(_, limit)| matches!(limit.outcome, Outcome::Fail | Outcome::Remember)) {
        Some((index, _)) => Err(Obstacle::Limit(index)),
        None => Ok(()),
    }
}
