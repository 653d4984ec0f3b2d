//! Hands the motion to the meter.

use dalembert_system::{Kernel, Role};

use super::Simulation;
use crate::contact::redistribute;
use crate::guards::Dense;
use crate::measure::{Measure, Meter};

impl Simulation {
    /// Measures these columns from now on, in place of any others.
    pub fn measure(&mut self, chosen: &[usize]) {
        let (t, layout) = (self.time(), self.dynamics.layout);
        self.meter = Meter::new(chosen, self.columns.len(), self.settings.tolerance, [t, self.settings.duration]);
        let solved = layout.acceleration_range().start..layout.inputs();
        self.measures_forces = !chosen.is_empty()
            && self
                .system()
                .dependence(Kernel::Outputs)
                .inputs_of(chosen.iter().copied())
                .any(|input| solved.contains(&input));
        // As in the first row, a held state has no value before the tick that gives it one.
        if !chosen.is_empty() && !self.clocks.is_due(t) {
            self.meter.instant(&self.dynamics.evaluate(Kernel::Outputs));
        }
    }

    /// Measures the model's outputs from now on.
    pub fn measure_outputs(&mut self) {
        let columns = &self.system().description.columns;
        self.measure(&Vec::from_iter((0..columns.len()).filter(|&index| columns[index].role == Role::Output)));
    }

    /// Of the columns that are being measured, in their order, up to the present.
    pub fn measures(&self) -> Vec<Measure> {
        if self.meter.is_idle() { Vec::new() } else { self.meter.measures(&self.dynamics.evaluate(Kernel::Outputs)) }
    }

    /// Measures a step from its dense output, and leaves the dynamics anywhere within it.
    pub(super) fn measure_step(&mut self, start: f64, end: f64) {
        let Self { meter, dynamics, stepper, measures_forces, .. } = self;
        meter.piece(start, end, &mut |t, columns| {
            Dense { dynamics, stepper }.move_to(t);
            dynamics.normalise();
            if *measures_forces && dynamics.solve().is_ok() {
                redistribute(dynamics);
            }
            dynamics.system.evaluate(Kernel::Outputs, &dynamics.inputs, &dynamics.constants, columns);
        });
    }

    /// A step of time-stepping has no dense output, and is of first order, so its end stands for all of it.
    pub(super) fn measure_time_step(&mut self, start: f64) {
        if !self.meter.is_idle() {
            self.fill_columns();
            self.meter.piece(start, self.dynamics.time(), &mut |_, columns| columns.copy_from_slice(&self.columns));
        }
    }
}
