//! `loads`: forces and torques from outside.

use dalembert_model::Load;

use crate::kinematics::WORLD;
use crate::lowering::Lowering;
use crate::variables::rate;

pub(super) fn lower(lowering: &mut Lowering) {
    for load in lowering.model.loads.entries() {
        lowering.begin(load);
        match &load.item {
            Load::Coordinate { coordinate, force } => {
                let force = lowering.value(force);
                lowering.mechanics.apply(rate(lowering.variables.of(*coordinate).rate), force);
            }
            Load::Frame { frame, force, torque, axes } => {
                let (force, torque) = (lowering.vector(force), lowering.vector(torque));
                let (frame, axes) = (lowering.link(*frame), lowering.link(*axes));
                let Lowering { tree, variables, mechanics, .. } = lowering;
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
