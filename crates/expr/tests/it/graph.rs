use dalembert_expr::{Derivative, Expr, Graph, Kind, Node, Substitution, TooLarge, gradient, inputs_of, subgraph};

use crate::{in_graph, parameter, position, value_at};

#[test]
fn equal_expressions_are_one_node() {
    in_graph(|| {
        let (x, y, m) = (position(0), position(1), parameter(2));
        assert_eq!(x * y, -y * -x);
        assert_eq!(x - y, -(y - x));
        assert_eq!((x + y) - x, y);
        assert_eq!(0.5 * m * (2.0 * x), m * x);
        assert_eq!(3.0 * x - x, x + x);
        assert_eq!(m * x.sin().square() + m * x.cos().square(), m);
        assert_eq!((-x).sin() * (-x).cos(), -(x.sin() * x.cos()));
        assert_eq!(Expr::from(90f64.to_radians()).cos(), Expr::ZERO);
        assert_eq!((y - x).node(), Node::Sub(y, x));
    });
}

#[test]
fn a_node_is_found_again_however_long_after_its_operands_it_was_made() {
    in_graph(|| {
        for delay in 0..100 {
            let (x, y) = (Expr::fresh(), Expr::fresh());
            (0..delay).for_each(|_| _ = Expr::fresh());
            let make = || [x + y, x * y, x - y, Expr::select(x, y, x), Expr::select(y, y, x), Expr::table(1, 0, y, x)];
            let count = Graph::node_count();
            assert_eq!(make(), make());
            assert_eq!(Graph::node_count(), count + 6);
        }
    });
}

#[test]
fn simplifying_keeps_the_value() {
    for seed in 0..300 {
        in_graph(|| {
            let mut random = fastrand::Rng::with_seed(seed);
            let point = [(); 4].map(|()| random.f64() * 4.0 - 2.0);
            let mut pool: Vec<(Expr, f64)> =
                [position(0), position(1), parameter(2), parameter(3)].into_iter().zip(point).collect();
            pool.extend([0.0, 1.0, 2.0, -0.3].map(|number| (Expr::from(number), number)));
            while pool.len() < 60 {
                let [(a, u), (b, v), (c, w)] = [(); 3].map(|()| pool[random.usize(..pool.len())]);
                let (expr, value) = match random.u8(..10) {
                    0 | 1 => (a + b, u + v),
                    2 | 3 => (a - b, u - v),
                    4 | 5 => (a * -b, u * -v),
                    6 if v.abs() > 0.1 => (a / b, u / v),
                    7 if u.abs() > 0.3 => (a.pow(-3.0) + b.pow(5.0), u.powi(-3) + v.powi(5)),
                    8 if u.abs() > 1e-6 => (Expr::select(a, b, c), if u >= 0.0 { v } else { w }),
                    _ => (a.sin() - b.cos(), u.sin() - v.cos()),
                };
                if value.abs() < 10.0 {
                    assert!((value_at(expr, &point) - value).abs() < 1e-10, "seed {seed}");
                    pool.push((expr, value));
                }
            }
        });
    }
}

#[test]
fn substitutes_all_at_once() {
    in_graph(|| {
        let (x, y) = (position(0), position(1));
        assert_eq!(Substitution::new([(x, y), (y, -x)]).of(x.sin() / y), -y.sin() / x);
        assert_eq!(Substitution::new([(x, Expr::ZERO)]).of(x * y + x.cos()), Expr::ONE);
    });
}

#[test]
fn knows_what_a_node_depends_on() {
    in_graph(|| {
        let expr = parameter(1) * position(70) + position(7);
        assert!(expr.depends_on(Kind::Position) && !expr.depends_on(Kind::Rate) && !expr.is_fixed());
        assert!(Expr::table(0, 0, parameter(1), parameter(1)).is_fixed());
        assert_eq!(inputs_of(&[expr], Kind::Position), [7, 70]);
    });
}

#[test]
fn a_deep_graph_needs_no_deep_stack() {
    in_graph(|| {
        let x = position(0);
        let deep = (0..100_000).fold(x, |inner, _| inner.sin());
        assert_eq!(subgraph(&[deep]).len(), 100_001);
        let slopes = [Derivative::with_respect_to(x).of(deep), gradient(deep, Kind::Position, 1)[0]];
        assert_eq!(slopes.map(|slope| value_at(slope, &[0.0])), [1.0, 1.0]);
    });
}

#[test]
fn reports_the_node_limit() {
    let result = Graph::with_limit(100).enter(|| (0..1000).fold(position(0), |inner, _| inner.sin() + inner));
    assert_eq!(result, Err(TooLarge::Nodes(100)));
}

#[test]
fn graphs_nest_and_can_be_entered_again() {
    let mut outer = Graph::new();
    let sum = outer.enter(|| {
        let x = position(0);
        in_graph(|| assert_eq!(Graph::node_count(), 3));
        x + 2.0
    });
    assert_eq!(outer.enter(|| value_at(sum.unwrap(), &[1.0])), Ok(3.0));
}
