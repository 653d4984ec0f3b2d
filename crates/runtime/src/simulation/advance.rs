//! The loop of steps.

use std::ops::ControlFlow;

use dalembert_system::{Diagnostic, Layout};

use super::clock::slack;
use super::flow::{Flow, GO_ON, go_on, unless_interrupted};
use super::rows::RowClock;
use super::transition::Impacts;
use super::{Simulation, Stop};
use crate::guards::Cause;
use crate::observer::Observer;
use crate::phrases::number;

/// A run has at least this many stretches of the guards, and half as many steps. From afar a smooth pulse gives error
/// control no warning, and free flight would leap over it.
const STRETCHES: f64 = 128.0;

impl Simulation {
    /// Runs to the duration, with a row at the start, at each multiple of the sample time, and at the end, however
    /// it ends. After a failure it stands at the last time that it reached.
    pub fn run(&mut self, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let end = self.settings.duration;
        let mut rows = RowClock::new(self.time(), end, self.settings.sample);
        let flow = self.first_row(end, &mut rows, observer).and_then(|flow| match flow {
            ControlFlow::Continue(()) => self.go(end, &mut rows, observer),
            stop @ ControlFlow::Break(_) => Ok(stop),
        });
        let flow = if matches!(flow, Ok(ControlFlow::Continue(()))) { self.end_with_switches() } else { flow };
        let stop = self.stand(flow, observer);
        if rows.written.is_none_or(|written| written < self.time() - slack(written)) {
            let last = self.write_row(self.time(), observer);
            self.warn_of_audit();
            return stop.and_then(|stop| last.map(|_| stop));
        }
        stop
    }

    /// Ends as [`Self::run`] does, but with no rows.
    pub(crate) fn run_without_rows(&mut self, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let flow = self.go(self.settings.duration, &mut RowClock::silent(), observer);
        let flow = if matches!(flow, Ok(ControlFlow::Continue(()))) { self.end_with_switches() } else { flow };
        self.stand(flow, observer)
    }

    /// Goes on to time `until`, with no rows. A tick that falls on `until` is left for the next call.
    pub fn advance(&mut self, until: f64, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        if !until.is_finite() || until < self.time() - slack(until) {
            let message = format!("cannot go on to t = {} from t = {}", number(until), number(self.time()));
            return Err(Diagnostic::error(message).remedy("give a later, finite time"));
        }
        let flow = self.go(until, &mut RowClock::silent(), observer);
        self.stand(flow, observer)
    }

    /// Goes on to time `until`, and stands as a row of [`Self::run`] would show it: after all that happens at
    /// that instant, or at the end of the run only after its switches.
    pub(crate) fn advance_to_row(&mut self, until: f64, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let mut until = until.max(self.time());
        let mut stop = self.advance(until, observer)?;
        // A log gives the time of a tick to a few digits, and so perhaps just before it.
        if stop == Stop::Reached && (0.0..=(1e-4 * until).min(1e-6)).contains(&(self.clocks.next() - until)) {
            until = self.clocks.next();
            stop = self.advance(until, observer)?;
        }
        if stop != Stop::Reached {
            return Ok(stop);
        }
        let flow = if (until - self.settings.duration).abs() <= slack(until) {
            self.end_with_switches()
        } else {
            let causes = self.reached_guards();
            if causes.is_empty() && !self.clocks.is_due(until) {
                return Ok(stop);
            }
            self.at_instant(&causes, if until > 0.0 { Impacts::Now } else { Impacts::Later }, observer)
        };
        self.stand(flow, observer)
    }

    /// The switches and events whose guards pass zero at this very instant, at which a step has ended.
    fn reached_guards(&mut self) -> Vec<Cause> {
        let (layout, t) = (self.dynamics.layout, self.time());
        if self.is_unsettled || layout.switches + self.clocks.sides.len() == 0 {
            return Vec::new();
        }
        let mut causes = self.scanner.imminent(&mut self.dynamics, slack(t));
        let (signs, sides) = (self.dynamics.signs(), &self.clocks.sides);
        causes.retain(|&cause| match cause {
            Cause::Switch(index, _) => signs[index] != 0.0,
            Cause::Crossing(index, _) => sides[index] != 0.0,
            _ => false,
        });
        causes
    }

    /// Throws the switches of a run's last instant, so that `step(t - 1)` is 1 in a last row at 1.
    fn end_with_switches(&mut self) -> Flow {
        let mut causes = self.reached_guards();
        causes.retain(|cause| matches!(cause, Cause::Switch(..)));
        self.is_unsettled |= !causes.is_empty();
        self.cross(&causes).map_err(|error| self.at_time(error))?;
        GO_ON
    }

    /// Like any other, the first row shows the ticks of its instant; but it shows the rates given, before any impact.
    fn first_row(&mut self, end: f64, rows: &mut RowClock, observer: &mut dyn Observer) -> Flow {
        if self.time() < end && self.clocks.is_due(self.time()) {
            go_on!(self.at_instant(&[], Impacts::Later, observer));
        }
        rows.written = Some(self.time());
        unless_interrupted(self.write_row(self.time(), observer)?)
    }

    fn stand(&mut self, flow: Flow, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        // The run is over, so whether the observer would go on no longer matters.
        let _ = self.log.hand_over(&self.dynamics.system.description, observer);
        self.is_unsettled |= flow.is_err();
        self.come_to_stand();
        self.warn_of_audit();
        Ok(flow?.break_value().unwrap_or(Stop::Reached))
    }

    fn go(&mut self, until: f64, rows: &mut RowClock, observer: &mut dyn Observer) -> Flow {
        self.scanner.longest = until.max(self.settings.duration) / STRETCHES;
        while self.time() < until - slack(until) {
            if self.is_unsettled || self.clocks.is_due(self.time()) {
                go_on!(self.at_instant(&[], Impacts::Now, observer));
            }
            while rows.next() <= self.time() + slack(self.time()) {
                let flow = self.write_row(rows.next(), observer)?;
                rows.tick();
                go_on!(unless_interrupted(flow));
            }
            self.check_counts()?;
            let next = self.settling.iter().fold(self.clocks.next(), |next, &(_, t)| next.min(t));
            let limit = if next < until - slack(until) { next } else { until };
            if let Some(step) = self.pile_up.fallback_step() {
                self.fall_back_step((self.time() + step).min(limit).min(rows.next()))?;
            } else {
                go_on!(self.step(limit, limit < until, rows, observer));
            }
            self.log_settled_contacts();
            go_on!(unless_interrupted(self.log.hand_over(&self.dynamics.system.description, observer)));
            go_on!(unless_interrupted(observer.step(self.time())));
        }
        self.dynamics.inputs[Layout::TIME] = until.max(self.time());
        GO_ON
    }

    /// A transition, with the details and events that the observer is owed.
    pub(super) fn at_instant(&mut self, causes: &[Cause], impacts: Impacts, observer: &mut dyn Observer) -> Flow {
        let stop = self.transition(causes, impacts).map_err(|error| self.at_time(error))?;
        let events = self.log.hand_over(&self.dynamics.system.description, observer);
        let detail = if impacts == Impacts::Now { self.write_detail(observer) } else { ControlFlow::Continue(()) };
        match stop {
            Some(event) => Ok(ControlFlow::Break(Stop::Event(event))),
            None => unless_interrupted(if events.is_break() { events } else { detail }),
        }
    }
}
