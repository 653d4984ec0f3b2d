//! When a transition comes in the neighbouring runs, and whether they all have the same events in the same order.

use dalembert_system::Place;

use super::bundle::Bundle;
use super::doubts::{Doubt, Doubts, those};
use super::tangents::aim_along_motion;
use super::{timing, touches};
use crate::equations::RowBuffer;
use crate::events::Cause;
use crate::hybrid::Automaton;
use crate::plant::Plant;

/// What has no time of its own is set off by a transition within this share of the longest step before it.
pub(super) const SOON: f64 = 1e-4;

/// Two events coincide within this many times the tolerance, of the longest step.
const TOGETHER: f64 = 10.0;

/// Two delays are the same within this share.
const ALIKE: f64 = 1e-4;

/// The motion has turned if it changes by more than this share.
const TURNED: f64 = 1e-7;

type Subject = Option<(String, Place)>;

/// One transition, while it is being made.
pub(super) struct Passage {
    pub(super) delays: Vec<f64>,
    /// The integrated columns and the motion, before it.
    pub(super) integrands: Vec<f64>,
    motion: Vec<f64>,
    subject: Subject,
    /// What is wrong with the delays, if the transition turns out to change anything, and for which directions.
    doubt: Option<(Doubt, Vec<bool>)>,
}

impl Passage {
    pub(super) fn set_out(&mut self, plant: &mut Plant, bundle: &mut Bundle) {
        aim_along_motion(plant, &mut bundle.motion[0]);
        self.motion.clone_from(&bundle.motion[0].inputs);
    }

    /// Whether the bundle's motion differs from that before.
    pub(super) fn has_turned(&self, Bundle { motion: [motion], sizes, .. }: &Bundle) -> bool {
        let mut all = self.motion.iter().zip(&motion.inputs).zip(sizes);
        all.any(|((before, after), size)| (after - before).abs() > TURNED * (before.abs() + size / sizes[0]))
    }
}

/// What is kept of the transitions so far.
#[derive(Clone)]
pub(super) struct Transitions {
    /// The time and the delays of the last, and the same with the subject for the last that changed anything.
    last: (f64, Vec<f64>),
    felt: Option<(f64, Vec<f64>, Subject)>,
    /// Whether the last one's delays are known.
    is_located: bool,
}

impl Transitions {
    pub(super) fn new(t: f64, directions: usize) -> Self {
        Self { last: (t, vec![0.0; directions]), felt: None, is_located: true }
    }

    pub(super) fn delays(&self) -> &[f64] {
        &self.last.1
    }

    /// Finds the delays of the transition that is about to be made for these causes, and for the ticks that are due.
    pub(super) fn approach(
        &self,
        Automaton { plant, clocks, .. }: &mut Automaton,
        (bundle, buffer): (&mut Bundle, &mut RowBuffer),
        causes: &[Cause],
    ) -> Passage {
        let (t, count) = (plant.state.time(), bundle.directions.len());
        let (is_soon, mut timed) = (t - self.last.0 <= SOON * bundle.sizes[0], Vec::new());
        for &cause in causes {
            // A switch that leaves zero has no guard that crosses it.
            let is_set_off = matches!(cause, Cause::Switch(index, _) if plant.state.signs()[index] == 0.0);
            // No force changes with the features of shapes that do not touch.
            let is_idle = matches!(cause, Cause::Margin(..))
                && !plant.mode().has_contact()
                && plant.state.activity().pressed().is_empty();
            if !(is_idle || (is_set_off && is_soon)) {
                timed.extend(timing::slopes(plant, bundle, buffer, cause).and_then(|it| Some((it.delays()?, cause))));
            }
        }
        for event in clocks.ticking(t) {
            timed.extend(
                timing::tick_delays(&plant.state, &bundle.directions, event).zip(Some(Cause::Crossing(event, 0.0))),
            );
        }
        let named = timed.last().map(|it| it.1).or(causes.first().copied());
        let subject = named.and_then(|it| it.subject(plant.description())).map(|it| (it.0.into(), it.1.clone()));
        let (delays, doubt) = match timed.split_first() {
            None if causes.is_empty() || (is_soon && self.is_located) => (self.last.1.clone(), None),
            None => (vec![0.0; count], Some((Doubt::Unlocated, vec![true; count]))),
            Some(((first, _), others)) => {
                let each = Vec::from_iter(others.iter().map(|(other, _)| parted(plant, bundle, first, other)));
                let parted = (0..count).map(|at| each.iter().any(|parted| parted[at])).collect();
                (first.clone(), Some((Doubt::Coincidence, parted)))
            }
        };
        Passage { delays, integrands: Vec::new(), motion: Vec::new(), subject, doubt }
    }

    /// Takes note of a transition that has been made. If it `is_felt`, its time matters.
    pub(super) fn leave(
        &mut self,
        plant: &Plant,
        (bundle, doubts): (&Bundle, &mut Doubts),
        passage: Passage,
        is_felt: bool,
    ) {
        let (Passage { delays, subject, doubt, .. }, t) = (passage, plant.state.time());
        self.is_located = !matches!(doubt, Some((Doubt::Unlocated, _)));
        if is_felt {
            let with_last =
                self.just_felt(plant, bundle).map(|last| (Doubt::Coincidence, parted(plant, bundle, &delays, last.0)));
            for (doubt, concerns) in doubt.into_iter().chain(with_last) {
                doubts.raise((doubt, t), named(&subject), those(&bundle.directions, |at| concerns[at]));
            }
            self.felt = Some((t, delays.clone(), subject));
        }
        self.last = (t, delays);
    }

    /// The delays and the subject of a transition at this very instant that has changed something.
    fn just_felt(&self, plant: &Plant, bundle: &Bundle) -> Option<(&[f64], &Subject)> {
        let (t, delays, subject) = self.felt.as_ref()?;
        (plant.state.time() - t <= instant(plant, bundle)).then_some((delays, subject))
    }

    /// Raises a doubt for each event that would come before the end along some direction, and after it along the opposite.
    pub(super) fn check_end(
        &self,
        Automaton { plant, clocks, .. }: &mut Automaton,
        (bundle, buffer): (&mut Bundle, &mut RowBuffer),
        doubts: &mut Doubts,
        end: &[f64],
    ) {
        let (t, causes, mut timed) = (plant.state.time(), touches::watched(plant), Vec::new());
        for (&cause, value) in causes.iter().zip(touches::values(plant, &causes)) {
            let slopes =
                (value.abs() <= touches::error(plant, cause)).then(|| timing::slopes(plant, bundle, buffer, cause));
            let slopes =
                slopes.flatten().filter(|slopes| slopes.rate.abs() * bundle.sizes[0] > touches::error(plant, cause));
            timed.extend(slopes.and_then(|slopes| slopes.delays()).zip(Some(cause)));
        }
        for event in clocks.ticking(t) {
            timed.extend(
                timing::tick_delays(&plant.state, &bundle.directions, event).zip(Some(Cause::Crossing(event, 0.0))),
            );
        }
        let coming = timed.iter().map(|(delays, cause)| (&delays[..], cause.subject(plant.description())));
        for (delays, subject) in coming.chain(self.just_felt(plant, bundle).map(|last| (last.0, named(last.1)))) {
            let parted = parted(plant, bundle, delays, end);
            doubts.raise((Doubt::AtEnd, t), subject, those(&bundle.directions, |at| parted[at]));
        }
    }
}

fn named(subject: &Subject) -> Option<(&str, &Place)> {
    subject.as_ref().map(|(name, place)| (name.as_str(), place))
}

fn instant(plant: &Plant, bundle: &Bundle) -> f64 {
    TOGETHER * plant.scales.decisive() * bundle.sizes[0]
}

/// For each direction, whether it parts two events that have these delays.
fn parted(plant: &Plant, bundle: &Bundle, first: &[f64], second: &[f64]) -> Vec<bool> {
    let all = first.iter().zip(second).zip(bundle.lengths(plant));
    all.map(|((a, b), length)| (a - b).abs() > ALIKE * (a.abs().max(b.abs()) + bundle.sizes[0] * length)).collect()
}
