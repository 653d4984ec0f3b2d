//! The rounds of an impact for a Lagrangian that is not quadratic in the rates, and so without friction.
//!
//! By Stronge's law, each round strikes along the direction in which a plastic impact would begin to push.

use std::cell::RefCell;

use dalembert_system::{Diagnostic, Kernel};

use super::balance::{Response, balance};
use super::rounds::{Next, Rounds};
use super::{GAIN, Impact, Substitute, Substitution, match_momentum, newton};
use crate::constraint::Workspace;
use crate::contact::{Condition, ContactSpace, Normal, Tangential, jam};
use crate::linear::{add_scaled, dot, largest};
use crate::scales::Scales;
use crate::state::State;

/// Below this share of the energies, their difference is too much rounding, and the work is integrated instead.
const GRAZE: f64 = 1e-6;

/// `first` are the contacts of the first round.
pub(super) fn resolve(
    workspace: &mut Workspace,
    start: &State,
    scales: &Scales,
    touching: &[usize],
    mut first: &[usize],
) -> Result<Impact, Diagnostic> {
    let (mut state, mut impact, mut rounds) = (start.clone(), Impact::default(), Rounds::new(touching.len()));
    while let Some((struck, next)) =
        next_round(workspace, &state, scales, [touching, std::mem::take(&mut first)], &mut rounds)?
    {
        let is_newton = |contact: &usize| start.description().contacts[*contact].law.newton;
        let leader = struck.iter().copied().find(is_newton).filter(|_| next == Next::Strike);
        if leader.is_some() {
            let mut all = Vec::from_iter(touching.iter().copied().filter(|it| is_newton(it) || struck.contains(it)));
            all.sort_unstable();
            if newtons_round(workspace, &mut state, scales, &all, &mut impact).is_some() {
                continue;
            }
        }
        let push = push_on(workspace, &state, scales, &struck, next)?;
        let culprit = push.shares[0].0;
        let (rates, momentum, energies) = (state.rates().to_vec(), state.evaluate(Kernel::Momentum), state.energies());
        let response = General {
            push: &push,
            scales,
            rates,
            momentum,
            energies,
            room: RefCell::new((&mut *workspace, &mut state)),
        };
        let terms: f64 = push.gradient.iter().zip(&response.rates).map(|(entry, rate)| (entry * rate).abs()).sum();
        let approach = [response.approach(), 8.0 * f64::EPSILON * (terms + push.offset.abs())];
        let balanced =
            balance(&response, approach, push.restitution, push.stop).filter(|it| response.speed(it.0).is_some());
        let (impulse, lost) =
            balanced.filter(|_| !rounds.is_endless()).ok_or_else(|| jam(start.description(), culprit))?;
        let work = response.driven_work(impulse) - lost - impulse * push.offset;
        push.shares.iter().for_each(|&(contact, share)| impact.record(contact, share * impulse, share * work));
        let given_up = (next == Next::GiveUp).then_some((Substitute::Plastic, culprit));
        let substitute = given_up.or(leader.map(|contact| (Substitute::Stronge, contact)));
        impact.substitutions.extend(substitute.map(|(law, contact)| Substitution { law, contact, lost }));
    }
    impact.rates = state.rates().to_vec();
    Ok(impact)
}

/// Strikes these contacts by Newton's law, if it has a solution. It predicts no work, so the change in H is booked.
fn newtons_round(
    workspace: &mut Workspace,
    state: &mut State,
    scales: &Scales,
    contacts: &[usize],
    impact: &mut Impact,
) -> Option<()> {
    let mut after = state.clone();
    contacts.iter().all(|&contact| state.friction_of(contact).is_none()).then_some(())?;
    let impulses = newton::strike_general(workspace, &mut after, scales, contacts)?;
    let (work, total) = (after.hamiltonian() - state.hamiltonian(), impulses.iter().sum::<f64>());
    (total > 0.0).then_some(())?;
    let indices = Vec::from_iter(contacts.iter().map(|&contact| state.description().contacts[contact].row));
    let rows = workspace.evaluator.rows_at(state, &[&indices, state.topology().constraint_rows()].concat());
    let is_driven = indices.iter().chain(state.topology().constraint_rows()).any(|&row| rows.offset(row) != 0.0);
    let terms: f64 = indices.iter().zip(&impulses).map(|(&row, impulse)| (impulse * rows.speed(row)).abs()).sum();
    let is_gain = !is_driven && work > GAIN * terms.max(GRAZE * largest(&state.energies()));
    impact.gains.extend(is_gain.then_some((contacts[0], work)));
    contacts
        .iter()
        .zip(impulses)
        .for_each(|(&contact, impulse)| impact.record(contact, impulse, work * impulse / total));
    *state = after;
    Some(())
}

/// A weighted sum of gaps to strike along.
struct Push {
    /// Each contact with its weight; they add up to 1.
    shares: Vec<(usize, f64)>,
    gradient: Vec<f64>,
    offset: f64,
    is_driven: bool,
    restitution: f64,
    /// An estimate of the impulse that ends the approach.
    stop: f64,
}

/// The contacts to strike next, and how; none if none approaches.
fn next_round(
    workspace: &mut Workspace,
    state: &State,
    scales: &Scales,
    [touching, first]: [&[usize]; 2],
    rounds: &mut Rounds,
) -> Result<Option<(Vec<usize>, Next)>, Diagnostic> {
    let description = state.description();
    let rows = workspace.evaluator.rows_at(state, &ContactSpace::rows_for(state, touching, &[]));
    let row_of = |contact: usize| description.contacts[contact].row;
    let approach = |site: usize| -rows.speed(row_of(touching[site])) / scales.steady(&rows, row_of(touching[site]));
    let mut struck: Vec<usize> =
        (0..touching.len()).filter(|&site| approach(site) > 1.0 || first.contains(&touching[site])).collect();
    if struck.is_empty() {
        return Ok(None);
    } else if let Some(&site) = struck.iter().find(|&&site| state.friction_of(touching[site]).is_some()) {
        let contact = &description.contacts[touching[site]];
        let message = format!(
            "`{}` strikes with friction, which needs a Lagrangian that is quadratic in the rates",
            contact.name
        );
        let remedy = "remove its `friction`, or the terms of higher order in the rates";
        return Err(Diagnostic::error(message).at(&contact.place).remedy(remedy));
    }
    let next = rounds.next(struck.iter().map(|&site| (site, state.restitution(touching[site]), approach(site))));
    if next != Next::Strike {
        struck = (0..touching.len()).filter(|&site| rounds.has_struck(site)).collect();
    }
    Ok(Some((struck.into_iter().map(|site| touching[site]).collect(), next)))
}

fn push_on(
    workspace: &mut Workspace,
    state: &State,
    scales: &Scales,
    struck: &[usize],
    next: Next,
) -> Result<Push, Diagnostic> {
    let (description, culprit) = (state.description(), struck[0]);
    let equations =
        workspace.evaluator.at(state, &ContactSpace::rows_for(state, struck, &[])).map_err(|it| it.explain(state))?;
    let (rows, row_of) = (equations.rows, |contact: usize| description.contacts[contact].row);
    let (space, mut shares) =
        (ContactSpace::new(equations, &mut workspace.factorization, scales, struck, &[]), Vec::new());
    for island in space.islands(|_| true) {
        let conditions = (0..island.sites.len()).map(|site| Condition {
            site,
            normal: Normal::Signorini,
            tangential: Tangential::Off,
        });
        let plastic = island
            .solve(&Vec::from_iter(conditions), &space.speeds(&island), None)
            .ok_or_else(|| jam(description, culprit))?;
        let impulse = |place: usize| plastic.forces[place] * island.weights[place];
        shares.extend(island.sites.iter().filter_map(|site| Some((site.contact?, impulse(site.places.start)))));
    }
    let stop: f64 = shares.iter().map(|share| share.1).sum();
    shares.iter_mut().for_each(|share| share.1 /= stop);
    let mean =
        |value: &dyn Fn(usize) -> f64| -> f64 { shares.iter().map(|&(contact, share)| share * value(contact)).sum() };
    let returned =
        mean(&|it| state.restitution(it).powi(2) * rows.speed(row_of(it))) / mean(&|it| rows.speed(row_of(it)));
    let mut gradient = vec![0.0; state.layout().rates];
    shares.iter().for_each(|&(contact, share)| rows.push(row_of(contact), share, &mut gradient));
    let (offset, restitution) =
        (mean(&|it| rows.offset(row_of(it))), if next == Next::Strike { returned.sqrt() } else { 0.0 });
    let is_driven = state.topology().constraint_rows().iter().any(|&row| rows.offset(row) != 0.0);
    Ok(Push { shares, gradient, offset, is_driven, restitution, stop })
}

/// The state before a round, and one that is tried after it.
struct General<'a> {
    push: &'a Push,
    scales: &'a Scales,
    rates: Vec<f64>,
    momentum: Vec<f64>,
    energies: [f64; 3],
    room: RefCell<(&'a mut Workspace, &'a mut State)>,
}

impl General<'_> {
    fn approach(&self) -> f64 {
        dot(&self.push.gradient, &self.rates) + self.push.offset
    }

    /// The work of the constraints' impulses, once the rates are set. It is zero unless they are driven.
    fn driven_work(&self, impulse: f64) -> f64 {
        if !self.push.is_driven {
            return 0.0;
        }
        let mut reaction = self.room.borrow().1.evaluate(Kernel::Momentum);
        add_scaled(&mut reaction, -1.0, &self.momentum);
        add_scaled(&mut reaction, -impulse, &self.push.gradient);
        dot(&reaction, &self.rates)
    }
}

impl Response for General<'_> {
    /// Leaves the rates set.
    fn speed(&self, impulse: f64) -> Option<f64> {
        let mut momentum = self.momentum.clone();
        add_scaled(&mut momentum, impulse, &self.push.gradient);
        let (workspace, state) = &mut *self.room.borrow_mut();
        match_momentum(workspace, state, self.scales, &momentum)
            .then(|| dot(&self.push.gradient, state.rates()) + self.push.offset)
    }

    fn work(&self, impulse: f64) -> Option<f64> {
        if (impulse * self.approach()).abs() < GRAZE * largest(&self.energies) {
            // Over so short a range Gauss's rule is exact to rounding.
            let gauss = [-0.6_f64.sqrt(), 0.0, 0.6_f64.sqrt()].map(|node| self.speed(impulse * (1.0 + node) / 2.0));
            return Some(impulse * (5.0 * gauss[0]? + 8.0 * gauss[1]? + 5.0 * gauss[2]?) / 18.0);
        }
        self.speed(impulse)?;
        let change = self.room.borrow().1.hamiltonian() - self.energies[2];
        Some(change + impulse * self.push.offset - self.driven_work(impulse))
    }
}
