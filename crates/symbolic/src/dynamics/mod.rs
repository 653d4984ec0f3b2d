//! From energies and forces to the equations of motion, M·a = f + Gᵀ·λ.

mod articulated;
mod bodies;
mod composite;
mod inertia;
mod lagrangian;
mod mechanics;
mod refusals;
mod solve;

use dalembert_expr::{Expr, Graph, operation_count};
use dalembert_model::Model;
use dalembert_system::Diagnostic;

use self::bodies::Bodies;
use self::composite::Columns;
pub(crate) use self::lagrangian::{generalised, gyroscopic};
pub(crate) use self::mechanics::{Action, Body, Mechanics, Written};
pub(crate) use self::refusals::require_room_for_mass;
pub(crate) use self::solve::MassMatrix;
use crate::kinematics::Tree;
use crate::variables::{Along, Variables};

/// With more rates than this, M is left out unless something needs it: it grows as the square of a chain's length.
const MOST_RATES_WITH_FREE_MASS: usize = 16;

/// The energies of a model, and what follows from them at little cost. No virtual coordinate is left in them.
pub(crate) struct Dynamics {
    pub(crate) kinetic: Expr,
    pub(crate) potential: Expr,
    pub(crate) hamiltonian: Expr,
    /// The rate of work, but for that of the rows.
    pub(crate) power: Expr,
    mechanics: Mechanics,
    bodies: Bodies,
    /// The generalised force of all actions, on the virtual rates too.
    applied: Vec<Expr>,
    own_lagrangian: Expr,
}

/// The equations of motion.
pub(crate) struct Motion {
    /// M and f.
    pub(crate) terms: Option<(MassMatrix, Vec<Expr>)>,
    /// M⁻¹·f.
    pub(crate) accelerations: Option<Vec<Expr>>,
}

/// V, which is complete once the springs and cables have stored their energy.
pub(crate) fn potential_energy(mechanics: &Mechanics, tree: &mut Tree, variables: &mut Variables) -> Expr {
    let weight = Bodies::new(tree, mechanics.bodies(), mechanics.gravity()).potential_energy(tree);
    variables.real(weight + mechanics.stored() + mechanics.written().potential - mechanics.written().standing)
}

impl Dynamics {
    pub(crate) fn new(mechanics: Mechanics, tree: &mut Tree, variables: &mut Variables) -> Self {
        let bodies = Bodies::new(tree, mechanics.bodies(), mechanics.gravity());
        let moving = variables.real(bodies.kinetic_energy(tree));
        let weight = variables.real(bodies.potential_energy(tree));
        let raised = weight + variables.real(mechanics.stored());
        let Written { kinetic, potential, lagrangian, standing } = mechanics.written();
        let [own_kinetic, own_potential, added, standing] =
            [kinetic, potential, lagrangian, standing].map(|energy| variables.real(energy));
        let (kinetic, potential) = (moving + own_kinetic, raised + own_potential);

        // Unless a joint is driven, the bodies' energy is a quadratic form, and so is its own Hamiltonian.
        let driven =
            tree.links.iter().flat_map(|link| link.velocity.0).any(|speed| !variables.standing(speed).is_zero());
        let hamiltonian = if driven { lagrangian::hamiltonian(moving, variables) } else { moving }
            + raised
            + lagrangian::hamiltonian(own_kinetic - own_potential + added, variables);

        let mut power =
            variables.differentiate(Along::Clock, weight + own_potential - kinetic - added) + mechanics.storing();
        for action in mechanics.actions().iter().filter(|action| !action.applied.is_zero()) {
            power += action.applied * (action.speed - variables.standing(action.speed));
        }
        let pairs = mechanics.actions().iter().map(|action| (action.speed, action.elastic + action.applied));
        let applied = lagrangian::generalised(pairs, variables);
        let own_lagrangian = mechanics.own_lagrangian();
        Self {
            kinetic: kinetic + (added - standing),
            potential: potential - standing,
            hamiltonian,
            power: variables.real(power),
            mechanics,
            bodies,
            applied,
            own_lagrangian,
        }
    }

    /// The speed and the force of each action that stores no energy.
    pub(crate) fn loads(&self) -> impl Iterator<Item = (Expr, Expr)> {
        self.mechanics.actions().iter().filter(|it| !it.applied.is_zero()).map(|it| (it.speed, it.applied))
    }

    /// ∂L/∂v.
    pub(crate) fn momentum(&self, variables: &Variables) -> Vec<Expr> {
        let mut momentum = lagrangian::momentum(self.kinetic - self.potential, variables);
        momentum.truncate(variables.rates);
        momentum
    }

    /// For each virtual coordinate, the force that holds it at zero: M·a − f − Gᵀ·λ.
    pub(crate) fn reactions(
        &self,
        tree: &Tree,
        variables: &mut Variables,
        row_force: impl Fn(usize) -> Expr,
    ) -> Vec<Expr> {
        if variables.virtuals == 0 {
            return Vec::new();
        }
        let bodies = self.bodies.needed_forces(tree, variables, Along::Motion);
        let own = lagrangian::needed_forces(self.own_lagrangian, variables, Along::Motion);
        let virtual_rates = variables.rates..variables.all_rates();
        let held = |i: usize| variables.real(bodies[i] + own[i] - self.applied[i] - row_force(i));
        virtual_rates.map(held).collect()
    }

    /// Builds what is needed, and of two ways to the accelerations keeps the one with fewer operations. If the
    /// graph fills up this fails, with no error of its own.
    pub(crate) fn motion(
        &self,
        model: &Model,
        tree: &Tree,
        variables: &mut Variables,
        needs_terms: bool,
    ) -> Result<Motion, Vec<Diagnostic>> {
        let rates = variables.rates;
        let own = lagrangian::needed_forces(self.own_lagrangian, variables, Along::Coasting);
        let others: Vec<Expr> = (0..rates).map(|i| variables.real(self.applied[i] - own[i])).collect();
        let mut mass = lagrangian::mass(self.own_lagrangian, variables);
        let is_free = model.constraints.is_empty();
        let joints = (is_free && mass.0.is_empty()).then(|| articulated::Tree::new(tree, variables, &self.mechanics));
        let recursive = joints.and_then(|joints| articulated::accelerations(&joints, &others));
        if recursive.is_some() && rates > MOST_RATES_WITH_FREE_MASS && !needs_terms {
            return Ok(Motion { terms: None, accelerations: recursive });
        }

        require_room_for_mass(model, tree, rates, &self.mechanics).map_err(|error| vec![error])?;
        Columns::new(tree, &self.bodies, rates).add_to(&mut mass);
        if Graph::is_full() {
            return Err(Vec::new());
        }
        mass.0.values_mut().for_each(|entry| *entry = variables.real(*entry));
        mass.0.retain(|_, entry| !entry.is_zero());
        let needed = self.bodies.needed_forces(tree, variables, Along::Coasting);
        let forces: Vec<Expr> =
            others.iter().zip(needed).map(|(&other, needed)| other - variables.real(needed)).collect();
        let direct = is_free.then(|| mass.solve(&forces)).flatten();
        if is_free {
            refusals::require_inertia(model, variables, &mass)?;
        }
        let accelerations = [direct, recursive].into_iter().flatten().min_by_key(|way| operation_count(way));
        Ok(Motion { terms: Some((mass, forces)), accelerations })
    }
}
