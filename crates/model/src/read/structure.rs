//! Parameters, coordinates, states, frames and bodies.

use super::{Reader, declare::Sections, values::zeros};
use crate::{
    Body, Coordinate, Entry, Expr, Frame, Parameter, Shape, Span, State,
    dependence::Allowed,
    grammar,
    yaml::{Pair, Value, Yaml},
};

impl Reader<'_> {
    pub(super) fn structure(&mut self, sections: &Sections) {
        self.model.parameters = self.section(&sections.parameters, Self::parameter);
        self.model.coordinates = self.section(&sections.coordinates, Self::start);
        self.model.states = self.section(&sections.states, Self::state);
        self.model.frames = self.section(&sections.frames, Self::placement);
        let world = Frame { parent: Frame::WORLD, translate: zeros(), rotate: Vec::new(), shape: None };
        self.model.frames.0.insert(0, Entry { name: "world".to_owned(), span: Span::NONE, item: world });
        self.model.bodies = self.section(&sections.bodies, Self::body);
    }

    fn parameter(&mut self, pair: &Pair) -> Parameter {
        if !matches!(pair.value.value, Value::Map(_)) {
            return Parameter { value: self.expr(&pair.value, "parameters", Allowed::PARAMETERS), guess: false };
        }
        let fields = self.fields(&pair.value, pair.span, grammar::PARAMETER);
        Parameter { value: self.expr_or(fields, "guess", 0.0, Allowed::PARAMETERS), guess: true }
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
            shape: fields.pair("shape").map(|pair| self.shape(pair)),
        }
    }

    fn shape(&mut self, pair: &Pair) -> Shape {
        let fields = self.fields(&pair.value, pair.span, grammar::SHAPE);
        match fields.form() {
            "circle" => Shape::Circle(self.constant(fields, "circle", 0.0)),
            _ => Shape::Box(self.vector(fields, "box", Allowed::CONSTANT).unwrap_or_else(zeros)),
        }
    }

    fn body(&mut self, pair: &Pair) -> Body {
        let frame =
            if self.stray_key(pair) { None } else { self.model.names.frame(&pair.key, pair.span, &mut self.report) };
        if frame == Some(Frame::WORLD) {
            self.report.error(pair.span, "the world cannot be a body", "put the mass on a frame");
        }
        let fields = self.fields(&pair.value, pair.span, grammar::BODY);
        Body {
            frame: frame.unwrap_or(Frame::WORLD),
            mass: self.constant(fields, "mass", 0.0),
            inertia: self.inertia(fields.get("inertia")),
            center: self.vector(fields, "center", Allowed::CONSTANT).unwrap_or_else(zeros),
        }
    }

    fn inertia(&mut self, node: Option<&Yaml>) -> [Expr; 6] {
        let mut tensor = [0.0; 6].map(Expr::number);
        match node {
            Some(node @ Yaml { value: Value::List(items), .. }) if matches!(items.len(), 3 | 6) => {
                for (entry, item) in tensor.iter_mut().zip(self.list(node, 3, 6)) {
                    *entry = self.expr(item, "inertia", Allowed::CONSTANT);
                }
            }
            Some(Yaml { value: Value::List(items), span }) => {
                let remedy = "write one number, `[Ixx, Iyy, Izz]` or `[Ixx, Iyy, Izz, Ixy, Ixz, Iyz]`, with commas between and decimal points";
                self.report.error(*span, format!("expected a list of 3 or 6, but this has {}", items.len()), remedy);
            }
            Some(node) => tensor[..3].fill(self.expr(node, "inertia", Allowed::CONSTANT)),
            None => {}
        }
        tensor
    }
}
