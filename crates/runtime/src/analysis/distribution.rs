//! Random values that depend on nothing but a seed, a name and a place, so that any of them can be had alone.

use std::f64::consts::TAU;

/// How a random value is spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    /// Gaussian, with no cut in its tails.
    Normal {
        /// Its middle.
        mean: f64,
        /// The standard deviation.
        deviation: f64,
    },
    /// Evenly between two ends.
    Uniform {
        /// The lower.
        low: f64,
        /// The upper.
        high: f64,
    },
}

/// No normal draw lies more deviations than this from its mean, since a share has 52 bits.
const FARTHEST: f64 = 9.0;

impl Distribution {
    /// The draw at this place of the name's own stream. Users keep seeds, so the formula must not change.
    pub(super) fn draw(self, seed: u64, name: &str, index: usize) -> f64 {
        let stream = name.bytes().fold(split_mix(seed, 0), |key, byte| split_mix(key, byte.into()));
        // Strictly between 0 and 1, for the logarithm.
        let share = |part: u64| {
            let bits = split_mix(stream, (index as u64).wrapping_mul(2) + part) >> 12;
            (bits as f64 + 0.5) / (1_u64 << 52) as f64
        };
        match self {
            // Box and Muller's transform.
            Self::Normal { mean, deviation } => {
                mean + deviation * ((-2.0 * share(0).ln()).sqrt() * (TAU * share(1)).cos())
            }
            Self::Uniform { low, high } => (low + (high - low) * share(0)).min(high),
        }
    }

    /// The width of the range that draws lie in; negative if the numbers are the wrong way round.
    pub(super) fn width(self) -> f64 {
        match self {
            Self::Normal { deviation, .. } => 2.0 * FARTHEST * deviation,
            Self::Uniform { low, high } => high - low,
        }
    }

    pub(super) fn is_finite(self) -> bool {
        match self {
            Self::Normal { mean, .. } => (mean.abs() + self.width().abs()).is_finite(),
            Self::Uniform { .. } => self.width().is_finite(),
        }
    }
}

/// The output of SplitMix64 at this place of the sequence that starts from `state`.
fn split_mix(state: u64, place: u64) -> u64 {
    let bits = state.wrapping_add(place.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_have_their_moments_and_are_independent() {
        const COUNT: usize = 100_000;
        let mean = |of: &dyn Fn(usize) -> f64| (0..COUNT).map(of).sum::<f64>() / COUNT as f64;
        // Within four standard errors, for terms of this variance.
        let is_near =
            |found: f64, known: f64, variance: f64| (found - known).abs() < 4.0 * (variance / COUNT as f64).sqrt();
        let normal = |seed, name, index| Distribution::Normal { mean: 0.0, deviation: 1.0 }.draw(seed, name, index);
        for (power, moment, variance) in [(1, 0.0, 1.0), (2, 1.0, 2.0), (3, 0.0, 15.0), (4, 3.0, 96.0)] {
            assert!(is_near(mean(&|i| normal(0, "ab", i).powi(power)), moment, variance), "{power}");
        }
        for (seed, name, lag) in [(1, "ab", 0), (0, "ba", 0), (0, "ac", 0), (0, "ab", 1)] {
            assert!(is_near(mean(&|i| normal(0, "ab", i) * normal(seed, name, i + lag)), 0.0, 1.0), "{seed} {name}");
        }
        let uniform = |index| Distribution::Uniform { low: -1.0, high: 1.0 }.draw(0, "ab", index);
        assert!(is_near(mean(&uniform), 0.0, 1.0 / 3.0));
        assert!(is_near(mean(&|i| uniform(i).powi(2)), 1.0 / 3.0, 4.0 / 45.0));
    }
}
