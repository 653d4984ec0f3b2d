//! Enters every name before any expression is read, so that entries may come in any order.

use std::collections::{BTreeMap, HashMap};

use super::{Reader, fields::Fields};
use crate::{
    Channel, Frame, Id, Span, SpringChannel,
    syntax::{RESERVED, Symbol, continues_name, is_function, is_name},
    text::quoted,
    yaml::Pair,
};

type Section<'y> = Vec<&'y Pair<'y>>;

/// The entries of each section, in the order of their indices.
pub(super) struct Sections<'y> {
    pub(super) parameters: Section<'y>,
    pub(super) coordinates: Section<'y>,
    pub(super) states: Section<'y>,
    pub(super) definitions: Section<'y>,
    pub(super) outputs: Section<'y>,
    pub(super) frames: Section<'y>,
    pub(super) bodies: Section<'y>,
    pub(super) loads: Section<'y>,
    pub(super) springs: Section<'y>,
    pub(super) constraints: Section<'y>,
    pub(super) contacts: Section<'y>,
    pub(super) frictions: Section<'y>,
    pub(super) cables: Section<'y>,
    pub(super) bushings: Section<'y>,
    pub(super) tables: Section<'y>,
    pub(super) events: Section<'y>,
}

/// One set of names: where each is, and in which section.
type Taken<'y> = HashMap<&'y str, (Span, &'static str)>;

impl Reader<'_> {
    pub(super) fn declare<'y>(&mut self, top: Fields<'y>) -> Sections<'y> {
        let (values, elements) = (&mut Taken::new(), &mut Taken::new());
        let errors = self.report.errors();
        let coordinates = self.names(top, "coordinates", values);
        if let Some(pair) = top.pair("coordinates").filter(|_| coordinates.is_empty() && errors == self.report.errors())
        {
            self.report.error(
                pair.span,
                "`coordinates` is empty",
                "give at least one, such as `x: 0`, indented below it",
            );
        }
        let sections = Sections {
            coordinates,
            parameters: self.names(top, "parameters", values),
            states: self.names(top, "states", values),
            definitions: self.names(top, "definitions", values),
            outputs: self.names(top, "outputs", values),
            frames: self.names(top, "frames", &mut Taken::new()),
            bodies: self.named(top.get("bodies")).iter().collect(),
            loads: self.names(top, "loads", elements),
            springs: self.names(top, "springs", elements),
            constraints: self.names(top, "constraints", elements),
            contacts: self.names(top, "contacts", elements),
            frictions: self.names(top, "frictions", elements),
            cables: self.names(top, "cables", elements),
            bushings: self.names(top, "bushings", elements),
            tables: self.names(top, "tables", &mut Taken::new()),
            events: self.names(top, "events", &mut Taken::new()),
        };
        self.model.names.elements =
            elements.keys().chain(&["energy"]).map(|&name| (name.to_owned(), BTreeMap::new())).collect();
        self.enter_values(&sections);
        self.enter_others(&sections);
        sections
    }

    /// The entries of a section whose names can be used.
    fn names<'y>(&mut self, top: Fields<'y>, section: &'static str, taken: &mut Taken<'y>) -> Section<'y> {
        let mut accepted = Vec::new();
        for pair in self.named(top.get(section)) {
            let (name, shown) = (&*pair.key, quoted(&pair.key));
            if self.stray_key(pair) {
                continue;
            }
            if RESERVED.contains(&name) || (section, name) == ("tables", "der") {
                self.report.error(
                    pair.span,
                    format!("{shown} is a reserved name"),
                    "choose another; `t`, `pi`, `deg`, `world` and `energy` are always defined",
                );
                continue;
            }
            if !is_name(name) {
                let joined = name.replace(|c| !continues_name(c), "_");
                let example = if is_name(&joined) { joined } else { format!("_{joined}") };
                let remedy = format!("use letters, digits and `_`, and no digit first: {}", quoted(&example));
                self.report.error(pair.span, format!("{shown} cannot be a name"), remedy);
            } else if let Some((first, other)) = taken.insert(name, (pair.span, section)) {
                let ((first, other), (second, _)) = if first.start < pair.span.start {
                    ((first, other), (pair.span, section))
                } else {
                    ((pair.span, section), (first, other))
                };
                let line = self.report.source.place(first).line;
                self.report.error(
                    second,
                    format!("{shown} is already a name in `{other}`, on line {line}"),
                    "rename one of them",
                );
            }
            accepted.push(pair);
        }
        accepted
    }

    fn enter_values(&mut self, sections: &Sections) {
        let mut enter = |pairs: &[&Pair], symbol: &dyn Fn(usize) -> Symbol| {
            for (index, pair) in pairs.iter().enumerate() {
                self.model.names.values.entry(pair.key.to_string()).or_insert(symbol(index));
            }
        };
        enter(&sections.coordinates, &|index| match sections.coordinates[index].value.get("orientation") {
            Some(_) => Symbol::Orientation(Id::new(index)),
            None => Symbol::Coordinate(Id::new(index)),
        });
        enter(&sections.parameters, &|index| Symbol::Parameter(Id::new(index)));
        enter(&sections.states, &|index| Symbol::State(Id::new(index)));
        enter(&sections.definitions, &|index| Symbol::Definition(Id::new(index)));
        enter(&sections.outputs, &|index| Symbol::Output(Id::new(sections.definitions.len() + index)));
    }

    fn enter_others(&mut self, sections: &Sections) {
        let names = &mut self.model.names;
        names.frames.insert("world".to_owned(), Frame::WORLD);
        names
            .frames
            .extend(sections.frames.iter().enumerate().map(|(index, pair)| (pair.key.to_string(), Id::new(index + 1))));
        for (index, pair) in sections.tables.iter().enumerate() {
            names.tables.insert(pair.key.to_string(), Id::new(index));
            if is_function(&pair.key) {
                self.report.warning(
                    pair.span,
                    format!("this table hides the function `{}`", pair.key),
                    "rename it, if the model needs both",
                );
            }
        }
        // A spring's own force may use these, so they are known before the elements are read.
        for (index, pair) in sections.springs.iter().enumerate() {
            let has =
                |channel: &&SpringChannel| **channel != SpringChannel::Length || pair.value.get("frames").is_some();
            let channels = SpringChannel::ALL
                .iter()
                .filter(has)
                .map(|&channel| (channel.name().to_owned(), Channel::Spring(Id::new(index), channel)));
            names.elements.insert(pair.key.to_string(), channels.collect());
        }
    }
}
