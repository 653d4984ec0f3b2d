//! Solves for the guessed coordinates and parameters, and checks that the start can be met.

use dalembert_system::{Diagnostic, Kernel, Start};

use super::nearest::nearest_solution;
use super::rates::fill_omitted;
use super::{Parameters, Setup};
use crate::contact::touching;
use crate::equations::Rows;
use crate::impact::match_momentum;
use crate::linear::{norm, scatter};
use crate::phrases::{listed, number, rate_count};
use crate::plant::Plant;
use crate::scales::Scales;
use crate::state::{Mode, State, branches};

/// How well the start must meet an equation, for the size of its terms. The rest is then projected away.
const MET: f64 = 1e-9;

/// What the start may change.
#[derive(Clone, Copy)]
enum Unknown {
    /// Along this rate's direction.
    Position(usize),
    /// From this guess, in units of its size.
    Parameter(usize, f64),
    Rate(usize),
}

struct Assembly<'a> {
    plant: &'a mut Plant,
    parameters: &'a mut Parameters,
    setup: &'a Setup,
    start: Start,
    is_omitted: Vec<bool>,
    /// The size of each target's terms.
    target_scales: Vec<f64>,
}

/// Sets the inputs and the guessed parameters to the start, and returns any warnings.
pub(crate) fn assemble(
    plant: &mut Plant,
    parameters: &mut Parameters,
    setup: &Setup,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let (system, layout) = (plant.state.system().clone(), plant.state.layout());
    let description = &system.description;
    let is_set = |input: usize| setup.inputs.iter().any(|&(index, _)| index == input);

    // A guess that the caller has set is held if it can be, and else is the new guess.
    let (mut guessed, mut set_guesses, mut is_omitted) = (Vec::new(), Vec::new(), Vec::new());
    let mut position = layout.position_range().start;
    for coordinate in &description.coordinates {
        for rate in is_omitted.len()..is_omitted.len() + rate_count(coordinate) {
            is_omitted.push(coordinate.rate.is_none() && !is_set(layout.rate_range().start + rate));
            if coordinate.guessed {
                let list = if is_set(position) { &mut set_guesses } else { &mut guessed };
                list.push((Unknown::Position(rate), coordinate.name.as_str()));
            }
        }
        position += coordinate.initial.len();
    }
    for (index, parameter) in description.parameters.iter().enumerate().filter(|(_, parameter)| parameter.guessed) {
        let list = if parameters.given().any(|given| given.0 == index) { &mut set_guesses } else { &mut guessed };
        list.push((Unknown::Parameter(index, plant.state.constants()[index]), &parameter.name));
    }
    let omitted = (0..layout.rates).filter(|&rate| is_omitted[rate] && !description.targets.is_empty());
    let omitted: Vec<Unknown> = omitted.map(Unknown::Rate).collect();

    let start = setup.start.unwrap_or(description.settings.start);
    let mut assembly = Assembly { plant, parameters, setup, start, is_omitted, target_scales: Vec::new() };
    let mut unknowns: Vec<Unknown> = guessed.iter().map(|guess| guess.0).collect();
    let mut warnings = Vec::new();
    let mut outcome = assembly.solve(&unknowns);
    if outcome.is_err() && !set_guesses.is_empty() {
        unknowns.extend(set_guesses.iter().map(|guess| guess.0));
        outcome = assembly.solve(&unknowns);
        let names = listed(set_guesses.iter().map(|guess| guess.1));
        let message =
            format!("the value set for {names} does not meet the constraints and targets, so it served as a guess");
        warnings.push(Diagnostic::warning(message));
    }
    if outcome.is_err() && !omitted.is_empty() {
        unknowns.extend(omitted);
        outcome = assembly.solve(&unknowns).or(outcome);
    }
    outcome?;
    assembly.finish()?;
    Ok(warnings)
}

impl Assembly<'_> {
    /// Leaves the model at the solution, or else at the best try.
    fn solve(&mut self, unknowns: &[Unknown]) -> Result<(), Vec<Diagnostic>> {
        let origin = vec![0.0; unknowns.len()];
        self.place(unknowns, &origin);
        let description = self.plant.description();
        if description.targets.is_empty() && description.constraints.is_empty() {
            return Ok(());
        }
        self.target_scales = self.measure_targets();
        if !unknowns.is_empty() {
            let mut equations = |values: &[f64]| {
                self.place(unknowns, values);
                self.residuals()
            };
            let values =
                nearest_solution(unknowns.len(), &mut equations, &|left| left.iter().all(|each| each.abs() <= MET));
            self.place(unknowns, &values);
        }
        let faults = self.position_faults(unknowns.is_empty());
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    /// Builds the start from the model, the setup and the unknowns.
    fn place(&mut self, unknowns: &[Unknown], values: &[f64]) {
        let (system, layout) = (self.plant.state.system().clone(), self.plant.state.layout());
        let (mut shift, mut is_omitted) = (vec![0.0; layout.rates], self.is_omitted.clone());
        for (&unknown, &value) in unknowns.iter().zip(values) {
            if let Unknown::Parameter(index, guess) = unknown {
                self.parameters.set(index, guess + value * if guess == 0.0 { 1.0 } else { guess.abs() });
            }
        }
        self.plant.set_mode(Mode::open(&system.description));
        let state = &mut self.plant.state;
        state.set_constants(self.parameters.constants(&system));
        place_as_written(state, self.setup);
        for (&unknown, &value) in unknowns.iter().zip(values) {
            match unknown {
                Unknown::Position(rate) => shift[rate] = value,
                Unknown::Rate(rate) => (state.rates_mut()[rate], is_omitted[rate]) = (value, false),
                Unknown::Parameter(..) => {}
            }
        }
        state.displace(&shift);
        branches::take_first(state);
        if self.start != Start::Project && !system.description.constraints.is_empty() {
            fill_omitted(self.plant, &is_omitted);
            branches::take_first(&mut self.plant.state);
        }
    }

    /// lhs − rhs of each target, with the forces that the start would have.
    fn targets(&mut self) -> Vec<f64> {
        let plant = &mut *self.plant;
        if plant.description().targets.is_empty() {
            return Vec::new();
        }
        plant.scales.start_from(&plant.state, None);
        if plant.has_contacts() && plant.observe_forces().is_ok() {
            plant.scales.observe_jump(&plant.state);
            let touching = touching(&plant.state, &plant.scales, plant.mode(), &[]);
            if let Some(selection) = plant.select_mode(&touching, &[]).ok().filter(|it| it.blocked.is_none()) {
                plant.set_mode(selection.mode);
            }
        }
        plant.complete();
        plant.state.evaluate(Kernel::Targets)
    }

    /// How much each target changes when every input and constant does, by its own size: a bound on its rounding.
    fn measure_targets(&mut self) -> Vec<f64> {
        let (mut slopes, state) = (self.targets(), &self.plant.state);
        let jitter = |all: &[f64]| Vec::from_iter((1..).zip(all).map(|(n, value)| value * (2.0 * scatter(n))));
        state.tangent_into(Kernel::Targets, &jitter(state.inputs()), &jitter(state.constants()), &mut slopes);
        slopes.iter().map(|slope| if slope.is_finite() { (1e-3 * slope.abs()).max(1.0) } else { 1.0 }).collect()
    }

    fn residuals(&mut self) -> Vec<f64> {
        let (rows, mode) = self.plant.dynamics.rows(&self.plant.state);
        let mut residuals: Vec<f64> =
            mode.positional().iter().map(|&row| rows.value(row) / row_scale(&rows, &self.plant.scales, row)).collect();
        let targets = self.targets();
        residuals.extend(targets.iter().zip(&self.target_scales).map(|(value, scale)| value / scale));
        residuals
    }

    fn position_faults(&mut self, is_all_held: bool) -> Vec<Diagnostic> {
        let targets = self.targets();
        let (description, rows) = (self.plant.state.description(), self.plant.dynamics.rows(&self.plant.state).0);
        let remedy = |what: &str| match is_all_held {
            true => format!("correct the start, or write {what} as `{{guess: …}}` to have it solved for"),
            false => {
                "no values near the guesses meet all the equations; check the lengths, or guess more of them".to_owned()
            }
        };
        let is_met = |miss: f64, scale: f64| miss.abs() <= MET * scale;
        let mut faults = Vec::new();
        for constraint in description.constraints.iter().filter(|constraint| constraint.holonomic) {
            if !constraint.rows.clone().all(|row| is_met(rows.value(row), row_scale(&rows, &self.plant.scales, row))) {
                let miss = norm(&constraint.rows.clone().map(|row| rows.value(row)).collect::<Vec<_>>());
                let message = format!("the start breaks the constraint `{}`{}", constraint.name, by(miss));
                faults.push(Diagnostic::error(message).at(&constraint.place).remedy(remedy("a coordinate")));
            }
        }
        for ((target, miss), &scale) in description.targets.iter().zip(targets).zip(&self.target_scales) {
            if !is_met(miss, scale) {
                let message = format!("the start misses the target `{}`{}", target.text, by(miss.abs()));
                faults.push(Diagnostic::error(message).at(&target.place).remedy(remedy("a coordinate or a parameter")));
            }
        }
        faults
    }

    /// Checks the rates, and removes what error is left.
    fn finish(&mut self) -> Result<(), Vec<Diagnostic>> {
        let plant = &mut *self.plant;
        plant.set_mode(Mode::open(plant.description()));
        if self.start == Start::Project && !plant.dynamics.is_free(&plant.state) {
            jump_onto_constraints(plant).map_err(|error| vec![error])?;
        }
        let remedy = match self.start {
            Start::Project => "the constraints ask for rates that conflict; remove one of them",
            _ => "leave out a `rate`, so that it follows from the others, or ask for `start: project`",
        };
        let rows = plant.dynamics.rows(&plant.state).0;
        let faults: Vec<Diagnostic> = (plant.state.description().constraints.iter())
            .filter_map(|constraint| {
                let miss = norm(&Vec::from_iter(constraint.rows.clone().map(|row| rows.speed(row))));
                let scale = constraint.rows.clone().map(|row| rows.speed_terms(row)).fold(1.0, f64::max);
                let message = || format!("the starting rates break the constraint `{}`{}", constraint.name, by(miss));
                (miss > MET * scale || miss.is_nan())
                    .then(|| Diagnostic::error(message()).at(&constraint.place).remedy(remedy))
            })
            .collect();
        if !faults.is_empty() {
            return Err(faults);
        }
        plant.project().map(|_| ()).map_err(|error| vec![error])
    }
}

/// Sets the time, positions, rates and states as the model writes them and the caller sets them.
pub(crate) fn place_as_written(state: &mut State, setup: &Setup) {
    let (description, value) = (state.description(), |&slot: &usize| state.constants()[slot]);
    let mut written: Vec<f64> =
        description.coordinates.iter().flat_map(|each| each.initial.iter().map(value)).collect();
    for coordinate in &description.coordinates {
        let rates = coordinate.rate.as_ref();
        written.extend((0..rate_count(coordinate)).map(|index| rates.map_or(0.0, |slots| value(&slots[index]))));
    }
    written.extend(description.states.iter().map(|state| value(&state.initial)).chain([0.0]));
    state.move_to(0.0, &written);
    setup.inputs.iter().for_each(|&(input, value)| state.inputs_mut()[input] = value);
}

/// The size of a row's terms.
fn row_scale(rows: &Rows, scales: &Scales, row: usize) -> f64 {
    (1e-3 * rows.spread(row, scales.sizes().magnitudes())).max(1.0)
}

/// As in a plastic impact. Where that has no solution, the rates stay, and so break a constraint.
fn jump_onto_constraints(plant: &mut Plant) -> Result<(), Diagnostic> {
    if plant.description().quadratic {
        return plant.project().map(|_| ());
    }
    let (before, momentum) = (plant.state.clone(), plant.state.evaluate(Kernel::Momentum));
    if !match_momentum(&mut plant.workspace, &mut plant.state, &plant.scales, &momentum) {
        plant.state = before;
    }
    Ok(())
}

fn by(miss: f64) -> String {
    if miss.is_finite() { format!(" by {}", number(miss)) } else { ", which has no value there".to_owned() }
}
