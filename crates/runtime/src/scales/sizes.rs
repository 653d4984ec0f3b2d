//! The size of each position, rate and state: what its tolerance is relative to.
//!
//! A variable's own size is the range that it has covered. An angle has the radian besides, and a state its distance
//! from zero. Coordinates that act on one another form a *group*, and share a floor, since the errors of one reach the
//! others. What is in another group has no say.

use dalembert_system::{Kernel, Layout};
use serde::{Deserialize, Serialize};

use crate::equations::Equations;
use crate::linear::{Partition, larger, refill, smaller};
use crate::state::State;

/// A coordinate's size is up to this many times its own, if the largest of its group is as large.
const LEEWAY: f64 = 10.0;

/// It is at least this share of the largest, so that one which only trembles does not set the step.
const GROUP_FLOOR: f64 = 0.01;

/// A start that is within these shares of its group's size says that the coordinate is meant to be that small.
/// Less is a rounded zero.
const MEANT_SMALL: std::ops::Range<f64> = 1e-14..1e-4;

/// States have no unit in common. But one that is this far below the largest is only the front of a disturbance that
/// is passing down a chain of them.
const STATE_FLOOR: f64 = 1e-24;

/// What rests on contacts has no range yet. Its size is then this share of the motion that its load would cause.
const OF_LOAD: f64 = 0.03;

/// The least and the greatest value of each position, rate and state, and the time over which they were seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ranges {
    elapsed: f64,
    bounds: Vec<[f64; 2]>,
}

/// Each array has an entry for the lengths, or whatever else is not an angle, and one for the angles.
#[derive(Clone, Default)]
struct Group {
    /// The radius of gyration, which turns its angles into lengths; 0 if it has none.
    radius: f64,
    has_contacts: bool,
    /// The largest start, as written.
    start: [f64; 2],
    /// The largest of its own sizes.
    position: [f64; 2],
    rate: [f64; 2],
    /// The largest of its present rates.
    fastest: [f64; 2],
    /// The largest acceleration that the applied forces would give.
    acceleration: [f64; 2],
    /// The same at present, whether or not the group has contacts.
    unconstrained: [f64; 2],
    /// The position and the rate that follow from the largest.
    supported: [[f64; 2]; 2],
}

#[derive(Clone)]
pub(crate) struct Sizes {
    /// The longest step, as the time over which a load is imagined to act.
    horizon: f64,
    /// The distance across the model's frames at the start.
    extent: Option<f64>,
    groups: Vec<Group>,
    /// By rate: its group and whether it is an angle, and the larger of its position and rate as written.
    members: Vec<(usize, usize)>,
    starts: Vec<[f64; 2]>,
    ranges: Ranges,
    time: f64,
    positions: Vec<f64>,
    lengths: Vec<f64>,
    rates: Vec<f64>,
    magnitudes: Vec<f64>,
    rate_magnitudes: Vec<f64>,
    acceleration_magnitudes: Vec<f64>,
    units: Vec<f64>,
    coarseness: f64,
    largest_state: f64,
}

impl Sizes {
    pub(super) fn new(start: &State, horizon: f64) -> Self {
        let (layout, topology, extent) = (start.layout(), start.topology(), extent(start));
        let (mut partition, mut groups) = (couple(start), Vec::<Group>::new());
        let (mut members, mut starts) = (Vec::<(usize, usize)>::new(), Vec::new());
        for rate in 0..layout.rates {
            let (seat, root) = (topology.seat_of_rate(rate), partition.find(rate));
            groups.extend((root == rate).then(Group::default));
            let (group, kind) =
                (if root == rate { groups.len() - 1 } else { members[root].0 }, usize::from(seat.is_angle));
            let position = if seat.is_orientation { 1.0 } else { start.inputs()[seat.position].abs() };
            groups[group].start[kind] = groups[group].start[kind].max(position);
            members.push((group, kind));
            starts.push([position, start.rates()[rate].abs()]);
        }
        let description = start.description();
        let rows = description.rows.iter().enumerate().filter(|&(row, _)| !topology.is_constraint(row));
        rows.flat_map(|(_, row)| row.rates.first()).for_each(|&rate| groups[members[rate].0].has_contacts = true);
        find_radii(start, &members, &mut groups);
        let unit = |&(group, kind): &(usize, usize)| {
            let known = [groups[group].radius, extent.unwrap_or(0.0), groups[group].start[0]];
            known.into_iter().find(|&length| length > 0.0 && kind == 0).unwrap_or(1.0)
        };
        let (units, zeros) = (members.iter().map(unit).collect(), vec![0.0; layout.rates]);
        let [positions, lengths, rates, magnitudes, rate_magnitudes] = [(); 5].map(|()| zeros.clone());
        let (ranges, time, coarseness) = (Ranges::default(), 0.0, 1.0);
        let mut sizes = Self {
            horizon,
            extent,
            groups,
            members,
            starts,
            ranges,
            time,
            positions,
            lengths,
            rates,
            magnitudes,
            rate_magnitudes,
            acceleration_magnitudes: zeros,
            units,
            coarseness,
            largest_state: 0.0,
        };
        sizes.start_from(start, None);
        sizes
    }

    pub(super) fn start_from(&mut self, state: &State, ranges: Option<Ranges>) {
        let values = &state.inputs()[Layout::TIME + 1..state.layout().work()];
        let fits = |ranges: &Ranges| ranges.bounds.len() == values.len() && ranges.elapsed >= 0.0;
        let fresh = || Ranges { elapsed: 0.0, bounds: values.iter().map(|&value| [value; 2]).collect() };
        (self.ranges, self.time) = (ranges.filter(fits).unwrap_or_else(fresh), state.time());
        self.observe(state);
    }

    #[inline]
    pub(super) fn widen(&mut self, integrated: &[f64]) {
        for ([low, high], &value) in self.ranges.bounds.iter_mut().zip(integrated) {
            (*low, *high) = (smaller(value, *low), larger(value, *high));
        }
    }

    pub(super) fn observe(&mut self, state: &State) {
        self.widen(state.integrated());
        self.ranges.elapsed += (state.time() - std::mem::replace(&mut self.time, state.time())).max(0.0);
        self.largest_state =
            crate::linear::largest(self.ranges.bounds[state.layout().state_range().start - 1..].as_flattened());
        self.take_own_sizes(state);
        self.share_floors(state);
    }

    fn take_own_sizes(&mut self, state: &State) {
        self.groups.iter_mut().for_each(|group| [group.position, group.rate, group.fastest] = [[0.0; 2]; 3]);
        let ((of_positions, of_rates), elapsed) =
            (self.ranges.bounds.split_at(state.layout().positions), self.ranges.elapsed);
        let count = self.members.len();
        let (seats, of_rates, present) =
            (&state.topology().seats_by_rate()[..count], &of_rates[..count], &state.rates()[..count]);
        let (positions, rates) = (&mut self.positions[..count], &mut self.rates[..count]);
        for (rate, &(group, kind)) in self.members.iter().enumerate() {
            let seat = seats[rate];
            let ([low, high], [slow, fast]) = (of_positions[seat.position - 1], of_rates[rate]);
            let (position, speed) = match (seat.is_orientation, seat.is_angle) {
                (true, _) => (1.0, larger(fast, -slow)),
                (false, true) => (smaller(larger(high, -low), 1.0), larger(fast, -slow)),
                // What a steady speed covers is no size.
                (false, false) => (smaller((fast - slow) * elapsed, high - low), fast - slow),
            };
            let group = &mut self.groups[group];
            (positions[rate], rates[rate]) = (position, speed);
            group.fastest[kind] = larger(present[rate].abs(), group.fastest[kind]);
            (group.position[kind], group.rate[kind]) =
                (larger(position, group.position[kind]), larger(speed, group.rate[kind]));
        }
        for Group { radius, position, rate, .. } in self.groups.iter_mut().filter(|group| group.radius > 0.0) {
            *position = [position[0].max(*radius * position[1]), position[1].max(position[0] / *radius).min(1.0)];
            *rate = [rate[0].max(*radius * rate[1]), rate[1].max(rate[0] / *radius)];
        }
    }

    fn share_floors(&mut self, state: &State) {
        let (count, inputs, mut coarseness) = (self.members.len(), state.inputs(), 1.0);
        let (seats, starts) = (&state.topology().seats_by_rate()[..count], &self.starts[..count]);
        let (positions, rates, lengths) =
            (&mut self.positions[..count], &mut self.rates[..count], &mut self.lengths[..count]);
        let (magnitudes, rate_magnitudes) = (&mut self.magnitudes[..count], &mut self.rate_magnitudes[..count]);
        let longest = [self.extent.unwrap_or(f64::INFINITY), f64::INFINITY];
        for (rate, &(group, kind)) in self.members.iter().enumerate() {
            let (group, seat) = (&self.groups[group], seats[rate]);
            let (largest, own) = ([group.position[kind], group.rate[kind]], [positions[rate], rates[rate]]);
            let smallness = (starts[rate][0] / largest[0]).max(starts[rate][1] / largest[1]);
            let floor = if MEANT_SMALL.contains(&smallness) { smallness } else { GROUP_FLOOR };
            let [position, speed] = std::array::from_fn(|part| {
                let least = larger(group.supported[kind][part], floor * largest[part]);
                larger(smaller(LEEWAY * own[part], largest[part]), least)
            });
            (positions[rate], rates[rate], lengths[rate]) = (position, speed, smaller(position, longest[kind]));
            let value = if seat.is_orientation { 0.0 } else { inputs[seat.position].abs() };
            rate_magnitudes[rate] = group.fastest[kind];
            if seat.is_angle {
                (magnitudes[rate], coarseness) = (value + 1.0, larger(value, coarseness));
            } else {
                let [low, high] = self.ranges.bounds[seat.position - 1];
                magnitudes[rate] = value + larger(high - low, position);
            }
        }
        self.coarseness = coarseness;
    }

    pub(super) fn observe_forces(&mut self, equations: &Equations) {
        let mut has_grown = false;
        self.groups.iter_mut().for_each(|group| group.unconstrained = [0.0; 2]);
        for ((&(group, kind), force), inertia) in
            self.members.iter().zip(equations.terms.force()).zip(equations.mass.diagonal())
        {
            let (group, acceleration) = (&mut self.groups[group], force.abs() / inertia);
            group.unconstrained[kind] = larger(acceleration, group.unconstrained[kind]);
            if group.has_contacts && acceleration > 1.5 * group.acceleration[kind] && acceleration.is_finite() {
                (group.acceleration[kind], has_grown) = (acceleration, true);
                group.support(self.horizon, self.extent);
            }
        }
        for (magnitude, &(group, kind)) in self.acceleration_magnitudes.iter_mut().zip(&self.members) {
            *magnitude = self.groups[group].shared(self.groups[group].unconstrained)[kind];
        }
        if has_grown {
            self.observe(equations.state);
        }
    }

    /// By rate. An orientation's is in radians.
    pub(crate) fn positions(&self) -> &[f64] {
        &self.positions
    }

    /// The same, but no larger than the model: how far it travels says nothing of how its parts fit.
    pub(crate) fn lengths(&self) -> &[f64] {
        &self.lengths
    }

    pub(crate) fn rates(&self) -> &[f64] {
        &self.rates
    }

    /// By rate, what the rounding of each position is relative to.
    pub(crate) fn magnitudes(&self) -> &[f64] {
        &self.magnitudes
    }

    /// By rate, what the rounding of a row's speed is relative to: a rounded gradient takes in its neighbours' rates.
    pub(crate) fn rate_magnitudes(&self) -> &[f64] {
        &self.rate_magnitudes
    }

    /// By rate, what the rounding of a row's acceleration is relative to: the accelerations that the rows must cancel.
    pub(crate) fn acceleration_magnitudes(&self) -> &[f64] {
        &self.acceleration_magnitudes
    }

    /// By rate, a length of the model, or a radian. Unlike the sizes, it does not depend on the motion.
    pub(crate) fn units(&self) -> &[f64] {
        &self.units
    }

    /// The most that the applied forces of a rate's group, if it has contacts, have tried to accelerate it.
    pub(crate) fn acceleration(&self, rate: usize) -> f64 {
        let (group, kind) = self.members[rate];
        self.groups[group].acceleration[kind]
    }

    pub(crate) fn state(&self, state: &State, index: usize) -> f64 {
        let own =
            |index: usize| crate::linear::largest(&self.ranges.bounds[state.layout().state_range().start - 1 + index]);
        own(index).max(STATE_FLOOR * self.largest_state)
    }

    /// How many times more coarsely than usual the sines of the angles are rounded, since they have made many turns.
    pub(crate) fn coarseness(&self) -> f64 {
        self.coarseness
    }

    pub(crate) fn horizon(&self) -> f64 {
        self.horizon
    }

    pub(crate) fn extent(&self) -> Option<f64> {
        self.extent
    }

    /// The time in which the quickest group with contacts covers its own size.
    pub(crate) fn contact_time(&self) -> f64 {
        let with_contacts = (0..self.members.len()).filter(|&rate| self.groups[self.members[rate].0].has_contacts);
        let times = with_contacts.map(|rate| self.lengths[rate] / self.rates[rate]).filter(|&time| time > 0.0);
        times.fold(super::LEAST_STEPS * self.horizon, f64::min)
    }

    pub(crate) fn ranges(&self) -> &Ranges {
        &self.ranges
    }

    /// The same as [`Self::write_by_input`], but what the rounding of each is relative to.
    pub(crate) fn write_magnitudes_by_input(&self, state: &State, magnitudes: &mut Vec<f64>) {
        self.write_by_input(state, magnitudes);
        magnitudes.iter_mut().zip(state.inputs()).for_each(|(size, value)| *size += value.abs());
        for seat in state.topology().seats().iter().filter(|seat| !seat.is_orientation) {
            magnitudes[seat.position] = self.magnitudes[seat.rate];
        }
    }

    /// A size for the time and for each position, rate and state, in the order of the inputs.
    pub(crate) fn write_by_input(&self, state: &State, sizes: &mut Vec<f64>) {
        refill(sizes, [self.horizon]);
        for seat in state.topology().seats() {
            sizes.extend(std::iter::repeat_n(self.lengths[seat.rate], if seat.is_orientation { 4 } else { 1 }));
        }
        sizes.extend(&self.rates);
        sizes.extend((0..state.layout().states).map(|index| self.state(state, index)));
    }
}

impl Group {
    /// Each of a linear and an angular size, or what the other comes to at the radius if that is more.
    fn shared(&self, [linear, angular]: [f64; 2]) -> [f64; 2] {
        match self.radius {
            0.0 => [linear, angular],
            radius => [linear.max(radius * angular), angular.max(linear / radius)],
        }
    }

    /// The load acts for the horizon, but over no more than the model's own lengths, or a radian.
    fn support(&mut self, horizon: f64, extent: Option<f64>) {
        let accelerations = self.shared(self.acceleration);
        let lengths = [extent.unwrap_or(0.0), self.start[0], self.radius];
        let shortest = lengths.into_iter().filter(|&length| length > 0.0).fold(f64::INFINITY, f64::min);
        self.supported = [0, 1].map(|kind| {
            let distance = (accelerations[kind] * horizon * horizon).min([shortest, 1.0][kind]);
            [distance, (accelerations[kind] * distance).sqrt()].map(|size| OF_LOAD * size)
        });
    }
}

/// The diagonal of the box that holds the origins of the frames, but for the world's.
fn extent(start: &State) -> Option<f64> {
    let scene = start.evaluate(Kernel::Scene);
    let origins = || scene.chunks_exact(12).take(start.description().frames.len()).skip(1);
    let width = |axis: usize| {
        let (low, high) = origins()
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it[axis]), high.max(it[axis])));
        // Frames that coincide but for rounding have no distance between them.
        Some(high - low).filter(|&width| width > MEANT_SMALL.start * high.max(-low)).unwrap_or(0.0)
    };
    Some(width(0).hypot(width(1)).hypot(width(2))).filter(|extent| extent.is_normal())
}

/// Joins the rates that act on one another, through the mass matrix, a force or a row.
fn couple(start: &State) -> Partition {
    let (description, layout, topology) = (start.description(), start.layout(), start.topology());
    let mut partition = Partition::new(layout.rates + layout.states);
    // The rate, or after those the state, that each input belongs to.
    let mut owners = vec![None; layout.inputs()];
    for seat in topology.seats() {
        owners[seat.position..][..if seat.is_orientation { 4 } else { 1 }].fill(Some(seat.rate));
    }
    (layout.rate_range().start..layout.work()).zip(0..).for_each(|(input, owner)| owners[input] = Some(owner));
    (0..layout.rates).for_each(|rate| partition.join(rate, topology.seat_of_rate(rate).rate));
    description.mass_entries.iter().for_each(|&(i, j)| partition.join(i, j));
    let mut last = None;
    for (index, row) in description.rows.iter().enumerate() {
        last = last.filter(|&(element, _)| element == topology.element_of(index));
        for &rate in &row.rates {
            partition.join(rate, last.get_or_insert((topology.element_of(index), rate)).1);
        }
    }
    for set in &description.collisions.sets {
        let twists = set.members.iter().flat_map(|it| description.collisions.colliders[it.collider].twist).flatten();
        let rates = Vec::from_iter(twists.filter_map(|row| description.rows[row].rates.first()));
        rates.windows(2).for_each(|pair| partition.join(*pair[0], *pair[1]));
    }
    if (1..layout.rates).any(|rate| partition.find(rate) != 0) {
        let kernel = if description.outputs(Kernel::Terms) > 0 { Kernel::Terms } else { Kernel::Derivative };
        let outputs = (0..layout.rates + layout.states).map(|owner| (layout.positions + owner, owner));
        start.system().dependence(kernel).connect(&owners, outputs, |a, b| partition.join(a, b));
    }
    partition
}

/// From the inertias of each group's angles and lengths, where it has both.
fn find_radii(start: &State, members: &[(usize, usize)], groups: &mut [Group]) {
    let (terms, mut inertias) = (start.evaluate(Kernel::Terms), vec![[0.0; 2]; groups.len()]);
    let entries = terms.get(start.integrated().len()..).unwrap_or_default();
    for (&(rate, _), inertia) in start.description().mass_entries.iter().zip(entries).filter(|((i, j), _)| i == j) {
        let (group, kind) = members[rate];
        inertias[group][kind] = inertia.max(inertias[group][kind]);
    }
    for (group, [mass, moment]) in groups.iter_mut().zip(inertias) {
        group.radius = Some((moment / mass).sqrt()).filter(|radius| radius.is_normal()).unwrap_or(0.0);
    }
}
