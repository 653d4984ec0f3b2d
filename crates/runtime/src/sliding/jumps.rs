//! Tells what truly jumps across a surface from what differs only by rounding, or because the state is a little off it.

use dalembert_system::Kernel;

use super::control::Control;
use super::surface::{Order, Surface};
use super::{Field, Point, Resolution};

/// A true jump changes little when the state moves this many times further than it can be off the surface.
const ASIDE: f64 = 30.0;

/// A true effect shrinks with the weight; rounding does not. At this share of the weight, the two differ by far more
/// than the factor [`PROPORTIONAL`], and a mass matrix that changes with the weight makes less.
const FAINT: f64 = 1e-5;
const PROPORTIONAL: f64 = 300.0;

/// An effect that grows less than [`CUSP`] times when the state moves this many times further aside is a root.
const FURTHER: f64 = 16.0;
const CUSP: f64 = 12.0;

/// Values that agree to this share are the same but for rounding.
const SAME: f64 = 1e-12;

/// How the switches act on a guard's derivative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    None,
    /// It vanishes on the surface as a root does, with no finite slope there, which no step can follow.
    Cusp,
    /// It would vanish if the state moved within the tolerance, as that of a force `abs(x)` does.
    Vanishing,
    Jump,
}

fn is_jump(here: f64, aside: f64) -> bool {
    (aside - here).abs() < here.abs() / 2.0
}

/// The effect of the switches on each of the control's residuals. Leaves it linearised.
pub(super) fn effects(control: &mut Control, field: &mut Field, resolution: Resolution) -> Vec<Effect> {
    let count = control.surfaces.len();
    // In a product, one switch may have no effect on the near side of another.
    let (weights, step) =
        if field.blend_mut().has_products() { (vec![0.5; count], 0.25) } else { (vec![0.0; count], 1.0) };
    let inputs = field.point().inputs.to_vec();
    let [aside, further] =
        [1.0, FURTHER].map(|far| resolution.displaced(field.point(), far * ASIDE * resolution.zero()));
    let trials = [(&further, step), (&aside, step), (&inputs, FAINT), (&inputs, step)];
    let [further, aside, faint, here] = trials.map(|(inputs, step)| {
        field.inputs_mut().copy_from_slice(inputs);
        control.linearise(field, &weights, step);
        control.matrix.clone()
    });
    let effect = |entry: usize| match faint[entry] / here[entry] {
        ratio if !(1.0 / PROPORTIONAL..PROPORTIONAL).contains(&ratio.abs()) => Effect::None,
        _ if is_jump(here[entry], aside[entry]) => Effect::Jump,
        _ if (further[entry] - here[entry]).abs() < CUSP * (aside[entry] - here[entry]).abs() => Effect::Cusp,
        _ => Effect::Vanishing,
    };
    (0..count).map(|row| (row..here.len()).step_by(count).map(effect).fold(Effect::None, Effect::max)).collect()
}

/// Whether the energy, the momentum or a row jumps across the surface. Each crossing would then take an impulse,
/// which no combination of the two sides has.
pub(super) fn takes_impulses(surface: &Surface, point: Point, resolution: Resolution) -> bool {
    let far = surface.inputs_on(-surface.near, point, resolution);
    let [near_aside, far_aside] =
        [point.inputs, &far].map(|inputs| resolution.displaced(point.with(inputs), ASIDE * resolution.zero()));
    let [near, far, near_aside, far_aside] = [point.inputs, &far, &near_aside, &far_aside]
        .map(|inputs| continuous_values(point.with(inputs), surface.order));
    (0..near.len()).any(|index| {
        let jump = far[index] - near[index];
        jump.abs() > SAME * near[index].abs() && is_jump(jump, far_aside[index] - near_aside[index])
    })
}

/// The energies, the momentum, and each row's value and speed. In a crease, the momentum across it may jump without the
/// rates doing so; and the momentum along it cannot unless the energies do.
fn continuous_values(point: Point, order: Order) -> Vec<f64> {
    let (description, rates) = (point.description(), &point.inputs[point.layout().rate_range()]);
    let mut values = point.evaluate(Kernel::Energy);
    if order == Order::First {
        values.extend(point.evaluate(Kernel::Momentum));
    }
    for (block, rows) in description.blocks.iter().enumerate() {
        let outputs = point.evaluate(Kernel::Rows(block));
        let mut rest = &outputs[..];
        for row in &description.rows[rows.clone()] {
            let speed: f64 = row.rates.iter().zip(&rest[3..]).map(|(&rate, slope)| slope * rates[rate]).sum();
            values.extend([rest[0], rest[1] + speed]);
            rest = &rest[3 + row.rates.len()..];
        }
    }
    values
}
