//! `loads`: forces and torques from outside.

use dalembert_model::Load;

use crate::dynamics::Mechanics;
use crate::kinematics::WORLD;
use crate::scope::Scope;
use crate::variables::rate;

pub(super) fn lower(scope: &mut Scope, mechanics: &mut Mechanics) {
    for load in scope.model().loads.entries() {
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
