//! The step of a model that gives none.

use dalembert_system::Kernel;

use super::forces::has_mass_matrix;
use crate::linear::{largest, scatter};
use crate::plant::Plant;

/// A run has at least this many steps.
const LEAST_STEPS: f64 = 2000.0;

/// The share of the time in which the applied forces would move a coordinate by its unit, from rest.
const OF_FALL: f64 = 0.02;

/// The share of the time in which a rate moves its coordinate by its unit.
const OF_TRAVEL: f64 = 0.1;

/// The radians of the fastest vibration.
const OF_VIBRATION: f64 = 0.2;

/// Light or massless parts that constraints hold would ask for any step. The default is at least this share of the run.
const LEAST_SHARE: f64 = 1e-6;

/// From the present state, for a run of this span; 1, 2 or 5 times a power of ten.
pub(super) fn default_step(plant: &mut Plant, span: f64) -> f64 {
    let (units, motion) = (plant.scales.sizes().units().to_vec(), plant.motion_direction());
    let fastest = |values: &[f64]| largest(&Vec::from_iter(values.iter().zip(&units).map(|(it, unit)| it / unit)));
    let accelerations = &motion[plant.state.layout().rate_range()];
    let bounds = [
        OF_FALL / fastest(accelerations).sqrt(),
        OF_TRAVEL / fastest(plant.state.rates()),
        OF_VIBRATION / stiffest(plant, &units).sqrt(),
    ];
    let step = bounds.into_iter().fold(span / LEAST_STEPS, f64::min).max(LEAST_SHARE * span);
    let power = (step * (1.0 + 1e-9)).log10().floor();
    let round = |digit: f64| format!("{digit}e{power}").parse().unwrap_or(step);
    [5.0, 2.0].map(round).into_iter().find(|&it| it <= step * (1.0 + 1e-9)).unwrap_or(round(1.0))
}

/// The square of the highest frequency with no row at work, by the power method.
fn stiffest(Plant { state, workspace, .. }: &mut Plant, units: &[f64]) -> f64 {
    let (layout, kernel) = (state.layout(), if has_mass_matrix(state) { Kernel::Terms } else { Kernel::Derivative });
    let at = has_mass_matrix(state)
        .then(|| workspace.evaluator.at(state, state.topology().constraint_rows()).ok())
        .flatten();
    let mut shift = Vec::from_iter(units.iter().zip(1..).map(|(unit, n)| unit * scatter(n)));
    let (mut whitened, mut growths) = (Vec::new(), [0.0; 2]);
    for _ in 0..12 {
        shift = state.tangent(kernel, &state.direction_of(&shift))[layout.positions..][..layout.rates].to_vec();
        if let Some(at) = at {
            at.mass.whiten(&shift, &mut whitened);
            at.mass.unwhiten(&mut whitened, &mut shift);
        }
        growths = [growths[1], largest(&Vec::from_iter(shift.iter().zip(units).map(|(it, unit)| it / unit)))];
        if !growths[1].is_normal() {
            return 0.0;
        }
        shift.iter_mut().for_each(|part| *part /= growths[1]);
    }
    (growths[0] * growths[1]).sqrt()
}
