//! Periodic orbits, stable or not, by Newton's method on shots from one node or several.

mod leg;
mod shooting;

use std::ops::ControlFlow;

use dalembert_system::{Description, Diagnostic, Kernel, Layout, Trigger};
use nalgebra::DVector;

use super::continuation::{self, Curve, Diagram, Equations, Miss, Solution, Space, Tracer};
use super::{Axis, Family, interrupted, unknown_name};
use crate::phrases::{number, readable, variable_names};
use crate::state::Mode;
use crate::{Observer, Sample, Simulation};
use leg::{Leg, Section, Walker, quietest};
use shooting::{Cycle, Node, Shooting};

/// If Newton's method fails from the start, it is tried again after the motion has had this many periods in all.
const SETTLING: [usize; 6] = [0, 1, 2, 5, 15, 50];

/// An orbit is solved for again if its sizes are this many times smaller than those in which it was found.
const SHRUNK: f64 = 100.0;

const STANDING_NODES: f64 = 16.0;

const MOST_UNKNOWNS: usize = 200;
const MOST_RETURNS: usize = 1000;

/// How many samples show an orbit, beside those at its events.
const SAMPLES: usize = 400;

/// What makes a motion periodic.
#[derive(Clone, Debug, PartialEq)]
pub enum Recurrence {
    /// It repeats when the event or the impact of this name has happened so many more times.
    Section(String, usize),
    /// It repeats after the duration of a run.
    Period,
}

/// A periodic motion.
pub struct Orbit {
    /// How long it takes.
    pub period: f64,
    /// It stands just after the section, or at the start of the period. Its time is 0.
    pub start: Simulation,
    /// As `[re, im]`, descending in size.
    pub multipliers: Vec<[f64; 2]>,
    /// Whether none lies outside the unit circle.
    pub stable: bool,
    /// Every column, in order of time over one period; if that was asked for.
    pub samples: Vec<Vec<f64>>,
    /// What its run warned of, and where it has no derivative.
    pub warnings: Vec<Diagnostic>,
}

/// A search for orbits that has been checked, and can begin.
pub struct Orbits<'a> {
    family: &'a Family<'a>,
    start: Simulation,
    section: Option<Section>,
    returns: usize,
    ignored: Vec<usize>,
}

impl<'a> Orbits<'a> {
    /// `ignored` are the coordinates and states that advance.
    pub fn new(
        family: &'a Family<'a>,
        start: Simulation,
        recurrence: &Recurrence,
        ignored: &[String],
    ) -> Result<Self, Diagnostic> {
        start.check_differentiable("an orbit")?;
        let (description, layout) = (&start.system().description, start.state().layout());
        let (section, returns) = match recurrence {
            Recurrence::Section(name, returns) => (Some(Section::find(description, name)?), *returns),
            Recurrence::Period => (None, 1),
        };
        if !(1..=MOST_RETURNS).contains(&returns) {
            return Err(Diagnostic::error(format!("an orbit cannot have {returns} returns"))
                .remedy(format!("give from 1 to {MOST_RETURNS}")));
        } else if 2 * layout.rates + layout.states > MOST_UNKNOWNS {
            let cause = format!("an orbit may have at most {MOST_UNKNOWNS} positions, rates and states");
            return Err(Diagnostic::error(cause).remedy("analyse a smaller part of the model"));
        } else if let Some(section) = section.as_ref().filter(|_| is_driven(&start)) {
            let period = section.tick.map_or("T".into(), |slot| number(returns as f64 * start.constants()[slot]));
            let cause = format!(
                "this model depends explicitly on time, so its state at `{}` does not determine the \
                 motion that follows",
                section.name
            );
            return Err(Diagnostic::error(cause)
                .remedy(format!("give the period of the drive, or a multiple: --period {period}")));
        }
        let ignored = ignored.iter().map(|name| entries(description, name)).collect::<Result<Vec<_>, _>>()?;
        let mut ignored = ignored.concat();
        ignored.sort_unstable();
        ignored.dedup();
        Ok(Self { family, start, section, returns, ignored })
    }

    /// The orbit nearest the start.
    pub fn find(&self) -> Result<Orbit, Diagnostic> {
        let (shooting, found) = self.search(0.0, 0.0)?;
        let mut orbit = report(&shooting, &found)?;
        orbit.samples = samples(&shooting, &found.guess)?;
        Ok(orbit)
    }

    /// From the one at the axis's first value, with which the start must have been made. `watch` hears the share that is
    /// done, and says whether to give up.
    pub fn follow(&self, axis: &Axis, watch: &dyn Fn(f64) -> bool) -> Result<Diagram<Orbit>, Diagnostic> {
        let (shooting, first) =
            self.search(axis.value(0), continuation::check_range(axis, &self.start.system().description)?)?;
        let mut diagram = Tracer::new(&shooting, axis, &|found| report(&shooting, found), watch).trace(first)?;
        let asked = diagram.points.iter().filter(|point| point.3);
        let first = asked.clone().find(|point| !point.2.warnings.is_empty());
        diagram.warnings.extend(first.into_iter().flat_map(|(_, value, orbit, _)| {
            let at = |it: &Diagnostic| Diagnostic {
                message: format!("with {} = {}: {}", axis.name, number(*value), it.message),
                ..it.clone()
            };
            Vec::from_iter(orbit.warnings.iter().map(at))
        }));
        Ok(diagram)
    }

    fn search(&self, value: f64, unit: f64) -> Result<(Shooting<'_>, Solution<Cycle>), Diagnostic> {
        let (mut at, mut failure, mut periods) = (self.start.clone(), None, 0);
        let mut walker = Walker::new(self.section.as_ref(), self.family.cancelled);
        let (origin, duration) = (at.time(), at.duration());
        let mut waiting = None;
        for settled in SETTLING {
            let walked = match self.section {
                Some(_) => walker.through_section(&mut at, settled - periods, duration),
                None => walker.until(&mut at, ((origin / duration).ceil() + settled as f64) * duration),
            };
            periods = settled;
            let guess = walked.and_then(|()| self.guess(&at, value, unit));
            let has_ended = guess.is_err();
            // The start may lie just after the section, or anywhere else. The nearer of the two guesses goes first.
            let mut guesses = Vec::from_iter(
                waiting.take().into_iter().chain(guess.map_err(|error| failure.get_or_insert(error)).ok()),
            );
            guesses.sort_by(|a: &(_, _, f64), b| a.2.total_cmp(&b.2));
            if settled == 0 && self.section.is_some() {
                waiting = guesses.pop();
            }
            guesses.extend(
                (settled == 0 && self.section.is_none()).then(|| self.standing_guess(value, unit).ok()).flatten(),
            );
            for (shooting, cycle, _) in guesses {
                match self.converge(&shooting, cycle).and_then(|found| self.confirm(shooting, found.guess, 0)) {
                    Ok(found) => return Ok(found),
                    Err(error) => drop(failure.get_or_insert(error)),
                }
            }
            if (self.family.cancelled)() {
                return Err(interrupted());
            } else if has_ended && settled > 0 {
                break;
            }
        }
        let error = failure.expect("every try has failed");
        Err(Diagnostic { message: format!("no orbit was found: {}", error.message), ..error })
    }

    /// One node, in the quietest stretch after a simulation that stands at the start of a period; and its residual.
    fn guess(&self, at: &Simulation, value: f64, unit: f64) -> Result<(Shooting<'_>, Cycle, f64), Diagnostic> {
        let (mut ahead, mut node, from) = (at.clone(), at.clone(), at.time());
        let mut walker = Walker::new(self.section.as_ref(), self.family.cancelled);
        match self.section {
            Some(_) => walker.through_section(&mut ahead, 1, at.duration())?,
            None => walker.until(&mut ahead, from + at.duration())?,
        }
        let t = quietest(&walker.marks, [from, ahead.time()]);
        walker.until(&mut node, t)?;
        // Its scales are then those of a whole period.
        node.plant().scales = ahead.plant().scales.clone();
        let space = Space::new(self.family, &mut ahead, unit);
        let start =
            space.moved(&node, (if self.section.is_some() { t - from } else { t % at.duration() }, value), None)?;
        let leg = Leg { firings: if self.section.is_some() { self.returns } else { 0 }, then: t - from };
        let shooting =
            Shooting { space, section: self.section.as_ref(), ignored: &self.ignored, tolerance: at.tolerance() };
        let mut cycle =
            Cycle { nodes: vec![Node::new(start, leg)], value, warnings: Vec::new(), misses: DVector::zeros(0) };
        shooting.linearize(&mut cycle)?;
        let miss = cycle.misses.norm();
        while let Some(split) = shooting.split(&cycle) {
            cycle = split;
            shooting.linearize(&mut cycle)?;
        }
        Ok((shooting, cycle, miss))
    }

    /// Nodes all through the period, each with the state of the start. A run leaves a very unstable orbit too soon to
    /// place them.
    fn standing_guess(&self, value: f64, unit: f64) -> Result<(Shooting<'_>, Cycle, f64), Diagnostic> {
        let (space, then) =
            (Space::new(self.family, &mut self.start.clone(), unit), self.start.duration() / STANDING_NODES);
        // An event is likelier at a round part of the period.
        let times = (0..STANDING_NODES as u32).map(|node| then * (f64::from(node) + 0.382));
        let nodes = times.map(|t| Ok(Node::new(space.moved(&self.start, (t, value), None)?, Leg { firings: 0, then })));
        let cycle = Cycle {
            nodes: nodes.collect::<Result<_, Diagnostic>>()?,
            value,
            warnings: Vec::new(),
            misses: DVector::zeros(0),
        };
        Ok((Shooting { space, section: None, ignored: &self.ignored, tolerance: self.start.tolerance() }, cycle, 0.0))
    }

    fn converge(&self, shooting: &Shooting, cycle: Cycle) -> Result<Solution<Cycle>, Diagnostic> {
        let astray = |cycle: &Cycle| {
            let (description, entry) = (&self.start.system().description, cycle.misses.imax());
            let mut names = variable_names(description);
            let rates = description.columns[description.layout.rate_range()].iter().map(|column| column.name.clone());
            names.splice(description.layout.rates..description.layout.rates, rates);
            let miss = readable(cycle.misses[entry] * shooting.space.chart.units[entry], 3);
            Diagnostic::error(format!("after a period, `{}` is still off by {miss}", names[entry])).remedy(
                "start nearer to the orbit, with `--set`; or if that coordinate advances, give it to `--ignore`",
            )
        };
        // What lies outside the rows of a node's mode is in no residual.
        let is_closed = |cycle: &Cycle| cycle.misses.amax() <= shooting.goals()[1].sqrt();
        let found = match continuation::solve(shooting, cycle, None, 40) {
            Ok(found) if is_closed(&found.guess) => found,
            Ok(found) => return Err(astray(&found.guess)),
            Err(Miss::Short(found)) => return Err(astray(&found.guess)),
            Err(Miss::Failed(error)) => return Err(error),
        };
        Ok(found)
    }

    /// Solves again in the orbit's own sizes, since the search may have come from a far larger motion, in whose units
    /// anything closes.
    fn confirm<'s>(
        &self,
        shooting: Shooting<'s>,
        mut cycle: Cycle,
        tries: usize,
    ) -> Result<(Shooting<'s>, Solution<Cycle>), Diagnostic> {
        if tries == 30 {
            return Err(
                Diagnostic::error("the search does not converge").remedy("start nearer to the orbit, with `--set`")
            );
        }
        let mut scales = self.start.clone().plant().scales.clone();
        scales.start_from(cycle.nodes[0].start.state(), None);
        let mut end = cycle.nodes[0].start.clone();
        for node in &mut cycle.nodes {
            node.start.plant().scales = scales;
            end = shooting.walked(node, 0.0)?;
            scales = end.plant().scales.clone();
        }
        cycle.nodes.iter_mut().for_each(|node| node.start.plant().scales = scales.clone());
        let units = shooting.space.chart.units.clone();
        let shooting = Shooting { space: Space::new(shooting.space.family, &mut end, shooting.space.unit), ..shooting };
        let found = self.converge(&shooting, cycle)?;
        let start = found.guess.nodes[0].start.state();
        let has_moved = shooting.space.between(end.state(), start).amax() > SHRUNK.recip() && self.ignored.is_empty();
        if has_moved || units.component_div(&shooting.space.chart.units).max() > SHRUNK {
            return self.confirm(shooting, found.guess, tries + 1);
        }
        if self.section.is_none() {
            let (mut later, period) = (found.guess.clone(), found.guess.period());
            for Node { start, .. } in &mut later.nodes {
                *start = shooting.space.moved(start, (start.time() + period, later.value), None)?;
            }
            if !shooting.linearize(&mut later).is_ok_and(|local| local.residual.norm() <= 1e3 * shooting.goals()[1]) {
                let error =
                    Diagnostic::error(format!("what drives the model does not repeat after {}", number(period)));
                return Err(
                    error.remedy("give its period exactly, as an expression such as 2*pi/omega, or a multiple of it")
                );
            }
        }
        Ok((shooting, found))
    }
}

/// Whether the motion or its events depend on the time.
fn is_driven(start: &Simulation) -> bool {
    let (system, description) = (start.system(), &start.system().description);
    let blocks = (0..description.blocks.len()).map(Kernel::Rows);
    let mut kernels = [Kernel::Derivative, Kernel::Terms, Kernel::Guards, Kernel::Poses].into_iter().chain(blocks);
    description.events.iter().any(|event| matches!(event.trigger, Trigger::Every(_)))
        || kernels
            .any(|it| system.dependence(it).inputs_of(0..description.outputs(it)).any(|input| input == Layout::TIME))
}

/// The entries of a step that belong to a coordinate or a state.
fn entries(description: &Description, name: &str) -> Result<Vec<usize>, Diagnostic> {
    let (names, rates) = (variable_names(description), description.layout.rates);
    let is_named =
        |own: &str| own == name || [".rx", ".ry", ".rz"].iter().any(|end| own.strip_suffix(end) == Some(name));
    let found = Vec::from_iter(
        (0..names.len()).filter(|&at| is_named(&names[at])).map(|at| if at < rates { at } else { at + rates }),
    );
    if found.is_empty() { Err(unknown_name(name, "a coordinate or a state", &names)) } else { Ok(found) }
}

/// The node on whose leg the period begins, and when it does.
fn beginning(shooting: &Shooting, cycle: &Cycle) -> (usize, f64) {
    let found = cycle.nodes.iter().enumerate().rev().find_map(|(index, node)| match shooting.section {
        Some(_) => (node.leg.firings > 0).then_some((index, node.end - node.leg.then)),
        None => Some((index, (node.end / node.start.duration()).floor() * node.start.duration()))
            .filter(|it| it.1 >= node.start.time()),
    });
    found.expect("a period begins on some leg")
}

fn report(shooting: &Shooting, Solution { guess: cycle, local }: &Solution<Cycle>) -> Result<Orbit, Diagnostic> {
    let (index, t) = beginning(shooting, cycle);
    let (node, mut start) = (&cycle.nodes[index], cycle.nodes[index].start.clone());
    let mut open = start.plant().clone();
    match shooting.section {
        Some(_) => shooting.walker().through_section(&mut start, node.leg.firings, node.start.duration())?,
        None => drop(start.advance_to_row(t, &mut ())?),
    }
    // A closed contact wipes out disturbances, and so does sticking.
    open.set_mode(Mode::open(open.description()));
    let count = shooting.basis(&mut open).ncols().saturating_sub(usize::from(shooting.section.is_some()));
    let mut multipliers = Vec::from_iter(local.spectrum.iter().map(|(it, _)| [it.re + 0.0, it.im + 0.0]));
    multipliers.resize(count.max(multipliers.len()), [0.0; 2]);
    let mut warnings = Vec::new();
    cycle.warnings.iter().for_each(|it| warnings.extend((!warnings.contains(it)).then(|| it.clone())));
    Ok(Orbit {
        period: if shooting.section.is_some() { cycle.period() } else { node.start.duration() },
        start: shooting.space.moved(&start, (0.0, cycle.value), None)?,
        stable: local.spectrum.iter().all(|it| it.1 <= shooting.margin()),
        samples: Vec::new(),
        multipliers,
        warnings,
    })
}

/// See [`Orbit::samples`]. Each leg is run afresh, so that an unstable orbit is drawn to its end.
fn samples(shooting: &Shooting, cycle: &Cycle) -> Result<Vec<Vec<f64>>, Diagnostic> {
    struct Details(Vec<Vec<f64>>);
    impl Observer for Details {
        fn sample(&mut self, sample: &Sample) -> ControlFlow<()> {
            self.0.push(sample.columns.to_vec());
            ControlFlow::Continue(())
        }

        fn wants_detail(&self) -> bool {
            true
        }
    }
    let ((first, origin), period, count) = (beginning(shooting, cycle), cycle.period(), cycle.nodes.len());
    let (mut all, mut shift, mut last) = (Vec::<Vec<f64>>::new(), -origin, None::<Simulation>);
    // The leg on which the period begins is run at both ends. Whole turns, and what advances, carry on.
    for node in (first..=first + count).map(|index| &cycle.nodes[index % count]) {
        let (mut run, mut details) = (node.start.clone(), Details(Vec::new()));
        if let Some(last) = &last {
            shift += last.time() - run.time();
            let whole = shooting.space.chart.between(run.state(), last.state());
            let mut step = &whole - shooting.space.between(run.state(), last.state());
            shooting.ignored.iter().for_each(|&entry| step[entry] = whole[entry]);
            run = shooting.space.moved(&run, (run.time(), cycle.value), Some(&step))?;
        }
        while run.time() < node.end {
            run.advance((run.time() + period / SAMPLES as f64).min(node.end), &mut details)?;
        }
        details.0.iter_mut().for_each(|columns| columns[Layout::TIME] += shift);
        all.extend(details.0);
        last = Some(run);
    }
    // Of the samples at the section, the period begins with the one after it and ends with the one before.
    let margin = 1e-6 * period;
    let from = all.iter().rposition(|columns| columns[Layout::TIME] <= margin).unwrap_or(0);
    let to = all.iter().position(|columns| columns[Layout::TIME] >= period - margin).unwrap_or(all.len() - 1);
    Ok(all.drain(from..=to).collect())
}
