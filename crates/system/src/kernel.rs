//! The functions that a derived model supplies, and what each writes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Arity, Dependence, Description, Lanes, SaddlePoint, SeriesCost, Solver, Table};

/// One function of a derived model. With q the positions, v the rates, a = v̇, z the states, L = T − V, and G the
/// gradients of the [rows](crate::Row), the equations of motion are M·a = f + Gᵀ·λ.
///
/// A kernel with no outputs may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kernel {
    /// Makes the constants that all other kernels read. Its own inputs are not the usual ones: a value for each
    /// parameter, then a flag for each, which is 1 to use that value and −1 to use the model's expression.
    /// It reads no constants. Writes the parameters, in order, then each [`Slot`](crate::Slot) and hoisted value.
    Constants,
    /// The motion with no row active: `[q̇, a, ż, power]`. Missing in a model with constraints, where M alone may be
    /// singular. Power is the rate of work: non-conservative forces times v, less ∂L/∂t and ∂L/∂z·ż.
    Derivative,
    /// `[q̇, f, ż, power]`, then the entries of M in the order of [`Description::mass_entries`], then two for each
    /// friction with a [given bound](crate::Bound::Given), in order. May be missing in a large model with no rows.
    Terms,
    /// For each row of [`Description::blocks`]`[i]`, in order: `[value, offset, bias, gradient…]`, with one gradient
    /// entry for each of the row's `rates`. The row's speed is G·v + offset, and its acceleration is G·a + bias.
    /// The value is φ or the gap, and 0 for a row that binds rates alone.
    Rows(usize),
    /// The values that gaps, switches, lookups, events and limits name by their `guard` index.
    /// They must be smooth in time while switches and pieces are frozen, and should be finite past their zero.
    Guards,
    /// `[T, V, H]`, where H = ∂L/∂v·v − L.
    Energy,
    /// ∂L/∂v. May be missing in a model with no rows and no structural switch.
    Momentum,
    /// Every one of [`Description::columns`]. Switches and lookups that only this kernel, `Targets`, `Reset` and
    /// `Scene` use are not frozen, and have no entry in the description.
    Outputs,
    /// lhs − rhs for each of [`Description::targets`].
    Targets,
    /// For [`Description::events`]`[i]`: the value of each condition, then the new value of each target.
    Reset(usize),
    /// The memory at the start, from the start pose alone; it does not read the memory.
    FirstMemory,
    /// The memory to use from now on. Run after each accepted step; it must not change any other kernel's value.
    Remember,
    /// For each of [`Description::frames`], its origin in the world (3) and its rotation to the world, row by row (9);
    /// then the further values that drawings name by index.
    Scene,
    /// For each [collider](crate::Collider), its origin in the world (3) and its rotation to the world, row by row (9).
    Poses,
    /// A profile's X and Y in its own axes, then those of its first four derivatives. Its variable is given in place
    /// of the time, and it reads no other input.
    Profile(usize),
}

/// Evaluates kernels. Calls allocate nothing, once each kernel has been called once.
pub trait Kernels: Send + Sync {
    /// What has run them, as the summary names it.
    fn backend(&self) -> &'static str {
        "rust"
    }

    /// Writes all the kernel's outputs. `outputs` has exactly [`Description::outputs`] entries.
    fn evaluate(&self, kernel: Kernel, inputs: &[f64], constants: &[f64], tables: &[Table], outputs: &mut [f64]);

    /// Writes the exact derivative of the outputs along a direction. Each pair is `(values, direction)`.
    fn tangent(
        &self,
        kernel: Kernel,
        inputs: (&[f64], &[f64]),
        constants: (&[f64], &[f64]),
        tables: &[Table],
        slopes: &mut [f64],
    );

    /// [`evaluate`](Self::evaluate) in each lane.
    fn evaluate_lanes(
        &self,
        kernel: Kernel,
        inputs: &[Lanes],
        constants: &[Lanes],
        tables: &[Table],
        out: &mut [Lanes],
    ) {
        Lanes::one_at_a_time(inputs, constants, out, |x, c, y| self.evaluate(kernel, x, c, tables, y));
    }

    /// [`tangent`](Self::tangent) in each lane.
    fn tangent_lanes(
        &self,
        kernel: Kernel,
        inputs: (&[Lanes], &[Lanes]),
        constants: (&[Lanes], &[Lanes]),
        tables: &[Table],
        slopes: &mut [Lanes],
    ) {
        let [both_inputs, both_constants] = [inputs, constants].map(|(values, direction)| [values, direction].concat());
        Lanes::one_at_a_time(&both_inputs, &both_constants, slopes, |x, c, y| {
            self.tangent(kernel, x.split_at(inputs.0.len()), c.split_at(constants.0.len()), tables, y);
        });
    }

    /// Whether the lanes are worked on at once, and not in turn.
    fn has_lanes(&self) -> bool {
        false
    }

    /// None if there is no [Taylor step](Self::taylor_step).
    fn series_cost(&self) -> Option<SeriesCost> {
        None
    }

    /// Takes a step of Taylor's method on [`Kernel::Derivative`], from these inputs and constants. `control` has the
    /// latest time at which it may end, and then a weight for each integrated variable. The step is shortened until its
    /// last two terms have a weighted norm of about 1.
    ///
    /// It writes the time of its end; the square of the weighted norm of its defect there, times its length; the state
    /// and the derivative there; and each variable's coefficients from order 1 on, as far as there is room. Those are
    /// in powers of the time over the longest step that was allowed.
    fn taylor_step(&self, _arrays: [&[f64]; 2], _control: &[f64], _tables: &[Table], outputs: &mut [f64]) {
        outputs.fill(f64::NAN);
    }

    /// [`taylor_step`](Self::taylor_step) in each lane.
    fn taylor_step_lanes(&self, _arrays: [&[Lanes]; 2], _control: &[Lanes], _tables: &[Table], outputs: &mut [Lanes]) {
        outputs.fill(Lanes([f64::NAN; Lanes::COUNT]));
    }

    /// Machine code for the systems of a pattern, if it can be had.
    fn solver(&self, _pattern: SaddlePoint) -> Option<Arc<dyn Solver>> {
        None
    }

    /// Which inputs each output can depend on. It may name too many, but never too few.
    fn dependence(&self, _kernel: Kernel, arity: Arity) -> Dependence {
        Dependence::total(arity)
    }
}

/// A derived model, ready to run. Give it to `dalembert::Model::from_generated`.
pub struct System {
    /// What the kernels' inputs and outputs mean.
    #[doc(hidden)]
    pub description: Description,
    kernels: Box<dyn Kernels>,
}

impl System {
    /// Joins a description to its kernels.
    #[doc(hidden)]
    pub fn new(description: Description, kernels: Box<dyn Kernels>) -> Self {
        Self { description, kernels }
    }

    /// See [`Kernels::backend`].
    #[doc(hidden)]
    pub fn backend(&self) -> &'static str {
        self.kernels.backend()
    }

    /// See [`Kernels::evaluate`]. Does nothing if there are no outputs.
    #[inline]
    #[doc(hidden)]
    pub fn evaluate(&self, kernel: Kernel, inputs: &[f64], constants: &[f64], outputs: &mut [f64]) {
        if !outputs.is_empty() {
            self.kernels.evaluate(kernel, inputs, constants, &self.description.tables, outputs);
        }
    }

    /// See [`Kernels::tangent`]. Does nothing if there are no outputs.
    #[inline]
    #[doc(hidden)]
    pub fn tangent(&self, kernel: Kernel, inputs: (&[f64], &[f64]), constants: (&[f64], &[f64]), slopes: &mut [f64]) {
        if !slopes.is_empty() {
            self.kernels.tangent(kernel, inputs, constants, &self.description.tables, slopes);
        }
    }

    /// See [`Kernels::dependence`]. It takes time in proportion to the kernel's size, so keep the answer.
    #[doc(hidden)]
    pub fn dependence(&self, kernel: Kernel) -> Dependence {
        self.trace(kernel, false)
    }

    /// The same, with the constants counted as inputs that follow the others.
    #[doc(hidden)]
    pub fn dependence_on_all(&self, kernel: Kernel) -> Dependence {
        self.trace(kernel, true)
    }

    fn trace(&self, kernel: Kernel, traces_constants: bool) -> Dependence {
        let description = &self.description;
        let (inputs, constants) = match kernel {
            Kernel::Constants => (2 * description.parameters.len(), 0),
            _ => (description.layout.inputs(), description.outputs(Kernel::Constants)),
        };
        match description.outputs(kernel) {
            0 => Dependence::default(),
            outputs => self.kernels.dependence(kernel, Arity { inputs, constants, outputs, traces_constants }),
        }
    }

    /// See [`Kernels::tangent_lanes`]. Does nothing if there are no outputs.
    #[inline]
    #[doc(hidden)]
    pub fn tangent_lanes(
        &self,
        kernel: Kernel,
        inputs: (&[Lanes], &[Lanes]),
        constants: (&[Lanes], &[Lanes]),
        slopes: &mut [Lanes],
    ) {
        if !slopes.is_empty() {
            self.kernels.tangent_lanes(kernel, inputs, constants, &self.description.tables, slopes);
        }
    }

    /// See [`Kernels::evaluate_lanes`]. Does nothing if there are no outputs.
    #[inline]
    #[doc(hidden)]
    pub fn evaluate_lanes(&self, kernel: Kernel, inputs: &[Lanes], constants: &[Lanes], outputs: &mut [Lanes]) {
        if !outputs.is_empty() {
            self.kernels.evaluate_lanes(kernel, inputs, constants, &self.description.tables, outputs);
        }
    }

    /// See [`Kernels::has_lanes`].
    #[doc(hidden)]
    pub fn has_lanes(&self) -> bool {
        self.kernels.has_lanes()
    }

    /// See [`Kernels::series_cost`].
    #[doc(hidden)]
    pub fn series_cost(&self) -> Option<SeriesCost> {
        self.kernels.series_cost()
    }

    /// See [`Kernels::taylor_step`].
    #[inline]
    #[doc(hidden)]
    pub fn taylor_step(&self, inputs: &[f64], constants: &[f64], control: &[f64], outputs: &mut [f64]) {
        self.kernels.taylor_step([inputs, constants], control, &self.description.tables, outputs);
    }

    /// See [`Kernels::taylor_step_lanes`].
    #[inline]
    #[doc(hidden)]
    pub fn taylor_step_lanes(&self, inputs: &[Lanes], constants: &[Lanes], control: &[Lanes], outputs: &mut [Lanes]) {
        self.kernels.taylor_step_lanes([inputs, constants], control, &self.description.tables, outputs);
    }

    /// See [`Kernels::solver`].
    #[doc(hidden)]
    pub fn solver(&self, pattern: SaddlePoint) -> Option<Arc<dyn Solver>> {
        self.kernels.solver(pattern)
    }
}
