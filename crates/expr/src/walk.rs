//! Walks over the part of the graph below some roots.

use crate::graph::{Stored, Tags, with};
use crate::{Expr, Input, Map, Node, Set};

/// The nodes below `roots`, unsigned and with operands first. `enter` is asked about a node each time it is met, and
/// must accept it at most once; nothing below a refused node is visited.
pub(crate) fn collect(roots: &[Expr], mut enter: impl FnMut(Expr, Tags) -> bool) -> Vec<(Expr, Node)> {
    with(|graph| {
        let mut found: Vec<Expr> = Vec::new();
        found.extend(roots.iter().map(|root| root.unsigned()).filter(|&root| enter(root, graph.tags(root))));
        let mut next = 0;
        while let Some(&expr) = found.get(next) {
            for operand in graph.stored(expr).node().operands() {
                if enter(operand.unsigned(), graph.tags(operand)) {
                    found.push(operand.unsigned());
                }
            }
            next += 1;
        }
        found.sort_unstable();
        found.into_iter().map(|expr| (expr, graph.stored(expr).node())).collect()
    })
}

pub(crate) fn tags_of(exprs: impl IntoIterator<Item = Expr>) -> Tags {
    with(|graph| exprs.into_iter().fold(Tags::default(), |tags, expr| tags.union(graph.tags(expr))))
}

fn whole(roots: &[Expr]) -> Vec<(Expr, Node)> {
    let mut seen = Set::default();
    collect(roots, |expr, _| seen.insert(expr))
}

/// Every node that `roots` need, once, [unsigned](Expr::unsigned), and after its operands.
pub fn subgraph(roots: &[Expr]) -> Vec<Expr> {
    whole(roots).into_iter().map(|(expr, _)| expr).collect()
}

/// The inputs that occur in `roots`, sorted by kind and index.
pub fn inputs_of(roots: &[Expr]) -> Vec<Input> {
    let as_input = |(_, node)| if let Node::Input(input) = node { Some(input) } else { None };
    let mut inputs: Vec<Input> = whole(roots).into_iter().filter_map(as_input).collect();
    inputs.sort_unstable();
    inputs
}

/// The arithmetic operations and function calls in one evaluation of `roots`. Signs are free, and so is work on
/// parameters alone.
pub fn operation_count(roots: &[Expr]) -> usize {
    with(|graph| {
        let (mut seen, mut pending, mut count) = (Set::default(), roots.to_vec(), 0);
        while let Some(expr) = pending.pop() {
            let node = graph.stored(expr);
            if !graph.is_fixed(expr) && !matches!(node, Stored::Input(_)) && seen.insert(expr.unsigned()) {
                count += 1;
                pending.extend(node.node().operands());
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
    for (expr, node) in whole(roots) {
        let of = |operand| signed(&values, operand);
        let value = match node {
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

/// Replaces some expressions by others, all at once. What is worked out for one expression is kept for the next.
#[derive(Clone, Debug)]
pub struct Substitution {
    images: Map<Expr, Expr>,
    replaced: Tags,
}

impl Substitution {
    /// Replaces the first of each pair, usually an input and never a number, by the second.
    pub fn new(pairs: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        let images: Map<Expr, Expr> =
            pairs.into_iter().map(|(old, new)| (old.unsigned(), new.negated_if(old.is_negated()))).collect();
        Self { replaced: tags_of(images.keys().copied()), images }
    }

    /// `root`, with the replacements made.
    pub fn of(&mut self, root: Expr) -> Expr {
        let Self { images, replaced } = self;
        let is_new = |expr, tags: Tags| {
            tags.may_meet(*replaced) && !images.contains_key(&expr) && images.insert(expr, expr).is_none()
        };
        for (expr, node) in collect(&[root], is_new) {
            if node.operands().any(|operand| self.known(operand) != operand) {
                let image = node.rebuild(|operand| self.known(operand));
                self.images.insert(expr, image);
            }
        }
        self.known(root)
    }

    fn known(&self, expr: Expr) -> Expr {
        self.images.get(&expr.unsigned()).map_or(expr, |image| image.negated_if(expr.is_negated()))
    }
}
