//! The variational equation, Ṡ = ∂f/∂x·S + ∂f/∂p, along the dense output of a step.
//!
//! It takes its own steps within those of the run, under its own error control: a run that stands still takes long
//! steps while its neighbours swing.

use dalembert_ode::{Method, Pattern, Problem, Stepper, Tolerance};
use dalembert_system::Kernel;

use super::bundle::Bundle;
use super::direction::Direction;
use super::tangents::is_differenced;
use crate::events::Dense;
use crate::linear::{larger, refill};
use crate::plant::Plant;

/// Each step is held to this share of the tolerance. The errors of the run's own steps are in the result anyway.
const PER_STEP: f64 = 0.5;

/// The least error that may be asked of a step, and of one whose equations are differenced.
const LEAST: (f64, f64) = (1e-14, 1e-9);

/// A small part of a direction is held to the tolerance of one that is this share of the largest.
const FLOOR: f64 = 0.01;

/// The rate of an integrand is integrated to this share of its size, to see whether it has jumped.
pub(super) const CONTINUITY: f64 = 1e-7;

/// A slip that turns as it stops has no slope at that very instant. This share of a step may be left out for that.
const LAST_SLIVER: f64 = 1e-6;

/// It has stalled after this many steps within one of the run, if they have been below this share of the longest.
const STALLED: (usize, f64) = (100, 1e-6);

/// The columns whose integrals are differentiated: of each itself, or of its square.
#[derive(Clone, Default)]
pub(super) struct Integrands {
    pub(super) columns: Vec<usize>,
    pub(super) are_squared: Vec<bool>,
    pub(super) reads_forces: bool,
    /// The largest that each column has been.
    pub(super) sizes: Vec<f64>,
    /// The derivative of each integral, direction by direction.
    pub(super) slopes: Vec<f64>,
}

#[derive(Clone)]
pub(super) struct Flow {
    stepper: Stepper,
    /// For each direction its positions, rates, states and work, and its integrals; then each integrand's change.
    values: Vec<f64>,
    /// The largest that each has been.
    peaks: Vec<f64>,
    absolute: Vec<f64>,
    relative: f64,
    pattern: Pattern,
    scratch: [Vec<f64>; 2],
    must_restart: bool,
    /// When the equations were first found to have no slope, other than at the start of a step.
    pub(super) infinite_at: Option<f64>,
}

struct Variational<'a, 'b> {
    dense: &'a mut Dense<'b>,
    bundle: &'a mut Bundle,
    integrands: &'a Integrands,
    pattern: &'a mut Pattern,
    scratch: &'a mut [Vec<f64>; 2],
    infinite_at: &'a mut Option<f64>,
    span: [f64; 2],
    /// The derivative with all directions zero, at the point of linearisation.
    offset: (f64, Vec<f64>),
}

impl Flow {
    pub(super) fn new(plant: &Plant, directions: usize, integrands: usize, is_implicit: bool) -> Self {
        let size = directions * (plant.state.integrated().len() + integrands) + integrands;
        Self {
            stepper: Stepper::new(size, if is_implicit { Method::Implicit } else { Method::Auto }),
            values: vec![0.0; size],
            peaks: vec![0.0; size],
            absolute: vec![0.0; size],
            relative: 0.0,
            pattern: Pattern::default(),
            scratch: Default::default(),
            must_restart: true,
            infinite_at: None,
        }
    }

    /// The equations or the directions have jumped.
    pub(super) fn restart(&mut self) {
        self.must_restart = true;
    }

    /// The directions are new ones, of other sizes.
    pub(super) fn start_afresh(&mut self) {
        self.peaks.fill(0.0);
        self.restart();
    }

    /// Readies the steps from `t`, within a step of the run.
    pub(super) fn begin(&mut self, plant: &Plant, bundle: &Bundle, integrands: &Integrands, t: f64) {
        let (range, count) = (plant.state.layout().integrated_range(), integrands.columns.len());
        self.values.clear();
        for (index, direction) in bundle.directions.iter().enumerate() {
            self.values.extend(&direction.inputs[range.clone()]);
            self.values.extend(&integrands.slopes[index * count..][..count]);
        }
        self.values.resize(self.peaks.len(), 0.0);
        if std::mem::take(&mut self.must_restart) || self.stepper.interval().1 != t {
            self.stepper.restart(t, &self.values);
        } else {
            self.stepper.correct(&self.values);
            (!plant.dynamics.is_free(&plant.state)).then(|| self.stepper.refresh());
        }
        let is_rough = is_differenced(plant)
            || bundle.directions.iter().any(Direction::resizes)
            || (integrands.reads_forces && plant.dynamics.is_redundant());
        self.relative = (PER_STEP * plant.scales.tolerance()).max(if is_rough { LEAST.1 } else { LEAST.0 });
    }

    fn set_tolerance(&mut self, plant: &Plant, bundle: &Bundle, integrands: &Integrands) {
        let (layout, count, sizes) = (plant.state.layout(), integrands.columns.len(), &bundle.sizes[1..]);
        let (stride, moving) = (sizes.len() + 1 + count, layout.positions + layout.rates);
        self.peaks.iter_mut().zip(self.stepper.end_state()).for_each(|(peak, it)| *peak = larger(it.abs(), *peak));
        let blocks = self.absolute.chunks_mut(stride).zip(self.peaks.chunks(stride));
        for (direction, (absolute, peaks)) in bundle.directions.iter().zip(blocks) {
            let shares = peaks[..moving].iter().zip(sizes).map(|(peak, size)| peak / size);
            let floor = FLOOR * shares.fold(direction.reach.recip(), |most, share| larger(share, most));
            let integrals = integrands.sizes.iter().zip(&integrands.are_squared);
            let integrals =
                integrals.map(|(size, &is_squared)| bundle.sizes[0] * size * if is_squared { *size } else { 1.0 });
            // The work acts on nothing, and is as smooth as the rest.
            let sizes = sizes.iter().copied().chain([f64::INFINITY]).chain(integrals);
            for ((absolute, peak), size) in absolute.iter_mut().zip(peaks).zip(sizes) {
                *absolute = self.relative * larger(*peak, floor * size);
            }
        }
        let changes = &mut self.absolute[bundle.directions.len() * stride..];
        changes.iter_mut().zip(&integrands.sizes).for_each(|(absolute, size)| *absolute = CONTINUITY * size);
    }

    /// Takes a step towards the end of the `span`. Gives its two ends; none if the end has been reached.
    /// The error is the time past which it cannot go.
    pub(super) fn step(
        &mut self,
        dense: &mut Dense,
        (bundle, integrands): (&mut Bundle, &Integrands),
        (span, taken): ([f64; 2], usize),
    ) -> Result<Option<(f64, f64)>, f64> {
        let t = self.stepper.interval().1;
        if t >= span[1] {
            return Ok(None);
        }
        self.set_tolerance(dense.plant, bundle, integrands);
        let Self { stepper, absolute, relative, pattern, scratch, infinite_at, .. } = self;
        let offset = (t, Vec::new());
        let mut problem = Variational { dense, bundle, integrands, pattern, scratch, infinite_at, span, offset };
        let tolerance = Tolerance { relative: *relative, absolute, origin: &[] };
        match stepper.step(&mut problem, span[1], f64::MAX, &tolerance) {
            Ok(()) if taken < STALLED.0 || t - span[0] > taken as f64 * STALLED.1 * bundle.sizes[0] => {
                Ok(Some(stepper.interval()))
            }
            _ if span[1] - t <= LAST_SLIVER * (span[1] - span[0]).max(bundle.sizes[0]) => Ok(None),
            _ => Err(t),
        }
    }

    /// Whether a value has come near the end of the range of numbers.
    pub(super) fn has_overflowed(&self) -> bool {
        crate::linear::largest(self.stepper.end_state()) > 1e150
    }

    /// Gives the directions their values at a time within the last step.
    pub(super) fn move_to(&mut self, t: f64, dense: &mut Dense, (bundle, integrands): (&mut Bundle, &Integrands)) {
        let Self { stepper, values, pattern, scratch, infinite_at, .. } = self;
        let (span, offset) = (stepper.interval().into(), (t, Vec::new()));
        let mut problem = Variational { dense, bundle, integrands, pattern, scratch, infinite_at, span, offset };
        stepper.prepare_dense(&mut problem);
        stepper.interpolate(t, values);
        problem.place(t, values);
    }

    /// Hands back the directions and the integrals at the end of the last step. Gives the change of each integrand,
    /// as its rate has it.
    pub(super) fn finish(&mut self, plant: &Plant, bundle: &mut Bundle, integrands: &mut Integrands) -> &[f64] {
        let (range, count) = (plant.state.layout().integrated_range(), integrands.columns.len());
        let (blocks, changes) = self.stepper.end_state().split_at(self.values.len() - count);
        for (direction, block) in bundle.directions.iter_mut().zip(blocks.chunks(range.len() + count)) {
            direction.inputs[range.clone()].copy_from_slice(&block[..range.len()]);
        }
        refill(&mut integrands.slopes, blocks.chunks(range.len() + count).flat_map(|it| &it[range.len()..]).copied());
        changes
    }
}

impl Variational<'_, '_> {
    fn stride(&self) -> usize {
        self.bundle.sizes.len() + self.integrands.columns.len()
    }

    fn place(&mut self, t: f64, y: &[f64]) {
        self.dense.move_to(t);
        let (range, stride) = (self.dense.plant.state.layout().integrated_range(), self.stride());
        for (direction, block) in self.bundle.directions.iter_mut().zip(y.chunks(stride)) {
            direction.inputs[range.clone()].copy_from_slice(&block[..range.len()]);
        }
    }

    fn write_integrands(&mut self, dy: &mut [f64]) {
        let (Integrands { columns, are_squared, reads_forces, .. }, stride) = (self.integrands, self.stride());
        let (plant, [slopes, values], outputs) =
            (&mut *self.dense.plant, &mut *self.scratch, (Kernel::Outputs, &columns[..], *reads_forces));
        reads_forces.then(|| plant.complete());
        let Bundle { directions, sizes, tangents, .. } = &mut *self.bundle;
        tangents.of_kernel((plant, sizes), directions, outputs, slopes);
        if are_squared.contains(&true) {
            values.resize(plant.description().columns.len(), 0.0);
            plant.state.evaluate_into(Kernel::Outputs, values);
        }
        let (blocks, changes) = dy.split_at_mut(directions.len() * stride);
        for (block, slopes) in blocks.chunks_mut(stride).zip(slopes.chunks(columns.len())) {
            for (index, (change, slope)) in block[sizes.len()..].iter_mut().zip(slopes).enumerate() {
                *change = if are_squared[index] { 2.0 * values[columns[index]] * slope } else { *slope };
            }
        }
        self.bundle.rates(plant, outputs, slopes);
        changes.iter_mut().zip(slopes).for_each(|(change, rate)| *change = if rate.is_finite() { *rate } else { 0.0 });
    }
}

impl Problem for Variational<'_, '_> {
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        self.place(t, y);
        let (stride, Bundle { directions, sizes, tangents, .. }) = (self.stride(), &mut *self.bundle);
        tangents.of_motion((self.dense.plant, sizes), directions, (dy, stride));
        if !self.integrands.columns.is_empty() {
            self.write_integrands(dy);
        }
        // The slope of a root is infinite at the instant at which it leaves zero, and that does no harm.
        if !dy.iter().fold(true, |all, change| all & change.is_finite()) && y.iter().all(|value| value.is_finite()) {
            dy.iter_mut().filter(|change| !change.is_finite()).for_each(|change| *change = 0.0);
            let margin = LAST_SLIVER * self.bundle.sizes[0];
            if self.span[0] + margin < t && t < self.span[1] - margin {
                self.infinite_at.get_or_insert(t);
            }
        }
    }

    fn linearize(&mut self, t: f64, y: &[f64]) {
        let mut offset = vec![0.0; y.len()];
        self.derivative(t, &vec![0.0; y.len()], &mut offset);
        self.offset = (t, offset);
    }

    /// The equations are linear. The direction is magnified, so that the product is not lost in the rounding.
    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        const GAIN: f64 = (1_u64 << 40) as f64;
        self.derivative(self.offset.0, &Vec::from_iter(direction.iter().map(|entry| GAIN * entry)), product);
        product.iter_mut().zip(&self.offset.1).for_each(|(entry, offset)| *entry = (*entry - offset) / GAIN);
    }

    fn pattern(&mut self) -> Option<&Pattern> {
        let (stride, size) = (self.stride(), self.bundle.sizes.len());
        self.pattern.clear();
        for first in (0..self.bundle.directions.len()).map(|index| index * stride) {
            self.pattern.push(first..first + stride, &Vec::from_iter(first..first + size));
        }
        Some(self.pattern)
    }
}
