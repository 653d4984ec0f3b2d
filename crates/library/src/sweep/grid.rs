//! What a sweep varies.

use dalembert_runtime::analysis::{self, Axis, Distribution, Values, default_threads};
use dalembert_runtime::system::Diagnostic;

use super::Cases;
use crate::plan::Plan;
use crate::{Error, Model};

/// The grid of a [`Model::sweep`](crate::Model::sweep).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sweep {
    axes: Vec<Given>,
    pub(super) cases: Option<Cases>,
    runs: Option<usize>,
    seed: Option<u64>,
    rests: bool,
    shard: Option<(usize, usize)>,
    threads: Option<usize>,
}

#[derive(Clone, Debug)]
enum Given {
    Numbers(Axis),
    Random(String, Distribution),
    Text(String),
}

impl Sweep {
    /// A grid of one run, in which nothing is varied yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Varies what [`Options::set`](crate::Options::set) can set, over evenly spaced values. The last to be added changes fastest.
    pub fn vary(self, name: &str, from: f64, to: f64, count: usize) -> Self {
        self.and(Given::Numbers(Axis { name: name.into(), values: Values::Even { ends: [from, to], count } }))
    }

    /// The same, over these values.
    pub fn vary_over(self, name: &str, values: &[f64]) -> Self {
        self.and(Given::Numbers(Axis { name: name.into(), values: Values::Listed(values.into()) }))
    }

    /// The same, at random with this mean and standard deviation. See [`runs`](Self::runs).
    pub fn vary_normally(self, name: &str, mean: f64, deviation: f64) -> Self {
        self.and(Given::Random(name.into(), Distribution::Normal { mean, deviation }))
    }

    /// The same, at random between two ends. See [`runs`](Self::runs).
    pub fn vary_uniformly(self, name: &str, low: f64, high: f64) -> Self {
        self.and(Given::Random(name.into(), Distribution::Uniform { low, high }))
    }

    /// The same, by a text as `--vary` takes it: `NAME=FROM:TO:COUNT`, a list such as `k=1,2,5`,
    /// `NAME=normal(MEAN, DEVIATION)` or `NAME=uniform(LOW, HIGH)`. Each number may be an expression of parameters.
    pub fn vary_as(self, text: &str) -> Self {
        self.and(Given::Text(text.into()))
    }

    fn and(mut self, axis: Given) -> Self {
        self.axes.push(axis);
        self
    }

    /// How many times the random names are drawn, all together. Every point of the rest of the grid has the same draws.
    pub fn runs(self, count: usize) -> Self {
        Self { runs: Some(count), ..self }
    }

    /// Chooses the draws; by default 0. Each depends only on this, its name and its place among the [`runs`](Self::runs).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Runs each of these cases, over the whole of the rest of the grid. They change slowest.
    pub fn cases(self, cases: Cases) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Finds the [rest pose](Model::equilibrium) in place of each run. The results are its columns and `stable`, 1 or 0.
    pub fn at_equilibrium(self) -> Self {
        Self { rests: true, ..self }
    }

    /// Keeps only one of `count` equal parts of the grid, counted from 1.
    pub fn shard(self, shard: usize, count: usize) -> Self {
        Self { shard: Some((shard, count)), ..self }
    }

    /// How many runs at once; by default one for each core. The rows do not depend on it.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// What is varied, as it was given.
    pub(crate) fn names(&self) -> Vec<&str> {
        let names = self.axes.iter().map(|given| match given {
            Given::Numbers(axis) => axis.name.as_str(),
            Given::Random(name, _) => name,
            Given::Text(text) => text.split('=').next().unwrap_or_default(),
        });
        names.chain(self.cases.iter().flat_map(|cases| &cases.columns).map(|column| column.0.as_str())).collect()
    }

    pub(super) fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(default_threads)
    }

    /// Which shard, and of how many.
    pub(super) fn part(&self) -> (usize, usize) {
        self.shard.unwrap_or((1, 1))
    }

    /// The model with all the kernels that this sweep needs.
    pub(super) fn prepare(&self, model: &Model, options: &crate::Options) -> Result<Model, Error> {
        let model = model.varying_under(&self.names(), options)?;
        if self.rests { model.with_mass_matrix() } else { Ok(model) }
    }

    /// Also tells the plan what is varied.
    pub(crate) fn grid(&self, plan: &mut Plan) -> Result<analysis::Sweep, Diagnostic> {
        let mut axes = Vec::new();
        for (name, values) in self.cases.iter().flat_map(|cases| &cases.columns) {
            axes.push(Axis { name: plan.vary(name)?, values: Values::Cases(values.clone()) });
        }
        if self.cases.is_some() && axes.is_empty() {
            return Err(Diagnostic::error("the cases have no column").remedy("give a name its value in each case"));
        }
        for given in &self.axes {
            axes.push(match given {
                Given::Numbers(axis) => Axis { name: plan.vary(&axis.name)?, values: axis.values.clone() },
                Given::Random(name, distribution) => self.drawn(plan.vary(name)?, *distribution)?,
                Given::Text(text) => match parse_random(text, plan)? {
                    Some((name, distribution)) => self.drawn(name, distribution)?,
                    None => parse(text, plan)?,
                },
            });
        }
        let is_random = axes.iter().any(|axis| matches!(axis.values, Values::Drawn { .. }));
        if !is_random && (self.runs.is_some() || self.seed.is_some()) {
            let what = if self.runs.is_some() { "a number of runs" } else { "a seed" };
            let error = Diagnostic::error(format!("the sweep has {what}, but nothing in it is random"));
            return Err(
                error.remedy("leave that out, or vary a name as `normal(MEAN, DEVIATION)` or `uniform(LOW, HIGH)`")
            );
        }
        let grid = analysis::Sweep::new(&plan.model.system.description, axes, self.part())?;
        Ok(if self.rests { grid.of_rests() } else { grid })
    }

    fn drawn(&self, name: String, distribution: Distribution) -> Result<Axis, Diagnostic> {
        let Some(count) = self.runs else {
            let error =
                Diagnostic::error(format!("`{name}` is random, and the sweep does not say how often to draw it"));
            return Err(error.remedy("give the number of runs, as in `--runs 1000`"));
        };
        Ok(Axis { name, values: Values::Drawn { distribution, seed: self.seed.unwrap_or(0), count } })
    }
}

/// None if the text names no distribution.
fn parse_random(text: &str, plan: &mut Plan) -> Result<Option<(String, Distribution)>, Diagnostic> {
    let call = text.split_once('=').and_then(|(given, call)| Some((given, call.split_once('(')?)));
    let Some((given, (kind, rest))) = call else { return Ok(None) };
    let (form, make): (_, fn(f64, f64) -> Distribution) = match kind.trim() {
        "normal" => ("normal(MEAN, DEVIATION)", |mean, deviation| Distribution::Normal { mean, deviation }),
        "uniform" => ("uniform(LOW, HIGH)", |low, high| Distribution::Uniform { low, high }),
        _ => return Ok(None),
    };
    let name = plan.vary(given)?;
    let [first, second] = rest.trim_end().strip_suffix(')').map(items).unwrap_or_default()[..] else {
        let error =
            Diagnostic::error(format!("`{text}` needs two numbers between its brackets, and nothing after them"));
        return Err(error.remedy(format!("write `{name}={form}`")));
    };
    Ok(Some((name, make(plan.evaluate(first, Some(given))?, plan.evaluate(second, Some(given))?))))
}

fn parse(text: &str, plan: &mut Plan) -> Result<Axis, Diagnostic> {
    let malformed = |cause: &str| {
        Diagnostic::error(format!("`--vary {text}` {cause}"))
            .remedy("write NAME=FROM:TO:COUNT, as in `--vary k=100:300:5`, or a list, as in `--vary k=1,2,5`")
    };
    let (given, range) = text.split_once('=').ok_or_else(|| malformed("has no `=`"))?;
    let (name, list) = (plan.vary(given)?, items(range));
    let value = |text: &str| plan.evaluate(text, Some(given));
    let values = match range.split(':').collect::<Vec<_>>()[..] {
        [_] if list.len() > 1 => Values::Listed(list.into_iter().map(value).collect::<Result<_, _>>()?),
        [from, to, count] => {
            let (ends, count) = ([value(from)?, value(to)?], plan.evaluate(count, None)?);
            if count < 1.0 || count.fract() != 0.0 {
                return Err(malformed("must end in how many values to take, a whole number above 0"));
            }
            Values::Even { ends, count: count as usize }
        }
        _ => return Err(malformed("needs three parts after the `=`")),
    };
    Ok(Axis { name, values })
}

/// Splits at the commas that lie in no brackets.
fn items(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |letter: char| {
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        letter == ',' && depth == 0
    };
    text.split(separates).collect()
}
