//! The best values of parameters, starts and controls, under constraints.

mod answer;
mod formula;
mod goal;
mod problem;
mod unknowns;

use dalembert_runtime::analysis::{self, Programme};
use dalembert_runtime::system::Diagnostic;

pub use answer::{Optimum, Requirement};
pub use goal::Goal;

use crate::monitor::warn;
use crate::plan::Plan;
use crate::study::report_to;
use crate::{Error, Message, Model, Options};
use problem::Problem;
use unknowns::Unknowns;

/// Runs are this accurate unless the options say otherwise, and the one that checks the result is ten times more so.
const TOLERANCE: f64 = 1e-9;

/// A constraint is met within this share of its size, or this many times the tolerance.
const MET: (f64, f64) = (1e-6, 10.0);

impl Model {
    /// Finds a local optimum, from the values under `options`. A control starts as its parameter's constant.
    ///
    /// A result that misses its constraints is no error: see [`Optimum::feasible`].
    pub fn optimize(&self, options: &Options, goal: &Goal) -> Result<Optimum, Error> {
        let model =
            self.varying_under(&Vec::from_iter(goal.free.iter().filter_map(|text| text.split('=').next())), options)?;
        let (unknowns, monitor) = (Unknowns::new(&model, options, goal)?, options.monitor.get());
        let (model, initial) = (unknowns.controlled(&model)?, Vec::from_iter(unknowns.all.iter().map(|it| it.initial)));
        let mut problem = Problem::new(Plan::new(&model, options)?, goal, &unknowns).map_err(Error::input)?;
        let mut first = problem.study.tightened(TOLERANCE, &initial)?;
        let (tolerance, values) = (first.tolerance(), problem.start(&initial).map_err(Error::input)?.1);
        problem.study.with_family(|family| family.seeds(&mut first, &values)).map_err(Error::input)?;
        let at_first =
            |error: Diagnostic| Diagnostic { message: format!("with the first values: {}", error.message), ..error };
        let run = problem.run(&initial, false).map_err(at_first).map_err(Error::simulation)?;
        let mut formulas = problem.comparisons.iter().flat_map(|it| &it.sides).chain([&problem.objective]);
        formulas
            .try_for_each(|formula| problem.value(formula, &run.values, &initial).map(drop))
            .map_err(Error::input)?;
        // A trial that needs far more steps than the first run has wild values.
        problem.study.max_steps = Some(50 * run.steps + 20_000);

        let equations = Vec::from_iter(problem.comparisons.iter().map(|it| it.is_equation));
        let (evaluate, watch) =
            (|values: &[f64], with_slopes| problem.evaluate(values, with_slopes), report_to(monitor));
        let programme =
            Programme { unknowns: &unknowns.all, equations: &equations, evaluate: &evaluate, tolerance, watch: &watch };
        let found = analysis::minimise(&programme).map_err(at_first).map_err(Error::simulation)?;

        if let Some(name) = found.runaway.map(|unknown| &problem.study.plan.varied[unknown]) {
            let error = Diagnostic::error(format!("there is no optimum: `{name}` goes on without bound"));
            return Err(Error::simulation(error.remedy("give it bounds, as NAME=LOW:HIGH")));
        }
        let is_interrupted = monitor.is_interrupted();
        let doubts = problem.run(&found.values, true).map(|run| run.doubts).unwrap_or_default();
        problem.study.tolerance = Some((tolerance / 10.0).max(1e-14));
        let best = problem.start(&found.values).map_err(Error::simulation)?.0;
        let fresh =
            analysis::gradient(best.clone(), Vec::new(), &problem.wanted, &mut ()).map_err(Error::simulation)?;
        let value = |formula| problem.value(formula, &fresh.values, &found.values).map_err(Error::simulation);
        let mut constraints = Vec::new();
        for ((comparison, text), size) in problem.comparisons.iter().zip(&goal.requirements).zip(&found.sizes) {
            let (left, right) = (value(&comparison.sides[0])?, value(&comparison.sides[1])?);
            let miss = if comparison.is_equation { (left - right).abs() } else { comparison.sign * (left - right) };
            let met = miss <= MET.0.max(MET.1 * tolerance) * size.max(left.abs()).max(right.abs());
            constraints.push(Requirement { constraint: text.clone(), left, right, met });
        }
        let (feasible, converged) = (constraints.iter().all(|it| it.met), found.converged && !is_interrupted);
        let stalled = (feasible && !converged && !is_interrupted).then(|| {
            Diagnostic::warning(
                "the search stopped where it could make no more headway, which may be short of the optimum",
            )
            .remedy("that is usual at a kink, as where two peaks are equal; to check it, go on from other values")
        });
        let warnings = Vec::from_iter(fresh.warnings.iter().cloned().chain(doubts).chain(stalled));
        warn(monitor, &warnings);
        let (free, knots) = found.values.split_at(unknowns.free.len());
        let times = (0..unknowns.knots).map(|knot| best.duration() * knot as f64 / (unknowns.knots - 1) as f64);
        Ok(Optimum {
            parameters: unknowns.free.iter().cloned().zip(free.iter().copied()).collect(),
            controls: unknowns.controls.iter().cloned().zip(knots.chunks(unknowns.knots).map(Vec::from)).collect(),
            times: times.filter(|_| !knots.is_empty()).collect(),
            objective: value(&problem.objective)?,
            constraints,
            feasible,
            converged,
            history: found.history.iter().map(|[objective, miss]| [goal.sense * objective, *miss]).collect(),
            warnings: Message::list(&warnings),
            course: answer::Course {
                expression: goal.objective.clone(),
                initial,
                columns: problem.wanted.iter().map(|measure| measure.column).collect(),
                starts: [first, best].map(|start| crate::Simulation::new(&model, start)),
            },
        })
    }
}
