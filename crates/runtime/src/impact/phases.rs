//! Several contacts at once, in a phase of compression and one of restitution. Friction opposes the slip at the end
//! of each.

use super::quadratic::{Group, Strike};
use crate::contact::{Condition, Normal, Tangential};
use crate::linear::add_scaled;

/// Energies agree to this share but for rounding.
const ROUNDING: f64 = 1e-13;

/// The impulses that leave no contact approaching, and none that has pushed parting.
pub(super) fn plastic(group: &Group, with_friction: bool) -> Option<Strike> {
    let tangential = if with_friction { Tangential::Coulomb(0.0) } else { Tangential::Off };
    let conditions = group.sites.iter().map(|&site| Condition { site, normal: Normal::Signorini, tangential });
    let outcome = group.island.solve(&Vec::from_iter(conditions), group.speeds, None)?;
    let impulses = group.island.at_sites(outcome.forces);
    let work: f64 = works(&impulses, group.speeds, &outcome.motion).iter().sum();
    Some((impulses, work.min(0.0)))
}

/// Compresses the group as one; each contact then pushes again with e times its impulse, or less where that would
/// give back more than e² times the energy stored, or raise the whole.
pub(super) fn two_phases(group: &Group) -> Option<Strike> {
    let (island, (mut impulses, work)) = (group.island, plastic(group, true)?);
    if group.sites.iter().all(|&site| group.restitutions[site] == 0.0) {
        return Some((impulses, work));
    }
    let mut middle = group.speeds.to_vec();
    add_scaled(&mut middle, 1.0, &island.response(&impulses));
    let (taken, normal) = (works(&impulses, group.speeds, &middle), |site: usize| island.sites[site].places.start);
    let allowed: f64 = group.sites.iter().map(|&site| -group.restitutions[site].powi(2) * taken[normal(site)]).sum();
    let (taken, mut share, mut guess) = (taken.iter().sum::<f64>(), 1.0, None::<Vec<f64>>);
    for _ in 0..200 {
        let push = |site: usize| Normal::Known(share * group.restitutions[site] * impulses[normal(site)]);
        let conditions = group.sites.iter().map(|&site| Condition {
            site,
            normal: push(site),
            tangential: Tangential::Coulomb(0.0),
        });
        let expansion = island.solve(&Vec::from_iter(conditions), &middle, guess.as_deref())?;
        let rebound = island.at_sites(expansion.forces);
        let given = works(&rebound, &middle, &expansion.motion);
        let by_normals: f64 = group.sites.iter().map(|&site| given[normal(site)]).sum();
        let work = taken + given.iter().sum::<f64>();
        if by_normals > allowed.max(0.0) * (1.0 + ROUNDING) {
            share *= (allowed.max(0.0) / by_normals).sqrt();
        } else if work > -ROUNDING * taken && share > 0.0 {
            share *= 0.95;
        } else {
            add_scaled(&mut impulses, 1.0, &rebound);
            return Some((impulses, work.min(0.0)));
        }
        guess = Some(rebound);
    }
    None
}

/// Each impulse works at the mean of its row's speeds before and after (Kelvin).
pub(super) fn works(impulses: &[f64], before: &[f64], after: &[f64]) -> Vec<f64> {
    impulses
        .iter()
        .zip(before.iter().zip(after))
        .map(|(impulse, (before, after))| impulse * (before + after) / 2.0)
        .collect()
}
