//! Exact derivatives of the solved motion, from the kernels' tangents.
//!
//! Differentiating M·a = f + Gᵀ·λ and G·a + bias = 0 gives the same linear system for (da, dλ), with the load
//! df − dM·a + dGᵀ·λ and the bias dG·a + d(bias).

use dalembert_system::{Bound, Kernel};

use super::{Dynamics, Rows};
use crate::linear::dot;

/// Scratch space, allocated on first use.
#[derive(Clone, Default)]
pub(super) struct Slopes {
    /// Whether the equations have a solution at the point of linearisation.
    pub(super) is_defined: bool,
    terms: Vec<f64>,
    rows: Option<Rows>,
    direction: Vec<f64>,
    constants: Vec<f64>,
}

impl Dynamics {
    /// After [`Self::solve`], writes the slope of `[q̇, a, ż, power]` along a direction of the inputs and constants.
    /// The direction's own accelerations and forces are filled in, so that it can go on to the outputs' tangent.
    pub(crate) fn tangent(&mut self, direction: &mut [f64], constants: &[f64], slopes: &mut [f64]) {
        let layout = self.layout;
        let accelerations = layout.positions..layout.positions + layout.rates;
        if self.is_free() {
            self.system.tangent(Kernel::Derivative, (&self.inputs, direction), (&self.constants, constants), slopes);
            return direction[layout.acceleration_range()].copy_from_slice(&slopes[accelerations]);
        }
        let mut terms = std::mem::take(&mut self.slopes.terms);
        let mut rows = self.slopes.rows.take().unwrap_or_else(|| Rows::new(self.system.clone()));
        terms.resize(self.terms.len(), 0.0);
        self.system.tangent(Kernel::Terms, (&self.inputs, direction), (&self.constants, constants), &mut terms);
        rows.load_slopes(&self.mode.involved, (&self.inputs, direction), (&self.constants, constants));

        self.load_slopes(&terms, &rows);
        let rate_slopes = &direction[layout.rate_range()];
        for index in 0..self.solver.slides.len() {
            for (row, slope) in self.sliding_force_slope(index, &terms, &rows, rate_slopes, constants) {
                self.rows.push(row, slope, &mut self.solver.motion);
            }
        }
        self.respond();

        let (known, solved) = direction.split_at_mut(layout.acceleration_range().start);
        let (acceleration_slopes, force_slopes) = solved.split_at_mut(layout.rates);
        let rate_slopes = &known[layout.rate_range()];
        acceleration_slopes.copy_from_slice(&self.solver.motion);
        self.mode.involved.iter().for_each(|&row| force_slopes[row] = 0.0);
        self.write_responses(force_slopes);
        for index in 0..self.solver.slides.len() {
            for (row, slope) in self.sliding_force_slope(index, &terms, &rows, rate_slopes, constants) {
                force_slopes[row] += slope;
            }
        }

        slopes.copy_from_slice(&terms[..slopes.len()]);
        slopes[accelerations].copy_from_slice(acceleration_slopes);
        slopes[slopes.len() - 1] += self.row_power_slope(&rows, rate_slopes, force_slopes);
        self.slopes.terms = terms;
        self.slopes.rows = Some(rows);
    }

    /// Writes the slope of the rates of change along a direction of the state, at the point of linearisation.
    pub(super) fn state_tangent(&mut self, along: &[f64], slopes: &mut [f64]) {
        if !self.slopes.is_defined {
            return slopes.fill(f64::NAN);
        }
        let mut direction = std::mem::take(&mut self.slopes.direction);
        let mut constants = std::mem::take(&mut self.slopes.constants);
        direction.resize(self.inputs.len(), 0.0);
        constants.resize(self.constants.len(), 0.0);
        direction[self.layout.integrated_range()].copy_from_slice(along);
        self.tangent(&mut direction, &constants, slopes);
        (self.slopes.direction, self.slopes.constants) = (direction, constants);
    }

    /// How fast each guard changes along the motion.
    pub(crate) fn guard_slopes(&mut self) -> Vec<f64> {
        let direction = self.motion_direction();
        self.slopes_of(Kernel::Guards, &direction)
    }

    /// How fast each input changes along the motion.
    pub(crate) fn motion_direction(&mut self) -> Vec<f64> {
        let mut direction = vec![0.0; self.inputs.len()];
        direction[dalembert_system::Layout::TIME] = 1.0;
        self.rates_of_change(&mut direction[self.layout.integrated_range()]);
        // Guards of positions alone keep their slopes even where the accelerations have no value.
        direction.iter_mut().filter(|entry| !entry.is_finite()).for_each(|entry| *entry = 0.0);
        direction
    }

    /// The slopes of a kernel's outputs along a direction of the inputs, newly allocated.
    pub(crate) fn slopes_of(&self, kernel: Kernel, direction: &[f64]) -> Vec<f64> {
        let mut slopes = vec![0.0; self.description().outputs(kernel)];
        let fixed = vec![0.0; self.constants.len()];
        self.system.tangent(kernel, (&self.inputs, direction), (&self.constants, &fixed), &mut slopes);
        slopes
    }

    fn load_slopes(&mut self, terms: &[f64], rows: &Rows) {
        let layout = self.layout;
        let (accelerations, forces) = (&self.inputs[layout.acceleration_range()], &self.inputs[layout.force_range()]);
        let load = &mut self.solver.motion;
        load.copy_from_slice(&terms[layout.positions..][..layout.rates]);
        let mass_slopes = &terms[layout.integrated_range().len()..];
        for (&(i, j), slope) in self.system.description.mass_entries.iter().zip(mass_slopes) {
            load[i] -= slope * accelerations[j];
            if i != j {
                load[j] -= slope * accelerations[i];
            }
        }
        for &row in &self.mode.involved {
            rows.push(row, forces[row], load);
        }
        for (bias, &row) in self.solver.per_row.iter_mut().zip(&self.mode.binding) {
            *bias = rows.along(row, accelerations) + rows.bias(row);
        }
    }

    /// The slope of a sliding friction's force on each of its rows, at a fixed normal force.
    fn sliding_force_slope(
        &self,
        index: usize,
        terms: &[f64],
        rows: &Rows,
        rate_slopes: &[f64],
        constants: &[f64],
    ) -> impl Iterator<Item = (usize, f64)> + use<> {
        let slide = self.solver.slides[index];
        let friction = &self.description().frictions[slide.friction];
        let (size, growth) = match friction.bound {
            Bound::Given => {
                let sliding = self.given_bounds(slide.friction) + 1;
                (self.terms[sliding], terms[sliding])
            }
            Bound::Coulomb { contact, coefficient } => {
                let normal = self.forces()[self.description().contacts[contact].row];
                (self.constants[coefficient] * normal, constants[coefficient] * normal)
            }
        };
        let slip_slope =
            super::pair(friction.rows.clone(), |row| rows.speed(row, self.rates()) + self.rows.along(row, rate_slopes));
        let lengthwise = dot(&slip_slope, &slide.direction);
        let turn = [0, 1].map(|axis| (slip_slope[axis] - lengthwise * slide.direction[axis]) / slide.pace);
        friction.rows.clone().zip([0, 1].map(|axis| -growth * slide.direction[axis] - size * turn[axis]))
    }

    fn row_power_slope(&self, rows: &Rows, rate_slopes: &[f64], force_slopes: &[f64]) -> f64 {
        let (binding, sliding) = self.mode.involved.split_at(self.mode.binding.len());
        let driven = |&row: &usize| -force_slopes[row] * self.rows.offset(row) - self.forces()[row] * rows.offset(row);
        let rubbing = |&row: &usize| {
            let speed_slope = rows.along(row, self.rates()) + self.rows.along(row, rate_slopes);
            force_slopes[row] * self.rows.along(row, self.rates()) + self.forces()[row] * speed_slope
        };
        binding.iter().map(driven).sum::<f64>() + sliding.iter().map(rubbing).sum::<f64>()
    }
}
