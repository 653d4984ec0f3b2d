//! Jumps in the state or the constants, made by the caller or by an event, and the checks that they must pass.

use std::sync::Arc;

use dalembert_system::{Description, Diagnostic, Kernel, Place};

use super::Journal;
use super::contacts::{Entered, entered, release_far};
use super::engagement::engage_placed;
use crate::phrases::{UNDEFINED, coordinate_of_rate, number};
use crate::plant::Plant;
use crate::state::{State, branches};

/// Makes a jump, and returns the energy that it adds, which is booked as work. `culprit` starts the sentence of an error.
pub(super) fn reset(
    plant: &mut Plant,
    journal: &mut Journal,
    culprit: &dyn Fn() -> String,
    change: impl FnOnce(&mut State),
) -> Result<f64, Diagnostic> {
    let system = plant.state.system().clone();
    let (before, energy) = (plant.state.guards().to_vec(), plant.state.hamiltonian());
    let world = plant.state.world().map(Arc::as_ptr);
    change(&mut plant.state);
    plant.state.normalise();
    plant.remember();
    let flipped = branches::follow_jumps(&mut plant.state, &before, |guard| plant.scales.guards().rounding(guard));

    let rows = plant.workspace.evaluator.rows_at(&plant.state, plant.state.topology().constraint_rows());
    for constraint in &system.description.constraints {
        if let Some((what, miss)) = plant.scales.miss(&rows, constraint) {
            let message =
                format!("{} breaks the constraint `{}`, by {} in {what}", culprit(), constraint.name, number(miss));
            let remedy = "set every coordinate and rate that the constraint ties together";
            return Err(Diagnostic::error(message).at(&constraint.place).remedy(remedy));
        }
    }
    plant.state.check_shapes().map_err(|mut errors| errors.swap_remove(0))?;
    let poses = &before[plant.state.topology().gaps().first_pose()..];
    let have_shapes_moved =
        plant.state.world().map(Arc::as_ptr) != world || plant.state.evaluate(Kernel::Poses) != poses;
    if plant.has_contacts() && (have_shapes_moved || !system.description.contacts.is_empty()) {
        let engaged =
            if have_shapes_moved || plant.state.activity().can_change() { engage_placed(plant) } else { Ok(()) };
        if let Some(Entered { name, place, is_cable, depth, .. }) = entered(plant).first() {
            let verb = if *is_cable { "stretches the cable" } else { "enters the contact" };
            let message = format!("{} {verb} `{name}`, by {}", culprit(), number(*depth));
            return Err(Diagnostic::error(message).at(place).remedy("set values at which its gap is 0 or more"));
        }
        engaged?;
        release_far(plant);
    }
    let added = plant.state.hamiltonian() - energy;
    if !added.is_finite() {
        let message = format!("{} leaves the energy with no finite value", culprit());
        return Err(Diagnostic::error(message).remedy("set values at which the model's expressions are defined"));
    }
    plant.state.book_work(added);
    plant.scales.observe_jump(&plant.state);
    journal.switches(&plant.state, &flipped, 0.0);
    Ok(added)
}

/// An error for each contact that a start lies inside.
pub(super) fn inside_contacts(plant: &mut Plant) -> Vec<Diagnostic> {
    let explain = |Entered { name, place, is_cable, depth, .. }| {
        let depth = number(depth);
        let (message, remedy) = match is_cable {
            true => (
                format!("the start stretches the inextensible cable `{name}` by {depth}"),
                "give it a longer `length`, or a `stiffness`",
            ),
            false => (
                format!("the start lies inside the contact `{name}`, by {depth}"),
                "move the start to where the gap is 0 or more",
            ),
        };
        Diagnostic::error(message).at(&place).remedy(remedy)
    };
    entered(plant).into_iter().map(explain).collect()
}

/// Fails unless the mass matrix is regular here, and every rate of change and energy is finite.
pub(crate) fn check_equations(plant: &mut Plant) -> Result<(), Diagnostic> {
    let terms = plant.state.evaluate(Kernel::Terms);
    if !terms.is_empty() {
        plant
            .workspace
            .evaluator
            .at(&plant.state, plant.state.topology().constraint_rows())
            .map_err(|it| it.explain(&plant.state))?;
    }
    let mut change = vec![0.0; plant.state.integrated().len()];
    plant.write_derivative(&mut change);
    // The solve spreads one bad term over all the accelerations, so the terms themselves name it better.
    let is_bad = |value: &f64| !value.is_finite();
    let bad =
        plant.state.integrated().iter().position(is_bad).or_else(|| terms.iter().take(change.len()).position(is_bad));
    if let Some(index) = bad.or_else(|| change.iter().position(is_bad)) {
        let (name, place) = variable(plant.description(), index);
        let error = Diagnostic::error(format!("the equation of `{name}` has no finite value")).at(place);
        return Err(match terms.is_empty() {
            true => error.remedy(format!("check that it moves a mass or an inertia; or {UNDEFINED}")),
            false => error.remedy(UNDEFINED),
        });
    }
    match plant.state.energies().iter().any(is_bad) {
        true => Err(Diagnostic::error("the energy has no finite value").remedy(UNDEFINED)),
        false => Ok(()),
    }
}

/// The name and place of an integrated variable, by its index among those.
pub(crate) fn variable(description: &Description, index: usize) -> (&str, &Place) {
    let layout = description.layout;
    let mut positions = description.coordinates.iter().flat_map(|each| each.initial.iter().map(move |_| each));
    let coordinate = match index.checked_sub(layout.positions) {
        None => positions.nth(index).unwrap_or(&description.coordinates[0]),
        Some(rate) if rate < layout.rates => coordinate_of_rate(description, rate),
        Some(beyond) => {
            let work = ("energy.work", &description.columns[0].place);
            return description.states.get(beyond - layout.rates).map_or(work, |state| (&state.name, &state.place));
        }
    };
    (&coordinate.name, &coordinate.place)
}
