//! Angles that change continuously, for any number of turns.

use std::f64::consts::{PI, TAU};

use dalembert_expr::{Expr, Kind};
use dalembert_model::Span;
use dalembert_system::Outcome;

use crate::lowering::{Lowering, Remembered};

/// The angle of the point (x, y), which starts in [`least`, `least` + 2π) and never jumps.
///
/// Two values are remembered: the principal angle after the last step, and the whole turns made by then. A limit ends
/// the step before the angle has moved a quarter of a turn, so the nearest branch is the right one.
pub(super) fn continuous(lowering: &mut Lowering, [x, y]: [Expr; 2], least: f64, span: Span) -> Expr {
    let principal = y.atan2(x);
    let first_turns = Expr::select(principal - least, Expr::ZERO, Expr::ONE);
    if principal.is_fixed() {
        return principal + TAU * first_turns;
    }
    let [last, last_turns] = [0, 1].map(|i| Expr::input(Kind::Memory, lowering.memory.len() + i));
    let moved = principal - last;
    let turns = last_turns + (-PI - moved).step() - (moved - PI).step();
    lowering
        .memory
        .extend([Remembered { first: principal, next: principal }, Remembered { first: first_turns, next: turns }]);
    lowering.limit(moved.cos(), Outcome::Remember, span, String::new(), "");
    principal + TAU * turns
}
