//! Radau IIA: a polynomial u through the step's start that meets the equations at the nodes.
//!
//! With Zᵢ = u(t₀ + cᵢh) − y₀ and Fᵢ the derivative there, a simplified Newton iteration solves Z = hAF. In the
//! eigenbasis of A it falls apart into one real and a few complex systems of the size of y.
//!
//! The polynomial is also the dense output, and it is less accurate between the nodes than at the step's end. So it is
//! the polynomial's error that is controlled: its defect d = f(t, u) − u′ gives the estimate (I − γhJ)⁻¹γh·d, which is
//! about h·d in a slow component, and in a stiff one is the distance from u to the slow solution. There are many
//! stages because that error is only of order s + 1.

mod dense_lu;
mod elimination;
mod jacobian;
mod prices;
mod sparse_lu;
mod structure;
mod tableau;

use crate::{Attempt, Counted, Interval, Tolerance, all_finite, larger, norm};
pub(crate) use jacobian::Jacobian;
use tableau::{FROM_EIGENBASIS, NODES, REAL_EIGENVALUE, STAGES, Square, TO_EIGENBASIS, WEIGHTS, WORST_FRACTION};

/// The error estimate shrinks as this power of the step.
pub(crate) const ERROR_ORDER: f64 = STAGES as f64 + 1.0;
const MAX_ITERATIONS: usize = 12;
/// The error that Newton's iteration may leave, in units of the tolerance.
const NEWTON_TOLERANCE: f64 = 0.003;
/// A Jacobian serves the next step too if each iteration cut the error to this fraction.
const FAST_CONTRACTION: f64 = 0.003;
/// Steps grow no further once each iteration cuts the error only to this fraction.
const TARGET_CONTRACTION: f64 = 0.15;
/// The share of a slow contraction that is remembered from one attempt to the next.
const CONTRACTION_MEMORY: f64 = 0.7;
/// A Jacobian that is far too stiff hides errors, so none serves more steps than this.
const MAX_JACOBIAN_AGE: u32 = 20;
/// Nor may it overstate the stiffness within a step by more than this factor.
const MAX_OVERSTATEMENT: f64 = 3.0;
/// The least and the greatest factor on a step whose Newton iteration failed.
const NEWTON_FACTORS: (f64, f64) = (1e-4, 0.4);
/// The defect is about this much smaller where the error peaks than at the start of the step.
const START_DEFECT_WEIGHT: f64 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct Implicit {
    size: usize,
    pub(crate) jacobian: Jacobian,
    /// Steps accepted since the Jacobian was taken; none if a new one is due.
    jacobian_age: Option<u32>,
    is_jacobian_at_start: bool,
    /// The longest step since the restart over which the stiffness is known to have lasted.
    verified_step: f64,
    /// The step that the factors are for, or NaN.
    factored_step: f64,
    /// Z, stage after stage.
    increments: Vec<f64>,
    /// Z of the last accepted step.
    accepted: Vec<f64>,
    /// Its length, if the next step continues it.
    accepted_step: Option<f64>,
    derivatives: Vec<f64>,
    residual: Vec<f64>,
    state: Vec<f64>,
    defect: Vec<f64>,
    /// The size of h·d, before it was filtered into `defect`.
    unfiltered: f64,
    product: Vec<f64>,
    weights: Vec<f64>,
    contraction: f64,
    /// The slowest of late, since a lucky guess can hide how slowly Newton's iteration converges.
    recent_contraction: f64,
    iterations: usize,
    /// How many times as much the last Newton change moved the quadratures as the rest, for their tolerances; at least 1.
    leverage: f64,
    /// The cost since [`Self::take_cost`].
    cost: f64,
}

impl Implicit {
    pub(crate) fn new(size: usize) -> Self {
        let stages = || vec![0.0; STAGES * size];
        Self {
            size,
            jacobian: Jacobian::new(size),
            jacobian_age: None,
            is_jacobian_at_start: true,
            verified_step: 0.0,
            factored_step: f64::NAN,
            increments: stages(),
            accepted: stages(),
            accepted_step: None,
            derivatives: stages(),
            residual: stages(),
            state: vec![0.0; size],
            defect: vec![0.0; size],
            unfiltered: 0.0,
            product: vec![0.0; size],
            weights: vec![0.0; size],
            contraction: 0.0,
            recent_contraction: 0.0,
            iterations: 0,
            leverage: 1.0,
            cost: 0.0,
        }
    }

    /// The next step does not continue the last: nothing known of that one holds.
    pub(crate) fn forget(&mut self) {
        self.jacobian_age = None;
        self.accepted_step = None;
        self.verified_step = 0.0;
    }

    pub(crate) fn take_cost(&mut self) -> f64 {
        std::mem::take(&mut self.cost)
    }

    /// Tries the step from `interval.t0` to `interval.t1`. If the error is at most 1, it has filled in `y1` and `f1`.
    pub(crate) fn attempt(&mut self, problem: &mut Counted, interval: &mut Interval, tolerance: &Tolerance) -> Attempt {
        self.recent_contraction *= CONTRACTION_MEMORY;
        let outcome = self.solve(problem, interval, tolerance).and_then(|()| self.error(problem, interval, tolerance));
        match outcome {
            Ok(error) if error <= 1.0 => {
                std::mem::swap(&mut self.accepted, &mut self.increments);
                self.accepted_step = Some(interval.length());
                let keep = self.contraction < FAST_CONTRACTION;
                self.jacobian_age = self.jacobian_age.map(|age| age + 1).filter(|&age| keep && age < MAX_JACOBIAN_AGE);
            }
            _ => self.jacobian_age = self.jacobian_age.filter(|&age| age == 0 && self.is_jacobian_at_start),
        }
        if outcome.is_err() {
            // The extrapolated guess may be what failed.
            self.accepted_step = None;
        }
        outcome.map_or_else(|failure| failure, Attempt::Error)
    }

    /// The factor on the step that error control asks for, limited by what Newton's iteration can bear.
    pub(crate) fn limit_growth(&self, factor: f64) -> f64 {
        if self.iterations > MAX_ITERATIONS * 2 / 3 {
            factor.min(0.9)
        } else if self.jacobian_age.is_some() && (1.0..1.2).contains(&factor) {
            // The same step needs no new factors.
            1.0
        } else {
            factor.min(larger(TARGET_CONTRACTION / self.recent_contraction, 1.0))
        }
    }

    /// After [`Self::predict`].
    fn factor(
        &mut self,
        problem: &mut Counted,
        interval: &Interval,
        tolerance: &Tolerance,
        is_predicted: bool,
    ) -> bool {
        if self.jacobian_age.is_none() {
            // From the middle of the step, the Jacobian is only half as far off at either end.
            if is_predicted {
                add(&interval.y0, &self.increments[STAGES / 2 * self.size..], &mut self.state);
                self.jacobian.evaluate(problem, interval.time_at(NODES[STAGES / 2]), &self.state);
            } else {
                self.jacobian.evaluate(problem, interval.t0, &interval.y0);
            }
            self.is_jacobian_at_start = !is_predicted;
            self.jacobian_age = Some(0);
            self.factored_step = f64::NAN;
            self.cost += self.jacobian.prices().jacobian;
        }
        let step = interval.length();
        if (step / self.factored_step - 1.0).abs() < 1e-6 {
            return true;
        }
        self.cost += self.jacobian.prices().factors;
        tolerance.error_weights(&interval.y0, &interval.y0, &mut self.weights);
        let regular = self.jacobian.factor(step, &self.weights);
        self.factored_step = if regular { step } else { f64::NAN };
        regular
    }

    /// Guesses Z by continuing the last step's polynomial, unless that would magnify its errors too much.
    /// Says whether it did.
    fn predict(&mut self, step: f64) -> bool {
        self.increments.fill(0.0);
        let Some(ratio) = self.accepted_step.map(|last| step / last).filter(|&ratio| ratio <= 3.0) else {
            return false;
        };
        for (increment, node) in self.increments.chunks_exact_mut(self.size).zip(NODES) {
            let mut basis = basis(1.0 + node * ratio);
            basis[STAGES - 1] -= 1.0;
            accumulate(&basis, &self.accepted, increment);
        }
        true
    }

    fn solve(&mut self, problem: &mut Counted, interval: &Interval, tolerance: &Tolerance) -> Result<(), Attempt> {
        let is_predicted = self.predict(interval.length());
        if !self.factor(problem, interval, tolerance, is_predicted) {
            return Err(Attempt::Diverged(NEWTON_FACTORS.1));
        }
        let rounding = (4.0 * f64::EPSILON / tolerance.relative).min(0.5);
        let goal = larger(NEWTON_TOLERANCE / self.leverage, rounding);
        let has_unscaled = (0..self.size).any(|index| tolerance.is_unscaled(index, &interval.y0));
        let (mut previous, mut first) = (f64::NAN, 1);
        self.contraction = 0.0;
        for iteration in 1..=MAX_ITERATIONS {
            self.iterations = iteration;
            if !self.iterate(problem, interval) {
                return Err(Attempt::NotFinite);
            }
            // Changes can be compared only from the iteration on that found how large every component is.
            if (iteration == 1 || has_unscaled) && self.update_weights(interval, tolerance) {
                first = iteration;
            }
            let change = self.residual.chunks_exact(self.size).map(|it| norm(it, &self.weights)).fold(0.0, larger);
            if change == 0.0 {
                return Ok(());
            }
            if iteration > first {
                let rate = change / previous;
                // Rounding in the derivative can stall the iteration, harmlessly if far inside the tolerance.
                let stalled = rate > 0.5 && change < larger(0.03, 2.0 * rounding);
                if stalled {
                    return Ok(());
                }
                self.contraction = larger(self.contraction, if change > rounding { rate } else { 0.0 });
                // How slowly changes shrink that are already too small to matter is no reason for short steps.
                if change > goal {
                    self.recent_contraction = larger(self.recent_contraction, rate.min(TARGET_CONTRACTION));
                }
                // The first rate flatters: the first change is mostly in parts that one iteration settles.
                let trusted = if iteration == first + 1 { larger(rate, 0.01) } else { rate };
                if rate < 1.0 && change * trusted / (1.0 - rate) <= goal {
                    return Ok(());
                }
                let hopeless = rate >= 1.0 || change * rate.powi((MAX_ITERATIONS + 1 - iteration) as i32) > goal;
                if hopeless && (iteration > first + 1 || rate > 2.0) {
                    // A rate just below 1 comes of a Jacobian that is 1/(1 − rate) times too stiff.
                    return Err(Attempt::Diverged(if rate < 1.0 {
                        (1.0 - rate).clamp(0.1, NEWTON_FACTORS.1)
                    } else {
                        NEWTON_FACTORS.1
                    }));
                }
            }
            previous = change;
        }
        Err(Attempt::Diverged(NEWTON_FACTORS.1))
    }

    /// One Newton iteration. It leaves its change in `residual`. False if that is not finite.
    fn iterate(&mut self, problem: &mut Counted, interval: &Interval) -> bool {
        let (n, step) = (self.size, interval.length());
        self.cost += self.jacobian.prices().iteration;
        for ((increment, slope), node) in
            self.increments.chunks_exact(n).zip(self.derivatives.chunks_exact_mut(n)).zip(NODES)
        {
            add(&interval.y0, increment, &mut self.state);
            problem.derivative(interval.time_at(node), &self.state, slope);
        }

        // The residual hAF − Z is formed before the change of basis, whose rounding then cannot move the solution.
        transform(&WEIGHTS, &self.derivatives, &mut self.residual);
        self.residual.iter_mut().zip(&self.increments).for_each(|(residual, z)| *residual = step * *residual - z);
        transform(&TO_EIGENBASIS, &self.residual, &mut self.derivatives);
        self.jacobian.solve(&mut self.derivatives);
        transform(&FROM_EIGENBASIS, &self.derivatives, &mut self.residual);
        self.increments.iter_mut().zip(&self.residual).for_each(|(z, change)| *z += change);
        all_finite(&self.increments)
    }

    /// Weighs the components by the present iterate, if it is the first or has outgrown the weights. Says if it did.
    fn update_weights(&mut self, interval: &Interval, tolerance: &Tolerance) -> bool {
        add(&interval.y0, &self.increments[(STAGES - 1) * self.size..], &mut self.state);
        tolerance.error_weights(&interval.y0, &self.state, &mut self.product);
        // Without their rows they lag an iteration behind, which says nothing of convergence.
        self.jacobian.quadratures().iter().for_each(|&row| self.product[row] = 0.0);
        let is_outgrown = |index: usize| {
            let (old, new) = (self.weights[index], self.product[index]);
            tolerance.is_unscaled(index, &interval.y0) && new > 0.0 && (old == 0.0 || old > 2.0 * new)
        };
        let is_due = self.iterations == 1 || (0..self.size).any(is_outgrown);
        if is_due {
            std::mem::swap(&mut self.weights, &mut self.product);
        }
        is_due
    }

    /// Gives the quadratures the part of the last Newton change ΔZ that their missing rows left out: hA·J·ΔZ.
    /// What earlier iterations left out has been made good by the next. `self.defect` holds the weights of all rows.
    fn complete_quadratures(&mut self, problem: &mut Counted, step: f64) {
        let (n, mut moved, mut changed) = (self.size, 0.0, 0.0);
        for (stage, change) in self.residual.chunks_exact(n).enumerate() {
            problem.jacobian_product(change, &mut self.product);
            for &row in self.jacobian.quadratures() {
                for (increment, weights) in self.increments.chunks_exact_mut(n).zip(&WEIGHTS) {
                    increment[row] += step * weights[stage] * self.product[row];
                }
                let at_end = step * WEIGHTS[STAGES - 1][stage] * self.product[row];
                moved = larger(moved, (at_end * self.defect[row]).abs());
            }
            changed = larger(changed, norm(change, &self.weights));
        }
        if changed > 0.0 {
            self.leverage = larger(moved / changed, 1.0);
        }
    }

    /// The polynomial's error, from its defect at the start and where interpolation is worst.
    fn error(&mut self, problem: &mut Counted, interval: &mut Interval, tolerance: &Tolerance) -> Result<f64, Attempt> {
        self.cost += self.jacobian.prices().finish;
        if !self.jacobian.quadratures().is_empty() {
            problem.problem.linearize(interval.t0, &interval.y0);
            tolerance.error_weights(&interval.y0, &interval.y0, &mut self.defect);
            self.complete_quadratures(problem, interval.length());
        } else {
            self.leverage = 1.0;
        }
        add(&interval.y0, &self.increments[(STAGES - 1) * self.size..], &mut interval.y1);
        tolerance.error_weights(&interval.y0, &interval.y1, &mut self.weights);

        self.defect.copy_from_slice(&interval.f0);
        let at_start = self.error_from_defect(problem, 0.0, interval.length())?;
        let within = self.error_at(problem, interval, WORST_FRACTION)?;

        let error = larger(START_DEFECT_WEIGHT * at_start, within);
        if error <= 1.0 {
            self.verify_stiffness(problem, interval)?;
            problem.derivative(interval.t1, &interval.y1, &mut interval.f1);
            if !all_finite(&interval.f1) {
                return Err(Attempt::NotFinite);
            }
        }
        Ok(error)
    }

    /// Where stiffness dies away within the step, the Jacobian damps Newton's changes and the error estimate alike, and
    /// any polynomial would pass. So the true Jacobian must turn the estimate back into about the defect that it came
    /// from. After [`Self::error_at`] the worst fraction.
    fn verify_stiffness(&mut self, problem: &mut Counted, interval: &Interval) -> Result<(), Attempt> {
        let step = interval.length();
        if step <= 2.0 * self.verified_step || REAL_EIGENVALUE * self.unfiltered <= 1.0 {
            return Ok(());
        }
        self.cost += self.jacobian.prices().verification;
        problem.problem.linearize(interval.time_at(WORST_FRACTION), &self.state);
        problem.jacobian_product(&self.defect, &mut self.product);
        self.product.iter_mut().zip(&self.defect).for_each(|(it, error)| *it = error - step * REAL_EIGENVALUE * *it);
        let overstatement = self.unfiltered / norm(&self.product, &self.weights);
        if overstatement > MAX_OVERSTATEMENT {
            return Err(Attempt::Diverged(overstatement.recip().clamp(NEWTON_FACTORS.0, NEWTON_FACTORS.1)));
        }
        self.verified_step = step;
        Ok(())
    }

    fn error_at(&mut self, problem: &mut Counted, interval: &Interval, fraction: f64) -> Result<f64, Attempt> {
        self.state.copy_from_slice(&interval.y0);
        accumulate(&basis(fraction), &self.increments, &mut self.state);
        problem.derivative(interval.time_at(fraction), &self.state, &mut self.defect);
        if !self.jacobian.quadratures().is_empty() {
            problem.problem.linearize(interval.time_at(fraction), &self.state);
        }
        self.error_from_defect(problem, fraction, interval.length())
    }

    /// `self.defect` holds f on the polynomial at this fraction of the step. If there are quadratures, the problem is
    /// linearised there.
    fn error_from_defect(&mut self, problem: &mut Counted, fraction: f64, step: f64) -> Result<f64, Attempt> {
        self.defect.iter_mut().for_each(|slope| *slope *= step);
        accumulate(&basis_derivatives(fraction).map(|slope| -slope), &self.increments, &mut self.defect);
        self.unfiltered = norm(&self.defect, &self.weights);
        self.jacobian.solve_real(&mut self.defect);
        if !self.jacobian.quadratures().is_empty() {
            problem.jacobian_product(&self.defect, &mut self.product);
            for &row in self.jacobian.quadratures() {
                self.defect[row] += step * REAL_EIGENVALUE * self.product[row];
            }
        }
        let error = REAL_EIGENVALUE * norm(&self.defect, &self.weights);
        if all_finite(&self.defect) { Ok(error) } else { Err(Attempt::NotFinite) }
    }

    /// The error of the accepted polynomial, as its defect at `t` shows it, in units of the tolerance.
    pub(crate) fn defect(&mut self, problem: &mut Counted, interval: &Interval, t: f64) -> f64 {
        let fraction = (t - interval.t0) / interval.length();
        self.increments.copy_from_slice(&self.accepted);
        self.error_at(problem, interval, fraction).unwrap_or(0.0)
    }

    pub(crate) fn interpolate(&self, interval: &Interval, fraction: f64, y: &mut [f64]) {
        y.fill(0.0);
        accumulate(&basis(fraction), &self.accepted, y);
        y.iter_mut().zip(&interval.y0).for_each(|(y, start)| *y += start);
    }
}

/// 1 / (cᵢ ∏(cᵢ − cⱼ)), over j ≠ i.
const BASIS_SCALES: [f64; STAGES] = {
    let mut scales = NODES;
    let mut index = 0;
    while index < STAGES * STAGES {
        let (i, j) = (index / STAGES, index % STAGES);
        if i != j {
            scales[i] *= NODES[i] - NODES[j];
        }
        if j == STAGES - 1 {
            scales[i] = 1.0 / scales[i];
        }
        index += 1;
    }
    scales
};

/// The Lagrange polynomials of the nodes that also vanish at 0.
fn basis(x: f64) -> [f64; STAGES] {
    let mut values = BASIS_SCALES;
    let (mut before, mut after) = (x, 1.0);
    for (i, j) in (0..STAGES).zip((0..STAGES).rev()) {
        values[i] *= before;
        values[j] *= after;
        before *= x - NODES[i];
        after *= x - NODES[j];
    }
    values
}

/// The derivatives of [`basis`].
fn basis_derivatives(x: f64) -> [f64; STAGES] {
    std::array::from_fn(|i| {
        let others = (0..STAGES).filter(|&j| j != i).map(|j| x - NODES[j]);
        let (_, slope) = others.fold((x, 1.0), |(value, slope), term| (value * term, slope * term + value));
        slope * BASIS_SCALES[i]
    })
}

fn add(a: &[f64], b: &[f64], sum: &mut [f64]) {
    sum.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum = a + b);
}

/// Adds Σ weightⱼ·stageⱼ to `sum`.
#[inline]
fn accumulate(weights: &[f64; STAGES], stages: &[f64], sum: &mut [f64]) {
    let n = sum.len();
    let stages: [&[f64]; STAGES] = std::array::from_fn(|j| &stages[j * n..][..n]);
    for (i, sum) in sum.iter_mut().enumerate() {
        *sum += (0..STAGES).map(|j| weights[j] * stages[j][i]).sum::<f64>();
    }
}

/// Mixes the stages by a matrix.
fn transform(matrix: &Square, stages: &[f64], result: &mut [f64]) {
    result.fill(0.0);
    for (row, result) in matrix.iter().zip(result.chunks_exact_mut(stages.len() / STAGES)) {
        accumulate(row, stages, result);
    }
}
