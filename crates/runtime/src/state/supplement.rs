//! What the runtime adds to the derived kernels, for compliant contacts and for contact points.
//!
//! The forces of compliant contacts are added to [`Kernel::Terms`]. Some inputs are worked out only when a kernel reads
//! them: the values of pairs, the energy in compliant contacts, and the forces on their rows and on the twist rows.

use std::sync::{Mutex, PoisonError};

use dalembert_collision::{Dual, Vector};
use dalembert_system::{Kernel, PairChannel, PairQuantity, System};

use super::compliance::Spring;
use super::number::{Direction, Number, Varied};
use super::point_rows::{Axes, SIDES};
use super::points::Point;
use super::{RowBuffer, State};
use crate::linear::refill;

pub(super) struct Supplement {
    /// The kernels that read an input which is worked out here, ascending.
    readers: Vec<Kernel>,
    has_compliance: bool,
    /// Locked, and not a cell, only so that a simulation can be shared between threads.
    room: Mutex<Room>,
}

#[derive(Default)]
struct Room {
    /// Each has the values, and then their derivatives.
    inputs: [Vec<f64>; 2],
    poses: [Vec<f64>; 2],
    rows: [RowBuffer; 2],
    wanted: Vec<usize>,
    written: Vec<(usize, f64)>,
}

impl Clone for Supplement {
    fn clone(&self) -> Self {
        Self { readers: self.readers.clone(), has_compliance: self.has_compliance, room: Mutex::default() }
    }
}

impl Supplement {
    /// None if the derived kernels need none.
    pub(super) fn new(system: &System, has_compliance: bool) -> Option<Self> {
        let (description, layout) = (&system.description, system.description.layout);
        if description.collisions.is_empty() && !has_compliance {
            return None;
        }
        let mut is_worked_out = vec![false; layout.inputs()];
        is_worked_out[layout.channel_range()].fill(true);
        let twists = description.collisions.colliders.iter().flat_map(|collider| collider.twist).flatten();
        let springs = description.contacts.iter().filter(|it| it.law.compliance.is_some()).map(|it| it.row);
        twists.chain(springs).for_each(|row| is_worked_out[layout.force_range().start + row] = true);
        let reads = |&&(kernel, outputs): &&(Kernel, usize)| {
            matches!(kernel, Kernel::Guards | Kernel::Energy | Kernel::Outputs | Kernel::Targets | Kernel::Reset(_))
                && system.dependence(kernel).inputs_of(0..outputs).any(|input| is_worked_out[input])
        };
        let readers = description.kernels.iter().filter(reads).map(|entry| entry.0).collect();
        Some(Self { readers, has_compliance, room: Mutex::default() })
    }

    #[inline]
    pub(super) fn affects(&self, kernel: Kernel) -> bool {
        match kernel {
            Kernel::Terms => self.has_compliance,
            Kernel::Rows(_) | Kernel::Derivative | Kernel::Poses => false,
            _ => self.readers.binary_search(&kernel).is_ok(),
        }
    }

    /// Writes a kernel's outputs, or their derivatives `along` a direction. The gaps of pairs follow `inputs`, if those
    /// are not the state's own.
    pub(super) fn evaluate(
        &self,
        state: &State,
        kernel: Kernel,
        inputs: &[f64],
        along: Option<Direction>,
        out: &mut [f64],
    ) {
        let room = &mut *self.room.lock().unwrap_or_else(PoisonError::into_inner);
        if kernel == Kernel::Terms {
            let (derived, bounds) = out.split_at_mut(state.system().description.outputs(kernel));
            state.run_kernel(kernel, inputs, along, derived);
            bounds.fill(0.0);
            return match along {
                None => room.add_springs::<f64>(state, None, out),
                Some(_) => room.add_springs::<Dual<f64>>(state, along, out),
            };
        }
        room.complete_inputs::<f64>(state, inputs, None);
        if along.is_some() {
            room.complete_inputs::<Dual<f64>>(state, inputs, along);
        }
        let along = along.map(|along| Direction { inputs: &room.inputs[1], ..along });
        state.run_kernel(kernel, &room.inputs[0][..state.inputs().len()], along, out);
    }
}

impl Room {
    /// Calls `visit(contact, its row, its spring)` for each that is pressed.
    fn springs<T: Number>(
        &mut self,
        state: &State,
        along: Option<Direction>,
        mut visit: impl FnMut(usize, Varied, Spring<T>),
    ) {
        let (contacts, pressed) = (&state.description().contacts, state.activity().pressed());
        refill(&mut self.wanted, pressed.iter().map(|&contact| contacts[contact].row));
        let [values, slopes] = &mut self.rows;
        let values = values.at(state, &self.wanted);
        let slopes = along.map(|along| slopes.along(state, &self.wanted, along.inputs, along.constants));
        let along = along.unwrap_or_default();
        let inputs = Varied { values: state.inputs(), slopes: along.inputs };
        let constants = Varied { values: state.constants(), slopes: along.constants };
        for (&contact, &row) in pressed.iter().zip(&self.wanted) {
            let row = Varied { values: values.outputs(row), slopes: slopes.map_or(&[], |slopes| slopes.outputs(row)) };
            visit(contact, row, Spring::new(state, contact, row, inputs, constants));
        }
    }

    fn add_springs<T: Number>(&mut self, state: &State, along: Option<Direction>, terms: &mut [f64]) {
        let (description, first_force, count) =
            (state.description(), state.layout().positions, state.integrated().len());
        let constants = Varied { values: state.constants(), slopes: along.unwrap_or_default().constants };
        self.springs(state, along, |contact, row, Spring::<T> { force, power, .. }| {
            for (rate, at) in description.rows[description.contacts[contact].row].rates.iter().zip(3..) {
                terms[first_force + rate] += (force * row.get(at)).result();
            }
            terms[count - 1] += power.result();
            if let Some((friction, coefficient)) = state.topology().friction_of(contact) {
                let (bound, at) = ((force * constants.get(coefficient)).result(), state.topology().bounds_of(friction));
                terms[at..at + 2].copy_from_slice(&[if force.value() > 0.0 { bound } else { 0.0 }, bound]);
            }
        });
    }

    /// Makes a copy of the inputs, or of the direction, with all that is worked out here filled in.
    fn complete_inputs<T: Number>(&mut self, state: &State, inputs: &[f64], along: Option<Direction>) {
        let (layout, description, part) = (state.layout(), state.description(), usize::from(along.is_some()));
        let own = &mut self.inputs[part];
        match along {
            None => refill(own, inputs.iter().chain(&state.forces()[layout.forces..]).copied()),
            Some(along) => refill(own, along.inputs.iter().copied()),
        }
        own.resize(layout.force_range().start + description.rows.len(), 0.0);
        if state.topology().has_compliance() && !state.is_stepped() {
            let (mut written, mut stored) = (std::mem::take(&mut self.written), 0.0);
            self.springs(state, along, |contact, _, Spring::<T> { force, energy, .. }| {
                let input = layout.force_range().start + description.contacts[contact].row;
                written.push((input, if force.value() > 0.0 { force.result() } else { 0.0 }));
                stored += energy.result();
            });
            written.push((layout.channel_range().end - 1, stored));
            written.drain(..).for_each(|(input, value)| self.inputs[part][input] = value);
            self.written = written;
        }
        if state.world().is_some() {
            self.poses[part].resize(description.outputs(Kernel::Poses), 0.0);
            state.run_kernel(Kernel::Poses, inputs, along, &mut self.poses[part]);
            let [inputs, poses] = [&self.inputs, &self.poses].map(|[values, slopes]| Varied { values, slopes });
            Loads { state, inputs, poses }.write::<T>(&mut self.written);
            self.written.drain(..).for_each(|(input, value)| self.inputs[part][input] += value);
        }
    }
}

/// The forces of the contact points.
struct Loads<'a> {
    state: &'a State,
    inputs: Varied<'a>,
    poses: Varied<'a>,
}

impl Loads<'_> {
    /// Lists what to add to the channels and to the forces on the twist rows, by input.
    fn write<T: Number>(&self, sums: &mut Vec<(usize, f64)>) {
        let (state, layout) = (self.state, self.state.layout());
        let (collisions, world) = (&state.description().collisions, state.world().expect("it has points"));
        for (&PairChannel { pair, quantity }, input) in collisions.channels.iter().zip(layout.channel_range()) {
            let points = || state.points().of_pair(pair).filter(|point| !point.is_vacant);
            let value = match quantity {
                PairQuantity::Gap => {
                    let members = &collisions.sets[pair.set].members;
                    world.distance(pair, pair.members.map(|member| self.poses.pose(members[member].collider)))
                }
                PairQuantity::Force => points().fold(T::of(0.0), |sum, point| sum + self.multiplier(point, 0)),
                PairQuantity::Friction => {
                    let rubbing = |point| self.force(point, &self.axes(point), 1);
                    let sum = points().fold(Vector::of([0.0; 3]), |sum: Vector<T>, point| sum + rubbing(point));
                    if sum.dot(sum).value() > 0.0 { sum.length() } else { T::of(0.0) }
                }
            };
            sums.push((input, value.result()));
        }
        let points = state.points().contacts().filter_map(|contact| state.point(contact));
        for point in points.filter(|point| self.multiplier::<f64>(point, 0) != 0.0) {
            let axes = self.axes::<T>(point);
            let force = self.force(point, &axes, 0);
            for (side, sign) in SIDES.into_iter().enumerate() {
                let parts = collisions.colliders[point.colliders[side]].twist.into_iter().zip(axes.wrench(side, force));
                sums.extend(
                    parts.filter_map(|(row, part)| Some((layout.force_range().start + row?, sign * part.result()))),
                );
            }
        }
    }

    fn multiplier<T: Number>(&self, point: &Point, row: usize) -> T {
        let first = self.state.description().contacts[point.contact].row;
        self.inputs.get(self.state.layout().force_range().start + first + row)
    }

    fn axes<T: Number>(&self, point: &Point) -> Axes<T> {
        Axes::new(self.state.world().expect("it has points"), point, point.colliders.map(|it| self.poses.pose(it)))
    }

    /// The sum of the forces on a point's rows, from its row `first` on.
    fn force<T: Number>(&self, point: &Point, axes: &Axes<T>, first: usize) -> Vector<T> {
        let parts = (first..=point.tangents).map(|row| axes.directions[row] * self.multiplier(point, row));
        parts.fold(Vector::of([0.0; 3]), |sum, part| sum + part)
    }
}
