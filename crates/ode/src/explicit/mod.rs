//! The explicit pairs of Dormand and Prince: one of order 8 with dense output of order 7, and one of order 5 whose
//! dense output, of order 4, costs nothing.

mod eighth;
mod fifth;

use crate::{Attempt, Counted, Interval, Tolerance, all_finite, larger, time_within};
use eighth::{DENSE, ERROR_3, ERROR_5, NODES, STAGES};

/// Vectors are padded with zeros to whole blocks, so that sums over stages run in vector registers with no remainder.
const LANES: usize = 4;
type Block = [f64; LANES];

/// The stage that is the derivative at the step's end, in the pair of order 8 and in that of order 5.
const END: usize = 12;
const FIFTH_END: usize = 6;

/// The error estimate of the pair of order 5 is up to this many times the geometric mean of the other pair's two, as it
/// is on y′ = λy.
const FIFTH_ERROR: f64 = 3.5;

/// That pair is stable for a decaying mode up to a little beyond this hλ.
const FIFTH_STABILITY: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Explicit {
    size: usize,
    /// The derivative at each of the 16 stages, one after another.
    derivatives: Vec<Block>,
    start: Vec<Block>,
    state: Vec<Block>,
    weights: Vec<Block>,
    /// The seven coefficients of the dense output, for each block.
    dense: Vec<[Block; 7]>,
    decay: f64,
    /// Whether the last attempt was by the pair of order 5, and the error that that pair had or would have had in it.
    is_fifth: bool,
    fifth_error: f64,
}

impl Explicit {
    pub(crate) fn new(size: usize) -> Self {
        let blocks = size.div_ceil(LANES);
        let zeros = |count| vec![[0.0; LANES]; count];
        Self {
            size,
            derivatives: zeros(NODES.len() * blocks),
            start: zeros(blocks),
            state: zeros(blocks),
            weights: zeros(blocks),
            dense: vec![[[0.0; LANES]; 7]; blocks],
            decay: 0.0,
            is_fifth: false,
            fifth_error: f64::INFINITY,
        }
    }

    /// Takes in the state and the derivative at the start of an attempt.
    #[inline]
    pub(crate) fn begin(&mut self, y0: &[f64], f0: &[f64]) {
        self.start.as_flattened_mut()[..self.size].copy_from_slice(y0);
        self.slope(0).copy_from_slice(f0);
    }

    /// The time and the state of a stage after the first, whose earlier stages have their [slopes](Self::slope).
    pub(crate) fn point(&mut self, is_fifth: bool, stage: usize, span: (f64, f64)) -> (f64, &[f64]) {
        macro_rules! advance {
            ($is_fifth:literal: $($stage:literal)*) => { match stage {
                $($stage => self.advance::<$is_fifth, $stage>(span.1 - span.0),)*
                _ => unreachable!("there is no stage {stage}"),
            } };
        }
        if is_fifth {
            advance!(true: 1 2 3 4 5 6)
        } else {
            advance!(false: 1 2 3 4 5 6 7 8 9 10 11 12)
        }
        (time_within(span, stage_of(is_fifth, stage).0), &self.state.as_flattened()[..self.size])
    }

    /// The derivative at a stage.
    #[inline]
    pub(crate) fn slope(&mut self, stage: usize) -> &mut [f64] {
        &mut self.derivatives[stage * self.start.len()..].as_flattened_mut()[..self.size]
    }

    /// Room for a state and a derivative, between attempts.
    pub(crate) fn scratch(&mut self) -> (&mut [f64], &mut [f64]) {
        (&mut self.state.as_flattened_mut()[..self.size], &mut self.derivatives.as_flattened_mut()[..self.size])
    }

    /// Tries the step from `interval.t0` to `interval.t1`. If the error is at most 1, it has filled in `y1` and `f1`.
    /// With `is_foreseen`, every stage has its slope already.
    pub(crate) fn attempt(
        &mut self,
        problem: &mut Counted,
        interval: &mut Interval,
        tolerance: &Tolerance,
        [is_fifth, is_foreseen]: [bool; 2],
    ) -> Attempt {
        let size = self.size;
        (self.is_fifth, self.fifth_error, self.decay) = (is_fifth, f64::INFINITY, 0.0);
        macro_rules! stages {
            ($is_fifth:literal: $($stage:literal)*) => { $(self.stage::<$is_fifth, $stage>(problem, interval);)* };
        }
        if is_foreseen {
            problem.counts.evaluations += if is_fifth { FIFTH_END } else { END } as u64;
        } else if is_fifth {
            self.begin(&interval.y0, &interval.f0);
            stages!(true: 1 2 3 4 5 6);
        } else {
            self.begin(&interval.y0, &interval.f0);
            stages!(false: 1 2 3 4 5 6 7 8 9 10 11);
            self.advance::<false, END>(interval.length());
        }
        interval.y1.copy_from_slice(&self.state.as_flattened()[..size]);
        if !all_finite(&interval.y1) {
            return Attempt::NotFinite;
        }
        tolerance.error_weights(&interval.y0, &interval.y1, self.weights.as_flattened_mut());
        if is_fifth { self.judge_fifth(interval) } else { self.judge_eighth(problem, interval, is_foreseen) }
    }

    fn judge_fifth(&mut self, interval: &mut Interval) -> Attempt {
        let (blocks, mut errors) = (self.start.len(), [0.0; LANES]);
        interval.f1.copy_from_slice(&self.derivatives[FIFTH_END * blocks..].as_flattened()[..self.size]);
        for (block, weights) in self.weights.iter().enumerate() {
            let error = combine(fifth::ERROR, &self.derivatives, blocks, block);
            errors = std::array::from_fn(|lane| larger(errors[lane], (error[lane] * weights[lane]).abs()));
        }
        let error = interval.length() * errors.into_iter().fold(0.0, larger);
        if !(error.is_finite() && all_finite(&interval.f1)) {
            return Attempt::NotFinite;
        }
        (self.fifth_error, self.decay) = (error, self.estimate_decay::<true, FIFTH_END>(interval));
        Attempt::Error(error)
    }

    fn judge_eighth(&mut self, problem: &mut Counted, interval: &mut Interval, is_foreseen: bool) -> Attempt {
        let (mut error, asymptotic) = self.error(interval.length());
        if error <= 1.0 {
            match is_foreseen {
                true => interval.f1.copy_from_slice(self.slope(END)),
                false => problem.derivative(interval.t1, &interval.y1, &mut interval.f1),
            }
            if !all_finite(&interval.f1) {
                return Attempt::NotFinite;
            }
            self.decay = if asymptotic { 0.0 } else { self.estimate_decay::<false, END>(interval) };
            // In a mode that decays at the rate λ, the dense output errs by 70 times the estimate at hλ = 5, and more
            // beyond.
            let excess = larger(self.decay / 3.2, 1.0).min(30.0);
            error *= excess.powi(8).min(6.0 * excess.powi(3));
        }
        if error.is_finite() { Attempt::Error(error) } else { Attempt::NotFinite }
    }

    /// The stage is a constant so that its sum unrolls and its zeros vanish.
    #[inline]
    fn advance<const IS_FIFTH: bool, const STAGE: usize>(&mut self, step: f64) {
        let blocks = self.start.len();
        for (block, (state, start)) in self.state.iter_mut().zip(&self.start).enumerate() {
            let slope = combine(const { stage_of(IS_FIFTH, STAGE).1 }, &self.derivatives, blocks, block);
            *state = std::array::from_fn(|lane| start[lane] + step * slope[lane]);
        }
    }

    #[inline]
    fn stage<const IS_FIFTH: bool, const STAGE: usize>(&mut self, problem: &mut Counted, interval: &Interval) {
        self.advance::<IS_FIFTH, STAGE>(interval.length());
        let slope = &mut self.derivatives[STAGE * self.start.len()..].as_flattened_mut()[..self.size];
        let t = interval.time_at(const { stage_of(IS_FIFTH, STAGE).0 });
        problem.derivative(t, &self.state.as_flattened()[..self.size], slope);
    }

    /// The estimates of orders 5 and 3, combined into one that shrinks as the eighth power of the step; and
    /// whether the first is far the smaller, as it is when the step is short for every mode.
    fn error(&mut self, step: f64) -> (f64, bool) {
        let blocks = self.start.len();
        let (mut fifth, mut third) = ([0.0; LANES], [0.0; LANES]);
        for (block, weights) in self.weights.iter().enumerate() {
            let error_5 = combine(ERROR_5, &self.derivatives, blocks, block);
            let error_3 = combine(ERROR_3, &self.derivatives, blocks, block);
            for lane in 0..LANES {
                fifth[lane] = larger(fifth[lane], (error_5[lane] * weights[lane]).abs());
                third[lane] = larger(third[lane], (error_3[lane] * weights[lane]).abs());
            }
        }
        let [fifth, third] = [fifth, third].map(|lanes| lanes.into_iter().fold(0.0, larger));
        self.fifth_error = FIFTH_ERROR * (step * fifth).sqrt() * (step * third).sqrt();
        let error = if fifth == 0.0 { 0.0 } else { step * fifth / (1.0 + 0.01 * (third / fifth).powi(2)).sqrt() };
        (error, fifth <= 0.05 * third)
    }

    /// The last stage and the step's end lie at the same time, so their differences reveal hλ.
    fn estimate_decay<const IS_FIFTH: bool, const LAST: usize>(&self, interval: &Interval) -> f64 {
        let blocks = self.start.len();
        let (mut along, mut square) = (0.0, 0.0);
        for (block, (weights, f1)) in self.weights.iter().zip(interval.f1.chunks(LANES)).enumerate() {
            let to_end = combine(const { stage_of(IS_FIFTH, LAST).1 }, &self.derivatives, blocks, block);
            let to_stage = combine(const { stage_of(IS_FIFTH, LAST - 1).1 }, &self.derivatives, blocks, block);
            for (lane, f1) in f1.iter().enumerate() {
                let apart = (to_end[lane] - to_stage[lane]) * weights[lane];
                along += apart * (f1 - self.derivatives[(LAST - 1) * blocks + block][lane]) * weights[lane];
                square += apart * apart;
            }
        }
        larger(-along / square, 0.0)
    }

    /// For the last accepted step, hλ of the decaying mode that held it down; 0 if none did.
    pub(crate) fn decay(&self) -> f64 {
        self.decay
    }

    pub(crate) fn is_fifth(&self) -> bool {
        self.is_fifth
    }

    /// How many times as long as the last attempt a step of order 5 could be, and just be accurate and stable.
    pub(crate) fn fifth_factor(&self) -> f64 {
        self.fifth_error.powf(-0.2).min(FIFTH_STABILITY / self.decay)
    }

    /// Takes the three further stages that the dense output of order 7 needs. False if they have no value.
    pub(crate) fn prepare_dense(&mut self, problem: &mut Counted, interval: &Interval) -> bool {
        let (blocks, step) = (self.start.len(), interval.length());
        if !self.is_fifth {
            self.derivatives[END * blocks..].as_flattened_mut()[..self.size].copy_from_slice(&interval.f1);
            self.stage::<false, 13>(problem, interval);
            self.stage::<false, 14>(problem, interval);
            self.stage::<false, 15>(problem, interval);
        }
        for (block, dense) in self.dense.iter_mut().enumerate() {
            macro_rules! sum {
                ($weights:expr) => {
                    combine($weights, &self.derivatives, blocks, block)
                };
            }
            let (end, mean, high) = if self.is_fifth {
                let none = [0.0; LANES];
                (FIFTH_END, sum!(fifth::STAGES[FIFTH_END]), [sum!(fifth::DENSE), none, none, none])
            } else {
                (END, sum!(STAGES[END]), [sum!(DENSE[0]), sum!(DENSE[1]), sum!(DENSE[2]), sum!(DENSE[3])])
            };
            let (first, last) = (self.derivatives[block], self.derivatives[end * blocks + block]);
            *dense = [
                mean,
                std::array::from_fn(|lane| first[lane] - mean[lane]),
                std::array::from_fn(|lane| 2.0 * mean[lane] - first[lane] - last[lane]),
                high[0],
                high[1],
                high[2],
                high[3],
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
    pub(crate) fn defect(&mut self, problem: &mut Counted, interval: &Interval, t: f64) -> f64 {
        let (size, step) = (self.size, interval.length());
        let x = (t - interval.t0) / step;
        let mut state = std::mem::take(&mut self.state);
        self.interpolate(x, state.as_flattened_mut());
        self.state = state;
        // The second stage has served its turn.
        let slope = &mut self.derivatives[self.start.len()..].as_flattened_mut()[..size];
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

/// A stage's time, and the weights of the earlier ones in its state.
const fn stage_of(is_fifth: bool, stage: usize) -> (f64, &'static [f64]) {
    if is_fifth { (fifth::NODES[stage], fifth::STAGES[stage]) } else { (NODES[stage], STAGES[stage]) }
}

/// One block of Σ weightⱼ·slopeⱼ. The newest slope comes last, so the rest of the sum need not wait for it.
#[inline(always)]
fn combine(weights: &[f64], derivatives: &[Block], blocks: usize, block: usize) -> Block {
    let mut sum = derivatives[block].map(|slope| weights[0] * slope);
    macro_rules! terms {
        ($($stage:literal)*) => { $(
            if $stage < weights.len() && weights[$stage] != 0.0 {
                let slope = &derivatives[$stage * blocks + block];
                sum = std::array::from_fn(|lane| sum[lane] + weights[$stage] * slope[lane]);
            }
        )* };
    }
    terms!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    sum
}
