//! Throws the switches and moves the lookups whose guards have reached zero, one surface at a time.

use dalembert_system::{Diagnostic, Kernel};

use super::kinks::{Kink, Shape, turn_corner};
use super::zeros::zero_flat_switches;
use super::{Journal, Topic};
use crate::events::Cause;
use crate::linear::scatter;
use crate::phrases::number;
use crate::plant::Plant;
use crate::state::{State, branches};

/// Slopes that agree to this share are the same.
const ALIKE: f64 = 1e-9;

/// Acts on the switches and lookups among the causes.
pub(crate) fn cross(plant: &mut Plant, journal: &mut Journal, causes: &[Cause]) -> Result<(), Diagnostic> {
    let system = plant.state.system().clone();
    let mut kinks: Vec<Kink> = causes.iter().filter_map(|&cause| Kink::of(&system.description, cause)).collect();
    if kinks.len() <= 1 || kinks.iter().all(|kink| !kink.structural) {
        return if kinks.is_empty() { Ok(()) } else { cross_surface(plant, journal, &kinks) };
    }
    // Each surface has its own normal, along which the rates jump. Guards on one have parallel gradients.
    let [a, b] = [1, 2].map(|seed| {
        let mut direction = Vec::new();
        plant.scales.sizes().write_magnitudes_by_input(&plant.state, &mut direction);
        direction
            .iter_mut()
            .zip(2_usize..)
            .for_each(|(size, n)| *size = if *size > 0.0 { *size } else { 1.0 } * scatter(seed * n.pow(2)));
        direction.resize(plant.state.inputs().len(), 0.0);
        plant.state.tangent(Kernel::Guards, &direction)
    });
    let is_parallel =
        |i: usize, j: usize| (a[i] * b[j] - a[j] * b[i]).abs() <= ALIKE * a[i].hypot(b[i]) * a[j].hypot(b[j]);
    let arriving = plant.guard_rates();
    while let Some(&first) = kinks.first() {
        let surface: Vec<Kink> =
            kinks.extract_if(.., |kink| kink.cause == first.cause || is_parallel(first.guard, kink.guard)).collect();
        let before = plant.state.rates().to_vec();
        cross_surface(plant, journal, &surface)?;
        if plant.state.rates() != before {
            let rates = plant.guard_rates();
            let is_disturbed = |kink: &&Kink| {
                kink.structural && (rates[kink.guard] - arriving[kink.guard]).abs() > ALIKE * arriving[kink.guard].abs()
            };
            if let Some(other) = kinks.iter().find(is_disturbed) {
                journal.warnings.once(Topic::OrderOfCorners, || order_matters(&first, other, plant.state.time()));
            }
            kinks.retain(|kink| rates[kink.guard] * kink.heading > 0.0);
        }
    }
    Ok(())
}

fn order_matters(first: &Kink, second: &Kink, t: f64) -> Diagnostic {
    let (opening, t) = (
        "two non-smooth points (corners) that affect each other were reached together, and handled \
         one after the other",
        number(t),
    );
    Diagnostic::warning(format!("{opening}: `{}` and `{}`, at t = {t}", first.name, second.name))
        .at(first.place)
        .remedy("the result depends on that order; smooth them, or use contacts")
}

/// A guard that holds another of these switches may turn back here, as `abs(x)` does, and so not cross. Gives each
/// such its `earlier` branch again, and returns the guards' rates along the motion.
fn undo_touches(state: &mut State, kinks: &[Kink], earlier: &[f64], motion: &[f64]) -> Vec<f64> {
    let crossed = state.inputs().to_vec();
    // Each round settles at least the next level of nesting.
    for _ in 1..kinks.len() {
        let rates = state.tangent(Kernel::Guards, motion);
        for kink in kinks {
            let branches = if rates[kink.guard] * kink.heading < 0.0 { earlier } else { &crossed };
            state.inputs_mut()[kink.input] = branches[kink.input];
        }
    }
    state.tangent(Kernel::Guards, motion)
}

fn cross_surface(plant: &mut Plant, journal: &mut Journal, kinks: &[Kink]) -> Result<(), Diagnostic> {
    let description = plant.description();
    let is_structural =
        description.switches.iter().any(|it| it.structural) || description.lookups.iter().any(|it| it.structural);
    let before = is_structural.then(|| (plant.motion_direction(), Shape::of(plant)));
    let state = &mut plant.state;
    let (inputs, signs, guards) = (state.inputs().to_vec(), state.signs().to_vec(), state.evaluate(Kernel::Guards));
    for kink in kinks {
        match kink.cause {
            Cause::Lookup(index, heading) => branches::pass_knot(state, index, heading),
            _ => state.inputs_mut()[kink.input] = kink.heading,
        }
    }
    let rates = before.as_ref().map_or(Vec::new(), |(motion, _)| undo_touches(state, kinks, &inputs, motion));
    branches::follow_jumps(state, &guards, |guard| plant.scales.guard_error(guard));
    zero_flat_switches(plant);
    let (mut flipped, mut energy_change) = (branches::flipped_since(&plant.state, &signs), 0.0);
    if let Some((_, shape)) = before {
        // The surface is that of a guard that goes on through zero, not of one that is now flat or turns back.
        let kink = kinks.iter().max_by_key(|kink| (rates[kink.guard] * kink.heading > 0.0, kink.structural));
        let guards = plant.state.evaluate(Kernel::Guards);
        if turn_corner(plant, &shape, kink.expect("a surface has a guard"), &inputs)? {
            flipped.extend(branches::follow_jumps(&mut plant.state, &guards, |guard| plant.scales.guard_error(guard)));
            energy_change = plant.state.hamiltonian() - shape.energies[2];
        }
    }
    journal.switches(&plant.state, &flipped, energy_change);
    Ok(())
}
