//! Turns rows of cases into lanes, and lanes of results back into rows.

use std::array::from_fn;

use super::{Quantity, check, evaluate, holds};
use crate::{Description, Diagnostic, Kernel, Lanes, Real, System};

/// Blocks of cases are transposed about this many cache lines ahead of their use, because a vector cannot be loaded
/// from narrow stores that are still on their way.
const LINES_IN_A_STAGE: usize = 256;

/// `$body`, compiled apart for each small value of `$count`. Short loops would cost more than a small model's dynamics.
macro_rules! unrolled {
    ($count:ident, $body:expr) => {
        unrolled!($count, $body, 1 2 3 4 5 6 7 9 11 13)
    };
    ($count:ident, $body:expr, $($value:literal)*) => {
        match $count {
            $($value => {
                let $count = $value;
                $body
            })*
            _ => $body,
        }
    };
}

/// A case by its index, and what is wrong with it.
pub(super) type Refusal = (usize, Diagnostic);

#[derive(Clone, Default)]
pub(super) struct Batch {
    quantity: Quantity,
    /// For each block of a stage: a kernel's inputs, then the varied parameters.
    inputs: Vec<Lanes>,
    /// For each block of a stage.
    outputs: Vec<Lanes>,
    guards: Vec<Lanes>,
    constants: Vec<Lanes>,
    /// What [`Kernel::Constants`] reads.
    parameters: Vec<Lanes>,
    /// A last block that is not full, and its results.
    padded: [Vec<f64>; 2],
}

impl Batch {
    pub(super) fn new(quantity: Quantity) -> Self {
        Self { quantity, ..Self::default() }
    }

    /// `parameters` and `constants` are those of every case, unless some are varied. The lengths must be right.
    pub(super) fn run(
        &mut self,
        system: &System,
        [parameters, constants]: [&[f64]; 2],
        varied: &[usize],
        cases: &[f64],
        results: &mut [f64],
    ) -> Result<(), Refusal> {
        let (description, layout) = (&system.description, &system.description.layout);
        for (lanes, values) in [(&mut self.constants, constants), (&mut self.parameters, parameters)] {
            lanes.clear();
            lanes.extend(values.iter().copied().map(Lanes::of));
        }
        varied.iter().for_each(|index| self.parameters[parameters.len() / 2 + index] = Lanes::of(1.0));
        let (inputs, outputs) = (layout.inputs() + varied.len(), description.outputs(self.quantity.kernel()));
        let blocks = LINES_IN_A_STAGE.div_ceil(inputs + outputs);
        self.inputs.resize(blocks * inputs, Lanes::default());
        self.outputs.resize(blocks * outputs, Lanes::default());
        self.guards.resize(description.outputs(Kernel::Guards), Lanes::default());

        let (width, size) = (self.quantity.arguments(layout) + varied.len(), self.quantity.size(layout));
        let whole = cases.len() / width / Lanes::COUNT * Lanes::COUNT;
        for first in (0..whole).step_by(blocks * Lanes::COUNT) {
            let end = whole.min(first + blocks * Lanes::COUNT);
            let (cases, results) = (&cases[first * width..end * width], &mut results[first * size..end * size]);
            self.stage(system, varied, cases, results).map_err(|(case, error)| (first + case, error))?;
        }
        let (cases, results) = (&cases[whole * width..], &mut results[whole * size..]);
        if cases.is_empty() {
            return Ok(());
        }
        let mut padded = std::mem::take(&mut self.padded);
        padded[0].clear();
        padded[0].extend_from_slice(cases);
        (cases.len() / width..Lanes::COUNT).for_each(|_| padded[0].extend_from_slice(&cases[..width]));
        padded[1].resize(size * Lanes::COUNT, 0.0);
        let [all_cases, all_results] = &mut padded;
        let outcome = self.stage(system, varied, all_cases, all_results);
        results.copy_from_slice(&all_results[..results.len()]);
        self.padded = padded;
        outcome.map_err(|(case, error)| (whole + case, error))
    }

    /// Whole blocks, no more than there is room for.
    fn stage(&mut self, system: &System, varied: &[usize], cases: &[f64], results: &mut [f64]) -> Result<(), Refusal> {
        let Self { quantity, inputs, outputs, guards, constants, parameters, .. } = self;
        let (description, layout) = (&system.description, &system.description.layout);
        let (given, arguments, rates) = (layout.work(), quantity.arguments(layout), layout.rates);
        let (width, stride) = (arguments + varied.len(), layout.inputs() + varied.len());
        let (blocks, count) = (cases.len() / (width * Lanes::COUNT), description.outputs(quantity.kernel()));
        unrolled!(given, gather(cases, width, 0, given, inputs, stride));
        if arguments > given {
            gather(cases, width, given, rates, &mut inputs[layout.acceleration_range().start..], stride);
        }
        if !varied.is_empty() {
            gather(cases, width, arguments, varied.len(), &mut inputs[layout.inputs()..], stride);
        }

        let mut refusal = None;
        let pairs = inputs.chunks_exact_mut(stride).zip(outputs.chunks_exact_mut(count));
        for (block, (inputs, outputs)) in pairs.take(blocks).enumerate() {
            let (inputs, values) = inputs.split_at_mut(stride - varied.len());
            if !varied.is_empty() {
                varied.iter().zip(values).for_each(|(&parameter, value)| parameters[parameter] = *value);
                system.evaluate_lanes(Kernel::Constants, parameters, &[], constants);
                refusal = refusal.or_else(|| refused(system, constants, block * Lanes::COUNT));
            }
            if layout.positions > rates {
                normalise(description, inputs);
            }
            evaluate(system, quantity.kernel(), inputs, constants, guards, outputs);
            if *quantity == Quantity::Forces {
                needed_forces(description, &inputs[layout.acceleration_range()], outputs);
            }
        }

        let sum = match quantity {
            Quantity::MassMatrix => scatter_matrices(description, outputs, results),
            _ => unrolled!(rates, scatter(&outputs[layout.positions..], count, rates, results)),
        };
        let all_finite = sum.0.iter().all(|sum| sum.is_finite());
        let first_infinite = if all_finite { None } else { results.iter().position(|value| !value.is_finite()) };
        let infinite = first_infinite.map(|index| (index / quantity.size(layout), quantity.not_finite()));
        refusal.into_iter().chain(infinite).min_by_key(|fault| fault.0).map_or(Ok(()), Err)
    }
}

/// Gives each quaternion unit length, which the kernels take for granted.
fn normalise(description: &Description, inputs: &mut [Lanes]) {
    let mut positions = &mut inputs[description.layout.position_range()];
    for coordinate in &description.coordinates {
        let own = positions.split_off_mut(..coordinate.initial.len()).expect("each coordinate has its positions");
        if coordinate.is_orientation() {
            let length = own.iter().fold(Lanes::default(), |sum, &part| sum + part * part).sqrt();
            own.iter_mut().for_each(|part| *part = *part / length);
        }
    }
}

/// Puts M·a − f in the place of f, among the outputs of [`Kernel::Terms`].
fn needed_forces(description: &Description, accelerations: &[Lanes], terms: &mut [Lanes]) {
    let layout = &description.layout;
    let (derivative, masses) = terms.split_at_mut(layout.integrated_range().len());
    let forces = &mut derivative[layout.positions..][..layout.rates];
    forces.iter_mut().for_each(|force| *force = Lanes::default() - *force);
    for (&(row, column), &mass) in description.mass_entries.iter().zip(&*masses) {
        forces[row] = forces[row] + mass * accelerations[column];
        if row != column {
            forces[column] = forces[column] + mass * accelerations[row];
        }
    }
}

/// Writes the whole mass matrix of each case, from blocks of the outputs of [`Kernel::Terms`]. See [`scatter`].
fn scatter_matrices(description: &Description, terms: &[Lanes], results: &mut [f64]) -> Lanes {
    let (rates, first) = (description.layout.rates, description.layout.integrated_range().len());
    let (blocks, mut sum) = (terms.chunks(description.outputs(Kernel::Terms)), Lanes::default());
    results.fill(0.0);
    for (matrices, terms) in results.chunks_exact_mut((rates * rates * Lanes::COUNT).max(1)).zip(blocks) {
        for (&(row, column), &mass) in description.mass_entries.iter().zip(&terms[first..]) {
            for (matrix, value) in matrices.chunks_exact_mut(rates * rates).zip(mass.0) {
                (matrix[row * rates + column], matrix[column * rates + row]) = (value, value);
            }
            sum = sum + mass;
        }
    }
    sum
}

/// Copies `count` columns of rows that are `width` long, from column `first` on, to every `stride` lanes.
#[inline(always)]
fn gather(cases: &[f64], width: usize, first: usize, count: usize, lanes: &mut [Lanes], stride: usize) {
    for (block, columns) in cases.chunks_exact(width * Lanes::COUNT).zip(lanes.chunks_mut(stride)) {
        let rows: [&[f64]; Lanes::COUNT] = from_fn(|lane| &block[lane * width + first..][..count]);
        for (index, column) in columns[..count].iter_mut().enumerate() {
            *column = Lanes(from_fn(|lane| rows[lane][index]));
        }
    }
}

/// Copies `count` of every `stride` lanes to rows. Their sum is not finite if any of them is not.
#[inline(always)]
fn scatter(lanes: &[Lanes], stride: usize, count: usize, results: &mut [f64]) -> Lanes {
    let mut sum = Lanes::default();
    for (mut block, columns) in results.chunks_exact_mut((count * Lanes::COUNT).max(1)).zip(lanes.chunks(stride)) {
        let mut rows: [&mut [f64]; Lanes::COUNT] =
            from_fn(|_| block.split_off_mut(..count).expect("the block is whole"));
        for (index, &column) in columns[..count].iter().enumerate() {
            rows.iter_mut().zip(column.0).for_each(|(row, value)| row[index] = value);
            sum = sum + column;
        }
    }
    sum
}

/// The first lane whose constants fail a check, counted from `first`.
fn refused(system: &System, constants: &[Lanes], first: usize) -> Option<Refusal> {
    let passes =
        |check: &crate::Check| constants[check.value].0.iter().fold(true, |all, &value| all & holds(check, value));
    if system.description.checks.iter().all(passes)
        && !system.description.drawings.iter().any(crate::Drawing::gives_mass)
    {
        return None;
    }
    (0..Lanes::COUNT).find_map(|lane| Some((first + lane, check(system, |slot| constants[slot].0[lane]).err()?)))
}
