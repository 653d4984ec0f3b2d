//! Modes: eigenvalues as frequencies, damping and shapes.

use std::f64::consts::TAU;

use nalgebra::{Complex, DVector};

use super::eigen::Spectrum;

/// A shape leaves out what moves less than this part of the most.
const LEAST_SHARE: f64 = 1e-6;

/// A damping ratio up to this size may be the rounding of a repeated eigenvalue.
pub const UNDAMPED: f64 = 1e-7;

/// A real eigenvalue other than zero, or a complex pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Mode {
    /// λ as `[re, im]`, in 1/s, with im ≥ 0.
    pub eigenvalue: [f64; 2],
    /// |λ|/2π, if it oscillates.
    pub frequency_hz: Option<f64>,
    /// −re/|λ|: 0 is undamped, 1 decays without oscillating, and below 0 it grows.
    pub damping_ratio: f64,
    /// How the coordinates and states move, largest first.
    pub shape: Vec<Share>,
}

/// One coordinate's or state's part in a [`Mode`].
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// What moves.
    pub name: String,
    /// Relative to the largest, each in its own unit.
    pub amplitude: f64,
    /// By how much it leads the largest, from −180 to 180.
    pub phase_degrees: f64,
}

impl Mode {
    /// Whether it grows by more than rounding.
    pub(crate) fn grows(&self) -> bool {
        self.damping_ratio < -UNDAMPED
    }
}

/// `shape` turns an eigenvector into the motion of the named quantities.
pub(super) fn modes(
    spectrum: &Spectrum,
    names: &[String],
    shape: impl Fn(&DVector<Complex<f64>>) -> DVector<Complex<f64>>,
) -> Vec<Mode> {
    let values: Vec<_> = spectrum.values.iter().copied().filter(|z| z.im >= 0.0 && z.norm_sqr() > 0.0).collect();
    let mode = |(value, vector): (&Complex<f64>, DVector<Complex<f64>>)| {
        let size = value.re.hypot(value.im);
        Mode {
            eigenvalue: [value.re, value.im],
            frequency_hz: (value.im > 0.0).then_some(size / TAU),
            damping_ratio: 0.0 - value.re / size,
            shape: shares(names, shape(&vector).as_slice()),
        }
    };
    values.iter().zip(spectrum.vectors(&values)).map(mode).collect()
}

fn shares(names: &[String], motion: &[Complex<f64>]) -> Vec<Share> {
    let peak = motion.iter().map(|entry| entry.norm_sqr()).fold(0.0, f64::max);
    let Some(reference) = motion.iter().find(|entry| entry.norm_sqr() >= peak * (1.0 - 1e-8)) else { return vec![] };
    let share = |(name, entry): (&String, &Complex<f64>)| {
        let ratio = entry / reference;
        // Rounded, so that a mode in which all move in step reads as 0 and 180.
        let phase = (ratio.im.atan2(ratio.re).to_degrees() * 1e4).round() / 1e4 + 0.0;
        let amplitude = (ratio.re.hypot(ratio.im) * 1e9).round() / 1e9;
        Share { name: name.clone(), amplitude, phase_degrees: if phase == -180.0 { 180.0 } else { phase } }
    };
    let mut shares: Vec<_> = names.iter().zip(motion).map(share).filter(|s| s.amplitude >= LEAST_SHARE).collect();
    shares.sort_by(|a, b| b.amplitude.total_cmp(&a.amplitude));
    shares
}
