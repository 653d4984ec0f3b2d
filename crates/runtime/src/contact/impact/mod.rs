//! All the impacts of one instant, in rounds.
//!
//! In each round the contacts that approach take their impulses together. Those that this sets approaching follow in
//! the next. Nothing depends on the order of the contacts.

mod balance;
mod joint_path;
mod phases;
mod routh;

use balance::balance;
pub(crate) use balance::match_momentum;
use dalembert_system::Diagnostic;

use super::choose::Thresholds;
use super::space::{Site, Space};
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
            [site] if !has_friction && self.restitution(site) == 1.0 => self.elastically(site),
            [site] => self.alone(site),
            _ if has_friction => self.with_friction(group),
            _ => self.in_two_phases(group),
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

    fn with_friction(&mut self, group: &[usize]) -> Option<()> {
        self.by_joint_path(group).or_else(|| self.in_two_phases(group)).or_else(|| {
            // Friction can leave no joint solution; the contact that closes fastest then goes first.
            self.alone(*group.iter().max_by(|&&a, &&b| self.approach(a).total_cmp(&self.approach(b)))?)
        })
    }

    /// At the slightest grazes the balance is lost in the rounding of the momenta, and the closed form stands in.
    fn elastically(&mut self, site: usize) -> Option<()> {
        let rates = self.dynamics.rates().to_vec();
        self.by_balance(&[site], None).or_else(|| {
            self.dynamics.rates_mut().copy_from_slice(&rates);
            self.alone(site)
        })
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
