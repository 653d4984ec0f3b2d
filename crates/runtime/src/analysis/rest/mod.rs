//! The rest pose nearest a start.
//!
//! Two walks leave the start. One creeps downhill, which copes with slack cables and with bodies that must fall onto
//! their contacts. The other is Newton's method, which also finds unstable poses. The nearer end is the answer.

mod pose;
mod search;
mod step;

use dalembert_system::{Diagnostic, Place, State, System};
use nalgebra::{DMatrix, DVector};

use super::point::Point;
use super::subspaces::{Subspaces, largest};
use crate::linear::scatter;
use crate::phrases::readable;
use pose::{Obstacle, Pose, Resting};
use search::{Aim, End, Search};

/// Newton's pose must be this much nearer to win: of two equally near, the stable one is meant. If it has
/// to fall onto something first, it must be nearer by the second factor, in its angles.
const NEARER: (f64, f64) = (0.98, 0.15);
/// How far a direction with no stiffness is tried, and how many such directions.
const NUDGE: (f64, usize) = (1e-3, 12);

/// Moves positions and states to the nearest rest pose, and stops all that no constraint drives. Gives warnings.
pub(crate) fn rest(system: &System, constants: &[f64], inputs: &mut [f64]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let start = Point { system, constants, inputs: inputs.to_vec() };
    let found = nearest(&start, Resting::Acting).or_else(|error| match start.layout().states {
        0 => Err(error),
        _ => nearest(&start, Resting::Effective).map_err(|_| error),
    })?;
    let mut warnings = still_changing(&found.pose);
    let point = &found.pose.point;
    if largest(point.rates()) + largest(point.accelerations()) > 1e-12 {
        let message = "a constraint drives the mechanism, so its forces balance with that motion, at this instant";
        warnings.push(Diagnostic::warning(message));
    }
    if found.distance(&start)[0] > 1e-9 {
        warnings.extend(left_behind(&found.pose));
    }
    let positions = start.layout().position_range();
    let dust = 2.0
        * f64::EPSILON
        * largest(&inputs[positions.clone()]).max(largest(&point.inputs[positions.clone()])).min(1.0);
    inputs.copy_from_slice(&point.inputs);
    inputs[positions].iter_mut().filter(|position| position.abs() < dust).for_each(|position| *position = 0.0);
    Ok(warnings)
}

fn nearest<'a>(start: &Point<'a>, resting: Resting) -> Result<Search<'a>, Diagnostic> {
    let begin = |aim| Search::new(start.clone(), aim, resting).map_err(|obstacle| blocked(start, &obstacle));
    let far = 1e6 * (1.0 + largest(&start.inputs[start.layout().position_range()]));

    let mut found = begin(Aim::Settle)?;
    let end = found.run(start, far);
    let settled = matches!(end, End::Balanced).then(|| found.distance(start));
    if settled.is_none_or(|[distance, _]| distance > 1e-9) {
        let (first, mut newton) = (begin(Aim::Any)?.pose, begin(Aim::Any)?);
        let balanced = matches!(newton.run(start, settled.map_or(far, |[distance, _]| 2.0 * distance)), End::Balanced);
        // Metres and radians do not compare: a box above the floor is not nearest to standing on a corner.
        let [distance, turn] = newton.distance(start);
        let is_nearer = |[settled, settled_turn]: [f64; 2]| match newton.has_landed(&first) {
            true => distance < settled && turn < NEARER.1 * settled_turn,
            false => distance < NEARER.0 * settled && turn <= settled_turn + 1e-9,
        };
        if balanced && settled.is_none_or(is_nearer) {
            found = newton;
        } else if settled.is_none() {
            return Err(failure(start, &found, &end));
        }
    }
    Ok(found)
}

/// A warning for each state that could act, and that no pose was found to stop.
fn still_changing(pose: &Pose) -> Vec<Diagnostic> {
    let (rates, first) = (pose.terms.whole(), pose.point.layout().rates);
    let states = pose.point.description().states.iter().enumerate();
    let left = states.filter(|&(index, state)| state.acts && pose.load[pose.free + index] == 0.0);
    let warn = |(index, state): (usize, &State)| {
        let (name, rate) = (&state.name, readable(rates[first + index], 3));
        Diagnostic::warning(format!(
            "`{name}` does not come to rest: it has no effect at this pose, and its rate is {rate}"
        ))
        .at(&state.place)
        .remedy("the pose holds only while that lasts; an actuator may be saturated, or a gain zero")
    };
    left.filter(|&(index, _)| pose.resting == Resting::Effective && rates[first + index] != 0.0).map(warn).collect()
}

/// A warning for each state that changes only while the model moves, as the pressure in a closed cylinder does.
fn left_behind(pose: &Pose) -> Vec<Diagnostic> {
    let (point, mut direction) = (&pose.point, pose.point.no_direction());
    direction.inputs[point.layout().rate_range()].iter_mut().zip(1..).for_each(|(rate, n)| *rate = scatter(n));
    let by_rates = point.terms(Some(&direction)).whole();
    let states = point.description().states.iter().enumerate().filter(|&(index, state)| {
        let is_unbound = largest(pose.stiffness.row(pose.free + index).iter()) == 0.0;
        state.acts && is_unbound && by_rates[point.layout().rates + index] != 0.0
    });
    let warn = |state: &State| {
        Diagnostic::warning(format!(
            "`{}` kept its starting value, though in a run it changes on the way to rest",
            state.name
        ))
        .at(&state.place)
        .remedy("write it as a function of the positions, or find the rest pose with a damped run")
    };
    states.map(|(_, state)| warn(state)).collect()
}

/// At a rest pose: a coordinate that runs away when nudged, though the linear model cannot show it. It may have no
/// stiffness, as in V = −x⁴, lean on a contact that carries no load, or be `cornered`: held from one side only.
pub(super) fn slips_away(point: &Point, cornered: bool) -> Option<String> {
    let mut rest = Search::new(point.clone(), Aim::Settle, Resting::Effective).ok()?;
    rest.run(point, NUDGE.0);
    let pose = Pose::new(rest.pose.point.clone(), &rest.multipliers, Resting::Effective).ok()?;
    let runs_away = |nudge: &DVector<f64>| {
        let search = Search::new(pose.moved(nudge), Aim::Settle, Resting::Effective);
        search.is_ok_and(|mut search| matches!(search.run(point, 20.0 * NUDGE.0), End::Strayed))
    };
    let mut ways = doubtful_directions(&pose, &rest.multipliers, cornered);
    // The way down may lie between the axes, as that of V = x⁴ − 3x²y² + y⁴ does.
    let mixed = ways.iter().zip(1..).map(|(way, index)| way * scatter(index)).reduce(|sum, part| sum + part);
    let mixed = mixed.filter(|_| ways.len() > 1).and_then(|mixed| mixed.try_normalize(0.0));
    ways.truncate(NUDGE.1);
    let mut nudges = ways.into_iter().chain(mixed).flat_map(|way| [&way * NUDGE.0, way * -NUDGE.0]);
    nudges.find(runs_away).map(|nudge| point.names().swap_remove(nudge.iamax()))
}

fn doubtful_directions(pose: &Pose, multipliers: &[f64], cornered: bool) -> Vec<DVector<f64>> {
    let scale = largest(&pose.stiffness).max(1e-3 * largest(&pose.forces));
    let null_space =
        |rows: &[DVector<f64>]| Subspaces::new(&DMatrix::from_fn(rows.len(), pose.free, |i, j| rows[i][j]), 1e-7).null;
    let acting = (0..pose.rows.len()).filter(|&row| multipliers[row].abs() > 1e-12 * largest(&pose.forces));
    let mut holds: Vec<_> = acting.map(|row| pose.reduced(row)).collect();
    let (allowed, mut ways) = (null_space(&holds), Vec::new());

    let description = pose.point.description();
    let leans = |row: usize| pose.rows[row].value < 1e-9 && multipliers[row] <= 1e-12 * largest(&pose.forces);
    // A controller may hold up what has a negative stiffness, so a model with states is not judged by that.
    if description.states.is_empty() && !allowed.is_empty() && description.contacts.iter().any(|each| leans(each.row)) {
        let stiffness = allowed.transpose() * &pose.stiffness * &allowed;
        let eigen = (stiffness.transpose() + stiffness).symmetric_eigen();
        let falling = (0..allowed.ncols()).filter(|&index| eigen.eigenvalues[index] < -1e-7 * scale);
        ways.extend(falling.map(|index| &allowed * eigen.eigenvectors.column(index)));
    }
    if !(cornered && description.states.is_empty()) {
        holds.extend(pose.stiffness.row_iter().map(|row| row.transpose() / scale));
    }
    ways.extend(null_space(&holds).column_iter().map(|way| way.into_owned()));
    ways.into_iter().map(|way| pose.basis.columns(0, pose.free) * way).collect()
}

fn blocked(start: &Point, obstacle: &Obstacle) -> Diagnostic {
    match obstacle {
        Obstacle::Invalid => {
            Diagnostic::error("no rest pose was found: at rest, the equations have no value at the start")
                .remedy("look for a division by a rate, or start from another pose")
        }
        Obstacle::Limit(index) => {
            let limit = &start.description().limits[*index];
            let message = format!("no rest pose was found: on the way to one, {}", limit.message);
            Diagnostic::error(message).at(&limit.place).remedy(&limit.remedy)
        }
    }
}

/// Says what kept the walk downhill from coming to rest.
fn failure(start: &Point, search: &Search, end: &End) -> Diagnostic {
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
    let states = start.layout().state_range();
    let mut travel = pose.point.displacement_from(start).as_slice().to_vec();
    travel.extend(states.map(|slot| pose.point.inputs[slot] - start.inputs[slot]));
    let imbalance = &pose.basis * pose.imbalance(&search.multipliers);
    let weight = |&index: &usize| imbalance[index].abs() * (travel[index].abs() + 1e-9);
    let Some(culprit) = (0..travel.len()).max_by(|a, b| weight(a).total_cmp(&weight(b))) else {
        return blocked(start, &Obstacle::Invalid);
    };
    let (name, force, moved) = (&start.names()[culprit], readable(imbalance[culprit], 3), readable(travel[culprit], 3));
    let (place, what): (&Place, _) = match start.owners().get(culprit) {
        Some(&owner) => (&description.coordinates[owner].place, "the force on it"),
        None => (&description.states[culprit - start.layout().rates].place, "its rate"),
    };
    let cause = if matches!(end, End::Stuck) { "cannot move on" } else { "does not come to rest" };
    Diagnostic::error(format!("no rest pose was found: `{name}` {cause}; after moving by {moved}, {what} is {force}"))
        .at(place)
        .remedy("give it something that holds it (a spring, a contact, a constraint), or start nearer to a rest pose")
}
