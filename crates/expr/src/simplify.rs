//! The constructors of nodes. Each rule looks one level deep and never adds work to a call.

use crate::{Expr, Function, Graph, Node};

/// Whole powers up to this one become products.
const LARGEST_UNROLLED_POWER: f64 = 8.0;

impl Graph {
    pub(crate) fn constant(&mut self, value: f64) -> Expr {
        if value.is_nan() {
            return Expr::NAN;
        }
        self.intern(Node::Constant(value.abs())).negated_if(value < 0.0)
    }

    pub(crate) fn value(&self, expr: Expr) -> Option<f64> {
        self.store.number(expr).map(|size| if expr.is_negated() { -size } else { size })
    }

    pub(crate) fn is_fixed(&self, expr: Expr) -> bool {
        self.store.kinds(expr).is_fixed()
    }

    /// How late a value is known: numbers first, then what depends on parameters, then the rest.
    fn stage(&self, expr: Expr) -> u8 {
        let kinds = self.store.kinds(expr);
        u8::from(!kinds.is_empty()) + u8::from(!kinds.is_fixed())
    }

    /// Splits off the factor that is known at an earlier stage than the whole, or 1.
    fn coefficient_and_rest(&self, expr: Expr) -> (Expr, Expr) {
        match self.store.factors(expr) {
            Some((a, b)) if self.stage(a) < self.stage(b) => (a.negated_if(expr.is_negated()), b),
            _ => (Expr::ONE.negated_if(expr.is_negated()), expr.unsigned()),
        }
    }

    fn terms(&self, expr: Expr) -> Option<(Expr, Expr)> {
        let (a, b) = self.store.terms(expr)?;
        Some((a.negated_if(expr.is_negated()), b.negated_if(expr.is_negated())))
    }

    pub(crate) fn add(&mut self, a: Expr, b: Expr) -> Expr {
        if a == Expr::ZERO || b == Expr::NAN {
            return b;
        }
        if b == Expr::ZERO || a == Expr::NAN {
            return a;
        }
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.constant(a + b);
        }
        // p·x + q·x = (p + q)·x
        let ((p, x), (q, y)) = (self.coefficient_and_rest(a), self.coefficient_and_rest(b));
        if x == y {
            let sum = self.add(p, q);
            return self.mul(sum, x);
        }
        if let Some(sum) = self.absorb(a, b).or_else(|| self.absorb(b, a)) {
            return sum;
        }
        if a.is_negated() == b.is_negated() && self.are_squared_sine_and_cosine(x, y) && p == q {
            return p;
        }
        let (a, b) = if a.index() < b.index() { (a, b) } else { (b, a) };
        self.intern(Node::Add(a.unsigned(), b.negated_if(a.is_negated()))).negated_if(a.is_negated())
    }

    /// `sum + term`, if `term` cancels one of the terms of `sum` or can join it at an earlier stage.
    fn absorb(&mut self, sum: Expr, term: Expr) -> Option<Expr> {
        let (a, b) = self.terms(sum)?;
        if a == -term {
            return Some(b);
        }
        if b == -term {
            return Some(a);
        }
        let (early, late) = if self.stage(a) < self.stage(b) { (a, b) } else { (b, a) };
        if self.stage(early).max(self.stage(term)) >= self.stage(late) {
            return None;
        }
        let early = self.add(early, term);
        Some(self.add(early, late))
    }

    fn are_squared_sine_and_cosine(&self, x: Expr, y: Expr) -> bool {
        let (Some((a, a2)), Some((b, b2))) = (self.store.factors(x), self.store.factors(y)) else { return false };
        a == a2
            && b == b2
            && match (self.store.node(a), self.store.node(b)) {
                (Node::Call(Function::Sin, u), Node::Call(Function::Cos, v))
                | (Node::Call(Function::Cos, u), Node::Call(Function::Sin, v)) => u == v,
                _ => false,
            }
    }

    pub(crate) fn mul(&mut self, a: Expr, b: Expr) -> Expr {
        let negated = a.is_negated() != b.is_negated();
        self.mul_unsigned(a.unsigned(), b.unsigned()).negated_if(negated)
    }

    fn mul_unsigned(&mut self, a: Expr, b: Expr) -> Expr {
        if a == Expr::NAN || b == Expr::NAN {
            return Expr::NAN;
        }
        if a == Expr::ZERO || b == Expr::ONE {
            return a;
        }
        if b == Expr::ZERO || a == Expr::ONE {
            return b;
        }
        let (a, b) = if (self.stage(a), a) <= (self.stage(b), b) { (a, b) } else { (b, a) };
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.constant(a * b);
        }
        let (q, y) = self.coefficient_and_rest(b);
        if self.stage(a) < self.stage(b) {
            // p·(q·y) = (p·q)·y
            if q != Expr::ONE {
                let coefficient = self.mul(a, q);
                return self.mul(coefficient, y);
            }
        } else if self.is_fixed(b) {
            // Work on parameters is done once, so numbers can move outward, where they meet and fold.
            let (p, x) = self.coefficient_and_rest(a);
            if p != Expr::ONE || q != Expr::ONE {
                let (number, rest) = (self.mul(p, q), self.mul(x, y));
                return self.mul(number, rest);
            }
        }
        self.intern(Node::Mul(a, b))
    }

    pub(crate) fn div(&mut self, a: Expr, b: Expr) -> Expr {
        let negated = a.is_negated() != b.is_negated();
        let (a, b) = (a.unsigned(), b.unsigned());
        let quotient = match (self.value(a), self.value(b)) {
            (Some(a), Some(b)) => self.constant(a / b),
            _ if a == Expr::NAN || b == Expr::NAN => Expr::NAN,
            _ if a == Expr::ZERO => a,
            // The reciprocal of a power of two is exact.
            (_, Some(b)) if b.is_normal() && b.to_bits() << 12 == 0 => {
                let reciprocal = self.constant(1.0 / b);
                self.mul(reciprocal, a)
            }
            _ => self.intern(Node::Div(a, b)),
        };
        quotient.negated_if(negated)
    }

    pub(crate) fn pow(&mut self, base: Expr, exponent: Expr) -> Expr {
        match (self.value(base), self.value(exponent)) {
            (Some(base), Some(exponent)) => self.constant(base.powf(exponent)),
            (_, Some(0.5)) => self.call(Function::Sqrt, base),
            (_, Some(n)) if n.fract() == 0.0 && n.abs() <= LARGEST_UNROLLED_POWER => {
                let mut power = Expr::ONE;
                for bit in (0..4).rev() {
                    power = self.mul(power, power);
                    if n.abs() as u32 >> bit & 1 == 1 {
                        power = self.mul(power, base);
                    }
                }
                if n < 0.0 { self.div(Expr::ONE, power) } else { power }
            }
            _ => self.intern(Node::Pow(base, exponent)),
        }
    }

    pub(crate) fn call(&mut self, function: Function, a: Expr) -> Expr {
        use Function::*;
        if let Some(a) = self.value(a) {
            return self.constant(exact_at_right_angles(function, a));
        }
        match function {
            Sin | Tan | Asin | Atan | Sinh | Tanh => {
                self.intern(Node::Call(function, a.unsigned())).negated_if(a.is_negated())
            }
            Cos | Cosh => self.intern(Node::Call(function, a.unsigned())),
            Acos | Exp | Log | Sqrt => self.intern(Node::Call(function, a)),
        }
    }

    pub(crate) fn atan2(&mut self, y: Expr, x: Expr) -> Expr {
        match (self.value(y), self.value(x)) {
            (Some(y), Some(x)) => self.constant(y.atan2(x)),
            _ => self.intern(Node::Atan2(y, x)),
        }
    }

    pub(crate) fn select(&mut self, condition: Expr, a: Expr, b: Expr) -> Expr {
        if let Some(condition) = self.value(condition) {
            return if condition >= 0.0 { a } else { b };
        }
        let branch = |expr: Expr, taken: bool| match self.store.node(expr) {
            Node::Select(inner, a, b) if inner == condition => if taken { a } else { b }.negated_if(expr.is_negated()),
            _ => expr,
        };
        let (a, b) = (branch(a, true), branch(b, false));
        if a == b {
            return a;
        }
        let negated = if a == Expr::ZERO { b.is_negated() } else { a.is_negated() };
        self.intern(Node::Select(condition, a.negated_if(negated), b.negated_if(negated))).negated_if(negated)
    }
}

/// `function(x)`, but a sine or cosine of a few right angles is exact, so that a frame turned by 90° stays sparse.
fn exact_at_right_angles(function: Function, x: f64) -> f64 {
    let quarters = x / std::f64::consts::FRAC_PI_2;
    let is_right = quarters.abs() <= 16.0 && (quarters - quarters.round()).abs() <= f64::EPSILON * quarters.abs();
    let value = function.apply(x);
    if is_right && matches!(function, Function::Sin | Function::Cos) { value.round() } else { value }
}
