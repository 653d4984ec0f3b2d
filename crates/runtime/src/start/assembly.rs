//! Solves for the guessed coordinates and parameters, and checks that the start can be met.

use std::collections::BTreeSet;

use dalembert_system::{Closure, Diagnostic, Kernel, Start};

use super::continuation::{Followed, follow};
use super::nearest::{Problem, nearest_solution};
use super::targets::Targets;
use super::trial::{AS_TYPED, Trial, Unknown};
use super::{Parameters, Setup};
use crate::equations::RowBuffer;
use crate::linear::{largest, norm, scatter};
use crate::phrases::{listed, number, readable};
use crate::plant::Plant;
use crate::scaling::{Units, distance_felt};
use crate::state::{Mode, State};

/// The rates in a constraint count as no slower than this share of the fastest, whose rounding may reach them.
const BESIDE_FASTEST: f64 = 1e-6;

/// Sets the inputs and the guessed parameters to the start. Returns what judges the targets, and any warnings.
pub(crate) fn assemble(
    plant: &mut Plant,
    parameters: &mut Parameters,
    setup: &Setup,
) -> Result<(Targets, Vec<Diagnostic>), Vec<Diagnostic>> {
    let (system, layout) = (plant.state.system().clone(), plant.state.layout());
    let description = &system.description;
    plant.state.check_shapes()?;
    if description.targets.is_empty() && description.constraints.is_empty() {
        return Ok((Targets::new(0, Vec::new()), Vec::new()));
    }
    let is_set = |input: usize| setup.inputs.iter().any(|&(index, _)| index == input);

    // A guess that the caller has set is held if it can be, and else is the new guess.
    let (mut guessed, mut set_guesses, mut is_omitted) = (Vec::new(), Vec::new(), Vec::new());
    for (coordinate, seat) in description.coordinates.iter().zip(plant.state.topology().seats()) {
        for rate in seat.rates() {
            is_omitted.push(coordinate.rate.is_none() && !is_set(layout.rate_range().start + rate));
            if coordinate.guessed {
                let list = if is_set(seat.position) { &mut set_guesses } else { &mut guessed };
                list.push((Unknown::Position(rate), coordinate.name.as_str()));
            }
        }
    }
    for (index, parameter) in description.parameters.iter().enumerate().filter(|(_, parameter)| parameter.guessed) {
        let list = if parameters.given().any(|given| given.0 == index) { &mut set_guesses } else { &mut guessed };
        list.push((Unknown::Parameter(index, plant.state.constants()[index]), &parameter.name));
    }

    let rows = plant.mode().positional().to_vec();
    let needed = |is_angle: &[bool]| vec![distance_to_meet(&plant.state, &rows, is_angle); layout.rates];
    let units = Units::new(&plant.state, plant.scales.sizes(), None, needed).lengths;
    let targets = Targets::new(description.targets.len(), units.clone());
    let (start, rates) =
        (setup.start.unwrap_or(description.settings.start), rates_for_targets(&plant.state, &is_omitted));
    let (written, unknowns, guesses) = (plant.state.clone(), Vec::new(), Vec::new());
    let mut trial = Trial { plant, parameters, setup, start, targets, is_omitted, units, rows, unknowns, guesses };

    let mut unknowns: Vec<Unknown> = guessed.iter().map(|guess| guess.0).collect();
    let mut outcome = attempt(&mut trial, &written, &unknowns, &rates);
    let mut warnings = Vec::new();
    if outcome.is_err() && !set_guesses.is_empty() {
        unknowns.extend(set_guesses.iter().map(|guess| guess.0));
        outcome = attempt(&mut trial, &written, &unknowns, &rates);
        let names = listed(set_guesses.iter().map(|guess| guess.1));
        let message =
            format!("the value set for {names} does not meet the constraints and targets, so it served as a guess");
        warnings.push(Diagnostic::warning(message));
    }
    warnings.extend(outcome?);
    finish(&mut trial)?;
    Ok((trial.targets, warnings))
}

/// How far the coordinates that are no angles must move to matter to these rows. It is 0 where none is guessed, since
/// a start that is merely wrong says nothing of the model's size.
fn distance_to_meet(state: &State, rows: &[usize], is_angle: &[bool]) -> f64 {
    let mut buffer = RowBuffer::new(state.description());
    let mut values = |distance: f64| {
        let shift =
            is_angle.iter().zip(1..).map(|(&is_angle, n)| if is_angle { 0.0 } else { distance * (1.0 + scatter(n)) });
        let mut moved = state.clone();
        moved.displace(&Vec::from_iter(shift));
        let values = buffer.at(&moved, rows);
        Vec::from_iter(rows.iter().map(|&row| values.value(row)))
    };
    let (misses, mut seats) = (values(0.0), state.topology().seats().iter().zip(&state.description().coordinates));
    let is_felt = |distance: f64| {
        values(distance).iter().zip(&misses).any(|(now, miss)| now.is_nan() || (now - miss).abs() >= largest(&misses))
    };
    let is_guessed = seats.any(|(seat, coordinate)| coordinate.guessed && !is_angle[seat.rate]);
    is_guessed.then(|| distance_felt(is_felt)).flatten().unwrap_or(0.0)
}

/// The sets of omitted rates to try if the guesses alone miss the targets: those that the targets name, then all.
fn rates_for_targets(state: &State, is_omitted: &[bool]) -> Vec<Vec<Unknown>> {
    let (count, first) = (state.description().targets.len(), state.layout().rate_range().start);
    let mut is_named = vec![false; state.inputs().len()];
    if count > 0 {
        state.system().dependence(Kernel::Targets).inputs_of(0..count).for_each(|input| is_named[input] = true);
    }
    let omitted = || (0..is_omitted.len()).filter(|&rate| is_omitted[rate] && count > 0);
    let named = omitted().filter(|&rate| is_named[first + rate]);
    let mut sets: Vec<Vec<Unknown>> = vec![named.map(Unknown::Rate).collect(), omitted().map(Unknown::Rate).collect()];
    sets.retain(|set| !set.is_empty());
    sets.dedup();
    sets
}

/// Solves from the guesses, which for joints are where the way from the design pose leads. May give a warning.
fn attempt(
    trial: &mut Trial,
    written: &State,
    unknowns: &[Unknown],
    rates: &[Vec<Unknown>],
) -> Result<Option<Diagnostic>, Vec<Diagnostic>> {
    let (description, mut is_free) = (written.description(), vec![false; trial.units.len()]);
    unknowns.iter().filter_map(|unknown| unknown.rate()).for_each(|rate| is_free[rate] = true);
    let (first_loop, mut warning) = (description.constraints.iter().find(|it| it.closure.is_some()), None);
    trial.guesses.clear();
    if let Some(Followed { state, is_cut_short, ignored }) = follow(written, &trial.units, &is_free) {
        // Such a guess is there to choose another branch, so the other coordinates first come to meet it.
        let others = without(unknowns, ignored.iter().flat_map(|seat| seat.rates()));
        trial.guess_from(&state, &others);
        if !ignored.is_empty() {
            _ = solve(trial, &others);
            trial.guess_from(&trial.plant.state.clone(), &others);
        }
        warning = first_loop.filter(|_| is_cut_short).map(|_| {
            let message = "the mechanism cannot move from its design pose to its start, so it may be on another branch";
            Diagnostic::warning(message)
                .remedy("place the joints nearer to the starting pose, or choose the branch with a `guess` for a joint")
        });
    }
    match solve_with_rates(trial, unknowns, rates) {
        Ok(()) => Ok(warning),
        Err(faults) if first_loop.is_some() => Err(faults_as_driven(trial, unknowns).unwrap_or(faults)),
        Err(faults) => Err(faults),
    }
}

fn without(unknowns: &[Unknown], rates: impl Iterator<Item = usize>) -> Vec<Unknown> {
    let rates: BTreeSet<usize> = rates.collect();
    unknowns.iter().copied().filter(|unknown| unknown.rate().is_none_or(|rate| !rates.contains(&rate))).collect()
}

/// The best try shares a miss between a loop and its drives. With each drive met, the loop shows all of it.
fn faults_as_driven(trial: &mut Trial, unknowns: &[Unknown]) -> Option<Vec<Diagnostic>> {
    let (mut state, mut drives) = (trial.plant.state.clone(), Vec::new());
    let (mut buffer, mut shift) = (RowBuffer::new(state.description()), vec![0.0; trial.units.len()]);
    let rows = buffer.at(&state, &trial.rows);
    for constraint in state.description().constraints.iter().filter(|it| it.holonomic && it.closure.is_none()) {
        let row = constraint.rows.start;
        if let [(rate, slope)] = Vec::from_iter(constraint.rows.clone().flat_map(|row| rows.gradient(row)))[..]
            && slope.abs() == 1.0
        {
            shift[rate] = -rows.value(row) / slope;
            drives.push(rate);
        }
    }
    state.displace(&shift);
    trial.guess_from(&state, unknowns);
    solve(trial, &without(unknowns, drives.into_iter())).err()?;

    // The search stalls at the edge of the loop's reach, perhaps before the cut joint has turned as far as it may.
    trial.guess_from(&trial.plant.state.clone(), unknowns);
    let description = state.description();
    let others = description.constraints.iter().flat_map(|constraint| {
        &description.rows
            [constraint.rows.start..constraint.rows.end - constraint.closure.as_ref().map_or(0, |it| it.turns)]
    });
    solve(trial, &without(unknowns, others.flat_map(|row| row.rates.iter().copied()))).err()
}

fn solve_with_rates(trial: &mut Trial, guesses: &[Unknown], rates: &[Vec<Unknown>]) -> Result<(), Vec<Diagnostic>> {
    solve(trial, guesses).or_else(|faults| {
        if rates.iter().any(|set| solve(trial, &[guesses, set].concat()).is_ok()) { Ok(()) } else { Err(faults) }
    })
}

/// Leaves the model at the solution, if there is one.
fn solve(trial: &mut Trial, unknowns: &[Unknown]) -> Result<(), Vec<Diagnostic>> {
    trial.free(unknowns);
    let x = nearest_solution(unknowns.len(), trial);
    let (misses, allowances) = (trial.residuals(&x), trial.allowances(&x));
    let is_met = |index: usize| misses[index].abs() <= allowances[index];
    let remedy = |what: &str| match unknowns.is_empty() {
        true => format!("correct the start, or write {what} as `{{guess: …}}` to have it solved for"),
        false => "no values near the guesses meet all the equations; check the lengths, or make more of the \
             values guesses"
            .to_owned(),
    };
    let (description, mut faults) = (trial.plant.description(), Vec::new());
    for constraint in description.constraints.iter().filter(|constraint| constraint.holonomic) {
        let first = trial.rows.partition_point(|&row| row < constraint.rows.start);
        let own = first..first + constraint.rows.len();
        if own.clone().all(is_met) {
            continue;
        } else if let Some(closure) = &constraint.closure {
            faults.push(open_loop(closure, &misses[own], trial.plant.state.constants()).at(&constraint.place));
        } else {
            let message = format!("the start breaks the constraint `{}`{}", constraint.name, by(norm(&misses[own])));
            faults.push(Diagnostic::error(message).at(&constraint.place).remedy(remedy("a coordinate")));
        }
    }
    for (target, index) in description.targets.iter().zip(trial.rows.len()..).filter(|it| !is_met(it.1)) {
        let message = format!("the start misses the target `{}`{}", target.text, by(misses[index].abs()));
        faults.push(Diagnostic::error(message).at(&target.place).remedy(remedy("a coordinate or a parameter")));
    }
    trial.place(&x);
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

fn open_loop(Closure { joint, turns, lever }: &Closure, misses: &[f64], constants: &[f64]) -> Diagnostic {
    let (distance, turn) = misses.split_at(misses.len() - turns);
    // The lesser of the two may be nothing but what the search has left.
    let shown = |part: &[f64]| Some(norm(part)).filter(|&size| size > 1e-4 * norm(misses)).unwrap_or(0.0);
    let (metres, degrees) = (readable(shown(distance), 4), readable((shown(turn) / constants[*lever]).to_degrees(), 4));
    let extent = match turns {
        _ if !norm(misses).is_finite() => "its equations have no value at the start".to_owned(),
        0 => format!("it stays open by {metres} m"),
        _ => format!("it stays open by {metres} m and {degrees} degrees"),
    };
    Diagnostic::error(format!("the loop through the joint `{joint}` cannot close: {extent}"))
        .remedy("check the points and axes of the loop's joints, and that each start and `motion` is within its reach")
}

/// Checks the rates, and removes what error is left.
fn finish(trial: &mut Trial) -> Result<(), Vec<Diagnostic>> {
    let (sizes, plant) = (trial.row_sizes(), &mut *trial.plant);
    plant.set_mode(Mode::open(plant.description()));
    let remedy = if trial.start == Start::Project {
        plant.observe_forces().map_err(|error| vec![error])?;
        "the constraints ask for rates that conflict; remove one of them"
    } else {
        "leave out a `rate`, so that it follows from the others, or ask for `start: project`"
    };
    let (rows, mut faults) = (plant.dynamics.rows(&plant.state).0, Vec::new());
    // A rate that ought to be 0 keeps the rounding of the others, and so does a drive at the end of its stroke.
    let paces = plant.state.rates().iter().zip(&trial.units).map(|(rate, unit)| (rate / unit).abs());
    let fastest = paces.fold(0.0, f64::max);
    for constraint in &plant.state.description().constraints {
        let miss = norm(&Vec::from_iter(constraint.rows.clone().map(|row| rows.speed(row))));
        let terms = |row: usize| {
            let own = rows.gradient(row).map(|(rate, _)| (plant.state.rates()[rate] / trial.units[rate]).abs());
            let pace = own.fold(BESIDE_FASTEST * fastest, f64::max);
            rows.speed_terms(row).max(sizes[row] * pace).max((sizes[row] * rows.bias(row).abs()).sqrt())
        };
        if miss.is_nan() || miss > AS_TYPED * constraint.rows.clone().map(terms).fold(0.0, f64::max) {
            let message = format!("the starting rates break the constraint `{}`{}", constraint.name, by(miss));
            faults.push(Diagnostic::error(message).at(&constraint.place).remedy(remedy));
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    plant.project().map(|_| ()).map_err(|error| vec![error])
}

fn by(miss: f64) -> String {
    if miss.is_finite() { format!(" by {}", number(miss)) } else { ", which has no value there".to_owned() }
}
