//! A fresh simulation near one that stands somewhere, for the searches that try state after state.

use dalembert_system::Diagnostic;

use super::Simulation;
use crate::plant::Plant;
use crate::start::{self, Settings, Setup};
use crate::state::branches;

/// At the time `t`, with the parameters and the duration of `setup`, and with what `change` does to the state.
/// It is then put back on the rows of its mode. The shapes may be of other sizes, but not by much.
pub(crate) fn placed(
    from: &Simulation,
    (t, setup): (f64, &Setup),
    change: impl FnOnce(&mut Plant) -> Result<(), Diagnostic>,
) -> Result<Simulation, Diagnostic> {
    let first = |mut errors: Vec<Diagnostic>| errors.swap_remove(0);
    let (mut plant, mut parameters, system) = (from.automaton.plant.clone(), from.parameters.clone(), from.system());
    let is_given = |entry: &&(usize, f64)| !system.description.parameters[entry.0].guessed;
    setup.parameters.iter().filter(is_given).for_each(|&(index, value)| parameters.set(index, value));
    let (constants, state) = (parameters.constants(system), &mut plant.state);
    start::check(system, &constants).map_err(first)?;
    let settings = Settings::new(&system.description, &constants, setup, 0.0).map_err(first)?;

    let before = state.guards().to_vec();
    if state.shapes_depend_on(|slot| constants[slot] != state.constants()[slot]) {
        state.swap_shapes(&mut state.shapes_with(&constants));
        state.check_shapes().map_err(first)?;
        if !state.world().zip(from.state().world()).is_some_and(|(new, old)| new.has_the_pieces_of(old)) {
            return Err(Diagnostic::error("a shape that collides gains or loses an edge")
                .remedy("vary the parameter over a smaller range"));
        }
        state.constants_mut().copy_from_slice(&constants);
    }
    state.set_constants(constants);
    crate::state::points::date(state, t);
    state.set_time(t);
    state.book_work(-state.work());
    change(&mut plant)?;
    plant.remember();
    let (sliding, mut field) = plant.sliding_in_field();
    sliding.project(&mut field);
    if !plant.sliding.is_active() {
        branches::follow_jumps(&mut plant.state, &before, |guard| plant.scales.guards().rounding(guard));
    }
    plant.project()?;

    let stuck = Vec::from_iter(plant.mode().stuck());
    let mut simulation = Simulation::around(plant, parameters, settings);
    let automaton = &mut simulation.automaton;
    automaton.clocks.arm(&mut automaton.plant);
    automaton.enter(&stuck, false).map_err(first)?;
    simulation.arm_on_forces();
    simulation.audit.begin(&simulation.automaton.plant);
    Ok(simulation)
}
