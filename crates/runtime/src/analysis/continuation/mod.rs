//! Follows solutions as a parameter changes: round folds, and onto the branches that leave them.

mod bifurcations;
mod newton;
mod nodes;
mod path;

use dalembert_system::Diagnostic;

pub use bifurcations::BifurcationKind;
pub(super) use newton::{Equations, Local, Miss, Solution, solve};
pub(super) use nodes::{Space, frame};
pub(super) use path::Curve;

use super::{Axis, interrupted};
use crate::phrases::number;
use path::Point;

/// The shortest step, and the first. The whole range of the parameter is 1.
const STEPS: (f64, f64) = (1e-10, 0.02);

/// No step changes the parameter by more than this, so that few bifurcations can hide in one.
const MOST_CLIMB: f64 = 0.04;

/// A step may turn the branch by this angle.
const MOST_TURN: f64 = 0.25;

/// How far past a corner a branch is taken up again.
const LEAP: f64 = 1e-4;

/// Two places this near are one.
const SAME: f64 = 1e-4;

/// Bounds on the work: the steps of a branch beyond its points, its bifurcations, and the branches.
const MOST: (usize, usize, usize) = (3000, 60, 32);

/// A branch that has gone this far from its start has no end.
const FAR: f64 = 1e6;

/// A change of stability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bifurcation {
    /// Of what kind.
    pub kind: BifurcationKind,
    /// The parameter's value there.
    pub value: f64,
    /// Its place among the points of the [`Diagram`].
    pub point: usize,
}

/// The solutions over a range of a parameter.
pub struct Diagram<T> {
    /// In the order of their branches, and along each: the branch, the parameter, the solution, and whether that value is
    /// one of those that were asked for.
    pub points: Vec<(usize, f64, T, bool)>,
    /// In the order in which they were met.
    pub bifurcations: Vec<Bifurcation>,
    /// Why a branch ends within the range, and where it has no derivative.
    pub warnings: Vec<Diagnostic>,
}

/// Gives what a diagram shows of a solution.
type Report<'a, G, T> = &'a dyn Fn(&Solution<G>) -> Result<T, Diagnostic>;

/// Makes a diagram.
pub(super) struct Tracer<'a, C: Curve, T> {
    curve: &'a C,
    axis: &'a Axis,
    report: Report<'a, C::Guess, T>,
    /// Hears the share of the range that the first branch has covered, and says whether to give up.
    watch: &'a dyn Fn(f64) -> bool,
    diagram: Diagram<T>,
    /// The branch points, each with the headings along which it has been left or reached.
    crossings: Vec<(Point<C>, Vec<nalgebra::DVector<f64>>)>,
    waiting: Vec<(usize, Point<C>)>,
}

impl<'a, C: Curve, T> Tracer<'a, C, T> {
    pub(super) fn new(
        curve: &'a C,
        axis: &'a Axis,
        report: Report<'a, C::Guess, T>,
        watch: &'a dyn Fn(f64) -> bool,
    ) -> Self {
        let diagram = Diagram { points: Vec::new(), bifurcations: Vec::new(), warnings: Vec::new() };
        Self { curve, axis, report, watch, diagram, crossings: Vec::new(), waiting: Vec::new() }
    }

    /// From a solution at the first value of the axis.
    pub(super) fn trace(mut self, first: Solution<C::Guess>) -> Result<Diagram<T>, Diagnostic> {
        let towards = first.local.along_parameter() * (self.ends()[1] - self.ends()[0]).signum();
        self.note(0, &first, true)?;
        match Point::new(first, &towards) {
            Ok(first) => self.follow(0, first)?,
            Err(_) => self.warn(0, self.ends()[0], "the solution does not change smoothly there", None),
        }
        let mut branch = 0;
        while !self.waiting.is_empty() {
            let (crossing, start) = self.waiting.remove(0);
            if self.crossings[crossing].1.iter().any(|taken| taken.dot(&start.heading) > 0.7) {
                continue;
            } else if branch + 1 == MOST.2 {
                let cause = format!("only the first {} branches were followed", MOST.2);
                self.diagram
                    .warnings
                    .push(Diagnostic::warning(cause).remedy("vary the parameter over a smaller range"));
                break;
            }
            branch += 1;
            self.note(branch, &start.solution, false)?;
            self.follow(branch, start)?;
        }
        Ok(self.diagram)
    }

    fn ends(&self) -> [f64; 2] {
        [0, self.axis.count() - 1].map(|index| self.axis.value(index))
    }

    fn note(&mut self, branch: usize, solution: &Solution<C::Guess>, is_asked: bool) -> Result<(), Diagnostic> {
        let point = (branch, self.curve.value(&solution.guess), (self.report)(solution)?, is_asked);
        self.diagram.points.push(point);
        Ok(())
    }

    fn warn(&mut self, branch: usize, value: f64, why: &str, error: Option<Diagnostic>) {
        let which = if branch == 0 { "the branch".into() } else { format!("branch {branch}") };
        let why = error.as_ref().map_or(why.to_owned(), |error| format!("beyond it, {}", error.message));
        let warning = Diagnostic::warning(format!("{which} ends at {} = {}: {why}", self.axis.name, number(value)));
        self.diagram.warnings.push(warning.remedy("to see what happens past it, run the model there"));
    }

    /// The nearest value of the axis that lies beyond this one, upwards or downwards.
    fn next_value(&self, value: f64, way: f64) -> Option<f64> {
        let ([from, to], last) = (self.ends(), self.axis.count() - 1);
        let near = (((value - from) / (to - from) * last as f64).round().max(0.0) as usize).min(last);
        let around = (near.saturating_sub(1)..=last.min(near + 1)).map(|index| self.axis.value(index));
        let beyond = around.filter(|it| (it - value) * way.signum() > 1e-12 * self.curve.unit());
        beyond.min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()))
    }

    /// The next point within this distance, and whether its value is one of the axis. A branch that `is_leaving`
    /// another may do so at any angle.
    fn step(&self, from: &Point<C>, distance: f64, is_leaving: bool) -> Result<(Point<C>, bool), Miss<C::Guess>> {
        let (curve, value) = (self.curve, self.curve.value(from.guess()));
        let checked = |point: Point<C>, distance: f64| {
            let aside = (curve.difference(from.guess(), point.guess()) - &from.heading * distance).norm();
            let is_smooth = is_leaving
                || (point.heading.dot(&from.heading) >= MOST_TURN.cos()
                    && aside <= MOST_TURN.tan() * distance + 1e3 * curve.goals()[0]);
            if is_smooth && point.local().pattern == from.local().pattern {
                Ok(point)
            } else {
                Err(Miss::Short(point.solution.into()))
            }
        };
        let next =
            self.next_value(value, from.climb()).map(|next| (next, (next - value) / (curve.unit() * from.climb())));
        if let Some((next, distance)) = next.filter(|next| !is_leaving && (0.0..=1.2 * distance).contains(&next.1))
            && let Ok(point) = from.landing(curve, distance, next).and_then(|point| checked(point, distance))
        {
            return Ok((point, true));
        }
        let point = checked(from.ahead(curve, distance)?, distance)?;
        let reached = curve.value(point.guess());
        let way = reached - value;
        match self.next_value(value, way) {
            Some(next) if (reached - next) * way > 0.0 => Err(Miss::Short(point.solution.into())),
            _ => Ok((point, false)),
        }
    }

    fn follow(&mut self, branch: usize, first: Point<C>) -> Result<(), Diagnostic> {
        let (curve, [from, to], known) = (self.curve, self.ends(), self.diagram.bifurcations.len());
        let (mut point, mut distance, mut landmarks) = (first.clone(), STEPS.1, Vec::<Point<C>>::new());
        let (mut has_changed, mut is_leaving) = (false, branch > 0);
        distance *= if is_leaving { 0.1 } else { 1.0 };
        for _ in 0..MOST.0 + 2 * self.axis.count() {
            let value = curve.value(point.guess());
            if (self.watch)(if branch == 0 { (value - from) / (to - from) } else { 1.0 }) {
                return Err(interrupted());
            } else if self.next_value(value, point.climb()).is_none() && !is_leaving {
                return Ok(());
            } else if self.diagram.bifurcations.len() > known + MOST.1
                || curve.difference(first.guess(), point.guess()).norm() > FAR
            {
                break;
            }
            distance = distance.min(MOST_CLIMB / point.climb().abs());
            let (next, is_asked) = match self.step(&point, distance, is_leaving) {
                Ok(found) => found,
                Err(miss) => {
                    has_changed |= matches!(&miss, Miss::Short(near) if near.local.pattern != point.local().pattern);
                    distance /= 3.0;
                    if distance < STEPS.0 {
                        let error = if let Miss::Failed(error) = miss { Some(error) } else { None };
                        let Some(next) = self.turn_corner(branch, &point, (has_changed, error))? else { return Ok(()) };
                        (point, distance, has_changed) = (next, STEPS.1, false);
                    }
                    continue;
                }
            };
            // The stability at a branch point itself is undecided.
            for (kind, found) in
                if std::mem::take(&mut is_leaving) { Vec::new() } else { bifurcations::between(curve, &point, &next) }
            {
                if self.meet(branch, kind, found, [&point, &next], &mut landmarks)? {
                    return Ok(());
                }
            }
            self.note(branch, &next.solution, is_asked)?;
            distance *= if is_asked { 1.2 } else { 1.7 };
            point = next.tidied(curve);
        }
        self.warn(
            branch,
            curve.value(point.guess()),
            "it stays within the range, but is too long or has too many bifurcations to follow further",
            None,
        );
        Ok(())
    }

    /// Takes note of a bifurcation between two points. Returns whether the branch has come to where it has been before.
    fn meet(
        &mut self,
        branch: usize,
        kind: BifurcationKind,
        found: Point<C>,
        [before, after]: [&Point<C>; 2],
        landmarks: &mut Vec<Point<C>>,
    ) -> Result<bool, Diagnostic> {
        let (curve, value) = (self.curve, self.curve.value(found.guess()));
        let is_here = |other: &Point<C>| curve.difference(other.guess(), found.guess()).norm() <= SAME.sqrt();
        let is_known =
            |other: &Point<C>| is_here(other) && (curve.value(other.guess()) - value).abs() <= SAME * curve.unit();
        if let Some((_, taken)) = self.crossings.iter_mut().find(|crossing| is_known(&crossing.0)) {
            taken.push(-&before.heading);
            return self.note(branch, &found.solution, false).map(|()| branch > 0);
        } else if landmarks.iter().any(is_known) {
            return self.note(branch, &found.solution, false).map(|()| kind == BifurcationKind::Fold);
        }
        let asked = [-1.0, 1.0].into_iter().filter_map(|way| self.next_value(value - way * 1e-9 * curve.unit(), way));
        let is_asked =
            kind == BifurcationKind::Fold && asked.into_iter().any(|it| (it - value).abs() <= 1e-9 * curve.unit());
        let is_new = [before, after].iter().all(|it| (curve.value(it.guess()) - value).abs() > 1e-9 * curve.unit());
        self.diagram.bifurcations.push(Bifurcation { kind, value, point: self.diagram.points.len() });
        self.note(branch, &found.solution, is_asked && is_new)?;
        if kind == BifurcationKind::Branch && !C::HAS_MULTIPLIERS {
            // The heading at the point itself may be a mix of both branches'.
            let crossing = Point::new(found.solution.clone(), &before.heading).unwrap_or(found.clone());
            let is_before = found.distance_to(curve, before).abs() > found.distance_to(curve, after).abs();
            for way in bifurcations::way_out(&crossing, if is_before { before } else { after })
                .into_iter()
                .flat_map(|way| [way.clone(), -way])
            {
                self.waiting.push((self.crossings.len(), Point::along(found.solution.clone(), way)));
            }
            self.crossings.push((found, Vec::new()));
        } else {
            landmarks.push(found);
        }
        Ok(false)
    }

    /// No step leaves a point. Takes the branch up again a little further on, if it goes on there.
    fn turn_corner(
        &mut self,
        branch: usize,
        point: &Point<C>,
        (has_changed, error): (bool, Option<Diagnostic>),
    ) -> Result<Option<Point<C>>, Diagnostic> {
        let (curve, value, way) = (self.curve, self.curve.value(point.guess()), point.climb().signum());
        let Some(next) = self.next_value(value, way) else { return Ok(None) };
        let is_asked = (next - value).abs() <= LEAP * curve.unit();
        let guess = curve.leap(point.guess(), if is_asked { next } else { value + way * LEAP * curve.unit() });
        let solution = guess.ok().and_then(|guess| solve(curve, guess, None, 20).ok());
        let beyond = solution.and_then(|solution| Point::new(solution, &(point.local().along_parameter() * way)).ok());
        if has_changed || beyond.as_ref().is_some_and(|it| it.local().pattern != point.local().pattern) {
            let kind = BifurcationKind::Grazing;
            self.diagram.bifurcations.push(Bifurcation { kind, value, point: self.diagram.points.len() });
            self.note(branch, &point.solution, false)?;
        }
        match &beyond {
            Some(beyond) => self.note(branch, &beyond.solution, is_asked)?,
            None => self.warn(branch, value, "no solution was found just beyond it", error),
        }
        Ok(beyond)
    }
}

/// Refuses an axis that is no range of a parameter, and gives its width.
pub fn check_range(axis: &Axis, description: &dalembert_system::Description) -> Result<f64, Diagnostic> {
    const MOST_VALUES: usize = 10_000;
    let (name, count) = (&axis.name, axis.count());
    let refuse = |cause: String, remedy: &str| Err(Diagnostic::error(cause).remedy(remedy));
    let unit = if count > 1 { (axis.value(count - 1) - axis.value(0)).abs() } else { 0.0 };
    if description.parameter(name).is_err() {
        refuse(
            format!("`{name}` is not a parameter"),
            "a branch is followed along a parameter; a start only picks the branch",
        )
    } else if !matches!(axis.values, super::Values::Even { .. }) || !unit.is_normal() || count > MOST_VALUES {
        let remedy = format!("write FROM:TO:COUNT, with two different ends and from 2 to {MOST_VALUES} values");
        refuse(format!("`{name}` is not varied over a range"), &remedy)
    } else if let Some(guessed) = description.parameters.iter().find(|parameter| parameter.guessed) {
        let cause = format!("`{}` is solved for at the start, and would not follow `{name}`", guessed.name);
        refuse(cause, "give it as a number, or use `sweep`, which solves for it in each run")
    } else {
        Ok(unit)
    }
}
