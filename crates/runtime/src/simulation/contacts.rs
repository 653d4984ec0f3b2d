//! The contacts' part in a transition.

use dalembert_system::{Bound, Diagnostic};

use super::Simulation;
use super::clock::slack;
use super::log::Subject;
use super::transition::Impacts;
use crate::contact::{Blow, Thresholds, choose_mode, collide, touching};
use crate::dynamics::{Grip, Mode};
use crate::guards::{Cause, rounding};
use crate::observer::EventKind;

/// How often bringing slow contacts to rest may call for another look at the rest.
const PASSES: usize = 6;

impl Simulation {
    pub(super) fn has_contacts(&self) -> bool {
        !(self.dynamics.description().contacts.is_empty() && self.dynamics.links.given.is_empty())
    }

    fn load_terms(&mut self) -> Result<(), Diagnostic> {
        self.dynamics.load_terms().map_err(|rate| self.dynamics.no_inertia(rate))
    }

    /// Adds the contacts that arrive with the one that was located. Projection may move them all off zero, and to put
    /// only that one back would tilt a body that lands flat.
    pub(super) fn add_joint_arrivals(&mut self, causes: &mut Vec<Cause>) {
        let Some(&Cause::Gap(located)) = causes.first().filter(|_| self.dynamics.can_drift()) else { return };
        self.dynamics.load_guards();
        let shut = touching(&self.dynamics, &[], &self.accuracy.thresholds(1.0));
        let others = shut.into_iter().filter(|&contact| contact != located && !self.dynamics.mode().is_closed(contact));
        causes.extend(others.map(Cause::Gap));
    }

    /// The projection onto the binding rows may have moved a located gap off zero; this puts it back.
    pub(super) fn shut_gaps(&mut self, arriving: &[usize]) -> Result<(), Diagnostic> {
        if arriving.is_empty() || !self.dynamics.can_drift() {
            return Ok(());
        }
        self.load_terms()?;
        let contacts = &self.dynamics.description().contacts;
        let mut rows = self.dynamics.mode().positional.clone();
        rows.extend(arriving.iter().map(|&contact| contacts[contact].row));
        let state = self.dynamics.state().to_vec();
        self.dynamics.project_positions(&rows);
        // Where the contact is nearly redundant with the rows, that takes a long way round; better to leave it.
        let allowed = 100.0 * self.settings.tolerance * self.dynamics.position_scale(1.0);
        if !self.dynamics.state().iter().zip(&state).all(|(now, before)| (now - before).abs() <= allowed) {
            self.dynamics.state_mut().copy_from_slice(&state);
        }
        self.dynamics.project().map_err(|rate| self.dynamics.no_inertia(rate))
    }

    /// Resolves the impacts, and picks the mode. After `load_guards`, and leaves them loaded.
    pub(super) fn settle_contacts(
        &mut self,
        arriving: &[usize],
        stopping: &[usize],
        impacts: Impacts,
    ) -> Result<(), Diagnostic> {
        if !self.has_contacts() {
            return Ok(());
        }
        let thresholds = self.accuracy.thresholds(self.pile_up.coarseness());
        let touching = touching(&self.dynamics, arriving, &thresholds);
        if touching.is_empty() && self.dynamics.links.given.is_empty() {
            return Ok(());
        }
        let mut locking = Vec::new();
        for pass in 1..=PASSES {
            if impacts == Impacts::Now {
                self.strike(&touching, &locking, &thresholds)?;
            }
            self.load_terms()?;
            match choose_mode(&mut self.dynamics, &touching, stopping, &thresholds) {
                Ok(choice) => {
                    let before = self.dynamics.mode().closed.clone();
                    self.dynamics.set_mode(choice.mode);
                    for (contact, left) in choice.bounces.into_iter().filter(|(contact, _)| !before.contains(contact)) {
                        self.settling.retain(|&(other, _)| other != contact);
                        self.settling.push((contact, self.dynamics.time() + left));
                    }
                    locking.clear();
                    if !choice.has_moved {
                        break;
                    }
                }
                Err(_) if impacts == Impacts::Later => break,
                // No finite force will do, so there is an impact without a collision.
                Err(contacts) if !contacts.is_empty() && pass < PASSES => locking = contacts,
                Err(_) => {
                    self.fall_back();
                    break;
                }
            }
        }
        self.dynamics.project().map_err(|rate| self.dynamics.no_inertia(rate))?;
        self.follow_rates();
        Ok(())
    }

    fn strike(&mut self, touching: &[usize], locking: &[usize], thresholds: &Thresholds) -> Result<(), Diagnostic> {
        self.load_terms()?;
        let signs = self.dynamics.signs().to_vec();
        let energy = self.dynamics.hamiltonian();
        let blows = collide(&mut self.dynamics, touching, locking, thresholds)?;
        if blows.is_empty() {
            return Ok(());
        }
        // The log has the change that was measured, so that it can be held against the work that was booked.
        let unbooked = self.dynamics.hamiltonian() - energy - blows.iter().map(|blow| blow.work).sum::<f64>();
        for &Blow { contact, impulse, work } in &blows {
            let kind =
                if self.dynamics.description().contacts[contact].cable { EventKind::Taut } else { EventKind::Impact };
            self.log.push(
                &self.dynamics,
                kind,
                Subject::Contact(contact),
                impulse,
                work + unbooked / blows.len() as f64,
            );
        }
        self.log_switches(&self.dynamics.flipped_since(&signs), 0.0);
        self.follow_rates();
        Ok(())
    }

    /// Lets the switches follow a jump in the rates since the guards were last loaded, and loads them.
    fn follow_rates(&mut self) {
        let layout = self.dynamics.layout;
        if layout.switches + layout.pieces == 0 {
            return self.dynamics.load_guards();
        }
        let (before, energy) = (self.dynamics.guards.clone(), self.dynamics.hamiltonian());
        let flipped = self.dynamics.follow_jumps(&before, rounding(&self.dynamics) + self.accuracy.position_drift());
        let added = self.dynamics.hamiltonian() - energy;
        self.dynamics.book_work(added);
        self.log_switches(&flipped, added);
    }

    /// The contacts that the state lies inside, each with the depth. After `load_guards`.
    pub(super) fn entered_contacts(&self) -> Vec<(usize, f64)> {
        let allowed = self.accuracy.position_drift().max(1e-9) + rounding(&self.dynamics);
        let depths =
            (0..self.dynamics.description().contacts.len()).map(|contact| (contact, -self.dynamics.gap(contact)));
        depths.filter(|&(_, depth)| depth > allowed || depth.is_nan()).collect()
    }

    /// Opens the closed contacts that a jump in the positions has left behind. After `load_guards`.
    pub(super) fn release_far_contacts(&mut self) {
        let (dynamics, allowed) = (&self.dynamics, self.accuracy.position_drift() + rounding(&self.dynamics));
        let (mode, description) = (dynamics.mode(), dynamics.description());
        let stays = |contact: usize| dynamics.gap(contact) <= allowed;
        if !mode.closed.iter().all(|&contact| stays(contact)) {
            let closed = mode.closed.iter().copied().filter(|&contact| stays(contact)).collect();
            let acts = |&(friction, _): &(usize, Grip)| match description.frictions[friction].bound {
                Bound::Coulomb { contact, .. } => stays(contact),
                Bound::Given => true,
            };
            let mode = Mode::new(description, closed, mode.grips.iter().copied().filter(acts).collect());
            self.dynamics.set_mode(mode);
        }
    }

    /// Logs how the mode differs from an earlier one.
    pub(super) fn log_mode_change(&mut self, before: &Mode) {
        let Self { dynamics, log, settling, .. } = self;
        let (now, description) = (dynamics.mode(), dynamics.description());
        for &contact in before.closed.iter().filter(|&&contact| !now.is_closed(contact)) {
            // One that was still bouncing has had no `rest`, so it has no `release` either.
            if settling.iter().all(|&(other, _)| other != contact) {
                let kind = if description.contacts[contact].cable { EventKind::Slack } else { EventKind::Release };
                log.push(dynamics, kind, Subject::Contact(contact), 0.0, 0.0);
            }
        }
        settling.retain(|&(contact, _)| now.is_closed(contact));
        for &contact in now.closed.iter().filter(|&&contact| !before.is_closed(contact)) {
            let kind = if description.contacts[contact].cable { EventKind::Taut } else { EventKind::Rest };
            if settling.iter().all(|&(other, _)| other != contact) && !log.holds(kind, Subject::Contact(contact)) {
                log.push(dynamics, kind, Subject::Contact(contact), 0.0, 0.0);
            }
        }
        for &(friction, grip) in &now.grips {
            match (before.grip(friction), grip) {
                (Grip::Sliding(_), Grip::Stuck) => {
                    log.push(dynamics, EventKind::Stick, Subject::Friction(friction), 0.0, 0.0)
                }
                (Grip::Stuck, Grip::Sliding(_)) => {
                    log.push(dynamics, EventKind::Slip, Subject::Friction(friction), 0.0, 0.0)
                }
                _ => {}
            }
        }
    }

    /// Logs the rest of each contact whose bounces would have ended by now.
    pub(super) fn log_settled_contacts(&mut self) {
        let now = self.time() + slack(self.time());
        for (contact, _) in self.settling.extract_if(.., |&mut (_, t)| t <= now) {
            let kind =
                if self.dynamics.description().contacts[contact].cable { EventKind::Taut } else { EventKind::Rest };
            self.log.push(&self.dynamics, kind, Subject::Contact(contact), 0.0, 0.0);
        }
    }
}
