//! `loads`: forces and torques from outside.

use dalembert_model::{Entry, Load, Model, Op, Uses};

use crate::dynamics::Mechanics;
use crate::kinematics::WORLD;
use crate::scope::Scope;
use crate::variables::rate;

/// Whether it must wait for all that has a potential energy.
pub(super) fn uses_potential(model: &Model, load: &Load) -> bool {
    let exprs = match load {
        Load::Coordinate { force, .. } => vec![force],
        Load::Frame { force, torque, .. } => force.iter().chain(torque).collect(),
    };
    exprs.iter().flat_map(|expr| &expr.nodes).any(|node| match node.op {
        Op::Definition(id) => model.definitions[id].uses.any(Uses::POTENTIAL),
        op => matches!(op, Op::PotentialSlope(_)),
    })
}

pub(super) fn lower<'m>(scope: &mut Scope<'m>, loads: &[&'m Entry<Load>], mechanics: &mut Mechanics) {
    for &load in loads {
        scope.source().begin(load);
        match &load.item {
            Load::Coordinate { coordinate, force } => {
                let force = scope.value(force);
                mechanics.apply(rate(scope.variables().of(*coordinate).rate), force);
            }
            Load::Frame { frame, force, torque, axes } => {
                let (force, torque) = (scope.vector(force), scope.vector(torque));
                let (frame, axes) = (scope.link(*frame), scope.link(*axes));
                let (tree, variables) = scope.kinematics();
                if !force.is_zero() {
                    let (velocity, force) =
                        (tree.velocity(WORLD, frame, variables), tree.rotation(WORLD, axes) * force);
                    (0..3).for_each(|i| mechanics.apply(velocity[i], force[i]));
                }
                if !torque.is_zero() {
                    let (spin, torque) = (tree.links[frame].spin, tree.rotation(frame, axes) * torque);
                    (0..3).for_each(|i| mechanics.apply(spin[i], torque[i]));
                }
            }
        }
    }
}
