//! The derivatives of a run by its parameters and its start, through all its events.
//!
//! Between events, each direction S follows the variational equation. An event at the time τ comes later by δτ in the
//! neighbouring run. With f⁻ and f⁺ the motion before and after it, and R its jump (the saltation of Aizerman and
//! Gantmacher):
//!
//! ```text
//! S⁺ = ∂R·(S⁻ + f⁻·δτ) − f⁺·δτ
//! ```
//!
//! Where that does not hold, a doubt says so, with the event and the time.

mod bundle;
mod chart;
mod direction;
mod doubts;
mod extremes;
mod flow;
mod functionals;
mod impacts;
mod jumps;
mod projection;
mod tangents;
mod thresholds;
mod timing;
mod touches;
mod transition;

use dalembert_system::{Diagnostic, Kernel};

pub(crate) use chart::Chart;
pub(crate) use direction::{Direction, write_sizes};
pub use functionals::{Functional, Statistic};

use crate::equations::RowBuffer;
use crate::events::{Cause, Dense};
use crate::hybrid::Automaton;
use crate::measure::Measure;
use crate::phrases::at_time;
use crate::plant::Plant;
use bundle::Bundle;
use doubts::{Doubt, Doubts};
use flow::Flow;
use functionals::Functionals;
use transition::Transitions;

/// Follows some directions along a run, which tells it of each step and each transition.
#[derive(Clone)]
pub(crate) struct Sensitivity {
    bundle: Bundle,
    flow: Flow,
    functionals: Functionals,
    transitions: Transitions,
    doubts: Doubts,
    buffer: RowBuffer,
}

impl Sensitivity {
    pub(crate) fn new(
        automaton: &mut Automaton,
        directions: Vec<Direction>,
        wanted: &[Functional],
        is_implicit: bool,
    ) -> Self {
        let (plant, count) = (&mut automaton.plant, directions.len());
        let functionals = Functionals::new(&plant.state, wanted, count);
        let mut all = Self {
            bundle: Bundle::new(plant, directions),
            flow: Flow::new(plant, count, functionals.integrands.columns.len(), is_implicit),
            transitions: Transitions::new(plant.state.time(), count),
            doubts: Doubts::default(),
            buffer: RowBuffer::new(plant.description()),
            functionals,
        };
        thresholds::check_start(plant, &mut all.bundle, &mut all.doubts);
        if !automaton.clocks.is_due(plant.state.time()) {
            all.functionals.note_instant(plant, &mut all.bundle, &vec![0.0; count], -1.0);
        }
        all.settle(plant);
        plant.complete();
        automaton.journal.jumps = Some(Vec::new());
        all
    }

    /// Follows the last step between two times, and leaves the plant anywhere within it. It has `ended` at an event, or not.
    pub(crate) fn follow(&mut self, dense: &mut Dense, span: [f64; 2], ended: Option<Cause>) -> Result<(), Diagnostic> {
        let Self { bundle, flow, functionals, doubts, .. } = self;
        if span[1] <= span[0] {
            return Ok(());
        }
        bundle.keep_up(dense.plant);
        functionals.keep_up(dense.plant, &bundle.sizes);
        let mut touches = touches::find(dense, span, ended);
        let ends = span.map(|t| {
            dense.move_to(t);
            functionals.integrand_values(dense.plant)
        });
        let Functionals { integrands, extremes, .. } = functionals;
        flow.begin(dense.plant, bundle, integrands, span[0]);
        for taken in 0.. {
            let interval = match flow.step(dense, (bundle, integrands), (span, taken)) {
                Ok(Some(interval)) => interval,
                Ok(None) => break,
                Err(t) if flow.has_overflowed() => return Err(at_time(t, runaway())),
                // The directions keep their values over the rest of this step.
                Err(t) => {
                    doubts.raise((Doubt::Infinite, t), None, &bundle.directions);
                    break;
                }
            };
            extremes.iter_mut().for_each(|extreme| extreme.search(dense, (flow, bundle, integrands), interval));
            for (cause, t) in touches.extract_if(.., |touch| touch.1 <= interval.1) {
                flow.move_to(t, dense, (bundle, integrands));
                thresholds::doubt_if_moved(dense.plant, bundle, doubts, Doubt::Graze, cause);
            }
        }
        let changes = flow.finish(dense.plant, bundle, integrands);
        if let Some(column) = functionals.leaping(ends.each_ref().map(Vec::as_slice), changes) {
            let column = &dense.plant.description().columns[column];
            doubts.raise((Doubt::Leap, span[1]), Some((&column.name, &column.place)), &bundle.directions);
        }
        flow.infinite_at.take().into_iter().for_each(|t| doubts.raise((Doubt::Infinite, t), None, &bundle.directions));
        if span[1] - span[0] > transition::SOON * bundle.sizes[0] {
            dense.move_to(span[1]);
            thresholds::check_lasting(dense.plant, bundle, doubts);
        }
        Ok(())
    }

    /// Does to the directions what the end of a step has done to the state.
    pub(crate) fn settle(&mut self, plant: &mut Plant) {
        self.bundle.keep_up(plant);
        projection::project(plant, &mut self.buffer, &mut self.bundle.directions);
        remember(plant, &mut self.bundle.directions, Kernel::Remember);
    }

    /// Makes a transition, which `act` does, and takes the directions through it.
    pub(crate) fn pass(
        &mut self,
        automaton: &mut Automaton,
        causes: &[Cause],
        act: impl FnOnce(&mut Automaton) -> Result<Option<usize>, Diagnostic>,
    ) -> Result<Option<usize>, Diagnostic> {
        let Self { bundle, functionals, transitions, doubts, buffer, .. } = self;
        let mut passage = transitions.approach(automaton, (bundle, buffer), causes);
        let layout = automaton.plant.state.layout();
        // As in the first row, a held state has no value before the tick that gives it one.
        if automaton.time() > 0.0 {
            passage.integrands = functionals.note_instant(&mut automaton.plant, bundle, &passage.delays, 1.0);
        }
        passage.set_out(&mut automaton.plant, bundle);
        jumps::shift(bundle, layout, passage.delays.iter().copied());

        let stop = act(automaton)?;
        let (plant, made) = (&mut automaton.plant, automaton.journal.jumps.replace(Vec::new()).unwrap_or_default());
        let has_jumped = stop.is_some() || !made.is_empty();
        bundle.keep_up(plant);
        made.into_iter().for_each(|jump| jumps::pass(plant, bundle, doubts, jump));
        tangents::aim_along_motion(plant, &mut bundle.motion[0]);
        let has_jumped = has_jumped || passage.has_turned(bundle);
        jumps::shift(bundle, layout, passage.delays.iter().map(|delay| -delay));
        if stop.is_none() {
            self.settle(plant);
        }
        let Self { bundle, flow, functionals, transitions, doubts, .. } = self;
        let integrands = functionals.note_instant(plant, bundle, &passage.delays, -1.0);
        let sizes = passage.integrands.iter().zip(integrands).zip(&functionals.integrands.sizes);
        let has_leapt = sizes.into_iter().any(|((before, after), size)| (after - before).abs() > 1e-7 * size);
        transitions.leave(plant, (bundle, doubts), passage, has_jumped || has_leapt);
        flow.restart();
        Ok(stop)
    }

    /// The run has taken a step of time-stepping, which has no derivative.
    pub(crate) fn note_fallback(&mut self, plant: &Plant, contact: Option<usize>) {
        let subject = contact.and_then(|contact| Cause::Gap(contact).subject(plant.description()));
        self.doubts.raise((Doubt::Jam, plant.state.time()), subject, &self.bundle.directions);
    }

    /// At the present time.
    pub(crate) fn directions(&self) -> &[Direction] {
        &self.bundle.directions
    }

    /// To replace them by others with the same constants.
    pub(crate) fn directions_mut(&mut self) -> &mut [Direction] {
        self.flow.start_afresh();
        &mut self.bundle.directions
    }

    /// How much later the last transition comes along each direction.
    pub(crate) fn delays(&self) -> &[f64] {
        self.transitions.delays()
    }

    /// The derivatives of some columns, direction by direction: at the present time, or at the event that has `stopped` the run.
    pub(crate) fn column_slopes(&mut self, plant: &mut Plant, columns: &[usize], has_stopped: bool) -> Vec<f64> {
        functionals::column_slopes(
            plant,
            &mut self.bundle,
            columns,
            if has_stopped { self.transitions.delays() } else { &[] },
        )
    }

    /// The value and the derivatives of each functional, for a run that has reached its duration or has been stopped.
    pub(crate) fn finish(
        &mut self,
        automaton: &mut Automaton,
        measures: &[Measure],
        has_stopped: bool,
    ) -> Vec<(f64, Vec<f64>)> {
        let Self { bundle, functionals, transitions, doubts, buffer, .. } = self;
        let mut delays = transitions.delays().to_vec();
        if !has_stopped {
            delays = bundle.directions.iter().map(|direction| direction.duration).collect();
            transitions.check_end(automaton, (bundle, buffer), doubts, &delays);
        }
        automaton.plant.complete();
        std::mem::take(functionals).finish((&mut automaton.plant, bundle), (&delays, measures), doubts)
    }

    /// Where no derivative may exist.
    pub(crate) fn doubts(&self) -> &[Diagnostic] {
        &self.doubts.warnings
    }
}

/// Gives the directions the derivative of the memory, by [`Kernel::FirstMemory`] or [`Kernel::Remember`].
pub(crate) fn remember(plant: &Plant, directions: &mut [Direction], kernel: Kernel) {
    let range = plant.state.layout().memory_range();
    for direction in directions.iter_mut().filter(|_| !range.is_empty()) {
        let mut slopes = vec![0.0; range.len()];
        plant.state.tangent_into(kernel, &direction.inputs, &direction.constants, &mut slopes);
        direction.inputs[range.clone()].copy_from_slice(&slopes);
    }
}

fn runaway() -> Diagnostic {
    Diagnostic::error("the derivatives overflow the range of floating-point numbers")
        .remedy("shorten the run: the derivatives of a chaotic motion grow exponentially")
}
