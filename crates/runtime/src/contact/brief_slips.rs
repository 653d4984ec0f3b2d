//! Ends a jam that comes of slips which would stop within a distance that does not show.
//!
//! They are to friction what the last bounces are to a gap. Their directions may leave the accelerations no solution,
//! but the impulses over a short time always have one, which says what holds by then. The rates are then those of a
//! plastic impact on those rows, whichever way the slips ran.

use super::space::{Halt, Unopposed};
use super::{Condition, ContactIsland, ContactSpace, Normal, Site, Tangential};
use crate::linear::{add_scaled, direction, dot, length, pair};
use crate::scales::Scales;

/// A site may be left this many shut gaps from where it would have gone, which is the error of one step.
const REACH: f64 = 10.0;

/// Looks at the islands that have a row which `is_jammed`. `forces` has a guess at each row's force, and is given their
/// means over the short time.
pub(crate) fn stop_brief_slips(
    space: &ContactSpace,
    scales: &Scales,
    is_jammed: impl Fn(usize) -> bool,
    forces: &mut [f64],
) -> Option<Halt> {
    let (unopposed, mut all, mut work) = (space.unopposed(), None, 0.0);
    for island in space.islands(is_jammed) {
        let speeds = space.speeds(&island);
        let slips = Slips { space, scales, island: &island, speeds: &speeds };
        let Some(impulses) = slips.stop(&unopposed, forces) else { continue };
        work += dot(&impulses, &speeds) + dot(&impulses, &island.response(&impulses)) / 2.0;
        all.get_or_insert_with(|| space.zeros())[island.places.clone()].copy_from_slice(&impulses);
    }
    all.map(|impulses| space.halt(&impulses, work))
}

/// One island's slips. All is scaled.
struct Slips<'a> {
    space: &'a ContactSpace<'a>,
    scales: &'a Scales,
    island: &'a ContactIsland,
    speeds: &'a [f64],
}

fn slip(site: &Site, speeds: &[f64]) -> [f64; 2] {
    if site.slip.is_empty() { [0.0; 2] } else { pair(site.slip.clone(), |place| speeds[place]) }
}

impl Slips<'_> {
    fn weight(&self, site: &Site) -> f64 {
        self.island.weights[site.places.start]
    }

    fn rest(&self, site: &Site) -> f64 {
        site.friction.map_or(0.0, |friction| self.scales.rest(&self.space.rows(), friction) * self.weight(site))
    }

    /// How far a site may be left from where it would have gone.
    fn reach(&self, site: &Site) -> f64 {
        let shut = |place: usize| self.scales.shut_row(&self.space.rows(), self.island.rows[place]);
        REACH * site.places.clone().map(shut).fold(0.0, f64::max) * self.weight(site)
    }

    fn stop(&self, unopposed: &Unopposed, forces: &mut [f64]) -> Option<Vec<f64>> {
        let (island, load) = (self.island, unopposed.sizes[self.island.places.start]);
        let slides = |site: &&Site| length(slip(site, self.speeds)) > self.rest(site);
        let times = island.sites.iter().filter(slides).map(|site| (2.0 * self.reach(site) / load).sqrt());
        let time = times.reduce(f64::min)?;
        let (pressed, later) = self.look_ahead(time, &unopposed.accelerations[island.places.clone()], forces)?;
        let sticks = |site: &Site| length(slip(site, &later)) <= self.rest(site);
        let at_work =
            || island.sites.iter().enumerate().filter(|(_, site)| site.normal().is_none_or(|at| pressed[at] > 0.0));
        at_work().find(|(_, site)| slides(site) && sticks(site))?;
        let conditions = at_work().map(|(index, site)| {
            let tangential =
                if sticks(site) { Tangential::Held } else { Tangential::Sliding(direction(slip(site, &later)), 0.0) };
            Condition { site: index, normal: Normal::Held, tangential }
        });
        let halted = island.solve(&Vec::from_iter(conditions), self.speeds, None)?;
        let is_fair = |(_, site): (usize, &Site)| {
            let change = |place: usize| halted.motion[place] - self.speeds[place];
            let change = site.places.clone().map(|place| change(place).powi(2)).sum::<f64>().sqrt();
            change * time <= 2.0 * self.reach(site)
        };
        at_work().all(is_fair).then(|| island.at_sites(halted.forces.clone()))
    }

    /// The impulses over a short time, and the speeds after it.
    fn look_ahead(&self, time: f64, accelerations: &[f64], forces: &mut [f64]) -> Option<(Vec<f64>, Vec<f64>)> {
        let (island, equations, mut free) = (self.island, self.space.equations(), self.speeds.to_vec());
        add_scaled(&mut free, time, accelerations);
        let conditions = island.sites.iter().enumerate().filter_map(|(index, site)| {
            let (row, weight) = (island.rows[site.places.start], self.weight(site));
            // A contact that rebounds has bounces of its own to come.
            let rebounds = |contact| {
                equations.state.restitution(contact) > 0.0
                    && self.speeds[site.places.start] > self.scales.steady(&equations.rows, row) * weight
            };
            let given = site.friction.filter(|_| site.contact.is_none());
            let bound = given.map_or(0.0, |friction| time * equations.terms.kinetic_friction(friction) / weight);
            let condition =
                Condition { site: index, normal: Normal::Signorini, tangential: Tangential::Coulomb(bound) };
            (!site.contact.is_some_and(rebounds)).then_some(condition)
        });
        let guess = island.rows.iter().zip(&island.weights).map(|(&row, weight)| time * forces[row] / weight);
        let outcome = island.solve(&Vec::from_iter(conditions), &free, Some(&Vec::from_iter(guess)))?;
        for ((&row, weight), impulse) in island.rows.iter().zip(&island.weights).zip(&outcome.forces) {
            forces[row] = impulse * weight / time;
        }
        Some((outcome.forces, outcome.motion))
    }
}
