//! The values whose zeros the runtime watches.

use dalembert_expr::Expr;
use dalembert_model::Span;
use dalembert_system::{Description, Limit, Outcome};

use crate::scope::Scope;

#[derive(Default)]
pub(crate) struct Guards {
    values: Vec<Expr>,
    limits: Vec<Limit>,
}

impl Guards {
    /// Adds a guard, and gives its index.
    pub(crate) fn add(&mut self, value: Expr) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }

    /// Gives its value to a guard that was added before that was known.
    pub(crate) fn fill(&mut self, guard: usize, value: Expr) {
        self.values[guard] = value;
    }

    /// Has the runtime watch that `guard` stays positive.
    pub(crate) fn limit(
        &mut self,
        scope: &mut Scope,
        guard: Expr,
        outcome: Outcome,
        span: Span,
        message: String,
        remedy: &str,
    ) {
        let guard = scope.real(guard);
        if !guard.as_constant().is_some_and(|number| number > 0.0) {
            let (guard, place) = (self.add(guard), scope.model().place(span));
            self.limits.push(Limit { guard, outcome, message, remedy: remedy.to_owned(), place });
        }
    }

    pub(crate) fn values(&self) -> &[Expr] {
        &self.values
    }

    /// Gives the outputs of the kernel.
    pub(crate) fn finish(self, description: &mut Description) -> Vec<Expr> {
        description.limits = self.limits;
        self.values
    }
}
