//! The change of variables from the model's coordinates q to the joints' angles and lengths θ(q, t).
//!
//! Each joint must bring in exactly one new rate, so that θ̇ = J·v + b with J triangular. That covers relative and
//! absolute angles, gears and offsets. Where a diagonal entry of J is zero, the mass matrix is singular too.

use dalembert_expr::{Derivative, Expr, Kind, sparse_gradient};

use super::Tree;

/// One row of θ̈ = J·a + drift.
struct Variable {
    /// The rate that it brings in, and J's entry for that.
    own: (usize, Expr),
    /// J's entries for earlier rates.
    others: Vec<(usize, Expr)>,
    drift: Expr,
}

/// How a joint's angle or length moves.
pub(super) enum Movement {
    /// As the variable with this index.
    Free(usize),
    /// With this acceleration, whatever the forces.
    Driven(Expr),
}

pub(super) struct Joints {
    /// d/dt with the rates held.
    time_derivative: Derivative,
    variables: Vec<Variable>,
    is_taken: Vec<bool>,
}

impl Joints {
    pub(super) fn new(tree: &Tree) -> Self {
        let seeds = tree.rates.iter().copied().chain([(Expr::input(Kind::Time, 0), Expr::ONE)]);
        Self { time_derivative: Derivative::new(seeds), variables: Vec::new(), is_taken: vec![false; tree.rate_count] }
    }

    pub(super) fn speed(&mut self, value: Expr) -> Expr {
        self.time_derivative.of(value)
    }

    /// Adds the joint that moves at `speed`. None if it brings in no new rate though it has rates, or several.
    pub(super) fn add(&mut self, speed: Expr) -> Option<Movement> {
        let drift = self.time_derivative.of(speed);
        let (others, new): (Vec<_>, Vec<_>) =
            sparse_gradient(speed, Kind::Rate).into_iter().partition(|&(rate, _)| self.is_taken[rate]);
        match new[..] {
            [] if others.is_empty() => Some(Movement::Driven(drift)),
            [own] => {
                self.is_taken[own.0] = true;
                self.variables.push(Variable { own, others, drift });
                Some(Movement::Free(self.variables.len() - 1))
            }
            _ => None,
        }
    }

    /// Whether there is a variable for every rate.
    pub(super) fn are_complete(&self) -> bool {
        self.variables.len() == self.is_taken.len()
    }

    /// Solves Jᵀ·τ = f.
    pub(super) fn joint_forces(&self, forces: &[Expr]) -> Vec<Expr> {
        let (mut left, mut joint_forces) = (forces.to_vec(), vec![Expr::ZERO; self.variables.len()]);
        for (Variable { own, others, .. }, force) in self.variables.iter().zip(&mut joint_forces).rev() {
            *force = left[own.0] / own.1;
            others.iter().for_each(|&(rate, entry)| left[rate] -= entry * *force);
        }
        joint_forces
    }

    /// Solves J·a = θ̈ − drift.
    pub(super) fn accelerations(&self, joint_accelerations: &[Expr]) -> Vec<Expr> {
        let mut accelerations = vec![Expr::ZERO; self.variables.len()];
        for (Variable { own, others, drift }, &total) in self.variables.iter().zip(joint_accelerations) {
            let known: Expr = others.iter().map(|&(rate, entry)| entry * accelerations[rate]).sum();
            accelerations[own.0] = (total - *drift - known) / own.1;
        }
        accelerations
    }
}
