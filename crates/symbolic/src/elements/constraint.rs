//! `constraints`: rows whose value, or speed, stays zero.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Kind};
use dalembert_model::{Axis, Channel, Constraint, Id, Span};
use dalembert_system::{self as system, Drawing};

use crate::kinematics::{LinkId, WORLD};
use crate::lowering::{Lowering, Rows, Unit};
use crate::vector::Vec3;

pub(super) fn lower(lowering: &mut Lowering) {
    for (id, constraint) in lowering.model.constraints.iter() {
        lowering.begin(constraint);
        let first = lowering.rows.count();
        let holonomic = match &constraint.item {
            Constraint::Equation(equation) => {
                let residual = lowering.value(&equation.residual);
                let holonomic = !lowering.frozen.thaw(residual).depends_on(Kind::Rate);
                let row = if holonomic { lowering.position_row(residual) } else { lowering.speed_row(residual) };
                if !holonomic {
                    lowering.require_linear(residual, equation.residual.span, "constraint");
                }
                let unit = lowering.unit_of(&equation.residual).force();
                lowering.channel(Channel::ConstraintForce(id), "force", Rows::force(row), unit, constraint.span);
                holonomic
            }
            &Constraint::Coincide([F, G]) => {
                let (p_GF_A, A) = lowering.tree.separation(lowering.link(G), lowering.link(F));
                vector_rows(lowering, id, constraint.span, (p_GF_A, A), Lowering::position_row);
                lowering.description.drawings.push(Drawing::Pin { frames: [F.index(), G.index()] });
                true
            }
            &Constraint::NoSlip { frames: [F, G], at } => {
                let slip = slip(lowering, [F, G, at].map(|frame| lowering.link(frame)));
                vector_rows(lowering, id, constraint.span, slip, Lowering::speed_row);
                false
            }
        };
        let (name, rows, place) =
            (constraint.name.clone(), first..lowering.rows.count(), lowering.place(constraint.span));
        lowering.description.constraints.push(system::Constraint { name, rows, holonomic, place });
    }
    lowering.rows.close_block();
}

/// The velocity of F's material at P's origin less that of G's, in the axes of their common ancestor; and that ancestor.
fn slip(lowering: &mut Lowering, [F, G, P]: [LinkId; 3]) -> (Vec3, LinkId) {
    let Lowering { tree, variables, .. } = lowering;
    let A = tree.common_ancestor(F, G);
    let mut material = |B: LinkId| {
        let (p_BP_E, E) = tree.separation(B, P);
        tree.velocity(A, B, variables) + tree.relative_spin(A, B, A).cross(tree.rotation(A, E) * p_BP_E)
    };
    (material(F) - material(G), A)
}

/// Adds a row for each component of a vector in A's axes that is not always zero, so that a plane loop has two rows
/// however it is carried. The channels are the force in the world's axes.
fn vector_rows<'a>(
    lowering: &mut Lowering<'a>,
    id: Id<Constraint>,
    span: Span,
    (vector, A): (Vec3, LinkId),
    add_row: fn(&mut Lowering<'a>, Expr) -> usize,
) {
    let real = lowering.variables.real_vector(vector);
    let mut force = Vec3::ZERO;
    for i in (0..3).filter(|&i| !real[i].is_zero() || (real.is_zero() && i == 0)) {
        force.0[i] = Rows::force(add_row(lowering, vector[i]));
    }
    let force = lowering.tree.rotation(WORLD, A) * force;
    for (axis, name) in Axis::ALL.into_iter().zip(["fx", "fy", "fz"]) {
        lowering.channel(Channel::ConstraintComponent(id, axis), name, force[axis as usize], Unit::NEWTON, span);
    }
}
