//! Evaluates a kernel as a weighted sum over the sides of the switching surfaces that the motion slides on.
//!
//! A kernel only tests a frozen sign against zero, so it is not linear in it, and each side takes a whole evaluation.

use std::cell::RefCell;

use dalembert_system::Kernel;

/// A combination of sides other than the near side of every surface, which the inputs themselves hold.
#[derive(Clone)]
pub(crate) struct Corner {
    /// The frozen inputs that differ here, with their values.
    pub(crate) changes: Vec<(usize, f64)>,
    /// The surfaces of its group, each with whether this corner lies on its far side.
    pub(crate) sides: Vec<(usize, bool)>,
}

/// The corners and their weights. With none, a kernel is evaluated as it is.
#[derive(Clone, Default)]
pub(crate) struct Blend {
    corners: Vec<Corner>,
    /// The corners whose weight is not zero, with that weight.
    weights: Vec<(usize, f64)>,
    is_structural: bool,
}

thread_local! {
    /// The inputs at a corner, the outputs there, and those on the near side.
    static SCRATCH: RefCell<[Vec<f64>; 3]> = RefCell::default();
}

impl Blend {
    pub(crate) fn new(corners: Vec<Corner>, is_structural: bool) -> Self {
        Self { weights: Vec::with_capacity(corners.len()), corners, is_structural }
    }

    /// Whether the sides may differ in their mass matrix or their rows. The blend of their accelerations would then
    /// lack the impulses of going round the corner, so the terms must be blended, and solved afterwards.
    #[inline]
    pub(crate) fn is_structural(&self) -> bool {
        self.is_structural
    }

    pub(crate) fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// Whether any surfaces act through a product of their switches.
    pub(crate) fn has_products(&self) -> bool {
        self.corners.iter().any(|corner| corner.sides.len() > 1)
    }

    /// Takes the weight of each surface's far side.
    pub(crate) fn set_weights(&mut self, far: &[f64]) {
        let factor = |&(surface, is_far): &(usize, bool)| if is_far { far[surface] } else { 1.0 - far[surface] };
        let weights = self.corners.iter().map(|corner| corner.sides.iter().map(factor).product());
        self.weights.clear();
        self.weights.extend(weights.enumerate().filter(|&(_, weight): &(usize, f64)| weight != 0.0));
    }

    /// Writes the weighted sum of what `evaluate` writes, given the inputs at each corner. The guards are those
    /// of the near side, and what cannot jump across a surface is the same on all.
    #[inline]
    pub(super) fn combine(
        &self,
        kernel: Kernel,
        inputs: &[f64],
        outputs: &mut [f64],
        evaluate: impl Fn(&[f64], &mut [f64]),
    ) {
        use Kernel::{Derivative, Outputs, Reset, Rows, Terms};
        if self.weights.is_empty() || !matches!(kernel, Derivative | Terms | Rows(_) | Outputs | Reset(_)) {
            evaluate(inputs, outputs)
        } else {
            self.sum(inputs, outputs, &evaluate)
        }
    }

    fn sum(&self, inputs: &[f64], outputs: &mut [f64], evaluate: &dyn Fn(&[f64], &mut [f64])) {
        SCRATCH.with_borrow_mut(|[moved, there, near]| {
            inputs.clone_into(moved);
            let mut evaluate_at = |corner: usize, outputs: &mut [f64]| {
                let changes = &self.corners[corner].changes;
                changes.iter().for_each(|&(input, value)| moved[input] = value);
                evaluate(moved, outputs);
                changes.iter().for_each(|&(input, _)| moved[input] = inputs[input]);
            };
            if let [(corner, 1.0)] = self.weights[..] {
                return evaluate_at(corner, outputs);
            }
            evaluate(inputs, outputs);
            (*outputs).clone_into(near);
            there.resize(outputs.len(), 0.0);
            for &(corner, weight) in &self.weights {
                evaluate_at(corner, there);
                // Summed as differences, so that what no switch affects stays exact.
                for ((sum, there), near) in outputs.iter_mut().zip(&*there).zip(&*near) {
                    *sum += weight * (there - near);
                }
            }
        });
    }
}
