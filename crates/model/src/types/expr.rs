//! Expressions, as flat lists of nodes: one loop evaluates them, however long they are.

use std::ops;

use super::{Channel, Coordinate, Definition, Frame, Id, Parameter, State, Table};
use crate::{Dimension, Span};

/// An expression with its names resolved.
#[derive(Clone, Debug)]
pub struct Expr {
    /// Never empty. Operands come before their users, which may be several, and the last node is the value.
    pub nodes: Vec<Node>,
    /// Where it is written. A default that is written nowhere has [`Span::NONE`].
    pub span: Span,
}

/// Three components. Where two are written, the third is 0.
pub type Vector = [Expr; 3];

/// One operation of an expression.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// What it computes.
    pub op: Op,
    /// The name, number or operator that wrote it.
    pub span: Span,
}

/// An operand: a position in [`Expr::nodes`].
pub type Operand = Id<Node>;

/// What a node computes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// A finite number; also `pi`, and degrees made into radians.
    Number(f64),
    /// A number that was written with a unit, in SI.
    Quantity(f64, Dimension),
    /// `t`.
    Time,
    /// A parameter.
    Parameter(Id<Parameter>),
    /// A scalar coordinate, never an orientation.
    Coordinate(Id<Coordinate>),
    /// `R.qw`, `R.qx`, `R.qy` or `R.qz` (0 to 3) of an orientation coordinate.
    Quaternion(Id<Coordinate>, u8),
    /// `R.wx`, `R.wy` or `R.wz` of an orientation coordinate.
    OrientationRate(Id<Coordinate>, Axis),
    /// A first-order state.
    State(Id<State>),
    /// The value of a definition or an output.
    Definition(Id<Definition>),
    /// `F.x@G`; plain `F.x` is seen from [`Frame::WORLD`].
    Position {
        /// F.
        frame: Id<Frame>,
        /// The component.
        axis: Axis,
        /// G.
        seen_from: Id<Frame>,
    },
    /// An entry of the matrix that takes F's axes to G's: `F.ey@G` is its column y.
    Rotation {
        /// F.
        frame: Id<Frame>,
        /// The axis of G.
        row: Axis,
        /// The axis of F.
        column: Axis,
        /// G.
        seen_from: Id<Frame>,
    },
    /// `F.wx`, in F's own axes.
    AngularVelocity(Id<Frame>, Axis),
    /// `F.fx`; F is never the world.
    ReactionForce(Id<Frame>, Axis),
    /// `F.mx`; F is never the world.
    ReactionMoment(Id<Frame>, Axis),
    /// `distance(F, G)`.
    Distance(Id<Frame>, Id<Frame>),
    /// A channel of an element, or of `energy`.
    Channel(Channel),
    /// A table, at an argument.
    Table(Id<Table>, Operand),
    /// The total time derivative.
    Der(Operand),
    /// The partial derivative of the first by the second, which is a parameter, a scalar coordinate, the `der` of one,
    /// or a rate of an orientation.
    Diff(Operand, Operand),
    /// The value in the design pose: at t = 0, with the coordinates of joints at zero, and the others at their starts.
    AtDesign(Operand),
    /// `diff(energy.potential, x)`, by a scalar coordinate. Unlike the energy itself, a load may use it.
    PotentialSlope(Id<Coordinate>),
    /// `momentum(x)` of a scalar coordinate: ∂L/∂ẋ.
    Momentum(Id<Coordinate>),
    /// A function of one argument.
    Unary(Unary, Operand),
    /// A function of two arguments.
    Binary(Binary, Operand, Operand),
}

impl Op {
    /// The nodes that this one uses.
    pub(crate) fn operands(self) -> impl Iterator<Item = Operand> {
        match self {
            Self::Table(_, x) | Self::Der(x) | Self::AtDesign(x) | Self::Unary(_, x) => [Some(x), None],
            Self::Binary(_, x, y) | Self::Diff(x, y) => [Some(x), Some(y)],
            _ => [None; 2],
        }
        .into_iter()
        .flatten()
    }

    /// The same operation, in a list that has this many more nodes before it.
    pub(crate) fn shifted(self, by: usize) -> Self {
        self.with_operands(|operand| Operand::new(operand.index() + by))
    }

    /// The same operation, on other nodes.
    pub(crate) fn with_operands(self, shift: impl Fn(Operand) -> Operand) -> Self {
        match self {
            Self::Table(table, x) => Self::Table(table, shift(x)),
            Self::Der(x) => Self::Der(shift(x)),
            Self::AtDesign(x) => Self::AtDesign(shift(x)),
            Self::Unary(unary, x) => Self::Unary(unary, shift(x)),
            Self::Binary(binary, x, y) => Self::Binary(binary, shift(x), shift(y)),
            Self::Diff(x, y) => Self::Diff(shift(x), shift(y)),
            leaf => leaf,
        }
    }
}

/// A function of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Unary {
    Neg,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Log,
    Sqrt,
    Abs,
    Sign,
    Step,
}

/// A function of two arguments. `min` and `max` of more are chains of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    /// `atan2(y, x)`.
    Atan2,
    Min,
    Max,
}

/// An axis of a frame; `axis as usize` is its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// All three, in order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];
}

/// What a value depends on besides numbers, through definitions and frames too. A set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses(u16);

impl Uses {
    /// Numbers only.
    pub(crate) const NOTHING: Self = Self(0);
    /// Parameters.
    pub(crate) const PARAMETERS: Self = Self(1);
    /// Frames, moving or not.
    pub(crate) const FRAMES: Self = Self(1 << 1);
    /// `t`.
    pub(crate) const TIME: Self = Self(1 << 2);
    /// Coordinates.
    pub(crate) const POSITIONS: Self = Self(1 << 3);
    /// Rates of coordinates.
    pub(crate) const RATES: Self = Self(1 << 4);
    /// First-order states.
    pub(crate) const STATES: Self = Self(1 << 5);
    /// Second derivatives of coordinates, or what is solved for with them.
    pub const ACCELERATIONS: Self = Self(1 << 6);
    /// `.extension`, `.rate` or `.length` of a spring, which are known before any force is.
    pub const SPRING_MOTION: Self = Self(1 << 7);
    /// Any other channel but a contact's, `energy.*` included.
    pub const CHANNELS: Self = Self(1 << 8);
    /// Reaction loads of frames.
    pub const REACTIONS: Self = Self(1 << 9);
    /// A derivative beyond the accelerations, which no expression of a checked model has.
    pub(crate) const TOO_DEEP: Self = Self(1 << 10);
    /// [`Op::PotentialSlope`], which is known once all that has a potential energy is.
    pub const POTENTIAL: Self = Self(1 << 11);
    /// `.gap` of a contact.
    pub const GAPS: Self = Self(1 << 12);
    /// `.force` or `.friction` of a contact.
    pub const CONTACT_FORCES: Self = Self(1 << 13);

    /// Both sets together.
    #[must_use]
    pub(crate) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// This set, less the other.
    #[must_use]
    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the sets have a member in common.
    pub const fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl ops::BitOr for Uses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
