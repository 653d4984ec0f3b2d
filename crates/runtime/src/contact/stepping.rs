//! The fallback where events pile up: a first-order step in impulses (Moreau; Stewart and Trinkle), which needs no mode.

use dalembert_system::Diagnostic;

use super::{Condition, ContactIsland, ContactSpace, Normal, Site, Tangential, jam};
use crate::constraint::{Workspace, project};
use crate::linear::{add_scaled, dot, largest};
use crate::proximity;
use crate::scales::Scales;
use crate::state::{Mode, State, activity};

/// A contact takes part if it could close at this many times the speeds that its bodies have had.
const MARGIN: f64 = 10.0;

/// Advances to time `end`. Every impact within the step is plastic. Returns the energy that the contacts take.
pub(crate) fn time_step(
    workspace: &mut Workspace,
    state: &mut State,
    scales: &Scales,
    end: f64,
) -> Result<f64, Diagnostic> {
    let (layout, step) = (state.layout(), end - state.time());
    let speed = largest(&proximity::pose_rates(state));
    proximity::renew_all(state, scales, MARGIN * step * speed)?;
    activity::follow_gaps(state, [&[], &[]], |_, _| 0.0);
    let (near, given) = (near_contacts(workspace, state, scales, step), state.topology().given_frictions());
    let equations =
        workspace.evaluator.at(state, &ContactSpace::rows_for(state, &near, given)).map_err(|it| it.explain(state))?;
    let space = ContactSpace::new(equations, &mut workspace.factorization, scales, &near, given);
    let (unopposed, mut impulses, mut work) = (space.unopposed(), space.zeros(), 0.0);
    for island in space.islands(|_| true) {
        let speeds = space.speeds(&island);
        let mut free = speeds.clone();
        add_scaled(&mut free, step, &unopposed.accelerations[island.places.clone()]);
        let found = island_impulses(&space, &island, &free, step).ok_or_else(|| {
            let gap = |site: &&Site| equations.rows.value(island.rows[site.places.start]);
            match island.sites.iter().filter(|site| site.contact.is_some()).min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                Some(&Site { contact: Some(contact), .. }) => jam(state.description(), contact),
                _ => Diagnostic::error("no forces were found that satisfy the friction laws here")
                    .remedy("try `law: smooth`"),
            }
        })?;
        work += (dot(&found, &speeds) + dot(&found, &free) + dot(&found, &island.response(&found))) / 2.0;
        impulses[island.places.clone()].copy_from_slice(&found);
    }
    let mut jump = space.effect(&impulses);
    add_scaled(&mut jump, step, &unopposed.by_rate);
    let lost = -work;
    work -= dot(&impulses, &space.drives());
    if let Some(driven) = space.driven() {
        // The constraints' own forces, M·a − f, work on the rates that they impose.
        let entries = state.description().mass_entries.iter().zip(equations.terms.mass_entries());
        let both = |i: usize, j: usize| {
            driven[i] * unopposed.by_rate[j] + if i == j { 0.0 } else { driven[j] * unopposed.by_rate[i] }
        };
        work += step
            * (entries.map(|(&(i, j), mass)| mass * both(i, j)).sum::<f64>() - dot(equations.terms.force(), &driven));
    }
    // The states and the work follow the rates.
    let others = equations.terms.derivative()[layout.positions + layout.rates..].to_vec();
    add_scaled(&mut state.integrated_mut()[layout.positions + layout.rates..], step, &others);
    state.jump(&jump, work);
    state.displace(&Vec::from_iter(state.rates().iter().map(|rate| rate * step)));
    state.set_time(end);
    project(workspace, state, scales, &Mode::open(state.description())).map(|_| lost).map_err(|it| it.explain(state))
}

fn near_contacts(workspace: &mut Workspace, state: &State, scales: &Scales, step: f64) -> Vec<usize> {
    let (row_of, rigid) = (|contact: usize| state.description().contacts[contact].row, state.activity().rigid());
    let rows = workspace.evaluator.rows_at(state, &Vec::from_iter(rigid.clone().map(row_of)));
    let speed = |row: usize| rows.speed(row).abs() + scales.speed(&rows, row) + step * scales.acceleration(&rows, row);
    rigid.filter(|&contact| rows.value(row_of(contact)) <= MARGIN * step * speed(row_of(contact))).collect()
}

/// The impulse at each site's places, given the speeds that they would end with. Without the contacts' friction, if
/// with it there are none.
fn island_impulses(space: &ContactSpace, island: &ContactIsland, speeds: &[f64], step: f64) -> Option<Vec<f64>> {
    let (rows, terms, mut free) = (space.rows(), space.equations().terms, speeds.to_vec());
    for place in island.sites.iter().filter_map(Site::normal) {
        // A gap may close by as much as it is open. The positions move at the new rates, so it bends by half the bias.
        let row = island.rows[place];
        free[place] += (rows.value(row).max(0.0) / step - step * rows.bias(row) / 2.0) * island.weights[place];
    }
    let solve = |rubs: bool| {
        let conditions = island.sites.iter().enumerate().map(|(index, site)| {
            let tangential = match site.friction.filter(|_| site.contact.is_none()) {
                Some(given) => {
                    Tangential::Coulomb(step * terms.kinetic_friction(given) / island.weights[site.places.start])
                }
                None if rubs => Tangential::Coulomb(0.0),
                None => Tangential::Off,
            };
            Condition { site: index, normal: Normal::Signorini, tangential }
        });
        island.solve(&Vec::from_iter(conditions), &free, None)
    };
    Some(island.at_sites(solve(true).or_else(|| solve(false))?.forces))
}
