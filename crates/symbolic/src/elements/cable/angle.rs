//! Angles that change continuously, for any number of turns.

use std::f64::consts::TAU;

use dalembert_expr::Expr;
use dalembert_model::Span;
use dalembert_system::Outcome;

use super::steady;
use crate::primitives::Guards;
use crate::scope::Scope;

/// The angle of the point (x, y), which starts in [`least`, `least` + 2π) and never jumps.
pub(super) fn continuous(scope: &mut Scope, guards: &mut Guards, [x, y]: [Expr; 2], least: f64, span: Span) -> Expr {
    let principal = y.atan2(x);
    let first_turns = Expr::select(principal - least, Expr::ZERO, Expr::ONE);
    if principal.is_fixed() {
        let turned = principal + TAU * first_turns;
        return scope.start().map_or(turned, |start| steady::angle(start, scope.tables(), [x, y], turned));
    }
    let (turns, guard) = scope.memory().count_turns(principal, first_turns);
    guards.limit(scope, guard, Outcome::Remember, span, String::new(), "");
    principal + TAU * turns
}
