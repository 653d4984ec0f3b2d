//! From energies and forces to the equations of motion, M·a = f + Gᵀ·λ.

mod articulated;
mod bodies;
mod composite;
mod inertia;
mod lagrangian;
mod solve;

use dalembert_expr::{Expr, Graph, Kind, operation_count};
use dalembert_system::Diagnostic;

use self::bodies::Bodies;
use self::composite::{Columns, LINKS_WORTH_A_FORECAST};
pub(crate) use self::solve::MassMatrix;
use crate::lowering::{Frozen, Lowering};
use crate::variables::Along;

/// With more rates than this, M is left out unless something needs it: it grows as the square of a chain's length.
const MOST_RATES_WITH_FREE_MASS: usize = 16;

/// A force along a speed. Its generalised force is `force`·∂speed/∂v.
#[derive(Clone, Copy)]
pub(crate) struct Action {
    /// Linear in the rates.
    pub(crate) speed: Expr,
    /// The part of the force that comes from [`Mechanics::stored`] energy.
    pub(crate) elastic: Expr,
    /// The part whose power counts as work.
    pub(crate) applied: Expr,
}

/// What the elements of a model put into its equations, beside bodies and rows.
#[derive(Default)]
pub(crate) struct Mechanics {
    /// The user's own kinetic energy.
    pub(crate) kinetic: Expr,
    /// The user's own potential energy.
    pub(crate) potential: Expr,
    /// The energy of springs and cables, whose forces are among the actions.
    pub(crate) stored: Expr,
    /// The rate at which time and states add to it, with the positions standing still.
    pub(crate) storing: Expr,
    pub(crate) actions: Vec<Action>,
}

impl Mechanics {
    pub(crate) fn apply(&mut self, speed: Expr, force: Expr) {
        self.actions.push(Action { speed, elastic: Expr::ZERO, applied: force });
    }
}

/// The energies of a model, and what follows from them at little cost. No virtual coordinate is left in them.
pub(crate) struct Dynamics {
    pub(crate) kinetic: Expr,
    pub(crate) potential: Expr,
    pub(crate) hamiltonian: Expr,
    /// The rate of work, but for that of the rows.
    pub(crate) power: Expr,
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

impl Dynamics {
    pub(crate) fn new(lowering: &mut Lowering) -> Self {
        let Lowering { tree, variables, mechanics, .. } = lowering;
        let bodies = Bodies::new(tree, &lowering.bodies, lowering.gravity);
        let moving = variables.real(bodies.kinetic_energy(tree));
        let weight = variables.real(bodies.potential_energy(tree));
        let raised = weight + variables.real(mechanics.stored);
        let (own_kinetic, own_potential) = (variables.real(mechanics.kinetic), variables.real(mechanics.potential));
        let (kinetic, potential) = (moving + own_kinetic, raised + own_potential);

        // Unless a joint is driven, the bodies' energy is a quadratic form, and so is its own Hamiltonian.
        let driven =
            tree.links.iter().flat_map(|link| link.velocity.0).any(|speed| !variables.standing(speed).is_zero());
        let hamiltonian = if driven { lagrangian::hamiltonian(moving, variables) } else { moving }
            + raised
            + lagrangian::hamiltonian(own_kinetic - own_potential, variables);

        let mut power = variables.differentiate(Along::Clock, weight + own_potential - kinetic) + mechanics.storing;
        for action in mechanics.actions.iter().filter(|action| !action.applied.is_zero()) {
            power += action.applied * (action.speed - variables.standing(action.speed));
        }
        let pairs = mechanics.actions.iter().map(|action| (action.speed, action.elastic + action.applied));
        let applied = lagrangian::generalised(pairs, variables);
        let own_lagrangian = mechanics.kinetic - mechanics.potential;
        Self { kinetic, potential, hamiltonian, power: variables.real(power), bodies, applied, own_lagrangian }
    }

    /// ∂L/∂v.
    pub(crate) fn momentum(&self, lowering: &Lowering) -> Vec<Expr> {
        let mut momentum = lagrangian::momentum(self.kinetic - self.potential, &lowering.variables);
        momentum.truncate(lowering.variables.rates);
        momentum
    }

    /// For each virtual coordinate, the force that holds it at zero: M·a − f − Gᵀ·λ.
    pub(crate) fn reactions(&self, lowering: &mut Lowering) -> Vec<Expr> {
        let Lowering { tree, variables, rows, .. } = lowering;
        if variables.virtuals == 0 {
            return Vec::new();
        }
        let bodies = self.bodies.needed_forces(tree, variables, Along::Motion);
        let own = lagrangian::needed_forces(self.own_lagrangian, variables, Along::Motion);
        let held = |i: usize| variables.real(bodies[i] + own[i] - self.applied[i] - rows.virtual_force(i));
        (bodies.len() - lowering.reactions.len()..bodies.len()).map(held).collect()
    }

    /// Builds what is needed, and of two ways to the accelerations keeps the one with fewer operations.
    pub(crate) fn motion(&self, lowering: &mut Lowering, needs_terms: bool) -> Motion {
        let variables = &mut lowering.variables;
        let rates = variables.rates;
        let own = lagrangian::needed_forces(self.own_lagrangian, variables, Along::Coasting);
        let others: Vec<Expr> = (0..rates).map(|i| variables.real(self.applied[i] - own[i])).collect();
        let mut mass = lagrangian::mass(self.own_lagrangian, variables);
        let is_free = lowering.model.constraints.is_empty();
        let tree = (is_free && mass.0.is_empty()).then(|| articulated::Tree::new(lowering));
        let recursive = tree.and_then(|tree| articulated::accelerations(&tree, &others));
        if recursive.is_some() && rates > MOST_RATES_WITH_FREE_MASS && !needs_terms {
            return Motion { terms: None, accelerations: recursive };
        }

        if require_room_for_mass(lowering).is_none() {
            return Motion { terms: None, accelerations: None };
        }
        let Lowering { tree, variables, .. } = lowering;
        Columns::new(tree, &self.bodies, rates).add_to(&mut mass);
        mass.0.values_mut().for_each(|entry| *entry = variables.real(*entry));
        mass.0.retain(|_, entry| !entry.is_zero());
        let needed = self.bodies.needed_forces(tree, variables, Along::Coasting);
        let forces: Vec<Expr> =
            others.iter().zip(needed).map(|(&other, needed)| other - variables.real(needed)).collect();
        let direct = is_free.then(|| mass.solve(&forces)).flatten();
        if is_free {
            refuse_missing_inertia(lowering, &mass);
        }
        let accelerations = [direct, recursive].into_iter().flatten().min_by_key(|way| operation_count(way));
        Motion { terms: Some((mass, forces)), accelerations }
    }
}

impl Motion {
    /// Whether M is free of the rates, even through a switch or a table.
    pub(crate) fn is_quadratic(&self, frozen: &mut Frozen) -> bool {
        let mut entries = self.terms.iter().flat_map(|(mass, _)| mass.0.values());
        entries.all(|&entry| !frozen.thaw(entry).depends_on(Kind::Rate))
    }
}

/// Refuses the model if the mass matrix of its bodies is well past the graph's limit. Nearer to it, building tells.
pub(crate) fn require_room_for_mass(lowering: &mut Lowering) -> Option<()> {
    let (Lowering { tree, variables, .. }, limit) = (&*lowering, Graph::LIMIT);
    // No column passes more links than there are.
    if variables.rates * tree.links.len() < LINKS_WORTH_A_FORECAST {
        return Some(());
    }
    let nodes = Columns::new(tree, &Bodies::new(tree, &lowering.bodies, lowering.gravity), variables.rates).forecast();
    if nodes < limit + limit / 10 {
        return Some(());
    }
    let millions = nodes / 1_000_000;
    let message = format!(
        "the mass matrix would need about {millions} million graph nodes, and the limit is {} million",
        limit / 1_000_000
    );
    let remedy = "use fewer links in a row: the matrix grows as their square, and constraints and contacts need it";
    lowering.refuse(lowering.model.coordinates.entries()[0].span, Diagnostic::error(message).remedy(remedy));
    None
}

fn refuse_missing_inertia(lowering: &mut Lowering, mass: &MassMatrix) {
    for (id, coordinate) in lowering.model.coordinates.iter() {
        let indices = lowering.variables.of(id);
        let missing = |offset: usize| mass.get(indices.rate + offset, indices.rate + offset).is_zero();
        let about = match indices.is_orientation {
            true => (0..3).find(|&axis| missing(axis)).map(|axis| format!(" about its {} axis", ["x", "y", "z"][axis])),
            false => missing(0).then(String::new),
        };
        if let Some(about) = about {
            let message =
                format!("the coordinate `{}` has no inertia{about}, so the mass matrix is singular", coordinate.name);
            let remedy = "give `mass` or `inertia` to a body that it moves, put its rate in `kinetic_energy`, or tie it \
                          to other coordinates with a constraint";
            lowering.refuse(coordinate.span, Diagnostic::error(message).remedy(remedy));
        }
    }
}
