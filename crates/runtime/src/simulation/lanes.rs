//! Moves the numbers of several runs of one model into vector lanes, and back.

use std::sync::Arc;

use dalembert_ode::{Burst, Foresight};
use dalembert_system::{Kernel, Lanes, Layout, System};

use super::integrator::Integrator;
use crate::linear::{larger, refill, smaller};
use crate::plant::Plant;
use crate::state::State;

const FIRST_INTEGRATED: usize = Layout::TIME + 1;

#[derive(Default)]
pub(super) struct Room {
    inputs: Vec<Lanes>,
    constants: Vec<Lanes>,
    control: Vec<Lanes>,
    outputs: Vec<Lanes>,
    /// The least and the greatest of each variable in a burst.
    ranges: Vec<[Lanes; 2]>,
    one: Vec<f64>,
}

impl Room {
    /// Takes in the inputs and the constants, and gives the model.
    fn load<'a>(&mut self, states: impl Iterator<Item = Option<&'a State>>) -> Option<Arc<System>> {
        let mut system = None;
        for (lane, state) in states.enumerate().filter_map(|(lane, state)| Some((lane, state?))) {
            for (all, own) in [(&mut self.inputs, state.inputs()), (&mut self.constants, state.constants())] {
                all.resize(own.len(), Lanes::default());
                put(own, all, lane);
            }
            system = Some(state.system());
        }
        system.cloned()
    }

    /// Gives each attempt, of this many stages, their slopes.
    pub(super) fn evaluate_stages(&mut self, stages: usize, lanes: &mut [Option<(&State, Foresight)>; Lanes::COUNT]) {
        let Some(system) = self.load(lanes.iter().map(|lane| lane.as_ref().map(|it| it.0))) else { return };
        self.outputs.resize(system.description.layout.integrated_range().len(), Lanes::default());
        for stage in 0..stages {
            let is_wanted: [bool; Lanes::COUNT] = std::array::from_fn(|lane| {
                let Some((t, y)) = lanes[lane].as_mut().and_then(|it| it.1.point(stage)) else { return false };
                self.inputs[Layout::TIME].0[lane] = t;
                put(y, &mut self.inputs[FIRST_INTEGRATED..], lane);
                true
            });
            if is_wanted.contains(&true) {
                system.evaluate_lanes(Kernel::Derivative, &self.inputs, &self.constants, &mut self.outputs);
            }
            for (lane, member) in lanes.iter_mut().enumerate().filter(|&(lane, _)| is_wanted[lane]) {
                let slopes = member.as_mut().map_or(&mut [][..], |it| it.1.slope(stage));
                slopes.iter_mut().zip(&self.outputs).for_each(|(slope, all)| *slope = all.0[lane]);
            }
        }
    }

    /// Takes the steps of these runs' bursts, which are of one order, until one of them ends.
    pub(super) fn carry_bursts(&mut self, lanes: &mut [Option<(&mut Plant, &mut Integrator)>; Lanes::COUNT]) {
        let Some(system) = self.load(lanes.iter().map(|lane| lane.as_ref().map(|it| &it.0.state))) else { return };
        let size = system.description.layout.integrated_range().len();
        self.control.resize(1 + size, Lanes::default());
        let mut bursts: [Option<Burst>; Lanes::COUNT] = std::array::from_fn(|lane| {
            let integrator = &lanes[lane].as_ref()?.1;
            put(integrator.burst_weights(), &mut self.control[1..], lane);
            integrator.burst()
        });
        let order = bursts.iter().flatten().next().map_or(0, Burst::order);
        self.outputs.resize(2 + (2 + order) * size, Lanes::default());

        refill(&mut self.ranges, self.inputs[FIRST_INTEGRATED..][..size].iter().map(|&start| [start; 2]));

        let (mut is_dropped, mut is_over) = ([false; Lanes::COUNT], false);
        while !is_over {
            for (lane, burst) in bursts.iter().enumerate().filter_map(|(lane, burst)| Some((lane, burst.as_ref()?))) {
                (self.inputs[Layout::TIME].0[lane], self.control[0].0[lane]) = (burst.time(), burst.end());
            }
            system.taylor_step_lanes(&self.inputs, &self.constants, &self.control, &mut self.outputs);
            let (y, outputs) = (&mut self.inputs[FIRST_INTEGRATED..][..size], &mut self.outputs);
            for (lane, burst) in bursts.iter_mut().enumerate().filter_map(|(lane, burst)| Some((lane, burst.as_mut()?)))
            {
                is_dropped[lane] = !burst.take([outputs[0].0[lane], outputs[1].0[lane]]);
                is_over |= is_dropped[lane] || burst.is_spent();
                if is_dropped[lane] {
                    outputs[2..].iter_mut().zip(&*y).for_each(|(end, start)| end.0[lane] = start.0[lane]);
                }
            }
            for ((value, [low, high]), &end) in y.iter_mut().zip(&mut self.ranges).zip(&outputs[2..]) {
                low.0 = std::array::from_fn(|lane| smaller(end.0[lane], low.0[lane]));
                high.0 = std::array::from_fn(|lane| larger(end.0[lane], high.0[lane]));
                *value = end;
            }
        }

        for (lane, (member, burst)) in lanes.iter_mut().zip(bursts).enumerate() {
            let Some(((plant, integrator), burst)) = member.as_mut().zip(burst) else { continue };
            for end in 0..2 {
                refill(&mut self.one, self.ranges.iter().map(|range| range[end].0[lane]));
                plant.scales.pass_through(&self.one);
            }
            refill(&mut self.one, self.inputs[FIRST_INTEGRATED..][..size].iter().map(|all| all.0[lane]));
            plant.state.move_to(burst.time(), &self.one);
            integrator.catch_up(burst, &self.one, is_dropped[lane]);
        }
    }
}

#[inline]
fn put(own: &[f64], all: &mut [Lanes], lane: usize) {
    all.iter_mut().zip(own).for_each(|(all, own)| all.0[lane] = *own);
}
