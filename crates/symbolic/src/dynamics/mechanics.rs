//! What the elements of a model put into its equations, beside rows: bodies, energies and forces.

use dalembert_expr::{Expr, Map};

use crate::kinematics::{LinkId, Tree};
use crate::vector::{Mat3, Vec3};

#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub(crate) link: LinkId,
    pub(crate) mass: Expr,
    pub(crate) center: Vec3,
    /// About the centre.
    pub(crate) tensor: Mat3,
}

/// A force along a speed. Its generalised force is `force`·∂speed/∂v.
#[derive(Clone, Copy)]
pub(crate) struct Action {
    /// Linear in the rates.
    pub(crate) speed: Expr,
    /// The part of the force that comes from stored energy.
    pub(crate) elastic: Expr,
    /// The part whose power counts as work.
    pub(crate) applied: Expr,
}

/// The energies that the user writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Written {
    pub(crate) kinetic: Expr,
    pub(crate) potential: Expr,
    pub(crate) lagrangian: Expr,
    /// The value of `lagrangian` at zero rates, which counts as −V. The rest of it counts as T.
    pub(crate) standing: Expr,
}

#[derive(Default)]
pub(crate) struct Mechanics {
    bodies: Vec<Body>,
    /// The indices of the bodies on each rigid piece of the tree.
    pieces: Map<LinkId, Vec<usize>>,
    gravity: Vec3,
    written: Written,
    stored: Expr,
    storing: Expr,
    actions: Vec<Action>,
}

impl Mechanics {
    pub(crate) fn new(tree: &Tree, bodies: Vec<Body>, gravity: Vec3, written: Written) -> Self {
        let mut pieces: Map<LinkId, Vec<usize>> = Map::default();
        for (index, body) in bodies.iter().enumerate() {
            pieces.entry(tree.links[body.link].piece).or_default().push(index);
        }
        Self { bodies, pieces, gravity, written, ..Self::default() }
    }

    /// In the order of the model.
    pub(crate) fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The indices of the bodies that are fixed to a link.
    pub(crate) fn fixed_to(&self, tree: &Tree, link: LinkId) -> &[usize] {
        self.pieces.get(&tree.links[link].piece).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn gravity(&self) -> Vec3 {
        self.gravity
    }

    pub(super) fn written(&self) -> Written {
        self.written
    }

    pub(super) fn own_lagrangian(&self) -> Expr {
        self.written.kinetic - self.written.potential + self.written.lagrangian
    }

    /// Adds the energy of a spring or a cable, whose force must be among the actions.
    pub(crate) fn store(&mut self, energy: Expr) {
        self.stored += energy;
    }

    pub(super) fn stored(&self) -> Expr {
        self.stored
    }

    /// Adds to the rate at which time and states change the stored energy, with the positions standing still.
    pub(crate) fn store_at_rate(&mut self, power: Expr) {
        self.storing += power;
    }

    pub(super) fn storing(&self) -> Expr {
        self.storing
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Adds a force that stores no energy.
    pub(crate) fn apply(&mut self, speed: Expr, force: Expr) {
        self.act(Action { speed, elastic: Expr::ZERO, applied: force });
    }

    pub(super) fn actions(&self) -> &[Action] {
        &self.actions
    }
}
