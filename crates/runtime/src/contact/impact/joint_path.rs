//! Routh's path for several contacts at once, while every slip runs straight, as it does in any planar motion.
//!
//! In compression the approaches fall in proportion. In restitution each contact pushes in proportion to e times the
//! impulse that it took, until together they have given back what they owe. Between the stops of the slips all is
//! linear, so the path is a few straight legs. A plank on two corners thus rebounds as its planar model does on one.

use super::{Rounds, Strike};
use crate::contact::coulomb::{Coulomb, Law};
use crate::contact::space::Site;
use crate::dynamics::{direction, length, pair};
use crate::linear::{add_scaled, dot, largest};

/// Below this share of the first speeds, a slip is at rest, or does not turn.
const NEGLIGIBLE: f64 = 1e-9;

impl Rounds<'_> {
    /// None, with nothing changed, if a slip turns or friction drives the rebound shut again.
    pub(super) fn by_joint_path(&mut self, group: &[usize]) -> Option<()> {
        let (mut sites, mut places) = (Vec::new(), Vec::new());
        for site in group.iter().map(|&site| &self.space.sites[site]) {
            let slip = places.len() + 1;
            sites.push(Site { normal: Some((0, places.len())), slip: slip..slip + site.slip.len(), ..site.clone() });
            places.extend(site.places());
        }
        let Coulomb { coupling, free: speeds, reach, .. } = self.space.problem(&places, &self.speeds);
        let (negligible, zeros) = (NEGLIGIBLE * largest(&speeds), vec![0.0; places.len()]);
        let mut path = Path { sites, coupling, reach, negligible, speeds, impulses: zeros.clone(), works: zeros };

        path.compress()?;
        path.restitute(&group.iter().map(|&site| self.restitution(site)).collect::<Vec<_>>())?;
        let work: f64 = path.works.iter().sum();
        let rounding = NEGLIGIBLE * largest(&path.impulses) * negligible.max(largest(&path.speeds));
        (work <= rounding).then(|| self.apply(group, &Strike { places, impulses: path.impulses }, work.min(0.0)))
    }
}

/// An impact in progress. Vectors have an entry for each row of its sites.
struct Path {
    sites: Vec<Site>,
    /// W, row by row.
    coupling: Vec<f64>,
    reach: Vec<f64>,
    negligible: f64,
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

impl Path {
    fn normals(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().map(super::normal)
    }

    fn most_legs(&self) -> usize {
        4 + 4 * self.sites.len()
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
        let mut pushes = vec![0.0; self.speeds.len()];
        self.normals().for_each(|normal| pushes[normal] = (-self.speeds[normal]).max(0.0) / self.reach[normal].powi(2));
        let leg = self.leg(Some(&pushes)).filter(|leg| leg.stop.is_finite() && dot(&pushes, &leg.changes) <= 0.0)?;
        self.take(&leg, leg.stop);
        Some(())
    }

    fn restitute(&mut self, restitutions: &[f64]) -> Option<()> {
        let mut pushes = vec![0.0; self.speeds.len()];
        self.normals().zip(restitutions).for_each(|(normal, e)| pushes[normal] = e * self.impulses[normal]);
        let mut owed = self.owed(restitutions, &pushes);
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
    fn owed(&self, restitutions: &[f64], pushes: &[f64]) -> f64 {
        let mut taken = vec![0.0; pushes.len()];
        self.normals().for_each(|normal| taken[normal] = self.impulses[normal]);
        let stopped = self.changes(&taken);
        let each = |energy: &dyn Fn(usize) -> f64| -> f64 {
            self.normals().zip(restitutions).map(|(normal, e)| e * e * energy(normal)).sum()
        };
        let share = dot(pushes, &self.changes(pushes)) / each(&|normal| taken[normal] * stopped[normal]);
        each(&|normal| -self.works[normal]) * if share > 0.0 { share.min(1.0) } else { 1.0 }
    }

    fn changes(&self, impulses: &[f64]) -> Vec<f64> {
        self.coupling.chunks_exact(impulses.len()).map(|row| dot(row, impulses)).collect()
    }

    fn slip(&self, site: &Site) -> Option<[f64; 2]> {
        let slip = (!site.slip.is_empty()).then(|| pair(site.slip.clone(), |place| self.speeds[place]));
        slip.filter(|&slip| length(slip) > self.negligible)
    }

    /// The leg from here with these normal impulses, or else with those that would end every approach.
    fn leg(&self, pushes: Option<&[f64]>) -> Option<Leg> {
        let impulses = self.solve(pushes)?;
        let (changes, mut stop) = (self.changes(&impulses), f64::INFINITY);
        for site in self.sites.iter().filter(|site| impulses[super::normal(site)] > 0.0) {
            let Some(slip) = self.slip(site) else { continue };
            let (way, change) = (direction(slip), pair(site.slip.clone(), |place| changes[place]));
            if (change[0] * way[1] - change[1] * way[0]).abs() > self.negligible {
                return None;
            } else if dot(&change, &way) < 0.0 {
                stop = stop.min(length(slip) / -dot(&change, &way));
            }
        }
        Some(Leg { impulses, changes, stop })
    }

    /// Sliding friction follows its normal impulse; friction at rest is an unknown of the contact problem.
    fn solve(&self, pushes: Option<&[f64]>) -> Option<Vec<f64>> {
        let unit = |place: usize| Vec::from_iter((0..self.speeds.len()).map(|other| f64::from(other == place)));
        let (mut known, mut unknowns, mut laws) = (vec![0.0; self.speeds.len()], Vec::new(), Vec::new());
        for site in &self.sites {
            let (normal, first, slip) = (super::normal(site), unknowns.len(), self.slip(site));
            let mut push = unit(normal);
            for (place, part) in site.slip.clone().zip(slip.map(direction).into_iter().flatten()) {
                push[place] = -site.mu * part;
            }
            match pushes {
                Some(pushes) => add_scaled(&mut known, pushes[normal], &push),
                None => {
                    laws.push(Law::Push(first));
                    unknowns.push((normal, push));
                }
            }
            if slip.is_none() && !site.slip.is_empty() {
                let fixed = pushes.map_or(0.0, |pushes| site.mu * pushes[normal]);
                let rows = unknowns.len()..unknowns.len() + site.slip.len();
                laws.push(Law::Disc { rows, fixed, pressed_by: pushes.is_none().then_some((first, site.mu)) });
                unknowns.extend(site.slip.clone().map(|place| (place, unit(place))));
            }
        }
        let mut free = self.changes(&known);
        self.normals().for_each(|normal| free[normal] = self.speeds[normal]);
        let effects: Vec<Vec<f64>> = unknowns.iter().map(|(_, impulses)| self.changes(impulses)).collect();
        let places = || unknowns.iter().map(|&(place, _)| place);
        let problem = Coulomb {
            coupling: places().flat_map(|place| effects.iter().map(move |effect| effect[place])).collect(),
            free: places().map(|place| free[place]).collect(),
            laws,
            reach: places().map(|place| self.reach[place]).collect(),
        };
        for ((_, impulses), size) in unknowns.iter().zip(problem.solve()?.force) {
            add_scaled(&mut known, size, impulses);
        }
        Some(known)
    }

    fn take(&mut self, leg: &Leg, length: f64) {
        for (place, work) in self.works.iter_mut().enumerate() {
            *work += length * leg.impulses[place] * (self.speeds[place] + length * leg.changes[place] / 2.0);
        }
        add_scaled(&mut self.speeds, length, &leg.changes);
        add_scaled(&mut self.impulses, length, &leg.impulses);
    }
}
