//! The values that depend on parameters alone, and the bounds that every run holds them to.

use dalembert_expr::{Derivative, Expr, Kind, Map, Program, Programs, Set, expand, inputs_of};
use dalembert_model::{Item, Model, Span};
use dalembert_system::{Check, Place, Requirement, Severity, Slot};

use crate::variables::parameter;

pub(crate) struct Constants {
    programs: Programs,
    parameters: Vec<Expr>,
    checks: Vec<Check>,
    /// Each parameter that `diff` varies, and where.
    derivatives: Vec<(usize, Span)>,
}

impl Constants {
    pub(super) fn new(parameter_count: usize) -> Self {
        let parameters: Vec<Expr> = (0..parameter_count).map(parameter).collect();
        Self { programs: Programs::new(&parameters), parameters, checks: Vec::new(), derivatives: Vec::new() }
    }

    pub(crate) fn define_parameter(&mut self, index: usize, value: Expr) {
        self.parameters[index] = value;
    }

    /// The model's expression for each parameter.
    pub(crate) fn parameters(&self) -> &[Expr] {
        &self.parameters
    }

    /// The derivative by a parameter. Those that are defined from it follow, unless they are set or solved for.
    pub(super) fn derivative_by(&mut self, by: usize, model: &Model, span: Span) -> Derivative {
        const ROUNDING: f64 = 1e-14;
        let mut derivative = Derivative::with_respect_to(parameter(by));
        self.derivatives.push((by, span));
        for &item in &model.order {
            let Item::Parameter(id) = item else { continue };
            let (own, formula) = (parameter(id.index()), self.parameters[id.index()]);
            // One that is not defined yet cannot be in the expression.
            if id.index() == by || formula == own || model.parameters[id].guess {
                continue;
            }
            let slope = derivative.of(formula);
            if !slope.is_zero() {
                // Only a setting can give it another value than its formula's.
                let is_as_defined = ROUNDING * own.abs() - (own - formula).abs();
                derivative.insert(own, Expr::select(is_as_defined, slope, Expr::ZERO));
                self.derivatives.push((id.index(), span));
            }
        }
        derivative
    }

    /// Each use of `diff` by a parameter that a table or the form of the equations has been made from.
    pub(crate) fn derivatives_by_built_in(&self) -> Vec<(usize, Span)> {
        let held = self.checks.iter().filter(|check| check.must_be.forbids_change());
        let built_in = inputs_of(&Vec::from_iter(held.map(|check| self.values()[check.value])), Kind::Parameter);
        let built_in: Set<usize> = built_in.into_iter().collect();
        self.derivatives.iter().copied().filter(|(parameter, _)| built_in.contains(parameter)).collect()
    }

    pub(super) fn slot(&mut self, value: Expr) -> Slot {
        self.programs.slot(value)
    }

    /// What each slot holds.
    pub(crate) fn values(&self) -> &[Expr] {
        self.programs.constants()
    }

    /// Has every run check a value, if it is constant and is not a number that is known to pass. `subject` says what
    /// the value is, and where it is written.
    pub(crate) fn check(
        &mut self,
        value: Expr,
        must_be: Requirement,
        severity: Severity,
        subject: impl FnOnce() -> (String, Place),
    ) {
        if value.is_fixed() && !value.as_constant().is_some_and(|number| must_be.admits(number)) {
            let (value, (subject, place)) = (self.slot(value), subject());
            self.checks.push(Check { value, must_be, subject, severity, place });
        }
    }

    pub(crate) fn take_checks(&mut self) -> Vec<Check> {
        std::mem::take(&mut self.checks)
    }

    pub(super) fn check_count(&self) -> usize {
        self.checks.len()
    }

    pub(super) fn keep_first_checks(&mut self, count: usize) {
        self.checks.truncate(count);
    }

    /// Makes programs whose work on parameters alone is added to these constants.
    pub(crate) fn programs(&mut self) -> &mut Programs {
        &mut self.programs
    }

    /// The program that makes the constants. It must be the last, since every other adds to them.
    pub(crate) fn own_program(&self) -> Program {
        let count = self.parameters.len();
        let inputs: Vec<Expr> = (0..2 * count).map(|_| Expr::fresh()).collect();
        let chosen: Vec<Expr> =
            (0..count).map(|i| Expr::select(inputs[count + i], inputs[i], self.parameters[i])).collect();
        let mut images = Map::default();
        let resolve = |&constant| expand(constant, Kind::Parameter, |index| Some(chosen[index]), &mut images);
        Program::standalone(&inputs, &self.values().iter().map(resolve).collect::<Vec<_>>())
    }
}
