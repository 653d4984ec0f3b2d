//! The spectral radius of the Jacobian, by the power method on the components under error control.

use crate::implicit::Jacobian;
use crate::{Counted, Interval, Tolerance, all_finite, larger, norm};

/// A difference step is about this share of each component's size: the square root of the rounding.
const DIFFERENCE_STEP: f64 = 1e-8;

/// Each estimate is 0 if it finds nothing.
#[derive(Clone, Debug)]
pub(crate) struct PowerMethod {
    /// Tends to the fastest mode, from one estimate to the next.
    direction: Vec<f64>,
    image: Vec<f64>,
    state: Vec<f64>,
    weights: Vec<f64>,
}

impl PowerMethod {
    pub(crate) fn new(size: usize) -> Self {
        let zeros = || vec![0.0; size];
        Self { direction: zeros(), image: zeros(), state: zeros(), weights: zeros() }
    }

    pub(crate) fn of_jacobian(&mut self, jacobian: &Jacobian, interval: &Interval, tolerance: &Tolerance) -> f64 {
        tolerance.error_weights(&interval.y0, &interval.y0, &mut self.weights);
        iterate(&mut self.direction, &mut self.image, &self.weights, |direction, image| {
            jacobian.multiply(direction, image)
        })
    }

    /// At the start of `interval`. It needs no Jacobian, which a model that is not stiff should never have to derive.
    pub(crate) fn by_differences(&mut self, problem: &mut Counted, interval: &Interval, tolerance: &Tolerance) -> f64 {
        tolerance.error_weights(&interval.y0, &interval.y0, &mut self.weights);
        let step = larger(DIFFERENCE_STEP / larger(tolerance.relative, f64::EPSILON), 1.0);
        iterate(&mut self.direction, &mut self.image, &self.weights, |direction, image| {
            self.state
                .iter_mut()
                .zip(interval.y0.iter().zip(direction))
                .for_each(|(state, (y, d))| *state = y + step * d);
            problem.derivative(interval.t0, &self.state, image);
            image.iter_mut().zip(&interval.f0).for_each(|(image, f0)| *image = (*image - f0) / step);
        })
    }
}

/// The growth is taken over two products, since an oscillation passes from positions to rates and back.
fn iterate(
    direction: &mut [f64],
    image: &mut [f64],
    weights: &[f64],
    mut multiply: impl FnMut(&[f64], &mut [f64]),
) -> f64 {
    // A little of every mode is mixed in, for the fastest may be one that the last estimate had none of.
    let size = larger(norm(direction, weights), f64::MIN_POSITIVE);
    for (index, (direction, &weight)) in direction.iter_mut().zip(weights).enumerate() {
        let scatter = (0.618 * (index * index + 1) as f64).fract() + 0.1;
        *direction = if weight > 0.0 { *direction / size + 0.01 * scatter / weight } else { 0.0 };
    }
    let mut growths = [0.0; 4];
    for growth in &mut growths {
        multiply(direction, image);
        *growth = norm(image, weights);
        if !(growth.is_normal() && all_finite(image)) {
            direction.fill(0.0);
            return 0.0;
        }
        for ((direction, image), &weight) in direction.iter_mut().zip(&*image).zip(weights) {
            *direction = if weight > 0.0 { image / *growth } else { 0.0 };
        }
    }
    (growths[2] * growths[3]).sqrt()
}
