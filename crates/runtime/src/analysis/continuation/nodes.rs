//! What rest poses and orbits share: states that are moved in a chart, while a parameter changes.

use std::f64::consts::TAU;

use dalembert_system::{Diagnostic, Kernel};
use nalgebra::{DMatrix, DVector};

use crate::analysis::Family;
use crate::sensitivity::{Chart, Direction};
use crate::simulation::placed;
use crate::state::State;
use crate::{Setup, Simulation};

pub(in crate::analysis) struct Space<'a> {
    pub(in crate::analysis) family: &'a Family<'a>,
    pub(in crate::analysis) chart: Chart,
    /// That of the parameter; 0 if none is varied.
    pub(in crate::analysis) unit: f64,
    /// The entries of a step in which a whole turn changes nothing.
    angles: Vec<usize>,
}

impl<'a> Space<'a> {
    /// In the units of a motion that has come to this state.
    pub(in crate::analysis) fn new(family: &'a Family<'a>, at: &mut Simulation, unit: f64) -> Self {
        let (chart, mut plant) = (Chart::new(at.plant()), at.plant().clone());
        // At a state with no symmetry, so that the forces show what they depend on.
        chart.displace(
            &mut plant.state,
            &DVector::from_fn(chart.units.len(), |index, _| 0.01 * crate::linear::scatter(index + 1)),
        );
        let state = &plant.state;
        let forces = |position: usize, turn: f64| {
            let mut turned = state.clone();
            turned.inputs_mut()[position] += turn;
            [Kernel::Derivative, Kernel::Terms, Kernel::Poses].map(|kernel| turned.evaluate(kernel)).concat()
        };
        let is_same = |position: usize, turn: f64| {
            let (before, after) = (forces(position, 0.0), forces(position, turn));
            let least = 1e-12 * crate::linear::largest(&before);
            before.iter().zip(after).all(|(before, after)| (after - before).abs() <= 1e-9 * before.abs() + least)
        };
        let is_angle = |position: usize| state.description().columns[position].unit == "rad" || !is_same(position, 1.0);
        let seats = state.topology().seats().iter().filter(|seat| !seat.is_orientation);
        let angles = seats.filter(|seat| is_same(seat.position, TAU) && is_angle(seat.position)).map(|seat| seat.rate);
        Self { family, unit, angles: angles.collect(), chart }
    }

    pub(in crate::analysis) fn setup(&self, value: f64) -> Result<Setup, Diagnostic> {
        (self.family.setup)(&[value][..self.family.names.len()])
    }

    /// The step from one state to another, less any whole turns.
    pub(in crate::analysis) fn between(&self, from: &State, to: &State) -> DVector<f64> {
        let mut step = self.chart.between(from, to);
        for &angle in &self.angles {
            let turn = TAU / self.chart.units[angle];
            step[angle] -= turn * (step[angle] / turn).round();
        }
        step
    }

    /// The direction in which the parameter changes by its unit, and the state by no more than its rows need.
    pub(in crate::analysis) fn along_parameter(
        &self,
        node: &mut Simulation,
        value: f64,
    ) -> Result<Direction, Diagnostic> {
        if self.family.names.is_empty() {
            return Ok(Direction::still(node.state()));
        }
        let (per_value, _) = self.family.constants(node, (&[value], &self.setup(value)?), 0)?;
        let constants = per_value.constants.iter().map(|slope| slope * self.unit).collect();
        let mut direction = [Direction::new(node.state(), constants, 1.0)];
        direction[0].duration = per_value.duration * self.unit;
        Chart::project(node.plant(), &mut direction);
        let [direction] = direction;
        Ok(direction)
    }

    /// A node with another value of the parameter, at a time, and moved by a step.
    pub(in crate::analysis) fn moved(
        &self,
        node: &Simulation,
        (t, value): (f64, f64),
        step: Option<&DVector<f64>>,
    ) -> Result<Simulation, Diagnostic> {
        placed(node, (t, &self.setup(value)?), |plant| {
            step.into_iter().for_each(|step| self.chart.displace(&mut plant.state, step));
            Ok(())
        })
    }
}

/// See [`Local::frame`](super::Local). `steps` are what the first node's unknowns do to it, and then the parameter.
pub(in crate::analysis) fn frame(steps: &DMatrix<f64>, unknowns: usize) -> DMatrix<f64> {
    let (size, own) = (steps.nrows(), steps.ncols() - 1);
    let mut frame = DMatrix::zeros(size + 1, unknowns + 1);
    frame.view_mut((0, 0), (size, own)).copy_from(&steps.columns(0, own));
    frame.view_mut((0, unknowns), (size, 1)).copy_from(&steps.column(own));
    frame[(size, unknowns)] = 1.0;
    frame
}
