//! Gives a part's entries the names, indices and places that they have in the model that holds it.

use super::walk::{Visitor, walk};
use crate::{
    dependence::Check,
    syntax::{Bearing, Names, Symbol},
    text::Shift,
    *,
};

/// How many entries come before the part's, in each list that something refers to.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    pub(crate) parameters: usize,
    pub(crate) definitions: usize,
    pub(crate) coordinates: usize,
    pub(crate) states: usize,
    pub(crate) frames: usize,
    pub(crate) springs: usize,
    pub(crate) constraints: usize,
    pub(crate) contacts: usize,
    pub(crate) frictions: usize,
    pub(crate) cables: usize,
    pub(crate) bushings: usize,
    pub(crate) tables: usize,
}

impl Offsets {
    /// Those of the part that follows this one.
    pub(crate) fn after(self, part: &Model) -> Self {
        Self {
            parameters: self.parameters + part.parameters.len(),
            definitions: self.definitions + part.definitions.len(),
            coordinates: self.coordinates + part.coordinates.len(),
            states: self.states + part.states.len(),
            frames: self.frames + part.frames.len(),
            springs: self.springs + part.springs.len(),
            constraints: self.constraints + part.constraints.len(),
            contacts: self.contacts + part.contacts.len(),
            frictions: self.frictions + part.frictions.len(),
            cables: self.cables + part.cables.len(),
            bushings: self.bushings + part.bushings.len(),
            tables: self.tables + part.tables.len(),
        }
    }
}

/// The part's world becomes an ordinary frame, its first, which the caller places.
pub(crate) fn renumber(part: &mut Model, checks: &mut [Check], name: &str, offsets: Offsets, shift: Shift) {
    let mut graft = Graft { name, offsets, shift };
    walk(part, &mut graft);
    graft.exprs(checks.iter_mut().flat_map(|check| [&mut check.expr].into_iter().chain(&mut check.like)));
    part.outputs.iter_mut().for_each(|id| *id = moved(*id, offsets.definitions));
    part.targets.iter_mut().for_each(|target| target.text = format!("{name}: {}", target.text));
    part.names = graft.names(std::mem::take(&mut part.names));
    for (frame, span) in &mut part.unattached_energies {
        graft.frame(frame);
        graft.span(span);
    }
}

fn moved<T>(id: Id<T>, by: usize) -> Id<T> {
    Id::new(id.index() + by)
}

struct Graft<'g> {
    name: &'g str,
    offsets: Offsets,
    shift: Shift,
}

impl Graft<'_> {
    fn op(&self, op: Op) -> Op {
        let by = self.offsets;
        let (frame_of, coordinate) = (|id| moved(id, by.frames), |id| moved(id, by.coordinates));
        match op {
            Op::Parameter(id) => Op::Parameter(moved(id, by.parameters)),
            Op::Coordinate(id) => Op::Coordinate(coordinate(id)),
            Op::Quaternion(id, index) => Op::Quaternion(coordinate(id), index),
            Op::OrientationRate(id, axis) => Op::OrientationRate(coordinate(id), axis),
            Op::PotentialSlope(id) => Op::PotentialSlope(coordinate(id)),
            Op::Momentum(id) => Op::Momentum(coordinate(id)),
            Op::State(id) => Op::State(moved(id, by.states)),
            Op::Definition(id) => Op::Definition(moved(id, by.definitions)),
            Op::Table(id, x) => Op::Table(moved(id, by.tables), x),
            Op::Position { frame, axis, seen_from } => {
                Op::Position { frame: frame_of(frame), axis, seen_from: frame_of(seen_from) }
            }
            Op::Rotation { frame, row, column, seen_from } => {
                Op::Rotation { frame: frame_of(frame), row, column, seen_from: frame_of(seen_from) }
            }
            Op::AngularVelocity(id, axis) => Op::AngularVelocity(frame_of(id), axis),
            Op::ReactionForce(id, axis) => Op::ReactionForce(frame_of(id), axis),
            Op::ReactionMoment(id, axis) => Op::ReactionMoment(frame_of(id), axis),
            Op::Distance(a, b) => Op::Distance(frame_of(a), frame_of(b)),
            Op::Channel(channel) => Op::Channel(self.channel(channel)),
            Op::Number(_) | Op::Quantity(..) | Op::Time => op,
            Op::Der(_) | Op::Diff(..) | Op::AtDesign(_) | Op::Unary(..) | Op::Binary(..) => op,
        }
    }

    fn channel(&self, channel: Channel) -> Channel {
        let by = self.offsets;
        match channel {
            Channel::Energy(_) => channel,
            Channel::Spring(id, which) => Channel::Spring(moved(id, by.springs), which),
            Channel::ConstraintForce(id) => Channel::ConstraintForce(moved(id, by.constraints)),
            Channel::ConstraintComponent(id, axis) => Channel::ConstraintComponent(moved(id, by.constraints), axis),
            Channel::Contact(id, pair, which) => Channel::Contact(moved(id, by.contacts), pair, which),
            Channel::Friction(id, which) => Channel::Friction(moved(id, by.frictions), which),
            Channel::Cable(id, run, which) => Channel::Cable(moved(id, by.cables), run, which),
            Channel::PulleyAngle(id, station) => Channel::PulleyAngle(moved(id, by.cables), station),
            Channel::Bushing(id, which) => Channel::Bushing(moved(id, by.bushings), which),
        }
    }

    /// The channels that only results may use are left out, and are entered again with the outer model's.
    fn names(&self, names: Names) -> Names {
        let (by, dotted) = (self.offsets, |name: String| format!("{}.{name}", self.name));
        let symbol = |symbol| match symbol {
            Symbol::Parameter(id) => Symbol::Parameter(moved(id, by.parameters)),
            Symbol::Coordinate(id) => Symbol::Coordinate(moved(id, by.coordinates)),
            Symbol::Orientation(id) => Symbol::Orientation(moved(id, by.coordinates)),
            Symbol::State(id) => Symbol::State(moved(id, by.states)),
            Symbol::Definition(id) => Symbol::Definition(moved(id, by.definitions)),
            Symbol::Output(id) => Symbol::Output(moved(id, by.definitions)),
            Symbol::Vector => Symbol::Vector,
        };
        let bearing = |bearing| match bearing {
            Bearing::Pivot { frame, is_reversed } => Bearing::Pivot { frame: moved(frame, by.frames), is_reversed },
            Bearing::Rod { ends, constraint } => Bearing::Rod {
                ends: ends.map(|end| moved(end, by.frames)),
                constraint: moved(constraint, by.constraints),
            },
        };
        let elements = names.elements.into_iter().filter(|(name, _)| name != "energy").map(|(name, mut channels)| {
            channels.retain(|_, channel| matches!(channel, Channel::Spring(..)));
            channels.values_mut().for_each(|channel| *channel = self.channel(*channel));
            (dotted(name), channels)
        });
        Names {
            values: names.values.into_iter().map(|(name, it)| (dotted(name), symbol(it))).collect(),
            frames: names.frames.into_iter().map(|(name, id)| (dotted(name), moved(id, by.frames))).collect(),
            tables: names.tables.into_iter().map(|(name, id)| (dotted(name), moved(id, by.tables))).collect(),
            elements: elements.collect(),
            bearings: names.bearings.into_iter().map(|(name, it)| (dotted(name), bearing(it))).collect(),
            parts: names.parts.into_iter().map(dotted).collect(),
            ..Names::default()
        }
    }
}

impl Visitor for Graft<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        self.span(&mut expr.span);
        expr.nodes.iter_mut().for_each(|node| *node = Node { op: self.op(node.op), span: self.shift.of(node.span) });
        // A constraint's force is in the axes of the outermost world, and the part means those of its own.
        let own_world = Id::new(self.offsets.frames);
        expr.replace_leaves(|Node { op, span }| {
            let Op::Channel(Channel::ConstraintComponent(id, row)) = op else { return None };
            let force = Axis::ALL.map(|axis| Expr::leaf(Op::Channel(Channel::ConstraintComponent(id, axis)), span));
            Some(Expr::component(force, Frame::WORLD, row, own_world))
        });
    }

    fn frame(&mut self, id: &mut Id<Frame>) {
        *id = moved(*id, self.offsets.frames);
    }

    fn coordinate(&mut self, id: &mut Id<Coordinate>) {
        *id = moved(*id, self.offsets.coordinates);
    }

    fn state(&mut self, id: &mut Id<State>) {
        *id = moved(*id, self.offsets.states);
    }

    fn span(&mut self, span: &mut Span) {
        *span = self.shift.of(*span);
    }

    fn name(&mut self, name: &mut String) {
        *name = format!("{}.{name}", self.name);
    }
}
