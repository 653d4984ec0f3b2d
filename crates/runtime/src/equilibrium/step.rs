//! One step towards rest: the linearised balance, with contacts that may open or close and friction that may slip.
//!
//! ```text
//! (K + σ)·u = load + Gᵀ·λ      0 ≤ gap + G·u ⊥ λ ≥ 0      friction within its bound, and against the slip G·u
//! ```
//!
//! σ is a spring to the present pose, which shortens the step and holds what nothing else holds. Eliminating u leaves
//! a contact problem, in which K + σ stands where a run has the mass matrix. But that may be all but singular, or
//! indefinite, in just the motions that the contacts forbid. So the rows that are expected to hold lend it stiffness,
//! which changes nothing if they do hold. If they do not, the step is solved again.

use std::ops::Range;

use dalembert_system::Bound;
use nalgebra::{DMatrix, DVector};

use super::pose::Pose;
use crate::contact::{self, Cone, ContactProblem};
use crate::linear::{Band, Envelope};
use crate::subspaces::{all_finite, largest};

/// Friction is left this far inside its bound, so that a run from the pose finds it stuck.
const FRICTION_MARGIN: f64 = 1e-9;
/// The elongation, for the size of the pose, at which a step leaves a cable that was slack.
const JUST_TAUT: f64 = 1e-11;
/// A gap below this is shut, and a row with less gradient is fixed by the constraints.
pub(super) const NEGLIGIBLE: f64 = 1e-9;
/// A row that holds lends this many times the largest stiffness.
const LENT: f64 = 1e3;
/// After this many solves, rows only cease to lend, so that they cannot take turns without end.
const FREE_ROUNDS: usize = 6;

/// A contact with its friction, a friction with a given bound, or the end of a slack cable.
struct Support {
    normal: Option<Part>,
    gap: f64,
    /// The friction, if nothing drives it.
    slip: Option<Part>,
    /// Its bound is this, plus μ times the normal force.
    bound: f64,
    mu: f64,
    /// If a drive makes it slide: its rows, their forces for a bound of 1, and the effect of those.
    dragged: Option<(Range<usize>, DVector<f64>, DVector<f64>)>,
    /// Whether it takes part in the contact problem.
    is_near: bool,
}

struct Part {
    /// Among the model's rows; none for a cable.
    rows: Range<usize>,
    /// A column for each row.
    gradients: DMatrix<f64>,
    /// Whether it is expected to stay still.
    holds: bool,
}

impl Support {
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.normal.iter().chain(&self.slip).filter(|_| self.is_near)
    }

    fn take_hold(&mut self) {
        self.is_near = true;
        self.normal.iter_mut().chain(&mut self.slip).for_each(|part| part.holds = true);
    }
}

pub(super) struct Problem<'a> {
    pose: &'a Pose<'a>,
    supports: Vec<Support>,
    shift: f64,
    is_least_shift: bool,
    /// The stiffness that a row of unit length lends.
    lent: f64,
    /// Whether only the first contact in the way of a motion joins in, so that a body may end on a corner.
    meets_first_only: bool,
}

pub(super) struct Step {
    pub(super) motion: DVector<f64>,
    /// By row.
    pub(super) multipliers: Vec<f64>,
    /// σ, if it had to be greater than asked for the equations to be solved accurately.
    pub(super) least_shift: Option<f64>,
    /// Whether it heads for a minimum of the energy.
    pub(super) downhill: bool,
}

impl<'a> Problem<'a> {
    /// Contacts that a step of `reach` cannot close are left out.
    pub(super) fn new(pose: &'a Pose<'a>, multipliers: &[f64], shift: f64, reach: f64) -> Self {
        let (state, description) = (&pose.state, pose.state.description());
        let is_in_reach = |row: usize| {
            let slope: f64 = pose.rows[row].entries.iter().map(|(_, entry)| entry.abs()).sum();
            multipliers[row] > 0.0 || pose.rows[row].value <= 2.0 * reach * slope
        };
        let contacts = state.activity().rigid().map(|index| (index, &description.contacts[index]));
        let contacts = contacts.filter(|(_, contact)| is_in_reach(contact.row));
        let contacts = contacts.map(|(index, contact)| (Some(contact.row), state.friction_of(index)));
        let given = state.topology().given_frictions().iter().map(|&friction| (None, Some((friction, 0.0))));
        let mut supports: Vec<_> =
            contacts.chain(given).filter_map(|(row, friction)| support(pose, multipliers, row, friction)).collect();
        // The linear model knows nothing of a slack cable's stiffness, so a step ends as soon as one is taut.
        let cables = pose.slacks.iter().filter(|(slack, gradient)| *slack < 2.0 * reach * gradient.lp_norm(1));
        supports.extend(cables.filter(|(_, gradient)| gradient.norm() > NEGLIGIBLE).map(|(slack, gradient)| {
            let gradients = DMatrix::from_columns(std::slice::from_ref(gradient));
            let (normal, gap) =
                (Some(Part { rows: 0..0, gradients, holds: false }), slack + JUST_TAUT * largest(&pose.sizes));
            Support { normal, gap, slip: None, bound: 0.0, mu: 0.0, dragged: None, is_near: false }
        }));
        let stiffness = largest(&pose.stiffness) + largest(&pose.load);
        let least = (stiffness * if supports.is_empty() { 1e-15 } else { 1e-10 }).max(1e-100);
        let (shift, is_least_shift) = (shift.max(least), shift < least);
        Self { pose, supports, shift, is_least_shift, lent: LENT * (shift + stiffness), meets_first_only: false }
    }

    /// For Newton's method, whose whole step may reach any contact, and is then cut to `reach`. The forces that it found
    /// on contacts which are still far off say nothing of those that it will end on.
    pub(super) fn for_newton(pose: &'a Pose<'a>, multipliers: &[f64], shift: f64, reach: f64) -> Self {
        let mut problem = Self { meets_first_only: true, ..Self::new(pose, multipliers, shift, f64::INFINITY) };
        problem.supports.iter_mut().filter(|support| support.gap > reach / 2.0).for_each(|far| far.is_near = false);
        problem
    }

    /// None if the equations are singular, or the contacts jam.
    pub(super) fn solve(&mut self) -> Option<Step> {
        self.supports.iter_mut().filter(|it| it.gap <= NEGLIGIBLE && !it.is_near).for_each(Support::take_hold);
        let mut rounds = 0;
        loop {
            let (motion, forces) = self.solve_contacts()?;
            let multipliers = self.multipliers(&motion, &forces);
            let is_revised = self.revise(&forces, rounds < FREE_ROUNDS);
            if self.meet(&motion) {
                rounds = 0;
            } else if !is_revised {
                let (least_shift, downhill) = (self.is_least_shift.then_some(self.shift), self.is_downhill(&motion));
                return all_finite(&multipliers).then_some(Step { motion, multipliers, least_shift, downhill });
            }
            rounds += 1;
        }
    }

    /// How far the unknowns would move under a further force and further errors of the closed gaps.
    pub(super) fn correction(&self, mut force: DVector<f64>, gap_errors: &[f64]) -> f64 {
        for normal in self.supports.iter().flat_map(|support| &support.normal).filter(|normal| normal.holds) {
            force -= &normal.gradients * (self.stiffness_of(normal) * gap_errors[normal.rows.start]);
        }
        let correction = solve(self.matrix(), DMatrix::from_column_slice(force.len(), 1, force.as_slice()));
        correction.map_or(f64::INFINITY, |correction| largest(&correction))
    }

    fn stiffness_of(&self, part: &Part) -> f64 {
        if part.holds { self.lent / part.gradients.norm_squared() } else { 0.0 }
    }

    /// K + σ, with what the rows lend.
    fn matrix(&self) -> DMatrix<f64> {
        let mut matrix = self.pose.stiffness.clone();
        (0..matrix.nrows()).for_each(|i| matrix[(i, i)] += self.shift);
        for part in self.supports.iter().flat_map(Support::parts).filter(|part| part.holds) {
            part.gradients.column_iter().for_each(|row| matrix.ger(self.stiffness_of(part), &row, &row, 1.0));
        }
        matrix
    }

    /// The motion, and the force on each row of the supports that are near.
    fn solve_contacts(&self) -> Option<(DVector<f64>, Vec<f64>)> {
        // The load comes first, and then what a unit force on each row does.
        let (mut effects, mut gradients, mut gaps, mut cones) = (vec![self.pose.load.clone()], vec![], vec![], vec![]);
        for support in self.supports.iter().filter(|support| support.is_near) {
            let (first, normals) = (gradients.len(), usize::from(support.normal.is_some()));
            gradients.extend(support.parts().flat_map(|part| part.gradients.column_iter()));
            effects.extend(gradients[first..].iter().map(|gradient| gradient.into_owned()));
            gaps.extend((first..gradients.len()).map(|row| if row < first + normals { support.gap } else { 0.0 }));
            if let Some(normal) = &support.normal {
                effects[0] -= &normal.gradients * (self.stiffness_of(normal) * support.gap);
            }
            if let Some((.., effect)) = &support.dragged {
                let (index, size) = if normals > 0 { (1 + first, support.mu) } else { (0, support.bound) };
                effects[index].axpy(size, effect, 1.0);
            }
            let (normal, slip) = ((normals > 0).then_some(first), first + normals..gradients.len());
            let [bound, mu] = [support.bound, support.mu].map(|part| (1.0 - FRICTION_MARGIN) * part);
            cones.extend((gradients.len() > first).then_some(Cone { normal, slip, bound, mu }));
        }
        let motions = solve(self.matrix(), DMatrix::from_columns(&effects))?;
        if gradients.is_empty() {
            return Some((motions.column(0).into_owned(), Vec::new()));
        }
        let responses = DMatrix::from_columns(&gradients).tr_mul(&motions);
        let forces = solve_scaled(
            &responses.columns_range(1..).into_owned(),
            &(responses.column(0) + DVector::from(gaps)),
            cones,
        )?;
        Some((motions.column(0) + motions.columns_range(1..) * DVector::from_column_slice(&forces), forces))
    }

    /// The forces by the model's rows, with what the lent stiffness takes through the error of the contact problem.
    fn multipliers(&self, motion: &DVector<f64>, mut forces: &[f64]) -> Vec<f64> {
        let mut multipliers = vec![0.0; self.pose.rows.len()];
        for support in self.supports.iter().filter(|support| support.is_near) {
            let mut bound = support.bound;
            for part in support.parts() {
                let own = forces.split_off(..part.gradients.ncols()).unwrap_or_default();
                let mut force =
                    DVector::from_column_slice(own) - part.gradients.tr_mul(motion) * self.stiffness_of(part);
                if support.normal.as_ref().is_some_and(|normal| normal.rows == part.rows) {
                    force[0] =
                        if own[0] > 0.0 { (force[0] - self.stiffness_of(part) * support.gap).max(0.0) } else { 0.0 };
                    bound += support.mu * force[0];
                } else {
                    force = force.cap_magnitude(bound);
                }
                part.rows.clone().zip(&force).for_each(|(row, &force)| multipliers[row] = force);
            }
            if let Some((rows, unit, _)) = &support.dragged {
                rows.clone().zip(unit).for_each(|(row, part)| multipliers[row] = bound * part);
            }
        }
        multipliers
    }

    /// Lets the supports that a motion runs into take hold, and returns whether there are any.
    fn meet(&mut self, motion: &DVector<f64>) -> bool {
        // The share of the motion after which it does.
        let when = |support: &Support| {
            let closing = -support.normal.as_ref().filter(|_| !support.is_near)?.gradients.column(0).dot(motion);
            (closing > support.gap).then(|| support.gap / closing)
        };
        let Some(first) = self.supports.iter().filter_map(when).reduce(f64::min) else { return false };
        let last = if self.meets_first_only { first * (1.0 + NEGLIGIBLE) } else { 1.0 };
        self.supports.iter_mut().filter(|it| when(it).is_some_and(|share| share <= last)).for_each(Support::take_hold);
        true
    }

    /// Expects of each support that is near what these forces show, and returns whether any has changed.
    fn revise(&mut self, mut forces: &[f64], may_take_hold: bool) -> bool {
        let mut has_changed = false;
        for support in self.supports.iter_mut().filter(|support| support.is_near) {
            let mut revise = |part: &mut Part, holds: bool| {
                let holds = holds && (part.holds || may_take_hold);
                has_changed |= std::mem::replace(&mut part.holds, holds) != holds;
            };
            let mut bound = support.bound;
            if let Some(normal) = &mut support.normal {
                let force = *forces.split_off_first().expect("each row has a force");
                bound += support.mu * force;
                revise(normal, force > 0.0);
            }
            if let Some(slip) = &mut support.slip {
                let force = crate::linear::norm(forces.split_off(..slip.rows.len()).unwrap_or_default());
                revise(slip, force < (1.0 - 1.001 * FRICTION_MARGIN) * bound);
            }
        }
        has_changed
    }

    fn is_downhill(&self, motion: &DVector<f64>) -> bool {
        let free = self.pose.free;
        if self.pose.terms.is_empty() {
            // The load is an acceleration, whose derivative is far from symmetric even when there is an energy.
            return motion.rows(0, free).dot(&self.pose.load.rows(0, free)) >= 0.0;
        }
        let block = self.matrix().view((0, 0), (free, free)).into_owned();
        (block.transpose() + block).cholesky().is_some()
    }
}

/// Of a contact's row, a friction with its μ, or both. It is expected to do what the `multipliers` say that it did.
/// None if the constraints already fix it, so that it can neither move nor be needed.
fn support(pose: &Pose, multipliers: &[f64], row: Option<usize>, friction: Option<(usize, f64)>) -> Option<Support> {
    let part = |rows: Range<usize>, holds: bool| {
        let gradients = DMatrix::from_columns(&Vec::from_iter(rows.clone().map(|row| pose.reduced(row))));
        (gradients.norm() > NEGLIGIBLE).then_some(Part { rows, gradients, holds })
    };
    let (gap, pressure) = row.map_or((0.0, 0.0), |row| (pose.rows[row].value, multipliers[row]));
    let normal = match row {
        Some(row) => Some(part(row..row + 1, pressure > 0.0)?),
        None => None,
    };
    let is_near = row.is_none() || pressure > 0.0;
    let mut support = Support { normal, gap, slip: None, bound: 0.0, mu: 0.0, dragged: None, is_near };
    if let Some((friction, mu)) = friction {
        let own = &pose.state.description().frictions[friction];
        let speeds = DVector::from_iterator(own.rows.len(), pose.rows[own.rows.clone()].iter().map(|row| row.speed));
        let heading = speeds.try_normalize(1e-12);
        support.mu = mu;
        support.bound = if pose.state.bound(friction) == Bound::Given {
            pose.given_bound(friction, heading.is_some())
        } else {
            0.0
        };
        let is_inside = crate::linear::norm(&multipliers[own.rows.clone()])
            < (1.0 - 2.0 * FRICTION_MARGIN) * (support.bound + mu * pressure);
        match (part(own.rows.clone(), is_inside), heading) {
            (Some(part), Some(heading)) => support.dragged = Some((part.rows, -&heading, -(part.gradients * heading))),
            (slip, _) => support.slip = slip.filter(|_| mu > 0.0 || support.bound > 0.0),
        }
    }
    (support.normal.is_some() || support.slip.is_some() || support.dragged.is_some()).then_some(support)
}

/// The forces of a dense contact problem, which is first scaled so that the diagonal of W is about 1.
fn solve_scaled(delassus: &DMatrix<f64>, free: &DVector<f64>, mut cones: Vec<Cone>) -> Option<Vec<f64>> {
    let (size, mut weights) = (free.len(), vec![1.0; free.len()]);
    for cone in &mut cones {
        let [normal, slip] = [cone.normal.map_or(0..0, |row| row..row + 1), cone.slip.clone()].map(|rows| {
            let diagonal = rows.clone().map(|row| delassus[(row, row)].abs()).fold(0.0, f64::max);
            let weight = if diagonal > 0.0 { diagonal.sqrt().recip() } else { 1.0 };
            weights[rows].fill(weight);
            weight
        });
        (cone.bound, cone.mu) = (cone.bound / slip, cone.mu * normal / slip);
    }
    let (mut envelope, mut band) = (Envelope::default(), Band::default());
    envelope.set(std::iter::repeat_n(size, size));
    band.reset(&envelope);
    for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
        band[(i, j)] = weights[i] * delassus[(i, j)] * weights[j];
    }
    let free = free.iter().zip(&weights).map(|(free, weight)| free * weight).collect();
    // Redundant gaps disagree by the error of the linear model, which later steps remove.
    let problem = ContactProblem {
        delassus: band,
        free,
        cones,
        softness: vec![1.0; size],
        noise: 0.0,
        effort: contact::Effort::Lenient,
    };
    Some(contact::solve(&problem, None)?.forces.iter().zip(&weights).map(|(force, weight)| force * weight).collect())
}

fn solve(matrix: DMatrix<f64>, right: DMatrix<f64>) -> Option<DMatrix<f64>> {
    if right.is_empty() { Some(right) } else { matrix.lu().solve(&right).filter(|solution| all_finite(solution)) }
}
