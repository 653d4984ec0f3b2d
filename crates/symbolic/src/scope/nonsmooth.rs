//! Functions with jumps or corners, made smooth for the length of a step.

use dalembert_expr::{Expr, Kind, Node, inputs_of};
use dalembert_model::{Model, Span};
use dalembert_system::{SwitchKind, Table};

use super::frozen::{Choice, Entry, Frozen};
use super::magnitudes::Magnitudes;
use super::source::Source;
use crate::variables::Variables;

/// Makes those functions for one place in the model, which their switches are named after.
pub(crate) struct Nonsmooth<'s> {
    model: &'s Model,
    owner: &'s str,
    span: Span,
    variables: &'s mut Variables,
    tables: &'s [Table],
    frozen: &'s mut Frozen,
    magnitudes: &'s mut Magnitudes,
}

impl<'s> Nonsmooth<'s> {
    pub(super) fn new(
        source: &Source<'s>,
        span: Span,
        variables: &'s mut Variables,
        tables: &'s [Table],
        frozen: &'s mut Frozen,
        magnitudes: &'s mut Magnitudes,
    ) -> Self {
        Self { model: source.model(), owner: source.owner(), span, variables, tables, frozen, magnitudes }
    }

    /// Names the switches after a part of the entry.
    pub(crate) fn named(self, owner: &'s str) -> Self {
        Self { owner, ..self }
    }

    /// Something with the sign of `guard`, for the user's own functions. It may only be tested against zero.
    pub(super) fn sign_of(&mut self, guard: Expr) -> Expr {
        self.freeze(guard, Choice::Sign(SwitchKind::Plain), false)
    }

    /// Likewise for an element, whose energy is continuous across the switch.
    pub(crate) fn own_sign_of(&mut self, guard: Expr, kind: SwitchKind) -> Expr {
        self.freeze(guard, Choice::Sign(kind), true)
    }

    /// Likewise for a comparison that turns an element on and off. It has a switch even if only events change it.
    pub(crate) fn gate_sign_of(&mut self, guard: Expr) -> Expr {
        let (guard, choice) = (self.variables.real(guard), Choice::Sign(SwitchKind::Quiet));
        if guard.is_fixed() {
            return guard;
        }
        self.frozen.add(Entry { guard, choice, owner: self.owner.to_owned(), span: self.span, gentle: true })
    }

    pub(super) fn absolute(&mut self, value: Expr) -> Expr {
        let size = self.sign_of(value).sign() * value;
        let square = self.magnitudes.product(value, value).unwrap_or_else(|| value.square());
        self.magnitudes.note(size, square)
    }

    /// max(0, value), for an element.
    pub(crate) fn at_least_zero(&mut self, value: Expr) -> Expr {
        Expr::select(self.own_sign_of(value, SwitchKind::Quiet), value, Expr::ZERO)
    }

    /// `a` where `guard` is positive and `b` where it is negative. On the corner between, the slope is their mean.
    pub(super) fn either(&mut self, guard: Expr, a: Expr, b: Expr) -> Expr {
        let sign = self.sign_of(guard);
        Expr::select(sign, if guard.is_fixed() { a } else { Expr::select(-sign, 0.5 * (a + b), a) }, b)
    }

    /// A table's value. It is `gentle` if it gives a force, and no position.
    pub(crate) fn look_up(&mut self, id: usize, x: Expr, gentle: bool) -> Expr {
        let table = &self.tables[id];
        if let Some(number) = x.as_constant() {
            return Expr::from(table.value(number));
        }
        if table.is_one_piece() {
            return table.value(0.0) + table.evaluate(1, 0.0, 0.0) * x;
        }
        Expr::table(id, 0, x, self.freeze(x, Choice::Piece(id), gentle))
    }

    /// A point in the piece of a table that holds `x`, frozen during a step.
    pub(super) fn piece_of(&mut self, id: usize, x: Expr) -> Expr {
        self.freeze(x, Choice::Piece(id), false)
    }

    /// A point in the piece of an element's curve that holds `x`, frozen during a step.
    pub(crate) fn own_piece_of(&mut self, id: usize, x: Expr) -> Expr {
        self.freeze(x, Choice::Piece(id), true)
    }

    fn freeze(&mut self, guard: Expr, choice: Choice, gentle: bool) -> Expr {
        let guard = self.variables.real(guard);
        if !self.moves_within_a_step(guard) {
            return guard;
        }
        self.frozen.add(Entry { guard, choice, owner: self.owner.to_owned(), span: self.span, gentle })
    }

    fn moves_within_a_step(&self, value: Expr) -> bool {
        let has_rate = |index: usize| self.model.states.entries()[index].rate.is_some();
        [Kind::Time, Kind::Position, Kind::Rate, Kind::Other].iter().any(|&kind| value.depends_on(kind))
            || inputs_of(&[value], Kind::State).into_iter().any(has_rate)
    }

    /// A power, kept finite where only the way it is worked out would fail.
    pub(super) fn power(&mut self, base: Expr, exponent: Expr) -> Expr {
        match exponent.as_constant() {
            Some(number)
                if number % 2.0 == 0.0
                    && let Some(square) = self.magnitudes.product(base, base) =>
            {
                square.pow(0.5 * number)
            }
            Some(number) if number.fract() == 0.0 => base.pow(exponent),
            Some(0.5) if is_sum_of_squares(base) => {
                let size = self.fractional_power(base, exponent);
                self.magnitudes.note(size, base)
            }
            None if exponent.is_fixed()
                && let Some(square) = self.magnitudes.product(base, base) =>
            {
                // Of all the powers that are smooth at zero, only the square has a curvature there.
                let is_square = (-(exponent - 2.0).abs()).step();
                self.fractional_power(base, exponent) + Expr::select(-square, is_square * square, Expr::ZERO)
            }
            _ => self.fractional_power(base, exponent),
        }
    }

    fn fractional_power(&mut self, mut base: Expr, exponent: Expr) -> Expr {
        if base.depends_on(Kind::Switch) {
            // A step overshoots the zero of max(0, x)^1.5 with the old sign frozen; there the true base stands in.
            base = Expr::select(base, base, self.frozen.thaw(base));
        } else if !(base.depends_on(Kind::Rate) && is_sum_of_squares(base)) {
            return base.pow(exponent);
        }
        // Such a base rests at zero, as a speed does, where the chain rule would give 0/0.
        Expr::select(-base.abs(), Expr::ZERO.pow(exponent), base.pow(exponent))
    }
}

fn is_sum_of_squares(expr: Expr) -> bool {
    /// More terms than any speed has.
    const MOST_TERMS: usize = 64;
    let mut pending = vec![expr];
    for _ in 0..MOST_TERMS {
        match pending.pop().map(Expr::node) {
            None => return true,
            Some(Node::Add(a, b)) => pending.extend([a, b]),
            Some(Node::Mul(a, b)) if a == b => {}
            Some(Node::Mul(a, b)) if a.is_fixed() => pending.push(b),
            Some(Node::Div(a, b)) if b.is_fixed() => pending.push(a),
            Some(_) => return false,
        }
    }
    false
}
