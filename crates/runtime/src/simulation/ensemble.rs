//! Several runs of one model whose steps share vector lanes.
//!
//! Each run takes its own steps and meets its own events, by the same code as a run on its own. The lanes take over
//! only the stages of a step by an explicit pair, or the steps of a burst. A lane gives the same bits as a single
//! call, so no result depends on which runs are together.

use std::ops::ControlFlow;

use dalembert_system::{Diagnostic, Lanes};

use super::lanes::Room;
use super::rows::RowClock;
use super::run::Run;
use super::{Simulation, Stop};
use crate::observer::Observer;

/// Fewer runs than this are quicker one at a time.
const FEWEST: usize = 3;

/// How a run ended.
pub(crate) type Ending = Result<Stop, Diagnostic>;

/// Runs that are on their way to their durations, with no rows. Each has a tag of its owner's.
pub(crate) struct Ensemble<T> {
    /// Each is about to take a step that it could share.
    members: Vec<(Box<Simulation>, T)>,
    room: Room,
}

impl<T> Ensemble<T> {
    pub(crate) fn new() -> Self {
        Self { members: Vec::new(), room: Room::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    /// Takes in a run, if there are fewer than [`Lanes::COUNT`]. One that has no step to share is run to its end at once.
    pub(crate) fn join(
        &mut self,
        mut simulation: Box<Simulation>,
        tag: T,
        observer: &mut dyn Observer,
    ) -> Option<(Box<Simulation>, T, Ending)> {
        let Some(ending) = proceed(&mut simulation, observer, false) else {
            self.members.push((simulation, tag));
            return None;
        };
        Some((simulation, tag, ending))
    }

    /// Takes each run a step or more further, and hands over those that end.
    pub(crate) fn step(&mut self, observer: &mut dyn Observer, mut ended: impl FnMut((Box<Simulation>, T, Ending))) {
        let is_carried = self.share_bursts();
        self.share_stages();
        for index in (0..self.members.len()).rev() {
            let simulation = &mut *self.members[index].0;
            if !(is_carried[index] && simulation.integrator.burst().is_some())
                && let Some(ending) = proceed(simulation, observer, !is_carried[index])
            {
                let (simulation, tag) = self.members.swap_remove(index);
                ended((simulation, tag, ending));
            }
        }
    }

    /// Carries the bursts on until one of them ends. Gives the members that took part.
    fn share_bursts(&mut self) -> [bool; Lanes::COUNT] {
        let order = self.members.iter().find_map(|it| it.0.integrator.burst()).map(|burst| burst.order());
        let mut lanes = each(&mut self.members, |Simulation { automaton, integrator, .. }| {
            let is_alike = integrator.burst().is_some_and(|burst| Some(burst.order()) == order);
            is_alike.then_some((&mut automaton.plant, &mut **integrator))
        });
        if lanes.iter().flatten().count() < FEWEST {
            return [false; Lanes::COUNT];
        }
        self.room.carry_bursts(&mut lanes);
        lanes.map(|lane| lane.is_some())
    }

    fn share_stages(&mut self) {
        let mut waiting = each(&mut self.members, |simulation| {
            let bounds = simulation.bounds(simulation.settings.duration, f64::INFINITY);
            Some((&simulation.automaton.plant.state, simulation.integrator.foresee(bounds)?))
        });
        while let Some(stages) = waiting.iter().flatten().next().map(|(_, foresight)| foresight.stages()) {
            let mut alike = waiting.each_mut().map(|lane| lane.take_if(|(_, foresight)| foresight.stages() == stages));
            if alike.iter().flatten().count() >= FEWEST {
                self.room.evaluate_stages(stages, &mut alike);
            }
        }
    }
}

/// Something of each member, by lane.
fn each<'a, T, U>(
    members: &'a mut [(Box<Simulation>, T)],
    of: impl Fn(&'a mut Simulation) -> Option<U>,
) -> [Option<U>; Lanes::COUNT] {
    let mut members = members.iter_mut();
    std::array::from_fn(|_| members.next().and_then(|member| of(&mut member.0)))
}

/// Goes on until the next step could be shared, or else to the end. With `is_ready` it stands before such a step.
fn proceed(simulation: &mut Simulation, observer: &mut dyn Observer, is_ready: bool) -> Option<Ending> {
    let mut run = Run::new(simulation, observer, RowClock::silent());
    match run.go_to_a_shared_step(is_ready) {
        Ok(ControlFlow::Continue(())) => None,
        flow => Some(run.stand(flow)),
    }
}
