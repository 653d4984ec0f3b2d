//! A model's accelerations as a plain function, for one state or for many.

use std::sync::Arc;

use crate::{Bound, Diagnostic, Kernel, Lanes, Real, Requirement, Severity, System};

/// The accelerations of a model in free motion, that is, with every contact open and every inextensible cable slack.
/// It integrates nothing, and after its first use allocates nothing.
///
/// A *state* is the positions, then the rates, then the model's `states`, in the order of a trajectory's columns.
#[derive(Clone)]
pub struct Dynamics {
    system: Arc<System>,
    /// What [`Kernel::Constants`] reads.
    parameters: Vec<f64>,
    single: Workspace<f64>,
    wide: Workspace<Lanes>,
}

impl Dynamics {
    /// # Errors
    /// If the accelerations depend on more than the state, or need a constraint solver.
    pub fn new(system: impl Into<Arc<System>>) -> Result<Self, Diagnostic> {
        let system: Arc<System> = system.into();
        let description = &system.description;
        let obstacles = [
            (description.outputs(Kernel::Derivative) == 0, "constraints"),
            (description.frictions.iter().any(|friction| friction.bound == Bound::Given), "friction that sticks"),
            (description.layout.memory > 0, "angles that remember their turns"),
            (description.parameters.iter().any(|parameter| parameter.guessed), "parameters that are solved for"),
        ];
        if let Some((_, obstacle)) = obstacles.iter().find(|obstacle| obstacle.0) {
            let message =
                format!("the accelerations of `{}` are no plain function: it has {obstacle}", description.name);
            return Err(Diagnostic::error(message).remedy("read them from a simulation of the model"));
        }
        let count = description.parameters.len();
        let parameters = [vec![0.0; count], vec![-1.0; count]].concat();
        let (single, wide) = (Workspace::new(&system), Workspace::new(&system));
        let mut dynamics = Self { system, parameters, single, wide };
        dynamics.single.set_parameters(&dynamics.system, &dynamics.parameters)?;
        Ok(dynamics)
    }

    /// The length of a state.
    pub fn state_count(&self) -> usize {
        self.system.description.layout.work() - 1
    }

    /// The number of accelerations.
    pub fn rate_count(&self) -> usize {
        self.system.description.layout.rates
    }

    fn parameter(&self, name: &str) -> Result<usize, Diagnostic> {
        let parameters = &self.system.description.parameters;
        parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
            let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            Diagnostic::error(format!("unknown parameter `{name}`"))
                .remedy(format!("the model has [{}]", names.join(", ")))
        })
    }

    /// Sets a parameter. Those defined from it follow.
    ///
    /// # Errors
    /// If there is no such parameter, or the value is not allowed. Nothing then changes.
    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let places = [self.parameter(name)?, self.parameter(name)? + self.parameters.len() / 2];
        let old = places.map(|place| self.parameters[place]);
        (self.parameters[places[0]], self.parameters[places[1]]) = (value, 1.0);
        self.single.set_parameters(&self.system, &self.parameters).or_else(|error| {
            (self.parameters[places[0]], self.parameters[places[1]]) = old.into();
            self.single.set_parameters(&self.system, &self.parameters).and(Err(error))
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
        self.single.inputs[0] = t;
        self.single.inputs[1..=state.len()].copy_from_slice(state);
        let accelerations = self.single.accelerations(&self.system);
        if accelerations.iter().all(|value| value.is_finite()) { Ok(accelerations) } else { Err(not_finite()) }
    }

    /// The accelerations of many cases, in vector lanes on this thread. Each row of `cases` is the time, a state, and a
    /// value for each of the `varied` parameters. Each row of `accelerations` has one number for each rate.
    ///
    /// # Errors
    /// The index of the first case that has a value that is not allowed or no finite accelerations, and why. Rows from
    /// there on are meaningless. Wrong lengths and names are reported as case 0.
    pub fn accelerations_of_many(
        &mut self,
        cases: &[f64],
        varied: &[&str],
        accelerations: &mut [f64],
    ) -> Result<(), (usize, Diagnostic)> {
        let (given, rates) = (1 + self.state_count(), self.rate_count());
        let (width, count) = (given + varied.len(), cases.len().div_ceil(given + varied.len()));
        for (what, expected, found) in
            [("the cases", count * width, cases.len()), ("the results", count * rates, accelerations.len())]
        {
            if found != expected {
                return Err((0, wrong_length(what, expected, found)));
            }
        }
        let Self { system, parameters, single, wide } = self;
        for (lanes, values) in [(&mut wide.constants, &single.constants), (&mut wide.parameters, parameters)] {
            lanes.clear();
            lanes.extend(values.iter().copied().map(Lanes::of));
        }
        wide.varied.clear();
        let system = Arc::clone(system);
        for name in varied {
            let index = self.parameter(name).map_err(|error| (0, error))?;
            self.wide.varied.push(index);
            self.wide.parameters[index + self.parameters.len() / 2] = Lanes::of(1.0);
        }
        let blocks = cases.chunks(width * Lanes::COUNT).zip(accelerations.chunks_mut((rates * Lanes::COUNT).max(1)));
        for (block, (cases, accelerations)) in blocks.enumerate() {
            let locate = |(lane, error)| (block * Lanes::COUNT + lane, error);
            self.wide.block(&system, cases, width, accelerations).map_err(locate)?;
        }
        Ok(())
    }
}

#[cold]
fn wrong_length(what: &str, expected: usize, found: usize) -> Diagnostic {
    Diagnostic::error(format!("{what} should have {expected} numbers, not {found}"))
}

#[cold]
fn not_finite() -> Diagnostic {
    Diagnostic::error("the accelerations are not finite").remedy("check that every coordinate has inertia in this pose")
}

/// Whether the constants, as `constant` gives them, pass the model's checks.
fn check(system: &System, constant: impl Fn(usize) -> f64) -> Result<(), Diagnostic> {
    for check in system.description.checks.iter().filter(|check| check.severity == Severity::Error) {
        let value = constant(check.value);
        let (holds, wanted) = match check.must_be {
            Requirement::Finite => (true, "a finite number"),
            Requirement::NotNegative => (value >= 0.0, "0 or more"),
            Requirement::Positive => (value > 0.0, "more than 0"),
            Requirement::Fraction => ((0.0..=1.0).contains(&value), "from 0 to 1"),
        };
        if !(holds && value.is_finite()) {
            return Err(
                Diagnostic::error(format!("{} is {value}, but must be {wanted}", check.subject)).at(&check.place)
            );
        }
    }
    Ok(())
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

#[derive(Clone)]
struct Workspace<T> {
    inputs: Vec<T>,
    constants: Vec<T>,
    guards: Vec<T>,
    derivative: Vec<T>,
    /// In lanes only: what [`Kernel::Constants`] reads, and which of it each case gives.
    parameters: Vec<T>,
    varied: Vec<usize>,
}

impl<T: Evaluable> Workspace<T> {
    fn new(system: &System) -> Self {
        let description = &system.description;
        let [constants, guards, derivative] = [Kernel::Constants, Kernel::Guards, Kernel::Derivative]
            .map(|kernel| vec![T::of(0.0); description.outputs(kernel)]);
        let inputs = vec![T::of(0.0); description.layout.inputs()];
        Self { inputs, constants, guards, derivative, parameters: Vec::new(), varied: Vec::new() }
    }

    #[inline]
    fn accelerations(&mut self, system: &System) -> &[T] {
        let layout = &system.description.layout;
        if layout.switches + layout.pieces > 0 {
            self.choose_branches(system);
        }
        T::evaluate(system, Kernel::Derivative, &self.inputs, &self.constants, &mut self.derivative);
        &self.derivative[layout.positions..][..layout.rates]
    }

    /// Sets each switch and each table's piece from its guard. Guards may depend on these, but never in a circle.
    fn choose_branches(&mut self, system: &System) {
        let description = &system.description;
        let branches = description.layout.switch_range().start..description.layout.piece_range().end;
        for _ in branches.clone() {
            T::evaluate(system, Kernel::Guards, &self.inputs, &self.constants, &mut self.guards);
            let step = |value: T| T::select(value, T::of(1.0), T::of(0.0));
            let signs = description.switches.iter().map(|switch| self.guards[switch.guard]).map(|g| step(g) - step(-g));
            let pieces = description.lookups.iter().map(|lookup| self.guards[lookup.guard]);
            let mut has_changed = false;
            for (input, new) in self.inputs[branches.clone()].iter_mut().zip(signs.chain(pieces)) {
                has_changed |= std::mem::replace(input, new) != new;
            }
            if !has_changed {
                break;
            }
        }
    }
}

impl Workspace<f64> {
    fn set_parameters(&mut self, system: &System, parameters: &[f64]) -> Result<(), Diagnostic> {
        system.evaluate(Kernel::Constants, parameters, &[], &mut self.constants);
        check(system, |slot| self.constants[slot])
    }
}

impl Workspace<Lanes> {
    /// Up to one case of `width` numbers for each lane. Lanes that are left over repeat the last.
    #[inline]
    fn block(
        &mut self,
        system: &System,
        cases: &[f64],
        width: usize,
        out: &mut [f64],
    ) -> Result<(), (usize, Diagnostic)> {
        let (given, rates) = (width - self.varied.len(), system.description.layout.rates);
        let last = if cases.len() == width * Lanes::COUNT { Lanes::COUNT } else { cases.len() / width } - 1;
        let rows: [&[f64]; Lanes::COUNT] = std::array::from_fn(|lane| &cases[lane.min(last) * width..][..width]);
        let column = |index: usize| Lanes(std::array::from_fn(|lane| rows[lane][index]));
        self.inputs[..given].iter_mut().enumerate().for_each(|(index, input)| *input = column(index));
        let is_varied = !self.varied.is_empty();
        if is_varied {
            self.varied.iter().zip(given..).for_each(|(&parameter, index)| self.parameters[parameter] = column(index));
            system.evaluate_lanes(Kernel::Constants, &self.parameters, &[], &mut self.constants);
        }

        let accelerations = self.accelerations(system);
        // Zero times a number is NaN exactly where the number is not finite.
        let probe = accelerations.iter().fold(Lanes::of(0.0), |sum, &value| sum + Lanes::of(0.0) * value);
        for lane in 0..=last {
            out[lane * rates..][..rates].iter_mut().zip(accelerations).for_each(|(out, value)| *out = value.0[lane]);
        }
        if is_varied || probe != Lanes::of(0.0) {
            for lane in 0..=last {
                check(system, |slot| self.constants[slot].0[lane]).map_err(|error| (lane, error))?;
                if probe.0[lane].is_nan() {
                    return Err((lane, not_finite()));
                }
            }
        }
        Ok(())
    }
}
