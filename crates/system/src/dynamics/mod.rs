//! A model's dynamics as plain functions, for one state or for many.

mod batch;
mod quantity;

use std::sync::Arc;

use self::batch::Batch;
pub use self::quantity::Quantity;
use crate::{Check, Diagnostic, Kernel, Lanes, Real, Severity, System};

/// What [`v1::Dynamics`](crate::v1::Dynamics) does for one state, and the same for many at once.
#[derive(Clone)]
pub struct Dynamics {
    system: Arc<System>,
    /// What [`Kernel::Constants`] reads.
    parameters: Vec<f64>,
    constants: Vec<f64>,
    inputs: Vec<f64>,
    guards: Vec<f64>,
    derivative: Vec<f64>,
    batch: Batch,
}

impl Dynamics {
    /// # Errors
    /// If the accelerations depend on more than the state, or need a constraint solver.
    pub fn new(system: impl Into<Arc<System>>) -> Result<Self, Diagnostic> {
        Self::of(system.into(), Quantity::Accelerations, &[])
    }

    /// One whose [`evaluate_many`](Self::evaluate_many) gives this quantity, with these parameters set by their indices.
    ///
    /// # Errors
    /// If the quantity depends on more than the state, or needs a constraint solver.
    pub fn of(system: Arc<System>, quantity: Quantity, given: &[(usize, f64)]) -> Result<Self, Diagnostic> {
        quantity.check_plain(&system)?;
        let description = &system.description;
        let count = description.parameters.len();
        let mut parameters = [vec![0.0; count], vec![-1.0; count]].concat();
        given.iter().for_each(|&(index, value)| (parameters[index], parameters[count + index]) = (value, 1.0));
        let [constants, guards, derivative] = [Kernel::Constants, Kernel::Guards, Kernel::Derivative]
            .map(|kernel| vec![0.0; description.outputs(kernel)]);
        let inputs = vec![0.0; description.layout.inputs()];
        let batch = Batch::new(quantity);
        let mut dynamics = Self { system, parameters, constants, inputs, guards, derivative, batch };
        dynamics.update_constants()?;
        Ok(dynamics)
    }

    fn update_constants(&mut self) -> Result<(), Diagnostic> {
        self.system.evaluate(Kernel::Constants, &self.parameters, &[], &mut self.constants);
        check(&self.system, |slot| self.constants[slot])
    }

    /// The length of a state.
    pub fn state_count(&self) -> usize {
        self.system.description.layout.work() - 1
    }

    /// The number of accelerations.
    pub fn rate_count(&self) -> usize {
        self.system.description.layout.rates
    }

    /// Sets a parameter. Those defined from it follow.
    ///
    /// # Errors
    /// If there is no such parameter, or the value is not allowed. Nothing then changes.
    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let index = self.system.description.parameter(name)?;
        let places = [index, index + self.parameters.len() / 2];
        let old = places.map(|place| self.parameters[place]);
        (self.parameters[places[0]], self.parameters[places[1]]) = (value, 1.0);
        self.update_constants().or_else(|error| {
            (self.parameters[places[0]], self.parameters[places[1]]) = old.into();
            self.update_constants().and(Err(error))
        })
    }

    /// The derivative of each rate, at time `t`.
    ///
    /// # Errors
    /// If `state` has the wrong length, or an acceleration is not finite.
    pub fn accelerations(&mut self, t: f64, state: &[f64]) -> Result<&[f64], Diagnostic> {
        if state.len() != self.state_count() {
            return Err(wrong_length("a state", self.state_count(), state.len()));
        }
        self.inputs[0] = t;
        self.inputs[1..=state.len()].copy_from_slice(state);
        let Self { system, inputs, constants, guards, derivative, .. } = self;
        evaluate(system, Kernel::Derivative, inputs, constants, guards, derivative);
        let accelerations = &self.derivative[self.system.description.layout.positions..][..self.rate_count()];
        let is_finite = accelerations.iter().all(|value| value.is_finite());
        if is_finite { Ok(accelerations) } else { Err(Quantity::Accelerations.not_finite()) }
    }

    /// The quantity for many cases, in vector lanes on this thread. Each row of `cases` is what the
    /// [quantity](Quantity::arguments) takes, and then a value for each of the `varied` parameters, which are given by
    /// their indices. The lengths must fit.
    ///
    /// # Errors
    /// The index of the first case that has a value that is not allowed or no finite result, and why. Rows from there
    /// on are meaningless.
    pub fn evaluate_many(
        &mut self,
        cases: &[f64],
        varied: &[usize],
        results: &mut [f64],
    ) -> Result<(), (usize, Diagnostic)> {
        self.batch.run(&self.system, [&self.parameters, &self.constants], varied, cases, results)
    }
}

#[cold]
fn wrong_length(what: &str, expected: usize, found: usize) -> Diagnostic {
    Diagnostic::error(format!("{what} should have {expected} numbers, not {found}"))
}

/// Whether a value is allowed; one that only earns a warning is.
#[inline]
fn holds(check: &Check, value: f64) -> bool {
    check.must_be.admits(value) | (check.severity != Severity::Error)
}

/// Whether the constants, as `constant` gives them, pass the model's checks.
fn check(system: &System, constant: impl Fn(usize) -> f64) -> Result<(), Diagnostic> {
    let massive = system.description.drawings.iter().filter(|drawing| drawing.gives_mass());
    let faults = massive.filter_map(|drawing| drawing.fault(&constant));
    faults.filter(|fault| fault.severity == crate::Severity::Error).try_for_each(Err)?;
    let broken = system.description.checks.iter().find(|check| !holds(check, constant(check.value)));
    broken.map_or(Ok(()), |check| Err(check.fault(&constant(check.value).to_string())))
}

/// A number that a [`System`] can be evaluated on.
trait Evaluable: Real + PartialEq {
    fn evaluate(system: &System, kernel: Kernel, inputs: &[Self], constants: &[Self], outputs: &mut [Self]);
}

impl Evaluable for f64 {
    #[inline]
    fn evaluate(system: &System, kernel: Kernel, inputs: &[Self], constants: &[Self], outputs: &mut [Self]) {
        system.evaluate(kernel, inputs, constants, outputs);
    }
}

impl Evaluable for Lanes {
    #[inline]
    fn evaluate(system: &System, kernel: Kernel, inputs: &[Self], constants: &[Self], outputs: &mut [Self]) {
        system.evaluate_lanes(kernel, inputs, constants, outputs);
    }
}

/// Evaluates a kernel on the branches that the state is on.
#[inline]
fn evaluate<T: Evaluable>(
    system: &System,
    kernel: Kernel,
    inputs: &mut [T],
    constants: &[T],
    guards: &mut [T],
    outputs: &mut [T],
) {
    let layout = &system.description.layout;
    if layout.switches + layout.pieces > 0 {
        choose_branches(system, inputs, constants, guards);
    }
    T::evaluate(system, kernel, inputs, constants, outputs);
}

/// Sets each switch and each table's piece from its guard. Guards may depend on these, but never in a circle.
fn choose_branches<T: Evaluable>(system: &System, inputs: &mut [T], constants: &[T], guards: &mut [T]) {
    let description = &system.description;
    let branches = description.layout.switch_range().start..description.layout.piece_range().end;
    for _ in branches.clone() {
        T::evaluate(system, Kernel::Guards, inputs, constants, guards);
        let step = |value: T| T::select(value, T::of(1.0), T::of(0.0));
        let signs =
            description.switches.iter().map(|switch| guards[switch.guard]).map(|guard| step(guard) - step(-guard));
        let pieces = description.lookups.iter().map(|lookup| guards[lookup.guard]);
        let mut has_changed = false;
        for (input, new) in inputs[branches.clone()].iter_mut().zip(signs.chain(pieces)) {
            has_changed |= std::mem::replace(input, new) != new;
        }
        if !has_changed {
            break;
        }
    }
}
