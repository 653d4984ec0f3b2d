//! Warnings about a valid model that is probably not what its author meant.

use std::{collections::HashSet, f64::consts::TAU};

use super::Reader;
use crate::{
    Beyond, Binary, ContactGeometry, Coordinate, Expr, Frame, JointKind, Model, Node, Op, Operand, Trigger, Turn,
    Unary,
    syntax::Symbol,
    text::{is_minus, quoted},
};

impl Reader<'_> {
    pub(super) fn advise(&mut self) {
        self.degrees_as_radians();
        self.shared_spin_names();
        self.guards_that_cannot_cross();
        if let Some(part) = self.model.unused_gravity.filter(|_| self.model.gravity.is_none()) {
            let cause = "this part's `gravity` is ignored: the main model's applies, and it has none";
            self.report.warning(part, cause, "give the model its `gravity`; for none, write `gravity: [0, 0]`");
        }
        for table in self.model.tables.entries().iter().filter(|table| table.beyond == Beyond::Periodic) {
            let size = table.points.iter().fold(0.0, |size: f64, [_, y]| size.max(y.abs()));
            if let [[_, first], .., [_, last]] = table.points[..]
                && (first - last).abs() > 1e-9 * size
            {
                let cause = format!("this periodic table ends at {last} but starts at {first}, so it jumps");
                self.report.warning(table.span, cause, "end it on its first value, unless the jump is meant");
            }
        }
    }

    /// `[0, 0 -9.81]` is a valid vector of two, whose minus is spaced like a sign.
    pub(super) fn missing_comma(&mut self, component: &Expr) {
        let Some(&Node { op: Op::Binary(Binary::Sub, ..), span }) = component.nodes.last() else { return };
        let text = self.report.source.text();
        if text[..span.start as usize].ends_with(' ')
            && text[span.start as usize..].strip_prefix(is_minus).is_some_and(|after| !after.starts_with([' ', '\n']))
        {
            let cause =
                format!("{} is read as one entry, a difference", quoted(self.report.source.slice(component.span)));
            self.report.warning(span, cause, "for two entries, add the comma; for one, put a space after the minus");
        }
    }

    /// A whole number above 2π, used as an angle, was most likely meant in degrees.
    fn degrees_as_radians(&mut self) {
        let model = &self.model;
        let starts = model.coordinates.entries().iter().flat_map(|coordinate| match &coordinate.item {
            Coordinate::Orientation { initial, .. } => &initial[..],
            Coordinate::Scalar { .. } => &[],
        });
        let turns = model.frames.entries().iter().flat_map(|frame| &frame.rotate).chain(starts);
        let angles = turns.filter_map(|turn| match turn {
            Turn::Axis(_, angle) | Turn::Direction { angle, .. } => Some(angle),
            Turn::Orientation(_) | Turn::Inverse(_) => None,
        });
        let hinges: HashSet<&str> =
            model.joints.entries().iter().filter(|joint| joint.kind == JointKind::Hinge).map(|it| &*it.name).collect();
        let stops = model.contacts.entries().iter().filter_map(|contact| match &contact.geometry {
            ContactGeometry::Gap { gap, .. } if hinges.contains(contact.name.rsplit_once('.')?.0) => Some(gap),
            _ => None,
        });
        for written in angles.chain(stops).flat_map(terms).map(|term| origin(model, term)) {
            if let Op::Number(value) = written.op
                && value.abs() > TAU
                && (2.0 * value).fract() == 0.0
            {
                let cause = format!("angles are in radians, so {value} is {:.1} turns", value.abs() / TAU);
                self.report.warning(written.span, cause, format!("for degrees, write `{value} deg`"));
            }
        }
    }

    /// `when: step(t - 2)` reads like a condition, but it never goes below zero.
    fn guards_that_cannot_cross(&mut self) {
        for event in self.model.events.entries() {
            let Trigger::When(guard, _) = &event.trigger else { continue };
            let is_zero = |operand: Operand| guard.nodes[operand.index()].op == Op::Number(0.0);
            let has_one_sign = match guard.nodes[guard.nodes.len() - 1].op {
                Op::Unary(Unary::Step | Unary::Abs | Unary::Sqrt, _) | Op::Distance(..) => true,
                Op::Binary(Binary::Min | Binary::Max, a, b) => is_zero(a) || is_zero(b),
                Op::Binary(Binary::Pow, _, power) => guard.nodes[power.index()].op == Op::Number(2.0),
                _ => false,
            };
            if has_one_sign {
                let cause = format!("this never changes sign, so the event `{}` has no crossing", event.name);
                self.report.warning(
                    guard.span,
                    cause,
                    "write an expression that passes through zero at the event, as in `when: t - 2`",
                );
            }
        }
    }

    /// `R.wx` is the orientation's, which differs from the frame's unless the frame is just that rotation.
    fn shared_spin_names(&mut self) {
        for frame in self.model.frames.entries() {
            let Some(&Symbol::Orientation(id)) = self.model.names.values.get(&frame.name) else { continue };
            if frame.parent != Frame::WORLD || !matches!(frame.rotate[..], [Turn::Orientation(only)] if only == id) {
                let cause = format!(
                    "`{0}.wx`, `.wy` and `.wz` are the rates of the coordinate `{0}`, not of this frame",
                    frame.name
                );
                self.report.warning(frame.span, cause, "rename one of them, if the model needs the frame's");
            }
        }
    }
}

/// What is added up or negated in an expression: all of it, if it is no sum.
fn terms(expr: &Expr) -> Vec<Node> {
    let (mut terms, mut pending) = (Vec::new(), vec![expr.nodes[expr.nodes.len() - 1]]);
    while let Some(node) = pending.pop() {
        match node.op {
            Op::Binary(Binary::Add | Binary::Sub, ..) | Op::Unary(Unary::Neg, _) => {
                pending.extend(node.op.operands().map(|operand| expr.nodes[operand.index()]));
            }
            _ => terms.push(node),
        }
    }
    terms
}

/// Follows a name to the value that it starts with, through bare names and their negatives.
fn origin(model: &Model, mut node: Node) -> Node {
    const MOST_HOPS: usize = 8;
    for _ in 0..MOST_HOPS {
        let value = match node.op {
            Op::Parameter(id) => &model.parameters[id].value,
            Op::Definition(id) => &model.definitions[id].value,
            Op::Coordinate(id) => match &model.coordinates[id].item {
                Coordinate::Scalar { initial, .. } => initial,
                Coordinate::Orientation { .. } => break,
            },
            _ => break,
        };
        match value.nodes[..] {
            [bare] | [bare, Node { op: Op::Unary(Unary::Neg, _), .. }] => node = bare,
            _ => break,
        }
    }
    node
}
