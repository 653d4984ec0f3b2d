//! One step: its error control, its rows, and the event that ends it.

use std::ops::ControlFlow;

use dalembert_ode::StepError;
use dalembert_system::{Diagnostic, Kernel};

use super::Simulation;
use super::clock::slack;
use super::flow::{Flow, GO_ON, go_on, unless_interrupted};
use super::rows::RowClock;
use super::transition::Impacts;
use crate::contact::{stopped_slips, time_step};
use crate::guards::{Cause, Dense, Hit};
use crate::observer::Observer;

/// Rows that projection leaves this many times further off than a step may take them are in conflict.
const ADRIFT: f64 = 100.0;

/// A defect of this many times the step's tolerance is no error of interpolation.
const LEAPT: f64 = 1e3;

impl Simulation {
    /// One step towards `limit`, cut short at the first event, and that event. `may_tick` says whether a tick that
    /// falls on the limit belongs to this call.
    pub(super) fn step(
        &mut self,
        limit: f64,
        may_tick: bool,
        rows: &mut RowClock,
        observer: &mut dyn Observer,
    ) -> Flow {
        let start = self.time();
        self.state.copy_from_slice(self.dynamics.state());
        let (distance, has_new_rank) = self.dynamics.begin_step();
        if has_new_rank {
            self.stepper.restart(start, &self.state);
        }
        self.accuracy.allow_for_singularity(&self.dynamics, distance);
        self.accuracy.allow_for_slow_slip(&self.dynamics);
        if let Err(error) = self.try_step(limit, rows.next()) {
            self.dynamics.move_to(start, &self.state);
            let causes = self.why_no_step(error)?;
            self.note_progress(&causes, false)?;
            return self.at_instant(&causes, Impacts::Now, observer);
        }
        let hit = self.find_event().inspect_err(|_| self.dynamics.move_to(start, &self.state))?;
        if hit.is_some_and(|hit| self.has_leapt_to(hit)) {
            self.dynamics.move_to(start, &self.state);
            return GO_ON;
        }
        let end = hit.map_or(self.stepper.interval().1, |hit| hit.time);

        while rows.next() < end - slack(end) {
            self.dense().move_to(rows.next());
            self.dynamics.normalise();
            let flow = self.write_row(rows.next(), observer);
            rows.tick();
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                // The run stops inside the step, so it must start afresh from there.
                self.is_unsettled = true;
                return unless_interrupted(flow?);
            }
        }

        self.measure_step(start, end);

        let mut causes = Vec::from_iter(hit.map(|hit| hit.cause));
        let mut is_event = hit.is_some() || (may_tick && self.clocks.is_due(end));
        if is_event && !self.scanner.is_idle() {
            let mut dense = Dense { dynamics: &mut self.dynamics, stepper: &self.stepper };
            self.scanner.add_simultaneous(&mut dense, end, &mut causes);
        }
        match hit {
            Some(hit) => self.dense().move_to(hit.time),
            None => self.dynamics.move_to(end, self.stepper.end_state()),
        }
        self.add_joint_arrivals(&mut causes);
        self.end_step()?;
        if !is_event && self.dynamics.mode().has_contact() && self.drift(0.0) > ADRIFT {
            // No projection meets all the rows of this mode, so some contact must slip or open.
            causes.push(Cause::Force);
            is_event = true;
        } else if !is_event && self.dynamics.mode().sliding().next().is_some() {
            causes
                .extend(stopped_slips(&mut self.dynamics, &self.accuracy.thresholds(1.0)).into_iter().map(Cause::Slip));
            is_event = !causes.is_empty();
        }
        go_on!(unless_interrupted(self.write_detail(observer)));
        if !is_event {
            self.stepper.correct(self.dynamics.state());
            return GO_ON;
        }
        if let Some(Hit { never_rose, cause, .. }) = hit {
            let is_sudden = end - self.pile_up.last_event() < 0.1 * (self.stepper.interval().1 - start);
            self.note_progress(&causes, never_rose && (is_sudden || cause.is_contact()))?;
            // Steps far longer than the time between events waste the scan, and round the dense output.
            self.stepper.limit_next((16.0 * (end - start)).max(0.5 * (self.stepper.interval().1 - start)));
        }
        self.at_instant(&causes, Impacts::Now, observer)
    }

    fn dense(&mut self) -> Dense<'_> {
        Dense { dynamics: &mut self.dynamics, stepper: &self.stepper }
    }

    /// Takes a step that passes error control, has dense output where that is needed, and stays near the rows.
    fn try_step(&mut self, limit: f64, next_row: f64) -> Result<(), StepError> {
        let is_bound = !self.dynamics.mode().binding.is_empty();
        // What the start of the step already misses, as a redundant row may, is no fault of the step.
        let missed = if is_bound { self.drift(0.0) } else { 0.0 };
        let independence = self.dynamics.take_least_independence();
        let mut near_misses = 0;
        // What contact holds fast can be moved only through a guard.
        let is_held = self.dynamics.is_held_fast() && self.dynamics.description().states.iter().all(|state| state.held);
        let max_step = self.settings.max_step.min(if is_held { f64::MAX } else { 2.0 * self.scanner.longest });
        for _ in 0..100 {
            self.stepper.step(&mut self.dynamics, limit, max_step, &self.accuracy.step_tolerance())?;
            let (start, end) = self.stepper.interval();
            let needs_dense = is_bound || next_row < end || !self.scanner.is_idle() || !self.meter.is_idle();
            if needs_dense && !self.stepper.prepare_dense(&mut self.dynamics) {
                self.stepper.retry(0.3);
                continue;
            }
            if !is_bound {
                return Ok(());
            }
            // A stage that falls almost on a singular pose is mostly noise, and error control may not see it.
            if self.dynamics.take_least_independence() < 0.03 * independence && near_misses < 4 {
                near_misses += 1;
                self.stepper.retry(0.87);
                continue;
            }
            // The middle comes last, so that its rows are still loaded for the audit.
            let drift = [0.25, 0.75, 1.0, 0.5].into_iter().fold(0.0, |worst: f64, share| {
                self.dense().move_to(start + share * (end - start));
                self.dynamics.normalise();
                self.dynamics.load_involved_rows();
                self.drift(worst)
            });
            let excess = (drift - missed).max(0.0) / (1.0 + missed);
            let factor = (0.9 * excess.powf(-1.0 / 8.0)).clamp(0.2, 10.0);
            if excess <= 1.0 {
                // Rounding leaves the rows as far off after any step, so a good step never shortens the next.
                self.stepper.limit_next(if end < limit { factor.max(1.05) * (end - start) } else { f64::MAX });
                self.audit.note_rows(&self.dynamics);
                return Ok(());
            }
            self.stepper.retry(factor.min(0.7));
        }
        Err(StepError::TooSmall)
    }

    /// The larger of `worst` and the loaded binding rows' distance from zero, in units of what is allowed.
    fn drift(&self, worst: f64) -> f64 {
        let (dynamics, rows) = (&self.dynamics, &self.dynamics.rows);
        let rounding = 16.0 * f64::EPSILON * dynamics.position_scale(1.0);
        let fastest = crate::linear::largest(dynamics.rates());
        dynamics.mode().binding.iter().fold(worst, |worst, &row| {
            let position = self.accuracy.position_drift() + rounding * rows.steepness(row).max(1.0);
            let terms = rows.speed_scale(row, dynamics.rates()).max(1e-2 * fastest * rows.steepness(row));
            let rate = (self.accuracy.rate_drift() + rounding) * (1.0 + terms);
            worst.max(rows.value(row).abs() / position).max(rows.speed(row, dynamics.rates()).abs() / rate)
        })
    }

    fn find_event(&mut self) -> Result<Option<Hit>, Diagnostic> {
        if self.scanner.is_idle() {
            return Ok(None);
        }
        let is_noisy = self.stepper.is_implicit() || !self.dynamics.mode().binding.is_empty();
        let noise = if is_noisy { self.accuracy.noise() } else { 0.0 };
        let mut dense = Dense { dynamics: &mut self.dynamics, stepper: &self.stepper };
        self.scanner.scan(&mut dense, noise).map_err(|lost| self.guard_is_lost(&lost))
    }

    /// Undoes the step if the motion has a feature at its event that fell between the stages, as the peak of friction
    /// before a quick stop can. Impacts are spared the cost, since nothing in the format peaks at a gap.
    fn has_leapt_to(&mut self, hit: Hit) -> bool {
        let (start, end) = self.stepper.interval();
        let has_leapt =
            !matches!(hit.cause, Cause::Gap(_)) && self.stepper.defect(&mut self.dynamics, hit.time) > LEAPT;
        if has_leapt {
            self.stepper.retry(((hit.time - start) / (end - start)).clamp(0.05, 0.7));
            self.scanner.look_afresh();
        }
        has_leapt
    }

    /// Audits the state that a step has reached, then projects it.
    fn end_step(&mut self) -> Result<(), Diagnostic> {
        if self.dynamics.can_drift() || !self.dynamics.is_free() {
            self.dynamics.normalise();
            self.dynamics.load_involved_rows();
            self.audit.note_rows(&self.dynamics);
            self.dynamics.project().map_err(|rate| self.at_time(self.dynamics.no_inertia(rate)))?;
            if self.drift(0.0) > ADRIFT {
                self.check_constraints_agree()?;
            }
        }
        self.dynamics.remember(Kernel::Remember);
        self.audit.note_energy(&self.dynamics, self.dynamics.energies());
        self.accuracy.observe(&self.dynamics, self.audit.largest_energy);
        Ok(())
    }

    pub(super) fn fall_back_step(&mut self, end: f64) -> Result<(), Diagnostic> {
        let (start, mode) = (self.time(), self.dynamics.mode().clone());
        self.state.copy_from_slice(self.dynamics.state());
        self.dynamics.load_guards();
        let before = self.dynamics.guards.clone();
        let outcome = time_step(&mut self.dynamics, end).and_then(|()| self.check_equations());
        outcome.map_err(|error| {
            self.dynamics.move_to(start, &self.state);
            self.at_time(error)
        })?;
        self.end_step()?;
        let flipped = self.dynamics.follow_jumps(&before, 0.0);
        self.log_switches(&flipped, 0.0);
        self.audit.note_gaps(&self.dynamics);
        // The next transition logs what has changed since this mode, and fires the events that were passed.
        self.dynamics.set_mode(mode);
        self.measure_time_step(start);
        self.is_unsettled = self.pile_up.count_step()? || self.has_passed_event();
        self.release_far_contacts();
        Ok(())
    }
}
