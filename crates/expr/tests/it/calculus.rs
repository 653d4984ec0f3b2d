use dalembert_expr::{Derivative, Expr, Function, Kind, gradient, sparse_gradient};

use crate::{in_graph, position, value_at};

fn both_modes(expr: Expr, inputs: &[Expr]) -> [Vec<Expr>; 2] {
    [
        inputs.iter().map(|&input| Derivative::with_respect_to(input).of(expr)).collect(),
        gradient(expr, Kind::Position, inputs.len()),
    ]
}

#[test]
fn every_rule_matches_finite_differences() {
    in_graph(|| {
        let (x, y, point) = (position(0), position(1), [0.7, 0.4]);
        let mut cases = vec![x / y, x * x - y, x.pow(y), x.pow(2.5), y.atan2(-x), x.minimum(y * y), (y - x).abs()];
        cases.push(Expr::table(0, 0, x * y, y));
        cases.extend(Function::ALL.map(|function| (x * y).call(function) * (-y).call(Function::Exp)));
        for expr in cases {
            for partials in both_modes(expr, &[x, y]) {
                for (i, partial) in partials.into_iter().enumerate() {
                    let moved = |step: f64| value_at(expr, &[0, 1].map(|j| point[j] + if i == j { step } else { 0.0 }));
                    let difference = (moved(1e-5) - moved(-1e-5)) / 2e-5;
                    assert!((value_at(partial, &point) - difference).abs() < 1e-7, "{:?}", expr.node());
                }
            }
        }
    });
}

#[test]
fn a_branch_not_taken_does_not_leak() {
    in_graph(|| {
        let (x, y) = (position(0), position(1));
        let root = x.sqrt();
        let nested = Expr::select(y, Expr::select(x - 1.0, root * y, x * y), root.log());
        let expr = Expr::select(x, root, 3.0 * x) + Expr::select(-x, y * y, root.sin()) + nested;
        // At x = −4 and y = 2 this is 3x + y² + xy.
        for partials in both_modes(expr, &[x, y]) {
            assert_eq!(partials.iter().map(|&partial| value_at(partial, &[-4.0, 2.0])).collect::<Vec<_>>(), [5.0, 0.0]);
            for second in both_modes(partials[1], &[x, y]) {
                assert_eq!(
                    second.iter().map(|&partial| value_at(partial, &[-4.0, 2.0])).collect::<Vec<_>>(),
                    [1.0, 2.0]
                );
            }
        }
    });
}

#[test]
fn a_sparse_gradient_lists_only_what_occurs() {
    in_graph(|| {
        let positions: Vec<Expr> = (0..200).map(position).collect();
        let expr = positions[150] * positions[3] + Expr::input(Kind::Rate, 0);
        assert_eq!(sparse_gradient(expr, Kind::Position), [(3, positions[150]), (150, positions[3])]);
    });
}
