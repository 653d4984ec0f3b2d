//! The signals at seven times within a stretch of a step.

use super::Dense;
use super::curve::NODES;
use super::function::{EventFunction, Signals, Source};

#[derive(Clone, Default)]
pub(super) struct Stretch {
    signals: Signals,
    width: usize,
    /// How many of the signals are sampled in this step.
    sampled: usize,
    times: [f64; 7],
    /// The signals at each node, then at one more time.
    samples: Vec<f64>,
}

impl Stretch {
    pub(super) fn resize(&mut self, signals: Signals) {
        (self.signals, self.width) = (signals, signals.count());
        self.samples.resize(8 * self.width, 0.0);
    }

    pub(super) fn signals(&self) -> Signals {
        self.signals
    }

    pub(super) fn times(&self) -> &[f64; 7] {
        &self.times
    }

    /// Samples the first node. Only the first `sampled` signals are worked out, there and at the other nodes.
    pub(super) fn begin(&mut self, dense: &mut Dense, t: f64, sampled: usize) {
        (self.times[0], self.sampled) = (t, sampled);
        dense.sample(t, self.signals, &mut self.samples[..sampled]);
    }

    /// Samples the other nodes, for a stretch that ends at `to`.
    pub(super) fn extend_to(&mut self, dense: &mut Dense, to: f64) {
        let from = self.times[0];
        self.times = NODES.map(|x| from + (to - from) * (x + 1.0) / 2.0);
        self.times[6] = to;
        for node in 1..7 {
            dense.sample(self.times[node], self.signals, &mut self.samples[node * self.width..][..self.sampled]);
        }
    }

    /// Makes the last node the first of the next stretch.
    pub(super) fn move_on(&mut self) {
        self.times[0] = self.times[6];
        self.samples.copy_within(6 * self.width..7 * self.width, 0);
    }

    #[inline]
    pub(super) fn node(&self, node: usize) -> &[f64] {
        &self.samples[node * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn values(&self, function: &EventFunction) -> [f64; 7] {
        let Source::Line { signal, sign, shift } = function.source else {
            return std::array::from_fn(|node| function.value(self.node(node)));
        };
        // Most functions are lines, and this is the scan's innermost loop.
        let mut values = [shift; 7];
        values
            .iter_mut()
            .zip(self.samples.chunks_exact(self.width))
            .for_each(|(value, node)| *value += sign * node[signal]);
        values
    }

    /// At any time of the step.
    pub(super) fn value_at(&mut self, dense: &mut Dense, function: &EventFunction, t: f64) -> f64 {
        let signals = &mut self.samples[7 * self.width..][..self.signals.needed_for(function.cause)];
        dense.sample(t, self.signals, signals);
        function.value(signals)
    }
}
