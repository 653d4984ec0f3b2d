//! The contacts, frictions and constraints of one island, as plain numbers.
//!
//! Vectors have an entry for each of the island's places, and are scaled as the rows of its Jacobian are: a motion is
//! multiplied by its place's weight, and a force divided by it.

use std::ops::Range;

use super::problem::{Cone, ContactProblem, Effort, Method};
use super::solver::solve;
use crate::constraint::{Combination, WEAK, softness};
use crate::linear::{Band, Cholesky, Envelope};

/// A contact, or a friction with a given bound, by its places.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) contact: Option<usize>,
    /// The friction, if it acts.
    pub(crate) friction: Option<usize>,
    /// A contact's normal comes first; `slip` are the rest.
    pub(crate) places: Range<usize>,
    pub(crate) slip: Range<usize>,
    /// μ, for a contact.
    pub(crate) mu: f64,
}

impl Site {
    pub(crate) fn normal(&self) -> Option<usize> {
        self.contact.map(|_| self.places.start)
    }
}

/// What is asked of a contact's normal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Normal {
    /// It pushes or opens.
    Signorini,
    /// It is held still, by a push or a pull.
    Held,
    Known(f64),
}

/// What is asked of a friction.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tangential {
    Off,
    /// It holds within its disc, or slides at the edge. The radius is this plus μ times the normal force.
    Coulomb(f64),
    /// It is held still, by any force.
    Held,
    /// It opposes a slip in this direction, with that same radius.
    Sliding([f64; 2], f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub(crate) site: usize,
    pub(crate) normal: Normal,
    pub(crate) tangential: Tangential,
}

/// The solution of a contact problem on an island.
pub(crate) struct Outcome {
    /// With the friction that slides, and the constraints' reactions.
    pub(crate) forces: Vec<f64>,
    pub(crate) motion: Vec<f64>,
    /// The most by which a motion misses its law.
    pub(crate) error: f64,
    pub(crate) method: Method,
}

pub(crate) struct ContactIsland {
    /// Its places among those of all islands.
    pub(crate) places: Range<usize>,
    pub(crate) sites: Vec<Site>,
    /// The row and the weight of each place.
    pub(crate) rows: Vec<usize>,
    pub(crate) weights: Vec<f64>,
    delassus: Band,
    /// A basis of the constraints, and the factor of its Delassus matrix.
    pivots: Vec<usize>,
    constraints: Cholesky,
    noise: f64,
}

impl ContactIsland {
    /// `noise` is the share by which redundant rows may disagree through the error of integration alone.
    pub(super) fn new(
        jacobian: &crate::constraint::Jacobian,
        places: Range<usize>,
        sites: Vec<Site>,
        pivots: &[usize],
        noise: f64,
    ) -> Self {
        let (delassus, pivots) =
            (jacobian.delassus().block(places.clone()), Vec::from_iter(pivots.iter().map(|it| it - places.start)));
        let (mut envelope, mut constraints) = (Envelope::default(), Cholesky::default());
        envelope.restrict(delassus.envelope(), &pivots);
        constraints.reset((0..pivots.len()).map(|pivot| envelope.columns(pivot).start));
        constraints.fill(|i, j| delassus[(pivots[i], pivots[j])]);
        constraints.factor(|_, pivot, _| pivot > 0.0);
        let (rows, weights) = (jacobian.rows()[places.clone()].to_vec(), jacobian.weights()[places.clone()].to_vec());
        Self { places, sites, rows, weights, delassus, pivots, constraints, noise }
    }

    pub(crate) fn zeros(&self) -> Vec<f64> {
        vec![0.0; self.rows.len()]
    }

    fn add_motion(&self, forces: &[f64], motion: &mut [f64]) {
        for (place, &force) in forces.iter().enumerate().filter(|(_, force)| **force != 0.0) {
            Combination::unit(place).add_response(force, &self.delassus, motion);
        }
    }

    /// The motion that these forces cause, with the constraints kept.
    pub(crate) fn response(&self, forces: &[f64]) -> Vec<f64> {
        let mut motion = self.zeros();
        self.add_motion(forces, &mut motion);
        let is_weak = (0..self.pivots.len()).any(|pivot| self.constraints.diagonal(pivot) < WEAK);
        for _ in 0..usize::from(!self.pivots.is_empty()) + usize::from(is_weak) {
            let mut reactions: Vec<f64> = self.pivots.iter().map(|&place| -motion[place]).collect();
            self.constraints.solve(&mut reactions);
            for (&place, &reaction) in self.pivots.iter().zip(&reactions) {
                Combination::unit(place).add_response(reaction, &self.delassus, &mut motion);
            }
        }
        motion
    }

    /// The same, for a unit force at one place.
    pub(crate) fn unit_response(&self, place: usize) -> Vec<f64> {
        let mut forces = self.zeros();
        forces[place] = 1.0;
        let mut motion = self.response(&forces);
        // A row of which the constraints leave only rounding cannot be moved by a force, and moves nothing.
        if motion[place] < 64.0 * f64::EPSILON * self.delassus[(place, place)] {
            motion.fill(0.0);
        }
        motion
    }

    /// The forces that meet these conditions, whose sites are ascending, when the motion without them is `free`. Other
    /// sites take no force. None if no finite forces do.
    pub(crate) fn solve(&self, conditions: &[Condition], free: &[f64], guess: Option<&[f64]>) -> Option<Outcome> {
        self.solve_with(Effort::Full, conditions, free, guess)
    }

    /// Some forces, without the constraints' reactions.
    pub(crate) fn at_sites(&self, mut forces: Vec<f64>) -> Vec<f64> {
        self.pivots.iter().for_each(|&place| forces[place] = 0.0);
        forces
    }

    /// [`Self::solve`], with another effort.
    pub(super) fn solve_with(
        &self,
        effort: Effort,
        conditions: &[Condition],
        free: &[f64],
        guess: Option<&[f64]>,
    ) -> Option<Outcome> {
        let Unknowns { places, effects, cones, mut known } = self.unknowns(conditions);
        let mut motion = free.to_vec();
        self.add_motion(&known, &mut motion);
        let (mut envelope, mut delassus) = (Envelope::default(), Band::default());
        envelope.restrict(self.delassus.envelope(), &places);
        delassus.reset(&envelope);
        for (index, &place) in places.iter().enumerate() {
            Combination::unit(place).couple(&self.delassus, &effects[envelope.columns(index)], delassus.row_mut(index));
        }
        let is_soft = |place: &usize| self.pivots.binary_search(place).is_err();
        let soft: Vec<usize> = places.iter().copied().filter(is_soft).collect();
        let mut compliances = softness(&self.weights, &soft);
        let softness =
            places.iter().map(|place| if is_soft(place) { compliances.next().unwrap_or(0.0) } else { 0.0 }).collect();
        let pick = |values: &[f64]| Vec::from_iter(places.iter().map(|&place| values[place]));
        let problem = ContactProblem { delassus, free: pick(&motion), cones, softness, noise: self.noise, effort };
        let solution = solve(&problem, guess.map(pick).as_deref())?;
        for (effect, &size) in effects.iter().zip(&solution.forces).filter(|(_, size)| **size != 0.0) {
            effect.add_to(size, &mut known);
            effect.add_response(size, &self.delassus, &mut motion);
        }
        Some(Outcome { forces: known, motion, error: solution.error, method: solution.method })
    }

    fn unknowns(&self, conditions: &[Condition]) -> Unknowns {
        let mut all = Unknowns { places: Vec::new(), effects: Vec::new(), cones: Vec::new(), known: self.zeros() };
        let mut pivots = self.pivots.iter().copied().peekable();
        for condition in conditions {
            let site = &self.sites[condition.site];
            while let Some(place) = pivots.next_if(|&place| place < site.places.start) {
                all.push(place, Combination::unit(place));
            }
            all.add(site, condition);
        }
        pivots.for_each(|place| all.push(place, Combination::unit(place)));
        all
    }
}

struct Unknowns {
    places: Vec<usize>,
    effects: Vec<Combination>,
    cones: Vec<Cone>,
    /// By place.
    known: Vec<f64>,
}

impl Unknowns {
    fn push(&mut self, place: usize, effect: Combination) {
        self.places.push(place);
        self.effects.push(effect);
    }

    fn add(&mut self, site: &Site, &Condition { normal, tangential, .. }: &Condition) {
        let tangential = if site.slip.is_empty() { Tangential::Off } else { tangential };
        let mut cone = Cone { normal: None, slip: 0..0, bound: 0.0, mu: site.mu };
        if let Some(place) = site.normal() {
            let effect = match tangential {
                Tangential::Sliding(direction, _) => Combination::dragging(place, site.slip.len(), site.mu, direction),
                _ => Combination::unit(place),
            };
            if let Normal::Known(force) = normal {
                effect.add_to(force, &mut self.known);
                cone.bound = site.mu * force;
            } else {
                cone.normal = (normal == Normal::Signorini).then_some(self.places.len());
                self.push(place, effect);
            }
        }
        match tangential {
            Tangential::Off => {}
            Tangential::Sliding(direction, size) => {
                site.slip.clone().zip(direction).for_each(|(place, part)| self.known[place] -= size * part);
            }
            Tangential::Held => site.slip.clone().for_each(|place| self.push(place, Combination::unit(place))),
            Tangential::Coulomb(bound) => {
                (cone.slip, cone.bound) = (self.places.len()..self.places.len() + site.slip.len(), cone.bound + bound);
                site.slip.clone().for_each(|place| self.push(place, Combination::unit(place)));
            }
        }
        if cone.normal.is_some() || !cone.slip.is_empty() {
            self.cones.push(cone);
        }
    }
}
