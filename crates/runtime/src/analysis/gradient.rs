//! The derivatives of some numbers of one run.

use dalembert_system::Diagnostic;

use super::{Functional, Seed, Statistic, interrupted};
use crate::simulation::Differentiated;
use crate::{Observer, Simulation, Stop};

/// The most numbers that the derivatives of a state may have.
const MOST_ENTRIES: usize = 2_000_000;

/// A finished run, and the functionals that were wanted of it.
pub struct Gradient {
    /// The value of each.
    pub values: Vec<f64>,
    /// For each, its derivative along each seed.
    pub slopes: Vec<Vec<f64>>,
    /// What the run warned of.
    pub warnings: Vec<Diagnostic>,
    /// Where no derivative may exist.
    pub doubts: Vec<Diagnostic>,
    /// How many steps the run took.
    pub steps: u64,
}

/// Runs to the duration. With no seeds it is a plain run.
pub fn gradient(
    mut start: Simulation,
    seeds: Vec<Seed>,
    wanted: &[Functional],
    observer: &mut dyn Observer,
) -> Result<Gradient, Diagnostic> {
    let entries = seeds.len() * start.inputs().len();
    if entries > MOST_ENTRIES {
        let cause = format!("the derivatives of the state would be {entries} numbers, and the limit is {MOST_ENTRIES}");
        return Err(Diagnostic::error(cause).remedy("ask for fewer at once"));
    }
    let mut run = |simulation: &mut Simulation| match simulation.run_without_rows(observer)? {
        Stop::Interrupted => Err(interrupted()),
        stop => simulation.columns().map(|columns| (stop, columns)),
    };
    let (results, doubts, end) = if seeds.is_empty() {
        start.measure(&Vec::from_iter(wanted.iter().filter(|it| it.statistic != Statistic::Last).map(|it| it.column)));
        let ((_, columns), measures) = (run(&mut start)?, start.measures());
        (wanted.iter().map(|it| (it.value(&columns, &measures), Vec::new())).collect(), Vec::new(), start)
    } else {
        let mut differentiated = Differentiated::new(start, seeds.into_iter().map(|seed| seed.0).collect(), wanted)?;
        let (stop, _) = run(&mut differentiated.simulation)?;
        (differentiated.finish(stop), differentiated.parts().1.doubts().to_vec(), differentiated.simulation)
    };
    let mut warnings = end.warnings().to_vec();
    warnings.extend(end.measures().iter().filter_map(|it| it.warning(&end.system().description, end.tolerance())));
    let (values, slopes) = results.into_iter().unzip();
    Ok(Gradient { values, slopes, warnings, doubts, steps: end.statistics().steps })
}
