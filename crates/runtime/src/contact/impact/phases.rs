//! Several contacts at once, in two phases. Friction opposes the slip at the end of each.

use dalembert_system::Diagnostic;

use super::{Rounds, Strike, jam};
use crate::contact::coulomb::{Coulomb, Law};
use crate::contact::space::laws;

impl Rounds<'_> {
    /// Compresses the group as one; each contact then pushes again with e times its impulse, or less where that would
    /// give back more than e² times the energy stored, or raise the whole.
    pub(super) fn in_two_phases(&mut self, group: &[usize]) -> Option<()> {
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
    pub(super) fn compress(&self, group: &[usize], with_friction: bool) -> Option<Strike> {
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

    pub(super) fn end_plastically(&mut self) -> Result<(), Diagnostic> {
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
}

impl Strike {
    /// Each impulse works at the mean of its row's speeds before and after (Kelvin).
    fn works(&self, before: &[f64], after: &[f64]) -> Vec<f64> {
        self.places.iter().zip(&self.impulses).map(|(&at, impulse)| impulse * (before[at] + after[at]) / 2.0).collect()
    }
}
