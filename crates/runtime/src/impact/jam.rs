//! The impact without a collision that ends a dynamic jam.
//!
//! As a slip turns or its body moves, sliding friction can come to pull a contact shut as hard as the normal force
//! pushes it open (Painlevé). The force then grows without bound in a finite time. The contact problem for the speeds
//! has a second solution there, beside that of no impulse, and the motion jumps to it.

use super::Impact;
use crate::constraint::Workspace;
use crate::contact::{Condition, ContactIsland, ContactSpace, Normal, Site, Tangential};
use crate::linear::{add_scaled, dot, largest};
use crate::scales::Scales;
use crate::state::State;

/// The loads act for this many times the tolerance, as a share of the time in which the bodies cover their size, to
/// push the solution past the fold at which it stands. The hardest push comes first: after a slight jump, the next jam
/// would follow at once.
const PUSHES: [f64; 6] = [3e7, 1e6, 3e4, 1e3, 30.0, 1.0];

/// The impact must change some slip by this share, or it only takes up the error of the steps.
const CHECKED: f64 = 0.01;

/// A plastic impact on these closed contacts, none of which approaches; none if no island of them jams.
pub(crate) fn without_collision(
    workspace: &mut Workspace,
    state: &State,
    scales: &Scales,
    closed: &[usize],
) -> Option<Impact> {
    let equations = workspace.evaluator.at(state, &ContactSpace::rows_for(state, closed, &[])).ok()?;
    let space = ContactSpace::new(equations, &mut workspace.factorization, scales, closed, &[]);
    let (unopposed, drives, mut impulses, mut impact) =
        (space.unopposed(), space.drives(), space.zeros(), Impact::default());
    let moment = scales.decisive() * scales.sizes().contact_time();
    for island in space.islands(|_| true).filter(|_| state.description().quadratic) {
        let (speeds, places) = (space.speeds(&island), island.places.clone());
        let jump =
            |&share: &f64| second_solution(&island, &speeds, &unopposed.accelerations[places.clone()], share * moment);
        let Some(found) = PUSHES.iter().find_map(jump) else { continue };
        let work =
            dot(&found, &speeds) + dot(&found, &island.response(&found)) / 2.0 - dot(&found, &drives[places.clone()]);
        let normals = island
            .sites
            .iter()
            .filter_map(|it| Some((it.contact?, found[it.places.start] * island.weights[it.places.start])));
        let total: f64 = normals.clone().map(|it| it.1).sum();
        normals.for_each(|(contact, normal)| impact.record(contact, normal, work * normal / total));
        impulses[places].copy_from_slice(&found);
    }
    impact.rates = space.effect(&impulses);
    add_scaled(&mut impact.rates, 1.0, state.rates());
    (!impact.impulses.is_empty()).then_some(impact)
}

/// Solves with the loads acting for a moment, and from there with none. The impulses, unless they then vanish.
fn second_solution(island: &ContactIsland, speeds: &[f64], accelerations: &[f64], moment: f64) -> Option<Vec<f64>> {
    let conditions = (0..island.sites.len()).map(|site| Condition {
        site,
        normal: Normal::Signorini,
        tangential: Tangential::Coulomb(0.0),
    });
    let (conditions, mut pushed) = (Vec::from_iter(conditions), speeds.to_vec());
    add_scaled(&mut pushed, moment, accelerations);
    let guess = island.solve(&conditions, &pushed, None)?.forces;
    let impulses = island.at_sites(island.solve(&conditions, speeds, Some(&guess))?.forces);
    let changes = island.response(&impulses);
    let checks = |site: &Site| largest(&changes[site.slip.clone()]) > CHECKED * largest(&speeds[site.slip.clone()]);
    let is_fast = |site: &&Site| largest(&speeds[site.slip.clone()]) > CHECKED * largest(&changes);
    (largest(&impulses) > 0.1 * largest(&guess) && island.sites.iter().filter(is_fast).any(checks)).then_some(impulses)
}
