//! The event functions of a mode: its guards, each turned so that it is positive while the mode holds.

use dalembert_collision::Pieces;
use dalembert_system::{Description, Gap, Outcome, Pair, Place, Trigger};

use crate::plant::Plant;
use crate::proximity;
use crate::scales::ROUNDING;
use crate::sliding::{Branch, MARGIN_NOISE};
use crate::state::activity::Status;
use crate::state::{Guards, State, distance};

/// What it means when a guard fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    /// An open contact shuts.
    Gap(usize),
    /// A contact that overlaps comes clear: one that is compliant, or that waits for this.
    Exit(usize),
    /// So does a pair that waits.
    Clear(Pair),
    /// Two pieces of this set come to the end of their features.
    Margin(usize, Pieces),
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
    /// This margin of the motion along a switching surface is used up.
    Sliding(usize, Branch),
}

impl Cause {
    pub(crate) fn is_contact(self) -> bool {
        matches!(self, Self::Gap(_) | Self::Exit(_) | Self::Clear(_) | Self::Margin(..) | Self::Slip(_) | Self::Force)
    }

    /// The name and place of what it belongs to.
    pub(crate) fn subject(self, description: &Description) -> Option<(&str, &Place)> {
        Some(match self {
            Self::Gap(index) | Self::Exit(index) => {
                (&description.contacts[index].name, &description.contacts[index].place)
            }
            Self::Clear(Pair { set, .. }) | Self::Margin(set, _) => {
                (&description.collisions.sets[set].name, &description.collisions.sets[set].place)
            }
            Self::Slip(index) => (&description.frictions[index].name, &description.frictions[index].place),
            Self::Switch(index, _) => (&description.switches[index].name, &description.switches[index].place),
            Self::Lookup(index, _) => (&description.lookups[index].name, &description.lookups[index].place),
            Self::Crossing(index, _) => (&description.events[index].name, &description.events[index].place),
            Self::Limit(index) => (&description.limits[index].message, &description.limits[index].place),
            Self::Sliding(_, branch) => branch.subject(description),
            Self::Force => return None,
        })
    }
}

/// How a function is read from the signals: the guards and the poses, then the slips, the force margins and
/// the margins of sliding.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Line {
        signal: usize,
        sign: f64,
        shift: f64,
    },
    Spheres {
        centres: [usize; 2],
        reach: f64,
    },
    /// The gap of any contact, times a sign.
    Gap {
        contact: usize,
        sign: f64,
    },
    /// How far the normal of a contact point may still turn.
    Triad(usize),
    /// How far a pair overlaps.
    Depth(Pair),
    /// By the index of the near pieces.
    Margin {
        near: usize,
        margin: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct EventFunction {
    pub(super) source: Source,
    pub(super) cause: Cause,
    /// The mode in which the fields below were last set; the first look in a new mode sets them again.
    pub(super) armed_in: u64,
    /// Where it started, if that was below zero and it has not risen since; else zero.
    pub(super) base: f64,
    pub(super) has_risen: bool,
    /// Noise that it has been seen to have, beyond what was expected.
    pub(super) roughness: f64,
    /// A switch whose guard is exactly zero leaves that state at the least sign of movement.
    pub(super) is_hair_trigger: bool,
}

/// What may be wrong with a function's value.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    pub(super) rounding: f64,
    /// What the error of integration may add.
    pub(super) drift: f64,
}

impl EventFunction {
    pub(super) fn new(source: Source, cause: Cause) -> Self {
        Self { source, cause, armed_in: 0, base: 0.0, has_risen: false, roughness: 0.0, is_hair_trigger: false }
    }

    #[inline]
    pub(super) fn value(&self, state: &State, signals: &[f64]) -> f64 {
        match self.source {
            Source::Line { signal, sign, shift } => sign * signals[signal] + shift,
            Source::Spheres { centres, reach } => distance(signals, centres) - reach,
            Source::Gap { contact, sign } => sign * Guards::new(state, signals).gap(contact),
            Source::Triad(contact) => {
                let point = state.point(contact).zip(state.world());
                point.map_or(f64::NAN, |(it, world)| 0.5 + it.triad_margin(world, Guards::new(state, signals).poses()))
            }
            Source::Depth(pair) => -proximity::distance(state, pair, Guards::new(state, signals).poses()),
            Source::Margin { near, margin } => {
                let manifold = state.points().near()[near].manifold.as_ref().zip(state.world());
                manifold.map_or(f64::NAN, |(it, world)| it.margin(world, margin, Guards::new(state, signals).poses()))
            }
        }
    }

    /// `is_exact` says that the steps keep at zero what ought to stay there, as explicit ones with no rows do.
    pub(super) fn noise(&self, plant: &Plant, signals: Signals, is_exact: bool) -> Noise {
        let Plant { state, scales, dynamics, .. } = plant;
        let (rounding, drift) = match (self.cause, self.source) {
            // A contact that has only just opened is as far off as the closed ones beside it have drifted.
            (Cause::Gap(contact), _) if !self.has_risen && !is_exact && state.activity().is_rigid(contact) => {
                (scales.gap_rounding(state, contact), scales.shut(state, contact))
            }
            (Cause::Gap(contact) | Cause::Exit(contact), _) => (scales.gap_rounding(state, contact), 0.0),
            (_, Source::Triad(_)) => (ROUNDING, scales.decisive()),
            (Cause::Margin(_, pieces), _) => (state.world().map_or(0.0, |it| scales.pieces_rounding(it, pieces)), 0.0),
            (Cause::Clear(_), _) => (0.0, scales.pose_error()),
            (Cause::Slip(_), Source::Line { signal, .. }) => {
                let rest = dynamics.rest_slip(signal - signals.guards);
                (f64::EPSILON * rest / scales.decisive(), rest / 2.0)
            }
            (Cause::Force, Source::Line { signal, .. }) => {
                (dynamics.margin_rounding(signal - signals.guards - signals.slips), 0.0)
            }
            (Cause::Sliding(..), _) => (MARGIN_NOISE, 0.0),
            (_, Source::Line { signal, shift, .. }) => {
                let rounding = scales.guards().rounding(signal) + 4.0 * f64::EPSILON * shift.abs();
                (rounding, if is_exact { 0.0 } else { scales.guard_drift(signal) })
            }
            _ => unreachable!("only contacts have other sources"),
        };
        Noise { rounding, drift }
    }
}

/// How many signals there are of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Signals {
    pub(super) guards: usize,
    pub(super) slips: usize,
    pub(super) margins: usize,
    pub(super) sliding: usize,
}

impl Signals {
    pub(super) fn count(self) -> usize {
        self.guards + self.slips + self.margins + self.sliding
    }

    /// How many must be worked out to have this function's.
    pub(super) fn needed_for(self, cause: Cause) -> usize {
        match cause {
            Cause::Sliding(..) => self.count(),
            Cause::Force => self.guards + self.slips + self.margins,
            Cause::Slip(_) => self.guards + self.slips,
            _ => self.guards,
        }
    }
}

/// The function that a contact has at present, if any.
pub(super) fn of_contact(plant: &Plant, contact: usize) -> Option<EventFunction> {
    let (sign, cause) = match plant.state.activity().status(contact) {
        Status::Rigid | Status::Apart if !plant.mode().is_closed(contact) => (1.0, Cause::Gap(contact)),
        Status::Pressed | Status::Waiting => (-1.0, Cause::Exit(contact)),
        _ => return None,
    };
    let source = match plant.state.topology().gaps().of(contact) {
        Gap::Guard(signal) => Source::Line { signal, sign, shift: 0.0 },
        // The scanner has this one in every mode.
        Gap::Spheres { .. } if sign > 0.0 => return None,
        _ => Source::Gap { contact, sign },
    };
    Some(EventFunction::new(source, cause))
}

/// Adds the functions of the mode, but for those of spheres and of contact points. `sides` has the sign of each event's guard; `passed`
/// tells which limits have had their warning.
pub(super) fn list(plant: &Plant, sides: &[f64], passed: &[bool], functions: &mut Vec<EventFunction>) -> Signals {
    let (description, mode, state) = (plant.description(), plant.mode(), &plant.state);
    let line = |signal, sign, shift, cause| EventFunction::new(Source::Line { signal, sign, shift }, cause);
    // From zero it may go either way.
    let signs = |side: f64| [1.0, -1.0].into_iter().filter(move |&sign| side == sign || side == 0.0);

    let derived = state.system().description.contacts.iter().enumerate();
    let watched = derived.filter(|(_, it)| matches!(it.gap, Gap::Guard(_)) || state.activity().can_change());
    functions.extend(watched.filter_map(|(contact, _)| of_contact(plant, contact)));
    functions
        .extend(state.activity().waiting().iter().map(|&it| EventFunction::new(Source::Depth(it), Cause::Clear(it))));
    for (index, (switch, &side)) in description.switches.iter().zip(state.signs()).enumerate() {
        let function = |sign: f64| line(switch.guard, sign, 0.0, Cause::Switch(index, -sign));
        functions.extend(signs(side).map(|sign| EventFunction { is_hair_trigger: side == 0.0, ..function(sign) }));
    }
    for (index, (lookup, &at)) in
        description.lookups.iter().zip(&state.inputs()[state.layout().piece_range()]).enumerate()
    {
        let (start, end) = description.tables[lookup.table].piece(at);
        functions.extend(start.is_finite().then(|| line(lookup.guard, 1.0, -start, Cause::Lookup(index, -1.0))));
        functions.extend(end.is_finite().then(|| line(lookup.guard, -1.0, end, Cause::Lookup(index, 1.0))));
    }
    for (index, (event, &side)) in description.events.iter().zip(sides).enumerate() {
        if let Trigger::Crossing { guard, .. } = event.trigger {
            functions.extend(signs(side).map(|sign| line(guard, sign, 0.0, Cause::Crossing(index, -sign))));
        }
    }
    for (index, limit) in description.limits.iter().enumerate() {
        if limit.outcome != Outcome::WarnAtStart && !passed[index] {
            functions.push(line(limit.guard, 1.0, 0.0, Cause::Limit(index)));
        }
    }

    functions.retain(|function| match function.cause {
        Cause::Switch(index, _) => !plant.sliding.holds(Branch::Switch(index)),
        Cause::Lookup(index, _) => !plant.sliding.holds(Branch::Lookup(index)),
        _ => true,
    });

    let (guards, held) = (state.topology().gaps().value_count(), mode.closed().len() + mode.stuck().count());
    let signals = Signals {
        guards,
        slips: mode.sliding().count(),
        margins: held + usize::from(held > 0),
        sliding: plant.sliding.margins().count(),
    };
    let causes = mode
        .sliding()
        .map(|(friction, _)| Cause::Slip(friction))
        .chain(std::iter::repeat_n(Cause::Force, signals.margins))
        .chain(plant.sliding.margins().enumerate().map(|(margin, branch)| Cause::Sliding(margin, branch)));
    functions.extend(causes.zip(guards..).map(|(cause, signal)| line(signal, 1.0, 0.0, cause)));
    signals
}
