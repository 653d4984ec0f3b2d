//! The fallback where events pile up: a first-order step in impulses (Moreau; Stewart and Trinkle), which needs no mode.

use dalembert_system::{Diagnostic, Layout};

use super::coulomb::Coulomb;
use super::impact::jam;
use super::space::{Space, laws};
use crate::dynamics::{Dynamics, Mode};
use crate::linear::{add_scaled, dot};

/// Advances to time `end`. Every impact within the step is plastic. After `load_guards`.
pub(crate) fn time_step(dynamics: &mut Dynamics, end: f64) -> Result<(), Diagnostic> {
    let (layout, step) = (dynamics.layout, end - dynamics.time());
    dynamics.set_mode(Mode::new(dynamics.description(), Vec::new(), Vec::new()));
    dynamics.load_terms().map_err(|rate| dynamics.no_inertia(rate))?;
    let (near, given) = (near_contacts(dynamics, step), dynamics.links.given.clone());
    let space = Space::new(dynamics, &near, &given);
    let mut jump = Space::unopposed(dynamics, dynamics.applied_force().to_vec());
    jump.iter_mut().for_each(|part| *part *= step);

    let speeds = space.speeds(dynamics);
    let impulses = impulses(dynamics, &space, &speeds, &jump, step, true)
        .or_else(|| impulses(dynamics, &space, &speeds, &jump, step, false))
        .ok_or_else(|| match near.iter().min_by(|&&a, &&b| dynamics.gap(a).total_cmp(&dynamics.gap(b))) {
            Some(&contact) => jam(dynamics, contact),
            None => Diagnostic::error("no friction forces obey the laws here").remedy("try `law: smooth`"),
        })?;

    let mut applied = dynamics.applied_force().to_vec();
    dynamics.mass.whiten(&mut applied);
    let mut work = dot(&jump, &space.driven) - step * dot(&applied, &space.driven);
    space.add_effect(&impulses, &mut jump);
    dynamics.mass.unwhiten(&mut jump);
    add_scaled(dynamics.rates_mut(), 1.0, &jump);
    work += space.work(dynamics, &impulses, &speeds);

    // The states and the work, which follow the rates in both vectors.
    let rest = layout.positions + layout.rates..layout.integrated_range().len();
    let slopes = dynamics.terms[rest.clone()].to_vec();
    add_scaled(&mut dynamics.state_mut()[rest], step, &slopes);
    dynamics.book_work(work);
    let shift: Vec<f64> = dynamics.rates().iter().map(|rate| rate * step).collect();
    dynamics.displace(&shift);
    dynamics.inputs[Layout::TIME] = end;
    dynamics.project().map_err(|rate| dynamics.no_inertia(rate))
}

/// The contacts that could close within the step, were any of them to gain the speed of all the rates together.
fn near_contacts(dynamics: &mut Dynamics, step: f64) -> Vec<usize> {
    let rows: Vec<usize> = dynamics.description().contacts.iter().map(|contact| contact.row).collect();
    dynamics.load_rows(&rows);
    let fastest = 1.0 + dynamics.rates().iter().map(|rate| rate.abs()).sum::<f64>();
    let reach = |row: usize| 10.0 * step * (dynamics.rows.steepness(row) * fastest + dynamics.rows.offset(row).abs());
    (0..rows.len()).filter(|&contact| dynamics.rows.value(rows[contact]) <= reach(rows[contact])).collect()
}

/// The impulse at each place, given the whitened `jump` that the rates would make without them.
fn impulses(
    dynamics: &Dynamics,
    space: &Space,
    speeds: &[f64],
    jump: &[f64],
    step: f64,
    with_friction: bool,
) -> Option<Vec<f64>> {
    let (mut places, mut all_laws, mut free) = (Vec::new(), Vec::new(), speeds.to_vec());
    for site in &space.sites {
        let rubs = with_friction || site.normal.is_none();
        let given = site.friction.filter(|_| site.normal.is_none());
        let bound = given.map_or(0.0, |friction| step * dynamics.terms[dynamics.given_bounds(friction) + 1]);
        all_laws.extend(laws(site, places.len(), rubs, bound));
        places.extend(site.places().take(if rubs { 3 } else { 1 }));
        for place in site.places() {
            let row = space.rows[place];
            // A gap may close by as much as it is open. The positions move at the new rates, so the gap bends by
            // half the bias.
            let bend = if site.slip.contains(&place) { step } else { step / 2.0 };
            free[place] += dot(space.whole(place), jump)
                + bend * dynamics.rows.bias(row)
                + dynamics.rows.value(row).max(0.0) / step;
        }
    }
    let found = Coulomb { laws: all_laws, ..space.problem(&places, &free) }.solve()?.force;
    let mut impulses = vec![0.0; speeds.len()];
    places.into_iter().zip(found).for_each(|(place, impulse)| impulses[place] = impulse);
    Some(impulses)
}
