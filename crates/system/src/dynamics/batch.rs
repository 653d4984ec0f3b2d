//! Turns rows of cases into lanes, and lanes of results back into rows.

use std::array::from_fn;

use super::{check, derivative, holds, not_finite};
use crate::{Diagnostic, Kernel, Lanes, Real, System};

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
    /// For each block of a stage: a kernel's inputs, then the varied parameters.
    inputs: Vec<Lanes>,
    /// For each block of a stage.
    derivatives: Vec<Lanes>,
    guards: Vec<Lanes>,
    constants: Vec<Lanes>,
    /// What [`Kernel::Constants`] reads.
    parameters: Vec<Lanes>,
    /// The parameters that each case gives.
    pub(super) varied: Vec<usize>,
    /// A last block that is not full, and its results.
    padded: [Vec<f64>; 2],
}

impl Batch {
    /// `parameters` and `constants` are those of every case, unless some are varied. The lengths must be right.
    pub(super) fn run(
        &mut self,
        system: &System,
        [parameters, constants]: [&[f64]; 2],
        cases: &[f64],
        results: &mut [f64],
    ) -> Result<(), Refusal> {
        let (description, layout) = (&system.description, &system.description.layout);
        for (lanes, values) in [(&mut self.constants, constants), (&mut self.parameters, parameters)] {
            lanes.clear();
            lanes.extend(values.iter().copied().map(Lanes::of));
        }
        self.varied.iter().for_each(|index| self.parameters[parameters.len() / 2 + index] = Lanes::of(1.0));
        let (inputs, outputs) = (layout.inputs() + self.varied.len(), description.outputs(Kernel::Derivative));
        let blocks = LINES_IN_A_STAGE.div_ceil(inputs + outputs);
        self.inputs.resize(blocks * inputs, Lanes::default());
        self.derivatives.resize(blocks * outputs, Lanes::default());
        self.guards.resize(description.outputs(Kernel::Guards), Lanes::default());

        let (width, rates) = (layout.work() + self.varied.len(), layout.rates);
        let whole = cases.len() / width / Lanes::COUNT * Lanes::COUNT;
        for first in (0..whole).step_by(blocks * Lanes::COUNT) {
            let end = whole.min(first + blocks * Lanes::COUNT);
            let outcome =
                self.stage(system, &cases[first * width..end * width], &mut results[first * rates..end * rates]);
            outcome.map_err(|(case, error)| (first + case, error))?;
        }
        let (cases, results) = (&cases[whole * width..], &mut results[whole * rates..]);
        if cases.is_empty() {
            return Ok(());
        }
        let mut padded = std::mem::take(&mut self.padded);
        padded[0].clear();
        padded[0].extend(cases.iter().cycle().take(width * Lanes::COUNT));
        padded[1].resize(rates * Lanes::COUNT, 0.0);
        let [all_cases, all_results] = &mut padded;
        let outcome = self.stage(system, all_cases, all_results);
        results.copy_from_slice(&all_results[..results.len()]);
        self.padded = padded;
        outcome.map_err(|(case, error)| (whole + case, error))
    }

    /// Whole blocks, no more than there is room for.
    fn stage(&mut self, system: &System, cases: &[f64], results: &mut [f64]) -> Result<(), Refusal> {
        let Self { inputs, derivatives, guards, constants, parameters, varied, .. } = self;
        let (layout, outputs) = (&system.description.layout, system.description.outputs(Kernel::Derivative));
        let (given, stride, rates) = (layout.work(), layout.inputs() + varied.len(), layout.rates);
        let width = given + varied.len();
        let blocks = cases.len() / (width * Lanes::COUNT);
        unrolled!(given, gather(cases, width, 0, given, inputs, stride));
        if !varied.is_empty() {
            gather(cases, width, given, varied.len(), &mut inputs[layout.inputs()..], stride);
        }

        let mut refusal = None;
        let pairs = inputs.chunks_exact_mut(stride).zip(derivatives.chunks_exact_mut(outputs));
        for (block, (inputs, outputs)) in pairs.take(blocks).enumerate() {
            let (inputs, values) = inputs.split_at_mut(stride - varied.len());
            if !varied.is_empty() {
                varied.iter().zip(values).for_each(|(&parameter, value)| parameters[parameter] = *value);
                system.evaluate_lanes(Kernel::Constants, parameters, &[], constants);
                refusal = refusal.or_else(|| refused(system, constants, block * Lanes::COUNT));
            }
            derivative(system, inputs, constants, guards, outputs);
        }

        let sum = unrolled!(rates, scatter(&derivatives[layout.positions..], outputs, rates, results));
        let all_finite = sum.0.iter().all(|sum| sum.is_finite());
        let first_infinite = if all_finite { None } else { results.iter().position(|value| !value.is_finite()) };
        let faults = refusal.into_iter().chain(first_infinite.map(|index| (index / rates, not_finite())));
        faults.min_by_key(|fault| fault.0).map_or(Ok(()), Err)
    }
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
