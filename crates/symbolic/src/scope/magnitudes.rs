//! Sizes whose squares are smooth: |x|, a distance, a speed.
//!
//! A size has a corner at zero, and is given no slope there. Its square, if worked out from it, would then have no
//! curvature: a spring ½·k·|x|² would have no stiffness at rest, and ½·m·|v|² no mass.

use dalembert_expr::{Expr, Map, Node};

/// The square of each size, by its unsigned node.
#[derive(Default)]
pub(crate) struct Magnitudes(Map<Expr, Expr>);

impl Magnitudes {
    /// Notes the square of `size`, and gives `size` back.
    pub(super) fn note(&mut self, size: Expr, square: Expr) -> Expr {
        if !size.is_fixed() {
            self.0.insert(size.unsigned(), square);
        }
        size
    }

    /// a·b without the corner, if both are constant multiples of one size.
    pub(crate) fn product(&self, a: Expr, b: Expr) -> Option<Expr> {
        let (factors_of_a, size) = self.split(a)?;
        let (factors_of_b, _) = self.split(b).filter(|other| other.1 == size)?;
        let scaled = |value, (factor, divides)| if divides { value / factor } else { value * factor };
        Some(factors_of_a.into_iter().chain(factors_of_b).fold(self.0[&size], scaled))
    }

    /// The constants by which a size is multiplied or (true) divided, and that size.
    fn split(&self, mut value: Expr) -> Option<(Vec<(Expr, bool)>, Expr)> {
        const MOST_FACTORS: usize = 8;
        let mut factors = Vec::new();
        while !self.0.contains_key(&value) {
            let (factor, rest) = match value.node() {
                _ if self.0.is_empty() || factors.len() == MOST_FACTORS => return None,
                _ if value.is_negated() => ((-Expr::ONE, false), -value),
                Node::Mul(factor, rest) if factor.is_fixed() => ((factor, false), rest),
                Node::Div(rest, divisor) if divisor.is_fixed() => ((divisor, true), rest),
                _ => return None,
            };
            factors.push(factor);
            value = rest;
        }
        Some((factors, value))
    }
}
