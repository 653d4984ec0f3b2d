//! The equations of one mode as a vector field, at the weights that the state's blend has.

use super::Point;
use crate::dynamics::Dynamics;
use crate::scales::Scales;
use crate::state::{Blend, State};

pub(crate) struct Field<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) dynamics: &'a mut Dynamics,
    pub(crate) scales: &'a Scales,
}

impl Field<'_> {
    pub(super) fn point(&self) -> Point<'_> {
        Point::of(self.state)
    }

    pub(super) fn inputs_mut(&mut self) -> &mut [f64] {
        self.state.inputs_mut()
    }

    pub(super) fn blend_mut(&mut self) -> &mut Blend {
        self.state.blend_mut()
    }

    /// Writes `[q̇, a, ż, power]`.
    pub(super) fn derivative(&mut self, change: &mut [f64]) {
        self.dynamics.derivative(self.state, self.scales, change);
    }

    /// Writes the slope of that along a direction of the inputs. `fixed` has a zero for each constant.
    pub(super) fn tangent(&mut self, direction: &mut Vec<f64>, fixed: &[f64], slopes: &mut [f64]) {
        self.dynamics.tangent((self.state, self.scales, false), direction, fixed, slopes);
    }
}
