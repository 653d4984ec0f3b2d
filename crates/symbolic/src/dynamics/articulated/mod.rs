//! Accelerations of a tree of rigid bodies at a cost linear in their number: Featherstone's articulated-body
//! algorithm, run on symbols so that every zero of the geometry removes work.
//!
//! It applies when the tree's joints can stand in for the coordinates, one for one. The mass-matrix route applies
//! always, and is the definition that this one is tested against.

mod joints;
mod segment;
mod spatial;
mod sweeps;
#[cfg(test)]
mod tests;
mod tree;

use dalembert_expr::Expr;

pub(super) use self::tree::Tree;

/// The derivative of each rate, under gravity and the generalised `forces`. None if the algorithm does not apply, or
/// if some coordinate plainly has no inertia.
pub(super) fn accelerations(tree: &Tree, forces: &[Expr]) -> Option<Vec<Expr>> {
    let (segments, joints) = segment::segments(tree)?;
    let joint_accelerations = sweeps::solve(&segments, tree.gravity, &joints.joint_forces(forces))?;
    Some(joints.accelerations(&joint_accelerations))
}
