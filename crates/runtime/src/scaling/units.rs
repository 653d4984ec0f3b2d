//! A unit for each coordinate, for the searches that begin before there is a motion to take sizes from.
//!
//! The frames give the unit of a coordinate that moves one. For any other, the equations themselves are asked.

use std::f64::consts::TAU;

use dalembert_system::Kernel;

use crate::equations::{RowBuffer, Terms};
use crate::linear::{Incidence, largest};
use crate::scales::Sizes;
use crate::state::State;

/// A value that a whole turn changes by less than this share of what a radian does is periodic.
const REPEATS: f64 = 1e-9;

/// A model that shows no length above this shows only the rounding of numbers near 1.
pub(super) const NO_LENGTH: f64 = 1e-13;

/// A coordinate of no known kind may have up to this many times the unit that its inertia suggests.
const OF_INERTIA: f64 = 100.0;

/// By rate.
#[derive(Clone)]
pub(crate) struct Units {
    /// A length of the model, or a radian.
    pub(crate) lengths: Vec<f64>,
    pub(crate) is_angle: Vec<bool>,
}

impl Units {
    /// `kernel` may show angles that the rows do not. `needed(is_angle)` gives, by rate, how far the others must move.
    pub(crate) fn new(
        state: &State,
        sizes: &Sizes,
        kernel: Option<Kernel>,
        needed: impl FnOnce(&[bool]) -> Vec<f64>,
    ) -> Self {
        let (description, topology, count) = (state.description(), state.topology(), state.layout().rates);
        let is_angle = find_angles(state, kernel);
        let (needed, has_radius) = (needed(&is_angle), topology.seats().iter().any(|seat| seat.is_angle));
        let is_framed = |rate: usize| {
            description.columns[topology.seat_of_rate(rate).position].unit == "m"
                && (sizes.extent().is_some() || (has_radius && sizes.units()[rate] != 1.0))
        };
        let mut shown = levers(state, &is_angle);
        for (seat, coordinate) in topology.seats().iter().zip(&description.coordinates) {
            let values = [state.inputs()[seat.position], state.constants()[coordinate.initial[0]], shown[seat.rate]];
            let own = if is_framed(seat.rate) { sizes.units()[seat.rate] } else { largest(&values) };
            shown[seat.rate] = Some(own.max(needed[seat.rate])).filter(|&it| it > NO_LENGTH).unwrap_or(0.0);
        }
        // They share one unit, so that nearness is the same in every direction; but not with what is plainly no length.
        let (others, inertias) = (|| (0..count).filter(|&rate| !is_angle[rate]), inertias(state));
        let longest = others().map(|rate| shown[rate]).reduce(f64::max).filter(|&it| it > 0.0).unwrap_or(1.0);
        let moment = others().map(|rate| inertias[rate] * shown[rate].powi(2)).fold(0.0, f64::max);
        let unit = |rate: usize| match OF_INERTIA * (moment / inertias[rate]).sqrt() {
            _ if is_angle[rate] => 1.0,
            _ if is_framed(rate) && shown[rate] > 0.0 => shown[rate],
            suggested if suggested > 0.0 => longest.min(suggested),
            _ => longest,
        };
        Self { lengths: (0..count).map(unit).collect(), is_angle }
    }
}

/// The diagonal of the mass matrix; all 1 in a model without its terms.
pub(super) fn inertias(state: &State) -> Vec<f64> {
    let terms = state.evaluate(Kernel::Terms);
    let mut diagonal = vec![f64::from(terms.is_empty()); state.layout().rates];
    if !terms.is_empty() {
        let entries = state.description().mass_entries.iter().zip(Terms::new(state, &terms).mass_entries());
        entries.filter(|((i, j), it)| i == j && it.is_finite()).for_each(|(&(rate, _), it)| diagonal[rate] = it.abs());
    }
    diagonal
}

/// About the least distance that `is_felt`, of any size at all; none if every distance is, or none is.
pub(crate) fn distance_felt(mut is_felt: impl FnMut(f64) -> bool) -> Option<f64> {
    const STRIDE: f64 = 64.0;
    let at_one = is_felt(1.0);
    let factor = if at_one { STRIDE.recip() } else { STRIDE };
    let beyond = (1..=26).map(|count| factor.powi(count)).find(|&distance| is_felt(distance) != at_one)?;
    let (mut short, mut long) = if at_one { (beyond, beyond * STRIDE) } else { (beyond / STRIDE, beyond) };
    for _ in 0..6 {
        let middle = (short * long).sqrt();
        *if is_felt(middle) { &mut long } else { &mut short } = middle;
    }
    Some(long)
}

/// A coordinate of no known unit is an angle if some slope that it changes repeats with each turn.
fn find_angles(state: &State, kernel: Option<Kernel>) -> Vec<bool> {
    let (description, topology, count) = (state.description(), state.topology(), state.layout().rates);
    let (mut rates_of, mut rows_of) = (Incidence::default(), Incidence::default());
    description.rows.iter().for_each(|row| rates_of.push(row.rates.iter().copied()));
    rows_of.transpose(&rates_of, count);
    let (mut turned, mut buffer) = (state.clone(), RowBuffer::new(description));
    let mut repeats = |rate: usize, position: usize| {
        let [here, first, second, round] = [0.0, 1.0, 2.0, TAU].map(|angle| {
            turned.inputs_mut()[position] = state.inputs()[position] + angle;
            let rows = buffer.at(&turned, rows_of.of(rate));
            let mut slopes: Vec<f64> = rows_of.of(rate).iter().flat_map(|&row| rows.entries(row)).copied().collect();
            if let Some(kernel) = kernel {
                let direction = Vec::from_iter((0..state.inputs().len()).map(|input| f64::from(input == position)));
                slopes.extend(turned.tangent(kernel, &direction));
            }
            slopes
        });
        turned.inputs_mut()[position] = state.inputs()[position];
        (0..here.len()).any(|index| {
            let swing = largest(&[first[index] - here[index], second[index] - here[index]]);
            swing > 1e-3 * here[index].abs() && (round[index] - here[index]).abs() < REPEATS * swing
        })
    };
    let is_angle = |rate: usize| {
        let seat = topology.seat_of_rate(rate);
        seat.is_angle || (description.columns[seat.position].unit.is_empty() && repeats(rate, seat.position))
    };
    (0..count).map(is_angle).collect()
}

/// How far each coordinate moves, by some constraint, when the angles in it move by a radian.
fn levers(state: &State, is_angle: &[bool]) -> Vec<f64> {
    let (mut buffer, mut levers) = (RowBuffer::new(state.description()), vec![0.0_f64; is_angle.len()]);
    let rows = buffer.at(state, state.topology().constraint_rows());
    for constraint in &state.description().constraints {
        let entries = || constraint.rows.clone().flat_map(|row| rows.gradient(row));
        let steepest = |of_angles: bool| {
            entries().filter(|entry| is_angle[entry.0] == of_angles).fold(0.0, |most, entry| entry.1.abs().max(most))
        };
        let lever = steepest(true) / steepest(false);
        entries().filter(|_| lever.is_finite()).for_each(|(rate, _)| levers[rate] = levers[rate].max(lever));
    }
    levers
}
