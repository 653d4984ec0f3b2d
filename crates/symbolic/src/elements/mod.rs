//! The sections of the format, a file for each, and the order in which they are lowered.

mod body;
mod bushing;
mod cable;
mod constraint;
mod contact;
mod event;
mod frame;
mod friction;
mod joint;
mod load;
mod results;
mod shape;
mod spring;
mod start;
mod view;
mod weld;

use dalembert_expr::{Expr, Graph};
use dalembert_model::{Item, Span, Uses};
use dalembert_system::{Description, Diagnostic, Outcome};

use self::contact::Contacts;
pub(crate) use self::contact::families;
use crate::dynamics::{Dynamics, potential_energy, require_room_for_mass};
use crate::primitives::{Columns, Guards, Rows, Scene};
use crate::scope::Scope;

/// All that the sections of a model come to.
pub(crate) struct Lowered {
    /// Has the start, the events, the targets and the plots so far.
    pub(crate) description: Description,
    pub(crate) dynamics: Dynamics,
    pub(crate) rows: Rows,
    pub(crate) guards: Guards,
    pub(crate) columns: Columns,
    pub(crate) scene: Scene,
    pub(crate) contacts: Contacts,
    /// The residual of each target.
    pub(crate) targets: Vec<Expr>,
    /// For each event, the values of its conditions and then those that it sets.
    pub(crate) resets: Vec<Vec<Expr>>,
}

/// When a value becomes known.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// From the state alone.
    State,
    /// Once the springs are measured.
    Springs,
    /// Once the potential energy is.
    Potential,
    /// Once the contacts have their channels.
    Contacts,
    /// Once the motion is known.
    Motion,
}

impl Stage {
    fn of(uses: Uses) -> Self {
        match () {
            () if uses.any(Uses::CHANNELS | Uses::REACTIONS | Uses::ACCELERATIONS) => Self::Motion,
            () if uses.any(Uses::GAPS | Uses::CONTACT_FORCES) => Self::Contacts,
            () if uses.any(Uses::POTENTIAL) => Self::Potential,
            () if uses.any(Uses::SPRING_MOTION) => Self::Springs,
            () => Self::State,
        }
    }
}

/// Lowers the whole model. If the graph fills up this fails, perhaps with no error of its own.
pub(crate) fn lower(scope: &mut Scope) -> Result<Lowered, Vec<Diagnostic>> {
    let model = scope.model();
    let (mut rows, mut guards, mut columns, mut scene): (Rows, Guards, Columns, Scene) = Default::default();
    items(scope, Stage::State);
    let springs = spring::measure(scope);
    items(scope, Stage::Springs);
    let mut description = start::lower(scope, &mut columns);
    joint::check(scope);
    shape::describe(scope, &mut scene);
    let mut mechanics = body::lower(scope, &mut scene);
    if !(model.constraints.is_empty() && model.contacts.is_empty()) {
        // These need the mass matrix, and on a long chain are themselves slow to derive.
        let (tree, variables) = scope.kinematics();
        let nodes = require_room_for_mass(model, tree, variables.rates, &mechanics)
            .map_err(|error| [scope.source().errors(), &[error]].concat())?;
        Graph::reserve(nodes);
    }
    let (late_loads, loads): (Vec<_>, Vec<_>) =
        model.loads.entries().iter().partition(|load| load::uses_potential(model, load));
    load::lower(scope, &loads, &mut mechanics);
    spring::lower(scope, springs, &mut mechanics, &mut columns, &mut scene);
    // The rows of constraints come first, in a block of their own.
    constraint::lower(scope, &mut rows, &mut columns, &mut scene);
    let contacts = contact::lower(scope, &mut rows, &mut guards, &mut scene);
    friction::lower(scope, &mut mechanics, &mut rows, &mut columns, &mut scene);
    cable::lower(scope, &mut mechanics, &mut rows, &mut guards, &mut columns, &mut scene);
    bushing::lower(scope, &mut mechanics, &mut columns, &mut scene);
    let is_early_slope = |uses: Uses| uses.any(Uses::POTENTIAL) && Stage::of(uses) != Stage::Motion;
    if !late_loads.is_empty() || model.definitions.entries().iter().any(|it| is_early_slope(it.uses)) {
        let (tree, variables) = scope.kinematics();
        let potential = potential_energy(&mechanics, tree, variables);
        scope.names().define_potential(potential);
        items(scope, Stage::Potential);
        load::lower(scope, &late_loads, &mut mechanics);
    }
    items(scope, Stage::Contacts);
    contacts.close_gates(scope, &mut guards);
    let resets = event::lower(scope, &mut guards, &contacts, &mut description);
    for (guard, span) in scope.turns().take_guards() {
        guards.limit(scope, guard, Outcome::Remember, span, String::new(), "");
    }

    scope.source().begin_section("the equations of motion", Span::NONE);
    let (tree, variables) = scope.kinematics();
    let dynamics = Dynamics::new(mechanics, tree, variables);
    let reactions = dynamics.reactions(tree, variables, |rate| rows.virtual_force(rate));
    scope.names().define_reactions(reactions);
    results::energy(scope, &dynamics, contacts.energy, &rows, &mut columns);
    items(scope, Stage::Motion);
    results::outputs(scope, &mut columns);
    let (written, targets) = results::targets(scope);
    (description.targets, description.plots) = (written, results::plots(scope, &mut columns, &contacts));
    description.view = view::lower(scope);
    start::refuse_derivatives_by_built_in(scope);

    Graph::reserve(0);
    let errors = scope.source().errors();
    if !errors.is_empty() || Graph::is_full() {
        return Err(errors.to_vec());
    }
    Ok(Lowered { description, dynamics, rows, guards, columns, scene, contacts, targets, resets })
}

/// Works out the parameters, definitions, frames and states' rates of one stage.
fn items(scope: &mut Scope, stage: Stage) {
    let model = scope.model();
    for &item in &model.order {
        match item {
            Item::Definition(id) if Stage::of(model.definitions[id].uses) == stage => {
                scope.source().begin(&model.definitions[id]);
                let value = scope.value(&model.definitions[id].value);
                scope.names().define(id, value);
            }
            _ if stage != Stage::State => {}
            Item::Definition(_) => {}
            Item::Parameter(id) => {
                let parameter = &model.parameters[id];
                let value = parameter.built_in.map_or_else(|| scope.value(&parameter.value), Expr::from);
                scope.constants().define_parameter(id.index(), value);
            }
            Item::Frame(id) => frame::lower(scope, id),
            Item::StateRate(id) => {
                scope.source().begin(&model.states[id]);
                if let Some(rate) = &model.states[id].rate {
                    let rate = scope.value(rate);
                    let rate = scope.real(rate);
                    scope.variables().set_state_rate(id.index(), rate);
                }
            }
        }
    }
}
