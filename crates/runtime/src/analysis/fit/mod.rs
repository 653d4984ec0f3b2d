//! Parameters and starting values that make a run match measurements.
//!
//! A model whose frequency is wrong drifts out of step with the data, and from there least squares would rather damp
//! the motion away than find the frequency. So besides the direct fit there is one that begins with the first few rows
//! and doubles them. If neither is good, that is repeated from a few other starts. The best is kept.

mod least_squares;
mod uncertainty;

use std::ops::ControlFlow;

use dalembert_system::Diagnostic;
use nalgebra::DMatrix;

use super::parallel::in_order;
use super::{Family, Runs, first_error};
use crate::phrases::readable;
use crate::simulation::Differentiated;
use crate::{Observer, Simulation, Stop};
use least_squares::{Model, Solution, least_squares};
use uncertainty::Uncertainty;

/// Runs are this accurate unless the user says otherwise, since their differences stand in where they have no derivative.
pub const FIT_TOLERANCE: f64 = 1e-11;
/// Estimates that are more correlated than this get a warning.
const CORRELATED: f64 = 0.999;
/// While a fit leaves more than this part of the data's variation, it tries starts with one value times these.
const UNEXPLAINED: f64 = 0.1;
const FACTORS: [f64; 4] = [2.5, 0.4, 6.0, 0.16];
const MAX_STARTS: usize = 13;
/// The most numbers in the Jacobian: measured cells times unknowns.
const MAX_ENTRIES: usize = 50_000_000;

/// One measured cell.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    /// When.
    pub t: f64,
    /// Which of the model's columns.
    pub column: usize,
    /// What was measured.
    pub value: f64,
    /// Its residual is multiplied by this.
    pub weight: f64,
}

/// The outcome of a fit, in the order of the unknowns.
pub struct Fit {
    /// Where they started.
    pub initial: Vec<f64>,
    /// The best values.
    pub values: Vec<f64>,
    /// None where the data do not determine one.
    pub standard_errors: Vec<Option<f64>>,
    /// The root mean square of model less data, unweighted.
    pub rms: f64,
    /// Whether a minimum was reached.
    pub converged: bool,
    /// The measurements in order of time, each with the model's value.
    pub compared: Vec<(Measurement, f64)>,
    /// What the data cannot tell, and what the best run warned of.
    pub warnings: Vec<Diagnostic>,
}

/// A fit that has been checked, and can begin.
pub struct Fitting<'a> {
    runs: &'a Runs<'a>,
    family: &'a Family<'a>,
    names: &'a [String],
    initial: Vec<f64>,
    data: Vec<Measurement>,
    /// A trial that needs more steps than this has wild values, and counts as failed.
    max_steps: u64,
}

impl<'a> Fitting<'a> {
    /// The unknowns start from their values in `start`.
    pub fn new(
        start: &Simulation,
        family: &'a Family<'a>,
        mut data: Vec<Measurement>,
        runs: &'a Runs<'a>,
    ) -> Result<Self, Diagnostic> {
        start.check_differentiable("a fit")?;
        let names = family.names;
        if let Some(index) = (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
            return Err(Diagnostic::error(format!("`{}` is free twice", names[index])).remedy("name it once"));
        }
        let (cells, unknowns) = (data.len(), names.len());
        if unknowns == 0 || cells < unknowns {
            let error = Diagnostic::error(format!("cannot fit {unknowns} unknowns to {cells} measured values"));
            return Err(error.remedy("give at least one unknown, and no more unknowns than measured values"));
        } else if cells.saturating_mul(unknowns) > MAX_ENTRIES {
            let cause = format!("{cells} measured values times {unknowns} unknowns is past the limit of {MAX_ENTRIES}");
            return Err(Diagnostic::error(cause).remedy("thin out the rows"));
        }
        let usable = |cell: &&Measurement| cell.t >= 0.0 && (cell.t + cell.value + cell.weight).is_finite();
        if let Some(Measurement { t, value, .. }) = data.iter().find(|cell| !usable(cell)) {
            let error = Diagnostic::error(format!("cannot fit to the value {value} at t = {t}"));
            return Err(error.remedy("the model starts at t = 0: give finite values, at times from then on"));
        }
        data.sort_by(|a, b| a.t.total_cmp(&b.t));
        Ok(Self { runs, family, names, initial: family.values(start)?, data, max_steps: u64::MAX })
    }

    /// `progress` hears how much is done, from 0 to 1. If it is cancelled, the best so far is not converged.
    pub fn solve(mut self, progress: &dyn Fn(f64)) -> Result<Fit, Diagnostic> {
        let at_start = |error: Diagnostic| Diagnostic {
            message: format!("with the values that the fit starts from: {}", error.message),
            ..error
        };
        let (_, first) = self.predict(&self.initial, &self.data, None).map_err(at_start)?;
        self.max_steps = 30 * first.statistics().steps + 20_000;
        let mut best = self.minimise(&self.initial, &self.data, 0.0).ok_or_else(interrupted)?;
        let (exact, good) = ((1e-7 * size(&self.data)).powi(2), UNEXPLAINED * variation(&self.data));
        let starts = self.starts();
        for (index, start) in starts.iter().enumerate() {
            if best.cost() <= exact || (index > 0 && best.cost() <= good) {
                break;
            }
            progress((index + 1) as f64 / (starts.len() + 1) as f64);
            best = self.gradually(start).filter(|other| other.cost() < best.cost() * (1.0 - 1e-6)).unwrap_or(best);
        }
        Ok(self.report(best))
    }

    /// The model's value for each measurement, and the finished run. After a stop event, the last values hold.
    fn predict(
        &self,
        values: &[f64],
        data: &[Measurement],
        max_steps: Option<u64>,
    ) -> Result<(Vec<f64>, Simulation), Diagnostic> {
        let mut simulation = (self.runs.start)(values).map_err(first_error)?;
        let mut watch = Watch { steps_left: max_steps.unwrap_or(u64::MAX), cancelled: self.runs.cancelled };
        let (mut predicted, mut stopped) = (Vec::with_capacity(data.len()), false);
        for row in data.chunk_by(|a, b| a.t == b.t) {
            match if stopped { Stop::Reached } else { simulation.advance_to_row(row[0].t, &mut watch)? } {
                Stop::Interrupted => return Err(interrupted()),
                Stop::Event(_) => stopped = true,
                Stop::Reached => {}
            }
            let columns = simulation.columns()?;
            predicted.extend(row.iter().map(|cell| columns[cell.column]));
        }
        Ok((predicted, simulation))
    }

    fn residuals(&self, values: &[f64], data: &[Measurement]) -> Option<Vec<f64>> {
        let (predicted, _) = self.predict(values, data, Some(self.max_steps.saturating_add(data.len() as u64))).ok()?;
        Some(data.iter().zip(predicted).map(|(cell, model)| cell.weight * (model - cell.value)).collect())
    }

    /// The derivatives of the residuals. None where the run fails, or has none.
    fn jacobian(&self, values: &[f64], data: &[Measurement]) -> Option<DMatrix<f64>> {
        let mut start = self.family.begin(values).ok()?;
        let seeds = self.family.seeds(&mut start, values).ok()?.into_iter().map(|seed| seed.0).collect();
        let (mut run, mut slopes, mut stopped) = (Differentiated::new(start, seeds, &[]).ok()?, Vec::new(), false);
        let mut watch =
            Watch { steps_left: self.max_steps.saturating_add(data.len() as u64), cancelled: self.runs.cancelled };
        for row in data.chunk_by(|a, b| a.t == b.t) {
            if !stopped {
                let stop =
                    run.simulation.advance_to_row(row[0].t, &mut watch).ok().filter(|&it| it != Stop::Interrupted)?;
                stopped = stop != Stop::Reached;
            }
            let (plant, sensitivity) = run.parts();
            let found = sensitivity.column_slopes(plant, &Vec::from_iter(row.iter().map(|cell| cell.column)), stopped);
            for (index, cell) in row.iter().enumerate() {
                slopes.extend(found.chunks(row.len()).map(|of_unknown| cell.weight * of_unknown[index]));
            }
        }
        let is_sound = run.parts().1.doubts().is_empty() && slopes.iter().all(|slope| slope.is_finite());
        is_sound.then(|| DMatrix::from_row_slice(data.len(), values.len(), &slopes))
    }

    /// A `tether` holds the unknowns near the start: a change by their own size counts as one residual of that size.
    fn minimise(&self, start: &[f64], data: &[Measurement], tether: f64) -> Option<Solution> {
        let size_of = |(start, first): (&f64, &f64)| start.abs().max(if *first == 0.0 { 1.0 } else { first.abs() });
        let pulls = start.iter().zip(&self.initial).map(|pair| tether / size_of(pair)).filter(|_| tether > 0.0);
        let pulls = Vec::from_iter(pulls);
        let one = |values: &Vec<f64>| {
            let mut residuals = self.residuals(values, data)?;
            residuals.extend(pulls.iter().zip(values).zip(start).map(|((pull, value), start)| pull * (value - start)));
            Some(residuals)
        };
        let slopes = |values: &[f64]| {
            let mut jacobian = self.jacobian(values, data)?.resize_vertically(data.len() + pulls.len(), 0.0);
            pulls.iter().enumerate().for_each(|(index, &pull)| jacobian[(data.len() + index, index)] = pull);
            Some(jacobian)
        };
        let many = |sets: &[Vec<f64>]| {
            let mut results = Vec::new();
            let keep = |result| {
                results.push(result);
                ControlFlow::Continue(())
            };
            in_order(0..sets.len(), self.runs.threads, |index| Some(one(&sets[index])), keep);
            results
        };
        let admits = |values: &[f64]| self.family.begin(values).is_ok();
        least_squares(&Model { residuals: &many, jacobian: &slopes, admits: &admits }, start, size(data))
    }

    /// The given start, then each unknown in turn made larger and smaller.
    fn starts(&self) -> Vec<Vec<f64>> {
        let movable = || (0..self.initial.len()).filter(|&index| self.initial[index] != 0.0);
        let others = FACTORS.iter().flat_map(|factor| {
            movable().map(move |index| {
                let mut start = self.initial.clone();
                start[index] *= factor;
                start
            })
        });
        [self.initial.clone()].into_iter().chain(others).take(MAX_STARTS).collect()
    }

    fn gradually(&self, start: &[f64]) -> Option<Solution> {
        let (mut values, total) = (start.to_vec(), self.data.len());
        let counts: Vec<usize> = (1..8).map(|halvings| total >> halvings).filter(|&n| n > values.len()).collect();
        for &count in counts.iter().rev() {
            let early = &self.data[..count];
            let misfit = self.residuals(&values, early)?.iter().map(|r| r * r).sum::<f64>() / count as f64;
            values = self.minimise(&values, early, 0.3 * misfit.sqrt())?.values;
        }
        self.minimise(&values, &self.data, 0.0)
    }

    fn doubts(&self, best: &Solution, uncertainty: &Uncertainty) -> Vec<Diagnostic> {
        let name = |index: usize| format!("`{}`", self.names[index]);
        let mut warnings = Vec::new();
        let mut warn = |cause: String, remedy: &str| warnings.push(Diagnostic::warning(cause).remedy(remedy));
        let more_data = "fix one of them, or measure something that depends on them differently";
        for group in &uncertainty.confounded {
            let Some((&last, others)) = group.split_last() else { continue };
            let others = Vec::from_iter(others.iter().map(|&index| name(index))).join(", ");
            let names =
                if others.is_empty() { name(last) + " and the others" } else { format!("{others} and {}", name(last)) };
            warn(format!("the data cannot tell {names} apart: other values of them fit just as well"), more_data);
        }
        for &(i, j, correlation) in uncertainty.correlations.iter().filter(|pair| pair.2.abs() > CORRELATED) {
            let (first, second, correlation) = (name(i), name(j), readable(correlation, 8));
            warn(
                format!("the data can hardly tell {first} and {second} apart: they correlate by {correlation}"),
                more_data,
            );
        }
        for &index in &uncertainty.idle {
            let cause =
                format!("{} has no effect on the measured columns, so the data cannot tell its value", name(index));
            warn(cause, "leave it fixed, or start it where it matters");
        }
        for &index in &best.at_edge {
            let cause = format!("{} stopped at the edge of what the model allows", name(index));
            warn(cause, "the best fit lies beyond that edge: check the model, and do not rely on the standard errors");
        }
        if best.cost() > 0.5 * variation(&self.data) && best.cost().sqrt() > 1e-6 * size(&self.data) {
            let cause = "the model explains less than half of the variation in the data".into();
            warn(cause, "this may be a false minimum: start nearer, with `--set`, and check the model and the units");
        }
        warnings
    }

    fn report(self, best: Solution) -> Fit {
        let uncertainty = Uncertainty::new(&best, &Vec::from_iter(self.data.iter().map(|cell| cell.column)));
        let mut warnings = self.doubts(&best, &uncertainty);
        let cancelled = (self.runs.cancelled)();
        if let Ok((_, run)) = self.predict(&best.values, &self.data, None) {
            if self.data.last().is_some_and(|last| run.time() < last.t) {
                let cause = format!("an event stops the run at t = {}, before the data end", readable(run.time(), 6));
                let remedy = "later rows were compared with the values at the stop; remove them if that is not meant";
                warnings.push(Diagnostic::warning(cause).remedy(remedy));
            }
            warnings.extend_from_slice(run.warnings());
        }
        let errors = || self.data.iter().zip(&best.residuals).map(|(cell, residual)| residual / cell.weight);
        Fit {
            rms: (errors().map(|error| error * error).sum::<f64>() / self.data.len() as f64).sqrt(),
            compared: self.data.iter().zip(errors()).map(|(cell, error)| (*cell, cell.value + error)).collect(),
            converged: best.converged && !cancelled,
            standard_errors: if cancelled { vec![None; self.names.len()] } else { uncertainty.standard_errors },
            warnings: if cancelled { Vec::new() } else { warnings },
            initial: self.initial,
            values: best.values,
        }
    }
}

fn interrupted() -> Diagnostic {
    Diagnostic::error("the fit was interrupted")
}

/// The weighted length of the data. An offset counts for little, or it would hide what the unknowns do; but it counts,
/// since the integrator's error grows with it.
fn size(data: &[Measurement]) -> f64 {
    let norm = data.iter().map(|cell| (cell.weight * cell.value).powi(2)).sum::<f64>().sqrt();
    variation(data).sqrt().max(0.02 * norm)
}

/// The weighted sum of squares about each column's mean.
fn variation(data: &[Measurement]) -> f64 {
    let mut sums = vec![(0.0, 0.0); data.iter().map(|cell| cell.column + 1).max().unwrap_or(0)];
    data.iter().for_each(|cell| sums[cell.column] = (sums[cell.column].0 + cell.value, sums[cell.column].1 + 1.0));
    data.iter().map(|cell| (cell.weight * (cell.value - sums[cell.column].0 / sums[cell.column].1)).powi(2)).sum()
}

struct Watch<'a> {
    steps_left: u64,
    cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Observer for Watch<'_> {
    fn step(&mut self, _: f64) -> ControlFlow<()> {
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 || (self.cancelled)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
