//! The share of any Lagrangian in the equations of motion, by differentiating it.
//!
//! With p = ∂L/∂v, Lagrange's equations are ṗ = ∂L/∂q. An orientation's rates are in its own axes, so for it they are
//! Poincaré's: ṗ + ω × p = (∂q̇/∂ω)ᵀ·∂L/∂q.

use std::array::from_fn;

use dalembert_expr::{Derivative, Expr, Graph, Kind, Substitution, gradient, sparse_gradient};

use super::MassMatrix;
use crate::variables::{Along, Variables, rate};
use crate::vector::Vec3;

/// ∂L/∂v for every rate.
pub(super) fn momentum(lagrangian: Expr, variables: &Variables) -> Vec<Expr> {
    gradient(lagrangian, Kind::Rate, variables.all_rates())
}

/// ∂L/∂v·v − L.
pub(super) fn hamiltonian(lagrangian: Expr, variables: &Variables) -> Expr {
    Derivative::new((0..variables.rates).map(|i| (rate(i), rate(i)))).of(lagrangian) - lagrangian
}

/// M·a − f along [`Along::Motion`], and −f along [`Along::Coasting`].
pub(super) fn needed_forces(lagrangian: Expr, variables: &mut Variables, along: Along) -> Vec<Expr> {
    let momentum = momentum(lagrangian, variables);
    let slopes = gradient(lagrangian, Kind::Position, variables.position_rates.len());
    let pulls = generalised(variables.position_rates.iter().copied().zip(slopes), variables);
    let forces: Vec<Expr> =
        momentum.iter().zip(pulls).map(|(&momentum, pull)| variables.differentiate(along, momentum) - pull).collect();
    forces.into_iter().zip(gyroscopic(&momentum, variables)).map(|(force, turning)| force + turning).collect()
}

/// ω × p for the rates of each orientation, and 0 for the others.
pub(crate) fn gyroscopic(momentum: &[Expr], variables: &Variables) -> Vec<Expr> {
    let mut terms = vec![Expr::ZERO; momentum.len()];
    for indices in variables.coordinates.iter().filter(|indices| indices.is_orientation) {
        let product = indices.spin().cross(Vec3(from_fn(|i| momentum[indices.rate + i])));
        terms[indices.rate..][..3].copy_from_slice(&product.0);
    }
    terms
}

/// ∂p/∂v over the real rates.
pub(super) fn mass(lagrangian: Expr, variables: &mut Variables) -> MassMatrix {
    let mut mass = MassMatrix::default();
    for (row, &momentum) in momentum(variables.real(lagrangian), variables).iter().enumerate() {
        for (column, entry) in sparse_gradient(momentum, Kind::Rate) {
            // An entry above the diagonal is not kept, but has cost as much.
            if column <= row { mass.add(row, column, entry) } else { Graph::count_entries(1) }
        }
    }
    mass
}

/// Σ force·∂speed/∂v over pairs of (speed, force), for every rate, in one backward sweep.
pub(crate) fn generalised(pairs: impl Iterator<Item = (Expr, Expr)>, variables: &Variables) -> Vec<Expr> {
    let (mut power, mut forces) = (Expr::ZERO, Vec::new());
    for (speed, force) in pairs.filter(|(_, force)| !force.is_zero()) {
        // A force may depend on the rates, so a placeholder holds it still.
        let held = if force.depends_on(Kind::Rate) { Expr::fresh() } else { force };
        power += held * speed;
        forces.extend((held != force).then_some((held, force)));
    }
    let mut restore = Substitution::new(forces);
    momentum(power, variables).into_iter().map(|force| restore.of(force)).collect()
}
