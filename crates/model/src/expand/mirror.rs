//! A model's mirror image.
//!
//! With the reflection M, a frame at p with axes R goes to M·p with axes M·R·M, which are still right-handed. In such
//! axes a polar vector has its component along the mirror's axis reversed, and an axial vector has the other two. So
//! what the model gives to its frames is reflected, and so is what it asks of them, and each expression keeps its value.

use std::f64::consts::PI;

use super::walk::{Visitor, walk};
use crate::*;

/// Reflects a model along an axis of its world.
pub(crate) fn mirror(model: &mut Model, axis: Axis) {
    let is_rail = |friction: &Entry<Friction>| matches!(friction.site, FrictionSite::Rail { .. });
    let mut mirror = Mirror { axis, rails: model.frictions.entries().iter().map(is_rail).collect() };
    walk(model, &mut mirror);
    model.frames.items_mut().for_each(|frame| mirror.place(frame));
    for Body { inertia, center, .. } in model.bodies.items_mut() {
        mirror.polar(center);
        // xy, xz and yz lack the axes z, y and x.
        let products = inertia[3..].iter_mut().zip([Axis::Z, Axis::Y, Axis::X]);
        products.filter(|&(_, absent)| absent != axis).for_each(|(product, _)| negate(product));
    }
    for joint in model.joints.items_mut() {
        joint.at.iter_mut().chain([&mut joint.axis]).for_each(|vector| mirror.polar(vector));
    }
    for load in model.loads.items_mut() {
        if let Load::Frame { force, torque, .. } = load {
            mirror.polar(force);
            mirror.axial(torque);
        }
    }
    for contact in model.contacts.items_mut() {
        if let ContactGeometry::Planes { planes, .. } | ContactGeometry::Shapes { planes, .. } = &mut contact.geometry {
            planes.flipped ^= planes.normal == axis;
        }
    }
    for station in model.cables.items_mut().flat_map(|cable| &mut cable.path).filter(|_| axis != Axis::Z) {
        if let StationKind::Winch { wrap, .. } | StationKind::Pulley { wrap, .. } = &mut station.kind {
            *wrap = if *wrap == Wrap::Cw { Wrap::Ccw } else { Wrap::Cw };
        }
    }
    // A curve need not be odd, so it is read at the deflection that the unmirrored bushing would have.
    for (index, it) in model.bushings.items_mut().flat_map(|bushing| bushing.axes.iter_mut().enumerate()) {
        if mirror.reverses_of_six(index) {
            [&mut it.displacement_scale, &mut it.velocity_scale].into_iter().for_each(negate);
            [&mut it.stiffness_scale, &mut it.damping_scale, &mut it.force_offset].into_iter().for_each(negate);
        }
    }
}

fn negate(expr: &mut Expr) {
    *expr = -std::mem::replace(expr, Expr::number(0.0));
}

struct Mirror {
    axis: Axis,
    /// Which frictions are on rails.
    rails: Vec<bool>,
}

impl Mirror {
    fn polar(&self, vector: &mut Vector) {
        negate(&mut vector[self.axis as usize]);
    }

    fn axial(&self, vector: &mut Vector) {
        vector.iter_mut().zip(Axis::ALL).filter(|&(_, axis)| axis != self.axis).for_each(|(it, _)| negate(it));
    }

    /// Of three polar components and then three axial ones.
    fn reverses_of_six(&self, index: usize) -> bool {
        (index % 3 == self.axis as usize) == (index % 6 < 3)
    }

    fn place(&self, frame: &mut Frame) {
        self.polar(&mut frame.translate);
        frame.shapes.iter_mut().for_each(|shape| shape.reflect(self.axis));
        // −M is a half turn, so M·R·M is R between two of them.
        let half_turn = || Turn::Axis(self.axis, Expr::number(PI));
        for mut turn in std::mem::take(&mut frame.rotate) {
            match &mut turn {
                Turn::Axis(axis, _) if *axis == self.axis => {}
                Turn::Axis(_, angle) => negate(angle),
                Turn::Direction { axis, .. } => self.axial(axis),
                Turn::Orientation(_) | Turn::Inverse(_) => {
                    frame.rotate.extend([half_turn(), turn, half_turn()]);
                    continue;
                }
            }
            frame.rotate.push(turn);
        }
    }

    fn reverses(&self, op: Op) -> bool {
        match op {
            Op::Position { axis, .. }
            | Op::ReactionForce(_, axis)
            | Op::Channel(Channel::ConstraintComponent(_, axis)) => axis == self.axis,
            Op::AngularVelocity(_, axis) | Op::ReactionMoment(_, axis) => axis != self.axis,
            Op::Rotation { row, column, .. } => (row == self.axis) != (column == self.axis),
            Op::Channel(Channel::Bushing(_, index)) => self.reverses_of_six(index.into()),
            Op::Channel(Channel::PulleyAngle(..)) => self.axis != Axis::Z,
            Op::Channel(Channel::Friction(id, channel)) => {
                self.rails[id.index()] && self.axis == Axis::X && channel != FrictionChannel::Normal
            }
            _ => false,
        }
    }
}

impl Visitor for Mirror {
    fn expr(&mut self, expr: &mut Expr) {
        expr.replace_leaves(|node| self.reverses(node.op).then(|| -Expr::leaf(node.op, node.span)));
    }
}
