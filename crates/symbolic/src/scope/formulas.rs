//! Tables whose points follow their formulas, and so are written out in the graph.
//!
//! The runtime knows only tables of numbers. So the argument is mapped to its *rank*, which is i at point i wherever
//! that lies, and a table with a corner at each whole number has the steps stop there.

use dalembert_expr::Expr;
use dalembert_model::Model;
use dalembert_system::{Beyond, Interpolation, Number, Table, slopes};

use super::nonsmooth::Nonsmooth;

/// What follows the model's own tables, if any of them is free: one of ranks for each, and then the fractional part.
pub(super) fn helpers(model: &Model) -> Vec<Table> {
    let tables = model.tables.entries();
    if !tables.iter().any(|table| table.is_free) {
        return Vec::new();
    }
    let zigzag = |count: usize, beyond| {
        Table::new((0..count).map(|i| [i as f64, (i % 2) as f64]).collect(), Interpolation::Linear, beyond)
    };
    let ranks = tables.iter().map(|table| match table.beyond {
        Beyond::Periodic => zigzag(3, Beyond::Periodic),
        _ => zigzag(table.formulas.len(), Beyond::Hold),
    });
    ranks.chain([zigzag(2, Beyond::Periodic)]).collect()
}

/// The value at `x` of the model's table `id`, whose points are these.
pub(super) fn look_up(mut nonsmooth: Nonsmooth, model: &Model, id: usize, points: &[[Expr; 2]], x: Expr) -> Expr {
    let (table, count, last) = (&model.tables.entries()[id], model.tables.len(), points.len() - 1);
    let mut cubics = cubics(points, table.interpolation, table.beyond);
    let mut freeze = |rank| nonsmooth.piece_of(count + id, rank);
    let (piece, x) = if table.beyond == Beyond::Periodic {
        let floor = |value: Expr| value - Expr::table(2 * count, 0, value, value);
        let (period, pieces) = (points[last][0] - points[0][0], last as f64);
        let cycle = floor((x - points[0][0]) / period);
        // The middle of a piece is safe from rounding.
        let middle = floor(freeze(pieces * cycle + rank(points, x - cycle * period))) + 0.5;
        let cycle = floor(middle / pieces);
        (middle - pieces * cycle, x - cycle * period)
    } else {
        let ([start, _, first_slope, ..], [origin, _, slope, square, cube]) = (cubics[0], cubics[last - 1]);
        let (width, on) = (points[last][0] - origin, if table.beyond == Beyond::Hold { 0.0 } else { 1.0 });
        let last_slope = slope + width * (2.0 * square + 3.0 * width * cube);
        cubics.push([points[last][0], points[last][1], on * last_slope, Expr::ZERO, Expr::ZERO]);
        let before = [start, points[0][1], on * first_slope, Expr::ZERO, Expr::ZERO];
        let piece = freeze(rank(points, x));
        cubics[0] = std::array::from_fn(|k| Expr::select(piece, cubics[0][k], before[k]));
        (piece, x)
    };
    let [origin, c0, c1, c2, c3] = choose(&cubics, |i| piece - i as f64);
    let d = x - origin;
    c0 + d * (c1 + d * (c2 + d * c3))
}

/// Straight between the points, and on beyond the ends.
fn rank(points: &[[Expr; 2]], x: Expr) -> Expr {
    let line = |(i, pair): (usize, &[[Expr; 2]])| [Expr::from(i as f64), pair[0][0], pair[1][0] - pair[0][0]];
    let [index, start, width] = choose(&Vec::from_iter(points.windows(2).enumerate().map(line)), |i| x - points[i][0]);
    index + (x - start) / width
}

/// The last of the rows that has been `reached`, by zero or more; or else the first.
fn choose<const N: usize>(rows: &[[Expr; N]], reached: impl Fn(usize) -> Expr) -> [Expr; N] {
    (1..rows.len()).fold(rows[0], |below, i| std::array::from_fn(|k| Expr::select(reached(i), rows[i][k], below[k])))
}

/// For each pair of neighbouring points, the first one's x and the coefficients about it, in rising powers.
fn cubics(points: &[[Expr; 2]], interpolation: Interpolation, beyond: Beyond) -> Vec<[Expr; 5]> {
    let widths = Vec::from_iter(points.windows(2).map(|pair| Symbol(pair[1][0] - pair[0][0])));
    let chords = points.windows(2).zip(&widths).map(|(pair, width)| Symbol((pair[1][1] - pair[0][1]) / width.0));
    let chords = Vec::from_iter(chords);
    let slopes = slopes(&widths, &chords, interpolation, beyond);
    let cubic = |i: usize| {
        let ([x, y], width, chord) = (points[i], widths[i].0, chords[i].0);
        let Some(slopes) = &slopes else { return [x, y, chord, Expr::ZERO, Expr::ZERO] };
        let (near, far) = (slopes[i].0 - chord, slopes[i + 1].0 - chord);
        [x, y, slopes[i].0, -(2.0 * near + far) / width, (near + far) / width.square()]
    };
    (0..widths.len()).map(cubic).collect()
}

/// An expression, as a number that slopes can be worked out in.
#[derive(Clone, Copy)]
struct Symbol(Expr);

impl From<f64> for Symbol {
    fn from(value: f64) -> Self {
        Self(Expr::from(value))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator for Symbol {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::ops::$operator::$method(self.0, other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Number for Symbol {
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    fn if_above(self, level: Self, then: Self, otherwise: Self) -> Self {
        Self(Expr::select(level.0 - self.0, otherwise.0, then.0))
    }
}
