//! Accelerations of many states or parameter sets at once.

use std::fmt;
use std::thread;

use dalembert_runtime::system::{Diagnostic, Dynamics};

use crate::{Error, Model};

/// A thread takes tens of microseconds to start, so each is given at least this many numbers to read.
const LEAST_SHARE: usize = 1 << 15;

/// The accelerations of a model in free motion (every contact open), for many cases at once: in vector lanes, and on
/// all cores.
///
/// A case is a row of numbers: the time, the [positions](Model::positions), the [rates](Model::rates), the model's
/// `states`, and then a value for each parameter that the batch varies.
///
/// ```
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
    /// One for each thread.
    workers: Vec<Dynamics>,
    varied: Vec<String>,
}

impl Model {
    /// A batch in which each case gives its own value to the `varied` parameters.
    ///
    /// Refused if the accelerations are no plain function of the state: with constraints, friction that sticks, cables
    /// that wrap, or parameters that are solved for.
    pub fn batch(&self, varied: &[&str]) -> Result<Batch, Error> {
        let mut dynamics = Dynamics::new(self.system.clone()).map_err(Error::input)?;
        dynamics.accelerations_of_many(&[], varied, &mut []).map_err(|(_, error)| Error::input(error))?;
        let batch = Batch { workers: vec![dynamics], varied: varied.iter().map(ToString::to_string).collect() };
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
        self.workers.iter_mut().try_for_each(|worker| worker.set_parameter(parameter, value)).map_err(Error::input)
    }

    /// The numbers in one case.
    pub fn case_len(&self) -> usize {
        1 + self.workers[0].state_count() + self.varied.len()
    }

    /// Writes a row for each case, with the derivative of each [rate](Model::rates).
    ///
    /// The error names the first case, counted from 0, whose parameters are refused or whose accelerations are not
    /// finite.
    pub fn accelerations(&mut self, cases: &[f64], accelerations: &mut [f64]) -> Result<(), Error> {
        let (width, rates) = (self.case_len(), self.workers[0].rate_count());
        let count = cases.len() / width;
        if cases.len() != count * width || accelerations.len() != count * rates {
            let (given, room) = (cases.len(), accelerations.len());
            let message =
                format!("a case has {width} numbers and {rates} results, but the arrays hold {given} and {room}");
            return Err(Error::input(Diagnostic::error(message)));
        }
        let varied: Vec<&str> = self.varied.iter().map(String::as_str).collect();
        let share = count.div_ceil(self.workers.len()).max(LEAST_SHARE.div_ceil(width));
        let shares = cases.chunks(share * width).zip(accelerations.chunks_mut(share * rates.max(1)));
        let mut jobs = self.workers.iter_mut().zip(shares).enumerate().map(|(index, (worker, (cases, results)))| {
            let name = move |(case, error): (usize, Diagnostic)| {
                Error::input(Diagnostic {
                    message: format!("case {}: {}", index * share + case, error.message),
                    ..error
                })
            };
            let varied = &varied;
            move || worker.accelerations_of_many(cases, varied, results).map_err(name)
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
        f.debug_struct("Batch").field("varied", &self.varied).field("threads", &self.workers.len()).finish()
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
        assert!(held.batch(&[]).unwrap_err().to_string().contains("constraints"));
    }
}
