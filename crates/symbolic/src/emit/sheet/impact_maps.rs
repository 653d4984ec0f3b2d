//! The rates after one contact's impact, in closed form.
//!
//! A unit of normal impulse brings the friction of a slip that keeps its direction, and changes the rates by u. With G
//! the gap's gradient and e the restitution, the impulse is Λ = −(1 + e)·ġ/(G·u). That is Newton's law; and while the
//! direction is kept, it is Stronge's too.

use dalembert_expr::Expr;
use dalembert_system::Diagnostic;

use super::gauss::Gauss;
use super::held::Held;
use super::{Claim, Name, Sheet, Stage, Word, alone, families, rows};
use crate::primitives::RowEquation;
use crate::variables::rate;

/// A rate is written as one fraction if that is no longer than this, and else through the impulse.
const LONGEST_FRACTION: usize = 44;

/// An entry of a gradient that is longer has a name.
const LONGEST_ENTRY: usize = 12;

/// Without a form, the maps are written out only if there are no more than this many.
const MOST_MAPS: usize = 4;

/// A contact, or each of a family.
struct Strike<'a> {
    /// What follows the names of its lines.
    label: Name,
    /// The gap, and then any slips.
    rows: Vec<&'a RowEquation>,
    restitution: Expr,
    friction: Option<Expr>,
}

pub(super) fn impact_maps(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    let (strikes, sets) = (strikes(sheet), &sheet.description.collisions.sets);
    let has_sets = sets.iter().any(|set| set.law.compliance.is_none());
    if strikes.is_empty() && !has_sets {
        return Ok(());
    }
    sheet.heading("Impacts");
    if !sheet.description.quadratic {
        sheet.note(words![
            "An impulse balances the momentum, ",
            Word::Math("p_after - p = impulse*G", r"p^{+} - p = \Lambda\,\partial\mathrm{gap}/\partial q"),
            ", and an elastic one the Hamiltonian too. The Lagrangian is not quadratic in the rates, so these have no \
             solution in closed form."
        ]);
        return Ok(());
    }
    // With no start, the constraints that are redundant are not known, and the page can do without the maps.
    let held = match Held::new(sheet, false) {
        Err(errors) if sheet.form.is_some() => return Err(errors),
        held => held.ok().filter(|_| !strikes.is_empty()),
    };
    let gauss = held.map(|held| (Gauss::new(sheet, &held, |_, entry| entry), held.rows.len()));
    let gauss = gauss.filter(|it| sheet.form.is_some() || (it.0.is_short() && strikes.len() <= MOST_MAPS));
    if has_sets || gauss.is_none() {
        in_general(sheet);
    }
    let Some((gauss, held)) = gauss else { return Ok(()) };
    sheet.note(words![
        "When one contact is struck, its impulse balances the momentum, and turns its approach into the restitution \
         times that. The rates then become as follows."
    ]);
    if strikes.iter().any(|strike| strike.friction.is_some()) {
        sheet.note(words![
            "With friction, this holds if the slip keeps its direction, so that the friction's impulse is a fixed \
             multiple of the normal one. A run also follows a slip that stops or turns."
        ]);
    }
    strikes.iter().try_for_each(|strike| map(sheet, strike, &gauss, held))
}

fn in_general(sheet: &mut Sheet) {
    sheet.note(words![
        "A frictionless contact with the gradient ",
        Word::Math("G", r"\mathbf{G}"),
        " and the restitution ",
        Word::Math("e", "e"),
        " changes the rates by ",
        Word::Math("inv(M)*G*impulse", r"\mathbf{M}^{-1}\mathbf{G}\,\Lambda"),
        ", where ",
        Word::Math(
            "the impulse is -(1 + e)*gap_dot/(G*inv(M)*G)",
            r"\Lambda = -(1 + e)\,\dot{\overline{\mathrm{gap}}}/(\mathbf{G}\cdot\mathbf{M}^{-1}\mathbf{G})"
        ),
        if sheet.constraint_rows() > 0 { ", and the inverse is that within the constraints." } else { "." }
    ]);
}

fn strikes<'a>(sheet: &Sheet<'a>) -> Vec<Strike<'a>> {
    let (description, equations) = (sheet.description, sheet.equations);
    let of = |index: usize| {
        let (contact, friction) = (&description.contacts[index], rows::friction_of(sheet, index));
        let slips = &equations.rows[friction.as_ref().map_or(0..0, |it| it.0.clone())];
        contact.law.compliance.is_none().then(|| Strike {
            label: sheet.notation.rows[contact.row].clone(),
            rows: [&equations.rows[contact.row]].into_iter().chain(slips).collect(),
            restitution: sheet.constant(contact.restitution),
            friction: friction.map(|it| it.1),
        })
    };
    let singles = (0..description.contacts.len()).filter(|&index| !families::has(sheet, index)).filter_map(of);
    let alike = families::stated(sheet).iter().filter_map(|family| {
        Some(Strike { label: Name::label(&family.name), rows: family.rows.iter().collect(), ..of(family.contacts[0])? })
    });
    singles.chain(alike).filter(|strike| !strike.rows[0].gradient.is_empty()).collect()
}

fn speed(gradient: &[(usize, Expr)], offset: Expr) -> Expr {
    gradient.iter().map(|&(index, entry)| entry * rate(index)).sum::<Expr>() + offset
}

/// `held` is the number of the constraints' rows.
fn map(sheet: &mut Sheet, strike: &Strike, gauss: &Gauss, held: usize) -> Result<(), Vec<Diagnostic>> {
    let layout = sheet.description.layout;
    sheet.label(&strike.label);
    let gradients = Vec::from_iter((0..strike.rows.len()).map(|row| named_gradient(sheet, strike, row)));
    let ratios = friction_ratios(sheet, strike, &gradients[1..]);
    let mut push = vec![Expr::ZERO; layout.rates + held];
    for (gradient, ratio) in gradients.iter().zip([Expr::ONE].into_iter().chain(ratios)) {
        gradient.iter().for_each(|&(index, entry)| push[index] += ratio * entry);
    }
    // A lever that friction has a part in is left whole, as in l·(cos θ − μ sin θ).
    let is_mixed = |&&(index, normal): &&(usize, Expr)| push[index] != normal;
    sheet.meanings.whole.extend(gradients[0].iter().filter(is_mixed).map(|it| push[it.0].unsigned()));
    let response = gauss.quotients(&push).ok_or_else(|| super::forms::too_large(sheet, "an impact"))?;
    let along = |motion: &dyn Fn(usize) -> Expr| gradients[0].iter().map(|it| it.1 * motion(it.0)).sum::<Expr>();
    let (change, approach) = (
        |i: usize| response[i][0] / response[i][1],
        (1.0 + strike.restitution) * speed(&gradients[0], strike.rows[0].offset),
    );

    // With the determinants multiplied out of it, a small map is one fraction of polynomials.
    let mut determinants =
        Vec::from_iter(response[..layout.rates].iter().filter(|it| !it[0].is_zero()).map(|it| it[1]));
    determinants.sort_unstable();
    determinants.dedup();
    let cleared =
        |i: usize| determinants.iter().filter(|&&it| it != response[i][1]).fold(response[i][0], |a, &b| a * b);
    let fractions = (determinants.len() <= 3 && gauss.is_short()).then(|| {
        let below = along(&cleared);
        Vec::from_iter((0..layout.rates).map(|i| (rate(i) * below - cleared(i) * approach) / below))
    });
    let changes = Vec::from_iter((0..layout.rates).map(change));
    let lengths = sheet.lengths(&[&changes[..], &[along(&change)], fractions.as_deref().unwrap_or_default()].concat());
    if lengths[layout.rates] == 0 {
        sheet.note(words!["The constraints leave it no motion along its normal."]);
        return Ok(());
    }
    let fraction =
        |i: usize| fractions.as_ref().map(|it| it[i]).filter(|_| lengths[layout.rates + 1 + i] <= LONGEST_FRACTION);
    let moved = Vec::from_iter((0..layout.rates).filter(|&i| lengths[i] > 0));
    let (mut impulse, name) = (Expr::ZERO, Name::new("impulse", "\\Lambda"));
    if !sheet.is_typeset || moved.iter().any(|&i| fraction(i).is_none()) {
        let symbol = give(sheet, &name, &name.sub(&strike.label), -approach / along(&change));
        impulse = stand_in(sheet, symbol, Stage::Force);
    }
    for i in (0..layout.rates).filter(|i| !sheet.is_typeset || moved.contains(i)).collect::<Vec<_>>() {
        let after = if moved.contains(&i) { fraction(i).unwrap_or(rate(i) + change(i) * impulse) } else { rate(i) };
        let name = sheet.notation.variables[layout.positions + i].after();
        give(sheet, &name, &name.sub(&strike.label), after);
    }
    Ok(())
}

/// Adds a line of a strike, and gives its symbol. Under its label, a typeset name needs no subscript for the strike.
fn give(sheet: &mut Sheet, name: &Name, in_text: &Name, value: Expr) -> usize {
    let symbol = sheet.symbols.add_local(&name.clone().spelled_as(in_text));
    sheet.line(symbol, Claim::Gives, alone(value));
    symbol
}

/// What later lines of the strike write for it.
fn stand_in(sheet: &mut Sheet, symbol: usize, stage: Stage) -> Expr {
    let stand_in = Expr::fresh();
    sheet.meanings.symbols.insert(stand_in, (symbol, stage));
    stand_in
}

/// G for the gap, and S for a slip.
fn named_gradient(sheet: &mut Sheet, strike: &Strike, row: usize) -> Vec<(usize, Expr)> {
    let mut gradient = strike.rows[row].gradient.clone();
    let lengths = sheet.lengths(&Vec::from_iter(gradient.iter().map(|entry| entry.1)));
    let letter = match (row, strike.rows.len()) {
        (0, _) => Name::new("G", "G"),
        (_, 2) => Name::new("S", "S"),
        _ => Name::new("S", "S").numbered(row),
    };
    let mut named: Vec<(Expr, Expr)> = Vec::new();
    for ((rate, entry), _) in gradient.iter_mut().zip(lengths).filter(|it| it.1 > LONGEST_ENTRY) {
        let known = named.iter().find(|it| it.0.unsigned() == entry.unsigned());
        *entry = known.map(|it| it.1.negated_if(it.0 != *entry)).unwrap_or_else(|| {
            let direction = sheet.notation.directions[*rate].clone();
            let symbol = give(sheet, &letter.sub(&direction), &letter.sub(&strike.label).sub(&direction), *entry);
            named.push((*entry, stand_in(sheet, symbol, Stage::Position)));
            named[named.len() - 1].1
        });
    }
    gradient
}

/// The impulse along each slip, for a unit of normal impulse.
fn friction_ratios(sheet: &mut Sheet, strike: &Strike, gradients: &[Vec<(usize, Expr)>]) -> Vec<Expr> {
    let Some(mu) = strike.friction else { return Vec::new() };
    let numbered = |name: Name, number: usize| if gradients.len() > 1 { name.numbered(number) } else { name };
    let slips = Vec::from_iter((1..).zip(gradients).map(|(row, gradient)| {
        let name = numbered(Name::label("slip"), row);
        let symbol = match sheet.is_typeset {
            // It has been stated beside its gap.
            true => sheet.symbols.add_local(&name),
            false => give(sheet, &name, &name.sub(&strike.label), speed(gradient, strike.rows[row].offset)),
        };
        stand_in(sheet, symbol, Stage::Rate)
    }));
    let size = slips.iter().map(|slip| slip.square()).sum::<Expr>().sqrt();
    let ratio = |(number, &slip): (usize, &Expr)| {
        let way = if slips.len() > 1 { slip / size } else { slip.sign() };
        let name = numbered(Name::new("mu", "\\bar{\\mu}"), number);
        let symbol = give(sheet, &name, &name.sub(&strike.label), -mu * way);
        stand_in(sheet, symbol, Stage::Parameter)
    };
    (1..).zip(&slips).map(ratio).collect()
}
