//! The share of bodies and gravity in the equations of motion.
//!
//! These are the terms that differentiating their Lagrangian gives, found by recursion over the links instead: Newton's
//! and Euler's laws give the forces, and `composite` gives M. A joint may be any function of coordinates and time.

use std::collections::BTreeMap;

use dalembert_expr::{Expr, Kind, sparse_gradient};

use super::inertia::{Inertia, Wrench};
use super::mechanics::Body;
use crate::kinematics::{Link, Tree, WORLD};
use crate::variables::{Along, Variables};
use crate::vector::Vec3;

/// The bodies of a model, by link.
pub(super) struct Bodies {
    /// What each link carries. That of a fixed link has gone to its parent.
    own: Vec<Inertia>,
    /// For each link, the rates that move its joint, and the joint's velocity for a unit of each.
    pub(super) directions: Vec<Vec<(usize, Vec3)>>,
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
    pub(super) fn composites(&self, tree: &Tree) -> Vec<Inertia> {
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
