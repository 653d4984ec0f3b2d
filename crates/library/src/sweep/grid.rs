//! What a sweep varies.

use dalembert_runtime::analysis::{self, Axis, Values, default_threads};
use dalembert_runtime::system::Diagnostic;

use crate::plan::Plan;

/// The grid of a [`Model::sweep`](crate::Model::sweep).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sweep {
    axes: Vec<Given>,
    shard: Option<(usize, usize)>,
    threads: Option<usize>,
}

#[derive(Clone, Debug)]
enum Given {
    Numbers(Axis),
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

    /// The same, by a text as `--vary` takes it: `NAME=FROM:TO:COUNT`, or a list such as `k=1,2,5`. Each number may be
    /// an expression of parameters.
    pub fn vary_as(self, text: &str) -> Self {
        self.and(Given::Text(text.into()))
    }

    fn and(mut self, axis: Given) -> Self {
        self.axes.push(axis);
        self
    }

    /// Keeps only one of `count` equal parts of the grid, counted from 1.
    pub fn shard(self, shard: usize, count: usize) -> Self {
        Self { shard: Some((shard, count)), ..self }
    }

    /// How many runs at once; by default one for each core. The rows do not depend on it.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    pub(super) fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(default_threads)
    }

    #[cfg(feature = "report")]
    pub(super) fn is_whole(&self) -> bool {
        self.shard.is_none_or(|(_, count)| count == 1)
    }

    /// Also tells the plan what is varied.
    pub(crate) fn grid(&self, plan: &mut Plan) -> Result<analysis::Sweep, Diagnostic> {
        let axes = self.axes.iter().map(|given| match given {
            Given::Numbers(axis) => Ok(Axis { name: plan.vary(&axis.name)?, values: axis.values.clone() }),
            Given::Text(text) => parse(text, plan),
        });
        let axes = axes.collect::<Result<_, _>>()?;
        analysis::Sweep::new(&plan.model.system.description, axes, self.shard.unwrap_or((1, 1)))
    }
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
