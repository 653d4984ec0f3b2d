//! A run with its derivatives.

use dalembert_system::{Diagnostic, Method};

use super::{Simulation, Stop};
use crate::plant::Plant;
use crate::sensitivity::{Direction, Functional, Sensitivity, Statistic};

/// It is advanced as any simulation is, but nothing may be set in it.
pub(crate) struct Differentiated {
    pub(crate) simulation: Simulation,
}

impl Differentiated {
    /// Follows these directions from the present on, and with them the `wanted` functionals.
    pub(crate) fn new(
        mut simulation: Simulation,
        directions: Vec<Direction>,
        wanted: &[Functional],
    ) -> Result<Self, Diagnostic> {
        simulation.check_differentiable("a derivative of a run")?;
        let mut measured =
            Vec::from_iter(wanted.iter().filter(|it| it.statistic != Statistic::Last).map(|it| it.column));
        measured.sort_unstable();
        measured.dedup();
        simulation.measure(&measured);
        let is_implicit = simulation.settings.method == Method::Implicit;
        simulation.sensitivity =
            Some(Sensitivity::new(&mut simulation.automaton, directions, wanted, is_implicit).into());
        Ok(Self { simulation })
    }

    pub(crate) fn parts(&mut self) -> (&mut Plant, &mut Sensitivity) {
        let Simulation { automaton, sensitivity, .. } = &mut self.simulation;
        (&mut automaton.plant, sensitivity.as_mut().expect("it was made with one"))
    }

    /// The value and the derivatives of each functional, once the run has ended in this way.
    pub(crate) fn finish(&mut self, stop: Stop) -> Vec<(f64, Vec<f64>)> {
        let (measures, Simulation { automaton, sensitivity, .. }) = (self.simulation.measures(), &mut self.simulation);
        sensitivity.as_mut().expect("it was made with one").finish(automaton, &measures, matches!(stop, Stop::Event(_)))
    }
}
