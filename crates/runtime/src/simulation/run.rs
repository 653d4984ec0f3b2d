//! The loop of steps and transitions, and what it tells its observer.

use std::ops::ControlFlow;

use dalembert_system::{Diagnostic, Kernel, Layout};

use super::flow::{Flow, GO_ON, Stop, go_on, unless_interrupted};
use super::integrator::{Bounds, Failure};
use super::rows::{RowClock, check_finite};
use super::{Simulation, failure};
use crate::contact::time_step;
use crate::events::{Cause, Hit};
use crate::hybrid::{Automaton, Impacts, check_equations, joint_arrivals, release_far, slack};
use crate::observer::{Observer, Sample, SampleKind};
use crate::phrases::at_time;
use crate::state::{Mode, branches, point_forces};
use crate::stepping::Stepper;

/// Rows that projection leaves this many times further off than a step may take them are in conflict.
const ADRIFT: f64 = 100.0;

/// One call that advances a simulation.
pub(super) struct Run<'a> {
    simulation: &'a mut Simulation,
    observer: &'a mut dyn Observer,
    rows: RowClock,
    /// When a detail is due, unless another sample comes first.
    next_detail: f64,
}

impl<'a> Run<'a> {
    pub(super) fn new(simulation: &'a mut Simulation, observer: &'a mut dyn Observer, rows: RowClock) -> Self {
        Self { simulation, observer, rows, next_detail: f64::INFINITY }
    }

    fn time(&self) -> f64 {
        self.simulation.time()
    }

    /// To the duration, with a row at the start and one at the end, however it ends.
    pub(super) fn with_rows(mut self) -> Result<Stop, Diagnostic> {
        let flow = self.first_row().and_then(|flow| if flow.is_break() { Ok(flow) } else { self.go_to_the_end() });
        let stop = self.stand(flow);
        if self.rows.written.is_none_or(|written| written < self.time() - slack(written)) {
            let last = self.write_row(self.time());
            self.simulation.update_warnings();
            return stop.and_then(|stop| last.map(|_| stop));
        }
        stop
    }

    /// Goes to the duration, and throws the switches of that last instant.
    pub(super) fn go_to_the_end(&mut self) -> Flow {
        go_on!(self.go(self.simulation.settings.duration));
        self.throw_last_switches()
    }

    /// So that `step(t - 1)` is 1 in a last row at 1.
    pub(super) fn throw_last_switches(&mut self) -> Flow {
        let mut causes = self.reached_guards();
        causes.retain(|cause| matches!(cause, Cause::Switch(..)));
        if !causes.is_empty() {
            self.simulation.automaton.unsettle();
            self.transit(&causes, |automaton| automaton.throw_switches(&causes).map(|()| None))?;
        }
        GO_ON
    }

    /// Makes a transition, which `act` does, with any derivatives of the run. Gives the event that stops it.
    fn transit(
        &mut self,
        causes: &[Cause],
        act: impl FnOnce(&mut Automaton) -> Result<Option<usize>, Diagnostic>,
    ) -> Result<Option<usize>, Diagnostic> {
        let (t, Simulation { automaton, sensitivity, .. }) = (self.time(), &mut *self.simulation);
        match sensitivity {
            Some(sensitivity) => sensitivity.pass(automaton, causes, act),
            None => act(automaton),
        }
        .map_err(|error| at_time(t, error))
    }

    /// Does all that is due at this very instant, at which a step has ended.
    pub(super) fn finish_instant(&mut self) -> Flow {
        let causes = self.reached_guards();
        if causes.is_empty() && !self.simulation.automaton.clocks.is_due(self.time()) {
            return GO_ON;
        }
        self.at_instant(&causes, if self.time() > 0.0 { Impacts::Now } else { Impacts::Later })
    }

    /// The switches and events whose guards pass zero at this very instant.
    fn reached_guards(&mut self) -> Vec<Cause> {
        let (t, Simulation { automaton, integrator, stepper, .. }) = (self.time(), &mut *self.simulation);
        if stepper.is_some()
            || automaton.is_unsettled()
            || automaton.plant.state.signs().len() + automaton.clocks.sides().len() == 0
        {
            return Vec::new();
        }
        let mut causes = integrator.scanner().imminent(&mut automaton.plant, slack(t));
        causes.retain(|&cause| match cause {
            Cause::Switch(index, _) => automaton.plant.state.signs()[index] != 0.0,
            Cause::Crossing(index, _) => automaton.clocks.sides()[index] != 0.0,
            _ => false,
        });
        causes
    }

    /// Like any other, the first row shows the ticks of its instant; but it shows the rates given, before any impact.
    fn first_row(&mut self) -> Flow {
        if self.time() < self.simulation.settings.duration && self.simulation.automaton.clocks.is_due(self.time()) {
            go_on!(self.at_instant(&[], Impacts::Later));
            let Simulation { automaton, stepper, .. } = &mut *self.simulation;
            stepper.iter_mut().for_each(|stepper| stepper.look_ahead(&mut automaton.plant, true));
        }
        self.rows.written = Some(self.time());
        unless_interrupted(self.write_row(self.time())?)
    }

    /// Leaves the simulation with its accelerations and forces solved, and its warnings up to date.
    pub(super) fn stand(&mut self, flow: Flow) -> Result<Stop, Diagnostic> {
        // The run is over, so whether the observer would go on no longer matters.
        let _ = self.hand_over_events();
        if flow.is_err() {
            self.simulation.automaton.unsettle();
        }
        self.simulation.automaton.plant.complete();
        self.simulation.update_warnings();
        Ok(flow?.break_value().unwrap_or(Stop::Reached))
    }

    pub(super) fn go(&mut self, until: f64) -> Flow {
        while self.is_before(until) {
            go_on!(self.get_ready(until));
            go_on!(self.stride(until));
        }
        let t = until.max(self.time());
        self.simulation.automaton.plant.state.set_time(t);
        GO_ON
    }

    /// Goes towards the duration, and pauses before a step whose evaluations vector lanes could do. With `is_ready`, it
    /// has paused so before.
    pub(super) fn go_to_a_shared_step(&mut self, is_ready: bool) -> Flow {
        let until = self.simulation.settings.duration;
        if is_ready {
            go_on!(self.stride(until));
        }
        while self.is_before(until) {
            go_on!(self.get_ready(until));
            let Simulation { automaton, integrator, stepper, measuring, .. } = &*self.simulation;
            let is_smooth = stepper.is_none() && automaton.zeno.time_step().is_none();
            if is_smooth
                && integrator.could_share(!measuring.is_idle())
                && automaton.plant.is_as_derived()
                && automaton.plant.state.system().has_lanes()
            {
                return GO_ON;
            }
            go_on!(self.stride(until));
        }
        go_on!(self.go_to_the_end());
        Ok(ControlFlow::Break(Stop::Reached))
    }

    fn is_before(&self, until: f64) -> bool {
        self.time() < until - slack(until)
    }

    /// Does what is due before the next step.
    fn get_ready(&mut self, until: f64) -> Flow {
        let automaton = &self.simulation.automaton;
        if automaton.is_unsettled() || automaton.clocks.is_due(self.time()) {
            go_on!(self.at_instant(&[], Impacts::Now));
        }
        while self.rows.next() <= self.time() + slack(self.time()) {
            let flow = self.write_row(self.rows.next())?;
            self.rows.tick();
            go_on!(unless_interrupted(flow));
        }
        let (steps, Simulation { automaton, integrator, progress, settings, .. }) =
            (self.simulation.steps(), &mut *self.simulation);
        if integrator.burst().is_none() {
            progress.check(automaton, settings, steps, until)?;
        }
        GO_ON
    }

    /// One step, by whichever method is in use.
    fn stride(&mut self, until: f64) -> Flow {
        let bounds = self.simulation.bounds(until, self.rows.next().min(self.next_detail));
        match self.simulation.automaton.zeno.time_step() {
            Some(step) => self.time_step((self.time() + step).min(bounds.limit).min(self.rows.next()))?,
            None if self.simulation.stepper.is_some() => go_on!(self.fixed_step(bounds.limit)),
            None if self.simulation.integrator.burst().is_some() => go_on!(self.step_in_burst(bounds)),
            None => go_on!(self.step(bounds, until)),
        }
        let automaton = &mut self.simulation.automaton;
        automaton.journal.rests_that_are_due(&automaton.plant.state);
        go_on!(unless_interrupted(self.hand_over_events()));
        unless_interrupted(self.observer.step(self.simulation.time()))
    }

    /// One step, cut short at the first event, and that event. A tick at `until` is left for later.
    fn step(&mut self, bounds: Bounds, until: f64) -> Flow {
        let (start, Simulation { automaton, integrator, audit, settings, .. }) = (self.time(), &mut *self.simulation);
        let rejected = integrator.counts().rejected;
        let hit = match integrator.step(&mut automaton.plant, audit, bounds) {
            Ok(hit) => hit,
            Err(Failure::Guard(lost)) => return Err(failure::guard_is_lost(&automaton.plant, &lost)),
            Err(Failure::Step(error)) => {
                let causes = failure::why_no_step(automaton, integrator.scanner(), error, settings.duration)?;
                automaton.note_event(&causes, false)?;
                return self.at_instant(&causes, Impacts::Now);
            }
        };
        let end = hit.map_or(integrator.interval().1, |hit| hit.time);
        go_on!(self.samples_before(start, end));
        let Simulation { automaton, integrator, measuring, sensitivity, .. } = &mut *self.simulation;
        measuring.step(&mut automaton.plant, integrator, start, end);
        if let Some(sensitivity) = sensitivity {
            sensitivity.follow(&mut integrator.dense(&mut automaton.plant), [start, end], hit.map(|hit| hit.cause))?;
        }
        let is_tick = bounds.limit < until && automaton.clocks.is_due(end);
        let causes = self.land(hit, is_tick)?;
        go_on!(unless_interrupted(self.write_detail()));

        let steps_left = self.simulation.settings.max_steps.saturating_sub(self.simulation.steps());
        let Simulation { automaton, integrator, audit, poles, sensitivity, .. } = &mut *self.simulation;
        poles.after_step(automaton, integrator.interval().1 - start, audit.energy_error())?;
        let is_troubled = integrator.counts().rejected > rejected
            || causes.iter().any(|cause| matches!(cause, Cause::Force | Cause::Slip(_)));
        let has_jumped = is_troubled && !matches!(causes[..], [Cause::Gap(_), ..]) && automaton.end_floundering();
        if causes.is_empty() && !is_tick && !has_jumped {
            integrator.go_on_from(&automaton.plant.state);
            integrator.offer_burst(if poles.is_passing() || sensitivity.is_some() { 0 } else { steps_left }, bounds);
            return GO_ON;
        } else if let Some(Hit { never_rose, cause, .. }) = hit {
            let is_sudden = end - automaton.zeno.last_event() < 0.1 * (integrator.interval().1 - start);
            automaton.note_event(&causes, never_rose && (is_sudden || cause.is_contact()))?;
            integrator.expect_events(end - start);
        }
        self.at_instant(&causes, Impacts::Now)
    }

    /// One step of a burst, which must change nothing that vector lanes would not, since they may take its place.
    fn step_in_burst(&mut self, bounds: Bounds) -> Flow {
        let Simulation { automaton, integrator, .. } = &mut *self.simulation;
        if !integrator.step_in_burst(&mut automaton.plant, bounds) {
            return GO_ON;
        }
        let (start, end) = integrator.interval();
        go_on!(self.samples_before(start, end));
        let Simulation { automaton, integrator, measuring, .. } = &mut *self.simulation;
        measuring.step(&mut automaton.plant, integrator, start, end);
        integrator.dense(&mut automaton.plant).move_to(end);
        automaton.plant.scales.pass_through(automaton.plant.state.integrated());
        unless_interrupted(self.write_detail())
    }

    /// The rows and the details that fall within a step.
    fn samples_before(&mut self, start: f64, end: f64) -> Flow {
        while self.rows.next().min(self.next_detail) < end - slack(end) {
            let (row, Simulation { automaton, integrator, .. }) = (self.rows.next(), &mut *self.simulation);
            let t = row.min(self.next_detail.max(start));
            integrator.dense(&mut automaton.plant).move_to(t);
            automaton.plant.state.normalise();
            let flow = if t == row {
                let flow = self.write_row(t);
                self.rows.tick();
                flow
            } else {
                Ok(self.write_detail())
            };
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                // The run stops inside the step, so it must start afresh from there.
                self.simulation.automaton.unsettle();
                return unless_interrupted(flow?);
            }
        }
        GO_ON
    }

    /// Moves to the end of the step, or to its event, and returns all that ends the mode there.
    fn land(&mut self, hit: Option<Hit>, is_tick: bool) -> Result<Vec<Cause>, Diagnostic> {
        let Simulation { automaton, integrator, .. } = &mut *self.simulation;
        let (plant, end) = (&mut automaton.plant, hit.map_or(integrator.interval().1, |hit| hit.time));
        let mut causes = Vec::from_iter(hit.map(|hit| hit.cause));
        if hit.is_some() || is_tick {
            integrator.add_simultaneous(plant, end, &mut causes);
        }
        integrator.dense(plant).move_to(end);
        if let Some(&Cause::Gap(located)) = causes.first() {
            plant.state.normalise();
            causes.extend(joint_arrivals(plant, located).into_iter().map(Cause::Gap));
        }
        let is_adrift = self.end_step()?;
        let plant = &mut self.simulation.automaton.plant;
        if causes.is_empty() && !is_tick && plant.mode().has_contact() {
            // If no projection meets all the rows of this mode, some contact must slip or open.
            causes.extend(is_adrift.then_some(Cause::Force));
            causes.extend(plant.stopped_slips().into_iter().map(Cause::Slip));
        }
        Ok(causes)
    }

    /// Audits the state that a step has reached, then projects it. Returns whether it is still far off its rows.
    fn end_step(&mut self) -> Result<bool, Diagnostic> {
        let (t, Simulation { automaton, audit, sensitivity, .. }) = (self.time(), &mut *self.simulation);
        let (plant, mut is_adrift) = (&mut automaton.plant, false);
        plant.state.normalise();
        plant.scales.observe(&plant.state);
        let (sliding, mut field) = plant.sliding_in_field();
        sliding.project(&mut field);
        if !plant.mode().binding().is_empty() {
            audit.note_rows(plant);
            plant.project().map_err(|error| at_time(t, error))?;
            is_adrift = plant.drift(&[], 0.0, false) > ADRIFT;
            if is_adrift {
                failure::check_constraints_agree(plant)?;
            }
        }
        plant.remember();
        sensitivity.iter_mut().for_each(|sensitivity| sensitivity.settle(plant));
        audit.note_energy(&plant.state, plant.state.energies());
        automaton.watch_edges(&[]);
        Ok(is_adrift)
    }

    /// One step of `method: stepping` towards `limit`, and what happens at its end.
    fn fixed_step(&mut self, limit: f64) -> Flow {
        let (start, (stepper, automaton)) = (self.time(), self.stepper());
        let mut causes = stepper.advance(automaton, limit)?;
        let end = self.time();
        while self.rows.next() < end - slack(end) {
            let (t, (stepper, automaton)) = (self.rows.next(), self.stepper());
            let flow = stepper.move_within(&mut automaton.plant, t).and_then(|()| self.write_row(t));
            self.rows.tick();
            let (stepper, automaton) = self.stepper();
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                // The run stops inside the step, so it must start afresh from there.
                stepper.note_jump();
                automaton.unsettle();
                return unless_interrupted(flow?);
            }
            stepper.return_to_end(&mut automaton.plant.state);
        }
        let (stepper, automaton) = self.stepper();
        stepper.land(automaton);
        let (energy, Simulation { automaton, audit, measuring, .. }) =
            (stepper.energy_in_play(), &mut *self.simulation);
        audit.note_energy_in_play(energy);
        audit.note_energy(&automaton.plant.state, automaton.plant.state.energies());
        measuring.time_step(&mut automaton.plant, start);
        go_on!(unless_interrupted(self.write_detail()));

        // The steps cross a switching surface back and forth, so no transition is to look for sliding on it.
        let (stepper, automaton) = self.stepper();
        if causes.iter().any(|cause| matches!(cause, Cause::Switch(..) | Cause::Lookup(..))) {
            automaton.throw_switches(&causes).map_err(|error| at_time(end, error))?;
            automaton.unsettle();
            stepper.note_jump();
            causes.retain(|cause| !matches!(cause, Cause::Switch(..) | Cause::Lookup(..)));
        }
        if causes.is_empty() { GO_ON } else { self.at_instant(&causes, Impacts::Now) }
    }

    fn stepper(&mut self) -> (&mut Stepper, &mut Automaton) {
        let Simulation { stepper, automaton, .. } = &mut *self.simulation;
        (stepper.as_mut().expect("the method is stepping"), automaton)
    }

    /// One step of the exact method's fallback.
    fn time_step(&mut self, end: f64) -> Result<(), Diagnostic> {
        let (start, plant) = (self.time(), &mut self.simulation.automaton.plant);
        // Its short steps cross a switching surface back and forth instead.
        plant.sliding.release(&mut plant.state);
        let (mode, before) = (plant.mode().clone(), plant.state.clone());
        plant.set_mode(Mode::open(before.description()));
        let outcome = time_step(&mut plant.workspace, &mut plant.state, &plant.scales, end);
        let lost = outcome.and_then(|lost| check_equations(plant).map(|()| lost)).map_err(|error| {
            plant.state = before.clone();
            at_time(start, error)
        })?;
        self.end_step()?;
        let Simulation { automaton, audit, measuring, sensitivity, .. } = &mut *self.simulation;
        let (plant, journal) = (&mut automaton.plant, &mut automaton.journal);
        sensitivity.iter_mut().for_each(|sensitivity| sensitivity.note_fallback(plant, mode.closed().first().copied()));
        let flipped = branches::follow_jumps(&mut plant.state, &before.guards(), |_| 0.0);
        journal.switches(&plant.state, &flipped, 0.0);
        audit.note_gaps(plant);
        // The next transition logs what has changed since this mode, and fires the events that were passed.
        plant.set_mode(mode);
        measuring.time_step(plant, start);
        release_far(plant);
        let is_last =
            automaton.zeno.count_step(plant.description(), journal, lost).map_err(|error| at_time(end, error))?;
        if is_last || automaton.clocks.has_passed_event(&plant.state) {
            automaton.unsettle();
        }
        Ok(())
    }

    /// A transition, with the details and events that the observer is owed.
    fn at_instant(&mut self, causes: &[Cause], impacts: Impacts) -> Flow {
        let stop = self.transit(causes, |automaton| automaton.transition(causes, impacts))?;
        let (t, Simulation { automaton, integrator, stepper, audit, .. }) = (self.time(), &mut *self.simulation);
        if let Some(stepper) = stepper {
            stepper.take_jump(&mut automaton.plant, true).map_err(|error| at_time(t, error))?;
        } else {
            audit.note_gaps(&automaton.plant);
            integrator.restart(automaton);
        }
        let events = self.hand_over_events();
        let detail = if impacts == Impacts::Now { self.write_detail() } else { ControlFlow::Continue(()) };
        match stop {
            Some(event) => Ok(ControlFlow::Break(Stop::Event(event))),
            None => unless_interrupted(if events.is_break() { events } else { detail }),
        }
    }

    fn hand_over_events(&mut self) -> ControlFlow<()> {
        let automaton = &mut self.simulation.automaton;
        automaton.journal.log.hand_over(automaton.plant.description(), self.observer)
    }

    /// Sends the observer a row at the plant's present state, stamped with time `t`.
    fn write_row(&mut self, t: f64) -> Result<ControlFlow<()>, Diagnostic> {
        self.fill_columns();
        let Simulation { automaton, audit, columns, .. } = &mut *self.simulation;
        columns[Layout::TIME] = t;
        check_finite(&automaton.plant.state, columns)?;
        audit.note_columns(&automaton.plant.state, columns);
        if !automaton.plant.state.topology().constraint_rows().is_empty() {
            audit.note_rows(&mut automaton.plant);
        }
        if !automaton.plant.state.is_stepped() {
            audit.note_gaps(&automaton.plant);
        }
        self.put_off_detail();
        Ok(self.send(SampleKind::Row))
    }

    fn put_off_detail(&mut self) {
        self.next_detail = self.time() + self.observer.detail_interval().max(2.0 * slack(self.time()));
    }

    /// Sends a detail, if the observer wants them and there is one to give.
    fn write_detail(&mut self) -> ControlFlow<()> {
        if self.observer.wants_detail() {
            self.put_off_detail();
            self.fill_columns();
            if self.simulation.columns.iter().all(|value| value.is_finite()) {
                return self.send(SampleKind::Detail);
            }
        }
        ControlFlow::Continue(())
    }

    fn fill_columns(&mut self) {
        let Simulation { automaton, columns, .. } = &mut *self.simulation;
        automaton.plant.complete();
        automaton.plant.state.evaluate_into(Kernel::Outputs, columns);
    }

    fn send(&mut self, kind: SampleKind) -> ControlFlow<()> {
        let Simulation { automaton, columns, stepper, .. } = &*self.simulation;
        let state = &automaton.plant.state;
        let contact_forces = &|| stepper.as_deref().map_or_else(|| point_forces(state), Stepper::point_forces);
        self.observer.sample(&Sample {
            kind,
            columns,
            inputs: state.inputs(),
            constants: state.constants(),
            contact_forces,
        })
    }
}
