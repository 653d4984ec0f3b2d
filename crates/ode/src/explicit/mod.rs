//! The explicit pair of Dormand and Prince, of order 8, with dense output of order 7.

mod tableau;

use crate::{Attempt, Counted, Span, Tolerance, all_finite, larger};
use tableau::{DENSE, ERROR_3, ERROR_5, NODES, STAGES};

/// Vectors are padded with zeros to whole blocks, so that sums over stages run in vector registers with no remainder.
const LANES: usize = 4;
type Block = [f64; LANES];

/// The stage that is the derivative at the step's end.
const END: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct Explicit {
    size: usize,
    /// The derivative at each of the 16 stages, one after another.
    slopes: Vec<Block>,
    start: Vec<Block>,
    state: Vec<Block>,
    weights: Vec<Block>,
    /// The seven coefficients of the dense output, for each block.
    dense: Vec<[Block; 7]>,
}

impl Explicit {
    pub(crate) fn new(size: usize) -> Self {
        let blocks = size.div_ceil(LANES);
        let zeros = |count| vec![[0.0; LANES]; count];
        Self {
            size,
            slopes: zeros(NODES.len() * blocks),
            start: zeros(blocks),
            state: zeros(blocks),
            weights: zeros(blocks),
            dense: vec![[[0.0; LANES]; 7]; blocks],
        }
    }

    /// Tries the step from `span.t0` to `span.t1`. If the error is at most 1, it has filled in `y1` and `f1`.
    pub(crate) fn attempt(&mut self, problem: &mut Counted, span: &mut Span, tolerance: &Tolerance) -> Attempt {
        let size = self.size;
        self.start.as_flattened_mut()[..size].copy_from_slice(&span.y0);
        self.slopes.as_flattened_mut()[..size].copy_from_slice(&span.f0);
        macro_rules! stages {
            ($($stage:literal)*) => { $(self.stage::<$stage>(problem, span);)* };
        }
        stages!(1 2 3 4 5 6 7 8 9 10 11);
        self.advance::<END>(span.length());
        span.y1.copy_from_slice(&self.state.as_flattened()[..size]);
        if !all_finite(&span.y1) {
            return Attempt::NotFinite;
        }
        tolerance.weigh(&span.y0, &span.y1, self.weights.as_flattened_mut());
        let (mut error, asymptotic) = self.error(span.length());
        if error <= 1.0 {
            problem.derivative(span.t1, &span.y1, &mut span.f1);
            if !all_finite(&span.f1) {
                return Attempt::NotFinite;
            }
            if !asymptotic {
                error *= self.dense_penalty(span);
            }
        }
        if error.is_finite() { Attempt::Error(error) } else { Attempt::NotFinite }
    }

    /// The stage is a constant so that its sum unrolls and its zeros vanish.
    #[inline]
    fn advance<const STAGE: usize>(&mut self, step: f64) {
        let blocks = self.start.len();
        for (block, (state, start)) in self.state.iter_mut().zip(&self.start).enumerate() {
            let slope = combine(const { STAGES[STAGE] }, &self.slopes, blocks, block);
            *state = std::array::from_fn(|lane| start[lane] + step * slope[lane]);
        }
    }

    #[inline]
    fn stage<const STAGE: usize>(&mut self, problem: &mut Counted, span: &Span) {
        self.advance::<STAGE>(span.length());
        let slope = &mut self.slopes[STAGE * self.start.len()..].as_flattened_mut()[..self.size];
        problem.derivative(span.time_at(NODES[STAGE]), &self.state.as_flattened()[..self.size], slope);
    }

    /// The estimates of orders 5 and 3, combined into one that shrinks as the eighth power of the step; and
    /// whether the first is far the smaller, as it is when the step is short for every mode.
    fn error(&self, step: f64) -> (f64, bool) {
        let blocks = self.start.len();
        let (mut fifth, mut third) = ([0.0; LANES], [0.0; LANES]);
        for (block, weights) in self.weights.iter().enumerate() {
            let error_5 = combine(ERROR_5, &self.slopes, blocks, block);
            let error_3 = combine(ERROR_3, &self.slopes, blocks, block);
            for lane in 0..LANES {
                fifth[lane] = larger(fifth[lane], (error_5[lane] * weights[lane]).abs());
                third[lane] = larger(third[lane], (error_3[lane] * weights[lane]).abs());
            }
        }
        let [fifth, third] = [fifth, third].map(|lanes| lanes.into_iter().fold(0.0, larger));
        let error = if fifth == 0.0 { 0.0 } else { step * fifth / (1.0 + 0.01 * (third / fifth).powi(2)).sqrt() };
        (error, fifth <= 0.05 * third)
    }

    /// In a mode that decays at the rate λ, the dense output errs by 70 times the estimate at hλ = 5, and more beyond.
    /// The last stage and the step's end lie at the same time, so their differences reveal λ.
    fn dense_penalty(&self, span: &Span) -> f64 {
        let blocks = self.start.len();
        let (mut along, mut square) = (0.0, 0.0);
        for (block, (weights, f1)) in self.weights.iter().zip(span.f1.chunks(LANES)).enumerate() {
            let to_end = combine(STAGES[END], &self.slopes, blocks, block);
            let to_stage = combine(STAGES[END - 1], &self.slopes, blocks, block);
            for (lane, f1) in f1.iter().enumerate() {
                let apart = (to_end[lane] - to_stage[lane]) * weights[lane];
                along += apart * (f1 - self.slopes[(END - 1) * blocks + block][lane]) * weights[lane];
                square += apart * apart;
            }
        }
        let excess = larger(-along / square / 3.2, 1.0).min(30.0);
        excess.powi(8).min(6.0 * excess.powi(3))
    }

    /// Takes the three further stages of the dense output. False if they have no value.
    pub(crate) fn prepare_dense(&mut self, problem: &mut Counted, span: &Span) -> bool {
        let (blocks, step) = (self.start.len(), span.length());
        self.slopes[END * blocks..].as_flattened_mut()[..self.size].copy_from_slice(&span.f1);
        self.stage::<13>(problem, span);
        self.stage::<14>(problem, span);
        self.stage::<15>(problem, span);
        for (block, dense) in self.dense.iter_mut().enumerate() {
            let mean = combine(STAGES[END], &self.slopes, blocks, block);
            let (first, last) = (self.slopes[block], self.slopes[END * blocks + block]);
            *dense = [
                mean,
                std::array::from_fn(|lane| first[lane] - mean[lane]),
                std::array::from_fn(|lane| 2.0 * mean[lane] - first[lane] - last[lane]),
                combine(DENSE[0], &self.slopes, blocks, block),
                combine(DENSE[1], &self.slopes, blocks, block),
                combine(DENSE[2], &self.slopes, blocks, block),
                combine(DENSE[3], &self.slopes, blocks, block),
            ];
            dense.as_flattened_mut().iter_mut().for_each(|coefficient| *coefficient *= step);
        }
        all_finite(self.dense.as_flattened().as_flattened())
    }

    pub(crate) fn interpolate(&self, fraction: f64, y: &mut [f64]) {
        let (x, rest) = (fraction, 1.0 - fraction);
        let value = |block: usize| -> Block {
            let (start, c) = (&self.start[block], &self.dense[block]);
            std::array::from_fn(|i| {
                let high = c[3][i] + x * (c[4][i] + rest * (c[5][i] + x * c[6][i]));
                start[i] + x * (c[0][i] + rest * (c[1][i] + x * (c[2][i] + rest * high)))
            })
        };
        let (whole, remainder) = y[..self.size].as_chunks_mut::<LANES>();
        for (block, y) in whole.iter_mut().enumerate() {
            *y = value(block);
        }
        if !remainder.is_empty() {
            remainder.iter_mut().zip(value(whole.len())).for_each(|(y, value)| *y = value);
        }
    }

    /// By how much the dense output misses the equations at `t`, over a whole step, in units of the tolerance.
    pub(crate) fn defect(&mut self, problem: &mut Counted, span: &Span, t: f64) -> f64 {
        let (size, step) = (self.size, span.length());
        let x = (t - span.t0) / step;
        let mut state = std::mem::take(&mut self.state);
        self.interpolate(x, state.as_flattened_mut());
        self.state = state;
        // The second stage has served its turn.
        let slope = &mut self.slopes[self.start.len()..].as_flattened_mut()[..size];
        problem.derivative(t, &self.state.as_flattened()[..size], slope);
        let miss = |(index, slope): (usize, &f64)| {
            let terms = self.dense[index / LANES].iter().map(|term| term[index % LANES]).enumerate().rev();
            let (_, rise) = terms.fold((0.0, 0.0), |(value, rise), (order, term)| match order % 2 {
                0 => (x * (term + value), term + value + x * rise),
                _ => ((1.0 - x) * (term + value), (1.0 - x) * rise - term - value),
            });
            ((step * slope - rise) * self.weights.as_flattened()[index]).abs()
        };
        slope.iter().enumerate().map(miss).fold(0.0, |most, miss| larger(miss, most))
    }
}

/// One block of Σ weightⱼ·slopeⱼ. The newest slope comes last, so the rest of the sum need not wait for it.
#[inline(always)]
fn combine(weights: &[f64], slopes: &[Block], blocks: usize, block: usize) -> Block {
    let mut sum = slopes[block].map(|slope| weights[0] * slope);
    macro_rules! terms {
        ($($stage:literal)*) => { $(
            if $stage < weights.len() && weights[$stage] != 0.0 {
                let slope = &slopes[$stage * blocks + block];
                sum = std::array::from_fn(|lane| sum[lane] + weights[$stage] * slope[lane]);
            }
        )* };
    }
    terms!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    sum
}
