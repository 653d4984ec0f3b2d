//! What the steps show of their own faults, and the warnings and errors that follow.

use dalembert_system::{Description, Diagnostic};

use super::scheme::Outcome;
use super::sites::Owner;
use crate::hybrid::{Journal, Topic};
use crate::phrases::{number, readable};

/// An energy error above this is more than the scheme's own, at any step that resolves the motion.
const ENERGY_ERROR: f64 = 0.05;

/// An overlap of this share of a contact's size is worth a warning.
const OVERLAP: f64 = 0.02;

/// One that a drive deepens in this many steps in a row is a jam.
const CRUSHING: u32 = 5;

/// An error of the solver counts above this. The distances by which those may have let sites stray are worth a
/// warning once they add up to the second share of the sites' sizes.
const UNSOLVED: (f64, f64) = (0.5, 0.25);

/// A contact whose path bends by this share of its size, in this many steps with no other between, is no longer
/// followed well.
const BENT: (f64, u32) = (0.02, 20);

/// An impact has gained energy if its contacts did this share of the work that its approaches could.
const GAIN: f64 = 0.01;

#[derive(Clone, Default)]
pub(super) struct Doubts {
    /// The deepest overlap for its size, that depth, its owner, and when it was.
    deepest: Option<(f64, f64, Owner, f64)>,
    crushed: u32,
    /// The last contact whose path has bent too much, and in how many steps; and when that first went on for too long.
    bending: Option<(Owner, u32)>,
    first_bent: Option<(f64, Owner)>,
    /// How far the solver's errors may have let sites stray; in how many steps; and the first of those.
    strayed: f64,
    unsolved: u64,
    first_unsolved: Option<(f64, Owner)>,
}

impl Doubts {
    /// Takes in a step that has ended at time `t`. Fails if a contact is being crushed.
    pub(super) fn note(
        &mut self,
        description: &Description,
        journal: &mut Journal,
        &Outcome { tally, miss, energy, .. }: &Outcome,
        t: f64,
    ) -> Result<(), Diagnostic> {
        if let Some((_, strayed, owner)) = miss.filter(|it| it.0 > UNSOLVED.0) {
            (self.strayed, self.unsolved) = (self.strayed + strayed, self.unsolved + 1);
            self.first_unsolved.get_or_insert((t, owner));
        } else if let Some((_, owner)) = tally.struck.filter(|&(struck, _)| tally.gain > GAIN * struck + 100.0 * energy)
        {
            let (name, place) = owner.subject(description);
            journal.warnings.note_gain(t, (&name, place), tally.gain);
        }
        if let Some((_, owner)) = tally.bent.filter(|it| it.0 > BENT.0 && self.first_bent.is_none()) {
            let count = self.bending.filter(|it| it.0 == owner).map_or(1, |it| it.1 + 1);
            (self.bending, self.first_bent) = (Some((owner, count)), (count >= BENT.1).then_some((t, owner)));
        }
        let Some((share, depth, owner)) = tally.deepest else {
            self.crushed = 0;
            return Ok(());
        };
        let is_deeper = self.deepest.is_none_or(|deepest| share > deepest.0);
        if is_deeper {
            self.deepest = Some((share, depth, owner, t));
        }
        self.crushed = if is_deeper && share > OVERLAP && tally.is_driven { self.crushed + 1 } else { 0 };
        if self.crushed < CRUSHING {
            return Ok(());
        }
        let (name, place) = owner.subject(description);
        Err(Diagnostic::error(format!(
            "the mechanism jams: no impulse keeps `{name}` from being penetrated, by {}",
            readable(depth, 2)
        ))
        .at(place)
        .remedy(
            "a prescribed motion pushes against it; limit that motion, or drive the mechanism with a \
             force or through a spring",
        ))
    }

    /// Brings the warnings up to date, for a run with this step and this error in its energy.
    pub(super) fn warn(&self, description: &Description, journal: &mut Journal, step: f64, energy_error: f64) {
        let remedy = format!("do not trust this result; give a `step` well below {}", number(step));
        let about = |owner: Owner, message: &dyn Fn(String) -> String| {
            let (name, place) = owner.subject(description);
            Diagnostic::warning(message(name)).at(place).remedy(&remedy)
        };
        let message = || format!("the energy balance is off by {energy_error:.1e} of the largest energy in play");
        let energy = (energy_error > ENERGY_ERROR).then(|| Diagnostic::warning(message()).remedy(&remedy));
        let overlap = self.deepest.filter(|it| it.0 > OVERLAP).map(|(_, depth, owner, t)| {
            about(owner, &|name| format!("at t = {}, a contact was penetrated, by {depth:.1e}: `{name}`", number(t)))
        });
        let unsolved = self.first_unsolved.filter(|_| self.strayed > UNSOLVED.1).map(|(t, owner)| {
            let (count, t) = (self.unsolved, number(t));
            about(owner, &|name| {
                format!(
                    "the contact solver did not converge in {count} steps, first at t = {t} near `{name}`, so bodies \
                     may have slipped or sunk"
                )
            })
        });
        let bent = self.first_bent.map(|(t, owner)| {
            about(owner, &|name| format!("from t = {}, the bodies at `{name}` turn too far within a step", number(t)))
        });
        journal.warnings.set(Topic::Bent, bent);
        journal.warnings.set(Topic::EnergyError, energy);
        journal.warnings.set(Topic::Penetration, overlap);
        journal.warnings.set(Topic::Unsolved, unsolved);
    }
}
