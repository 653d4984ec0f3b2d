//! The least value of a function under bounds and constraints, by sequential quadratic programming with Powell's damped
//! BFGS update and his line search. argmin has no method with constraints.

mod quadratic;

use dalembert_system::Diagnostic;
use nalgebra::{DMatrix, DVector};

use quadratic::Rows;

const MOST_ITERATIONS: usize = 500;

/// The greatest multiplier of a constraint, once it and the objective have been scaled.
const ELASTIC: f64 = 1e5;

/// How often one trial may be brought back to the constraints.
const CORRECTIONS: usize = 3;

/// An unknown of this many units is running away.
const FAR: f64 = 1e12;

/// No step moves an unknown by more than this many of its units at first. That grows while whole steps succeed.
const FIRST_RADIUS: f64 = 0.5;

/// An unknown.
#[derive(Clone, Copy, Debug)]
pub struct Bounded {
    /// Where it starts.
    pub initial: f64,
    /// Its least and greatest value, which may be infinite.
    pub bounds: [f64; 2],
    /// A large change of it.
    pub unit: f64,
}

/// The objective and then the constraints, at some values of the unknowns.
pub struct Evaluation {
    /// A constraint's is to be at most zero, or zero.
    pub values: Vec<f64>,
    /// For each, its derivative by each unknown; if those were asked for.
    pub slopes: Vec<Vec<f64>>,
}

type Evaluator<'a> = &'a dyn Fn(&[f64], bool) -> Result<Evaluation, Diagnostic>;

/// What is to be minimised.
pub struct Programme<'a> {
    /// What may change.
    pub unknowns: &'a [Bounded],
    /// For each constraint, whether it is an equation.
    pub equations: &'a [bool],
    /// With the derivatives, or without.
    pub evaluate: Evaluator<'a>,
    /// The share of its size to which a value is known.
    pub tolerance: f64,
    /// Hears an estimate of the share that is done, and says whether to give up.
    pub watch: &'a dyn Fn(f64) -> bool,
}

/// The best that was found.
pub struct Minimum {
    /// The unknowns.
    pub values: Vec<f64>,
    /// Whether no small change that keeps the constraints does better.
    pub converged: bool,
    /// The unknown that grew without bound, if one did.
    pub runaway: Option<usize>,
    /// For each constraint, how much a large change of the unknowns changes it.
    pub sizes: Vec<f64>,
    /// At each iteration, the objective and the most that any constraint was missed by.
    pub history: Vec<[f64; 2]>,
}

/// The programme at one point. The unknowns are in their units, and each function is over its size.
struct Iterate {
    at: DVector<f64>,
    values: DVector<f64>,
    /// As columns.
    slopes: DMatrix<f64>,
}

struct Search<'a> {
    programme: &'a Programme<'a>,
    sizes: Vec<f64>,
    curvature: DMatrix<f64>,
    /// Whether the curvature has learnt nothing yet.
    is_fresh: bool,
    /// The weight of each constraint's miss in the merit of a point.
    penalties: DVector<f64>,
    radius: f64,
}

/// From the initial values, which must lie within their bounds. It fails only if the programme has no value there.
pub fn minimise(programme: &Programme) -> Result<Minimum, Diagnostic> {
    let (count, functions) = (programme.unknowns.len(), programme.equations.len() + 1);
    let mut search = Search {
        programme,
        sizes: vec![1.0; functions],
        curvature: DMatrix::identity(count, count),
        is_fresh: true,
        penalties: DVector::zeros(functions - 1),
        radius: FIRST_RADIUS,
    };
    let mut point = search
        .evaluate(DVector::from_iterator(count, programme.unknowns.iter().map(|it| it.initial / it.unit)), true)?;
    for function in 0..functions {
        let size = point.slopes.column(function).norm().max(if function == 0 {
            0.0
        } else {
            1e-3 * point.values[function].abs()
        });
        search.sizes[function] =
            [size, point.values[function].abs(), 1.0].into_iter().find(|it| it.is_normal()).unwrap_or(1.0);
        point.values[function] /= search.sizes[function];
        point.slopes.column_mut(function).unscale_mut(search.sizes[function]);
    }
    let (mut history, mut converged, mut done) = (Vec::new(), false, 0.0_f64);
    for _ in 0..MOST_ITERATIONS {
        let misses = search.misses(&point.values);
        let worst = misses.iter().zip(&search.sizes[1..]).map(|(miss, size)| miss * size).fold(0.0, f64::max);
        history.push([point.values[0] * search.sizes[0], worst]);
        let (step, multipliers) = search.step(&point);
        let gain =
            point.slopes.column(0).dot(&step).abs() + multipliers.abs().dot(&point.values.rows(1, functions - 1).abs());
        let left = (gain / point.values[0].abs().max(1e-6)).max(misses.iter().copied().fold(0.0, f64::max));
        done = done.max(left.min(1.0).ln() / programme.tolerance.ln());
        // Near the minimum, what is left to gain is lost in the error of the runs.
        converged = left <= programme.tolerance.sqrt() || (step.amax() <= 1e-7 && misses.iter().all(|&it| it <= 1e-7));
        if left <= 10.0 * programme.tolerance || point.at.amax() > FAR || (programme.watch)(done.min(1.0)) {
            break;
        }
        match search.advance(&point, &step, &multipliers) {
            Some(next) => {
                search.learn(&point, &next, &multipliers);
                point = next;
            }
            None if converged || search.is_fresh => break,
            None => (search.curvature, search.is_fresh) = (DMatrix::identity(count, count), true),
        }
    }
    let sizes = (1..functions).map(|function| search.sizes[function] * point.slopes.column(function).norm()).collect();
    Ok(Minimum {
        values: search.unscaled(&point.at),
        converged,
        runaway: point.at.iter().position(|at| at.abs() > FAR),
        sizes,
        history,
    })
}

impl Search<'_> {
    fn unscaled(&self, at: &DVector<f64>) -> Vec<f64> {
        let value = |(Bounded { bounds, unit, .. }, at): (&Bounded, &f64)| {
            let value = (at * unit).clamp(bounds[0], bounds[1]);
            bounds.iter().copied().find(|bound| (value - bound).abs() <= 1e-10 * unit).unwrap_or(value)
        };
        self.programme.unknowns.iter().zip(at).map(value).collect()
    }

    fn evaluate(&self, at: DVector<f64>, with_slopes: bool) -> Result<Iterate, Diagnostic> {
        let Evaluation { values, slopes } = (self.programme.evaluate)(&self.unscaled(&at), with_slopes)?;
        let slope = |unknown: usize, function: usize| {
            slopes[function][unknown] * self.programme.unknowns[unknown].unit / self.sizes[function]
        };
        let slopes = DMatrix::from_fn(at.len(), if with_slopes { values.len() } else { 0 }, slope);
        Ok(Iterate {
            values: DVector::from_fn(values.len(), |function, _| values[function] / self.sizes[function]),
            slopes,
            at,
        })
    }

    fn misses(&self, values: &DVector<f64>) -> DVector<f64> {
        let miss = |(value, &is_equation): (&f64, &bool)| if is_equation { value.abs() } else { value.max(0.0) };
        Vec::from_iter(values.iter().skip(1).zip(self.programme.equations).map(miss)).into()
    }

    fn merit(&self, values: &DVector<f64>) -> f64 {
        values[0] + self.penalties.dot(&self.misses(values))
    }

    /// Also gives the constraints' multipliers.
    fn step(&mut self, point: &Iterate) -> (DVector<f64>, DVector<f64>) {
        let (count, constraints) = (point.at.len(), self.penalties.len());
        let sides = (0..count).flat_map(|unknown| [(unknown, 0, -1.0), (unknown, 1, 1.0)]);
        let bounds = Vec::from_iter(sides.filter_map(|(unknown, side, sign): (usize, usize, f64)| {
            let Bounded { bounds, unit, .. } = self.programme.unknowns[unknown];
            bounds[side].is_finite().then(|| (unknown, sign, sign * (point.at[unknown] - bounds[side] / unit)))
        }));
        let mut normals = point.slopes.clone().remove_column(0).resize_horizontally(constraints + bounds.len(), 0.0);
        bounds.iter().zip(constraints..).for_each(|(bound, row)| normals[(bound.0, row)] = bound.1);
        let limits =
            self.programme.equations.iter().map(|&is_equation| [if is_equation { -ELASTIC } else { 0.0 }, ELASTIC]);
        let rows = Rows {
            normals,
            values: Vec::from_iter(point.values.iter().skip(1).copied().chain(bounds.iter().map(|bound| bound.2)))
                .into(),
            limits: limits.chain(bounds.iter().map(|_| [0.0, f64::INFINITY])).collect(),
        };
        let factored = self.curvature.clone().cholesky().unwrap_or_else(|| {
            (self.curvature, self.is_fresh) = (DMatrix::identity(count, count), true);
            self.curvature.clone().cholesky().expect("the identity is positive")
        });
        let (step, multipliers) = quadratic::solve(&factored, &point.slopes.column(0).into(), &rows);
        (step, multipliers.rows(0, constraints).into())
    }

    /// A point of more merit along the step, with its derivatives.
    fn advance(&mut self, point: &Iterate, step: &DVector<f64>, multipliers: &DVector<f64>) -> Option<Iterate> {
        self.penalties = (multipliers.abs() * 1.1).sup(&((&self.penalties + multipliers.abs()) / 2.0)).add_scalar(1e-9);
        let (merit, change) = (self.merit(&point.values), point.slopes.tr_mul(step));
        let slope = self.merit(&(&point.values + &change)) - merit;
        let mut share = (self.radius / step.amax()).min(1.0);
        for attempt in (0..30).take_while(|_| slope < 0.0) {
            let mut trial = self.evaluate(&point.at + step * share, false).ok();
            let gained = |search: &Self, trial: &Option<Iterate>| {
                trial.as_ref().map_or(f64::INFINITY, |it| search.merit(&it.values) - merit)
            };
            let (first, enough) = (gained(self, &trial), 1e-4 * share * slope);
            // The constraints' curvature can spoil a good step (Maratos). More steps that only allow for it mend that.
            let aim = &point.values + &change * share;
            for _ in 0..if multipliers.is_empty() { 0 } else { CORRECTIONS } {
                let before = gained(self, &trial);
                let Some(spoilt) = trial.as_ref().filter(|_| before > 0.5 * share * slope) else { break };
                let corrected = self.corrected(point, spoilt, &aim);
                if gained(self, &corrected) >= before {
                    break;
                }
                trial = corrected;
            }
            if gained(self, &trial) <= enough
                && let Ok(next) = self.evaluate(trial?.at, true)
            {
                self.radius = if attempt == 0 {
                    self.radius.max(2.0 * share * step.amax())
                } else {
                    0.7 * self.radius.max(FIRST_RADIUS)
                };
                return Some(next);
            } else if share * step.amax() < 1e-11 || (self.programme.watch)(0.0) {
                break;
            }
            share *= (0.5 * share * slope / (share * slope - first)).clamp(0.1, 0.5).max(0.1);
        }
        None
    }

    /// The point near a trial at which the constraints would come back to their `aim`, by their slopes at `point`.
    fn corrected(&mut self, point: &Iterate, trial: &Iterate, aim: &DVector<f64>) -> Option<Iterate> {
        let mut from = Iterate { at: trial.at.clone(), values: trial.values.clone(), slopes: point.slopes.clone() };
        from.slopes.column_mut(0).fill(0.0);
        for (function, &is_equation) in (1..).zip(self.programme.equations) {
            from.values[function] -= if is_equation { aim[function] } else { aim[function].max(0.0) };
        }
        let step = self.step(&from).0;
        (step.amax() <= self.radius).then(|| self.evaluate(from.at + step, false).ok())?
    }

    /// Takes in how the slope of the Lagrangian has changed over a step.
    fn learn(&mut self, from: &Iterate, to: &Iterate, multipliers: &DVector<f64>) {
        if multipliers.iter().any(|multiplier| multiplier.abs() >= ELASTIC) {
            return;
        }
        let (step, turn) = (&to.at - &from.at, (&to.slopes - &from.slopes) * multipliers.clone().insert_row(0, 1.0));
        if std::mem::take(&mut self.is_fresh) && step.dot(&turn) > 0.0 {
            self.curvature *= step.dot(&turn) / step.norm_squared();
        }
        let expected = &self.curvature * &step;
        let (bend, foreseen) = (step.dot(&turn), step.dot(&expected));
        let share = if bend >= 0.2 * foreseen { 1.0 } else { 0.8 * foreseen / (foreseen - bend) };
        let turn = turn * share + &expected * (1.0 - share);
        if foreseen.is_normal() {
            self.curvature.ger(step.dot(&turn).recip(), &turn, &turn, 1.0);
            self.curvature.ger(-foreseen.recip(), &expected, &expected, 1.0);
        }
    }
}
