//! Works out why a run cannot go on, in the model's own names.

use dalembert_ode::StepError;
use dalembert_system::{Bound, Description, Diagnostic, Kernel, Place};

use super::Simulation;
use crate::guards::{Cause, Lost};
use crate::linear::{add_scaled, largest};
use crate::phrases::{UNDEFINED, coordinate_of_rate, listed, number};

/// The name and place of what a guard belongs to.
pub(super) fn subject(description: &Description, cause: Cause) -> Option<(&str, &Place)> {
    Some(match cause {
        Cause::Gap(index) => (&description.contacts[index].name, &description.contacts[index].place),
        Cause::Slip(index) => (&description.frictions[index].name, &description.frictions[index].place),
        Cause::Switch(index, _) => (&description.switches[index].name, &description.switches[index].place),
        Cause::Lookup(index, _) => (&description.lookups[index].name, &description.lookups[index].place),
        Cause::Crossing(index, _) => (&description.events[index].name, &description.events[index].place),
        Cause::Limit(index) => (&description.limits[index].message, &description.limits[index].place),
        Cause::Force => return None,
    })
}

impl Simulation {
    /// Says when it happened.
    pub(super) fn at_time(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic { message: format!("at t = {}, {}", number(self.time()), diagnostic.message), ..diagnostic }
    }

    pub(super) fn check_counts(&self) -> Result<(), Diagnostic> {
        let error = if self.steps() >= self.settings.max_steps {
            Diagnostic::error(format!("the run has taken {} steps, which is the limit", self.steps()))
                .remedy("raise it with --max-steps, or loosen `tolerance`")
        } else if let Some(latest) = self.log.latest.filter(|_| self.log.count > self.settings.max_events) {
            let (limit, name) = (self.settings.max_events, latest.name(self.dynamics.description()));
            Diagnostic::error(format!(
                "the run has had more than the limit of {limit} events, the last of them `{name}`"
            ))
            .remedy("raise it with --max-events; if they chatter, see `law: stick` and `restitution`")
        } else {
            return Ok(());
        };
        Err(self.at_time(error))
    }

    /// Fails unless the mass matrix is regular here, and every rate of change and energy is finite.
    pub(super) fn check_equations(&mut self) -> Result<(), Diagnostic> {
        let dynamics = &mut self.dynamics;
        if !dynamics.terms.is_empty() {
            dynamics.load_terms().map_err(|rate| dynamics.no_inertia(rate))?;
        }
        let mut change = vec![0.0; dynamics.state().len()];
        dynamics.rates_of_change(&mut change);
        // The solve spreads one bad term over all the accelerations, so the terms themselves name it better.
        let is_bad = |value: &f64| !value.is_finite();
        let bad = dynamics.state().iter().position(is_bad);
        let bad = bad.or_else(|| dynamics.terms.iter().take(change.len()).position(is_bad));
        if let Some(index) = bad.or_else(|| change.iter().position(is_bad)) {
            let (name, place) = self.variable(index);
            let error = Diagnostic::error(format!("the equation of `{name}` has no finite value")).at(place);
            return Err(match self.dynamics.terms.is_empty() {
                true => error.remedy(format!("check that it moves a mass or an inertia; or {UNDEFINED}")),
                false => error.remedy(UNDEFINED),
            });
        }
        if self.dynamics.energies().iter().any(is_bad) {
            return Err(Diagnostic::error("the energy has no finite value").remedy(UNDEFINED));
        }
        Ok(())
    }

    /// The name and place of an integrated variable, by its index in the state.
    fn variable(&self, index: usize) -> (&str, &Place) {
        let (description, layout) = (self.dynamics.description(), self.dynamics.layout);
        let mut positions = description.coordinates.iter().flat_map(|each| each.initial.iter().map(move |_| each));
        let coordinate = match index.checked_sub(layout.positions) {
            None => positions.nth(index).unwrap_or(&description.coordinates[0]),
            Some(rate) if rate < layout.rates => coordinate_of_rate(description, rate),
            Some(beyond) => {
                let work = ("energy.work", &description.columns[0].place);
                return description.states.get(beyond - layout.rates).map_or(work, |state| (&state.name, &state.place));
            }
        };
        (&coordinate.name, &coordinate.place)
    }

    /// No step could be taken from here. If that is because the mode ends, returns how.
    pub(super) fn why_no_step(&mut self, error: StepError) -> Result<Vec<Cause>, Diagnostic> {
        let (t, moment) = (self.time(), 1e-10 * self.time().abs().max(self.settings.duration.min(1.0)));
        if error == StepError::NotFinite {
            self.check_equations().map_err(|error| self.at_time(error))?;
        }
        let causes = self.scanner.imminent(&mut self.dynamics, moment);
        if !causes.is_empty() {
            return Ok(causes);
        }
        let frictions = &self.dynamics.description().frictions;
        if self.dynamics.mode().sliding().any(|(friction, _)| frictions[friction].bound != Bound::Given) {
            // Sliding friction can make the normal force grow without bound.
            self.fall_back();
            return Ok(vec![Cause::Force]);
        }

        // Look a moment ahead: either the equations have no value there, or the motion runs away.
        let mut change = vec![0.0; self.state.len()];
        self.dynamics.rates_of_change(&mut change);
        let mut ahead = self.state.clone();
        add_scaled(&mut ahead, moment, &change);
        self.dynamics.move_to(t + moment, &ahead);
        let beyond = self.check_equations();
        self.dynamics.move_to(t, &self.state);
        let last = change.len() - 1;
        let haste = |&index: &usize| change[index].abs() / (1.0 + self.state[index].abs());
        let fastest = (self.dynamics.layout.positions..last).max_by(|a, b| haste(a).total_cmp(&haste(b))).unwrap_or(0);
        let (name, place) = self.variable(fastest);
        let runaway = match largest(&self.state[..last]) > 1e6 {
            true => Diagnostic::error(format!("the motion of `{name}` grows without bound"))
                .remedy("the model blows up; check the signs of its forces, and look for a potential with no floor"),
            false if self.dynamics.links.constraint_rows.is_empty() => {
                Diagnostic::error(format!("the motion of `{name}` changes too fast for any step to follow"))
                    .remedy("a force or the mass matrix is singular here; look for a division by a value near zero")
            }
            false => self.lock_up(name),
        };
        Err(self.at_time(beyond.err().filter(|_| largest(&self.state[..last]) <= 1e6).unwrap_or(runaway.at(place))))
    }

    fn lock_up(&self, name: &str) -> Diagnostic {
        let (dynamics, rows) = (&self.dynamics, &self.dynamics.rows);
        let load = |row: usize| (dynamics.forces()[row] * rows.steepness(row)).abs();
        let heaviest = dynamics.links.constraint_rows.iter().map(|&row| load(row)).fold(0.0, f64::max);
        let strained = dynamics
            .description()
            .constraints
            .iter()
            .filter(|each| each.rows.clone().any(|row| load(row) >= 1e-3 * heaviest));
        let names = listed(strained.map(|constraint| constraint.name.as_str()));
        Diagnostic::error(format!("the motion of `{name}` changes too fast for any step to follow, under {names}"))
            .remedy("the mechanism locks or a force is singular here; check that the links can reach as far as they are driven")
    }

    /// Fails if projection has left a constraint unmet, since the constraints have come into conflict.
    pub(super) fn check_constraints_agree(&self) -> Result<(), Diagnostic> {
        let (dynamics, share) = (&self.dynamics, (10.0 * self.settings.tolerance).clamp(1e-8, 1e-3));
        let is_off = |row: usize| dynamics.rows.value(row).abs() > share * dynamics.rows.steepness(row).max(1.0);
        let constraints = dynamics.description().constraints.iter();
        let unmet: Vec<_> = constraints
            .filter(|each| each.rows.clone().any(is_off) || dynamics.rate_miss(each, 100.0 * share).is_some())
            .collect();
        let Some(first) = unmet.first() else { return Ok(()) };
        // The rows that an unmet one is redundant with share its rates.
        let rates = |rows: std::ops::Range<usize>| dynamics.description().rows[rows].iter().flat_map(|row| &row.rates);
        let shares_rates = |other: &&dalembert_system::Constraint| {
            unmet.iter().any(|each| {
                each.name == other.name
                    || rates(each.rows.clone()).any(|rate| rates(other.rows.clone()).any(|it| it == rate))
            })
        };
        let names =
            listed(dynamics.description().constraints.iter().filter(shares_rates).map(|each| each.name.as_str()));
        let error =
            Diagnostic::error(format!("no motion meets {names}: `{}` can no longer hold", first.name)).at(&first.place);
        Err(self.at_time(error.remedy("the constraints conflict, or the mechanism is driven beyond its reach")))
    }

    pub(super) fn guard_is_lost(&mut self, &Lost { time, cause, has_value }: &Lost) -> Diagnostic {
        let description = self.dynamics.description();
        let guards = self.dynamics.evaluate(Kernel::Guards);
        let failing = description
            .limits
            .iter()
            .find(|limit| limit.outcome == dalembert_system::Outcome::Fail && guards[limit.guard] < 0.0);
        let (fault, remedy) = match has_value {
            true => ("changes too fast to be followed", "look for a size or a frequency that is far too large"),
            false => ("has no value", UNDEFINED),
        };
        let error = match (failing, subject(description, cause)) {
            (Some(limit), _) => Diagnostic::error(&limit.message).at(&limit.place).remedy(&limit.remedy),
            (None, Some((name, place))) => {
                Diagnostic::error(format!("the condition of `{name}` {fault}")).at(place).remedy(remedy)
            }
            (None, None) => Diagnostic::error(format!("a contact force {fault}")).remedy(remedy),
        };
        Diagnostic { message: format!("at t = {}, {}", number(time), error.message), ..error }
    }
}
