//! A set of inputs at which to evaluate the kernels, with no blend.

use std::ops::Range;

use dalembert_system::{Description, Kernel, Layout, System};

use crate::state::State;

#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub(super) system: &'a System,
    pub(super) inputs: &'a [f64],
    pub(super) constants: &'a [f64],
}

impl<'a> Point<'a> {
    /// On the near side of every surface.
    pub(super) fn of(state: &'a State) -> Self {
        Self { system: state.system(), inputs: state.inputs(), constants: state.constants() }
    }

    pub(super) fn description(self) -> &'a Description {
        &self.system.description
    }

    pub(super) fn layout(self) -> Layout {
        self.system.description.layout
    }

    /// Where the signs and the pieces lie among the inputs.
    pub(super) fn frozen_range(self) -> Range<usize> {
        self.layout().switch_range().start..self.layout().piece_range().end
    }

    pub(super) fn with<'b>(self, inputs: &'b [f64]) -> Point<'b>
    where
        'a: 'b,
    {
        Point { inputs, ..self }
    }

    /// All the outputs of a kernel, newly allocated.
    pub(super) fn evaluate(self, kernel: Kernel) -> Vec<f64> {
        let mut outputs = vec![0.0; self.description().outputs(kernel)];
        self.system.evaluate(kernel, self.inputs, self.constants, &mut outputs);
        outputs
    }
}
