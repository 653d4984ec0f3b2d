//! `constraints`: rows whose value, or speed, stays zero.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Kind, Set, sparse_gradient};
use dalembert_model::{self as model, Axis, Channel, Constraint, Frame, Id, JointKind, Span};
use dalembert_system::{self as system, Closure, Drawing};

use super::weld;
use crate::kinematics::{LinkId, WORLD};
use crate::primitives::{Columns, Rows, Scene};
use crate::scope::{Quantity, Scope, Unit};
use crate::variables::{Variables, multiplier};
use crate::vector::Vec3;

pub(super) fn lower(scope: &mut Scope, rows: &mut Rows, columns: &mut Columns, scene: &mut Scene) {
    let rods = scope.model().joints.entries().iter().filter(|joint| joint.kind == JointKind::Rod);
    let rods: Set<&String> = rods.map(|rod| &rod.name).collect();
    for (id, constraint) in scope.model().constraints.iter() {
        scope.source().begin(constraint);
        let first = rows.count();
        let rod = || Closure { joint: constraint.name.clone(), turns: 0, lever: scope.slot(Expr::ONE) };
        let mut closure = rods.contains(&constraint.name).then(rod);
        let holonomic = match &constraint.item {
            Constraint::Equation(equation) => {
                let (row, holonomic) = equation_row(scope, rows, &equation.residual);
                let unit = scope.unit_of(&equation.residual).force();
                columns.channel(scope, Channel::ConstraintForce(id), "force", multiplier(row), unit, constraint.span);
                holonomic
            }
            &Constraint::Coincide([F, G]) => {
                let [link_F, link_G] = [F, G].map(|frame| scope.link(frame));
                let separation = scope.tree().separation(link_G, link_F);
                let force = vector_rows(scope, rows, separation, Rows::position_row);
                force_channels(scope, columns, id, force, constraint.span);
                scene.draw(Drawing::Pin { frames: [F.index(), G.index()] });
                true
            }
            &Constraint::Weld(frames) => {
                closure = Some(weld::lower(scope, rows, frames));
                true
            }
            &Constraint::NoSlip { frames: [F, G], at } => {
                let links = [F, G, at].map(|frame| scope.link(frame));
                let slip = slip(scope, links);
                let force = vector_rows(scope, rows, slip, Rows::speed_row);
                force_channels(scope, columns, id, force, constraint.span);
                if let Some(ground) = ground(scope, [F, G], links[2]) {
                    scene.draw(ground);
                }
                false
            }
        };
        let (name, place) = (constraint.name.clone(), scope.model().place(constraint.span));
        rows.add_constraint(system::Constraint { name, rows: first..rows.count(), holonomic, closure, place });
    }
    rows.close_block();
}

/// Gives the row, and whether it binds positions.
fn equation_row(scope: &mut Scope, rows: &mut Rows, written: &model::Expr) -> (usize, bool) {
    let residual = scope.value(written);
    if scope.frozen().thaw(residual).depends_on(Kind::Rate) {
        let speed = scope.continuous(residual, Quantity::Deflection, written.span);
        let row = rows.speed_row(scope.variables(), speed);
        require_linear(scope, speed, written.span, "constraint");
        (row, false)
    } else if let Some(factor) = scope.jump_factor(residual) {
        // The state itself tells which turn it is on, wherever a guess, an event or a saved state has put it.
        (rows.periodic_row(scope.variables(), residual, factor), true)
    } else {
        let residual = scope.continuous(residual, Quantity::Residual, written.span);
        (rows.position_row(scope.variables(), residual), true)
    }
}

/// The velocity of F's material at P's origin less that of G's, in the axes of their common ancestor; and that ancestor.
fn slip(scope: &mut Scope, [F, G, P]: [LinkId; 3]) -> (Vec3, LinkId) {
    let (tree, variables) = scope.kinematics();
    let A = tree.common_ancestor(F, G);
    let mut material = |B: LinkId| {
        let (p_BP_E, E) = tree.separation(B, P);
        tree.velocity(A, B, variables) + tree.relative_spin(A, B, A).cross(tree.rotation(A, E) * p_BP_E)
    };
    (material(F) - material(G), A)
}

/// The plane that something rolls on, if the point of contact P travels in a coordinate plane of the other frame, the
/// rolling one stands off that plane, and the plane does not tilt.
fn ground(scope: &mut Scope, [F, G]: [Id<Frame>; 2], P: LinkId) -> Option<Drawing> {
    let links = [F, G].map(|frame| scope.link(frame));
    let (tree, variables) = scope.kinematics();
    let mut is_still = |B: LinkId| {
        let R_WB = tree.rotation(WORLD, B);
        let pose = [tree.position(WORLD, B), R_WB.column(0), R_WB.column(1)];
        pose.into_iter().all(|vector| variables.real_vector(vector).is_fixed())
    };
    let (frame, [F, G]) = if is_still(links[0]) { (F, [links[1], links[0]]) } else { (G, links) };
    let [p_GP, p_GF] = [P, F].map(|B| variables.real_vector(tree.position(G, B)));
    let R_WG = tree.rotation(WORLD, G);
    let mut is_normal =
        |i: usize| p_GP[i].is_zero() && !p_GF[i].is_zero() && variables.real_vector(R_WG.column(i)).is_fixed();
    let axis = (0..3).rev().find(|&i| is_normal(i)).filter(|_| !p_GP.is_fixed())?;
    // No value is known yet, so the free side is told by the sign that the height is written with.
    let is_below = p_GF[axis].as_constant().map_or(p_GF[axis] != p_GF[axis].unsigned(), |height| height < 0.0);
    let mut normal = [0.0; 3];
    normal[axis] = if is_below { -1.0 } else { 1.0 };
    Some(Drawing::Wall { frame: frame.index(), normal })
}

/// Adds a row for each component of a vector in A's axes that is not always zero, so that a plane loop has two rows
/// however it is carried. Gives the force in the world's axes.
fn vector_rows(
    scope: &mut Scope,
    rows: &mut Rows,
    (vector, A): (Vec3, LinkId),
    add_row: fn(&mut Rows, &mut Variables, Expr) -> usize,
) -> Vec3 {
    let real = scope.variables().real_vector(vector);
    let mut force = Vec3::ZERO;
    for i in (0..3).filter(|&i| !real[i].is_zero() || (real.is_zero() && i == 0)) {
        force.0[i] = multiplier(add_row(rows, scope.variables(), vector[i]));
    }
    scope.tree().rotation(WORLD, A) * force
}

fn force_channels(scope: &mut Scope, columns: &mut Columns, id: Id<Constraint>, force: Vec3, span: Span) {
    for (axis, name) in Axis::ALL.into_iter().zip(["fx", "fy", "fz"]) {
        columns.channel(scope, Channel::ConstraintComponent(id, axis), name, force[axis as usize], Unit::NEWTON, span);
    }
}

/// Refuses a speed whose gradient, or a switch in it, depends on the rates.
pub(super) fn require_linear(scope: &mut Scope, speed: Expr, span: Span, what: &str) {
    let gradient = sparse_gradient(speed, Kind::Rate).into_iter().map(|(_, entry)| entry);
    let mut parts = gradient.chain([scope.variables().standing(speed)]);
    if parts.any(|part| scope.frozen().thaw(part).depends_on(Kind::Rate)) {
        let message = format!("the {what} `{}` is not linear in the rates", scope.owner());
        scope.source().refuse(span, message, "write it as a sum of rates, each times a function of positions and `t`");
    }
}
