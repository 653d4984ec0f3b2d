//! The rounds of an impact for a Lagrangian that is quadratic in the rates, where speeds are linear in the impulses.

use dalembert_system::Diagnostic;

use super::balance::{Linear, balance};
use super::phases::{plastic, two_phases};
use super::rounds::{Next, Rounds};
use super::{GAIN, Impact, Substitute, Substitution, joint_path, newton, routh};
use crate::constraint::Workspace;
use crate::contact::{ContactIsland, ContactSpace, jam};
use crate::linear::{add_scaled, dot, largest, scatter};
use crate::scales::{ROUNDING, Scales};
use crate::state::State;

/// Two contacts feel each other if an impulse on one moves the other by more than this share.
const COUPLED: f64 = 1e-13;

/// An impulse below this share of the largest beside it is the error of their solution, and is not told of.
const NEGLIGIBLE: f64 = 1e-10;

/// The impulse at each of an island's places, and the work that it does on the relative motion.
pub(super) type Strike = (Vec<f64>, f64);

/// Some sites of an island that are struck together, ascending.
pub(super) struct Group<'a> {
    pub(super) island: &'a ContactIsland,
    pub(super) sites: &'a [usize],
    /// For each site of the island.
    pub(super) restitutions: &'a [f64],
    /// For each site, the approach that is only the error of the steps.
    pub(super) steady: &'a [f64],
    pub(super) speeds: &'a [f64],
}

/// `first` are the contacts of the first round.
pub(super) fn resolve(
    workspace: &mut Workspace,
    state: &State,
    scales: &Scales,
    touching: &[usize],
    first: &[usize],
) -> Result<Impact, Diagnostic> {
    let description = state.description();
    let equations =
        workspace.evaluator.at(state, &ContactSpace::rows_for(state, touching, &[])).map_err(|it| it.explain(state))?;
    let (space, rows) =
        (ContactSpace::new(equations, &mut workspace.factorization, scales, touching, &[]), equations.rows);
    let mut struck: Vec<usize> = first.iter().map(|&contact| description.contacts[contact].row).collect();
    struck.sort_unstable();
    let (mut impact, mut impulses, drives) = (Impact::default(), space.zeros(), space.drives());
    for island in space.islands(|row| struck.binary_search(&row).is_ok()) {
        let (speeds, contacts) = (space.speeds(&island), island.sites.iter().filter_map(|site| site.contact));
        let steady = island
            .sites
            .iter()
            .map(|site| site.places.start)
            .map(|at| scales.steady(&rows, island.rows[at]) * island.weights[at]);
        let mut sequence = Sequence {
            restitutions: contacts.clone().map(|contact| state.restitution(contact)).collect(),
            is_newton: contacts.clone().map(|contact| description.contacts[contact].law.newton).collect(),
            contacts: contacts.collect(),
            steady: steady.collect(),
            drives: &drives[island.places.clone()],
            impulses: &mut impulses[island.places.clone()],
            impact: &mut impact,
            island: &island,
            speeds,
        };
        let first = (0..island.sites.len())
            .filter(|&site| struck.binary_search(&island.rows[island.sites[site].places.start]).is_ok());
        sequence.run(first.collect()).map_err(|contact| jam(description, contact))?;
    }
    impact.rates = space.effect(&impulses);
    add_scaled(&mut impact.rates, 1.0, state.rates());
    Ok(impact)
}

/// The rounds in one island. Speeds and impulses are scaled, by place.
struct Sequence<'a> {
    island: &'a ContactIsland,
    /// By site; the last is the approach that is only the error of the steps.
    contacts: Vec<usize>,
    restitutions: Vec<f64>,
    is_newton: Vec<bool>,
    steady: Vec<f64>,
    speeds: Vec<f64>,
    drives: &'a [f64],
    impulses: &'a mut [f64],
    impact: &'a mut Impact,
}

impl Sequence<'_> {
    /// Fails with a contact that no finite impulse stops.
    fn run(&mut self, mut approaching: Vec<usize>) -> Result<(), usize> {
        let mut rounds = Rounds::new(self.contacts.len());
        while let Some(&first) = approaching.first() {
            let each = approaching
                .iter()
                .map(|&site| (site, self.restitutions[site], self.approach(site) / self.steady[site]));
            match rounds.next(each) {
                _ if rounds.is_endless() => return Err(self.contacts[first]),
                Next::Strike => self.round(&approaching)?,
                next => {
                    let takes_part = |&site: &usize| {
                        rounds.has_struck(site) || self.restitutions[site] == 0.0 || next == Next::GiveUp
                    };
                    let lost = self.collapse(&Vec::from_iter((0..self.contacts.len()).filter(takes_part)), first)?;
                    if next == Next::GiveUp {
                        self.substitute(Substitute::Plastic, first, lost);
                    }
                }
            }
            approaching = (0..self.contacts.len()).filter(|&site| self.approach(site) > self.steady[site]).collect();
        }
        Ok(())
    }

    fn round(&mut self, approaching: &[usize]) -> Result<(), usize> {
        let leaders = Vec::from_iter(
            approaching.iter().copied().filter(|&site| self.is_newton[site] && self.approach(site) > self.steady[site]),
        );
        if leaders.is_empty() {
            return self.groups(approaching.to_vec()).iter().try_for_each(|group| self.strike(group));
        }
        let takes_part = |site: &usize| self.is_newton[*site] || approaching.contains(site);
        for mut sites in self.groups((0..self.contacts.len()).filter(takes_part).collect()) {
            let leader = sites.iter().copied().find(|site| leaders.contains(site));
            if let Some((leader, strike)) = leader.and_then(|it| Some((it, newton::strike(&self.group(&sites))?))) {
                let terms: f64 =
                    strike.0.iter().zip(&self.speeds).map(|(impulse, speed)| (impulse * speed).abs()).sum();
                self.impact.gains.extend((strike.1 > GAIN * terms).then_some((self.contacts[leader], strike.1)));
                self.apply(&sites, &strike);
                continue;
            }
            sites.retain(|site| approaching.contains(site));
            let before = self.impact.work();
            self.groups(sites).iter().try_for_each(|group| self.strike(group))?;
            if let Some(leader) = leader {
                self.substitute(Substitute::Stronge, leader, before - self.impact.work());
            }
        }
        Ok(())
    }

    fn approach(&self, site: usize) -> f64 {
        -self.speeds[self.island.sites[site].places.start]
    }

    /// Splits sites into groups that do not feel one another.
    fn groups(&self, mut sites: Vec<usize>) -> Vec<Vec<usize>> {
        let (island, mut groups) = (self.island, Vec::new());
        while !sites.is_empty() {
            let (mut group, mut next) = (vec![sites.remove(0)], 0);
            while next < group.len() && !sites.is_empty() {
                let mut forces = island.zeros();
                let places = group[next..].iter().flat_map(|&site| island.sites[site].places.clone());
                places.for_each(|place| forces[place] = 1.0 + scatter(place + 1));
                let motion = island.response(&forces);
                next = group.len();
                group.extend(
                    sites.extract_if(.., |&mut site| largest(&motion[island.sites[site].places.clone()]) > COUPLED),
                );
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups
    }

    fn group<'s>(&'s self, sites: &'s [usize]) -> Group<'s> {
        Group {
            island: self.island,
            sites,
            restitutions: &self.restitutions,
            steady: &self.steady,
            speeds: &self.speeds,
        }
    }

    fn strike(&mut self, sites: &[usize]) -> Result<(), usize> {
        let group = self.group(sites);
        let has_friction = sites.iter().any(|&site| self.island.sites[site].friction.is_some());
        let strike = match *sites {
            [site] => self.alone(site),
            // Routh's path is known only while the slips run straight.
            _ if has_friction => joint_path::follow(&group).or_else(|| two_phases(&group)),
            _ => two_phases(&group),
        };
        if let Some(strike) = strike {
            self.apply(sites, &strike);
            return Ok(());
        }
        let fastest =
            *sites.iter().max_by(|&&a, &&b| self.approach(a).total_cmp(&self.approach(b))).expect("a group has a site");
        let strike = self.alone(fastest).filter(|_| has_friction).ok_or(self.contacts[sites[0]])?;
        self.apply(&[fastest], &strike);
        self.substitute(Substitute::OneAtATime, fastest, -strike.1);
        Ok(())
    }

    /// One plastic impact on these sites. Returns the energy that it takes.
    fn collapse(&mut self, sites: &[usize], culprit: usize) -> Result<f64, usize> {
        let with_friction = plastic(&self.group(sites), true);
        let is_frictionless = with_friction.is_none();
        let strike = with_friction.or_else(|| plastic(&self.group(sites), false)).ok_or(self.contacts[culprit])?;
        self.apply(sites, &strike);
        if is_frictionless {
            self.substitute(Substitute::Frictionless, culprit, -strike.1);
        }
        Ok(-strike.1)
    }

    fn substitute(&mut self, law: Substitute, site: usize, lost: f64) {
        self.impact.substitutions.push(Substitution { law, contact: self.contacts[site], lost });
    }

    fn alone(&self, index: usize) -> Option<Strike> {
        let (site, restitution, mut impulses) =
            (&self.island.sites[index], self.restitutions[index], self.island.zeros());
        let padded =
            |values: &[f64]| std::array::from_fn(|i| site.places.clone().nth(i).map_or(0.0, |place| values[place]));
        let row =
            |i: usize| site.places.clone().nth(i).map_or([0.0; 3], |place| padded(&self.island.unit_response(place)));
        let (delassus, speeds): ([[f64; 3]; 3], _) = (std::array::from_fn(row), padded(&self.speeds));
        if site.friction.is_none() {
            let response = Linear { approach: speeds[0], mobility: delassus[0][0] };
            let stop = Some(-response.approach / response.mobility).filter(|stop| stop.is_finite())?;
            let (impulse, lost) = balance(&response, [speeds[0], ROUNDING * speeds[0].abs() / 4.0], restitution, stop)?;
            impulses[site.places.start] = impulse;
            return Some((impulses, -lost));
        }
        let path = routh::follow(delassus, speeds, site.mu, restitution)?;
        impulses[site.places.clone()].copy_from_slice(&path.impulse[..site.places.len()]);
        Some((impulses, path.work.min(0.0)))
    }

    /// The sites share the work by their impulses, and each adds its drive's.
    fn apply(&mut self, sites: &[usize], (impulses, work): &Strike) {
        let island = self.island;
        let normal =
            |site: usize| impulses[island.sites[site].places.start] * island.weights[island.sites[site].places.start];
        let total: f64 = sites.iter().map(|&site| normal(site)).sum();
        let least = NEGLIGIBLE * largest(impulses);
        for &site in sites.iter().filter(|&&site| impulses[island.sites[site].places.start] > least) {
            let places = island.sites[site].places.clone();
            let driven = dot(&impulses[places.clone()], &self.drives[places]);
            self.impact.record(self.contacts[site], normal(site), work * normal(site) / total - driven);
        }
        add_scaled(self.impulses, 1.0, impulses);
        add_scaled(&mut self.speeds, 1.0, &island.response(impulses));
    }
}
