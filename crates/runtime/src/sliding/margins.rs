//! The guards of a sliding motion. Each has no unit, and is positive while the sliding lasts as it is.

use dalembert_system::Kernel;

use super::control::Control;
use super::gradients::Gradients;
use super::surface::Member;
use super::{Branch, Field, Point, Resolution};
use crate::linear::refill;
use crate::scales::LEAST_STEPS;

/// What a margin may be off by: a weight is a quotient of forces, which may be far smaller than those beside them.
pub(crate) const MARGIN_NOISE: f64 = 1e-10;

/// A held guard that strays by this many times the tolerance is no longer held.
const ADRIFT: f64 = 100.0;

/// Guards that part by this many times their noise only touched, and are two surfaces from then on.
const PARTED: f64 = 4.0;

#[derive(Clone, Copy)]
enum Margin {
    /// The weight of one side of a surface: the far side, or the near one.
    Weight { surface: usize, is_far: bool },
    /// A held guard must stay near its level.
    Drift { surface: usize },
    /// Another guard of the surface must stay with it.
    Parting { member: Member, surface: usize },
    /// A branch whose guard jumps across a surface must stay in its range at a corner too.
    Beyond { member: Member, corner: usize },
}

#[derive(Clone, Default)]
pub(super) struct Margins {
    /// Each with the sense in which its quantity counts.
    list: Vec<(Margin, f64)>,
    leads: Vec<Member>,
    /// What rounding alone may move each lead by in a step, which counts while the motion has no size yet.
    roundings: Vec<f64>,
    /// What changes at each corner that has a margin, and the guards there at the start of the step.
    corners: Vec<(Vec<(usize, f64)>, Gradients)>,
    /// The guards on the near side at the start of the step, which give the scales.
    near: Gradients,
    tolerance: f64,
    zero: f64,
    inputs: Vec<f64>,
    values: Vec<f64>,
}

impl Margins {
    pub(super) fn new(field: &mut Field, control: &Control, resolution: Resolution) -> Self {
        let corners = field.blend_mut().corners().to_vec();
        let point = field.point();
        let (description, near) = (point.description(), Gradients::at(point, resolution));
        let mut margins = Self { tolerance: resolution.tolerance, zero: resolution.zero(), ..Self::default() };
        for (index, surface) in control.surfaces.iter().enumerate() {
            margins.leads.push(surface.lead());
            margins.list.extend([true, false].map(|is_far| (Margin::Weight { surface: index, is_far }, 1.0)));
            let parting = surface.members[1..].iter().map(|&member| Margin::Parting { member, surface: index });
            let bands = parting.chain([Margin::Drift { surface: index }]);
            margins.list.extend(bands.flat_map(|margin| [(margin, 1.0), (margin, -1.0)]));
        }
        for corner in corners {
            let mut inputs = point.inputs.to_vec();
            corner.changes.iter().for_each(|&(input, value)| inputs[input] = value);
            let (guards, count) = (Gradients::at(point.with(&inputs), resolution), margins.list.len());
            for branch in Branch::all(point.layout()) {
                let guard = branch.guard(description);
                if (guards.values[guard] - near.values[guard]).abs() > guards.noise(guard) && !guards.is_flat(guard) {
                    let (start, end) = branch.range(description, inputs[branch.input(point.layout())]);
                    for (level, sense) in [(start, 1.0), (end, -1.0)].into_iter().filter(|end| end.0.is_finite()) {
                        let member = Member { branch, guard, level };
                        margins.list.push((Margin::Beyond { member, corner: margins.corners.len() }, sense));
                    }
                }
            }
            if margins.list.len() > count {
                margins.corners.push((corner.changes, guards));
            }
        }
        margins.values = near.values;
        margins.rescale(point, control, resolution);
        margins
    }

    /// The surface, if this margin is one of its weights.
    pub(super) fn weight_of(&self, margin: usize) -> Option<usize> {
        match self.list.get(margin)?.0 {
            Margin::Weight { surface, .. } => Some(surface),
            _ => None,
        }
    }

    /// The branch that each margin belongs to.
    pub(super) fn branches(&self) -> impl Iterator<Item = Branch> {
        self.list.iter().map(|&(margin, _)| match margin {
            Margin::Weight { surface, .. } | Margin::Drift { surface } => self.leads[surface].branch,
            Margin::Parting { member, .. } | Margin::Beyond { member, .. } => member.branch,
        })
    }

    /// Takes the scales of the guards anew, for the next step.
    pub(super) fn rescale(&mut self, point: Point, control: &Control, resolution: Resolution) {
        let longest = resolution.duration / LEAST_STEPS;
        refill(&mut self.roundings, (0..self.leads.len()).map(|surface| control.rounding(surface, longest)));
        self.near.load(point, resolution);
        for (changes, guards) in &mut self.corners {
            guards.load(point.with(changed(&mut self.inputs, point, changes)), resolution);
        }
    }

    pub(super) fn write(&mut self, point: Point, weights: &[f64], margins: &mut [f64]) {
        let Self { near, values, .. } = self;
        point.system.evaluate(Kernel::Guards, point.inputs, point.constants, values);
        // The corners' margins come last, and in order.
        let mut loaded = None;
        // A guard that has lost its slope has no scale, and no margin either.
        let share = |distance: f64, scale: f64| if scale > 0.0 { distance / scale } else { 0.0 };
        for (&(margin, sense), written) in self.list.iter().zip(margins) {
            *written = match margin {
                Margin::Weight { surface, is_far: true } => weights[surface],
                Margin::Weight { surface, is_far: false } => 1.0 - weights[surface],
                Margin::Drift { surface } => {
                    let lead = self.leads[surface];
                    let allowed =
                        ADRIFT * (self.tolerance / self.zero) * near.noise(lead.guard) + self.roundings[surface];
                    1.0 + sense * share(lead.distance(values), allowed)
                }
                Margin::Parting { member, surface } => {
                    let lead = self.leads[surface];
                    let ratio = near.projected_ratio(member.guard, near, lead.guard);
                    let allowed = PARTED * near.noise(member.guard) + ratio.abs() * self.roundings[surface];
                    1.0 + sense * share(member.distance(values) - ratio * lead.distance(values), allowed)
                }
                Margin::Beyond { member, corner } => {
                    let (changes, guards) = &self.corners[corner];
                    if loaded.replace(corner) != Some(corner) {
                        let inputs = changed(&mut self.inputs, point, changes);
                        point.system.evaluate(Kernel::Guards, inputs, point.constants, values);
                    }
                    // It fires a little late, so that the guard's side is then beyond doubt.
                    self.zero + sense * share(member.distance(values), guards.variation(member.guard))
                }
            };
        }
    }
}

fn changed<'a>(scratch: &'a mut Vec<f64>, point: Point, changes: &[(usize, f64)]) -> &'a [f64] {
    point.inputs.clone_into(scratch);
    changes.iter().for_each(|&(input, value)| scratch[input] = value);
    scratch
}
