//! The columns of the results, and their units.

use dalembert_expr::Expr;
use dalembert_model::{self as model, Binary, Channel, ContactChannel, Op, Span, Unary};
use dalembert_system::{Column, Role};

use super::Lowering;

/// An SI unit, or none that is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unit {
    base: &'static str,
    /// How often it is divided by seconds.
    per_second: u8,
}

impl Unit {
    pub(crate) const UNKNOWN: Self = Self::of("");
    pub(crate) const SECOND: Self = Self::of("s");
    pub(crate) const METRE: Self = Self::of("m");
    pub(crate) const RADIAN: Self = Self::of("rad");
    pub(crate) const NEWTON: Self = Self::of("N");
    pub(crate) const NEWTON_METRE: Self = Self::of("N·m");
    pub(crate) const JOULE: Self = Self::of("J");

    const fn of(base: &'static str) -> Self {
        Self { base, per_second: 0 }
    }

    /// The unit of the time derivative.
    pub(crate) fn rate(self) -> Self {
        if self == Self::UNKNOWN { self } else { Self { per_second: self.per_second.saturating_add(1), ..self } }
    }

    /// The unit of a force that works through a length, or a speed, of this unit.
    pub(crate) fn force(self) -> Self {
        match Self::of(self.base) {
            Self::METRE => Self::NEWTON,
            Self::RADIAN => Self::NEWTON_METRE,
            _ => Self::UNKNOWN,
        }
    }

    /// The unit of a sum. A term whose unit is not known has that of the other.
    fn or(self, other: Self) -> Self {
        if self == Self::UNKNOWN { other } else { self }
    }

    fn text(self) -> String {
        match (self.base, self.per_second) {
            ("J", 1) => "W".to_owned(),
            (base, 0) => base.to_owned(),
            ("s", _) | (_, 3..) => String::new(),
            (base, 1) => format!("{base}/s"),
            (base, _) => format!("{base}/s²"),
        }
    }
}

impl Lowering<'_> {
    /// Adds a column, and gives its index.
    pub(crate) fn column(&mut self, name: String, role: Role, value: Expr, unit: Unit, span: Span) -> usize {
        self.description.columns.push(Column { name, role, unit: unit.text(), place: self.place(span) });
        self.columns.push(value);
        self.columns.len() - 1
    }

    /// Offers a channel of the current element to expressions and as a column, whose index it gives.
    pub(crate) fn channel(&mut self, channel: Channel, name: &str, value: Expr, unit: Unit, span: Span) -> usize {
        self.channels.insert(channel, (value, unit));
        self.column(format!("{}.{name}", self.owner), Role::Channel, value, unit, span)
    }

    /// Notes that a coordinate measures a length or an angle, if `value` is that coordinate and a constant.
    pub(crate) fn measure(&mut self, expr: &model::Expr, unit: Unit) {
        let mut pending = vec![expr.nodes.len() - 1];
        while let Some(node) = pending.pop() {
            match expr.nodes[node].op {
                Op::Unary(Unary::Neg, a) => pending.push(a.index()),
                Op::Binary(Binary::Add | Binary::Sub, a, b) => pending.extend([a.index(), b.index()]),
                Op::Coordinate(id) => {
                    let known = &mut self.units[id.index()];
                    *known = Some(if known.is_none_or(|known| known == unit) { unit } else { Unit::UNKNOWN });
                }
                _ => {}
            }
        }
    }

    pub(crate) fn coordinate_unit(&self, index: usize) -> Unit {
        self.units[index].unwrap_or(Unit::UNKNOWN)
    }

    /// The unit of an expression that only adds, compares and differentiates things whose units are known.
    pub(crate) fn unit_of(&self, expr: &model::Expr) -> Unit {
        let mut units: Vec<Unit> = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            units.push(match node.op {
                Op::Time => Unit::SECOND,
                Op::Coordinate(id) => self.coordinate_unit(id.index()),
                Op::Position { .. } | Op::Distance(..) => Unit::METRE,
                Op::OrientationRate(..) | Op::AngularVelocity(..) => Unit::RADIAN.rate(),
                Op::ReactionForce(..) => Unit::NEWTON,
                Op::ReactionMoment(..) => Unit::NEWTON_METRE,
                Op::Channel(Channel::Contact(id, _, channel)) => match (&self.model.contacts[id].geometry, channel) {
                    (model::ContactGeometry::Gap { .. }, _) => Unit::UNKNOWN,
                    (_, ContactChannel::Gap) => Unit::METRE,
                    _ => Unit::NEWTON,
                },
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
