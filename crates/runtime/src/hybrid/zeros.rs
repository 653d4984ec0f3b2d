//! Switches whose guards lie at zero.
//!
//! A located switch goes to the far side. That is wrong where its guard only comes down to zero and stays there, as
//! `max(0, x)` does, or the speed of a block that sticks: `sign` is then 0, and `step` is 1. A guard that stops only
//! because of its own switch, as z does with the rate `-step(z)`, keeps the far side, without which it would not stop.

use dalembert_system::{Kernel, Switch, SwitchKind};

use super::Journal;
use super::log::Subject;
use crate::constraint::Solution;
use crate::contact::touching;
use crate::linear::{length, scatter};
use crate::observer::EventKind;
use crate::plant::Plant;
use crate::sliding::Branch;
use crate::state::State;
use crate::state::branches::{self, sign};

/// A guard that rows leave less than this share of its slope is held by them.
const HELD: f64 = 1e-9;

/// A switch and its guard.
type Pair = (usize, usize);

/// Where the shape of the model hangs on a switch that starts at zero, takes the side that the motion goes to, so that
/// the rates given are those of the motion that follows.
pub(crate) fn leave_zeros(plant: &mut Plant) {
    let (system, layout) = (plant.state.system().clone(), plant.state.layout());
    let switches = system.description.switches.iter().zip(layout.switch_range());
    let at_zero: Vec<_> =
        switches.filter(|(switch, input)| switch.structural && plant.state.inputs()[*input] == 0.0).collect();
    if !at_zero.is_empty() {
        let rates = plant.guard_rates();
        for (switch, input) in at_zero.into_iter().filter(|(switch, _)| rates[switch.guard].is_finite()) {
            plant.state.inputs_mut()[input] = sign(rates[switch.guard]);
        }
    }
}

/// Zeroes the switches whose guards are exactly zero and still, if they stay still with them so.
pub(super) fn zero_flat_switches(plant: &mut Plant) {
    let mut tried = Vec::new();
    // One switch's zero may bring another's guard to zero.
    while let Some(switch) = near_zero(plant, |_| Some(0.0)).into_iter().find(|switch| !tried.contains(switch)) {
        tried.push(switch);
        if plant.guard_rates()[switch.1] == 0.0 {
            let inputs = plant.state.inputs().to_vec();
            set_to_zero(&mut plant.state, &[switch], |guard| plant.scales.guards().rounding(guard));
            if plant.guard_rates()[switch.1] != 0.0 {
                plant.state.inputs_mut().copy_from_slice(&inputs);
            }
        }
    }
}

/// Zeroes the switches whose guards contact or friction holds at zero, if it still does with them so, and takes that mode.
pub(super) fn zero_held_switches(plant: &mut Plant, journal: &mut Journal, arriving: &[usize]) {
    if !plant.mode().has_contact() || plant.state.signs().is_empty() {
        return;
    }
    let mut held = near_zero(plant, |switch| (!switch.structural).then(|| plant.scales.guard_error(switch.guard)));
    if held.is_empty() {
        return;
    }
    // A slip that has just turned back counts too, since it may be the far side that turned it.
    let (rows, mode) = plant.dynamics.rows(&plant.state);
    let slow =
        mode.sliding().filter(|&(friction, _)| length(rows.slip(friction)) <= plant.scales.rest(&rows, friction));
    let slow = slow.flat_map(|(friction, _)| plant.state.description().frictions[friction].rows.clone());
    let mut binding: Vec<usize> = mode.binding().iter().copied().chain(slow).collect();
    binding.sort_unstable();
    retain_held(plant, &binding, &mut held);
    if held.is_empty() {
        return;
    }

    let (mut trial, count) = (plant.clone(), held.len());
    set_to_zero(&mut trial.state, &held, |guard| plant.scales.guard_error(guard));
    let touching = touching(&trial.state, &trial.scales, trial.mode(), arriving);
    let Some(selection) = trial.select_mode(&touching, &[]).ok().filter(|it| it.blocked.is_none()) else { return };
    let binding = selection.mode.binding().to_vec();
    trial.set_mode(selection.mode);
    retain_held(&mut trial, &binding, &mut held);
    let Ok(work) = trial.project() else { return };
    trial.state.book_work(work);
    let (rates, time) = (trial.guard_rates(), trial.scales.sizes().contact_time());
    if held.len() == count
        && held.iter().all(|&(_, guard)| rates[guard].abs() * time <= 100.0 * plant.scales.guard_error(guard))
    {
        // The switch that this undoes may be in the log already.
        let mut flipped = branches::flipped_since(&trial.state, plant.state.signs());
        flipped.retain(|&(index, _)| !journal.log.holds(EventKind::Switch, Subject::Switch(index)));
        *plant = trial;
        journal.switches(&plant.state, &flipped, 0.0);
    }
}

/// The switches that are on one side although their guards are within `noise(switch)` of zero. A cable's is left out:
/// it is slack or taut. So is one that the motion slides on.
fn near_zero(Plant { state, sliding, .. }: &Plant, noise: impl Fn(&Switch) -> Option<f64>) -> Vec<Pair> {
    let (switches, guards) = (state.description().switches.iter().zip(state.signs()).enumerate(), state.guards());
    let near = switches.filter(|&(index, (switch, &side))| {
        side != 0.0
            && !sliding.holds(Branch::Switch(index))
            && switch.kind != SwitchKind::Cable
            && noise(switch).is_some_and(|noise| guards[switch.guard].abs() <= noise)
    });
    near.map(|(index, (switch, _))| (index, switch.guard)).collect()
}

fn set_to_zero(state: &mut State, switches: &[Pair], noise: impl Fn(usize) -> f64) {
    let (before, first) = (state.evaluate(Kernel::Guards), state.layout().switch_range().start);
    switches.iter().for_each(|&(index, _)| state.inputs_mut()[first + index] = 0.0);
    branches::follow_jumps(state, &before, noise);
}

/// Keeps the switches whose guards no motion changes that these rows allow. A guard of the rates is judged by those.
fn retain_held(plant: &mut Plant, rows: &[usize], switches: &mut Vec<Pair>) {
    let Plant { state, scales, workspace, .. } = plant;
    let Ok(factored) = workspace.factor(state, scales, rows) else { return switches.clear() };
    let force: Vec<f64> =
        factored.equations.mass.diagonal().iter().zip(1..).map(|(inertia, n)| inertia.sqrt() * scatter(n)).collect();
    let [whole, left] = [false, true].map(|is_constrained| {
        let mut solution = Solution::default();
        factored.begin(Some(&force), |_| 0.0, &mut solution);
        is_constrained.then(|| factored.constrain(|_| 0.0, &mut solution));
        let (motion, mut as_rates) = (factored.finish(&mut solution), vec![0.0; state.inputs().len()]);
        as_rates[state.layout().rate_range()].copy_from_slice(motion);
        [as_rates, state.direction_of(motion)].map(|direction| state.tangent(Kernel::Guards, &direction))
    });
    switches.retain(|&(_, guard)| {
        let by = usize::from(whole[0][guard] == 0.0);
        left[by][guard].abs() < HELD * whole[by][guard].abs()
    });
}
