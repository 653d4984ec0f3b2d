//! Parameters, coordinates, states and frames.

use super::{Reader, declare::Sections, fields::Fields, values::zeros};
use crate::{
    Coordinate, Dimension, Entry, Expr, Frame, FrameKind, Model, Parameter, Span, State,
    dependence::Allowed,
    grammar,
    syntax::{Symbol, component_names},
    text::{quoted, suggest},
    yaml::{Pair, Value},
};

impl Reader<'_> {
    /// The model's own entries, and then those of its parts.
    pub(super) fn structure(&mut self, sections: &Sections, grafted: &mut Model) {
        self.parameters(sections);
        self.model.coordinates = self.section(&sections.coordinates, |reader, pair| reader.own_start(pair, sections));
        for (name, span) in &sections.guesses {
            let item = match sections.dimensions[name] {
                Some(_) => Coordinate::Scalar { initial: Expr::number(0.0), guess: true, rate: None },
                None => Coordinate::Orientation { initial: Vec::new(), guess: true, rate: None },
            };
            self.model.coordinates.push(Entry { name: name.clone(), span: *span, item });
        }
        self.model.states = self.section(&sections.states, Self::state);

        let at_origin =
            |kind| Frame { parent: Frame::WORLD, translate: zeros(), rotate: Vec::new(), shapes: Vec::new(), kind };
        let world = Entry { name: "world".to_owned(), span: Span::NONE, item: at_origin(FrameKind::Plain) };
        self.model.frames = self.section(&sections.frames, Self::placement);
        self.model.frames.0.insert(0, world);
        for (pairs, kind) in [(&sections.lent, FrameKind::Plain), (&sections.links, FrameKind::Link)] {
            let mut frames = self.section(pairs, |_, _| at_origin(kind));
            self.model.frames.append(&mut frames);
        }
        self.model.append_structure(grafted);
        sections.starts.iter().for_each(|pair| self.start_of_part(pair));
    }

    fn parameters(&mut self, sections: &Sections) {
        for pair in &sections.parameters {
            let (node, key) = match pair.value.value {
                Value::Map(_) => (self.fields(&pair.value, pair.span, grammar::PARAMETER).get("guess"), "guess"),
                _ => (Some(&pair.value), "parameters"),
            };
            let values = node.map(|node| self.components(node, sections.is_vector(pair), key, Allowed::PARAMETERS));
            let values = values.into_iter().flatten().chain(zeros());
            self.add_parameters(sections.numbers(&[pair]), pair.span, values, key == "guess");
        }
        for point in &sections.points {
            self.add_parameters(component_names(&point.name).into(), point.span, point.value.clone(), false);
        }
    }

    fn add_parameters(&mut self, names: Vec<String>, span: Span, values: impl IntoIterator<Item = Expr>, guess: bool) {
        for (name, value) in names.into_iter().zip(values) {
            self.model.parameters.push(Entry {
                name,
                span,
                item: Parameter { value, guess, built_in: None, dimension: None },
            });
        }
    }

    fn own_start(&mut self, pair: &Pair, sections: &Sections) -> Coordinate {
        let of_joint = sections.dimensions.get(&*pair.key);
        let start = self.start(pair, of_joint.copied().flatten());
        of_joint.inspect(|dimension| self.require_kind(pair, &start, dimension.is_none()));
        start
    }

    fn start_of_part(&mut self, pair: &Pair) {
        let names = &self.model.names;
        let Some(&symbol @ (Symbol::Coordinate(id) | Symbol::Orientation(id))) = names.values.get(&*pair.key) else {
            if !names.is_within_faulty(&pair.key) && !self.report.is_full() {
                let known = self.model.coordinates.entries().iter().map(|it| &*it.name).filter(|it| it.contains('.'));
                let remedy = suggest(&pair.key, "use", known);
                self.report.error(pair.span, format!("{} is not a coordinate of the part", quoted(&pair.key)), remedy);
            }
            return;
        };
        let mut start = self.start(pair, None);
        self.require_kind(pair, &start, matches!(symbol, Symbol::Orientation(_)));
        // What the outer model does not say stays as the part has it.
        let says_position = pair.value.pairs().iter().any(|it| it.key != "rate") || pair.value.text().is_some();
        match (&mut start, self.model.coordinates[id].item.clone()) {
            (
                Coordinate::Scalar { initial, guess, rate },
                Coordinate::Scalar { initial: at, guess: was, rate: own },
            ) => {
                if !says_position {
                    (*initial, *guess) = (at, was);
                }
                *rate = rate.take().or(own);
            }
            (Coordinate::Orientation { rate, .. }, Coordinate::Orientation { rate: own, .. }) => {
                *rate = rate.take().or(own)
            }
            _ => {}
        }
        self.model.coordinates.0[id.index()] = Entry { name: pair.key.to_string(), span: pair.span, item: start };
    }

    /// For a start of what a joint or a part has defined.
    fn require_kind(&mut self, pair: &Pair, start: &Coordinate, is_orientation: bool) {
        let (kind, example) = match (start, is_orientation) {
            (Coordinate::Scalar { .. }, true) => ("an orientation", "{orientation: {x: 30 deg}, rate: [0, 0, 1]}"),
            (Coordinate::Orientation { .. }, false) => ("one number", "{initial: 0.5, rate: 1}"),
            _ => return,
        };
        self.report.error(pair.span, format!("{} is {kind}", quoted(&pair.key)), format!("write it as in `{example}`"));
    }

    fn start(&mut self, pair: &Pair, dimension: Option<Dimension>) -> Coordinate {
        let of = |dimension: Option<Dimension>| dimension.map_or(Allowed::CONSTANT, |it| Allowed::CONSTANT.of(it));
        if !matches!(pair.value.value, Value::Map(_)) {
            let initial = self.expr(&pair.value, "initial", of(dimension));
            return Coordinate::Scalar { initial, guess: false, rate: None };
        }
        let fields = self.fields(&pair.value, pair.span, grammar::COORDINATE);
        match fields.form() {
            "orientation" => Coordinate::Orientation {
                initial: self.rotation(fields, "orientation", Allowed::CONSTANT),
                guess: self.flag(fields.get("guess")),
                rate: self.vector(fields, "rate", of(Some(Dimension::RATE))),
            },
            key => Coordinate::Scalar {
                initial: self.expr_or(fields, key, 0.0, of(dimension)),
                guess: key == "guess",
                rate: self.optional(fields, "rate", of(dimension.and_then(|it| it.times(Dimension::RATE, 1.0)))),
            },
        }
    }

    fn state(&mut self, pair: &Pair) -> State {
        if !matches!(pair.value.value, Value::Map(_)) {
            return State { initial: self.expr(&pair.value, "initial", Allowed::CONSTANT), rate: None };
        }
        let fields = self.fields(&pair.value, pair.span, grammar::STATE);
        State { initial: self.constant(fields, "initial", 0.0), rate: self.optional(fields, "rate", Allowed::SIGNAL) }
    }

    /// What `parent`, `translate` and `rotate` say.
    pub(super) fn pose(&mut self, fields: Fields) -> Frame {
        Frame {
            parent: self.frame(fields, "parent"),
            translate: self.vector(fields, "translate", Allowed::POSITION.of(Dimension::LENGTH)).unwrap_or_else(zeros),
            rotate: self.rotation(fields, "rotate", Allowed::POSITION),
            shapes: Vec::new(),
            kind: FrameKind::Plain,
        }
    }

    fn placement(&mut self, pair: &Pair) -> Frame {
        let fields = self.fields(&pair.value, pair.span, grammar::FRAME);
        let pose = self.pose(fields);
        Frame { shapes: self.shapes(fields), ..pose }
    }
}
