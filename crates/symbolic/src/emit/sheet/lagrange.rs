//! The terms of Lagrange's equations, each for every rate.

use dalembert_expr::{Expr, Kind, Substitution, gradient};
use dalembert_model::Model;
use dalembert_system::Layout;

use crate::dynamics::{generalised, gyroscopic};
use crate::equations::Equations;
use crate::variables::{Along, Variables, rate};

/// Switches stay frozen while it differentiates, as they do in a run.
pub(super) struct Lagrange<'a> {
    equations: &'a Equations,
    variables: Variables,
    /// Put placeholders in the place of the rates, and back.
    hold: Substitution,
    release: Substitution,
}

impl<'a> Lagrange<'a> {
    pub(super) fn new(model: &Model, equations: &'a Equations, layout: Layout) -> Self {
        let mut variables = Variables::new(model, equations.loads.1);
        let state_rates = &equations.first_order()[layout.positions + layout.rates..][..layout.states];
        state_rates.iter().enumerate().for_each(|(index, &value)| variables.set_state_rate(index, value));
        let held = Vec::from_iter((0..layout.rates).map(|index| (rate(index), Expr::fresh())));
        let release = Substitution::new(held.iter().map(|&(rate, held)| (held, rate)));
        Self { equations, variables, hold: Substitution::new(held), release }
    }

    pub(super) fn lagrangian(&self) -> Expr {
        self.equations.kinetic - self.equations.potential
    }

    /// ∂/∂q. For an orientation, that is along a small turn about each of its own axes.
    pub(super) fn slopes(&mut self, value: Expr) -> Vec<Expr> {
        let change = self.variables.differentiate(Along::Positions, self.hold.of(value));
        gradient(change, Kind::Rate, self.variables.rates).into_iter().map(|it| self.release.of(it)).collect()
    }

    pub(super) fn differentiate(&mut self, along: Along, value: Expr) -> Expr {
        self.variables.differentiate(along, value)
    }

    /// With every rate at zero.
    pub(super) fn standing(&mut self, value: Expr) -> Expr {
        self.variables.standing(value)
    }

    /// ω × p.
    pub(super) fn gyroscopic(&self, momenta: &[Expr]) -> Vec<Expr> {
        gyroscopic(momenta, &self.variables)
    }

    /// c: all of ṗ + ω × p − ∂T/∂q that has no acceleration in it.
    pub(super) fn inertial(&mut self) -> Vec<Expr> {
        let (momenta, slopes) = (self.equations.momentum(), self.slopes(self.equations.kinetic));
        let terms = self.gyroscopic(&momenta).into_iter().zip(momenta).zip(slopes);
        terms
            .map(|((turning, momentum), slope)| self.differentiate(Along::Coasting, momentum) + turning - slope)
            .collect()
    }

    /// f: the generalised forces of loads and dampers.
    pub(super) fn loads(&mut self) -> Vec<Expr> {
        let mut forces = generalised(self.equations.loads.0.iter().copied(), &self.variables);
        forces.truncate(self.variables.rates);
        forces.into_iter().map(|force| self.variables.real(force)).collect()
    }
}
