//! The share of bodies and gravity in the equations of motion.
//!
//! These are the terms that differentiating their Lagrangian gives, found by recursion over the links instead: Newton's
//! and Euler's laws for the forces, and composite inertias for M. A joint may be any function of coordinates and time.

use std::collections::BTreeMap;

use dalembert_expr::{Expr, Graph, Kind, sparse_gradient};

use super::MassMatrix;
use super::inertia::{Inertia, Wrench};
use crate::elements::Body;
use crate::kinematics::{Link, LinkId, Tree, WORLD};
use crate::variables::{Along, Variables};
use crate::vector::Vec3;

/// Once M has this many nodes, its final size is judged from them.
const NODES_TO_JUDGE_BY: usize = 300_000;

/// The bodies of a model, by link.
pub(super) struct Bodies {
    /// What each link carries. That of a fixed link has gone to its parent.
    own: Vec<Inertia>,
    /// For each link, the rates that move its joint, and the joint's velocity for a unit of each.
    directions: Vec<Vec<(usize, Vec3)>>,
    gravity: Vec3,
}

impl Bodies {
    pub(super) fn new(tree: &Tree, bodies: &[Body], gravity: Vec3) -> Self {
        let mut own = vec![Inertia::default(); tree.links.len()];
        for body in bodies {
            own[body.link] += Inertia::of_body(body.mass, body.center, body.tensor);
        }
        for (id, link) in tree.links.iter().enumerate().skip(1).rev() {
            if link.joint.is_fixed() && own[id] != Inertia::default() {
                let carried = std::mem::take(&mut own[id]).in_parent(link);
                own[link.parent] += carried;
            }
        }
        Self { own, directions: tree.links.iter().map(directions).collect(), gravity }
    }

    fn massive(&self) -> impl Iterator<Item = (usize, Inertia)> {
        self.own.iter().copied().enumerate().filter(|(_, inertia)| *inertia != Inertia::default())
    }

    /// Σ ½·m·v² + v·(ω × h) + ½·ω·I·ω, with v the velocity of a link's origin.
    pub(super) fn kinetic_energy(&self, tree: &Tree) -> Expr {
        // A turn leaves v² as it was, so it is taken where the origin last moved.
        let mut velocities = vec![(Vec3::ZERO, Expr::ZERO)];
        for link in &tree.links[1..] {
            let (above, squared) = velocities[link.parent];
            velocities.push(if link.joint.turns() {
                (link.rotation.transposed() * above, squared)
            } else {
                let velocity = above + link.spin.cross(link.joint.offset()) + link.velocity;
                (velocity, velocity.squared())
            });
        }
        let energy = |(id, inertia): (usize, Inertia)| {
            let ((velocity, squared), spin) = (velocities[id], tree.links[id].spin);
            0.5 * inertia.mass * squared
                + velocity.dot(spin.cross(inertia.moment))
                + 0.5 * spin.dot(inertia.tensor * spin)
        };
        self.massive().map(energy).sum()
    }

    pub(super) fn potential_energy(&self, tree: &mut Tree) -> Expr {
        if self.gravity.is_zero() {
            return Expr::ZERO;
        }
        let energy = |(id, inertia): (usize, Inertia)| {
            -self.gravity.dot(tree.position(WORLD, id) * inertia.mass + tree.rotation(WORLD, id) * inertia.moment)
        };
        self.massive().map(energy).sum()
    }

    /// For each link, the inertia of all that it carries, its descendants too.
    fn composites(&self, tree: &Tree) -> Vec<Inertia> {
        let mut composites = self.own.clone();
        for (id, link) in tree.links.iter().enumerate().rev() {
            if link.parent != WORLD && composites[id] != Inertia::default() {
                let carried = composites[id].in_parent(link);
                composites[link.parent] += carried;
            }
        }
        composites
    }

    /// The generalised forces that the bodies need against inertia and gravity: M·a − f along [`Along::Motion`], and −f
    /// along [`Along::Coasting`].
    pub(super) fn needed_forces(&self, tree: &Tree, variables: &mut Variables, along: Along) -> Vec<Expr> {
        // Outward: each link's angular acceleration, the acceleration of its origin, and gravity, in its own axes.
        let mut motions = vec![[Vec3::ZERO, Vec3::ZERO, self.gravity]];
        for link in &tree.links[1..] {
            let [angular, linear, gravity] = motions[link.parent];
            let added = variables.differentiate_vector(along, link.velocity);
            motions.push(if link.joint.turns() {
                let back = link.rotation.transposed();
                let carried = back * tree.links[link.parent].spin;
                [back * angular + carried.cross(link.velocity) + added, back * linear, back * gravity]
            } else {
                let offset = link.joint.offset();
                let swept = link.spin.cross(link.spin.cross(offset) + link.velocity + link.velocity);
                [angular, linear + angular.cross(offset) + swept + added, gravity]
            });
        }
        // Inward: the wrench through each joint. Weight is taken whole at each, so that a free body's stays m·g.
        let composites = self.composites(tree);
        let mut wrenches = vec![Wrench::default(); tree.links.len()];
        let mut forces = vec![Expr::ZERO; variables.all_rates()];
        for (id, link) in tree.links.iter().enumerate().skip(1).rev() {
            let ([angular, linear, gravity], own) = (motions[id], self.own[id]);
            let mut wrench = wrenches[id];
            wrench += own.pushed(linear);
            wrench += own.twisted(angular);
            wrench += own.whirled(link.spin);
            wrenches[link.parent] += wrench.in_parent(link);
            wrench += composites[id].pushed(-gravity);
            for &(rate, direction) in &self.directions[id] {
                forces[rate] += direction.dot(wrench.on_joint(link));
            }
        }
        forces
    }

    /// The directions of a link's joint that belong to the first `rates` rates.
    fn real_directions(&self, link: LinkId, rates: usize) -> impl Iterator<Item = (usize, Vec3)> {
        self.directions[link].iter().copied().filter(move |&(rate, _)| rate < rates)
    }

    /// Adds the bodies' mass matrix over the first `rates` rates. If the graph could not hold it, this stops early and
    /// gives the number of nodes that it would need.
    pub(super) fn add_mass(&self, tree: &Tree, rates: usize, mass: &mut MassMatrix) -> Result<(), usize> {
        let composites = self.composites(tree);
        // Each direction is carried through every link above it, at much the same cost.
        let steps = |id: LinkId| self.real_directions(id, rates).count() * tree.links[id].depth;
        let (all_steps, nodes_before) = ((0..composites.len()).map(steps).sum::<usize>(), Graph::node_count());
        let mut steps_done = 0;
        for (id, composite) in composites.into_iter().enumerate() {
            self.add_columns(tree, (id, composite), rates, mass);
            steps_done += steps(id);
            let nodes = Graph::node_count() - nodes_before;
            if nodes > NODES_TO_JUDGE_BY && nodes * all_steps > Graph::DEFAULT_LIMIT * steps_done {
                return Err(nodes * all_steps / steps_done);
            }
        }
        Ok(())
    }

    /// Adds what a unit acceleration of each of a link's rates asks of its own joint and of those above it.
    fn add_columns(&self, tree: &Tree, (id, composite): (LinkId, Inertia), rates: usize, mass: &mut MassMatrix) {
        let link = &tree.links[id];
        for (rate, direction) in self.real_directions(id, rates).take_while(|_| !Graph::is_full()) {
            let mut wrench =
                if link.joint.turns() { composite.twisted(direction) } else { composite.pushed(direction) };
            for (other, direction) in self.real_directions(id, rate + 1) {
                mass.add(rate, other, direction.dot(wrench.on_joint(link)));
            }
            let mut below = link;
            while below.parent != WORLD {
                wrench = wrench.in_parent(below);
                for (other, direction) in self.real_directions(below.parent, rates) {
                    let entry = direction.dot(wrench.on_joint(&tree.links[below.parent]));
                    // The pair of joints counts on both sides of the diagonal.
                    mass.add(rate, other, if other == rate { 2.0 * entry } else { entry });
                }
                below = &tree.links[below.parent];
            }
        }
    }
}

fn directions(link: &Link) -> Vec<(usize, Vec3)> {
    let mut directions: BTreeMap<usize, Vec3> = BTreeMap::new();
    for axis in (0..3).filter(|&axis| link.velocity[axis].depends_on(Kind::Rate)) {
        for (rate, share) in sparse_gradient(link.velocity[axis], Kind::Rate) {
            directions.entry(rate).or_default().0[axis] = share;
        }
    }
    directions.into_iter().collect()
}
