//! Throws the switches and moves the lookups whose guards have reached zero, one surface at a time.

use dalembert_system::{Description, Diagnostic, Kernel, Place};

use super::Simulation;
use super::kinks::Shape;
use crate::guards::{Cause, rounding};
use crate::linear::scatter;
use crate::phrases::number;

/// Slopes that agree to this share are the same.
const ALIKE: f64 = 1e-9;

/// A switch or a lookup whose guard has reached zero.
#[derive(Clone, Copy)]
pub(super) struct Kink<'a> {
    cause: Cause,
    pub(super) name: &'a str,
    pub(super) place: &'a Place,
    pub(super) guard: usize,
    /// The sign of the guard's rate as it crosses.
    pub(super) heading: f64,
    /// Its sign or its piece, among the inputs.
    input: usize,
    structural: bool,
}

impl<'a> Kink<'a> {
    pub(super) fn of(description: &'a Description, cause: Cause) -> Option<Self> {
        let (name, place, guard, structural, input, heading) = match cause {
            Cause::Switch(index, heading) => {
                let (it, first) = (&description.switches[index], description.layout.switch_range().start);
                (&it.name, &it.place, it.guard, it.structural, first + index, heading)
            }
            Cause::Lookup(index, heading) => {
                let (it, first) = (&description.lookups[index], description.layout.piece_range().start);
                (&it.name, &it.place, it.guard, it.structural, first + index, heading)
            }
            _ => return None,
        };
        Some(Self { cause, name, place, guard, heading, input, structural })
    }
}

impl Simulation {
    /// Acts on the switches and lookups among the causes. After `load_guards`, and leaves them loaded.
    pub(super) fn cross(&mut self, causes: &[Cause]) -> Result<(), Diagnostic> {
        let system = self.dynamics.system.clone();
        let mut kinks: Vec<Kink> = causes.iter().filter_map(|&cause| Kink::of(&system.description, cause)).collect();
        if kinks.len() <= 1 || kinks.iter().all(|kink| !kink.structural) {
            return if kinks.is_empty() { Ok(()) } else { self.cross_surface(&kinks) };
        }
        // Each surface has its own normal, along which the rates jump. Guards on one have parallel gradients.
        let [a, b] = [1, 2].map(|seed| {
            let mut direction = vec![0.0; self.dynamics.inputs.len()];
            (0..self.dynamics.layout.work()).for_each(|input| direction[input] = scatter(seed * (input + 2).pow(2)));
            self.dynamics.slopes_of(Kernel::Guards, &direction)
        });
        let is_parallel =
            |i: usize, j: usize| (a[i] * b[j] - a[j] * b[i]).abs() <= ALIKE * a[i].hypot(b[i]) * a[j].hypot(b[j]);
        let arriving = self.dynamics.guard_slopes();
        while let Some(&first) = kinks.first() {
            let surface: Vec<Kink> = kinks
                .extract_if(.., |kink| kink.cause == first.cause || is_parallel(first.guard, kink.guard))
                .collect();
            let rates = self.dynamics.rates().to_vec();
            self.cross_surface(&surface)?;
            if self.dynamics.rates() != rates {
                let slopes = self.dynamics.guard_slopes();
                let is_disturbed = |kink: &&Kink| {
                    kink.structural
                        && (slopes[kink.guard] - arriving[kink.guard]).abs() > ALIKE * arriving[kink.guard].abs()
                };
                if let Some(other) = kinks.iter().find(is_disturbed) {
                    self.warn_of_order(&first, other);
                }
                kinks.retain(|kink| slopes[kink.guard] * kink.heading > 0.0);
            }
        }
        Ok(())
    }

    fn warn_of_order(&mut self, first: &Kink, second: &Kink) {
        const OPENING: &str = "two corners that affect each other were taken one after the other";
        let message = format!("{OPENING}: `{}` and `{}`, at t = {}", first.name, second.name, number(self.time()));
        self.warn_once(OPENING, || {
            Diagnostic::warning(message)
                .at(first.place)
                .remedy("the result depends on that order; round them off, or use contacts")
        });
    }

    /// A guard that holds another of these switches may turn back here, as `abs(x)` does, and so not cross. Gives each
    /// such its `earlier` branch again, and returns the guards' slopes along the motion.
    fn undo_touches(&mut self, kinks: &[Kink], earlier: &[f64], motion: &[f64]) -> Vec<f64> {
        let crossed = self.dynamics.inputs.clone();
        // Each round settles at least the next level of nesting.
        for _ in 1..kinks.len() {
            let slopes = self.dynamics.slopes_of(Kernel::Guards, motion);
            for kink in kinks {
                let branches = if slopes[kink.guard] * kink.heading < 0.0 { earlier } else { &crossed };
                self.dynamics.inputs[kink.input] = branches[kink.input];
            }
        }
        self.dynamics.slopes_of(Kernel::Guards, motion)
    }

    fn cross_surface(&mut self, kinks: &[Kink]) -> Result<(), Diagnostic> {
        let description = self.dynamics.description();
        let is_structural = description.switches.iter().any(|switch| switch.structural)
            || description.lookups.iter().any(|lookup| lookup.structural);
        let before = is_structural.then(|| (self.dynamics.motion_direction(), Shape::of(&mut self.dynamics)));
        let (inputs, signs) = (self.dynamics.inputs.clone(), self.dynamics.signs().to_vec());
        let (guards, noise) = (self.dynamics.guards.clone(), rounding(&self.dynamics) + self.accuracy.noise());
        for kink in kinks {
            match kink.cause {
                Cause::Lookup(index, heading) => self.dynamics.pass_knot(index, heading),
                _ => self.dynamics.inputs[kink.input] = kink.heading,
            }
        }
        let slopes = before.as_ref().map_or(Vec::new(), |(motion, _)| self.undo_touches(kinks, &inputs, motion));
        self.dynamics.follow_jumps(&guards, noise);
        self.zero_flat_switches();
        let mut flipped = self.dynamics.flipped_since(&signs);

        let mut energy_change = 0.0;
        if let Some((_, shape)) = before {
            // The surface is that of a guard that goes on through zero, not of one that is now flat or turns back.
            let kink = kinks.iter().max_by_key(|kink| (slopes[kink.guard] * kink.heading > 0.0, kink.structural));
            let guards = self.dynamics.guards.clone();
            if self.turn_corner(&shape, kink.expect("a surface has a guard"), &inputs)? {
                flipped.extend(self.dynamics.follow_jumps(&guards, noise));
                energy_change = self.dynamics.hamiltonian() - shape.energies[2];
            }
        }
        self.log_switches(&flipped, energy_change);
        Ok(())
    }
}
