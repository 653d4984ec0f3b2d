//! Which of the contacts that touch stay closed, and which of the frictions at rest stay stuck.

use nalgebra::{DMatrix, DVector};

use super::coulomb::{Coulomb, Law, Response};
use super::space::{Site, Space, laws};
use crate::dynamics::{Dynamics, Grip, Mode, direction, length, pair};
use crate::linear::{add_scaled, dot, largest, norm};

/// An acceleration below this share of those in play is none.
const AT_REST: f64 = 1e-10;

/// Where bodies touch with no load, all that is in play is rounding. This acceleration then stands in, in m/s².
const LEAST_IN_PLAY: f64 = 1e-2;

/// A mode is given up only this much further on, so that the next one is chosen beyond doubt.
const BEYOND_DOUBT: f64 = 5.0;

/// The contact problem for accelerations, with sliding friction folded into the normal forces that cause it.
pub(super) struct Loading {
    pub(super) space: Space,
    /// For each site, the direction in which it slides; none if it is at rest or has no friction.
    slides: Vec<Option<[f64; 2]>>,
    /// The place of each unknown.
    places: Vec<usize>,
    problem: Coulomb,
    /// The whitened size of the accelerations in play.
    size: f64,
    /// For each unknown, the size of the terms of its acceleration that do not depend on the others.
    terms: Vec<f64>,
}

/// What the contact problem says.
pub(super) struct Verdict {
    /// The force at each place.
    pub(super) forces: Vec<f64>,
    accelerations: Vec<f64>,
    /// The size of the terms that each acceleration is the sum of.
    scales: Vec<f64>,
}

impl Verdict {
    fn scale(&self, site: &Site) -> f64 {
        largest(&self.scales[site.places()])
    }

    fn opens_by(&self, site: &Site, share: f64) -> bool {
        site.normal.is_some_and(|(_, place)| self.accelerations[place] > share * self.scale(site))
    }

    /// Whether a site's contact opens.
    pub(super) fn opens(&self, site: &Site) -> bool {
        self.opens_by(site, AT_REST)
    }

    /// The direction in which a friction at rest starts to slip, if it does.
    fn slips(&self, site: &Site, share: f64) -> Option<[f64; 2]> {
        let acceleration = pair(site.slip.clone(), |place| self.accelerations[place]);
        // At its onset the acceleration is barely above its rounding, and the friction that opposes it is exact.
        let against = pair(site.slip.clone(), |place| -self.forces[place]);
        let way = if dot(&against, &acceleration) > 0.0 { against } else { acceleration };
        (length(acceleration) > share * self.scale(site)).then(|| direction(way))
    }
}

impl Loading {
    /// `slide` gives the direction of each friction that is not at rest. After `load_terms`.
    pub(super) fn new(dynamics: &Dynamics, space: Space, slide: impl Fn(usize) -> Option<[f64; 2]>) -> Self {
        let slides: Vec<_> = space.sites.iter().map(|site| site.friction.and_then(&slide)).collect();
        let mut force = dynamics.applied_force().to_vec();
        let (mut places, mut all_laws) = (Vec::new(), Vec::new());
        for (site, slide) in space.sites.iter().zip(&slides) {
            let given = site.friction.filter(|_| site.normal.is_none()).map(|each| dynamics.given_bounds(each));
            if let (Some(bounds), Some(direction)) = (given, slide) {
                for (place, part) in site.slip.clone().zip(direction) {
                    dynamics.rows.push(space.rows[place], -dynamics.terms[bounds + 1] * part, &mut force);
                }
            }
            all_laws.extend(laws(site, places.len(), slide.is_none(), given.map_or(0.0, |at| dynamics.terms[at])));
            places.extend(site.places().filter(|place| slide.is_none() || !site.slip.contains(place)));
        }

        let unopposed = Space::unopposed(dynamics, force);
        let rows = space.rows.iter().enumerate();
        let free: Vec<f64> =
            rows.map(|(at, &row)| dot(space.whole(at), &unopposed) + dynamics.rows.bias(row)).collect();
        let size = places.iter().map(|&at| free[at].abs() / space.reach[at]).fold(norm(&unopposed), f64::max);
        let mut problem = Coulomb { laws: all_laws, ..space.problem(&places, &free) };
        for (site, slide) in space.sites.iter().zip(&slides) {
            let (Some((_, normal)), Some(direction)) = (site.normal, slide) else { continue };
            let column = places.partition_point(|&place| place < normal);
            for (row, &place) in places.iter().enumerate() {
                let drag = dot(&pair(site.slip.clone(), |slip| space.coupling(place, slip)), direction);
                problem.coupling[row * places.len() + column] -= site.mu * drag;
            }
        }
        let magnitude = |&place: &usize| {
            let applied: f64 = space.whole(place).iter().zip(&unopposed).map(|(a, b)| (a * b).abs()).sum();
            (applied + dynamics.rows.bias(space.rows[place]).abs()).max(1e-3 * size * space.reach[place])
        };
        let mut terms: Vec<f64> = places.iter().map(magnitude).collect();
        for law in &problem.laws {
            if let Law::Disc { rows, fixed, .. } = law {
                rows.clone().for_each(|row| terms[row] += fixed * problem.reach[row].powi(2));
            }
        }
        Self { space, slides, places, problem, size, terms }
    }

    /// The most that a row could accelerate under the forces in play.
    pub(super) fn acceleration_scale(&self, place: usize) -> f64 {
        self.size * self.space.reach[place]
    }

    /// The sliding contacts at which pushing harder drives the gap shut: Painlevé's paradox.
    pub(super) fn self_locking(&self) -> Vec<usize> {
        let locks = |&(_, normal): &(usize, usize)| {
            let index = self.places.partition_point(|&place| place < normal);
            self.problem.coupling[index * (self.places.len() + 1)] < 0.0 && self.problem.free[index] < 0.0
        };
        self.space.sites.iter().filter_map(|site| site.normal).filter(locks).map(|(contact, _)| contact).collect()
    }

    /// The impulse at each place that takes away these speeds at some of them, with the friction that normal
    /// impulses drag along where they slide. None if that would disturb a slip by much.
    pub(super) fn halting_impulses(&self, halted: &[usize], speeds: &[f64]) -> Option<Vec<f64>> {
        let index = |place: usize| self.places.partition_point(|&other| other < place);
        let entry = |i: usize, j: usize| self.problem.coupling[index(halted[i]) * self.places.len() + index(halted[j])];
        let coupling = DMatrix::from_fn(halted.len(), halted.len(), entry);
        let negligible = 1e-10 * coupling.amax();
        let wanted = DVector::from_iterator(halted.len(), halted.iter().map(|&place| -speeds[place]));
        let found = coupling.try_svd(true, true, f64::EPSILON, 10_000)?.solve(&wanted, negligible).ok()?;
        let mut impulses = vec![0.0; speeds.len()];
        halted.iter().zip(&found).for_each(|(&place, &impulse)| impulses[place] = impulse);
        for (site, slide) in self.space.sites.iter().zip(&self.slides) {
            let (Some((_, normal)), Some(direction)) = (site.normal, slide) else { continue };
            let friction = -site.mu * impulses[normal];
            site.slip.clone().zip(direction).for_each(|(place, part)| impulses[place] = friction * part);
            let slip = length(pair(site.slip.clone(), |place| speeds[place]));
            (friction.abs() * self.space.reach[normal].powi(2) < 0.5 * slip).then_some(())?;
        }
        Some(impulses)
    }

    /// Whether a site's friction slides.
    pub(super) fn is_sliding(&self, site: usize) -> bool {
        self.slides[site].is_some()
    }

    pub(super) fn judge(&self) -> Option<Verdict> {
        let Response { force, motion } = self.problem.solve()?;
        let zeros = || vec![0.0; self.space.rows.len()];
        let mut verdict = Verdict { forces: zeros(), accelerations: zeros(), scales: zeros() };
        for (index, &place) in self.places.iter().enumerate() {
            let pushes: f64 = self.problem.row(index).iter().zip(&force).map(|(a, b)| (a * b).abs()).sum();
            (verdict.forces[place], verdict.accelerations[place]) = (force[index], motion[index]);
            verdict.scales[place] = self.terms[index] + pushes + LEAST_IN_PLAY;
        }
        Some(verdict)
    }

    /// Whether a site's friction was taken to be at rest.
    pub(super) fn is_at_rest(&self, site: usize) -> bool {
        self.space.sites[site].friction.is_some() && self.slides[site].is_none()
    }

    pub(super) fn mode(&self, dynamics: &Dynamics, verdict: &Verdict) -> Mode {
        let (mut closed, mut grips) = (Vec::new(), Vec::new());
        for (site, slide) in self.space.sites.iter().zip(&self.slides).filter(|(site, _)| !verdict.opens(site)) {
            closed.extend(site.normal.map(|(contact, _)| contact));
            if let Some(friction) = site.friction {
                let slide = slide.or_else(|| verdict.slips(site, AT_REST));
                grips.push((friction, slide.map_or(Grip::Stuck, Grip::Sliding)));
            }
        }
        Mode::new(dynamics.description(), closed, grips)
    }

    /// The problem of the mode as it stands, but with some sliding frictions at rest. After `solve`.
    pub(super) fn of_mode(dynamics: &mut Dynamics, at_rest: &[usize]) -> Self {
        let (closed, given) = (dynamics.mode().closed.clone(), dynamics.links.given.clone());
        let given: Vec<usize> = given.into_iter().filter(|&each| dynamics.mode().grip(each) != Grip::Free).collect();
        let space = Space::new(dynamics, &closed, &given);
        Self::new(dynamics, space, |friction| {
            dynamics.sliding_direction(friction).filter(|_| !at_rest.contains(&friction))
        })
    }
}

/// Whether no sharing of the load lets the mode go on. After `solve`.
pub(crate) fn mode_is_broken(dynamics: &mut Dynamics) -> bool {
    let loading = Loading::of_mode(dynamics, &[]);
    let Some(verdict) = loading.judge() else { return true };
    let share = BEYOND_DOUBT * AT_REST;
    let mut sites = loading.space.sites.iter().enumerate();
    sites.any(|(index, site)| {
        verdict.opens_by(site, share) || (loading.is_at_rest(index) && verdict.slips(site, share).is_some())
    })
}

/// Where the forces of least norm would pull or leave a cone, puts allowed ones in their place. After `solve`.
pub(crate) fn redistribute(dynamics: &mut Dynamics) {
    if dynamics.margins().iter().all(|&margin| margin >= 0.0) {
        return;
    }
    let loading = Loading::of_mode(dynamics, &[]);
    let Some(mut verdict) = loading.judge() else { return };
    let (space, first_force) = (&loading.space, dynamics.layout.force_range().start);
    for (site, slide) in space.sites.iter().zip(&loading.slides) {
        for (place, part) in site.slip.clone().zip(slide.iter().flatten()) {
            verdict.forces[place] = match site.normal {
                Some((_, normal)) => -site.mu * verdict.forces[normal] * part,
                None => dynamics.forces()[space.rows[place]],
            };
        }
    }
    // The motion stays the same, so the constraints take up whatever the change leaves unbalanced.
    let mut unbalanced = vec![0.0; dynamics.layout.rates];
    for (place, &row) in space.rows.iter().enumerate() {
        let before = std::mem::replace(&mut dynamics.inputs[first_force + row], verdict.forces[place]);
        add_scaled(&mut unbalanced, before - verdict.forces[place], space.whole(place));
    }
    let mut changes = vec![0.0; dynamics.span.rank()];
    dynamics.span.express(&unbalanced, &mut changes);
    for (&column, change) in dynamics.span.pivots().iter().zip(changes) {
        dynamics.inputs[first_force + dynamics.links.constraint_rows[column]] += change;
    }
}
