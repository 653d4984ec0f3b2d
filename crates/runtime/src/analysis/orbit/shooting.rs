//! The equations of an orbit: that each leg ends at the next node.
//!
//! The nodes lie between events, where the motion is smooth. A leg that passes the section ends a fixed time after it,
//! so a shift of its node along the motion changes nothing, and the period needs no unknown of its own.

use dalembert_system::Diagnostic;
use nalgebra::{Complex, DMatrix, DVector};

use super::leg::{Leg, Mark, Section, Walker, quietest};
use crate::analysis::continuation::{self, Curve, Equations, Local, Space};
use crate::linearization::eigenvalues;
use crate::simulation::Differentiated;
use crate::subspaces::Subspaces;
use crate::{EventKind, Simulation};

/// A leg that magnifies a disturbance by more than this is cut in two, up to the second many legs.
const SPLITS: (f64, usize) = (300.0, 32);

/// A node is moved if it is within this share of its quiet stretch of an event.
const CROWDED: f64 = 0.15;

#[derive(Clone)]
pub(super) struct Node {
    pub(super) start: Simulation,
    pub(super) leg: Leg,
    /// These are as last linearised: what each unknown does to the state, the leg's events and its end, and how much
    /// it magnifies.
    steps: DMatrix<f64>,
    pub(super) marks: Vec<Mark>,
    pub(super) end: f64,
    gain: f64,
}

impl Node {
    pub(super) fn new(start: Simulation, leg: Leg) -> Self {
        Self { start, leg, steps: DMatrix::zeros(0, 0), marks: Vec::new(), end: 0.0, gain: 0.0 }
    }
}

#[derive(Clone)]
pub(super) struct Cycle {
    pub(super) nodes: Vec<Node>,
    pub(super) value: f64,
    /// As last linearised: what the legs warned of, and by how much each misses the next node.
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) misses: DVector<f64>,
}

impl Cycle {
    pub(super) fn period(&self) -> f64 {
        self.nodes.iter().map(|node| node.end - node.start.time()).sum()
    }
}

pub(super) struct Shooting<'a> {
    pub(super) space: Space<'a>,
    /// With none, the period is the duration.
    pub(super) section: Option<&'a Section>,
    /// The entries of a step that need not come back.
    pub(super) ignored: &'a [usize],
    pub(super) tolerance: f64,
}

impl Shooting<'_> {
    pub(super) fn walker(&self) -> Walker<'_> {
        Walker::new(self.section, self.space.family.cancelled)
    }

    /// The steps that the mode allows, but for those along which the orbit advances, as orthonormal columns.
    pub(super) fn basis(&self, plant: &mut crate::plant::Plant) -> DMatrix<f64> {
        let allowed = self.space.chart.basis(plant);
        if self.ignored.is_empty() {
            return allowed;
        }
        let advancing = Subspaces::new(&allowed.clone().remove_rows_at(self.ignored), 1e-7).null;
        allowed * Subspaces::new(&advancing.transpose(), 0.5).null
    }

    /// Where a node's leg leads, if it goes on for `more` than its time.
    pub(super) fn walked(&self, node: &Node, more: f64) -> Result<Simulation, Diagnostic> {
        let (mut simulation, mut walker) = (node.start.clone(), self.walker());
        walker.through_section(&mut simulation, node.leg.firings, node.start.duration())?;
        let end = simulation.time() + node.leg.then + more;
        walker.until(&mut simulation, end).map(|()| simulation)
    }

    /// Cuts the legs of a linearised cycle that magnify too much. None if none does.
    pub(super) fn split(&self, cycle: &Cycle) -> Option<Cycle> {
        let mut nodes = Vec::new();
        for node in &cycle.nodes {
            let (from, length) = (node.start.time(), node.end - node.start.time());
            let t = quietest(&node.marks, [from + 0.25 * length, from + 0.75 * length]);
            let firings =
                Vec::from_iter(node.marks.iter().filter(|it| it.is_section && it.t < t).take(node.leg.firings));
            let first = Node::new(
                node.start.clone(),
                Leg { firings: firings.len(), then: t - firings.last().map_or(from, |it| it.t) },
            );
            if node.gain <= SPLITS.0 || 2 * cycle.nodes.len() > SPLITS.1 {
                nodes.push(node.clone());
                continue;
            }
            let (middle, firings) = (self.walked(&first, 0.0).ok()?, node.leg.firings - first.leg.firings);
            let leg = Leg { firings, then: if firings > 0 { node.leg.then } else { node.end - t } };
            nodes.extend([first, Node::new(self.space.moved(&middle, (t, cycle.value), None).ok()?, leg)]);
        }
        (nodes.len() > cycle.nodes.len()).then(|| Cycle { nodes, ..cycle.clone() })
    }

    /// The multipliers of a monodromy matrix, each with the logarithm of its size. `flow` is the motion at its node.
    fn spectrum(&self, monodromy: DMatrix<f64>, flow: DVector<f64>) -> Result<Vec<(Complex<f64>, f64)>, Diagnostic> {
        let across = Subspaces::new(&DMatrix::from_row_slice(1, flow.len(), flow.as_slice()), 0.5 * flow.norm()).null;
        let map = if self.section.is_some() { across.tr_mul(&monodromy) * across } else { monodromy };
        let rounded =
            |it: Complex<f64>| if it.norm_sqr().sqrt() <= 0.01 * self.margin() { Complex::default() } else { it };
        let multipliers = eigenvalues(&map, 1.0)?.into_iter().map(rounded);
        let mut spectrum = Vec::from_iter(multipliers.map(|it| (it, 0.5 * it.norm_sqr().max(1e-60).ln())));
        spectrum.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(spectrum)
    }
}

impl Equations for Shooting<'_> {
    type Guess = Cycle;

    fn linearize(&self, cycle: &mut Cycle) -> Result<Local, Diagnostic> {
        let (chart, count, mut bases, mut sets) = (&self.space.chart, cycle.nodes.len(), Vec::new(), Vec::new());
        for Node { start, steps, .. } in &mut cycle.nodes {
            let basis = self.basis(start.plant());
            let mut directions = chart.directions(start.state(), &basis);
            directions.push(self.space.along_parameter(start, cycle.value)?);
            *steps = chart.steps_of(start.state(), &directions);
            bases.push(basis);
            sets.push(directions);
        }
        if self.section.is_none() {
            let (first, last) = (&cycle.nodes[0].start, &cycle.nodes[count - 1].start);
            cycle.nodes[count - 1].leg.then = first.time() + first.duration() - last.time();
        }
        let offsets = Vec::from_iter((0..=count).map(|node| bases[..node].iter().map(DMatrix::ncols).sum::<usize>()));
        let (unknowns, mut pattern) = (offsets[count], vec![0; EventKind::Event as usize + 1]);
        let (mut residual, mut jacobian) = (DVector::zeros(unknowns), DMatrix::zeros(unknowns, unknowns + 1));
        let mut monodromy = DMatrix::identity(bases[0].ncols(), bases[0].ncols());
        (cycle.warnings, cycle.misses) = (Vec::new(), DVector::zeros(chart.units.len()));
        for (index, directions) in sets.into_iter().enumerate() {
            let (next, node, mut walker) = ((index + 1) % count, &cycle.nodes[index], self.walker());
            let is_timed = self.section.is_none() && next == 0;
            let mut delays = Vec::from_iter(directions.iter().map(|it| if is_timed { it.duration } else { 0.0 }));
            let mut run = Differentiated::new(node.start.clone(), directions, &[])?;
            walker.through_section(&mut run.simulation, node.leg.firings, node.start.duration())?;
            if node.leg.firings > 0 {
                delays = run.parts().1.delays().to_vec();
            }
            let end = run.simulation.time() + node.leg.then;
            walker.until(&mut run.simulation, end)?;

            let ((plant, sensitivity), own, (first, size)) =
                (run.parts(), bases[index].ncols(), (offsets[next], bases[next].ncols()));
            let slopes = chart.steps_of(&plant.state, sensitivity.directions())
                + chart.motion(plant) * DVector::from(delays).transpose();
            let (slopes, target) = (bases[next].tr_mul(&slopes), &cycle.nodes[next]);
            let miss = self.space.between(target.start.state(), &plant.state);
            residual.rows_mut(first, size).copy_from(&bases[next].tr_mul(&miss));
            jacobian.view_mut((first, offsets[index]), (size, own)).copy_from(&slopes.columns(0, own));
            (first..first + size).for_each(|at| jacobian[(at, at)] -= 1.0);
            let by_parameter = slopes.column(own) - bases[next].tr_mul(&target.steps.column(size));
            jacobian.view_mut((first, unknowns), (size, 1)).copy_from(&by_parameter);
            monodromy = slopes.columns(0, own) * monodromy;
            cycle.misses = cycle.misses.sup(&miss.abs());
            cycle.warnings.extend_from_slice(sensitivity.doubts());
            cycle.warnings.extend_from_slice(run.simulation.warnings());
            walker
                .marks
                .iter()
                .filter(|it| it.kind != EventKind::Switch)
                .for_each(|mark| pattern[mark.kind as usize] += 1);
            let node = &mut cycle.nodes[index];
            (node.marks, node.end, node.gain) = (walker.marks, end, slopes.columns(0, own).amax());
        }
        self.ignored.iter().for_each(|&entry| cycle.misses[entry] = 0.0);
        for (mut row, residual) in jacobian.row_iter_mut().zip(&mut residual) {
            let size = (0.1 * row.columns(0, unknowns).norm()).max(1.0);
            row /= size;
            *residual /= size;
        }
        let first = &mut cycle.nodes[0];
        let spectrum = self.spectrum(monodromy, bases[0].tr_mul(&chart.motion(first.start.plant())))?;
        Ok(Local { residual, jacobian, frame: continuation::frame(&first.steps, unknowns), spectrum, pattern })
    }

    fn moved(&self, cycle: &Cycle, change: &DVector<f64>) -> Result<Cycle, Diagnostic> {
        let (climb, mut first) = (change[change.len() - 1], 0);
        let value = cycle.value + self.space.unit * climb;
        let nodes = cycle.nodes.iter().map(|Node { start, leg, steps, .. }| {
            let own = steps.ncols() - 1;
            let step = steps * change.rows(first, own).into_owned().push(climb);
            first += own;
            Ok(Node::new(self.space.moved(start, (start.time(), value), Some(&step))?, *leg))
        });
        let nodes = nodes.collect::<Result<_, Diagnostic>>()?;
        Ok(Cycle { nodes, value, warnings: Vec::new(), misses: cycle.misses.clone() })
    }

    fn goals(&self) -> [f64; 2] {
        [self.tolerance.max(1e-13), 100.0 * self.tolerance.max(1e-11)]
    }
}

impl Curve for Shooting<'_> {
    const HAS_MULTIPLIERS: bool = true;

    fn value(&self, cycle: &Cycle) -> f64 {
        cycle.value
    }

    fn unit(&self) -> f64 {
        self.space.unit
    }

    fn margin(&self) -> f64 {
        (1e3 * self.tolerance).clamp(1e-7, 1e-2)
    }

    fn difference(&self, from: &Cycle, to: &Cycle) -> DVector<f64> {
        let step = self.space.between(from.nodes[0].start.state(), to.nodes[0].start.state());
        step.push((to.value - from.value) / self.space.unit)
    }

    fn with_value(&self, cycle: &Cycle, value: f64) -> Result<Cycle, Diagnostic> {
        let moved =
            |Node { start, leg, .. }: &Node| Ok(Node::new(self.space.moved(start, (start.time(), value), None)?, *leg));
        let nodes = cycle.nodes.iter().map(moved).collect::<Result<_, Diagnostic>>()?;
        Ok(Cycle { nodes, value, warnings: Vec::new(), misses: cycle.misses.clone() })
    }

    /// Cuts the legs that have become too sensitive, or moves a node that an event has come near.
    fn tidied(&self, cycle: &Cycle) -> Option<Cycle> {
        let count = cycle.nodes.len();
        let crowded = (0..count).find_map(|index| {
            let (before, node) = (&cycle.nodes[(index + count - 1) % count], &cycle.nodes[index]);
            let since = before.end - before.marks.last().map_or(before.start.time(), |mark| mark.t);
            let until = node.marks.first().map_or(node.end, |mark| mark.t) - node.start.time();
            (since.min(until) < CROWDED * (since + until)).then_some((index, (until - since) / 4.0))
        });
        let Some((index, shift)) = crowded else { return self.split(cycle) };
        let (before, mut tidied) = ((index + count - 1) % count, cycle.clone());
        let (reached, t) = (self.walked(&cycle.nodes[before], shift).ok()?, cycle.nodes[index].start.time() + shift);
        tidied.nodes[before].leg.then += shift;
        let node = &mut tidied.nodes[index];
        node.leg.then -= if node.leg.firings == 0 { shift } else { 0.0 };
        node.start = self.space.moved(&reached, (t, cycle.value), None).ok()?;
        Some(tidied)
    }
}
