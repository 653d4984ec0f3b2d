//! The numbers of expressions that use parameters only.
//!
//! Settings and the points of tables are needed before anything is derived, so they are worked out here and not on
//! the graph. `tests/cases/core/functions_agree.yaml` holds the two to the same values.

use std::collections::{HashMap, HashSet};

use dalembert_diagnostic::Diagnostic;
use dalembert_system as system;

use crate::{Binary, Definition, Expr, Id, Model, Op, Parameter, Span, Table, Unary};

/// An error, and where in the model it lies, if it does.
pub(crate) type Fault = (Span, Diagnostic);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// As the model gives it.
    Written(Id<Parameter>),
    Overridden(Id<Parameter>),
    Definition(Id<Definition>),
    Table(Id<Table>),
}

/// Works out what it is asked for and no more, each part once.
pub(super) struct Evaluator<'m> {
    model: &'m Model,
    overrides: HashMap<Id<Parameter>, &'m Expr>,
    values: HashMap<Key, f64>,
    tables: HashMap<Id<Table>, system::Table>,
}

impl<'m> Evaluator<'m> {
    pub(super) fn new(model: &'m Model, overrides: HashMap<Id<Parameter>, &'m Expr>) -> Self {
        Self { model, overrides, values: HashMap::new(), tables: HashMap::new() }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Result<f64, Fault> {
        expr.nodes
            .iter()
            .filter_map(|node| self.key(node.op, None))
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|key| self.settle(key))?;
        Ok(self.compute(expr, None))
    }

    pub(super) fn parameter(&mut self, id: Id<Parameter>) -> Result<f64, Fault> {
        let key = self.parameter_key(id, None);
        self.settle(key).map(|()| self.values[&key])
    }

    /// Each parameter that has been worked out so far.
    pub(super) fn parameters(self) -> Vec<(Id<Parameter>, f64)> {
        let final_value = |(&key, &value): (&Key, &f64)| match key {
            Key::Written(id) | Key::Overridden(id) if key == self.parameter_key(id, None) => Some((id, value)),
            _ => None,
        };
        self.values.iter().filter_map(final_value).collect()
    }

    pub(super) fn points(&mut self, id: Id<Table>) -> Result<Vec<[f64; 2]>, Fault> {
        self.settle(Key::Table(id)).map(|()| self.tables[&id].points().to_vec())
    }

    /// In its own override, as in `k=2*k`, a parameter has the model's value.
    fn parameter_key(&self, id: Id<Parameter>, user: Option<Key>) -> Key {
        if self.overrides.contains_key(&id) && user != Some(Key::Overridden(id)) {
            Key::Overridden(id)
        } else {
            Key::Written(id)
        }
    }

    fn key(&self, op: Op, user: Option<Key>) -> Option<Key> {
        match op {
            Op::Parameter(id) => Some(self.parameter_key(id, user)),
            Op::Definition(id) => Some(Key::Definition(id)),
            Op::Table(id, _) => Some(Key::Table(id)),
            _ => None,
        }
    }

    fn expressions(&self, key: Key) -> Vec<&'m Expr> {
        match key {
            Key::Written(id) => vec![&self.model.parameters[id].value],
            Key::Overridden(id) => vec![self.overrides[&id]],
            Key::Definition(id) => vec![&self.model.definitions[id].value],
            Key::Table(id) => self.model.tables[id].formulas.iter().flatten().collect(),
        }
    }

    /// Works out `root` after all that it needs. The model has no cycle, but overrides can make one.
    fn settle(&mut self, root: Key) -> Result<(), Fault> {
        let (mut stack, mut open) = (vec![(root, false)], HashSet::new());
        while let Some((key, is_ready)) = stack.pop() {
            if is_ready {
                self.finish(key)?;
            } else if !self.values.contains_key(&key) {
                if !open.insert(key) {
                    return Err((Span::NONE, self.cycle(&stack)));
                }
                stack.push((key, true));
                let nodes = self.expressions(key).into_iter().flat_map(|expr| &expr.nodes);
                stack.extend(nodes.filter_map(|node| self.key(node.op, Some(key))).map(|need| (need, false)));
            }
        }
        Ok(())
    }

    fn cycle(&self, stack: &[(Key, bool)]) -> Diagnostic {
        let names = stack.iter().filter_map(|&entry| match entry {
            (Key::Written(id) | Key::Overridden(id), true) => Some(format!("`{}`", self.model.parameters[id].name)),
            _ => None,
        });
        let cause = format!(
            "with these settings, a cycle: {} need each other",
            names.take(12).collect::<Vec<_>>().join(" and ")
        );
        Diagnostic::error(cause).remedy("set one of them to a number")
    }

    fn finish(&mut self, key: Key) -> Result<(), Fault> {
        let value = match key {
            Key::Written(id) if self.model.parameters[id].guess => {
                let parameter = &self.model.parameters[id];
                let error = Diagnostic::error(format!(
                    "`{}` is solved for at the start, so its value is not known early enough",
                    parameter.name
                ));
                return Err((
                    parameter.span,
                    error.remedy("tables and settings can use only parameters that are not guesses"),
                ));
            }
            Key::Table(id) => {
                self.tables.insert(id, self.table(id)?);
                0.0
            }
            _ => self.compute(self.expressions(key)[0], Some(key)),
        };
        self.values.insert(key, value);
        Ok(())
    }

    fn table(&self, id: Id<Table>) -> Result<system::Table, Fault> {
        let table = &self.model.tables[id];
        let mut points = if table.formulas.is_empty() { table.points.clone() } else { Vec::new() };
        for formulas in &table.formulas {
            let [x, y] = formulas.each_ref().map(|expr| self.compute(expr, None));
            let fault = |cause: String, remedy| {
                Err((formulas[0].span.to(formulas[1].span), Diagnostic::error(cause).remedy(remedy)))
            };
            match points.last() {
                _ if !(x.is_finite() && y.is_finite()) => {
                    return fault(format!("this point is [{x}, {y}]"), "both must be finite numbers");
                }
                Some(&[last, _]) if x <= last => {
                    return fault(
                        format!("x must rise from point to point, but {x} follows {last}"),
                        "sort the points, and give each x once",
                    );
                }
                _ => points.push([x, y]),
            }
        }
        Ok(system::Table::new(points, table.interpolation, table.beyond))
    }

    /// All that `expr` needs is settled.
    fn compute(&self, expr: &Expr, user: Option<Key>) -> f64 {
        let mut values: Vec<f64> = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            values.push(match node.op {
                Op::Number(value) | Op::Quantity(value, _) => value,
                Op::Der(_) => 0.0,
                Op::Table(id, x) => self.tables[&id].value(values[x.index()]),
                Op::Unary(function, x) => unary(function, values[x.index()]),
                Op::Binary(function, x, y) => binary(function, values[x.index()], values[y.index()]),
                leaf => self.key(leaf, user).map_or(f64::NAN, |key| self.values[&key]),
            });
        }
        values[values.len() - 1]
    }
}

fn unary(function: Unary, x: f64) -> f64 {
    match function {
        _ if x.is_nan() => x,
        Unary::Neg => -x,
        Unary::Sin => x.sin(),
        Unary::Cos => x.cos(),
        Unary::Tan => x.tan(),
        Unary::Asin => x.asin(),
        Unary::Acos => x.acos(),
        Unary::Atan => x.atan(),
        Unary::Sinh => x.sinh(),
        Unary::Cosh => x.cosh(),
        Unary::Tanh => x.tanh(),
        Unary::Exp => x.exp(),
        Unary::Log => x.ln(),
        Unary::Sqrt => x.sqrt(),
        Unary::Abs => x.abs(),
        Unary::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Unary::Step => f64::from(x >= 0.0),
    }
}

fn binary(function: Binary, x: f64, y: f64) -> f64 {
    match function {
        _ if x.is_nan() || y.is_nan() => f64::NAN,
        Binary::Add => x + y,
        Binary::Sub => x - y,
        Binary::Mul => x * y,
        Binary::Div => x / y,
        Binary::Pow => x.powf(y),
        Binary::Atan2 => x.atan2(y),
        Binary::Min => x.min(y),
        Binary::Max => x.max(y),
    }
}
