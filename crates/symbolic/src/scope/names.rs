//! What each of the model's names stands for, as far as that is known yet.

use std::cell::OnceCell;

use dalembert_expr::{Expr, Kind, Map, Set, sparse_gradient};
use dalembert_model::{
    self as model, Binary, Channel, Contact, ContactChannel, Definition, Frame, Id, JointKind, Model, Op, Unary,
};

use super::unit::Unit;
use crate::kinematics::{LinkId, WORLD};

/// One component of the load that a frame's parent puts on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reaction {
    pub(crate) frame: Id<Frame>,
    pub(crate) is_moment: bool,
    pub(crate) axis: usize,
}

impl Reaction {
    pub(super) fn of(op: Op) -> Option<Self> {
        match op {
            Op::ReactionForce(frame, axis) => Some(Self { frame, is_moment: false, axis: axis as usize }),
            Op::ReactionMoment(frame, axis) => Some(Self { frame, is_moment: true, axis: axis as usize }),
            _ => None,
        }
    }

    /// Those that the model names, numbered.
    fn used_in(model: &Model) -> Map<Self, usize> {
        let mut used = Map::default();
        for reaction in results(model).flat_map(|expr| &expr.nodes).filter_map(|node| Self::of(node.op)) {
            let next = used.len();
            used.entry(reaction).or_insert(next);
        }
        used
    }
}

/// The expressions that may use all that a run knows.
fn results(model: &Model) -> impl Iterator<Item = &model::Expr> {
    let definitions = model.definitions.entries().iter().map(|definition| &definition.value);
    let targets = model.targets.iter().map(|target| &target.residual);
    let plotted = model.plots.entries().iter().flat_map(|plot| plot.y.iter().chain([&plot.x]));
    definitions.chain(targets).chain(plotted.filter_map(|column| column.extra.as_ref()))
}

/// A pair of a contact's members, and one of its channels.
pub(crate) type NamedChannel = ([u32; 2], ContactChannel);

/// For each contact, the channels that the model names, each once.
fn named_channels(model: &Model) -> Vec<Vec<NamedChannel>> {
    let events = model.events.entries().iter();
    let gates = model.contacts.entries().iter().flat_map(|contact| &contact.conditions);
    let margins = events.clone().flat_map(|event| &event.conditions).chain(gates).map(|it| &it.margin);
    let of_events = events.flat_map(|event| {
        let guard = if let model::Trigger::When(guard, _) = &event.trigger { Some(guard) } else { None };
        event.set.iter().map(|(_, value)| value).chain(guard)
    });
    let (mut named, mut seen) = (vec![Vec::new(); model.contacts.len()], Set::default());
    for node in results(model).chain(margins).chain(of_events).flat_map(|expr| &expr.nodes) {
        if let Op::Channel(channel @ Channel::Contact(id, pair, which)) = node.op
            && seen.insert(channel)
        {
            named[id.index()].push((pair, which));
        }
    }
    named
}

/// The gradient of an energy, which is taken only if it is used.
struct Slopes {
    energy: Expr,
    by: Kind,
    gradient: OnceCell<Map<usize, Expr>>,
}

impl Slopes {
    fn new(energy: Expr, by: Kind) -> Self {
        Self { energy, by, gradient: OnceCell::new() }
    }

    fn get(&self, input: usize) -> Expr {
        let gradient = self.gradient.get_or_init(|| sparse_gradient(self.energy, self.by).into_iter().collect());
        gradient.get(&input).copied().unwrap_or_default()
    }
}

/// By coordinate, the unit that its joint gives it.
fn units_of_joints(model: &Model) -> Vec<Option<Unit>> {
    let mut units = vec![None; model.coordinates.len()];
    for joint in model.joints.entries() {
        let slides = match joint.kind {
            JointKind::Hinge | JointKind::Ball | JointKind::Universal | JointKind::Fixed | JointKind::Rod => 0,
            JointKind::Slider | JointKind::Cylindrical => 1,
            JointKind::Planar => 2,
            JointKind::Free => 3,
        };
        for (place, coordinate) in joint.coordinates.iter().enumerate() {
            units[coordinate.index()] = Some(if place < slides { Unit::METRE } else { Unit::RADIAN });
        }
    }
    units
}

pub(crate) struct Names {
    definitions: Vec<Expr>,
    /// For each frame, its link.
    links: Vec<LinkId>,
    channels: Map<Channel, (Expr, Unit)>,
    /// For each contact of the model.
    named_channels: Vec<Vec<NamedChannel>>,
    /// The reaction loads that are used, each with the number of its virtual coordinate.
    reactions: Map<Reaction, usize>,
    reaction_loads: Vec<Expr>,
    /// Each position in the design pose.
    design_pose: Option<Vec<Expr>>,
    potential_slopes: Option<Slopes>,
    momenta: Option<Slopes>,
    /// The unit of each scalar coordinate, where the frames tell it, and where a joint does.
    units: Vec<Option<Unit>>,
    joint_units: Vec<Option<Unit>>,
}

impl Names {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            definitions: vec![Expr::NAN; model.definitions.len()],
            links: vec![WORLD; model.frames.len()],
            channels: Map::default(),
            named_channels: named_channels(model),
            reactions: Reaction::used_in(model),
            reaction_loads: Vec::new(),
            design_pose: None,
            potential_slopes: None,
            momenta: None,
            units: vec![None; model.coordinates.len()],
            joint_units: units_of_joints(model),
        }
    }

    pub(crate) fn define(&mut self, id: Id<Definition>, value: Expr) {
        self.definitions[id.index()] = value;
    }

    pub(crate) fn definition(&self, id: Id<Definition>) -> Expr {
        self.definitions[id.index()]
    }

    pub(crate) fn define_frame(&mut self, frame: Id<Frame>, link: LinkId) {
        self.links[frame.index()] = link;
    }

    pub(super) fn link(&self, frame: Id<Frame>) -> LinkId {
        self.links[frame.index()]
    }

    pub(crate) fn define_channel(&mut self, channel: Channel, value: Expr, unit: Unit) {
        self.channels.insert(channel, (value, unit));
    }

    /// A contact may have very many pairs, so only these of its channels are defined.
    pub(crate) fn named_channels(&self, contact: Id<Contact>) -> Vec<NamedChannel> {
        self.named_channels[contact.index()].clone()
    }

    pub(crate) fn channel(&self, channel: Channel) -> Option<(Expr, Unit)> {
        self.channels.get(&channel).copied()
    }

    pub(super) fn reaction_count(&self) -> usize {
        self.reactions.len()
    }

    /// The number of a reaction's virtual coordinate, if the model uses it.
    pub(crate) fn virtual_coordinate(&self, reaction: Reaction) -> Option<usize> {
        self.reactions.get(&reaction).copied()
    }

    /// There is a load for each virtual coordinate.
    pub(crate) fn define_reactions(&mut self, loads: Vec<Expr>) {
        self.reaction_loads = loads;
    }

    pub(super) fn reaction(&self, reaction: Reaction) -> Option<Expr> {
        self.reaction_loads.get(self.virtual_coordinate(reaction)?).copied()
    }

    pub(crate) fn define_design_pose(&mut self, positions: Vec<Expr>) {
        self.design_pose = Some(positions);
    }

    pub(super) fn design_pose(&self) -> Option<&[Expr]> {
        self.design_pose.as_deref()
    }

    pub(crate) fn define_potential(&mut self, potential: Expr) {
        self.potential_slopes = Some(Slopes::new(potential, Kind::Position));
    }

    pub(super) fn potential_slope(&self, position: usize) -> Option<Expr> {
        self.potential_slopes.as_ref().map(|slopes| slopes.get(position))
    }

    pub(crate) fn define_lagrangian(&mut self, lagrangian: Expr) {
        self.momenta = Some(Slopes::new(lagrangian, Kind::Rate));
    }

    pub(super) fn momentum(&self, rate: usize) -> Option<Expr> {
        self.momenta.as_ref().map(|momenta| momenta.get(rate))
    }

    /// Notes that a coordinate measures a length or an angle, if `value` is that coordinate and a constant.
    pub(crate) fn measure(&mut self, expr: &model::Expr, unit: Unit) {
        let mut is_term = vec![false; expr.nodes.len()];
        is_term[expr.nodes.len() - 1] = true;
        for (index, node) in expr.nodes.iter().enumerate().rev() {
            match node.op {
                _ if !is_term[index] => {}
                Op::Unary(Unary::Neg, a) => is_term[a.index()] = true,
                Op::Binary(Binary::Add | Binary::Sub, a, b) => (is_term[a.index()], is_term[b.index()]) = (true, true),
                Op::Coordinate(id) => {
                    let known = &mut self.units[id.index()];
                    *known = Some(if known.is_none_or(|known| known == unit) { unit } else { Unit::UNKNOWN });
                }
                _ => {}
            }
        }
    }

    pub(crate) fn coordinate_unit(&self, index: usize) -> Unit {
        self.joint_units[index].or(self.units[index]).unwrap_or(Unit::UNKNOWN)
    }

    /// The unit of an expression that only adds, compares and differentiates things whose units are known.
    pub(super) fn unit_of(&self, expr: &model::Expr) -> Unit {
        let mut units: Vec<Unit> = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            units.push(match node.op {
                Op::Time => Unit::SECOND,
                Op::Coordinate(id) => self.coordinate_unit(id.index()),
                Op::Position { .. } | Op::Distance(..) => Unit::METRE,
                Op::OrientationRate(..) | Op::AngularVelocity(..) => Unit::RADIAN.rate(),
                Op::ReactionForce(..) => Unit::NEWTON,
                Op::ReactionMoment(..) => Unit::NEWTON_METRE,
                Op::PotentialSlope(id) => self.coordinate_unit(id.index()).force(),
                Op::Channel(channel) => self.channels.get(&channel).map_or(Unit::UNKNOWN, |entry| entry.1),
                Op::Der(a) => units[a.index()].rate(),
                Op::Unary(Unary::Neg | Unary::Abs, a) => units[a.index()],
                Op::Unary(Unary::Asin | Unary::Acos | Unary::Atan, _) | Op::Binary(Binary::Atan2, ..) => Unit::RADIAN,
                Op::Binary(Binary::Add | Binary::Sub | Binary::Min | Binary::Max, a, b) => {
                    units[a.index()].or(units[b.index()])
                }
                _ => Unit::UNKNOWN,
            });
        }
        // `3 − t − x` is no time.
        let is_time = |unit: &Unit| *unit == Unit::SECOND && expr.nodes.len() > 1;
        units.pop().filter(|unit| !is_time(unit)).unwrap_or(Unit::UNKNOWN)
    }
}
