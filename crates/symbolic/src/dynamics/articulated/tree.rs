//! The mechanism as the algorithm takes it: with no virtual coordinate, and with each body on its link.

use dalembert_expr::Expr;

use crate::dynamics::Mechanics;
use crate::kinematics;
use crate::variables::{Variables, position};
use crate::vector::Vec3;

/// Frames as a tree of elementary transforms, with the bodies on them.
pub(in crate::dynamics) struct Tree {
    /// Parents come first.
    pub(super) links: Vec<Link>,
    /// In the world.
    pub(super) gravity: [Expr; 3],
    /// Rate i is input i of kind `Rate`.
    pub(super) rate_count: usize,
    /// Each position, with its time derivative.
    pub(super) rates: Vec<(Expr, Expr)>,
}

pub(super) struct Link {
    /// None for the world.
    pub(super) parent: Option<usize>,
    pub(super) joint: Joint,
    pub(super) bodies: Vec<Body>,
}

/// The pose of a link in its parent. Its expressions may be fixed, driven by time, or depend on coordinates.
pub(super) enum Joint {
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
    /// Likewise, but the rates are the spin of the parent relative to the link, in the parent's axes.
    Inverse {
        matrix: [[Expr; 3]; 3],
        first_rate: usize,
    },
}

pub(super) struct Body {
    pub(super) mass: Expr,
    pub(super) center: [Expr; 3],
    /// xx, yy, zz, xy, xz and yz, about the centre.
    pub(super) inertia: [Expr; 6],
}

impl Tree {
    pub(in crate::dynamics) fn new(tree: &kinematics::Tree, variables: &mut Variables, mechanics: &Mechanics) -> Self {
        let mut links: Vec<Link> = Vec::with_capacity(tree.links.len());
        for link in &tree.links {
            let joint = match link.joint.real(variables) {
                kinematics::Joint::Translate(offset) => Joint::Translate(offset.0),
                kinematics::Joint::Turn { axis, angle } => Joint::Rotate { axis: Vec3::unit(axis).0, angle },
                kinematics::Joint::Rotate { axis, angle } => Joint::Rotate { axis: axis.0, angle },
                kinematics::Joint::Orientation(indices) => {
                    Joint::Orientation { matrix: link.rotation.0.map(|row| row.0), first_rate: indices.rate }
                }
                kinematics::Joint::Inverse(indices) => {
                    Joint::Inverse { matrix: link.rotation.0.map(|row| row.0), first_rate: indices.rate }
                }
            };
            links.push(Link { parent: (!links.is_empty()).then_some(link.parent), joint, bodies: Vec::new() });
        }
        for body in mechanics.bodies() {
            let inertia = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)].map(|(i, j)| body.tensor[i][j]);
            links[body.link].bodies.push(Body { mass: body.mass, center: body.center.0, inertia });
        }
        let rates = (0..variables.positions).map(|i| (position(i), variables.position_rates[i])).collect();
        Self { links, gravity: mechanics.gravity().0, rate_count: variables.rates, rates }
    }
}
