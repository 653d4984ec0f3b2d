//! Makes the equations about one state dimensionless, for the rest pose and the linear model.
//!
//! A run takes its sizes from its motion. Here there is none, so they come from the geometry, the inertias, the forces
//! and the duration.

mod forces;
mod units;

use dalembert_system::Kernel;
use nalgebra::{DMatrix, DVector, Quaternion, UnitQuaternion};

pub(crate) use forces::{force_kernel, unbalanced};
pub(crate) use units::{Units, distance_felt};

use crate::equations::{RowBuffer, Rows};
use crate::linear::{add_scaled, largest, norm, scatter};
use crate::scales::{LEAST_STEPS, ROUNDING, Scales};
use crate::state::State;
use units::{NO_LENGTH, inertias};

/// The unit of time is at most this share of the run.
const OF_RUN: f64 = 0.1;

/// Forces that cancel inside a kernel cannot be seen. This many units of acceleration stand in for them, which is a few
/// times a weight where the units are a metre and a second.
pub(crate) const HIDDEN_FORCE: f64 = 30.0;

#[derive(Clone)]
pub(crate) struct Scaling {
    /// The unit of each displacement, then of each state; and by rate, whether that is a radian.
    pub(crate) units: DVector<f64>,
    pub(crate) is_angle: Vec<bool>,
    /// One over the unit of time: the pace of the quickest motion, unless a tenth of the run is slower.
    pub(crate) pace: f64,
    /// The largest acceleration near this state, in units of its coordinate.
    pub(crate) quickest: f64,
    pub(crate) energy: f64,
    /// What makes each force, and each state's rate, dimensionless.
    pub(crate) weights: DVector<f64>,
    /// Each rate's inertia, dimensionless; 1 for a state.
    pub(crate) inertias: DVector<f64>,
    /// The unit of each row's value. The rows of a constraint share one, as do those of a contact and its friction.
    row_units: Vec<f64>,
    /// That of the rows of contact points, which come and go.
    point_unit: f64,
    /// How many units the lengths inside the expressions are taken to be, which sets the rounding of the forces.
    pub(crate) hidden_length: f64,
}

impl Scaling {
    pub(crate) fn new(state: &State, scales: &Scales) -> Self {
        let (count, kernel, masses) = (state.layout().rates, force_kernel(state), inertias(state));
        let Units { lengths, is_angle } =
            Units::new(state, scales.sizes(), Some(kernel), |is_angle| distances_to_balance(state, is_angle));
        let (quickest, of_run) =
            (quickest(state, &lengths, &masses), (OF_RUN * LEAST_STEPS * scales.sizes().horizon()).recip());
        let is_rounding = quickest <= ROUNDING * HIDDEN_FORCE * of_run * of_run;
        let pace = if is_rounding { of_run } else { of_run.min(quickest.sqrt()) };
        let moment = masses.iter().zip(&lengths).map(|(mass, unit)| mass * unit * unit).fold(0.0, f64::max);
        let energy = Some(moment * pace * pace).filter(|energy| energy.is_normal()).unwrap_or(1.0);
        let weight = |unit: f64| if kernel == Kernel::Terms { unit / energy } else { (unit * pace * pace).recip() };

        let states = state_units(state, &Vec::from_iter(lengths.iter().map(|&unit| weight(unit))));
        let row_units = row_units(state, scales, &lengths);
        let translations = state.description().collisions.colliders.iter().flat_map(|it| &it.twist[..3]).flatten();
        let point_unit = translations.map(|&row| row_units[row]).reduce(f64::max).unwrap_or(largest(&lengths));
        let units = DVector::from([lengths, states].concat());
        let weights =
            units.map_with_location(|index, _, unit| if index < count { weight(unit) } else { (unit * pace).recip() });
        let inertia = |index: usize, mass: f64| mass * units[index] * pace * pace * weights[index];
        let inertias =
            DVector::from_fn(units.len(), |index, _| masses.get(index).map_or(1.0, |&mass| inertia(index, mass)));
        Self { units, is_angle, pace, quickest, energy, weights, inertias, row_units, point_unit, hidden_length: 1.0 }
    }

    /// Makes the lengths inside the expressions count as this many units.
    pub(crate) fn with_hidden_length(&self, hidden_length: f64) -> Self {
        Self { hidden_length, ..self.clone() }
    }

    pub(crate) fn row_unit(&self, row: usize) -> f64 {
        self.row_units.get(row).copied().unwrap_or(self.point_unit)
    }

    /// A row's dimensionless gradient.
    pub(crate) fn gradient(&self, rows: &Rows, row: usize) -> impl Iterator<Item = (usize, f64)> {
        rows.gradient(row).map(move |(rate, entry)| (rate, entry * self.units[rate] / self.row_unit(row)))
    }

    /// Those of some rows.
    pub(crate) fn matrix(&self, rows: &Rows, wanted: &[usize]) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(wanted.len(), self.is_angle.len());
        for (index, &row) in wanted.iter().enumerate() {
            self.gradient(rows, row).for_each(|(rate, entry)| matrix[(index, rate)] = entry);
        }
        matrix
    }

    /// A value for each of some rows, in its unit.
    pub(crate) fn by_row(&self, wanted: &[usize], value: impl Fn(usize) -> f64) -> DVector<f64> {
        DVector::from_iterator(wanted.len(), wanted.iter().map(|&row| value(row) / self.row_unit(row)))
    }

    /// The first entries of a whole vector, back in the model's units.
    pub(crate) fn restore(&self, scaled: &[f64]) -> Vec<f64> {
        scaled.iter().zip(&self.units).map(|(part, unit)| part * unit).collect()
    }

    /// The direction among the inputs of a whole step.
    pub(crate) fn direction(&self, state: &State, step: &[f64]) -> Vec<f64> {
        let (step, layout) = (self.restore(step), state.layout());
        let mut direction = state.direction_of(&step);
        direction[layout.state_range()].copy_from_slice(&step[layout.rates..]);
        direction
    }

    /// A direction in which each position, rate and state changes by about its unit, with no pattern.
    pub(crate) fn scattered(&self, state: &State, seed: usize) -> Vec<f64> {
        let [step, rates] =
            [1, 2].map(|first| Vec::from_iter((first..).take(self.units.len()).map(|n| scatter(seed * n * n))));
        let mut direction = self.direction(state, &step);
        add_scaled(&mut direction[state.layout().rate_range()], self.pace, &self.restore(&rates));
        direction
    }

    /// How much each guard changes in such directions, and in the unit of time.
    pub(crate) fn guard_sizes(&self, state: &State) -> Vec<f64> {
        let [first, second] = [1, 2].map(|seed| {
            let mut direction = self.scattered(state, seed);
            direction[0] = self.pace.recip();
            state.tangent(Kernel::Guards, &direction)
        });
        first
            .into_iter()
            .zip(second)
            .map(|(a, b)| Some(largest(&[a, b])).filter(|it| it.is_finite()).unwrap_or(0.0))
            .collect()
    }

    /// Each position but an orientation's, which has 0, and each state, in its unit.
    pub(crate) fn values(&self, state: &State) -> DVector<f64> {
        let mut values = vec![0.0; self.is_angle.len()];
        for seat in state.topology().seats().iter().filter(|seat| !seat.is_orientation) {
            values[seat.rate] = state.inputs()[seat.position];
        }
        values.extend(&state.inputs()[state.layout().state_range()]);
        DVector::from(values).component_div(&self.units)
    }

    /// The whole step that leads from one state to another.
    pub(crate) fn step_between(&self, from: &State, to: &State) -> DVector<f64> {
        let mut step = self.values(to) - self.values(from);
        for seat in from.topology().seats().iter().filter(|seat| seat.is_orientation) {
            let [before, after] = [from, to].map(|state| {
                let parts = &state.inputs()[seat.position..];
                Quaternion::new(parts[0], parts[1], parts[2], parts[3])
            });
            step.rows_mut(seat.rate, 3)
                .copy_from(&UnitQuaternion::new_normalize(before.conjugate() * after).scaled_axis());
        }
        step
    }
}

/// Whether a value has changed by as much as it was, or lost its meaning.
fn has_doubled((now, was): (&f64, &f64)) -> bool {
    was.is_finite() && now != was && (now.is_nan() || (now - was).abs() >= was.abs())
}

/// How far each coordinate that is no angle must move to undo its force, or to reach a row or a switch.
fn distances_to_balance(state: &State, is_angle: &[bool]) -> Vec<f64> {
    let (constraints, mut buffer) = (state.topology().constraint_rows(), RowBuffer::new(state.description()));
    let mut observe = |rate: usize, distance: f64| {
        let mut moved = state.clone();
        moved.inputs_mut()[state.topology().seat_of_rate(rate).position] += distance;
        let (guards, rows) = (moved.guards(), buffer.at(&moved, constraints));
        let switches = state.description().switches.iter().map(|switch| guards[switch.guard]);
        let others = constraints.iter().map(|&row| rows.value(row)).chain(guards.gaps().map(|it| it.1)).chain(switches);
        Vec::from_iter(others.chain([unbalanced(&moved, None)[rate]]))
    };
    let distance = |rate: usize| {
        let here = (!is_angle[rate]).then(|| observe(rate, 0.0))?;
        let far = distance_felt(|far| {
            [far, -far].into_iter().any(|far| observe(rate, far).iter().zip(&here).any(has_doubled))
        })?;
        // Far enough out, rounding alone changes any value; but it does so by fits and starts.
        let is_smooth = |far: f64| {
            let [there, further] = [far, 1.0001 * far].map(|far| observe(rate, far));
            there.iter().zip(&here).zip(further).filter(|it| has_doubled(it.0)).any(|((there, here), further)| {
                there.is_nan() || (further != *there && (further - there).abs() < 0.05 * (there - here).abs())
            })
        };
        [far, -far].into_iter().any(is_smooth).then_some(far)
    };
    (0..is_angle.len()).map(distance).map(|distance| distance.unwrap_or(0.0)).collect()
}

/// The largest acceleration, or square of a rate, here or a little way off, in units of its coordinate.
fn quickest(state: &State, lengths: &[f64], masses: &[f64]) -> f64 {
    const NEARBY: f64 = 0.2;
    let mut moved = state.clone();
    moved.inputs_mut()[state.layout().acceleration_range()].fill(0.0);
    let here = unbalanced(&moved, None);
    moved.displace(&Vec::from_iter(lengths.iter().zip(1..).map(|(unit, n)| NEARBY * unit * scatter(n))));
    let change = (unbalanced(&moved, None) - &here) / NEARBY;
    let each = (0..lengths.len()).flat_map(|rate| {
        let inertia = masses[rate] * lengths[rate];
        [here[rate] / inertia, change[rate] / inertia, (state.rates()[rate] / lengths[rate]).powi(2)]
    });
    each.filter(|it| it.is_finite()).fold(0.0, |most, it| it.abs().max(most))
}

/// A state's value, or else how far it must change to undo its own rate or to add a unit of force.
fn state_units(state: &State, weights: &[f64]) -> Vec<f64> {
    /// A rate that is only rounding is undone at once, so the distance that adds a force counts with this share at least.
    const OF_FORCE: f64 = 1e-4;
    let here = unbalanced(state, None);
    let unit = |(index, input): (usize, usize)| {
        let after = |distance: f64| {
            let mut moved = state.clone();
            moved.inputs_mut()[input] += distance;
            unbalanced(&moved, None)
        };
        let pushes = |now: DVector<f64>| {
            (0..weights.len()).any(|rate| (now[rate] - here[rate]).abs() >= here[rate].abs().max(weights[rate].recip()))
        };
        let (value, by_rate) =
            (state.inputs()[input].abs(), distance_felt(|far| has_doubled((&after(far)[index], &here[index]))));
        match distance_felt(|far| pushes(after(far))) {
            Some(by_force) => value.max(by_rate.map_or(by_force, |it| it.clamp(OF_FORCE * by_force, by_force))),
            None => Some(value.max(by_rate.unwrap_or(0.0))).filter(|&unit| unit > NO_LENGTH).unwrap_or(1.0),
        }
    };
    (weights.len()..).zip(state.layout().state_range()).map(unit).collect()
}

/// A gradient may vanish at a singular pose, so its own change over a unit counts too.
fn row_units(state: &State, scales: &Scales, lengths: &[f64]) -> Vec<f64> {
    let (description, topology) = (state.description(), state.topology());
    let (all, [mut first, mut second]) =
        (Vec::from_iter(0..state.layout().forces), [(); 2].map(|()| RowBuffer::new(description)));
    let shift: Vec<f64> = lengths.iter().zip(1..).map(|(unit, n)| unit * scatter(n)).collect();
    let (rows, turned) = (
        first.at(state, &all),
        second.along(state, &all, &state.direction_of(&shift), &vec![0.0; state.constants().len()]),
    );
    let mut by_element = vec![0.0_f64; all.len()];
    for &row in &all {
        for rows in [rows, turned].iter().filter(|rows| !scales.gradients().is_rounded_zero(rows, row)) {
            let length = norm(&Vec::from_iter(rows.gradient(row).map(|(rate, entry)| entry * lengths[rate])));
            let unit = &mut by_element[topology.element_of(row)];
            *unit = if length.is_finite() { unit.max(length) } else { *unit };
        }
    }
    all.iter()
        .map(|&row| Some(by_element[topology.element_of(row)]).filter(|&unit| unit > 0.0).unwrap_or(largest(lengths)))
        .collect()
}
