//! Lines of any length, kept in bounded memory and still looking the same.

use std::array::from_fn;

use crate::geometry::distance_to_segment;

/// A line whose x never falls. Of each narrow column it keeps the first, the last, the lowest and the highest point.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    points: Vec<[f64; 2]>,
}

impl Trace {
    /// There are between half this many columns and this many.
    const COLUMNS: usize = 2500;
    const CAPACITY: usize = 6 * Self::COLUMNS;

    /// Adds a point.
    pub fn push(&mut self, x: f64, y: f64) {
        self.points.push([x, y]);
        if self.points.len() >= Self::CAPACITY {
            self.thin();
        }
    }

    /// The points that were kept.
    pub fn points(&self) -> Vec<[f64; 2]> {
        self.points.clone()
    }

    fn thin(&mut self) {
        let (start, end) = (self.points[0][0], self.points[self.points.len() - 1][0]);
        // Widths are powers of two, so that each new column is made of whole old ones.
        let width = ((end - start) / Self::COLUMNS as f64).max(f64::MIN_POSITIVE).log2().ceil().exp2();
        let column = |point: &[f64; 2]| ((point[0] - start) / width) as usize;
        let mut kept = Vec::with_capacity(Self::CAPACITY);
        for points in self.points.chunk_by(|a, b| column(a) == column(b)) {
            let by_height = |a: &usize, b: &usize| points[*a][1].total_cmp(&points[*b][1]);
            let (lowest, highest) = ((0..points.len()).min_by(by_height), (0..points.len()).max_by(by_height));
            let wanted = [Some(0), lowest, highest, Some(points.len() - 1)];
            kept.extend((0..points.len()).filter(|&index| wanted.contains(&Some(index))).map(|index| points[index]));
        }
        self.points = kept;
    }
}

/// A line that may go anywhere. Points that add nothing to its shape are dropped. If it is still too long, it keeps
/// evenly spaced stretches and those that reach farthest, and never joins what was not joined.
#[derive(Clone, Debug)]
pub struct Path<const N: usize> {
    stretches: Vec<Stretch<N>>,
    /// The newest points, not yet simplified.
    recent: Vec<[f64; N]>,
    /// Simplified points that do not yet fill a stretch.
    open: Vec<[f64; N]>,
    next_number: u64,
    /// One stretch in this many is kept.
    stride: u64,
    low: [f64; N],
    high: [f64; N],
    equal_scales: bool,
}

#[derive(Clone, Debug)]
struct Stretch<const N: usize> {
    number: u64,
    points: Vec<[f64; N]>,
}

impl<const N: usize> Path<N> {
    const BATCH: usize = 512;
    const STRETCH: usize = 128;
    const STRETCHES: usize = 256;
    /// How far the line may move, as a fraction of its extent.
    const TOLERANCE: f64 = 3e-4;

    /// An empty path, to be drawn with one scale for all axes or with one for each.
    pub fn new(equal_scales: bool) -> Self {
        let (low, high) = ([f64::INFINITY; N], [f64::NEG_INFINITY; N]);
        let (stretches, recent, open) = Default::default();
        Self { stretches, recent, open, next_number: 0, stride: 1, low, high, equal_scales }
    }

    /// Adds a point.
    pub fn push(&mut self, point: [f64; N]) {
        self.low = from_fn(|i| self.low[i].min(point[i]));
        self.high = from_fn(|i| self.high[i].max(point[i]));
        self.recent.push(point);
        if self.recent.len() == Self::BATCH {
            self.simplify();
        }
    }

    /// Whether no stretch has been left out.
    pub fn is_whole(&self) -> bool {
        self.stride == 1
    }

    /// The points that were kept, with one that is not a number wherever a stretch is left out.
    pub fn points(&self) -> Vec<[f64; N]> {
        let mut points = Vec::new();
        let mut expected = 0;
        let stretches = self.stretches.iter().map(|stretch| (stretch.number, &stretch.points));
        for (number, stretch) in stretches.chain([(self.next_number, &self.open)]) {
            points.extend((number != expected).then_some([f64::NAN; N]));
            points.extend(stretch);
            expected = number + 1;
        }
        points.extend(&self.recent);
        points
    }

    /// The method of Douglas and Peucker, which keeps corners.
    fn simplify(&mut self) {
        let extent: [f64; N] = from_fn(|i| (self.high[i] - self.low[i]).max(1e-12 * self.high[i].abs()).max(1e-290));
        let scale = if self.equal_scales { [extent.into_iter().fold(0.0, f64::max); N] } else { extent };
        let scaled: Vec<[f64; N]> = self.recent.iter().map(|point| from_fn(|i| point[i] / scale[i])).collect();
        let mut pending = vec![(0, Self::BATCH - 1)];
        while let Some((first, last)) = pending.pop() {
            let away = |index: usize| (distance_to_segment(scaled[index], scaled[first], scaled[last]), index);
            match (first + 1..last).map(away).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((distance, index)) if distance > Self::TOLERANCE => {
                    pending.extend([(index, last), (first, index)])
                }
                _ => self.open.push(self.recent[first]),
            }
        }
        self.recent.drain(..Self::BATCH - 1);
        if self.open.len() >= Self::STRETCH {
            self.close_stretch();
        }
    }

    fn close_stretch(&mut self) {
        self.open.push(self.recent[0]);
        self.stretches.push(Stretch { number: self.next_number, points: std::mem::take(&mut self.open) });
        self.next_number += 1;
        if self.stretches.len() < Self::STRETCHES {
            return;
        }
        let farthest = |axis: usize, sign: f64| {
            let reach = |stretch: &Stretch<N>| stretch.points.iter().map(|p| sign * p[axis]).fold(f64::MIN, f64::max);
            self.stretches.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).map(|stretch| stretch.number)
        };
        let outermost: Vec<u64> =
            (0..N).flat_map(|axis| [farthest(axis, 1.0), farthest(axis, -1.0)]).flatten().collect();
        self.stride = (2 * self.next_number / Self::STRETCHES as u64).next_power_of_two();
        self.stretches.retain(|stretch| stretch.number % self.stride == 0 || outermost.contains(&stretch.number));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_stays_small_and_keeps_its_spikes_and_ends() {
        let mut trace = Trace::default();
        let height = |i: u32| if i % 100_003 == 77 { 9.0 } else { f64::from(i).sin() };
        (0..1_000_000).for_each(|i| trace.push(f64::from(i), height(i)));
        let points = trace.points();
        assert!(points.len() < Trace::CAPACITY && points.is_sorted());
        assert_eq!(points.iter().filter(|point| point[1] == 9.0).count(), 10);
        assert_eq!((points[0][0], points[points.len() - 1][0]), (0.0, 999_999.0));
    }

    #[test]
    fn a_simple_path_stays_whole_and_keeps_its_corner() {
        let mut path = Path::new(true);
        (0..500_000).map(f64::from).for_each(|x| path.push([x, (x - 123_456.0).abs()]));
        let points = path.points();
        assert!(path.is_whole() && points.len() < 2000 && points.contains(&[123_456.0, 0.0]));
    }

    #[test]
    fn a_long_path_stays_small_keeps_its_extremes_and_gains_no_chords() {
        let mut path = Path::new(true);
        let radius = |i: u32| if i == 628_319 { 1.1 } else { 1.0 };
        (0..1_000_000).for_each(|i| path.push([(0.1 * f64::from(i)).cos() * radius(i), (0.1 * f64::from(i)).sin()]));
        let points = path.points();
        assert!(!path.is_whole() && points.len() < 256 * 513 + 1024);
        assert!(!points.windows(2).any(|pair| (pair[0][0] - pair[1][0]).hypot(pair[0][1] - pair[1][1]) > 0.25));
        let farthest = points.iter().map(|point| point[0].abs()).fold(0.0, f64::max);
        assert!(farthest > 1.09);
    }
}
