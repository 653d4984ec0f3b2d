//! The Lyapunov spectrum, by the method of Benettin: a full set of directions is made orthonormal again and again, and
//! the logarithms of their growths are added up.

use std::ops::ControlFlow;

use dalembert_system::Diagnostic;
use nalgebra::DVector;

use super::interrupted;
use crate::phrases::number;
use crate::sensitivity::Chart;
use crate::simulation::Differentiated;
use crate::state::Mode;
use crate::{EventKind, EventRecord, Observer, Simulation, Stop};

/// Between two orthonormalisations, no direction should grow or shrink by more than e to this power.
const STRETCH: f64 = 3.0;

/// Those come at least this many times in a run, and at most the second.
const COUNTS: (f64, f64) = (200.0, 1e6);

/// What shrinks to this many times the tolerance in one go has vanished.
const VANISHED: f64 = 100.0;

/// The most positions, rates and states.
const MOST_DIRECTIONS: usize = 400;

/// The mean rates at which small disturbances grow over a run.
pub struct Spectrum {
    /// In 1/s, descending.
    pub exponents: Vec<f64>,
    /// Some times, each with the estimates up to then.
    pub history: Vec<(f64, Vec<f64>)>,
    /// What the run warned of, and where no derivative may exist.
    pub warnings: Vec<Diagnostic>,
}

/// Runs to the duration.
pub fn lyapunov(mut start: Simulation, observer: &mut dyn Observer) -> Result<Spectrum, Diagnostic> {
    let (chart, mut open) = (Chart::new(start.plant()), start.plant().clone());
    let (first, span, tolerance) = (start.time(), start.duration() - start.time(), start.tolerance());
    if chart.units.len() > MOST_DIRECTIONS {
        let cause =
            format!("the spectrum would have {} exponents, and the limit is {MOST_DIRECTIONS}", chart.units.len());
        return Err(Diagnostic::error(cause).remedy("analyse a smaller part of the model"));
    } else if span <= 0.0 {
        return Err(Diagnostic::error("the run has no time left").remedy("give a later --duration"));
    }
    open.set_mode(Mode::open(open.description()));
    let freedoms = chart.basis(&mut open).ncols();
    let directions = chart.directions(&start.state().clone(), &chart.basis(start.plant()));
    // The sum of the logarithms of each direction's growth, while it lasts.
    let mut sums = vec![Some(0.0); directions.len()];
    let (mut run, mut history) = (Differentiated::new(start, directions, &[])?, Vec::new());
    let (mut interval, mut lost, mut has_stopped) = (span / COUNTS.1, None, false);
    let estimates = |sums: &[Option<f64>], t: f64| {
        let mut exponents = Vec::from_iter(sums.iter().flatten().map(|sum| sum / (t - first) + 0.0));
        exponents.sort_by(|a, b| b.total_cmp(a));
        exponents
    };
    while !has_stopped && run.simulation.time() < first + span {
        let until = (run.simulation.time() + interval).min(first + span);
        let mut pause = Pause { other: &mut *observer, is_interrupted: false };
        has_stopped = matches!(run.simulation.advance(until, &mut pause)?, Stop::Event(_));
        if pause.is_interrupted || observer.step(run.simulation.time()).is_break() {
            return Err(interrupted());
        }
        let (t, (plant, sensitivity), mut most) = (run.simulation.time(), run.parts(), 0.0_f64);
        let mut kept = Vec::<DVector<f64>>::new();
        for (direction, sum) in sensitivity.directions_mut().iter_mut().zip(&mut sums) {
            let mut step = chart.step_of(&plant.state, &direction.inputs);
            let whole = step.norm().max(1.0);
            kept.iter().chain(&kept).for_each(|other| step.axpy(-step.dot(other), other, 1.0));
            let growth = step.norm();
            if sum.is_some() && growth <= (VANISHED * tolerance).min(1e-4) * whole {
                (*sum, lost) = (None, lost.or(Some(t)));
            }
            step *= if sum.is_some() { growth.recip() } else { 0.0 };
            chart.aim(&plant.state, direction, step.as_slice());
            if let Some(sum) = sum {
                (*sum, most) = (*sum + growth.ln(), most.max(growth.ln().abs()));
                kept.push(step);
            }
        }
        interval = (interval * (STRETCH / most).clamp(0.2, if t < until { 1.0 } else { 2.0 }))
            .clamp(span / COUNTS.1, span / COUNTS.0);
        if t - first >= span * (history.len() + 1) as f64 / COUNTS.0 {
            history.push((t, estimates(&sums, t)));
        }
    }
    let (t, mut warnings) = (run.simulation.time(), run.simulation.warnings().to_vec());
    if t <= first {
        return Err(Diagnostic::error("an event stops the run at once").remedy("leave it out, with --without"));
    }
    let exponents = estimates(&sums, t);
    warnings.extend_from_slice(run.parts().1.doubts());
    if exponents.len() < freedoms {
        let (count, t) = (freedoms - exponents.len(), number(lost.unwrap_or(first)));
        let cause = format!(
            "{count} of the {freedoms} exponents are −∞ and are left out: by t = {t}, a disturbance has vanished"
        );
        warnings.push(
            Diagnostic::warning(cause)
                .remedy("this is expected when a contact closes, friction sticks or an event resets a value"),
        );
    }
    history.push((t, exponents.clone()));
    Ok(Spectrum { exponents, history, warnings })
}

/// Halts a run after each jump, of which a few in a row can stretch a direction past what can be told apart.
struct Pause<'a> {
    other: &'a mut dyn Observer,
    is_interrupted: bool,
}

impl Observer for Pause<'_> {
    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        if event.kind == EventKind::Switch { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn step(&mut self, t: f64) -> ControlFlow<()> {
        let flow = self.other.step(t);
        self.is_interrupted |= flow.is_break();
        flow
    }
}
