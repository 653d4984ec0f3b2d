//! The part of a transition that decides which switching surfaces hold the motion.

use dalembert_system::{Description, Diagnostic, SwitchKind};

use super::contacts::{self, Impacts};
use super::log::Subject;
use super::{Journal, Topic};
use crate::events::Cause;
use crate::observer::EventKind;
use crate::phrases::{number, readable};
use crate::plant::Plant;
use crate::sliding::{Branch, Triggers};
use crate::state::branches;

/// The contacts and the surfaces each choose under the other's forces. If they still differ after this many turns,
/// the guards of the mode sort it out.
const TURNS: usize = 4;

/// Keeps track of the surfaces through one transition.
pub(super) struct Surfaces {
    held_before: Vec<Branch>,
    crossed: Vec<Branch>,
    margins: Vec<usize>,
    is_placed: bool,
    energy_change: f64,
}

impl Surfaces {
    pub(super) fn at_event(plant: &Plant, causes: &[Cause]) -> Self {
        let mut surfaces = Self { is_placed: false, ..Self::at_placing(plant) };
        for &cause in causes {
            match cause {
                Cause::Switch(index, _) => surfaces.crossed.push(Branch::Switch(index)),
                Cause::Lookup(index, _) => surfaces.crossed.push(Branch::Lookup(index)),
                Cause::Sliding(margin, _) => surfaces.margins.push(margin),
                _ => {}
            }
        }
        surfaces
    }

    /// For a state that was set from outside, and may lie on any surface.
    pub(super) fn at_placing(plant: &Plant) -> Self {
        let held_before = plant.sliding.held().collect();
        Self { held_before, crossed: Vec::new(), margins: Vec::new(), is_placed: true, energy_change: 0.0 }
    }

    /// Chooses in the present mode of the contacts. Returns whether that may have changed their forces.
    pub(super) fn settle(&mut self, plant: &mut Plant, journal: &mut Journal) -> bool {
        let layout = plant.state.layout();
        let has_news = !self.crossed.is_empty() || (self.is_placed && layout.switches + layout.pieces > 0);
        if !has_news && !plant.sliding.is_active() {
            return false;
        }
        let (signs, margins) = (plant.state.signs().to_vec(), std::mem::take(&mut self.margins));
        let (sliding, mut field) = plant.sliding_in_field();
        let arrest = sliding
            .settle(&mut field, Triggers { crossed: &self.crossed, margins: &margins, is_placed: self.is_placed });
        self.crossed.clear();
        let Some(arrest) = arrest else { return false };
        plant.scales.observe_jump(&plant.state);
        self.energy_change += arrest.energy_change;
        if !self.is_placed {
            journal.switches(&plant.state, &branches::flipped_since(&plant.state, &signs), 0.0);
        }
        if let Some((branch, height)) = arrest.early {
            let (t, (name, place)) = (number(plant.state.time()), branch.subject(plant.description()));
            journal.warnings.once(Topic::CrossingsEnded, || {
                let (height, energy) = (readable(height, 2), readable(arrest.energy_change.abs(), 2));
                Diagnostic::warning(format!(
                    "at t = {t}, the ever smaller crossings of the switch in `{name}` were cut off at a \
                     height of {height}, which is above the tolerance; that changed the energy by \
                     {energy}"
                ))
                .at(place)
                .remedy("add damping or dry friction, so that it dies out sooner")
            });
        }
        true
    }

    /// After the contacts have chosen their mode, lets each side choose again until the contacts keep theirs.
    pub(super) fn agree_with_contacts(
        &mut self,
        plant: &mut Plant,
        journal: &mut Journal,
        arriving: &[usize],
        impacts: Impacts,
    ) -> Result<(), Diagnostic> {
        for _ in 0..if plant.has_contacts() { TURNS } else { 0 } {
            if !self.settle(plant, journal) {
                break;
            }
            let mode = plant.mode().clone();
            contacts::settle(plant, journal, [arriving; 2], &[], impacts)?;
            if mode.closed() == plant.mode().closed() && mode.frictions() == plant.mode().frictions() {
                break;
            }
        }
        Ok(())
    }

    /// Logs a `slip` for each element that the motion has left, and a `stick` for each that now holds it.
    pub(super) fn log(&mut self, plant: &Plant, journal: &mut Journal) {
        let (held, description): (Vec<Branch>, _) = (plant.sliding.held().collect(), plant.description());
        let left = subjects(description, &self.held_before, &held);
        left.into_iter().for_each(|subject| journal.log.push(&plant.state, EventKind::Slip, subject, 0.0, 0.0));
        let joined = subjects(description, &held, &self.held_before);
        for &subject in &joined {
            journal.log.push(&plant.state, EventKind::Stick, subject, 0.0, self.energy_change / joined.len() as f64);
        }
        (self.held_before, self.energy_change) = (held, 0.0);
    }
}

/// One subject for each name among the branches that the `others` lack. An element's own switches are not logged.
fn subjects(description: &Description, branches: &[Branch], others: &[Branch]) -> Vec<Subject> {
    let mut subjects: Vec<Subject> = Vec::new();
    for &branch in branches.iter().filter(|branch| !others.contains(branch)) {
        let subject = match branch {
            Branch::Switch(index) if description.switches[index].kind != SwitchKind::Plain => continue,
            Branch::Switch(index) => Subject::Switch(index),
            Branch::Lookup(index) => Subject::Lookup(index),
        };
        if subjects.iter().all(|known| known.name(description) != subject.name(description)) {
            subjects.push(subject);
        }
    }
    subjects
}
