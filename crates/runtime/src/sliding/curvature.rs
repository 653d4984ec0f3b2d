//! The part of a guard's second derivative that comes from the bending of its surface.
//!
//! The kernels give exact first derivatives only, so this is a central difference of those, extrapolated to fourth
//! order. It is exactly zero for a plane, and otherwise good to about 1e-12.

use dalembert_system::Kernel;

use super::Point;

/// The first difference step, as a share of the duration.
const FIRST_STEP: f64 = 1e-3;

/// When the differences over one step and over two agree to this share, their extrapolation errs by its square.
const AGREEMENT: f64 = 1e-6;

/// Each attempt shortens the step by up to a hundred times.
const ATTEMPTS: usize = 10;

/// Scratch space.
#[derive(Clone, Default)]
pub(super) struct Curvature {
    moved: Vec<f64>,
    fixed: Vec<f64>,
    /// The guards' slopes at 1, −1, 2 and −2 steps.
    slopes: [Vec<f64>; 4],
    /// The size of the terms that make up each slope.
    terms: Vec<f64>,
    /// For each wanted guard, the best estimate and the disagreement behind it.
    best: Vec<(f64, f64)>,
}

impl Curvature {
    /// The second derivative of each wanted guard along the straight line from the point in this direction.
    pub(super) fn along(
        &mut self,
        point: Point,
        direction: &[f64],
        wanted: impl Iterator<Item = usize> + Clone,
        duration: f64,
    ) -> impl Iterator<Item = f64> {
        self.fixed.resize(point.constants.len(), 0.0);
        self.best.clear();
        self.best.extend(wanted.clone().map(|_| (0.0, f64::INFINITY)));
        let mut step = FIRST_STEP * duration;
        for attempt in 0..ATTEMPTS {
            self.load(point, direction, step, 0);
            if attempt == 0 {
                if wanted.clone().all(|guard| self.slopes[0][guard] == self.slopes[1][guard]) {
                    break;
                }
                self.load_terms(point, direction);
            }
            self.load(point, direction, 2.0 * step, 2);
            let mut worst = 0.0_f64;
            for (guard, best) in wanted.clone().zip(&mut self.best).filter(|(_, best)| best.1 > 1.0) {
                let [ahead, behind, far_ahead, far_behind] = [0, 1, 2, 3].map(|index| self.slopes[index][guard]);
                let (fine, coarse) = ((ahead - behind) / (2.0 * step), (far_ahead - far_behind) / (4.0 * step));
                let allowed = AGREEMENT * fine.abs() + 64.0 * f64::EPSILON * self.terms[guard].abs() / step;
                let disagreement = if fine == coarse { 0.0 } else { (fine - coarse).abs() / allowed };
                if disagreement < best.1 {
                    *best = (fine + (fine - coarse) / 3.0, disagreement);
                }
                worst = worst.max(if disagreement.is_nan() { f64::INFINITY } else { disagreement });
            }
            if worst <= 1.0 {
                break;
            }
            step *= (0.7 / worst.sqrt()).max(0.01);
        }
        self.best.iter().map(|best| best.0)
    }

    /// Loads the slopes a step ahead and a step behind, from this index on.
    fn load(&mut self, point: Point, direction: &[f64], step: f64, first: usize) {
        for (slopes, step) in self.slopes[first..].iter_mut().zip([step, -step]) {
            self.moved.clear();
            self.moved.extend(point.inputs.iter().zip(direction).map(|(input, slope)| input + step * slope));
            slopes.resize(point.description().outputs(Kernel::Guards), 0.0);
            point.system.tangent(Kernel::Guards, (&self.moved, direction), (point.constants, &self.fixed), slopes);
        }
    }

    /// On the surface the terms of a slope cancel; with scattered weights they do not.
    fn load_terms(&mut self, point: Point, direction: &[f64]) {
        self.moved.clear();
        self.moved.extend(direction.iter().zip(1..).map(|(slope, index)| slope * f64::from(index).powi(2).sin()));
        self.terms.resize(self.slopes[0].len(), 0.0);
        let (inputs, constants) = ((point.inputs, &self.moved[..]), (point.constants, &self.fixed[..]));
        point.system.tangent(Kernel::Guards, inputs, constants, &mut self.terms);
    }
}
