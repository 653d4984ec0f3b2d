//! The run's check on itself: energy less work, the constraints' error, and the least gap.

use dalembert_system::{Description, Diagnostic};

use super::Simulation;
use crate::dynamics::Dynamics;
use crate::linear::largest;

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
    pub(super) largest_energy: f64,
    constraint_error: f64,
    least_gap: f64,
    /// Where T, V and H lie among the columns.
    energy_columns: [Option<usize>; 3],
}

impl Audit {
    pub(super) fn new(description: &Description) -> Self {
        let energy_columns =
            ["energy.kinetic", "energy.potential", "energy.total"].map(|name| description.column(name));
        Self {
            invariant: 0.0,
            drift: 0.0,
            largest_energy: 0.0,
            constraint_error: 0.0,
            least_gap: f64::INFINITY,
            energy_columns,
        }
    }

    pub(super) fn begin(&mut self, dynamics: &Dynamics) {
        self.invariant = dynamics.hamiltonian() - dynamics.inputs[dynamics.layout.work()];
        self.note_energy(dynamics, dynamics.energies());
        self.note_gaps(dynamics);
    }

    pub(super) fn note_energy(&mut self, dynamics: &Dynamics, [kinetic, potential, total]: [f64; 3]) {
        let work = dynamics.inputs[dynamics.layout.work()];
        self.drift = self.drift.max((total - work - self.invariant).abs());
        self.largest_energy = self.largest_energy.max(largest(&[kinetic, potential, work]));
        if !dynamics.is_free() {
            // A mechanism at rest under load may have no energy but rounding; its forces over a micron then stand in.
            let rows =
                dynamics.mode().involved.iter().map(|&row| dynamics.forces()[row].abs() * dynamics.rows.steepness(row));
            self.largest_energy =
                self.largest_energy.max(1e-6 * rows.fold(largest(dynamics.applied_force()), f64::max));
        }
    }

    pub(super) fn note_columns(&mut self, dynamics: &Dynamics, columns: &[f64]) {
        if let [Some(kinetic), Some(potential), Some(total)] = self.energy_columns {
            self.note_energy(dynamics, [columns[kinetic], columns[potential], columns[total]]);
        }
    }

    /// After `load_guards`.
    pub(super) fn note_gaps(&mut self, dynamics: &Dynamics) {
        for contact in 0..dynamics.description().contacts.len() {
            self.least_gap = self.least_gap.min(dynamics.gap(contact));
        }
    }

    /// Once the involved rows are loaded.
    pub(super) fn note_rows(&mut self, dynamics: &Dynamics) {
        let (description, rows) = (dynamics.description(), &dynamics.rows);
        for constraint in &description.constraints {
            for row in constraint.rows.clone() {
                let miss = if constraint.holonomic { rows.value(row) } else { rows.speed(row, dynamics.rates()) };
                self.constraint_error = self.constraint_error.max(miss.abs());
            }
        }
        for &contact in &dynamics.mode().closed {
            self.least_gap = self.least_gap.min(rows.value(description.contacts[contact].row));
        }
    }
}

impl Simulation {
    /// The counts and the audit so far.
    pub fn statistics(&self) -> Statistics {
        let (counts, audit) = (self.stepper.counts(), &self.audit);
        let used = [
            ("explicit", counts.explicit_steps),
            ("implicit", counts.implicit_steps),
            ("time-stepping", self.pile_up.steps),
        ];
        let methods: Vec<&str> = used.iter().filter(|(_, steps)| *steps > 0).map(|(name, _)| *name).collect();
        let idle = if self.stepper.is_implicit() { "implicit" } else { "explicit" };
        Statistics {
            steps: self.steps(),
            evaluations: counts.evaluations + self.pile_up.steps,
            impacts: self.log.impacts,
            events: self.log.count,
            fallbacks: u64::from(self.pile_up.steps > 0),
            energy_error: Some(audit.drift / audit.largest_energy).filter(|error| error.is_finite()).unwrap_or(0.0),
            constraint_error: audit.constraint_error,
            min_gap: Some(audit.least_gap.min(self.scanner.least_gap)).filter(|gap| gap.is_finite()),
            method: if methods.is_empty() { idle.to_owned() } else { methods.join("+") },
        }
    }

    pub(super) fn steps(&self) -> u64 {
        let counts = self.stepper.counts();
        counts.explicit_steps + counts.implicit_steps + self.pile_up.steps
    }

    /// Says so when the audit is far worse than the tolerance would explain.
    pub(super) fn warn_of_audit(&mut self) {
        const ENERGY: &str = "the energy balance is off";
        const GAP: &str = "a contact was entered";
        const SIZE: &str = "the motion is too small for its contacts and friction to be resolved";
        let (audit, allowed) = (&self.audit, (1e3 * self.settings.tolerance).clamp(1e-9, 0.05));
        let (energy_error, depth) = (audit.drift / audit.largest_energy, -audit.least_gap.min(self.scanner.least_gap));
        self.warnings.retain(|warning| ![ENERGY, GAP, SIZE].iter().any(|opening| warning.message.starts_with(opening)));
        let remedy =
            "do not trust this result; tighten `tolerance`, or set `max_step` below the shortest feature of the model";
        if self.has_contacts() && self.accuracy.is_too_small_for_contact() {
            self.warnings
                .push(Diagnostic::warning(SIZE).remedy("measure lengths in a smaller unit, such as nanometres"));
        }
        if energy_error > allowed {
            let message = format!("{ENERGY} by {energy_error:.1e} of the largest energy in play");
            self.warnings.push(Diagnostic::warning(message).remedy(remedy));
        }
        if depth > allowed * self.dynamics.position_scale(1.0) {
            self.warnings.push(Diagnostic::warning(format!("{GAP}, by {depth:.1e}")).remedy(remedy));
        }
    }
}
