//! On a typeset page, like contacts are stated once, with a table of their differences.

use super::{Entry, Name, Sheet, Stage, alone, listed, rows};
use crate::primitives::Family;

/// Those that the sheet states once.
pub(super) fn stated<'a>(sheet: &Sheet<'a>) -> &'a [Family] {
    if sheet.is_typeset { &sheet.equations.families } else { &[] }
}

/// Whether a contact is stated with its family.
pub(super) fn has(sheet: &Sheet, contact: usize) -> bool {
    stated(sheet).iter().any(|family| family.contacts.contains(&contact))
}

/// The gap and the slips of each, and its tables.
pub(super) fn state(sheet: &mut Sheet) {
    for family in stated(sheet) {
        let columns = family.tables.each_ref().map(|table| {
            let names = table.columns.iter().map(|column| {
                let (letter, axis) = column.name;
                let name =
                    if axis.is_empty() { Name::label(letter) } else { Name::label(letter).sub(&Name::label(axis)) };
                let symbol = sheet.symbols.add_local(&name);
                sheet.meanings.symbols.insert(column.symbol, (symbol, Stage::Parameter));
                symbol
            });
            Vec::from_iter(names)
        });
        let (count, all) = (family.contacts.len(), listed(columns.concat()));
        let lead = words![format!("The {count} pairs of {} differ only in ", family.name)];
        let rest = words![", which place each point and each plane in its body:"];
        sheet.note(if all.is_empty() {
            words![format!("Each of the {count} pairs of {} has", family.name)]
        } else {
            [lead, all, rest].concat()
        });
        let coefficient = rows::friction_of(sheet, family.contacts[0]).map(|it| it.1);
        rows::rough_contact(sheet, &family.rows, coefficient);
        for (table, symbols) in family.tables.iter().zip(columns).filter(|it| !it.1.is_empty()) {
            let row = |(member, name): (usize, &String)| {
                (Name::label(name).latex(), table.columns.iter().map(|column| alone(column.values[member])).collect())
            };
            sheet.add(Entry::Table(symbols, table.members.iter().enumerate().map(row).collect()));
        }
    }
}
