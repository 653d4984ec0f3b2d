//! Poses at which the coordinates are singular: Euler angles at gimbal lock, or polar coordinates at their origin.
//!
//! Some motion has no inertia there, though it has at the poses nearby. One step of inverse iteration finds it.

use dalembert_system::{Diagnostic, Kernel, Severity};

use super::{Evaluator, Terms};
use crate::linear::{dot, largest, scatter};
use crate::phrases::{coordinate_of_rate, listed, readable};
use crate::state::State;

/// The poses nearby are about this share of each coordinate's size away.
const NEARBY: f64 = 0.1;

/// Within this share of that distance from a pole, rounding and the swing of the rates spoil a result.
pub(crate) const TOO_NEAR: f64 = 1e-4;

/// A rate takes part in the motion if it has this share of the largest energy in it.
const TAKES_PART: f64 = 0.05;

/// In a larger model, the coordinate that leads to the pole is not looked for.
const MOST_SEARCHED: usize = 200;

/// The nearest thing to a pole at one state.
pub(crate) struct Pole {
    /// How far off it is, as a share of the distance to the poses nearby. About 1 if there is none.
    pub(crate) distance: f64,
    /// By rate: the motion that has lost most of its inertia, its energy nearby, and the way there.
    motion: Vec<f64>,
    energies: Vec<f64>,
    shift: Vec<f64>,
}

impl Pole {
    /// Whether the mass matrix changes with any coordinate but an orientation.
    pub(crate) fn is_possible(state: &State) -> bool {
        let mut moved = state.clone();
        for seat in state.topology().seats().iter().filter(|seat| !seat.is_orientation) {
            let position = &mut moved.inputs_mut()[seat.position];
            *position += (1.0 + position.abs()) * (1.0 + scatter(seat.position));
        }
        let [here, there] = [state, &moved].map(|state| state.evaluate(Kernel::Terms));
        !here.is_empty() && Terms::new(state, &here).mass_entries() != Terms::new(state, &there).mass_entries()
    }

    /// `sizes` has one for each rate's position. None if the model has no mass matrix, or none with a value.
    pub(crate) fn nearest(state: &State, sizes: &[f64]) -> Option<Self> {
        let shift = sizes.iter().zip(1..).map(|(size, n)| NEARBY * size * (1.0 + scatter(n)));
        let shift: Vec<f64> = (state.description().outputs(Kernel::Terms) > 0).then(|| shift.collect())?;
        let (rows, mut evaluator) = (state.topology().constraint_rows(), Evaluator::new(state.description()));
        let nearby = displaced(state, &shift, 1.0);
        let inertias = evaluator.at(&nearby, rows).ok()?.mass.diagonal().to_vec();
        let force: Vec<f64> = inertias.iter().zip(1..).map(|(inertia, n)| inertia.sqrt() * scatter(n * n)).collect();
        let (mut whitened, mut motion) = (Vec::new(), Vec::new());
        // On the pole itself nothing can be solved, so the motion is found just beside it.
        let here = [0.0, TOO_NEAR / 4.0, 100.0 * TOO_NEAR].into_iter().find_map(|share| {
            let beside = displaced(state, &shift, share);
            let mass = evaluator.at(&beside, rows).ok()?.mass;
            mass.whiten(&force, &mut whitened);
            let energy = dot(&whitened, &whitened);
            mass.unwhiten(&mut whitened, &mut motion);
            Some(energy)
        })?;
        let distance = Some((here / energy(&nearby, &motion)).sqrt()).filter(|distance| distance.is_finite())?;
        let energies = inertias.iter().zip(&motion).map(|(inertia, rate)| inertia * rate * rate).collect();
        Some(Self { distance, motion, energies, shift })
    }

    /// At a state whose mass matrix is singular, the pole that makes it so, if one does.
    pub(super) fn at(state: &State) -> Option<Self> {
        // Any size will do at which the equations have a value.
        let sizes = [1.0, 1e-3, 1e-6, 1e3].into_iter().map(|size| vec![size; state.layout().rates]);
        sizes.filter_map(|sizes| Self::nearest(state, &sizes)).find(|pole| pole.distance < 1e3 * TOO_NEAR)
    }

    /// Names it. `consequence` ends the sentence.
    pub(crate) fn explain(&self, state: &State, severity: Severity, consequence: &str) -> Diagnostic {
        let (description, most) = (state.description(), largest(&self.energies));
        let rates = (0..self.energies.len()).filter(|&rate| self.energies[rate] >= TAKES_PART * most);
        let moved: Vec<_> = rates.map(|rate| coordinate_of_rate(description, rate)).collect();
        let names = listed(moved.iter().map(|coordinate| coordinate.name.as_str()));
        let what = if moved.len() > 1 { format!("a combined motion of {names}") } else { names };
        let place = self.cause(state).map_or("at this pose".to_owned(), |rate| {
            let (name, seat) = (&coordinate_of_rate(description, rate).name, state.topology().seat_of_rate(rate));
            let value = Some(state.inputs()[seat.position]).filter(|value| value.abs() > 0.1 * self.shift[rate]);
            format!("where `{name}` is {}", readable(value.unwrap_or(0.0), 4))
        });
        let message =
            format!("the coordinates are singular {place}, since {what} loses its inertia there{consequence}");
        Diagnostic { severity, ..Diagnostic::error(message) }.at(&moved[0].place).remedy(
            "in place of angles about several axes, use an `orientation`; in place of a distance and an angle, or of \
             two angles of a point, use Cartesian coordinates",
        )
    }

    /// The rate of the coordinate that by itself gives the motion most of its inertia back.
    fn cause(&self, state: &State) -> Option<usize> {
        let seats =
            state.topology().seats().iter().filter(|seat| !seat.is_orientation && self.shift.len() <= MOST_SEARCHED);
        let restored = seats.map(|seat| {
            let mut moved = state.clone();
            moved.inputs_mut()[seat.position] += self.shift[seat.rate];
            (seat.rate, energy(&moved, &self.motion))
        });
        restored.filter(|it| it.1.is_finite()).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

fn displaced(state: &State, shift: &[f64], share: f64) -> State {
    let mut moved = state.clone();
    moved.displace(&Vec::from_iter(shift.iter().map(|part| share * part)));
    moved
}

/// vᵀ·M·v, without what the constraints lend.
fn energy(state: &State, motion: &[f64]) -> f64 {
    let terms = state.evaluate(Kernel::Terms);
    let entries = state.description().mass_entries.iter().zip(Terms::new(state, &terms).mass_entries());
    entries.map(|(&(i, j), mass)| mass * motion[i] * motion[j] * if i == j { 1.0 } else { 2.0 }).sum()
}
