//! A walk from a pose to one where the forces balance, in steps no longer than the linear model can be trusted for.

use dalembert_system::{Kernel, SwitchKind};
use nalgebra::DVector;

use super::pose::{Obstacle, Pose, Resting, Row};
use super::step::{NEGLIGIBLE, Problem, Step};
use crate::scaling::Scaling;
use crate::state::State;
use crate::subspaces::largest;

/// The first step is this short, in units of the coordinates, since those are only rough.
const FIRST_REACH: f64 = 1e-3;
/// An angle moves at most this in a step, until the equations prove linear in it.
const TURN: f64 = 0.4;
/// A walk that kept its heading and pace for this many steps is running away, however small the force has become.
const RUNAWAY_STEPS: u32 = 5;
/// Downhill, and by Newton's method.
const MAX_STEPS: (u32, u32) = (3000, 100);
/// A walk that hardly moves for this many steps in a row is stuck.
const MAX_MINUTE_STEPS: u32 = 300;
/// Newton's method has lost its way after this many steps that the equations did not bear out.
const MAX_SETBACKS: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Downhill, as the mechanism would creep through oil.
    Settle,
    /// Newton's method, which is drawn to unstable poses as well.
    Any,
}

pub(super) enum End {
    Balanced,
    /// It went farther than allowed.
    Strayed,
    /// It was still moving after all its steps.
    Restless,
    /// Its steps shrank to nothing.
    Stuck,
}

pub(super) struct Search<'a> {
    aim: Aim,
    pub(super) pose: Pose<'a>,
    pub(super) multipliers: Vec<f64>,
    /// The last of the model's limits that was in the way, and the last switch that flipped to and fro.
    pub(super) limit: Option<usize>,
    pub(super) chattering: Option<usize>,
    /// σ.
    shift: f64,
    reach: f64,
    turn: f64,
    /// The last whole step taken.
    last: DVector<f64>,
    steady_steps: u32,
    setbacks: u32,
}

impl<'a> Search<'a> {
    pub(super) fn new(state: State, scaling: &'a Scaling, aim: Aim, resting: Resting) -> Result<Self, Obstacle> {
        let pose = Pose::new(state, scaling, &[], resting)?;
        let multipliers = vec![0.0; pose.rows.len()];
        let shift = largest(&pose.load) * if aim == Aim::Settle { 1.0 / FIRST_REACH } else { 1e-4 };
        let last = DVector::zeros(pose.sizes.len());
        let (limit, chattering, reach, turn) = (None, None, FIRST_REACH, TURN);
        Ok(Self { aim, pose, multipliers, limit, chattering, shift, reach, turn, last, steady_steps: 0, setbacks: 0 })
    }

    /// Walks until the forces balance, within a distance of `origin`.
    pub(super) fn run(&mut self, origin: &State, radius: f64) -> End {
        let (mut best, mut stalls, mut minute_steps) = (f64::INFINITY, 0, 0);
        for _ in 0..if self.aim == Aim::Settle { MAX_STEPS.0 } else { MAX_STEPS.1 } {
            let Some((step, cut)) = self.propose() else { return End::Stuck };
            let whole = &self.pose.basis * &step.motion;
            let (length, last_length) = (whole.norm(), self.last.norm());
            let onward = whole.dot(&self.last) > 0.9 * length * last_length;
            self.steady_steps = if onward && length > 0.9 * last_length { self.steady_steps + 1 } else { 0 };
            let travelling =
                self.steady_steps >= RUNAWAY_STEPS || (onward && length > 1e-5 * largest(&self.pose.sizes));

            let misfit = self.pose.misfit(&step.multipliers);
            stalls = if misfit < 0.5 * best || misfit > 1e3 { 0 } else { stalls + 1 };
            best = if misfit > 1e3 { f64::INFINITY } else { best.min(misfit) };
            let balanced = (misfit <= 1.0 || stalls >= 3) && !travelling;
            // Soft parts beside stiff ones, and flat minima, gain from steps within the rounding of the forces.
            let gaining = length < 0.8 * last_length && length > f64::EPSILON;
            if balanced && !gaining {
                self.multipliers = step.multipliers;
                return End::Balanced;
            }
            let (minute, least_shift) = (length < 1e-5 * largest(&self.pose.sizes), step.least_shift);
            minute_steps = if minute { minute_steps + 1 } else { 0 };
            let load = largest(&self.pose.imbalance(&self.multipliers));
            self.take(step, whole, cut);
            // A spring to the pose that had to match a great force is not needed once that is gone.
            let relief = (largest(&self.pose.imbalance(&self.multipliers)) / load).max(1e-3);
            if let Some(least) = least_shift.filter(|_| minute && length > 0.8 * last_length) {
                // With next to no spring, rounding errors push on what nothing holds.
                self.shift = 1e6 * least;
            } else if !balanced {
                self.shift *= match self.aim {
                    Aim::Settle if cut => relief.min(0.3),
                    Aim::Settle => relief.min(0.1),
                    Aim::Any if cut => 1.0,
                    Aim::Any => 0.05,
                };
            }
            if self.distance(origin)[0] > radius {
                return End::Strayed;
            }
            if self.reach < 1e-14
                || minute_steps > MAX_MINUTE_STEPS
                || (self.aim == Aim::Any && self.setbacks > MAX_SETBACKS)
            {
                return End::Stuck;
            }
        }
        End::Restless
    }

    /// The distance from a pose, and the part of it that is in angles.
    pub(super) fn distance(&self, origin: &State) -> [f64; 2] {
        let displacement = self.pose.displacement_from(origin);
        let turns =
            displacement.iter().zip(&self.pose.scaling.is_angle).filter(|pair| *pair.1).map(|pair| pair.0 * pair.0);
        [displacement.norm(), turns.sum::<f64>().sqrt()]
    }

    /// Whether it rests on a contact, or hangs by a cable, that was free in the first pose.
    pub(super) fn has_landed(&self, first: &Pose) -> bool {
        let (description, guards) = (first.state.description(), first.state.evaluate(Kernel::Guards));
        let sizes = first.scaling.guard_sizes(&first.state);
        let mut contacts = self.pose.contact_rows();
        let switches = description.switches.iter().zip(description.layout.switch_range());
        let mut cables = switches.filter(|(switch, _)| switch.kind == SwitchKind::Cable);
        contacts.any(|row| self.multipliers[row] > 0.0 && first.rows.get(row).is_none_or(|it| it.value > NEGLIGIBLE))
            || cables.any(|(switch, slot)| {
                self.pose.state.inputs()[slot] > 0.0 && guards[switch.guard] < -NEGLIGIBLE * sizes[switch.guard]
            })
    }

    /// By what factor a motion is too long.
    fn excess(&self, motion: &DVector<f64>, reach: f64) -> f64 {
        let allowed = |angle: &bool| if *angle { reach.min(self.turn) } else { reach };
        let whole = &self.pose.basis * motion;
        whole
            .iter()
            .zip(self.pose.scaling.is_angle.iter().chain(std::iter::repeat(&false)))
            .map(|(step, angle)| step.abs() / allowed(angle))
            .fold(0.0, f64::max)
    }

    /// A step within reach, and whether the reach cut it short.
    fn propose(&mut self) -> Option<(Step, bool)> {
        // No spring to the present pose can shorten the way out of a contact.
        let depths = self.pose.contact_rows().filter(|&row| self.pose.rows[row].value < 0.0);
        let depths = depths.map(|row| -self.pose.rows[row].value / self.pose.reduced(row).norm().max(1e-3));
        let reach = self.reach.max(3.0 * depths.fold(0.0, f64::max));

        let first_shift = self.shift;
        let mut fallback = None;
        for attempt in 0..40 {
            let problem = if self.aim == Aim::Any { Problem::for_newton } else { Problem::new };
            let step = problem(&self.pose, &self.multipliers, self.shift, reach).solve();
            let excess = step.as_ref().map_or(10.0, |step| self.excess(&step.motion, reach));
            match step {
                Some(step) if self.aim == Aim::Any => return Some((shortened(step, excess), excess > 1.0)),
                Some(step) if step.downhill && excess <= 1.0 => return Some((step, attempt > 0 || excess > 0.3)),
                Some(step) if step.downhill && fallback.is_none() => fallback = Some(shortened(step, excess)),
                _ => {}
            }
            self.shift = (self.shift * excess.clamp(2.0, 10.0)).max(1e-10 * largest(&self.pose.stiffness)).max(1e-30);
        }
        self.shift = first_shift;
        Some((fallback?, true))
    }

    /// Moves if the equations bear the step out, and adapts the reach.
    fn take(&mut self, step: Step, whole: DVector<f64>, cut: bool) {
        self.try_step(step, whole, cut);
        self.multipliers.resize(self.pose.rows.len(), 0.0);
    }

    fn try_step(&mut self, step: Step, whole: DVector<f64>, cut: bool) {
        let length = largest(&whole);
        let next = match self.pose.moved(&whole, &step.multipliers) {
            Ok(next) => next,
            Err(obstacle) => {
                if let Obstacle::Limit(index) = obstacle {
                    self.limit = Some(index);
                }
                return self.refuse(length);
            }
        };
        let signs = self.pose.state.layout().switch_range();
        let flipped = signs.clone().position(|slot| self.pose.state.inputs()[slot] != next.state.inputs()[slot]);
        let error = if length < 1e-11 * largest(&self.pose.sizes) { 0.0 } else { self.nonlinearity(&step, &next) };
        if error > 0.75 && flipped.is_none() {
            self.setbacks += 1;
            self.refuse(length);
            // The stiffness may only have lacked the contacts' forces.
            if let Ok(pose) =
                Pose::new(self.pose.state.clone(), self.pose.scaling, &step.multipliers, self.pose.resting)
            {
                (self.pose, self.multipliers) = (pose, step.multipliers);
            }
            return;
        }
        let (next, whole) = match flipped {
            Some(_) if self.aim == Aim::Settle => self.back_off(next, whole, &step.multipliers),
            _ => (next, whole),
        };
        let reversed = whole.dot(&self.last) < -0.5 * whole.norm() * self.last.norm();
        if flipped.is_some() && reversed && length > 0.5 * largest(&self.last) {
            (self.reach, self.chattering) = (0.4 * length, flipped);
        } else if cut && error < 0.3 {
            self.reach = self.reach.max(if self.chattering.is_some() { 1.5 } else { 3.0 } * length);
        }
        self.turn = if error < 1e-4 { (2.0 * self.turn).min(self.reach.max(TURN)) } else { TURN };
        (self.pose, self.multipliers, self.last) = (next, step.multipliers, whole);
    }

    /// Asks for a shorter step. One out of a contact may pass the reach, and only a stiffer spring shortens that.
    fn refuse(&mut self, length: f64) {
        if length > self.reach && self.aim == Aim::Settle {
            self.shift *= 30.0;
        }
        self.reach = 0.3 * length;
    }

    /// A step that ran into something stiff, such as a slack cable's end, goes back to where its force was spent.
    fn back_off(&self, mut pose: Pose<'a>, mut whole: DVector<f64>, multipliers: &[f64]) -> (Pose<'a>, DVector<f64>) {
        for _ in 0..8 {
            let (first, along) = (self.pose.basis.tr_mul(&whole), pose.basis.tr_mul(&whole));
            let (drive, push) = (first.dot(&self.pose.imbalance(multipliers)), along.dot(&pose.imbalance(multipliers)));
            let back = -push / along.dot(&(&pose.stiffness * &along));
            if push >= -drive.abs() || !(0.0..1.0).contains(&back) {
                break;
            }
            let shorter = &whole * (1.0 - back);
            let Ok(nearer) = self.pose.moved(&shorter, multipliers) else { break };
            (pose, whole) = (nearer, shorter);
        }
        (pose, whole)
    }

    /// The correction that the linear model's error calls for, relative to the step. Where the stiffness changes
    /// much, as when a stiff spring swings or a cable comes taut, the kinder of the two poses judges.
    fn nonlinearity(&self, step: &Step, next: &Pose) -> f64 {
        let (pose, multipliers) = (&self.pose, &step.multipliers);
        let expected = pose.imbalance(multipliers) - &pose.stiffness * &step.motion;
        let error = &next.basis * next.imbalance(multipliers) - &pose.basis * expected;
        let whole = &pose.basis * &step.motion;
        // A contact point that has come or gone says nothing of the step.
        let error_of = |(old, new): (&Row, &Row)| match old.is_vacant() || new.is_vacant() {
            true => 0.0,
            false => new.value - old.value - old.along(&whole),
        };
        let (mut gap_errors, mut multipliers) =
            (Vec::from_iter(pose.rows.iter().zip(&next.rows).map(error_of)), multipliers.clone());
        [&mut gap_errors, &mut multipliers].into_iter().for_each(|by_row| by_row.resize(next.rows.len(), 0.0));
        let judge = |pose: &Pose| {
            let problem = Problem::new(pose, &multipliers, self.shift, 0.0);
            problem.correction(pose.basis.tr_mul(&error), &gap_errors)
        };
        let correction = judge(pose).min(judge(next));
        let projection = next.displacement_from(&pose.state) - whole.rows(0, pose.state.layout().rates);
        correction.max(largest(&projection)) / largest(&step.motion)
    }
}

fn shortened(mut step: Step, excess: f64) -> Step {
    step.motion /= excess.max(1.0);
    step
}
