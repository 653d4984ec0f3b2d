//! A goal, as functions of its unknowns.

use dalembert_runtime::Simulation;
use dalembert_runtime::analysis::{self, Evaluation, Functional, Gradient};
use dalembert_runtime::system::Diagnostic;

use super::Goal;
use super::formula::{Formula, sides};
use super::unknowns::{SPAN, Unknowns};
use crate::plan::Plan;
use crate::study::{Study, Watch};

/// A constraint, as its two sides.
pub(super) struct Comparison {
    pub(super) sides: [Formula; 2],
    pub(super) is_equation: bool,
    /// 1 if the left is to be the lesser, and −1 if the right is.
    pub(super) sign: f64,
}

pub(super) struct Problem<'a> {
    pub(super) study: Study<'a>,
    unknowns: &'a Unknowns,
    pub(super) wanted: Vec<Functional>,
    pub(super) objective: Formula,
    sense: f64,
    pub(super) comparisons: Vec<Comparison>,
    /// Whether the knots move with a duration that the free values may change.
    has_span: bool,
}

impl<'a> Problem<'a> {
    /// The plan is of the controlled model, and varies nothing yet.
    pub(super) fn new(mut plan: Plan<'a>, goal: &Goal, unknowns: &'a Unknowns) -> Result<Self, Diagnostic> {
        let (has_span, mut wanted) = (!unknowns.controls.is_empty() && !unknowns.free.is_empty(), Vec::new());
        unknowns
            .names()
            .iter()
            .map(String::as_str)
            .chain(has_span.then_some(SPAN))
            .try_for_each(|name| plan.vary(name).map(drop))?;
        let objective = Formula::new(&plan, &goal.objective, &mut wanted)?;
        let comparisons = goal.requirements.iter().map(|text| {
            let ([left, right], is_equation, is_reversed) = sides(text)?;
            let sides = [Formula::new(&plan, left, &mut wanted)?, Formula::new(&plan, right, &mut wanted)?];
            Ok(Comparison { sides, is_equation, sign: if is_reversed { -1.0 } else { 1.0 } })
        });
        let comparisons = comparisons.collect::<Result<_, Diagnostic>>()?;
        let study = Study { reaches: unknowns.all.iter().map(|unknown| unknown.unit).collect(), ..Study::new(plan) };
        Ok(Self { study, unknowns, wanted, objective, sense: goal.sense, comparisons, has_span })
    }

    /// The start with these unknowns, and the values of all that the plan varies.
    pub(super) fn start(&self, unknowns: &[f64]) -> Result<(Simulation, Vec<f64>), Diagnostic> {
        self.study.with_family(|family| {
            let mut values = unknowns.to_vec();
            if self.has_span {
                values.push(family.begin(&values)?.duration());
            }
            Ok((family.begin(&values)?, values))
        })
    }

    /// A run with these unknowns, with the derivatives of the measures or without.
    pub(super) fn run(&self, unknowns: &[f64], with_slopes: bool) -> Result<Gradient, Diagnostic> {
        let (mut start, values) = self.start(unknowns)?;
        let seeds =
            if with_slopes { self.study.with_family(|family| family.seeds(&mut start, &values))? } else { Vec::new() };
        let stretches = Vec::from_iter(seeds.iter().map(analysis::Seed::duration));
        let mut found =
            analysis::gradient(start, seeds, &self.wanted, &mut Watch::new(self.study.plan.monitor(), None))?;
        for slopes in found.slopes.iter_mut().filter(|_| self.has_span) {
            let by_span = slopes.pop().unwrap_or(0.0);
            slopes.iter_mut().zip(&stretches).for_each(|(slope, stretch)| *slope += by_span * stretch);
        }
        Ok(found)
    }

    pub(super) fn value(&self, formula: &Formula, measures: &[f64], unknowns: &[f64]) -> Result<f64, Diagnostic> {
        formula.value(&self.study.plan, measures, &unknowns[..self.unknowns.free.len()])
    }

    pub(super) fn evaluate(&self, unknowns: &[f64], with_slopes: bool) -> Result<Evaluation, Diagnostic> {
        let (run, mut all) = (self.run(unknowns, with_slopes)?, Evaluation { values: Vec::new(), slopes: Vec::new() });
        let constraints = self.comparisons.iter().map(|it| vec![(it.sign, &it.sides[0]), (-it.sign, &it.sides[1])]);
        for terms in [vec![(self.sense, &self.objective)]].into_iter().chain(constraints) {
            let (mut value, mut slopes) = (0.0, vec![0.0; unknowns.len()]);
            for (sign, formula) in terms {
                value += sign * self.value(formula, &run.values, unknowns)?;
                if with_slopes {
                    let varied = (&unknowns[..self.unknowns.free.len()], &self.study.reaches[..]);
                    let own = formula.slopes(&self.study.plan, (&run.values, &run.slopes), varied)?;
                    slopes.iter_mut().zip(own).for_each(|(slope, own)| *slope += sign * own);
                }
            }
            all.values.push(value);
            all.slopes.push(slopes);
        }
        Ok(all)
    }
}
