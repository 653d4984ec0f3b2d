//! Joints, as frames, constraints and contacts.
//!
//! Every joint but a rod is a chain of hidden frames that its coordinates move. On the spanning tree the chain ends in
//! a link. In a loop it has no mass, and its end is welded to B, so that the joint is like any other to the user.

use super::{
    motion::{Step, to_pivot},
    tree::{Branch, spanning_tree},
};
use crate::{syntax::Bearing, *};

/// A joint as it is written.
pub(crate) struct Connection {
    pub(crate) joint: Entry<Joint>,
    /// Of a universal joint, in B's axes.
    pub(crate) second_axis: Vector,
    /// The value that the coordinate must have, and its text.
    pub(crate) motion: Option<(Expr, String)>,
    pub(crate) limits: Option<[Expr; 2]>,
    pub(crate) restitution: Expr,
}

/// Adds the joints to the model, and places the links. Gives those that no joint reaches.
pub(crate) fn connect(model: &mut Model, connections: Vec<Connection>, links: &[Id<Frame>]) -> Vec<Id<Frame>> {
    let tree = spanning_tree(model, &connections, links);
    let placed: std::collections::HashSet<_> = tree.iter().flatten().map(|branch| branch.link).collect();
    let mut joints = Vec::new();
    for (connection, branch) in connections.into_iter().zip(tree) {
        let mut builder = Builder { model, connection: &connection };
        let bearing = match (connection.joint.kind, branch) {
            (JointKind::Rod, _) => builder.rod(),
            (_, Some(branch)) => builder.branch(branch),
            (_, None) => builder.close_loop(),
        };
        builder.drive();
        builder.stops();
        model.names.bearings.insert(connection.joint.name.clone(), bearing);
        joints.push(connection.joint);
    }
    model.joints.0.splice(..0, joints);
    links.iter().copied().filter(|link| !placed.contains(link)).collect()
}

struct Builder<'b> {
    model: &'b mut Model,
    connection: &'b Connection,
}

impl Builder<'_> {
    /// An entry that is named after the joint.
    fn entry<T>(&self, suffix: &str, item: T) -> Entry<T> {
        let joint = &self.connection.joint;
        Entry { name: format!("{}{suffix}", joint.name), span: joint.span, item }
    }

    fn hidden(&mut self, suffix: &str, parent: Id<Frame>, Step { translate, rotate }: Step) -> Id<Frame> {
        let entry =
            self.entry(suffix, Frame { parent, translate, rotate, shapes: Vec::new(), kind: FrameKind::Hidden });
        self.model.frames.push(entry)
    }

    fn constrain(&mut self, suffix: &str, constraint: Constraint) -> Id<Constraint> {
        let entry = self.entry(suffix, constraint);
        self.model.constraints.push(entry)
    }

    /// The pivot, which hangs from the end that is placed, and the step from it to the other end.
    fn pivot(&mut self, is_reversed: bool) -> (Id<Frame>, Step) {
        let (joint, forward) = (&self.connection.joint, to_pivot(self.connection));
        let (to_pivot, onward) = if is_reversed {
            let [turn_back, slide_back] = forward.inverse();
            (Step { translate: joint.at[1].clone(), ..turn_back }, slide_back)
        } else {
            (forward, Step::along(joint.at[1].clone().map(|it| -it)))
        };
        (self.hidden(".pivot", joint.frames[usize::from(is_reversed)], to_pivot), onward)
    }

    fn branch(&mut self, Branch { link, is_reversed }: Branch) -> Bearing {
        let (pivot, mut step) = self.pivot(is_reversed);
        // A joint to a frame that the link carries places the link by the way back from that frame.
        let (mut parent, mut end) = (pivot, self.connection.joint.frames[usize::from(!is_reversed)]);
        while end != link {
            let Entry { name, item: frame, .. } = self.model.frames[end].clone();
            let [turn_back, slide_back] = Step { translate: frame.translate, rotate: frame.rotate }.inverse();
            parent = self.hidden(&format!(".{name}"), parent, Step { translate: step.translate, ..turn_back });
            (step, end) = (slide_back, frame.parent);
        }
        let frame = &mut self.model.frames.0[link.index()].item;
        (frame.parent, frame.translate) = (parent, step.translate);
        Bearing::Pivot { frame: pivot, is_reversed }
    }

    fn close_loop(&mut self) -> Bearing {
        let (pivot, onward) = self.pivot(false);
        let end = self.hidden(".end", pivot, onward);
        self.constrain(".loop", Constraint::Weld([end, self.connection.joint.frames[1]]));
        Bearing::Pivot { frame: pivot, is_reversed: false }
    }

    /// The design length comes first, so that the multiplier is the tension.
    fn rod(&mut self) -> Bearing {
        let joint = &self.connection.joint;
        let ends = [(0, ".a"), (1, ".b")]
            .map(|(end, suffix)| self.hidden(suffix, joint.frames[end], Step::along(joint.at[end].clone())));
        let distance = Expr::leaf(Op::Distance(ends[0], ends[1]), joint.span);
        let mut length = distance.clone();
        length.nodes.push(Node { op: Op::AtDesign(length.root()), span: joint.span });
        let text = format!("the rod {} keeps its length", joint.name);
        let constraint = self.constrain("", Constraint::Equation(Equation { residual: length - &distance, text }));
        Bearing::Rod { ends, constraint }
    }

    fn coordinate(&self, span: Span) -> Expr {
        Expr::leaf(Op::Coordinate(self.connection.joint.coordinates[0]), span)
    }

    fn drive(&mut self) {
        let (joint, Some((motion, text))) = (&self.connection.joint, &self.connection.motion) else { return };
        let (residual, text) = (self.coordinate(joint.span) - motion, format!("{} = {text}", joint.name));
        self.constrain("", Constraint::Equation(Equation { residual, text }));
    }

    fn stops(&mut self) {
        let Some([low, high]) = &self.connection.limits else { return };
        let gaps = [(".low", self.coordinate(low.span) - low), (".high", high.clone() - &self.coordinate(high.span))];
        for (suffix, gap) in gaps {
            let geometry = ContactGeometry::Gap { gap, slip: Vec::new() };
            let restitution = self.connection.restitution.clone();
            let (law, conditions) = (ContactLaw::Stronge, Vec::new());
            let entry = self.entry(suffix, Contact { geometry, restitution, friction: None, law, conditions });
            self.model.contacts.push(entry);
        }
    }
}
