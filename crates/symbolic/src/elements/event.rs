//! `events`: a guard, a period or an entry of the log; conditions; and new values.

use dalembert_expr::{Expr, Kind};
use dalembert_model::{self as model, Direction, Variable};
use dalembert_system::{Description, Event, PairQuantity, Requirement, Trigger};

use super::contact::Contacts;
use crate::primitives::Guards;
use crate::scope::Scope;
use crate::variables::{Variables, pair_channels_of};

/// Describes the events, and gives for each the values of its conditions and then those that it sets.
pub(super) fn lower(
    scope: &mut Scope,
    guards: &mut Guards,
    contacts: &Contacts,
    description: &mut Description,
) -> Vec<Vec<Expr>> {
    let (mut resets, mut read_forces) = (Vec::new(), false);
    // No switch may wait on a force, so nothing is frozen in what reads one.
    let mut value_of = |scope: &mut Scope, expr: &model::Expr| {
        let value = scope.value(expr);
        let reads_force = reads_force(scope, value, contacts);
        read_forces |= reads_force;
        if reads_force { scope.frozen().thaw(value) } else { value }
    };
    for event in scope.model().events.entries() {
        scope.source().begin(event);
        let (trigger, after) = match &event.trigger {
            model::Trigger::When(crossing, direction) => {
                let value = value_of(scope, crossing);
                let (rising, falling) = (*direction != Direction::Falling, *direction != Direction::Rising);
                (Trigger::Crossing { guard: guards.add(value), rising, falling }, None)
            }
            model::Trigger::Every(period) => {
                let period = scope.constant(period, Requirement::Positive, "period");
                (Trigger::Every(scope.slot(period)), None)
            }
            model::Trigger::After { names, kind } => (Trigger::After, Some(contacts.after(names, kind))),
        };
        let margins = event.conditions.iter().map(|condition| &condition.margin);
        resets
            .push(margins.chain(event.set.iter().map(|(_, value)| value)).map(|expr| value_of(scope, expr)).collect());
        description.events.push(Event {
            name: event.name.clone(),
            trigger,
            strict: event.conditions.iter().map(|condition| condition.strict).collect(),
            targets: event.set.iter().map(|&(variable, _)| input_index(scope.variables(), variable)).collect(),
            stop: event.stop,
            after,
            place: scope.model().place(event.span),
        });
    }
    description.events_read_forces = read_forces;
    resets
}

fn reads_force(scope: &mut Scope, value: Expr, contacts: &Contacts) -> bool {
    if scope.model().contacts.is_empty() {
        return false;
    }
    let (value, channels) = (scope.frozen().thaw(value), &contacts.collisions.channels);
    value.depends_on(Kind::Multiplier)
        || pair_channels_of(&[value]).any(|index| channels[index].quantity != PairQuantity::Gap)
}

fn input_index(variables: &Variables, variable: Variable) -> usize {
    let layout = variables.layout();
    match variable {
        Variable::Coordinate(id) => layout.position_range().start + variables.of(id).position,
        Variable::Rate(id) => layout.rate_range().start + variables.of(id).rate,
        Variable::OrientationRate(id, axis) => layout.rate_range().start + variables.of(id).rate + axis as usize,
        Variable::State(id) => layout.state_range().start + id.index(),
    }
}
