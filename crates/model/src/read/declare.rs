//! Enters every name before any expression is read, so that entries may come in any order.

use std::collections::{BTreeMap, HashMap, HashSet};

use dalembert_diagnostic::Diagnostic;

use super::{Reader, fields::Fields, joints::coordinates_of, parts::Part, points::Point};
use crate::{
    Channel, Dimension, Frame, Id, Span, SpringChannel,
    expand::Offsets,
    syntax::{POSE_VECTORS, RESERVED, Symbol, component_names, continues_name, is_function, is_name, vector_sources},
    text::quoted,
    yaml::{Pair, Value},
};

type Section<'y> = Vec<&'y Pair<'y>>;

/// The entries of each section, in the order of their indices.
#[derive(Default)]
pub(super) struct Sections<'y> {
    pub(super) parameters: Section<'y>,
    pub(super) points: Vec<Point>,
    pub(super) coordinates: Section<'y>,
    /// The coordinates of joints that `coordinates` does not list.
    pub(super) guesses: Vec<(String, Span)>,
    /// Of each coordinate of a joint; `None` for an orientation.
    pub(super) dimensions: HashMap<String, Option<Dimension>>,
    /// The entries of `coordinates` that belong to parts.
    pub(super) starts: Section<'y>,
    pub(super) states: Section<'y>,
    pub(super) definitions: Section<'y>,
    pub(super) outputs: Section<'y>,
    /// The parameters and definitions that are vectors.
    pub(super) vectors: HashSet<&'y str>,
    pub(super) frames: Section<'y>,
    /// The bodies with no frame, which the holder of this part places.
    pub(super) lent: Section<'y>,
    /// The other bodies with no frame.
    pub(super) links: Section<'y>,
    pub(super) bodies: Section<'y>,
    pub(super) joints: Section<'y>,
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

impl Sections<'_> {
    pub(super) fn is_vector(&self, pair: &Pair) -> bool {
        self.vectors.contains(&*pair.key)
    }

    /// The name of each number that these entries have.
    pub(super) fn numbers(&self, pairs: &[&Pair]) -> Vec<String> {
        let names = |pair: &&Pair| match self.is_vector(pair) {
            true => component_names(&pair.key).into(),
            false => vec![pair.key.to_string()],
        };
        pairs.iter().flat_map(names).collect()
    }

    /// How many entries the model has of its own, before those that joints add.
    pub(super) fn counts(&self) -> Offsets {
        Offsets {
            parameters: self.numbers(&self.parameters).len() + 3 * self.points.len(),
            definitions: self.numbers(&self.definitions).len() + self.outputs.len(),
            coordinates: self.coordinates.len() + self.guesses.len(),
            states: self.states.len(),
            frames: 1 + self.frames.len() + self.lent.len() + self.links.len(),
            springs: self.springs.len(),
            constraints: self.constraints.len(),
            contacts: self.contacts.len(),
            frictions: self.frictions.len(),
            cables: self.cables.len(),
            bushings: self.bushings.len(),
            tables: self.tables.len(),
        }
    }
}

/// One set of names: where each is, and in which section.
type Taken = HashMap<String, (Span, &'static str)>;

/// Why a text cannot name an entry, if it cannot.
pub(super) fn name_fault(name: &str) -> Option<Diagnostic> {
    if RESERVED.contains(&name) {
        return Some(reserved(name));
    }
    (!is_name(name)).then(|| {
        let joined = name.replace(|c| !continues_name(c), "_");
        let example = if is_name(&joined) { joined } else { format!("_{joined}") };
        let remedy = format!("use letters, digits and `_`, and no digit first: {}", quoted(&example));
        Diagnostic::error(format!("{} cannot be a name", quoted(name))).remedy(remedy)
    })
}

fn reserved(name: &str) -> Diagnostic {
    Diagnostic::error(format!("{} is a reserved name", quoted(name)))
        .remedy("choose another; `t`, `pi`, `deg`, `world` and `energy` are always defined")
}

impl Reader<'_> {
    /// `replaced` are the names that the holder of this part replaces.
    pub(super) fn declare<'y>(&mut self, top: Fields<'y>, parts: &[Part], replaced: &[&str]) -> Sections<'y> {
        let (values, elements, frames) = (&mut Taken::new(), &mut Taken::new(), &mut Taken::new());
        let (starts, coordinates) = self.named(top.get("coordinates")).iter().partition(|pair| self.is_of_part(pair));
        let mut sections = Sections {
            starts,
            coordinates: self.accepted(coordinates, "coordinates", values),
            parameters: self.names(top, "parameters", values),
            states: self.names(top, "states", values),
            definitions: self.names(top, "definitions", values),
            outputs: self.names(top, "outputs", values),
            frames: self.names(top, "frames", frames),
            bodies: self.named(top.get("bodies")).iter().collect(),
            joints: self.names(top, "joints", elements),
            loads: self.names(top, "loads", elements),
            springs: self.names(top, "springs", elements),
            constraints: self.names(top, "constraints", elements),
            contacts: self.names(top, "contacts", elements),
            frictions: self.names(top, "frictions", elements),
            cables: self.names(top, "cables", elements),
            bushings: self.names(top, "bushings", elements),
            tables: self.names(top, "tables", &mut Taken::new()),
            events: self.names(top, "events", &mut Taken::new()),
            ..Sections::default()
        };
        let is_link = |pair: &&Pair| is_name(&pair.key) && pair.key != "world" && !frames.contains_key(&*pair.key);
        let links = sections.bodies.iter().copied().filter(is_link).collect();
        (sections.lent, sections.links) =
            self.accepted(links, "bodies", frames).into_iter().partition(|pair| replaced.contains(&&*pair.key));
        if let Some(pair) = top.pair("points") {
            // Without them, each use of a point would be another error.
            sections.points = self.points(pair).unwrap_or_else(|| {
                self.model.names.has_lost_names = true;
                Vec::new()
            });
        }
        sections.points.iter().for_each(|point| self.take(&point.name, point.span, "points", values));
        self.joint_coordinates(&mut sections, values);
        sections.vectors = vectors(&sections, parts);

        // Each of these has members, such as `.x`, that a frame of its name would have too.
        let points = sections.points.iter().map(|point| &*point.name);
        let vectors = sections.vectors.iter().copied().chain(points);
        // A name that has been refused was not taken.
        let mut owners = Vec::from_iter(vectors.filter_map(|name| Some((name, *values.get(name)?))));
        owners.sort_by_key(|(_, (span, _))| span.start);
        owners.extend(parts.iter().map(|part| (&*part.pair.key, (part.pair.span, "parts"))));
        owners.into_iter().for_each(|(name, (span, section))| self.take(name, span, section, frames));

        self.model.names.elements =
            elements.keys().map(String::as_str).chain(["energy"]).map(|it| (it.to_owned(), BTreeMap::new())).collect();
        self.enter_values(&sections);
        self.enter_others(&sections);
        sections
    }

    fn is_of_part(&self, pair: &Pair) -> bool {
        pair.key.split_once('.').is_some_and(|(owner, _)| self.model.names.parts.contains(owner))
    }

    /// The entries of a section whose names can be used.
    pub(super) fn names<'y>(&mut self, top: Fields<'y>, section: &'static str, taken: &mut Taken) -> Section<'y> {
        let pairs = self.named(top.get(section)).iter().collect();
        self.accepted(pairs, section, taken)
    }

    fn accepted<'y>(&mut self, mut pairs: Section<'y>, section: &'static str, taken: &mut Taken) -> Section<'y> {
        pairs.retain(|pair| {
            if self.stray_key(pair) {
                return false;
            }
            let is_reserved = RESERVED.contains(&&*pair.key) || (section, &*pair.key) == ("tables", "der");
            match if is_reserved { Some(reserved(&pair.key)) } else { name_fault(&pair.key) } {
                Some(error) => self.report.add(pair.span, error),
                None => self.take(&pair.key, pair.span, section, taken),
            }
            !is_reserved
        });
        pairs
    }

    fn take(&mut self, name: &str, span: Span, section: &'static str, taken: &mut Taken) {
        let Some(earlier) = taken.insert(name.to_owned(), (span, section)) else { return };
        let ((first, other), second) =
            if earlier.0.start < span.start { (earlier, span) } else { ((span, section), earlier.0) };
        let line = self.report.source.place(first).line;
        let cause = format!("{} is already a name in `{other}`, on line {line}", quoted(name));
        self.report.error(second, cause, "rename one of them");
    }

    fn joint_coordinates(&mut self, sections: &mut Sections, values: &mut Taken) {
        for &joint in &sections.joints {
            for (name, dimension) in coordinates_of(joint) {
                let is_listed = matches!(values.get(&name), Some((_, "coordinates")));
                if sections.dimensions.insert(name.clone(), dimension).is_some() || !is_listed {
                    self.take(&name, joint.span, "joints", values);
                    sections.guesses.push((name, joint.span));
                }
            }
        }
    }

    fn enter_values(&mut self, sections: &Sections) {
        let mut enter = |names: Vec<String>, symbol: &dyn Fn(usize, &str) -> Symbol| {
            for (index, name) in names.into_iter().enumerate() {
                let symbol = symbol(index, &name);
                self.model.names.values.entry(name).or_insert(symbol);
            }
        };
        let keys = |pairs: &[&Pair]| Vec::from_iter(pairs.iter().map(|pair| pair.key.to_string()));
        let coordinates = [keys(&sections.coordinates), sections.guesses.iter().map(|it| it.0.clone()).collect()];
        enter(coordinates.concat(), &|index, name| {
            let is_written_so = || sections.coordinates[index].value.get("orientation").is_some();
            match sections.dimensions.get(name).map_or_else(is_written_so, Option::is_none) {
                true => Symbol::Orientation(Id::new(index)),
                false => Symbol::Coordinate(Id::new(index)),
            }
        });
        let points = sections.points.iter().map(|point| &*point.name);
        let parameters = [sections.numbers(&sections.parameters), points.clone().flat_map(component_names).collect()];
        enter(parameters.concat(), &|index, _| Symbol::Parameter(Id::new(index)));
        enter(keys(&sections.states), &|index, _| Symbol::State(Id::new(index)));
        let definitions = sections.numbers(&sections.definitions);
        enter(keys(&sections.outputs), &|index, _| Symbol::Output(Id::new(definitions.len() + index)));
        enter(definitions, &|index, _| Symbol::Definition(Id::new(index)));
        enter(sections.vectors.iter().copied().chain(points).map(str::to_owned).collect(), &|_, _| Symbol::Vector);
    }

    fn enter_others(&mut self, sections: &Sections) {
        let names = &mut self.model.names;
        names.frames.insert("world".to_owned(), Frame::WORLD);
        let frames = sections.frames.iter().chain(&sections.lent).chain(&sections.links);
        names.frames.extend(frames.enumerate().map(|(index, pair)| (pair.key.to_string(), Id::new(index + 1))));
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

/// The parameters and definitions that are vectors: those that are written so, and those that are made from such.
fn vectors<'y>(sections: &Sections<'y>, parts: &[Part]) -> HashSet<&'y str> {
    let tables: HashSet<&str> = sections.tables.iter().map(|pair| &*pair.key).collect();
    let parts: HashMap<&str, _> = parts.iter().map(|part| (&*part.pair.key, &part.model.names.values)).collect();
    let is_other_vector = |name: &str| {
        let path = name.split_once('@').map_or(name, |(path, _)| path);
        match path.split_once('.').and_then(|(part, inner)| parts.get(part)?.get(inner)) {
            Some(symbol) => matches!(symbol, Symbol::Vector),
            None => path.rsplit_once('.').is_some_and(|(_, member)| POSE_VECTORS.contains(&member)),
        }
    };
    let (mut found, mut users) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
    for pair in sections.parameters.iter().chain(&sections.definitions) {
        let node = pair.value.get("guess").unwrap_or(&pair.value);
        let is_list = matches!(node.value, Value::List(_));
        let sources = vector_sources(node.text().unwrap_or_default(), |name| tables.contains(name));
        if is_list || sources.iter().any(|source| source.is_none_or(is_other_vector)) {
            found.push(&*pair.key);
        }
        sources.into_iter().flatten().for_each(|source| users.entry(source).or_default().push(&pair.key));
    }
    found.extend(sections.points.iter().filter_map(|point| users.remove(&*point.name)).flatten());
    let mut vectors = HashSet::new();
    while let Some(name) = found.pop() {
        vectors.insert(name);
        found.extend(users.remove(name).unwrap_or_default());
    }
    vectors
}
