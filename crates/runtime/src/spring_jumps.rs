//! The energy that compliant shapes gain or lose where a loaded point of contact appears or vanishes.

use std::collections::BTreeMap;

use dalembert_collision::{Feature, Pieces, Pose};
use dalembert_system::{Description, Diagnostic, Pair};

use crate::phrases::{number, readable};
use crate::state::State;

/// A pair's jumps are worth a warning once they add up to this share of the largest energy in play.
const ALARMING: f64 = 1e-3;

/// For each pair, their sum; and the size and the time of the largest.
#[derive(Clone, Default)]
pub(crate) struct SpringJumps(BTreeMap<Pair, (f64, [f64; 2])>);

impl SpringJumps {
    /// Takes in that two pieces have gone from some features to others, at these poses.
    pub(crate) fn note(&mut self, state: &State, poses: &[f64], pieces: Pieces, [old, new]: [&[Feature]; 2]) {
        let Some(world) = state.world().filter(|_| !old.iter().map(Feature::key).eq(new.iter().map(Feature::key)))
        else {
            return;
        };
        let (pair, constants) = (world.pair(pieces), state.constants());
        let Some(law) = state.description().collisions.sets[pair.set].law.compliance else { return };
        let (poses, power) = (world.colliders(pieces).map(|it| Pose::of(poses, it)), constants[law.exponent] + 1.0);
        let energy = |feature: &Feature| (-world.touch(pieces, feature, poses).gap).max(0.0).powf(power) / power;
        let jump =
            constants[law.stiffness] * (new.iter().map(energy).sum::<f64>() - old.iter().map(energy).sum::<f64>());
        let (sum, largest) = self.0.entry(pair).or_default();
        *sum += jump;
        if jump.abs() > largest[0] {
            *largest = [jump.abs(), state.time()];
        }
    }

    /// Of the pair that has gained or lost most.
    pub(crate) fn warning(&self, Description { collisions, .. }: &Description, energy: f64) -> Option<Diagnostic> {
        let worst = self.0.iter().max_by(|a, b| a.1.0.abs().total_cmp(&b.1.0.abs()));
        let (pair, &(sum, [_, t])) = worst.filter(|it| it.1.0.abs() > ALARMING * energy)?;
        let (name, verb) = (pair.name(collisions), if sum > 0.0 { "gained" } else { "lost" });
        let message = format!(
            "`{name}` {verb} {} of energy where a point of contact appeared or vanished while the shapes \
             overlapped, most of it at t = {}",
            readable(sum.abs(), 2),
            number(t)
        );
        let remedy = "the shapes sink too far for their size; raise the `stiffness`, or make the contact rigid";
        Some(Diagnostic::warning(message).at(&collisions.sets[pair.set].place).remedy(remedy))
    }
}
