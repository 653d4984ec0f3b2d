//! The equations that hold at the start only.

use dalembert_system::{Diagnostic, Kernel};

use crate::contact::touching;
use crate::hybrid::engage_placed;
use crate::linear::{add_scaled, scatter};
use crate::phrases::number;
use crate::plant::Plant;

/// A target is met within this share of its terms, since people type nine or ten digits.
const AS_TYPED: f64 = 1e-8;

/// A position or a rate near zero counts among those terms with this share of its unit.
const NEAR_ZERO: f64 = 1e-3;

/// A target whose terms all vanish as it is met, as those of `der(x) = 0` do, is met within this share of its first miss.
const OF_FIRST_MISS: f64 = 1e-12;

/// What judges whether the targets are met.
pub(crate) struct Targets {
    /// For each coordinate.
    units: Vec<f64>,
    /// The least allowance of each.
    floors: Vec<f64>,
}

/// lhs − rhs of each target, with the mode and the forces that the start would have. Leaves the plant with them.
pub(super) fn misses(plant: &mut Plant) -> Vec<f64> {
    if plant.description().targets.is_empty() {
        return Vec::new();
    }
    plant.scales.start_from(&plant.state, None);
    if plant.has_contacts() && plant.observe_forces().is_ok() {
        plant.scales.observe_jump(&plant.state);
        // What is wrong with the contacts is told when the run begins.
        let _ = engage_placed(plant);
        let touching = touching(&plant.state, &plant.scales, plant.mode(), &[]);
        if let Some(selection) = plant.select_mode(&touching, &[]).ok().filter(|it| it.blocked.is_none()) {
            plant.set_mode(selection.mode);
        }
    }
    plant.complete();
    plant.state.evaluate(Kernel::Targets)
}

impl Targets {
    pub(super) fn new(count: usize, units: Vec<f64>) -> Self {
        Self { units, floors: vec![0.0; count] }
    }

    /// Takes in the misses from which a search sets out.
    pub(super) fn set_out_from(&mut self, misses: &[f64]) {
        let floors = self.floors.iter_mut().zip(misses).filter(|(_, miss)| miss.is_finite());
        floors.for_each(|(floor, miss)| *floor = floor.max(OF_FIRST_MISS * miss.abs()));
    }

    /// How far each may be missed, by a plant that has its forces. The size of a target's terms is how much it changes
    /// when every input and constant does by its own size.
    pub(super) fn allowances(&self, Plant { state, scales, dynamics, .. }: &mut Plant) -> Vec<f64> {
        let (layout, mut allowances) = (state.layout(), self.floors.clone());
        let pace = state.rates().iter().zip(&self.units).map(|(rate, unit)| rate.abs() / unit).fold(0.0, f64::max);
        // Twice, since the terms may cancel along one direction.
        for stride in (1..=2).filter(|_| !self.floors.is_empty()) {
            let jitter = |all: &[f64], first: usize| {
                Vec::from_iter((first..).zip(all).map(|(n, value)| 2.0 * value * scatter(stride * n * n)))
            };
            let (own, least) = (jitter(state.inputs(), 1), jitter(&self.units, 2));
            let (mut direction, constants) = (own.clone(), jitter(state.constants(), 1 + own.len()));
            direction[layout.work()..].fill(0.0);
            add_scaled(&mut direction, NEAR_ZERO, &state.direction_of(&least));
            add_scaled(&mut direction[layout.rate_range()], NEAR_ZERO * pace, &least);
            let (mut changes, solved) = (vec![0.0; state.integrated().len()], layout.acceleration_range().start);
            dynamics.tangent((state, scales, false), &mut direction, &constants, &mut changes);
            add_scaled(&mut direction[solved..own.len()], 1.0, &own[solved..]);
            direction.iter_mut().filter(|entry| !entry.is_finite()).for_each(|entry| *entry = 0.0);
            let mut slopes = vec![0.0; allowances.len()];
            state.tangent_into(Kernel::Targets, &direction, &constants, &mut slopes);
            let finite = allowances.iter_mut().zip(slopes).filter(|(_, slope)| slope.is_finite());
            finite.for_each(|(allowed, slope)| *allowed = allowed.max(AS_TYPED * slope.abs()));
        }
        allowances
    }

    /// A warning for each that the first row of a run will not meet, though assembly did.
    pub(crate) fn lost(&self, plant: &mut Plant, is_at_rest: bool) -> Vec<Diagnostic> {
        let (misses, allowances) = (plant.state.evaluate(Kernel::Targets), self.allowances(plant));
        let (when, remedy) = match is_at_rest {
            true => (
                "the model settles, but is missed by {} at rest",
                "to meet it at rest, give a `guess` for a parameter that affects it at rest",
            ),
            false => (
                "the contacts and switches take effect, but is missed by {} at the start",
                "start a little away from where a contact closes or an expression switches",
            ),
        };
        let all = plant.description().targets.iter().zip(misses).zip(allowances);
        // Projection has since moved the start, by as much as the constraints may be missed.
        let lost = all.filter(|&((_, miss), allowed)| miss.is_nan() || miss.abs() > 100.0 * allowed);
        lost.map(|((target, miss), _)| {
            let message =
                format!("the target `{}` is met before {}", target.text, when.replace("{}", &number(miss.abs())));
            Diagnostic::warning(message).at(&target.place).remedy(remedy)
        })
        .collect()
    }
}
