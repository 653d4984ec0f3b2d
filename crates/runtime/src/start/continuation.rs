//! Follows a mechanism of joints from its design pose to its start, so that its loops stay on the branch of the drawing.
//!
//! As a share s goes from 0 to 1, the coordinates that are given move evenly to their starts, and what the constraints
//! miss by in the design pose, such as a `motion` at t = 0, is taken away. The other coordinates follow by a secant
//! predictor and a Gauss-Newton corrector.

use dalembert_system::Constraint;

use super::saddle::{Saddle, SparseRow};
use super::trial::AS_TYPED;
use crate::equations::RowBuffer;
use crate::linear::{add_scaled, largest, norm, scatter};
use crate::state::{Seat, State, branches};

/// A step moves no coordinate by more than this many of its units. The least is for singular poses, where branches meet.
const STRIDES: (f64, f64) = (1e-3, 0.1);

/// The path ends where no step of this share of it can be taken.
const LEAST_SHARE: f64 = 1e-13;

/// A path that ends within this many units of the design pose has too many coordinates given, or begins at a dead centre.
const NO_PROGRESS: f64 = 0.01;

/// A small mechanism gets enough steps for some hundreds of turns. The second bounds steps times rows.
const MOST_STEPS: (usize, usize) = (20_000, 2_000_000);

/// The corrector is done when the rows, or its own step, are below this many units. It is also the rows' compliance.
const SETTLED: f64 = 1e-10;

/// Where the path has led.
pub(super) struct Followed {
    pub(super) state: State,
    /// Whether it met a limit on its way, so that the start may lie on another branch.
    pub(super) is_cut_short: bool,
    /// The guessed coordinates whose guesses are not the design pose, and could not be moved to.
    pub(super) ignored: Vec<Seat>,
}

/// `start` is as it is written. By rate, `is_free` says what may be solved for. None if there is nothing to follow.
pub(super) fn follow(start: &State, units: &[f64], is_free: &[bool]) -> Option<Followed> {
    let (description, topology) = (start.description(), start.topology());
    let mut of_joint = vec![false; units.len()];
    for (seat, coordinate) in topology.seats().iter().zip(&description.coordinates) {
        of_joint[seat.rates()].fill(coordinate.of_joint);
    }
    let rates = |constraint: &Constraint| description.rows[constraint.rows.clone()].iter().flat_map(|row| &row.rates);
    let binds_joint = |constraint: &&Constraint| constraint.holonomic && rates(constraint).any(|&rate| of_joint[rate]);
    let constraints: Vec<&Constraint> = description.constraints.iter().filter(binds_joint).collect();
    let mut is_bound = vec![false; units.len()];
    constraints.iter().flat_map(|constraint| rates(constraint)).for_each(|&rate| is_bound[rate] = true);
    let seats: Vec<Seat> =
        topology.seats().iter().copied().filter(|seat| is_bound[seat.rates()].contains(&true)).collect();
    if !seats.iter().any(|seat| is_free[seat.rate]) {
        return None;
    }
    let rows = constraints.iter().flat_map(|constraint| constraint.rows.clone()).collect();
    let mut linkage = Linkage { constraints, rows, units, buffer: RowBuffer::new(description) };

    // Loops that pass through `frames` may have been drawn with those frames' coordinates at zero too.
    let mut zeroed: Vec<Seat> = seats.iter().copied().filter(|seat| of_joint[seat.rate]).collect();
    if !linkage.is_closed(&at_zero(start, &zeroed)) && linkage.is_closed(&at_zero(start, &seats)) {
        zeroed.clone_from(&seats);
    }
    let (design, travel) = (at_zero(start, &zeroed), from_zero(start, &zeroed));
    let distance = |seat: &Seat| norm(&travel[seat.rates()]) / units[seat.rate];
    let (guessed, mut given): (Vec<Seat>, Vec<Seat>) =
        zeroed.into_iter().filter(|seat| distance(seat) > 0.0).partition(|seat| is_free[seat.rate]);
    given.sort_by(|a, b| distance(b).total_cmp(&distance(a)));

    let mut lead = |leaders: &[Seat]| {
        let (mut follows, mut led) = (vec![false; units.len()], vec![0.0; units.len()]);
        seats.iter().filter(|seat| is_free[seat.rate]).chain(&given).for_each(|seat| follows[seat.rates()].fill(true));
        for seat in leaders {
            follows[seat.rates()].fill(false);
            led[seat.rates()].copy_from_slice(&travel[seat.rates()]);
        }
        linkage.trace(&design, &led, &follows)
    };
    if !guessed.is_empty()
        && let Some((state, true)) = lead(&[&given[..], &guessed].concat())
    {
        return Some(Followed { state, is_cut_short: false, ignored: Vec::new() });
    }
    // Starts that agree only at the end cannot move evenly together. The one that moves farthest then leads.
    let mut counts = vec![given.len(), given.len().min(1), 0];
    counts.dedup();
    let (state, has_arrived) = counts.into_iter().find_map(|count| lead(&given[..count]))?;
    Some(Followed { state, is_cut_short: !has_arrived, ignored: guessed })
}

fn at_zero(start: &State, seats: &[Seat]) -> State {
    let mut state = start.clone();
    for seat in seats {
        state.inputs_mut()[seat.positions()].fill(0.0);
        state.inputs_mut()[seat.position] = f64::from(seat.is_orientation);
    }
    branches::take_first(&mut state);
    state
}

/// By rate, the shift that takes these coordinates from zero to their starts.
fn from_zero(start: &State, seats: &[Seat]) -> Vec<f64> {
    let mut travel = vec![0.0; start.layout().rates];
    for seat in seats {
        match &start.inputs()[seat.positions()] {
            &[position] => travel[seat.rate] = position,
            [cosine, sine @ ..] if norm(sine) > 0.0 => {
                add_scaled(&mut travel[seat.rates()], 2.0 * norm(sine).atan2(*cosine) / norm(sine), sine)
            }
            _ => {}
        }
    }
    travel
}

/// The constraints on positions that bind a joint's coordinate.
struct Linkage<'a> {
    constraints: Vec<&'a Constraint>,
    rows: Vec<usize>,
    units: &'a [f64],
    buffer: RowBuffer,
}

impl Linkage<'_> {
    /// The largest part of a shift, in its unit.
    fn size(&self, shift: &[f64]) -> f64 {
        shift.iter().zip(self.units).fold(0.0, |most, (part, unit)| most.max(part.abs() / unit))
    }

    fn is_closed(&mut self, state: &State) -> bool {
        let rows = self.buffer.at(state, &self.rows);
        self.constraints.iter().filter(|constraint| constraint.closure.is_some()).all(|constraint| {
            let size = constraint.rows.clone().map(|row| rows.spread(row, self.units)).fold(0.0, f64::max);
            constraint.rows.clone().all(|row| rows.value(row).abs() <= AS_TYPED * size)
        })
    }

    /// Moves by `led` while the rates that follow keep the rows met. Gives the last state, and whether it is the end;
    /// none if it gets nowhere.
    fn trace(&mut self, design: &State, led: &[f64], follows: &[bool]) -> Option<(State, bool)> {
        let rows = self.buffer.at(design, &self.rows);
        let misses: Vec<f64> = self.rows.iter().map(|&row| rows.value(row)).collect();
        let (mut state, mut tangent) = (design.clone(), led.to_vec());
        let (mut left, mut moved, mut stride) = (1.0_f64, 0.0, STRIDES.0);
        let mut share = stride / self.size(&tangent);
        for _ in 0..(MOST_STEPS.1 / self.rows.len()).clamp(MOST_STEPS.0 / 40, MOST_STEPS.0) {
            share = share.min(left);
            let mut next = state.clone();
            next.displace(&Vec::from_iter(tangent.iter().map(|part| share * part)));
            let allowed = Vec::from_iter(misses.iter().map(|miss| (left - share) * miss));
            let Some((correction, clearance)) = self.correct(&mut next, &allowed, follows, 0.5 * stride) else {
                share /= 2.0;
                if share < LEAST_SHARE {
                    break;
                }
                continue;
            };
            (state, left) = (next, left - share);
            if left == 0.0 {
                return Some((state, true));
            }
            add_scaled(&mut tangent, share.recip(), &correction);
            moved += share * self.size(&tangent);
            stride = (0.5 * clearance).clamp(STRIDES.0, STRIDES.1).min(4.0 * stride);
            share = (stride / self.size(&tangent)).min(4.0 * share);
        }
        (moved > NO_PROGRESS).then_some((state, false))
    }

    /// Brings the rows to these values, unless that takes more than `reach` units. Gives the shift, and about the least
    /// singular value of the rows, which is how near another branch may lie.
    fn correct(&mut self, state: &mut State, values: &[f64], follows: &[bool], reach: f64) -> Option<(Vec<f64>, f64)> {
        const PASSES: usize = 12;
        let (count, zeros) = (follows.len(), vec![0.0; follows.len()]);
        let mut total = zeros.clone();
        for _ in 0..PASSES {
            branches::take_first(state);
            let (gradients, misses) = self.linearize(state, values, follows)?;
            let mut saddle = Saddle::new(count, (0..count).map(|rate| (rate, rate, 1.0)), &gradients);
            saddle.factor(SETTLED);
            let step = saddle.solve(&zeros, &misses, 2);
            if largest(&misses) <= SETTLED || largest(&step) <= SETTLED {
                let probe = Vec::from_iter((1..=misses.len()).map(|n| scatter(n * n)));
                let clearance = largest(&probe) / largest(&saddle.solve(&zeros, &probe, 1));
                return (largest(&misses) <= AS_TYPED).then_some((total, clearance));
            }
            let step: Vec<f64> = step.iter().zip(self.units).map(|(part, unit)| -part * unit).collect();
            add_scaled(&mut total, 1.0, &step);
            if self.size(&total) > reach {
                return None;
            }
            state.displace(&step);
        }
        None
    }

    /// The gradients by the rates that follow, and the misses, without units. None where a row has no value.
    fn linearize(&mut self, state: &State, values: &[f64], follows: &[bool]) -> Option<(Vec<SparseRow>, Vec<f64>)> {
        let (rows, mut gradients, mut misses) = (self.buffer.at(state, &self.rows), Vec::new(), Vec::new());
        for constraint in &self.constraints {
            let size =
                constraint.rows.clone().map(|row| rows.spread(row, self.units)).fold(f64::MIN_POSITIVE, f64::max);
            for row in constraint.rows.clone() {
                let entries = rows.gradient(row).filter(|&(rate, _)| follows[rate]);
                gradients
                    .push(SparseRow::from_iter(entries.map(|(rate, entry)| (rate, entry * self.units[rate] / size))));
                misses.push((rows.value(row) - values[misses.len()]) / size);
            }
        }
        let mut all = gradients.iter().flatten().map(|entry| &entry.1).chain(&misses);
        all.all(|value| value.is_finite()).then_some((gradients, misses))
    }
}
