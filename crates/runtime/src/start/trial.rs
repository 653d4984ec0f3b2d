//! The start as a function of what may be solved for, and how far it is from meeting the constraints and targets.

use dalembert_system::{Kernel, Start};
use nalgebra::Vector3;

use super::nearest::{Problem, difference};
use super::rates::{Least, meet_constraints};
use super::saddle::SparseRow;
use super::targets::{self, Targets};
use super::{Parameters, Setup};
use crate::equations::RowBuffer;
use crate::impact::match_momentum;
use crate::linear::{largest, scatter};
use crate::phrases::rate_count;
use crate::plant::Plant;
use crate::scales::ROUNDING;
use crate::scaling::distance_felt;
use crate::state::{Mode, Seat, State, branches};

/// A start meets a constraint within this share of its size, and the rest is projected away. That admits lengths of a
/// centimetre typed to nine decimals.
pub(super) const AS_TYPED: f64 = 1e-7;

/// What the start may change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    /// Along this rate's direction.
    Position(usize),
    /// From this guess.
    Parameter(usize, f64),
    /// An omitted rate, before the constraints have their say.
    Rate(usize),
}

impl Unknown {
    /// The rate along which it moves, if it is a position.
    pub(super) fn rate(self) -> Option<usize> {
        if let Self::Position(rate) = self { Some(rate) } else { None }
    }
}

pub(super) struct Trial<'a> {
    pub(super) plant: &'a mut Plant,
    pub(super) parameters: &'a mut Parameters,
    pub(super) setup: &'a Setup,
    pub(super) start: Start,
    pub(super) targets: Targets,
    /// By rate.
    pub(super) is_omitted: Vec<bool>,
    pub(super) units: Vec<f64>,
    /// The rows of the constraints on positions. The residuals are these, then the targets.
    pub(super) rows: Vec<usize>,
    /// Each with its unit.
    pub(super) unknowns: Vec<(Unknown, f64)>,
    /// Positions that stand in for the guesses as written, by their index among the inputs.
    pub(super) guesses: Vec<(usize, f64)>,
}

impl Trial<'_> {
    /// Takes these unknowns. Rates, and parameters with no guess to go by, get the unit that makes up for the misses.
    pub(super) fn free(&mut self, unknowns: &[Unknown]) {
        let unit = |unknown: Unknown| match unknown {
            Unknown::Position(rate) | Unknown::Rate(rate) => self.units[rate],
            Unknown::Parameter(_, guess) => Some(guess.abs()).filter(|&size| size > 0.0).unwrap_or(1.0),
        };
        self.unknowns = unknowns.iter().map(|&unknown| (unknown, unit(unknown))).collect();
        let misses = self.residuals(&vec![0.0; unknowns.len()]);
        self.targets.set_out_from(&misses[self.rows.len()..]);
        let all = || 0..unknowns.len();
        let rates: Vec<usize> = all().filter(|&index| matches!(unknowns[index], Unknown::Rate(_))).collect();
        let unguessed = all().filter(|&index| matches!(unknowns[index], Unknown::Parameter(_, 0.0)));
        for group in unguessed.map(|index| vec![index]).chain([rates]).filter(|group| !group.is_empty()) {
            let factor = unit_that_makes_up(self, unknowns.len(), &group);
            group.iter().for_each(|&index| self.unknowns[index].1 *= factor);
        }
    }

    /// Takes the positions that these unknowns have in `state` as their guesses, and the others as they are written.
    pub(super) fn guess_from(&mut self, state: &State, unknowns: &[Unknown]) {
        let seats =
            unknowns.iter().filter_map(|unknown| unknown.rate()).map(|rate| state.topology().seat_of_rate(rate));
        self.guesses = seats.flat_map(Seat::positions).map(|input| (input, state.inputs()[input])).collect();
    }

    /// Builds the positions and the constants from the model, the setup and the unknowns.
    fn place_positions(&mut self, x: &[f64]) {
        let system = self.plant.state.system().clone();
        let shift = self.spread(x, Unknown::Position);
        for (&(unknown, unit), value) in self.unknowns.iter().zip(x) {
            if let Unknown::Parameter(index, guess) = unknown {
                self.parameters.set(index, guess + value * unit);
            }
        }
        if self.plant.mode().has_contact() {
            self.plant.set_mode(Mode::open(&system.description));
        }
        let state = &mut self.plant.state;
        state.set_constants(self.parameters.constants(&system));
        place_as_written(state, self.setup);
        self.guesses.iter().for_each(|&(input, value)| state.inputs_mut()[input] = value);
        state.displace(&shift);
        branches::take_first(state);
    }

    /// Builds the whole start, with the rates that a run would set out with.
    pub(super) fn place(&mut self, x: &[f64]) {
        self.place_positions(x);
        let (asked, plant) = (self.spread(x, Unknown::Rate), &mut *self.plant);
        if self.start != Start::Project {
            meet_constraints(plant, &self.is_omitted, &self.units, Least::Energy);
        }
        plant.state.jump(&asked, 0.0);
        branches::take_first(&mut plant.state);
        if plant.description().constraints.is_empty() {
            return;
        } else if self.start == Start::Project {
            // As in a plastic impact. Where that has no solution, the rates stay, and so break a constraint.
            let (before, momentum) = (plant.state.clone(), plant.state.evaluate(Kernel::Momentum));
            if !match_momentum(&mut plant.workspace, &mut plant.state, &plant.scales, &momentum) {
                plant.state = before;
            }
        } else if largest(&asked) > 0.0 {
            meet_constraints(plant, &self.is_omitted, &self.units, Least::Change);
        }
        branches::take_first(&mut plant.state);
    }

    /// By rate, the values of the unknowns of one kind.
    fn spread(&self, x: &[f64], kind: fn(usize) -> Unknown) -> Vec<f64> {
        let mut values = vec![0.0; self.units.len()];
        for (&(unknown, unit), value) in self.unknowns.iter().zip(x) {
            match unknown {
                Unknown::Position(rate) | Unknown::Rate(rate) if unknown == kind(rate) => values[rate] = value * unit,
                _ => {}
            }
        }
        values
    }

    /// For each row of the model, how much its constraint changes when each coordinate does by its unit. The gradient
    /// may vanish at a singular pose, so its own change counts too.
    pub(super) fn row_sizes(&mut self) -> Vec<f64> {
        let (state, description) = (&self.plant.state, self.plant.state.description());
        let shift: Vec<f64> = self.units.iter().zip(1..).map(|(unit, n)| unit * scatter(n)).collect();
        let (mut buffer, all, fixed) =
            (RowBuffer::new(description), state.topology().constraint_rows(), vec![0.0; state.constants().len()]);
        let turned = buffer.along(state, all, &state.direction_of(&shift), &fixed);
        let (rows, mut sizes) = (self.plant.workspace.evaluator.rows_at(state, all), vec![0.0; description.rows.len()]);
        for own in description.constraints.iter().map(|constraint| constraint.rows.clone()) {
            let both = own.clone().flat_map(|row| [rows, turned].map(|rows| rows.spread(row, &self.units)));
            sizes[own].fill(both.filter(|size| size.is_finite()).fold(0.0, f64::max));
        }
        sizes
    }

    /// The exact gradients of the constraints by the positions that are unknown.
    fn gradients(&mut self, x: &[f64]) -> Vec<SparseRow> {
        self.place_positions(x);
        let (shift, mut columns) = (self.spread(x, Unknown::Position), vec![None; self.units.len()]);
        for (column, &(unknown, _)) in self.unknowns.iter().enumerate() {
            if let Unknown::Position(rate) = unknown {
                columns[rate] = Some(column);
            }
        }
        let (state, mut dense) = (&self.plant.state, vec![0.0; self.units.len()]);
        let rows = self.plant.workspace.evaluator.rows_at(state, &self.rows);
        let gradient = |&row: &usize| {
            let mut entries = SparseRow::new();
            rows.push(row, 1.0, &mut dense);
            for (rate, _) in rows.gradient(row) {
                let seat = state.topology().seat_of_rate(rate);
                let own = seat.rates();
                if seat.is_orientation {
                    by_rotation_vector(&shift[own.clone()], &mut dense[own.clone()]);
                }
                let taken = own.map(|rate| (rate, std::mem::take(&mut dense[rate]))).filter(|it| it.1 != 0.0);
                entries.extend(taken.filter_map(|(rate, entry)| Some((columns[rate]?, entry * self.units[rate]))));
            }
            entries
        };
        self.rows.iter().map(gradient).collect()
    }
}

impl Problem for Trial<'_> {
    fn residuals(&mut self, x: &[f64]) -> Vec<f64> {
        if self.plant.description().targets.is_empty() {
            self.place_positions(x)
        } else {
            self.place(x)
        }
        let rows = self.plant.workspace.evaluator.rows_at(&self.plant.state, &self.rows);
        let mut residuals: Vec<f64> = self.rows.iter().map(|&row| rows.value(row)).collect();
        residuals.extend(targets::misses(self.plant));
        residuals
    }

    fn allowances(&mut self, x: &[f64]) -> Vec<f64> {
        self.residuals(x);
        let (sizes, state) = (self.row_sizes(), &self.plant.state);
        let position = |rate: usize| state.inputs()[state.topology().seat_of_rate(rate).position];
        let positions: Vec<f64> = (0..self.units.len()).map(position).collect();
        let rows = self.plant.workspace.evaluator.rows_at(state, &self.rows);
        let allowed = |&row: &usize| AS_TYPED * sizes[row] + (ROUNDING * rows.spread(row, &positions)).max(0.0);
        let mut allowances: Vec<f64> = self.rows.iter().map(allowed).collect();
        allowances.extend(self.targets.allowances(self.plant));
        allowances
    }

    /// A target may be anything, such as a force that a contact problem gives, so its slopes are differences.
    fn slopes(&mut self, x: &[f64]) -> Vec<SparseRow> {
        let (mut slopes, first_target) = (self.gradients(x), self.rows.len());
        slopes.resize(first_target + self.plant.description().targets.len(), SparseRow::new());
        for column in 0..x.len() {
            let first = if matches!(self.unknowns[column].0, Unknown::Parameter(..)) { 0 } else { first_target };
            if first < slopes.len() {
                let each = slopes.iter_mut().zip(difference(self, x, column)).skip(first);
                each.filter(|(_, slope)| *slope != 0.0).for_each(|(row, slope)| row.push((column, slope)));
            }
        }
        slopes
    }
}

/// How far a `group` of the `count` unknowns must move to change some unmet equation by half its miss; or else 1.
pub(super) fn unit_that_makes_up(problem: &mut impl Problem, count: usize, group: &[usize]) -> f64 {
    let mut x = vec![0.0; count];
    let (misses, allowances) = (problem.residuals(&x), problem.allowances(&x));
    let unmet: Vec<usize> = (0..misses.len()).filter(|&index| misses[index].abs() > allowances[index]).collect();
    let is_felt = |distance: f64| {
        group.iter().for_each(|&index| x[index] = distance * (1.0 + scatter(index)));
        let moved = problem.residuals(&x);
        unmet
            .iter()
            .any(|&index| moved[index].is_nan() || (moved[index] - misses[index]).abs() >= misses[index].abs() / 2.0)
    };
    if unmet.is_empty() { 1.0 } else { distance_felt(is_felt).unwrap_or(1.0) }
}

/// Turns a gradient by small rotations about a body's axes into one by the rotation vector that led there.
fn by_rotation_vector(rotation: &[f64], gradient: &mut [f64]) {
    let (rotation, plain) = (Vector3::from_column_slice(rotation), Vector3::from_column_slice(gradient));
    if let Some(axis) = rotation.try_normalize(0.0) {
        let (angle, across) = (rotation.norm(), axis.cross(&plain));
        let turned = plain + across * ((1.0 - angle.cos()) / angle) + axis.cross(&across) * (1.0 - angle.sin() / angle);
        gradient.copy_from_slice(turned.as_slice());
    }
}

/// Sets the time, positions, rates and states as the model writes them and the caller sets them.
pub(crate) fn place_as_written(state: &mut State, setup: &Setup) {
    state.move_to(0.0, &written(state.description(), state.constants()));
    setup.inputs.iter().for_each(|&(input, value)| state.inputs_mut()[input] = value);
    let is_set = |&first: &usize| setup.inputs.iter().any(|(input, _)| (first..first + 4).contains(input));
    if state.topology().quaternions().iter().any(is_set) {
        state.normalise();
    }
}

/// The positions, rates, states and work that the model's start has with these constants.
pub(crate) fn written(description: &dalembert_system::Description, constants: &[f64]) -> Vec<f64> {
    let value = |&slot: &usize| constants[slot];
    let mut written = Vec::from_iter(description.coordinates.iter().flat_map(|each| each.initial.iter().map(value)));
    for coordinate in &description.coordinates {
        let rates = coordinate.rate.as_ref();
        written.extend((0..rate_count(coordinate)).map(|index| rates.map_or(0.0, |slots| value(&slots[index]))));
    }
    written.extend(description.states.iter().map(|state| value(&state.initial)).chain([0.0]));
    written
}
