//! Newton's law: with u a gap's speed, 0 ≤ impulse ⊥ u⁺ + e·u⁻ ≥ 0, and friction opposes the slip after the impact.
//!
//! It binds all its contacts that touch at once, whether they approach or not. It may gain energy.

use dalembert_system::Kernel;

use super::match_momentum;
use super::phases::works;
use super::quadratic::{Group, Strike};
use crate::constraint::Workspace;
use crate::contact::{Condition, ContactSpace, Normal, Tangential};
use crate::linear::{add_scaled, dot};
use crate::scales::Scales;
use crate::state::State;

/// The impulses are found once they change by less than this share, which is the contact solver's own error.
const SETTLED: f64 = 1e-10;

/// For a Lagrangian that is quadratic in the rates. None if no impulses obey the law.
pub(super) fn strike(group: &Group) -> Option<Strike> {
    let (island, mut free) = (group.island, group.speeds.to_vec());
    for &site in group.sites {
        free[island.sites[site].places.start] *= 1.0 + group.restitutions[site];
    }
    let conditions = group.sites.iter().map(|&site| Condition {
        site,
        normal: Normal::Signorini,
        tangential: Tangential::Coulomb(0.0),
    });
    let impulses = island.at_sites(island.solve(&Vec::from_iter(conditions), &free, None)?.forces);
    let mut after = group.speeds.to_vec();
    add_scaled(&mut after, 1.0, &island.response(&impulses));
    let work = works(&impulses, group.speeds, &after).iter().sum();
    Some((impulses, work))
}

/// For any other Lagrangian, without friction: solves the law for the mass matrix of the present rates, again and
/// again. Sets the rates, and returns the impulse of each of these contacts, which are ascending.
pub(super) fn strike_general(
    workspace: &mut Workspace,
    state: &mut State,
    scales: &Scales,
    contacts: &[usize],
) -> Option<Vec<f64>> {
    let rows = Vec::from_iter(contacts.iter().map(|&contact| state.description().contacts[contact].row));
    let speeds = |workspace: &mut Workspace, state: &State| {
        let values = workspace.evaluator.rows_at(state, &rows);
        Vec::from_iter(rows.iter().map(|&row| values.speed(row)))
    };
    let before = speeds(workspace, state);
    let least =
        Vec::from_iter(contacts.iter().zip(before).map(|(&contact, speed)| -state.restitution(contact) * speed));
    let (momentum, mut impulses) = (state.evaluate(Kernel::Momentum), vec![0.0; contacts.len()]);
    for _ in 0..100 {
        let mut change = linearised(workspace, state, scales, contacts, [&least, &impulses])?;
        add_scaled(&mut change, -1.0, &impulses);
        if change.iter().zip(&impulses).all(|(change, impulse)| change.abs() <= SETTLED * impulse) {
            return Some(impulses);
        }
        // The speeds level off as the momentum grows, so the whole change may go far past the answer.
        let excess = |speeds: &[f64]| dot(&change, speeds) - dot(&change, &least);
        let (lacking, start) = (excess(&speeds(workspace, state)).abs(), state.clone());
        let share = (0..60).map(|halvings| 0.5_f64.powi(halvings)).find(|&share| {
            let (values, mut pushed) = (workspace.evaluator.rows_at(&start, &rows), momentum.clone());
            for (index, &row) in rows.iter().enumerate() {
                values.push(row, impulses[index] + share * change[index], &mut pushed);
            }
            state.clone_from(&start);
            match_momentum(workspace, state, scales, &pushed) && excess(&speeds(workspace, state)) <= lacking / 2.0
        })?;
        add_scaled(&mut impulses, share, &change);
    }
    None
}

/// The impulses, in place of those `given` so far, that would leave each gap its `least` speed if M were constant.
fn linearised(
    workspace: &mut Workspace,
    state: &State,
    scales: &Scales,
    contacts: &[usize],
    [least, given]: [&[f64]; 2],
) -> Option<Vec<f64>> {
    let equations = workspace.evaluator.at(state, &ContactSpace::rows_for(state, contacts, &[])).ok()?;
    let space = ContactSpace::new(equations, &mut workspace.factorization, scales, contacts, &[]);
    let mut impulses = vec![0.0; contacts.len()];
    for island in space.islands(|_| true) {
        let index_of = |contact: Option<usize>| contacts.binary_search(&contact?).ok();
        let normals = || island.sites.iter().filter_map(|site| Some((index_of(site.contact)?, site.places.start)));
        let (mut free, mut scaled) = (space.speeds(&island), island.zeros());
        for (index, place) in normals() {
            free[place] -= least[index] * island.weights[place];
            scaled[place] = given[index] / island.weights[place];
        }
        add_scaled(&mut free, -1.0, &island.response(&scaled));
        let conditions = (0..island.sites.len()).map(|site| Condition {
            site,
            normal: Normal::Signorini,
            tangential: Tangential::Off,
        });
        let found = island.solve(&Vec::from_iter(conditions), &free, None)?.forces;
        normals().for_each(|(index, place)| impulses[index] = found[place] * island.weights[place]);
    }
    Some(impulses)
}
