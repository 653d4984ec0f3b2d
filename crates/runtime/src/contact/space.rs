//! A few contact and friction rows as the constrained mechanism feels them.

use std::ops::Range;

use super::coulomb::{Coulomb, Law};
use crate::dynamics::Dynamics;
use crate::linear::{add_scaled, dot, norm};

/// A row of which the constraints leave less than this share cannot be moved by a force.
const LOCKED: f64 = 1e-7;

/// A contact or a given friction, by its places among the rows of a [`Space`].
#[derive(Clone, Debug)]
pub(super) struct Site {
    /// The contact, and the place of its row.
    pub(super) normal: Option<(usize, usize)>,
    /// The friction, if it acts.
    pub(super) friction: Option<usize>,
    /// The places of the friction's rows.
    pub(super) slip: Range<usize>,
    /// μ, for a contact.
    pub(super) mu: f64,
}

impl Site {
    pub(super) fn places(&self) -> Range<usize> {
        self.normal.map_or(self.slip.start, |(_, place)| place)..self.slip.end
    }
}

/// Whitened rows with their parts along the constraints taken out, so that the constraints need no more thought.
pub(super) struct Space {
    /// The contacts in the order given, then the given frictions.
    pub(super) sites: Vec<Site>,
    /// The row at each place.
    pub(super) rows: Vec<usize>,
    size: usize,
    whole: Vec<f64>,
    free: Vec<f64>,
    /// For each place, the length of the longest whole column of its site.
    pub(super) reach: Vec<f64>,
    /// The whitened rates that driven constraints impose.
    pub(super) driven: Vec<f64>,
}

impl Space {
    /// After `load_terms`. Loads the rows, and leaves `dynamics.span` on the constraints.
    pub(super) fn new(dynamics: &mut Dynamics, contacts: &[usize], given: &[usize]) -> Self {
        let (sites, rows) = lay_out(dynamics, contacts, given);
        dynamics.load_rows(&rows);
        let constraints = dynamics.links.constraint_rows.clone();
        dynamics.span_of(&constraints);

        let size = dynamics.layout.rates;
        let mut whole = vec![0.0; size * rows.len()];
        for (column, &row) in whole.chunks_exact_mut(size).zip(&rows) {
            dynamics.rows.push(row, 1.0, column);
            dynamics.mass.whiten(column);
        }
        let mut reach = vec![0.0; rows.len()];
        for site in &sites {
            let longest = site.places().map(|place| norm(&whole[place * size..][..size])).fold(0.0, f64::max);
            reach[site.places()].fill(if longest > 0.0 { longest } else { 1.0 });
        }
        let mut free = whole.clone();
        let mut driven = vec![0.0; size];
        if !constraints.is_empty() {
            for column in free.chunks_exact_mut(size) {
                let before = norm(column);
                dynamics.span.remove_from(column);
                if norm(column) < LOCKED * before {
                    column.fill(0.0);
                }
            }
            let imposed = |column: usize| -dynamics.rows.offset(constraints[column]);
            dynamics.span.add_reaching(imposed, &mut driven, &mut Vec::new());
        }
        Self { sites, rows, size, whole, free, reach, driven }
    }

    pub(super) fn whole(&self, place: usize) -> &[f64] {
        &self.whole[place * self.size..][..self.size]
    }

    fn free(&self, place: usize) -> &[f64] {
        &self.free[place * self.size..][..self.size]
    }

    /// Wᵢⱼ: how much a unit impulse on one row changes the speed of another.
    pub(super) fn coupling(&self, i: usize, j: usize) -> f64 {
        dot(self.free(i), self.free(j))
    }

    pub(super) fn speeds(&self, dynamics: &Dynamics) -> Vec<f64> {
        self.rows.iter().map(|&row| dynamics.rows.speed(row, dynamics.rates())).collect()
    }

    /// The part of a row's speed that is imposed, by a moving wall or a driven constraint.
    pub(super) fn drive(&self, dynamics: &Dynamics, place: usize) -> f64 {
        dynamics.rows.offset(self.rows[place]) + dot(self.whole(place), &self.driven)
    }

    /// The whitened acceleration under `force`, with the constraints but none of these rows acting.
    pub(super) fn unopposed(dynamics: &Dynamics, mut force: Vec<f64>) -> Vec<f64> {
        dynamics.mass.whiten(&mut force);
        dynamics.span.remove_from(&mut force);
        let bias = |column: usize| -dynamics.rows.bias(dynamics.links.constraint_rows[column]);
        dynamics.span.add_reaching(bias, &mut force, &mut Vec::new());
        force
    }

    /// Adds the whitened effect of a force or impulse on each row.
    pub(super) fn add_effect(&self, forces: &[f64], motion: &mut [f64]) {
        for (place, &force) in forces.iter().enumerate() {
            add_scaled(motion, force, self.free(place));
        }
    }

    /// Changes the rates by an impulse on each row.
    pub(super) fn strike(&self, dynamics: &mut Dynamics, impulses: &[f64]) {
        let mut jump = vec![0.0; self.size];
        self.add_effect(impulses, &mut jump);
        dynamics.mass.unwhiten(&mut jump);
        add_scaled(dynamics.rates_mut(), 1.0, &jump);
    }

    /// The work of impulses that have just changed the speeds from `before`.
    pub(super) fn work(&self, dynamics: &Dynamics, impulses: &[f64], before: &[f64]) -> f64 {
        let mean = |(place, after): (usize, f64)| (before[place] + after) / 2.0 - self.drive(dynamics, place);
        self.speeds(dynamics)
            .into_iter()
            .enumerate()
            .map(mean)
            .zip(impulses)
            .map(|(speed, impulse)| speed * impulse)
            .sum()
    }

    /// The contact problem on some of the places, with no laws yet.
    pub(super) fn problem(&self, places: &[usize], free: &[f64]) -> Coulomb {
        Coulomb {
            coupling: places.iter().flat_map(|&i| places.iter().map(move |&j| self.coupling(i, j))).collect(),
            free: places.iter().map(|&place| free[place]).collect(),
            laws: Vec::new(),
            reach: places.iter().map(|&place| self.reach[place]).collect(),
        }
    }
}

/// The laws of a site whose rows start at `first` in a problem. `fixed` bounds a given friction.
pub(super) fn laws(site: &Site, first: usize, with_friction: bool, fixed: f64) -> impl Iterator<Item = Law> {
    let slip = first + usize::from(site.normal.is_some());
    let pressed_by = site.normal.map(|_| (first, site.mu));
    let disc = Law::Disc { rows: slip..slip + site.slip.len(), fixed, pressed_by };
    site.normal.map(|_| Law::Push(first)).into_iter().chain((with_friction && !site.slip.is_empty()).then_some(disc))
}

fn lay_out(dynamics: &Dynamics, contacts: &[usize], given: &[usize]) -> (Vec<Site>, Vec<usize>) {
    let description = dynamics.description();
    let mut rows = Vec::new();
    let mut site = |contact: Option<usize>, friction: Option<(usize, f64)>| {
        let normal = contact.map(|contact| (contact, rows.len()));
        rows.extend(contact.map(|contact| description.contacts[contact].row));
        let start = rows.len();
        rows.extend(friction.iter().flat_map(|&(friction, _)| description.frictions[friction].rows.clone()));
        let (friction, mu) = friction.unzip();
        Site { normal, friction, slip: start..rows.len(), mu: mu.unwrap_or(0.0) }
    };
    let mut sites: Vec<Site> = contacts.iter().map(|&each| site(Some(each), dynamics.friction_of(each))).collect();
    sites.extend(given.iter().map(|&each| site(None, Some((each, 0.0)))));
    (sites, rows)
}
