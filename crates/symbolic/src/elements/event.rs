//! `events`: a guard or a period, conditions, and new values.

use dalembert_model::{self as model, Direction, Variable};
use dalembert_system::{Event, Requirement, Trigger};

use crate::lowering::Lowering;

pub(super) fn lower(lowering: &mut Lowering) {
    for event in lowering.model.events.entries() {
        lowering.begin(event);
        let trigger = match &event.trigger {
            model::Trigger::When(crossing, direction) => {
                let value = lowering.value(crossing);
                let (rising, falling) = (*direction != Direction::Falling, *direction != Direction::Rising);
                Trigger::Crossing { guard: lowering.guard(value), rising, falling }
            }
            model::Trigger::Every(period) => {
                let period = lowering.constant(period, Requirement::Positive, "period");
                Trigger::Every(lowering.slot(period))
            }
        };
        let margins = event.conditions.iter().map(|condition| &condition.margin);
        let values = margins.chain(event.set.iter().map(|(_, value)| value)).map(|expr| lowering.value(expr)).collect();
        lowering.resets.push(values);
        let event = Event {
            name: event.name.clone(),
            trigger,
            strict: event.conditions.iter().map(|condition| condition.strict).collect(),
            targets: event.set.iter().map(|&(variable, _)| input_index(lowering, variable)).collect(),
            stop: event.stop,
            place: lowering.place(event.span),
        };
        lowering.description.events.push(event);
    }
}

fn input_index(lowering: &Lowering, variable: Variable) -> usize {
    let (variables, layout) = (&lowering.variables, lowering.variables.layout());
    match variable {
        Variable::Coordinate(id) => layout.position_range().start + variables.of(id).position,
        Variable::Rate(id) => layout.rate_range().start + variables.of(id).rate,
        Variable::OrientationRate(id, axis) => layout.rate_range().start + variables.of(id).rate + axis as usize,
        Variable::State(id) => layout.state_range().start + id.index(),
    }
}
