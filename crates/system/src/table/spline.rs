//! The slopes at the points that give a piecewise cubic a continuous second derivative.
//!
//! Each function takes the width and the chord's slope of two or more pieces.

use super::Number;

/// One equation in the slopes before, at and after a point.
#[derive(Clone, Copy)]
struct Row<N> {
    before: N,
    at: N,
    after: N,
    value: N,
}

/// That two pieces have the same second derivative where they meet.
fn smooth<N: Number>(widths: &[N], chords: &[N], [left, right]: [usize; 2]) -> Row<N> {
    let (before, after) = (widths[right], widths[left]);
    Row {
        before,
        at: N::from(2.0) * (before + after),
        after,
        value: N::from(3.0) * (before * chords[left] + after * chords[right]),
    }
}

fn inner_rows<N: Number>(widths: &[N], chords: &[N]) -> Vec<Row<N>> {
    (1..widths.len()).map(|point| smooth(widths, chords, [point - 1, point])).collect()
}

/// The first two pieces are one cubic, and so are the last two. Three points give a parabola.
pub(super) fn not_a_knot_slopes<N: Number>(widths: &[N], chords: &[N]) -> Vec<N> {
    let end = |outer: usize, inner: usize| {
        let both = widths[outer] + widths[inner];
        let (at, beside, value) = if widths.len() == 2 {
            (N::from(1.0), N::from(1.0), N::from(2.0) * chords[outer])
        } else {
            let share = widths[outer] / both;
            (
                widths[inner],
                both,
                (N::from(2.0) + share) * widths[inner] * chords[outer] + share * widths[outer] * chords[inner],
            )
        };
        Row { before: beside, at, after: beside, value }
    };
    let last = widths.len() - 1;
    solve([vec![end(0, 1)], inner_rows(widths, chords), vec![end(last, last - 1)]].concat())
}

/// The last piece joins the first as smoothly as any other.
pub(super) fn periodic_slopes<N: Number>(widths: &[N], chords: &[N]) -> Vec<N> {
    // The inner slopes are linear in the one at the ends, which the equation of the join then gives.
    let inner = inner_rows(widths, chords);
    let (last, mut pulled) =
        (inner.len() - 1, Vec::from_iter(inner.iter().map(|&row| Row { value: N::from(0.0), ..row })));
    pulled[0].value = pulled[0].value - inner[0].before;
    pulled[last].value = pulled[last].value - inner[last].after;
    let (level, gain, join) = (solve(inner), solve(pulled), smooth(widths, chords, [last + 1, 0]));
    let beside = |slopes: &[N]| join.before * slopes[last] + join.after * slopes[0];
    let end = (join.value - beside(&level)) / (join.at + beside(&gain));
    [end].into_iter().chain(level.iter().zip(gain).map(|(&level, gain)| level + gain * end)).chain([end]).collect()
}

/// Thomas's algorithm. The first row's `before` and the last's `after` are not read.
fn solve<N: Number>(mut rows: Vec<Row<N>>) -> Vec<N> {
    for i in 1..rows.len() {
        let above = rows[i - 1];
        let factor = rows[i].before / above.at;
        rows[i].at = rows[i].at - factor * above.after;
        rows[i].value = rows[i].value - factor * above.value;
    }
    let (mut slopes, mut next) = (vec![N::from(0.0); rows.len()], N::from(0.0));
    for (slope, row) in slopes.iter_mut().zip(rows).rev() {
        next = (row.value - row.after * next) / row.at;
        *slope = next;
    }
    slopes
}
