//! The graph of what needs what. A vertex is a time derivative of some order, the 0th included, of a named thing:
//! `der(z)` needs the rate of the state z, where plain `z` needs nothing.

use std::collections::HashMap;

use super::Allowed;
use crate::{
    CableChannel, Channel, ContactChannel, Expr, Frame, FrictionChannel, Id, Item, Model, Node, Op, Span, Spring,
    SpringChannel, Table, Uses, text::Report,
};

/// The highest derivative of anything, functions of time included. Each order may double an expression.
const DEEPEST: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Item(Item),
    Table(Id<Table>),
}

type Vertex = (Thing, u8);

/// Whose spring channels a value uses.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Owner {
    #[default]
    None,
    One(Id<Spring>),
    Many,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    pub(super) uses: Uses,
    pub(super) spring: Owner,
}

impl Found {
    fn with(self, other: Self) -> Self {
        let spring = match (self.spring, other.spring) {
            (Owner::None, one) | (one, Owner::None) => one,
            (one, other) => {
                if one == other {
                    one
                } else {
                    Owner::Many
                }
            }
        };
        Self { uses: self.uses | other.uses, spring }
    }
}

enum Mark {
    /// At this depth of the search.
    Open(usize),
    Done(Found),
}

struct Visit {
    vertex: Vertex,
    found: Found,
    needs: Vec<Vertex>,
}

pub(super) struct Graph<'m> {
    model: &'m Model,
    marks: HashMap<Vertex, Mark>,
    order: Vec<Item>,
}

impl<'m> Graph<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, marks: HashMap::new(), order: Vec::new() }
    }

    /// Every item, after all that it needs.
    pub(super) fn order(&mut self, report: &mut Report) -> Vec<Item> {
        let model = self.model;
        let items = (model.parameters.iter().map(|(id, _)| Item::Parameter(id)))
            .chain(model.frames.iter().map(|(id, _)| Item::Frame(id)))
            .chain(model.definitions.iter().map(|(id, _)| Item::Definition(id)))
            .chain(model.states.iter().map(|(id, _)| Item::StateRate(id)));
        for thing in items.map(Thing::Item).chain(model.tables.iter().map(|(id, _)| Thing::Table(id))) {
            self.visit((thing, 0), report);
        }
        std::mem::take(&mut self.order)
    }

    pub(super) fn uses(&self, item: Item) -> Uses {
        match self.marks.get(&(Thing::Item(item), 0)) {
            Some(Mark::Done(found)) => found.uses,
            _ => Uses::NOTHING,
        }
    }

    pub(super) fn uses_of_definitions(&self) -> Vec<Uses> {
        self.model.definitions.iter().map(|(id, _)| self.uses(Item::Definition(id))).collect()
    }

    /// The first node that uses more than is allowed, and what more.
    pub(super) fn offender(&mut self, expr: &Expr, allowed: Allowed, report: &mut Report) -> Option<(Node, Uses)> {
        let mut needs = Vec::new();
        expr.nodes.iter().zip(orders(expr, 0)).find_map(|(&node, order)| {
            let direct = leaf(node.op, order, &mut needs);
            let excess =
                allowed.excess(needs.drain(..).fold(direct, |found, vertex| found.with(self.visit(vertex, report))));
            (excess != Uses::NOTHING).then_some((node, excess))
        })
    }

    /// A depth-first search with its own stack, since a chain of definitions may be of any length.
    fn visit(&mut self, root: Vertex, report: &mut Report) -> Found {
        let mut path: Vec<Visit> = Vec::new();
        let mut next = Some(root);
        loop {
            let finished = match next.map(|vertex| (vertex, self.marks.get(&vertex))) {
                Some((_, Some(&Mark::Done(found)))) => found,
                Some((_, Some(&Mark::Open(depth)))) => {
                    self.report_cycle(&path[depth..], report);
                    Found::default()
                }
                Some((vertex, None)) => {
                    self.marks.insert(vertex, Mark::Open(path.len()));
                    path.push(self.open(vertex));
                    Found::default()
                }
                None => path.pop().map(|visit| self.close(&visit)).unwrap_or_default(),
            };
            let Some(top) = path.last_mut() else { return finished };
            top.found = top.found.with(finished);
            next = top.needs.pop();
        }
    }

    fn open(&self, vertex @ (thing, order): Vertex) -> Visit {
        let (mut found, mut needs) = (Found::default(), Vec::new());
        if order > 0 {
            needs.push((thing, 0));
        }
        let expressions: Vec<&Expr> = match thing {
            Thing::Item(item) => self.model.expressions_of(item),
            Thing::Table(id) => self.model.tables[id].formulas.iter().flatten().collect(),
        };
        if let Thing::Item(Item::Frame(id)) = thing {
            let frame = &self.model.frames[id];
            needs.extend((id != Frame::WORLD).then_some((Thing::Item(Item::Frame(frame.parent)), order)));
            if frame.rotate.iter().any(|turn| matches!(turn, crate::Turn::Orientation(_) | crate::Turn::Inverse(_))) {
                found.uses = motion(order);
            }
        }
        for expr in expressions {
            found = expr
                .nodes
                .iter()
                .zip(orders(expr, order))
                .fold(found, |found, (node, order)| found.with(leaf(node.op, order, &mut needs)));
        }
        needs.reverse();
        Visit { vertex, found, needs }
    }

    fn close(&mut self, visit: &Visit) -> Found {
        // What a thing may not use is reported at that thing, and not again at each of its users.
        let only = |allowed: Allowed| Found {
            uses: visit.found.uses.without(visit.found.uses.without(allowed.uses)),
            spring: Owner::None,
        };
        let found = match visit.vertex {
            (Thing::Table(_) | Thing::Item(Item::Parameter(_)), _) => only(Allowed::PARAMETERS),
            (Thing::Item(Item::Frame(_)), 0) => only(Allowed::POSITION),
            (Thing::Item(Item::StateRate(_)), 0) => only(Allowed::SIGNAL),
            (Thing::Item(Item::Definition(_)), 0) => Found { spring: visit.found.spring, ..only(Allowed::RESULT) },
            _ => visit.found,
        };
        if let (Thing::Item(item), 0) = visit.vertex {
            self.order.push(item);
        }
        self.marks.insert(visit.vertex, Mark::Done(found));
        found
    }

    fn report_cycle(&self, cycle: &[Visit], report: &mut Report) {
        const MOST_SHOWN: usize = 12;
        // Each cycle shows once without derivatives, or else only with them.
        if report.is_full() || cycle[0].vertex.1 > 0 && report.errors() > 0 {
            return;
        }
        let (first, span) = self.describe(cycle[0].vertex.0);
        let mut steps: Vec<String> =
            cycle[1..].iter().take(MOST_SHOWN).map(|visit| self.describe(visit.vertex.0).0).collect();
        steps.extend((cycle.len() > MOST_SHOWN + 1).then(|| "…".to_owned()));
        steps.push(if cycle.len() == 1 { "itself".to_owned() } else { first.clone() });
        let remedy = "break the cycle; a closed loop of frames is a chain and a constraint";
        report.error(span, format!("a cycle: {first} needs {}", steps.join(", which needs ")), remedy);
    }

    fn describe(&self, thing: Thing) -> (String, Span) {
        let model = self.model;
        let (noun, name, span) = match thing {
            Thing::Item(Item::Parameter(id)) => ("parameter", &model.parameters[id].name, model.parameters[id].span),
            Thing::Item(Item::Definition(id)) => ("value", &model.definitions[id].name, model.definitions[id].span),
            Thing::Item(Item::Frame(id)) => ("frame", &model.frames[id].name, model.frames[id].span),
            Thing::Item(Item::StateRate(id)) => ("rate of", &model.states[id].name, model.states[id].span),
            Thing::Table(id) => ("table", &model.tables[id].name, model.tables[id].span),
        };
        (format!("the {noun} `{name}`"), span)
    }
}

/// How many times each node is differentiated, if the whole is `outer` times.
fn orders(expr: &Expr, outer: u8) -> Vec<u8> {
    let mut orders = vec![outer; expr.nodes.len()];
    for (index, node) in expr.nodes.iter().enumerate().rev() {
        let inner = orders[index].saturating_add(u8::from(matches!(node.op, Op::Der(_))));
        node.op.operands().for_each(|operand| orders[operand.index()] = inner.max(orders[operand.index()]));
    }
    orders
}

/// What the derivative of this order of a function of the coordinates may use.
fn motion(order: u8) -> Uses {
    let levels = [Uses::POSITIONS, Uses::RATES, Uses::ACCELERATIONS, Uses::TOO_DEEP];
    levels.into_iter().take(usize::from(order) + 1).fold(Uses::NOTHING, Uses::with)
}

/// What a node, differentiated `order` times, uses directly. The vertices that it needs are added to `needs`.
fn leaf(op: Op, order: u8, needs: &mut Vec<Vertex>) -> Found {
    let mut need = |item, order| {
        if order > DEEPEST {
            return Uses::TOO_DEEP;
        }
        needs.push((Thing::Item(item), order));
        if matches!(item, Item::Frame(_)) { Uses::FRAMES } else { Uses::NOTHING }
    };
    let order = order.min(DEEPEST + 1);
    let uses = match op {
        Op::Number(_) | Op::Quantity(..) | Op::Der(_) | Op::Diff(..) | Op::Unary(..) | Op::Binary(..) => Uses::NOTHING,
        Op::AtDesign(_) => Uses::NOTHING,
        Op::PotentialSlope(_) => Uses::POTENTIAL | motion(order),
        Op::Momentum(_) => Uses::CHANNELS | motion(order + 1),
        Op::Time if order > DEEPEST => Uses::TOO_DEEP,
        Op::Time => Uses::TIME,
        Op::Parameter(id) => Uses::PARAMETERS | need(Item::Parameter(id), 0),
        Op::Coordinate(_) | Op::Quaternion(..) => motion(order),
        Op::OrientationRate(..) => motion(order + 1),
        Op::State(id) => (0..order).fold(Uses::STATES, |uses, lower| uses | need(Item::StateRate(id), lower)),
        Op::Definition(id) => need(Item::Definition(id), order),
        Op::Position { frame: a, seen_from: b, .. }
        | Op::Rotation { frame: a, seen_from: b, .. }
        | Op::Distance(a, b) => need(Item::Frame(a), order) | need(Item::Frame(b), order),
        Op::AngularVelocity(frame, _) => need(Item::Frame(frame), order + 1),
        Op::ReactionForce(..) | Op::ReactionMoment(..) => Uses::REACTIONS | motion(order + 2),
        Op::Channel(Channel::Spring(id, channel)) if channel != SpringChannel::Force => {
            let uses = Uses::SPRING_MOTION | motion(order + u8::from(channel == SpringChannel::Rate));
            return Found { uses, spring: Owner::One(id) };
        }
        Op::Channel(Channel::Contact(.., ContactChannel::Gap)) => Uses::GAPS | motion(order),
        Op::Channel(Channel::Contact(..)) => Uses::CONTACT_FORCES | motion(if order == 0 { 1 } else { 3 }),
        Op::Channel(channel) => Uses::CHANNELS | motion(order + level(channel)),
        Op::Table(id, _) => {
            needs.push((Thing::Table(id), 0));
            Uses::NOTHING
        }
    };
    Found { uses, spring: Owner::None }
}

/// The highest derivative of the coordinates that a channel needs; a force that is solved for counts as the second.
fn level(channel: Channel) -> u8 {
    match channel {
        Channel::Cable(.., CableChannel::Elongation | CableChannel::Length)
        | Channel::PulleyAngle(..)
        | Channel::Friction(_, FrictionChannel::Weight)
        | Channel::Bushing(_, ..6) => 0,
        Channel::Energy(_)
        | Channel::Spring(..)
        | Channel::Friction(_, FrictionChannel::Velocity | FrictionChannel::Normal)
        | Channel::Bushing(_, ..18) => 1,
        _ => 2,
    }
}
