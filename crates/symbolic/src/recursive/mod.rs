//! Accelerations of a tree of rigid bodies at a cost linear in their number: Featherstone's articulated-body
//! algorithm, run on symbols so that every zero of the geometry removes work.
//!
//! It applies when the tree's joints can stand in for the coordinates, one for one. The mass-matrix route applies
//! always, and is the definition that this one is tested against.

mod articulated;
mod segment;
mod spatial;
#[cfg(test)]
mod tests;
mod variables;

use dalembert_expr::Expr;

/// Frames as a tree of elementary transforms, with the bodies on them.
pub(crate) struct Tree {
    /// Parents come first.
    pub(crate) links: Vec<Link>,
    /// In the world.
    pub(crate) gravity: [Expr; 3],
    /// Rate i is input i of kind `Rate`.
    pub(crate) rate_count: usize,
    /// Each position, with its time derivative.
    pub(crate) rates: Vec<(Expr, Expr)>,
}

pub(crate) struct Link {
    /// None for the world.
    pub(crate) parent: Option<usize>,
    pub(crate) joint: Joint,
    pub(crate) bodies: Vec<Body>,
}

/// The pose of a link in its parent. Its expressions may be fixed, driven by time, or depend on coordinates.
pub(crate) enum Joint {
    Translate([Expr; 3]),
    /// About a unit vector.
    Rotate {
        axis: [Expr; 3],
        angle: Expr,
    },
    /// `matrix` takes the link's axes to its parent's. Three rates from `first_rate` on are the spin in the link's axes.
    Orientation {
        matrix: [[Expr; 3]; 3],
        first_rate: usize,
    },
}

pub(crate) struct Body {
    pub(crate) mass: Expr,
    pub(crate) center: [Expr; 3],
    /// xx, yy, zz, xy, xz and yz, about the centre.
    pub(crate) inertia: [Expr; 6],
}

/// The derivative of each rate, under gravity and the generalised `forces`. None if the algorithm does not apply, or
/// if some coordinate plainly has no inertia.
pub(crate) fn accelerations(tree: &Tree, forces: &[Expr]) -> Option<Vec<Expr>> {
    let (segments, variables) = segment::segments(tree)?;
    let joint_accelerations = articulated::solve(&segments, tree.gravity, &variables.joint_forces(forces))?;
    Some(variables.accelerations(&joint_accelerations))
}
