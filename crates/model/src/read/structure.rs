//! Parameters, coordinates, states, frames and bodies.

use super::{Reader, declare::Sections, values::zeros};
use crate::{
    Coordinate, Entry, Frame, FrameKind, Parameter, Span, State,
    dependence::Allowed,
    grammar,
    yaml::{Pair, Value},
};

impl Reader<'_> {
    pub(super) fn structure(&mut self, sections: &Sections) {
        self.model.parameters = self.section(&sections.parameters, Self::parameter);
        self.model.coordinates = self.section(&sections.coordinates, Self::start);
        self.model.states = self.section(&sections.states, Self::state);
        self.model.frames = self.section(&sections.frames, Self::placement);
        let world = Frame {
            parent: Frame::WORLD,
            translate: zeros(),
            rotate: Vec::new(),
            shapes: Vec::new(),
            kind: FrameKind::Plain,
        };
        self.model.frames.0.insert(0, Entry { name: "world".to_owned(), span: Span::NONE, item: world });
        self.model.bodies = self.section(&sections.bodies, Self::body);
    }

    fn parameter(&mut self, pair: &Pair) -> Parameter {
        if !matches!(pair.value.value, Value::Map(_)) {
            return Parameter {
                value: self.expr(&pair.value, "parameters", Allowed::PARAMETERS),
                guess: false,
                built_in: None,
            };
        }
        let fields = self.fields(&pair.value, pair.span, grammar::PARAMETER);
        Parameter { value: self.expr_or(fields, "guess", 0.0, Allowed::PARAMETERS), guess: true, built_in: None }
    }

    fn start(&mut self, pair: &Pair) -> Coordinate {
        if !matches!(pair.value.value, Value::Map(_)) {
            return Coordinate::Scalar {
                initial: self.expr(&pair.value, "initial", Allowed::CONSTANT),
                guess: false,
                rate: None,
            };
        }
        let fields = self.fields(&pair.value, pair.span, grammar::COORDINATE);
        match fields.form() {
            "orientation" => Coordinate::Orientation {
                initial: self.rotation(fields, "orientation", Allowed::CONSTANT),
                guess: self.flag(fields.get("guess")),
                rate: self.vector(fields, "rate", Allowed::CONSTANT),
            },
            key => Coordinate::Scalar {
                initial: self.constant(fields, key, 0.0),
                guess: key == "guess",
                rate: self.optional(fields, "rate", Allowed::CONSTANT),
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

    fn placement(&mut self, pair: &Pair) -> Frame {
        let fields = self.fields(&pair.value, pair.span, grammar::FRAME);
        Frame {
            parent: self.frame(fields, "parent"),
            translate: self.vector(fields, "translate", Allowed::POSITION).unwrap_or_else(zeros),
            rotate: self.rotation(fields, "rotate", Allowed::POSITION),
            shapes: self.shapes(fields),
            kind: FrameKind::Plain,
        }
    }
}
