//! All that happens at one instant, in this order: limits, switches, the user's events, impacts, and the new mode.

use dalembert_system::{Diagnostic, Outcome, SwitchKind};

use super::Simulation;
use super::log::Subject;

use crate::guards::Cause;
use crate::observer::EventKind;
use crate::phrases::listed;

/// How often events may set one another off at one instant.
const ROUNDS: usize = 100;

/// Whether contacts that approach take their impacts in this transition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Impacts {
    Now,
    Later,
}

impl Simulation {
    /// Acts on the guards that fired and the ticks that are due. Returns the event that stops the run, if one does.
    pub(super) fn transition(&mut self, causes: &[Cause], impacts: Impacts) -> Result<Option<usize>, Diagnostic> {
        let mode = self.dynamics.mode().clone();
        let (mut arriving, mut stopping) = (Vec::new(), Vec::new());
        for &cause in causes {
            match cause {
                Cause::Gap(contact) => arriving.push(contact),
                Cause::Slip(friction) => stopping.push(friction),
                Cause::Limit(limit) => self.reach_limit(limit)?,
                Cause::Force | Cause::Switch(..) | Cause::Lookup(..) | Cause::Crossing(..) => {}
            }
        }
        self.shut_gaps(&arriving)?;
        self.dynamics.load_guards();
        self.audit.note_gaps(&self.dynamics);
        self.cross(causes)?;

        let (mut due, mut stop) = (self.due_events(causes), None);
        let mut crossed: Vec<usize> = due.clone();
        for round in 0.. {
            if round == ROUNDS {
                return Err(self.endless_events(&crossed));
            }
            if !due.is_empty() && self.fire(&due, &mut stop)? {
                // A reset may have moved what had arrived.
                arriving.retain(|&contact| self.dynamics.gap(contact) <= self.accuracy.position_drift());
            }
            if stop.is_some() {
                self.rearm_events(&due);
                break;
            }
            self.settle_contacts(&arriving, &stopping, impacts)?;
            self.zero_held_switches(&arriving);
            due = self.rearm_events(&due);
            crossed.extend(&due);
            if due.is_empty() {
                break;
            }
        }
        self.log_mode_change(&mode);
        self.is_unsettled = impacts == Impacts::Later || stop.is_some();
        self.dynamics.creep_speed = self.accuracy.creep_speed();
        self.stepper.restart(self.time(), self.dynamics.state());
        self.scanner.arm(&self.dynamics, &self.clocks.sides, &self.passed);
        Ok(stop)
    }

    fn reach_limit(&mut self, index: usize) -> Result<(), Diagnostic> {
        let limit = &self.dynamics.description().limits[index];
        match limit.outcome {
            Outcome::Fail => return Err(Diagnostic::error(&limit.message).at(&limit.place).remedy(&limit.remedy)),
            Outcome::Warn => self.pass_limit(index),
            // The end of the step has brought the memory up to date.
            Outcome::Remember | Outcome::WarnAtStart => {}
        }
        Ok(())
    }

    pub(super) fn pass_limit(&mut self, index: usize) {
        let limit = &self.dynamics.description().limits[index];
        let warning = Diagnostic::warning(&limit.message).at(&limit.place).remedy(&limit.remedy);
        self.warnings.push(if self.time() > 0.0 { self.at_time(warning) } else { warning });
        self.passed[index] = true;
    }

    /// Logs the switches that have left these signs, sharing out a change in energy among them.
    pub(super) fn log_switches(&mut self, flipped: &[(usize, f64)], energy_change: f64) {
        let signs = self.dynamics.signs();
        // To leave the zero at which it started is no news.
        let is_news = |&&(_, was): &&(usize, f64)| was != 0.0 || self.dynamics.time() > 1e-6 * self.settings.duration;
        for &(index, was) in flipped.iter().filter(is_news) {
            let kind = match self.dynamics.description().switches[index].kind {
                SwitchKind::Plain => EventKind::Switch,
                SwitchKind::Cable if signs[index] > 0.0 => EventKind::Taut,
                SwitchKind::Cable if was > 0.0 => EventKind::Slack,
                SwitchKind::Cable | SwitchKind::Quiet => continue,
            };
            self.log.push(&self.dynamics, kind, Subject::Switch(index), 0.0, energy_change / flipped.len() as f64);
        }
    }

    fn endless_events(&self, events: &[usize]) -> Diagnostic {
        let all = &self.dynamics.description().events;
        let recent = &events[events.len() / 2..];
        let names = listed(recent.iter().map(|&event| all[event].name.as_str()));
        Diagnostic::error(format!("the events {names} set one another off without end"))
            .at(&all[recent[0]].place)
            .remedy("give one a `direction` or an `if`, or leave a gap between their thresholds; for dry friction, use `law: stick`")
    }
}
