//! The derivative of an impact.
//!
//! A plastic impact that ends with all stuck, and an impact of one smooth contact, solve a linear system, whatever
//! their law. With s the speeds of the rows that take part, and P their impulses:
//!
//! ```text
//! M·Δv = Gᵀ·P,    G·Δv = −(1 + e)·s
//! ```
//!
//! That is differentiated exactly. Any other impact is differenced.

use dalembert_system::Kernel;

use super::direction::{Direction, NUDGE, central};
use crate::constraint::Solution;
use crate::equations::{RowBuffer, Terms};
use crate::impact::{Impact, resolve};
use crate::linear::{add_scaled, largest};
use crate::plant::Plant;
use crate::state::State;

/// The linear system stands for an impact if it gives the jump to this share.
const SAME_JUMP: f64 = 1e-9;

/// A nudge changes the rates by no more than this share of their jump.
const OF_JUMP: f64 = 1e-3;

/// An impact has a kink if its slopes to the two sides differ by this share.
const KINK: f64 = 1e-2;

/// The contacts that were touching and arriving, and what came of it.
pub(super) type Strike<'a> = ([&'a [usize]; 2], &'a Impact);

/// Takes the directions through an impact, from the state at which the plant stands. Gives those that meet a kink.
pub(super) fn pass(plant: &mut Plant, sizes: &[f64], directions: &mut [Direction], strike: Strike) -> Vec<usize> {
    let (range, mut kinked) = (plant.state.layout().rate_range(), Vec::new());
    let mut exact = linear_rows(&plant.state, strike.1).and_then(|rows| solved(plant, directions, &rows, strike.1));
    for (index, direction) in directions.iter_mut().enumerate() {
        let found = exact.as_mut().and_then(|all| all[index].take());
        let (mut slopes, is_kinked) =
            found.map_or_else(|| differenced(plant, sizes, direction, strike), |it| (it, false));
        direction.add_resizing(plant, &mut slopes, |plant| jump(plant, strike));
        if is_kinked || !slopes.iter().all(|slope| slope.is_finite()) {
            kinked.push(index);
            slopes.iter_mut().filter(|slope| !slope.is_finite()).for_each(|slope| *slope = 0.0);
        }
        add_scaled(&mut direction.inputs[range.clone()], 1.0, &slopes);
    }
    kinked
}

/// Δv, from the state at which the plant stands.
fn jump(plant: &mut Plant, ([touching, arriving], _): Strike) -> Vec<f64> {
    let rates = plant.state.rates();
    match resolve(&mut plant.workspace, &plant.state, &plant.scales, touching, [arriving, &[]]) {
        Ok(impact) if impact.impulses.is_empty() => vec![0.0; rates.len()],
        Ok(impact) => impact.rates.iter().zip(rates).map(|(after, before)| after - before).collect(),
        Err(_) => vec![f64::NAN; rates.len()],
    }
}

/// The derivative of Δv with the shapes as they are, and whether it has a kink.
fn differenced(plant: &mut Plant, sizes: &[f64], direction: &Direction, strike: Strike) -> (Vec<f64>, bool) {
    let (range, middle) = (plant.state.layout().rate_range(), jump(plant, strike));
    let share =
        |rates: &[f64]| rates.iter().zip(&sizes[range.clone()]).map(|(it, size)| (it / size).abs()).fold(0.0, f64::max);
    let length = direction.length(&plant.state, sizes);
    if length == 0.0 {
        return (vec![0.0; middle.len()], false);
    }
    let distance = (NUDGE / length).min(OF_JUMP * share(&middle) / share(&direction.inputs[range.clone()]));
    let sides = [distance, -distance].map(|way| direction.at(plant, way, |plant| jump(plant, strike)));
    let bend = Vec::from_iter((0..middle.len()).map(|at| (sides[0][at] + sides[1][at] - 2.0 * middle[at]) / distance));
    let slopes = central(sides, distance);
    let is_kinked = share(&bend) > KINK * share(&slopes).max(KINK * length);
    (slopes, is_kinked)
}

/// The rows of the linear system that an impact may have solved, ascending, each with the slot of its restitution.
fn linear_rows(state: &State, impact: &Impact) -> Option<Vec<(usize, Option<usize>)>> {
    let (description, struck) = (state.description(), || impact.impulses.iter().map(|impulse| impulse.contact));
    let is_plastic = struck().all(|contact| state.restitution(contact) == 0.0);
    let is_smooth = struck().count() == 1 && struck().all(|contact| state.friction_of(contact).is_none());
    (description.quadratic && (is_plastic || is_smooth)).then_some(())?;
    let mut rows = Vec::from_iter(state.topology().constraint_rows().iter().map(|&row| (row, None)));
    for contact in struck() {
        rows.push((description.contacts[contact].row, Some(description.contacts[contact].restitution)));
        let frictions = state.friction_of(contact).map(|(friction, _)| description.frictions[friction].rows.clone());
        rows.extend(frictions.into_iter().flatten().map(|row| (row, None)));
    }
    rows.sort_unstable();
    rows.dedup();
    Some(rows)
}

/// The derivative of Δv along each direction, if the linear system gives the impact. A direction has none if it would
/// make a plastic impact with friction, or of several contacts, bounce.
fn solved(
    plant: &mut Plant,
    directions: &[Direction],
    listed: &[(usize, Option<usize>)],
    impact: &Impact,
) -> Option<Vec<Option<Vec<f64>>>> {
    let (state, wanted) = (&plant.state, Vec::from_iter(listed.iter().map(|it| it.0)));
    let of_row = |constants: &[f64], row: usize| {
        wanted.binary_search(&row).ok().and_then(|at| listed[at].1).map_or(0.0, |slot| constants[slot])
    };
    let factored = plant.workspace.factor(state, &plant.scales, &wanted).ok()?;
    let (rows, mut solution) = (factored.equations.rows, Solution::default());
    let rebound = |row: usize| 1.0 + of_row(state.constants(), row);
    let jump = factored.solve(None, |row| -rebound(row) * rows.speed(row), &mut solution).to_vec();
    let miss = Vec::from_iter((0..jump.len()).map(|at| state.rates()[at] + jump[at] - impact.rates[at]));
    (largest(&miss) <= SAME_JUMP * largest(&jump) + 16.0 * f64::EPSILON * largest(state.rates())).then_some(())?;
    let (jacobian, forces) = (factored.jacobian(), solution.forces.clone());
    let is_lone = wanted.len() == state.topology().constraint_rows().len() + 1;

    let (mut buffer, mut terms) = (RowBuffer::new(state.description()), vec![0.0; state.topology().term_count()]);
    let slopes = directions.iter().map(|Direction { inputs, constants, .. }| {
        (is_lone || wanted.iter().all(|&row| of_row(constants, row) == 0.0)).then_some(())?;
        state.tangent_into(Kernel::Terms, inputs, constants, &mut terms);
        let (varied, mut load) = (buffer.along(state, &wanted, inputs, constants), vec![0.0; jump.len()]);
        for (&(i, j), change) in state.description().mass_entries.iter().zip(Terms::new(state, &terms).mass_entries()) {
            load[i] -= change * jump[j];
            load[j] -= if i == j { 0.0 } else { change * jump[i] };
        }
        for ((&row, weight), force) in jacobian.rows().iter().zip(jacobian.weights()).zip(&forces) {
            varied.push(row, force * weight, &mut load);
        }
        let target = |row: usize| {
            let speed = varied.speed(row) + rows.along(row, &inputs[state.layout().rate_range()]);
            -varied.along(row, &jump) - rebound(row) * speed - of_row(constants, row) * rows.speed(row)
        };
        Some(factored.solve(Some(&load), target, &mut solution).to_vec())
    });
    Some(slopes.collect())
}
