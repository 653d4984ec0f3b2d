//! Picks the pieces of shapes that may meet within a stretch of time, and lists their event functions.

use dalembert_collision::{BroadPhase, Pieces};
use dalembert_system::Diagnostic;

use super::curve::Outline;
use super::function::{Cause, EventFunction, Source};
use super::{Dense, function};
use crate::linear::refill;
use crate::plant::Plant;
use crate::proximity::{self, MARGIN};
use crate::state::activity::Status;
use crate::state::points::{self, Near, Point};
use crate::state::{Mode, State};

#[derive(Clone, Default)]
pub(super) struct Shapes {
    broad_phase: BroadPhase,
    /// The middle of each pose's range in the stretch, and half its width.
    poses: Vec<f64>,
    swings: Vec<f64>,
    near: Vec<Pieces>,
}

impl Shapes {
    /// Gives the pieces that come near in a stretch their features at its start, and forgets those that do not.
    /// There is an outline for each of the guards and the poses.
    pub(super) fn follow(&mut self, dense: &mut Dense, outlines: &[Outline], from: f64) -> Result<(), Diagnostic> {
        let Plant { state, dynamics, scales, .. } = &mut *dense.plant;
        let Some(world) = state.world() else { return Ok(()) };
        let gaps = state.topology().gaps();
        let (outlines, error) = (&outlines[gaps.first_pose()..gaps.value_count()], scales.pose_error());
        refill(&mut self.poses, outlines.iter().map(|outline| outline.mean));
        refill(&mut self.swings, outlines.iter().map(|outline| outline.swing + 10.0 * outline.tail));
        self.swings.chunks_exact_mut(dalembert_system::POSE).flat_map(|it| &mut it[..3]).for_each(|it| *it += error);
        self.broad_phase.near(world, &self.poses, &self.swings, MARGIN, &mut self.near);
        self.near.retain(|&pieces| state.activity().acts(world.pair(pieces)));

        if state.points().near().iter().map(|near| &near.pieces).eq(&self.near) {
            return Ok(());
        }
        let is_near = |near: &Near| self.near.binary_search(&near.pieces).is_ok();
        points::retain(state, |state, near| is_near(near) || bears_load(state, dynamics.mode(), near));
        self.near.retain(|&pieces| state.points().find(pieces).is_none());
        if !self.near.is_empty() {
            dense.move_to(from);
            dense.plant.state.normalise();
            proximity::renew(&mut dense.plant.state, &dense.plant.scales, &self.near)?;
        }
        Ok(())
    }
}

/// Whether the motion depends on the features of these pieces.
fn bears_load(state: &State, mode: &Mode, near: &Near) -> bool {
    near.contacts.iter().any(|&contact| mode.is_closed(contact) || state.activity().status(contact) == Status::Pressed)
}

/// Chooses anew, at a time within the step, the features of pieces whose margin has run out. Returns whether that has
/// no effect on the motion, so that the step can go on.
pub(super) fn pass_margin(dense: &mut Dense, pieces: Pieces, t: f64) -> Result<bool, Diagnostic> {
    let is_idle = |plant: &Plant| {
        let near = plant.state.points().find(pieces);
        near.is_some_and(|near| near.since < t && !bears_load(&plant.state, plant.mode(), near))
    };
    if !is_idle(dense.plant) {
        return Ok(false);
    }
    dense.move_to(t);
    let Plant { state, scales, .. } = &mut *dense.plant;
    state.normalise();
    proximity::renew(state, scales, &[pieces])?;
    let (guards, contacts) = (state.guards(), state.points().find(pieces).into_iter().flat_map(|near| &near.contacts));
    Ok(contacts.copied().all(|contact| guards.gap(contact) > scales.gap_error(state, contact)))
}

/// Adds the functions of the near pieces: their gaps and their margins.
pub(super) fn list(plant: &Plant, functions: &mut Vec<EventFunction>) {
    let Some(world) = plant.state.world() else { return };
    for (index, near) in plant.state.points().near().iter().enumerate() {
        functions.extend(near.contacts.iter().filter_map(|&contact| function::of_contact(plant, contact)));
        let cause = Cause::Margin(world.pair(near.pieces).set, near.pieces);
        let margins = 0..near.manifold.as_ref().map_or(0, |manifold| manifold.margins());
        functions.extend(margins.map(|margin| EventFunction::new(Source::Margin { near: index, margin }, cause)));
        let is_rubbing = |&&contact: &&usize| plant.state.point(contact).is_some_and(Point::has_triad);
        let rubbing = near.contacts.iter().filter(is_rubbing).filter(|_| bears_load(&plant.state, plant.mode(), near));
        functions.extend(rubbing.map(|&contact| EventFunction::new(Source::Triad(contact), cause)));
    }
}
