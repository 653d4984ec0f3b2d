//! `joints`: the reader has made them frames and constraints, which leaves only the checks on their geometry.

use dalembert_model::{self as model, Constraint, JointKind, Op};
use dalembert_system::{Requirement::Positive, Severity};

use crate::scope::Scope;

pub(super) fn check(scope: &mut Scope) {
    let model = scope.model();
    for joint in model.joints.entries() {
        // The axis of a turn is checked with its frame.
        if matches!(joint.kind, JointKind::Slider | JointKind::Cylindrical | JointKind::Planar) {
            scope.source().begin(joint);
            let length = scope.vector(&joint.axis).norm();
            scope.check(length, Positive, "length of the axis", joint.span, Severity::Error);
        }
    }
    // A rod of no length has no direction to hold.
    for constraint in model.constraints.entries() {
        let Constraint::Equation(model::Equation { residual, .. }) = &constraint.item else { continue };
        if let Some(root) = residual.nodes.iter().position(|node| matches!(node.op, Op::AtDesign(_))) {
            scope.source().begin(constraint);
            let length = scope.value(&model::Expr { nodes: residual.nodes[..=root].to_vec(), span: residual.span });
            scope.check(length, Positive, "length", constraint.span, Severity::Error);
        }
    }
}
