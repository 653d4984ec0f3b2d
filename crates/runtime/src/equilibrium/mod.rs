//! The rest pose nearest a start.
//!
//! Two walks leave the start. One creeps downhill, which copes with slack cables and with bodies that must fall onto
//! their contacts. The other is Newton's method, which also finds unstable poses. The nearer end is the answer.

mod pose;
mod search;
mod stability;
mod step;

use dalembert_system::{Diagnostic, Place};

pub use stability::Stability;
pub(crate) use stability::{stability, warn_if_unstable};

use crate::linear::scatter;
use crate::phrases::{coordinate_of_rate, number, readable, variable_names};
use crate::plant::Plant;
use crate::scaling::{Scaling, unbalanced};
use crate::state::{State, branches};
use crate::subspaces::largest;
use pose::{Obstacle, Pose, Resting};
use search::{Aim, End, Search};
use step::NEGLIGIBLE;

/// Newton's pose must be this much nearer to win: of two equally near, the stable one is meant. If it has
/// to fall onto something first, it must be nearer by the second factor, in its angles.
const NEARER: (f64, f64) = (0.98, 0.15);

/// A walk has strayed when it is this many times as far from its start as that is from zero, or as a unit.
const FAR: f64 = 1e7;

/// A start may show only a small offset, while the lengths that set the rounding of its forces are hidden in its
/// expressions. So a search that fails is tried once more with lengths of this many units supposed, or of 1.
const HIDDEN_LENGTH: f64 = 1e6;

/// An acceleration is no rounding error if it is above this share of its unit, and the second of the quickest nearby.
const STANDING: (f64, f64) = (1e-2, 1e-12);

/// Moves positions and states to the nearest rest pose, and stops all that no constraint drives. Gives warnings.
pub(crate) fn settle(plant: &mut Plant) -> Result<Vec<Diagnostic>, Diagnostic> {
    let scaling = Scaling::new(&plant.state, &plant.scales);
    let (state, warnings) = settle_in(&plant.state, &scaling).or_else(|error| {
        let hidden_length =
            scaling.units.iter().take(scaling.is_angle.len()).map(|unit| unit.recip()).fold(HIDDEN_LENGTH, f64::max);
        settle_in(&plant.state, &scaling.with_hidden_length(hidden_length)).map_err(|_| error)
    })?;
    plant.state = state;
    Ok(warnings)
}

fn settle_in(start: &State, scaling: &Scaling) -> Result<(State, Vec<Diagnostic>), Diagnostic> {
    let found = nearest(start, scaling, Resting::Acting).or_else(|error| match start.layout().states {
        0 => Err(error),
        _ => nearest(start, scaling, Resting::Effective).map_err(|_| error),
    })?;
    let (mut warnings, mut state) = (still_changing(&found.pose), found.pose.state.clone());
    let motions = state.rates().iter().zip(&state.inputs()[state.layout().acceleration_range()]).zip(&scaling.units);
    let mut motions =
        motions.map(|((rate, gain), unit)| (rate.abs() + gain.abs() / scaling.pace) / (unit * scaling.pace));
    if motions.any(|motion| motion > 1e-12) {
        let message = "a constraint drives the mechanism, so it is not at rest: the forces balance for the driven \
             motion at this instant only";
        warnings.push(Diagnostic::warning(message));
    }
    if found.distance(start)[0] > NEGLIGIBLE {
        warnings.extend(left_behind(&found.pose));
    }
    // What is only the rounding of the way there reads better as 0.
    let sizes = [scaling.values(start), scaling.values(&state), scaling.step_between(start, &state)];
    let dust =
        4.0 * f64::EPSILON * largest(sizes.iter().flat_map(|size| size.iter().take(start.layout().rates))).min(1.0);
    for seat in start.topology().seats() {
        let own = &mut state.inputs_mut()[seat.position..][..if seat.is_orientation { 4 } else { 1 }];
        own.iter_mut().filter(|it| it.abs() < dust * scaling.units[seat.rate]).for_each(|position| *position = 0.0);
    }
    branches::take(&mut state);
    Ok((state, warnings))
}

fn nearest<'a>(start: &State, scaling: &'a Scaling, resting: Resting) -> Result<Search<'a>, Diagnostic> {
    let begin = |aim| Search::new(start.clone(), scaling, aim, resting).map_err(|obstacle| blocked(start, &obstacle));
    let far = FAR * (scaling.hidden_length + largest(&scaling.values(start).as_slice()[..start.layout().rates]));

    let mut found = begin(Aim::Settle)?;
    let end = found.run(start, far);
    let settled = matches!(end, End::Balanced).then(|| found.distance(start));
    if settled.is_none_or(|[distance, _]| distance > NEGLIGIBLE) {
        let (first, mut newton) = (begin(Aim::Any)?.pose, begin(Aim::Any)?);
        let balanced = matches!(newton.run(start, settled.map_or(far, |[distance, _]| 2.0 * distance)), End::Balanced);
        // Lengths and angles do not compare: a box above the floor is not nearest to standing on a corner.
        let [distance, turn] = newton.distance(start);
        let is_nearer = |[settled, settled_turn]: [f64; 2]| match newton.has_landed(&first) {
            true => distance < settled && turn < NEARER.1 * settled_turn,
            false => distance < NEARER.0 * settled && turn <= settled_turn + NEGLIGIBLE,
        };
        if balanced && settled.is_none_or(is_nearer) {
            found = newton;
        } else if settled.is_none() {
            return Err(failure(start, &found, &end));
        }
    }
    Ok(found)
}

/// A warning if a run from a rest pose would not have the accelerations that were `balanced`. A contact may be driven;
/// and with friction, forces that balance are not the only ones that the laws allow.
pub(crate) fn warn_if_moving(Plant { state, scales, .. }: &Plant, balanced: &[f64]) -> Option<Diagnostic> {
    let scaling = Scaling::new(state, scales);
    let (found, size) = (&state.inputs()[state.layout().acceleration_range()], 1.0 + largest(&scaling.values(state)));
    let error = |rate: usize| (found[rate] - balanced[rate]).abs();
    let rate =
        (0..found.len()).max_by(|&a, &b| (error(a) / scaling.units[a]).total_cmp(&(error(b) / scaling.units[b])))?;
    let allowed = STANDING.0 * scaling.pace * scaling.pace + STANDING.1 * scaling.quickest * size;
    (error(rate) > allowed * scaling.units[rate]).then(|| {
        let (coordinate, error) = (coordinate_of_rate(state.description(), rate), number(error(rate)));
        let message = format!(
            "the forces can balance at the rest pose, but in a run `{}` accelerates by {error}",
            coordinate.name
        );
        let remedy = "a drive may be setting it in motion, or friction may hold it only when wedged";
        Diagnostic::warning(message).at(&coordinate.place).remedy(remedy)
    })
}

/// A warning for each state that could act, and that no pose was found to stop.
fn still_changing(pose: &Pose) -> Vec<Diagnostic> {
    let (rates, first) = (unbalanced(&pose.state, None), pose.state.layout().rates);
    let states = pose.state.description().states.iter().enumerate();
    let left = states.filter(|&(index, state)| state.acts && pose.load[pose.free + index] == 0.0);
    let left = left.filter(|&(index, _)| pose.resting == Resting::Effective && rates[first + index] != 0.0);
    left.map(|(index, state)| {
        let (name, rate) = (&state.name, readable(rates[first + index], 3));
        Diagnostic::warning(format!(
            "`{name}` does not come to rest: it has no effect at this pose, and its rate is {rate}"
        ))
        .at(&state.place)
        .remedy("the pose holds only while this state has no effect; look for a saturated actuator or a gain of zero")
    })
    .collect()
}

/// A warning for each state that changes only while the model moves, as the pressure in a closed cylinder does.
fn left_behind(pose: &Pose) -> Vec<Diagnostic> {
    let (layout, mut direction) = (pose.state.layout(), vec![0.0; pose.state.inputs().len()]);
    direction[layout.rate_range()].iter_mut().zip(1..).for_each(|(rate, n)| *rate = scatter(n));
    let by_rates = unbalanced(&pose.state, Some(&direction));
    let states = pose.state.description().states.iter().enumerate().filter(|&(index, state)| {
        let is_unbound = largest(pose.stiffness.row(pose.free + index).iter()) == 0.0;
        state.acts && is_unbound && by_rates[layout.rates + index] != 0.0
    });
    let warnings = states.map(|(_, state)| {
        Diagnostic::warning(format!(
            "`{}` kept its starting value, though in a run it changes on the way to rest",
            state.name
        ))
        .at(&state.place)
        .remedy("write it as a function of the positions, or find the rest pose with a damped run")
    });
    warnings.collect()
}

fn blocked(start: &State, obstacle: &Obstacle) -> Diagnostic {
    match obstacle {
        Obstacle::Invalid => {
            Diagnostic::error("no rest pose was found: at rest, the equations have no value at the start")
                .remedy("look for a division by a rate, or start from another pose")
        }
        Obstacle::Shapes(error) => Diagnostic::clone(error),
        Obstacle::Limit(index) => {
            let limit = &start.description().limits[*index];
            let message = format!("no rest pose was found: on the way to one, {}", limit.message);
            Diagnostic::error(message).at(&limit.place).remedy(&limit.remedy)
        }
    }
}

/// Says what kept the walk downhill from coming to rest.
fn failure(start: &State, search: &Search, end: &End) -> Diagnostic {
    let (description, pose) = (start.description(), &search.pose);
    let stuck = !matches!(end, End::Strayed);
    if let Some(limit) = search.limit.filter(|_| stuck) {
        return blocked(start, &Obstacle::Limit(limit));
    }
    if let Some(switch) = search.chattering.filter(|_| matches!(end, End::Stuck)) {
        let switch = &description.switches[switch];
        let message =
            format!("no rest pose was found: the force jumps past its balance where `{}` switches", switch.name);
        return Diagnostic::error(message)
            .at(&switch.place)
            .remedy("write a stop as a contact, and dry friction with `law: stick`; or smooth the jump with `tanh`");
    }
    let (scaling, count) = (pose.scaling, start.layout().rates);
    let (travel, imbalance) =
        (scaling.step_between(start, &pose.state), &pose.basis * pose.imbalance(&search.multipliers));
    let weight = |&index: &usize| imbalance[index].abs() * (travel[index].abs() + NEGLIGIBLE);
    let Some(culprit) = (0..travel.len()).max_by(|a, b| weight(a).total_cmp(&weight(b))) else {
        return blocked(start, &Obstacle::Invalid);
    };
    let (name, force) =
        (&variable_names(description)[culprit], readable(imbalance[culprit] / scaling.weights[culprit], 3));
    let moved = readable(travel[culprit] * scaling.units[culprit], 3);
    let (place, what): (&Place, _) = match culprit.checked_sub(count) {
        None => (&coordinate_of_rate(description, culprit).place, "the force on it"),
        Some(state) => (&description.states[state].place, "its rate"),
    };
    let cause = if matches!(end, End::Stuck) { "cannot move on" } else { "does not come to rest" };
    Diagnostic::error(format!("no rest pose was found: `{name}` {cause}; after moving by {moved}, {what} is {force}"))
        .at(place)
        .remedy("give it something that holds it (a spring, a contact, a constraint), or start nearer to a rest pose")
}
