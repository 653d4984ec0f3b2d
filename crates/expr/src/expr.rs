//! The handle with which expressions are written.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::graph::with;
use crate::store::Kinds;
use crate::{Function, Input, Kind, Node};

/// A node of the current [`Graph`](crate::Graph), and a sign. Handles are equal if the expressions are written alike,
/// and an expression sorts after its operands. The default is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr(pub(crate) u32);

macro_rules! functions {
    ($($method:ident $function:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), "(self)`")]
        pub fn $method(self) -> Self {
            self.call(Function::$function)
        }
    )*};
}

impl Expr {
    /// 0, in any graph.
    pub const ZERO: Self = Self(0);
    /// 1, in any graph.
    pub const ONE: Self = Self(2);
    /// Not a number, in any graph.
    pub const NAN: Self = Self(4);

    /// Input number `index` of its kind.
    pub fn input(kind: Kind, index: usize) -> Self {
        Self::from(Input { kind, index: index as u32 })
    }

    /// A new input, to be differentiated against or substituted later.
    pub fn fresh() -> Self {
        with(|graph| graph.fresh())
    }

    /// `a` where `condition` ≥ 0, otherwise `b`. The branch not taken may be NaN: it reaches neither the value nor any
    /// derivative.
    pub fn select(condition: Self, a: Self, b: Self) -> Self {
        with(|graph| graph.select(condition, a, b))
    }

    /// Derivative `order` of the polynomial piece of table `id` that contains `at`, evaluated at `x`.
    pub fn table(id: usize, order: usize, x: Self, at: Self) -> Self {
        let order = u8::try_from(order).unwrap_or(u8::MAX);
        with(|graph| graph.intern(Node::Table { id: id as u32, order, x, at }))
    }

    /// `function(self)`
    pub fn call(self, function: Function) -> Self {
        with(|graph| graph.call(function, self))
    }

    functions!(sin Sin, cos Cos, tan Tan, asin Asin, acos Acos, atan Atan);
    functions!(sinh Sinh, cosh Cosh, tanh Tanh, exp Exp, log Log, sqrt Sqrt);

    /// The angle of the point (`x`, `self`).
    pub fn atan2(self, x: Self) -> Self {
        with(|graph| graph.atan2(self, x))
    }

    /// `self` to the power `exponent`.
    pub fn pow(self, exponent: impl Into<Self>) -> Self {
        let exponent = exponent.into();
        with(|graph| graph.pow(self, exponent))
    }

    /// `self`²
    pub fn square(self) -> Self {
        self * self
    }

    /// 1 / `self`
    pub fn recip(self) -> Self {
        Self::ONE / self
    }

    /// The absolute value, as a plain [`select`](Self::select).
    pub fn abs(self) -> Self {
        Self::select(self.unsigned(), self.unsigned(), -self.unsigned())
    }

    /// 1 where `self` ≥ 0, otherwise 0, as a plain [`select`](Self::select).
    pub fn step(self) -> Self {
        Self::select(self, Self::ONE, Self::ZERO)
    }

    /// −1, 0 or 1, as plain [`select`](Self::select)s.
    pub fn sign(self) -> Self {
        self.step() - (-self).step()
    }

    /// The lesser value, as a plain [`select`](Self::select). (`min` is [`Ord`]'s, and compares handles.)
    pub fn minimum(self, other: Self) -> Self {
        Self::select(other - self, self, other)
    }

    /// The greater value, as a plain [`select`](Self::select). (`max` is [`Ord`]'s, and compares handles.)
    pub fn maximum(self, other: Self) -> Self {
        Self::select(self - other, self, other)
    }

    /// The top operation. A negated number or difference shows as such; anything else negated as [`Node::Neg`].
    pub fn node(self) -> Node {
        match (with(|graph| graph.store.node(self)), self.is_negated()) {
            (Node::Constant(value), true) => Node::Constant(-value),
            (Node::Add(a, b), false) if b.is_negated() => Node::Sub(a, -b),
            (Node::Add(a, b), true) if b.is_negated() => Node::Sub(-b, a),
            (node, false) => node,
            (_, true) => Node::Neg(-self),
        }
    }

    /// The value, if this is a number.
    pub fn as_constant(self) -> Option<f64> {
        with(|graph| graph.value(self))
    }

    /// The input, if this is one.
    pub fn as_input(self) -> Option<Input> {
        if let Node::Input(input) = self.node() { Some(input) } else { None }
    }

    /// Whether this is the number 0.
    pub fn is_zero(self) -> bool {
        self == Self::ZERO
    }

    /// Whether an input of this kind occurs in it. Takes constant time.
    pub fn depends_on(self, kind: Kind) -> bool {
        with(|graph| graph.store.kinds(self).meets(Kinds::of(kind)))
    }

    /// Whether it depends on parameters and tables at most, and so is constant during a run.
    pub fn is_fixed(self) -> bool {
        with(|graph| graph.is_fixed(self))
    }

    /// Whether the handle is the negative of its node.
    pub const fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The node without its sign: the same handle for `e` and `-e`.
    pub const fn unsigned(self) -> Self {
        Self(self.0 & !1)
    }

    /// `-self` if `negate`, otherwise `self`.
    pub const fn negated_if(self, negate: bool) -> Self {
        if negate && self.0 != Self::ZERO.0 && self.0 != Self::NAN.0 { Self(self.0 ^ 1) } else { self }
    }

    pub(crate) const fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        with(|graph| graph.constant(value))
    }
}

impl From<Input> for Expr {
    fn from(input: Input) -> Self {
        with(|graph| graph.intern(Node::Input(input)))
    }
}

impl Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        self.negated_if(true)
    }
}

macro_rules! operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, |$graph:ident, $a:ident, $b:ident| $body:expr) => {
        impl $trait for Expr {
            type Output = Expr;
            fn $method(self, $b: Expr) -> Expr {
                let $a = self;
                with(|$graph| $body)
            }
        }
        impl $trait<f64> for Expr {
            type Output = Expr;
            fn $method(self, other: f64) -> Expr {
                self.$method(Expr::from(other))
            }
        }
        impl $trait<Expr> for f64 {
            type Output = Expr;
            fn $method(self, other: Expr) -> Expr {
                Expr::from(self).$method(other)
            }
        }
        impl<T: Into<Expr>> $assign_trait<T> for Expr {
            fn $assign(&mut self, other: T) {
                *self = $trait::<Expr>::$method(*self, other.into());
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, |graph, a, b| graph.add(a, b));
operator!(Sub sub, SubAssign sub_assign, |graph, a, b| graph.add(a, b.negated_if(true)));
operator!(Mul mul, MulAssign mul_assign, |graph, a, b| graph.mul(a, b));
operator!(Div div, DivAssign div_assign, |graph, a, b| graph.div(a, b));

impl Sum for Expr {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
