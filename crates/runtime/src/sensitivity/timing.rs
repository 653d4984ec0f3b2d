//! How much later an event comes along each direction: with g its guard, δτ = −δg/ġ.

use dalembert_system::{Kernel, Trigger};

use super::bundle::Bundle;
use super::direction::Direction;
use super::projection::row_slopes;
use super::tangents::aim_along_motion;
use crate::equations::RowBuffer;
use crate::events::Cause;
use crate::linear::dot;
use crate::plant::Plant;
use crate::state::{FrictionMode, State};

/// Of several margins, one has run out if it would within this share of the longest step.
const SPENT: f64 = 1e-5;

/// The derivative of a guard along each direction, and along the motion.
pub(super) struct Slopes {
    pub(super) along: Vec<f64>,
    pub(super) rate: f64,
}

impl Slopes {
    /// None if the guard stands still.
    pub(super) fn delays(&self) -> Option<Vec<f64>> {
        let delays = Vec::from_iter(self.along.iter().map(|slope| -slope / self.rate));
        delays.iter().all(|delay| delay.is_finite()).then_some(delays)
    }
}

/// The output of [`Kernel::Guards`] that a cause watches, if it is one of the user's.
pub(super) fn guard_of(state: &State, cause: Cause) -> Option<usize> {
    let description = state.description();
    match cause {
        Cause::Switch(index, _) => Some(description.switches[index].guard),
        Cause::Lookup(index, _) => Some(description.lookups[index].guard),
        Cause::Limit(index) => Some(description.limits[index].guard),
        Cause::Crossing(index, _) => match description.events[index].trigger {
            Trigger::Crossing { guard, .. } => Some(guard),
            Trigger::Every(_) | Trigger::After => None,
        },
        _ => None,
    }
}

/// Those of the guard of a cause, in the mode that it ends. None if no one guard decides it.
pub(super) fn slopes(plant: &mut Plant, bundle: &mut Bundle, buffer: &mut RowBuffer, cause: Cause) -> Option<Slopes> {
    if let Some(guard) = guard_of(&plant.state, cause) {
        let (outputs, [mut along, mut rate]) =
            ((Kernel::Guards, &[guard][..], plant.description().events_read_forces), Default::default());
        bundle.slopes(plant, outputs, &mut along);
        bundle.rates(plant, outputs, &mut rate);
        return Some(Slopes { along, rate: rate[0] });
    }
    aim_along_motion(plant, &mut bundle.motion[0]);
    let Bundle { directions, motion: [motion], sizes, .. } = bundle;
    let mut each = |slope: &mut dyn FnMut(&mut Direction) -> f64| {
        Some(Slopes { rate: slope(motion), along: directions.iter_mut().map(slope).collect() })
    };
    match cause {
        Cause::Gap(contact) | Cause::Exit(contact) => {
            let row = plant.description().contacts[contact].row;
            plant.state.guards().gap(contact).is_finite().then_some(())?;
            each(&mut |direction| row_slopes(plant, buffer, direction, &[row])[0])
        }
        Cause::Slip(friction) => {
            let FrictionMode::Slip(guide) = plant.mode().friction(friction) else { return None };
            let rows = Vec::from_iter(plant.description().frictions[friction].rows.clone());
            each(&mut |direction| dot(&row_slopes(plant, buffer, direction, &rows)[rows.len()..], &guide))
        }
        Cause::Force | Cause::Margin(..) => {
            let (values, rates) = (margins(plant, cause), motion.differences(plant, sizes, |it| margins(it, cause)));
            let left = |margin: &usize| (values[*margin] / rates[*margin]).abs();
            let falling = (0..values.len()).filter(|&margin| rates[margin] < 0.0);
            let spent = falling.min_by(|a, b| left(a).total_cmp(&left(b))).filter(|it| left(it) <= SPENT * sizes[0])?;
            let along = directions.iter_mut().map(|it| it.differences(plant, sizes, |it| margins(it, cause))[spent]);
            Some(Slopes { along: along.collect(), rate: rates[spent] })
        }
        _ => None,
    }
}

/// All those that could have ended the mode for this cause.
fn margins(plant: &mut Plant, cause: Cause) -> Vec<f64> {
    if let Cause::Margin(_, pieces) = cause {
        let (state, guards) = (&plant.state, plant.state.guards());
        let found = state.points().find(pieces).and_then(|near| near.manifold.as_ref()).zip(state.world());
        let Some((manifold, world)) = found else { return Vec::new() };
        return (0..manifold.margins()).map(|margin| manifold.margin(world, margin, guards.poses())).collect();
    }
    let mut margins = vec![f64::NAN; plant.mode().closed().len() + plant.mode().stuck().count()];
    plant.weigh_sides();
    if !margins.is_empty()
        && let Ok(motion) = plant.dynamics.solve(&plant.state, &plant.scales)
    {
        motion.write_margins(&plant.scales, &mut margins);
    }
    margins
}

/// Those of a tick, which comes at a multiple of its period.
pub(super) fn tick_delays(state: &State, directions: &[Direction], event: usize) -> Option<Vec<f64>> {
    let Trigger::Every(slot) = state.description().events[event].trigger else { return None };
    let count = state.time() / state.constants()[slot];
    Some(directions.iter().map(|direction| count * direction.constants[slot]).collect())
}
