//! The motion at given weights, and how it moves the guards of the surfaces.

use dalembert_system::{Kernel, Layout};

use super::curvature::Curvature;
use super::surface::{Order, Surface};
use super::{Field, Point};

#[derive(Clone, Default)]
pub(super) struct Motion {
    /// `[q̇, a, ż, power]`
    pub(super) change: Vec<f64>,
    /// The first derivative of each surface's guard.
    pub(super) speeds: Vec<f64>,
    /// The derivative of each surface's guard that its order names. Sliding holds these at zero.
    pub(super) residuals: Vec<f64>,
    duration: f64,
    direction: Vec<f64>,
    second: Vec<f64>,
    slopes: Vec<f64>,
    fixed: Vec<f64>,
    curvature: Curvature,
}

impl Motion {
    pub(super) fn new(point: Point, duration: f64) -> Self {
        let change = vec![0.0; point.layout().integrated_range().len()];
        Self {
            second: change.clone(),
            change,
            duration,
            direction: vec![0.0; point.inputs.len()],
            slopes: vec![0.0; point.description().outputs(Kernel::Guards)],
            fixed: vec![0.0; point.constants.len()],
            ..Self::default()
        }
    }

    /// Gives the blend these weights, and evaluates all.
    pub(super) fn evaluate(&mut self, field: &mut Field, surfaces: &[Surface], weights: &[f64]) {
        field.blend_mut().set_weights(weights);
        field.derivative(&mut self.change);
        aim(&mut self.direction, 1.0, &self.change);
        self.load_slopes(field.point());
        self.speeds.clear();
        self.speeds.extend(surfaces.iter().map(|surface| self.slopes[surface.lead().guard]));
        self.residuals.clone_from(&self.speeds);
        if second_order(surfaces).next().is_none() {
            return;
        }
        // g̈ = g″[ẏ, ẏ] + g′·ÿ
        let guards = second_order(surfaces).map(|(_, guard)| guard);
        let bending = self.curvature.along(field.point(), &self.direction, guards, self.duration);
        second_order(surfaces).zip(bending).for_each(|((index, _), bending)| self.residuals[index] = bending);
        self.differentiate(field);
        second_order(surfaces).for_each(|(index, guard)| self.residuals[index] += self.slopes[guard]);
    }

    /// After [`Self::evaluate`], writes what adding `extra` to the rates of change adds to the residuals.
    pub(super) fn write_effect(&mut self, field: &mut Field, surfaces: &[Surface], extra: &[f64], effect: &mut [f64]) {
        aim(&mut self.direction, 0.0, extra);
        self.load_slopes(field.point());
        effect.iter_mut().zip(surfaces).for_each(|(effect, surface)| *effect = self.slopes[surface.lead().guard]);
        if second_order(surfaces).next().is_some() {
            self.differentiate(field);
            second_order(surfaces).for_each(|(index, guard)| effect[index] = self.slopes[guard]);
        }
    }

    /// After [`Self::evaluate`], the slope of the rates of change along a shift of the state. For a shift of the
    /// rates, that is a like shift of the positions.
    pub(super) fn slope_along(&mut self, field: &mut Field, shift: &[f64]) -> &[f64] {
        aim(&mut self.direction, 0.0, shift);
        field.tangent(&mut self.direction, &self.fixed, &mut self.second);
        &self.second
    }

    /// Turns the direction into the slope of the rates of change along it, and loads the guards' slopes along that.
    fn differentiate(&mut self, field: &mut Field) {
        field.tangent(&mut self.direction, &self.fixed, &mut self.second);
        aim(&mut self.direction, 0.0, &self.second);
        self.load_slopes(field.point());
    }

    fn load_slopes(&mut self, Point { system, inputs, constants }: Point) {
        let direction = &self.direction[..inputs.len()];
        system.tangent(Kernel::Guards, (inputs, direction), (constants, &self.fixed), &mut self.slopes);
    }
}

/// The surfaces of the second order, as (index, guard).
fn second_order(surfaces: &[Surface]) -> impl Iterator<Item = (usize, usize)> + Clone {
    let second = surfaces.iter().enumerate().filter(|(_, surface)| surface.order == Order::Second);
    second.map(|(index, surface)| (index, surface.lead().guard))
}

fn aim(direction: &mut [f64], time: f64, state: &[f64]) {
    direction[Layout::TIME] = time;
    direction[Layout::TIME + 1..][..state.len()].copy_from_slice(state);
}
