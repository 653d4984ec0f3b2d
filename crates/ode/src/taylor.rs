//! Taylor's method, for problems that can take its steps. The series is the dense output too, and its last terms say
//! how long the step may be, so that none is wasted.

use crate::{Counted, Interval, Tolerance, larger};

/// The dense output works on blocks of this many components, in vector registers.
const LANES: usize = 4;
type Block = [f64; LANES];

const ORDERS: [usize; 5] = [8, 12, 16, 20, 24];

/// The last two terms are held to this share of the tolerance, which leaves less error than the pair of order 8 does.
const LAST_TERMS: f64 = 0.1;

/// The terms of these orders, times these factors, are about the error estimates of the two explicit pairs.
const LIKE_FIFTH: (usize, f64) = (5, 0.3);
const LIKE_EIGHTH: (usize, f64) = (8, 0.2);

/// The operations that a caller spends on a step of any method, and on an evaluation besides its arithmetic.
const OVERHEADS: (f64, f64) = (400.0, 60.0);

/// A longer series takes more time to compile than a short run takes in all.
const MOST_OPERATIONS: f64 = 8000.0;

/// The order at which Taylor's method costs least at this tolerance, unless the pair of order 8 costs less. The counts
/// are those of one `evaluation`, of the `terms` of each order, and of the `products` of two series among those.
pub fn cheapest_order(size: usize, tolerance: f64, [evaluation, terms, products]: [f64; 3]) -> Option<usize> {
    // A step is a share of the radius of convergence, which is the root of the tolerance.
    let digits = -tolerance.ln();
    let cost = |work: f64, order: f64, share: f64| (OVERHEADS.0 + work) * ((digits - share.ln()) / order).exp();
    let eighth = cost(13.0 * (OVERHEADS.1 + evaluation + 6.0 * size as f64), 8.0, LIKE_EIGHTH.1.recip());
    let costs = ORDERS.into_iter().filter_map(|order| {
        let p = order as f64;
        let operations = products * p * p / 2.0 + (terms + 3.0 * size as f64) * p;
        // They wait for one another far less than those of an evaluation do.
        (operations <= MOST_OPERATIONS).then(|| (order, cost(operations / 2.0, p - 1.0, LAST_TERMS)))
    });
    costs.filter(|&(_, cost)| cost < eighth).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(order, _)| order)
}

/// Whether the equations bear out a step of this order from `start` to `end`, given the square of its defect.
#[inline]
pub(crate) fn is_sound(order: usize, [start, end]: [f64; 2], defect: f64) -> bool {
    // The first term that is left out is about `order` times as steep at the end as it is on average.
    defect <= (order as f64 / LAST_TERMS).powi(2) && end - start > 1e3 * f64::EPSILON * start.abs()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Taylor {
    order: usize,
    unit: f64,
    /// What [`Problem::taylor_step`](crate::Problem::taylor_step) is given, and what it writes.
    control: Vec<f64>,
    outputs: Vec<f64>,
    /// For each block of components, the coefficients that matter within the step, two orders at a time; and how many
    /// such pairs each block has.
    dense: Vec<[Block; 2]>,
    lengths: Vec<usize>,
}

impl Taylor {
    /// Holds the steps from now on to this order, and to the tolerance as it is at `y`.
    pub(crate) fn hold_to(&mut self, order: usize, tolerance: &Tolerance, y: &[f64]) {
        assert!(ORDERS.contains(&order), "there is no Taylor method of order {order}");
        self.order = order;
        self.control.resize(1 + y.len(), 0.0);
        self.outputs.resize(2 + (2 + order) * y.len(), 0.0);
        tolerance.error_weights(y, y, &mut self.control[1..]);
        self.control[1..].iter_mut().for_each(|weight| *weight *= LAST_TERMS.recip());
    }

    pub(crate) fn order(&self) -> usize {
        self.order
    }

    #[inline]
    pub(crate) fn weights(&self) -> &[f64] {
        &self.control[1..]
    }

    /// Steps from `t` to no later than `end`, and gives the time reached and the square of the defect.
    #[inline]
    pub(crate) fn step(&mut self, problem: &mut Counted, t: f64, y: &[f64], end: f64) -> [f64; 2] {
        (self.control[0], self.unit) = (end, end - t);
        problem.problem.taylor_step(t, y, &self.control, &mut self.outputs);
        [self.outputs[0], self.outputs[1]]
    }

    /// The state and the derivative at the end of that step.
    #[inline]
    pub(crate) fn end(&self) -> (&[f64], &[f64]) {
        self.outputs[2..][..2 * self.weights().len()].split_at(self.weights().len())
    }

    fn components(&self) -> impl Iterator<Item = &[f64]> {
        self.outputs[2 + 2 * self.weights().len()..].chunks_exact(self.order)
    }

    /// The largest term of an order at the unit of time, in units of the tolerance.
    fn term(&self, order: usize) -> f64 {
        let terms = self.components().zip(self.weights()).map(|(own, weight)| own[order - 1] * weight);
        LAST_TERMS * terms.fold(0.0, |most, term| larger(term.abs(), most))
    }

    /// The step that the pair of order 5 could have taken in place of the last.
    pub(crate) fn fifth_step(&self) -> f64 {
        self.unit * (LIKE_FIFTH.1 * self.term(LIKE_FIFTH.0)).powf(-0.2)
    }

    /// The same for the pair of order 8.
    pub(crate) fn eighth_step(&self) -> f64 {
        self.unit / (LIKE_EIGHTH.1 * self.term(LIKE_EIGHTH.0)).sqrt().sqrt().sqrt()
    }

    /// For the last step, hλ if its last terms are those of a mode that decays at the rate λ; otherwise 0.
    pub(crate) fn decay(&self, interval: &Interval) -> f64 {
        let (order, last) = (self.order as f64, |(own, weight): (&[f64], &f64)| (own[self.order - 1] * weight).abs());
        let decisive = self.components().zip(self.weights()).reduce(|a, b| if last(b) > last(a) { b } else { a });
        let Some((&[.., a, b, c], _)) = decisive else { return 0.0 };
        let (earlier, later) = (-(order - 1.0) * b / a, -order * c / b);
        if (later - earlier).abs() < 0.01 * later { later * interval.length() / self.unit } else { 0.0 }
    }

    /// Leaves out the terms that are lost in the rounding of larger ones, as most are in a step that was cut short.
    pub(crate) fn prepare_dense(&mut self, interval: &Interval) {
        let (x, order, coefficients) =
            (interval.length() / self.unit, self.order, &self.outputs[2 + 2 * interval.y0.len()..]);
        let mut powers = [x; ORDERS[ORDERS.len() - 1]];
        (1..order).for_each(|k| powers[k] = powers[k / 2] * powers[(k - 1) / 2]);
        let degree = |own: &[f64]| {
            let rounding = f64::EPSILON / 4.0 * (0..4).map(|k| (own[k] * powers[k]).abs()).sum::<f64>();
            own.iter().zip(&powers).rposition(|(term, power)| (term * power).abs() > rounding).map_or(0, |k| k + 1)
        };
        self.lengths.clear();
        self.dense.clear();
        self.dense.reserve(interval.y0.len().div_ceil(LANES) * order / 2);
        for block in coefficients.chunks(LANES * order) {
            let length = block.chunks_exact(order).map(degree).max().unwrap_or(0).div_ceil(2);
            let terms = |k: usize| std::array::from_fn(|lane| block.get(lane * order + k).copied().unwrap_or(0.0));
            self.dense.extend((0..length).map(|pair| [terms(2 * pair), terms(2 * pair + 1)]));
            self.lengths.push(length);
        }
    }

    /// By Horner's rule for the odd and the even orders, which need not wait for one another.
    pub(crate) fn interpolate(&self, interval: &Interval, t: f64, y: &mut [f64]) {
        let (x, mut dense) = ((t - interval.t0) / self.unit, &self.dense[..]);
        let mut change = |length: usize| -> Block {
            let (mut odd, mut even) = ([0.0; LANES], [0.0; LANES]);
            for [first, second] in dense.split_off(..length).unwrap_or_default().iter().rev() {
                odd = std::array::from_fn(|lane| odd[lane] * (x * x) + first[lane]);
                even = std::array::from_fn(|lane| even[lane] * (x * x) + second[lane]);
            }
            std::array::from_fn(|lane| x * (odd[lane] + x * even[lane]))
        };
        let ((whole, rest), (starts, last)) = (y.as_chunks_mut::<LANES>(), interval.y0.as_chunks::<LANES>());
        for ((y, start), &length) in whole.iter_mut().zip(starts).zip(&self.lengths) {
            let change = change(length);
            *y = std::array::from_fn(|lane| start[lane] + change[lane]);
        }
        if let Some(&length) = self.lengths.get(whole.len()) {
            rest.iter_mut().zip(last).zip(change(length)).for_each(|((y, start), change)| *y = start + change);
        }
    }

    /// By how much the series misses the derivative `f` at `t`, over a whole step, in units of the tolerance.
    pub(crate) fn defect(&self, interval: &Interval, t: f64, f: &[f64]) -> f64 {
        let x = (t - interval.t0) / self.unit;
        let miss = |((own, f), weight): ((&[f64], &f64), &f64)| {
            let slope = own.iter().enumerate().rfold(0.0, |sum, (k, term)| sum * x + (k + 1) as f64 * term);
            (interval.length() * (f - slope / self.unit) * LAST_TERMS * weight).abs()
        };
        self.components().zip(f).zip(self.weights()).map(miss).fold(0.0, |most, miss| larger(miss, most))
    }
}
