//! A function of one variable, given by points.

mod slopes;
mod spline;

use serde::{Deserialize, Serialize};
pub use slopes::{Number, slopes};

/// How a [`Table`] joins its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    /// Cubics with Akima's slopes.
    #[default]
    Akima,
    /// Straight lines.
    Linear,
    /// Cubics with a continuous second derivative. The ends are not-a-knot, or periodic with [`Beyond::Periodic`].
    Spline,
}

/// What a [`Table`] is beyond its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Beyond {
    /// Straight, along the end slope.
    #[default]
    Linear,
    /// The end value.
    Hold,
    /// The stretch from the first point to the last, again and again.
    Periodic,
}

/// A piecewise cubic. It is stored as its points, and built again when it is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Data", into = "Data")]
pub struct Table {
    data: Data,
    /// The points at which the polynomial changes, ascending. A periodic table has only those inside one period.
    knots: Vec<f64>,
    /// One more than the knots.
    pieces: Vec<Cubic>,
    /// Where the first period starts, and its length.
    period: Option<(f64, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Data {
    points: Vec<[f64; 2]>,
    interpolation: Interpolation,
    beyond: Beyond,
}

impl Table {
    /// The function through these points, whose x must rise. With one point it is constant; with none, zero.
    pub fn new(points: Vec<[f64; 2]>, interpolation: Interpolation, beyond: Beyond) -> Self {
        Data { points, interpolation, beyond }.into()
    }

    /// The points that it was made from.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.data.points
    }

    /// The x of the first and last points; everything, if there are fewer than two.
    pub fn range(&self) -> (f64, f64) {
        match self.points() {
            [first, .., last] => (first[0], last[0]),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// Whether one polynomial holds everywhere, so that no step needs to stop for it.
    pub fn is_one_piece(&self) -> bool {
        self.knots.is_empty() && self.period.is_none()
    }

    /// The value at `x`.
    pub fn value(&self, x: f64) -> f64 {
        self.evaluate(0, x, x)
    }

    /// The derivative of this order, at `x`, of the polynomial that holds at `at`.
    #[inline]
    pub fn evaluate(&self, order: u8, x: f64, at: f64) -> f64 {
        let Some((start, length)) = self.period else {
            return self.pieces[self.knots.partition_point(|&knot| knot <= at)].derivative(order, x);
        };
        let shift = cycle(start, length, at) * length;
        self.pieces[self.knots.partition_point(|&knot| knot + shift <= at)].derivative(order, x - shift)
    }

    /// The points at which the polynomial changes, ascending. A periodic table has only those inside its first period.
    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    /// The origin of the polynomial that ends at a knot, or of the last, and its coefficients in rising powers.
    pub fn polynomial(&self, knot: usize) -> (f64, [f64; 4]) {
        (self.pieces[knot].origin, self.pieces[knot].coefficients)
    }

    /// Where the first period starts, and its length, if the table repeats.
    pub fn period(&self) -> Option<(f64, f64)> {
        self.period
    }

    /// The ends of the stretch on which the polynomial that holds at `at` does; the outer ones are infinite.
    pub fn piece(&self, at: f64) -> (f64, f64) {
        let (shift, first, last) = match self.period {
            None => (0.0, f64::NEG_INFINITY, f64::INFINITY),
            Some((start, length)) => {
                let cycle = cycle(start, length, at);
                (cycle * length, start + cycle * length, start + (cycle + 1.0) * length)
            }
        };
        let next = self.knots.partition_point(|&knot| knot + shift <= at);
        let start = next.checked_sub(1).map_or(first, |previous| self.knots[previous] + shift);
        (start, self.knots.get(next).map_or(last, |knot| knot + shift))
    }
}

/// Which period holds `at`, judged by the same rounded ends that [`Table::piece`] gives.
fn cycle(start: f64, length: f64, at: f64) -> f64 {
    let cycle = ((at - start) / length).floor();
    if at < start + cycle * length {
        cycle - 1.0
    } else if at >= start + (cycle + 1.0) * length {
        cycle + 1.0
    } else {
        cycle
    }
}

impl Default for Table {
    fn default() -> Self {
        Data::default().into()
    }
}

impl From<Table> for Data {
    fn from(table: Table) -> Self {
        table.data
    }
}

impl From<Data> for Table {
    fn from(data: Data) -> Self {
        let points = data.points.as_slice();
        let &[first, .., last] = points else {
            let constant = Cubic::line(points.first().copied().unwrap_or_default(), 0.0);
            return Self { data, knots: Vec::new(), pieces: vec![constant], period: None };
        };
        let mut pieces = inner_pieces(&data);
        let mut ends: Vec<f64> = points.iter().map(|point| point[0]).collect();
        if data.beyond != Beyond::Periodic {
            let slope = |piece: &Cubic, x| if data.beyond == Beyond::Hold { 0.0 } else { piece.derivative(1, x) };
            let before = Cubic::line(first, slope(&pieces[0], first[0]));
            let after = Cubic::line(last, slope(&pieces[pieces.len() - 1], last[0]));
            pieces = [&[before], pieces.as_slice(), &[after]].concat();
            ends = [&[f64::NEG_INFINITY], ends.as_slice(), &[f64::INFINITY]].concat();
        }
        let (knots, pieces) = merge(&ends, &pieces);
        let constant = matches!(pieces.as_slice(), [only] if only.coefficients[1..] == [0.0; 3]);
        let period = (data.beyond == Beyond::Periodic && !constant).then_some((first[0], last[0] - first[0]));
        Self { data, knots, pieces, period }
    }
}

/// One polynomial for each pair of neighbouring points.
fn inner_pieces(Data { points, interpolation, beyond }: &Data) -> Vec<Cubic> {
    let widths: Vec<f64> = points.windows(2).map(|pair| pair[1][0] - pair[0][0]).collect();
    let chords: Vec<f64> =
        points.windows(2).zip(&widths).map(|(pair, width)| (pair[1][1] - pair[0][1]) / width).collect();
    let slopes = slopes(&widths, &chords, *interpolation, *beyond);
    let piece = |(i, &chord): (usize, &f64)| {
        let slopes = slopes.as_ref().map_or([chord; 2], |slopes| [slopes[i], slopes[i + 1]]);
        Cubic::hermite([points[i], points[i + 1]], slopes, chord)
    };
    chords.iter().enumerate().map(piece).collect()
}

/// Joins neighbours that are the same polynomial, and gives the knots that are left.
/// It works outward from x = 0, so that small arguments keep their precision.
fn merge(ends: &[f64], pieces: &[Cubic]) -> (Vec<f64>, Vec<Cubic>) {
    let last = pieces.len() - 1;
    let middle = ends[1..=last].partition_point(|&knot| knot <= 0.0);
    let mut owners: Vec<usize> = (0..=last).collect();
    for (i, inner) in (middle + 1..=last).map(|i| (i, i - 1)).chain((0..middle).rev().map(|i| (i, i + 1))) {
        if pieces[owners[inner]].continues_as(&pieces[i], ends[i + 1] - ends[i]) {
            owners[i] = owners[inner];
        }
    }
    let knots = (1..=last).filter(|&i| owners[i] != owners[i - 1]).map(|i| ends[i]).collect();
    owners.dedup();
    (knots, owners.into_iter().map(|owner| pieces[owner]).collect())
}

/// A polynomial in powers of x − origin.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cubic {
    origin: f64,
    coefficients: [f64; 4],
}

impl Cubic {
    /// Differences below this share of a value are rounding.
    const ROUNDING: f64 = 1e-13;

    fn line([origin, value]: [f64; 2], slope: f64) -> Self {
        Self { origin, coefficients: [value, slope, 0.0, 0.0] }
    }

    /// The cubic with these ends and end slopes, about the end that is nearer to zero.
    fn hermite(ends: [[f64; 2]; 2], slopes: [f64; 2], chord: f64) -> Self {
        let (near, far) = if ends[0][0].abs() <= ends[1][0].abs() { (0, 1) } else { (1, 0) };
        let (lean_near, lean_far) = (slopes[near] - chord, slopes[far] - chord);
        if lean_near.abs() + lean_far.abs() <= Self::ROUNDING * chord.abs() {
            return Self::line(ends[near], chord);
        }
        let width = ends[far][0] - ends[near][0];
        let (square, cube) = (-(2.0 * lean_near + lean_far) / width, (lean_near + lean_far) / (width * width));
        Self { origin: ends[near][0], coefficients: [ends[near][1], slopes[near], square, cube] }
    }

    #[inline]
    fn derivative(&self, order: u8, x: f64) -> f64 {
        let [c0, c1, c2, c3] = self.coefficients;
        let d = x - self.origin;
        match order {
            0 => c0 + d * (c1 + d * (c2 + d * c3)),
            1 => c1 + d * (2.0 * c2 + d * 3.0 * c3),
            2 => 2.0 * c2 + d * 6.0 * c3,
            3 => 6.0 * c3,
            _ => 0.0,
        }
    }

    /// Whether this differs only by rounding from `other`, over a stretch of this width at `other`'s origin.
    fn continues_as(&self, other: &Self, width: f64) -> bool {
        let difference =
            |order: u8| (self.derivative(order, other.origin) - other.derivative(order, other.origin)).abs();
        let [value, slope, ..] = other.coefficients.map(f64::abs);
        let straight = |cubic: &Self| cubic.coefficients[2..] == [0.0; 2];
        if width.is_infinite() || straight(self) != straight(other) {
            let level = difference(0) <= Self::ROUNDING * value;
            return straight(self) && straight(other) && level && difference(1) <= Self::ROUNDING * slope;
        }
        let change = width * (difference(1) + width * (difference(2) / 2.0 + width * difference(3) / 6.0));
        let rise = width * (slope + width * other.coefficients[2].abs());
        change <= Self::ROUNDING * rise && difference(0) <= Self::ROUNDING * (value + rise)
    }
}

#[cfg(test)]
mod tests;
