//! The guards whose zeros end a step early: those of the user's events, and of the switches and lookups at which the
//! rates may have to jump.

use dalembert_system::{Description, Trigger};

use crate::events::Cause;
use crate::scales::Scales;

/// A zero is located to this share of its guard's change over the step.
const LOCATED: f64 = 1e-9;

/// A guard that has passed zero, or reached it, in a step.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub(super) cause: Cause,
    guard: usize,
    side: f64,
    level: f64,
    /// What is as good as zero.
    pub(super) precision: f64,
}

impl Crossing {
    /// It is positive before the zero.
    pub(super) fn value(&self, guards: &[f64]) -> f64 {
        self.side * (guards[self.guard] - self.level)
    }

    /// Whether anything happens at it. An event may fire in one direction only, and does not as it leaves zero.
    pub(super) fn acts(&self, description: &Description, sides: &[f64]) -> bool {
        let Cause::Crossing(event, side) = self.cause else { return true };
        matches!(description.events[event].trigger, Trigger::Crossing { rising, falling, .. } if [falling, rising][usize::from(side > 0.0)])
            && sides[event] != 0.0
    }
}

/// Lists those of a step with these guards at its ends. `inputs` are those of its start, and `sides` the events'.
/// It may have been cut to a `share` of its length.
pub(super) fn find(
    (description, scales): (&Description, &Scales),
    [inputs, sides]: [&[f64]; 2],
    [start, end]: [&[f64]; 2],
    share: f64,
    crossings: &mut Vec<Crossing>,
) {
    crossings.clear();
    let mut look = |cause: Cause, guard: usize, side: f64, level: f64| {
        let (change, noise) = ((end[guard] - start[guard]).abs(), scales.guard_error(guard));
        let precision = LOCATED * change / share + scales.guards().rounding(guard);
        let crossing = Crossing { cause, guard, side, level, precision };
        let (before, after) = (crossing.value(start), crossing.value(end));
        crossings.extend((after < -noise || (after <= precision && before > noise.max(after))).then_some(crossing));
    };
    for (index, event) in description.events.iter().enumerate() {
        let Trigger::Crossing { guard, .. } = event.trigger else { continue };
        let side = if sides[index] == 0.0 { -end[guard].signum() } else { sides[index] };
        look(Cause::Crossing(index, -side), guard, side, 0.0);
    }
    let layout = description.layout;
    for (index, (switch, &side)) in description.switches.iter().zip(&inputs[layout.switch_range()]).enumerate() {
        if switch.structural && side != 0.0 {
            look(Cause::Switch(index, -side), switch.guard, side, 0.0);
        }
    }
    for (index, (lookup, &at)) in description.lookups.iter().zip(&inputs[layout.piece_range()]).enumerate() {
        let (low, high) = description.tables[lookup.table].piece(at);
        for (side, level) in [(1.0, low), (-1.0, high)].into_iter().filter(|it| lookup.structural && it.1.is_finite()) {
            look(Cause::Lookup(index, -side), lookup.guard, side, level);
        }
    }
}
