//! `events`: a guard or a period, conditions, and new values.

use dalembert_expr::Expr;
use dalembert_model::{self as model, Direction, Variable};
use dalembert_system::{Event, Requirement, Trigger};

use crate::primitives::Guards;
use crate::scope::Scope;
use crate::variables::Variables;

/// Gives the events, and for each the values of its conditions and then those that it sets.
pub(super) fn lower(scope: &mut Scope, guards: &mut Guards) -> (Vec<Event>, Vec<Vec<Expr>>) {
    let (mut events, mut resets) = (Vec::new(), Vec::new());
    for event in scope.model().events.entries() {
        scope.source().begin(event);
        let trigger = match &event.trigger {
            model::Trigger::When(crossing, direction) => {
                let value = scope.value(crossing);
                let (rising, falling) = (*direction != Direction::Falling, *direction != Direction::Rising);
                Trigger::Crossing { guard: guards.add(value), rising, falling }
            }
            model::Trigger::Every(period) => {
                let period = scope.constant(period, Requirement::Positive, "period");
                Trigger::Every(scope.slot(period))
            }
        };
        let margins = event.conditions.iter().map(|condition| &condition.margin);
        let values = margins.chain(event.set.iter().map(|(_, value)| value)).map(|expr| scope.value(expr)).collect();
        resets.push(values);
        let event = Event {
            after: None,
            name: event.name.clone(),
            trigger,
            strict: event.conditions.iter().map(|condition| condition.strict).collect(),
            targets: event.set.iter().map(|&(variable, _)| input_index(scope.variables(), variable)).collect(),
            stop: event.stop,
            place: scope.model().place(event.span),
        };
        events.push(event);
    }
    (events, resets)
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
