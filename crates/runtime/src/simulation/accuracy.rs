//! All the small numbers that follow from the tolerance.

use dalembert_ode::Tolerance;
use dalembert_system::Layout;

use crate::contact::Thresholds;
use crate::dynamics::Dynamics;
use crate::linear::largest;
use crate::phrases::rate_count;

/// The errors of the steps add up, so each is held to this share of the tolerance.
const PER_STEP: f64 = 0.1;

/// The tolerance is relative above 1 and absolute below. A model that stays small gets it relative to its own size,
/// down to this; further would be to chase the rounding of forces that balance.
const SMALLEST_SIZE: f64 = 1e-3;

/// A step may err by this share of the slowest slip that can turn, but need not be more accurate than [`TIGHTEST`].
const OF_SLIP: f64 = 1e-5;
const TIGHTEST: f64 = 1e-13;

#[derive(Clone)]
pub(super) struct Accuracy {
    tolerance: f64,
    layout: Layout,
    /// The largest position and rate so far, from [`SMALLEST_SIZE`] to 1.
    position_size: f64,
    rate_size: f64,
    absolute: Vec<f64>,
    /// The share of the usual error that the step in hand may make, and the absolute errors that follow.
    tightened: (f64, Vec<f64>),
    /// Coordinates whose start says that they are smaller still, and so go by their own size.
    small: Vec<Small>,
}

#[derive(Clone)]
struct Small {
    /// Its position and its rate, by their indices in the state.
    indices: [usize; 2],
    sizes: [f64; 2],
}

impl Accuracy {
    pub(super) fn new(tolerance: f64, layout: Layout) -> Self {
        let absolute = vec![0.0; layout.integrated_range().len()];
        Self {
            tolerance,
            layout,
            position_size: SMALLEST_SIZE,
            rate_size: SMALLEST_SIZE,
            tightened: (1.0, absolute.clone()),
            absolute,
            small: Vec::new(),
        }
    }

    /// Notes the coordinates whose start, as written or set, is tiny but more than a rounded zero.
    pub(super) fn find_small(&mut self, dynamics: &Dynamics, set: &[(usize, f64)]) {
        let mut indices = [0, self.layout.positions];
        for coordinate in &dynamics.description().coordinates {
            let slots = [coordinate.initial.first(), coordinate.rate.iter().flatten().next()];
            let start = [0, 1].map(|part| match set.iter().rfind(|(input, _)| *input == indices[part] + 1) {
                Some(&(_, value)) => value,
                None => slots[part].map_or(0.0, |&slot| dynamics.constants[slot]),
            });
            if !coordinate.is_orientation() && (1e-14..0.1 * SMALLEST_SIZE).contains(&largest(&start)) {
                self.small.push(Small { indices, sizes: [largest(&start); 2] });
            }
            indices = [indices[0] + coordinate.initial.len(), indices[1] + rate_count(coordinate)];
        }
    }

    /// Whether every coordinate that started small has stayed below what contact and friction can resolve.
    pub(super) fn is_too_small_for_contact(&self) -> bool {
        let is_tiny = |small: &Small| small.sizes[0] < 1e-7;
        self.position_size <= SMALLEST_SIZE && !self.small.is_empty() && self.small.iter().all(is_tiny)
    }

    /// The sizes of the positions and of the rates, which a saved state keeps.
    pub(super) fn sizes(&self) -> [f64; 2] {
        [self.position_size, self.rate_size]
    }

    pub(super) fn set_sizes(&mut self, sizes: [f64; 2]) {
        [self.position_size, self.rate_size] = sizes.map(|size| size.clamp(SMALLEST_SIZE, 1.0));
    }

    fn per_step(&self) -> f64 {
        (PER_STEP * self.tolerance).max(2e-15)
    }

    /// A spring turns the rounding of the positions into this noise in the rates, which no shorter step removes.
    fn rate_noise(&self) -> f64 {
        100.0 * f64::EPSILON * self.position_size
    }

    /// Takes in the sizes of the state, and of the energies in play.
    pub(super) fn observe(&mut self, dynamics: &Dynamics, energy: f64) {
        let (layout, per_step) = (self.layout, self.per_step());
        self.position_size = dynamics.position_scale(self.position_size).min(1.0);
        self.rate_size = largest(dynamics.rates()).max(self.rate_size).min(1.0);
        let noise = self.rate_noise();
        let (positions, rest) = self.absolute.split_at_mut(layout.positions);
        let (rates, rest) = rest.split_at_mut(layout.rates);
        positions.fill(per_step * self.position_size);
        rates.fill((per_step * self.rate_size).max(noise));
        // States have no unit in common, so each goes by its own size.
        for (absolute, state) in rest.iter_mut().zip(&dynamics.inputs[layout.state_range()]) {
            *absolute = absolute.max(per_step * state.abs().clamp(SMALLEST_SIZE, 1.0));
        }
        // Work that starts from nothing has no size yet; the motion's own control covers those first steps.
        rest[layout.states] = if energy > 0.0 { per_step * energy.max(SMALLEST_SIZE.powi(2)) } else { f64::INFINITY };
        for Small { indices, sizes } in &mut self.small {
            for (&index, size) in indices.iter().zip(sizes) {
                *size = size.max(dynamics.state()[index].abs());
                self.absolute[index] = self.absolute[index].min(per_step.max(1e-13) * *size);
            }
        }
    }

    /// At a distance σ from a singular pose, the rounding of the positions moves them by ε/σ across the constraints,
    /// and the rates by ε/σ². Projection takes that away again, so error control must not chase it.
    pub(super) fn allow_for_singularity(&mut self, dynamics: &Dynamics, distance: f64) {
        if distance < 1.0 {
            let position = 20.0 * f64::EPSILON * dynamics.position_scale(1.0) / distance;
            let rate = position / distance * largest(dynamics.rates());
            let (positions, rest) = self.absolute.split_at_mut(self.layout.positions);
            positions.iter_mut().for_each(|absolute| *absolute = absolute.max(position));
            rest[..self.layout.rates].iter_mut().for_each(|absolute| *absolute = absolute.max(rate));
            // The work of a driven constraint has that noise too.
            rest[self.layout.rates + self.layout.states] *= (rate / (self.tolerance * PER_STEP)).max(1.0);
        }
    }

    /// Friction turns with its slip, so errors as large as a slow slip would throw it about, and would hide from the
    /// stepper how stiff that turning is. After `begin_step`.
    pub(super) fn allow_for_slow_slip(&mut self, dynamics: &Dynamics) {
        let usual = self.per_step() * (self.rate_size + largest(dynamics.rates()));
        let share = (OF_SLIP * dynamics.slowest_turning_slip() / usual).max(TIGHTEST / self.per_step()).min(1.0);
        self.tightened.0 = share;
        if share < 1.0 {
            self.tightened.1.copy_from_slice(&self.absolute);
            let noise = self.rate_noise();
            for absolute in &mut self.tightened.1[..self.layout.positions + self.layout.rates] {
                *absolute = (share * *absolute).max(noise).min(*absolute);
            }
        }
    }

    pub(super) fn step_tolerance(&self) -> Tolerance<'_> {
        let (share, tight) = &self.tightened;
        Tolerance { relative: share * self.per_step(), absolute: if *share < 1.0 { tight } else { &self.absolute } }
    }

    /// How far a step may take a row's value from zero, before projection.
    pub(super) fn position_drift(&self) -> f64 {
        0.05 * self.tolerance
    }

    /// Likewise for its speed, as a share of the terms that make that up.
    pub(super) fn rate_drift(&self) -> f64 {
        (0.5 * self.tolerance).max(1e-13)
    }

    /// What integration may add to a value that ought to stay at zero.
    pub(super) fn noise(&self) -> f64 {
        self.tolerance.min(1e-7) * self.position_size.max(self.rate_size)
    }

    /// The direction of a slip turns at a rate that grows as the slip falls, so below this floor its onset would take
    /// steps without number.
    pub(super) fn creep_speed(&self) -> f64 {
        (0.3 * self.tolerance).clamp(3e-9, 1e-5) * self.rate_size.max(0.1)
    }

    /// `coarseness` is 1 unless events are piling up.
    pub(super) fn thresholds(&self, coarseness: f64) -> Thresholds {
        Thresholds {
            gap: coarseness * (0.01 * self.tolerance).clamp(1e-13, 1e-9) * self.position_size.max(0.01),
            slip: coarseness * 10.0 * self.creep_speed(),
            speed_share: coarseness * (0.01 * self.tolerance).clamp(1e-13, 1e-9),
        }
    }
}
