//! Routh's path for several contacts at once, while every slip runs straight, as it does in any planar motion.
//!
//! In compression the approaches fall in proportion. In restitution each contact pushes in proportion to e times the
//! impulse that it took, until together they have given back what they owe. Between the stops of the slips all is
//! linear, so the path is a few straight legs. A plank on two corners thus rebounds as its planar model does on one.

use super::quadratic::{Group, Strike};
use crate::contact::{Condition, Normal, Site, Tangential};
use crate::linear::{add_scaled, direction, dot, largest, length, pair};

/// This share of the first speeds is their rounding, and that of the contact problem.
const NEGLIGIBLE: f64 = 1e-9;

/// A slip runs straight if it turns by no more than this many times the error of a step. The errors of a run add up,
/// and must not decide between this law and the other.
const STRAIGHT: f64 = 1e4;

/// But never by more than this share of the first speeds.
const ASKEW: f64 = 0.01;

/// None if a slip turns, or friction drives the rebound shut again.
pub(super) fn follow(group: &Group) -> Option<Strike> {
    let island = group.island;
    let fastest =
        group.sites.iter().map(|&site| largest(&group.speeds[island.sites[site].places.clone()])).fold(0.0, f64::max);
    let (speeds, impulses, works) = (group.speeds.to_vec(), island.zeros(), island.zeros());
    let (negligible, error) =
        (NEGLIGIBLE * fastest, group.sites.iter().map(|&it| group.steady[it]).fold(0.0, f64::max));
    let sideways = negligible + (STRAIGHT * error).min(ASKEW * fastest);
    let mut path = Path { group, negligible, sideways, speeds, impulses, works };
    path.compress()?;
    path.restitute()?;
    let work: f64 = path.works.iter().sum();
    (work <= path.negligible * largest(&path.impulses)).then_some((path.impulses, work.min(0.0)))
}

/// An impact in progress. Vectors have an entry for each place of the island.
struct Path<'a> {
    group: &'a Group<'a>,
    negligible: f64,
    /// A slip this slow is at rest, and one that turns by this much runs straight.
    sideways: f64,
    speeds: Vec<f64>,
    impulses: Vec<f64>,
    works: Vec<f64>,
}

/// A straight part of the path.
struct Leg {
    /// For each unit of its length.
    impulses: Vec<f64>,
    changes: Vec<f64>,
    /// The length at which a slip stops.
    stop: f64,
}

impl Path<'_> {
    fn sites(&self) -> impl Iterator<Item = &Site> {
        self.group.sites.iter().map(|&site| &self.group.island.sites[site])
    }

    /// The place of each normal, with its restitution.
    fn normals(&self) -> impl Iterator<Item = (usize, f64)> {
        self.sites().zip(self.group.sites).map(|(site, &index)| (site.places.start, self.group.restitutions[index]))
    }

    /// A vector with this value at each normal, given its place and restitution.
    fn at_normals(&self, value: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let mut values = self.group.island.zeros();
        self.normals().for_each(|(place, restitution)| values[place] = value(place, restitution));
        values
    }

    fn most_legs(&self) -> usize {
        4 + 4 * self.group.sites.len()
    }

    fn compress(&mut self) -> Option<()> {
        for _ in 0..self.most_legs() {
            let Some(leg) = self.leg(None) else {
                self.jam()?;
                continue;
            };
            self.take(&leg, leg.stop.min(1.0));
            if leg.stop >= 1.0 {
                return Some(());
            }
        }
        None
    }

    /// Where sliding friction only drives the contacts shut (Painlevé), each pushes by its approach until a slip stops.
    fn jam(&mut self) -> Option<()> {
        let pushes = self.at_normals(|place, _| (-self.speeds[place]).max(0.0));
        let leg = self.leg(Some(&pushes)).filter(|leg| leg.stop.is_finite() && dot(&pushes, &leg.changes) <= 0.0)?;
        self.take(&leg, leg.stop);
        Some(())
    }

    fn restitute(&mut self) -> Option<()> {
        let pushes = self.at_normals(|place, restitution| restitution * self.impulses[place]);
        let mut owed = self.owed(&pushes);
        if owed <= 0.0 {
            return Some(());
        }
        for _ in 0..self.most_legs() {
            let leg = self.leg(Some(&pushes))?;
            // Over a length s the normal forces give back power·s + growth·s²/2.
            let (power, growth) = (dot(&pushes, &self.speeds).max(0.0), dot(&pushes, &leg.changes));
            let end = 2.0 * owed / (power + (power * power + 2.0 * growth * owed).sqrt());
            let length = leg.stop.min(end);
            if !(length.is_finite() && power + growth * length >= 0.0) {
                return None;
            }
            self.take(&leg, length);
            owed -= length * (power + growth * length / 2.0);
            if length == end {
                return Some(());
            }
        }
        None
    }

    /// e² times the energy that each contact stored; less if unequal restitutions would give back less with no friction.
    fn owed(&self, pushes: &[f64]) -> f64 {
        let (island, taken) = (self.group.island, self.at_normals(|place, _| self.impulses[place]));
        let stopped = island.response(&taken);
        let each =
            |energy: &dyn Fn(usize) -> f64| -> f64 { self.normals().map(|(place, e)| e * e * energy(place)).sum() };
        let share = dot(pushes, &island.response(pushes)) / each(&|place| taken[place] * stopped[place]);
        each(&|place| -self.works[place]) * if share > 0.0 { share.min(1.0) } else { 1.0 }
    }

    fn slip(&self, site: &Site) -> Option<[f64; 2]> {
        let slip = (!site.slip.is_empty()).then(|| pair(site.slip.clone(), |place| self.speeds[place]));
        slip.filter(|&slip| length(slip) > self.sideways)
    }

    /// The leg from here with these normal impulses, or else with those that would end every approach. Sliding
    /// friction follows its normal impulse; friction at rest is an unknown of the contact problem.
    fn leg(&self, pushes: Option<&[f64]>) -> Option<Leg> {
        let conditions = self.sites().zip(self.group.sites).map(|(site, &index)| Condition {
            site: index,
            normal: pushes.map_or(Normal::Signorini, |pushes| Normal::Known(pushes[site.places.start])),
            tangential: self
                .slip(site)
                .map_or(Tangential::Coulomb(0.0), |slip| Tangential::Sliding(direction(slip), 0.0)),
        });
        let (island, free) = (self.group.island, self.at_normals(|place, _| self.speeds[place]));
        let impulses = island.at_sites(island.solve(&Vec::from_iter(conditions), &free, None)?.forces);
        let (changes, mut stop) = (island.response(&impulses), f64::INFINITY);
        for site in self.sites().filter(|site| impulses[site.places.start] > 0.0) {
            let Some(slip) = self.slip(site) else { continue };
            let (way, change) = (direction(slip), pair(site.slip.clone(), |place| changes[place]));
            if (change[0] * way[1] - change[1] * way[0]).abs() > self.sideways {
                return None;
            } else if dot(&change, &way) < 0.0 {
                stop = stop.min(length(slip) / -dot(&change, &way));
            }
        }
        Some(Leg { impulses, changes, stop })
    }

    fn take(&mut self, leg: &Leg, length: f64) {
        for (place, work) in self.works.iter_mut().enumerate() {
            *work += length * leg.impulses[place] * (self.speeds[place] + length * leg.changes[place] / 2.0);
        }
        add_scaled(&mut self.speeds, length, &leg.changes);
        add_scaled(&mut self.impulses, length, &leg.impulses);
    }
}
