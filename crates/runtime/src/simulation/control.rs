//! The error that a step may make in each integrated variable.

use dalembert_ode::Tolerance;

use crate::dynamics::StepStart;
use crate::linear::{refill, scatter};
use crate::plant::Plant;
use crate::scales::ROUNDING;

/// The errors of the steps add up, so each is held to this share of the tolerance.
const PER_STEP: f64 = 0.1;

/// A rate swings both ways, so that its range is twice its amplitude.
const OF_RATES: f64 = 0.5;

/// To find the noise in the derivative, the state is moved by this share of its magnitudes: enough to stir every
/// rounding, too little to bend the derivative (Moré and Wild).
const STIR: f64 = 1e-13;

/// An error estimate magnifies noise, and the next step may be longer than the last.
const NOISE_GAIN: f64 = 16.0;

/// The noise is measured again after this many steps, or at once when a step has been in trouble.
const NOISE_INTERVAL: u32 = 32;

/// While steps are below this share of the longest, the forcing is searched for noise at times this share apart.
const SLIGHT: (f64, f64) = (1e-3, 1e-7);
const TIMES: usize = 7;

/// What is rough by more than this share of its change over the longest step is a feature, and no rounding.
const ROUGHEST: f64 = 1e-12;

/// A slip this near to rest turns so sharply with the state that it would pass for noise.
const SHARP_SLIP: f64 = 1e4;

#[derive(Clone)]
pub(super) struct ErrorControl {
    per_step: f64,
    absolute: Vec<f64>,
    /// Positions and rates are measured from the start of the step, so that neither a place nor a steady speed loosens
    /// their tolerance.
    origin: Vec<f64>,
    /// The rounding noise in the derivative of each variable. No step is asked to resolve what it leaves.
    noise: Vec<f64>,
    steps_to_wait: u32,
    sizes: Vec<f64>,
    samples: Vec<f64>,
}

impl ErrorControl {
    pub(super) fn new(tolerance: f64, size: usize) -> Self {
        let ([absolute, noise], samples) = ([(); 2].map(|()| vec![0.0; size]), vec![0.0; (TIMES + 1) * size]);
        let per_step = (PER_STEP * tolerance).max(2e-15);
        Self { per_step, absolute, origin: Vec::new(), noise, steps_to_wait: 0, sizes: Vec::new(), samples }
    }

    pub(super) fn per_step(&self) -> f64 {
        self.per_step
    }

    /// Has the noise measured before the next step.
    pub(super) fn suspect_noise(&mut self) {
        self.steps_to_wait = 0;
    }

    /// Readies a step of about this length, or of 0 if that is yet to be chosen. `energy` is the largest in play so far.
    pub(super) fn begin_step(&mut self, plant: &mut Plant, start: &StepStart, step: f64, energy: f64) {
        if step > 0.0 && self.steps_to_wait == 0 && start.regularity == 1.0 && start.slowest_slip > SHARP_SLIP {
            let is_slight = step < SLIGHT.0 * plant.scales.sizes().horizon() && !plant.sliding.is_active();
            self.measure_noise(plant, is_slight);
            if is_slight {
                self.measure_noise_of_forcing(plant);
            }
            self.steps_to_wait = NOISE_INTERVAL;
        }
        self.steps_to_wait = self.steps_to_wait.saturating_sub(1);

        let (state, sizes, layout) = (&plant.state, plant.scales.sizes(), plant.state.layout());
        refill(&mut self.origin, state.integrated()[..layout.positions + layout.rates].iter().copied());
        // At a distance σ from a singular pose, the rounding of the positions moves them by ε/σ across the constraints,
        // and the rates by ε/σ². Projection takes that away again, so error control must not chase it.
        let singular =
            if start.regularity < 1.0 { 20.0 * f64::EPSILON * sizes.coarseness() / start.regularity } else { 0.0 };
        let (of_positions, of_rates) =
            (self.per_step.max(singular), (OF_RATES * self.per_step).max(singular / start.regularity));
        self.absolute.clear();
        for seat in state.topology().seats() {
            // The noise of an acceleration reaches its position too, unless stiffness holds that to its rounding.
            let noise = NOISE_GAIN * self.noise[layout.positions + seat.rate] * step * step;
            let allowed =
                (of_positions * sizes.positions()[seat.rate]).max(noise.min(ROUNDING * sizes.units()[seat.rate]));
            self.absolute.extend(std::iter::repeat_n(allowed, if seat.is_orientation { 4 } else { 1 }));
        }
        self.absolute.extend(sizes.rates().iter().map(|size| of_rates * size));
        self.absolute.extend((0..layout.states).map(|index| self.per_step * sizes.state(state, index)));
        // Work that starts from nothing has no size yet; the motion's own control covers those first steps.
        self.absolute.push(if energy > 0.0 { self.per_step.max(of_rates) * energy } else { f64::INFINITY });
        for (absolute, noise) in self.absolute.iter_mut().zip(&self.noise) {
            *absolute = absolute.max(NOISE_GAIN * noise * step);
        }
    }

    fn measure_noise(&mut self, plant: &mut Plant, is_slight: bool) {
        let (t, size) = (plant.state.time(), self.noise.len());
        plant.scales.sizes().write_magnitudes_by_input(&plant.state, &mut self.sizes);
        let (start, samples) = self.samples.split_at_mut(size);
        start.copy_from_slice(plant.state.integrated());
        for (sample, moves) in samples.chunks_exact_mut(size).zip(1..=4) {
            let moved = |index: usize, value: f64| {
                value + f64::from(moves) * STIR * (1.0 + scatter(index + 1)) * self.sizes[index]
            };
            plant.state.set_time(moved(0, t));
            for (index, value) in plant.state.integrated_mut()[..size - 1].iter_mut().enumerate() {
                *value = moved(index + 1, start[index]);
            }
            plant.write_derivative(sample);
        }
        plant.state.move_to(t, start);
        for (index, noise) in self.noise.iter_mut().enumerate() {
            let [a, b, c, d] = std::array::from_fn(|sample| samples[sample * size + index]);
            let found = (a - 2.0 * b + c).abs().max((b - 2.0 * c + d).abs()) / 2.0;
            // At rest every probe is the same, and may always miss what the last digit of the state does.
            let found = if is_slight { found.max(f64::EPSILON / STIR * (d - a).abs() / 3.0) } else { found };
            // A probe can miss the noise by chance, so the last one counts for a while.
            *noise = (0.25 * *noise).max(if found.is_finite() { found } else { 0.0 });
        }
    }

    /// A forcing that sets off as `1 - cos(t)` does rises in stairs, which are too wide for the stir to meet, and high
    /// beside the motion that it has caused so far. They show as third differences that change sign.
    fn measure_noise_of_forcing(&mut self, plant: &mut Plant) {
        let (t, horizon, size) = (plant.state.time(), plant.scales.sizes().horizon(), self.noise.len());
        let mut take = |samples: &mut [f64], sample: usize, share: f64| {
            plant.state.set_time(t + share * horizon);
            plant.write_derivative(&mut samples[sample * size..][..size]);
            plant.state.set_time(t);
        };
        let (samples, last) = (&mut self.samples[..], TIMES - 1);
        [0, last].into_iter().for_each(|sample| take(samples, sample, sample as f64 * SLIGHT.1));
        if samples[..size] == samples[last * size..][..size] {
            return;
        }
        (1..last).for_each(|sample| take(samples, sample, sample as f64 * SLIGHT.1));
        take(samples, TIMES, 1.0);
        for (index, noise) in self.noise.iter_mut().enumerate() {
            let at = |sample: usize| samples[sample * size + index];
            let third = |first: usize| (at(first + 3) - at(first)) - 3.0 * (at(first + 2) - at(first + 1));
            let turns = (0..TIMES - 4).map(|first| (third(first), third(first + 1))).filter(|(a, b)| a * b < 0.0);
            let found = turns.map(|(a, b)| a.abs().min(b.abs()) / 2.0).fold(0.0, f64::max);
            if found.is_finite() && found <= ROUGHEST * (at(TIMES) - at(0)).abs() {
                *noise = noise.max(found);
            }
        }
    }

    pub(super) fn tolerance(&self) -> Tolerance<'_> {
        Tolerance { relative: self.per_step, absolute: &self.absolute, origin: &self.origin }
    }
}
