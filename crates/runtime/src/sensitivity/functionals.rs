//! The numbers of a run whose derivatives are wanted.

use dalembert_system::Kernel;

use super::bundle::Bundle;
use super::doubts::{Doubt, Doubts, those};
use super::extremes::Extreme;
use super::flow::{CONTINUITY, Integrands};
use crate::linear::{largest, scatter};
use crate::measure::Measure;
use crate::plant::Plant;
use crate::state::State;

/// An integrand has jumped if its rate misses its change by this many times what that rate is integrated to.
const LEAPT: f64 = 1e3;

/// An integrand is taken to be as large as this share of a large change of the state would make it.
const LEAST_SIZE: f64 = 1e-3;

/// What is taken of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// Its value at the end.
    Last,
    /// Its least value.
    Min,
    /// Its greatest value.
    Max,
    /// Its integral over time.
    Integral,
    /// Its root mean square.
    Rms,
}

/// One number of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Functional {
    /// Which of the model's columns.
    pub column: usize,
    /// What of it.
    pub statistic: Statistic,
}

impl Functional {
    /// For a run that has ended with these columns, and in which its own column was measured if need be.
    pub(crate) fn value(self, columns: &[f64], measures: &[Measure]) -> f64 {
        let measure = || measures.iter().find(|it| it.column == self.column).expect("it was measured");
        match self.statistic {
            Statistic::Last => columns[self.column],
            Statistic::Min => measure().min,
            Statistic::Max => measure().max,
            Statistic::Integral => measure().integral,
            Statistic::Rms => measure().rms,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Functionals {
    wanted: Vec<Functional>,
    pub(super) integrands: Integrands,
    pub(super) extremes: Vec<Extreme>,
    /// When they began.
    since: f64,
}

impl Functionals {
    pub(super) fn new(state: &State, wanted: &[Functional], directions: usize) -> Self {
        let mut all = Self { wanted: wanted.to_vec(), since: state.time(), ..Self::default() };
        for &Functional { column, statistic } in wanted {
            match statistic {
                Statistic::Last => {}
                Statistic::Min | Statistic::Max => {
                    let sign = if statistic == Statistic::Max { 1.0 } else { -1.0 };
                    all.extremes.push(Extreme::new(column, sign, state.columns_read_forces(&[column])));
                }
                Statistic::Integral | Statistic::Rms => {
                    all.integrands.columns.push(column);
                    all.integrands.are_squared.push(statistic == Statistic::Rms);
                }
            }
        }
        let Integrands { columns, reads_forces: reads, sizes, slopes, .. } = &mut all.integrands;
        *reads = state.columns_read_forces(columns);
        (*sizes, *slopes) = (vec![0.0; columns.len()], vec![0.0; columns.len() * directions]);
        all
    }

    /// Gives a size to an integrand that has been nothing but rounding, from what a large change would make of it.
    pub(super) fn keep_up(&mut self, plant: &Plant, sizes: &[f64]) {
        let (Integrands { columns, sizes: own, .. }, layout) = (&mut self.integrands, plant.state.layout());
        if columns.is_empty() {
            return;
        }
        let mut direction = [sizes, &[0.0]].concat();
        direction.resize(layout.acceleration_range().start, 0.0);
        direction.extend(sizes[layout.rate_range()].iter().map(|size| size / sizes[0]));
        direction.resize(plant.state.direction_size(), largest(plant.state.forces()));
        direction.iter_mut().zip(1..).for_each(|(size, n)| *size *= LEAST_SIZE * (1.0 + scatter(n)));
        let changes = plant.state.tangent(Kernel::Outputs, &direction);
        for (size, change) in own.iter_mut().zip(columns.iter().map(|&column| changes[column].abs())) {
            *size = size.max(if change.is_finite() { change } else { 0.0 });
        }
    }

    /// The integrated columns at the state at which the plant stands.
    pub(super) fn integrand_values(&mut self, plant: &mut Plant) -> Vec<f64> {
        let Integrands { columns, reads_forces, sizes, .. } = &mut self.integrands;
        if columns.is_empty() {
            return Vec::new();
        }
        if *reads_forces {
            plant.complete()
        } else {
            plant.weigh_sides()
        }
        let all = plant.state.evaluate(Kernel::Outputs);
        sizes.iter_mut().zip(&*columns).for_each(|(size, &column)| *size = size.max(all[column].abs()));
        columns.iter().map(|&column| all[column]).collect()
    }

    /// The column of an integrand that has not changed between its `ends` as its rate has it.
    pub(super) fn leaping(&self, [before, after]: [&[f64]; 2], changes: &[f64]) -> Option<usize> {
        let Integrands { columns, sizes, .. } = &self.integrands;
        let leaps = |&at: &usize| (after[at] - before[at] - changes[at]).abs() > LEAPT * CONTINUITY * sizes[at];
        (0..columns.len()).find(leaps).map(|at| columns[at])
    }

    /// Takes in an instant that is later by `delays`: with the `side` 1 as the end of a stretch, with −1 as its start.
    /// Gives the integrated columns there.
    pub(super) fn note_instant(
        &mut self,
        plant: &mut Plant,
        bundle: &mut Bundle,
        delays: &[f64],
        side: f64,
    ) -> Vec<f64> {
        self.extremes.iter_mut().for_each(|extreme| extreme.note_instant(plant, bundle, delays));
        let values = self.integrand_values(plant);
        let Integrands { are_squared, slopes, .. } = &mut self.integrands;
        for (slopes, delay) in slopes.chunks_mut(values.len().max(1)).zip(delays) {
            for ((slope, value), &is_squared) in slopes.iter_mut().zip(&values).zip(&*are_squared) {
                *slope += side * delay * value * if is_squared { *value } else { 1.0 };
            }
        }
        values
    }

    /// The value and the derivatives of each, for a run whose end is later by `delays`.
    pub(super) fn finish(
        mut self,
        (plant, bundle): (&mut Plant, &mut Bundle),
        (delays, measures): (&[f64], &[Measure]),
        doubts: &mut Doubts,
    ) -> Vec<(f64, Vec<f64>)> {
        self.note_instant(plant, bundle, delays, 1.0);
        plant.complete();
        let (t, system, columns) =
            (plant.state.time(), plant.state.system().clone(), plant.state.evaluate(Kernel::Outputs));
        let (mut extremes, Integrands { slopes, sizes, .. }) = (self.extremes.iter(), &self.integrands);
        let mut integrals =
            (0..sizes.len()).map(|index| Vec::from_iter(slopes.chunks(sizes.len()).map(|all| all[index])));
        let results = self.wanted.iter().map(|functional| {
            let (own, value) = (&system.description.columns[functional.column], functional.value(&columns, measures));
            let subject = Some((own.name.as_str(), &own.place));
            let mut slopes = match functional.statistic {
                Statistic::Last => column_slopes(plant, bundle, &[functional.column], delays),
                Statistic::Integral => integrals.next().expect("each has its integrand"),
                Statistic::Rms => {
                    let slope = |(square, delay): (f64, &f64)| {
                        (square - value * value * delay) / (2.0 * value * (t - self.since))
                    };
                    integrals.next().expect("each has its integrand").into_iter().zip(delays).map(slope).collect()
                }
                Statistic::Min | Statistic::Max => {
                    let extreme = extremes.next().expect("each has its extreme");
                    let doubt = extreme.doubt(value, plant.scales.decisive(), t);
                    doubt.into_iter().for_each(|doubt| doubts.raise(doubt, subject, &bundle.directions));
                    extreme.derivatives().unwrap_or_else(|| vec![f64::NAN; delays.len()])
                }
            };
            doubts.raise((Doubt::Infinite, t), subject, those(&bundle.directions, |at| !slopes[at].is_finite()));
            slopes.iter_mut().for_each(|slope| *slope = if slope.is_finite() { *slope + 0.0 } else { 0.0 });
            (value, slopes)
        });
        results.collect()
    }
}

/// The derivatives of some columns, direction by direction, at an instant that is later by `delays`.
pub(super) fn column_slopes(plant: &mut Plant, bundle: &mut Bundle, columns: &[usize], delays: &[f64]) -> Vec<f64> {
    let reads_forces = columns.iter().any(|&column| column >= plant.state.layout().work());
    let (outputs, [mut slopes, mut rates]) = ((Kernel::Outputs, columns, reads_forces), Default::default());
    bundle.slopes(plant, outputs, &mut slopes);
    if delays.iter().any(|&delay| delay != 0.0) {
        bundle.rates(plant, outputs, &mut rates);
        for (slopes, &delay) in slopes.chunks_mut(columns.len()).zip(delays) {
            crate::linear::add_scaled(slopes, delay, &rates);
        }
    }
    slopes
}
