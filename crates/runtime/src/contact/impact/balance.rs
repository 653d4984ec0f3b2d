//! A frictionless impact for any Lagrangian, from the derived balance equations:
//!
//! ```text
//! p⁺ − p⁻ = λ·∇gap            (and the constraints' impulses)
//! H⁺ − H⁻ + λ·∂gap/∂t = −(1 − e²)·(the energy that compression stores)
//! ```
//!
//! The first gives the rates for each λ; argmin finds the λ that meets the second.

use std::cell::RefCell;

use argmin::core::{
    CostFunction, Error, Executor, IterState, KV, Problem, Solver, State, TerminationReason, TerminationStatus,
};
use dalembert_system::Kernel;

use crate::dynamics::Dynamics;
use crate::linear::{add_scaled, dot, largest, norm};

/// Sets the rates that have this momentum, but for what the constraints add, and that meet the constraints.
/// After `load_terms`, with `dynamics.span` on the constraints. False if there are none.
pub(crate) fn match_momentum(dynamics: &mut Dynamics, momentum: &[f64]) -> bool {
    let constraints = dynamics.links.constraint_rows.clone();
    let (mut previous, mut scale) = (f64::INFINITY, largest(dynamics.rates()));
    for _ in 0..200 {
        let mut jump = momentum.to_vec();
        add_scaled(&mut jump, -1.0, &dynamics.evaluate(Kernel::Momentum));
        dynamics.mass.whiten(&mut jump);
        dynamics.span.remove_from(&mut jump);
        let unmet = |column: usize| -dynamics.rows.speed(constraints[column], dynamics.rates());
        dynamics.span.add_reaching(unmet, &mut jump, &mut Vec::new());
        dynamics.mass.unwhiten(&mut jump);
        if dynamics.description().quadratic {
            add_scaled(dynamics.rates_mut(), 1.0, &jump);
            return jump.iter().all(|part| part.is_finite());
        }

        let (before, size) = (dynamics.rates().to_vec(), norm(&jump));
        let mut admits = |share: f64| {
            dynamics.load_guards();
            let guards = dynamics.guards.clone();
            dynamics.rates_mut().copy_from_slice(&before);
            add_scaled(dynamics.rates_mut(), share, &jump);
            // The Lagrangian may have a switch or a table of the rates.
            dynamics.follow_jumps(&guards, 0.0);
            dynamics.hamiltonian().is_finite() && dynamics.load_terms().is_ok()
        };
        // The full step may leave the Lagrangian's domain, as past the speed of light; at its very edge the next
        // would be too short to tell from the last.
        let is_inside =
            (0..60).map(|halvings| 0.5_f64.powi(halvings)).any(|share| admits(1.1 * share) && admits(share));
        if !is_inside {
            return false;
        }
        dynamics.span_of(&constraints);
        scale = largest(dynamics.rates()).max(scale);
        if size <= 4.0 * f64::EPSILON * scale || (size >= previous && size <= 1e-10 * scale) {
            return true;
        }
        previous = size;
    }
    false
}

/// The impulse, and the work that the law predicts for it.
pub(super) struct Balanced {
    pub(super) impulse: f64,
    pub(super) work: f64,
}

/// Strikes along a weighted sum of loaded rows. `stop` estimates the impulse that ends the approach, and is exact for
/// a quadratic Lagrangian. After `load_terms`, with `dynamics.span` on the constraints.
pub(super) fn balance(dynamics: &mut Dynamics, rows: &[(usize, f64)], restitution: f64, stop: f64) -> Option<Balanced> {
    let mut gradient = vec![0.0; dynamics.layout.rates];
    rows.iter().for_each(|&(row, weight)| dynamics.rows.push(row, weight, &mut gradient));
    let impact = Impact {
        offset: rows.iter().map(|&(row, weight)| weight * dynamics.rows.offset(row)).sum(),
        gradient,
        rates: dynamics.rates().to_vec(),
        momentum: dynamics.evaluate(Kernel::Momentum),
        energies: dynamics.energies(),
        dynamics: RefCell::new(dynamics),
    };
    let approach = dot(&impact.gradient, &impact.rates) + impact.offset;
    let rounding = 8.0 * f64::EPSILON * (norm(&impact.gradient) * norm(&impact.rates) + impact.offset.abs());
    let root = |equation, low, start| find_root(Equation { impact: &impact, equation }, low, start, rounding);

    let (impulse, lost) = if restitution == 1.0 {
        (root(Which::Energy(0.0), (0.0, approach), 2.0 * stop)?, 0.0)
    } else {
        let stop = root(Which::Compression, (0.0, approach), stop)?;
        let stored = -impact.work(stop, approach)?;
        let lost = (1.0 - restitution * restitution) * stored;
        let low = (stop, (lost - stored) / stop);
        (if restitution == 0.0 { stop } else { root(Which::Energy(lost), low, (1.0 + restitution) * stop)? }, lost)
    };
    impact.speed(impulse)?;
    Some(Balanced { impulse, work: impact.driven_work(impulse) - lost - impulse * impact.offset })
}

/// The state before an impact.
struct Impact<'a> {
    dynamics: RefCell<&'a mut Dynamics>,
    gradient: Vec<f64>,
    offset: f64,
    rates: Vec<f64>,
    momentum: Vec<f64>,
    energies: [f64; 3],
}

impl Impact<'_> {
    /// Sets the rates after an impulse, and returns the gap's speed.
    fn speed(&self, impulse: f64) -> Option<f64> {
        let mut momentum = self.momentum.clone();
        add_scaled(&mut momentum, impulse, &self.gradient);
        let dynamics = &mut **self.dynamics.borrow_mut();
        match_momentum(dynamics, &momentum).then(|| dot(&self.gradient, dynamics.rates()) + self.offset)
    }

    /// The work of the constraints' impulses, once the rates are set. It is zero unless they are driven.
    fn driven_work(&self, impulse: f64) -> f64 {
        let dynamics = self.dynamics.borrow();
        if dynamics.links.constraint_rows.iter().all(|&row| dynamics.rows.offset(row) == 0.0) {
            return 0.0;
        }
        let mut reaction = dynamics.evaluate(Kernel::Momentum);
        add_scaled(&mut reaction, -1.0, &self.momentum);
        add_scaled(&mut reaction, -impulse, &self.gradient);
        dot(&reaction, &self.rates)
    }

    /// H⁺ − H⁻ + λ·∂gap/∂t, less the constraints' work, which is the integral of the gap's speed over the impulse.
    fn work(&self, impulse: f64, approach: f64) -> Option<f64> {
        // At a graze the difference of the energies is mostly rounding. The integral is not, and Gauss's rule
        // is then exact to rounding, as the trapezoid always is for a quadratic Lagrangian.
        if self.dynamics.borrow().description().quadratic {
            return Some(impulse * (approach + self.speed(impulse)?) / 2.0);
        } else if (impulse * approach).abs() < 1e-6 * largest(&self.energies) {
            let gauss = [-0.6_f64.sqrt(), 0.0, 0.6_f64.sqrt()].map(|node| self.speed(impulse * (1.0 + node) / 2.0));
            return Some(impulse * (5.0 * gauss[0]? + 8.0 * gauss[1]? + 5.0 * gauss[2]?) / 18.0);
        }
        self.speed(impulse)?;
        let change = self.dynamics.borrow().hamiltonian() - self.energies[2];
        Some(change + impulse * self.offset - self.driven_work(impulse))
    }
}

#[derive(Clone, Copy)]
enum Which {
    /// The approach has ended.
    Compression,
    /// This much energy is lost. Divided by λ, since λ = 0 also solves the elastic equation, and is wrong.
    Energy(f64),
}

/// A speed that rises with the impulse, through zero at the answer.
struct Equation<'a, 'b> {
    impact: &'a Impact<'b>,
    equation: Which,
}

impl CostFunction for Equation<'_, '_> {
    type Param = f64;
    type Output = f64;

    fn cost(&self, &impulse: &f64) -> Result<f64, Error> {
        let approach = dot(&self.impact.gradient, &self.impact.rates) + self.impact.offset;
        let value = match self.equation {
            Which::Compression => self.impact.speed(impulse),
            Which::Energy(lost) => self.impact.work(impulse, approach).map(|work| (work + lost) / impulse),
        };
        // An impulse that no rates can take is too large.
        Ok(value.filter(|value| value.is_finite()).unwrap_or(f64::INFINITY))
    }
}

/// `low` is a point at which the equation is negative, with its value.
fn find_root(equation: Equation, low: (f64, f64), start: f64, rounding: f64) -> Option<f64> {
    let solver = Secant { low: low.0, high: f64::INFINITY, previous: low, upcoming: start, rounding };
    let state = Executor::new(equation, solver).configure(|state| state.max_iters(200)).run().ok()?.state;
    // argmin reports success however it stopped.
    state.get_best_param().copied().filter(|_| state.get_best_cost() <= 1e-8 * low.1.abs() + 4.0 * rounding)
}

/// The secant method, kept inside a bracket that starts open above. argmin's Brent solver needs both ends at once.
struct Secant {
    low: f64,
    high: f64,
    previous: (f64, f64),
    upcoming: f64,
    rounding: f64,
}

type Iterate = IterState<f64, (), (), (), (), f64>;

impl Secant {
    fn next(&mut self, (x, value): (f64, f64)) -> f64 {
        *(if value < 0.0 { &mut self.low } else { &mut self.high }) = x;
        let (earlier, earlier_value) = self.previous;
        let secant = x - value * (x - earlier) / (value - earlier_value);
        if secant > self.low && secant < self.high.min(100.0 * x) {
            secant
        } else if self.high.is_finite() {
            (self.low + self.high) / 2.0
        } else {
            4.0 * x
        }
    }
}

impl<E: CostFunction<Param = f64, Output = f64>> Solver<E, Iterate> for Secant {
    fn name(&self) -> &str {
        "bracketed secant"
    }

    fn next_iter(&mut self, problem: &mut Problem<E>, state: Iterate) -> Result<(Iterate, Option<KV>), Error> {
        let x = self.upcoming;
        let value = problem.cost(&x)?;
        self.upcoming = self.next((x, value));
        self.previous = (x, value);
        Ok((state.param(x).cost(value.abs()), None))
    }

    fn terminate(&mut self, state: &Iterate) -> TerminationStatus {
        if state.get_cost() <= self.rounding || self.high - self.low <= 4.0 * f64::EPSILON * self.low {
            TerminationStatus::Terminated(TerminationReason::SolverConverged)
        } else {
            TerminationStatus::NotTerminated
        }
    }
}
