//! The contacts' part in a transition.

use dalembert_system::{Bound, Contact, Diagnostic, Kernel, Pair, Place};

use super::log::Subject;
use super::warnings::Fallback;
use super::{Journal, Jump};
use crate::constraint::project_positions;
use crate::contact::{LastBounce, touching};
use crate::impact::{Impact, Impulse, resolve, without_collision};
use crate::linear::refill;
use crate::observer::EventKind;
use crate::plant::Plant;
use crate::proximity::{self, Overlap};
use crate::state::{FrictionMode, Mode, branches};

/// How often bringing slow contacts to rest may call for another look at the rest.
const PASSES: usize = 6;

/// A contact arrives with another only if it has all but landed: within this share of the height from which it would
/// gain its speed.
const LANDED: f64 = 1e-3;

/// To shut a gap, no position may move by more than this many times the tolerance.
const DETOUR: f64 = 100.0;

/// Whether contacts that approach take their impacts in this transition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Impacts {
    Now,
    Later,
}

/// The open contacts that arrive with one that was located, since the error of the steps cannot tell their gaps from
/// its own. To take them one after another would tilt a body that lands flat.
pub(crate) fn joint_arrivals(plant: &mut Plant, located: usize) -> Vec<usize> {
    let Plant { state, scales, dynamics, workspace, .. } = plant;
    let mut near = Vec::new();
    state.guards().each_near(0.0, |contact, gap| {
        // Most gaps are wide open, which is quicker to see.
        let is_near = gap <= scales.gap_length(state, contact) && gap <= scales.gap_error(state, contact);
        if is_near && contact != located && !dynamics.mode().is_closed(contact) {
            near.push((contact, gap));
        }
    });
    near.sort_unstable_by_key(|it| it.0);
    let row_of = |contact: usize| state.description().contacts[contact].row;
    let rows = workspace.evaluator.rows_at(state, &Vec::from_iter(near.iter().map(|it| row_of(it.0))));
    near.retain(|&(contact, gap)| {
        let (speed, acceleration) = (rows.speed(row_of(contact)), scales.acceleration(&rows, row_of(contact)));
        speed < 0.0 && (gap <= scales.shut(state, contact) || 2.0 * gap * acceleration <= LANDED * speed * speed)
    });
    near.into_iter().map(|it| it.0).collect()
}

/// Brings the gaps of the contacts that arrive to zero, where the steps or their projection have left them off it.
pub(super) fn shut_gaps(plant: &mut Plant, arriving: &[usize]) -> Result<(), Diagnostic> {
    let Plant { state, scales, dynamics, workspace, .. } = plant;
    let is_off = |contact: usize, gap: f64| gap.abs() > scales.gap_rounding(state, contact);
    if arriving.is_empty() || {
        let guards = state.guards();
        !arriving.iter().any(|&contact| is_off(contact, guards.gap(contact)))
    } {
        return Ok(());
    }
    let with_arriving = |rows: &[usize]| {
        let mut rows =
            [rows, &Vec::from_iter(arriving.iter().map(|&contact| state.description().contacts[contact].row))].concat();
        rows.sort_unstable();
        rows.dedup();
        rows
    };
    let (rows, among) = (with_arriving(dynamics.mode().positional()), with_arriving(dynamics.mode().binding()));
    let (before, mut sizes) = (state.integrated().to_vec(), Vec::new());
    project_positions(workspace, state, scales, &rows, &among).map_err(|it| it.explain(state))?;
    // Where the contact is nearly redundant with the rows, that takes a long way round; better to leave it.
    scales.sizes().write_by_input(state, &mut sizes);
    let allowed = sizes[1..]
        .iter()
        .zip(&before)
        .map(|(size, value)| DETOUR * (scales.decisive() * size + f64::EPSILON * value.abs()));
    if !state
        .integrated()
        .iter()
        .zip(&before)
        .zip(allowed)
        .all(|((now, before), allowed)| (now - before).abs() <= allowed)
    {
        state.integrated_mut().copy_from_slice(&before);
    }
    plant.project().map(|_| ())
}

/// Resolves the impacts, and leaves the mode as it is.
pub(super) fn collide(plant: &mut Plant, journal: &mut Journal, arriving: &[usize]) -> Result<(), Diagnostic> {
    if plant.has_contacts() {
        let touching = touching(&plant.state, &plant.scales, plant.mode(), arriving);
        take_impacts(plant, journal, &touching, [arriving, &[]])?;
    }
    Ok(())
}

/// See [`resolve`].
fn take_impacts(
    plant: &mut Plant,
    journal: &mut Journal,
    touching: &[usize],
    [arriving, locking]: [&[usize]; 2],
) -> Result<(), Diagnostic> {
    let impact = resolve(&mut plant.workspace, &plant.state, &plant.scales, touching, [arriving, locking])?;
    if !impact.impulses.is_empty() {
        journal.note_jump(|| match locking {
            [] => Jump::Impact {
                before: plant.state.clone().into(),
                touching: touching.to_vec(),
                arriving: arriving.to_vec(),
                impact: impact.clone(),
            },
            [contact, ..] => Jump::Jam(Some(*contact)),
        });
    }
    strike(plant, journal, &impact);
    Ok(())
}

/// Resolves the impacts, and picks the mode. Returns whether there is one. Of the contacts that are `arriving`, the
/// `unstruck` take an impact however slowly they approach.
pub(super) fn settle(
    plant: &mut Plant,
    journal: &mut Journal,
    [arriving, unstruck]: [&[usize]; 2],
    stopping: &[usize],
    impacts: Impacts,
) -> Result<bool, Diagnostic> {
    if !plant.has_contacts() {
        return Ok(true);
    }
    let touching = touching(&plant.state, &plant.scales, plant.mode(), arriving);
    if touching.is_empty() && plant.state.topology().given_frictions().is_empty() {
        return Ok(true);
    }
    let (mut locking, mut locked, mut has_mode) = (Vec::new(), Vec::new(), true);
    let (mut has_looked, mut has_chosen) = (false, false);
    for pass in 1..=PASSES {
        if impacts == Impacts::Now {
            let forced = [if pass == 1 { unstruck } else { &[] }, &std::mem::take(&mut locking)];
            take_impacts(plant, journal, &touching, forced)?;
        }
        let selection = plant.select_mode(&touching, stopping)?;
        // No finite force will do, so there is an impact without a collision.
        if let Some(blocked) = selection.blocked.as_ref().filter(|_| impacts == Impacts::Now && pass < PASSES) {
            // Even if no slip is brief, looking for one leaves a better guess at a solution that was missed.
            if stop_brief_slips(plant, journal, &touching, &blocked.rows)
                || !std::mem::replace(&mut has_looked, true)
                || (blocked.locking.is_empty() && strike_jammed(plant, journal, &touching))
            {
                continue;
            } else if !blocked.locking.is_empty() && (selection.halt.is_none() || locked != blocked.locking) {
                (locking, locked) = (blocked.locking.clone(), blocked.locking.clone());
                continue;
            }
        }
        let has_moved = selection.halt.is_some();
        if let Some(halt) = &selection.halt {
            with_switches(plant, journal, |plant| plant.state.jump(&halt.change, halt.work));
        }
        let leader = |contact: usize| plant.state.topology().leader_of(contact);
        let is_new = |it: &&LastBounce| plant.mode().closed().iter().all(|&other| leader(other) != leader(it.contact));
        selection.bounces.iter().filter(is_new).for_each(|it| log_last_bounce(plant, journal, it));
        match selection.blocked {
            None => {
                plant.set_mode(selection.mode);
                has_chosen = true;
            }
            Some(_) if has_moved && pass < PASSES => {}
            // Halting may only swap one slight speed for another. The next step shows if the earlier choice still holds.
            Some(_) if impacts == Impacts::Later || (has_chosen && pass == PASSES) => break,
            Some(_) => has_mode = false,
        }
        if !has_mode || !has_moved {
            break;
        }
    }
    let work = with_switches(plant, journal, Plant::project)?;
    plant.state.book_work(work);
    if has_mode {
        plant.keep_selected_forces();
    }
    Ok(has_mode)
}

/// Ends the brief slips of these contacts, in the islands of these rows. Returns whether there are any.
pub(super) fn stop_brief_slips(plant: &mut Plant, journal: &mut Journal, contacts: &[usize], rows: &[usize]) -> bool {
    let halt = plant.stop_brief_slips(contacts, rows);
    halt.iter().for_each(|_| journal.note_jump(|| Jump::Jam(contacts.first().copied())));
    halt.map(|halt| with_switches(plant, journal, |plant| plant.state.jump(&halt.change, halt.work))).is_some()
}

fn log_last_bounce(plant: &Plant, journal: &mut Journal, &LastBounce { contact, flight, energy }: &LastBounce) {
    let (t, restitution) = (plant.state.time(), plant.state.restitution(contact));
    let contact = plant.state.topology().leader_of(contact);
    if restitution < 1.0 {
        // Each flight is e times the one before.
        let left = flight / (1.0 - restitution);
        left.is_finite().then(|| journal.postpone_rest(contact, t + left));
    } else if journal.log.holds(EventKind::Impact, Subject::Contact(contact)) {
        journal.warnings.count(Fallback::ElasticClosed, t, Some(contact));
        journal.warnings.charge(Fallback::ElasticClosed, energy);
    }
}

/// Ends a jam in which sliding friction makes a force grow without bound: by another mode if there is one, and else by
/// an impact. Returns whether either will.
pub(super) fn end_jam(plant: &mut Plant, journal: &mut Journal) -> bool {
    let closed = plant.mode().closed().to_vec();
    if plant
        .select_mode(&closed, &[])
        .is_ok_and(|it| it.blocked.is_none() && it.mode.binding() != plant.mode().binding())
    {
        return true;
    }
    strike_jammed(plant, journal, &closed)
}

/// Makes the impact without a collision that these contacts need, and returns whether there is one.
fn strike_jammed(plant: &mut Plant, journal: &mut Journal, contacts: &[usize]) -> bool {
    let impact = without_collision(&mut plant.workspace, &plant.state, &plant.scales, contacts);
    impact.iter().for_each(|it| journal.note_jump(|| Jump::Jam(it.impulses.first().map(|impulse| impulse.contact))));
    impact.map(|impact| strike(plant, journal, &impact)).is_some()
}

fn strike(plant: &mut Plant, journal: &mut Journal, impact: &Impact) {
    if impact.impulses.is_empty() {
        return;
    }
    let (energy, booked) = (plant.state.hamiltonian(), impact.impulses.iter().map(|impulse| impulse.work).sum::<f64>());
    let flipped = following_switches(plant, |plant| plant.state.rates_mut().copy_from_slice(&impact.rates)).1;
    let state = &mut plant.state;
    state.book_work(booked);
    // The log has the change that was measured, so that it can be held against the work that was booked.
    let unbooked = (state.hamiltonian() - energy - booked) / impact.impulses.len() as f64;
    for &Impulse { contact, normal, work } in &impact.impulses {
        let kind = if state.description().contacts[contact].cable { EventKind::Taut } else { EventKind::Impact };
        journal.log.add(state, kind, contact, normal, work + unbooked);
    }
    journal.switches(state, &flipped, 0.0);
    for substitution in &impact.substitutions {
        journal.warnings.count(Fallback::Impact(substitution.law), state.time(), Some(substitution.contact));
        journal.warnings.charge(Fallback::Impact(substitution.law), substitution.lost);
    }
    for &(contact, energy) in &impact.gains {
        let contact = &state.description().contacts[contact];
        journal.warnings.note_gain(state.time(), (&contact.name, &contact.place), energy);
    }
    plant.scales.observe_rates(&plant.state);
}

/// Makes a jump in the rates, lets the switches follow it, and gives those that flipped.
fn following_switches<T>(plant: &mut Plant, jump: impl FnOnce(&mut Plant) -> T) -> (T, Vec<(usize, f64)>) {
    let (layout, mut before) = (plant.state.layout(), Vec::new());
    if layout.switches + layout.pieces > 0 {
        refill(&mut before, plant.state.evaluate(Kernel::Guards));
    }
    let result = jump(plant);
    (result, branches::follow_jumps(&mut plant.state, &before, |guard| plant.scales.guard_error(guard)))
}

fn with_switches<T>(plant: &mut Plant, journal: &mut Journal, jump: impl FnOnce(&mut Plant) -> T) -> T {
    let (result, flipped) = following_switches(plant, jump);
    journal.switches(&plant.state, &flipped, 0.0);
    result
}

/// A contact that a state lies inside.
pub(super) struct Entered {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) is_cable: bool,
    pub(super) depth: f64,
    /// That of its gap.
    pub(super) size: f64,
}

/// The rigid contacts that a state which is given from outside lies inside.
pub(super) fn entered(plant: &mut Plant) -> Vec<Entered> {
    let Plant { state, scales, workspace, .. } = plant;
    let (description, guards) = (state.description(), state.guards());
    let derived = guards.gaps().take_while(|&(contact, _)| state.point(contact).is_none());
    let mut inside = Vec::from_iter(derived.filter(|&(_, gap)| gap < 0.0 || gap.is_nan()));
    let row_of = |contact: usize| description.contacts[contact].row;
    let rows = workspace.evaluator.rows_at(state, &Vec::from_iter(inside.iter().map(|it| row_of(it.0))));
    inside.retain(|&(contact, gap)| {
        gap.is_nan() || -gap > scales.allowance(&rows, row_of(contact))[0].max(scales.gap_error(state, contact))
    });
    let of_contacts = inside.into_iter().map(|(contact, gap)| {
        let Contact { name, place, cable, .. } = &description.contacts[contact];
        Entered {
            name: name.clone(),
            place: place.clone(),
            is_cable: *cable,
            depth: -gap,
            size: scales.gap_length(state, contact),
        }
    });
    let sets = &description.collisions.sets;
    let is_rigid = |pair: Pair| sets[pair.set].law.compliance.is_none() && state.activity().acts(pair);
    let pairs = proximity::overlaps(state, is_rigid, |world, pieces| scales.pieces_allowance(world, pieces));
    let of_pairs = pairs.into_iter().map(|Overlap { pair, depth, size }| Entered {
        name: pair.name(&description.collisions),
        place: sets[pair.set].place.clone(),
        is_cable: false,
        depth,
        size,
    });
    of_contacts.chain(of_pairs).collect()
}

/// Opens the closed contacts that a jump in the positions has left behind.
pub(crate) fn release_far(plant: &mut Plant) {
    let (state, guards) = (&plant.state, plant.state.guards());
    let stays = |&contact: &usize| guards.gap(contact) <= plant.scales.gap_error(state, contact);
    let staying = Vec::from_iter(plant.mode().closed().iter().copied().filter(stays));
    if staying.len() < plant.mode().closed().len() || state.topology().has_compliance() {
        retain_closed(plant, staying);
    }
}

/// Leaves only these contacts closed, ascending, and only the frictions that then still act.
pub(super) fn retain_closed(plant: &mut Plant, closed: Vec<usize>) {
    let acts = |&(friction, _): &(usize, FrictionMode)| match plant.state.bound(friction) {
        Bound::Coulomb { contact, .. } => closed.binary_search(&contact).is_ok(),
        Bound::Given => plant.state.topology().given_frictions().binary_search(&friction).is_ok(),
    };
    let frictions = plant.mode().frictions().iter().copied().filter(acts).collect();
    plant.set_mode(Mode::new(plant.description(), closed, frictions));
}
