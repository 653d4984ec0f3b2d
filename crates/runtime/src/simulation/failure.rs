//! Works out why a run cannot go on, in the model's own names.

use dalembert_ode::StepError;
use dalembert_system::{Bound, Constraint, Diagnostic};

use super::poles::blame_pole;
use crate::events::{Cause, Lost, Scanner};
use crate::hybrid::{Automaton, check_equations, variable};
use crate::linear::add_scaled;
use crate::phrases::{UNDEFINED, at_time, listed};
use crate::plant::Plant;

/// What comes within this share of the time, or of the run, is too near for any step to reach.
const MOMENT: f64 = 1e-10;

/// A variable that has grown to this many times its start, or its unit, has blown up.
const BLOWN_UP: f64 = 1e6;

/// Constraints that projection leaves this many times further off than a typed start may be are in conflict.
const CONFLICT: f64 = 10.0;

/// No step could be taken from here. If that is because the mode ends, returns how.
pub(super) fn why_no_step(
    automaton: &mut Automaton,
    scanner: &Scanner,
    error: StepError,
    duration: f64,
) -> Result<Vec<Cause>, Diagnostic> {
    let plant = &mut automaton.plant;
    let t = plant.state.time();
    let moment = MOMENT * t.abs().max(plant.scales.sizes().contact_time().min(duration) / 10.0);
    if error == StepError::NotFinite {
        check_equations(plant).map_err(|error| at_time(t, error))?;
    }
    let causes = scanner.imminent(plant, moment);
    if !causes.is_empty() {
        return Ok(causes);
    } else if plant.mode().sliding().any(|(friction, _)| plant.state.bound(friction) != Bound::Given) {
        // Sliding friction can make the normal force grow without bound.
        automaton.end_jam();
        return Ok(vec![Cause::Force]);
    }

    if let Some(error) = blame_pole(automaton) {
        return Err(error);
    }
    let plant = &mut automaton.plant;

    // Look a moment ahead: either the equations have no value there, or the motion runs away.
    let (here, change) = (plant.state.integrated().to_vec(), derivative(plant));
    add_scaled(plant.state.integrated_mut(), moment, &change);
    plant.state.set_time(t + moment);
    let beyond = check_equations(plant);
    plant.state.move_to(t, &here);
    let (index, has_blown_up) = (fastest(plant), has_blown_up(plant));
    let under = (!plant.state.topology().constraint_rows().is_empty()).then(|| strained_constraints(plant));
    let (name, place) = variable(plant.description(), index);
    let runaway = match under {
        _ if has_blown_up => Diagnostic::error(format!("the motion of `{name}` grows without bound")).remedy(
            "the model blows up; check the signs of its forces, and look for a potential energy with no \
             lower bound",
        ),
        None => Diagnostic::error(format!("the motion of `{name}` changes too fast for any step to follow"))
            .remedy("a force or the mass matrix is singular here; look for a division by a value near zero"),
        Some(names) => Diagnostic::error(format!(
            "the motion of `{name}` changes too fast for any step to follow, under {names}"
        ))
        .remedy(
            "the mechanism locks or a force is singular here; check that the links can reach as far as they are driven",
        ),
    };
    Err(at_time(t, beyond.err().filter(|_| !has_blown_up).unwrap_or(runaway.at(place))))
}

fn derivative(plant: &mut Plant) -> Vec<f64> {
    let mut change = vec![0.0; plant.state.integrated().len()];
    plant.write_derivative(&mut change);
    change
}

/// The rate or state that changes fastest for its size, by its index among the integrated variables.
pub(super) fn fastest(plant: &mut Plant) -> usize {
    let (change, mut sizes) = (derivative(plant), Vec::new());
    plant.scales.sizes().write_by_input(&plant.state, &mut sizes);
    let haste = |&index: &usize| Some(change[index].abs() / sizes[index + 1]).filter(|it| !it.is_nan()).unwrap_or(0.0);
    (plant.state.layout().positions..change.len() - 1).max_by(|a, b| haste(a).total_cmp(&haste(b))).unwrap_or(0)
}

fn has_blown_up(plant: &Plant) -> bool {
    let (state, sizes) = (&plant.state, plant.scales.sizes());
    let grown = sizes.positions().iter().zip(sizes.units()).map(|(position, unit)| position / unit);
    let starts =
        state.description().states.iter().map(|it| Some(state.constants()[it.initial].abs()).filter(|&it| it > 0.0));
    let states = starts.enumerate().map(|(index, start)| sizes.state(state, index) / start.unwrap_or(1.0));
    grown.chain(states).any(|growth| growth > BLOWN_UP)
}

/// The names of the constraints that carry much of the load.
fn strained_constraints(plant: &mut Plant) -> String {
    let Ok(motion) = plant.dynamics.solve(&plant.state, &plant.scales) else { return "its constraints".to_owned() };
    let load = |row: usize| {
        motion.forces()[row].abs() * motion.factored.equations.rows.spread(row, plant.scales.sizes().units())
    };
    let heaviest = plant.state.topology().constraint_rows().iter().map(|&row| load(row)).fold(0.0, f64::max);
    let strained = plant
        .state
        .description()
        .constraints
        .iter()
        .filter(|each| each.rows.clone().any(|row| load(row) >= 1e-3 * heaviest));
    listed(strained.map(|constraint| constraint.name.as_str()))
}

/// Fails if projection has left a constraint unmet, since the constraints have come into conflict.
pub(super) fn check_constraints_agree(plant: &mut Plant) -> Result<(), Diagnostic> {
    let (rows, description) = (plant.dynamics.rows(&plant.state).0, plant.state.description());
    let is_unmet = |constraint: &&Constraint| {
        let allowed = |part: usize| {
            constraint.rows.clone().map(|row| plant.scales.allowance(&rows, row)[part]).fold(0.0, f64::max)
        };
        constraint.rows.clone().any(|row| {
            rows.value(row).abs() > CONFLICT * allowed(0) || rows.speed(row).abs() > 100.0 * CONFLICT * allowed(1)
        })
    };
    let unmet: Vec<&Constraint> = description.constraints.iter().filter(is_unmet).collect();
    let Some(first) = unmet.first() else { return Ok(()) };
    // The rows that an unmet one is redundant with share its rates.
    let rates = |constraint: &Constraint| description.rows[constraint.rows.clone()].iter().flat_map(|row| &row.rates);
    let mut is_involved = vec![false; description.layout.rates];
    unmet.iter().flat_map(|each| rates(each)).for_each(|&rate| is_involved[rate] = true);
    let shares_rates = |other: &&Constraint| other.name == first.name || rates(other).any(|&rate| is_involved[rate]);
    let names = listed(description.constraints.iter().filter(shares_rates).map(|each| each.name.as_str()));
    let error =
        Diagnostic::error(format!("no motion satisfies {names}: `{}` can no longer hold", first.name)).at(&first.place);
    Err(at_time(
        plant.state.time(),
        error.remedy("the constraints conflict, or the mechanism is driven beyond its reach"),
    ))
}

pub(super) fn guard_is_lost(plant: &Plant, lost: &Lost) -> Diagnostic {
    let (time, cause, has_value, past_limit) = match *lost {
        Lost::Guard { time, cause, has_value, past_limit } => (time, cause, has_value, past_limit),
        Lost::Shapes { time, ref error } => return at_time(time, Diagnostic::clone(error)),
    };
    let description = plant.description();
    let (fault, remedy) = match has_value {
        true => ("changes too fast to be followed", "look for a size or a frequency that is far too large"),
        false => ("has no value", UNDEFINED),
    };
    let error = match (past_limit.map(|limit| &description.limits[limit]), cause.subject(description)) {
        (Some(limit), _) => Diagnostic::error(&limit.message).at(&limit.place).remedy(&limit.remedy),
        (None, Some((name, place))) => {
            Diagnostic::error(format!("the condition of `{name}` {fault}")).at(place).remedy(remedy)
        }
        (None, None) => Diagnostic::error(format!("a contact force {fault}")).remedy(remedy),
    };
    at_time(time, error)
}
