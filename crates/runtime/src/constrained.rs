//! The accelerations of a model with constraints, as a function of its state.

use std::sync::Arc;

use dalembert_system::{Diagnostic, Quantity, System};

use crate::constraint::{Solution, Workspace};
use crate::phrases::number;
use crate::scales::Scales;
use crate::start::{self, Parameters};
use crate::state::{State, branches};

/// A state may miss a constraint by this share of the constraint's size, as the rows of a loose run do.
const ALLOWED_MISS: f64 = 1e-4;

/// The time that stands for a run's duration, in the scales of a lone state.
const HORIZON: f64 = 1.0;

/// What [`Dynamics`](dalembert_system::Dynamics) gives for a model that needs no solver. Contacts count as open.
#[derive(Clone)]
pub struct ConstrainedDynamics {
    system: Arc<System>,
    parameters: Parameters,
    workspace: Box<Workspace>,
}

impl ConstrainedDynamics {
    /// With these parameters set, by their indices.
    pub fn new(system: Arc<System>, given: &[(usize, f64)]) -> Result<Self, Diagnostic> {
        Quantity::Accelerations.check_function(&system)?;
        let mut parameters = Parameters::new(&system);
        given.iter().for_each(|&(index, value)| parameters.set(index, value));
        constants(&system, &parameters)?;
        Ok(Self { workspace: Box::new(Workspace::new(&system.description)), parameters, system })
    }

    /// Sets a parameter, or changes nothing if that value is not allowed.
    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let mut parameters = self.parameters.clone();
        parameters.set(self.system.description.parameter(name)?, value);
        constants(&self.system, &parameters).map(|_| self.parameters = parameters)
    }

    /// See [`Dynamics::evaluate_many`](dalembert_system::Dynamics::evaluate_many). A case that breaks a constraint is refused.
    pub fn evaluate_many(
        &mut self,
        cases: &[f64],
        varied: &[usize],
        results: &mut [f64],
    ) -> Result<(), (usize, Diagnostic)> {
        let layout = self.system.description.layout;
        let pairs = cases.chunks_exact(layout.work() + varied.len()).zip(results.chunks_mut(layout.rates.max(1)));
        pairs.enumerate().try_for_each(|(index, (case, accelerations))| {
            self.evaluate(case, varied, accelerations).map_err(|error| (index, error))
        })
    }

    /// Each case has its own state and scales, so that no result depends on the cases before it.
    fn evaluate(&mut self, case: &[f64], varied: &[usize], accelerations: &mut [f64]) -> Result<(), Diagnostic> {
        let (system, mut parameters) = (&self.system, self.parameters.clone());
        let (given, values) = case.split_at(case.len() - varied.len());
        varied.iter().zip(values).for_each(|(&index, &value)| parameters.set(index, value));
        let mut state = State::new(system.clone(), constants(system, &parameters)?);
        state.inputs_mut()[..given.len()].copy_from_slice(given);
        state.normalise();
        if !state.inputs().iter().all(|value| value.is_finite()) {
            return Err(Quantity::Accelerations.not_finite());
        }
        branches::take(&mut state);

        let (mut scales, rows) = (Scales::new(&state, ALLOWED_MISS, HORIZON), state.topology().constraint_rows());
        scales.start_from(&state, None);
        scales.observe_equations(&self.workspace.evaluator.at(&state, rows).map_err(|it| it.explain(&state))?);
        let factored = self.workspace.factor(&state, &scales, rows).map_err(|it| it.explain(&state))?;
        let equations = factored.equations;
        for constraint in &system.description.constraints {
            if let Some((what, miss)) = scales.miss(&equations.rows, constraint) {
                let cause =
                    format!("the state breaks the constraint `{}`, by {} in {what}", constraint.name, number(miss));
                let remedy = "give positions and rates that fit together, such as those of a row of a run";
                return Err(Diagnostic::error(cause).at(&constraint.place).remedy(remedy));
            }
        }
        let (force, mut solution) = (equations.terms.force(), Solution::default());
        accelerations.copy_from_slice(factored.solve(Some(force), |row| -equations.rows.bias(row), &mut solution));
        let is_finite = accelerations.iter().all(|value| value.is_finite());
        if is_finite { Ok(()) } else { Err(Quantity::Accelerations.not_finite()) }
    }
}

fn constants(system: &System, parameters: &Parameters) -> Result<Vec<f64>, Diagnostic> {
    let constants = parameters.constants(system);
    start::check(system, &constants).map(|_| constants).map_err(|mut errors| errors.swap_remove(0))
}
