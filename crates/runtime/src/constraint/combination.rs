//! A weighted sum of the rows of one contact, such as a normal with the sliding friction that it drags along.

use crate::linear::{Band, add_scaled};

/// Weights on up to three places in a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Combination {
    first: usize,
    count: usize,
    weights: [f64; 3],
}

impl Combination {
    pub(crate) fn unit(place: usize) -> Self {
        Self { first: place, count: 1, weights: [1.0, 0.0, 0.0] }
    }

    /// A direction in the two slip rows that start at `place`.
    pub(crate) fn tangential(place: usize, [x, y]: [f64; 2]) -> Self {
        Self { first: place, count: 2, weights: [x, y, 0.0] }
    }

    /// A unit normal force, and the friction in the `slips` rows after it that opposes a slip in this direction.
    pub(crate) fn dragging(normal: usize, slips: usize, mu: f64, [x, y]: [f64; 2]) -> Self {
        Self { first: normal, count: 1 + slips, weights: [1.0, -mu * x, -mu * y] }
    }

    pub(crate) fn is_unit(&self) -> bool {
        self.count == 1
    }

    /// Its value, given that of each place.
    #[inline]
    pub(crate) fn of(&self, values: &[f64]) -> f64 {
        self.of_shifted(values, 0)
    }

    #[inline]
    fn of_shifted(&self, values: &[f64], shift: usize) -> f64 {
        let values = &values[self.first - shift..];
        match self.count {
            1 => values[0],
            2 => self.weights[0] * values[0] + self.weights[1] * values[1],
            _ => self.weights[0] * values[0] + self.weights[1] * values[1] + self.weights[2] * values[2],
        }
    }

    /// Adds `size` times its weights to the value of each place.
    #[inline]
    pub(crate) fn add_to(&self, size: f64, values: &mut [f64]) {
        add_scaled(&mut values[self.first..], size, &self.weights[..self.count]);
    }

    /// Writes one row of a Delassus matrix between combinations: how this one moves under each of `effects`.
    #[inline]
    pub(crate) fn couple(&self, delassus: &Band, effects: &[Self], row: &mut [f64]) {
        let shift = delassus.columns(self.first).start;
        for (index, &weight) in self.weights[..self.count].iter().enumerate() {
            let entries = delassus.row(self.first + index);
            for (entry, effect) in row.iter_mut().zip(effects) {
                *entry += weight * effect.of_shifted(entries, shift);
            }
        }
    }

    /// Adds what a unit of this force does to the motion of each place.
    pub(crate) fn add_response(&self, size: f64, delassus: &Band, motion: &mut [f64]) {
        for (place, &weight) in (self.first..).zip(&self.weights[..self.count]) {
            add_scaled(&mut motion[delassus.columns(place)], size * weight, delassus.row(place));
        }
    }
}
