//! The sections of the format, a file for each, and the order in which they are lowered.

mod body;
mod bushing;
mod cable;
mod constraint;
mod contact;
mod event;
mod frame;
mod friction;
mod load;
mod results;
mod spring;
mod start;

use dalembert_model::{Item, Span, Uses};

pub(crate) use self::body::Body;
pub(crate) use self::contact::contact_channel;
pub(crate) use self::frame::Reaction;
use crate::dynamics::{self, Dynamics};
use crate::lowering::Lowering;

/// When a value becomes known.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// From the state alone.
    State,
    /// Once the springs are measured.
    Springs,
    /// Once the motion is.
    Motion,
}

/// Lowers the whole model, unless it is plain beforehand that it is too large.
pub(crate) fn lower(lowering: &mut Lowering) -> Option<Dynamics> {
    start::tables(lowering);
    items(lowering, Stage::State);
    let springs = spring::measure(lowering);
    items(lowering, Stage::Springs);
    start::lower(lowering);
    frame::describe(lowering);
    body::lower(lowering);
    if !(lowering.model.constraints.is_empty() && lowering.model.contacts.is_empty()) {
        // These need the mass matrix, and on a long chain are themselves slow to derive.
        dynamics::require_room_for_mass(lowering)?;
    }
    load::lower(lowering);
    spring::lower(lowering, springs);
    // The rows of constraints come first, in a block of their own.
    constraint::lower(lowering);
    contact::lower(lowering);
    friction::lower(lowering);
    cable::lower(lowering);
    bushing::lower(lowering);
    event::lower(lowering);

    lowering.begin_section("the equations of motion", Span::NONE);
    let dynamics = Dynamics::new(lowering);
    lowering.reaction_loads = dynamics.reactions(lowering);
    results::energy(lowering, &dynamics);
    items(lowering, Stage::Motion);
    results::lower(lowering);
    Some(dynamics)
}

/// Works out the parameters, definitions, frames and states' rates of one stage.
fn items(lowering: &mut Lowering, stage: Stage) {
    let model = lowering.model;
    let stage_of = |uses: Uses| match () {
        () if uses.any(Uses::CHANNELS | Uses::REACTIONS | Uses::ACCELERATIONS) => Stage::Motion,
        () if uses.any(Uses::SPRING_MOTION) => Stage::Springs,
        () => Stage::State,
    };
    for &item in &model.order {
        match item {
            Item::Definition(id) if stage_of(model.definitions[id].uses) == stage => {
                lowering.begin(&model.definitions[id]);
                lowering.definitions[id.index()] = lowering.value(&model.definitions[id].value);
            }
            _ if stage != Stage::State => {}
            Item::Definition(_) => {}
            Item::Parameter(id) => lowering.parameters[id.index()] = lowering.value(&model.parameters[id].value),
            Item::Frame(id) => frame::lower(lowering, id),
            Item::StateRate(id) => {
                lowering.begin(&model.states[id]);
                if let Some(rate) = &model.states[id].rate {
                    let rate = lowering.value(rate);
                    let rate = lowering.variables.real(rate);
                    lowering.variables.set_state_rate(id.index(), rate);
                }
            }
        }
    }
}
