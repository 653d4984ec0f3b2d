//! All the impacts of one instant, in rounds.
//!
//! In each round the contacts that approach take their impulses together. Those that this sets approaching follow in
//! the next. Nothing depends on the order of the contacts.

use dalembert_system::Diagnostic;

use super::balance::balance;
use super::choose::Thresholds;
use super::coulomb::{Coulomb, Law};
use super::routh;
use super::space::{Site, Space, laws};
use crate::dynamics::Dynamics;
use crate::linear::dot;

/// After this many rounds, one plastic impact on all the touching contacts ends them.
const ROUNDS: usize = 1000;

/// So it does when the approaches have fallen to this share of the first.
const SPENT: f64 = 1e-9;

/// What one contact took in all the rounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub(crate) contact: usize,
    /// Along the normal.
    pub(crate) impulse: f64,
    /// The energy that the law says it added.
    pub(crate) work: f64,
}

/// Changes the rates so that no touching contact approaches, and books the work. Returns the blows in the order of
/// the rounds. The contacts in `locking` are struck although they do not approach. After `load_terms`.
pub(crate) fn collide(
    dynamics: &mut Dynamics,
    touching: &[usize],
    locking: &[usize],
    thresholds: &Thresholds,
) -> Result<Vec<Blow>, Diagnostic> {
    let mut rounds = Rounds::new(dynamics, touching, thresholds);
    let mut approaching = rounds.approaching(0.0);
    approaching.extend(locking.iter().filter_map(|contact| touching.binary_search(contact).ok()));
    if approaching.is_empty() {
        return Ok(Vec::new());
    }
    let spent = SPENT * approaching.iter().map(|&site| rounds.approach(site)).fold(0.0, f64::max);
    for _ in 0..ROUNDS + 2 * touching.len() {
        for group in rounds.groups(approaching) {
            rounds.strike(&group)?;
        }
        approaching = rounds.approaching(spent);
        if approaching.is_empty() {
            break;
        }
    }
    if !rounds.approaching(0.0).is_empty() {
        rounds.end_plastically()?;
    }
    let Rounds { dynamics, blows, .. } = rounds;
    dynamics.book_work(blows.iter().map(|blow| blow.work).sum());
    Ok(blows)
}

/// The error for a contact that no finite impulse or force keeps from being crushed.
pub(crate) fn jam(dynamics: &Dynamics, contact: usize) -> Diagnostic {
    let contact = &dynamics.description().contacts[contact];
    let verb = if contact.cable { "stretched" } else { "crushed" };
    Diagnostic::error(format!("the mechanism jams: no finite force keeps `{}` from being {verb}", contact.name))
        .at(&contact.place)
        .remedy("a prescribed motion drives into it; limit that motion, or drive it with a force or through a spring")
}

struct Rounds<'a> {
    dynamics: &'a mut Dynamics,
    space: Space,
    speeds: Vec<f64>,
    /// For each site, the approach that is only rounding.
    steady: Vec<f64>,
    blows: Vec<Blow>,
}

/// An impulse on each of some places.
struct Strike {
    places: Vec<usize>,
    impulses: Vec<f64>,
}

fn normal(site: &Site) -> usize {
    site.places().start
}

impl<'a> Rounds<'a> {
    fn new(dynamics: &'a mut Dynamics, touching: &[usize], thresholds: &Thresholds) -> Self {
        let space = Space::new(dynamics, touching, &[]);
        let steady = space.sites.iter().map(|site| thresholds.steady(dynamics, space.rows[normal(site)])).collect();
        Self { speeds: space.speeds(dynamics), dynamics, space, steady, blows: Vec::new() }
    }

    fn contact(&self, site: usize) -> usize {
        self.space.sites[site].normal.expect("only contacts collide").0
    }

    fn restitution(&self, site: usize) -> f64 {
        self.dynamics.constants[self.dynamics.description().contacts[self.contact(site)].restitution]
    }

    /// The whitened speed of approach, which can be compared between contacts.
    fn approach(&self, site: usize) -> f64 {
        let place = normal(&self.space.sites[site]);
        -self.speeds[place] / self.space.reach[place]
    }

    fn approaching(&self, least: f64) -> Vec<usize> {
        let closes = |&site: &usize| self.speeds[normal(&self.space.sites[site])] < -self.steady[site];
        (0..self.steady.len()).filter(closes).filter(|&site| self.approach(site) > least).collect()
    }

    /// Splits sites into groups that do not feel one another.
    fn groups(&self, mut sites: Vec<usize>) -> Vec<Vec<usize>> {
        let space = &self.space;
        let feel = |a: usize, b: usize| {
            let is_coupled = |i: usize, j: usize| space.coupling(i, j).abs() > 1e-14 * space.reach[i] * space.reach[j];
            !self.dynamics.description().quadratic
                || space.sites[a].places().any(|i| space.sites[b].places().any(|j| is_coupled(i, j)))
        };
        let mut groups = Vec::new();
        while !sites.is_empty() {
            let (mut group, mut next) = (vec![sites.remove(0)], 0);
            while let Some(&member) = group.get(next) {
                group.extend(sites.extract_if(.., |&mut other| feel(member, other)));
                next += 1;
            }
            groups.push(group);
        }
        groups
    }

    fn strike(&mut self, group: &[usize]) -> Result<(), Diagnostic> {
        let has_friction = group.iter().any(|&site| self.space.sites[site].friction.is_some());
        let is_quadratic = self.dynamics.description().quadratic;
        let done = match *group {
            _ if !is_quadratic && has_friction => return Err(self.friction_needs_quadratic(group[0])),
            _ if !is_quadratic => self.by_balance(group, None),
            [site] if !has_friction && self.restitution(site) == 1.0 => self.by_balance(group, None),
            [site] => self.alone(site),
            _ => self.together(group).or_else(|| {
                // Friction can leave no joint solution; the contact that closes fastest then goes first.
                let fastest = group.iter().max_by(|&&a, &&b| self.approach(a).total_cmp(&self.approach(b)));
                self.alone(*fastest.filter(|_| has_friction)?)
            }),
        };
        done.ok_or_else(|| jam(self.dynamics, self.contact(group[0])))
    }

    fn friction_needs_quadratic(&self, site: usize) -> Diagnostic {
        let contact = &self.dynamics.description().contacts[self.contact(site)];
        let name = &contact.name;
        Diagnostic::error(format!(
            "`{name}` strikes with friction, which needs a Lagrangian that is quadratic in the rates"
        ))
        .at(&contact.place)
        .remedy("remove its `friction`, or the terms of higher order in the rates")
    }

    /// Solves the balance equations along the direction in which a plastic impact would push.
    fn by_balance(&mut self, group: &[usize], restitution: Option<f64>) -> Option<()> {
        let stop = match *group {
            [site] => {
                let place = normal(&self.space.sites[site]);
                Strike { places: vec![place], impulses: vec![-self.speeds[place] / self.space.coupling(place, place)] }
            }
            _ => self.compress(group, false)?,
        };
        let total = Some(stop.impulses.iter().sum::<f64>()).filter(|total| total.is_finite())?;
        let stored: Vec<f64> = stop.places.iter().zip(&stop.impulses).map(|(&at, p)| -p * self.speeds[at]).collect();
        let returned: f64 =
            group.iter().zip(&stored).map(|(&site, energy)| self.restitution(site).powi(2) * energy).sum();
        let restitution = restitution.unwrap_or((returned / stored.iter().sum::<f64>()).sqrt());
        let rows: Vec<_> =
            stop.places.iter().zip(&stop.impulses).map(|(&at, p)| (self.space.rows[at], p / total)).collect();

        let balanced = balance(self.dynamics, &rows, restitution, total)?;
        for (&site, (_, share)) in group.iter().zip(rows) {
            self.record(site, share * balanced.impulse, share * balanced.work);
        }
        if !self.dynamics.description().quadratic {
            let contacts: Vec<usize> = (0..self.steady.len()).map(|site| self.contact(site)).collect();
            self.space = Space::new(self.dynamics, &contacts, &[]);
        }
        self.speeds = self.space.speeds(self.dynamics);
        Some(())
    }

    fn alone(&mut self, site: usize) -> Option<()> {
        let places: Vec<usize> = self.space.sites[site].places().collect();
        let padded = |value: &dyn Fn(usize) -> f64| std::array::from_fn(|i| places.get(i).map_or(0.0, |&at| value(at)));
        let row = |i: usize| places.get(i).map_or([0.0; 3], |&i| padded(&|j| self.space.coupling(i, j)));
        let (mu, restitution) = (self.space.sites[site].mu, self.restitution(site));
        let path = routh::follow(std::array::from_fn(row), padded(&|at| self.speeds[at]), mu, restitution)?;
        let impulses = path.impulse[..places.len()].to_vec();
        self.apply(&[site], &Strike { places, impulses }, path.work.min(0.0));
        Some(())
    }

    /// Compresses the group as one; each contact then pushes again with e times its impulse, or less where that would
    /// give back more than e² times the energy stored, or raise the whole.
    fn together(&mut self, group: &[usize]) -> Option<()> {
        let compression = self.compress(group, true)?;
        let middle = self.speeds_after(&self.speeds, &compression);
        let taken = compression.works(&self.speeds, &middle);
        let mut rebound = vec![0.0; compression.places.len()];
        let (mut allowed, mut first) = (0.0, 0);
        for &site in group {
            rebound[first] = self.restitution(site) * compression.impulses[first];
            allowed -= self.restitution(site).powi(2) * taken[first];
            first += self.space.sites[site].places().len();
        }
        let (taken, mut share) = (taken.iter().sum::<f64>(), 1.0);
        for _ in 0..200 {
            let expansion = self.expand(group, &compression.places, &rebound, share, &middle)?;
            let given = expansion.works(&middle, &self.speeds_after(&middle, &expansion));
            let by_normals: f64 =
                given.iter().zip(&rebound).filter(|(_, push)| **push > 0.0).map(|(work, _)| work).sum();
            let work = taken + given.iter().sum::<f64>();
            if by_normals > allowed * (1.0 + 1e-13) {
                share *= (allowed / by_normals).sqrt();
            } else if work > -1e-13 * taken {
                share *= 0.95;
            } else {
                let impulses = compression.impulses.iter().zip(expansion.impulses).map(|(a, b)| a + b).collect();
                self.apply(group, &Strike { impulses, ..compression }, work.min(0.0));
                return Some(());
            }
        }
        None
    }

    /// The impulses of a plastic impact.
    fn compress(&self, group: &[usize], with_friction: bool) -> Option<Strike> {
        let (mut places, mut all_laws) = (Vec::new(), Vec::new());
        for site in group.iter().map(|&site| &self.space.sites[site]) {
            all_laws.extend(laws(site, places.len(), with_friction, 0.0));
            places.extend(site.places().take(if with_friction { 3 } else { 1 }));
        }
        let impulses = Coulomb { laws: all_laws, ..self.space.problem(&places, &self.speeds) }.solve()?.force;
        Some(Strike { places, impulses })
    }

    /// Known normal impulses, with the friction that they bear.
    fn expand(&self, group: &[usize], places: &[usize], rebound: &[f64], share: f64, speeds: &[f64]) -> Option<Strike> {
        let mut strike =
            Strike { places: places.to_vec(), impulses: rebound.iter().map(|push| share * push).collect() };
        let (mut slips, mut indices, mut discs, mut first) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for site in group.iter().map(|&site| &self.space.sites[site]) {
            if !site.slip.is_empty() {
                let rows = slips.len()..slips.len() + site.slip.len();
                discs.push(Law::Disc { rows, fixed: site.mu * strike.impulses[first], pressed_by: None });
                slips.extend(site.slip.clone());
                indices.extend(first + 1..=first + site.slip.len());
            }
            first += site.places().len();
        }
        let problem = Coulomb { laws: discs, ..self.space.problem(&slips, &self.speeds_after(speeds, &strike)) };
        for (index, impulse) in indices.into_iter().zip(problem.solve()?.force) {
            strike.impulses[index] = impulse;
        }
        Some(strike)
    }

    fn end_plastically(&mut self) -> Result<(), Diagnostic> {
        let all: Vec<usize> = (0..self.steady.len()).collect();
        let culprit = self.contact(self.approaching(0.0)[0]);
        if !self.dynamics.description().quadratic {
            return self.by_balance(&all, Some(0.0)).ok_or_else(|| jam(self.dynamics, culprit));
        }
        let strike = self.compress(&all, true).or_else(|| self.compress(&all, false));
        let strike = strike.ok_or_else(|| jam(self.dynamics, culprit))?;
        let work: f64 = strike.works(&self.speeds, &self.speeds_after(&self.speeds, &strike)).iter().sum();
        self.apply(&all, &strike, work.min(0.0));
        Ok(())
    }

    fn speeds_after(&self, speeds: &[f64], strike: &Strike) -> Vec<f64> {
        let change = |i: usize| {
            strike.places.iter().zip(&strike.impulses).map(|(&j, p)| self.space.coupling(i, j) * p).sum::<f64>()
        };
        speeds.iter().enumerate().map(|(place, speed)| speed + change(place)).collect()
    }

    /// `work` is that done on the relative motion; the sites share it by their impulses, and each adds its drive's.
    fn apply(&mut self, group: &[usize], strike: &Strike, work: f64) {
        let mut impulses = vec![0.0; self.speeds.len()];
        strike.places.iter().zip(&strike.impulses).for_each(|(&place, &impulse)| impulses[place] = impulse);
        let total: f64 = group.iter().map(|&site| impulses[normal(&self.space.sites[site])]).sum();
        for &site in group {
            let places = self.space.sites[site].places();
            let drives: Vec<f64> = places.clone().map(|place| self.space.drive(self.dynamics, place)).collect();
            let impulse = impulses[places.start];
            self.record(site, impulse, work * impulse / total - dot(&impulses[places], &drives));
        }
        self.space.strike(self.dynamics, &impulses);
        self.speeds = self.space.speeds(self.dynamics);
    }

    fn record(&mut self, site: usize, impulse: f64, work: f64) {
        let contact = self.contact(site);
        match self.blows.iter_mut().find(|blow| blow.contact == contact) {
            _ if impulse <= 0.0 => {}
            Some(blow) => (blow.impulse, blow.work) = (blow.impulse + impulse, blow.work + work),
            None => self.blows.push(Blow { contact, impulse, work }),
        }
    }
}

impl Strike {
    /// Each impulse works at the mean of its row's speeds before and after (Kelvin).
    fn works(&self, before: &[f64], after: &[f64]) -> Vec<f64> {
        self.places.iter().zip(&self.impulses).map(|(&at, impulse)| impulse * (before[at] + after[at]) / 2.0).collect()
    }
}
