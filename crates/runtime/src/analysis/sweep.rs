//! Many runs over a grid of values. Each depends on its own values alone, so no row depends on how they are shared out.

use std::mem::discriminant;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use dalembert_system::{Description, Diagnostic, Lanes, Role};

use super::parallel::{Dispatcher, dispatch};
use super::{Cancellation, Distribution, Runs};
use crate::phrases::{UNDEFINED, number};
use crate::simulation::{Ending, Ensemble};
use crate::{Simulation, Stop};

/// The most runs of one sweep, or of one shard of it.
const MAX_RUNS: u128 = 1_000_000;

/// A run fails if an output has no value for more than this share of it, as one with rows at the usual spacing would.
const UNDEFINED_SHARE: f64 = 1e-3;

/// The values of a parameter or a starting value.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What is varied.
    pub name: String,
    /// Over what.
    pub values: Values,
}

/// The values along an [`Axis`].
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Evenly spaced.
    Even {
        /// The first and the last.
        ends: [f64; 2],
        /// How many.
        count: usize,
    },
    /// These.
    Listed(Arc<[f64]>),
    /// One for each case. All such axes of a sweep advance together.
    Cases(Arc<[f64]>),
    /// Random. All such axes of a sweep advance together, and each name has draws of its own.
    Drawn {
        /// From what.
        distribution: Distribution,
        /// Which draws.
        seed: u64,
        /// How many.
        count: usize,
    },
}

impl Axis {
    /// How many values it has.
    pub fn count(&self) -> usize {
        match &self.values {
            Values::Even { count, .. } | Values::Drawn { count, .. } => *count,
            Values::Listed(values) | Values::Cases(values) => values.len(),
        }
    }

    /// Even ones are rounded to 15 figures, so that a decimal grid has the numbers that its user would type.
    pub fn value(&self, index: usize) -> f64 {
        let ([from, to], count) = match &self.values {
            Values::Even { ends, count } => (*ends, *count),
            Values::Listed(values) | Values::Cases(values) => return values[index],
            Values::Drawn { distribution, seed, .. } => return distribution.draw(*seed, &self.name, index),
        };
        if index == 0 || index + 1 == count {
            return if index == 0 { from } else { to };
        }
        let (size, last) = (from.abs().max(to.abs()), (count - 1) as f64);
        let value = from * ((last - index as f64) / last) + to * (index as f64 / last);
        if (to - from).abs() < 1e-10 * size * last {
            return value;
        }
        // The figures are counted from the largest value on the axis, whose rounding the others share.
        let lost = (size.log10().floor() - value.abs().log10().floor()).max(0.0);
        if lost > 14.0 { 0.0 } else { format!("{value:.*e}", 14 - lost as usize).parse().unwrap_or(value) }
    }

    /// Whether its values differ.
    pub fn varies(&self) -> bool {
        match &self.values {
            Values::Even { ends, count } => *count > 1 && ends[0] != ends[1],
            Values::Listed(values) | Values::Cases(values) => values.iter().any(|value| *value != values[0]),
            Values::Drawn { distribution, count, .. } => *count > 1 && distribution.width() != 0.0,
        }
    }

    fn is_finite(&self) -> bool {
        match &self.values {
            Values::Even { ends, .. } => (ends[1] - ends[0]).is_finite(),
            Values::Listed(values) | Values::Cases(values) => values.iter().all(|value| value.is_finite()),
            Values::Drawn { distribution, .. } => distribution.is_finite(),
        }
    }

    fn advances_with(&self, other: &Self) -> bool {
        matches!(self.values, Values::Cases(_) | Values::Drawn { .. })
            && discriminant(&self.values) == discriminant(&other.values)
    }
}

/// A checked grid, or one shard of it.
pub struct Sweep {
    axes: Vec<Axis>,
    /// For each axis, the first that it advances with, which may be itself. Each of those is a dimension of the grid.
    leaders: Vec<usize>,
    /// How many runs the whole grid has.
    total: usize,
    runs: Range<usize>,
    /// Whether each row is a rest pose, and not a run.
    rests: bool,
    /// The headings of a row's results.
    pub results: Vec<String>,
    /// How many of them are final columns.
    finals: usize,
    /// The columns that are the model's outputs.
    outputs: Vec<usize>,
}

/// What one run gave.
#[derive(Clone)]
pub struct SweepRow {
    /// Its place in the whole grid, from 0.
    pub index: usize,
    /// A value for each axis.
    pub values: Vec<f64>,
    /// In the order of [`Sweep::results`].
    pub results: Result<Vec<f64>, Diagnostic>,
    /// What the run warned of.
    pub warnings: Vec<Diagnostic>,
    /// See [`Statistics::fallbacks`](crate::Statistics::fallbacks).
    pub fallbacks: u64,
}

impl Sweep {
    /// Shard (i, n) is the i-th, from 1, of n runs of rows of nearly equal length.
    pub fn new(
        description: &Description,
        axes: Vec<Axis>,
        (shard, shards): (usize, usize),
    ) -> Result<Self, Diagnostic> {
        let leader = |index: usize| axes[..index].iter().position(|it| it.advances_with(&axes[index])).unwrap_or(index);
        let leaders: Vec<usize> = (0..axes.len()).map(leader).collect();
        for (index, axis @ Axis { name, .. }) in axes.iter().enumerate() {
            let leader = &axes[leaders[index]];
            let refuse = |cause: &str, remedy: &str| Err(Diagnostic::error(format!("`{name}` {cause}")).remedy(remedy));
            if axes[..index].iter().any(|earlier| earlier.name == *name) {
                return refuse("is varied twice", "give it one range");
            } else if axis.count() == 0 {
                return refuse("is varied over no values", "give a count of 1 or more");
            } else if !axis.is_finite() {
                return refuse("is varied over a range that is not finite", "give finite numbers");
            } else if axis.count() != leader.count() {
                let cause = format!("and `{}` have {} and {} cases", leader.name, axis.count(), leader.count());
                return refuse(&cause, "give each name a value for every case");
            } else if let Values::Drawn { distribution, .. } = axis.values
                && distribution.width() < 0.0
            {
                return match distribution {
                    Distribution::Normal { .. } => refuse("has a negative deviation", "give 0 or more"),
                    Distribution::Uniform { .. } => refuse("has its LOW above its HIGH", "give the lower end first"),
                };
            } else if description.parameters.iter().any(|parameter| parameter.built_in && parameter.name == *name) {
                let remedy = "make one run for each value, with `--set`";
                return refuse("has shaped the equations, so a sweep cannot vary it", remedy);
            }
        }
        if shard == 0 || shard > shards {
            let error = Diagnostic::error(format!("there is no shard {shard} of {shards}"));
            return Err(error.remedy("shards are counted from 1, as in 1/4, 2/4, 3/4 and 4/4"));
        }
        let dimensions = (0..axes.len()).filter(|&index| leaders[index] == index);
        let total = dimensions.fold(1_u128, |total, index| total.saturating_mul(axes[index].count() as u128));
        if total.div_ceil(shards as u128) > MAX_RUNS || total > usize::MAX as u128 {
            let each = if shards > 1 { " for each shard" } else { "" };
            let total = if total < 1 << 53 { total.to_string() } else { "over 1e15".into() };
            let error = Diagnostic::error(format!("the sweep has {total} runs, and the limit is {MAX_RUNS}{each}"));
            return Err(error.remedy("use a coarser grid or fewer runs, or split it with --shard"));
        }
        let boundary = |shard: usize| (total * shard as u128 / shards as u128) as usize;

        let columns = &description.columns;
        let finals = description.shown_columns().len();
        let outputs: Vec<usize> = (0..finals).filter(|&index| columns[index].role == Role::Output).collect();
        let spreads =
            outputs.iter().flat_map(|&i| ["min", "max", "rms"].map(|of| format!("{of}({})", columns[i].name)));
        let results = columns[..finals].iter().map(|column| column.name.clone()).chain(spreads).collect();
        let runs = boundary(shard - 1)..boundary(shard);
        Ok(Self { axes, leaders, total: total as usize, runs, rests: false, results, finals, outputs })
    }

    /// For starts that stand at rest, and are not run. The results are their columns, and then whether they are stable.
    #[must_use]
    pub fn of_rests(mut self) -> Self {
        self.results.truncate(self.finals);
        self.results.push(if self.has_name("stable") { "run.stable" } else { "stable" }.into());
        Self { rests: true, outputs: Vec::new(), ..self }
    }

    /// Whether it is [of rests](Self::of_rests).
    pub fn is_of_rests(&self) -> bool {
        self.rests
    }

    fn has_name(&self, name: &str) -> bool {
        self.results.iter().chain(self.axes.iter().map(|axis| &axis.name)).any(|own| own == name)
    }

    /// The heading of [`SweepRow::fallbacks`], which gives way to a result or an axis of the same name.
    pub fn fallbacks_heading(&self) -> &'static str {
        if self.has_name("fallbacks") { "run.fallbacks" } else { "fallbacks" }
    }

    /// The headings of a table of the rows: the axes, the status, the results, the fallbacks and the cause of a failure.
    /// No two are the same. Programs find the results by counting from the left, and that cause in the last cell.
    pub fn headings(&self) -> Vec<String> {
        const STATUS: &str = "status";
        let varied = self.axes.iter().map(|axis| match &axis.name {
            name if name == STATUS || self.results.contains(name) => format!("initial({name})"),
            name => name.clone(),
        });
        let results =
            self.results.iter().map(|name| if name == STATUS { format!("final({name})") } else { name.clone() });
        varied
            .chain([STATUS.into()])
            .chain(results)
            .chain([self.fallbacks_heading(), "run.error"].map(String::from))
            .collect()
    }

    /// The last changes fastest. Those that advance together do so in the place of their first.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The places of this shard's runs in the whole grid.
    pub fn runs(&self) -> Range<usize> {
        self.runs.clone()
    }

    /// Where a run lies along each axis.
    pub fn position(&self, mut index: usize) -> Vec<usize> {
        let mut position = vec![0; self.axes.len()];
        for (place, axis) in self.axes.iter().enumerate().rev().filter(|&(place, _)| self.leaders[place] == place) {
            (position[place], index) = (index % axis.count(), index / axis.count());
        }
        self.leaders.iter().map(|&leader| position[leader]).collect()
    }

    /// A run's value on each axis.
    pub fn values(&self, index: usize) -> Vec<f64> {
        self.axes.iter().zip(self.position(index)).map(|(axis, place)| axis.value(place)).collect()
    }

    /// The model's column that one of [`Self::results`] tells of; none for the stability.
    pub fn subject(&self, result: usize) -> Option<usize> {
        result.checked_sub(self.finals).map_or(Some(result), |spread| self.outputs.get(spread / 3).copied())
    }

    /// Refuses a sweep whose start is refused in the same words with nothing varied and all over the grid.
    pub fn check(&self, refusal_of: impl Fn(&[f64]) -> Option<Vec<Diagnostic>>) -> Result<(), Vec<Diagnostic>> {
        let Some(refusal) = refusal_of(&[]) else { return Ok(()) };
        let last = self.total as u128 - 1;
        let mut samples = (0..=16).map(|part| self.values((last * part / 16) as usize));
        if samples.all(|values| refusal_of(&values).as_ref() == Some(&refusal)) { Err(refusal) } else { Ok(()) }
    }

    /// Hands over the rows in order, but for the first few that are `done`. If it is cancelled, they end before the
    /// first run that was not finished.
    pub fn run(&self, runs: &Runs, done: usize, each: impl FnMut(SweepRow) -> ControlFlow<()> + Send) {
        let left = self.runs.start + done..self.runs.end;
        let width = left.len().div_ceil(runs.threads.max(1)).clamp(1, Lanes::COUNT);
        dispatch(left, runs.threads, |dispatcher| self.work(runs, width, dispatcher), each);
    }

    /// What one thread does: it keeps `width` vector lanes full, which is no more than its share of a small sweep.
    fn work(&self, runs: &Runs, width: usize, dispatcher: &Dispatcher<SweepRow>) {
        let cancelled = || (runs.cancelled)() || dispatcher.is_stopped();
        let hand_in = |row: SweepRow| dispatcher.finish(row.index, (!cancelled()).then_some(row));
        let ended = |(simulation, row, ending): (Box<Simulation>, SweepRow, Ending)| match ending {
            Ok(Stop::Interrupted) => dispatcher.finish(row.index, None),
            ending => hand_in(self.finish(&simulation, ending, row)),
        };
        let (mut ensemble, observer) = (Ensemble::new(), &mut Cancellation(&cancelled));
        loop {
            let Some(index) = (ensemble.len() < width).then(|| dispatcher.take(ensemble.len() == 0)).flatten() else {
                if ensemble.len() == 0 {
                    return;
                }
                ensemble.step(observer, ended);
                continue;
            };
            let values = self.values(index);
            let started = (runs.start)(&values);
            let row = SweepRow { index, values, results: Ok(Vec::new()), warnings: Vec::new(), fallbacks: 0 };
            match started {
                Ok(rest) if self.rests => hand_in(self.judge(rest, row)),
                Ok(mut simulation) => {
                    simulation.measure(&self.outputs);
                    ensemble.join(Box::new(simulation), row, observer).into_iter().for_each(ended);
                }
                Err(errors) => hand_in(SweepRow { results: Err(super::first_error(errors)), ..row }),
            }
        }
    }

    /// Fills in the row of a rest pose.
    fn judge(&self, mut rest: Simulation, row: SweepRow) -> SweepRow {
        let results = rest.stability().and_then(|stability| {
            Ok([&rest.columns()?[..self.finals], &[f64::from(stability.runaway.is_none())]].concat())
        });
        SweepRow { results, warnings: rest.warnings().to_vec(), ..row }
    }

    /// Fills in the row of a run that has ended.
    fn finish(&self, simulation: &Simulation, ending: Ending, row: SweepRow) -> SweepRow {
        let (description, measures) = (&simulation.system().description, simulation.measures());
        let mut warnings = simulation.warnings().to_vec();
        let results = ending.and_then(|_| simulation.columns()).and_then(|mut results| {
            results.truncate(self.finals);
            for measure in &measures {
                if measure.undefined > UNDEFINED_SHARE {
                    let (column, t) = (&description.columns[measure.column], number(measure.first_undefined));
                    let error = Diagnostic::error(format!("at t = {t}, `{}` has no finite value", column.name));
                    return Err(error.at(&column.place).remedy(UNDEFINED));
                }
                warnings.extend(measure.warning(description, simulation.tolerance()));
                results.extend([measure.min, measure.max, measure.rms]);
            }
            Ok(results)
        });
        SweepRow { results, warnings, fallbacks: simulation.statistics().fallbacks, ..row }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_grid_has_decimal_values() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let (first, spacing, count) = (random.i64(-999..999), random.i64(-99..99), random.usize(1..60));
            let exponent = random.i32(-9..9);
            let typed = |index: usize| format!("{}e{exponent}", first + spacing * index as i64).parse().unwrap();
            let axis = Axis { name: String::new(), values: Values::Even { ends: [typed(0), typed(count - 1)], count } };
            assert!(spacing == 0 || (0..count).all(|index| axis.value(index) == typed(index)), "{axis:?}");
        }
    }

    #[test]
    fn shards_cover_the_grid_once() {
        let axes = || {
            [7, 3]
                .map(|count| Axis { name: count.to_string(), values: Values::Even { ends: [0.0, 1.0], count } })
                .to_vec()
        };
        for shards in 1..30 {
            let runs = |shard| Sweep::new(&Description::default(), axes(), (shard, shards)).unwrap().runs();
            assert!((1..=shards).flat_map(runs).eq(0..21));
        }
    }
}
