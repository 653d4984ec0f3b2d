//! What stands exactly at a threshold, at the start or for a while, so that a change either way would differ.

use dalembert_system::{Bound, Kernel, Trigger};

use super::bundle::Bundle;
use super::doubts::{Doubt, Doubts, those};
use super::jumps::APART;
use super::projection::row_slopes;
use super::timing::guard_of;
use crate::equations::RowBuffer;
use crate::events::Cause;
use crate::linear::length;
use crate::plant::Plant;
use crate::sliding::Branch;

/// For each direction, whether it moves the guard of a cause.
pub(super) fn moves(plant: &mut Plant, bundle: &mut Bundle, cause: Cause) -> Vec<bool> {
    let (lengths, mut slopes) = (bundle.lengths(plant), Vec::new());
    let size = match (cause, guard_of(&plant.state, cause)) {
        (Cause::Gap(contact), _) => {
            let (row, mut buffer) = (plant.description().contacts[contact].row, RowBuffer::new(plant.description()));
            slopes.extend(bundle.directions.iter_mut().map(|it| row_slopes(plant, &mut buffer, it, &[row])[0]));
            plant.scales.gap_length(&plant.state, contact)
        }
        (_, Some(guard)) => {
            bundle.slopes(plant, (Kernel::Guards, &[guard], plant.description().events_read_forces), &mut slopes);
            // A guard that has always been zero has shown no size.
            let mut direction = bundle.sizes.clone();
            direction.iter_mut().zip(1..).for_each(|(size, n)| *size *= 1.0 + crate::linear::scatter(n));
            direction.resize(plant.state.direction_size(), 0.0);
            plant.state.tangent(Kernel::Guards, &direction)[guard].abs().max(plant.scales.guards().size(guard))
        }
        _ => return vec![false; lengths.len()],
    };
    slopes.iter().zip(lengths).map(|(slope, length)| slope.abs() > APART * size * length).collect()
}

/// Raises a doubt for the directions that move the guard of a cause.
pub(super) fn doubt_if_moved(plant: &mut Plant, bundle: &mut Bundle, doubts: &mut Doubts, doubt: Doubt, cause: Cause) {
    let moves = moves(plant, bundle, cause);
    let directions = those(&bundle.directions, |at| moves[at]);
    doubts.raise((doubt, plant.state.time()), cause.subject(plant.description()), directions);
}

pub(super) fn check_start(plant: &mut Plant, bundle: &mut Bundle, doubts: &mut Doubts) {
    let (system, t, guards) = (plant.state.system().clone(), plant.state.time(), plant.state.guards().to_vec());
    let description = &system.description;
    let is_zero = |plant: &Plant, guard: usize| guards[guard].abs() <= plant.scales.guards().rounding(guard);
    for contact in plant.mode().closed().to_vec() {
        doubt_if_moved(plant, bundle, doubts, Doubt::AtStart, Cause::Gap(contact));
        // Pressed in, it would take an impact, and lifted it would fly.
        let row = plant.description().contacts[contact].row;
        doubt_if_sped(plant, bundle, doubts, row, Cause::Gap(contact));
    }
    // A slip that sets off from rest would first have to stop, if it began the other way.
    for (friction, _) in Vec::from_iter(plant.mode().sliding()) {
        let rows = plant.dynamics.rows(&plant.state).0;
        if length(rows.slip(friction)) <= plant.scales.rest(&rows, friction) {
            let own = plant.description().frictions[friction].rows.clone();
            own.for_each(|row| doubt_if_sped(plant, bundle, doubts, row, Cause::Slip(friction)));
        }
    }
    for (index, switch) in description.switches.iter().enumerate() {
        if is_zero(plant, switch.guard) && differs(&sides(plant, index, |plant| plant.motion_direction())) {
            doubt_if_moved(plant, bundle, doubts, Doubt::AtStart, Cause::Switch(index, 0.0));
        }
    }
    for (index, event) in description.events.iter().enumerate() {
        let Trigger::Crossing { guard, .. } = event.trigger else { continue };
        let acts = || event.stop || !event.targets.is_empty();
        let holds = |plant: &Plant| {
            plant.state.evaluate(Kernel::Reset(index))[..event.strict.len()].iter().all(|&it| it >= 0.0)
        };
        if is_zero(plant, guard) && acts() && holds(plant) {
            doubt_if_moved(plant, bundle, doubts, Doubt::AtStart, Cause::Crossing(index, 0.0));
        }
    }
    let of_contacts = description.frictions.iter().filter_map(|friction| match friction.bound {
        Bound::Coulomb { coefficient, .. } => Some((coefficient, (friction.name.as_str(), &friction.place))),
        Bound::Given => None,
    });
    let of_sets =
        description.collisions.sets.iter().filter_map(|set| Some((set.friction?, (set.name.as_str(), &set.place))));
    for (slot, subject) in of_contacts.chain(of_sets).filter(|it| plant.state.constants()[it.0] == 0.0) {
        let roughening = bundle.directions.iter().filter(|direction| direction.constants[slot] != 0.0);
        doubts.raise((Doubt::Frictionless, t), Some(subject), roughening);
    }
}

/// Raises a doubt for the directions that change the speed of a row at the start.
fn doubt_if_sped(plant: &mut Plant, bundle: &mut Bundle, doubts: &mut Doubts, row: usize, cause: Cause) {
    let (mut buffer, lengths) = (RowBuffer::new(plant.description()), bundle.lengths(plant));
    let size = buffer.at(&plant.state, &[row]).spread(row, &bundle.sizes[plant.state.layout().rate_range()]);
    let speeds = Vec::from_iter(bundle.directions.iter_mut().map(|it| row_slopes(plant, &mut buffer, it, &[row])[1]));
    let sped = those(&bundle.directions, |at| speeds[at].abs() > APART * size * lengths[at]);
    doubts.raise((Doubt::AtStart, plant.state.time()), cause.subject(plant.description()), sped);
}

/// After a step: the switches that have stayed at zero, and the surfaces that hold the motion.
pub(super) fn check_lasting(plant: &mut Plant, bundle: &mut Bundle, doubts: &mut Doubts) {
    for branch in Vec::from_iter(plant.sliding.held()) {
        let cause = match branch {
            Branch::Switch(index) => Cause::Switch(index, 0.0),
            Branch::Lookup(index) => Cause::Lookup(index, 0.0),
        };
        doubt_if_moved(plant, bundle, doubts, Doubt::Corner, cause);
    }
    for index in 0..plant.state.signs().len() {
        if plant.state.signs()[index] == 0.0 && moves(plant, bundle, Cause::Switch(index, 0.0)).contains(&true) {
            let size = plant.state.integrated().len();
            let both = sides(plant, index, |plant| {
                let (Bundle { directions, sizes, tangents, .. }, mut all) = (&mut *bundle, plant.motion_direction());
                all.resize((directions.len() + 1) * size + 1, 0.0);
                tangents.of_motion((plant, sizes), directions, (&mut all[size + 1..], size));
                all
            });
            differs(&both).then(|| doubt_if_moved(plant, bundle, doubts, Doubt::Corner, Cause::Switch(index, 0.0)));
        }
    }
}

/// Some values with a switch on each of its sides.
fn sides(plant: &mut Plant, switch: usize, mut values: impl FnMut(&mut Plant) -> Vec<f64>) -> [Vec<f64>; 2] {
    let input = plant.state.layout().switch_range().start + switch;
    let sign = plant.state.inputs()[input];
    let both = [-1.0, 1.0].map(|side| {
        plant.state.inputs_mut()[input] = side;
        values(plant)
    });
    plant.state.inputs_mut()[input] = sign;
    both
}

fn differs([first, second]: &[Vec<f64>; 2]) -> bool {
    first.iter().zip(second).any(|(a, b)| (a - b).abs() > 1e-9 * (a.abs() + b.abs()))
}
