//! A compliant contact over one step.
//!
//! Its force is the change in its energy over the change in its depth (a discrete gradient), so that it gives back
//! exactly what it has stored, however stiff it is.

/// Depths that differ by less than this share are one, since the difference of their energies is mostly rounding.
const ALIKE: f64 = 1e-5;

/// The force k·δⁿ·(1 + c·δ̇) at the depth δ.
#[derive(Clone, Copy)]
pub(crate) struct HuntCrossley {
    pub(crate) stiffness: f64,
    pub(crate) exponent: f64,
    pub(crate) damping: f64,
}

impl HuntCrossley {
    pub(crate) fn force(&self, depth: f64) -> f64 {
        match (depth > 0.0, self.exponent == 1.0) {
            (false, _) => 0.0,
            (true, true) => self.stiffness * depth,
            (true, false) => self.stiffness * depth.powf(self.exponent),
        }
    }

    pub(crate) fn energy(&self, depth: f64) -> f64 {
        self.force(depth) * depth / (self.exponent + 1.0)
    }

    /// The mean force between two depths, and its slope in the second.
    fn mean_force(&self, from: f64, to: f64) -> (f64, f64) {
        let middle = (from + to) / 2.0;
        if from <= 0.0 && to <= 0.0 {
            (0.0, 0.0)
        } else if (to - from).abs() <= ALIKE * middle {
            (self.force(middle), self.force(middle) * self.exponent / (2.0 * middle))
        } else {
            let mean = (self.energy(to) - self.energy(from)) / (to - from);
            (mean, (self.force(to) - mean) / (to - from))
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Spring {
    pub(crate) law: HuntCrossley,
    pub(crate) step: f64,
    /// The depth and the gap's speed at the start of the step.
    pub(crate) depth: f64,
    pub(crate) speed: f64,
    /// Whether its force is that at the next middle instead (backward Euler), which stills a ringing that no step could follow.
    pub(crate) settles: bool,
}

impl Spring {
    /// The energy that it takes in, if the gap ends the step at this speed.
    pub(crate) fn stored(&self, speed: f64) -> f64 {
        self.law.energy(self.depth - self.step * (self.speed + speed) / 2.0) - self.law.energy(self.depth)
    }

    /// The impulse if the gap ends the step at this speed, and how fast it falls as that speed rises.
    fn impulse(&self, speed: f64) -> (f64, f64) {
        let mean = (self.speed + speed) / 2.0;
        let depth = self.depth - self.step * mean;
        let (force, slope) = if self.settles {
            let depth = depth - self.step * speed / 2.0;
            let (force, slope) = self.law.mean_force(depth, depth);
            (force, 4.0 * slope)
        } else {
            self.law.mean_force(self.depth, depth)
        };
        let factor = 1.0 - self.law.damping * mean;
        if factor <= 0.0 {
            return (0.0, 0.0);
        }
        (self.step * force * factor, self.step * (slope * factor * self.step + force * self.law.damping) / 2.0)
    }

    /// The impulse P at the speed (P − trial) / stiffness, and its slope in `trial`; by Newton's method in a bracket.
    pub(super) fn resolve(&self, trial: f64, stiffness: f64) -> (f64, f64) {
        if stiffness == 0.0 {
            return (0.0, 0.0);
        }
        let (mut low, mut high, mut impulse, mut slope) = (0.0_f64, f64::INFINITY, 0.0, 0.0);
        for _ in 0..100 {
            let (wanted, falls) = self.impulse((impulse - trial) / stiffness);
            slope = falls / (falls + stiffness);
            let change = (wanted - impulse) * stiffness / (falls + stiffness);
            if change > 0.0 {
                (low, high) = (impulse, high.min(wanted));
            } else {
                (low, high) = (low.max(wanted), impulse);
            }
            if change.abs() <= 1e-12 * impulse || high - low <= 1e-12 * high || change.is_nan() {
                return ((impulse + change).max(0.0), slope);
            }
            let next = impulse + change;
            impulse = if low <= next && next <= high { next } else { (low + high) / 2.0 };
        }
        (impulse, slope)
    }
}
