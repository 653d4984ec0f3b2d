//! Shapes.

use super::{Reader, fields::Fields, values::zeros};
use crate::{Shape, dependence::Allowed, grammar, yaml::Pair};

/// What is kept of shapes while a model is read.
#[derive(Default)]
pub(super) struct Stock;

impl Reader<'_> {
    /// Does what needs the values of parameters and definitions.
    pub(super) fn finish_shapes(&mut self) {}

    /// Those of the key `shape`.
    pub(super) fn shapes(&mut self, fields: Fields) -> Vec<Shape> {
        Vec::from_iter(fields.pair("shape").map(|pair| self.shape(pair)))
    }

    fn shape(&mut self, pair: &Pair) -> Shape {
        let fields = self.fields(&pair.value, pair.span, grammar::SHAPE);
        match fields.form() {
            "circle" => Shape::Circle(self.constant(fields, "circle", 0.0)),
            _ => Shape::Box(self.vector(fields, "box", Allowed::CONSTANT).unwrap_or_else(zeros)),
        }
    }
}
