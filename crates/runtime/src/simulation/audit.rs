//! The run's check on itself: energy less work, the states' defect, the constraints' error, and the least gap.

use dalembert_system::{Description, Diagnostic, Kernel, Pair};

use crate::hybrid::{Journal, Topic};
use crate::linear::largest;
use crate::phrases::number;
use crate::plant::Plant;
use crate::proximity;
use crate::scales::Scales;
use crate::state::{Guards, State};

/// An error of this many times the tolerance is worth a warning; but one below the second figure never is, and one
/// above the third always.
const ALARMING: (f64, f64, f64) = (1e3, 1e-9, 0.05);

/// The distances between shapes are worked out afresh, whatever their features, at one in this many looks at the gaps.
const DISTANCE_INTERVAL: u32 = 16;

/// What a run has cost, and how well it has kept what it should.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    /// Steps taken.
    pub steps: u64,
    /// Evaluations of the equations of motion by the steppers.
    pub evaluations: u64,
    /// Events of the kind `impact`.
    pub impacts: u64,
    /// Events of all kinds.
    pub events: u64,
    /// How often the physics was changed: intervals of time-stepping, impacts ended by a second law, and elastic
    /// contacts closed.
    pub fallbacks: u64,
    /// The largest drift of total energy less work, over the largest energy in play.
    pub energy_error: f64,
    /// The most by which a constraint was missed, between steps too and before any projection.
    pub constraint_error: f64,
    /// The most by which the first-order states missed their equations within a step, for their sizes; 0 with none.
    pub state_error: f64,
    /// The least gap of any contact, if there is one.
    pub min_gap: Option<f64>,
    /// The methods used: `explicit`, `implicit` and `time-stepping`, joined by `+`.
    pub method: String,
}

#[derive(Clone)]
pub(super) struct Audit {
    /// Total energy less work, which an exact solution keeps.
    invariant: f64,
    drift: f64,
    /// The largest energy in play at the steps, and in the rows. Error control goes by the first, so that the motion
    /// does not depend on when the rows fall.
    largest_energy: f64,
    largest_in_rows: f64,
    constraint_error: f64,
    /// The largest defect of the states, and when it was.
    defect: (f64, f64),
    least_gap: f64,
    /// The deepest that a contact was entered, for the size of its gap; with the contact and the depth.
    deepest: (f64, usize, f64),
    /// Where T, V and H lie among the columns.
    energy_columns: [Option<usize>; 3],
    guards: Vec<f64>,
    /// How often the gaps have been looked at.
    looks: u32,
    /// The deepest that shapes were seen to overlap, for their size; with the pair and the depth.
    overlap: Option<(f64, Pair, f64)>,
}

impl Audit {
    pub(super) fn new(description: &Description) -> Self {
        Self {
            invariant: 0.0,
            drift: 0.0,
            largest_energy: 0.0,
            largest_in_rows: 0.0,
            constraint_error: 0.0,
            defect: (0.0, 0.0),
            least_gap: f64::INFINITY,
            deepest: (0.0, 0, 0.0),
            energy_columns: ["energy.kinetic", "energy.potential", "energy.total"].map(|name| description.column(name)),
            guards: vec![0.0; description.outputs(Kernel::Guards) + description.outputs(Kernel::Poses)],
            looks: 0,
            overlap: None,
        }
    }

    pub(super) fn begin(&mut self, plant: &Plant) {
        self.invariant = plant.state.hamiltonian() - plant.state.work();
        self.note_energy(&plant.state, plant.state.energies());
        self.note_gaps(plant);
    }

    pub(super) fn largest_energy(&self) -> f64 {
        self.largest_energy
    }

    pub(super) fn note_energy(&mut self, state: &State, [kinetic, potential, total]: [f64; 3]) {
        self.note_drift(state, total);
        self.note_energy_in_play(largest(&[kinetic, potential, state.work()]));
    }

    fn note_drift(&mut self, state: &State, total: f64) {
        self.drift = self.drift.max((total - state.work() - self.invariant).abs());
    }

    fn relative_drift(&self) -> f64 {
        self.drift / self.largest_energy.max(self.largest_in_rows)
    }

    pub(super) fn note_energy_in_play(&mut self, energy: f64) {
        self.largest_energy = self.largest_energy.max(energy);
    }

    pub(super) fn note_columns(&mut self, state: &State, columns: &[f64]) {
        if let [Some(kinetic), Some(potential), Some(total)] = self.energy_columns {
            self.note_drift(state, columns[total]);
            self.largest_in_rows = largest(&[self.largest_in_rows, columns[kinetic], columns[potential], state.work()]);
        }
    }

    pub(super) fn note_defect(&mut self, defect: f64, t: f64) {
        if defect > self.defect.0 && defect.is_finite() {
            self.defect = (defect, t);
        }
    }

    #[inline]
    pub(super) fn note_gap(&mut self, state: &State, scales: &Scales, contact: usize, gap: f64) {
        self.least_gap = self.least_gap.min(gap);
        if gap < 0.0 {
            let depth = (-gap - 4.0 * scales.gap_rounding(state, contact)) / scales.gap_length(state, contact);
            if depth > self.deepest.0 {
                self.deepest = (depth, contact, -gap);
            }
        }
    }

    pub(super) fn note_gaps(&mut self, Plant { state, scales, .. }: &Plant) {
        if state.description().contacts.is_empty() && state.world().is_none() {
            return;
        }
        let mut values = std::mem::take(&mut self.guards);
        state.write_guards(state.inputs(), &mut values);
        let guards = Guards::new(state, &values[..]);
        guards.each_near(self.least_gap, |contact, gap| {
            (gap < self.least_gap || gap < 0.0).then(|| self.note_gap(state, scales, contact, gap));
        });
        // Until some shapes have touched, the least gap may lie between pieces that have no features.
        if self.least_gap > scales.pose_error() && state.activity().has_rigid_set(state.description()) {
            let least = proximity::least_distance(state, guards.poses(), self.least_gap);
            self.least_gap = self.least_gap.min(least.unwrap_or(f64::INFINITY));
        }
        if self.looks.is_multiple_of(DISTANCE_INTERVAL) {
            self.note_distances(state, scales, guards.poses());
        }
        (self.guards, self.looks) = (values, self.looks.wrapping_add(1));
    }

    /// A gap is that of two features, so it would not show that the wrong ones were chosen.
    fn note_distances(&mut self, state: &State, scales: &Scales, poses: &[f64]) {
        let (Some(world), sets) = (state.world(), &state.description().collisions.sets) else { return };
        for pieces in state.points().near_at(state.time()).map(|near| near.pieces) {
            let (pair, size) = (world.pair(pieces), world.size(pieces));
            if sets[pair.set].law.compliance.is_none() && size > 0.0 {
                let distance = world.separation(pieces, poses);
                let depth = (-distance - 4.0 * scales.pieces_rounding(world, pieces)) / size;
                self.least_gap = self.least_gap.min(distance);
                if depth > self.overlap.map_or(0.0, |deepest| deepest.0) {
                    self.overlap = Some((depth, pair, -distance));
                }
            }
        }
    }

    /// The constraints and the closed contacts.
    pub(super) fn note_rows(&mut self, Plant { state, scales, dynamics, .. }: &mut Plant) {
        let ((rows, mode), description) = (dynamics.rows(state), state.description());
        for constraint in &description.constraints {
            for row in constraint.rows.clone() {
                let miss = if constraint.holonomic { rows.value(row) } else { rows.speed(row) };
                self.constraint_error = self.constraint_error.max(miss.abs());
            }
        }
        mode.closed()
            .iter()
            .for_each(|&contact| self.note_gap(state, scales, contact, rows.value(description.contacts[contact].row)));
    }

    pub(super) fn energy_error(&self) -> f64 {
        Some(self.relative_drift()).filter(|error| error.is_finite()).unwrap_or(0.0)
    }

    /// With no counts, and no method.
    pub(super) fn statistics(&self) -> Statistics {
        Statistics {
            steps: 0,
            evaluations: 0,
            impacts: 0,
            events: 0,
            fallbacks: 0,
            energy_error: self.energy_error(),
            constraint_error: self.constraint_error,
            state_error: self.defect.0,
            min_gap: Some(self.least_gap).filter(|gap| gap.is_finite()),
            method: String::new(),
        }
    }

    /// Says so when the audit is far worse than the tolerance would explain.
    pub(super) fn warn(&self, description: &Description, tolerance: f64, journal: &mut Journal) {
        let allowed = (ALARMING.0 * tolerance).clamp(ALARMING.1, ALARMING.2);
        let remedy = "do not trust this result; tighten `tolerance`, or set `max_step` below the duration of the \
             model's briefest pulse or change";
        let mut warn = |topic: Topic, error: f64, message: &dyn Fn() -> String| {
            journal.warnings.set(topic, (error > allowed).then(|| Diagnostic::warning(message()).remedy(remedy)));
        };
        let (energy_error, (defect, t), (depth, contact, gap)) = (self.relative_drift(), self.defect, self.deepest);
        warn(Topic::EnergyError, energy_error, &|| {
            format!("the energy balance is off by {energy_error:.1e} of the largest energy in play")
        });
        warn(Topic::StateError, defect, &|| {
            format!(
                "the states deviate from their differential equations by {defect:.1e} of their size, at t = {}",
                number(t)
            )
        });
        let overlap = self.overlap.filter(|overlap| overlap.0 > depth);
        warn(Topic::Penetration, overlap.map_or(depth, |overlap| overlap.0), &|| {
            let of_pair = overlap.map(|(_, pair, depth)| (pair.name(&description.collisions), depth));
            let (name, gap) = of_pair.unwrap_or_else(|| (description.contacts[contact].name.clone(), gap));
            format!("a contact was penetrated, by {gap:.1e}: `{name}`")
        });
    }
}
