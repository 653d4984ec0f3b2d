//! `after: NAME.KIND`: which entries of the log an event follows, or a plot is drawn at.

use crate::{
    Channel, Contact, ContactLaw, FrictionLaw, Id, Model, Trigger,
    read::Reader,
    syntax::splits,
    text::{closest, one_of, quoted, suggest},
    yaml::Yaml,
};

/// Something that the log may name.
struct Subject {
    names: Vec<String>,
    /// The kinds of entry that it can have.
    kinds: Vec<&'static str>,
    /// What would give it more.
    more: &'static str,
}

const CONTACT_KINDS: [&str; 5] = ["impact", "release", "rest", "stick", "slip"];

impl Reader<'_> {
    pub(super) fn after(&mut self, node: Option<&Yaml>) -> Trigger {
        let stand_in = Trigger::After { names: Vec::new(), kind: "impact" };
        let written =
            node.and_then(|node| Some((self.word(node, "a name and a kind, such as `floor.impact`")?, node.span)));
        let Some((text, span)) = written else { return stand_in };
        let (model, (name, kind)) = (&self.model, text.rsplit_once('.').unwrap_or((text, "")));
        if self.report.is_full() || model.names.is_within_faulty(text) {
            return stand_in;
        }
        let (cause, remedy) = match (subject(model, name).filter(|_| !kind.is_empty()), subject(model, text)) {
            (Some(Subject { names, kinds, .. }), _) if let Some(&kind) = kinds.iter().find(|&&it| it == kind) => {
                return Trigger::After { names, kind };
            }
            (_, Some(Subject { kinds, .. })) if let Some(&kind) = kinds.first() => {
                (format!("{} does not say what happens", quoted(text)), format!("add a kind, as in `{text}.{kind}`"))
            }
            (Some(Subject { kinds, more, .. }), _) => {
                let choices = if kinds.is_empty() { String::new() } else { format!("use {}", one_of(kinds)) };
                let remedy =
                    [choices.as_str(), more].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
                (format!("{} never logs {}", quoted(name), quoted(kind)), remedy)
            }
            _ => {
                (format!("{} is not a contact, a pair, a friction or a cable", quoted(name)), remedy(model, text, name))
            }
        };
        self.report.error(span, cause, remedy);
        stand_in
    }

    /// A plot's `at`: an event, which wins over a contact of its name; a contact, for its impacts; or as `after`.
    pub(in crate::read) fn plotted_at(&mut self, node: &Yaml) -> Option<(Vec<String>, &'static str)> {
        let (text, model) = (self.word(node, "the name of an event or a contact")?, &self.model);
        if self.report.is_full() || model.names.is_within_faulty(text) {
            return None;
        } else if model.events.find(text).is_some() {
            return Some((vec![text.to_owned()], "event"));
        }
        let with_kind = text.rsplit_once('.').and_then(|(name, _)| subject(model, name));
        match subject(model, text) {
            Some(Subject { names, kinds, .. }) if kinds.contains(&"impact") => return Some((names, "impact")),
            None if with_kind.is_none() => {
                let events = model.events.entries().iter().map(|event| event.name.as_str());
                let known = events.chain(model.contacts.entries().iter().map(|contact| contact.name.as_str()));
                let remedy = match known.clone().next() {
                    Some(_) => suggest(text, "use", known),
                    None => "add one to `events`, such as `{when: x, direction: rising}`".to_owned(),
                };
                self.report.error(node.span, format!("{} is not an event or a contact", quoted(text)), remedy);
                return None;
            }
            _ => {}
        }
        let Trigger::After { names, kind } = self.after(Some(node)) else { return None };
        Some((names, kind))
    }
}

fn remedy(model: &Model, text: &str, name: &str) -> String {
    if let Some((pairs, member)) =
        splits(text).find_map(|(owner, member)| Some((model.names.pairs.get(owner)?, member)))
    {
        return pairs.remedy(member, &CONTACT_KINDS);
    }
    let near =
        closest(name, model.names.elements.keys().map(String::as_str)).filter(|near| subject(model, near).is_some());
    near.map_or("give its name and a kind of entry in `events.csv`, as in `floor.impact`".to_owned(), |near| {
        format!("did you mean `{near}`?")
    })
}

fn subject(model: &Model, name: &str) -> Option<Subject> {
    let channel = |name: &str| model.names.elements.get(name)?.values().next().copied();
    let runs = |name: &str| {
        if let Some(Channel::Cable(id, ..) | Channel::PulleyAngle(id, _)) = channel(name) {
            model.cables[id].runs()
        } else {
            0
        }
    };
    let of_cable = |names| Some(Subject { names, kinds: vec!["taut", "slack"], more: "" });
    if let Some(pairs) = model.names.pairs.get(name) {
        return Some(of_contact(model, pairs.contact, vec![name.to_owned()]));
    }
    match (channel(name), runs(name)) {
        (Some(Channel::Contact(id, ..)), _) => return Some(of_contact(model, id, vec![name.to_owned()])),
        (Some(Channel::Friction(id, _)), _) => {
            let sticks = model.frictions[id].law == FrictionLaw::Stick;
            let (kinds, more) = if sticks { (vec!["stick", "slip"], "") } else { (Vec::new(), "give it `law: stick`") };
            return Some(Subject { names: vec![name.to_owned()], kinds, more });
        }
        (_, 0) => {}
        (_, 1) => return of_cable(vec![name.to_owned()]),
        (_, runs) => return of_cable((1..=runs).map(|run| format!("{name}.{run}")).collect()),
    }
    let stops = ["low", "high"].map(|end| format!("{name}.{end}"));
    if let Some(Channel::Contact(id, ..)) = channel(&stops[0]).filter(|_| model.names.bearings.contains_key(name)) {
        return Some(of_contact(model, id, stops.into()));
    }
    splits(name).find_map(|(owner, member)| match model.names.pairs.get(owner) {
        Some(pairs) => {
            let name = model.pair_name(&model.contacts[pairs.contact], pairs.find(member)?);
            Some(of_contact(model, pairs.contact, vec![name]))
        }
        None => {
            let run: usize = member.parse().ok().filter(|run| runs(owner) > 1 && (1..=runs(owner)).contains(run))?;
            of_cable(vec![format!("{owner}.{run}")])
        }
    })
}

fn of_contact(model: &Model, id: Id<Contact>, names: Vec<String>) -> Subject {
    let contact = &model.contacts[id];
    let can_happen = |kind: &&str| match *kind {
        "rest" => !matches!(contact.law, ContactLaw::Compliant { .. }),
        "stick" | "slip" => contact.friction.is_some(),
        _ => true,
    };
    let more = if contact.friction.is_none() { "only a contact with `friction` sticks and slips" } else { "" };
    Subject { names, kinds: CONTACT_KINDS.into_iter().filter(can_happen).collect(), more }
}
