//! The dimensions of expressions, as far as written units tell them. What is not known fits anything.

use super::Dimension;
use crate::{
    Binary, Expr, Item, Model, Node, Op, Span, Unary,
    text::{Report, quoted},
};

type Known = Option<Dimension>;

/// What is known of a model's parameters and definitions.
pub(crate) struct Inference<'m> {
    model: &'m Model,
    parameters: Vec<Known>,
    definitions: Vec<Known>,
}

impl<'m> Inference<'m> {
    /// The model's order is filled in.
    pub(crate) fn new(model: &'m Model, report: &mut Report) -> Self {
        let (parameters, definitions) = (vec![None; model.parameters.len()], vec![None; model.definitions.len()]);
        let mut known = Self { model, parameters, definitions };
        for &item in &model.order {
            match item {
                Item::Parameter(id) => known.parameters[id.index()] = known.of(&model.parameters[id].value, report),
                Item::Definition(id) if model.signals.contains(&id) => {}
                Item::Definition(id) => known.definitions[id.index()] = known.of(&model.definitions[id].value, report),
                Item::Frame(_) | Item::StateRate(_) => {}
            }
        }
        known
    }

    pub(crate) fn into_parameters(self) -> Vec<Known> {
        self.parameters
    }

    /// Reports if `expr` is known not to be what `user` needs.
    pub(crate) fn require(&self, expr: &Expr, needed: Known, user: &str, report: &mut Report) {
        let found = self.of(expr, report);
        fit(found, needed, user, expr.span, report);
    }

    /// The dimension of `expr`. What does not agree within it is reported.
    pub(crate) fn of(&self, expr: &Expr, report: &mut Report) -> Known {
        let mut known: Vec<Known> = Vec::with_capacity(expr.nodes.len());
        for &Node { op, span } in &expr.nodes {
            let product = |a: Known, b: Known, power| a?.times(b?, power);
            known.push(match op {
                Op::Quantity(_, dimension) => Some(dimension),
                Op::Parameter(id) => self.parameters[id.index()],
                Op::Definition(id) => self.definitions[id.index()],
                Op::Table(id, x) => {
                    let table = &self.model.tables[id];
                    fit(known[x.index()], table.dimensions[0], &table.name, span, report);
                    table.dimensions[1]
                }
                Op::Der(x) => product(known[x.index()], Some(Dimension::TIME), -1.0),
                Op::Unary(Unary::Neg | Unary::Abs, x) => known[x.index()],
                Op::Unary(Unary::Sqrt, x) => product(Some(Dimension::NONE), known[x.index()], 0.5),
                Op::Unary(Unary::Sign | Unary::Step, _) => None,
                Op::Unary(function, x) => {
                    let pure = known[x.index()].map(|_| Dimension::NONE);
                    if known[x.index()] != pure {
                        fit(known[x.index()], pure, &format!("{function:?}").to_lowercase(), span, report);
                    }
                    pure
                }
                Op::Binary(Binary::Mul, a, b) => product(known[a.index()], known[b.index()], 1.0),
                Op::Binary(Binary::Div, a, b) | Op::Diff(a, b) => product(known[a.index()], known[b.index()], -1.0),
                Op::Binary(Binary::Pow, base, exponent) => {
                    fit(known[exponent.index()], Some(Dimension::NONE), "^", span, report);
                    match expr.nodes[exponent.index()].op {
                        Op::Number(power) => product(Some(Dimension::NONE), known[base.index()], power),
                        _ => None,
                    }
                }
                Op::Binary(function, a, b) => {
                    let common = agreed(known[a.index()], known[b.index()], span, report);
                    common.map(|common| if function == Binary::Atan2 { Dimension::NONE } else { common })
                }
                _ => None,
            });
        }
        known[known.len() - 1]
    }
}

fn fit(found: Known, needed: Known, user: &str, span: Span, report: &mut Report) {
    if let Some((found, needed)) = found.zip(needed).filter(|(found, needed)| found != needed) {
        let cause = format!("{} needs {needed}, but is given {found}", quoted(user));
        report.error(span, cause, "correct the unit; a product is written with `*`");
    }
}

fn agreed(a: Known, b: Known, span: Span, report: &mut Report) -> Known {
    match a.zip(b) {
        Some((a, b)) if a != b => {
            report.error(span, format!("one side of this is {a}, and the other {b}"), "correct a unit");
            None
        }
        _ => a.or(b),
    }
}
