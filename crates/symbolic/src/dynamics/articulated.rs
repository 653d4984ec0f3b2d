//! Hands the tree of links to the articulated-body algorithm.

use dalembert_expr::Expr;

use crate::kinematics::Joint;
use crate::lowering::Lowering;
use crate::recursive;
use crate::variables::position;
use crate::vector::Vec3;

/// The accelerations under gravity and these generalised forces, if the algorithm applies.
pub(super) fn accelerations(lowering: &mut Lowering, forces: &[Expr]) -> Option<Vec<Expr>> {
    let Lowering { tree, variables, .. } = lowering;
    let mut links: Vec<recursive::Link> = Vec::with_capacity(tree.links.len());
    for link in &tree.links {
        let joint = match link.joint.real(variables) {
            Joint::Translate(offset) => recursive::Joint::Translate(offset.0),
            Joint::Turn { axis, angle } => recursive::Joint::Rotate { axis: Vec3::unit(axis).0, angle },
            Joint::Rotate { axis, angle } => recursive::Joint::Rotate { axis: axis.0, angle },
            Joint::Orientation(indices) => {
                recursive::Joint::Orientation { matrix: link.rotation.0.map(|row| row.0), first_rate: indices.rate }
            }
        };
        links.push(recursive::Link { parent: (!links.is_empty()).then_some(link.parent), joint, bodies: Vec::new() });
    }
    for body in &lowering.bodies {
        let inertia = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)].map(|(i, j)| body.tensor[i][j]);
        links[body.link].bodies.push(recursive::Body { mass: body.mass, center: body.center.0, inertia });
    }
    let rates = (0..variables.positions).map(|i| (position(i), variables.position_rates[i])).collect();
    let tree = recursive::Tree { links, gravity: lowering.gravity.0, rate_count: variables.rates, rates };
    recursive::accelerations(&tree, forces)
}
