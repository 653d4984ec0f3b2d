//! The contact problem for accelerations: which of the contacts that touch stay closed, and which of the frictions at
//! rest stay stuck.

use super::island::Outcome;
use super::problem::Method;
use super::space::Unopposed;
use super::{Condition, ContactIsland, ContactSpace, Effort, Normal, Site, Tangential};
use crate::linear::{direction, dot, largest, length, pair};
use crate::scales::Scales;
use crate::state::{FrictionMode, Mode};

/// An acceleration is none below this share of those in play, or the second times the tolerance if that is more.
const AT_REST: (f64, f64) = (1e-10, 0.01);

/// Of the largest acceleration in an island, this share is in play at each of its sites, as is that of the applied
/// forces in the past: their rounding reaches everywhere.
const EVERYWHERE: f64 = 1e-3;

/// A mode is given up only this much further on, so that the next one is chosen beyond doubt.
const BEYOND_DOUBT: f64 = 5.0;

/// A contact whose friction undoes this share of its push, when it is alone, may undo all of it beside others.
const SUSPECT: f64 = 0.6;

/// The loads on one island's sites.
pub(crate) struct Loading<'a> {
    pub(crate) island: &'a ContactIsland,
    /// Those that take part, with sliding friction folded into the normal forces that cause it.
    pub(super) conditions: Vec<Condition>,
    free: &'a [f64],
    /// The size of the accelerations in the island, and the least that is in play at each place.
    pub(super) size: f64,
    floors: Vec<f64>,
    /// The share of those that is none.
    at_rest: f64,
}

impl<'a> Loading<'a> {
    /// `slide` gives the direction of each friction that is not at rest.
    pub(crate) fn new(
        space: &ContactSpace,
        (island, unopposed): (&'a ContactIsland, &'a Unopposed),
        scales: &Scales,
        slide: impl Fn(usize) -> Option<[f64; 2]>,
    ) -> Self {
        let (terms, rows) = (space.equations().terms, space.rows());
        let (free, mut size) = (&unopposed.accelerations[island.places.clone()], unopposed.sizes[island.places.start]);
        let mut floors = island.zeros();
        let condition = |(index, site): (usize, &Site)| {
            let (given, weight) = (site.friction.filter(|_| site.contact.is_none()), island.weights[site.places.start]);
            let tangential = match site.friction.and_then(&slide) {
                Some(direction) => {
                    Tangential::Sliding(direction, given.map_or(0.0, |it| terms.kinetic_friction(it) / weight))
                }
                None => Tangential::Coulomb(given.map_or(0.0, |it| terms.static_friction(it) / weight)),
            };
            let of_row = |place: usize| {
                EVERYWHERE * scales.acceleration(&rows, island.rows[place]) + rows.bias(island.rows[place]).abs()
            };
            floors[site.places.start] = weight * site.places.clone().map(of_row).fold(0.0, f64::max);
            match tangential {
                Tangential::Sliding(_, force) => size = size.max(force),
                Tangential::Coulomb(bound) => floors[site.places.start] += bound,
                _ => {}
            }
            Condition { site: index, normal: Normal::Signorini, tangential }
        };
        let conditions = island.sites.iter().enumerate().map(condition).collect();
        Self { island, conditions, free, size, floors, at_rest: AT_REST.0.max(AT_REST.1 * scales.decisive()) }
    }

    /// `guess` has a force for each row of the model.
    pub(crate) fn solve(&self, guess: &[f64]) -> Option<Accelerations<'_>> {
        self.solve_with(Effort::Full, guess)
    }

    fn solve_with(&self, effort: Effort, guess: &[f64]) -> Option<Accelerations<'_>> {
        let scaled: Vec<f64> =
            self.island.rows.iter().zip(&self.island.weights).map(|(&row, weight)| guess[row] / weight).collect();
        let outcome = self.island.solve_with(effort, &self.conditions, self.free, Some(&scaled))?;
        Some(Accelerations { loading: self, outcome })
    }

    /// The same, but each contact that slides keeps the normal force that it has among these, by row. What is left
    /// to solve for can then only share the load anew, and has no paradox in it. None if that is not found near the guess.
    pub(crate) fn share(&mut self, forces: &[f64], guess: &[f64]) -> Option<Accelerations<'_>> {
        for condition in self.conditions.iter_mut().filter(|it| matches!(it.tangential, Tangential::Sliding(..))) {
            if let Some(place) = self.island.sites[condition.site].normal() {
                condition.normal = Normal::Known(forces[self.island.rows[place]].max(0.0) / self.island.weights[place]);
            }
        }
        self.solve_with(Effort::Near, guess)
    }

    /// With much friction there may be several solutions, and one in which a sliding contact is held shut by its own
    /// friction is unstable. Each contact that could open as well is therefore left open.
    pub(super) fn solve_preferring_open(&self, guess: &[f64]) -> Option<Accelerations<'_>> {
        let (mut solved, mut tried) = (self.solve(guess)?, Vec::new());
        loop {
            let is_suspect = |(condition, mode): &(&Condition, FrictionMode)| {
                let site = &self.island.sites[condition.site];
                let (Some(normal), &FrictionMode::Slip(direction)) = (site.normal(), mode) else { return false };
                solved.forces()[normal] > 0.0
                    && !tried.contains(&condition.site)
                    && self.self_drag(site, direction) > SUSPECT
            };
            let Some(site) = solved.active().find(is_suspect).map(|it| it.0.site) else { return Some(solved) };
            tried.push(site);
            let others: Vec<Condition> = self.conditions.iter().copied().filter(|it| it.site != site).collect();
            let Some(open) = self.island.solve(&others, self.free, Some(solved.forces())) else { continue };
            let open = Accelerations { loading: self, outcome: open };
            if open.opens(&self.island.sites[site], 1.0) {
                solved = open;
            }
        }
    }

    /// The share of what a contact's force does to its gap that the friction of a slip in this direction undoes.
    fn self_drag(&self, site: &Site, direction: [f64; 2]) -> f64 {
        let response = self.island.unit_response(site.places.start);
        site.mu * dot(&pair(site.slip.clone(), |place| response[place]), &direction) / response[site.places.start]
    }

    /// The sliding contacts at which pushing harder drives the gap shut: Painlevé's paradox.
    pub(super) fn self_locking(&self) -> Vec<usize> {
        let locks = |condition: &Condition| {
            let (site, Tangential::Sliding(direction, _)) = (&self.island.sites[condition.site], condition.tangential)
            else {
                return None;
            };
            let (normal, mut forces) = (site.normal()?, self.island.zeros());
            forces[normal] = 1.0;
            site.slip.clone().zip(direction).for_each(|(place, part)| forces[place] = -site.mu * part);
            site.contact.filter(|_| self.free[normal] < 0.0 && self.island.response(&forces)[normal] < 0.0)
        };
        self.conditions.iter().filter_map(locks).collect()
    }
}

/// What the contact problem says.
pub(crate) struct Accelerations<'a> {
    loading: &'a Loading<'a>,
    outcome: Outcome,
}

impl Accelerations<'_> {
    /// The scaled force at each place.
    pub(crate) fn forces(&self) -> &[f64] {
        &self.outcome.forces
    }

    /// Whether the forces were found near their guess, or near none at all. Those found past a fold may lie anywhere.
    pub(crate) fn is_regular(&self) -> bool {
        self.outcome.method != Method::PastFolds
    }

    /// Writes the forces by the rows of the model.
    pub(crate) fn write_forces(&self, forces: &mut [f64]) {
        let island = self.loading.island;
        for (place, force) in self.outcome.forces.iter().enumerate() {
            forces[island.rows[place]] = force * island.weights[place];
        }
    }

    /// The acceleration that counts as none at a site, times `doubt`.
    fn least(&self, site: &Site, doubt: f64) -> f64 {
        let Loading { free, size, floors, at_rest, .. } = self.loading;
        let own = largest(&free[site.places.clone()]) + largest(&self.outcome.forces[site.places.clone()]);
        doubt * (at_rest * (own + floors[site.places.start] + EVERYWHERE * size) + 2.0 * self.outcome.error)
    }

    fn opens(&self, site: &Site, doubt: f64) -> bool {
        site.normal().is_some_and(|place| self.outcome.motion[place] > self.least(site, doubt))
    }

    fn friction(&self, condition: &Condition, doubt: f64) -> FrictionMode {
        let site = &self.loading.island.sites[condition.site];
        if let Tangential::Sliding(direction, _) = condition.tangential {
            return FrictionMode::Slip(direction);
        } else if site.slip.is_empty() {
            return FrictionMode::Off;
        }
        let acceleration = pair(site.slip.clone(), |place| self.outcome.motion[place]);
        // At its onset the acceleration is barely above its rounding, and the friction that opposes it is exact.
        let against = pair(site.slip.clone(), |place| -self.outcome.forces[place]);
        let is_exact = dot(&against, &acceleration) > 0.0 && length(against) > length(acceleration);
        match length(acceleration) > self.least(site, doubt) {
            true => FrictionMode::Slip(direction(if is_exact { against } else { acceleration })),
            false => FrictionMode::Stick,
        }
    }

    /// The sites that stay at work, each with what its friction does.
    pub(crate) fn active(&self) -> impl Iterator<Item = (&Condition, FrictionMode)> {
        let stays = |condition: &&Condition| !self.opens(&self.loading.island.sites[condition.site], 1.0);
        self.loading.conditions.iter().filter(stays).map(|condition| (condition, self.friction(condition, 1.0)))
    }

    /// Whether, beyond doubt, a contact opens or sinks, or a friction that is stuck in this mode slips.
    pub(crate) fn breaks(&self, mode: &Mode) -> bool {
        self.loading.conditions.iter().any(|condition| {
            let site = &self.loading.island.sites[condition.site];
            let is_stuck = site.friction.is_some_and(|friction| mode.friction(friction) == FrictionMode::Stick);
            let sinks = |place: usize| -self.outcome.motion[place] > self.least(site, BEYOND_DOUBT);
            self.opens(site, BEYOND_DOUBT)
                || (condition.normal != Normal::Signorini && site.normal().is_some_and(sinks))
                || (is_stuck && matches!(self.friction(condition, BEYOND_DOUBT), FrictionMode::Slip(_)))
        })
    }
}
