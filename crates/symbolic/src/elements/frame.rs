//! `frames`: each is a translation and then turns, and a virtual joint for each of its reaction loads that is used.

use dalembert_expr::Map;
use dalembert_model::{self as model, Frame, Id, Model, Op, Shape, Turn};
use dalembert_system::{self as system, Drawing, Requirement::*, Severity};

use crate::kinematics::Joint;
use crate::lowering::{Lowering, Unit};
use crate::variables::position;
use crate::vector::Vec3;

/// One component of the load that a frame's parent puts on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reaction {
    frame: Id<Frame>,
    is_moment: bool,
    axis: usize,
}

impl Reaction {
    pub(crate) fn of(op: Op) -> Option<Self> {
        match op {
            Op::ReactionForce(frame, axis) => Some(Self { frame, is_moment: false, axis: axis as usize }),
            Op::ReactionMoment(frame, axis) => Some(Self { frame, is_moment: true, axis: axis as usize }),
            _ => None,
        }
    }

    /// Those that the model names, numbered.
    pub(crate) fn used_in(model: &Model) -> Map<Self, usize> {
        let definitions = model.definitions.entries().iter().map(|definition| &definition.value);
        let targets = model.targets.iter().map(|target| &target.residual);
        let plotted = model.plots.entries().iter().flat_map(|plot| plot.y.iter().chain([&plot.x]));
        let exprs = definitions.chain(targets).chain(plotted.filter_map(|column| column.extra.as_ref()));
        let mut used = Map::default();
        for reaction in exprs.flat_map(|expr| &expr.nodes).filter_map(|node| Self::of(node.op)) {
            let next = used.len();
            used.entry(reaction).or_insert(next);
        }
        used
    }
}

pub(super) fn lower(lowering: &mut Lowering, id: Id<Frame>) {
    let frame = &lowering.model.frames[id];
    lowering.begin(frame);
    let offset = frame.translate.each_ref().map(|component| amount(lowering, component, Unit::METRE, "translation"));
    let mut joints = vec![Joint::Translate(Vec3(offset))];
    joints.extend(frame.rotate.iter().map(|turn| joint(lowering, turn)));
    for (is_moment, axis) in [false, true].into_iter().flat_map(|is_moment| (0..3).map(move |axis| (is_moment, axis))) {
        if let Some(index) = lowering.reactions.get(&Reaction { frame: id, is_moment, axis }) {
            let amount = position(lowering.variables.positions + index);
            joints.push(match is_moment {
                true => Joint::Turn { axis, angle: amount },
                false => Joint::Translate(Vec3::unit(axis) * amount),
            });
        }
    }
    let parent = lowering.link(frame.parent);
    let attach = |link, joint| lowering.tree.attach(link, joint, &mut lowering.variables);
    lowering.links[id.index()] = joints.into_iter().fold(parent, attach);
}

fn amount(lowering: &mut Lowering, expr: &model::Expr, unit: Unit, what: &str) -> dalembert_expr::Expr {
    let value = lowering.value(expr);
    lowering.measure(expr, unit);
    // A parameter is checked in its own name.
    if value.unsigned().as_input().is_none() {
        lowering.check(value, Finite, what, expr.span, Severity::Error);
    }
    value
}

fn joint(lowering: &mut Lowering, turn: &Turn) -> Joint {
    match turn {
        Turn::Axis(axis, angle) => {
            Joint::Turn { axis: *axis as usize, angle: amount(lowering, angle, Unit::RADIAN, "rotation") }
        }
        Turn::Direction { axis, angle } => {
            let direction = lowering.vector(axis);
            lowering.check(direction.norm(), Positive, "length of the axis", axis[0].span, Severity::Error);
            Joint::about(direction, amount(lowering, angle, Unit::RADIAN, "rotation"))
        }
        Turn::Orientation(coordinate) => Joint::Orientation(lowering.variables.of(*coordinate)),
    }
}

/// Names the frames and their shapes, for pictures.
pub(super) fn describe(lowering: &mut Lowering) {
    for (id, frame) in lowering.model.frames.iter() {
        lowering.begin(frame);
        let offset = lowering.vector(&frame.translate);
        let rigid = lowering.variables.real_vector(offset).is_fixed();
        let parent = (id != Frame::WORLD).then_some(frame.parent.index());
        lowering.description.frames.push(system::Frame { name: frame.name.clone(), parent, rigid });
        let drawing = match &frame.shape {
            None => continue,
            Some(Shape::Box(size)) => {
                let size = lowering.constant_vector(size, NotNegative, "size of the box");
                Drawing::Box { frame: id.index(), size: lowering.slots(size) }
            }
            Some(Shape::Circle(radius)) => {
                let radius = lowering.constant(radius, NotNegative, "radius of the circle");
                Drawing::Circle { frame: id.index(), radius: lowering.slot(radius) }
            }
        };
        lowering.description.drawings.push(drawing);
    }
}
