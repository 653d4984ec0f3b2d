//! Finds the events that fixed steps would miss.

use dalembert_collision::{Dual, Pose};
use dalembert_system::{Collisions, Diagnostic, Event, Gap, Kernel, POSE, Trigger};

use super::USE_EXACT;
use crate::linear::scatter;
use crate::state::State;

/// A warning for each event that waits for the gap of a rigid contact to reach zero, since a body rebounds before that.
/// A `when` is such a gap if the two have one value and one slope.
pub(crate) fn events_on_gaps(state: &State) -> Vec<Diagnostic> {
    let description = state.description();
    let watches = |event: &Event| if let Trigger::Crossing { guard, .. } = event.trigger { Some(guard) } else { None };
    if description.events.iter().filter_map(watches).next().is_none() {
        return Vec::new();
    }
    let direction = state.direction_of(&Vec::from_iter((1..=state.layout().rates).map(scatter)));
    let jet = |kernel| (state.evaluate(kernel), state.tangent(kernel, &direction));
    let (guards, poses) = (jet(Kernel::Guards), jet(Kernel::Poses));
    let derived = description.contacts.iter().filter(|it| it.law.compliance.is_none()).filter_map(|it| match it.gap {
        Gap::Guard(guard) => Some([guards.0[guard], guards.1[guard]]),
        _ => None,
    });
    let Collisions { channels, sets, .. } = &description.collisions;
    let pairs = channels.iter().map(|it| it.pair).filter(|pair| sets[pair.set].law.compliance.is_none());
    let of_pairs = pairs.filter_map(|pair| {
        let pose = |member: usize| {
            let first = POSE * sets[pair.set].members[member].collider;
            Pose::from_fn(|at| Dual { value: poses.0[first + at], slope: poses.1[first + at] })
        };
        state.world().map(|world| world.distance(pair, pair.members.map(pose))).map(|gap| [gap.value, gap.slope])
    });
    let gaps = Vec::from_iter(derived.chain(of_pairs));
    let is_same = |a: f64, b: f64| (a.abs() - b.abs()).abs() <= 1e-12 * a.abs();
    let is_gap =
        |guard: usize| gaps.iter().any(|it| is_same(it[0], guards.0[guard]) && is_same(it[1], guards.1[guard]));
    let warning = |event: &Event| {
        let message = format!(
            "`{}` fires when a gap reaches zero, but with fixed steps a body rebounds before it does",
            event.name
        );
        Diagnostic::warning(message)
            .at(&event.place)
            .remedy(format!("use the contact's force in its `when`; or {USE_EXACT}"))
    };
    description.events.iter().filter(|event| watches(event).is_some_and(is_gap)).map(warning).collect()
}
