//! The signals at seven times within a stretch of a step.

use super::Dense;
use super::curve::{Curve, NODES, Outline};
use super::function::{EventFunction, Signals, Source};
use crate::state::State;

#[derive(Clone, Default)]
pub(super) struct Stretch {
    signals: Signals,
    width: usize,
    /// How many of the signals are sampled in this step.
    sampled: usize,
    times: [f64; 7],
    /// The signals at each node, then at one more time.
    samples: Vec<f64>,
    outlines: Vec<Outline>,
}

impl Stretch {
    pub(super) fn resize(&mut self, signals: Signals) {
        (self.signals, self.width) = (signals, signals.count());
        self.samples.resize(8 * self.width, 0.0);
        self.outlines.resize(self.width, Outline::default());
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
        self.times = std::array::from_fn(|node| from + (to - from) * (NODES[node] + 1.0) / 2.0);
        self.times[6] = to;
        for node in 1..7 {
            dense.sample(self.times[node], self.signals, &mut self.samples[node * self.width..][..self.sampled]);
        }
        let nodes = std::array::from_fn(|node| &self.samples[node * self.width..]);
        write_outlines(nodes, &mut self.outlines[..self.sampled]);
    }

    /// Each signal's.
    pub(super) fn outlines(&self) -> &[Outline] {
        &self.outlines
    }

    #[inline]
    pub(super) fn outline(&self, state: &State, function: &EventFunction) -> Outline {
        match function.source {
            Source::Line { signal, sign, shift } => {
                Outline { mean: sign * self.outlines[signal].mean + shift, ..self.outlines[signal] }
            }
            _ => Curve::through(&self.values(state, function)).outline(),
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
    pub(super) fn values(&self, state: &State, function: &EventFunction) -> [f64; 7] {
        let Source::Line { signal, sign, shift } = function.source else {
            return std::array::from_fn(|node| function.value(state, self.node(node)));
        };
        std::array::from_fn(|node| sign * self.samples[node * self.width + signal] + shift)
    }

    /// At any time of the step.
    pub(super) fn value_at(&mut self, dense: &mut Dense, function: &EventFunction, t: f64) -> f64 {
        let signals = &mut self.samples[7 * self.width..][..self.signals.needed_for(function.cause)];
        dense.sample(t, self.signals, signals);
        function.value(&dense.plant.state, signals)
    }
}

/// This is the scan's innermost loop. It takes all the signals together, so that it runs in vector registers.
fn write_outlines(nodes: [&[f64]; 7], outlines: &mut [Outline]) {
    let (count, [a, b, c, d, e, f, g]) = (outlines.len(), nodes);
    let (a, b, c, d, e, f, g) =
        (&a[..count], &b[..count], &c[..count], &d[..count], &e[..count], &f[..count], &g[..count]);
    for i in 0..count {
        outlines[i] = Curve::through(&[a[i], b[i], c[i], d[i], e[i], f[i], g[i]]).outline();
    }
}
