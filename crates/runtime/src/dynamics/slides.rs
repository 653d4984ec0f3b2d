//! The direction of each sliding friction.
//!
//! Friction opposes the slip s. In a plane, the direction of s relaxes at the rate μ·N·W/|s|, which has no bound as a
//! slip sets off from rest or creeps; no step could follow it. Such a slip therefore *looks ahead*: its friction
//! opposes s + τ·ṡ, solved for together with ṡ. At s = 0 that is Coulomb's law for the accelerations, and its rate of
//! relaxation is at most 1/τ. Its only error is that the friction opposes a slip that differs from the true one by
//! the *lag* |s × direction|, which does not add up. τ is chosen in each step to keep the lag within the tolerance.

use std::ops::Range;

use dalembert_system::Bound;

use crate::equations::Rows;
use crate::linear::{direction, dot, length};
use crate::state::State;

/// This share of the slip that counts as rest is mixed in from the step's first direction, so that there always is one.
const CREEP: f64 = 0.1;

/// Looking ahead is worth its cost if the direction relaxes by this much within τ, and by the second within a step.
const STIFF: (f64, f64) = (0.3, 1.0);

/// A step may cover this share of the time in which a turning slip would stop, and the second of any other's.
const TOWARDS_STOP: (f64, f64) = (0.6, 1.15);

/// For a slip with one row it may cover this many times that, since the braking may be fading.
const PAST_STOP: f64 = 1.5;

/// A slip is straight if what lies across its acceleration is below this share of the slip that counts as rest.
const STRAIGHT: f64 = 1e-3;

/// One iteration turns a direction by at most this angle.
const LARGEST_TURN: f64 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// The direction of the mode: always for one row, and for two at the instant at which the mode begins.
    Guide,
    Slip,
    Ahead {
        time: f64,
    },
}

/// A friction that slides.
#[derive(Clone)]
pub(super) struct Slide {
    pub(super) friction: usize,
    pub(super) rows: Range<usize>,
    /// For a contact's friction, the contact's row, which comes just before, and the slot of μ.
    pub(super) pressed_by: Option<(usize, usize)>,
    pub(super) direction: [f64; 2],
    /// The signed length that was divided out to make `direction`; infinite if that does not turn.
    pub(super) pace: f64,
    /// The slip that counts as rest.
    pub(super) rest: f64,
    rule: Rule,
    /// The direction at the start of the step, and when that was.
    guide: ([f64; 2], f64),
    creep: f64,
    /// How far the slip ran against the direction at the start of the step, as one that was taken to be at rest may.
    backlash: f64,
    /// The size of the friction force and the growth of the slip: at the start of the step, then as last solved for.
    at_start: [f64; 2],
    size: f64,
}

/// What a slip is doing at the start of a step.
pub(super) struct Outset {
    pub(super) slip: [f64; 2],
    pub(super) acceleration: [f64; 2],
    pub(super) force: f64,
    /// An upper bound on the acceleration that a unit of friction causes.
    pub(super) mobility: f64,
    pub(super) rest: f64,
}

impl Slide {
    pub(super) fn new(state: &State, friction: usize, guide: [f64; 2]) -> Self {
        let description = state.description();
        let pressed_by = match state.bound(friction) {
            Bound::Coulomb { contact, coefficient } => Some((description.contacts[contact].row, coefficient)),
            Bound::Given => None,
        };
        let (rows, rule) = (description.frictions[friction].rows.clone(), Rule::Guide);
        let (direction, guide, pace) = (guide, (guide, state.time()), f64::INFINITY);
        Self {
            friction,
            rows,
            pressed_by,
            direction,
            pace,
            rest: 0.0,
            rule,
            guide,
            creep: 0.0,
            backlash: 0.0,
            at_start: [0.0; 2],
            size: 0.0,
        }
    }

    /// Chooses the rule for a step of about this length, from the direction as it has been solved for.
    pub(super) fn begin_step(&mut self, t: f64, step: f64, outset: &Outset) {
        let (earlier, since) = std::mem::replace(&mut self.guide, (self.direction, t));
        self.rest = outset.rest;
        if self.rows.len() == 1 {
            return;
        }
        let (speed, growth) = (length(outset.slip), dot(&outset.acceleration, &self.direction));
        let turning = if t > since { cross(earlier, self.direction).abs() / (t - since) } else { 0.0 };
        // The lag comes to τ·|s|·(the rate of turning).
        let time = (2.0 * step).min(0.5 * outset.rest / ((speed + growth.max(0.0) * step) * turning));
        let braking = outset.force * outset.mobility;
        let is_stiff = braking * time > STIFF.0 * speed && braking * step > STIFF.1 * speed;
        self.rule = if is_stiff || speed <= outset.rest { Rule::Ahead { time } } else { Rule::Slip };
        self.at_start = [outset.force, growth];
        self.backlash = (-dot(&outset.slip, &self.direction)).max(0.0);
        self.take_creep();
    }

    /// The longest step that is worth trying. A slip that is braked at an angle turns ever faster as it stops, so a step
    /// can cover only a part of the time that is left. Any other is carried through its stop, but not far.
    pub(super) fn longest_step(&self, outset: &Outset) -> f64 {
        if !(self.is_fading() && length(outset.slip) > self.rest) {
            return f64::INFINITY;
        }
        let time = length(outset.slip) / length(outset.acceleration);
        let turns = time * cross(self.direction, outset.acceleration).abs() > STRAIGHT * self.rest;
        time * if turns && self.rule == Rule::Slip { TOWARDS_STOP.0 } else { TOWARDS_STOP.1 }
    }

    /// The same for a slip with one row.
    pub(super) fn step_past_stop(&self, outset: &Outset) -> f64 {
        let time = -outset.slip[0] / outset.acceleration[0];
        if time > 0.0 && length(outset.slip) > self.rest { PAST_STOP * time } else { f64::INFINITY }
    }

    /// Makes the direction that of the slip itself, with nothing mixed in.
    pub(super) fn follow_slip(&mut self, slip: [f64; 2]) {
        (self.rule, self.guide.0, self.creep) = (Rule::Slip, direction(slip), 0.0);
    }

    /// Looks less far ahead, by this factor.
    pub(super) fn shorten_lookahead(&mut self, factor: f64) {
        if let Rule::Ahead { time } = &mut self.rule {
            *time *= factor;
            self.take_creep();
        }
    }

    /// A slip that is slowing gets back what looking ahead takes from it, so that s + τ·ṡ does not stop before s.
    fn take_creep(&mut self) {
        let taken = self.lookahead().unwrap_or(0.0) * (-self.at_start[1]).max(0.0);
        self.creep = CREEP * self.rest + 1.5 * (taken + self.backlash);
    }

    /// τ, if it looks ahead.
    pub(super) fn lookahead(&self) -> Option<f64> {
        if let Rule::Ahead { time } = self.rule { Some(time) } else { None }
    }

    fn mixed(&self, slip: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| slip[axis] + self.creep * self.guide.0[axis])
    }

    /// Sets the direction at a new state; if it looks ahead, a first guess at it.
    pub(super) fn aim(&mut self, rows: &Rows) {
        let (guide, mixed) = (self.guide.0, || self.mixed(rows.slip(self.friction)));
        (self.direction, self.pace) = match self.rule {
            Rule::Guide => (guide, f64::INFINITY),
            Rule::Ahead { time } => (guide, dot(&mixed(), &guide) + time * self.at_start[1]),
            // Past a stop it carries on as before, which keeps the step smooth until the stop has been located.
            Rule::Slip => {
                let mixed = mixed();
                let sense = 1_f64.copysign(dot(&mixed, &guide));
                (direction(mixed).map(|part| sense * part), sense * length(mixed))
            }
        };
        self.size = self.at_start[0];
    }

    /// At right angles to the direction.
    pub(super) fn across(&self) -> [f64; 2] {
        [-self.direction[1], self.direction[0]]
    }

    /// The law across the direction, linearised: acceleration + compliance·force = target. Returns the compliance.
    pub(super) fn compliance(&self, time: f64) -> f64 {
        self.pace / (time * self.size.max(f64::MIN_POSITIVE.sqrt()))
    }

    /// The target of that law.
    pub(super) fn target(&self, time: f64, slip: [f64; 2]) -> f64 {
        -cross(self.direction, self.mixed(slip)) / time
    }

    /// One step of Newton's method on the direction, from a solve with these forces. Returns the angle.
    pub(super) fn turn(&mut self, time: f64, outset: &Outset, force_across: f64) -> f64 {
        let mixed = self.mixed(outset.slip);
        let ahead = [0, 1].map(|axis| mixed[axis] + time * outset.acceleration[axis]);
        // The two are equal; each is the accurate one where its side of the law is the stiffer.
        let angle = match self.compliance(time).abs() < outset.mobility {
            true => -force_across / self.size,
            false => cross(self.direction, ahead) / self.pace,
        };
        let (angle, across) =
            (if angle.is_nan() { 0.0 } else { angle.clamp(-LARGEST_TURN, LARGEST_TURN) }, self.across());
        self.direction = direction([0, 1].map(|axis| self.direction[axis] + angle * across[axis]));
        (self.pace, self.size) = (dot(&ahead, &self.direction), outset.force);
        angle.abs()
    }

    /// The lag, in units of what is allowed.
    pub(super) fn lag(&self, rows: &Rows) -> f64 {
        self.lookahead().map_or(0.0, |_| cross(self.direction, rows.slip(self.friction)).abs() / self.rest)
    }

    /// Whether the slip was not growing at the start of the step.
    pub(super) fn is_fading(&self) -> bool {
        self.at_start[1] <= 0.0
    }
}

fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
