use super::*;

fn akima(points: &[[f64; 2]]) -> Table {
    Table::new(points.to_vec(), Interpolation::Akima, Beyond::Linear)
}

#[test]
fn akima_agrees_with_scipy() {
    // Uneven, flat, kinked, three points, two points. Values: SciPy's Akima1DInterpolator.
    let cases: [(&[[f64; 2]], [f64; 6]); 5] = [
        (
            &[[-3.0, 2.0], [-1.2, -1.0], [-1.0, 0.5], [0.4, 0.7], [2.0, 5.0], [2.1, 4.0], [7.0, -2.0]],
            [
                -1.2108134391195557,
                -0.20807088073851493,
                2.715816179991627,
                1.74017053969694,
                -4.189878476115498,
                -2.8545983819222065,
            ],
        ),
        (
            &[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 1.0], [4.0, 1.0], [5.5, 1.0], [6.0, 3.0]],
            [0.0, 0.0, 0.44012799999999985, 1.0, 1.0, 1.9666560000000017],
        ),
        (
            &[[-0.3, 0.9], [-0.2, 0.6], [-0.1, 0.3], [0.0, 0.0], [0.1, 0.07], [0.2, 0.14], [0.3, 0.21]],
            [0.774, 0.5579999999999999, 0.14086116000000007, -0.0020793599999999763, 0.1176, 0.1974],
        ),
        (
            &[[0.0, 1.0], [1.0, 3.0], [4.0, 2.0]],
            [1.7952000000000001, 2.7328, 3.3740444444444444, 3.435377777777777, 3.0188444444444444, 2.1744000000000008],
        ),
        (
            &[[1.0, 2.0], [3.0, -1.0]],
            [
                1.7899999999999998,
                1.4300000000000002,
                0.7700000000000002,
                0.31999999999999984,
                -0.33999999999999986,
                -0.9100000000000001,
            ],
        ),
    ];
    for (points, values) in cases {
        let table = akima(points);
        let (first, last) = table.range();
        for (share, value) in [0.07, 0.19, 0.41, 0.56, 0.78, 0.97].into_iter().zip(values) {
            assert!((table.value(first + (last - first) * share) - value).abs() < 1e-12, "{points:?} at {share}");
        }
    }
}

#[test]
fn a_huge_value_far_away_changes_nothing_nearby() {
    let mut points: Vec<[f64; 2]> = (0..12).map(f64::from).map(|x| [x, (x * x).sin()]).collect();
    let before = akima(&points);
    points[11][1] = 1e15;
    let after = akima(&points);
    for x in (0..80).map(|i| f64::from(i) / 10.0) {
        assert_eq!(before.value(x), after.value(x));
    }
}

#[test]
fn beyond_the_ends() {
    let table = |beyond| Table::new(vec![[1.0, 2.0], [2.0, 5.0], [4.0, 2.0]], Interpolation::Linear, beyond);
    assert_eq!([0.0, 6.0].map(|x| table(Beyond::Linear).value(x)), [-1.0, -1.0]);
    assert_eq!([0.0, 6.0].map(|x| table(Beyond::Hold).value(x)), [2.0, 2.0]);
    assert_eq!([0.0, 7.5].map(|x| table(Beyond::Periodic).value(x)), [3.5, 3.5]);
    assert_eq!(table(Beyond::Periodic).piece(-0.5), (-1.0, 1.0));
}

#[test]
fn periodic_pieces_tile_the_line_exactly() {
    let table = Table::new(vec![[0.1, 0.0], [0.33, 1.0], [0.7, 0.0]], Interpolation::Linear, Beyond::Periodic);
    let mut at = table.piece(-300.0).1;
    for _ in 0..2000 {
        let (start, end) = table.piece(at);
        assert!(start == at && end > at + 0.2 && table.piece(at.next_down()).1 == at);
        at = end;
    }
}

#[test]
fn straight_and_flat_stretches_are_one_piece() {
    let line: Vec<[f64; 2]> = (-5..=5).map(f64::from).map(|i| [i * 2.0 * 1e-3, i * 9000.0]).collect();
    assert!(akima(&line).is_one_piece());
    assert_eq!(akima(&line).value(0.0), 0.0);
    let road: Vec<[f64; 2]> = (0..1000).map(|i| [f64::from(i), if i == 500 { 1e-9 } else { 0.0 }]).collect();
    assert_eq!(akima(&road).knots, [499.0, 500.0, 501.0]);
}

#[test]
fn it_is_stored_as_its_points() {
    let table = Table::new(vec![[0.0, 1.0], [1.0, 3.0], [4.0, 1.0]], Interpolation::Akima, Beyond::Periodic);
    assert_eq!(serde_json::from_str::<Table>(&serde_json::to_string(&table).unwrap()).unwrap(), table);
}

#[test]
fn a_spline_through_a_polynomial_is_that_polynomial() {
    let xs = [-3.0, -1.2, -1.0, 0.4, 2.0, 2.1, 7.0];
    for count in 2..=xs.len() {
        let polynomial = |x: f64| [0.5, -2.0, 0.7, 0.3].iter().take(count).rev().fold(0.0, |sum, next| sum * x + next);
        let points = xs[..count].iter().map(|&x| [x, polynomial(x)]).collect();
        let table = Table::new(points, Interpolation::Spline, Beyond::Linear);
        for x in (0..=50).map(|i| xs[0] + (xs[count - 1] - xs[0]) * f64::from(i) / 50.0) {
            assert!((table.value(x) - polynomial(x)).abs() < 1e-11, "{count} points, at {x}");
        }
    }
}

#[test]
fn a_periodic_spline_has_a_continuous_curvature_across_its_ends() {
    let all = [[0.0, 1.0], [0.3, -2.0], [1.0, 0.5], [1.2, 4.0], [3.0, 0.0]];
    for count in 1..=all.len() {
        let points = [&all[..count], &[[3.5, 1.0]]].concat();
        let table = Table::new(points.clone(), Interpolation::Spline, Beyond::Periodic);
        for [x, y] in points {
            assert!((table.value(x) - y).abs() < 1e-12);
            for order in 0..3 {
                let [left, right] = [-0.01, 0.01].map(|side| table.evaluate(order, x, x + side));
                assert!((left - right).abs() < 1e-10, "{count} pieces, derivative {order} at {x}");
            }
        }
    }
}
