//! The guards of a mode.

use dalembert_system::{Gap, Outcome, Trigger};

use crate::dynamics::{Dynamics, distance};
use crate::linear::largest;

/// What it means when a guard fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    /// An open contact shuts.
    Gap(usize),
    /// A friction stops sliding, or turns back.
    Slip(usize),
    /// A closed contact would pull, or a stuck friction is overcome.
    Force,
    /// A switch takes this sign.
    Switch(usize, f64),
    /// A lookup passes the end of its piece, upwards (1) or downwards (−1).
    Lookup(usize, f64),
    /// The guard of a user's event takes this sign.
    Crossing(usize, f64),
    /// A limit is passed.
    Limit(usize),
}

impl Cause {
    pub(crate) fn is_contact(self) -> bool {
        matches!(self, Self::Gap(_) | Self::Slip(_) | Self::Force)
    }
}

/// How a guard is read from the signals: the guard kernel's outputs, then the slips, then the force margins.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Line { signal: usize, sign: f64, shift: f64 },
    Spheres { centres: [usize; 2], reach: f64 },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub(super) source: Source,
    pub(super) cause: Cause,
    /// The mode in which the fields below were last set; the first look in a new mode sets them again.
    pub(super) armed_in: u64,
    /// Where it started, if that was below zero and it has not risen since; else zero.
    pub(super) base: f64,
    pub(super) has_risen: bool,
    /// Noise beyond rounding that it is known to have.
    pub(super) noise: f64,
    /// A switch whose guard is exactly zero leaves that state at the least sign of movement.
    pub(super) is_hair_trigger: bool,
}

impl Watch {
    pub(super) fn new(source: Source, cause: Cause) -> Self {
        Self { source, cause, armed_in: 0, base: 0.0, has_risen: false, noise: 0.0, is_hair_trigger: false }
    }

    /// The constant that is added to the signal.
    pub(super) fn shift(&self) -> f64 {
        match self.source {
            Source::Line { shift, .. } => shift,
            Source::Spheres { reach, .. } => -reach,
        }
    }

    #[inline]
    pub(super) fn value(&self, signals: &[f64]) -> f64 {
        match self.source {
            Source::Line { signal, sign, shift } => sign * signals[signal] + shift,
            Source::Spheres { centres, reach } => distance(signals, centres) - reach,
        }
    }
}

/// The rounding of a guard that is made from the present positions.
pub(crate) fn rounding(dynamics: &Dynamics) -> f64 {
    16.0 * f64::EPSILON * dynamics.position_scale(1e-3).max(1e-2 * largest(dynamics.rates()))
}

/// Lists the guards of the mode but for those of spheres, and returns the number of signals.
/// `sides` has the sign of each event's guard; `passed` tells which limits have had their warning.
pub(super) fn list(dynamics: &Dynamics, sides: &[f64], passed: &[bool], watches: &mut Vec<Watch>) -> usize {
    let (description, mode, layout) = (dynamics.description(), dynamics.mode(), dynamics.layout);
    let line = |signal, sign, shift, cause| Watch::new(Source::Line { signal, sign, shift }, cause);
    // From zero it may go either way.
    let signs = |side: f64| [1.0, -1.0].into_iter().filter(move |&sign| side == sign || side == 0.0);
    watches.clear();

    for (index, contact) in description.contacts.iter().enumerate() {
        if let Gap::Guard(guard) = contact.gap
            && !mode.is_closed(index)
        {
            watches.push(line(guard, 1.0, 0.0, Cause::Gap(index)));
        }
    }
    for (index, (switch, &side)) in description.switches.iter().zip(dynamics.signs()).enumerate() {
        let watch = |sign: f64| line(switch.guard, sign, 0.0, Cause::Switch(index, -sign));
        watches.extend(signs(side).map(|sign| Watch { is_hair_trigger: side == 0.0, ..watch(sign) }));
    }
    for (index, (lookup, &at)) in description.lookups.iter().zip(&dynamics.inputs[layout.piece_range()]).enumerate() {
        let (start, end) = description.tables[lookup.table].piece(at);
        watches.extend(start.is_finite().then(|| line(lookup.guard, 1.0, -start, Cause::Lookup(index, -1.0))));
        watches.extend(end.is_finite().then(|| line(lookup.guard, -1.0, end, Cause::Lookup(index, 1.0))));
    }
    for (index, (event, &side)) in description.events.iter().zip(sides).enumerate() {
        if let Trigger::Crossing { guard, .. } = event.trigger {
            watches.extend(signs(side).map(|sign| line(guard, sign, 0.0, Cause::Crossing(index, -sign))));
        }
    }
    for (index, limit) in description.limits.iter().enumerate() {
        if limit.outcome != Outcome::WarnAtStart && !passed[index] {
            watches.push(line(limit.guard, 1.0, 0.0, Cause::Limit(index)));
        }
    }

    let slips = mode.sliding().map(|(friction, _)| Cause::Slip(friction));
    let held = mode.closed.len() + mode.stuck().count();
    let forces = std::iter::repeat_n(Cause::Force, held + usize::from(held > 0));
    let mut signals = dynamics.guards.len();
    for cause in slips.chain(forces) {
        watches.push(line(signals, 1.0, 0.0, cause));
        signals += 1;
    }
    signals
}
