//! The transitions of a run. At one instant things happen in this order: limits, switches, the user's events, sliding,
//! impacts, and the new mode.

use dalembert_system::{Description, Diagnostic, Outcome};

use super::contacts::{self, Impacts};
use super::edges::{EdgeWatch, Push};
use super::engagement::{self, Passages, engage_placed};
use super::journal::Standing;
use super::kinks::Kink;
use super::sliding::Surfaces;
use super::user_events::{Clocks, fire};
use super::zeno::Zeno;
use super::{Journal, Jump, check_equations, crossing, placing, zeros};
use crate::events::Cause;
use crate::phrases::{at_time, listed};
use crate::plant::Plant;
use crate::state::State;

/// How often events may set one another off at one instant.
const ROUNDS: usize = 100;

/// In this many of them, the spokes of a cap may be turned to face its load.
const TURNS: usize = 8;

/// The plant, with all that is discrete about it.
#[derive(Clone)]
pub(crate) struct Automaton {
    pub(crate) plant: Plant,
    pub(crate) journal: Journal,
    pub(crate) clocks: Clocks,
    pub(crate) zeno: Zeno,
    pub(crate) edges: EdgeWatch,
    /// For each limit, whether it has had its warning.
    passed: Vec<bool>,
    is_unsettled: bool,
}

impl Automaton {
    /// For a run of this duration, with at most this many events.
    pub(crate) fn new(plant: Plant, duration: f64, max_events: u64) -> Self {
        let (description, mut journal) = (plant.description(), Journal::new(duration));
        journal.warnings.extend(description.warnings.iter().cloned());
        let (clocks, passed) = (Clocks::new(description), vec![false; description.limits.len()]);
        Self {
            plant,
            journal,
            clocks,
            zeno: Zeno::new(duration / max_events as f64),
            edges: EdgeWatch::default(),
            passed,
            is_unsettled: true,
        }
    }

    pub(crate) fn time(&self) -> f64 {
        self.plant.state.time()
    }

    /// For each limit, whether it has had its warning.
    pub(crate) fn passed(&self) -> &[bool] {
        &self.passed
    }

    /// Whether the state has been set from outside since the last transition, so that impacts may be due; or an
    /// event is to follow what has been logged since.
    pub(crate) fn is_unsettled(&self) -> bool {
        self.is_unsettled || !self.journal.log.followers.is_empty()
    }

    /// Asks for a transition before the next step.
    pub(crate) fn unsettle(&mut self) {
        self.is_unsettled = true;
    }

    /// Takes note of a located event, before its transition.
    pub(crate) fn note_event(&mut self, causes: &[Cause], is_grazing: bool) -> Result<(), Diagnostic> {
        let Self { plant, journal, clocks, zeno, .. } = self;
        zeno.note(plant, journal, clocks.sides(), causes, is_grazing)
            .map_err(|error| at_time(plant.state.time(), error))
    }

    /// Acts on the guards that fired and the ticks that are due. Returns the event that stops the run, if one does.
    pub(crate) fn transition(&mut self, causes: &[Cause], impacts: Impacts) -> Result<Option<usize>, Diagnostic> {
        let (mut standing, mut stopping) = (Standing::of(&self.plant.state, self.plant.mode()), Vec::new());
        for &cause in causes {
            match cause {
                Cause::Slip(friction) => stopping.push(friction),
                Cause::Limit(limit) => self.reach_limit(limit)?,
                _ => {}
            }
        }
        if !causes.is_empty() && causes.iter().all(|cause| matches!(cause, Cause::Slip(_))) {
            // What a located stop may be left with must not start it sliding again at the next one.
            stopping.extend(self.plant.mode().stuck());
        }
        let mut passages = Passages::at_event(&mut self.plant, causes)?;
        let mut arriving = passages.arriving(&self.plant);
        contacts::shut_gaps(&mut self.plant, &arriving)?;
        self.throw_switches(causes)?;

        let Self { plant, journal, clocks, zeno, .. } = self;
        plant.complete_for_events();
        let (t, mut due, mut stop) = (plant.state.time(), clocks.due(&plant.state, causes), None);
        let mut crossed: Vec<usize> = due.clone();
        let mut surfaces = Surfaces::at_event(plant, causes);
        let has_followers = plant.description().events.iter().any(|event| event.after.is_some());
        for round in 0.. {
            if round == ROUNDS {
                return Err(endless_events(plant.description(), &crossed));
            }
            let fired = if due.is_empty() { Vec::new() } else { fire(plant, journal, &due)? };
            surfaces.settle(plant, journal);
            stop = fired.iter().copied().find(|&event| plant.description().events[event].stop);
            if stop.is_some() {
                clocks.rearm(plant, &due);
                break;
            }
            passages.engage(plant)?;
            arriving.retain(|&contact| plant.state.activity().is_rigid(contact));
            if !fired.is_empty() && !arriving.is_empty() {
                // A reset may have moved what had arrived.
                let guards = plant.state.guards();
                arriving.retain(|&contact| guards.gap(contact) <= plant.scales.gap_error(&plant.state, contact));
            }
            // What follows an impact acts before the mode is chosen.
            let strikes_first = has_followers && impacts == Impacts::Now;
            if strikes_first {
                contacts::collide(plant, journal, if round == 0 { &arriving } else { &[] })?;
            }
            let mut followers = clocks.followers(journal, t);
            if followers.is_empty() {
                let unstruck = if strikes_first { &[][..] } else { &arriving };
                if !contacts::settle(plant, journal, [&arriving, unstruck], &stopping, impacts)? {
                    zeno.begin_time_stepping(plant, journal);
                } else if round < TURNS && due.is_empty() && engagement::turn_spokes(plant)? {
                    continue;
                }
                zeros::zero_held_switches(plant, journal, &arriving);
                surfaces.agree_with_contacts(plant, journal, &arriving, impacts)?;
            }
            due = clocks.rearm(plant, &due);
            if due.is_empty() && followers.is_empty() {
                if plant.state.activity().can_change() && engagement::has_gate_moved(plant) {
                    continue;
                }
                surfaces.log(plant, journal);
                log_mode(plant, journal, &mut standing);
                followers = clocks.followers(journal, t);
            }
            due.extend(followers);
            due.sort_unstable();
            crossed.extend(&due);
            if due.is_empty() {
                break;
            }
        }
        if stop.is_some() {
            surfaces.log(plant, journal);
            log_mode(plant, journal, &mut standing);
        }
        self.watch_edges(&arriving);
        self.is_unsettled = impacts == Impacts::Later || stop.is_some();
        Ok(stop)
    }

    /// Looks at where the contacts push: those that are closed or pressed, and those that were just `struck`.
    pub(crate) fn watch_edges(&mut self, struck: &[usize]) {
        let Self { plant, journal, edges, .. } = self;
        let pushing = [struck, plant.mode().closed(), plant.state.activity().pressed()].into_iter().flatten();
        edges.look(&plant.state, journal, pushing.copied().map(Push::Contact));
    }

    /// Readies a transition that ends a jam, in which sliding friction has made a force too large for any step.
    pub(crate) fn end_jam(&mut self) {
        if !contacts::end_jam(&mut self.plant, &mut self.journal) {
            self.zeno.begin_time_stepping(&self.plant, &mut self.journal);
        }
    }

    /// Takes note of a step in trouble. If sliding contacts are the cause, and their slips are brief, ends those and
    /// returns true; a transition must then follow.
    pub(crate) fn end_floundering(&mut self) -> bool {
        let Self { plant, journal, zeno, .. } = self;
        plant.dynamics.has_sliding_contact() && zeno.note_trouble(plant) && {
            let (closed, rows) = (plant.mode().closed().to_vec(), plant.mode().binding().to_vec());
            contacts::stop_brief_slips(plant, journal, &closed, &rows)
        }
    }

    /// Acts on the switches and lookups among the causes, and on nothing else.
    pub(crate) fn throw_switches(&mut self, causes: &[Cause]) -> Result<(), Diagnostic> {
        if causes.iter().any(|cause| matches!(cause, Cause::Switch(..) | Cause::Lookup(..))) {
            let is_structural =
                |&cause: &Cause| Kink::of(self.plant.description(), cause).is_some_and(|it| it.structural);
            let before = (self.journal.jumps.is_some() && causes.iter().any(is_structural)).then(|| self.plant.clone());
            crossing::cross(&mut self.plant, &mut self.journal, causes)?;
            if let Some(before) = before.filter(|before| before.state.rates() != self.plant.state.rates()) {
                self.journal.note_jump(|| Jump::Corner { before: before.into(), causes: causes.to_vec() });
            }
            self.plant.scales.observe_jump(&self.plant.state);
        }
        Ok(())
    }

    fn reach_limit(&mut self, index: usize) -> Result<(), Diagnostic> {
        let limit = &self.plant.description().limits[index];
        match limit.outcome {
            Outcome::Fail => return Err(Diagnostic::error(&limit.message).at(&limit.place).remedy(&limit.remedy)),
            Outcome::Warn => self.pass_limit(index),
            // The end of the step has brought the memory up to date.
            Outcome::Remember | Outcome::WarnAtStart => {}
        }
        Ok(())
    }

    fn pass_limit(&mut self, index: usize) {
        let limit = &self.plant.description().limits[index];
        let warning = Diagnostic::warning(&limit.message).at(&limit.place).remedy(&limit.remedy);
        self.journal.warnings.extend([if self.time() > 0.0 { at_time(self.time(), warning) } else { warning }]);
        self.passed[index] = true;
    }

    /// Makes a jump in the state or the constants, whose energy is booked as work. `culprit` starts the sentence of an error.
    pub(crate) fn reset(
        &mut self,
        culprit: &dyn Fn() -> String,
        change: impl FnOnce(&mut State),
    ) -> Result<(), Vec<Diagnostic>> {
        placing::reset(&mut self.plant, &mut self.journal, culprit, change).map(|_| ()).map_err(|error| vec![error])
    }

    /// Makes a change from outside and picks the mode, or makes none if it leaves the model where it cannot be.
    pub(crate) fn change(&mut self, name: &str, change: impl FnOnce(&mut State)) -> Result<(), Vec<Diagnostic>> {
        let (state, mode, sliding) = (self.plant.state.clone(), self.plant.mode().clone(), self.plant.sliding.clone());
        let mut standing = Standing::of(&state, &mode);
        let outcome = self.reset(&|| format!("setting `{name}`"), change).and_then(|()| self.enter(&[], false));
        if outcome.is_err() {
            self.plant.go_back_to(state, mode);
            self.plant.sliding = sliding;
        } else {
            log_mode(&self.plant, &mut self.journal, &mut standing);
        }
        outcome
    }

    /// Checks a state that was placed from outside, and picks its mode, leaving any impact for when the run goes on.
    pub(crate) fn enter(&mut self, stuck: &[usize], is_start: bool) -> Result<(), Vec<Diagnostic>> {
        let mut errors = self.check_limits(is_start);
        errors.extend(self.plant.state.check_shapes().err().into_iter().flatten());
        if errors.is_empty() && (self.plant.has_contacts() || (is_start && self.plant.state.is_stepped())) {
            // Shapes that overlap are the first thing to tell of, even where their contact is not supported.
            let engaged = engage_placed(&mut self.plant);
            errors = placing::inside_contacts(&mut self.plant);
            errors.extend(engaged.err().filter(|_| errors.is_empty()));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let Self { plant, journal, edges, .. } = self;
        edges.take_shapes(&plant.state);
        check_equations(plant).map_err(|error| vec![error])?;
        if plant.has_contacts() {
            plant.observe_forces().map_err(|error| vec![error])?;
            plant.scales.observe_jump(&plant.state);
            contacts::settle(plant, journal, [&[]; 2], stuck, Impacts::Later).map_err(|error| vec![error])?;
        }
        let mut surfaces = Surfaces::at_placing(plant);
        if plant.has_contacts() {
            surfaces.agree_with_contacts(plant, journal, &[], Impacts::Later).map_err(|error| vec![error])?;
        } else {
            surfaces.settle(plant, journal);
        }
        plant.complete();
        self.is_unsettled = true;
        Ok(())
    }

    fn check_limits(&mut self, is_start: bool) -> Vec<Diagnostic> {
        let (system, mut errors) = (self.plant.state.system().clone(), Vec::new());
        let guards = if system.description.limits.is_empty() { Vec::new() } else { self.plant.state.guards().to_vec() };
        for (index, limit) in system.description.limits.iter().enumerate() {
            match limit.outcome {
                _ if guards[limit.guard] >= 0.0 || guards[limit.guard].is_nan() || self.passed[index] => {}
                Outcome::Fail => errors.push(
                    Diagnostic::error(format!("at the start, {}", limit.message))
                        .at(&limit.place)
                        .remedy(&limit.remedy),
                ),
                Outcome::Warn => self.pass_limit(index),
                Outcome::WarnAtStart if is_start => self.pass_limit(index),
                Outcome::WarnAtStart | Outcome::Remember => {}
            }
        }
        errors
    }
}

/// Logs how the mode differs from this one, and brings that up to date.
fn log_mode(plant: &Plant, journal: &mut Journal, standing: &mut Standing) {
    let before = std::mem::replace(standing, Standing::of(&plant.state, plant.mode()));
    journal.mode_change(&plant.state, &before, standing);
}

fn endless_events(description: &Description, events: &[usize]) -> Diagnostic {
    let (all, recent) = (&description.events, &events[events.len() / 2..]);
    if recent.is_empty() {
        return Diagnostic::error("the `if` of a contact is switched back and forth by its own impacts")
            .remedy("make it depend on positions, or on a state that an event sets");
    }
    let names = listed(recent.iter().map(|&event| all[event].name.as_str()));
    Diagnostic::error(format!("the events {names} set one another off without end"))
        .at(&all[recent[0]].place)
        .remedy("give one a `direction` or an `if`, or leave a gap between their thresholds; for dry friction, use `law: stick`")
}
