//! `frames`: each is a translation and then turns, and a virtual joint for each of its reaction loads that is used.

use dalembert_expr::Expr;
use dalembert_model::{self as model, Frame, FrameKind, Id, Turn};
use dalembert_system::{Requirement::*, Severity};

use crate::kinematics::Joint;
use crate::scope::{Quantity, Reaction, Scope, Unit};
use crate::variables::position;
use crate::vector::Vec3;

pub(super) fn lower(scope: &mut Scope, id: Id<Frame>) {
    let frame = &scope.model().frames[id];
    scope.source().begin(frame);
    let offset = frame.translate.each_ref().map(|component| amount(scope, component, Unit::METRE, "translation"));
    let (mut parent, mut offset) = (scope.link(frame.parent), Vec3(offset));
    // A link's origin is a detour on the way from one pivot to the next.
    if scope.model().frames[frame.parent].kind != FrameKind::Plain && !offset.is_zero() {
        let (pivot, shift) = scope.tree().unshifted(parent);
        (parent, offset) = (pivot, shift + offset);
    }
    let mut joints = vec![Joint::Translate(offset)];
    joints.extend(frame.rotate.iter().map(|turn| joint(scope, turn)));
    for (is_moment, axis) in [false, true].into_iter().flat_map(|is_moment| (0..3).map(move |axis| (is_moment, axis))) {
        if let Some(index) = scope.names().virtual_coordinate(Reaction { frame: id, is_moment, axis }) {
            let amount = position(scope.variables().positions + index);
            joints.push(match is_moment {
                true => Joint::Turn { axis, angle: amount },
                false => Joint::Translate(Vec3::unit(axis) * amount),
            });
        }
    }
    let (tree, variables) = scope.kinematics();
    let link = joints.into_iter().fold(parent, |link, joint| tree.attach(link, joint, variables));
    scope.names().define_frame(id, link);
}

fn amount(scope: &mut Scope, expr: &model::Expr, unit: Unit, what: &str) -> Expr {
    let value = scope.continuous_value(expr, if unit == Unit::RADIAN { Quantity::Rotation } else { Quantity::Level });
    scope.names().measure(expr, unit);
    // A parameter is checked in its own name.
    if value.unsigned().as_input().is_none() {
        scope.check(value, Finite, what, expr.span, Severity::Error);
    }
    value
}

fn joint(scope: &mut Scope, turn: &Turn) -> Joint {
    match turn {
        Turn::Axis(axis, angle) => {
            Joint::Turn { axis: *axis as usize, angle: amount(scope, angle, Unit::RADIAN, "rotation") }
        }
        Turn::Direction { axis, angle } => {
            let direction = scope.vector(axis);
            scope.check(direction.norm(), Positive, "length of the axis", axis[0].span, Severity::Error);
            Joint::about(direction, amount(scope, angle, Unit::RADIAN, "rotation"))
        }
        Turn::Orientation(coordinate) => Joint::Orientation(scope.variables().of(*coordinate)),
        Turn::Inverse(coordinate) => Joint::Inverse(scope.variables().of(*coordinate)),
    }
}
