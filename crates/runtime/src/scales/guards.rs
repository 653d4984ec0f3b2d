//! The size and the rounding of each guard, found by probing it.
//!
//! A guard may be in any unit. Its slope along the sizes of the state gives its size. Its slope along their magnitudes
//! gives the rounding that they pass on, and its second differences over a few minute moves give the rounding of its
//! own terms (Moré and Wild).

use dalembert_system::{Description, Kernel, Layout, POSE, Trigger};

use super::{ROUNDING, Sizes};
use crate::linear::{largest, refill, scatter};
use crate::state::State;

/// The share of the magnitudes by which the state is moved: enough to stir every rounding, too little to bend a guard.
const STIR: f64 = 1e-12;
const MOVES: usize = 4;

/// The share of the sizes by which the state is moved, for the slope along them.
const NUDGE: f64 = 1e-5;

/// A probe can miss the rounding by chance, so this share of the last one's counts too.
const MEMORY: f64 = 0.5;

/// Gaps change their scale slowly, so a model with no other guard is probed only once in this many steps.
const GAPS_ONLY: u32 = 8;

/// A force is solved for, which leaves this share of it as noise.
const SOLVED: f64 = 1e-11;

/// What the probes have shown of one collider's pose.
#[derive(Clone, Copy, Default)]
struct PoseScales {
    /// The rounding of its origin, and of its axes.
    rounding: [f64; 2],
    /// The size of its origin's motion.
    travel: f64,
}

/// The colliders' poses count as guards here.
#[derive(Clone)]
pub(crate) struct GuardScales {
    poses: Vec<PoseScales>,
    roundings: Vec<f64>,
    sizes: Vec<f64>,
    extents: Vec<f64>,
    /// The steps between probes, and those taken.
    interval: u32,
    steps: u32,
    weights: Vec<f64>,
    inputs: Vec<f64>,
    direction: Vec<f64>,
    samples: Vec<f64>,
}

impl GuardScales {
    pub(super) fn new(description: &Description) -> Self {
        let count = description.outputs(Kernel::Guards) + description.outputs(Kernel::Poses);
        let crossings = description.events.iter().filter(|event| matches!(event.trigger, Trigger::Crossing { .. }));
        let others =
            description.switches.len() + description.lookups.len() + description.limits.len() + crossings.count();
        let variables = if count == 0 { 0 } else { description.layout.work() };
        Self {
            poses: vec![PoseScales::default(); description.collisions.colliders.len()],
            roundings: vec![0.0; count],
            sizes: vec![0.0; count],
            extents: vec![0.0; count],
            interval: if others == 0 { GAPS_ONLY } else { 1 },
            steps: 0,
            // All of one sign and no two alike, so that neither a sum nor a difference of two variables hides them.
            weights: (1..=variables).map(|n| 1.0 + 1.5 * scatter(n * n)).collect(),
            inputs: Vec::new(),
            direction: Vec::new(),
            samples: vec![0.0; (MOVES + 1) * count],
        }
    }

    pub(super) fn keep_up(&mut self, state: &State, sizes: &Sizes) {
        self.steps += 1;
        if self.steps < GAPS_ONLY || self.steps.is_multiple_of(self.interval) {
            self.probe(state, sizes);
        }
    }

    pub(super) fn probe(&mut self, state: &State, sizes: &Sizes) {
        let count = self.sizes.len();
        if count == 0 {
            return;
        }
        refill(&mut self.inputs, state.inputs().iter().copied());
        sizes.write_magnitudes_by_input(state, &mut self.direction);
        // All lie to one side of the state, which may itself be on the cut of an arc tangent.
        (0..MOVES).for_each(|index| self.evaluate(state, index, (index + 1) as f64 * STIR));
        sizes.write_by_input(state, &mut self.direction);
        self.direction[Layout::TIME] = 0.0;
        self.evaluate(state, MOVES, NUDGE);

        for guard in 0..count {
            let [a, b, c, d, far] = std::array::from_fn(|sample| self.samples[sample * count + guard]);
            let (slope, noise) = ((d - a).abs() / (3.0 * STIR), (a - 2.0 * b + c).abs().max((b - 2.0 * c + d).abs()));
            let (rounding, size) = ((ROUNDING * slope).max(4.0 * noise), (far - a).abs() / NUDGE);
            if rounding.is_finite() && size.is_finite() {
                self.roundings[guard] = rounding.max(MEMORY * self.roundings[guard]);
                self.sizes[guard] = size.max(MEMORY * self.sizes[guard]);
                self.extents[guard] = self.extents[guard].max(a.abs());
            }
        }
        for event in state.description().events.iter().filter(|_| state.description().events_read_forces) {
            // The probes hold the forces still, so the values that such a guard has had must give its size.
            if let Trigger::Crossing { guard, .. } = event.trigger {
                self.sizes[guard] = self.sizes[guard].max(self.extents[guard]);
                self.roundings[guard] = self.roundings[guard].max(SOLVED * self.extents[guard]);
            }
        }
        for (pose, first) in self.poses.iter_mut().zip((state.topology().gaps().first_pose()..).step_by(POSE)) {
            let (origin, axes) = (first..first + 3, first + 3..first + POSE);
            let place = largest(&self.samples[origin.clone()]);
            pose.rounding = [(origin.clone(), place), (axes, 1.0)]
                .map(|(own, value)| largest(&self.roundings[own]).max(ROUNDING * value / 4.0));
            pose.travel = largest(&self.sizes[origin]);
        }
    }

    /// Takes a sample of the guards, with the state moved by this share of the direction.
    fn evaluate(&mut self, state: &State, sample: usize, share: f64) {
        let changes = self.direction.iter().zip(&self.weights).map(|(size, weight)| share * size * weight);
        self.inputs
            .iter_mut()
            .zip(state.inputs())
            .zip(changes)
            .for_each(|((input, value), change)| *input = value + change);
        let outputs = &mut self.samples[sample * self.sizes.len()..][..self.sizes.len()];
        state.write_guards(&self.inputs, outputs);
    }

    pub(super) fn observe(&mut self, values: &[f64]) {
        for (extent, value) in self.extents.iter_mut().zip(values) {
            *extent = if value.abs() > *extent { value.abs() } else { *extent };
        }
    }

    pub(crate) fn rounding(&self, guard: usize) -> f64 {
        self.roundings[guard]
    }

    /// The rounding of a gap between points that are up to `reach` from the origins of two colliders.
    #[inline]
    pub(crate) fn pose_rounding(&self, colliders: [usize; 2], reach: f64) -> f64 {
        let [first, second] = colliders.map(|collider| self.poses[collider].rounding);
        first[0].max(second[0]) + reach * first[1].max(second[1])
    }

    /// How far the origins of two colliders move when each variable does by its size.
    #[inline]
    pub(crate) fn travel(&self, colliders: [usize; 2]) -> f64 {
        self.poses[colliders[0]].travel.max(self.poses[colliders[1]].travel)
    }

    /// The largest error of an origin, at this tolerance.
    pub(super) fn pose_error(&self, tolerance: f64) -> f64 {
        self.poses.iter().map(|pose| tolerance * pose.travel + 4.0 * pose.rounding[0]).fold(0.0, f64::max)
    }

    /// How much it changes when each variable does by its size.
    pub(crate) fn size(&self, guard: usize) -> f64 {
        self.sizes[guard]
    }

    /// The furthest that it has been from zero.
    pub(crate) fn extent(&self, guard: usize) -> f64 {
        self.extents[guard]
    }
}
