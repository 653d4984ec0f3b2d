//! Reads the graph's selections as the functions that they came from.

use dalembert_expr::{Expr, Function, Node};

/// What a node of the graph is written as.
#[derive(Clone)]
pub(super) enum View {
    Plain(Node),
    /// Another expression of the same value.
    Same(Expr),
    Call(&'static str, Vec<Expr>),
}

/// How many nodes are looked at to tell what kind of expression one is.
const GLANCE: usize = 64;

impl View {
    pub(super) fn of(expr: Expr) -> Self {
        match expr.node() {
            Node::Select(condition, a, b) => selection(condition, a, b),
            Node::Sub(..) if let Some(argument) = as_sign(expr) => Self::Call("sign", vec![argument]),
            Node::Mul(a, b) => {
                let times_own_sign = |(sign, value): (Expr, Expr)| {
                    let argument = as_sign(sign).filter(|argument| argument.unsigned() == value.unsigned())?;
                    Some(Self::Same(value.abs().negated_if(argument != value)))
                };
                [(a, b), (b, a)].into_iter().find_map(times_own_sign).unwrap_or(Self::Plain(Node::Mul(a, b)))
            }
            Node::Atan2(y, x) => Self::Call("atan2", vec![y, x]),
            Node::Table { id, order, x, .. } => Self::Plain(Node::Table { id, order, x, at: Expr::ZERO }),
            Node::Call(function, a) if !matches!(function, Function::Sin | Function::Cos) => {
                Self::Call(function.name(), vec![a])
            }
            node => Self::Plain(node),
        }
    }

    pub(super) fn parts(&self) -> Vec<Expr> {
        match self {
            Self::Plain(node) => node.operands().collect(),
            Self::Same(other) => vec![*other],
            Self::Call(_, arguments) => arguments.clone(),
        }
    }
}

fn as_selection(expr: Expr) -> Option<[Expr; 3]> {
    let Node::Select(condition, a, b) = expr.unsigned().node() else { return None };
    Some([condition, a.negated_if(expr.is_negated()), b.negated_if(expr.is_negated())])
}

fn as_sign(expr: Expr) -> Option<Expr> {
    let Node::Sub(a, b) = expr.node() else { return None };
    let [argument, ..] = as_selection(a)?;
    (a == argument.step() && b == (-argument).step()).then_some(argument)
}

fn selection(condition: Expr, a: Expr, b: Expr) -> View {
    // On the very corner of a `min` or `max` the graph takes the mean of two slopes; here one of them stands.
    let a = as_selection(a).filter(|inner| inner[0] == -condition).map_or(a, |inner| inner[2]);
    let is_quotient = |branch: Expr| matches!(branch.unsigned().node(), Node::Div(..));
    let guarded = as_selection(-condition).filter(|&[u, up, down]| up == u && down == -u).map(|inner| inner[0]);
    let kept = View::Call("select", vec![condition, a, b]);
    match () {
        () if a == condition && b == -a => View::Call("abs", vec![a.unsigned()]),
        () if a - b == condition => View::Call("max", vec![a, b]),
        () if b - a == condition => View::Call("min", vec![a, b]),
        () if is_logic(condition)
            && let Some(plain) = unfolded(condition, [a, b], &[], &mut (4 * GLANCE)) =>
        {
            View::Same(plain)
        }
        () if (a, b) == (Expr::ONE, Expr::ZERO) => View::Call("step", vec![condition]),
        () if a.as_constant().is_some() && b.as_constant().is_some() => View::Same(b + condition.step() * (a - b)),
        // Such a guard keeps a power finite where its base rests at zero.
        () if let Some(base) = guarded => {
            if is_power_of(base, a, b) {
                View::Same(b)
            } else {
                kept
            }
        }
        // And such a one gives a line of length zero a direction.
        () if !condition.is_fixed() && is_sum_of_squares(-condition) => View::Same(b),
        () if a.is_zero() && b == (-condition).sqrt() && is_sum_of_squares(-condition) => View::Same(b),
        () if is_quotient(a) || is_quotient(b) || is_sum_of_squares(-condition) => kept,
        () if b == -a => View::Same((2.0 * condition.step() - 1.0) * a),
        () => View::Same(condition.step() * a + (1.0 - condition.step()) * b),
    }
}

/// Whether a condition is an "and", "or" or "not" of others, as derivatives make them.
fn is_logic(condition: Expr) -> bool {
    as_selection(condition).is_some_and(|[_, a, b]| a.unsigned() == Expr::ONE || b.unsigned() == Expr::ONE)
}

/// The choice between two values, by simple conditions alone. `known` has those that are settled, with their truth.
/// All calls share the `fuel`, so the recursion is shallow.
fn unfolded(condition: Expr, values: [Expr; 2], known: &[(Expr, bool)], fuel: &mut usize) -> Option<Expr> {
    match truth(condition, known, fuel)? {
        Ok(holds) => Some(values[usize::from(!holds)]),
        Err(open) => {
            let [a, b] =
                [true, false].map(|holds| unfolded(condition, values, &[known, &[(open, holds)]].concat(), fuel));
            Some(Expr::select(open, a?, b?))
        }
    }
}

/// Whether a condition holds, or else the first simple one that would have to be known.
fn truth(condition: Expr, known: &[(Expr, bool)], fuel: &mut usize) -> Option<Result<bool, Expr>> {
    *fuel = fuel.checked_sub(1)?;
    if let Some([test, a, b]) = as_selection(condition).filter(|_| is_logic(condition)) {
        let test = truth(test, known, fuel)?;
        return test.map_or(Some(test), |holds| truth(if holds { a } else { b }, known, fuel));
    }
    let settled = known.iter().find(|entry| entry.0.unsigned() == condition.unsigned());
    let settled = settled.map(|&(other, holds)| holds == (other == condition));
    Some(condition.as_constant().map(|number| number >= 0.0).or(settled).ok_or(condition))
}

/// Whether `value` has a positive power of `base` as a factor, and so is `at_zero` where the base is 0.
fn is_power_of(base: Expr, at_zero: Expr, value: Expr) -> bool {
    let (mut pending, mut found) = (vec![value], false);
    for _ in 0..GLANCE {
        let Some(factor) = pending.pop() else { return found };
        match factor.unsigned().node() {
            Node::Mul(a, b) => pending.extend([a, b]),
            Node::Call(Function::Sqrt, a) if a.unsigned() == base => found |= at_zero.is_zero(),
            Node::Pow(a, exponent) if a.unsigned() == base => {
                if Expr::ZERO.pow(exponent) != at_zero || !(at_zero.is_zero() || factor == value) {
                    return false;
                }
                found = true;
            }
            Node::Div(..) | Node::Pow(..) | Node::Call(Function::Log, _) if !factor.is_fixed() => return false,
            Node::Add(..) | Node::Sub(..) if !factor.is_fixed() => return false,
            _ => {}
        }
    }
    false
}

fn is_sum_of_squares(expr: Expr) -> bool {
    let mut pending = vec![expr];
    for _ in 0..GLANCE {
        match pending.pop().map(Expr::node) {
            None => return true,
            Some(Node::Constant(number)) if number >= 0.0 => {}
            Some(Node::Mul(a, b)) if a == b => {}
            Some(Node::Add(a, b) | Node::Mul(a, b)) => pending.extend([a, b]),
            Some(_) => return false,
        }
    }
    false
}
