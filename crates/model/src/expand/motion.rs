//! The motion that each kind of joint allows, as a displacement of its point and a rotation about it.

use super::Connection;
use crate::{Axis, Binary, Expr, JointKind, Node, Op, Operand, Span, Turn, Unary, Vector};

/// A translation and then a rotation, as a frame has them.
pub(super) struct Step {
    pub(super) translate: Vector,
    pub(super) rotate: Vec<Turn>,
}

impl Step {
    pub(super) fn along(translate: Vector) -> Self {
        Self { translate, rotate: Vec::new() }
    }

    /// The two steps that undo this one.
    pub(super) fn inverse(self) -> [Self; 2] {
        let undo = |turn| match turn {
            Turn::Axis(axis, angle) => Turn::Axis(axis, -angle),
            Turn::Direction { axis, angle } => Turn::Direction { axis, angle: -angle },
            Turn::Orientation(id) => Turn::Inverse(id),
            Turn::Inverse(id) => Turn::Orientation(id),
        };
        let rotate = self.rotate.into_iter().rev().map(undo).collect();
        [Self { translate: [0.0; 3].map(Expr::number), rotate }, Self::along(self.translate.map(|it| -it))]
    }
}

/// From A to the pivot, whose origin is the joint's point on B, and whose axes are B's.
pub(super) fn to_pivot(connection: &Connection) -> Step {
    let (joint, span) = (&connection.joint, connection.joint.span);
    let q = |index: usize| Expr::leaf(Op::Coordinate(joint.coordinates[index]), span);
    let (slides, rotate) = match joint.kind {
        JointKind::Hinge => (vec![], vec![turn(&joint.axis, q(0))]),
        JointKind::Slider => (vec![unit(&joint.axis)], vec![]),
        JointKind::Ball => (vec![], vec![Turn::Orientation(joint.coordinates[0])]),
        JointKind::Universal => (vec![], vec![turn(&joint.axis, q(0)), turn(&connection.second_axis, q(1))]),
        JointKind::Cylindrical => (vec![unit(&joint.axis)], vec![turn(&joint.axis, q(1))]),
        JointKind::Planar => (across(&joint.axis, span).into(), vec![turn(&joint.axis, q(2))]),
        JointKind::Free => (Axis::ALL.map(along).into(), vec![Turn::Orientation(joint.coordinates[3])]),
        JointKind::Fixed | JointKind::Rod => (vec![], vec![]),
    };
    let translate = [0, 1, 2].map(|i| {
        let slid = slides.iter().enumerate().map(|(index, direction)| q(index) * &direction[i]);
        slid.fold(joint.at[0][i].clone(), |sum, part| sum + &part)
    });
    Step { translate, rotate }
}

fn along(axis: Axis) -> Vector {
    Axis::ALL.map(|other| Expr::number(f64::from(other == axis)))
}

/// The axis that a vector of numbers lies along, and its sign.
fn aligned(vector: &Vector) -> Option<(Axis, f64)> {
    let [x, y, z] = vector.each_ref().map(Expr::as_number);
    let mut present = Axis::ALL.into_iter().zip([x?, y?, z?]).filter(|&(_, size)| size != 0.0);
    present.next().filter(|_| present.next().is_none()).map(|(axis, size)| (axis, size.signum()))
}

fn turn(axis: &Vector, angle: Expr) -> Turn {
    match aligned(axis) {
        Some((axis, sign)) => Turn::Axis(axis, if sign < 0.0 { -angle } else { angle }),
        None => Turn::Direction { axis: axis.clone(), angle },
    }
}

fn unit(vector: &Vector) -> Vector {
    if let Some((axis, sign)) = aligned(vector) {
        return along(axis).map(|it| Expr::number(sign) * &it);
    }
    let mut formula = Formula { sheet: Expr::number(0.0), span: vector[0].span };
    let components = vector.each_ref().map(|it| formula.sheet.append(it));
    formula.unit(components).map(|root| formula.value(root))
}

/// Two directions across a normal, which make a right-handed set with it: x and y for z, y and z for x, z and x for y.
/// In general the second is across the axis that follows the normal's largest component.
fn across(normal: &Vector, span: Span) -> [Vector; 2] {
    if let Some((axis, 1.0)) = aligned(normal) {
        return [1, 2].map(|later| along(Axis::ALL[(axis as usize + later) % 3]));
    }
    let mut f = Formula { sheet: Expr::number(0.0), span };
    let normal = normal.each_ref().map(|it| f.sheet.append(it));
    let normal = f.unit(normal);
    let [x, y, z] = normal.map(|it| f.push(Op::Unary(Unary::Abs, it)));
    let (one, x_or_y) = (f.push(Op::Number(1.0)), f.binary(Binary::Max, x, y));
    let (is_z, y_beats_x) = (f.is_at_least(z, x_or_y), f.is_at_least(y, x));
    let is_not_z = f.binary(Binary::Sub, one, is_z);
    let is_y = f.binary(Binary::Mul, is_not_z, y_beats_x);
    let following = [is_z, f.binary(Binary::Sub, is_not_z, is_y), is_y];
    let second = f.cross(normal, following);
    let second = f.unit(second);
    [f.cross(second, normal), second].map(|direction| direction.map(|root| f.value(root)))
}

/// Arithmetic whose steps are shared, and not copied at each use.
struct Formula {
    sheet: Expr,
    span: Span,
}

impl Formula {
    fn push(&mut self, op: Op) -> Operand {
        self.sheet.nodes.push(Node { op, span: self.span });
        self.sheet.root()
    }

    fn binary(&mut self, function: Binary, a: Operand, b: Operand) -> Operand {
        self.push(Op::Binary(function, a, b))
    }

    fn is_at_least(&mut self, a: Operand, b: Operand) -> Operand {
        let margin = self.binary(Binary::Sub, a, b);
        self.push(Op::Unary(Unary::Step, margin))
    }

    fn cross(&mut self, a: [Operand; 3], b: [Operand; 3]) -> [Operand; 3] {
        Node::cross(&mut self.sheet.nodes, a, b, self.span)
    }

    fn unit(&mut self, vector: [Operand; 3]) -> [Operand; 3] {
        let length = Node::norm(&mut self.sheet.nodes, vector, self.span);
        vector.map(|component| self.binary(Binary::Div, component, length))
    }

    fn value(&self, root: Operand) -> Expr {
        Expr::of(&self.sheet.nodes, root, self.span)
    }
}
