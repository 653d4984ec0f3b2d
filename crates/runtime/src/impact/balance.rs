//! A frictionless impact for any Lagrangian, from the derived balance equations:
//!
//! ```text
//! p⁺ − p⁻ = λ·∇gap            (and the constraints' impulses)
//! H⁺ − H⁻ + λ·∂gap/∂t = −(1 − e²)·(the energy that compression stores)
//! ```
//!
//! The first gives the rates for each λ; argmin's Brent solver finds the λ that meets the second.

use argmin::core::{CostFunction, Error, Executor, State};
use argmin::solver::brent::BrentRoot;

/// How the mechanism answers an impulse λ on a gap. None where no rates can take so much.
pub(super) trait Response {
    /// The gap's speed, by the balance of momentum.
    fn speed(&self, impulse: f64) -> Option<f64>;

    /// H⁺ − H⁻ + λ·∂gap/∂t, less the constraints' work, which is the integral of the gap's speed over the impulse.
    fn work(&self, impulse: f64) -> Option<f64>;
}

/// That of a Lagrangian which is quadratic in the rates.
pub(super) struct Linear {
    pub(super) approach: f64,
    pub(super) mobility: f64,
}

impl Response for Linear {
    fn speed(&self, impulse: f64) -> Option<f64> {
        Some(self.approach + self.mobility * impulse)
    }

    fn work(&self, impulse: f64) -> Option<f64> {
        Some(impulse * (self.approach + self.mobility * impulse / 2.0))
    }
}

/// The impulse, and the energy that it loses. `approach` is the gap's speed before it, with this `rounding`; `stop`
/// estimates the impulse that ends the approach.
pub(super) fn balance(
    response: &impl Response,
    [approach, rounding]: [f64; 2],
    restitution: f64,
    stop: f64,
) -> Option<(f64, f64)> {
    // Divided by λ, since λ = 0 also solves the elastic equation, and is wrong.
    let energy = |lost: f64| move |impulse: f64| Some((response.work(impulse)? + lost) / impulse);
    if restitution == 1.0 {
        return Some((find_root(&energy(0.0), (0.0, approach), 2.0 * stop, rounding)?, 0.0));
    }
    let stop = find_root(&|impulse| response.speed(impulse), (0.0, approach), stop, rounding)?;
    let stored = -response.work(stop)?;
    let lost = (1.0 - restitution * restitution) * stored;
    let low = (stop, (lost - stored) / stop);
    let impulse =
        if low.1 < -rounding { find_root(&energy(lost), low, (1.0 + restitution) * stop, rounding)? } else { stop };
    Some((impulse, lost))
}

/// A speed that rises with the impulse, through zero at the answer, between two ends at which it is known.
struct Bracket<'a> {
    equation: &'a dyn Fn(f64) -> Option<f64>,
    ends: [(f64, f64); 2],
    rounding: f64,
}

impl CostFunction for Bracket<'_> {
    type Param = f64;
    type Output = f64;

    fn cost(&self, &impulse: &f64) -> Result<f64, Error> {
        let known = self.ends.iter().find(|end| end.0 == impulse).map(|end| end.1);
        let value =
            known.or_else(|| (self.equation)(impulse)).ok_or_else(|| Error::msg("no rates take this impulse"))?;
        Ok(if value.abs() <= self.rounding { 0.0 } else { value })
    }
}

/// `low` is a point at which the equation is negative, with its value. Brent's method needs both ends of a bracket, so
/// the other is sought first, from just past the `estimate`.
fn find_root(equation: &dyn Fn(f64) -> Option<f64>, mut low: (f64, f64), estimate: f64, rounding: f64) -> Option<f64> {
    let (mut trial, mut too_large) = (1.25 * estimate, f64::INFINITY);
    let high = (0..200).find_map(|_| {
        match equation(trial).filter(|value| value.is_finite()) {
            Some(value) if value >= 0.0 => return Some((trial, value)),
            Some(value) => low = (trial, value),
            None => too_large = trial,
        }
        trial = (4.0 * trial).min((low.0 + too_large) / 2.0);
        None
    })?;
    let (problem, solver) = (Bracket { equation, ends: [low, high], rounding }, BrentRoot::new(low.0, high.0, 0.0));
    let state = Executor::new(problem, solver).configure(|state| state.max_iters(200)).run().ok()?.state;
    state.get_param().copied().filter(|_| state.get_iter() < 200)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A particle of unit mass, with light's speed 1, whose momentum is reversed by a wall.
    struct Relativistic(f64);

    impl Response for Relativistic {
        fn speed(&self, impulse: f64) -> Option<f64> {
            Some((self.0 + impulse) / (self.0 + impulse).hypot(1.0))
        }

        fn work(&self, impulse: f64) -> Option<f64> {
            Some((self.0 + impulse).hypot(1.0) - self.0.hypot(1.0))
        }
    }

    #[test]
    fn gives_back_e_squared_of_the_kinetic_energy() {
        for (momentum, restitution) in [(-0.3, 1.0), (-40.0, 1.0), (-40.0, 0.5), (-2.0, 0.0)] {
            let particle = Relativistic(momentum);
            let approach = particle.speed(0.0).unwrap();
            let (impulse, _) = balance(&particle, [approach, 1e-15], restitution, -approach).unwrap();
            let energy = 1.0 + restitution * restitution * (momentum.hypot(1.0) - 1.0);
            assert!((momentum + impulse - (energy * energy - 1.0).sqrt()).abs() < 1e-11, "{momentum} {restitution}");
        }
    }
}
