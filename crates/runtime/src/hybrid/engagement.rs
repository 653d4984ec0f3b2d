//! The part of a transition that decides which contacts there are: the features by which shapes meet, the contacts that
//! an `if` switches, and the compliant ones that touch.

use dalembert_collision::Pieces;
use dalembert_system::{Bound, Diagnostic, Kernel, Pair};

use super::contacts::{joint_arrivals, retain_closed};
use crate::events::Cause;
use crate::plant::Plant;
use crate::proximity;
use crate::state::activity::{self, Status};
use crate::state::points;

/// The contacts whose gaps were found to pass zero.
#[derive(Default)]
pub(super) struct Passages {
    /// Downwards. The rigid ones arrive.
    fallen: Vec<usize>,
    risen: Vec<usize>,
    cleared: Vec<Pair>,
}

impl Passages {
    /// Also brings the features of shapes up to date, so that each contact which arrives is a true one.
    pub(super) fn at_event(plant: &mut Plant, causes: &[Cause]) -> Result<Self, Diagnostic> {
        let (mut passages, mut stale) = (Self::default(), Vec::new());
        for &cause in causes {
            match cause {
                Cause::Gap(contact) => passages.fallen.push(contact),
                Cause::Exit(contact) => passages.risen.push(contact),
                Cause::Clear(pair) => passages.cleared.push(pair),
                Cause::Margin(_, pieces) => stale.push(pieces),
                _ => {}
            }
        }
        if plant.state.world().is_some() && !plant.state.is_stepped() {
            let t = plant.state.time();
            points::rewind(&mut plant.state, t);
            let points = passages.fallen.iter().filter_map(|&contact| plant.state.point(contact));
            let has_choice = |pieces: &Pieces| {
                let manifold = plant.state.points().find(*pieces).and_then(|near| near.manifold.as_ref());
                manifold.is_some_and(|manifold| manifold.margins() > 0)
            };
            stale.extend(points.map(|point| point.pieces).filter(has_choice));
            stale.extend(proximity::expiring(&plant.state, &plant.scales));
            stale.sort_unstable();
            stale.dedup();
            passages.renew(plant, &stale)?;
        }
        Ok(passages)
    }

    fn renew(&mut self, plant: &mut Plant, stale: &[Pieces]) -> Result<(), Diagnostic> {
        if stale.is_empty() {
            return Ok(());
        }
        proximity::pass_on(&mut plant.state, &plant.scales, &mut plant.spring_jumps, stale)?;
        drop_lapsed(plant);
        let near = stale.iter().filter_map(|&pieces| plant.state.points().find(pieces));
        let renewed = Vec::from_iter(near.flat_map(|near| &near.contacts).copied());
        if renewed.iter().any(|&contact| plant.mode().is_closed(contact)) {
            // A contact that passes to the next feature takes no impact for the rounding by which they differ.
            let work = plant.project()?;
            plant.state.book_work(work);
        }
        let mut joining = joint_arrivals(plant, usize::MAX);
        joining.retain(|contact| renewed.contains(contact) && !self.fallen.contains(contact));
        let Plant { state, scales, workspace, .. } = plant;
        let row_of = |&contact: &usize| state.description().contacts[contact].row;
        let rows = workspace.evaluator.rows_at(state, &Vec::from_iter(joining.iter().map(row_of)));
        self.fallen.extend(joining.iter().filter(|it| rows.speed(row_of(it)) < -scales.steady(&rows, row_of(it))));
        Ok(())
    }

    /// The rigid contacts that arrive.
    pub(super) fn arriving(&self, plant: &Plant) -> Vec<usize> {
        self.fallen.iter().copied().filter(|&contact| plant.state.activity().is_rigid(contact)).collect()
    }

    /// Lets each contact follow its `if`, and each compliant one its gap. The passages are then spent.
    pub(super) fn engage(&mut self, plant: &mut Plant) -> Result<(), Diagnostic> {
        let (Plant { state, scales, .. }, Self { fallen, risen, cleared }) = (&mut *plant, std::mem::take(self));
        if !state.activity().can_change() {
            return Ok(());
        }
        let energy = state.hamiltonian();
        if proximity::follow_gates(state, scales, &risen, &cleared) {
            proximity::renew_all(state, scales, 0.0)?;
        }
        // A compliant contact that is switched off loses its energy.
        state.book_work(state.hamiltonian() - energy);
        activity::follow_gaps(state, [&fallen, &risen], |state, contact| scales.gap_rounding(state, contact));
        drop_lapsed(plant);
        Ok(())
    }
}

/// Turns the spokes of the caps that the mode just selected would tip too soon. Returns whether there were any.
pub(super) fn turn_spokes(plant: &mut Plant) -> Result<bool, Diagnostic> {
    let force = |contact: usize| match plant.mode().is_closed(contact) {
        true => plant.selected_forces()[plant.description().contacts[contact].row],
        false => 0.0,
    };
    let turned = proximity::turned_spokes(&plant.state, force);
    if !turned.is_empty() {
        proximity::renew_with(&mut plant.state, &plant.scales, &turned)?;
        drop_lapsed(plant);
    }
    Ok(!turned.is_empty())
}

/// Whether a contact's `if` no longer agrees with how it acts, since an impact has thrown a switch.
pub(super) fn has_gate_moved(Plant { state, .. }: &Plant) -> bool {
    let (description, activity, guards) =
        (&state.system().description, state.activity(), state.evaluate(Kernel::Guards));
    let of_contacts =
        description.contacts.iter().zip(0..).map(|(it, index)| (it.law, activity.status(index) != Status::Off));
    let of_sets = description.collisions.sets.iter().zip(0..).map(|(it, index)| (it.law, activity.is_set_on(index)));
    of_contacts.chain(of_sets).any(|(law, is_on)| law.gate.is_some_and(|gate| (guards[gate] > 0.0) != is_on))
}

/// Decides all this for a state that was placed from outside.
pub(crate) fn engage_placed(plant: &mut Plant) -> Result<(), Diagnostic> {
    plant.state.check_shapes().map_err(|mut errors| errors.swap_remove(0))?;
    let Plant { state, scales, .. } = plant;
    proximity::follow_gates(state, scales, &[], &[]);
    proximity::renew_all(state, scales, 0.0)?;
    activity::follow_gaps(state, [&[], &[]], |state, contact| scales.gap_rounding(state, contact));
    drop_lapsed(plant);
    Ok(())
}

/// The same for a saved state. Of the contacts that have an `if` and overlap, only those that are named as `off` wait.
pub(crate) fn engage_saved(plant: &mut Plant, off: &[String]) -> Result<(), Diagnostic> {
    let (system, Plant { state, scales, .. }) = (plant.state.system().clone(), &mut *plant);
    let description = &system.description;
    activity::shut_gates(state);
    let acting =
        Vec::from_iter((0..description.contacts.len()).filter(|&it| {
            description.contacts[it].law.gate.is_some() && !off.contains(&description.contacts[it].name)
        }));
    proximity::follow_gates(state, scales, &acting, &[]);
    let mut cleared = state.activity().waiting().to_vec();
    cleared.retain(|pair| !off.contains(&pair.name(&description.collisions)));
    proximity::follow_gates(state, scales, &[], &cleared);
    engage_placed(plant)
}

/// Takes out of the mode the contacts that no longer act.
fn drop_lapsed(plant: &mut Plant) {
    let (state, mode) = (&plant.state, plant.mode());
    let is_lifted = |friction: usize| {
        state.bound(friction) == Bound::Given && state.topology().given_frictions().binary_search(&friction).is_err()
    };
    let acting = Vec::from_iter(mode.closed().iter().copied().filter(|&contact| state.activity().is_rigid(contact)));
    if acting.len() < mode.closed().len() || mode.frictions().iter().any(|&(friction, _)| is_lifted(friction)) {
        retain_closed(plant, acting);
    }
}
