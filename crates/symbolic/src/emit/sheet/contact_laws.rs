//! Contacts whose points are found at run time, and the laws that differ from the default.

use dalembert_expr::Expr;
use dalembert_model::{self as model, Entry};
use dalembert_system::{ContactLaw, ContactSet, Form, Kernel, Member, Slot};

use super::{Claim, Name, Sheet, Word};
use crate::variables::multiplier;

/// A longer list of frames is given by its ends.
const MOST_NAMES: usize = 8;

pub(super) fn sets(sheet: &mut Sheet) {
    let collisions = &sheet.description.collisions;
    if collisions.is_empty() {
        return;
    }
    sheet.heading("Collisions");
    sheet.note(words!["A run finds the points at which these touch. Each pushes along its normal, and never pulls."]);
    if let Some(row) = collisions.colliders.iter().flat_map(|collider| collider.twist).flatten().next() {
        let first = sheet.symbol(multiplier(row));
        sheet.note(words![
            "Their resultant on a frame (",
            first,
            " and so on) is about its origin, in the world's axes."
        ]);
    }
    for set in &collisions.sets {
        sheet.note(words![pairs(set)]);
        let restitution = set.law.compliance.is_none().then_some(("restitution", set.restitution));
        constants(sheet, &set.name, restitution.into_iter().chain(set.friction.map(|slot| ("friction", slot))));
    }
}

fn pairs(set: &ContactSet) -> String {
    let (first, second) = set.members.split_at(set.split);
    let with = match (set.among_first && first.len() > 1, second.is_empty()) {
        (_, true) => "each other".to_owned(),
        (true, false) => format!("each other, and with {}", side(second)),
        (false, false) => side(second),
    };
    format!("{} pairs {} with {with}.", set.name, side(first))
}

fn side(members: &[Member]) -> String {
    let names = match members {
        [first, .., last] if members.len() > MOST_NAMES => {
            format!("{} frames from {} to {}", members.len(), first.name, last.name)
        }
        _ => members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>().join(", "),
    };
    match members[0].form {
        Form::Shapes => format!("the shapes of {names}"),
        Form::Ball(_) => format!("the points or balls at {names}"),
        Form::Plane(_) => format!("the planes of {names}"),
    }
}

fn constants(sheet: &mut Sheet, contact: &str, values: impl IntoIterator<Item = (&'static str, Slot)>) {
    for (word, slot) in values {
        sheet.define(&Name::label(word).sub(&Name::label(contact)), sheet.constant(slot));
    }
}

pub(super) fn laws(sheet: &mut Sheet) {
    let is_default =
        |it: &Entry<model::Contact>| matches!(it.law, model::ContactLaw::Stronge) && it.conditions.is_empty();
    let special: Vec<_> = sheet.model.contacts.entries().iter().filter(|contact| !is_default(contact)).collect();
    if special.is_empty() {
        return;
    }
    sheet.heading("Laws of contacts");
    let description = sheet.description;
    let derived = description.contacts.iter().map(|contact| (contact.name.as_str(), contact.law));
    let sets = description.collisions.sets.iter().map(|set| (set.name.as_str(), set.law));
    let by_name: dalembert_expr::Map<&str, ContactLaw> = derived.chain(sets).collect();
    for contact in special {
        let first_pair = || Some(sheet.model.pair_name(contact, contact.geometry.members().pairs().next()?));
        if let Some(&law) = by_name.get(contact.name.as_str()).or_else(|| by_name.get(first_pair()?.as_str())) {
            one_law(sheet, &contact.name, law);
        }
    }
}

fn one_law(sheet: &mut Sheet, name: &str, law: ContactLaw) {
    if law.newton {
        sheet.note(words![
            name,
            " has Newton's law: an impact turns the normal speed into its opposite times the restitution."
        ]);
    }
    if let Some(spring) = law.compliance {
        sheet.note(words![
            name,
            " is compliant, and has no impulses. At a depth d, which grows at the rate v, each point"
        ]);
        sheet.note(words![
            "pushes with stiffness times d to the exponent times (1 + damping times v), if that is above 0."
        ]);
        constants(
            sheet,
            name,
            [("stiffness", spring.stiffness), ("exponent", spring.exponent), ("damping", spring.damping)],
        );
    }
    if let Some(guard) = law.gate {
        let symbol = sheet.symbols.add(&Name::label("acts").sub(&Name::label(name)));
        let sentence: Vec<Word> = words![name, " acts only while ", symbol, " is 1, and is off while it is -1."];
        sheet.note(sentence);
        sheet.line(symbol, Claim::Defines, vec![[sheet.equations.outputs(Kernel::Guards)[guard], Expr::ONE]]);
    }
}
