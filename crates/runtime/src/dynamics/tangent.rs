//! Exact derivatives of the solved motion, from the kernels' tangents.
//!
//! Differentiating M·a = f + Gᵀ·λ and G·a + bias = 0 gives the same linear system for (da, dλ), with the load
//! df − dM·a + dGᵀ·λ and the bias dG·a + d(bias).

use dalembert_system::Kernel;

use super::solver::{Solver, write_forces};
use crate::constraint::Factored;
use crate::equations::{RowBuffer, Rows, Terms};
use crate::linear::{dot, pair, refill};
use crate::state::Mode;

/// Room for the derivatives of the kernels.
#[derive(Clone)]
pub(super) struct Tangent {
    terms: Vec<f64>,
    rows: RowBuffer,
    load: Vec<f64>,
}

impl Tangent {
    pub(super) fn new(description: &dalembert_system::Description) -> Self {
        Self {
            terms: vec![0.0; description.outputs(Kernel::Terms)],
            rows: RowBuffer::new(description),
            load: Vec::new(),
        }
    }

    /// Writes the derivative of `[q̇, a, ż, power]` along a direction of the inputs and one of the constants. The
    /// direction's own accelerations and forces are filled in, so that it can go on to the outputs' tangent.
    pub(super) fn along(
        &mut self,
        (factored, mode, solver): (&Factored, &Mode, &mut Solver),
        direction: &mut [f64],
        constants: &[f64],
        changes: &mut [f64],
    ) {
        let (state, rows) = (factored.equations.state, factored.equations.rows);
        let layout = state.layout();
        self.terms.resize(state.topology().term_count(), 0.0);
        state.tangent_into(Kernel::Terms, direction, constants, &mut self.terms);
        let (terms, varied) =
            (Terms::new(state, &self.terms), self.rows.along(state, mode.involved(), direction, constants));
        let (given, solved) = direction.split_at_mut(layout.acceleration_range().start);
        let (rates, (accelerations, forces)) = (&given[layout.rate_range()], solved.split_at_mut(layout.rates));

        refill(&mut self.load, terms.force().iter().copied());
        for (&(i, j), change) in state.description().mass_entries.iter().zip(terms.mass_entries()) {
            self.load[i] -= change * solver.accelerations[j];
            if i != j {
                self.load[j] -= change * solver.accelerations[i];
            }
        }
        mode.involved().iter().for_each(|&row| varied.push(row, solver.forces[row], &mut self.load));
        set_loads(factored, solver, (&terms, &varied), rates, constants);
        let base = std::mem::take(&mut solver.accelerations);
        let target = |row: usize| -(varied.along(row, &base) + varied.bias(row));
        factored.begin(Some(&self.load), target, &mut solver.solution);
        solver.response.load(factored, &solver.solution);
        solver.response.solve(factored, &[], &mut solver.solution);
        solver.finish(factored, target);
        solver.accelerations = base;
        accelerations.copy_from_slice(&solver.solution.rates);
        write_forces(factored, &solver.solution, forces);

        let driven = |&row: &usize| -forces[row] * rows.offset(row) - solver.forces[row] * varied.offset(row);
        let rubbing = |row: usize| {
            let speed = varied.along(row, state.rates()) + rows.along(row, rates);
            forces[row] * rows.along(row, state.rates()) + solver.forces[row] * speed
        };
        let sliding = solver.slides.iter().flat_map(|slide| slide.rows.clone());
        changes.copy_from_slice(terms.derivative());
        changes[layout.positions..][..layout.rates].copy_from_slice(accelerations);
        changes[changes.len() - 1] +=
            mode.binding().iter().map(driven).sum::<f64>() + sliding.map(rubbing).sum::<f64>();
    }
}

/// The changes of the targets, and of the sliding frictions at fixed normal forces.
fn set_loads(
    factored: &Factored,
    solver: &mut Solver,
    (terms, varied): (&Terms, &Rows),
    rates: &[f64],
    constants: &[f64],
) {
    let (jacobian, equations) = (factored.jacobian(), factored.equations);
    let Solver { slides, response, accelerations, forces, .. } = solver;
    let bias = |row: usize| varied.along(row, accelerations) + varied.bias(row);
    for &place in factored.pivots() {
        response.targets[place] = -bias(jacobian.rows()[place]) * jacobian.weights()[place];
    }
    for slide in slides.iter() {
        let (size, growth) = match slide.pressed_by {
            None => (equations.terms.kinetic_friction(slide.friction), terms.kinetic_friction(slide.friction)),
            Some((normal, mu)) => (equations.state.constants()[mu] * forces[normal], constants[mu] * forces[normal]),
        };
        let (place, across) = (jacobian.place(slide.rows.start), slide.across());
        let weight = jacobian.weights()[place];
        let sideways =
            dot(&across, &pair(slide.rows.clone(), |row| varied.speed(row) + equations.rows.along(row, rates)));
        let turn = match slide.lookahead() {
            None => sideways / slide.pace,
            Some(time) => {
                response.targets[place] = -(sideways / time + dot(&across, &pair(slide.rows.clone(), bias))) * weight;
                0.0
            }
        };
        for ((known, along), across) in
            response.known[place..][..slide.rows.len()].iter_mut().zip(slide.direction).zip(across)
        {
            *known = -(growth * along + size * turn * across) / weight;
        }
    }
}
