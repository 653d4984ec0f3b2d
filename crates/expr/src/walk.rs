//! Walks over the part of the graph below some roots.

use crate::graph::with;
use crate::store::Kinds;
use crate::{Expr, Input, Kind, Map, Node, Set};

/// The nodes below `roots`, unsigned and with operands first. `enter` is asked about a node each time it is met, and
/// must accept it at most once; nothing below a refused node is visited.
pub(crate) fn collect(roots: &[Expr], mut enter: impl FnMut(Expr, Kinds) -> bool) -> Vec<Expr> {
    with(|graph| {
        let mut is_new = |expr: &Expr| !graph.overflowed && enter(*expr, graph.store.kinds(*expr));
        let mut found: Vec<Expr> = roots.iter().map(|root| root.unsigned()).filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&expr) = found.get(next) {
            found.extend(graph.store.node(expr).operands().map(Expr::unsigned).filter(&mut is_new));
            next += 1;
        }
        found.sort_unstable();
        found
    })
}

/// Every node that `roots` need, once, [unsigned](Expr::unsigned), and after its operands.
pub fn subgraph(roots: &[Expr]) -> Vec<Expr> {
    let mut seen = Set::default();
    collect(roots, |expr, _| seen.insert(expr))
}

/// The index of each input of one kind that occurs in `roots`, ascending.
pub fn inputs_of(roots: &[Expr], kind: Kind) -> Vec<usize> {
    let mut seen = Set::default();
    let found = collect(roots, |expr, kinds| kinds.meets(Kinds::of(kind)) && seen.insert(expr));
    let mut indices: Vec<usize> =
        found.into_iter().filter_map(Expr::as_input).map(|input| input.index as usize).collect();
    indices.sort_unstable();
    indices
}

/// The arithmetic operations and function calls in one evaluation of `roots`. Signs are free, and so is work on
/// parameters alone.
pub fn operation_count(roots: &[Expr]) -> usize {
    with(|graph| {
        let (mut seen, mut pending, mut count) = (Set::default(), roots.to_vec(), 0);
        while let Some(expr) = pending.pop() {
            let node = graph.store.node(expr);
            if !graph.is_fixed(expr) && !matches!(node, Node::Input(_)) && seen.insert(expr.unsigned()) {
                count += 1;
                pending.extend(node.operands());
            }
        }
        count
    })
}

/// The values of `roots`, worked out plainly and slowly. `table` is given a table's id, the order, `x` and `at`.
pub fn evaluate(
    roots: &[Expr],
    input: impl Fn(Input) -> f64,
    table: impl Fn(usize, usize, f64, f64) -> f64,
) -> Vec<f64> {
    let mut values: Map<Expr, f64> = Map::default();
    let signed = |values: &Map<Expr, f64>, e: Expr| if e.is_negated() { -values[&e.unsigned()] } else { values[&e] };
    for expr in subgraph(roots) {
        let of = |operand| signed(&values, operand);
        let value = match expr.node() {
            Node::Constant(value) => value,
            Node::Input(leaf) => input(leaf),
            Node::Neg(a) => -of(a),
            Node::Add(a, b) => of(a) + of(b),
            Node::Sub(a, b) => of(a) - of(b),
            Node::Mul(a, b) => of(a) * of(b),
            Node::Div(a, b) => of(a) / of(b),
            Node::Pow(a, b) => of(a).powf(of(b)),
            Node::Call(function, a) => function.apply(of(a)),
            Node::Atan2(y, x) => (of(y) + 0.0).atan2(of(x) + 0.0),
            Node::Select(condition, a, b) => of(if of(condition) >= 0.0 { a } else { b }),
            Node::Table { id, order, x, at } => table(id as usize, order.into(), of(x), of(at)),
        };
        values.insert(expr, value);
    }
    roots.iter().map(|&root| signed(&values, root)).collect()
}
