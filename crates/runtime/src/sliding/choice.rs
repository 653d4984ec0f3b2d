//! Chooses the surfaces that hold the motion from one instant on.
//!
//! The candidates are the surfaces that the state lies on. Rounds of tests drop those that cannot hold it, until all
//! that are left do. Only a surface that held the motion before is moved to another side here. Any other keeps its
//! side, since crossing it is an event of its own, at which the rates may jump.

use dalembert_system::Kernel;

use super::complementarity::{self, Status};
use super::control::{CONVERGED, Control, DIFFERENCE_STEP, ITERATIONS};
use super::crossings::{Crossings, ROUGHLY};
use super::gradients::Gradients;
use super::jumps::{self, Effect};
use super::margins::MARGIN_NOISE;

use super::surface::{Member, Order, Surface};
use super::{Arrest, Branch, Field, Point, Resolution, corners};
use crate::linear::largest;

/// A guard that sinks from zero is located only once it is clear of its noise, and so up to this many times further.
const LATE: f64 = 100.0;

/// Residuals that miss a linear prediction by more than this share of the switches' effect are not linear.
const LINEAR: f64 = 1e-6;

/// A weight counts as at least this in the height of a crossing, so that a guard at rest has none.
const LEAST_WEIGHT: f64 = 1e-6;

/// The instant at which to choose.
pub(super) struct Occasion<'a> {
    /// What held the motion until now.
    pub(super) before: &'a Control,
    /// Those of its surfaces whose weights have reached an end.
    pub(super) ended: &'a [usize],
    pub(super) crossed: &'a [Branch],
    pub(super) is_placed: bool,
    pub(super) resolution: Resolution<'a>,
}

#[derive(Clone)]
struct Candidate {
    surface: Surface,
    status: Status,
    weight: f64,
    /// The order at which it held the motion before, if it did.
    was_held: Option<Order>,
    has_crossed: bool,
    /// Whether its side is only that of a saved state or a table's convention.
    is_side_a_guess: bool,
    /// The height of the crossings that it may end, and the height that the tolerance covers.
    heights: [f64; 2],
    /// How far past its level the guard was located. Crossings as slight as that cannot be followed.
    overshoot: f64,
}

impl Candidate {
    /// The height of a crossing at this speed, given how much the switches can change the guard's second derivative.
    /// It is zero if the crossing is lost in the guard's noise.
    fn height(&self, speed: f64, hold: f64, weight: f64) -> f64 {
        let least = speed * speed / (2.0 * hold);
        if least <= ROUGHLY * self.overshoot { 0.0 } else { least / weight.max(LEAST_WEIGHT) }
    }
}

/// Leaves the frozen inputs on the near sides and the state on the surfaces, and sets the blend.
pub(super) fn choose(field: &mut Field, occasion: &Occasion, crossings: &mut Crossings) -> Option<(Control, Arrest)> {
    follow_departures(field, occasion);
    let candidates = candidates(field.point(), occasion, crossings);
    if candidates.is_empty() {
        return None;
    }
    let mut choice = Choice { inputs: field.point().inputs.to_vec(), candidates, resolution: occasion.resolution };
    while !choice.candidates.is_empty() {
        if let Some((control, arrest)) = choice.round(field) {
            control.surfaces.iter().flat_map(|it| &it.members).for_each(|member| crossings.forget(member.branch));
            return Some((control, arrest));
        }
    }
    field.inputs_mut().copy_from_slice(&choice.inputs);
    None
}

/// Gives each held branch whose guard has left its level the side that it is now on.
fn follow_departures(field: &mut Field, &Occasion { before, resolution, .. }: &Occasion) {
    let mut guards = None;
    for &member in before.surfaces.iter().flat_map(|surface| &surface.members) {
        let point = field.point();
        let now = guards.get_or_insert_with(|| Gradients::at(point, resolution));
        let (member, noise) = (Member::new(member.branch, point, now), now.noise(member.guard));
        let (start, end) = member.branch.range(point.description(), point.inputs[member.branch.input(point.layout())]);
        if !(start - noise..=end + noise).contains(&now.values[member.guard]) {
            let side = member.distance(&now.values).signum();
            let inputs = Surface::new(vec![member], side).inputs_on(side, point, resolution);
            field.inputs_mut().copy_from_slice(&inputs);
            guards = None;
        }
    }
}

/// The surfaces that the state lies on.
fn candidates(point: Point, occasion: &Occasion, crossings: &Crossings) -> Vec<Candidate> {
    let &Occasion { before, ended, crossed, is_placed, resolution } = occasion;
    let guards = Gradients::at(point, resolution);
    let earlier = |branch: Branch| before.surfaces.iter().position(|surface| surface.has(branch));
    let is_on_surface = |member: &Member| {
        let allowed = guards.noise(member.guard) * if crossed.contains(&member.branch) { LATE } else { 1.0 };
        guards.size(member.guard) > 0.0 && member.distance(&guards.values).abs() <= allowed
    };
    let members = Branch::all(point.layout()).map(|branch| Member::new(branch, point, &guards));
    let mut members: Vec<Member> = members.filter(is_on_surface).collect();

    // The first member of a surface gives it its near side, and those held before keep their order.
    let place_before = |member: &Member| earlier(member.branch).unwrap_or(usize::MAX);
    members.sort_by_key(|it| (place_before(it), !crossed.contains(&it.branch), it.side(point) == 0.0));
    let candidate = |surface: Surface| {
        let lead = surface.lead();
        let index = surface.members.iter().find_map(|member| earlier(member.branch));
        let weight = index.map_or(0.5, |index| before.weights()[index].clamp(0.0, 1.0));
        // Surfaces that are alike end together.
        let is_spent = weight.min(1.0 - weight) < MARGIN_NOISE;
        let status = match index {
            Some(index) if !(ended.contains(&index) || (!ended.is_empty() && is_spent)) => Status::Held,
            _ if weight > 0.5 => Status::Far,
            _ => Status::Near,
        };
        let least = surface.members.iter().map(|member| crossings.least_height(member.branch, resolution.tolerance));
        let has_crossed = crossed.iter().any(|&branch| surface.has(branch));
        Candidate {
            status,
            weight,
            was_held: index.map(|index| before.surfaces[index].order),
            has_crossed,
            overshoot: if has_crossed { lead.distance(&guards.values).abs() } else { 0.0 },
            is_side_a_guess: is_placed && lead.side(point) != 0.0,
            heights: [least.fold(0.0, f64::max), resolution.tolerance].map(|share| share * guards.size(lead.guard)),
            surface,
        }
    };
    Surface::gather(members, point, &guards, resolution).into_iter().map(candidate).collect()
}

struct Choice<'a> {
    /// The inputs if no candidate holds the motion.
    inputs: Vec<f64>,
    candidates: Vec<Candidate>,
    resolution: Resolution<'a>,
}

impl Choice<'_> {
    /// Succeeds if all the candidates hold the motion together, and otherwise drops at least one.
    fn round(&mut self, field: &mut Field) -> Option<(Control, Arrest)> {
        let Some(mut control) = self.control(field) else {
            self.candidates.clear();
            return None;
        };
        self.find_orders(&mut control, field)?;
        self.find_weights(&mut control, field)?;
        let early = self.check_heights(&control)?;

        let holds: Vec<f64> = (0..self.candidates.len()).map(|index| control.hold(index)).collect();
        let invariant = |point: Point| point.evaluate(Kernel::Energy)[2] - point.inputs[point.layout().work()];
        let before = invariant(field.point());
        control.project(field, self.resolution, f64::INFINITY);
        // What held the motion a little off the surface may not on it.
        self.find_weights(&mut control, field)?;
        let (point, resolution) = (field.point(), self.resolution);
        let mut energy_change = 0.0;
        if self.candidates.iter().any(|it| it.surface.order == Order::Second && it.was_held != Some(Order::Second)) {
            energy_change = invariant(point) - before;
        }
        let (work, is_structural) = (point.layout().work(), field.blend_mut().is_structural());
        self.drop_if(|index, candidate| {
            control.hold(index) < holds[index] / 2.0
                || (is_structural && jumps::takes_impulses(&candidate.surface, field.point(), resolution))
        })?;
        field.inputs_mut()[work] += energy_change;
        control.solve(field);
        Some((control, Arrest { energy_change, early }))
    }

    /// `None` if it drops any.
    fn drop_if(&mut self, mut is_unfit: impl FnMut(usize, &Candidate) -> bool) -> Option<()> {
        let (count, mut indices) = (self.candidates.len(), 0..);
        self.candidates.retain(|candidate| !indices.next().is_some_and(|index| is_unfit(index, candidate)));
        (self.candidates.len() == count).then_some(())
    }

    /// Whether a guard at this speed would stay within the tolerance for the whole run.
    fn is_still(&self, index: usize, speed: f64) -> bool {
        speed.abs() * self.resolution.duration <= self.candidates[index].heights[1]
    }

    /// Lets a candidate that held the motion before leave to this side.
    fn leave(&mut self, index: usize, side: f64, point: Point) {
        let Candidate { surface, was_held, .. } = &self.candidates[index];
        if was_held.is_some() && side == -surface.near {
            self.inputs = surface.inputs_on(side, point.with(&self.inputs), self.resolution);
        }
    }

    /// Puts the inputs on the near side of each candidate, and sets the blend for them all.
    fn control(&self, field: &mut Field) -> Option<Control> {
        let (point, resolution) = (field.point(), self.resolution);
        let surfaces: Vec<Surface> = self.candidates.iter().map(|candidate| candidate.surface.clone()).collect();
        let is_astray = |surface: &&Surface| {
            surface.members.len() > 1 || surface.lead().side(point.with(&self.inputs)) != surface.near
        };
        let inputs = surfaces.iter().filter(is_astray).fold(self.inputs.clone(), |inputs, surface| {
            surface.inputs_on(surface.near, point.with(&inputs), resolution)
        });
        let blend = corners::blend(&surfaces, point.with(&inputs), resolution)?;
        let weights = self.candidates.iter().map(|candidate| candidate.weight).collect();
        let control = Control::new(surfaces, weights, point, resolution.duration);
        field.inputs_mut().copy_from_slice(&inputs);
        *field.blend_mut() = blend;
        Some(control)
    }

    /// Gives each candidate the order at which the switches act on its guard, and drops those with none.
    fn find_orders(&mut self, control: &mut Control, field: &mut Field) -> Option<()> {
        let mut effects_at = |order: Order, control: &mut Control| {
            control.surfaces.iter_mut().for_each(|surface| surface.order = order);
            jumps::effects(control, field, self.resolution)
        };
        let first = effects_at(Order::First, control);
        let mut orders: Vec<_> = first.iter().map(|&effect| (effect == Effect::Jump).then_some(Order::First)).collect();
        if orders.contains(&None) {
            let second = effects_at(Order::Second, control);
            for (index, candidate) in self.candidates.iter().enumerate() {
                let is_slow =
                    candidate.height(control.motion.speeds[index], control.hold(index), 1.0) <= candidate.heights[0];
                let is_at_hand = candidate.has_crossed || candidate.was_held.is_some();
                // A hold that fades with the whole motion, as that of a switched gain does, is still a hold.
                orders[index] = match (orders[index], first[index], second[index]) {
                    (Some(order), ..) => Some(order),
                    (_, Effect::Cusp, _) => None,
                    (_, _, Effect::Jump) if is_slow => Some(Order::Second),
                    (_, Effect::Vanishing, _) if is_at_hand => Some(Order::First),
                    (_, Effect::None, Effect::Vanishing) if is_at_hand && is_slow => Some(Order::Second),
                    _ => None,
                };
            }
        }
        for (index, &order) in orders.iter().enumerate() {
            let speed = control.motion.speeds[index];
            match order {
                Some(order) => (self.candidates[index].surface.order, control.surfaces[index].order) = (order, order),
                None if self.is_still(index, speed) => {}
                None => self.leave(index, speed.signum(), field.point()),
            }
        }
        for index in (0..orders.len()).filter(|&index| first[index] == Effect::Cusp) {
            self.rest_in_cusp(index, control, field);
        }
        self.drop_if(|index, _| orders[index].is_none())
    }

    /// Gives a surface's switches the sign 0 if its guard then stays where it is, as the level of a tank does that has
    /// run empty at the rate −sign(h)·√|h|.
    fn rest_in_cusp(&mut self, index: usize, control: &mut Control, field: &mut Field) {
        let (candidate, near) = (&self.candidates[index], field.point().inputs.to_vec());
        let switches = candidate.surface.members.iter().filter(|member| matches!(member.branch, Branch::Switch(_)));
        let inputs: Vec<usize> = switches.map(|member| member.branch.input(field.point().layout())).collect();
        inputs.iter().for_each(|&input| field.inputs_mut()[input] = 0.0);
        let mut weights = control.reference.clone();
        weights[index] = 0.0;
        control.motion.evaluate(field, &control.surfaces, &weights);
        if self.is_still(index, control.motion.speeds[index]) {
            inputs.iter().for_each(|&input| self.inputs[input] = 0.0);
        }
        field.inputs_mut().copy_from_slice(&near);
    }

    /// Solves for the statuses and the weights, and drops the candidates that take a side.
    fn find_weights(&mut self, control: &mut Control, field: &mut Field) -> Option<()> {
        let mut statuses: Vec<Status> = self.candidates.iter().map(|candidate| candidate.status).collect();
        let Some(weights) = solve(control, field, &mut statuses) else {
            self.candidates.clear();
            return None;
        };
        for (index, _) in statuses.iter().enumerate().filter(|(_, status)| **status == Status::Far) {
            // A body that is placed at rest in a crease, or that others stop in it, may as well have been held there.
            let candidate = &mut self.candidates[index];
            let weight = if statuses.contains(&Status::Held) { 0.5 } else { 0.0 };
            if (candidate.is_side_a_guess || statuses.contains(&Status::Held))
                && candidate.surface.order == Order::Second
                && candidate.height(control.motion.speeds[index], control.hold(index), weight) <= candidate.heights[1]
                && !jumps::takes_impulses(&candidate.surface, field.point(), self.resolution)
            {
                candidate.was_held = Some(Order::Second);
            }
        }
        // The solution is no use if it needs a crossing that has not happened.
        self.drop_if(|index, candidate| statuses[index] == Status::Far && candidate.was_held.is_none())?;
        for (index, &status) in statuses.iter().enumerate() {
            (self.candidates[index].status, self.candidates[index].weight) = (status, weights[index]);
            if status == Status::Far {
                self.leave(index, -self.candidates[index].surface.near, field.point());
            }
        }
        control.reference = weights;
        self.drop_if(|index, _| statuses[index] != Status::Held)
    }

    /// Drops the candidates of the second order whose crossings are still too high to end. Returns one that is ended
    /// above the tolerance, with its height.
    fn check_heights(&mut self, control: &Control) -> Option<Option<(Branch, f64)>> {
        let height = |index: usize, candidate: &Candidate| {
            let weaker = candidate.weight.min(1.0 - candidate.weight);
            match candidate.surface.order {
                Order::First => 0.0,
                Order::Second => candidate.height(control.motion.speeds[index], control.hold(index), weaker),
            }
        };
        self.drop_if(|index, candidate| height(index, candidate) > candidate.heights[0])?;
        let early = self.candidates.iter().enumerate().find(|&(index, it)| height(index, it) > it.heights[1]);
        Some(early.map(|(index, candidate)| (candidate.surface.lead().branch, height(index, candidate))))
    }
}

/// Solves the complementarity problem, and linearises it again at each solution if it is not linear (Josephy–Newton).
fn solve(control: &mut Control, field: &mut Field, statuses: &mut [Status]) -> Option<Vec<f64>> {
    let count = statuses.len();
    let mut weights = vec![0.0; count];
    control.is_nonlinear = is_nonlinear(control, field);
    if control.is_nonlinear {
        weights.clone_from(&control.reference);
    }
    for _ in 0..ITERATIONS {
        control.linearise(field, &weights, if control.is_nonlinear { DIFFERENCE_STEP } else { 1.0 });
        // In terms of the rate towards the far side.
        let (mut matrix, mut offsets) = (control.matrix.clone(), control.motion.residuals.clone());
        for (row, surface) in control.surfaces.iter().enumerate() {
            offsets[row] = -surface.near * (offsets[row] - linear_part(control, row, &weights));
            matrix[row..].iter_mut().step_by(count).for_each(|entry| *entry *= -surface.near);
        }
        let next = complementarity::solve(&matrix, &offsets, statuses)?;
        let change = largest(&Vec::from_iter(next.iter().zip(&weights).map(|(next, weight)| next - weight)));
        weights = next;
        if !control.is_nonlinear || change <= CONVERGED {
            break;
        }
    }
    Some(weights)
}

/// A row of A times these weights.
fn linear_part(control: &Control, row: usize, weights: &[f64]) -> f64 {
    control.matrix[row..].iter().step_by(weights.len()).zip(weights).map(|(entry, weight)| entry * weight).sum()
}

fn is_nonlinear(control: &mut Control, field: &mut Field) -> bool {
    let count = control.surfaces.len();
    control.linearise(field, &vec![0.0; count], 1.0);
    let origin = control.motion.residuals.clone();
    let inside: Vec<f64> = (1..=count).map(|index| 0.5 + 0.25 * (index as f64).sin()).collect();
    control.motion.evaluate(field, &control.surfaces, &inside);
    let miss = |row: usize| control.motion.residuals[row] - origin[row] - linear_part(control, row, &inside);
    (0..count).any(|row| miss(row).abs() > LINEAR * control.hold(row))
}
