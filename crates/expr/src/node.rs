//! What a node of the graph can be.

use crate::Expr;

/// The role of an input. Every node knows which kinds it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Fixed during a run, so work on parameters alone is done once.
    Parameter,
    /// The time.
    Time,
    /// A position.
    Position,
    /// A rate.
    Rate,
    /// An acceleration.
    Acceleration,
    /// A first-order state.
    State,
    /// A sign that is frozen during a step.
    Switch,
    /// A value remembered from the last step.
    Memory,
    /// A constraint force or an impulse.
    Multiplier,
    /// Any other input.
    Other,
    /// A placeholder made by [`Expr::fresh`].
    Fresh,
}

impl Kind {
    pub(crate) const ALL: [Self; 11] = {
        use Kind::*;
        [Parameter, Time, Position, Rate, Acceleration, State, Switch, Memory, Multiplier, Other, Fresh]
    };
}

/// A leaf of the graph whose value is given from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Input {
    /// Its role.
    pub kind: Kind,
    /// Its number among the inputs of that kind.
    pub index: u32,
}

/// A smooth function of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Function {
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
}

impl Function {
    /// Every function.
    pub const ALL: [Self; 12] = {
        use Function::*;
        [Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Exp, Log, Sqrt]
    };

    /// Its name in a model.
    pub fn name(self) -> &'static str {
        ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log", "sqrt"][self as usize]
    }

    /// Its value at `x`.
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Sqrt => x.sqrt(),
        }
    }
}

/// The top operation of an expression, as [`Expr::node`] shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    /// A number, of either sign.
    Constant(f64),
    /// An input.
    Input(Input),
    /// −a. Negation is a bit of the handle, so it has no node of its own and costs nothing.
    Neg(Expr),
    /// a + b
    Add(Expr, Expr),
    /// a − b
    Sub(Expr, Expr),
    /// a·b. A square is `Mul(a, a)`, and a factor that is a number or depends only on parameters comes first.
    Mul(Expr, Expr),
    /// a / b
    Div(Expr, Expr),
    /// a to the power b. Small whole powers become products.
    Pow(Expr, Expr),
    /// f(a)
    Call(Function, Expr),
    /// atan2(y, x), in which a zero counts as +0.
    Atan2(Expr, Expr),
    /// The second operand where the first is ≥ 0, otherwise the third.
    Select(Expr, Expr, Expr),
    /// A derivative of the polynomial piece of a table that contains `at`, evaluated at `x`.
    Table {
        /// Which table.
        id: u32,
        /// Which derivative: 0 is the value.
        order: u8,
        /// Where the piece is evaluated.
        x: Expr,
        /// A point that chooses the piece.
        at: Expr,
    },
}

impl Node {
    /// The operands, in order.
    #[inline(always)]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Expr> {
        let (operands, count) = match self {
            Self::Constant(_) | Self::Input(_) => ([Expr::ZERO; 3], 0),
            Self::Neg(a) | Self::Call(_, a) => ([a; 3], 1),
            Self::Add(a, b)
            | Self::Sub(a, b)
            | Self::Mul(a, b)
            | Self::Div(a, b)
            | Self::Pow(a, b)
            | Self::Atan2(a, b)
            | Self::Table { x: a, at: b, .. } => ([a, b, b], 2),
            Self::Select(a, b, c) => ([a, b, c], 3),
        };
        operands.into_iter().take(count)
    }

    /// The same operation on the operands that `map` gives, simplified.
    pub(crate) fn rebuild(self, mut map: impl FnMut(Expr) -> Expr) -> Expr {
        match self {
            Self::Constant(value) => Expr::from(value),
            Self::Input(input) => Expr::from(input),
            Self::Neg(a) => -map(a),
            Self::Add(a, b) => map(a) + map(b),
            Self::Sub(a, b) => map(a) - map(b),
            Self::Mul(a, b) => map(a) * map(b),
            Self::Div(a, b) => map(a) / map(b),
            Self::Pow(a, b) => map(a).pow(map(b)),
            Self::Call(function, a) => map(a).call(function),
            Self::Atan2(y, x) => map(y).atan2(map(x)),
            Self::Select(condition, a, b) => Expr::select(map(condition), map(a), map(b)),
            Self::Table { id, order, x, at } => Expr::table(id as usize, order.into(), map(x), map(at)),
        }
    }
}
