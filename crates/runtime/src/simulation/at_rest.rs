//! Starts at a rest pose.

use std::sync::Arc;

use dalembert_system::{Diagnostic, Kernel, Start, System};

use super::Simulation;
use crate::analysis::rest;
use crate::phrases::{coordinate_of_rate, number};
use crate::start::{Setup, nearest_solution};
use crate::state::branches;

/// A target counts as met within this, for the size of its terms.
const MET: f64 = 1e-9;
/// An acceleration above this is no rounding error, even of a very stiff model.
const STANDING: f64 = 1e-2;
/// Larger models are spared the eigenvalues that tell whether their start is stable.
const MOST_RATES_JUDGED: usize = 60;

impl Simulation {
    /// Starts at the rest pose nearest the start, whatever the model's `start`.
    /// The outer error is a fault of the input; the inner says that no rest pose was found.
    pub fn at_rest(system: Arc<System>, setup: &Setup) -> Result<Result<Self, Diagnostic>, Vec<Diagnostic>> {
        let mut simulation = Self::assembled(system, setup)?;
        if let Err(error) = simulation.come_to_rest(setup) {
            return Ok(Err(error));
        }
        let balanced = simulation.accelerations();
        simulation.begin(setup)?;
        simulation.check_standing(&balanced);
        Ok(Ok(simulation))
    }

    /// The start that `start: equilibrium` asks for.
    pub(super) fn from_rest(system: Arc<System>, setup: &Setup) -> Result<Self, Vec<Diagnostic>> {
        let mut simulation = Self::at_rest(system, setup)?.map_err(|error| vec![error])?;
        if simulation.state().layout().rates <= MOST_RATES_JUDGED {
            // On a copy, since doubts about the linear model are no concern of a run.
            let runaway = simulation.clone().stability().ok().and_then(|stability| stability.runaway);
            simulation.add_warnings(runaway.map(|name| {
                Diagnostic::warning(format!("the rest pose nearest the start is unstable in `{name}`"))
                    .remedy("if another is meant, start nearer to it")
            }));
        }
        Ok(simulation)
    }

    /// A contact may be driven; and with friction, forces that balance are not the only ones that the laws allow.
    fn check_standing(&mut self, balanced: &[f64]) {
        let errors = self.accelerations().into_iter().zip(balanced).map(|(found, balanced)| (found - balanced).abs());
        if let Some((rate, error)) =
            errors.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|worst| worst.1 > STANDING)
        {
            let coordinate = coordinate_of_rate(self.state().description(), rate);
            let (name, error) = (&coordinate.name, number(error));
            let warning = Diagnostic::warning(format!(
                "the forces can balance at the rest pose, but in a run `{name}` accelerates by {error}"
            ));
            let remedy = "a drive may be setting it in motion, or friction may hold it only when wedged";
            self.add_warnings([warning.at(&coordinate.place).remedy(remedy)]);
        }
    }

    fn come_to_rest(&mut self, setup: &Setup) -> Result<(), Diagnostic> {
        let description = self.state().description();
        if !description.targets.is_empty() && setup.start.unwrap_or(description.settings.start) == Start::Equilibrium {
            self.meet_targets_at_rest(setup);
        }
        self.settle()
    }

    fn settle(&mut self) -> Result<(), Diagnostic> {
        let state = &mut self.automaton.plant.state;
        let (system, constants) = (state.system().clone(), state.constants().to_vec());
        let warnings = rest(&system, &constants, state.inputs_mut())?;
        branches::take(state);
        self.add_warnings(warnings);
        Ok(())
    }

    /// The run starts at rest, so that is where the targets should hold. Solves for the guessed parameters again.
    fn meet_targets_at_rest(&mut self, setup: &Setup) {
        let system = self.system().clone();
        let (parameters, targets) = (&system.description.parameters, &system.description.targets);
        let is_free = |&index: &usize| parameters[index].guessed && setup.parameters.iter().all(|set| set.0 != index);
        let free: Vec<usize> = (0..parameters.len()).filter(is_free).collect();
        let changed = |changes: &[f64]| {
            let mut trial = self.clone();
            for (&index, change) in free.iter().zip(changes) {
                let value = self.constants()[index];
                trial.parameters.set(index, value + change * if value == 0.0 { 1.0 } else { value.abs() });
            }
            trial.automaton.plant.state.set_constants(trial.parameters.constants(&system));
            branches::take_first(&mut trial.automaton.plant.state);
            trial
        };
        let mut misses = |changes: &[f64]| {
            let mut trial = changed(changes);
            let stands = trial.settle().is_ok() && trial.begin(setup).is_ok();
            if stands { trial.state().evaluate(Kernel::Targets) } else { vec![f64::NAN; targets.len()] }
        };
        let before = misses(&vec![0.0; free.len()]);
        let is_met = |(miss, before): (&f64, &f64)| miss.abs() <= MET * before.abs().max(1.0);
        let all_met = |misses: &[f64]| misses.iter().zip(&before).all(is_met);
        if all_met(&before) || before.iter().any(|miss| miss.is_nan()) {
            return;
        }
        let changes = nearest_solution(free.len(), &mut misses, &all_met);
        if all_met(&misses(&changes)) {
            *self = changed(&changes);
            return;
        }
        for (target, miss) in targets.iter().zip(&before).filter(|(_, miss)| !is_met((miss, miss))) {
            let (text, miss) = (&target.text, number(miss.abs()));
            let warning = Diagnostic::warning(format!(
                "the target `{text}` is met before the model settles, and missed by {miss} at rest"
            ));
            self.add_warnings([warning
                .at(&target.place)
                .remedy("to meet it at rest, guess a parameter that acts on it there")]);
        }
    }
}
