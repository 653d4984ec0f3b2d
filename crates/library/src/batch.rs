//! Forward dynamics, inverse dynamics or the mass matrix, of many states or parameter sets at once.

use std::fmt;
use std::thread;

use dalembert_runtime::ConstrainedDynamics;
use dalembert_runtime::system::{self, Diagnostic, Dynamics};

use crate::plan::Plan;
use crate::{Error, Model, Monitor, Options};

/// A thread takes tens of microseconds to start, so each is given at least this many numbers to read.
const LEAST_SHARE: usize = 1 << 15;

/// A monitor is asked again once each thread has read this many numbers.
const MONITORED_SHARE: usize = 1 << 18;

/// What a [`Batch`] works out. With M·a = f + τ, f is all the model's own forces but those of constraints and contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// Forward dynamics: the derivative a of each [rate](Model::rates), under the constraints.
    Accelerations,
    /// The generalised force τ to add to the model's own, for given accelerations. With it, constraints carry no load.
    InverseDynamics,
    /// M, row by row.
    MassMatrix,
}

/// The dynamics of a model in free motion (every contact open), for many cases at once: in vector lanes, and on
/// all cores.
///
/// A case is a row of numbers: the time, the [positions](Model::positions), the [rates](Model::rates), the
/// [states](Model::states), for inverse dynamics the accelerations, and then a value for each parameter that the batch
/// varies. A quaternion is scaled to unit length.
///
/// ```
/// # use dalembert_library as dalembert;
/// let text = "
/// parameters: {k: 1}
/// coordinates: {x: 0}
/// kinetic_energy: der(x)^2 / 2
/// potential_energy: k * x^2 / 2
/// ";
/// let mut batch = dalembert::Model::parse("spring", text)?.batch(&["k"])?;
/// // t, x, der(x), k
/// let cases = [[0.0, 0.5, 0.0, 10.0], [0.0, 2.0, 0.0, 4.0]];
/// let mut accelerations = [0.0; 2];
/// batch.accelerations(cases.as_flattened(), &mut accelerations)?;
/// assert_eq!(accelerations, [-5.0, -8.0]);
/// # Ok::<(), dalembert::Error>(())
/// ```
#[derive(Clone)]
pub struct Batch {
    quantity: Quantity,
    /// One for each thread.
    workers: Vec<Worker>,
    varied: Vec<usize>,
    /// How many numbers a case has, and a result.
    widths: [usize; 2],
}

#[derive(Clone)]
enum Worker {
    InLanes(Box<Dynamics>),
    OneByOne(ConstrainedDynamics),
}

impl Worker {
    fn evaluate(&mut self, cases: &[f64], varied: &[usize], results: &mut [f64]) -> Result<(), (usize, Diagnostic)> {
        match self {
            Self::InLanes(dynamics) => dynamics.evaluate_many(cases, varied, results),
            Self::OneByOne(dynamics) => dynamics.evaluate_many(cases, varied, results),
        }
    }
}

impl Model {
    /// A batch of accelerations, in which each case gives its own value to the `varied` parameters.
    ///
    /// Refused if they are no plain function of the state: with friction that sticks, cables that remember their length
    /// or their wraps, or parameters that are solved for. With constraints it uses no lanes, and each case must meet them.
    pub fn batch(&self, varied: &[&str]) -> Result<Batch, Error> {
        self.batch_of(Quantity::Accelerations, varied)
    }

    /// The same for any quantity.
    pub fn batch_of(&self, quantity: Quantity, varied: &[&str]) -> Result<Batch, Error> {
        let (inner, system) = match quantity {
            Quantity::Accelerations => (system::Quantity::Accelerations, self.system.clone()),
            Quantity::InverseDynamics => (system::Quantity::Forces, self.with_mass_matrix()?.system),
            Quantity::MassMatrix => (system::Quantity::MassMatrix, self.with_mass_matrix()?.system),
        };
        let (layout, mut indices) = (system.description.layout, Vec::new());
        for name in varied {
            let index = system.description.parameter(name).map_err(Error::input)?;
            if indices.contains(&index) {
                return Err(Error::input(Diagnostic::error(format!("the parameter `{name}` is varied twice"))));
            }
            indices.push(index);
        }
        let own = Plan::new(self, &Options::new())?.setup(&[]).map_err(Error::input)?.parameters;
        let worker = match quantity {
            Quantity::Accelerations if inner.check_plain(&system).is_err() => {
                ConstrainedDynamics::new(system, &own).map(Worker::OneByOne)
            }
            _ => Dynamics::of(system, inner, &own).map(Box::new).map(Worker::InLanes),
        };
        let widths = [inner.arguments(&layout) + varied.len(), inner.size(&layout)];
        let batch = Batch { quantity, workers: vec![worker.map_err(Error::input)?], varied: indices, widths };
        Ok(batch.threads(dalembert_runtime::analysis::default_threads()))
    }
}

impl Batch {
    /// Uses at most this many threads. The results do not depend on it.
    #[must_use]
    pub fn threads(mut self, count: usize) -> Self {
        self.workers.resize(count.clamp(1, 1024), self.workers[0].clone());
        self
    }

    /// Sets a parameter for all cases. Those defined from it follow.
    pub fn set(&mut self, parameter: &str, value: f64) -> Result<(), Error> {
        let set = |worker: &mut Worker| match worker {
            Worker::InLanes(dynamics) => dynamics.set_parameter(parameter, value),
            Worker::OneByOne(dynamics) => dynamics.set_parameter(parameter, value),
        };
        self.workers.iter_mut().try_for_each(set).map_err(Error::input)
    }

    /// The numbers in one case.
    pub fn case_len(&self) -> usize {
        self.widths[0]
    }

    /// The numbers in the result of one case.
    pub fn result_len(&self) -> usize {
        self.widths[1]
    }

    /// Writes a row for each case, with the derivative of each [rate](Model::rates).
    ///
    /// The error names the first case, counted from 0, whose parameters are refused or whose accelerations are not
    /// finite.
    pub fn accelerations(&mut self, cases: &[f64], accelerations: &mut [f64]) -> Result<(), Error> {
        if self.quantity != Quantity::Accelerations {
            return Err(Error::input(
                Diagnostic::error("this batch is not one of accelerations").remedy("call `evaluate`"),
            ));
        }
        self.evaluate(cases, accelerations)
    }

    /// The same for the batch's own quantity.
    pub fn evaluate(&mut self, cases: &[f64], results: &mut [f64]) -> Result<(), Error> {
        self.evaluate_monitored(cases, results, &())
    }

    /// The same, but the monitor may interrupt it, which is an error.
    pub fn evaluate_monitored(
        &mut self,
        cases: &[f64],
        results: &mut [f64],
        monitor: &dyn Monitor,
    ) -> Result<(), Error> {
        let [width, size] = self.widths;
        let count = cases.len() / width;
        if cases.len() != count * width || results.len() != count * size {
            let (given, room) = (cases.len(), results.len());
            let message =
                format!("a case has {width} numbers and {size} results, but the arrays hold {given} and {room}");
            return Err(Error::input(Diagnostic::error(message)));
        }
        let round = self.workers.len() * MONITORED_SHARE.div_ceil(width);
        for first in (0..count).step_by(round) {
            if first > 0 && monitor.is_interrupted() {
                return Err(Error::simulation(Diagnostic::error(format!(
                    "interrupted after {first} of {count} cases"
                ))));
            }
            let end = count.min(first + round);
            self.share_out(&cases[first * width..end * width], &mut results[first * size..end * size]).map_err(
                |(case, error)| {
                    let which = if count > 1 { format!("case {}: ", first + case) } else { String::new() };
                    Error::input(Diagnostic { message: which + &error.message, ..error })
                },
            )?;
        }
        Ok(())
    }

    fn share_out(&mut self, cases: &[f64], results: &mut [f64]) -> Result<(), (usize, Diagnostic)> {
        let Self { workers, varied, widths: [width, size], .. } = self;
        let (count, varied) = (cases.len() / *width, varied.as_slice());
        let share = count.div_ceil(workers.len()).max(LEAST_SHARE.div_ceil(*width));
        if share >= count {
            return workers[0].evaluate(cases, varied, results);
        }
        let shares = cases.chunks(share * *width).zip(results.chunks_mut(share * (*size).max(1)));
        let mut jobs = workers.iter_mut().zip(shares).enumerate().map(|(index, (worker, (cases, results)))| {
            move || worker.evaluate(cases, varied, results).map_err(|(case, error)| (index * share + case, error))
        });
        let Some(mut first) = jobs.next() else { return Ok(()) };
        thread::scope(|scope| {
            let others: Vec<_> = jobs.map(|job| scope.spawn(job)).collect();
            first()?;
            others
                .into_iter()
                .try_for_each(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Batch")
            .field("quantity", &self.quantity)
            .field("threads", &self.workers.len())
            .finish_non_exhaustive()
    }
}

#[cfg(all(test, feature = "yaml"))]
mod tests {
    use crate::Model;

    const SLIDER: &str = "
parameters: {m: 2, k: 3 * m, push: 1}
coordinates: {x: 0}
states: {z: {initial: 0}}
frames: {cart: {translate: [x, 0]}}
bodies: {cart: {mass: m}}
tables: {ramp: {points: [[-1, 1], [0, 0], [1, 2]], interpolation: linear}}
potential_energy: k * x^2 / 2
loads:
  motor: {coordinate: x, force: 'push * sin(t) + z + ramp(max(x, der(x)))'}
";

    /// The mass is the last number.
    fn cases(count: usize) -> Vec<[f64; 5]> {
        (0..count)
            .map(|i| i as f64)
            .map(|i| [i, i.sin(), (0.7 * i).cos(), 0.1 * i.cos(), 1.5 + (0.3 * i).sin()])
            .collect()
    }

    #[test]
    fn matches_the_closed_form_for_any_count_on_any_threads() {
        let model = Model::parse("slider", SLIDER).unwrap();
        for (count, threads) in [(0, 1), (1, 1), (8, 2), (13, 1), (20_003, 3)] {
            let (cases, mut found) = (cases(count), vec![f64::NAN; count]);
            let mut batch = model.batch(&["m"]).unwrap().threads(threads);
            batch.set("push", 5.0).unwrap();
            batch.accelerations(cases.as_flattened(), &mut found).unwrap();
            for ([t, x, v, z, m], found) in cases.into_iter().zip(found) {
                let ramp = if x.max(v) < 0.0 { -x.max(v) } else { 2.0 * x.max(v) };
                assert!((found - ((5.0 * t.sin() + z + ramp) / m - 3.0 * x)).abs() < 1e-13);
            }
        }
    }

    #[test]
    fn names_the_first_bad_case() {
        let mut batch = Model::parse("slider", SLIDER).unwrap().batch(&["m"]).unwrap().threads(2);
        for (entry, value, cause) in [(4, -1.0, "mass"), (4, 0.0, "not finite"), (1, f64::NAN, "not finite")] {
            let mut cases = cases(20_000);
            (cases[15_003][entry], cases[19_000][entry]) = (value, value);
            let error = batch.accelerations(cases.as_flattened(), &mut vec![0.0; 20_000]).unwrap_err().to_string();
            assert!(error.contains("case 15003: ") && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_answer() {
        let model = Model::parse("slider", SLIDER).unwrap();
        assert!(model.batch(&["mass"]).unwrap_err().to_string().contains("unknown parameter `mass`"));
        let mut batch = model.batch(&[]).unwrap();
        assert!(batch.set("m", -1.0).is_err() && batch.accelerations(&[0.0; 5], &mut [0.0]).is_err());
        let held = Model::parse("held", &format!("{SLIDER}constraints: {{stop: x = 0}}")).unwrap();
        let broken = held.batch(&[]).unwrap().accelerations(&[0.0, 0.1, 0.0, 0.0], &mut [0.0]).unwrap_err();
        assert!(broken.to_string().contains("breaks the constraint `stop`"), "{broken}");
        let rough = format!(
            "{SLIDER}frictions: {{rail: {{frame: cart, along: world, coulomb: 1, law: stick}}}}\ngravity: [0, -1]"
        );
        assert!(
            Model::parse("rough", &rough).unwrap().batch(&[]).unwrap_err().to_string().contains("friction that sticks")
        );
    }
}
