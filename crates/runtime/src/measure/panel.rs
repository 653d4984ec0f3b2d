//! One column over one interval of time, and the search for its peaks.

use super::chebyshev::{COUNT, POINTS, Series};

/// An interval of time.
#[derive(Clone, Copy, Default)]
pub(super) struct Interval {
    pub(super) start: f64,
    pub(super) end: f64,
}

impl Interval {
    pub(super) fn width(self) -> f64 {
        self.end - self.start
    }

    /// The time at −1 ≤ x ≤ 1, exact at both ends.
    pub(super) fn time(self, x: f64) -> f64 {
        let half = 0.5 * self.width();
        if x < 0.0 { self.start + (1.0 + x) * half } else { self.end - (1.0 - x) * half }
    }

    pub(super) fn halves(self) -> [Self; 2] {
        let middle = self.time(0.0);
        [Self { end: middle, ..self }, Self { start: middle, ..self }]
    }

    /// By how much a time in it may be rounded.
    pub(super) fn rounding(self) -> f64 {
        f64::EPSILON * self.start.abs().max(self.end.abs())
    }
}

/// A column's samples over an interval, and the polynomial through them.
#[derive(Clone, Copy)]
pub(super) struct Panel {
    pub(super) values: [f64; COUNT],
    /// The least and the greatest of those that are finite.
    pub(super) range: [f64; 2],
    /// The largest in size, and above zero. The series is in this unit, so that no square overflows or vanishes.
    pub(super) size: f64,
    pub(super) series: Series,
    /// How far the column may be from the polynomial.
    pub(super) error: f64,
    /// How many samples have no finite value. They count as zero in the series.
    pub(super) missing: usize,
    /// The place and value of the earlier sample that the polynomial misses most.
    witness: Option<(f64, f64)>,
}

impl Panel {
    /// From all the samples if `STRIDE` is 1, and from every other one if it is 2.
    pub(super) fn new<const STRIDE: usize>(mut values: [f64; COUNT]) -> Self {
        let (mut range, mut missing) = ([f64::INFINITY, f64::NEG_INFINITY], 0);
        for &value in values.iter().step_by(STRIDE) {
            match value.is_finite() {
                true => range = [range[0].min(value), range[1].max(value)],
                false => missing += STRIDE,
            }
        }
        let size = (-range[0]).max(range[1]).max(f64::MIN_POSITIVE);
        let series = Series::through::<STRIDE>(&values.map(|value| if value.is_finite() { value / size } else { 0.0 }));
        let error = match missing {
            0 if STRIDE == 1 => size * series.error(),
            0 => size * series.tail(4),
            COUNT.. => 0.0,
            _ => size,
        };
        if STRIDE == 2 {
            for point in [1, 3, 5, 7] {
                values[point] = (size * series.at_point(point)).max(range[0]).min(range[1]);
            }
        }
        Self { values, range, size, series, error, missing, witness: None }
    }

    /// The first (`side` 0) or second half of this panel. Its samples may miss a pulse that this one's caught, so its
    /// error also covers those.
    pub(super) fn half(&self, side: usize, values: [f64; COUNT]) -> Self {
        /// The share of a miss that counts as error, so that noise misses by no more than its own size.
        const SHARE: f64 = 0.25;
        let (half, offset) = (Self::new::<1>(values), if side == 0 { 1.0 } else { -1.0 });
        let earlier = (1..4).map(|point| (POINTS[4 * side + point], self.values[4 * side + point])).chain(self.witness);
        let within =
            earlier.map(|(x, value)| (2.0 * x + offset, value)).filter(|(x, value)| x.abs() < 1.0 && value.is_finite());
        let misses = within.map(|(x, value)| ((half.size * half.series.at(x) - value).abs(), (x, value)));
        match misses.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((miss, witness)) => Self { error: half.error.max(SHARE * miss), witness: Some(witness), ..half },
            None => half,
        }
    }

    /// The greatest sample less the least.
    pub(super) fn variation(&self) -> f64 {
        (self.range[1] - self.range[0]).clamp(0.0, f64::MAX)
    }

    /// The share of the interval in which the column has a value, and the means over the whole interval of the column
    /// and of its square, in the unit `size`. Straight from the samples, so that they are unbiased however rough it is.
    pub(super) fn sampled_means(&self) -> [f64; 3] {
        [0, 1, 2].map(|power| {
            let part = |value: f64| if value.is_finite() { (value / self.size).powi(power) } else { 0.0 };
            Series::through::<1>(&self.values.map(part)).mean()
        })
    }

    /// The samples at which `sense` (±1) times the column stands no lower than at the neighbours, and above one of
    /// them: the bracket that the neighbours make, the sample's height, and its drop to the lower one.
    pub(super) fn summits(&self, sense: f64) -> impl Iterator<Item = ([f64; 2], f64, f64)> {
        (0..COUNT).filter_map(move |point| {
            let sides = [point.saturating_sub(1), (point + 1).min(COUNT - 1)];
            let (height, [left, right]) = (sense * self.values[point], sides.map(|side| sense * self.values[side]));
            let drop = height - left.min(right);
            (height >= left.max(right) && drop > 0.0 && drop.is_finite())
                .then(|| (sides.map(|side| POINTS[side]), height, drop))
        })
    }
}

/// Golden-section search for the place and value of a maximum, until the bracket is `shrink` times as wide.
pub(super) fn maximise(mut f: impl FnMut(f64) -> f64, [mut a, mut b]: [f64; 2], shrink: f64) -> (f64, f64) {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    let mut probe = |x: f64| (x, Some(f(x)).filter(|value| value.is_finite()).unwrap_or(f64::NEG_INFINITY));
    let (mut best, mut width) = (probe(a + GOLDEN * (b - a)), 1.0);
    // `best` stays at the golden section nearer to b, which may lie on either side of a.
    while width > shrink.max(f64::EPSILON) {
        let trial = probe(b + GOLDEN * (a - b));
        if trial.1 > best.1 {
            (b, best) = (best.0, trial);
        } else {
            (a, b) = (b, trial.0);
        }
        width *= GOLDEN;
    }
    best
}
