//! The graph against plain arithmetic and finite differences.

mod calculus;
mod graph;
mod programs;

use dalembert_expr::{Expr, Graph, Kind, evaluate};

fn in_graph(test: impl FnOnce()) {
    Graph::new().enter(test).expect("the test is small");
}

fn position(index: usize) -> Expr {
    Expr::input(Kind::Position, index)
}

fn parameter(index: usize) -> Expr {
    Expr::input(Kind::Parameter, index)
}

/// The value of `expr` where input i, of whichever kind, is `point[i]`. Every table is x³.
fn value_at(expr: Expr, point: &[f64]) -> f64 {
    let cube = |_, order: usize, x: f64, _| [x * x * x, 3.0 * x * x, 6.0 * x, 6.0, 0.0][order.min(4)];
    evaluate(&[expr], |input| point[input.index as usize], cube)[0]
}
