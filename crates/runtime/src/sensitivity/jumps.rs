//! Takes the directions through the jumps of one transition. Each direction then leads to the same instant of the
//! neighbouring run, with its own time.

use dalembert_system::{Kernel, Layout};

use super::bundle::Bundle;
use super::doubts::{Doubt, Doubts, those};
use super::impacts;
use super::projection::row_slopes;
use crate::equations::RowBuffer;
use crate::events::Cause;
use crate::hybrid::{Journal, Jump, cross};
use crate::plant::Plant;

/// A direction opens a gap if it changes it by more than this share of what it changes the model by.
pub(super) const APART: f64 = 1e-5;

pub(super) fn pass(plant: &mut Plant, bundle: &mut Bundle, doubts: &mut Doubts, jump: Jump) {
    let t = plant.state.time();
    match jump {
        Jump::Reset { mut before, events } => reset(&mut before, bundle, &events),
        Jump::Impact { mut before, touching, arriving, impact } => {
            std::mem::swap(&mut plant.state, &mut before);
            let (mut buffer, lengths) = (RowBuffer::new(plant.description()), bundle.lengths(plant));
            for contact in impact.impulses.iter().map(|impulse| impulse.contact) {
                let (row, size) =
                    (plant.description().contacts[contact].row, plant.scales.gap_length(&plant.state, contact));
                let gaps = bundle.directions.iter_mut().map(|it| row_slopes(plant, &mut buffer, it, &[row])[0]);
                let gaps = Vec::from_iter(gaps);
                let parted = those(&bundle.directions, |at| gaps[at].abs() > APART * size * lengths[at]);
                let doubt = if t == 0.0 { Doubt::AtStart } else { Doubt::Coincidence };
                doubts.raise((doubt, t), Cause::Gap(contact).subject(plant.description()), parted);
            }
            let kinked = impacts::pass(plant, &bundle.sizes, &mut bundle.directions, ([&touching, &arriving], &impact));
            let subject = Cause::Gap(impact.impulses[0].contact).subject(plant.description());
            doubts.raise((Doubt::Outcome, t), subject, those(&bundle.directions, |at| kinked.contains(&at)));
            doubts.raise((Doubt::Jam, t), subject, those(&bundle.directions, |_| !impact.substitutions.is_empty()));
            std::mem::swap(&mut plant.state, &mut before);
        }
        Jump::Corner { mut before, causes } => {
            let range = before.state.layout().rate_range();
            for direction in &mut bundle.directions {
                let slopes = direction.differences(&mut before, &bundle.sizes, |plant| {
                    let mut trial = plant.clone();
                    let has_turned = cross(&mut trial, &mut Journal::new(0.0), &causes).is_ok();
                    trial.state.rates().iter().map(|&rate| if has_turned { rate } else { f64::NAN }).collect()
                });
                if slopes.iter().all(|slope| slope.is_finite()) {
                    direction.inputs[range.clone()].copy_from_slice(&slopes);
                } else {
                    doubts.raise((Doubt::Coincidence, t), causes[0].subject(plant.description()), [&*direction]);
                }
            }
        }
        Jump::Jam(contact) => {
            let subject = contact.and_then(|contact| Cause::Gap(contact).subject(plant.description()));
            doubts.raise((Doubt::Jam, t), subject, &bundle.directions);
        }
    }
}

/// All the events read the values from before any of them.
fn reset(plant: &mut Plant, bundle: &mut Bundle, events: &[usize]) {
    let (system, mut changes) = (plant.state.system().clone(), Vec::new());
    for &index in events {
        let (event, mut slopes) = (&system.description.events[index], Vec::new());
        let wanted = Vec::from_iter((event.strict.len()..).take(event.targets.len()));
        bundle.slopes(plant, (Kernel::Reset(index), &wanted, system.description.events_read_forces), &mut slopes);
        changes.push((&event.targets, slopes));
    }
    for (targets, slopes) in changes.into_iter().filter(|it| !it.0.is_empty()) {
        for (direction, slopes) in bundle.directions.iter_mut().zip(slopes.chunks(targets.len())) {
            targets.iter().zip(slopes).for_each(|(&input, &slope)| direction.inputs[input] = slope);
        }
    }
}

/// Moves each direction along the motion, by its own time.
pub(super) fn shift(bundle: &mut Bundle, layout: Layout, times: impl Iterator<Item = f64>) {
    let (Bundle { directions, motion: [motion], .. }, part) = (bundle, Layout::TIME..layout.work() + 1);
    for (direction, time) in directions.iter_mut().zip(times) {
        crate::linear::add_scaled(&mut direction.inputs[part.clone()], time, &motion.inputs[part.clone()]);
    }
}
