//! From arrays of states to the rows of a batch.

use std::sync::{Mutex, PoisonError};

use dalembert::{Batch, Error, Message, Model, Options, Quantity};
use numpy::PyArrayDyn;
use pyo3::prelude::*;

use crate::array::Array;
use crate::failure::{exception, guarded};
use crate::work::Signals;

/// Fewer numbers than this take less time than handing the interpreter's lock to another thread and back.
const LEAST_TO_DETACH: usize = 256;
/// Batches that are kept for later calls, and the most numbers that each keeps room for.
const KEPT: (usize, usize) = (8, 1 << 20);

/// Each is one for all cases, or a stack. What is not given is 0, or for the states their start.
pub(crate) struct Cases<'py> {
    pub(crate) t: Option<Array<'py>>,
    pub(crate) q: Array<'py>,
    pub(crate) v: Option<Array<'py>>,
    pub(crate) states: Option<Array<'py>>,
    pub(crate) a: Option<Array<'py>>,
    pub(crate) parameters: Vec<(String, Array<'py>)>,
}

/// The batches that are not in use. A thread takes one out, so that none waits for another.
#[derive(Default)]
pub(crate) struct Batches(Mutex<Vec<Prepared>>);

struct Prepared {
    quantity: Quantity,
    varied: Vec<String>,
    batch: Batch,
    /// How many positions, rates and states there are.
    counts: [usize; 3],
    /// The case that the arguments are written over.
    usual: Vec<f64>,
    rows: Vec<f64>,
}

impl Batches {
    pub(crate) fn evaluate<'py>(
        &self,
        model: &Model,
        quantity: Quantity,
        cases: &Cases<'py>,
    ) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let (py, varied) = (cases.q.py(), || cases.parameters.iter().map(|(name, _)| name.as_str()));
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = idle().extract_if(.., |it| it.quantity == quantity && varied().eq(&it.varied)).next();
        let mut prepared = match found {
            Some(prepared) => prepared,
            None => {
                let varied = Vec::from_iter(varied());
                guarded(py, || py.detach(|| Prepared::new(model, quantity, &varied)))?
            }
        };
        let results = prepared.evaluate(model, cases)?;
        prepared.rows.clear();
        prepared.rows.shrink_to(KEPT.1);
        let mut idle = idle();
        idle.truncate(KEPT.0 - 1);
        idle.insert(0, prepared);
        Ok(results)
    }
}

impl Prepared {
    fn new(model: &Model, quantity: Quantity, varied: &[&str]) -> Result<Self, Error> {
        let (batch, states) = (model.batch_of(quantity, varied)?, model.states());
        let counts = [model.positions().len(), model.rates().len(), states.len()];
        let mut usual = vec![0.0; batch.case_len()];
        if !states.is_empty() {
            let start = model.start(&Options::new())?;
            for (value, name) in usual[1 + counts[0] + counts[1]..].iter_mut().zip(states) {
                *value = start.get(name)?;
            }
        }
        Ok(Self {
            quantity,
            varied: varied.iter().map(ToString::to_string).collect(),
            batch,
            counts,
            usual,
            rows: Vec::new(),
        })
    }

    fn evaluate<'py>(&mut self, model: &Model, cases: &Cases<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let (py, rates) = (cases.q.py(), self.counts[1]);
        let mut shape = self.fill(model, cases).map_err(|message| exception(py, &message.into()))?;
        shape.extend(std::iter::repeat_n(rates, if self.quantity == Quantity::MassMatrix { 2 } else { 1 }));
        let mut results = Vec::new();
        let count = self.rows.len() / self.usual.len() * self.batch.result_len();
        results
            .try_reserve_exact(count)
            .map_err(|error| pyo3::exceptions::PyMemoryError::new_err(error.to_string()))?;
        results.resize(count, 0.0);
        let Self { batch, rows, .. } = self;
        if rows.len() < LEAST_TO_DETACH {
            guarded(py, || batch.evaluate(rows, &mut results))?;
        } else {
            let signals = Signals::new();
            let outcome = guarded(py, || py.detach(|| batch.evaluate_monitored(rows, &mut results, &signals)));
            signals.finish().and(outcome)?;
        }
        let array = numpy::ndarray::ArrayD::from_shape_vec(shape, results).expect("the shape is that of the results");
        Ok(PyArrayDyn::from_owned_array(py, array))
    }

    /// Writes a row for each case, and gives the shape of their stack.
    fn fill(&mut self, model: &Model, cases: &Cases) -> Result<Vec<usize>, Message> {
        let [positions, rates, states] = self.counts;
        let fixed = [
            ("t", cases.t.as_ref(), None),
            ("q", Some(&cases.q), Some(positions)),
            ("v", cases.v.as_ref(), Some(rates)),
            ("states", cases.states.as_ref(), Some(states)),
            ("a", cases.a.as_ref(), Some(if cases.a.is_some() { rates } else { 0 })),
        ];
        let all =
            || fixed.into_iter().chain(cases.parameters.iter().map(|(name, array)| (name.as_str(), Some(array), None)));

        let mut stack: (&str, &[usize]) = ("", &[]);
        for (name, array, length) in all().filter_map(|(name, array, length)| Some((name, array?, length))) {
            let own = match (length, array.shape()) {
                (None, shape) | (Some(1), shape @ []) => shape,
                (Some(length), [own @ .., last]) if *last == length => own,
                (Some(_), shape) => return Err(wrong_length(model, name, shape)),
            };
            // A `max` or a `step` could hide it.
            if !array.entries().iter().fold(true, |all, value| all & value.is_finite()) {
                let case =
                    array.entries().iter().position(|value| !value.is_finite()).unwrap_or(0) / length.unwrap_or(1);
                let which = if own.is_empty() { String::new() } else { format!("case {case}: ") };
                return Err(Message::error(format!("{which}`{name}` is not finite")).with_remedy("give finite numbers"));
            } else if stack.1.is_empty() {
                stack = (name, own);
            } else if !own.is_empty() && own != stack.1 {
                let cause =
                    format!("`{}` is a stack of the shape {:?}, but `{name}` is one of {own:?}", stack.0, stack.1);
                return Err(Message::error(cause).with_remedy("give one value for each case, or one for all"));
            }
        }

        let (count, width, mut first) = (stack.1.iter().product::<usize>(), self.usual.len(), 0);
        let reserved = self.rows.try_reserve(count.saturating_mul(width));
        reserved.map_err(|_| {
            Message::error(format!("{count} cases do not fit in memory")).with_remedy("give fewer at once")
        })?;
        (0..count).for_each(|_| self.rows.extend_from_slice(&self.usual));
        for (_, array, length) in all() {
            let length = length.unwrap_or(1);
            if let Some(array) = array.filter(|_| length > 0) {
                let rows = self.rows.chunks_exact_mut(width).zip(array.entries().chunks_exact(length).cycle());
                rows.for_each(|(row, values)| row[first..first + length].copy_from_slice(values));
            }
            first += length;
        }
        Ok(stack.1.to_vec())
    }
}

fn wrong_length(model: &Model, name: &str, shape: &[usize]) -> Message {
    let (what, names) = match name {
        "q" => ("positions", model.positions()),
        "states" => ("states", model.states()),
        _ => ("rates", model.rates()),
    };
    let count = names.len();
    Message::error(format!("`{name}` has the shape {shape:?}, but the model's {what} are [{}]", names.join(", ")))
        .with_remedy(format!("give the shape [{count}] for one case, or [N, {count}] for a stack of them"))
}
