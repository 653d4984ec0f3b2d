//! Switches whose guards lie at zero.
//!
//! A located switch goes to the far side. That is wrong where its guard only comes down to zero and stays there, as
//! `max(0, x)` does, or the speed of a block that sticks: `sign` is then 0, and `step` is 1. A guard that stops only
//! because of its own switch, as z does with the rate `-step(z)`, keeps the far side, without which it would not stop.

use dalembert_system::{Kernel, Switch, SwitchKind};

use super::Simulation;
use super::log::Subject;
use crate::contact::{choose_mode, touching};
use crate::dynamics::{Dynamics, length, sign};
use crate::guards::rounding;
use crate::linear::{add_scaled, scatter};
use crate::observer::EventKind;

/// A guard that rows leave less than this share of its slope is held by them.
const HELD: f64 = 1e-9;

impl Simulation {
    /// Where the shape of the model hangs on a switch that starts at zero, takes the side that the motion goes to,
    /// so that the rates given are those of the motion that follows.
    pub(super) fn leave_zeros(&mut self) {
        let system = self.dynamics.system.clone();
        let (description, layout) = (&system.description, self.dynamics.layout);
        let switches = description.switches.iter().zip(layout.switch_range());
        let at_zero: Vec<_> =
            switches.filter(|(switch, input)| switch.structural && self.dynamics.inputs[*input] == 0.0).collect();
        if !at_zero.is_empty() {
            let slopes = self.dynamics.guard_slopes();
            for (switch, input) in at_zero.into_iter().filter(|(switch, _)| slopes[switch.guard].is_finite()) {
                self.dynamics.inputs[input] = sign(slopes[switch.guard]);
            }
        }
    }

    /// Zeroes the switches whose guards are exactly zero and still, if they stay still with them so. After
    /// `load_guards`, and leaves them loaded.
    pub(super) fn zero_flat_switches(&mut self) {
        let dynamics = &mut self.dynamics;
        let (noise, mut tried) = (rounding(dynamics), Vec::new());
        // One switch's zero may bring another's guard to zero.
        while let Some(switch) = near_zero(dynamics, 0.0, |_| true).into_iter().find(|switch| !tried.contains(switch)) {
            tried.push(switch);
            if dynamics.guard_slopes()[switch.1] == 0.0 {
                let inputs = dynamics.inputs.clone();
                set_to_zero(dynamics, &[switch], noise);
                if dynamics.guard_slopes()[switch.1] != 0.0 {
                    dynamics.inputs = inputs;
                    dynamics.load_guards();
                }
            }
        }
    }

    /// Zeroes the switches whose guards contact or friction holds at zero, if it still does with them so, and takes
    /// that mode. After `load_guards`, and leaves them loaded.
    pub(super) fn zero_held_switches(&mut self, arriving: &[usize]) {
        if !self.dynamics.mode().has_contact() {
            return;
        }
        let noise = rounding(&self.dynamics) + self.accuracy.noise();
        let mut held = near_zero(&self.dynamics, noise, |switch| !switch.structural);
        if held.is_empty() {
            return;
        }
        // A slip that has just turned back counts too, since it may be the far side that turned it.
        let (mut trial, thresholds) = (self.dynamics.clone(), self.accuracy.thresholds(self.pile_up.coarseness()));
        let (mut rows, description) = (trial.mode().binding.clone(), self.dynamics.description());
        trial.load_involved_rows();
        let slow = trial.mode().sliding().filter(|&(friction, _)| length(trial.slip(friction)) <= thresholds.slip);
        rows.extend(slow.flat_map(|(friction, _)| description.frictions[friction].rows.clone()));
        retain_held(&mut trial, &rows, &mut held);
        if held.is_empty() {
            return;
        }

        set_to_zero(&mut trial, &held, noise);
        let touching = touching(&trial, arriving, &thresholds);
        let choice = trial.load_terms().ok().and_then(|()| choose_mode(&mut trial, &touching, &[], &thresholds).ok());
        let Some(choice) = choice else { return };
        let (count, rows) = (held.len(), choice.mode.binding.clone());
        trial.set_mode(choice.mode);
        retain_held(&mut trial, &rows, &mut held);
        let slopes = trial.guard_slopes();
        let is_still = |&(_, guard): &(usize, usize)| slopes[guard].abs() <= 100.0 * noise;
        if held.len() == count && held.iter().all(is_still) {
            let flipped = trial.flipped_since(self.dynamics.signs());
            self.dynamics = trial;
            self.dynamics.load_guards();
            // The switch that this undoes may be in the log already.
            let news: Vec<_> = flipped
                .into_iter()
                .filter(|&(index, _)| !self.log.holds(EventKind::Switch, Subject::Switch(index)))
                .collect();
            self.log_switches(&news, 0.0);
        }
    }
}

/// The wanted switches that are on one side although their guards are within `noise` of zero, as (switch, guard).
/// A cable's is left out: it is slack or taut.
fn near_zero(dynamics: &Dynamics, noise: f64, is_wanted: impl Fn(&Switch) -> bool) -> Vec<(usize, usize)> {
    let switches = dynamics.description().switches.iter().zip(dynamics.signs()).enumerate();
    let near = switches.filter(|&(_, (switch, &side))| {
        side != 0.0
            && dynamics.guards[switch.guard].abs() <= noise
            && switch.kind != SwitchKind::Cable
            && is_wanted(switch)
    });
    near.map(|(index, (switch, _))| (index, switch.guard)).collect()
}

fn set_to_zero(dynamics: &mut Dynamics, switches: &[(usize, usize)], noise: f64) {
    let (before, first) = (dynamics.guards.clone(), dynamics.layout.switch_range().start);
    switches.iter().for_each(|&(index, _)| dynamics.inputs[first + index] = 0.0);
    dynamics.follow_jumps(&before, noise);
}

/// Keeps the switches whose guards no motion changes that these rows allow. A guard of the rates is judged by those.
fn retain_held(dynamics: &mut Dynamics, rows: &[usize], switches: &mut Vec<(usize, usize)>) {
    if dynamics.load_terms().is_err() {
        return switches.clear();
    }
    let layout = dynamics.layout;
    let mut motion: Vec<f64> = (1..=layout.rates).map(scatter).collect();
    let mut allowed = motion.clone();
    dynamics.span_of(rows);
    dynamics.span.remove_from(&mut allowed);
    let [whole, left] = [&mut motion, &mut allowed].map(|motion| {
        dynamics.mass.unwhiten(motion);
        let (mut as_rates, mut as_shift) = (vec![0.0; layout.inputs()], vec![0.0; layout.inputs()]);
        as_rates[layout.rate_range()].copy_from_slice(motion);
        motion
            .iter()
            .enumerate()
            .for_each(|(rate, &part)| add_scaled(&mut as_shift, part, &dynamics.direction_of(rate)));
        [as_rates, as_shift].map(|direction| dynamics.slopes_of(Kernel::Guards, &direction))
    });
    switches.retain(|&(_, guard)| {
        let by = usize::from(whole[0][guard] == 0.0);
        left[by][guard].abs() < HELD * whole[by][guard].abs()
    });
}
