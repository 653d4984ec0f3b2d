//! What the motion conserves. Nothing is claimed that the algebra has not shown.

use dalembert_expr::{Expr, Kind, Node, inputs_of, subgraph};
use dalembert_system::{ContactLaw, Slot};

use super::{Claim, Name, Sheet, Word, alone};
use crate::variables::{Along, rate};

/// `momenta` and `energy` are p and H as they are to be written.
pub(super) fn conserved(sheet: &mut Sheet, momenta: &[Expr], energy: Expr) {
    let (equations, lagrangian) = (sheet.equations, sheet.lagrange.lagrangian());
    let (slopes, loads) = (sheet.lagrange.slopes(lagrangian), sheet.lagrange.loads());
    let turning = sheet.lagrange.gyroscopic(&equations.momentum());
    let mut is_free = vec![true; slopes.len()];
    equations.rows.iter().flat_map(|row| &row.gradient).for_each(|entry| is_free[entry.0] = false);

    // A step in the Lagrangian has no slope, and yet changes the momentum.
    let thawed = sheet.reading.thaw(lagrangian);
    let conditions = Vec::from_iter(subgraph(&[thawed]).into_iter().filter_map(|it| match it.node() {
        Node::Select(condition, ..) => Some(condition),
        _ => None,
    }));
    let (stepped, mut first) = (inputs_of(&conditions, Kind::Position), (0, 0));
    for count in sheet.description.coordinates.iter().map(|it| it.initial.len()) {
        if stepped.iter().any(|position| (first.0..first.0 + count).contains(position)) {
            is_free[first.1..][..count.min(3)].fill(false);
        }
        first = (first.0 + count, first.1 + count.min(3));
    }
    let moving = ..sheet.description.layout.rate_range().end;
    let is_reset = sheet.description.events.iter().flat_map(|it| &it.targets).any(|input| moving.contains(input));
    let is_timed = conditions.iter().any(|it| it.depends_on(Kind::Time) || it.depends_on(Kind::State))
        || (thawed.depends_on(Kind::State) && sheet.description.events.iter().any(|it| !it.targets.is_empty()));

    let candidates = Vec::from_iter((0..slopes.len()).filter(|&i| is_free[i]));
    let mut zeros = Vec::from_iter(candidates.iter().map(|&i| slopes[i] - turning[i] + loads[i]));
    let power = loads.iter().enumerate().map(|(i, &load)| load * rate(i)).sum();
    zeros.extend([power, sheet.lagrange.differentiate(Along::Clock, lagrangian)]);
    zeros.extend(equations.rows.iter().map(|row| row.offset));
    let lengths = sheet.lengths(&zeros);
    let cyclic = candidates.iter().zip(&lengths).filter(|it| *it.1 == 0 && !is_reset).map(|it| *it.0);
    let (cyclic, is_lossless) = (Vec::from_iter(cyclic), lengths[candidates.len()..].iter().all(|&it| it == 0));
    let is_smoothly_kept = is_lossless && !is_timed && !is_reset && has_no_smooth_loss(sheet);
    write(sheet, &cyclic, momenta, is_smoothly_kept.then_some(energy));
}

fn write(sheet: &mut Sheet, cyclic: &[usize], momenta: &[Expr], energy: Option<Expr>) {
    let is_elastic = laws(sheet).all(|(_, restitution)| sheet.constant(restitution) == Expr::ONE);
    if cyclic.is_empty() && energy.is_none() {
        if sheet.form.is_some() {
            sheet.heading("What is conserved");
            sheet.note(words!["Neither the energy nor the momentum of any coordinate is seen to be conserved."]);
        }
        return;
    }
    sheet.heading("What is conserved");
    let energy = match energy {
        Some(_) if !is_elastic => {
            sheet.note(words!["The energy ", Word::Math("H", "H"), " is conserved between impacts."]);
            None
        }
        energy => energy,
    };
    match (cyclic.is_empty(), energy.is_some()) {
        (true, false) => {}
        (true, true) => sheet.note(words!["The energy:"]),
        (false, false) => sheet.note(words!["The momentum of each cyclic coordinate:"]),
        (false, true) => sheet.note(words!["The momentum of each cyclic coordinate, and the energy:"]),
    }
    let lines = cyclic.iter().map(|&i| (sheet.notation.directions[i].clone(), momenta[i]));
    for (of, value) in Vec::from_iter(lines.chain(energy.map(|energy| (Name::label("energy"), energy)))) {
        let symbol = sheet.symbols.add(&Name::label("conserved").sub(&of));
        sheet.line(symbol, Claim::Constant, alone(value));
    }
}

/// Each contact's and each set's, with its restitution.
fn laws<'a>(sheet: &Sheet<'a>) -> impl Iterator<Item = (ContactLaw, Slot)> + use<'a> {
    let derived = sheet.description.contacts.iter().map(|it| (it.law, it.restitution));
    derived.chain(sheet.description.collisions.sets.iter().map(|it| (it.law, it.restitution)))
}

/// What a compliant contact stores is not in H.
fn has_no_smooth_loss(sheet: &Sheet) -> bool {
    sheet.description.frictions.is_empty()
        && sheet.description.collisions.sets.iter().all(|set| set.friction.is_none())
        && laws(sheet).all(|(law, _)| law.compliance.is_none())
}
